//! Sums over neighbouring patches: `diffuse` and `nsum`.

use super::{Axis, Topology};
use crate::maths::{in_pieces, map, wide};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Copy, PartialEq)]
pub enum Neighbours {
    Four = 4,
    Eight = 8,
}

/// The fewest rows in a band, so that those at its edges are a small part.
const BAND: usize = 32;

/// The same for its patches.
const BAND_PATCHES: usize = 1 << 16;

/// Each patch's new value is `kept` times its own plus `share` times the sum of its neighbours'.
#[derive(Clone, Copy)]
struct Blend {
    topology: Topology,
    neighbours: Neighbours,
    kept: f64,
    share: f64,
    /// Whether a patch stands in for each neighbour that it lacks.
    leaks_stay: bool,
}

/// The row so far below the top, if there is one. It may be one beyond either end.
fn row<'a, T>(topology: &Topology, values: &'a [T], number: isize) -> Option<&'a [T]> {
    let width = topology.x.patches as usize;
    let number = if topology.y.wraps() { number.rem_euclid(topology.y.patches as isize) } else { number };
    values.chunks_exact(width).nth(usize::try_from(number).ok()?)
}

impl Blend {
    /// Tells whether all results are finite. The values are read from `source` if there is one. Working in place,
    /// through copies of three rows, moves half the memory that a second column would.
    fn all(self, source: Option<&[f64]>, values: &mut [f64]) -> bool {
        let width = self.topology.x.patches as usize;
        let rows = BAND.max(BAND_PATCHES / width);
        // A band needs the rows beside it as they were, whichever thread comes to them first.
        let copy = |number: usize| {
            [-1, 0].map(|side| {
                row(&self.topology, source.unwrap_or(values), number as isize + side).map(<[f64]>::to_vec)
            })
        };
        let borders: Vec<_> =
            (0..values.len() / width).step_by(rows).chain([values.len() / width]).map(copy).collect();
        let is_finite = AtomicBool::new(true);
        in_pieces(values, rows * width, |first, band| {
            let [above, _] = &borders[first / (rows * width)];
            let [_, below] = &borders[(first + band.len()).div_ceil(rows * width)];
            let source = source.map(|source| &source[first..]);
            is_finite.fetch_and(
                self.band(first / width, source, band, [above, below].map(Option::as_deref)),
                Relaxed,
            );
        });
        is_finite.into_inner()
    }

    /// For the rows from `first` on, with those above and below them.
    fn band(
        self,
        first: usize,
        source: Option<&[f64]>,
        values: &mut [f64],
        beside: [Option<&[f64]>; 2],
    ) -> bool {
        let x = self.topology.x;
        let width = x.patches as usize;
        let load = |padded: &mut [f64], row: Option<&[f64]>| {
            let Some(row) = row else { return padded.fill(0.0) };
            padded[1..=width].copy_from_slice(row);
            if x.wraps() {
                (padded[0], padded[width + 1]) = (row[width - 1], row[0]);
            }
        };
        let [mut above, mut here, mut below] = std::array::from_fn(|_| vec![0.0; width + 2]);
        load(&mut above, beside[0]);
        load(&mut here, Some(&source.unwrap_or(values)[..width]));
        let mut is_finite = true;
        for start in (0..values.len()).step_by(width) {
            let next = source.unwrap_or(values)[..values.len()].get(start + width..start + 2 * width);
            load(&mut below, next.or(beside[1]));
            let out = &mut values[start..][..width];
            is_finite &= blend_row(self.neighbours, [&above, &here, &below], out, self.kept, self.share);
            if self.leaks_stay && !(x.wraps() && self.topology.y.wraps()) {
                is_finite &= self.keep_leaks(first + start / width, &here[1..], out);
            }
            (above, here, below) = (here, below, above);
        }
        is_finite
    }

    fn keep_leaks(self, row: usize, old: &[f64], new: &mut [f64]) -> bool {
        let Topology { x, y, .. } = self.topology;
        let beside = |place: usize, axis: Axis| {
            if axis.wraps() {
                2
            } else {
                usize::from(place > 0) + usize::from(place + 1 < axis.patches as usize)
            }
        };
        let is_outer = row == 0 || row + 1 == y.patches as usize;
        let mut is_finite = true;
        for column in (0..new.len()).step_by(if is_outer { 1 } else { (new.len() - 1).max(1) }) {
            let (across, along) = (beside(column, x), beside(row, y));
            let corners = if self.neighbours == Neighbours::Eight { across * along } else { 0 };
            new[column] +=
                (self.neighbours as usize - across - along - corners) as f64 * self.share * old[column];
            is_finite &= new[column].is_finite();
        }
        is_finite
    }
}

fn blend_row(neighbours: Neighbours, rows: [&[f64]; 3], out: &mut [f64], kept: f64, share: f64) -> bool {
    wide(
        #[inline(always)]
        move || {
            let width = out.len();
            let [above, here, below] =
                rows.map(|row| [&row[..width], &row[1..][..width], &row[2..][..width]]);
            let mut carries = 0;
            for x in 0..width {
                let mut sum = (above[1][x] + below[1][x]) + (here[0][x] + here[2][x]);
                if neighbours == Neighbours::Eight {
                    sum += (above[0][x] + below[2][x]) + (above[2][x] + below[0][x]);
                }
                out[x] = kept * here[1][x] + share * sum;
                carries |= crate::maths::finite_carry(out[x]);
            }
            carries >> 63 == 0
        },
    )
}

pub fn diffuse(topology: &Topology, neighbours: Neighbours, values: &mut [f64], given: f64) -> bool {
    let share = given / f64::from(neighbours as u8);
    Blend { topology: *topology, neighbours, kept: 1.0 - given, share, leaks_stay: true }.all(None, values)
}

/// With no `source`, the sums replace the values that they are of.
pub fn sum(topology: &Topology, neighbours: Neighbours, source: Option<&[f64]>, sums: &mut [f64]) -> bool {
    let topology = topology.without_short_seams();
    Blend { topology, neighbours, kept: 0.0, share: 1.0, leaks_stay: false }.all(source, sums)
}

/// The same as [`sum`], if no sum can be too large for a byte.
pub fn sum_of_bytes(topology: &Topology, neighbours: Neighbours, values: &[u8]) -> Option<Vec<u8>> {
    let topology = &topology.without_short_seams();
    let width = topology.x.patches as usize;
    let mut sums = map(values, |_| 0);
    let fits = AtomicBool::new(true);
    in_pieces(&mut sums, width * BAND.max(BAND_PATCHES / width), |first, sums| {
        let beside = [(first / width) as isize - 1, ((first + sums.len()) / width) as isize]
            .map(|number| row(topology, values, number));
        let most = wide(
            #[inline(always)]
            || sum_band(topology, neighbours, &values[first..][..sums.len()], beside, sums),
        );
        fits.fetch_and(most.checked_mul(neighbours as u8).is_some(), Relaxed);
    });
    fits.into_inner().then_some(sums)
}

/// For some rows, with those above and below them. Gives their greatest value.
#[inline(always)]
fn sum_band(
    topology: &Topology,
    neighbours: Neighbours,
    values: &[u8],
    beside: [Option<&[u8]>; 2],
    sums: &mut [u8],
) -> u8 {
    let width = topology.x.patches as usize;
    let len = values.len();
    for ((sum, &above), &below) in
        sums[width..].iter_mut().zip(values).zip(values.get(2 * width..).unwrap_or_default())
    {
        *sum = above.wrapping_add(below);
    }
    add(&mut sums[..width], &values[width..]);
    add(&mut sums[..width], beside[0].unwrap_or_default());
    add(&mut sums[len - width..], &values[len.checked_sub(2 * width).unwrap_or(len)..]);
    add(&mut sums[len - width..], beside[1].unwrap_or_default());

    // What each patch gives to its left and right: itself, and for them the corners. There is a 0 at each end.
    let mut given = [&[0], values, &[0]].concat();
    if neighbours == Neighbours::Eight {
        add(&mut given[1..], sums);
    }
    // Taking all rows as one is quicker, and lets the end of each reach the start of the next.
    for ((sum, &left), &right) in sums.iter_mut().zip(&given).zip(&given[2..]) {
        *sum = sum.wrapping_add(left).wrapping_add(right);
    }
    let seam = if topology.x.wraps() { u8::MAX } else { 0 };
    for (sums, given) in sums.chunks_exact_mut(width).zip(given.windows(width + 2).step_by(width)) {
        sums[0] = sums[0].wrapping_sub(given[0]).wrapping_add(given[width] & seam);
        sums[width - 1] = sums[width - 1].wrapping_sub(given[width + 1]).wrapping_add(given[1] & seam);
    }
    values.iter().fold(0, |most, &value| value.max(most))
}

/// As far as both go.
#[inline(always)]
fn add(sums: &mut [u8], values: &[u8]) {
    sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum = sum.wrapping_add(value));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Edges;
    use proptest::prelude::*;

    #[test]
    fn bands_meet_without_a_seam() {
        let value = |x: i32, y: i32| ((x * 7 + y * y * 3) % 11) as u8;
        for edges in [Edges::Wrap, Edges::Walls] {
            let topology = Topology::new(300.0, 250.0, edges).unwrap();
            let at = |x: i32, y: i32| match edges {
                Edges::Wrap => value(x.rem_euclid(300), y.rem_euclid(250)),
                _ => u8::from((0..300).contains(&x) && (0..250).contains(&y)) * value(x.max(0), y.max(0)),
            };
            let patches = || (0..250).flat_map(|y| (0..300).map(move |x| (x, y)));
            let around =
                |(x, y)| (0..9).map(|near| at(x + near % 3 - 1, y + near / 3 - 1)).sum::<u8>() - at(x, y);
            let bytes: Vec<u8> = patches().map(|(x, y)| at(x, y)).collect();
            let mut numbers: Vec<f64> = bytes.iter().map(|&byte| byte.into()).collect();
            assert!(sum(&topology, Neighbours::Eight, None, &mut numbers));
            assert!(numbers.into_iter().eq(patches().map(around).map(f64::from)));
            assert!(
                sum_of_bytes(&topology, Neighbours::Eight, &bytes)
                    .unwrap()
                    .into_iter()
                    .eq(patches().map(around))
            );
        }
    }

    proptest! {
        #[test]
        fn sums_of_bytes_are_those_of_numbers(
            (width, height, wraps, has_corners) in (1..40usize, 1..5usize, any::<[bool; 2]>(), any::<bool>()),
            values in prop::collection::vec(0..32u8, 200),
        ) {
            let topology = Topology::new(width as f64, height as f64, wraps.map(|wraps| if wraps { Edges::Wrap } else { Edges::Walls })).unwrap();
            let (neighbours, values) = (if has_corners { Neighbours::Eight } else { Neighbours::Four }, &values[..width * height]);
            let mut expected: Vec<f64> = values.iter().map(|&value| value.into()).collect();
            sum(&topology, neighbours, None, &mut expected);
            let sums = sum_of_bytes(&topology, neighbours, values).unwrap();
            prop_assert_eq!(sums.into_iter().map(f64::from).collect::<Vec<_>>(), expected);
            prop_assert_eq!(sum_of_bytes(&topology, neighbours, &vec![64; width * height]), None);
        }
    }
}
