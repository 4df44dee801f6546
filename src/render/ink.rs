//! Pen lines. Old ones are kept as a layer, so that a frame costs only the lines that are new.

use std::sync::Arc;

use super::picture::Picture;
use super::view::View;
use crate::scene::{Scene, Stroke};

#[derive(Default)]
pub(super) struct Ink {
    layer: Picture,
    /// What the layer holds, and as seen from where.
    batches: Vec<Arc<Vec<Stroke>>>,
    view: Option<View>,
}

/// The width in pixels of a pen's line: a hairline that grows a little with the patches.
pub(super) fn line_width(view: &View) -> f64 {
    (view.scale / 10.0).clamp(1.0, 2.0 * f64::from(view.density)).max(f64::from(view.density))
}

impl Ink {
    pub(super) fn paint(&mut self, picture: &mut Picture, scene: &Scene, view: &View) {
        // The last batch is still growing, so it is not worth keeping.
        let Some((newest, settled)) = scene.strokes.split_last() else {
            *self = Ink::default();
            return;
        };
        if !settled.is_empty() {
            let still_true = self.view == Some(*view)
                && self.batches.len() <= settled.len()
                && self.batches.iter().zip(settled).all(|(kept, batch)| Arc::ptr_eq(kept, batch));
            if !still_true {
                let layer = Picture::clear(view.width, view.height);
                *self = Ink { layer, batches: Vec::new(), view: Some(*view) };
            }
            for batch in &settled[self.batches.len()..] {
                draw(&mut self.layer, batch, scene, view);
                self.batches.push(Arc::clone(batch));
            }
            picture.overlay(&self.layer);
        }
        draw(picture, newest, scene, view);
    }
}

fn draw(picture: &mut Picture, strokes: &[Stroke], scene: &Scene, view: &View) {
    for stroke in strokes {
        draw_line(picture, stroke, scene, view);
    }
}

pub(super) fn draw_line(picture: &mut Picture, stroke: &Stroke, scene: &Scene, view: &View) {
    let width = line_width(view);
    let right = (f64::from(stroke.to[0]) - f64::from(stroke.from[0])) * view.scale;
    let down = (f64::from(stroke.from[1]) - f64::from(stroke.to[1])) * view.scale;
    view.each_copy(scene, stroke.from, right.abs().max(down.abs()) + width, |[x, y]| {
        picture.line([x, y], [x + right, y + down], width, stroke.color);
    });
}
