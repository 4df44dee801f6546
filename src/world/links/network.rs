//! The links of one kind, by their ends.
//!
//! Each turtle's links lie somewhere on the heap, so a pass over a large network waits for memory at every turtle.
//! A network that is read much more than it changes therefore also keeps all other ends in one array.

use super::adjacency::{Adjacency, Adjacent, Linked};
use super::searches::{Goals, Routes};
use crate::value::Selection;
use crate::world::lookups::Kept;
use crate::world::ranks::Ranks;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// With less than one link for so many turtles, links are quicker found by their ranks than by a look at all.
const RARE: usize = 64;

/// The other ends of one side's links, one turtle's after another's.
struct Packed {
    starts: Vec<u32>,
    turtles: Vec<u32>,
    /// The slots of the links to those, once anyone has wanted one.
    links: OnceLock<Vec<u32>>,
}

#[derive(Default)]
struct Packing {
    packed: Kept<Packed>,
    /// Looks at a turtle's links since the last change.
    looks: AtomicUsize,
}

impl Clone for Packing {
    fn clone(&self) -> Packing {
        Packing::default()
    }
}

#[derive(Clone, Default)]
pub struct Network {
    pub is_directed: bool,
    pub count: usize,
    /// By turtle, as far as any has a link: those that lead away, and those that lead to it. Links that lead
    /// both ways are all in the first.
    sides: [Vec<Adjacency>; 2],
    /// Over the turtles, each counted once for every link whose `end1` it is.
    ranks: Kept<Ranks>,
    packings: [Packing; 2],
    pub(super) goals: Goals,
    pub(super) routes: Routes,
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

    /// The turtles at the other ends, in order, if they are packed.
    #[inline(always)]
    pub fn packed(&self, turtle: u32, is_inward: bool) -> Option<&[u32]> {
        let side = self.side(is_inward);
        let Some(Packed { starts, turtles, .. }) = self.packings[side].packed.peek() else {
            self.note_look(side);
            return None;
        };
        let ends = starts.get(turtle as usize..turtle as usize + 2)?;
        Some(&turtles[ends[0] as usize..ends[1] as usize])
    }

    /// The same, and the link to each.
    #[inline]
    pub fn packed_with_links(&self, turtle: u32, is_inward: bool) -> Option<(&[u32], &[u32])> {
        let side = self.side(is_inward);
        let Packed { starts, turtles, links } = self.packings[side].packed.peek()?;
        let all = || {
            self.sides[side]
                .iter()
                .flat_map(|adjacency| Linked(adjacency.pieces()).iter())
                .map(|each| each.link)
                .collect()
        };
        let own = *starts.get(turtle as usize)? as usize..*starts.get(turtle as usize + 1)? as usize;
        Some((&turtles[own.clone()], &links.get_or_init(all)[own]))
    }

    /// Shows them, packed or not.
    #[inline(always)]
    pub fn visit_linked(&self, turtle: u32, is_inward: bool, mut visitor: impl FnMut(u32)) {
        match self.packed(turtle, is_inward) {
            Some(others) => others.iter().for_each(|&other| visitor(other)),
            None => self.linked(turtle, is_inward).iter().for_each(|each| visitor(each.turtle)),
        }
    }

    /// Packs a side once it has had two looks for each turtle, which makes that a small part of their cost.
    fn note_look(&self, side: usize) {
        let Packing { packed, looks } = &self.packings[side];
        // Threads may lose counts, which only puts it off.
        looks.store(looks.load(Relaxed) + 1, Relaxed);
        if looks.load(Relaxed) > 2 * self.sides[side].len() + self.count / 4 {
            packed.get_or_build(|| {
                let mut turtles = Vec::with_capacity(self.count * if self.is_directed { 1 } else { 2 });
                let ends = self.sides[side].iter().map(|adjacency| {
                    Linked(adjacency.pieces()).iter().for_each(|each| turtles.push(each.turtle));
                    turtles.len() as u32
                });
                Packed { starts: [0].into_iter().chain(ends).collect(), turtles, links: OnceLock::new() }
            });
        }
    }

    fn unpack(&mut self) {
        self.goals.forget();
        self.routes.forget();
        for Packing { packed, looks } in &mut self.packings {
            *looks.get_mut() = 0;
            packed.update(0, |_| false);
        }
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
        self.unpack();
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
        self.unpack();
    }
}
