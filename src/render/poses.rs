//! Where each turtle is in a picture, how large, and which way it points there.

use super::cover::{area_of, covered_pixels, one_drawn_in};
use super::landscape::Landscape;
use super::projection::Projection;
use super::view::View;
use crate::host::Halt;
use crate::maths::bearing;
use crate::scene::{Rgb, Scene, Sprite};

/// No turtle is drawn larger, in pixels, so that its corners stay finite.
const LARGEST: f64 = 1e9;
/// A shape that is seen at a slant is squashed. Its height is rounded to this many parts, so that few stencils serve.
pub(super) const UNSQUASHED: u8 = 4;
/// A turtle that is seen edge on keeps this many of those parts, or it would be a mere line.
const FLATTEST: u8 = 2;
/// A shadow's width, as a share of its turtle's size.
const SHADOW: f64 = 0.7;

/// A shape as it lies in the picture.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub at: [f64; 2],
    /// In pixels.
    pub size: f64,
    pub heading: f32,
    /// How many of [`UNSQUASHED`] parts of its height in the picture are left, once it has been turned.
    pub height: u8,
    /// A place in the scene's shapes. The one after the last is a shadow's disc.
    pub shape: u16,
    pub color: Rgb,
    pub opacity: u8,
}

/// Calls `draw` with the turtles that are in sight, from the back to the front. `radii` tells how far each shape reaches.
#[inline]
pub(super) fn each_pose(
    scene: &Scene,
    sprites: &[Sprite],
    view: &View,
    landscape: Option<&Landscape>,
    radii: &[f64],
    halt: &Halt,
    mut draw: impl FnMut(&Pose),
) {
    let least = least_size(scene, view);
    let size = |sprite: &Sprite| (f64::from(sprite.size) * view.scale).clamp(least, LARGEST);
    let reach = |shape: u16, size: f64| radii[usize::from(shape)] * size + 1.0;
    let shown =
        sprites.iter().filter(|sprite| sprite.size > 0.0 && usize::from(sprite.shape) < scene.shapes.len());
    if let (Some(projection), Some(landscape)) = (&view.projection, landscape) {
        let mut poses =
            in_perspective(scene, shown.map(|sprite| (sprite, size(sprite))), projection, landscape);
        poses.retain(|pose| view.is_within(pose.at, reach(pose.shape, pose.size)));
        let covered = poses.iter().map(|pose| area_of(view, reach(pose.shape, pose.size))).sum();
        return poses.iter().step_by(one_drawn_in(covered)).take_while(|_| !halt.is_raised()).for_each(draw);
    }
    let covered = |sprite: &Sprite| covered_pixels(scene, view, sprite.at, reach(sprite.shape, size(sprite)));
    let every = one_drawn_in(shown.clone().map(covered).sum());
    for sprite in shown.step_by(every).take_while(|_| !halt.is_raised()) {
        let (size, &Sprite { heading, shape, color, opacity, .. }) = (size(sprite), sprite);
        view.each_copy(scene, sprite.at, reach(shape, size), |at| {
            draw(&Pose { at, size, heading, height: UNSQUASHED, shape, color, opacity });
        });
    }
}

/// The shadows, and then the turtles from far to near. Each comes with the size that it would have at the centre.
fn in_perspective<'a>(
    scene: &Scene,
    sprites: impl Iterator<Item = (&'a Sprite, f64)>,
    projection: &Projection,
    landscape: &Landscape,
) -> Vec<Pose> {
    let (shade, darkness) = landscape.shade();
    let parts = |share: f64| ((share * f64::from(UNSQUASHED) + 0.5) as u8).min(UNSQUASHED);
    let faded = |opacity: u8, depth: f64| (f64::from(opacity) * (1.0 - projection.haze(depth)) + 0.5) as u8;
    // Every size needs stencils of its own, so there are only eight from one size to twice that.
    let size_at = |size: f64, depth: f64| {
        let exact = (size * projection.distance / depth).clamp(1.0, LARGEST);
        f64::from_bits((exact.to_bits() + (1 << 48)) >> 49 << 49)
    };
    // For the same reason places are rounded to half a pixel.
    let pixel = |seen| projection.pixel(seen).map(|part| (2.0 * part + 0.5) as i64 as f64 / 2.0);
    let most = sprites.size_hint().1.unwrap_or_default();
    let (mut poses, mut turtles) = (Vec::with_capacity(2 * most), Vec::with_capacity(most));
    let mut order = Vec::with_capacity(most);
    for (sprite, size) in sprites {
        let offset = projection.offset(sprite.at.map(f64::from));
        let below = projection.seen([offset[0], offset[1], -projection.centre[2]]);
        if sprite.at[2] >= 0.0 && projection.altitude() > 0.0 && projection.is_in_front(below) {
            // A disc that is seen at a slant is an ellipse. One that is too thin to draw is made fainter instead.
            let slant = projection.altitude() / below[2];
            let height = parts(slant).max(1);
            let thinness = (slant * f64::from(UNSQUASHED)).min(1.0);
            poses.push(Pose {
                at: pixel(below),
                size: size_at(size * SHADOW, below[2]),
                heading: 0.0,
                height,
                shape: scene.shapes.len() as u16,
                color: shade,
                opacity: faded((f64::from(darkness) * thinness) as u8, below[2]),
            });
        }
        let seen = projection.seen(offset);
        if !projection.is_in_front(seen) {
            continue;
        }
        let (heading, height) = if scene.shapes[usize::from(sprite.shape)].is_upright {
            (0.0, UNSQUASHED)
        } else {
            let [[right, up], [_, side]] = projection.body(seen, sprite.heading, sprite.pitch);
            let height = parts((up * up + side * side).sqrt()).max(FLATTEST);
            // This heading is steeper than the true one, and the squashing brings it back.
            (bearing(right * f64::from(height), up * f64::from(UNSQUASHED)), height)
        };
        // The bits of positive numbers sort as the numbers do. Equal depths stay in who order.
        order.push(u64::from(!(seen[2] as f32).to_bits()) << 32 | turtles.len() as u64);
        turtles.push(Pose {
            at: pixel(seen),
            size: size_at(size, seen[2]),
            heading: heading as f32,
            height,
            shape: sprite.shape,
            color: sprite.color,
            opacity: faded(sprite.opacity, seen[2]),
        });
    }
    order.sort_unstable();
    poses.extend(order.iter().map(|&key| turtles[key as u32 as usize]));
    poses
}

/// The size in pixels below which no turtle is drawn. A lone turtle must be easy to find, while a
/// million must not hide the ground and each other.
fn least_size(scene: &Scene, view: &View) -> f64 {
    let patches = f64::from(scene.width) * f64::from(scene.height);
    let spacing = (patches / scene.sprites.len().max(1) as f64).sqrt() * view.scale;
    (spacing / 2.5).clamp(1.0, 5.0 * f64::from(view.density))
}
