//! Sorting points into the cells of a grid, by counting.
//!
//! A large grid is cut into bands of rows, and each band picks out its own points. Threads can share the bands,
//! and what one of them writes at random fits the cache.

use crate::maths::{self, PIECE, is_shared, of_each, share_count};
use crate::value::Selection;
use std::ops::Range;

/// Ids that a band lists, at most, unless there would be too many bands.
const BAND_IDS: usize = 100_000;

/// Each costs a pass over all points.
const MOST_BANDS: usize = 8;

/// Ids by cell, and in their first order within a cell.
pub struct Cells {
    /// The place of the first id of each cell, and then the end of the last.
    pub starts: Vec<u32>,
    pub ids: Vec<u32>,
}

impl Cells {
    /// For `count` cells in rows of `width`. Each id has a home, and is listed in the cells that `listed` gives for that.
    /// If they are several, some may be in the row before, which for the first row is the last.
    pub fn new<const LISTS: usize>(
        [count, width]: [usize; 2],
        ids: Selection,
        homes: &[u32],
        listed: impl Fn(u32) -> [u32; LISTS] + Sync,
    ) -> Cells {
        let rows = count / width;
        let wanted = (LISTS * homes.len() / BAND_IDS).max(share_count(homes.len(), PIECE));
        let bands = wanted.min(MOST_BANDS).min(rows);
        if bands == 1 {
            return Cells::band(0..count as u32, ids, homes, listed);
        }
        let band = |number: usize| {
            let [start, end] = [number, number + 1].map(|edge| (edge * rows / bands * width) as u32);
            let (count, span) = (count as u32, end - start + if LISTS > 1 { width as u32 } else { 0 });
            let is_near = move |home: u32| (if home < start { home + count } else { home }) - start < span;
            let near = Selection::first_n(homes.len()).where_is(&maths::map(homes, is_near), true);
            Cells::band(start..end, ids.at(near.all()).all(), &near.all().gather(homes), &listed)
        };
        Cells::joined(&of_each(bands, is_shared(homes.len(), PIECE), &band))
    }

    fn band<const LISTS: usize>(
        cells: Range<u32>,
        ids: Selection,
        homes: &[u32],
        listed: impl Fn(u32) -> [u32; LISTS],
    ) -> Cells {
        // Cells of other bands all count as one more, which is then cut off.
        let beyond = cells.len();
        let place = |cell: &u32| beyond.min(cell.wrapping_sub(cells.start) as usize);
        let mut starts = vec![0u32; beyond + 3];
        for &home in homes {
            for cell in &listed(home) {
                starts[place(cell) + 2] += 1;
            }
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut sorted = vec![0; LISTS * homes.len()];
        for (id, &home) in ids.iter().zip(homes) {
            for cell in &listed(home) {
                let next = &mut starts[place(cell) + 1];
                sorted[*next as usize] = id;
                *next += 1;
            }
        }
        starts.truncate(beyond + 1);
        sorted.truncate(starts[beyond] as usize);
        Cells { starts, ids: sorted }
    }

    fn joined(bands: &[Cells]) -> Cells {
        let ids = maths::concat(&bands.iter().map(|band| &band.ids[..]).collect::<Vec<_>>());
        let ends = bands.iter().map(|band| &band.starts[1..]);
        let mut starts = maths::concat(&[&[0][..]].into_iter().chain(ends).collect::<Vec<_>>());
        let (mut cell, mut before) = (1, 0);
        for band in bands {
            let next = cell + band.starts.len() as u32 - 1;
            Selection::Run(cell, next).change(&mut starts, move |start| *start += before);
            (cell, before) = (next, before + band.ids.len() as u32);
        }
        Cells { starts, ids }
    }

    #[inline(always)]
    pub fn of(&self, cell: usize) -> &[u32] {
        &self.ids[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    /// How many each cell lists.
    pub fn counts(&self) -> impl Iterator<Item = usize> {
        self.starts.windows(2).map(|ends| (ends[1] - ends[0]) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maths::on_three_threads;

    #[test]
    fn bands_list_what_one_loop_would() {
        // So many that they are cut into bands on one thread too.
        let homes = |count: u32| {
            (0..60_000).map(|id: u32| id.wrapping_mul(2_654_435_761) / 999 % count).collect::<Vec<_>>()
        };
        for (width, rows) in [(7, 1), (5, 2), (1, 3), (30, 41)] {
            let (count, ids) = (width * rows, Selection::Run(9, 60_009));
            let (size, homes) = ([count as usize, width as usize], homes(count));
            let listed = |home: u32| {
                let beside = home / width * width + (home + width - 1) % width;
                [home, beside, (home + count - width) % count, (beside + count - width) % count]
            };
            let mut expected = [(); 2].map(|()| vec![Vec::new(); count as usize]);
            for (id, &home) in ids.iter().zip(&homes) {
                expected[0][home as usize].push(id);
                listed(home).into_iter().for_each(|cell| expected[1][cell as usize].push(id));
            }
            let sort =
                || [Cells::new(size, ids, &homes, |home| [home]), Cells::new(size, ids, &homes, listed)];
            let shared = if rows > 1 { on_three_threads(sort) } else { sort() };
            for (cells, expected) in sort().iter().chain(&shared).zip(expected.iter().cycle()) {
                assert!((0..cells.counts().count()).map(|cell| cells.of(cell)).eq(expected));
            }
        }
    }
}
