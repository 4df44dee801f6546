//! Building the turtles' lookups, and keeping them up as turtles move, turn, come and go.

use super::{Breed, EVERY_BREED, Turtles, is_of};
use crate::maths::{self, sin_cos};
use crate::value::Selection;
use crate::world::index::{Index, NONE, Occupancy, Roster};
use crate::world::lookups::Lookups;
use crate::world::ranks::Ranks;
use crate::world::{Point, Radius};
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
        self.lookups(breed).follows_moves.store(true, Relaxed);
        self.members(breed)
    }

    #[inline]
    pub fn index(&self, breed: Breed) -> &Index {
        let build = || Index::new(&self.topology, &self.xs, &self.ys, self.followed(breed).all());
        self.lookups(breed).index.get_or_build(build)
    }

    #[inline(always)]
    pub fn occupancy(&self, breed: Breed) -> &Occupancy {
        self.lookups(breed).occupancy.get_or_build(|| {
            let members = self.followed(breed);
            let patch = |slot| self.topology.patch_at(self.point(slot)).unwrap_or(NONE);
            let standing = members.all().iter().map(|slot| (slot, patch(slot)));
            Occupancy::new(self.topology.patch_count(), self.slots(), standing)
        })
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
            let start = found.len();
            found.resize(start + listed.len(), NONE);
            let count = roster.sift(listed, centre, radius, skipped, &mut found[start..], |_, _| {});
            return found.truncate(start + count);
        } else if by_tiles {
            self.note_miss(breed, radius.length);
        }
        self.index(breed).within(centre, radius.limit, skipped, found);
    }

    /// A roster that serves a search, if there is one, and its candidates.
    #[inline(always)]
    pub fn roster(&self, breed: Breed, centre: Point, radius: f64) -> Option<(&Roster, &[u32])> {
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

    /// Builds a roster once searches and single moves have taken turns for long enough to pay for one.
    fn note_miss(&self, breed: Breed, radius: f64) {
        let lookups = self.lookups(breed);
        if lookups.rosters.iter().any(|kept| kept.peek().is_some_and(|roster| radius <= roster.reach))
            || !lookups.index.peek().is_some_and(Index::has_changed)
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
        let build = || Ranks::new(self.breeds.iter().map(|&its| is_of(its, breed)));
        self.lookups(breed).ranks.get_or_build(build).slot(rank as u32)
    }

    /// The step of length 1 along a turtle's heading.
    #[inline(always)]
    pub fn direction(&self, slot: u32) -> Point {
        match self.directions.peek() {
            Some(directions) => directions[slot as usize],
            None => sin_cos(self.headings[slot as usize]).into(),
        }
    }

    /// The same for all, by slot.
    #[inline(always)]
    pub fn directions(&self) -> &[Point] {
        self.directions.get_or_build(|| maths::map(&self.headings, |heading| sin_cos(heading).into()))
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
        self.follow(EVERY_BREED, slot, true);
        if let breed @ 1.. = self.breeds[slot as usize] {
            self.follow(breed, slot, true);
        }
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
        let patience = self.patience();
        self.directions.update(patience, |directions| {
            directions.resize(directions.len().max(slot as usize + 1), [0.0; 2]);
            directions[slot as usize] = sin_cos(self.headings[slot as usize]).into();
            true
        });
    }

    pub(in crate::world) fn turned(&mut self, slots: Selection) {
        if self.directions.peek().is_some() && !self.are_many(slots.len()) {
            return slots.iter().for_each(|slot| self.turned_one(slot));
        }
        self.turns += 1;
        self.directions.forget();
    }

    /// Counts a turtle in or out of all turtles, and of its breed if it has one.
    #[inline(always)]
    pub(super) fn enrol(&mut self, slot: u32, breed: Breed, is_in: bool) {
        self.layout += 1;
        self.enrol_in(EVERY_BREED, slot, is_in);
        if breed != EVERY_BREED {
            self.enrol_in(breed, slot, is_in);
        }
    }

    #[inline(always)]
    fn enrol_in(&mut self, set: Breed, slot: u32, is_in: bool) {
        let change = if is_in { 1 } else { -1 };
        let count = &mut self.counts[usize::from(set)];
        *count = count.wrapping_add_signed(change as isize);
        let patience = self.patience();
        self.lookups[usize::from(set)].ranks.update(patience, |ranks| ranks.change(slot, change));
        self.follow(set, slot, is_in);
    }

    #[inline(always)]
    fn follow(&mut self, set: Breed, slot: u32, is_in: bool) {
        if *self.lookups[usize::from(set)].follows_moves.get_mut() {
            self.update_lookups(set, slot, is_in);
        }
    }

    #[inline(never)]
    fn update_lookups(&mut self, set: Breed, slot: u32, is_in: bool) {
        let point = is_in.then(|| self.point(slot));
        let patience = self.patience();
        let topology = &self.topology;
        let lookups = &mut self.lookups[usize::from(set)];
        let patch = || point.and_then(|point| topology.patch_at(point)).unwrap_or(NONE);
        let mut any = lookups.occupancy.update(patience, |occupancy| occupancy.update(slot, patch()));
        any |= lookups.index.update(patience, |index| index.update(slot, point));
        for roster in &mut lookups.rosters {
            any |= roster.update(patience, |roster| {
                roster.update(slot, point);
                true
            });
        }
        *lookups.follows_moves.get_mut() = any;
    }

    pub(super) fn forget_lookups(&mut self) {
        self.layout += 1;
        self.lookups.fill_with(Lookups::default);
        self.directions.forget();
    }
}
