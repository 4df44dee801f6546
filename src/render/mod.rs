//! Turns a [`Scene`](crate::scene::Scene) into pixels. The window, pictures and films all show what one
//! [`Painter`] made, so they look alike. An SVG is written from the same primitives.

mod cover;
pub(crate) mod fonts;
mod gif;
mod ink;
mod landscape;
mod line;
mod links;
mod marks;
mod painter;
mod palette;
mod patches;
#[cfg(test)]
mod perspective_tests;
mod picture;
mod polygon;
mod poses;
mod primitive;
mod projection;
mod sprites;
mod svg;
#[cfg(test)]
mod tests;
mod text;
mod underlay;
mod view;

pub(crate) use gif::Gif;
pub(crate) use painter::Painter;
pub(crate) use picture::Picture;
pub(crate) use projection::Projection;
pub(crate) use view::View;
