//! One asker's members, in lists that are used again.
//!
//! A flocking rule asks five queries of one neighbourhood. So the last circle that was searched is kept, with
//! its members' offsets, until anyone moves, and a smaller circle is sifted from it and kept beside it.

use crate::world::index::Neighbours;
use crate::world::{Agent, Area, Kind, NONE, Radius, Set, World};

/// Whom an asker looks for in a circle.
#[derive(Clone, Copy)]
pub struct Sought {
    set: Set,
    skips_asker: bool,
    /// Those and the asker's kind, in the high half of a word.
    code: u64,
}

impl Sought {
    pub fn new(asker: Kind, set: Set, skips_asker: bool) -> Sought {
        let number = match set {
            Set::Turtles(breed) => u64::from(breed),
            Set::Patches | Set::Links(_) => 1 << 8,
        };
        Sought { set, skips_asker, code: (number << 16 | (asker as u64) << 8 | u64::from(skips_asker)) << 32 }
    }

    #[inline(always)]
    fn key(self, world: &World, asker: Agent) -> Key {
        Key { layout: world.turtles.layout, sought: self.code | u64::from(asker.slot) }
    }
}

/// All that the members of a circle depend on but its radius.
#[derive(Clone, Copy, Default, PartialEq)]
struct Key {
    layout: u64,
    sought: u64,
}

/// Its vectors keep their length from one use to the next, so that a search can write without growing them.
pub struct Members {
    slots: Vec<u32>,
    len: usize,
    /// From the asker, along x and y.
    offsets: [Vec<f64>; 2],
    has_offsets: bool,
    /// No member's squared distance is less.
    pub least_square: f64,
    /// Which of the pool's circles this is, if it is one.
    home: Option<bool>,
    key: Key,
    pub radius: Radius,
}

#[inline(always)]
fn with_len<T: Clone + Default>(items: &mut Vec<T>, len: usize) -> &mut [T] {
    #[cold]
    fn grow<T: Clone + Default>(items: &mut Vec<T>, len: usize) {
        items.resize(len, T::default());
    }
    if items.len() < len {
        grow(items, len);
    }
    &mut items[..len]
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

    /// Stale unless they were wanted.
    #[inline(always)]
    pub fn offsets(&self, axis: usize) -> &[f64] {
        &self.offsets[axis % 2][..self.len]
    }

    #[inline(always)]
    pub fn known_offsets(&self, axis: usize) -> Option<&[f64]> {
        self.offsets[axis % 2].get(..self.len).filter(|_| self.has_offsets)
    }

    /// The squared distances from the asker.
    #[inline(always)]
    pub fn squares(&self) -> impl Iterator<Item = f64> {
        self.offsets(0).iter().zip(self.offsets(1)).map(|(x, y)| x * x + y * y)
    }

    /// Places for so many members. [`Members::settle`] must follow.
    #[inline(always)]
    pub fn room(&mut self, most: usize) -> &mut [u32] {
        with_len(&mut self.slots, most)
    }

    /// Takes the first so many places as the members.
    #[inline(always)]
    pub fn settle(&mut self, len: usize) {
        self.len = len;
        self.has_offsets = false;
        self.least_square = 0.0;
    }

    /// Takes as the members those that a search adds to an empty vector.
    #[inline(always)]
    pub fn fill<T>(&mut self, search: impl FnOnce(&mut Vec<u32>) -> T) -> T {
        self.slots.clear();
        let result = search(&mut self.slots);
        self.settle(self.slots.len());
        result
    }

    /// Takes the marked members of another list.
    #[inline(always)]
    pub fn sift(&mut self, all: &Members, marks: impl Iterator<Item = bool>) {
        let room = self.room(all.len);
        let mut len = 0;
        for (&slot, mark) in all.slots().iter().zip(marks) {
            room[len] = slot;
            len += usize::from(mark);
        }
        self.settle(len);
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
        let [xs, ys] = &mut self.offsets;
        let offsets = with_len(xs, self.len).iter_mut().zip(with_len(ys, self.len));
        for ((x, y), &slot) in offsets.zip(&self.slots) {
            [*x, *y] = world.topology.offset(from, world.point(Agent { kind, slot }));
        }
        self.has_offsets = true;
    }

    #[inline(always)]
    fn search_circle(&mut self, world: &World, asker: Agent, sought: &Sought, radius: f64) {
        self.key = sought.key(world, asker);
        let radius = self.radius.change_to(radius);
        let skipped = if sought.skips_asker { asker.slot } else { NONE };
        if let (Set::Turtles(breed), Kind::Turtle) = (sought.set, asker.kind)
            && let centre = world.turtles.point(asker.slot)
            && let Some((roster, candidates)) = world.turtles.roster(breed, centre, radius.length)
        {
            let room = candidates.as_flattened().len();
            let [xs, ys] = &mut self.offsets;
            let mut found = Neighbours {
                slots: with_len(&mut self.slots, room),
                offsets: [with_len(xs, room), with_len(ys, room)],
                len: 0,
                least_square: f64::MAX,
            };
            roster.sift(candidates, centre, radius, skipped, &mut found);
            self.len = found.len;
            self.least_square = found.least_square;
            self.has_offsets = true;
        } else {
            self.search_without_offsets(world, asker, sought.set, skipped);
        }
    }

    #[inline(never)]
    fn search_without_offsets(&mut self, world: &World, asker: Agent, set: Set, skipped: u32) {
        let area = Area::Circle { centre: world.point(asker), radius: self.radius };
        self.fill(|slots| world.search(set, area, skipped, slots));
    }

    #[inline(never)]
    fn sift_circle(&mut self, wide: &mut Members, world: &World, asker: Agent, sought: Sought) {
        let limit = self.radius.limit;
        wide.want_offsets(world, sought.set.kind(), asker);
        self.sift(wide, wide.squares().map(|square| square <= limit));
    }
}

const WIDE: bool = false;
const NARROW: bool = true;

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
    columns: Vec<Vec<f64>>,
}

/// It holds nothing but room, so a copy starts empty.
impl Clone for Pool {
    fn clone(&self) -> Pool {
        Pool::default()
    }
}

impl Pool {
    /// A list to be filled.
    #[inline(always)]
    pub fn take(&mut self) -> Box<Members> {
        self.spare.pop().unwrap_or_else(Pool::new_members)
    }

    #[cold]
    fn new_members() -> Box<Members> {
        Box::new(Members {
            slots: Vec::new(),
            len: 0,
            offsets: Default::default(),
            has_offsets: false,
            least_square: 0.0,
            home: None,
            key: Key::default(),
            radius: Radius::NONE,
        })
    }

    #[inline(always)]
    pub fn put_back(&mut self, mut members: Box<Members>) {
        match members.home.map(|home| &mut self.circles[usize::from(home)]) {
            Some(home @ None) => *home = Some(members),
            _ => {
                members.home = None;
                self.spare.push(members);
            }
        }
    }

    /// An empty vector.
    #[inline(always)]
    pub fn column(&mut self) -> Vec<f64> {
        self.columns.pop().unwrap_or_default()
    }

    #[inline]
    pub fn put_back_column(&mut self, mut column: Vec<f64>) {
        column.clear();
        self.columns.push(column);
    }

    /// The last circle that was searched, if this asker did and nobody has moved since.
    #[inline(always)]
    pub fn wide_circle(&self, world: &World, asker: Agent, sought: &Sought) -> Option<&Members> {
        self.circles[usize::from(WIDE)].as_deref().filter(|kept| kept.key == sought.key(world, asker))
    }

    /// The part of it within a radius, if that has been sifted.
    pub fn narrow_circle(&self, wide: &Members, radius: f64) -> Option<&Members> {
        let narrow = self.circles[usize::from(NARROW)].as_deref();
        narrow.filter(|kept| kept.key == wide.key && kept.radius.length == radius)
    }

    /// How many are in a circle, which is then kept.
    #[inline(always)]
    pub fn count_in_circle(&mut self, world: &World, asker: Agent, sought: &Sought, radius: f64) -> usize {
        if let Some(wide) = &mut self.circles[usize::from(WIDE)]
            && wide.key != sought.key(world, asker)
        {
            wide.search_circle(world, asker, sought, radius);
            return wide.len;
        }
        self.count_in_kept(world, asker, sought, radius)
    }

    #[inline(never)]
    fn count_in_kept(&mut self, world: &World, asker: Agent, sought: &Sought, radius: f64) -> usize {
        let members = self.circle(world, asker, sought, radius);
        let count = members.len;
        self.put_back(members);
        count
    }

    /// The members of a circle, in order.
    #[inline(always)]
    pub fn circle(&mut self, world: &World, asker: Agent, sought: &Sought, radius: f64) -> Box<Members> {
        let key = sought.key(world, asker);
        for home in &mut self.circles {
            if let Some(kept) = home.take_if(|kept| kept.radius.length == radius && kept.key == key) {
                return kept;
            }
        }
        self.new_circle(world, asker, sought, radius)
    }

    #[inline(never)]
    fn new_circle(&mut self, world: &World, asker: Agent, sought: &Sought, radius: f64) -> Box<Members> {
        let key = sought.key(world, asker);
        let is_wider = |kept: &Members| kept.radius.length > radius && kept.key == key;
        let home =
            if self.circles[usize::from(WIDE)].as_deref().is_some_and(is_wider) { NARROW } else { WIDE };
        let mut members = self.circles[usize::from(home)].take().unwrap_or_else(|| self.take());
        members.home = Some(home);
        members.key = key;
        let limit = members.radius.change_to(radius).limit;
        match &mut self.circles[usize::from(WIDE)] {
            Some(wide) if wide.least_square > limit => members.settle(0),
            Some(wide) => members.sift_circle(wide, world, asker, *sought),
            None => members.search_circle(world, asker, sought, radius),
        }
        members
    }
}
