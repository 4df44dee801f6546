//! The so many turtles nearest to a point.

use super::grid::Visitor;
use super::{Index, Point};
use smallvec::SmallVec;
use std::ops::Range;

struct Search<'a> {
    index: &'a Index,
    point: Point,
    skipped: u32,
    wanted: usize,
    reach: f64,
    /// Distances and slots, the nearest first.
    best: SmallVec<[(f64, u32); 24]>,
    /// The distance of the last of them once there are enough, and until then infinite.
    bar: f64,
}

impl Visitor for Search<'_> {
    #[inline(always)]
    fn reach(&self) -> f64 {
        let reach = self.bar.min(self.reach);
        reach + Index::slack(self.point, reach)
    }

    #[inline(always)]
    fn run(&mut self, run: Range<usize>) {
        let entries = &self.index.entries;
        for entry in run {
            let slot = entries.slots[entry];
            let distance =
                self.index.topology.square(self.point, [entries.xs[entry], entries.ys[entry]]).sqrt();
            if distance <= self.bar && slot != self.skipped {
                self.offer((distance, slot));
            }
        }
    }

    /// A pile is in who order, so only its first can win.
    fn pile(&mut self, pile: Range<usize>) {
        let xs = &self.index.entries.xs;
        for entry in pile.filter(|&entry| !xs[entry].is_nan()).take(self.wanted + 1) {
            self.run(entry..entry + 1);
        }
    }
}

impl Search<'_> {
    #[inline]
    fn offer(&mut self, offered: (f64, u32)) {
        let rank = self.best.partition_point(|other| *other < offered);
        // A wider search meets the same turtles again.
        if self.best.get(rank) != Some(&offered) {
            self.best.insert(rank, offered);
            self.best.truncate(self.wanted);
            self.bar = self.best.get(self.wanted - 1).map_or(f64::INFINITY, |last| last.0);
        }
    }
}

impl Index {
    /// Adds, in slot order, the `wanted` slots other than `skipped` that are nearest to a wrapped point. A tie
    /// goes to the lowest.
    pub fn nearest_several(&self, point: Point, wanted: usize, skipped: u32, found: &mut Vec<u32>) {
        if wanted == 1 {
            return found.extend(self.nearest(point, skipped).map(|nearest| nearest.0));
        }
        let likely = self.grid.finest(point).likely_reach(point) * (0.4 * wanted as f64).sqrt();
        let best = SmallVec::new();
        let mut search =
            Search { index: self, point, skipped, wanted, reach: likely, best, bar: f64::INFINITY };
        loop {
            self.visit(point, &mut search);
            if search.bar <= search.reach || search.reach == f64::MAX {
                break;
            }
            search.reach = search.bar.min(Index::wider(search.reach, likely));
        }
        let start = found.len();
        found.extend(search.best.iter().map(|best| best.1));
        found[start..].sort_unstable();
    }
}
