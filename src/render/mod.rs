//! Turns a [`Scene`](crate::scene::Scene) into pixels. The window, PNG and GIF all show what one
//! [`Painter`] made, so they look alike.

mod cover;
pub(crate) mod fonts;
mod gif;
mod ink;
mod line;
mod links;
mod marks;
mod painter;
mod palette;
mod patches;
mod picture;
mod polygon;
mod sprites;
#[cfg(test)]
mod tests;
mod text;
mod underlay;
mod view;

pub(crate) use gif::Gif;
pub(crate) use painter::Painter;
pub(crate) use picture::Picture;
pub(crate) use view::View;
