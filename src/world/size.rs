//! About the memory that a copy of a world takes, for the budget of a history.

use super::{Layer, World};
use crate::value::Column;

/// Its who number, point, heading, stream and breed.
const TURTLE: usize = 41;

/// Its kind, ends and stream, and its place in the lists of both ends.
const LINK: usize = 48;

/// A turtle's lists of links, for one kind.
const LINK_LISTS: usize = 64;

impl World {
    /// Lists and strings are shared among copies, and are not counted.
    pub fn bytes(&self) -> usize {
        let layer = |layer: &Layer| match layer {
            Layer::Bytes(bytes) | Layer::Coded(bytes, _) => bytes.len(),
            Layer::Wide(column) => column.bytes(),
        };
        let columns: usize = self.turtles.columns.iter().chain(&self.links.columns).map(Column::bytes).sum();
        let layers: usize = self.patches.layers.iter().map(layer).sum();
        let turtles = self.turtles.slots() * (TURTLE + LINK_LISTS * self.schema.link_kinds.len())
            + 2 * size_of_val(&self.turtles.zs[..]);
        let rest =
            size_of_val(&self.patches.streams[..]) + size_of_val(&self.globals[..]) + self.drawing.bytes();
        columns + layers + turtles + self.links.slots() * LINK + self.plots.bytes() + rest
    }
}
