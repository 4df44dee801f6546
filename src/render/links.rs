//! Links: lines under the turtles, with arrowheads where they lead one way.

use super::ink::line_width;
use super::picture::Picture;
use super::primitive::Primitive;
use super::underlay::Underlay;
use super::view::View;
use crate::host::Halt;
use crate::scene::{Connector, Rgb, Scene};

pub(super) fn paint(picture: &mut Picture, scene: &Scene, view: &View, halt: &Halt) {
    if scene.links.is_empty() {
        return;
    }
    let mut underlay = Underlay::new(view.width, view.height);
    for link in scene.links.iter().rev().take_while(|_| !halt.is_raised()) {
        primitives(link, scene, view, |primitive, color| {
            primitive.each_line(view, |line| underlay.draw(line, color));
        });
    }
    picture.overlay(&underlay.picture);
}

pub(super) fn primitives(
    Connector { stroke, arrow_gap }: &Connector,
    scene: &Scene,
    view: &View,
    mut draw: impl FnMut(Primitive, Rgb),
) {
    let hairline = line_width(view).min(1.2 * f64::from(view.density));
    let width = hairline * f64::from(stroke.pen.size);
    let longest_head = 3.0 * width + (0.4 * view.scale).clamp(4.0 * hairline, 9.0 * hairline);
    let color = view.hazed(scene, stroke.from, stroke.pen.color);
    let mut draw = |primitive: Primitive| draw(primitive, color);
    view.each_line(scene, [stroke.from, stroke.to], width + longest_head, |[[x, y], end]| {
        let [right, down] = [end[0] - x, end[1] - y];
        let length = libm::hypot(right, down);
        let head = longest_head.min(length / 3.0);
        // A point so far along the link, and so far to its side.
        let at = |along: f64, aside: f64| {
            let [along, aside] = [along, aside].map(|pixels| pixels / length.max(1e-9));
            [x + along * right - aside * down, y + along * down + aside * right]
        };
        let Some(gap) = arrow_gap else {
            return draw(Primitive::Lines { points: &[[x, y], end], width });
        };
        let tip = (length - f64::from(*gap) * view.scale_at(stroke.to)).max(length / 2.0);
        draw(Primitive::Lines { points: &[[x, y], at(tip - head / 2.0, 0.0)], width });
        let base = [-0.4, 0.4].map(|side| at(tip - head, side * head));
        draw(Primitive::Arrowhead { tip: at(tip, 0.0), base, width: hairline.max(head / 8.0) });
    });
}
