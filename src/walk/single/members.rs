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
    pub layout: u64,
    pub asker: Agent,
    pub set: Set,
    pub skipped: u32,
}

/// Its vectors keep their length from one use to the next, so that a search can write without growing them.
pub struct Members {
    /// Past the members come copies of the last, which fail only where that one does.
    slots: Vec<u32>,
    len: usize,
    /// From the asker, and padded likewise.
    offsets: Vec<Point>,
    has_offsets: bool,
    /// Which of the pool's circles this is, if it is one.
    home: Option<(usize, Circle)>,
    pub radius: Radius,
}

/// As many members as there are lanes.
pub struct Chunk<'m> {
    pub slots: &'m [u32; LANES],
    /// Stale unless they were wanted.
    pub offsets: &'m [Point; LANES],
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

    /// Places for at least so many members. [`Members::settle`] must follow.
    #[inline(always)]
    pub fn room(&mut self, most: usize) -> &mut [u32] {
        if self.slots.len().min(self.offsets.len()) < most + LANES {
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
            let marks = marks(&chunk)? & chunk.mask;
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
    pub fn want_offsets(&mut self, world: &World, kind: Kind, from: Point) {
        if !self.has_offsets {
            self.work_out_offsets(world, kind, from);
        }
    }

    #[inline(never)]
    fn work_out_offsets(&mut self, world: &World, kind: Kind, from: Point) {
        for (offset, &slot) in self.offsets.iter_mut().zip(&self.slots[..self.len]) {
            *offset = world.topology.offset(from, world.point(Agent { kind, slot }));
        }
        self.settle_offsets();
    }

    #[inline(always)]
    fn search_circle(&mut self, world: &World, circle: Circle, centre: Point) {
        let radius = self.radius;
        if let Set::Turtles(breed) = circle.set
            && let Some((roster, candidates)) = world.turtles.roster(breed, centre, radius.length)
        {
            self.room(candidates.len());
            let slots = &mut self.slots[..candidates.len()];
            let offsets = &mut self.offsets[..candidates.len()];
            let len = roster.sift(candidates, centre, radius, circle.skipped, slots, |place, offset| {
                offsets[place] = offset
            });
            self.settle(len);
            return self.settle_offsets();
        }
        self.fill(|slots| world.search(circle.set, Area::Circle { centre, radius }, circle.skipped, slots));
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
        Some(Chunk { slots, offsets, mask: ((1u32 << len) - 1) as Mask })
    }
}

impl Chunk<'_> {
    /// The squared distances from the asker.
    #[inline(always)]
    pub fn squares(&self) -> Lanes {
        lanes(|lane| {
            self.offsets[lane][0] * self.offsets[lane][0] + self.offsets[lane][1] * self.offsets[lane][1]
        })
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
    let mut mask = 0;
    for index in 0..LANES {
        mask |= Mask::from(lane(index)) << index;
    }
    mask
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
        for slot in &mut self.circles {
            if let Some(kept) = slot
                && kept.radius.length == radius
                && matches!(kept.home, Some((_, its)) if its == circle)
                && let Some(kept) = slot.take()
            {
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
        let limit = members.radius.change_to(radius).limit;
        let centre = world.point(circle.asker);
        match &mut self.circles[WIDE] {
            Some(wide) => {
                wide.want_offsets(world, circle.set.kind(), centre);
                members.sift(
                    wide,
                    #[inline(always)]
                    |chunk| {
                        let squares = chunk.squares();
                        Some(mask(|lane| squares[lane] <= limit))
                    },
                );
            }
            None => members.search_circle(world, circle, centre),
        }
        members.home = Some((home, circle));
        members
    }
}
