//! Sums over neighbouring patches: `diffuse` and `nsum`.

use super::{Axis, Topology};
use crate::maths::wide;

#[derive(Clone, Copy, PartialEq)]
pub enum Neighbours {
    Four = 4,
    Eight = 8,
}

/// Replaces each patch's value by `kept` times itself plus `share` times the sum of its neighbours', and
/// tells whether all are finite. Where `leaks_stay`, a patch stands in for each neighbour that it lacks.
///
/// The values are read from `source` if there is one. Working in place, through copies of three rows,
/// moves half the memory that a second column would.
fn blend(
    topology: &Topology,
    neighbours: Neighbours,
    source: Option<&[f64]>,
    values: &mut [f64],
    [kept, share]: [f64; 2],
    leaks_stay: bool,
) -> bool {
    let Topology { x, y } = *topology;
    let (width, height) = (x.patches as usize, y.patches as usize);
    let load = |padded: &mut [f64], values: &[f64], row: usize| {
        let row = &source.unwrap_or(values)[row * width..][..width];
        padded[1..=width].copy_from_slice(row);
        if x.wraps() {
            (padded[0], padded[width + 1]) = (row[width - 1], row[0]);
        }
    };
    let [mut above, mut here, mut below, mut after_last] = std::array::from_fn(|_| vec![0.0; width + 2]);
    load(&mut here, values, 0);
    if y.wraps() {
        load(&mut above, values, height - 1);
        load(&mut after_last, values, 0);
    }
    let mut finite = true;
    for row in 0..height {
        if row + 1 < height {
            load(&mut below, values, row + 1);
        } else {
            std::mem::swap(&mut below, &mut after_last);
        }
        let out = &mut values[row * width..][..width];
        finite &= blend_row(neighbours, [&above, &here, &below], out, kept, share);
        if leaks_stay && !(x.wraps() && y.wraps()) {
            let beside = |place: usize, axis: Axis| {
                if axis.wraps() {
                    2
                } else {
                    usize::from(place > 0) + usize::from(place + 1 < axis.patches as usize)
                }
            };
            let is_outer = row == 0 || row + 1 == height;
            for column in (0..width).step_by(if is_outer { 1 } else { (width - 1).max(1) }) {
                let (across, along) = (beside(column, x), beside(row, y));
                let corners = if neighbours == Neighbours::Eight { across * along } else { 0 };
                out[column] +=
                    (neighbours as usize - across - along - corners) as f64 * share * here[column + 1];
                finite &= out[column].is_finite();
            }
        }
        (above, here, below) = (here, below, above);
    }
    finite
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
    blend(topology, neighbours, None, values, [1.0 - given, given / f64::from(neighbours as u8)], true)
}

/// With no `source`, the sums replace the values that they are of.
pub fn sum(topology: &Topology, neighbours: Neighbours, source: Option<&[f64]>, sums: &mut [f64]) -> bool {
    blend(topology, neighbours, source, sums, [0.0, 1.0], false)
}

/// The same as [`sum`], if no sum can be too large for a byte.
pub fn sum_of_bytes(topology: &Topology, neighbours: Neighbours, values: &[u8]) -> Option<Vec<u8>> {
    let (width, len) = (topology.x.patches as usize, values.len());
    wide(
        #[inline(always)]
        || {
            values.iter().fold(0, |most, &value| value.max(most)).checked_mul(neighbours as u8)?;
            let mut sums = vec![0; len];
            add(&mut sums[width..], values);
            add(&mut sums, &values[width..]);
            if topology.y.wraps() {
                add(&mut sums, &values[len - width..]);
                add(&mut sums[len - width..], values);
            }
            // What each patch gives to its left and right: itself, and for them the corners.
            let mut given = values.to_vec();
            if neighbours == Neighbours::Eight {
                add(&mut given, &sums);
            }
            // Taking all rows as one is quicker, and lets the end of each reach the start of the next.
            add(&mut sums[1..], &given);
            add(&mut sums, &given[1..]);
            for (first, last) in (0..len).step_by(width).map(|first| (first, first + width - 1)) {
                let across = |wrong: usize, right: usize| {
                    (given[right] * u8::from(topology.x.wraps()))
                        .wrapping_sub(given.get(wrong).copied().unwrap_or(0))
                };
                sums[first] = sums[first].wrapping_add(across(first.wrapping_sub(1), last));
                sums[last] = sums[last].wrapping_add(across(last + 1, first));
            }
            Some(sums)
        },
    )
}

/// As far as both go.
#[inline(always)]
fn add(sums: &mut [u8], values: &[u8]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Edges;
    use proptest::prelude::*;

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
