//! One asker's members, in lists that are used again.

use super::kernel::{LANES, Lanes};
use crate::world::index::{Neighbours, sort_slots};
use crate::world::stencil::Stencil;
use crate::world::{Agent, Area, EVERY_BREED, Kind, NONE, Radius, Set, Stream, World};

/// Whom an asker looks for in a circle.
#[derive(Clone, Copy, PartialEq)]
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
            Set::Patches => 1 << 8,
            Set::Links(_) => 1 << 9,
        };
        Sought { set, skips_asker, code: (number << 16 | (asker as u64) << 8 | u64::from(skips_asker)) << 32 }
    }

    #[inline(always)]
    pub(super) fn key(self, world: &World, asker: Agent) -> Key {
        Key { layout: world.turtles.layout, sought: self.code | u64::from(asker.slot) }
    }
}

/// All that the members of a circle depend on but its radius.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Key {
    layout: u64,
    sought: u64,
}

impl Key {
    /// All that the members of a list and their offsets depend on, given the kind of agent that it is taken to name.
    #[inline(always)]
    pub fn of_list(world: &World, asker: Agent, kind: Kind) -> Key {
        let sought = (kind as u64) << 40 | (asker.kind as u64) << 32 | u64::from(asker.slot);
        Key { layout: world.turtles.layout, sought }
    }
}

/// Its vectors keep their length from one use to the next, so that a search can write without growing them.
#[derive(Default)]
pub struct Members {
    slots: Vec<u32>,
    len: usize,
    /// Room for a search that adds to a vector.
    found: Vec<u32>,
    /// From the asker, along x, y and z. In a flat world the last is empty.
    offsets: [Vec<f64>; 3],
    pub has_offsets: bool,
    /// No member's squared distance is less.
    pub least_square: f64,
    pub home: Home,
    pub key: Key,
    pub radius: Radius,
    /// Room for the inputs of a kernel that runs over them.
    inputs: Vec<Lanes>,
    stencil: Stencil,
}

/// Where in the pool a list belongs.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Home {
    #[default]
    Spare,
    Circle(bool),
    /// With the number of the list that they were kept for.
    Listed(usize),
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

    /// Lets a kernel read whole chunks of a list that is not empty, and gives it room for so many inputs.
    #[inline(always)]
    pub fn pad(&mut self, inputs: usize, with_offsets: bool) -> &mut [Lanes] {
        let len = self.len;
        let slots = with_len(&mut self.slots, len + LANES);
        let last = slots[len - 1];
        slots[len..].fill(last);
        if with_offsets {
            self.offsets
                .iter_mut()
                .filter(|offsets| !offsets.is_empty())
                .for_each(|offsets| _ = with_len(offsets, len + LANES));
        }
        with_len(&mut self.inputs, inputs);
        &mut self.inputs
    }

    /// The slots, their offsets if those were wanted, and the room for inputs. The first two may be longer than the list.
    #[inline(always)]
    pub fn parts(&mut self) -> (&[u32], &[Vec<f64>; 3], &mut [Lanes]) {
        (&self.slots, &self.offsets, &mut self.inputs)
    }

    /// Stale unless they were wanted.
    #[inline(always)]
    pub fn offsets(&self, axis: usize) -> &[f64] {
        &self.offsets[axis][..self.len]
    }

    /// Puts the members in order.
    #[inline]
    pub fn sort(&mut self) {
        sort_slots(self.slots_mut());
    }

    /// Takes the members of another list in a random order, with their offsets.
    #[inline(always)]
    pub fn shuffle_from(&mut self, other: &Members, order: Stream) {
        self.found.clear();
        self.found.extend(0..other.len as u32);
        order.shuffle(&mut self.found);
        let len = other.len;
        self.settle(len);
        let (slots, places) =
            (with_len(&mut self.slots, len).iter_mut(), self.found.iter().map(|&place| place as usize));
        // Offsets through the air are worked out again.
        if !other.has_offsets || !other.offsets[2].is_empty() {
            return slots.zip(places).for_each(|(slot, place)| *slot = other.slots[place]);
        }
        let (from, [xs, ys, zs]) = ((other.slots(), other.offsets(0), other.offsets(1)), &mut self.offsets);
        for (((slot, x), y), place) in slots.zip(with_len(xs, len)).zip(with_len(ys, len)).zip(places) {
            (*slot, *x, *y) = (from.0[place], from.1[place], from.2[place]);
        }
        zs.clear();
        self.has_offsets = true;
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Members) {
        let len = other.len;
        self.room(len).copy_from_slice(other.slots());
        (self.len, self.has_offsets, self.least_square) = (len, other.has_offsets, other.least_square);
        for (into, from) in self.offsets.iter_mut().zip(&other.offsets).filter(|_| other.has_offsets) {
            if from.is_empty() { into.clear() } else { with_len(into, len).copy_from_slice(&from[..len]) }
        }
    }

    /// The squared distance from the asker to the member at each place.
    #[inline(always)]
    pub fn squares(&self) -> impl Fn(usize) -> f64 {
        let (xs, ys, zs) = (self.offsets(0), self.offsets(1), &self.offsets[2][..]);
        move |place| {
            let level = xs[place] * xs[place] + ys[place] * ys[place];
            zs.get(place).map_or(level, |z| level + z * z)
        }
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
        self.found.clear();
        let result = search(&mut self.found);
        let len = self.found.len();
        with_len(&mut self.slots, len).copy_from_slice(&self.found);
        self.settle(len);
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
        let [xs, ys, zs] = &mut self.offsets;
        self.has_offsets = true;
        if kind == Kind::Turtle && world.is_in_air(asker.kind, Set::Turtles(EVERY_BREED)) {
            let (from, [xs, ys, zs]) = (
                world.location(asker),
                [with_len(xs, self.len), with_len(ys, self.len), with_len(zs, self.len)],
            );
            for (place, &slot) in self.slots[..self.len].iter().enumerate() {
                [xs[place], ys[place], zs[place]] =
                    world.topology.air_offset(from, world.turtles.location(slot));
            }
            return;
        }
        let offsets = with_len(xs, self.len).iter_mut().zip(with_len(ys, self.len));
        let (topology, offsets) = (world.topology, offsets.zip(&self.slots));
        match kind {
            Kind::Turtle => offsets
                .for_each(|((x, y), &slot)| [*x, *y] = topology.offset(from, world.turtles.point(slot))),
            _ => offsets.for_each(|((x, y), &slot)| {
                [*x, *y] = topology.offset(from, world.point(Agent { kind, slot }))
            }),
        }
        if world.topology.has_air() { with_len(zs, self.len).fill(0.0) } else { zs.clear() }
    }

    #[inline(always)]
    pub fn search_circle(&mut self, world: &World, asker: Agent, sought: &Sought, radius: f64) {
        self.key = sought.key(world, asker);
        let radius = self.radius.change_to(radius);
        let skipped = if sought.skips_asker { asker.slot } else { NONE };
        if let (Set::Turtles(breed), Kind::Turtle) = (sought.set, asker.kind)
            && !world.topology.has_air()
            && let centre = world.turtles.point(asker.slot)
            && let Some((roster, candidates)) = world.turtles.roster(breed, centre, radius.length)
        {
            let room = candidates.as_flattened().len();
            let [xs, ys, zs] = &mut self.offsets;
            zs.clear();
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
        let area = Area::within(set.seen_from(world.viewpoint(asker)), self.radius);
        if let (Area::Circle { centre, radius }, Set::Patches) = (area, set)
            && world.shortcuts.index
            && let Some((corner, steps)) = self.stencil.place(&world.topology, centre, radius)
        {
            let (room, mut len) = (with_len(&mut self.slots, steps.len()), 0);
            for patch in steps.iter().map(|step| corner + step) {
                room[len] = patch;
                len += usize::from(patch != skipped);
            }
            return self.settle(len);
        }
        self.fill(|slots| world.search(set, area, skipped, slots));
    }

    #[inline(never)]
    pub fn sift_circle(&mut self, wide: &mut Members, world: &World, asker: Agent, sought: Sought) {
        let limit = self.radius.limit;
        wide.want_offsets(world, sought.set.kind(), asker);
        if wide.offsets[2].is_empty() {
            let offsets = wide.offsets(0).iter().zip(wide.offsets(1));
            return self.sift(wide, offsets.map(|(x, y)| x * x + y * y <= limit));
        }
        let square = wide.squares();
        self.sift(wide, (0..wide.len).map(|place| square(place) <= limit));
    }
}
