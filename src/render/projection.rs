//! The perspective in which a world with a height is seen.
//!
//! The camera never rolls, so the horizon is level and each row of pixels shows the ground at one depth.

use crate::maths::{dot, sin_cos};
use crate::scene::{Air, Orbit, Scene};

type Vector = [f64; 3];

/// The focal length, in longer sides of the picture. This gives a field of view of about 50 degrees.
const FOCAL_LENGTH: f64 = 1.1;
/// The share of the picture that the world fills at a zoom of 1.
const FILL: f64 = 0.96;
/// Nothing is drawn nearer than this share of the distance to the centre.
const NEAR: f64 = 0.02;
/// Haze hides half of what is this many diagonals of the world away.
const VISIBILITY: f64 = 2.0;
/// Over solid ground the camera stays at least this high, as a share of its distance.
const LOWEST: f64 = 0.02;

/// The camera's right, up and forward, in the world's coordinates.
fn axes(heading: f64, tilt: f64) -> [Vector; 3] {
    let ((east, north), (down, level)) = (sin_cos(heading), sin_cos(tilt));
    [[north, -east, 0.0], [east * down, north * down, level], [east * level, north * level, -down]]
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Projection {
    /// The place in the middle of the picture.
    pub(super) centre: Vector,
    /// The world's length along x and y where it wraps, so that it can be rolled to put the centre in its middle.
    periods: [Option<f64>; 2],
    axes: [Vector; 3],
    /// From the camera to the centre.
    pub(super) distance: f64,
    /// In pixels.
    focal_length: f64,
    /// The pixel in the middle of the picture.
    middle: [f64; 2],
    diagonal: f64,
    /// The orbit's tilt, or a greater one if that would put the camera under the ground.
    pub tilt: f64,
}

/// What one row of pixels shows of the ground.
pub(super) struct GroundRow {
    /// The point at the left edge of the picture.
    pub start: [f64; 2],
    /// From one pixel to the next.
    pub step: [f64; 2],
    pub depth: f64,
}

impl Projection {
    pub(super) fn new(scene: &Scene, air: &Air, size: [u32; 2], orbit: Orbit, centre: Vector) -> Projection {
        let middle = size.map(|side| f64::from(side) / 2.0);
        let focal_length = FOCAL_LENGTH * 2.0 * middle[0].max(middle[1]);
        let sides = [scene.width.into(), scene.height.into(), air.height];
        // The fit is made for one orbit, so that the world does not swell and shrink as the camera goes round.
        let usual = axes(Orbit::USUAL.heading, Orbit::USUAL.tilt);
        let distance_for = |corner: usize| {
            let offset = [0, 1, 2].map(|axis| sides[axis] * if corner >> axis & 1 == 0 { -0.5 } else { 0.5 });
            let [right, up, ahead] = usual.map(|axis| dot(axis, offset));
            (right.abs() / middle[0]).max(up.abs() / middle[1]) * focal_length / FILL - ahead
        };
        let distance = (0..8).map(distance_for).fold(0.0, f64::max) / orbit.zoom;
        let lowest_tilt = libm::asin((LOWEST - centre[2] / distance).clamp(-1.0, 1.0)).to_degrees();
        let tilt = if air.is_open { orbit.tilt } else { orbit.tilt.max(lowest_tilt) };
        Projection {
            centre,
            periods: [0, 1].map(|axis| scene.wraps[axis].then_some(sides[axis])),
            axes: axes(orbit.heading, tilt),
            distance,
            focal_length,
            middle,
            diagonal: dot(sides, sides).sqrt(),
            tilt,
        }
    }

    /// The way from the centre to a place. It is the shortest way where the world wraps.
    #[inline]
    pub(super) fn offset(&self, place: Vector) -> Vector {
        let mut offset = [0, 1, 2].map(|axis| place[axis] - self.centre[axis]);
        for (part, period) in offset.iter_mut().zip(self.periods) {
            if let Some(period) = period.filter(|period| part.abs() > period / 2.0) {
                *part -= period * (*part / period).round();
            }
        }
        offset
    }

    /// An offset from the centre as the camera has it: to the right, upward, and in depth.
    #[inline]
    pub(super) fn seen(&self, offset: Vector) -> Vector {
        let [right, up, ahead] = self.axes.map(|axis| dot(axis, offset));
        [right, up, ahead + self.distance]
    }

    #[inline]
    pub(super) fn is_in_front(&self, [.., depth]: Vector) -> bool {
        depth >= NEAR * self.distance
    }

    /// Pixels to a patch at some depth.
    #[inline]
    pub(super) fn scale(&self, depth: f64) -> f64 {
        self.focal_length / depth
    }

    #[inline]
    pub(super) fn pixel(&self, [right, up, depth]: Vector) -> [f64; 2] {
        let scale = self.scale(depth);
        [self.middle[0] + right * scale, self.middle[1] - up * scale]
    }

    /// A place's pixel and depth, unless it is behind the camera.
    pub(crate) fn locate(&self, place: Vector) -> Option<([f64; 2], f64)> {
        let seen = self.seen(self.offset(place));
        self.is_in_front(seen).then(|| (self.pixel(seen), seen[2]))
    }

    /// Where a line from a point in front of the camera to one behind it goes out of sight.
    fn crossing(&self, from: Vector, to: Vector) -> Vector {
        let share = (NEAR * self.distance - from[2]) / (to[2] - from[2]);
        [0, 1, 2].map(|axis| from[axis] + share * (to[axis] - from[axis]))
    }

    /// The pixels at the ends of the part of a line that is in front of the camera. The ends are offsets.
    #[inline]
    pub(super) fn line(&self, ends: [Vector; 2]) -> Option<[[f64; 2]; 2]> {
        let [from, to] = ends.map(|end| self.seen(end));
        let ends = match (self.is_in_front(from), self.is_in_front(to)) {
            (true, true) => [from, to],
            (true, false) => [from, self.crossing(from, to)],
            (false, true) => [self.crossing(to, from), to],
            (false, false) => return None,
        };
        Some(ends.map(|end| self.pixel(end)))
    }

    /// The same for the corners of a polygon.
    pub(super) fn polygon(&self, corners: impl IntoIterator<Item = Vector>) -> Vec<[f64; 2]> {
        let seen: Vec<_> = corners.into_iter().map(|corner| self.seen(corner)).collect();
        let mut pixels = Vec::new();
        for (&from, &to) in seen.iter().zip(seen.iter().cycle().skip(1)) {
            if self.is_in_front(from) {
                pixels.push(self.pixel(from));
            }
            if self.is_in_front(from) != self.is_in_front(to) {
                pixels.push(self.pixel(self.crossing(from, to)));
            }
        }
        pixels
    }

    /// For a flat body that points some way, where its nose and its right side lead in the picture, with y upward.
    #[inline]
    pub(super) fn body(&self, [right, up, depth]: Vector, heading: f32, pitch: f32) -> [[f64; 2]; 2] {
        let ((east, north), (rise, level)) = (sin_cos(heading.into()), sin_cos(pitch.into()));
        let aside = [right / depth, up / depth];
        let in_picture = |way: Vector| {
            let ahead = dot(self.axes[2], way);
            [dot(self.axes[0], way) - ahead * aside[0], dot(self.axes[1], way) - ahead * aside[1]]
        };
        [in_picture([east * level, north * level, rise]), in_picture([north, -east, 0.0])]
    }

    /// How much of a thing at some depth the haze hides, from 0 to 1. The near side of the world is clear.
    #[inline]
    pub(super) fn haze(&self, depth: f64) -> f64 {
        let through = (depth - (self.distance - self.diagonal / 3.0).max(0.0)).max(0.0);
        through / (through + VISIBILITY * self.diagonal)
    }

    /// The camera's height above the ground.
    pub(super) fn altitude(&self) -> f64 {
        self.centre[2] - self.axes[2][2] * self.distance
    }

    /// How much the view through a row of pixels rises for each unit of depth.
    pub(super) fn rise(&self, y: f64) -> f64 {
        self.axes[2][2] + self.axes[1][2] * (self.middle[1] - y) / self.focal_length
    }

    /// None on the far side of the horizon.
    pub(super) fn ground_row(&self, y: f64) -> Option<GroundRow> {
        let depth = -self.altitude() / self.rise(y);
        let [right, up, forward] = self.axes;
        let step = [0, 1].map(|axis| right[axis] / self.scale(depth));
        let start = [0, 1].map(|axis| {
            let ahead = forward[axis] * (depth - self.distance);
            let above = up[axis] * (self.middle[1] - y) / self.scale(depth);
            self.centre[axis] + ahead + above - step[axis] * self.middle[0]
        });
        (depth > 0.0 && depth.is_finite()).then_some(GroundRow { start, step, depth })
    }

    /// The point of the ground that a pixel shows. There is none in the sky, or past the one copy of a wrapped world.
    pub(crate) fn ground_at(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        let GroundRow { start, step, .. } = self.ground_row(y)?;
        let point = [0, 1].map(|axis| start[axis] + x * step[axis]);
        let is_shown = |axis: usize| {
            self.periods[axis].is_none_or(|period| (point[axis] - self.centre[axis]).abs() <= period / 2.0)
        };
        (is_shown(0) && is_shown(1)).then_some(point)
    }
}
