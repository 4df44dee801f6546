//! The links, as columns, and for each kind a [`Network`] that finds them by their ends.
//!
//! Links go in the order of kind, `end1` and `end2`, which the networks keep. Their slots are in no order, and
//! nothing that a program can see depends on them. So a dead link's slot is simply used again, once no group can
//! hold it.

mod adjacency;
mod cheapest;
mod finding;
mod network;
mod paths;
mod searches;

pub use network::Network;

use super::{LinkDeclaration, NONE, Point, Population, Stream};
use crate::value::{Column, Ids, Selection, Value};
use std::sync::Arc;

/// All links, or those of one kind. Kinds are numbered from 1.
pub type LinkKind = u8;
pub const EVERY_KIND: LinkKind = 0;

/// In place of a kind.
const DEAD: u8 = u8::MAX;

#[derive(Clone)]
pub struct Links {
    /// From the kind 1 on.
    networks: Vec<Network>,
    kinds: Vec<u8>,
    /// The slots of `end1` and `end2`.
    ends: Vec<[u32; 2]>,
    streams: Vec<Stream>,
    /// By variable.
    pub columns: Vec<Column>,
    /// What each variable of a new link starts as.
    pub(super) starts: Arc<[Value]>,
    /// The slots of the dead that a running group may still hold, and those that none can.
    dead: Vec<u32>,
    free: Vec<u32>,
    /// What the stream of the next new link branches from.
    pub(super) source: Stream,
    /// Grows whenever a link is made or removed.
    pub changes: u64,
    pub(super) deaths: u64,
}

impl Links {
    pub fn new(kinds: &[LinkDeclaration], starts: Arc<[Value]>, source: Stream) -> Links {
        Links {
            networks: kinds.iter().map(|kind| Network::new(kind.is_directed)).collect(),
            kinds: Vec::new(),
            ends: Vec::new(),
            streams: Vec::new(),
            columns: starts.iter().cloned().map(Column::One).collect(),
            starts,
            dead: Vec::new(),
            free: Vec::new(),
            source,
            changes: 0,
            deaths: 0,
        }
    }

    pub(super) fn clear(&mut self, kinds: &[LinkDeclaration], source: Stream) {
        let new = Links::new(kinds, self.starts.clone(), source);
        *self = Links { changes: self.changes + 1, deaths: self.deaths + 1, ..new };
    }

    /// Takes on the kinds of a new schema. The links of a kind that has changed its direction end.
    pub(super) fn redeclare(&mut self, kinds: &[LinkDeclaration]) {
        self.networks.resize_with(kinds.len(), Network::default);
        for (kind, declared) in (1..).zip(kinds) {
            if self.network(kind).is_directed != declared.is_directed {
                self.members(kind).all().iter().for_each(|slot| self.remove(slot));
                self.networks[usize::from(kind) - 1] = Network::new(declared.is_directed);
            }
        }
    }

    /// The number of slots, those of the dead included.
    #[inline]
    pub fn slots(&self) -> usize {
        self.kinds.len()
    }

    /// The kind that a number stands for.
    #[inline(always)]
    pub fn kind_named(&self, number: f64) -> Option<LinkKind> {
        let kind = number as u8;
        (f64::from(kind) == number && (1..=self.networks.len()).contains(&kind.into())).then_some(kind)
    }

    #[inline(always)]
    pub fn network(&self, kind: LinkKind) -> &Network {
        &self.networks[usize::from(kind) - 1]
    }

    /// The network of a kind, or all of them.
    fn networks(&self, kind: LinkKind) -> &[Network] {
        if kind == EVERY_KIND { &self.networks } else { std::slice::from_ref(self.network(kind)) }
    }

    pub fn count(&self, kind: LinkKind) -> usize {
        self.networks(kind).iter().map(|network| network.count).sum()
    }

    /// That of a living link.
    pub fn kind(&self, slot: u32) -> LinkKind {
        self.kinds[slot as usize]
    }

    #[inline(always)]
    pub fn ends(&self, slot: u32) -> [u32; 2] {
        self.ends[slot as usize]
    }

    /// Adds the slots of a kind, in the order of links.
    pub fn list(&self, kind: LinkKind, found: &mut Vec<u32>) {
        self.networks(kind).iter().for_each(|network| network.list(found));
    }

    /// The same, of those with a turtle at an end.
    pub fn list_at(&self, kind: LinkKind, turtle: u32, found: &mut Vec<u32>) {
        self.networks(kind).iter().for_each(|network| network.list_at(turtle, found));
    }

    pub fn members(&self, kind: LinkKind) -> Ids {
        let mut slots = Vec::new();
        self.list(kind, &mut slots);
        Ids::listed(slots)
    }

    /// The slot of the nth of [`Links::members`], without listing them.
    pub fn nth_member(&self, kind: LinkKind, mut rank: usize) -> u32 {
        for network in self.networks(kind) {
            if rank < network.count {
                return network.nth(rank);
            }
            rank -= network.count;
        }
        NONE
    }

    #[inline]
    pub fn set(&mut self, variable: u16, slot: u32, value: Value) {
        self.columns[usize::from(variable)].set(self.kinds.len(), slot, value);
    }

    /// There must be no such link yet.
    fn add(&mut self, kind: LinkKind, [from, to]: [u32; 2]) -> u32 {
        let ends = if self.network(kind).is_directed { [from, to] } else { [from.min(to), from.max(to)] };
        let slot = self.free.pop().unwrap_or_else(|| self.new_slot());
        let row = slot as usize;
        self.source.advance();
        self.kinds[row] = kind;
        self.ends[row] = ends;
        self.streams[row] = self.source.branch(0);
        for (first, column) in self.starts.iter().zip(&mut self.columns) {
            if !matches!(column, Column::One(only) if only == first) {
                column.set(self.kinds.len(), slot, first.clone());
            }
        }
        self.networks[usize::from(kind) - 1].insert(ends, slot);
        self.changes += 1;
        slot
    }

    fn new_slot(&mut self) -> u32 {
        if !self.kinds.is_empty() {
            self.columns.iter_mut().for_each(|column| column.duplicate(0));
        }
        self.kinds.push(DEAD);
        self.ends.push([0; 2]);
        self.streams.push(self.source);
        self.slots() as u32 - 1
    }

    pub fn remove(&mut self, slot: u32) {
        let kind = std::mem::replace(&mut self.kinds[slot as usize], DEAD);
        self.networks[usize::from(kind) - 1].remove(self.ends[slot as usize]);
        self.dead.push(slot);
        self.changes += 1;
        self.deaths += 1;
    }

    #[inline(never)]
    pub(super) fn remove_all_at(&mut self, turtle: u32) {
        let mut slots = Vec::new();
        self.list_at(EVERY_KIND, turtle, &mut slots);
        slots.into_iter().rev().for_each(|slot| self.remove(slot));
    }

    /// Frees the slots of the dead. No group may be running.
    #[inline(always)]
    pub(super) fn release(&mut self) {
        if !self.dead.is_empty() {
            self.release_dead();
        }
    }

    #[inline(never)]
    fn release_dead(&mut self) {
        for column in &mut self.columns {
            // Their lists and strings would still count against the limit on memory.
            if let Column::Values(values) = column {
                self.dead.iter().for_each(|&slot| values[slot as usize] = Value::ZERO);
            }
        }
        self.free.append(&mut self.dead);
    }

    /// For when only the `living` of so many turtles are kept.
    pub(super) fn renumber(&mut self, living: Selection, turtles: usize) {
        let mut new_slots = vec![NONE; turtles];
        (0..).zip(living.iter()).for_each(|(new, old)| new_slots[old as usize] = new);
        self.networks.iter_mut().for_each(|network| network.renumber(living, &new_slots));
        for (ends, _) in self.ends.iter_mut().zip(&self.kinds).filter(|link| *link.1 != DEAD) {
            *ends = ends.map(|end| new_slots[end as usize]);
        }
    }

    pub(super) fn restart_streams(&mut self, source: Stream) {
        self.source = source;
        for slot in self.members(EVERY_KIND).all().iter() {
            self.source.advance();
            self.streams[slot as usize] = self.source.branch(0);
        }
    }

    /// What a saved run needs beside each link's kind, ends, variables and stream: the source of streams.
    /// It names every field, so that a new one does not compile until someone has decided whether to save it.
    pub(super) fn saved_state(&self) -> Stream {
        let Links {
            source,
            // These are saved link by link.
            kinds: _,
            ends: _,
            columns: _,
            streams: _,
            // These follow from the rest, or only count changes for the sake of caches.
            networks: _,
            starts: _,
            dead: _,
            free: _,
            changes: _,
            deaths: _,
        } = self;
        *source
    }
}

impl Population for Links {
    /// A link sees the world as the observer does.
    #[inline]
    fn point(&self, _: u32) -> Point {
        [0.0; 2]
    }

    #[inline]
    fn stream(&self, slot: u32) -> Stream {
        self.streams[slot as usize]
    }

    #[inline]
    fn streams_mut(&mut self) -> &mut [Stream] {
        &mut self.streams
    }

    #[inline]
    fn is_alive(&self, slot: u32) -> bool {
        self.kinds[slot as usize] != DEAD
    }
}
