//! The lists of members that the single walker uses again, and those that it keeps.
//!
//! A flocking rule asks five queries of one neighbourhood. So the last circle that was searched is kept, with
//! its members' offsets, until anyone moves, and a smaller circle is sifted from it and kept beside it. The members of
//! the last list that was made or read are kept in the same way.

use super::kernel::Lanes;
use super::members::{Home, Key, Members, Sought};
use crate::value::{List, Value};
use crate::world::index::Seen;
use crate::world::{Agent, EVERY_BREED, Kind, NONE, Radius, Set, Stream, World};

/// The longest list whose members are kept.
const LONGEST_KEPT: usize = 1000;

const WIDE: bool = false;
const NARROW: bool = true;

/// Empty vectors that have room.
pub struct Spares<T>(Vec<Vec<T>>);

impl<T> Default for Spares<T> {
    fn default() -> Spares<T> {
        Spares(Vec::new())
    }
}

impl<T> Spares<T> {
    #[inline(always)]
    pub fn take(&mut self) -> Vec<T> {
        self.0.pop().unwrap_or_default()
    }

    #[inline]
    pub fn put_back(&mut self, mut items: Vec<T>) {
        items.clear();
        self.0.push(items);
    }
}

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
    /// That list, and whether it is known to name just those members, in their order.
    list: Option<(List, bool)>,
    /// How many lists have been kept. The members of an earlier one may still be in use, and must not pass for these.
    lists_kept: usize,
    /// For the values of blocks.
    pub numbers: Spares<f64>,
    pub lanes: Vec<Lanes>,
    pub values: Spares<Value>,
    /// The last distance that a test has compared with.
    pub bound: Radius,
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
        self.spare.pop().unwrap_or_default()
    }

    #[inline(always)]
    pub fn put_back(&mut self, members: Box<Members>) {
        let home = match members.home {
            Home::Spare => return self.spare.push(members),
            Home::Circle(circle) => Some(&mut self.circles[usize::from(circle)]),
            Home::Listed(number) => Some(&mut self.listed).filter(|_| number == self.lists_kept),
        };
        match home {
            Some(home @ None) => *home = Some(members),
            _ => self.make_spare(members),
        }
    }

    #[inline(never)]
    fn make_spare(&mut self, mut members: Box<Members>) {
        members.home = Home::Spare;
        self.spare.push(members);
    }

    /// The same members in a list that has no other use.
    #[inline]
    pub fn own(&mut self, members: Box<Members>) -> Box<Members> {
        if members.home == Home::Spare {
            return members;
        }
        let mut copy = self.take();
        copy.copy_from(&members);
        self.put_back(members);
        copy
    }

    /// The same members in another list, in a random order.
    #[inline]
    pub fn shuffled(&mut self, members: Box<Members>, order: Stream) -> Box<Members> {
        let mut shuffled = self.take();
        shuffled.shuffle_from(&members, order);
        self.put_back(members);
        shuffled
    }

    /// Whether the members of a list are kept as an asker sees them now.
    #[inline(always)]
    pub fn knows(&self, list: &List, must_be_exact: bool, kind: Kind, world: &World, asker: Agent) -> bool {
        let (Some((kept, is_exact)), Some(members)) = (&self.list, &self.listed) else { return false };
        members.key == Key::of_list(world, asker, kind)
            && kept.is_clone_of(list)
            && (*is_exact || !must_be_exact)
    }

    /// For a list that it [`knows`](Pool::knows).
    #[inline(always)]
    pub fn take_listed(&mut self) -> Option<Box<Members>> {
        self.listed.take()
    }

    /// Keeps the members of a list. A rule that has its neighbours in a variable asks of them several times.
    #[inline]
    pub fn remember(
        &mut self,
        list: List,
        is_exact: bool,
        mut members: Box<Members>,
        key: Key,
    ) -> Box<Members> {
        if let Some(old) = self.listed.take() {
            self.make_spare(old);
        }
        // The list stays alive while it is kept.
        self.list = (list.len() <= LONGEST_KEPT).then_some((list, is_exact));
        self.lists_kept += 1;
        (members.home, members.key) = (Home::Listed(self.lists_kept), key);
        members
    }

    /// The living turtles or the patches that a list names, in order. None if it `must_be_exact`, and is not.
    #[inline(never)]
    pub fn read(
        &mut self,
        list: List,
        must_be_exact: bool,
        kind: Kind,
        world: &World,
        asker: Agent,
    ) -> Option<Box<Members>> {
        if self.knows(&list, must_be_exact, kind, world, asker) {
            return self.take_listed();
        }
        let set = if kind == Kind::Patch { Set::Patches } else { Set::Turtles(EVERY_BREED) };
        let mut members = self.take();
        let is_read = members.fill(|slots| world.search_list(set, &list, NONE, slots).is_ok());
        let is_exact = must_be_exact
            && members.len() == list.len()
            && list.iter().zip(members.slots()).all(|(item, &slot)| *item == world.name(kind, slot));
        if !is_read || is_exact != must_be_exact {
            self.put_back(members);
            return None;
        }
        Some(self.remember(list, is_exact, members, Key::of_list(world, asker, kind)))
    }

    /// Keeps a circle that a crowd's search has found.
    #[inline(always)]
    pub fn offer_circle(&mut self, world: &World, asker: Agent, sought: &Sought, radius: f64, seen: Seen) {
        let members = self.circles[usize::from(WIDE)].get_or_insert_default();
        (members.home, members.key) = (Home::Circle(WIDE), sought.key(world, asker));
        members.radius.change_to(radius);
        let len = seen.write(members.room(seen.room()));
        members.settle(len);
    }

    /// Whether a wider circle is kept, and shows that nobody is within a radius.
    #[inline(always)]
    pub fn is_known_empty(&self, world: &World, asker: Agent, sought: &Sought, radius: f64) -> bool {
        // This is a little more than any square whose root is within the radius.
        let limit = radius * radius * (1.0 + 1e-15) + f64::MIN_POSITIVE;
        self.circles[usize::from(WIDE)].as_deref().is_some_and(|wide| {
            wide.least_square > limit && wide.radius.length >= radius && wide.key == sought.key(world, asker)
        })
    }

    /// How many are in a circle, which is then kept.
    #[inline(always)]
    pub fn count_in_circle(&mut self, world: &World, asker: Agent, sought: &Sought, radius: f64) -> usize {
        if let Some(wide) = &mut self.circles[usize::from(WIDE)]
            && wide.key != sought.key(world, asker)
        {
            wide.search_circle(world, asker, sought, radius);
            return wide.len();
        }
        self.count_in_kept(world, asker, sought, radius)
    }

    #[inline(never)]
    fn count_in_kept(&mut self, world: &World, asker: Agent, sought: &Sought, radius: f64) -> usize {
        let members = self.circle(world, asker, sought, radius);
        let count = members.len();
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
