//! What the drawing words make: circles, cones, lines and text.

use super::cover::{covered_pixels, one_drawn_in};
use super::ink::{each_line, line_width};
use super::line::Line;
use super::picture::Picture;
use super::polygon::fill;
use super::text::{Anchor, Letters};
use super::view::View;
use crate::host::Halt;
use crate::scene::{Figure, Mark, Pen, Scene, Stroke};

/// A cone is tinted by this much of its colour, in 255ths, so that what is in it still shows.
const TINT: u16 = 36;
/// Text stands this many points to the right of its agent and above it, clear of the shape.
const TEXT_GAP: f64 = 9.0;

pub(super) fn paint(picture: &mut Picture, scene: &Scene, view: &View, letters: &mut Letters, halt: &Halt) {
    let pixels = |radius: f32| (f64::from(radius) * view.scale).clamp(-1e9, 1e9);
    let mut covered = 0.0;
    for mark in &scene.marks {
        if let Figure::Circle { radius } | Figure::Cone { radius, .. } = mark.figure {
            covered += covered_pixels(scene, view, mark.at, pixels(radius).abs());
        }
    }
    for mark in scene.marks.iter().step_by(one_drawn_in(covered)).take_while(|_| !halt.is_raised()) {
        match &mark.figure {
            Figure::Circle { radius } => {
                outline(picture, scene, view, mark, &arc(pixels(*radius), 0.0, 360.0));
            }
            Figure::Cone { radius, angle, heading } => {
                let angle = f64::from(angle.clamp(0.0, 360.0));
                let first = f64::from(*heading) - angle / 2.0;
                let mut corners = arc(pixels(*radius), first, angle);
                if angle < 360.0 {
                    corners.extend([[0.0; 2], corners[0]]);
                }
                tint(picture, scene, view, mark, &corners);
                outline(picture, scene, view, mark, &corners);
            }
            Figure::Line { to } => {
                let stroke = Stroke { from: mark.at, to: *to, pen: Pen::fine(mark.color) };
                each_line(&stroke, scene, view, |line| picture.draw(line, mark.color));
            }
            Figure::Text(text) => {
                let gap = TEXT_GAP * f64::from(view.density);
                view.each_copy(scene, mark.at, 0.0, |[x, y]| {
                    letters.write(picture, text, [x + gap, y - gap], Anchor::Start, view.density, mark.color);
                });
            }
            Figure::Inscription(text) => view.each_copy(scene, mark.at, 0.0, |at| {
                letters.write(picture, text, at, Anchor::Middle, view.density, mark.color);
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

fn reach(corners: &[[f64; 2]]) -> f64 {
    corners.as_flattened().iter().fold(0.0, |most, part| part.abs().max(most))
}

fn outline(picture: &mut Picture, scene: &Scene, view: &View, mark: &Mark, corners: &[[f64; 2]]) {
    let width = line_width(view);
    view.each_copy(scene, mark.at, reach(corners) + width, |[x, y]| {
        for edge in corners.windows(2) {
            let [from, to] = [edge[0], edge[1]].map(|corner| [x + corner[0], y + corner[1]]);
            picture.draw(&Line::new(from, to, width, [view.width, view.height]), mark.color);
        }
    });
}

fn tint(picture: &mut Picture, scene: &Scene, view: &View, mark: &Mark, corners: &[[f64; 2]]) {
    let sides = [picture.width, picture.height].map(f64::from);
    view.each_copy(scene, mark.at, reach(corners), |[x, y]| {
        let polygon = corners.iter().map(|corner| [x + corner[0], y + corner[1]]).collect();
        let mut stencil = fill([polygon], [0.0; 2], sides);
        stencil.cover.iter_mut().for_each(|cover| *cover = (u16::from(*cover) * TINT / 255) as u8);
        picture.stamp(&stencil, [0, 0], mark.color);
    });
}
