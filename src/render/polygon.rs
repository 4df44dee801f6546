//! Fills polygons with smooth edges.

use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

use super::picture::Stencil;

/// Corners, in pixels.
pub(super) type Polygon = Vec<[f64; 2]>;

/// The part of some polygons that lies in the rectangle from `least` to `most`.
pub(super) fn fill(polygons: impl IntoIterator<Item = Polygon>, least: [f64; 2], most: [f64; 2]) -> Stencil {
    let mut path = PathBuilder::new();
    for mut polygon in polygons {
        // tiny-skia clips too, but panics at corners that are very far out.
        for axis in 0..2 {
            polygon = cut(&cut(&polygon, axis, least[axis], 1.0), axis, most[axis], -1.0);
        }
        let Some((first, rest)) = polygon.split_first() else { continue };
        path.move_to(first[0] as f32, first[1] as f32);
        rest.iter().for_each(|&[x, y]| path.line_to(x as f32, y as f32));
        path.close();
    }
    let filled = || {
        let path = path.finish()?;
        let bounds = path.bounds().round_out()?;
        let mut mask = Mask::new(bounds.width(), bounds.height())?;
        let shift = Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32);
        mask.fill_path(&path, FillRule::Winding, true, shift);
        let corner = [bounds.x(), bounds.y()].map(i64::from);
        Some(Stencil { corner, width: mask.width() as usize, cover: mask.take() })
    };
    filled().unwrap_or_default()
}

/// What lies on one `side`, 1 or -1, of `limit` along an axis.
fn cut(polygon: &[[f64; 2]], axis: usize, limit: f64, side: f64) -> Polygon {
    let inside = |corner: &[f64; 2]| (corner[axis] - limit) * side >= 0.0;
    let mut kept = Vec::with_capacity(polygon.len() + 2);
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        if inside(from) {
            kept.push(*from);
        }
        if inside(from) != inside(to) {
            let share = (limit - from[axis]) / (to[axis] - from[axis]);
            let mut crossing = [limit; 2];
            crossing[1 - axis] = from[1 - axis] + share * (to[1 - axis] - from[1 - axis]);
            kept.push(crossing);
        }
    }
    kept
}
