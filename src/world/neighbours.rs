//! Sums over neighbouring patches: `diffuse` and `nsum`.

use super::Topology;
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
    let (width, height, wraps) = (topology.x.patches as usize, topology.y.patches as usize, topology.wraps());
    let load = |padded: &mut [f64], values: &[f64], row: usize| {
        let row = &source.unwrap_or(values)[row * width..][..width];
        padded[1..=width].copy_from_slice(row);
        if wraps {
            (padded[0], padded[width + 1]) = (row[width - 1], row[0]);
        }
    };
    let [mut above, mut here, mut below, mut after_last] = std::array::from_fn(|_| vec![0.0; width + 2]);
    load(&mut here, values, 0);
    if wraps {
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
        if leaks_stay && !wraps {
            let beside = |place: usize, count: usize| usize::from(place > 0) + usize::from(place + 1 < count);
            let is_outer = row == 0 || row + 1 == height;
            for column in (0..width).step_by(if is_outer { 1 } else { (width - 1).max(1) }) {
                let (across, along) = (beside(column, width), beside(row, height));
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
