//! One asker's members, in lists that are used again.
//!
//! A flocking rule asks five queries of one neighbourhood. So the last circle that was searched is kept, with
//! its members' offsets, until anyone moves, and a smaller circle is sifted from it and kept beside it.

use crate::value::indices_of_ones;
use crate::world::{Agent, Area, Kind, NONE, Point, Radius, Set, World};

/// Members whose block is worked out at once.
pub const LANES: usize = 8;

pub type Lanes = wide::f64x8;

/// One bit for each lane.
pub type Mask = u8;

/// Whom an asker looks for.
#[derive(Clone, Copy)]
pub struct Circle {
    pub asker: Agent,
    pub set: Set,
    pub skips_asker: bool,
}

/// All that the members of a circle depend on but its radius, in a form that is quick to compare.
type Key = [u64; 2];

impl Circle {
    #[inline(always)]
    fn key(self, world: &World) -> Key {
        let set = match self.set {
            Set::Turtles(breed) => u64::from(breed),
            Set::Patches => 1 << 8,
        };
        let rest = set << 16 | (self.asker.kind as u64) << 8 | u64::from(self.skips_asker);
        [world.turtles.layout, rest << 32 | u64::from(self.asker.slot)]
    }
}

/// Its vectors keep their length from one use to the next, so that a search can write without growing them.
pub struct Members {
    /// Past the members come copies of the last, which fail only where that one does.
    slots: Vec<u32>,
    len: usize,
    /// From the asker, and padded likewise. Never shorter than the slots.
    offsets: Vec<Point>,
    has_offsets: bool,
    /// Which of the pool's circles this is, if it is one.
    home: Option<usize>,
    key: Key,
    pub radius: Radius,
}

/// As many members as there are lanes.
pub struct Chunk<'m> {
    pub slots: &'m [u32; LANES],
    /// Stale unless they were wanted.
    pub offsets: &'m [Point; LANES],
    /// How many lanes are no padding.
    pub len: usize,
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

    /// Places for at least so many members. [`Members::settle`] must follow.
    #[inline(always)]
    pub fn room(&mut self, most: usize) -> &mut [u32] {
        if self.slots.len() < most + LANES {
            self.grow(most + LANES);
        }
        let end = self.slots.len() - LANES;
        &mut self.slots[..end]
    }

    #[inline(never)]
    fn grow(&mut self, len: usize) {
        self.slots.resize(len.max(self.slots.len()), 0);
        self.offsets.resize(self.slots.len().max(self.offsets.len()), [0.0; 2]);
    }

    /// Takes the first so many places as the members.
    #[inline(always)]
    pub fn settle(&mut self, len: usize) {
        let last = self.slots[len.saturating_sub(1)];
        self.slots[len..][..LANES].fill(last);
        self.len = len;
        self.has_offsets = false;
    }

    #[inline(always)]
    fn settle_offsets(&mut self) {
        let last = self.offsets[self.len.saturating_sub(1)];
        self.offsets[self.len..][..LANES].fill(last);
        self.has_offsets = true;
    }

    /// Takes as the members those that a search adds to an empty vector.
    #[inline(always)]
    pub fn fill<T>(&mut self, search: impl FnOnce(&mut Vec<u32>) -> T) -> T {
        self.slots.clear();
        let result = search(&mut self.slots);
        self.len = self.slots.len();
        self.slots.extend_from_slice(&[self.slots.last().copied().unwrap_or(0); LANES]);
        if self.offsets.len() < self.slots.len() {
            self.grow(0);
        }
        self.has_offsets = false;
        result
    }

    /// Takes the members of another list that `marks` picks from each chunk.
    #[inline(always)]
    pub fn sift(&mut self, all: &Members, mut marks: impl FnMut(&Chunk) -> Option<Mask>) -> Option<()> {
        let room = self.room(all.len + LANES);
        let mut len = 0;
        for chunk in all.chunks() {
            let marks = marks(&chunk)? & chunk.mask();
            if marks != 0 {
                for (place, lane) in room[len..][..LANES].iter_mut().zip(indices_of_ones(marks)) {
                    *place = chunk.slots[lane as usize % LANES];
                }
                len += marks.count_ones() as usize;
            }
        }
        self.settle(len);
        Some(())
    }

    #[inline(always)]
    pub fn chunks(&self) -> Chunks<'_> {
        Chunks { slots: &self.slots, offsets: &self.offsets, left: self.len }
    }

    #[inline(always)]
    pub fn want_offsets(&mut self, world: &World, kind: Kind, asker: Agent) {
        if !self.has_offsets {
            self.work_out_offsets(world, kind, asker);
        }
    }

    #[inline(never)]
    fn work_out_offsets(&mut self, world: &World, kind: Kind, asker: Agent) {
        let from = world.point(asker);
        for (offset, &slot) in self.offsets.iter_mut().zip(&self.slots[..self.len]) {
            *offset = world.topology.offset(from, world.point(Agent { kind, slot }));
        }
        self.settle_offsets();
    }

    #[inline(always)]
    fn search_circle(&mut self, world: &World, circle: Circle) {
        let centre = world.point(circle.asker);
        let radius = self.radius;
        let skipped = if circle.skips_asker { circle.asker.slot } else { NONE };
        if let Set::Turtles(breed) = circle.set
            && let Some((roster, candidates)) = world.turtles.roster(breed, centre, radius.length)
        {
            self.room(candidates.len());
            let slots = &mut self.slots[..candidates.len()];
            let offsets = &mut self.offsets[..candidates.len()];
            let len = roster
                .sift(candidates, centre, radius, skipped, slots, |place, offset| offsets[place] = offset);
            self.settle(len);
            return self.settle_offsets();
        }
        self.fill(|slots| world.search(circle.set, Area::Circle { centre, radius }, skipped, slots));
    }
}

pub struct Chunks<'m> {
    slots: &'m [u32],
    offsets: &'m [Point],
    left: usize,
}

impl<'m> Iterator for Chunks<'m> {
    type Item = Chunk<'m>;

    #[inline(always)]
    fn next(&mut self) -> Option<Chunk<'m>> {
        if self.left == 0 {
            return None;
        }
        let (slots, offsets);
        (slots, self.slots) = self.slots.split_first_chunk()?;
        (offsets, self.offsets) = self.offsets.split_first_chunk()?;
        let len = self.left.min(LANES);
        self.left -= len;
        Some(Chunk { slots, offsets, len })
    }
}

impl Chunk<'_> {
    #[inline(always)]
    pub fn mask(&self) -> Mask {
        ((1u32 << self.len) - 1) as Mask
    }

    /// All bits in the lanes that are no padding, and none in the others.
    #[inline(always)]
    pub fn real_lanes(&self) -> Lanes {
        lanes(|lane| lane as f64).simd_lt(Lanes::splat(f64::from(self.len as i32)))
    }

    #[inline(always)]
    pub fn offsets(&self, axis: usize) -> Lanes {
        lanes(|lane| self.offsets[lane][axis % 2])
    }

    /// The squared distances from the asker.
    #[inline(always)]
    pub fn squares(&self) -> Lanes {
        let xs = self.offsets(0);
        let ys = self.offsets(1);
        xs * xs + ys * ys
    }
}

#[inline(always)]
pub fn lanes(lane: impl Fn(usize) -> f64) -> Lanes {
    Lanes::from_array([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)])
}

/// The lanes in which a comparison holds.
#[inline(always)]
pub fn mask(comparison: Lanes) -> Mask {
    comparison.to_bitmask() as Mask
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
    /// A list to be filled.
    #[inline(always)]
    pub fn take(&mut self) -> Box<Members> {
        let Some(mut members) = self.spare.pop() else { return Pool::new_members() };
        members.home = None;
        members
    }

    #[cold]
    fn new_members() -> Box<Members> {
        Box::new(Members {
            slots: Vec::with_capacity(64),
            len: 0,
            offsets: Vec::new(),
            has_offsets: false,
            home: None,
            key: [0; 2],
            radius: Radius::NONE,
        })
    }

    #[inline(always)]
    pub fn put_back(&mut self, members: Box<Members>) {
        match members.home {
            Some(home) if self.circles[home].is_none() => self.circles[home] = Some(members),
            _ => self.spare.push(members),
        }
    }

    /// The members of a circle, in order.
    #[inline(always)]
    pub fn circle(&mut self, world: &World, circle: Circle, radius: f64) -> Box<Members> {
        let key = circle.key(world);
        for slot in &mut self.circles {
            if let Some(kept) = slot
                && kept.radius.length == radius
                && kept.key[0] == key[0]
                && kept.key[1] == key[1]
                && let Some(kept) = slot.take()
            {
                return kept;
            }
        }
        self.new_circle(world, circle, radius)
    }

    #[inline(never)]
    fn new_circle(&mut self, world: &World, circle: Circle, radius: f64) -> Box<Members> {
        let key = circle.key(world);
        let is_wider =
            |kept: &Members| kept.radius.length > radius && kept.key[0] == key[0] && kept.key[1] == key[1];
        let home = if self.circles[WIDE].as_deref().is_some_and(is_wider) { NARROW } else { WIDE };
        let mut members = self.circles[home].take().unwrap_or_else(|| self.take());
        let limit = members.radius.change_to(radius).limit;
        match &mut self.circles[WIDE] {
            Some(wide) => {
                wide.want_offsets(world, circle.set.kind(), circle.asker);
                members.sift(
                    wide,
                    #[inline(always)]
                    |chunk| Some(mask(chunk.squares().simd_le(Lanes::splat(limit)))),
                );
            }
            None => members.search_circle(world, circle),
        }
        members.home = Some(home);
        members.key = key;
        members
    }
}
