//! Pen lines. Old ones are kept as a layer, so that a frame costs only the lines that are new.

use std::sync::Arc;

use super::line::Line;
use super::picture::Picture;
use super::primitive::Primitive;
use super::underlay::Underlay;
use super::view::View;
use crate::host::Halt;
use crate::scene::{Rgb, Scene, Stroke};

#[derive(Default)]
pub(super) struct Ink {
    layer: Picture,
    /// What the layer holds, and as seen from where.
    batches: Vec<Arc<Vec<Stroke>>>,
    view: Option<View>,
    /// The colour of the haze in a world with a height.
    haze: Option<Rgb>,
}

/// The width in pixels of a pen's line: a hairline that grows a little with the patches.
pub(super) fn line_width(view: &View) -> f64 {
    (view.scale / 10.0).clamp(1.0, 2.0 * f64::from(view.density)).max(f64::from(view.density))
}

impl Ink {
    pub(super) fn paint(&mut self, picture: &mut Picture, scene: &Scene, view: &View, halt: &Halt) {
        // The last batch is still growing, so it is not worth keeping.
        let Some((newest, settled)) = scene.strokes.split_last() else {
            *self = Ink::default();
            return;
        };
        if !settled.is_empty() {
            self.keep(settled, scene, view, halt);
            picture.overlay(&self.layer);
        }
        for stroke in newest.iter().take_while(|_| !halt.is_raised()) {
            each_line(stroke, scene, view, |line, color| picture.draw(line, color));
        }
    }

    /// Brings the layer up to date. After a halt it is as it was, or empty.
    fn keep(&mut self, batches: &[Arc<Vec<Stroke>>], scene: &Scene, view: &View, halt: &Halt) {
        let haze = scene.air.map(|_| scene.background);
        let still_true = self.view == Some(*view)
            && self.haze == haze
            && self.batches.len() <= batches.len()
            && self.batches.iter().zip(batches).all(|(kept, batch)| Arc::ptr_eq(kept, batch));
        if !still_true {
            *self = Ink { view: Some(*view), haze, ..Ink::default() };
        }
        let new = &batches[self.batches.len()..];
        if new.is_empty() {
            return;
        }
        let mut underlay = Underlay::new(view.width, view.height);
        for stroke in new.iter().flat_map(|batch| batch.iter()).rev() {
            if halt.is_raised() {
                return;
            }
            each_line(stroke, scene, view, |line, color| underlay.draw(line, color));
        }
        if self.batches.is_empty() {
            self.layer = underlay.picture;
        } else {
            self.layer.overlay(&underlay.picture);
        }
        self.batches.extend_from_slice(new);
    }
}

/// Calls `draw` with a stroke's line, and with its copies across wrapped edges.
#[inline]
pub(super) fn primitives(stroke: &Stroke, scene: &Scene, view: &View, mut draw: impl FnMut(Primitive, Rgb)) {
    let width = line_width(view) * f64::from(stroke.pen.size);
    let color = view.hazed(scene, stroke.from, stroke.pen.color);
    view.each_line(scene, [stroke.from, stroke.to], width, |points| {
        draw(Primitive::Lines { points: &points, width }, color);
    });
}

fn each_line(stroke: &Stroke, scene: &Scene, view: &View, mut draw: impl FnMut(&Line, Rgb)) {
    primitives(stroke, scene, view, |primitive, color| primitive.each_line(view, |line| draw(line, color)));
}
