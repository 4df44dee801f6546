//! A plain `count` or `one-of` on a patch, which needs no pairs.

use super::Asking;
use crate::value::Column;
use crate::walk::{Flow, Walker};
use crate::words::families::Verb;
use crate::world::Breed;
use std::collections::HashMap;

/// A patch with this many turtles is listed once for the whole group. New turtles all stand on one.
const CROWD: usize = 16;

impl Walker<'_> {
    pub(super) fn on_patches(&self, asking: &Asking, patches: &[u32], breed: Breed) -> Flow<Column> {
        let (world, mut few, mut crowds) = (self.world(), Vec::new(), HashMap::new());
        let mut answers = Vec::with_capacity(patches.len());
        for (place, &patch) in patches.iter().enumerate() {
            self.check_halt()?;
            few.clear();
            few.extend(world.turtles_on(patch, breed).take(CROWD));
            let there: &Vec<u32> = match few.len() {
                CROWD => crowds.entry(patch).or_insert_with(|| world.turtles_on(patch, breed).collect()),
                _ => &few,
            };
            answers.push(if asking.query.name.verb == Verb::Count {
                there.len() as f64
            } else {
                let is_member = there.binary_search(&asking.own_slot(place)).is_ok();
                self.one_other(asking, place, there.len(), is_member, |drawn| there[drawn])
            });
        }
        Ok(Column::Numbers(answers))
    }
}
