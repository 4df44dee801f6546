//! Keeping the work of one picture within bounds, however many giants stand on each other.

use super::view::View;
use crate::limits::COVERED_PIXELS;
use crate::scene::{Place, Scene};

/// About how many pixels of a picture a figure covers that reaches so many from its middle.
pub(super) fn area_of(view: &View, reach: f64) -> f64 {
    (4.0 * reach * reach).min(f64::from(view.width) * f64::from(view.height))
}

/// About how many pixels a figure covers that reaches so many from a place, with its copies across the edges.
pub(super) fn covered_pixels(scene: &Scene, view: &View, at: Place, reach: f64) -> f64 {
    let area = area_of(view, reach);
    let mut covered = 0.0;
    view.each_copy(scene, at, reach, |_| covered += area);
    covered
}

/// Of how many figures one is drawn, where all would cover so many pixels.
pub(super) fn one_drawn_in(covered: f64) -> usize {
    ((covered / COVERED_PIXELS).ceil() as usize).max(1)
}
