//! One asker's members, in lists that are used again.
//!
//! A flocking rule asks five queries of one neighbourhood. So the last circle that was searched is kept, with
//! its members' offsets, until anyone moves, and a smaller circle is sifted from it and kept beside it.

use crate::value::indices_of_ones;
use crate::world::{Agent, Area, Kind, Point, Radius, Set, World};

/// Members whose block is worked out at once.
pub const LANES: usize = 8;

pub type Lanes = [f64; LANES];

/// One bit for each lane.
pub type Mask = u8;

/// All but the radius that the members of a circle round an asker depend on.
#[derive(Clone, Copy, PartialEq)]
pub struct Circle {
    pub asker: Agent,
    pub set: Set,
    pub skipped: u32,
    pub layout: u64,
}

pub struct Members {
    /// Once padded, they go on with copies of the last, which fail only where that one does.
    pub slots: Vec<u32>,
    len: usize,
    /// From the asker, by chunk. Empty until they are wanted.
    offsets: Vec<[Lanes; 2]>,
    /// Which of the pool's circles this is, if it is one.
    home: Option<(usize, Circle)>,
    pub radius: Radius,
}

/// As many members as there are lanes.
pub struct Chunk<'m> {
    pub slots: &'m [u32; LANES],
    /// Zero unless they were wanted.
    pub offsets: &'m [Lanes; 2],
    /// The lanes that are no padding.
    pub mask: Mask,
}

impl Members {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn slots(&self) -> &[u32] {
        &self.slots[..self.len]
    }

    pub fn slots_mut(&mut self) -> &mut [u32] {
        &mut self.slots[..self.len]
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.slots.clear();
        self.offsets.clear();
        self.home = None;
    }

    /// Must follow the adding of slots.
    #[inline(always)]
    pub fn pad(&mut self) {
        self.len = self.slots.len();
        self.slots.extend_from_slice(&[self.slots.last().copied().unwrap_or(0); LANES]);
    }

    /// Adds the marked members of another list's chunk.
    #[inline(always)]
    pub fn keep(&mut self, chunk: &Chunk, marks: Mask) {
        let marks = marks & chunk.mask;
        if marks != 0 {
            let len = self.slots.len() + marks.count_ones() as usize;
            self.slots
                .extend_from_slice(&indices_of_ones(marks).map(|lane| chunk.slots[lane as usize % LANES]));
            self.slots.truncate(len);
        }
    }

    #[inline(always)]
    pub fn chunks(&self) -> impl Iterator<Item = Chunk<'_>> {
        let all = &self.slots.as_chunks().0[..self.len.div_ceil(LANES)];
        all.iter().enumerate().map(|(index, slots)| {
            let mask = ((1u32 << (self.len - index * LANES).min(LANES)) - 1) as Mask;
            Chunk { slots, offsets: self.offsets.get(index).unwrap_or(&[[0.0; LANES]; 2]), mask }
        })
    }

    #[inline(always)]
    pub fn want_offsets(&mut self, world: &World, kind: Kind, from: Point) {
        if self.offsets.is_empty() && self.len > 0 {
            self.work_out_offsets(world, kind, from);
        }
    }

    fn work_out_offsets(&mut self, world: &World, kind: Kind, from: Point) {
        let axes = [world.topology.x, world.topology.y];
        for slots in &self.slots.as_chunks::<LANES>().0[..self.len.div_ceil(LANES)] {
            let points: [Lanes; 2] = match kind {
                Kind::Turtle => {
                    [&world.turtles.xs, &world.turtles.ys].map(|all| lanes(|lane| all[slots[lane] as usize]))
                }
                _ => {
                    let centres = slots.map(|slot| world.topology.centre(slot));
                    [0, 1].map(|axis| lanes(|lane| centres[lane][axis]))
                }
            };
            self.offsets
                .push([0, 1].map(|axis| lanes(|lane| axes[axis].offset(from[axis], points[axis][lane]))));
        }
    }
}

#[inline(always)]
pub fn lanes(lane: impl Fn(usize) -> f64) -> Lanes {
    let mut all = [0.0; LANES];
    for (index, each) in all.iter_mut().enumerate() {
        *each = lane(index);
    }
    all
}

#[inline(always)]
pub fn mask(lane: impl Fn(usize) -> bool) -> Mask {
    (0..LANES).fold(0, |mask, index| mask | Mask::from(lane(index)) << index)
}

const WIDE: usize = 0;
const NARROW: usize = 1;

/// A list is taken out while it is in use, so a query inside its block finds another.
#[derive(Default)]
pub struct Pool {
    circles: [Option<Box<Members>>; 2],
    #[expect(
        clippy::vec_box,
        reason = "a list goes in and out at every query, and a box is the least to move"
    )]
    spare: Vec<Box<Members>>,
    /// For the values of a block.
    pub numbers: Vec<Vec<f64>>,
}

impl Pool {
    /// An empty list.
    #[inline(always)]
    pub fn take(&mut self) -> Box<Members> {
        let mut members = self.spare.pop().unwrap_or_else(Pool::new_members);
        members.clear();
        members
    }

    #[cold]
    fn new_members() -> Box<Members> {
        Box::new(Members {
            slots: Vec::with_capacity(64),
            len: 0,
            offsets: Vec::new(),
            home: None,
            radius: Radius::NONE,
        })
    }

    #[inline(always)]
    pub fn put_back(&mut self, members: Box<Members>) {
        match members.home {
            Some((home, _)) if self.circles[home].is_none() => self.circles[home] = Some(members),
            _ => self.spare.push(members),
        }
    }

    /// The members of a circle, in order.
    #[inline(always)]
    pub fn circle(&mut self, world: &World, circle: Circle, radius: f64) -> Box<Members> {
        for home in [WIDE, NARROW] {
            let is_same =
                |kept: &mut Box<Members>| kept.radius.length == radius && kept.home == Some((home, circle));
            if let Some(kept) = self.circles[home].take_if(is_same) {
                return kept;
            }
        }
        self.new_circle(world, circle, radius)
    }

    #[inline(never)]
    fn new_circle(&mut self, world: &World, circle: Circle, radius: f64) -> Box<Members> {
        let is_wider = |kept: &Members| kept.radius.length > radius && kept.home == Some((WIDE, circle));
        let home = if self.circles[WIDE].as_deref().is_some_and(is_wider) { NARROW } else { WIDE };
        let mut members = self.circles[home].take().unwrap_or_else(|| self.take());
        members.clear();
        let radius = members.radius.change_to(radius);
        let centre = world.point(circle.asker);
        match &mut self.circles[WIDE] {
            Some(wide) => {
                wide.want_offsets(world, circle.set.kind(), centre);
                for chunk in wide.chunks() {
                    let [xs, ys] = chunk.offsets;
                    members
                        .keep(&chunk, mask(|lane| xs[lane] * xs[lane] + ys[lane] * ys[lane] <= radius.limit));
                }
            }
            None => {
                world.search(circle.set, Area::Circle { centre, radius }, circle.skipped, &mut members.slots)
            }
        }
        members.pad();
        members.home = Some((home, circle));
        members
    }
}
