//! The turtles within a radius of a point.

use super::grid::Visitor;
use super::{Index, Point};
use std::ops::Range;

struct Search<'a> {
    index: &'a Index,
    point: Point,
    skipped: u32,
    reach: f64,
    limit: f64,
    found: &'a mut Vec<u32>,
}

impl Visitor for Search<'_> {
    #[inline(always)]
    fn reach(&self) -> f64 {
        self.reach
    }

    #[inline(always)]
    fn run(&mut self, run: Range<usize>) {
        let entries = &self.index.entries;
        let mut kept = self.found.len();
        self.found.resize(kept + run.len(), 0);
        for ((&x, &y), &slot) in
            entries.xs[run.clone()].iter().zip(&entries.ys[run.clone()]).zip(&entries.slots[run])
        {
            self.found[kept] = slot;
            kept += usize::from(
                (self.index.topology.square(self.point, [x, y]) <= self.limit) & (slot != self.skipped),
            );
        }
        self.found.truncate(kept);
    }
}

impl Index {
    /// Adds, in order, the slots other than `skipped` whose squared distance from a wrapped point is at
    /// most `limit`.
    pub fn within(&self, point: Point, limit: f64, skipped: u32, found: &mut Vec<u32>) {
        if limit < 0.0 {
            return;
        }
        let (first, reach) = (found.len(), limit.sqrt());
        let reach = reach + Index::slack(point, reach);
        self.visit(point, &mut Search { index: self, point, skipped, reach, limit, found });
        found[first..].sort_unstable();
        if self.meets_seam(point, reach) {
            let mut added = found.split_off(first);
            added.dedup();
            found.append(&mut added);
        }
    }
}
