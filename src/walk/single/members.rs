//! One asker's members, in lists that are used again.
//!
//! A flocking rule asks five queries of one neighbourhood. So the last circle that was searched is kept, with
//! its members' offsets, until anyone moves, and a smaller circle is sifted from it and kept beside it.

use super::kernel::{LANES, Lanes};
use crate::value::List;
use crate::world::index::{Neighbours, sort_slots};
use crate::world::{Agent, Area, EVERY_BREED, Kind, NONE, Radius, Set, World};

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
            Set::Patches => 1 << 8,
            Set::Links(_) => 1 << 9,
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

impl Key {
    /// All that the offsets of given members depend on.
    #[inline(always)]
    fn of_view(world: &World, asker: Agent) -> Key {
        Key { layout: world.turtles.layout, sought: (asker.kind as u64) << 32 | u64::from(asker.slot) }
    }
}

/// Its vectors keep their length from one use to the next, so that a search can write without growing them.
pub struct Members {
    slots: Vec<u32>,
    len: usize,
    /// Room for a search that adds to a vector.
    found: Vec<u32>,
    /// The list that named them, if they are kept for that.
    list: Option<List>,
    /// From the asker, along x, y and z. In a flat world the last is empty.
    offsets: [Vec<f64>; 3],
    has_offsets: bool,
    /// No member's squared distance is less.
    least_square: f64,
    /// Whether any has died since a local came to hold them.
    pub has_dead: bool,
    home: Home,
    key: Key,
    pub radius: Radius,
    /// Room for the inputs of a kernel that runs over them.
    inputs: Vec<Lanes>,
}

/// Where in the pool a list belongs.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Spare,
    Circle(bool),
    Listed,
    /// With the place on the stack of the local that holds it.
    Local(usize),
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
        self.has_dead = false;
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
        for ((x, y), &slot) in offsets.zip(&self.slots) {
            [*x, *y] = world.topology.offset(from, world.point(Agent { kind, slot }));
        }
        if world.topology.has_air() { with_len(zs, self.len).fill(0.0) } else { zs.clear() }
    }

    #[inline(always)]
    fn search_circle(&mut self, world: &World, asker: Agent, sought: &Sought, radius: f64) {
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
            self.has_dead = false;
            self.has_offsets = true;
        } else {
            self.search_without_offsets(world, asker, sought.set, skipped);
        }
    }

    #[inline(never)]
    fn search_without_offsets(&mut self, world: &World, asker: Agent, set: Set, skipped: u32) {
        let area = Area::within(set.seen_from(world.viewpoint(asker)), self.radius);
        self.fill(|slots| world.search(set, area, skipped, slots));
    }

    #[inline(never)]
    fn sift_circle(&mut self, wide: &mut Members, world: &World, asker: Agent, sought: Sought) {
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

/// The longest list whose members are kept.
const LONGEST_KEPT: usize = 1000;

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
    /// Those that the last list named.
    listed: Option<Box<Members>>,
    /// By place on the stack, the members that locals hold.
    held: Vec<Option<Box<Members>>>,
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
            found: Vec::new(),
            list: None,
            offsets: Default::default(),
            has_offsets: false,
            least_square: 0.0,
            has_dead: false,
            inputs: Vec::new(),
            home: Home::Spare,
            key: Key::default(),
            radius: Radius::NONE,
        })
    }

    #[inline(always)]
    pub fn put_back(&mut self, members: Box<Members>) {
        let home = match members.home {
            Home::Spare => return self.spare.push(members),
            Home::Circle(circle) => Some(&mut self.circles[usize::from(circle)]),
            Home::Listed => Some(&mut self.listed),
            Home::Local(place) => self.held.get_mut(place),
        };
        match home {
            Some(home @ None) => *home = Some(members),
            _ => self.make_spare(members),
        }
    }

    #[inline(never)]
    fn make_spare(&mut self, mut members: Box<Members>) {
        (members.home, members.list) = (Home::Spare, None);
        self.spare.push(members);
    }

    /// The same members in a list that has no other use.
    #[inline]
    pub fn own(&mut self, members: Box<Members>) -> Box<Members> {
        if members.home == Home::Spare {
            return members;
        }
        let mut copy = self.take();
        let len = members.len;
        copy.room(len).copy_from_slice(members.slots());
        copy.settle(len);
        (copy.has_offsets, copy.has_dead) = (members.has_offsets, members.has_dead);
        for (copy, offsets) in copy.offsets.iter_mut().zip(&members.offsets).filter(|_| members.has_offsets) {
            match offsets.get(..len).filter(|_| !offsets.is_empty()) {
                Some(offsets) => with_len(copy, len).copy_from_slice(offsets),
                None => copy.clear(),
            }
        }
        self.put_back(members);
        copy
    }

    /// Keeps what an asker has just found for the local at a place on the stack. With nothing, it only forgets the old.
    #[inline]
    pub fn hold(
        &mut self,
        place: usize,
        members: Option<Box<Members>>,
        world: &World,
        asker: Agent,
    ) -> Option<()> {
        if self.held.len() <= place {
            self.held.resize_with(place + 1, || None);
        }
        if let Some(old) = self.held[place].take() {
            self.make_spare(old);
        }
        let mut members = members?;
        (members.home, members.key) = (Home::Local(place), Key::of_view(world, asker));
        self.held[place] = Some(members);
        Some(())
    }

    #[inline(always)]
    pub fn held(&self, place: usize) -> Option<&Members> {
        self.held.get(place)?.as_deref()
    }

    /// The members of a local, as an asker sees them now.
    #[inline(always)]
    pub fn take_held(
        &mut self,
        place: usize,
        kind: Kind,
        world: &World,
        asker: Agent,
    ) -> Option<Box<Members>> {
        let mut members = self.held.get_mut(place)?.take()?;
        let key = Key::of_view(world, asker);
        if members.key != key {
            (members.key, members.has_offsets) = (key, false);
            members.has_dead = members.slots().iter().any(|&slot| !world.is_alive(Agent { kind, slot }));
        }
        Some(members)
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

    /// The members that a list names, in order. A rule that keeps its neighbours in a variable asks of them several times.
    pub fn listed(
        &mut self,
        world: &World,
        asker: Agent,
        sought: &Sought,
        list: List,
    ) -> Option<Box<Members>> {
        let key = sought.key(world, asker);
        let mut members = self.listed.take().unwrap_or_else(|| self.take());
        if members.key != key || members.list.as_ref().is_none_or(|kept| kept.address() != list.address()) {
            let skipped = if sought.skips_asker { asker.slot } else { NONE };
            members.fill(|slots| world.search_list(sought.set, &list, skipped, slots).ok())?;
            // The list stays alive while it is kept, and links change without a new layout.
            let is_worth_keeping = list.len() <= LONGEST_KEPT && sought.set.kind() != Kind::Link;
            (members.home, members.key, members.list) = (Home::Listed, key, is_worth_keeping.then_some(list));
        }
        Some(members)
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
        members.home = Home::Circle(home);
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
