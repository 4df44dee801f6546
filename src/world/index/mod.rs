//! The spatial index: which turtles are near a point.
//!
//! The grid only proposes entries, with a little slack. The topology's own distance decides among them,
//! so answers equal those of a plain scan to the last bit.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod candidates;
mod cells;
mod crowd;
mod grid;
mod least;
mod lineup;
mod nearest;
mod occupancy;
mod roster;
mod several;
mod subset;
mod sums;
#[cfg(test)]
mod tests;
mod tiles;
mod tree;
mod within;

pub use candidates::{Four, Neighbours};
pub use lineup::{Lineup, Members, Placed};
pub use occupancy::{Occupancy, SQUARE_ROOM};
pub use roster::Roster;
pub use subset::Subindex;
pub use sums::{NOBODY, Seen, Sightings, Term};
pub use tiles::Tiles;
pub use tree::Tree;
pub use within::sort_slots;

use super::{Point, Topology};
use crate::value::Selection;
pub use grid::NONE;
use grid::{Entries, Grid, PADDING, Visitor};

/// The most entries in three cells that are quicker all tested than searched by their own grids.
const LONGEST_RUN: u32 = 128;

#[derive(Clone)]
pub struct Index {
    topology: Topology,
    entries: Entries,
    grid: Grid,
    /// How many entries the grid has sorted.
    sorted: usize,
    changes: Option<Box<Changes>>,
}

/// What has happened since the grid was built. Turtles that take turns move between queries, and a new
/// grid for each move would cost too much. A turtle that has come since is a stray, chained to its cell.
#[derive(Clone)]
struct Changes {
    entry_of_slot: Vec<u32>,
    /// For each cell, its newest stray and how many it has.
    chains: Vec<(u32, u32)>,
    /// For each stray, the one before it in its cell.
    older: Vec<u32>,
    /// Changes to go before a new grid would be cheaper.
    allowance: usize,
}

impl Index {
    /// An index of the given slots, which ascend.
    pub fn new(topology: &Topology, xs: &[f64], ys: &[f64], slots: Selection) -> Index {
        let (grid, entries) = Grid::build(&slots.view(xs), &slots.view(ys), slots, 0, 0);
        Index { topology: *topology, entries, grid, sorted: slots.len(), changes: None }
    }

    /// Moves a turtle to a point, adds it there, or with no point takes it out. Tells whether the index is
    /// still worth keeping.
    pub fn update(&mut self, slot: u32, point: Option<Point>) -> bool {
        let longest_chain = 32 + 2 * self.sorted.isqrt();
        let changes = self.changes.get_or_insert_with(|| {
            let slots = &self.entries.slots[..self.sorted];
            let entry_of_slot = self.entries.by_slot(slots.iter().max().map_or(0, |&last| last as usize + 1));
            // A search reads through the gaps at the front of a pile, so it cannot be left with many.
            let allowance = if self.grid.has_pile() { 4 * longest_chain } else { 32 + self.sorted / 2 };
            Box::new(Changes {
                entry_of_slot,
                chains: vec![(NONE, 0); self.grid.starts.len()],
                older: Vec::new(),
                allowance,
            })
        });
        if changes.entry_of_slot.len() <= slot as usize {
            changes.entry_of_slot.resize(slot as usize + 1, NONE);
        }
        let entry = std::mem::replace(&mut changes.entry_of_slot[slot as usize], NONE);
        if entry != NONE {
            self.entries.xs[entry as usize] = f64::NAN;
        }
        changes.allowance = changes.allowance.saturating_sub(1);
        if let Some(point) = point {
            changes.entry_of_slot[slot as usize] = self.entries.xs.len() as u32;
            let (newest, length) = &mut changes.chains[self.grid.cell(point)];
            changes.older.push(*newest);
            (*newest, *length) = (changes.older.len() as u32 - 1, *length + 1);
            if *length as usize > longest_chain {
                changes.allowance = 0;
            }
            self.entries.xs.push(point[0]);
            self.entries.ys.push(point[1]);
            self.entries.slots.push(slot);
        }
        changes.allowance > 0
    }

    /// More than rounding can add to a distance of `reach` from a wrapped point.
    #[inline(always)]
    fn slack(point: Point, reach: f64) -> f64 {
        1e-14 * (point[0].abs() + point[1].abs() + reach) + 1e-150
    }

    /// How far to look next after too few were found: three times as far, and in the end everywhere.
    fn wider(reach: f64, likely: f64) -> f64 {
        if reach > 1e4 * likely { f64::MAX } else { 3.0 * reach + f64::MIN_POSITIVE }
    }

    /// Shows the visitor every entry within its reach of a wrapped point. Across a seam, some come twice.
    #[inline(always)]
    fn visit(&self, point: Point, visitor: &mut impl Visitor) {
        self.visit_image(point, visitor);
        if self.topology.meets_seam(point, visitor.reach()) {
            self.visit_across_seams(point, visitor);
        }
    }

    #[inline(never)]
    fn visit_across_seams(&self, [x, y]: Point, visitor: &mut impl Visitor) {
        // The shortest way to anything leads through the nearer edge, or through none.
        let image = |axis: super::Axis, at: f64| {
            let (before, after) = (at - axis.low, axis.low + axis.length - at);
            if before < after { (at + axis.length, before) } else { (at - axis.length, after) }
        };
        let ((far_x, gap_x), (far_y, gap_y)) = (image(self.topology.x, x), image(self.topology.y, y));
        for (point, gap) in [([far_x, y], gap_x), ([x, far_y], gap_y), ([far_x, far_y], gap_x.max(gap_y))] {
            if gap <= visitor.reach() {
                self.visit_image(point, visitor);
            }
        }
    }

    #[inline(always)]
    fn visit_image(&self, point: Point, visitor: &mut impl Visitor) {
        self.grid.visit(point, visitor);
        if let Some(changes) = &self.changes {
            self.visit_strays(changes, point, visitor);
        }
    }

    #[inline(never)]
    fn visit_strays(&self, changes: &Changes, [x, y]: Point, visitor: &mut impl Visitor) {
        let first = self.sorted + PADDING;
        let ([left, right], [bottom, top]) =
            (self.grid.x.span(x, visitor.reach()), self.grid.y.span(y, visitor.reach()));
        if changes.older.len() <= (right + 1 - left) * (top + 1 - bottom) {
            return visitor.run(first..first + changes.older.len());
        }
        for row in bottom..=top {
            for &(mut stray, _) in &changes.chains[row * self.grid.x.cells..][left..=right] {
                while stray != NONE {
                    visitor.run(first + stray as usize..first + stray as usize + 1);
                    stray = changes.older[stray as usize];
                }
            }
        }
    }
}
