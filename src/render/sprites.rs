//! Turtles. Filling a path costs microseconds, too much for a crowd, so each outline is filled once for a
//! size, a heading and a position within a pixel, and stamped from then on.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use super::landscape::Landscape;
use super::picture::{Picture, Stencil};
use super::polygon::{Polygon, fill};
use super::poses::{Pose, UNSQUASHED, each_pose};
use super::primitive::Primitive;
use super::view::View;
use crate::host::Halt;
use crate::maths::sin_cos;
use crate::scene::{Rgb, Scene, Shape, ShapePart, Sprite};

/// Sizes and positions are rounded to this many parts of a pixel, finer than the eye sees.
const PARTS: f64 = 4.0;
/// An outline that reaches farther, in pixels, is seldom met twice and is not kept.
const LARGEST_KEPT: f64 = 24.0;
/// Bytes of stencils kept; past that all are forgotten.
const MEMORY: usize = 48 << 20;

#[derive(Default)]
pub(super) struct Stencils {
    shapes: Arc<[Shape]>,
    outlines: Vec<Outline>,
    kept: HashMap<u64, SmallVec<[Stencil; 1]>, BuildHasherDefault<Scatter>>,
    bytes: usize,
}

/// A shape, with y downward as in a picture.
struct Outline {
    coats: Vec<Coat>,
    /// The distance to its farthest corner.
    radius: f64,
}

/// Parts of a shape that follow each other and have one colour, so that one stencil serves them.
struct Coat {
    polygons: Vec<Polygon>,
    lines: Vec<[[f64; 2]; 2]>,
    color: Option<Rgb>,
}

impl Stencils {
    pub(super) fn paint(
        &mut self,
        picture: &mut Picture,
        scene: &Scene,
        sprites: &[Sprite],
        view: &View,
        landscape: Option<&Landscape>,
        halt: &Halt,
    ) {
        if self.shapes != scene.shapes || self.outlines.is_empty() {
            *self = Stencils {
                shapes: Arc::clone(&scene.shapes),
                outlines: outlines(scene),
                ..Stencils::default()
            };
        }
        each_pose(scene, sprites, view, landscape, &radii(&self.outlines), halt, |pose| {
            self.draw(picture, pose)
        });
    }

    #[inline]
    fn draw(&mut self, picture: &mut Picture, pose: &Pose) {
        let outline = &self.outlines[usize::from(pose.shape)];
        if outline.radius * pose.size + 1.0 > LARGEST_KEPT {
            let sides = [picture.width, picture.height].map(f64::from);
            for coat in &outline.coats {
                coat.stamp(picture, &fill(coat.posed(pose), [0.0; 2], sides), [0, 0], pose);
            }
            return;
        }
        let [x, y] = pose.at.map(|part| (part * PARTS).round() as i64);
        let within = [x, y].map(|part| part.rem_euclid(PARTS as i64));
        let parts = (pose.size * PARTS).round();
        // Enough headings that the farthest corner is never off by half a pixel.
        let headings = 8 * (outline.radius * parts / PARTS + 1.0).ceil() as u64;
        let heading = (pose.heading / 360.0 * headings as f32 + 0.5) as u64 % headings;
        let key = (parts as u64) << 32
            | u64::from(pose.shape) << 16
            | u64::from(UNSQUASHED - pose.height) << 12
            | heading << 4
            | (within[0] << 2 | within[1]) as u64;
        if self.bytes > MEMORY {
            self.kept.clear();
            self.bytes = 0;
        }
        let stencils = self.kept.entry(key).or_insert_with(|| {
            let stencils = outline.small(&Pose {
                at: within.map(|part| part as f64 / PARTS),
                size: parts / PARTS,
                heading: heading as f32 * 360.0 / headings as f32,
                ..*pose
            });
            self.bytes += stencils.iter().map(|each| each.cover.len() + size_of::<Stencil>()).sum::<usize>();
            stencils
        });
        for (coat, stencil) in outline.coats.iter().zip(stencils) {
            coat.stamp(picture, stencil, [x, y].map(|part| part.div_euclid(PARTS as i64)), pose);
        }
    }
}

/// The scene's shapes, and then the disc of a shadow.
fn outlines(scene: &Scene) -> Vec<Outline> {
    let corners = (0..24).map(|corner| sin_cos(f64::from(corner) * 15.0));
    let disc = Shape::plain("", vec![corners.map(|(x, y)| [x as f32 / 2.0, y as f32 / 2.0]).collect()], true);
    scene.shapes.iter().chain([&disc]).map(Outline::new).collect()
}

fn radii(outlines: &[Outline]) -> Vec<f64> {
    outlines.iter().map(|outline| outline.radius).collect()
}

/// The turtles exactly as they stand, with none of the rounding that stencils need.
pub(super) fn primitives(
    scene: &Scene,
    sprites: &[Sprite],
    view: &View,
    landscape: Option<&Landscape>,
    halt: &Halt,
    mut draw: impl FnMut(Primitive, Rgb),
) {
    let outlines = outlines(scene);
    each_pose(scene, sprites, view, landscape, &radii(&outlines), halt, |pose| {
        for coat in &outlines[usize::from(pose.shape)].coats {
            let polygons = coat.posed(pose).collect();
            draw(Primitive::Area { polygons, opacity: pose.opacity }, coat.color.unwrap_or(pose.color));
        }
    });
}

impl Outline {
    fn new(shape: &Shape) -> Outline {
        let coats = shape.parts.chunk_by(|a, b| a.color == b.color).map(Coat::new).collect();
        let corners = shape.parts.iter().flat_map(|part| &part.points).map(|corner| corner.map(f64::from));
        Outline { coats, radius: corners.map(|[x, y]| (x * x + y * y).sqrt()).fold(0.0, f64::max) }
    }

    /// Stencils that show, however thin or tiny the outline.
    fn small(&self, pose: &Pose) -> SmallVec<[Stencil; 1]> {
        let reach = LARGEST_KEPT + 1.0;
        let filled = |coat: &Coat| fill(coat.posed(pose), [-reach; 2], [reach; 2]);
        let mut stencils: SmallVec<[Stencil; 1]> = self.coats.iter().map(filled).collect();
        let Some(peak) = stencils.iter().flat_map(|each| &each.cover).copied().max().filter(|&peak| peak > 0)
        else {
            return [Stencil { corner: [0, 0], width: 1, cover: vec![255] }].into();
        };
        for cover in stencils.iter_mut().flat_map(|each| &mut each.cover) {
            *cover = (u16::from(*cover) * 255 / u16::from(peak)) as u8;
        }
        stencils
    }
}

impl Coat {
    fn new(parts: &[ShapePart]) -> Coat {
        let mut coat = Coat { polygons: Vec::new(), lines: Vec::new(), color: parts[0].color };
        for part in parts {
            let mut points: Polygon =
                part.points.iter().map(|&[x, y]| [f64::from(x), -f64::from(y)]).collect();
            if part.is_line {
                coat.lines.extend(points.windows(2).map(|ends| [ends[0], ends[1]]));
                continue;
            }
            // Two that overlap and go round opposite ways would cut a hole.
            let edges = points.iter().zip(points.iter().cycle().skip(1));
            if edges.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() < 0.0 {
                points.reverse();
            }
            coat.polygons.push(points);
        }
        coat
    }

    fn posed(&self, &Pose { at, size, heading, height, .. }: &Pose) -> impl Iterator<Item = Polygon> {
        let (sine, cosine) = libm::sincos(f64::from(heading).to_radians());
        let sine = sine * size;
        let cosine = cosine * size;
        let squash = f64::from(height) / f64::from(UNSQUASHED);
        let pose = move |&[x, y]: &[f64; 2]| {
            [at[0] + x * cosine - y * sine, at[1] + (x * sine + y * cosine) * squash]
        };
        // A line is a pixel wide, but finer on a turtle so small that it would hide the rest.
        let half_width = (size / 24.0).min(0.5);
        let bar = move |ends: &[[f64; 2]; 2]| {
            let [[x, y], [to_x, to_y]] = [pose(&ends[0]), pose(&ends[1])];
            let scale = half_width / libm::hypot(to_x - x, to_y - y).max(1e-9);
            let [right, down] = [(to_y - y) * scale, (x - to_x) * scale];
            vec![
                [x + right, y + down],
                [to_x + right, to_y + down],
                [to_x - right, to_y - down],
                [x - right, y - down],
            ]
        };
        self.polygons
            .iter()
            .map(move |polygon| polygon.iter().map(pose).collect())
            .chain(self.lines.iter().map(bar))
    }

    #[inline]
    fn stamp(&self, picture: &mut Picture, stencil: &Stencil, at: [i64; 2], pose: &Pose) {
        picture.stamp(stencil, at, self.color.unwrap_or(pose.color), pose.opacity);
    }
}

/// Hashes one number with one multiplication; the standard hasher would cost more than the stamp.
#[derive(Default)]
pub(super) struct Scatter(u64);

impl Hasher for Scatter {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(u64::from(byte)));
    }

    fn write_u64(&mut self, number: u64) {
        let product = u128::from(self.0 ^ number) * 0x9e37_79b9_7f4a_7c15;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
