//! The turtles within a radius of a point.

use super::grid::Visitor;
use super::{Index, Point};
use std::ops::Range;

/// Points whose cells are found in one go.
const AHEAD: usize = 16;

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
    pub fn within(&self, point: Point, limit: f64, skipped: u32, found: &mut Vec<u32>) {
        self.within_each(&[point], &[skipped], limit, found, |_| false);
    }

    /// Does the same for one point after another, as long as `goes_on`, which is told how many are found.
    #[inline(always)]
    pub fn within_each(
        &self,
        points: &[Point],
        skipped: &[u32],
        limit: f64,
        found: &mut Vec<u32>,
        mut goes_on: impl FnMut(usize) -> bool,
    ) {
        let radius = limit.max(0.0).sqrt();
        let reach = |point| radius + Index::slack(point, radius);
        // Finding the cells of many points first lets the processor overlap that work, which the branches
        // of a search would keep apart.
        let cells = |&point: &Point| {
            let spans = [self.grid.x.span(point[0], reach(point)), self.grid.y.span(point[1], reach(point))];
            (self.changes.is_none() && !self.meets_seam(point, reach(point)))
                .then_some(spans.map(|span| span.map(|cell| cell as u32)))
        };
        for (points, skipped) in points.chunks(AHEAD).zip(skipped.chunks(AHEAD)) {
            let mut spans = [None; AHEAD];
            spans.iter_mut().zip(points).for_each(|(spans, point)| *spans = cells(point));
            for ((&point, &skipped), spans) in points.iter().zip(skipped).zip(&spans) {
                if !spans.is_some_and(|spans| self.within_cells(spans, point, limit, skipped, found)) {
                    self.within_anywhere(Search {
                        index: self,
                        point,
                        skipped,
                        reach: reach(point),
                        limit,
                        found,
                    });
                }
                if !goes_on(found.len()) {
                    return;
                }
            }
        }
    }

    /// The quick way, which declines a crowd.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn within_cells(
        &self,
        spans: [[u32; 2]; 2],
        point: Point,
        limit: f64,
        skipped: u32,
        found: &mut Vec<u32>,
    ) -> bool {
        super::avx2::Avx2::find().is_some_and(|avx2| avx2.within(self, spans, point, limit, skipped, found))
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn within_cells(&self, _: [[u32; 2]; 2], _: Point, _: f64, _: u32, _: &mut Vec<u32>) -> bool {
        false
    }

    #[inline(never)]
    fn within_anywhere(&self, mut search: Search) {
        let first = search.found.len();
        self.visit(search.point, &mut search);
        put_in_order(search.found, first);
    }
}

/// Sorts the slots from `first` on, and drops those that came twice across a seam.
fn put_in_order(found: &mut Vec<u32>, first: usize) {
    let words = found[first..].iter().max().map_or(0, |last| *last as usize / 64 + 1);
    if words >= 2 * (found.len() - first) {
        found[first..].sort_unstable();
        let mut last = super::NONE;
        found.extract_if(first.., |slot| std::mem::replace(&mut last, *slot) == *slot).count();
        return;
    }
    // In a dense flock, a bit for every slot is quicker than comparing.
    let mut marks = vec![0u64; words];
    found.drain(first..).for_each(|slot| marks[slot as usize / 64] |= 1 << (slot % 64));
    for (base, mut word) in (0..).step_by(64).zip(marks) {
        found.extend((0..word.count_ones()).map(|_| {
            let slot = base + word.trailing_zeros();
            word &= word - 1;
            slot
        }));
    }
}
