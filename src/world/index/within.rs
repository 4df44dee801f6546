//! The turtles within a radius of a point.

use super::grid::Visitor;
use super::{Index, Point};
use crate::maths::wide;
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
    pub fn within(&self, point: Point, limit: f64, skipped: u32, found: &mut Vec<u32>) {
        let (radius, first) = (limit.max(0.0).sqrt(), found.len());
        let reach = radius + Index::slack(point, radius);
        self.visit(point, &mut Search { index: self, point, skipped, reach, limit, found });
        put_in_order(found, first);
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

/// Counts the lower slots for each, which takes no branch that could be mispredicted. They must all be different.
#[inline(always)]
fn sort_by_rank<const MOST: usize>(slots: &mut [u32]) {
    let mut all = [i32::MAX; MOST];
    all.iter_mut().zip(&*slots).for_each(|(copy, &slot)| *copy = slot as i32);
    let mut ranks = [0u32; MOST];
    for &slot in &all[..slots.len()] {
        ranks.iter_mut().zip(&all).for_each(|(rank, &other)| *rank += u32::from(slot < other));
    }
    (0..slots.len()).for_each(|place| slots[ranks[place] as usize] = all[place] as u32);
}

/// Sorts slots that are all different.
#[inline]
pub fn sort_slots(slots: &mut [u32]) {
    if slots.len() > 1 {
        sort_several(slots);
    }
}

fn sort_several(slots: &mut [u32]) {
    wide(
        #[inline(always)]
        || match slots.len() {
            ..=8 => sort_by_rank::<8>(slots),
            9..=16 => sort_by_rank::<16>(slots),
            17..=24 => sort_by_rank::<24>(slots),
            25..=32 => sort_by_rank::<32>(slots),
            _ => slots.sort_unstable(),
        },
    )
}
