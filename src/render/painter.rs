//! Puts the parts of a scene together, in their order.

use super::fonts::FindFont;
use super::ink::Ink;
use super::picture::Picture;
use super::sprites::Stencils;
use super::text::Letters;
use super::view::View;
use super::{links, marks, patches};
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::scene::Scene;

/// Draws scenes, and keeps what the next one is likely to share: turtles' outlines and pen lines.
pub(crate) struct Painter {
    ink: Ink,
    stencils: Stencils,
    letters: Letters,
    halt: Halt,
}

impl Default for Painter {
    fn default() -> Painter {
        Painter::new(|_| None, Halt::default())
    }
}

impl Painter {
    pub(crate) fn new(find_font: FindFont, halt: Halt) -> Painter {
        Painter { ink: Ink::default(), stencils: Stencils::default(), letters: Letters::new(find_font), halt }
    }

    /// None if it is halted.
    pub(crate) fn paint(&mut self, scene: &Scene, view: &View) -> Option<Picture> {
        let mut picture = patches::paint(scene, view);
        self.ink.paint(&mut picture, scene, view, &self.halt);
        links::paint(&mut picture, scene, view, &self.halt);
        self.stencils.paint(&mut picture, scene, view, &self.halt);
        marks::paint(&mut picture, scene, view, &mut self.letters, &self.halt);
        (!self.halt.is_raised()).then_some(picture)
    }

    /// The whole world as a PNG file. Without `longest_side` the size suits the world.
    pub(crate) fn png(&mut self, scene: &Scene, longest_side: Option<u32>) -> Result<Vec<u8>, Error> {
        let view = View::whole(scene, longest_side.unwrap_or_else(|| View::natural_side(scene, 800)));
        self.paint(scene, &view).ok_or_else(Error::halted)?.png(&self.halt)
    }
}
