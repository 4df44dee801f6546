//! Turtles. Filling a path costs microseconds, too much for a crowd, so each outline is filled once for a
//! size, a heading and a position within a pixel, and stamped from then on.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

use super::cover::{covered_pixels, one_drawn_in};
use super::picture::{Picture, Stencil};
use super::polygon::{Polygon, fill};
use super::primitive::Primitive;
use super::view::View;
use crate::host::Halt;
use crate::scene::{Rgb, Scene, Shape, Sprite};

/// Sizes and positions are rounded to this many parts of a pixel, finer than the eye sees.
const PARTS: f64 = 4.0;
/// An outline that reaches farther, in pixels, is seldom met twice and is not kept.
const LARGEST_KEPT: f64 = 24.0;
/// Bytes of stencils kept; past that all are forgotten.
const MEMORY: usize = 48 << 20;
/// No turtle is drawn larger, in pixels, so that its corners stay finite.
const LARGEST: f64 = 1e9;

#[derive(Default)]
pub(super) struct Stencils {
    shapes: Arc<[Shape]>,
    outlines: Vec<Outline>,
    kept: HashMap<u64, Stencil, BuildHasherDefault<Scatter>>,
    bytes: usize,
}

/// A shape, with y downward as in a picture.
struct Outline {
    polygons: Vec<Polygon>,
    /// The distance to its farthest corner.
    radius: f64,
}

impl Stencils {
    pub(super) fn paint(&mut self, picture: &mut Picture, scene: &Scene, view: &View, halt: &Halt) {
        if self.shapes != scene.shapes {
            let outlines = scene.shapes.iter().map(Outline::new).collect();
            *self = Stencils { shapes: Arc::clone(&scene.shapes), outlines, ..Stencils::default() };
        }
        let outlines = std::mem::take(&mut self.outlines);
        each_sprite(scene, view, &outlines, halt, |sprite, outline, size| {
            self.draw(picture, scene, view, sprite, outline, size);
        });
        self.outlines = outlines;
    }

    fn draw(
        &mut self,
        picture: &mut Picture,
        scene: &Scene,
        view: &View,
        sprite: &Sprite,
        outline: &Outline,
        size: f64,
    ) {
        let reach = outline.radius * size + 1.0;
        view.each_copy(scene, [sprite.x, sprite.y], reach, |at| {
            if reach > LARGEST_KEPT {
                let sides = [picture.width, picture.height].map(f64::from);
                let stencil = fill(outline.posed(size, sprite.heading, at), [0.0; 2], sides);
                return picture.stamp(&stencil, [0, 0], sprite.color);
            }
            let [x, y] = at.map(|part| (part * PARTS).round() as i64);
            let within = [x, y].map(|part| part.rem_euclid(PARTS as i64));
            let parts = (size * PARTS).round();
            // Enough headings that the farthest corner is never off by half a pixel.
            let headings = 8 * (outline.radius * parts / PARTS + 1.0).ceil() as u64;
            let heading = (sprite.heading / 360.0 * headings as f32 + 0.5) as u64 % headings;
            let key = (parts as u64) << 32
                | u64::from(sprite.shape) << 16
                | heading << 4
                | (within[0] << 2 | within[1]) as u64;
            if self.bytes > MEMORY {
                self.kept.clear();
                self.bytes = 0;
            }
            let stencil = self.kept.entry(key).or_insert_with(|| {
                let heading = heading as f32 * 360.0 / headings as f32;
                let stencil = outline.small(parts / PARTS, heading, within.map(|part| part as f64 / PARTS));
                self.bytes += stencil.cover.len() + size_of::<Stencil>();
                stencil
            });
            picture.stamp(stencil, [x, y].map(|part| part.div_euclid(PARTS as i64)), sprite.color);
        });
    }
}

/// Calls `draw` with each turtle that is drawn, its outline and its size in pixels.
#[inline]
fn each_sprite(
    scene: &Scene,
    view: &View,
    outlines: &[Outline],
    halt: &Halt,
    mut draw: impl FnMut(&Sprite, &Outline, f64),
) {
    let least = least_size(scene, view);
    let size = |sprite: &Sprite| (f64::from(sprite.size) * view.scale).clamp(least, LARGEST);
    let mut covered = 0.0;
    for sprite in &scene.sprites {
        let Some(outline) = outlines.get(usize::from(sprite.shape)) else { continue };
        covered += covered_pixels(scene, view, [sprite.x, sprite.y], outline.radius * size(sprite));
    }
    let shown = scene.sprites.iter().step_by(one_drawn_in(covered)).filter(|sprite| sprite.size > 0.0);
    for sprite in shown.take_while(|_| !halt.is_raised()) {
        let Some(outline) = outlines.get(usize::from(sprite.shape)) else { continue };
        draw(sprite, outline, size(sprite));
    }
}

/// The turtles exactly as they stand, with none of the rounding that stencils need.
pub(super) fn primitives(scene: &Scene, view: &View, halt: &Halt, mut draw: impl FnMut(Primitive, Rgb)) {
    let outlines: Vec<_> = scene.shapes.iter().map(Outline::new).collect();
    each_sprite(scene, view, &outlines, halt, |sprite, outline, size| {
        view.each_copy(scene, [sprite.x, sprite.y], outline.radius * size, |at| {
            let polygons = outline.posed(size, sprite.heading, at).collect();
            draw(Primitive::Area { polygons, opacity: u8::MAX }, sprite.color);
        });
    });
}

/// The size in pixels below which no turtle is drawn. A lone turtle must be easy to find, while a
/// million must not hide the ground and each other.
fn least_size(scene: &Scene, view: &View) -> f64 {
    let patches = f64::from(scene.width) * f64::from(scene.height);
    let spacing = (patches / scene.sprites.len().max(1) as f64).sqrt() * view.scale;
    (spacing / 2.5).clamp(1.0, 5.0 * f64::from(view.density))
}

impl Outline {
    fn new(shape: &Shape) -> Outline {
        let turned_one_way = |corners: &Vec<[f32; 2]>| {
            let mut polygon: Polygon = corners.iter().map(|&[x, y]| [f64::from(x), -f64::from(y)]).collect();
            // Two that overlap and go round opposite ways would cut a hole.
            let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
            if edges.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() < 0.0 {
                polygon.reverse();
            }
            polygon
        };
        let polygons: Vec<Polygon> = shape.polygons.iter().map(turned_one_way).collect();
        let radius = polygons.iter().flatten().map(|[x, y]| (x * x + y * y).sqrt()).fold(0.0, f64::max);
        Outline { polygons, radius }
    }

    fn posed(&self, size: f64, heading: f32, at: [f64; 2]) -> impl Iterator<Item = Polygon> {
        let (sine, cosine) = libm::sincos(f64::from(heading).to_radians());
        let sine = sine * size;
        let cosine = cosine * size;
        let pose = move |&[x, y]: &[f64; 2]| [at[0] + x * cosine - y * sine, at[1] + x * sine + y * cosine];
        self.polygons.iter().map(move |polygon| polygon.iter().map(pose).collect())
    }

    /// A stencil that shows, however thin or tiny the outline.
    fn small(&self, size: f64, heading: f32, at: [f64; 2]) -> Stencil {
        let mut stencil =
            fill(self.posed(size, heading, at), [-LARGEST_KEPT - 1.0; 2], [LARGEST_KEPT + 1.0; 2]);
        let Some(peak) = stencil.cover.iter().copied().max().filter(|&peak| peak > 0) else {
            return Stencil { corner: [0, 0], width: 1, cover: vec![255] };
        };
        for cover in &mut stencil.cover {
            *cover = (u16::from(*cover) * 255 / u16::from(peak)) as u8;
        }
        stencil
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
