//! What lies behind the turtles in a world with a height: the sky, the ground in perspective, and a frame of lines
//! that shows where plain ground is.

use super::picture::{Picture, Veil, mix};
use super::primitive::Primitive;
use super::projection::{GroundRow, Projection};
use super::view::View;
use crate::maths::axis::round_step;
use crate::scene::{Air, Rgb, Scene};

/// The sky overhead, as shares of the brightness at the horizon.
const ZENITH: [f64; 3] = [0.25, 0.42, 0.86];
/// For red, green and blue, the slope at which the sky is halfway to that. Red lasts longest, as it does at dusk.
const HALFWAY: [f64; 3] = [0.42, 0.36, 0.14];
/// A black shadow would not show on ground that is darker than this.
const DARKEST_SHADED: f64 = 16.0;
/// The grid has about this many squares along the longer side of the world.
const SQUARES: f64 = 10.0;

fn brightness(color: Rgb) -> f64 {
    0.3 * f64::from(color[0]) + 0.59 * f64::from(color[1]) + 0.11 * f64::from(color[2])
}

pub(super) struct Landscape<'a> {
    scene: &'a Scene,
    air: &'a Air,
    projection: &'a Projection,
    /// The land from the patches to the horizon has the mean colour of the outermost patches.
    pub land: Rgb,
    /// The west and north edges of the patches as they are shown, which a wrapped world rolls along with the view.
    corner: [f64; 2],
}

impl<'a> Landscape<'a> {
    /// None for a flat view.
    pub(super) fn of(scene: &'a Scene, view: &'a View) -> Option<Landscape<'a>> {
        let (air, projection) = (scene.air.as_ref()?, view.projection.as_ref()?);
        let [width, height] = [scene.width, scene.height].map(|side| side as usize);
        let rows = (0..width).flat_map(|x| [x, (height - 1) * width + x]);
        let rim = rows.chain((0..height).flat_map(|y| [y * width, y * width + width - 1]));
        let sums = rim
            .fold([0; 3], |sums, at| [0, 1, 2].map(|part| sums[part] + usize::from(scene.patches[at][part])));
        let [x, y, _] = projection.centre;
        let corner = [
            if scene.wraps[0] { x - f64::from(scene.width) / 2.0 } else { scene.left },
            if scene.wraps[1] { y + f64::from(scene.height) / 2.0 } else { scene.top },
        ];
        let land = sums.map(|sum| (sum / (2 * (width + height))) as u8);
        Some(Landscape { scene, air, projection, land, corner })
    }

    /// The colour that lies over a row of pixels, and how much of it: all of the sky, or some of the haze.
    pub(super) fn veil(&self, y: f64) -> (Rgb, f64) {
        let horizon = self.scene.background;
        if let Some(row) = self.projection.ground_row(y) {
            return (horizon, self.projection.haze(row.depth));
        }
        let rise = self.projection.rise(y).max(0.0);
        let light = |part: usize| {
            let share = rise / (rise + HALFWAY[part]);
            f64::from(horizon[part]) * (1.0 - share) + brightness(horizon) * ZENITH[part] * share
        };
        ([0, 1, 2].map(|part| light(part).round() as u8), 1.0)
    }

    /// The places in the scene of the patches under a row of evenly spaced points, all of which are on the patches as
    /// they are shown. This runs for most pixels of a picture, so it counts in fixed point.
    #[inline]
    fn patches_along(&self, [x, y]: [f64; 2], step: [f64; 2]) -> impl Iterator<Item = usize> {
        let Scene { width, height, left, top, wraps, .. } = *self.scene;
        let fixed = |patches: f64| (patches * (1u64 << 32) as f64) as i64;
        let within = |at: i64, patches: u32, wraps: bool| {
            let (patch, count) = (at >> 32, i64::from(patches));
            let lap = if wraps { count * (i64::from(patch < 0) - i64::from(patch >= count)) } else { 0 };
            (patch + lap).max(0).min(count - 1) as usize
        };
        let (mut at, step) = ([x - left, top - y].map(fixed), [step[0], -step[1]].map(fixed));
        std::iter::repeat_with(move || {
            let patch = within(at[1], height, wraps[1]) * width as usize + within(at[0], width, wraps[0]);
            at = [at[0].wrapping_add(step[0]), at[1].wrapping_add(step[1])];
            patch
        })
    }

    pub(super) fn paint(&self, view: &View) -> Picture {
        let mut pixels = Vec::with_capacity(view.width as usize * view.height as usize);
        for y in (0..view.height).map(|y| f64::from(y) + 0.5) {
            let (veil, thickness) = self.veil(y);
            let first = pixels.len();
            pixels.resize(first + view.width as usize, Veil::new(veil, thickness).over(self.land));
            let Some(GroundRow { start, step, .. }) = self.projection.ground_row(y) else { continue };
            let columns = self.columns_on_patches(start, step, view.width);
            let middle = [0, 1].map(|axis| start[axis] + (columns.start as f64 + 0.5) * step[axis]);
            let hazed = Veil::new(veil, thickness);
            for (pixel, patch) in pixels[first..][columns].iter_mut().zip(self.patches_along(middle, step)) {
                *pixel = hazed.over(self.scene.patches[patch]);
            }
        }
        Picture { width: view.width, height: view.height, pixels }
    }

    /// The pixels of a row whose middles are on the patches.
    fn columns_on_patches(&self, start: [f64; 2], step: [f64; 2], pixels: u32) -> std::ops::Range<usize> {
        let [width, height] = [self.scene.width, self.scene.height].map(f64::from);
        let edges = [[self.corner[0], self.corner[0] + width], [self.corner[1] - height, self.corner[1]]];
        let (mut first, mut end) = (0.0_f64, f64::from(pixels));
        for axis in 0..2 {
            let [a, b] = edges[axis].map(|edge| (edge - start[axis]) / step[axis]);
            (first, end) = (first.max(a.min(b)), end.min(a.max(b)));
        }
        let end = end.round() as usize;
        end.min(first.round() as usize)..end
    }

    /// Each run of patches that have one colour in a row, as a polygon in the picture.
    pub(super) fn each_run(&self, mut draw: impl FnMut(Vec<[f64; 2]>, Rgb)) {
        let scene = self.scene;
        // The edges between the patches along one side. Those of a rolled world begin and end inside a patch.
        let edges = |shown: f64, fixed: f64, patches: u32| -> Vec<f64> {
            let first = fixed + (shown - fixed).floor();
            let end = shown + f64::from(patches);
            let inner = (1..=patches).map(|patch| first + f64::from(patch)).filter(|&edge| edge < end);
            [shown].into_iter().chain(inner).chain([end]).collect()
        };
        let depth = f64::from(scene.height);
        let columns = edges(self.corner[0], scene.left, scene.width);
        let [x, y, z] = self.projection.centre;
        for row in edges(self.corner[1] - depth, scene.top - depth, scene.height).windows(2) {
            let color = |column: &[f64]| {
                let middle = [column[0].midpoint(column[1]), row[0].midpoint(row[1])];
                self.patches_along(middle, [0.0; 2]).next().map_or(self.land, |patch| scene.patches[patch])
            };
            let colors: Vec<Rgb> = columns.windows(2).map(color).collect();
            let mut first = 0;
            for run in colors.chunk_by(PartialEq::eq) {
                let (west, east) = (columns[first], columns[first + run.len()]);
                let corners = [[west, row[0]], [east, row[0]], [east, row[1]], [west, row[1]]];
                if run[0] != self.land {
                    draw(self.projection.polygon(corners.map(|at| [at[0] - x, at[1] - y, -z])), run[0]);
                }
                first += run.len();
            }
        }
    }

    /// The colour and opacity of a turtle's shadow.
    pub(super) fn shade(&self) -> (Rgb, u8) {
        if brightness(self.land) < DARKEST_SHADED { ([255; 3], 34) } else { ([0; 3], 64) }
    }

    /// A grid on the ground and the edges of the air. Patches of several colours show the ground well enough alone.
    pub(super) fn frame(&self, view: &View, mut draw: impl FnMut(Primitive, Rgb)) {
        if self.scene.patches.iter().any(|&patch| patch != self.land) {
            return;
        }
        let projection = self.projection;
        let ink = if brightness(self.land) < 128.0 { [255; 3] } else { [0; 3] };
        let mut line = |ends: [[f64; 3]; 2], strength: f64| {
            let ends = ends.map(|end| [0, 1, 2].map(|axis| end[axis] - projection.centre[axis]));
            let Some(points) = projection.line(ends) else { return };
            let haze = projection.haze(projection.seen(ends[0])[2].midpoint(projection.seen(ends[1])[2]));
            let color = mix(mix(self.land, ink, strength), self.scene.background, haze);
            draw(Primitive::Lines { points: &points, width: view.density.into() }, color);
        };
        let sides = [self.scene.width, self.scene.height].map(f64::from);
        let spacing = round_step([0.0, sides[0].max(sides[1])], SQUARES);
        let low = match self.air.is_open {
            // The grid goes wherever the turtles do, so that their motion shows.
            true => [0, 1].map(|axis| projection.centre[axis] - sides[axis] / 2.0),
            false => [self.corner[0], self.corner[1] - sides[1]],
        };
        let high = [low[0] + sides[0], low[1] + sides[1]];
        for axis in 0..2 {
            let first = (low[axis] / spacing).ceil();
            for at in (0..=2 * SQUARES as u32).map(|line| (first + f64::from(line)) * spacing) {
                let end = |[x, y]: [f64; 2]| if axis == 0 { [at, y, 0.0] } else { [x, at, 0.0] };
                if at <= high[axis] {
                    line([end(low), end(high)], 0.13);
                }
            }
        }
        if self.air.is_open {
            return;
        }
        let corners = [low, [high[0], low[1]], high, [low[0], high[1]]];
        for (&[x, y], &[to_x, to_y]) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let top = self.air.height;
            line([[x, y, 0.0], [to_x, to_y, 0.0]], 0.3);
            line([[x, y, 0.0], [x, y, top]], 0.2);
            line([[x, y, top], [to_x, to_y, top]], 0.2);
        }
    }
}
