//! The lines that a turtle draws as it moves.

use super::variables::PEN_SIZE;
use super::{Location, Point, Variable, World};
use crate::scene::Pen;

impl World {
    /// Draws a turtle's move along a way, before the turtle is put at the end of it.
    #[inline(never)]
    pub(super) fn trace(&mut self, slot: u32, way: Location, to: Location) {
        let (from, pen) = (self.turtles.location(slot), self.pen_of(slot));
        if self.topology.wraps() {
            // A wall may have cut the way short.
            let axes = self.topology.axes();
            let way =
                [0, 1, 2].map(|axis| if axes[axis].wraps() { way[axis] } else { to[axis] - from[axis] });
            self.drawing.path(&self.topology, from, way, pen);
        } else {
            self.drawing.line(from, to, pen);
        }
    }

    /// The same for a move that keeps the turtle's height.
    pub(super) fn trace_level(&mut self, slot: u32, [across, up]: Point, [x, y]: Point) {
        self.trace(slot, [across, up, 0.0], [x, y, self.z(slot)]);
    }

    fn pen_of(&self, slot: u32) -> Pen {
        let size = self.number(Variable::Turtle(PEN_SIZE), slot).unwrap_or_default();
        Pen { color: self.color_of(slot), size: size as f32 }
    }
}
