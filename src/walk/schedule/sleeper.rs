//! A paused group between rounds, while others die and slots change.

use super::Position;
use crate::program::Body;
use crate::turns::Turns;
use crate::value::{Ids, Selection};
use crate::world::{Agent, Census, Kind, World};
use std::sync::Arc;

/// How a group came to run its block. A child can be paused in both ways at once, and then its birth goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Nobody waits for it.
    Child,
    Awaited,
}

/// Where and how a group began.
#[derive(Clone)]
pub struct Origin {
    /// The line, asked block or birth that its position starts in.
    pub root: Arc<Body>,
    pub role: Role,
    pub turns: Turns,
}

/// A paused group whose position is complete.
#[derive(Clone)]
pub struct Sleeper {
    pub rounds: u64,
    pub origin: Origin,
    pub kind: Kind,
    pub slots: Ids,
    pub position: Position,
    /// For finding mortal agents again after deaths have changed their slots.
    ids: Vec<u64>,
    generation: u64,
    /// That at which all the slots were right and alive, if there was one.
    census: Option<Census>,
}

impl Sleeper {
    pub fn new(
        world: &World,
        rounds: u64,
        origin: Origin,
        kind: Kind,
        slots: Ids,
        position: Position,
    ) -> Sleeper {
        let mut sleeper =
            Sleeper { rounds, origin, kind, slots, position, ids: Vec::new(), generation: 0, census: None };
        sleeper.take_census(world);
        sleeper
    }

    fn take_census(&mut self, world: &World) {
        let census = world.population(self.kind).census();
        let mortal = if self.kind.is_mortal() { self.slots.all() } else { Selection::first_n(0) };
        let agents = || mortal.iter().map(|slot| Agent { kind: self.kind, slot });
        self.ids = agents().map(|agent| world.id(agent)).collect();
        self.generation = census.generation;
        // Some may have been killed since they paused.
        self.census = agents().all(|agent| world.is_alive(agent)).then_some(census);
    }

    pub fn is_awaited(&self) -> bool {
        self.origin.role == Role::Awaited
    }

    /// The rows of the living, and their present slots.
    fn living<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (u32, u32)> {
        let population = world.population(self.kind);
        let ids = if self.generation == population.census().generation { &self.ids[..] } else { &[] };
        (0..).zip(ids).filter_map(|(row, &id)| Some((row, population.slot_by_id(id)?)))
    }

    pub fn is_alive(&self, world: &World) -> bool {
        if self.kind.is_mortal() {
            self.living(world).next().is_some()
        } else {
            self.generation == world.population(self.kind).census().generation
        }
    }

    /// Drops the dead, and finds the slots of the living.
    pub fn refresh(&mut self, world: &World) {
        if self.census != Some(world.population(self.kind).census()) {
            let (rows, slots): (Vec<u32>, Vec<u32>) = self.living(world).unzip();
            self.reorder(&rows, slots, world);
        }
    }

    fn reorder(&mut self, rows: &[u32], slots: Vec<u32>, world: &World) {
        self.position.columns().for_each(|column| *column = column.gather(Selection::List(rows)));
        self.slots = Ids::ascending(slots);
        self.take_census(world);
    }

    /// Turtles go before patches, and groups by their lowest slot.
    pub fn order(&self) -> (Kind, u32, Role) {
        (self.kind, self.slots.all().get(0), self.origin.role)
    }

    /// Only equality means anything here, since it rests on an address.
    fn spot(&self) -> (*const Body, u8, &[u32]) {
        (Arc::as_ptr(&self.origin.root), self.origin.turns as u8, &self.position.ways)
    }

    /// Takes in the agents of others at the same position.
    fn absorb(&mut self, others: Vec<Sleeper>, world: &World) {
        let mut slots: Vec<u32> = self.slots.all().iter().collect();
        for mut other in others {
            for (into, from) in self.position.columns().zip(other.position.columns()) {
                into.append(slots.len(), other.slots.len(), std::mem::take(from));
            }
            slots.extend(other.slots.all().iter());
        }
        let mut rows: Vec<u32> = (0..slots.len() as u32).collect();
        rows.sort_by_key(|&row| slots[row as usize]);
        self.reorder(&rows, Selection::List(&rows).gather(&slots), world);
    }
}

/// Makes one group of all that have equal positions.
pub fn merged(mut sleepers: Vec<Sleeper>, world: &World) -> Vec<Sleeper> {
    sleepers.sort_by(|a, b| a.spot().cmp(&b.spot()));
    let mut groups = Vec::new();
    let mut sleepers = sleepers.into_iter().peekable();
    while let Some(mut group) = sleepers.next() {
        let others: Vec<_> =
            std::iter::from_fn(|| sleepers.next_if(|next| next.spot() == group.spot())).collect();
        if !others.is_empty() {
            group.absorb(others, world);
        }
        groups.push(group);
    }
    groups
}
