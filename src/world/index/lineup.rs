//! A crowd's askers tile by tile, with copies of their points, so that those who are near each other in the world
//! are near in memory too. In who order a large crowd would miss the cache at every neighbour.
//!
//! Members who are the askers share their entries. Other members stay where they are, and a slot is their entry, since
//! a few askers would not pay for copying many.

use super::Point;
use super::candidates::Watchers;
use super::grid::Entries;
use crate::maths;
use crate::value::Selection;
use crate::world::Turtles;
use std::borrow::Cow;

/// Some agents in who order, and their xs and ys.
pub struct Placed<'a> {
    pub slots: Selection<'a>,
    pub points: [Cow<'a, [f64]>; 2],
}

pub struct Lineup {
    /// The index of each entry's asker, and then some more to fill the last one's lanes.
    pub order: Vec<u32>,
    /// The entry of each asker.
    pub places: Vec<u32>,
    pub(super) askers: Entries,
    are_members: bool,
}

/// The members by entry.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    /// Their xs and their ys.
    pub points: [&'a [f64]; 2],
    slots: Option<&'a [u32]>,
}

impl Lineup {
    pub(super) fn new(askers: &Placed, mut order: Vec<u32>, are_members: bool) -> Lineup {
        let len = order.len();
        order.extend([0; Watchers::LANES - 1]);
        let entries = || {
            let [xs, ys] = askers.points.each_ref().map(|all| Selection::List(&order).gather(all));
            Entries { xs, ys, slots: maths::map(&order, |index| askers.slots.get(index as usize)) }
        };
        let places = || {
            let mut places = vec![0; len];
            (0..).zip(&order[..len]).for_each(|(entry, &index)| places[index as usize] = entry);
            places
        };
        let (askers, places) = maths::side_by_side(len, entries, places);
        Lineup { order, places, askers, are_members }
    }

    #[inline(always)]
    pub fn members<'a>(&'a self, turtles: &'a Turtles) -> Members<'a> {
        if self.are_members {
            Members { points: [&self.askers.xs, &self.askers.ys], slots: Some(&self.askers.slots) }
        } else {
            Members { points: [&turtles.xs, &turtles.ys], slots: None }
        }
    }
}

impl Members<'_> {
    #[inline(always)]
    pub(super) fn slot_and_point(self, entry: u32) -> (u32, Point) {
        let [xs, ys] = self.points;
        (self.slots.map_or(entry, |slots| slots[entry as usize]), [xs[entry as usize], ys[entry as usize]])
    }

    /// Items by slot, put by entry.
    pub fn arrange<'i, T: Clone + Send + Sync>(self, items: Cow<'i, [T]>) -> Cow<'i, [T]> {
        match self.slots {
            Some(slots) => Cow::Owned(Selection::List(slots).gather(&items)),
            None => items,
        }
    }
}
