//! The nearest turtle to a point.

use super::grid::Visitor;
use super::least::{Run, least};
use super::{Index, LONGEST_RUN, NONE, Point};
use crate::maths;
use crate::value::{NOBODY, Selection};
use crate::world::square_limit;
use std::ops::Range;

/// Squares this close together may have the same root, and then the lower slot wins.
const TIE: f64 = 1.0 + 1e-14;

/// Searches in a piece of work.
const PIECE: usize = 512;

/// The nearest in a block of cells.
struct Best {
    entry: u32,
    /// No more than the way out of the block along x and y.
    margins: [f64; 2],
}

struct Search<'a> {
    index: &'a Index,
    point: Point,
    skipped: u32,
    reach: f64,
    slot: u32,
    distance: f64,
    square: f64,
    /// Whether another may be just as near.
    is_tied: bool,
}

impl Visitor for Search<'_> {
    #[inline(always)]
    fn reach(&self) -> f64 {
        let reach = if self.distance < self.reach { self.distance } else { self.reach };
        reach + Index::slack(self.point, reach)
    }

    #[inline(always)]
    fn run(&mut self, run: Range<usize>) {
        let entries = &self.index.entries;
        for ((&x, &y), &slot) in
            entries.xs[run.clone()].iter().zip(&entries.ys[run.clone()]).zip(&entries.slots[run])
        {
            let square = self.index.topology.square(self.point, [x, y]);
            if square <= self.square * TIE && slot != self.skipped && slot != self.slot {
                let distance = square.sqrt();
                self.is_tied = distance == self.distance || (self.is_tied && distance > self.distance);
                if (distance, slot) < (self.distance, self.slot) {
                    (self.slot, self.distance, self.square) = (slot, distance, square);
                }
            }
        }
    }

    fn pile(&mut self, mut pile: Range<usize>) {
        let entries = &self.index.entries;
        if let Some(first) =
            pile.find(|&entry| !entries.xs[entry].is_nan() && entries.slots[entry] != self.skipped)
        {
            self.run(first..first + 1);
            self.is_tied |= self.slot == entries.slots[first];
        }
    }
}

impl Index {
    /// The slot nearest to a wrapped point, other than `skipped`, and its distance. A tie goes to the lowest.
    #[inline(always)]
    pub fn nearest(&self, point: Point, skipped: u32) -> Option<(u32, f64)> {
        self.settle(self.best_in_block(point, skipped), point, skipped)
    }

    /// The answer of [`Index::nearest`] for some turtles of the index, each from its own place, as a slot and a
    /// distance, or `[NOBODY, f64::MAX]`. All ask, since doing so in cell order keeps the memory that is read in the cache.
    pub fn nearest_to_each(&self, askers: Selection, slots: usize, is_shared: bool) -> Vec<[f64; 2]> {
        let entries = &self.entries;
        let len = entries.xs.len();
        // Each half of a search is a long chain of steps. In loops of their own, the processor runs several at once.
        let piece = |number: usize| -> Vec<_> {
            let piece = number * PIECE..len.min((number + 1) * PIECE);
            let askers = || {
                let points = entries.xs[piece.clone()].iter().zip(&entries.ys[piece.clone()]);
                points.map(|(&x, &y)| [x, y]).zip(&entries.slots[piece.clone()])
            };
            let bests: Vec<_> = askers().map(|(point, &slot)| self.best_in_block(point, slot)).collect();
            let answer = |((point, &slot), best): ((Point, _), _)| {
                let found = if point[0].is_nan() { None } else { self.settle(best, point, slot) };
                found.map_or([NOBODY, f64::MAX], |(slot, distance)| [f64::from(slot), distance])
            };
            askers().zip(bests).map(answer).collect()
        };
        let (found, entry_of_slot) = maths::side_by_side(
            len,
            || maths::of_each(len.div_ceil(PIECE), is_shared, &piece),
            || entries.by_slot(slots),
        );
        maths::map(&askers.view(&entry_of_slot), |entry| {
            found[entry as usize / PIECE][entry as usize % PIECE]
        })
    }

    /// Adds, in order, the slots other than `skipped` than which none is nearer to a wrapped point.
    pub fn closest(&self, point: Point, skipped: u32, found: &mut Vec<u32>) {
        if let Some((slot, _)) = self.proven(self.best_in_block(point, skipped), point) {
            return found.push(slot);
        }
        match self.nearest_anywhere(point, skipped) {
            Search { slot: NONE, .. } => {}
            Search { slot, is_tied: false, .. } => found.push(slot),
            Search { distance, .. } => self.within(point, square_limit(distance), skipped, found),
        }
    }

    /// The usual case: a clear winner in the nine cells round the point.
    #[inline(always)]
    fn best_in_block(&self, point: Point, skipped: u32) -> Option<Best> {
        let grid = self.grid.finest(point);
        if self.changes.is_some() || grid.x.cells < 3 || grid.y.cells < 3 {
            return None;
        }
        let ((column, across), (row, up)) = (grid.x.three_cells(point[0]), grid.y.three_cells(point[1]));
        let run = |row: usize| {
            let first = row * grid.x.cells + column;
            [grid.starts[first], grid.starts[first + 3]]
        };
        let entry = self.clear_winner([run(row), run(row + 1), run(row + 2)], point, skipped)?;
        Some(Best { entry, margins: [across, up] })
    }

    /// Takes the best of a block if none outside it could be nearer, and else searches on.
    #[inline(always)]
    fn settle(&self, best: Option<Best>, point: Point, skipped: u32) -> Option<(u32, f64)> {
        self.proven(best, point).or_else(|| {
            let Search { slot, distance, .. } = self.nearest_anywhere(point, skipped);
            (slot != NONE).then_some((slot, distance))
        })
    }

    /// The slot and the distance of the best of a block, if all outside it are farther.
    #[inline(always)]
    fn proven(&self, best: Option<Best>, point: Point) -> Option<(u32, f64)> {
        let Best { entry, margins: [across, up] } = best?;
        let [x, y] = self.entries.point(entry as usize);
        let (dx, dy) = (x - point[0], y - point[1]);
        let distance = (dx * dx + dy * dy).sqrt();
        let reach = distance + Index::slack(point, distance);
        ((reach < across) & (reach < up)).then(|| (self.entries.slots[entry as usize], distance))
    }

    #[inline(always)]
    fn clear_winner(&self, runs: [Run; 3], point: Point, skipped: u32) -> Option<u32> {
        if runs.iter().any(|[start, end]| end - start > LONGEST_RUN) {
            return None;
        }
        let entries = &self.entries;
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = super::avx2::Avx2::find() {
            return avx2.least(entries, runs, point, skipped);
        }
        least(entries, runs, point, skipped)
    }

    #[inline(never)]
    fn nearest_anywhere(&self, point: Point, skipped: u32) -> Search<'_> {
        let reach = self.grid.finest(point).likely_reach(point);
        let mut search = Search {
            index: self,
            point,
            skipped,
            reach,
            slot: NONE,
            distance: f64::INFINITY,
            square: f64::INFINITY,
            is_tied: false,
        };
        if self.sorted <= PLAIN_SCAN && self.changes.is_none() {
            search.run(0..self.sorted);
            search.reach = f64::INFINITY;
        }
        while search.reach < f64::INFINITY {
            self.visit(point, &mut search);
            if search.distance <= search.reach {
                break;
            }
            let farther = Index::wider(search.reach, reach);
            search.reach =
                if search.reach == f64::MAX { f64::INFINITY } else { search.distance.min(farther) };
        }
        search
    }
}

/// With no more turtles than this, looking at all is quicker than working out which to look at.
const PLAIN_SCAN: usize = 16;
