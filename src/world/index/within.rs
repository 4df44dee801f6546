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
        let (entries, mut kept) = (&self.index.entries, self.found.len());
        self.found.extend_from_slice(&entries.slots[run.clone()]);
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
    #[inline]
    pub fn within(&self, point: Point, limit: f64, skipped: u32, found: &mut Vec<u32>) {
        if limit < 0.0 {
            return;
        }
        let reach = limit.sqrt() + Index::slack(point, limit.sqrt());
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) =
            super::avx2::Avx2::find().filter(|_| self.changes.is_none() && !self.meets_seam(point, reach))
        {
            let (grid, mut runs) = (&self.grid, [[0; 2]; 12]);
            let ([left, right], [bottom, top]) = (grid.x.span(point[0], reach), grid.y.span(point[1], reach));
            if let Some(runs) = runs.get_mut(..top + 1 - bottom) {
                let mut entries = 0;
                for (run, row) in runs.iter_mut().zip(bottom..) {
                    *run =
                        [grid.starts[row * grid.x.cells + left], grid.starts[row * grid.x.cells + right + 1]];
                    entries += (run[1] - run[0]) as usize;
                }
                if entries <= super::avx2::MOST_ENTRIES {
                    return avx2.within(&self.entries, runs, point, limit, skipped, found);
                }
            }
        }
        self.within_anywhere(Search { index: self, point, skipped, reach, limit, found });
    }

    #[inline(never)]
    fn within_anywhere(&self, mut search: Search) {
        let first = search.found.len();
        self.visit(search.point, &mut search);
        search.found[first..].sort_unstable();
        if self.meets_seam(search.point, search.reach) {
            let mut last = super::NONE;
            search.found.extract_if(first.., |slot| std::mem::replace(&mut last, *slot) == *slot).count();
        }
    }
}
