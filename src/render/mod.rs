//! Turns a [`Scene`] into pixels. The window, PNG and GIF all show what one [`Painter`] made, so they
//! look alike.

mod cover;
pub(crate) mod fonts;
mod gif;
mod ink;
mod marks;
mod palette;
mod patches;
mod picture;
mod polygon;
mod sprites;
#[cfg(test)]
mod tests;
mod text;
mod view;

pub(crate) use gif::Gif;
pub(crate) use picture::Picture;
pub(crate) use view::View;

use crate::diagnostic::Error;
use crate::scene::Scene;

/// Draws scenes, and keeps what the next one is likely to share: turtles' outlines and pen lines.
#[derive(Default)]
pub(crate) struct Painter {
    ink: ink::Ink,
    stencils: sprites::Stencils,
    letters: text::Letters,
}

impl Painter {
    pub(crate) fn paint(&mut self, scene: &Scene, view: &View) -> Picture {
        let mut picture = patches::paint(scene, view);
        self.ink.paint(&mut picture, scene, view);
        self.stencils.paint(&mut picture, scene, view);
        marks::paint(&mut picture, scene, view, &mut self.letters);
        picture
    }
}

/// The whole world as a PNG file. Without `longest_side` the size suits the world.
pub(crate) fn png(scene: &Scene, longest_side: Option<u32>) -> Result<Vec<u8>, Error> {
    let view = View::whole(scene, longest_side.unwrap_or_else(|| View::natural_side(scene, 800)));
    Painter::default().paint(scene, &view).png()
}
