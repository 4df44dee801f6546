//! A copy of all that some code may change, for a short cut that has to put it back if anyone fails.

use super::layer::Layer;
use super::{Kind, Stream, Variable, World};
use crate::value::{Column, Selection};

/// All that some code may change, so that a short cut can put it back.
#[derive(Clone)]
pub struct Footprint {
    pub variables: Vec<Variable>,
    pub draws: bool,
}

pub struct Backup<'a> {
    kind: Kind,
    slots: Selection<'a>,
    /// Each variable, with the slots of its owners and their values.
    values: Vec<(Variable, Selection<'a>, Column)>,
    /// The variables that were copied whole, as they are stored.
    layers: Vec<(u16, Layer)>,
    streams: Option<Vec<Stream>>,
}

impl<'a> Backup<'a> {
    /// Whether one would hold all that the agents change. It holds no pen lines.
    pub fn is_whole(world: &World, footprint: &Footprint, slots: Selection) -> bool {
        !(footprint.variables.iter().any(|variable| variable.is_coordinate()) && world.is_any_pen_down(slots))
    }

    /// `patches` are those whose variables the agents may change.
    pub fn new(
        world: &World,
        footprint: &Footprint,
        kind: Kind,
        slots: Selection<'a>,
        patches: Selection<'a>,
    ) -> Backup<'a> {
        // Every field is named here, so that a new one does not compile until someone has decided whether to copy it.
        let World {
            // The variables and streams of these are copied. Code with births, deaths or new links has no footprint.
            turtles: _,
            patches: _,
            links: _,
            // `is_whole` rules out pen lines.
            drawing: _,
            // Only a shared change touches these, and code that makes one has no footprint either.
            schema: _,
            topology: _,
            globals: _,
            observer: _,
            background: _,
            plots: _,
            grabs: _,
            displayed: _,
            followed: _,
            orbit: _,
            ticks: _,
            timer_start: _,
            clearings: _,
            seed: _,
            restarts: _,
            order: _,
            // These are no part of a run.
            shortcuts: _,
            budget: _,
        } = world;
        let Footprint { variables, draws } = footprint;
        let (mut values, mut layers) = (Vec::new(), Vec::new());
        for variable in variables.iter().map(|variable| variable.as_run_by(kind)) {
            match variable {
                // A byte for every patch is less to copy than a whole value for many.
                Variable::Patch(own)
                    if world.is_kept_in_bytes(variable)
                        && 8 * patches.len() >= world.topology.patch_count() =>
                {
                    layers.push((own, world.patches.layers[usize::from(own)].clone()))
                }
                Variable::Patch(_) => values.push((variable, patches, world.gather(variable, patches))),
                _ => values.push((variable, slots, world.gather(variable, slots))),
            }
        }
        let streams = draws.then(|| world.population(kind).streams(slots));
        Backup { kind, slots, values, layers, streams }
    }

    pub fn restore(self, world: &mut World) {
        let Backup { kind, slots, values, layers, streams } = self;
        for (variable, owners, values) in values {
            // One by one, since several turtles may stand on one patch.
            owners.iter().enumerate().for_each(|(row, slot)| world.set(variable, slot, values.get(row)));
        }
        for (own, layer) in layers {
            world.patches.layers[usize::from(own)] = layer;
        }
        if let Some(streams) = streams {
            slots.scatter(&streams, world.streams_mut(kind));
        }
    }
}
