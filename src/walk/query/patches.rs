//! A bare `count` or `one-of` of the turtles on a patch, which needs no pairs.

use super::verbs::one_on_patch;
use super::{Asking, Region};
use crate::value::Column;
use crate::walk::{Evaluator, Flow};
use crate::words::families::{Place, Verb};
use crate::world::{Area, Kind, Radius, Set};

impl Evaluator<'_, '_> {
    pub(super) fn on_patches(&self, asking: &Asking, region: &Region) -> Flow<Option<Column>> {
        let world = self.world;
        let name = asking.query.name;
        let is_one_patch = matches!(name.place, Place::Here | Place::At | Place::Towards | Place::On);
        let (Set::Turtles(breed), Verb::Count | Verb::OneOf) = (name.set, name.verb) else { return Ok(None) };
        if name.has_test || !is_one_patch || !world.shortcuts.index {
            return Ok(None);
        }
        let mut last = Radius::NONE;
        let mut answers = Vec::with_capacity(asking.len());
        for asker in 0..asking.len() {
            self.machine.check_halt()?;
            let Area::Patch(patch) = region.area(world, asking, asker, &mut last) else { return Ok(None) };
            answers.push(match name.verb {
                Verb::Count => world.count_on(patch, breed) as u32,
                _ => one_on_patch(world, breed, patch, asking.agent(asker), || asking.stream(world, asker)),
            });
        }
        Ok(Some(match name.verb {
            Verb::Count => Column::Numbers(answers.into_iter().map(f64::from).collect()),
            _ => world.names(Kind::Turtle, &answers),
        }))
    }
}
