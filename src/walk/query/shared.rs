//! A query whose members and blocks are the same whoever asks, worked out once for all askers.

use super::blocks::Worked;
use super::verbs::{best, one_other, who_and_value};
use super::{Asking, Region};
use crate::value::{Column, Ids, Selection, Value};
use crate::walk::{Evaluator, Flow};
use crate::words::families::Verb;
use crate::world::index::Subindex;
use crate::world::{NONE, World};
use std::sync::Mutex;

/// All that an asker's answer can be had from without a look at the members.
pub enum Shared {
    Answer(Value),
    /// Those that pass the test, the askers among them, and room for an index of them.
    Members(Ids, Box<Mutex<Subindex>>),
    /// The best, and the best of the rest, which the best itself has to make do with.
    Best([Best; 2]),
}

pub struct Best {
    /// The first with the best value, and that value.
    first: Option<(u32, f64)>,
    /// All that have it, where a tie is drawn.
    ties: Ids,
}

/// The slot itself if it is among some that ascend, and else [`NONE`].
pub fn among(slots: Selection, slot: u32) -> u32 {
    if slots.holds(slot) { slot } else { NONE }
}

impl Shared {
    pub fn of_members(members: Ids) -> Shared {
        Shared::Members(members, Box::default())
    }

    pub(super) fn answers(&self, world: &World, asking: &Asking) -> Column {
        let name = asking.query.name;
        let askers = 0..asking.len();
        let draw = |asker, slots: &Ids| {
            let slots = slots.all();
            let own = among(slots, asking.own_slot(asker));
            one_other(slots.len(), own, asking.stream(world, asker), |rank| slots.get(rank))
        };
        let names = |slots: Vec<u32>| world.names(name.set.kind(), &slots);
        match self {
            Shared::Answer(answer) => Column::One(answer.clone()),
            Shared::Members(members, _) => names(askers.map(|asker| draw(asker, members)).collect()),
            Shared::Best(both) => {
                let best_for = |asker| {
                    &both[usize::from(both[0].first.is_some_and(|(slot, _)| slot == asking.own_slot(asker)))]
                };
                if name.verb.reports_whos() {
                    Column::Pairs(
                        askers.map(|asker| who_and_value(world, name.verb, best_for(asker).first)).collect(),
                    )
                } else {
                    names(askers.map(|asker| draw(asker, &best_for(asker).ties)).collect())
                }
            }
        }
    }
}

impl Evaluator<'_, '_> {
    pub(super) fn shared(&mut self, asking: &Asking, region: &Region) -> Flow<Shared> {
        let verb = asking.query.name.verb;
        let (all, values) = self.run_blocks(asking, region.members(self.world, asking, NONE)?)?;
        let numbers = match values {
            _ if verb == Verb::OneOf => return Ok(Shared::of_members(all)),
            Worked::Numbers(numbers) if verb.chooses() || verb.reports_whos() => numbers,
            values => return Ok(Shared::Answer(self.reduce(asking, all.all(), values)?)),
        };
        let members = all.all();
        let values = numbers.view().spread(members.len());
        let first = best(verb, &values, 0..members.len());
        let second = best(verb, &values, (0..members.len()).filter(|index| Some(*index) != first));
        Ok(Shared::Best([first, second].map(|index| {
            let first = index.map(|index| (members.get(index), values[index]));
            let ties = first.filter(|_| verb.chooses()).map_or(Ids::NONE, |(_, best)| {
                members.where_is(&crate::maths::map(&values, |value| value == best), true)
            });
            Best { first, ties }
        })))
    }
}
