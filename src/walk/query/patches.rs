//! A bare `count` or `one-of` of the turtles on a patch, which needs no pairs.

use super::reduce::among;
use super::verbs::one_other;
use super::{Asking, Region};
use crate::value::{Column, Selection};
use crate::walk::{Evaluator, Flow};
use crate::words::families::{Place, Verb};
use crate::world::{Area, Kind, NONE, Radius, Set};
use std::collections::HashMap;

/// A patch with this many turtles is listed once for the whole group. New turtles all stand on one.
const CROWD: usize = 16;

impl Evaluator<'_, '_> {
    pub(super) fn on_patches(&self, asking: &Asking, region: &Region) -> Flow<Option<Column>> {
        let world = self.world;
        let name = asking.query.name;
        let is_one_patch = matches!(name.place, Place::Here | Place::At | Place::Towards | Place::On);
        let (Set::Turtles(breed), Verb::Count | Verb::OneOf) = (name.set, name.verb) else { return Ok(None) };
        if name.has_test || !is_one_patch || !world.shortcuts.index {
            return Ok(None);
        }
        let occupancy = world.turtles.occupancy(breed);
        let mut few = Vec::new();
        let mut crowds = HashMap::new();
        let mut last = Radius::NONE;
        let mut answers = Vec::with_capacity(asking.len());
        for asker in 0..asking.len() {
            self.machine.check_halt()?;
            let Area::Patch(patch) = region.area(world, asking, asker, &mut last) else { return Ok(None) };
            few.clear();
            if patch != NONE {
                few.extend(occupancy.on(patch).take(CROWD));
            }
            few.sort_unstable();
            let there: &Vec<u32> = match few.len() {
                CROWD => crowds.entry(patch).or_insert_with(|| world.turtles_on(patch, breed)),
                _ => &few,
            };
            answers.push(if name.verb == Verb::Count {
                there.len() as u32
            } else {
                let own = among(Selection::List(there), asking.own_slot(asker));
                one_other(there.len(), own, asking.stream(world, asker), |rank| there[rank])
            });
        }
        Ok(Some(match name.verb {
            Verb::Count => Column::Numbers(answers.into_iter().map(f64::from).collect()),
            _ => world.names(Kind::Turtle, &answers),
        }))
    }
}
