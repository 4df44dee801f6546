//! A crowd's askers tile by tile, with copies of their points, so that those who are near each other in the world
//! are near in memory too. In who order a large crowd would miss the cache at every neighbour.
//!
//! Members who are the askers share their entries. Other members stay where they are, and a slot is their entry, since
//! a few askers would not pay for copying many.

use super::candidates::WATCHERS;
use crate::maths::{self, array_of};
use crate::value::Selection;
use std::borrow::Cow;

/// Some agents in who order, and their xs, ys and zs. For a search on the ground the zs are empty.
pub struct Placed<'a> {
    pub slots: Selection<'a>,
    pub points: [Cow<'a, [f64]>; 3],
}

pub struct Lineup {
    /// The index of each entry's asker, and then some more to fill the last one's lanes.
    pub order: Vec<u32>,
    /// The entry of each asker.
    pub places: Vec<u32>,
    /// The askers' coordinates and slots, by entry.
    pub(super) points: [Vec<f64>; 3],
    pub(super) slots: Vec<u32>,
    are_members: bool,
}

/// The members by entry.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    /// Their xs, ys and zs.
    pub points: [&'a [f64]; 3],
    slots: Option<&'a [u32]>,
}

impl Lineup {
    pub(super) fn new(askers: &Placed, mut order: Vec<u32>, are_members: bool) -> Lineup {
        let len = order.len();
        order.extend([0; WATCHERS - 1]);
        let entries = || {
            let arranged = |all: &Cow<[f64]>| {
                if all.is_empty() { Vec::new() } else { Selection::List(&order).gather(all) }
            };
            (
                askers.points.each_ref().map(arranged),
                maths::map(&order, |index| askers.slots.get(index as usize)),
            )
        };
        let places = || {
            let mut places = vec![0; len];
            (0..).zip(&order[..len]).for_each(|(entry, &index)| places[index as usize] = entry);
            places
        };
        let ((points, slots), places) = maths::side_by_side(len, entries, places);
        Lineup { order, places, points, slots, are_members }
    }

    /// Whether distances are measured through the air.
    pub fn is_in_air(&self) -> bool {
        !self.points[2].is_empty()
    }

    /// The point of the asker in an entry.
    #[inline(always)]
    pub(super) fn point<const D: usize>(&self, entry: usize) -> [f64; D] {
        array_of(|axis| self.points[axis][entry])
    }

    /// Given the coordinates of all turtles.
    #[inline(always)]
    pub fn members<'a>(&'a self, coordinates: [&'a [f64]; 3]) -> Members<'a> {
        if self.are_members {
            Members { points: [&self.points[0], &self.points[1], &self.points[2]], slots: Some(&self.slots) }
        } else {
            Members { points: coordinates, slots: None }
        }
    }
}

impl Members<'_> {
    #[inline(always)]
    pub(super) fn slot_and_point<const D: usize>(self, entry: u32) -> (u32, [f64; D]) {
        let point = array_of(|axis| self.points[axis][entry as usize]);
        (self.slot(entry), point)
    }

    #[inline(always)]
    pub(super) fn slot(self, entry: u32) -> u32 {
        self.slots.map_or(entry, |slots| slots[entry as usize])
    }

    /// A part of each of some items by slot, put by entry.
    #[inline(always)]
    pub fn gather<T: Sync, U: Send>(self, items: &[T], part: impl Fn(&T) -> U + Copy + Sync) -> Vec<U> {
        match self.slots {
            Some(slots) => maths::map(slots, move |slot| part(&items[slot as usize])),
            None => maths::map_refs(items, part),
        }
    }

    /// Items by slot, put by entry.
    pub fn arrange<'i, T: Clone + Send + Sync>(self, items: Cow<'i, [T]>) -> Cow<'i, [T]> {
        match self.slots {
            Some(slots) => Cow::Owned(Selection::List(slots).gather(&items)),
            None => items,
        }
    }
}
