//! Building the turtles' lookups, and keeping them up as turtles move, turn, come and go.

use super::{Breed, EVERY_BREED, Turtles, is_of};
use crate::maths::{self, sin_cos};
use crate::value::{Selection, SmallVector};
use crate::world::index::{Four, Index, Occupancy, Roster, Tree};
use crate::world::lookups::{Journal, Lookups};
use crate::world::ranks::Ranks;
use crate::world::{Location, Point, Radius, flight::direction_of};
use std::sync::atomic::Ordering::Relaxed;

/// A roster is built once the grid has served a search for one turtle in this many.
const SEARCHES_FOR_A_ROSTER: usize = 16;

impl Turtles {
    #[inline(always)]
    fn lookups(&self, breed: Breed) -> &Lookups {
        &self.lookups[usize::from(breed)]
    }

    /// The members of a breed, for building a table that has to follow their moves.
    fn followed(&self, breed: Breed) -> crate::value::Ids {
        self.followed.set(breed, true);
        self.members(breed)
    }

    #[inline]
    pub fn index(&self, breed: Breed) -> &Index {
        let build = || Index::new(&self.topology, &self.xs, &self.ys, self.followed(breed).all());
        self.lookups(breed).index.get_or_build(build)
    }

    /// The index of a world that has a height.
    #[inline]
    pub fn tree(&self, breed: Breed) -> &Tree {
        self.lookups(breed).tree.get_or_build(|| self.tree_of(self.followed(breed).all()))
    }

    pub fn tree_of(&self, slots: Selection) -> Tree {
        Tree::new(&self.topology, slots.iter().map(|slot| (self.location(slot), slot)))
    }

    pub fn journal(&self, breed: Breed) -> &Journal {
        self.lookups(breed).journal.get_or_build(|| {
            self.followed.set(breed, true);
            Journal { began: self.layout, moved: Vec::new() }
        })
    }

    #[inline(always)]
    pub fn occupancy(&self, breed: Breed) -> &Occupancy {
        self.lookups(breed).occupancy.get_or_build(|| self.new_occupancy(breed))
    }

    #[inline(never)]
    fn new_occupancy(&self, breed: Breed) -> Occupancy {
        let members = self.followed(breed);
        let patches = self.patches_under(members.all());
        Occupancy::new(self.topology.patch_count(), self.slots(), members.all(), &patches)
    }

    /// The patch under each of some turtles, or [`NONE`](crate::world::NONE).
    pub fn patches_under(&self, slots: Selection) -> Vec<u32> {
        let [xs, ys] = [&self.xs, &self.ys].map(|all| slots.view(all));
        self.topology.patches_or_none(&xs, &ys)
    }

    /// Adds, in order, the turtles of a breed within a radius of a wrapped point, but for `skipped`.
    #[inline]
    pub fn within(
        &self,
        breed: Breed,
        centre: Point,
        radius: Radius,
        skipped: u32,
        by_tiles: bool,
        found: &mut Vec<u32>,
    ) {
        if let Some((roster, listed)) = self.roster(breed, centre, radius.length) {
            return found.extend(roster.near(listed, centre, radius, skipped).map(|(slot, _)| slot));
        } else if by_tiles {
            self.note_miss(breed, radius.length);
        }
        self.index(breed).within(centre, radius.limit, skipped, found);
    }

    /// A roster that serves a search, if there is one, and its candidates.
    #[inline(always)]
    pub fn roster(&self, breed: Breed, centre: Point, radius: f64) -> Option<(&Roster, &[Four])> {
        for kept in &self.lookups(breed).rosters {
            if let Some(roster) = kept.peek()
                && radius <= roster.reach
            {
                let listed = roster.candidates(centre)?;
                kept.note_use();
                return Some((roster, listed));
            }
        }
        None
    }

    /// Builds a roster once there have been enough searches to pay for one.
    fn note_miss(&self, breed: Breed, radius: f64) {
        let lookups = self.lookups(breed);
        if lookups.rosters.iter().any(|kept| kept.peek().is_some_and(|roster| radius <= roster.reach))
            || (lookups.misses.fetch_add(1, Relaxed) as usize) < self.count(breed) / SEARCHES_FOR_A_ROSTER
        {
            return;
        }
        lookups.misses.store(0, Relaxed);
        // Radii that differ get some room, so that the second roster is the last.
        let (kept, reach) = match lookups.rosters[0].peek() {
            None => (&lookups.rosters[0], radius),
            Some(_) => (&lookups.rosters[1], 1.25 * radius),
        };
        kept.get_or_build(|| {
            let members = self.followed(breed);
            Roster::new(&self.topology, members.all().iter().map(|slot| (slot, self.point(slot))), reach)
        });
    }

    /// The slot of the nth of [`Turtles::members`], without listing them.
    pub fn nth_member(&self, breed: Breed, rank: usize) -> u32 {
        if self.count(breed) == self.slots() {
            return rank as u32;
        }
        let build = || {
            self.followed.set(breed, true);
            Ranks::new(self.breeds.iter().map(|&its| u32::from(is_of(its, breed))))
        };
        self.lookups(breed).ranks.get_or_build(build).locate(rank as u32).0
    }

    /// The step of length 1 along a turtle's heading.
    #[inline(always)]
    pub fn direction(&self, slot: u32) -> Point {
        match self.directions.peek() {
            Some([xs, ys]) => [xs[slot as usize], ys[slot as usize]],
            None => sin_cos(self.headings[slot as usize]).into(),
        }
    }

    /// Its x (0) or y (1).
    #[inline(always)]
    pub fn stride(&self, slot: u32, axis: usize) -> f64 {
        #[inline(never)]
        fn worked_out(turtles: &Turtles, slot: u32, axis: usize) -> f64 {
            turtles.direction(slot)[axis]
        }
        let kept = self.directions.peek().and_then(|directions| directions[axis % 2].get(slot as usize));
        kept.copied().unwrap_or_else(|| worked_out(self, slot, axis))
    }

    /// Those of all, by slot.
    #[inline(always)]
    pub fn directions(&self) -> &[Vec<f64>; 2] {
        self.directions.get_or_build(|| {
            self.headings.iter().map(|&heading| sin_cos(heading)).unzip::<_, _, Vec<_>, Vec<_>>().into()
        })
    }

    /// The step of length 1 along a turtle's heading and pitch, in a world that has a height.
    #[inline(always)]
    pub fn air_direction(&self, slot: u32) -> Location {
        match self.air_directions.peek() {
            Some(directions) => directions[slot as usize].items,
            None => direction_of(self.headings[slot as usize], self.pitches[slot as usize]),
        }
    }

    /// Those of all, by slot.
    #[inline(always)]
    pub fn air_directions(&self) -> &[SmallVector] {
        self.air_directions
            .get_or_build(|| {
                maths::zip_columns(
                    &self.headings,
                    &self.pitches,
                    #[inline(always)]
                    |heading, pitch| direction_of(heading, pitch).into(),
                )
            })
            .as_slice()
    }

    /// For so many of a breed that are about to move one by one while nobody looks. Chains by patch are then
    /// quicker built again than kept up.
    pub fn expect_moves(&mut self, breed: Breed, count: usize) {
        if !self.are_many(count) {
            return;
        }
        for (set, lookups) in (0..).zip(&mut self.lookups) {
            if set == breed || set == EVERY_BREED || breed == EVERY_BREED {
                lookups.occupancy.forget();
            }
        }
    }

    /// Whether new lookups would be cheaper than keeping up with a change to so many.
    pub(super) fn are_many(&self, changed: usize) -> bool {
        changed > 1 + self.slots() / 8
    }

    /// Changes that a lookup follows unused before it is dropped: about what building it again would cost.
    #[inline(always)]
    fn patience(&self) -> u32 {
        (self.slots() / 4 + 8) as u32
    }

    /// Must follow every move, unless [`Turtles::moved`] does.
    #[inline(always)]
    pub(in crate::world) fn moved_one(&mut self, slot: u32) {
        self.layout += 1;
        self.follow(slot, self.breeds[slot as usize], 0);
    }

    pub(in crate::world) fn moved(&mut self, slots: Selection) {
        if !self.are_many(slots.len()) {
            return slots.iter().for_each(|slot| self.moved_one(slot));
        }
        self.layout += 1;
        for lookups in &mut self.lookups {
            *lookups = Lookups { ranks: std::mem::take(&mut lookups.ranks), ..Lookups::default() };
        }
    }

    /// Must follow every turn, unless [`Turtles::turned`] does.
    #[inline(always)]
    pub(in crate::world) fn turned_one(&mut self, slot: u32) {
        self.turns += 1;
        if self.keeps_directions() {
            self.follow_turn(slot as usize);
        }
    }

    #[inline(always)]
    fn keeps_directions(&self) -> bool {
        self.directions.peek().is_some() || self.air_directions.peek().is_some()
    }

    #[inline(never)]
    fn follow_turn(&mut self, slot: usize) {
        let patience = self.patience();
        self.air_directions.update(patience, |directions| {
            directions.resize(directions.len().max(slot + 1), SmallVector::ZERO);
            directions[slot] = direction_of(self.headings[slot], self.pitches[slot]).into();
            true
        });
        self.directions.update(patience, |[xs, ys]| {
            let (x, y) = sin_cos(self.headings[slot]);
            if slot < xs.len() {
                (xs[slot], ys[slot]) = (x, y);
            } else {
                xs.push(x);
                ys.push(y);
            }
            true
        });
    }

    pub(in crate::world) fn turned(&mut self, slots: Selection) {
        if self.keeps_directions() && !self.are_many(slots.len()) {
            return slots.iter().for_each(|slot| self.turned_one(slot));
        }
        self.turns += 1;
        self.directions.forget();
        self.air_directions.forget();
    }

    /// Counts a turtle in or out of all turtles, and of its breed if it has one.
    #[inline(always)]
    pub(super) fn enrol(&mut self, slot: u32, breed: Breed, is_in: bool) {
        self.layout += 1;
        self.enrolments += 1;
        let change = if is_in { 1 } else { -1 };
        for (set, count) in [EVERY_BREED, breed].map(|set| (usize::from(set), self.counts[usize::from(set)]))
        {
            self.counts[set] = count.wrapping_add_signed(change);
        }
        self.follow(slot, breed, change);
    }

    /// Keeps up the lookups for a turtle that has come (1), gone (-1) or moved (0).
    #[inline(always)]
    fn follow(&mut self, slot: u32, breed: Breed, change: i32) {
        match [EVERY_BREED, breed].map(|set| self.followed.get(set)) {
            [false, false] => {}
            [true, true] if breed != EVERY_BREED => self.follow_in_both(breed, slot, change),
            [is_of_all, _] => self.follow_in(if is_of_all { EVERY_BREED } else { breed }, slot, change),
        }
    }

    #[inline(never)]
    fn follow_in_both(&mut self, breed: Breed, slot: u32, change: i32) {
        self.follow_in(EVERY_BREED, slot, change);
        self.follow_in(breed, slot, change);
    }

    #[inline(never)]
    fn follow_in(&mut self, set: Breed, slot: u32, change: i32) {
        let patience = self.patience();
        let (xs, ys, zs) = (&self.xs[..], &self.ys[..], &self.zs[..]);
        let location = move || [xs[slot as usize], ys[slot as usize], zs[slot as usize]];
        let point = move || [xs[slot as usize], ys[slot as usize]];
        let any =
            self.lookups[usize::from(set)].update(&self.topology, patience, slot, point, location, change);
        self.followed.set(set, any);
    }

    pub(super) fn forget_lookups(&mut self) {
        self.layout += 1;
        self.enrolments += 1;
        for (breed, lookups) in (0..).zip(&mut self.lookups) {
            *lookups = Lookups::default();
            self.followed.set(breed, false);
        }
        self.directions.forget();
        self.air_directions.forget();
    }
}
