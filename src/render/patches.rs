//! The ground of a picture: square patches with sharp edges, or their mean colour where they are
//! smaller than a pixel.

use std::ops::Range;

use super::picture::{Picture, opaque};
use super::view::View;
use crate::scene::{Rgb, Scene};

pub(super) fn paint(scene: &Scene, view: &View) -> Picture {
    let [left, top] = view.place([0.0, 0.0]);
    let columns = spans(view.width, left - scene.left, view.scale, scene.width, scene.wraps[0]);
    let rows = spans(view.height, scene.top - top, view.scale, scene.height, scene.wraps[1]);
    let mut pixels = Vec::with_capacity(columns.len() * rows.len());
    for (y, row) in rows.iter().enumerate() {
        if y > 0 && rows[y - 1] == *row {
            pixels.extend_from_within(pixels.len() - columns.len()..);
        } else {
            pixels.extend(columns.iter().map(|column| opaque(mean(scene, column, row))));
        }
    }
    Picture { width: view.width, height: view.height, pixels }
}

/// For each pixel along one side, the patches that it shows; none beyond the world. The first pixel
/// begins `start` patches from the world's edge.
fn spans(pixels: u32, start: f64, scale: f64, patches: u32, wraps: bool) -> Vec<Range<usize>> {
    let count = i64::from(patches);
    let span = |pixel: u32| {
        let edge = |pixel: f64| start + pixel / scale;
        let (first, end) = if scale >= 1.0 {
            let patch = edge(f64::from(pixel) + 0.5).floor() as i64;
            (patch, patch.saturating_add(1))
        } else {
            (edge(f64::from(pixel)).round() as i64, edge(f64::from(pixel + 1)).round() as i64)
        };
        let shift = if wraps && count > 0 { first - first.rem_euclid(count) } else { 0 };
        (first - shift).clamp(0, count) as usize..(end - shift).clamp(0, count) as usize
    };
    (0..pixels).map(span).collect()
}

#[inline]
fn mean(scene: &Scene, columns: &Range<usize>, rows: &Range<usize>) -> Rgb {
    let width = scene.width as usize;
    match (columns.len() * rows.len()) as u64 {
        0 => scene.background,
        1 => scene.patches[rows.start * width + columns.start],
        count => {
            let mut sums = [0; 3];
            for patch in rows.clone().flat_map(|row| &scene.patches[row * width..][columns.clone()]) {
                sums.iter_mut().zip(patch).for_each(|(sum, &part)| *sum += u64::from(part));
            }
            sums.map(|sum| ((sum + count / 2) / count) as u8)
        }
    }
}
