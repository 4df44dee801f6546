//! Which part of the world a picture shows, and where a place lands in it.

use super::picture::mix;
use super::projection::Projection;
use crate::scene::{Air, Orbit, Place, Rgb, Scene};

/// No picture is larger than this unless asked: a vast world is shown with several patches to a pixel.
const NATURAL_SIDE_CAP: u32 = 2048;

/// A thing is drawn again at most this many worlds away, however far it reaches.
const FARTHEST_COPY: f64 = 2.0;

/// A picture in perspective is this many times as wide as it is high, unless it has a room to fill.
const LANDSCAPE: f64 = 1.6;

/// A part of the world, and its size in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    /// The place in the middle of the picture.
    pub centre: [f64; 2],
    /// Pixels to a patch. In perspective that holds for the middle of the picture.
    pub scale: f64,
    pub width: u32,
    pub height: u32,
    /// Pixels to a point of text or a hairline: 2 on a dense screen.
    pub density: f32,
    /// None for a flat world.
    pub projection: Option<Projection>,
}

impl View {
    /// All the world, in a picture whose longer side has `longest_side` pixels.
    pub(crate) fn whole(scene: &Scene, longest_side: u32) -> View {
        let [width, height] = View::proportions(scene);
        let scale = f64::from(longest_side.max(1)) / width.max(height).max(1.0);
        let flat = View {
            centre: View::middle(scene),
            scale,
            width: ((width * scale).round() as u32).max(1),
            height: ((height * scale).round() as u32).max(1),
            density: (longest_side as f32 / 1000.0).max(1.0),
            projection: None,
        };
        flat.aimed(scene, None, None)
    }

    /// The width and height that a picture of the world should have, in any unit.
    pub(crate) fn proportions(scene: &Scene) -> [f64; 2] {
        if scene.air.is_some() { [LANDSCAPE, 1.0] } else { [scene.width, scene.height].map(f64::from) }
    }

    /// The same for a still picture. Without `longest_side` its size suits the world.
    pub(crate) fn of_picture(scene: &Scene, longest_side: Option<u32>) -> View {
        View::whole(scene, longest_side.unwrap_or_else(|| View::natural_side(scene, 800)))
    }

    /// A picture of the same size with another place in the middle, or from another orbit than the program's.
    pub(crate) fn aimed(self, scene: &Scene, place: Option<[f64; 3]>, orbit: Option<Orbit>) -> View {
        let Some(air) = &scene.air else {
            return View { centre: place.map_or(self.centre, |[x, y, _]| [x, y]), ..self };
        };
        let centre = place.unwrap_or_else(|| View::middle_of_air(scene, air));
        let projection =
            Projection::new(scene, air, [self.width, self.height], orbit.unwrap_or(air.orbit), centre);
        let scale = projection.scale(projection.distance);
        View { centre: [centre[0], centre[1]], scale, projection: Some(projection), ..self }
    }

    /// Turtles soon leave an open world's patches behind, so there the camera looks at the middle of the turtles.
    fn middle_of_air(scene: &Scene, air: &Air) -> [f64; 3] {
        if air.is_open && !scene.sprites.is_empty() {
            let sum =
                |axis: usize| scene.sprites.iter().map(|sprite| f64::from(sprite.at[axis])).sum::<f64>();
            return [0, 1, 2].map(|axis| sum(axis) / scene.sprites.len() as f64);
        }
        let [x, y] = View::middle(scene);
        [x, y, air.height / 2.0]
    }

    /// The middle of the patches.
    pub(crate) fn middle(scene: &Scene) -> [f64; 2] {
        [scene.left + f64::from(scene.width) / 2.0, scene.top - f64::from(scene.height) / 2.0]
    }

    /// The least side from `about` up that gives every patch the same whole number of pixels.
    pub(crate) fn natural_side(scene: &Scene, about: u32) -> u32 {
        let patches = if scene.air.is_some() { 1 } else { scene.width.max(scene.height).max(1) };
        (about.div_ceil(patches) * patches).min(NATURAL_SIDE_CAP)
    }

    /// Where a place is in a flat picture, from its top left corner.
    pub(crate) fn pixel(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [
            (x - self.centre[0]) * self.scale + f64::from(self.width) / 2.0,
            (self.centre[1] - y) * self.scale + f64::from(self.height) / 2.0,
        ]
    }

    /// The place that a point of a flat picture shows.
    pub(crate) fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [
            self.centre[0] + (x - f64::from(self.width) / 2.0) / self.scale,
            self.centre[1] - (y - f64::from(self.height) / 2.0) / self.scale,
        ]
    }

    /// The point of the ground that a pixel shows, if it shows any.
    pub(crate) fn ground_at(&self, pixel: [f64; 2]) -> Option<[f64; 2]> {
        self.projection.map_or(Some(self.place(pixel)), |projection| projection.ground_at(pixel))
    }

    /// Pixels to a patch at some place.
    pub(crate) fn scale_at(&self, at: Place) -> f64 {
        let Some(projection) = &self.projection else { return self.scale };
        projection.locate(at.map(f64::from)).map_or(0.0, |(_, depth)| projection.scale(depth))
    }

    /// A colour as it shows through the haze.
    #[inline]
    pub(super) fn hazed(&self, scene: &Scene, at: Place, color: Rgb) -> Rgb {
        let Some(projection) = &self.projection else { return color };
        let [.., depth] = projection.seen(projection.offset(at.map(f64::from)));
        mix(color, scene.background, projection.haze(depth))
    }

    /// Calls `draw` with the pixels at the ends of a line, for each copy that may come within `margin` of the picture.
    #[inline]
    pub(super) fn each_line(
        &self,
        scene: &Scene,
        ends: [Place; 2],
        margin: f64,
        mut draw: impl FnMut([[f64; 2]; 2]),
    ) {
        let [from, to] = ends.map(|place| place.map(f64::from));
        if let Some(projection) = &self.projection {
            let start = projection.offset(from);
            let end = [0, 1, 2].map(|axis| start[axis] + to[axis] - from[axis]);
            return projection.line([start, end]).into_iter().for_each(draw);
        }
        let [right, down] = [(to[0] - from[0]) * self.scale, (from[1] - to[1]) * self.scale];
        let reach = right.abs().max(down.abs()) + margin;
        self.each_copy(scene, ends[0], reach, |[x, y]| draw([[x, y], [x + right, y + down]]));
    }

    /// Whether something that reaches so far from a pixel can touch the picture.
    #[inline]
    pub(super) fn is_within(&self, [x, y]: [f64; 2], reach: f64) -> bool {
        x >= -reach
            && y >= -reach
            && x <= f64::from(self.width) + reach
            && y <= f64::from(self.height) + reach
    }

    /// Calls `draw` with each pixel where something at `at` must be drawn, if it reaches `reach` pixels:
    /// never if it is out of sight, and more than once if it lies across a wrapped edge of a flat world.
    #[inline]
    pub(crate) fn each_copy(&self, scene: &Scene, at: Place, reach: f64, mut draw: impl FnMut([f64; 2])) {
        if let Some(projection) = &self.projection {
            let pixel = projection.locate(at.map(f64::from)).map(|(pixel, _)| pixel);
            return pixel.filter(|&pixel| self.is_within(pixel, reach)).into_iter().for_each(draw);
        }
        let [x, y] = self.pixel([at[0].into(), at[1].into()]);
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
