//! Puts the parts of a scene together, in their order.

use super::fonts::FindFont;
use super::ink::Ink;
use super::landscape::Landscape;
use super::picture::Picture;
use super::polygon::fill;
use super::primitive::Primitive;
use super::sprites::Stencils;
use super::text::Letters;
use super::view::View;
use super::{links, marks, patches, svg};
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
        let landscape = Landscape::of(scene, view);
        let mut picture = match &landscape {
            Some(landscape) => {
                let mut picture = landscape.paint(view);
                landscape.frame(view, |lines, color| lines.each_line(view, |line| picture.draw(line, color)));
                picture
            }
            None => patches::paint(scene, view),
        };
        self.ink.paint(&mut picture, scene, view, &self.halt);
        self.stencils.paint(&mut picture, scene, &scene.stamps, view, landscape.as_ref(), &self.halt);
        links::paint(&mut picture, scene, view, &self.halt);
        self.stencils.paint(&mut picture, scene, &scene.sprites, view, landscape.as_ref(), &self.halt);
        marks::primitives(scene, view, &self.halt, |primitive, color| match primitive {
            Primitive::Text { text, at, anchor } => {
                self.letters.write(&mut picture, text, at, anchor, view, color)
            }
            Primitive::Area { polygons, opacity } => {
                let stencil = fill(polygons, [0.0; 2], [view.width, view.height].map(f64::from));
                picture.stamp(&stencil, [0, 0], color, opacity);
            }
            lines => lines.each_line(view, |line| picture.draw(line, color)),
        });
        (!self.halt.is_raised()).then_some(picture)
    }

    /// The whole world as a PNG file. Without `longest_side` the size suits the world.
    pub(crate) fn png(&mut self, scene: &Scene, longest_side: Option<u32>) -> Result<Vec<u8>, Error> {
        self.png_of(scene, &View::of_picture(scene, longest_side))
    }

    pub(crate) fn png_of(&mut self, scene: &Scene, view: &View) -> Result<Vec<u8>, Error> {
        self.paint(scene, view).ok_or_else(Error::halted)?.png(&self.halt)
    }

    /// The same picture as an SVG file.
    pub(crate) fn svg_of(&mut self, scene: &Scene, view: &View) -> Result<Vec<u8>, Error> {
        let file = svg::draw(scene, view, &mut self.letters, &self.halt);
        if self.halt.is_raised() { Err(Error::halted()) } else { Ok(file.into_bytes()) }
    }
}
