//! Which part of the world a picture shows, and where a place lands in it.

use crate::scene::Scene;

/// No picture is larger than this unless asked: a vast world is shown with several patches to a pixel.
const NATURAL_SIDE_CAP: u32 = 2048;

/// A thing is drawn again at most this many worlds away, however far it reaches.
const FARTHEST_COPY: f64 = 2.0;

/// A rectangle of the world, and its size in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    /// The place in the middle of the picture.
    pub centre: [f64; 2],
    /// Pixels to a patch.
    pub scale: f64,
    pub width: u32,
    pub height: u32,
    /// Pixels to a point of text or a hairline: 2 on a dense screen.
    pub density: f32,
}

impl View {
    /// All the patches, in a picture whose longer side has `longest_side` pixels.
    pub(crate) fn whole(scene: &Scene, longest_side: u32) -> View {
        let width = f64::from(scene.width);
        let height = f64::from(scene.height);
        let scale = f64::from(longest_side.max(1)) / width.max(height).max(1.0);
        View {
            centre: View::middle(scene),
            scale,
            width: ((width * scale).round() as u32).max(1),
            height: ((height * scale).round() as u32).max(1),
            density: (longest_side as f32 / 1000.0).max(1.0),
        }
    }

    /// The same for a still picture. Without `longest_side` its size suits the world.
    pub(crate) fn of_picture(scene: &Scene, longest_side: Option<u32>) -> View {
        View::whole(scene, longest_side.unwrap_or_else(|| View::natural_side(scene, 800)))
    }

    /// The same with another place in the middle, if one is given.
    pub(crate) fn centred_on(self, place: Option<[f64; 2]>) -> View {
        View { centre: place.unwrap_or(self.centre), ..self }
    }

    /// The middle of the patches.
    pub(crate) fn middle(scene: &Scene) -> [f64; 2] {
        [scene.left + f64::from(scene.width) / 2.0, scene.top - f64::from(scene.height) / 2.0]
    }

    /// The least side from `about` up that gives every patch the same whole number of pixels.
    pub(crate) fn natural_side(scene: &Scene, about: u32) -> u32 {
        let patches = scene.width.max(scene.height).max(1);
        (about.div_ceil(patches) * patches).min(NATURAL_SIDE_CAP)
    }

    /// Where a place is in the picture, from its top left corner.
    pub(crate) fn pixel(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [
            (x - self.centre[0]) * self.scale + f64::from(self.width) / 2.0,
            (self.centre[1] - y) * self.scale + f64::from(self.height) / 2.0,
        ]
    }

    /// The pixels to the right and down from one place to another.
    pub(crate) fn run(&self, from: [f32; 2], to: [f32; 2]) -> [f64; 2] {
        let [from, to] = [from, to].map(|place| place.map(f64::from));
        [(to[0] - from[0]) * self.scale, (from[1] - to[1]) * self.scale]
    }

    /// The place that a point of the picture shows.
    pub(crate) fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [
            self.centre[0] + (x - f64::from(self.width) / 2.0) / self.scale,
            self.centre[1] - (y - f64::from(self.height) / 2.0) / self.scale,
        ]
    }

    /// Calls `draw` with each pixel where something at `at` must be drawn, if it reaches `reach` pixels:
    /// never if it is out of sight, and more than once if it lies across a wrapped edge.
    #[inline]
    pub(crate) fn each_copy(&self, scene: &Scene, at: [f32; 2], reach: f64, mut draw: impl FnMut([f64; 2])) {
        let [x, y] = self.pixel(at.map(f64::from));
        let width = f64::from(self.width);
        let height = f64::from(self.height);
        let across = f64::from(scene.width) * self.scale;
        let down = f64::from(scene.height) * self.scale;
        let copies = |at: f64, side: f64, period: f64, wraps: bool| {
            let in_sight = at >= -reach && at <= side + reach;
            if !wraps || (at - period < -reach && at + period > side + reach) {
                return 0..i32::from(in_sight);
            }
            let first = ((-reach - at) / period).ceil().max(-FARTHEST_COPY);
            let last = ((side + reach - at) / period).floor().min(FARTHEST_COPY);
            first as i32..last as i32 + 1
        };
        for row in copies(y, height, down, scene.wraps[1]) {
            for column in copies(x, width, across, scene.wraps[0]) {
                draw([x + f64::from(column) * across, y + f64::from(row) * down]);
            }
        }
    }
}
