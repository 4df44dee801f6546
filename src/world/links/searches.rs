//! The searches that a network keeps, for the next turtle with the same goal.

use crate::value::Column;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The most goals that are kept for one kind of link.
pub(super) const GOALS: usize = 8;

/// The turtles that ways have been sought to since the links last changed.
///
/// Once the searches for one goal have cost as much as going through the whole network, one search backward from that
/// goal serves all later ones. So a crowd that heads for one place takes time by its size, and not by the square of that.
#[derive(Default)]
pub struct Goals(Mutex<Vec<Goal>>);

pub(super) struct Goal {
    pub slot: u32,
    /// How many turtles the searches for it have reached.
    pub searched: usize,
    /// By slot, the number of links from there to the goal, or `u32::MAX`.
    pub hops: Option<Arc<[u32]>>,
}

impl Clone for Goals {
    fn clone(&self) -> Goals {
        Goals::default()
    }
}

impl Goals {
    pub fn forget(&mut self) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub fn lock(&self) -> MutexGuard<'_, Vec<Goal>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A way's sum of weights, and then its number of links. Sums are never negative, so their bits are in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    pub sum: u64,
    pub links: u32,
}

impl Cost {
    pub const NOTHING: Cost = Cost { sum: 0, links: 0 };
    pub const NO_WAY: Cost = Cost { sum: u64::MAX, links: 0 };

    pub fn plus(self, weight: f64) -> Cost {
        Cost { sum: (f64::from_bits(self.sum) + weight).to_bits(), links: self.links + 1 }
    }
}

pub(super) struct Search {
    pub goal: u32,
    /// By slot, the least cost to the goal that is known so far.
    pub costs: Vec<Cost>,
    pub due: BinaryHeap<Reverse<(Cost, u32)>>,
}

/// The searches since the links last changed.
#[derive(Default)]
pub struct Routes(pub(super) Mutex<Option<Searches>>);

pub(super) struct Searches {
    /// The weights that they went by, which have been checked.
    pub weights: Column,
    /// The latest is last.
    pub by_goal: Vec<Search>,
}

impl Clone for Routes {
    fn clone(&self) -> Routes {
        Routes::default()
    }
}

impl Routes {
    pub fn forget(&mut self) {
        *self.0.get_mut().unwrap_or_else(PoisonError::into_inner) = None;
    }
}
