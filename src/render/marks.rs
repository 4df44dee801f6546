//! What the drawing words make: circles, cones, lines and text.

use super::cover::{covered_pixels, one_drawn_in};
use super::ink::{self, line_width};
use super::primitive::Primitive;
use super::text::Anchor;
use super::view::View;
use crate::host::Halt;
use crate::scene::{Figure, Mark, Pen, Rgb, Scene, Stroke};

/// A cone is tinted by this much of its colour, in 255ths, so that what is in it still shows.
const TINT: u8 = 36;
/// Text stands this many points to the right of its agent and above it, clear of the shape.
const TEXT_GAP: f64 = 9.0;

pub(super) fn primitives(scene: &Scene, view: &View, halt: &Halt, mut draw: impl FnMut(Primitive, Rgb)) {
    let pixels = |radius: f32| (f64::from(radius) * view.scale).clamp(-1e9, 1e9);
    let mut covered = 0.0;
    for mark in &scene.marks {
        if let Figure::Circle { radius } | Figure::Cone { radius, .. } = mark.figure {
            covered += covered_pixels(scene, view, mark.at, pixels(radius).abs());
        }
    }
    for mark in scene.marks.iter().step_by(one_drawn_in(covered)).take_while(|_| !halt.is_raised()) {
        let mut draw = |primitive: Primitive| draw(primitive, mark.color);
        let width = line_width(view);
        match &mark.figure {
            Figure::Circle { radius } => {
                each_outline(scene, view, mark, &arc(pixels(*radius), 0.0, 360.0), |points| {
                    draw(Primitive::Lines { points: &points, width });
                });
            }
            Figure::Cone { radius, angle, heading } => {
                let angle = f64::from(angle.clamp(0.0, 360.0));
                let first = f64::from(*heading) - angle / 2.0;
                let mut corners = arc(pixels(*radius), first, angle);
                if angle < 360.0 {
                    corners.extend([[0.0; 2], corners[0]]);
                }
                each_outline(scene, view, mark, &corners, |points| {
                    draw(Primitive::Area { polygons: vec![points.clone()], opacity: TINT });
                    draw(Primitive::Lines { points: &points, width });
                });
            }
            Figure::Line { to } => {
                let stroke = Stroke { from: mark.at, to: *to, pen: Pen::fine(mark.color) };
                ink::primitives(&stroke, scene, view, |primitive, _| draw(primitive));
            }
            Figure::Text(text) => {
                let gap = TEXT_GAP * f64::from(view.density);
                view.each_copy(scene, mark.at, 0.0, |[x, y]| {
                    draw(Primitive::Text { text, at: [x + gap, y - gap], anchor: Anchor::Start });
                });
            }
            Figure::Inscription(text) => view.each_copy(scene, mark.at, 0.0, |at| {
                draw(Primitive::Text { text, at, anchor: Anchor::Middle });
            }),
        }
    }
}

/// Points on a circle about the origin, in pixels, close enough together to look round.
fn arc(radius: f64, first_heading: f64, angle: f64) -> Vec<[f64; 2]> {
    let pieces = (radius.abs().sqrt() * angle / 45.0).clamp(2.0, 720.0).ceil();
    let point = |piece: u32| {
        let (sine, cosine) = libm::sincos((first_heading + angle * f64::from(piece) / pieces).to_radians());
        [radius * sine, -radius * cosine]
    };
    (0..=pieces as u32).map(point).collect()
}

/// Calls `draw` with the pixels of each copy of a closed outline, whose corners are in pixels from its mark.
/// In perspective the outline lies level, at the height of the mark.
fn each_outline(
    scene: &Scene,
    view: &View,
    mark: &Mark,
    corners: &[[f64; 2]],
    mut draw: impl FnMut(Vec<[f64; 2]>),
) {
    if let Some(projection) = &view.projection {
        let [x, y, z] = projection.offset(mark.at.map(f64::from));
        let mut points = projection
            .polygon(corners.iter().map(|[right, down]| [x + right / view.scale, y - down / view.scale, z]));
        if let Some(&first) = points.first() {
            points.push(first);
            draw(points);
        }
        return;
    }
    let reach = corners.as_flattened().iter().fold(0.0, |most, part| part.abs().max(most));
    view.each_copy(scene, mark.at, reach + line_width(view), |[x, y]| {
        draw(corners.iter().map(|corner| [x + corner[0], y + corner[1]]).collect());
    });
}
