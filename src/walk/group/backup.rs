//! A copy of all that some code may change, for a short cut that has to put it back if anyone fails.

use crate::program::Footprint;
use crate::value::{Column, Selection};
use crate::world::{Kind, Stream, Variable, World};

pub struct Backup<'a> {
    kind: Kind,
    slots: Selection<'a>,
    /// Each variable, with the slots of its owners and their values.
    values: Vec<(Variable, Selection<'a>, Column)>,
    streams: Option<Vec<Stream>>,
}

impl<'a> Backup<'a> {
    /// Whether one would hold all that the agents change. It holds no pen lines.
    pub fn is_whole(world: &World, footprint: &Footprint, slots: Selection) -> bool {
        !(footprint.variables.iter().any(|variable| variable.axis().is_some())
            && world.is_any_pen_down(slots))
    }

    /// `patches` are those whose variables the agents may change.
    pub fn new(
        world: &World,
        footprint: &Footprint,
        kind: Kind,
        slots: Selection<'a>,
        patches: Selection<'a>,
    ) -> Backup<'a> {
        let copy = |&variable: &Variable| {
            let variable = variable.as_run_by(kind);
            let owners = if let Variable::Patch(_) = variable { patches } else { slots };
            (variable, owners, world.gather(variable, owners))
        };
        let values = footprint.variables.iter().map(copy).collect();
        let streams = footprint.draws.then(|| world.population(kind).streams(slots));
        Backup { kind, slots, values, streams }
    }

    pub fn restore(self, world: &mut World) {
        for (variable, owners, values) in self.values {
            // One by one, since several turtles may stand on one patch.
            owners.iter().enumerate().for_each(|(row, slot)| world.set(variable, slot, values.get(row)));
        }
        if let Some(streams) = self.streams {
            self.slots.scatter(&streams, world.streams_mut(self.kind));
        }
    }
}
