//! The kinds of agent, and what all of them have in common.
//!
//! The walker knows agents by kind and slot, and reaches them through [`Population`] and [`PerKind`]. So a new
//! kind is a variant here and a population in the world.

use super::{Point, Stream};
use crate::value::Selection;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Observer,
    Turtle,
    Patch,
    Link,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::Observer, Kind::Turtle, Kind::Patch, Kind::Link];

    /// Whether one may die while it is paused. Links never pause.
    pub fn is_mortal(self) -> bool {
        self == Kind::Turtle
    }

    /// One of this kind, as a message names it.
    pub fn described(self) -> &'static str {
        match self {
            Kind::Observer => "the observer",
            Kind::Turtle => "a turtle",
            Kind::Patch => "a patch",
            Kind::Link => "a link",
        }
    }
}

/// Something for each kind of agent.
#[derive(Clone, Copy, Default)]
pub struct PerKind<T>([T; Kind::ALL.len()]);

impl<T> Index<Kind> for PerKind<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, kind: Kind) -> &T {
        &self.0[kind as usize]
    }
}

impl<T> IndexMut<Kind> for PerKind<T> {
    fn index_mut(&mut self, kind: Kind) -> &mut T {
        &mut self.0[kind as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    pub kind: Kind,
    /// Its row in its population's columns.
    pub slot: u32,
}

impl Agent {
    pub const OBSERVER: Agent = Agent { kind: Kind::Observer, slot: 0 };
}

/// All agents of one kind. The defaults are for kinds that never die or turn.
pub trait Population {
    /// Where an agent stands.
    fn point(&self, slot: u32) -> Point;

    fn stream(&self, slot: u32) -> Stream;

    /// By slot.
    fn streams_mut(&mut self) -> &mut [Stream];

    fn streams(&self, slots: Selection) -> Vec<Stream> {
        slots.iter().map(|slot| self.stream(slot)).collect()
    }

    #[inline]
    fn heading(&self, _slot: u32) -> f64 {
        0.0
    }

    #[inline]
    fn is_alive(&self, _slot: u32) -> bool {
        true
    }

    /// A number that names an agent for as long as it lives, while its slot may change.
    #[inline]
    fn id(&self, slot: u32) -> u64 {
        slot.into()
    }

    /// The slot of a living agent.
    fn slot_by_id(&self, id: u64) -> Option<u32> {
        Some(id as u32)
    }

    /// What stays the same for as long as every id keeps its slot.
    fn census(&self) -> Census {
        Census::default()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Census {
    /// Grows whenever ids start again.
    pub generation: u64,
    pub deaths: u64,
    pub compactions: u64,
}

/// The one who makes and asks the others. It stands at the origin, facing up.
#[derive(Clone)]
pub struct Observer(pub(super) Stream);

impl Population for Observer {
    #[inline]
    fn point(&self, _: u32) -> Point {
        [0.0; 2]
    }

    #[inline]
    fn stream(&self, _: u32) -> Stream {
        self.0
    }

    #[inline]
    fn streams_mut(&mut self) -> &mut [Stream] {
        std::slice::from_mut(&mut self.0)
    }
}
