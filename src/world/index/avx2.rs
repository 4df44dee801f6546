//! The three innermost searches, and the sums over a crowd, in AVX2 instructions. The compiler cannot be relied on to turn
//! them into vector code.

use super::candidates::{Candidate, Four, MASKS, Neighbours, Reach, Sighting, Watchers, Weighted};
use super::grid::Entries;
use super::least::{NAMES, Run, eight, winner};
use super::{LONGEST_RUN, Point};
use crate::value::indices_of_ones;
use bytemuck::cast;
use std::arch::x86_64::*;

/// Proof that the processor has the instructions, and that they are wanted.
#[derive(Clone, Copy)]
pub struct Avx2(());

#[allow(unsafe_code)]
impl Avx2 {
    #[inline(always)]
    pub fn find() -> Option<Avx2> {
        (crate::maths::has_vector_instructions()
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("popcnt"))
        .then_some(Avx2(()))
    }

    /// Puts the candidates within reach in lists that are empty and have room. `points` is by slot, and
    /// its last stands for all beyond.
    #[inline(always)]
    pub fn sift(self, candidates: &[Four], points: &[Point], reach: Reach, found: &mut Neighbours) {
        // SAFETY: the function is safe but for its instructions, which `find` has seen that the processor has.
        unsafe { sift(candidates, points, reach, found) }
    }

    /// Puts the candidates that any watcher sees at the front of `seen`, which has room for all, and counts them.
    #[inline(always)]
    pub fn watch<const D: usize>(
        self,
        watchers: Watchers<D>,
        candidates: impl Iterator<Item = Candidate<D>>,
        seen: &mut [Sighting],
    ) -> usize {
        // SAFETY: as above.
        unsafe {
            match watchers.laps {
                Some(laps) => watch::<D, true>(watchers, laps, candidates, seen),
                None => watch::<D, false>(watchers, [0.0; D], candidates, seen),
            }
        }
    }

    /// Each watcher's sum of some terms over those that it sees, and the lanes that see anyone.
    #[inline(always)]
    pub fn sum<const TERMS: usize, const ITEMS: usize, const WRAPS: bool>(
        self,
        terms: &[Weighted<ITEMS>; TERMS],
        sightings: &[Sighting],
        lanes: impl Fn(Sighting) -> u32,
    ) -> ([[f64; 4]; ITEMS], u32) {
        // SAFETY: as above.
        unsafe { sum::<TERMS, ITEMS, WRAPS>(terms, sightings, lanes) }
    }

    /// The entry nearest to a point among three runs and some entries after each, if it clearly is.
    #[inline(always)]
    pub fn least(self, entries: &Entries, runs: [Run; 3], point: Point, skipped: u32) -> Option<u32> {
        // SAFETY: as above.
        unsafe { least(entries, runs, point, skipped) }
    }
}

/// The squared distances of eight entries, and their slots. The index is padded, so they may pass its end.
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

#[target_feature(enable = "avx2")]
#[inline]
fn squared_offset<const WRAPS: bool>(from: __m256d, to: __m256d, lap: f64) -> __m256d {
    let mut offset = _mm256_sub_pd(to, from);
    if WRAPS {
        // The same bits as the topology's offset, but for the sign.
        offset = _mm256_andnot_pd(_mm256_set1_pd(-0.0), offset);
        offset = _mm256_min_pd(offset, _mm256_sub_pd(_mm256_set1_pd(lap), offset));
    }
    _mm256_mul_pd(offset, offset)
}

#[target_feature(enable = "avx2")]
#[inline]
fn watch<const D: usize, const WRAPS: bool>(
    watchers: Watchers<D>,
    laps: [f64; D],
    candidates: impl Iterator<Item = Candidate<D>>,
    seen: &mut [Sighting],
) -> usize {
    let skipped: __m128i = cast(watchers.skipped);
    let mut count = 0;
    for Candidate { sighting, slot, point } in candidates {
        let square = |axis: usize| {
            squared_offset::<WRAPS>(cast(watchers.points[axis]), _mm256_set1_pd(point[axis]), laps[axis])
        };
        let mut sum = square(0);
        for axis in 1..D {
            sum = _mm256_add_pd(sum, square(axis));
        }
        let are_near = _mm256_cmp_pd::<_CMP_LE_OQ>(sum, _mm256_set1_pd(watchers.limit));
        let is_skipped = _mm_cmpeq_epi32(skipped, _mm_set1_epi32(slot as i32));
        let lanes =
            (_mm256_movemask_pd(are_near) & !_mm_movemask_ps(cast(is_skipped))) as u32 & sighting.lanes();
        seen[count] = Sighting::new(sighting.entry(), lanes);
        count += usize::from(lanes != 0);
    }
    count
}

/// Makes differences of coordinates into the topology's offsets, with the same bits.
#[target_feature(enable = "avx2")]
#[inline]
fn shortest(way: __m256d, lap: f64) -> __m256d {
    let sign = _mm256_set1_pd(-0.0);
    let is_long = _mm256_cmp_pd::<_CMP_GT_OQ>(_mm256_andnot_pd(sign, way), _mm256_set1_pd(lap / 2.0));
    let lap = _mm256_or_pd(_mm256_and_pd(sign, way), _mm256_set1_pd(lap));
    _mm256_sub_pd(way, _mm256_and_pd(is_long, lap))
}

#[target_feature(enable = "avx2")]
#[inline]
fn sum<const TERMS: usize, const ITEMS: usize, const WRAPS: bool>(
    terms: &[Weighted<ITEMS>; TERMS],
    sightings: &[Sighting],
    lanes: impl Fn(Sighting) -> u32,
) -> ([[f64; 4]; ITEMS], u32) {
    let (mut sums, mut seen) = ([[0.0; 4]; ITEMS], 0);
    for &sighting in sightings {
        let lanes = lanes(sighting);
        let mask = cast(MASKS[lanes as usize % MASKS.len()]);
        seen |= lanes;
        for (item, sum) in sums.iter_mut().enumerate() {
            let mut value = _mm256_set1_pd(1.0);
            for (index, term) in terms.iter().enumerate() {
                let number = _mm256_set1_pd(term.numbers[item][sighting.entry() as usize * term.stride]);
                let way = _mm256_sub_pd(number, cast(term.origins[item]));
                let part = _mm256_mul_pd(
                    cast(term.weights),
                    if WRAPS { shortest(way, term.laps[item]) } else { way },
                );
                value = if index == 0 { part } else { _mm256_add_pd(value, part) };
            }
            *sum = cast(_mm256_add_pd(cast(*sum), _mm256_and_pd(value, mask)));
        }
    }
    (sums, seen)
}

/// For each pattern of four bits, the halves of the doubles that its ones stand for.
static HALVES: [[u32; 8]; 16] = {
    let mut table = [[0; 8]; 16];
    let mut place = 0;
    while place < 16 * 8 {
        table[place / 8][place % 8] =
            2 * indices_of_ones((place / 8) as u8)[place % 8 / 2] + place as u32 % 2;
        place += 1;
    }
    table
};

#[target_feature(enable = "avx2,popcnt")]
fn sift(candidates: &[Four], points: &[Point], reach: Reach, found: &mut Neighbours) {
    let offset =
        |to, axis: usize| shortest(_mm256_sub_pd(to, _mm256_set1_pd(reach.point[axis])), reach.laps[axis]);
    let room = 4 * candidates.len();
    let [all_xs, all_ys] = &mut found.offsets;
    let (all_slots, all_xs, all_ys) = (&mut found.slots[..room], &mut all_xs[..room], &mut all_ys[..room]);
    let Some(nowhere) = points.len().checked_sub(1) else { return };
    let mut least = _mm256_set1_pd(f64::MAX);
    let mut len = 0u32;
    for slots in candidates {
        let point = |lane: usize| points[nowhere.min(slots[lane] as usize)];
        let even: __m256d = cast([point(0), point(2)]);
        let odd: __m256d = cast([point(1), point(3)]);
        let xs = offset(_mm256_unpacklo_pd(even, odd), 0);
        let ys = offset(_mm256_unpackhi_pd(even, odd), 1);
        // All ones is NaN, which fails the comparison, and over which the minimum takes its second operand.
        let is_skipped =
            _mm256_cvtepi32_epi64(_mm_cmpeq_epi32(cast(*slots), _mm_set1_epi32(reach.skipped as i32)));
        let squares =
            _mm256_or_pd(_mm256_add_pd(_mm256_mul_pd(xs, xs), _mm256_mul_pd(ys, ys)), cast(is_skipped));
        least = _mm256_min_pd(squares, least);
        let pattern = (_mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LE_OQ>(squares, _mm256_set1_pd(reach.limit))))
            as u8
            % 16;
        let halves = cast(HALVES[usize::from(pattern)]);
        let near = |all: __m256d| cast::<_, [f64; 4]>(_mm256_permutevar8x32_ps(cast(all), halves));
        let [order, _]: [__m128i; 2] = cast(indices_of_ones(pattern));
        let places = len as usize..len as usize + 4;
        all_slots[places.clone()]
            .copy_from_slice(&cast::<_, [u32; 4]>(_mm_permutevar_ps(cast(*slots), order)));
        all_xs[places.clone()].copy_from_slice(&near(xs));
        all_ys[places].copy_from_slice(&near(ys));
        len += pattern.count_ones();
    }
    let least = _mm256_min_pd(least, _mm256_permute2f128_pd::<1>(least, least));
    found.least_square = _mm256_cvtsd_f64(_mm256_min_pd(least, _mm256_permute_pd::<5>(least)));
    found.len = len as usize;
}

/// As [`super::least::least`], with eight keys in a vector.
#[target_feature(enable = "avx2")]
fn least(entries: &Entries, mut runs: [Run; 3], point: Point, skipped: u32) -> Option<u32> {
    let (mut least, mut second) = (_mm256_set1_epi32(-1), _mm256_set1_epi32(-1));
    let mut start = 0;
    for (run, [first, end]) in (0..).zip(&mut runs) {
        start = start.max(*first);
        *first = start;
        loop {
            let ([low, high], slots) = squares(entries, start as usize, point);
            let uppers = _mm256_permute4x64_epi64::<0b11_01_10_00>(cast(_mm256_shuffle_ps::<0b11_01_11_01>(
                cast(low),
                cast(high),
            )));
            let name = _mm256_set1_epi32((run * LONGEST_RUN + start - *first) as i32);
            let names = _mm256_or_si256(name, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
            let is_skipped = _mm256_cmpeq_epi32(slots, _mm256_set1_epi32(skipped as i32));
            let keys = _mm256_or_si256(
                _mm256_and_si256(uppers, _mm256_set1_epi32(-(NAMES as i32))),
                _mm256_or_si256(names, is_skipped),
            );
            second = _mm256_min_epu32(second, _mm256_max_epu32(least, keys));
            least = _mm256_min_epu32(least, keys);
            start += 8;
            if start >= *end {
                break;
            }
        }
    }
    let merge = |[a, a2]: [__m256i; 2], [b, b2]: [__m256i; 2]| {
        [_mm256_min_epu32(a, b), _mm256_min_epu32(_mm256_min_epu32(a2, b2), _mm256_max_epu32(a, b))]
    };
    let [a, b] = [least, second];
    let [a, b] = merge([a, b], [_mm256_permute2x128_si256::<1>(a, a), _mm256_permute2x128_si256::<1>(b, b)]);
    let [a, b] = merge([a, b], [_mm256_unpackhi_epi64(a, a), _mm256_unpackhi_epi64(b, b)]);
    let [a, b] = merge([a, b], [_mm256_srli_epi64::<32>(a), _mm256_srli_epi64::<32>(b)]);
    winner(runs, _mm256_cvtsi256_si32(a) as u32, _mm256_cvtsi256_si32(b) as u32)
}
