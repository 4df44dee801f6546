//! The least distance, straight from the index.

use super::region::Centres;
use super::shared::Shared;
use super::{Asking, HEAVY, PIECE};
use crate::maths;
use crate::program::{Expr, NearestFilter, Plan};
use crate::value::{Column, Ids, NOBODY};
use crate::walk::group::{Frame, Locals};
use crate::walk::{Evaluator, Flow, Unwind};
use crate::words::families::Verb;
use crate::world::index::{Index, Tree};
use crate::world::{Breed, Kind, Location, NONE, Set, Volume, World};

/// Askers enough to pay for an index of just the members that pass a test.
const WORTH_AN_INDEX: usize = 8;

/// A slot and its distance, or `[NOBODY, f64::MAX]`.
type Found = [f64; 2];

#[derive(Clone, Copy)]
enum AnyIndex<'a> {
    Ground(&'a Index),
    Air(&'a Tree),
}

/// Where some askers look from.
struct Seekers<'a> {
    asking: &'a Asking<'a>,
    centres: Centres,
    skips: bool,
}

impl Seekers<'_> {
    #[inline(always)]
    fn centre(&self, world: &World, asker: usize) -> Location {
        self.centres
            .as_ref()
            .map_or_else(|| world.viewpoint(self.asking.agent(asker)), |centres| centres[asker])
    }

    /// For `min-one-of`, which draws among the `ties` and wants no distance, that is 0.
    #[inline(always)]
    fn find(&self, world: &World, index: AnyIndex, asker: usize, ties: &mut Vec<u32>) -> Found {
        let agent = self.asking.agent(asker);
        let centre @ [x, y, _] = self.centre(world, asker);
        let skipped = if self.skips { agent.slot } else { NONE };
        let nearest = if self.asking.query.name.verb == Verb::MinOne {
            ties.clear();
            match index {
                AnyIndex::Ground(index) => index.closest([x, y], skipped, ties),
                AnyIndex::Air(tree) => Volume::Closest(centre).search(world, tree, skipped, ties),
            }
            (!ties.is_empty()).then(|| (ties[self.asking.stream(world, asker).below(ties.len())], 0.0))
        } else {
            match index {
                AnyIndex::Ground(index) => index.nearest([x, y], skipped),
                AnyIndex::Air(tree) => {
                    tree.nearest(centre, 1, skipped).first().map(|&(distance, slot)| (slot, distance))
                }
            }
        };
        nearest.map_or([NOBODY, f64::MAX], |(slot, distance)| [slot.into(), distance])
    }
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
        if !world.shortcuts.index || !is_worth_it || world.turtles.count(breed) == 0 {
            return Ok(None);
        }
        let verb = query.name.verb;
        let skips =
            (verb != Verb::Min || *filter == NearestFilter::NotAsker) && asking.group.kind() == Kind::Turtle;
        let seekers = Seekers { asking, centres: self.centres(centre, asking)?, skips };
        let is_in_air = !seekers.centre(world, 0)[2].is_nan();
        if seekers.centres.iter().flatten().any(|centre| centre[2].is_nan() == is_in_air) {
            // Some seek a turtle's neighbour, and others a patch's.
            return Ok(None);
        }
        let mut found = match test {
            Some(test) if self.remembers(asking) => {
                let passing =
                    |evaluator: &mut Self| evaluator.passing(query.name.set, test).map(Shared::of_members);
                let passing = self.recall(asking, [Some(test), None], Vec::new(), passing)?;
                let Shared::Members(passing, index) = &*passing else { return Ok(None) };
                let Ok(mut index) = index.lock() else { return Ok(None) };
                index.catch_up(world, breed, passing.all());
                let index = if is_in_air {
                    AnyIndex::Air(index.tree(world, passing.all()))
                } else {
                    AnyIndex::Ground(index.index(world, passing.all()))
                };
                vec![seekers.find(world, index, 0, &mut Vec::new())]
            }
            Some(test) if is_in_air => {
                let passing = self.passing(query.name.set, test)?;
                self.nearest_in(AnyIndex::Air(&world.turtles.tree_of(passing.all())), &seekers)?
            }
            None if is_in_air => self.nearest_in(AnyIndex::Air(world.turtles.tree(breed)), &seekers)?,
            Some(test) => {
                let passing = self.passing(query.name.set, test)?;
                let index = Index::new(&world.topology, &world.turtles.xs, &world.turtles.ys, passing.all());
                self.nearest_in(AnyIndex::Ground(&index), &seekers)?
            }
            None if verb != Verb::MinOne
                && skips
                && seekers.centres.is_none()
                && self.is_most_of_breed(asking, breed) =>
            {
                let is_shared = self.may_use_threads() && asking.len() >= HEAVY;
                world.turtles.index(breed).nearest_to_each(asking.slots, world.turtles.slots(), is_shared)
            }
            None => self.nearest_in(AnyIndex::Ground(world.turtles.index(breed)), &seekers)?,
        };

        if verb == Verb::MinOne {
            let slots = maths::map(&found, |[slot, _]| if slot == NOBODY { NONE } else { slot as u32 });
            return Ok(Some(world.names(Kind::Turtle, &slots)));
        } else if verb == Verb::Min {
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

    fn nearest_in(&mut self, index: AnyIndex, seekers: &Seekers) -> Flow<Vec<Found>> {
        let len = seekers.asking.len();
        let pieces = self.in_pieces(len, PIECE, len >= HEAVY, |evaluator, askers| {
            let mut ties = Vec::new();
            Ok(askers.map(|asker| seekers.find(evaluator.world, index, asker, &mut ties)).collect::<Vec<_>>())
        })?;
        Ok(maths::concat(&pieces))
    }
}
