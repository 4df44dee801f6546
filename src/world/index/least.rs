//! The nearest among a few runs of entries, in the short vectors that every processor and browser has.

use super::grid::Entries;
use super::{LONGEST_RUN, Point};
use bytemuck::cast;
use wide::{f64x2, u32x4};

/// The first entry of a run and the one after its last.
pub type Run = [u32; 2];

/// The entries of three runs are told apart by so many names.
pub const NAMES: u32 = 512;
const _: () = assert!(3 * LONGEST_RUN <= NAMES && LONGEST_RUN.is_multiple_of(8));

/// The key of the greatest square that is trusted. That of a NaN is greater.
const FAR: u32 = (1e299f64.to_bits() >> 32) as u32;

/// Which half of a double has its exponent.
const UPPER: usize = cfg!(target_endian = "little") as usize;

#[inline(always)]
pub fn eight<T: Copy>(items: &[T], start: usize) -> [T; 8] {
    *items[start..].first_chunk().expect("the index is padded")
}

/// The entry that the least key names. Keys that are next to each other may be of squares that hardly differ.
#[inline(always)]
pub fn winner(runs: [Run; 3], least: u32, second: u32) -> Option<u32> {
    let name = least % NAMES;
    (least < FAR && second / NAMES > least / NAMES + 1)
        .then(|| runs[(name / LONGEST_RUN) as usize][0] + name % LONGEST_RUN)
}

/// The entry nearest to a point among three runs and some entries after each, if it clearly is.
///
/// Squares are in the order of their upper halves, of which four fit a vector. Each half gives up its lowest nine bits
/// to name its entry. That leaves one search in a thousand unclear.
#[inline(always)]
pub fn least(entries: &Entries, mut runs: [Run; 3], [x, y]: Point, skipped: u32) -> Option<u32> {
    let (x, y, skipped) = (f64x2::splat(x), f64x2::splat(y), u32x4::splat(skipped));
    let (mut least, mut second) = (u32x4::splat(u32::MAX), u32x4::splat(u32::MAX));
    let mut start = 0;
    for (run, [first, end]) in (0..).zip(&mut runs) {
        // In a narrow grid the run before may have read into this one, and an entry would tie with itself.
        start = start.max(*first);
        *first = start;
        let mut names = u32x4::splat(run * LONGEST_RUN) + u32x4::from_array([0, 1, 2, 3]);
        loop {
            let xs: [f64x2; 4] = cast(eight(&entries.xs, start as usize));
            let ys: [f64x2; 4] = cast(eight(&entries.ys, start as usize));
            let slots: [u32x4; 2] = cast(eight(&entries.slots, start as usize));
            for half in 0..2 {
                let square = |pair: usize| {
                    let (dx, dy) = (xs[2 * half + pair] - x, ys[2 * half + pair] - y);
                    cast::<_, [u32; 4]>(dx * dx + dy * dy)
                };
                let (low, high) = (square(0), square(1));
                let uppers = u32x4::from_array([low[UPPER], low[2 + UPPER], high[UPPER], high[2 + UPPER]]);
                let keys = uppers & u32x4::splat(!(NAMES - 1)) | names | slots[half].simd_eq(skipped);
                second = second.min(least.max(keys));
                least = least.min(keys);
                names += u32x4::splat(4);
            }
            start += 8;
            if start >= *end {
                break;
            }
        }
    }
    for distance in [2, 1] {
        let across =
            |keys: u32x4| u32x4::from_array([0, 1, 2, 3].map(|lane| keys.as_array()[lane ^ distance]));
        second = second.min(across(second)).min(least.max(across(least)));
        least = least.min(across(least));
    }
    winner(runs, least.as_array()[0], second.as_array()[0])
}
