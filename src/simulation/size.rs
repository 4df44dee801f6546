//! The memory that a copy of a simulation takes, for the budget of its history.

use super::Simulation;
use crate::value::{Column, Value};
use crate::world::layer::Layer;

fn column_bytes(column: &Column) -> usize {
    match column {
        Column::Unset | Column::One(_) => size_of::<Column>(),
        Column::Numbers(numbers) => size_of_val(&numbers[..]),
        Column::Bools(truths) => truths.len(),
        Column::Pairs(pairs) => size_of_val(&pairs[..]),
        Column::Values(values) => size_of_val(&values[..]),
    }
}

impl Simulation {
    /// Lists and strings are shared among copies, and are not counted.
    pub(super) fn bytes(&self) -> usize {
        let world = &self.world;
        let layer_bytes = |layer: &Layer| match layer {
            Layer::Bytes(bytes) => bytes.len(),
            Layer::Wide(column) => column_bytes(column),
        };
        let columns: usize = world.turtles.columns.iter().map(column_bytes).sum();
        let layers: usize = world.patches.layers.iter().map(layer_bytes).sum();
        let turtles = world.turtles.slots() * (41 + 64 * self.schedule.jobs.len());
        let strokes: usize = world.drawing.strokes().iter().map(|batch| size_of_val(&batch[..])).sum();
        let plot: usize = world.plot.pens.iter().map(|pen| 16 * pen.points.len()).sum();
        let rest = size_of_val(&world.drawing.marks[..]) + world.globals.len() * size_of::<Value>();
        size_of::<Simulation>()
            + columns
            + layers
            + turtles
            + 8 * world.topology.patch_count()
            + strokes
            + plot
            + rest
    }
}
