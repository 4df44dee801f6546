//! The size of the world and what happens at its edges.

use crate::diagnostic::Message;
use crate::limits::{FARTHEST, PATCHES, spelled};
use crate::maths::{Cycle, ROUNDER, array_of, round, sin_cos, whole_below};
use crate::value::Selection;
use std::ops::Range;

/// A point on the ground.
pub type Point = [f64; 2];

/// A point in the air, or a way through it. In a flat world its z is 0.
pub type Location = [f64; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edges {
    Wrap,
    /// Turtles are held between the centres of the outermost patches.
    Walls,
    /// Walls at the outer sides of those patches, which a step does not cross.
    Box,
    Open,
}

/// The same edges both ways.
impl From<Edges> for [Edges; 2] {
    fn from(edges: Edges) -> [Edges; 2] {
        [edges; 2]
    }
}

/// One direction of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub patches: u32,
    /// The outer edge of the patch with the lowest coordinate.
    pub low: f64,
    pub length: f64,
    /// The coordinates of the first patch and of the last.
    ends: [f64; 2],
    /// The longest offset: half the length where the world wraps, and else infinite.
    longest: f64,
    /// The bits of the first patch's coordinate plus [`ROUNDER`].
    first_bits: u64,
    /// 2^63 over the number of patches, rounded up, since a division would hold up all that follows a move.
    reciprocal: u64,
    edges: Edges,
}

impl Axis {
    fn new(first: f64, patches: u32, edges: Edges) -> Axis {
        let length = f64::from(patches);
        let longest = if edges == Edges::Wrap { length / 2.0 } else { f64::INFINITY };
        let first_bits = (first + ROUNDER).to_bits();
        let reciprocal = (1u64 << 63).div_ceil(patches.into());
        Axis {
            patches,
            low: first - 0.5,
            length,
            ends: [first, first + length - 1.0],
            longest,
            first_bits,
            reciprocal,
            edges,
        }
    }

    /// From the ground up to a height, which is 0 for a flat world. It has no patches.
    fn upward(height: f64, edges: Edges) -> Axis {
        Axis {
            patches: 0,
            low: 0.0,
            length: height,
            ends: [0.0, height],
            ..Axis::new(0.0, height.max(1.0) as u32, edges)
        }
    }

    #[inline(always)]
    pub fn wraps(self) -> bool {
        self.edges == Edges::Wrap
    }

    pub fn first_patch(self) -> f64 {
        self.ends[0]
    }

    pub fn last_patch(self) -> f64 {
        self.ends[1]
    }

    /// The length of a way round the world, which is infinite where there is none.
    #[inline(always)]
    pub fn lap(self) -> f64 {
        2.0 * self.longest
    }

    fn cycle(self) -> Cycle {
        Cycle { low: self.low, period: self.length }
    }

    /// The coordinate inside the world that means the same as this one.
    #[inline]
    pub fn wrap(self, coordinate: f64) -> f64 {
        if self.edges == Edges::Wrap { self.cycle().wrap(coordinate) } else { coordinate }
    }

    pub fn wrap_all(self, coordinates: &mut [f64]) {
        if self.edges == Edges::Wrap {
            self.cycle().wrap_all(coordinates);
        }
    }

    /// Where a turtle ends that is sent to this coordinate.
    #[inline(always)]
    pub fn confine(self, coordinate: f64) -> f64 {
        match self.edges {
            Edges::Wrap => self.cycle().wrap_seldom(coordinate),
            Edges::Walls => coordinate.clamp(self.first_patch(), self.last_patch()),
            Edges::Box => coordinate.clamp(self.low, (self.low + self.length).next_down()),
            Edges::Open => coordinate.clamp(-FARTHEST, FARTHEST),
        }
    }

    /// How many whole steps of a length fit between a coordinate and the side of a box.
    fn steps_to_side(self, from: f64, step: f64) -> f64 {
        let side = if step > 0.0 { (self.low + self.length).next_down() } else { self.low };
        if self.edges == Edges::Box && step != 0.0 { ((side - from) / step).floor() } else { f64::INFINITY }
    }

    pub fn confine_all(self, coordinates: &mut [f64]) {
        match self.edges {
            Edges::Wrap => self.cycle().wrap_all(coordinates),
            _ => {
                Selection::first_n(coordinates.len()).change(coordinates, |each| *each = self.confine(*each))
            }
        }
    }

    /// The shortest way between two wrapped coordinates. Swapping them changes only the sign.
    #[inline(always)]
    pub fn offset(self, from: f64, to: f64) -> f64 {
        let offset = to - from;
        let lap = if offset.abs() > self.longest { self.length.copysign(offset) } else { 0.0 };
        offset - lap
    }

    /// How many patches lie wholly below a wrapped coordinate, if it is on a patch.
    #[inline(always)]
    pub(super) fn line(self, coordinate: f64) -> Option<u32> {
        let line = self.any_line(coordinate);
        (line < self.patches.into()).then_some(line as u32)
    }

    /// The same, and beyond the patches some number that is too large.
    #[inline(always)]
    pub(super) fn any_line(self, coordinate: f64) -> u64 {
        // The sum takes a half to the even side, and the comparison takes it up.
        let whole = coordinate + ROUNDER;
        let half_up = u64::from(coordinate - (whole - ROUNDER) >= 0.5);
        whole.to_bits().wrapping_sub(self.first_bits).wrapping_add(half_up)
    }

    /// The lines of patches in a range that holds one of them, each once and in order: one stretch, and a
    /// second where the range comes round the seam.
    pub(super) fn lines(self, range: Range<i64>) -> impl DoubleEndedIterator<Item = i64> + Clone {
        let Range { start, end } = range;
        let count = i64::from(self.patches);
        match self.edges {
            Edges::Walls | Edges::Box | Edges::Open => (0..0).chain(start.max(0)..end.min(count)),
            Edges::Wrap if end - start >= count => (0..0).chain(0..count),
            Edges::Wrap if start < 0 => (0..end).chain(start + count..count),
            Edges::Wrap => (0..end - count).chain(start..end.min(count)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Topology {
    pub x: Axis,
    pub y: Axis,
    pub z: Axis,
}

impl Topology {
    /// The edges are those at the left and right, and those at the top and bottom.
    pub fn new(width: f64, height: f64, edges: impl Into<[Edges; 2]>) -> Result<Topology, Message> {
        if [width, height].iter().any(|side| *side < 1.0 || side.fract() != 0.0) {
            return Err(Message::new("the width and height of a world are whole numbers, 1 or more"));
        }
        if width * height > PATCHES as f64 {
            return Err(Message::new(format!("a world may have at most {} patches", spelled(PATCHES)))
                .hint("in an `open` world, turtles can go far beyond the patches"));
        }
        let edges = edges.into();
        let centred = |side: f64, edges| Axis::new(0.0 - (side / 2.0).floor(), side as u32, edges);
        Ok(Topology {
            x: centred(width, edges[0]),
            y: centred(height, edges[1]),
            z: Axis::upward(0.0, Edges::Walls),
        })
    }

    /// The same ground, with air of some height above it or with none.
    pub fn with_height(self, height: Option<f64>) -> Result<Topology, Message> {
        let Some(height) = height else { return Ok(Topology { z: Axis::upward(0.0, Edges::Walls), ..self }) };
        if !(1.0..=PATCHES as f64).contains(&height) || height.fract() != 0.0 {
            let message = format!("the height of the air is a whole number from 1 to {}", spelled(PATCHES));
            return Err(Message::new(message).hint("for a flat world, leave the third number out"));
        }
        let edges = match self.edges() {
            [Edges::Wrap, Edges::Wrap] => Edges::Wrap,
            [Edges::Open, _] => Edges::Open,
            _ => Edges::Walls,
        };
        Ok(Topology { z: Axis::upward(height, edges), ..self })
    }

    /// The height of the air, unless the world is flat.
    #[inline(always)]
    pub fn height(&self) -> Option<f64> {
        self.has_air().then_some(self.z.length)
    }

    #[inline(always)]
    pub fn has_air(&self) -> bool {
        self.z.length > 0.0
    }

    /// The number of items in a vector of this world.
    #[inline(always)]
    pub fn dimensions(&self) -> usize {
        2 + usize::from(self.has_air())
    }

    #[inline(always)]
    pub fn axes(&self) -> [Axis; 3] {
        [self.x, self.y, self.z]
    }

    /// A world whose patches run from the least to the greatest x, and the same for y.
    pub fn between(ranges: [[f64; 2]; 2], edges: [Edges; 2]) -> Result<Topology, Message> {
        if ranges.iter().any(|&[least, most]| least > 0.0 || most < 0.0 || least.fract() != 0.0) {
            return Err(Message::new("a world's patches run between two whole numbers, with 0 among them")
                .hint("for an origin in a corner, write `world [0 49] [0 29]`"));
        }
        let [width, height] = ranges.map(|[least, most]| most - least + 1.0);
        Ok(Topology::new(width, height, edges)?.starting_at(ranges.map(|[least, _]| least + 0.0)))
    }

    fn starting_at(self, [x, y]: Point) -> Topology {
        let moved = |axis: Axis, first| Axis::new(first, axis.patches, axis.edges);
        Topology { x: moved(self.x, x), y: moved(self.y, y), z: self.z }
    }

    /// The least and the greatest x of a patch, and the same for y.
    pub fn ranges(&self) -> [[f64; 2]; 2] {
        [self.x.ends, self.y.ends]
    }

    /// The same kind of world in another size. An origin at a side stays there, and any other is in the middle.
    pub fn resized(&self, width: f64, height: f64) -> Result<Topology, Message> {
        let centred = Topology { z: self.z, ..Topology::new(width, height, self.edges())? };
        let first = |old: Axis, new: Axis| match old.ends {
            // So small a world is centred too.
            _ if old.patches <= 2 => new.first_patch(),
            [0.0, _] => 0.0,
            [_, 0.0] => 1.0 - new.length,
            _ => new.first_patch(),
        };
        Ok(centred.starting_at([first(self.x, centred.x), first(self.y, centred.y)]))
    }

    /// The same patches, with walls in each direction that is 1 or 2 patches long. A step across such a seam
    /// only leads to the patch itself, or to one that is its neighbour already.
    pub(super) fn without_short_seams(&self) -> Topology {
        let [x, y] = [self.x, self.y].map(|axis| {
            Axis::new(
                axis.first_patch(),
                axis.patches,
                if axis.patches <= 2 { Edges::Walls } else { axis.edges },
            )
        });
        Topology { x, y, z: self.z }
    }

    pub fn edges(&self) -> [Edges; 2] {
        [self.x.edges, self.y.edges]
    }

    #[inline(always)]
    pub fn has_box(&self) -> bool {
        self.x.edges == Edges::Box || self.y.edges == Edges::Box
    }

    /// How far a turtle gets along a direction. One that would leave a box takes only the whole steps that fit.
    #[inline]
    pub fn free_distance(&self, from: Point, direction: Point, distance: f64) -> f64 {
        let axes = [self.x, self.y];
        let stays_in = |axis: usize| {
            axes[axis].edges != Edges::Box
                || axes[axis].cycle().holds(from[axis] + distance * direction[axis])
        };
        if stays_in(0) && stays_in(1) {
            return distance;
        }
        let steps = |axis: usize| axes[axis].steps_to_side(from[axis], direction[axis] * distance.signum());
        steps(0).min(steps(1)).min(distance.abs().floor()).copysign(distance)
    }

    /// Whether it wraps either way.
    #[inline(always)]
    pub fn wraps(&self) -> bool {
        self.x.wraps() || self.y.wraps()
    }

    pub fn is_open(&self) -> bool {
        self.x.edges == Edges::Open
    }

    #[inline]
    pub fn patch_count(&self) -> usize {
        self.x.patches as usize * self.y.patches as usize
    }

    #[inline]
    pub fn wrap(&self, [x, y]: Point) -> Point {
        [self.x.wrap(x), self.y.wrap(y)]
    }

    #[inline(always)]
    pub fn confine(&self, [x, y]: Point) -> Point {
        [self.x.confine(x), self.y.confine(y)]
    }

    /// The shortest way between two wrapped points.
    #[inline(always)]
    pub fn offset(&self, from: Point, to: Point) -> Point {
        [self.x.offset(from[0], to[0]), self.y.offset(from[1], to[1])]
    }

    /// The same through the air.
    #[inline(always)]
    pub fn air_offset(&self, from: Location, to: Location) -> Location {
        [self.x.offset(from[0], to[0]), self.y.offset(from[1], to[1]), self.z.offset(from[2], to[2])]
    }

    /// Whether something within `reach` of a wrapped point may lie across a wrapped edge.
    #[inline(always)]
    pub fn meets_seam<const D: usize>(&self, point: [f64; D], reach: f64) -> bool {
        let near = |axis: Axis, at: f64| {
            axis.wraps() && (at - reach <= axis.low || at + reach >= axis.low + axis.length)
        };
        near(self.x, point[0]) || near(self.y, point[1]) || point.get(2).is_some_and(|&z| near(self.z, z))
    }

    /// The length of a way round the world along each of the first so many axes.
    #[inline(always)]
    pub fn laps<const D: usize>(&self) -> [f64; D] {
        array_of(|axis| [&self.x, &self.y, &self.z][axis].lap())
    }

    /// The square of the distance between two wrapped points, on the ground or in the air.
    #[inline(always)]
    pub fn square<const D: usize>(&self, from: [f64; D], to: [f64; D]) -> f64 {
        let [x, y] = self.offset([from[0], from[1]], [to[0], to[1]]);
        let level = x * x + y * y;
        if D == 2 {
            return level;
        }
        let z = self.z.offset(from[D - 1], to[D - 1]);
        level + z * z
    }

    /// The patch under a wrapped point. Patches are numbered in rows from the top.
    #[inline(always)]
    pub fn patch_at(&self, [x, y]: Point) -> Option<u32> {
        Some((self.y.patches - 1 - self.y.line(y)?) * self.x.patches + self.x.line(x)?)
    }

    /// The same as [`Topology::patch_at`], with `u32::MAX` for none, in a form that becomes vector code.
    #[inline(always)]
    pub fn patch_or_none(&self, [x, y]: Point) -> u32 {
        let column = round(x) - self.x.first_patch();
        let row = self.y.last_patch() - round(y);
        let patch =
            if (column >= 0.0) & (column < self.x.length) { row * self.x.length + column } else { -1.0 };
        whole_below(patch, self.x.length * self.y.length)
    }

    /// The same for some points.
    pub fn patches_or_none(self, xs: &[f64], ys: &[f64]) -> Vec<u32> {
        crate::maths::zip_columns(
            xs,
            ys,
            #[inline(always)]
            move |x, y| self.patch_or_none([x, y]),
        )
    }

    #[inline(always)]
    pub fn centre(&self, patch: u32) -> Point {
        self.centre_of(self.cell_of(patch))
    }

    /// The column and row of a patch.
    #[inline(always)]
    pub(super) fn cell_of(&self, patch: u32) -> [u32; 2] {
        let row = ((u128::from(self.x.reciprocal) * u128::from(2 * u64::from(patch))) >> 64) as u32;
        [patch - row * self.x.patches, row]
    }

    #[inline(always)]
    pub fn centre_of(&self, [column, row]: [u32; 2]) -> Point {
        [self.x.first_patch() + f64::from(column), self.y.last_patch() - f64::from(row)]
    }

    /// Adds, in order, the patches whose centres have a squared distance of at most `limit` from a wrapped point.
    pub fn patches_within(&self, point: Point, limit: f64, found: &mut Vec<u32>) {
        let radius = limit.max(0.0).sqrt();
        let lines = |axis: Axis, coordinate: f64| {
            let line = |coordinate: f64| (coordinate - axis.low).floor().clamp(-1e12, 1e12) as i64;
            axis.lines(line(coordinate - radius)..line(coordinate + radius) + 1)
        };
        let columns = lines(self.x, point[0]);
        for line in lines(self.y, point[1]).rev() {
            let row = (self.y.patches - 1 - line as u32) * self.x.patches;
            for column in columns.clone() {
                let centre = [self.x.first_patch() + column as f64, self.y.first_patch() + line as f64];
                if self.square(point, centre) <= limit {
                    found.push(row + column as u32);
                }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Radius {
    pub length: f64,
    /// The greatest squared distance within it.
    pub limit: f64,
}

impl Default for Radius {
    fn default() -> Radius {
        Radius::NONE
    }
}

impl Radius {
    pub const NONE: Radius = Radius { length: -1.0, limit: -1.0 };

    /// Working out the limit takes several roots, and one radius mostly follows itself.
    #[inline(always)]
    pub fn change_to(&mut self, length: f64) -> Radius {
        if length != self.length {
            std::hint::cold_path();
            *self = Radius { length, limit: square_limit(length) };
        }
        *self
    }
}

/// The largest square whose root is at most `radius`, so that comparing squares agrees with `distance`.
pub fn square_limit(radius: f64) -> f64 {
    if radius < 0.0 {
        return -1.0;
    }
    let mut square = (radius * radius).min(f64::MAX);
    while square.sqrt() > radius {
        square = square.next_down();
    }
    while square.next_up().sqrt() <= radius {
        square = square.next_up();
    }
    square
}

/// The point at a distance along a heading.
#[inline(always)]
pub fn ahead(from: Point, heading: f64, distance: f64) -> Point {
    along(from, sin_cos(heading).into(), distance)
}

#[inline(always)]
pub(super) fn along([x, y]: Point, [across, up]: Point, distance: f64) -> Point {
    [x + distance * across, y + distance * up]
}
