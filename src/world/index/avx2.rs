//! The two innermost searches in AVX2 instructions. The compiler turns neither into vector code by itself.
//!
//! Both read entries eight at a time, past the end of a run, which the index's padding allows.

use super::grid::{CROWD, Entries};
use super::{Index, Point};
use crate::value::places_of_ones;
use bytemuck::cast;
use std::arch::x86_64::*;

/// Proof that the processor has the instructions, and that they are wanted.
#[derive(Clone, Copy)]
pub struct Avx2(());

/// The first entry of a run and the one after its last.
pub type Run = [u32; 2];

/// The most that [`Avx2::within`] finds.
const MOST_FOUND: usize = 120;

/// The most in one run of [`Avx2::least`]. Three runs have to be told apart in seven bits.
const LONGEST_RUN: u32 = CROWD as u32;
const _: () = assert!(3 * LONGEST_RUN <= 128 && LONGEST_RUN.is_multiple_of(8));

#[allow(unsafe_code)]
impl Avx2 {
    #[inline(always)]
    pub fn find() -> Option<Avx2> {
        (crate::maths::has_vector_instructions()
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("popcnt"))
        .then_some(Avx2(()))
    }

    /// Adds, in order, the slots in some columns and rows of cells that lie within a squared distance of a
    /// point, without wrapping. If they hold too many entries, it adds none and tells so.
    #[inline(always)]
    pub fn within(
        self,
        index: &Index,
        spans: [[u32; 2]; 2],
        point: Point,
        limit: f64,
        skipped: u32,
        found: &mut Vec<u32>,
    ) -> bool {
        // SAFETY: the function is safe but for its instructions, which `find` has seen that the processor has.
        unsafe { within(index, spans, point, limit, skipped, found) }
    }

    /// The entry nearest to a point among three runs and some entries after each, if it clearly is.
    #[inline(always)]
    pub fn least(self, entries: &Entries, runs: [Run; 3], point: Point, skipped: u32) -> Option<usize> {
        // SAFETY: as above.
        unsafe { least(entries, runs, point, skipped) }
    }
}

#[inline(always)]
fn eight<T: Copy>(items: &[T], start: usize) -> [T; 8] {
    *items[start..].first_chunk().expect("the index is padded")
}

/// The squared distances of eight entries, and their slots.
#[target_feature(enable = "avx2")]
#[inline]
fn squares(entries: &Entries, start: usize, [x, y]: Point) -> ([__m256d; 2], __m256i) {
    let (xs, ys): ([__m256d; 2], [__m256d; 2]) =
        (cast(eight(&entries.xs, start)), cast(eight(&entries.ys, start)));
    let square = |xs, ys| {
        let (dx, dy) = (_mm256_sub_pd(xs, _mm256_set1_pd(x)), _mm256_sub_pd(ys, _mm256_set1_pd(y)));
        _mm256_add_pd(_mm256_mul_pd(dx, dx), _mm256_mul_pd(dy, dy))
    };
    ([square(xs[0], ys[0]), square(xs[1], ys[1])], cast(eight(&entries.slots, start)))
}

#[target_feature(enable = "avx2,popcnt")]
fn within(
    index: &Index,
    spans: [[u32; 2]; 2],
    point: Point,
    limit: f64,
    skipped: u32,
    found: &mut Vec<u32>,
) -> bool {
    let (Index { entries, grid, .. }, [[left, right], [bottom, top]]) =
        (index, spans.map(|span| span.map(|cell| cell as usize)));
    let (mut near, mut count) = ([0u32; MOST_FOUND + 8], 0);
    for row in (bottom..top + 1).map(|row| row * grid.x.cells) {
        let (mut start, end) = (grid.starts[row + left], grid.starts[row + right + 1]);
        if count + (end - start) as usize > MOST_FOUND {
            return false;
        }
        loop {
            let (squares, slots) = squares(entries, start as usize, point);
            let is_near = |half: usize| {
                _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LE_OQ>(squares[half], _mm256_set1_pd(limit)))
            };
            let is_skipped = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(
                slots,
                _mm256_set1_epi32(skipped as i32),
            )));
            let pattern =
                ((is_near(0) | is_near(1) << 4) & !is_skipped & ((1 << (end - start).min(8)) - 1)) as u8;
            let kept: [u32; 8] = cast(_mm256_permutevar8x32_epi32(slots, cast(places_of_ones(pattern))));
            near[count..][..8].copy_from_slice(&kept);
            count += pattern.count_ones() as usize;
            start += 8;
            if start >= end {
                break;
            }
        }
    }
    match count {
        0..=1 => {
            found.push(near[0]);
            found.truncate(found.len() - 1 + count);
        }
        2..=16 => add_by_rank::<2>(&near, count, found),
        17..=32 => add_by_rank::<4>(&near, count, found),
        33..=64 => add_by_rank::<8>(&near, count, found),
        _ => add_by_rank::<16>(&near, count, found),
    }
    true
}

/// Adds different slots in order, by counting for each how many are smaller. No branch depends on them.
#[target_feature(enable = "avx2")]
#[inline]
fn add_by_rank<const VECTORS: usize>(slots: &[u32], count: usize, sorted: &mut Vec<u32>) {
    let mut ranks = [_mm256_setzero_si256(); VECTORS];
    for &slot in &slots[..count] {
        for (vector, rank) in ranks.iter_mut().enumerate() {
            *rank = _mm256_sub_epi32(
                *rank,
                _mm256_cmpgt_epi32(cast(eight(slots, 8 * vector)), _mm256_set1_epi32(slot as i32)),
            );
        }
    }
    let start = sorted.len();
    sorted.extend_from_slice([[0; 8]; VECTORS].as_flattened());
    for (&rank, &slot) in bytemuck::cast_slice::<_, u32>(&ranks).iter().zip(&slots[..count]) {
        sorted[start + rank as usize] = slot;
    }
    sorted.truncate(start + count);
}

/// Each square gives up its lowest seven bits to say which run and entry it is of, so that the least
/// square names its entry.
#[target_feature(enable = "avx2")]
fn least(entries: &Entries, runs: [Run; 3], point: Point, skipped: u32) -> Option<usize> {
    let (far, high_bits) = (_mm256_set1_pd(1e300), _mm256_castsi256_pd(_mm256_set1_epi64x(!127)));
    let (mut least, mut second) = (far, far);
    for (run, [first, end]) in (0..).zip(runs) {
        let mut start = first;
        loop {
            let (squares, slots) = squares(entries, start as usize, point);
            let is_skipped: [__m128i; 2] = cast(_mm256_cmpeq_epi32(slots, _mm256_set1_epi32(skipped as i32)));
            for half in 0..2 {
                // All ones is NaN, as padding is, and the minimum takes its second operand over a NaN.
                let square = _mm256_min_pd(
                    _mm256_or_pd(squares[half], _mm256_castsi256_pd(_mm256_cvtepi32_epi64(is_skipped[half]))),
                    far,
                );
                let name = _mm256_set1_epi64x(i64::from(run * LONGEST_RUN + start - first) + 4 * half as i64);
                let name = _mm256_castsi256_pd(_mm256_add_epi64(name, _mm256_set_epi64x(3, 2, 1, 0)));
                let key = _mm256_or_pd(_mm256_and_pd(square, high_bits), name);
                second = _mm256_min_pd(second, _mm256_max_pd(least, key));
                least = _mm256_min_pd(least, key);
            }
            start += 8;
            if start >= end {
                break;
            }
        }
    }
    let merge = |[a, a2]: [__m256d; 2], [b, b2]: [__m256d; 2]| {
        [_mm256_min_pd(a, b), _mm256_min_pd(_mm256_min_pd(a2, b2), _mm256_max_pd(a, b))]
    };
    let [least, second] = merge(
        [least, second],
        [_mm256_permute2f128_pd::<1>(least, least), _mm256_permute2f128_pd::<1>(second, second)],
    );
    let [least, second] =
        merge([least, second], [_mm256_permute_pd::<5>(least), _mm256_permute_pd::<5>(second)]);
    let (least, second) = (_mm256_cvtsd_f64(least), _mm256_cvtsd_f64(second));
    let name = least.to_bits() as u32 % 128;
    (least < 1e299 && second > least * (1.0 + 1e-12) + 1e-300)
        .then(|| (runs[(name / LONGEST_RUN) as usize][0] + name % LONGEST_RUN) as usize)
}
