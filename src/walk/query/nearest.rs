//! The least distance, straight from the index.

use super::region::Centres;
use super::shared::Shared;
use super::{Asking, HEAVY, PIECE};
use crate::program::{Expr, NearestFilter, Plan};
use crate::value::{Column, Ids, NOBODY, Selection};
use crate::walk::group::{Frame, Locals};
use crate::walk::{Evaluator, Flow, Unwind};
use crate::words::families::Verb;
use crate::world::index::Index;
use crate::world::{Breed, Kind, NONE, Set};

/// Askers enough to pay for an index of just the members that pass a test.
const WORTH_AN_INDEX: usize = 8;

/// A slot and its distance, or `[NOBODY, f64::MAX]`.
type Found = [f64; 2];

fn found(nearest: Option<(u32, f64)>) -> Found {
    nearest.map_or([NOBODY, f64::MAX], |(slot, distance)| [slot.into(), distance])
}

impl Evaluator<'_, '_> {
    /// None where the index does not serve.
    pub(super) fn nearest(&mut self, asking: &Asking) -> Flow<Option<Column>> {
        let world = self.world;
        let query = asking.query;
        let (Plan::Nearest { centre, filter }, Set::Turtles(breed)) = (&query.plan, query.name.set) else {
            return Ok(None);
        };
        let test = query.test.as_ref().filter(|_| *filter == NearestFilter::SameForAll);
        let is_worth_it = test.is_none() || asking.len() >= WORTH_AN_INDEX || self.remembers(asking);
        if !world.shortcuts.index
            || !is_worth_it
            || query.name.verb == Verb::MinOne
            || world.turtles.count(breed) == 0
        {
            return Ok(None);
        }
        let frame = self.askers_frame(asking)?;
        let centres = self.centres(centre, &frame)?;
        let skips = (query.name.verb == Verb::WhoMin || *filter == NearestFilter::NotAsker)
            && asking.group.kind() == Kind::Turtle;
        let mut found = match test {
            Some(test) if self.remembers(asking) => {
                let passing =
                    |evaluator: &mut Self| evaluator.passing(query.name.set, test).map(Shared::of_members);
                let passing = self.recall(asking, [Some(test), None], Vec::new(), passing)?;
                let Shared::Members(passing, index) = &*passing else { return Ok(None) };
                let Ok(mut index) = index.lock() else { return Ok(None) };
                let asker = asking.agent(0);
                let centre = centres.map_or_else(|| world.point(asker), |centres| centres[0]);
                let skipped = if skips { asker.slot } else { NONE };
                vec![found(index.nearest(world, breed, passing.all(), centre, skipped))]
            }
            Some(test) => {
                let passing = self.passing(query.name.set, test)?;
                let index = Index::new(&world.topology, &world.turtles.xs, &world.turtles.ys, passing.all());
                self.nearest_in(&index, asking, &centres, skips)?
            }
            None if skips && centres.is_none() && self.is_most_of_breed(asking, breed) => {
                let parallel = self.may_use_threads() && asking.len() >= HEAVY;
                let by_slot = world.turtles.index(breed).nearest_to_each(world.turtles.slots(), parallel);
                if asking.slots == Selection::first_n(by_slot.len()) {
                    by_slot
                } else {
                    asking.slots.gather(&by_slot)
                }
            }
            None => self.nearest_in(world.turtles.index(breed), asking, &centres, skips)?,
        };

        if query.name.verb == Verb::Min {
            let distances = found.iter().map(|&[slot, distance]| (slot != NOBODY).then_some(distance));
            return distances
                .collect::<Option<_>>()
                .map(|all| Some(Column::Numbers(all)))
                .ok_or(Unwind::Declined.into());
        }
        let whos = &world.turtles.whos;
        if whos.last().is_some_and(|last| *last + 1.0 != whos.len() as f64) {
            found
                .iter_mut()
                .filter(|found| found[0] != NOBODY)
                .for_each(|found| found[0] = whos[found[0] as usize]);
        }
        Ok(Some(Column::Pairs(found)))
    }

    fn passing(&mut self, set: Set, test: &Expr) -> Flow<Ids> {
        let all = Frame::new(Kind::Turtle, self.world.everyone(set), Locals::new());
        Ok(all.agents.all().where_is(&self.truths("", test, all.all())?, true))
    }

    /// Whether asking for every turtle of the index, in its order, serves these askers well.
    fn is_most_of_breed(&self, asking: &Asking, breed: Breed) -> bool {
        let turtles = &self.world.turtles;
        2 * asking.len() > turtles.slots()
            && (turtles.count(breed) == turtles.slots()
                || asking.slots.iter().all(|slot| turtles.is_of(slot, breed)))
    }

    fn nearest_in(
        &mut self,
        index: &Index,
        asking: &Asking,
        centres: &Centres,
        skips: bool,
    ) -> Flow<Vec<Found>> {
        let pieces = self.in_pieces(asking.len(), PIECE, asking.len() >= HEAVY, |evaluator, askers| {
            let one = |asker: usize| {
                let agent = asking.agent(asker);
                let centre =
                    centres.as_ref().map_or_else(|| evaluator.world.point(agent), |centres| centres[asker]);
                found(index.nearest(centre, if skips { agent.slot } else { NONE }))
            };
            Ok(askers.map(one).collect::<Vec<_>>())
        })?;
        Ok(pieces.concat())
    }
}
