//! The links of one kind, by their ends.

use super::adjacency::{Adjacency, Adjacent, Linked};
use crate::value::Selection;
use crate::world::lookups::Kept;
use crate::world::ranks::Ranks;

/// With less than one link for so many turtles, links are quicker found by their ranks than by a look at all.
const RARE: usize = 64;

#[derive(Clone, Default)]
pub struct Network {
    pub is_directed: bool,
    pub count: usize,
    /// By turtle, as far as any has a link: those that lead away, and those that lead to it. Links that lead
    /// both ways are all in the first.
    sides: [Vec<Adjacency>; 2],
    /// Over the turtles, each counted once for every link whose `end1` it is.
    ranks: Kept<Ranks>,
}

impl Network {
    pub fn new(is_directed: bool) -> Network {
        Network { is_directed, ..Network::default() }
    }

    #[inline(always)]
    fn side(&self, is_inward: bool) -> usize {
        usize::from(is_inward && self.is_directed)
    }

    #[inline(always)]
    pub fn linked(&self, turtle: u32, is_inward: bool) -> Linked<'_> {
        Linked(
            self.sides[self.side(is_inward)].get(turtle as usize).map_or(Adjacency::NONE, Adjacency::pieces),
        )
    }

    /// The link that leads from one turtle to another, or with `is_inward` the other way.
    #[inline]
    pub fn find(&self, [from, to]: [u32; 2], is_inward: bool) -> Option<u32> {
        self.sides[self.side(is_inward)].get(from as usize)?.link_to(to)
    }

    pub(super) fn insert(&mut self, [end1, end2]: [u32; 2], link: u32) {
        for (side, own, turtle) in [(0, end1, end2), (self.side(true), end2, end1)] {
            let side = &mut self.sides[side];
            if side.len() <= own as usize {
                side.resize_with(own as usize + 1, Adjacency::default);
            }
            side[own as usize].insert(Adjacent { turtle, link });
        }
        self.count_in(end1, 1);
    }

    pub(super) fn remove(&mut self, [end1, end2]: [u32; 2]) {
        self.sides[0][end1 as usize].remove(end2);
        self.sides[self.side(true)][end2 as usize].remove(end1);
        self.count_in(end1, -1);
    }

    fn count_in(&mut self, end1: u32, change: i32) {
        self.count = self.count.wrapping_add_signed(change as isize);
        self.ranks.update(self.sides[0].len() as u32 / 4 + 8, |ranks| ranks.change(end1, change));
    }

    /// Where those of a turtle's links begin whose `end1` it is.
    fn first_own(&self, turtle: u32) -> usize {
        if self.is_directed { 0 } else { self.linked(turtle, false).count_below(turtle) }
    }

    /// The link that has so many before it.
    pub fn nth(&self, rank: usize) -> u32 {
        let own = |turtle| (self.linked(turtle, false).len() - self.first_own(turtle)) as u32;
        let ranks = self.ranks.get_or_build(|| Ranks::new((0..self.sides[0].len() as u32).map(own)));
        let (turtle, rest) = ranks.locate(rank as u32);
        self.linked(turtle, false).nth(self.first_own(turtle) + rest as usize).link
    }

    /// Adds all, by `end1` and then by `end2`.
    pub fn list(&self, found: &mut Vec<u32>) {
        if self.count * RARE < self.sides[0].len() {
            return found.extend((0..self.count).map(|rank| self.nth(rank)));
        }
        found.reserve(self.count);
        for turtle in 0..self.sides[0].len() as u32 {
            let own =
                self.linked(turtle, false).iter().filter(|each| self.is_directed || each.turtle > turtle);
            own.for_each(|each| found.push(each.link));
        }
    }

    /// Adds those with a turtle at an end, in the same order.
    pub fn list_at(&self, turtle: u32, found: &mut Vec<u32>) {
        let inward = || self.linked(turtle, true).iter().take(if self.is_directed { usize::MAX } else { 0 });
        let before = inward().take_while(|each| each.turtle < turtle);
        let after = inward().skip_while(|each| each.turtle < turtle);
        found.extend(before.chain(self.linked(turtle, false).iter()).chain(after).map(|each| each.link));
    }

    /// For when only the `living` turtles are kept, and each gets its slot in `new_slots`.
    pub(super) fn renumber(&mut self, living: Selection, new_slots: &[u32]) {
        for side in &mut self.sides {
            let mut old = std::mem::take(side);
            side.extend(living.iter().map_while(|slot| old.get_mut(slot as usize).map(std::mem::take)));
            for each in side.iter_mut().flat_map(Adjacency::iter_mut) {
                each.turtle = new_slots[each.turtle as usize];
            }
        }
        self.ranks.forget();
    }
}
