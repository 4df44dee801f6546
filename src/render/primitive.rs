//! What everything above the patches comes down to, in pixels. The geometry of a scene is worked out once, as these,
//! and both the painter and the SVG writer draw them.

use super::line::Line;
use super::polygon::Polygon;
use super::text::Anchor;
use super::view::View;

/// An arrowhead is painted as so many lines to each side of its middle.
const BARBS: i32 = 4;

pub(super) enum Primitive<'a> {
    /// Straight lines through some points, with round ends.
    Lines {
        points: &'a [[f64; 2]],
        width: f64,
    },
    /// A triangle with an outline of some width.
    Arrowhead {
        tip: [f64; 2],
        base: [[f64; 2]; 2],
        width: f64,
    },
    /// Polygons that are filled as one area. `opacity` is in 255ths.
    Area {
        polygons: Vec<Polygon>,
        opacity: u8,
    },
    Text {
        text: &'a str,
        at: [f64; 2],
        anchor: Anchor,
    },
}

impl Primitive<'_> {
    /// Whether the rectangle round it meets the picture.
    pub(super) fn may_show(&self, view: &View) -> bool {
        let meets = |points: &[[f64; 2]], margin: f64| {
            [view.width, view.height].into_iter().enumerate().all(|(axis, side)| {
                points.iter().any(|point| point[axis] > -margin)
                    && points.iter().any(|point| point[axis] < f64::from(side) + margin)
            })
        };
        match *self {
            Primitive::Lines { points, width } => meets(points, width / 2.0),
            Primitive::Arrowhead { tip, base: [left, right], width } => {
                meets(&[tip, left, right], width / 2.0)
            }
            Primitive::Area { ref polygons, .. } => polygons.iter().any(|corners| meets(corners, 0.0)),
            Primitive::Text { .. } => true,
        }
    }

    /// Calls `draw` with the lines that paint it. An area and a text have none.
    #[inline]
    pub(super) fn each_line(&self, view: &View, mut draw: impl FnMut(&Line)) {
        let mut line = |from, to, width| draw(&Line::new(from, to, width, [view.width, view.height]));
        match *self {
            Primitive::Lines { points, width } => {
                points.windows(2).for_each(|ends| line(ends[0], ends[1], width))
            }
            Primitive::Arrowhead { tip, base: [left, right], width } => {
                for barb in 0..=2 * BARBS {
                    let share = f64::from(barb) / f64::from(2 * BARBS);
                    line([0, 1].map(|axis| left[axis] + share * (right[axis] - left[axis])), tip, width);
                }
            }
            Primitive::Area { .. } | Primitive::Text { .. } => {}
        }
    }
}
