//! Readings of shared things, and what a value says about them.

use crate::diagnostic::Span;
use crate::program::LocalId;
use crate::turns::Turns;
use crate::world::{Breed, Variable};
use std::collections::BTreeSet;

/// A value that comes from more readings than this is about none of them in particular.
const MOST_FACTS: usize = 16;

/// One look at something that other agents can change.
pub struct SharedRead {
    pub span: Span,
    pub subject: Subject,
    pub moment: Moment,
    pub usage: Usage,
    /// The number that an `if` compares it with, and the block for when it is another.
    pub compared: Option<(f64, usize)>,
    /// The locals that said where to look.
    pub place: Vec<LocalId>,
    /// Whether the program has dealt with the contest, as by changing the thing in the same turn.
    pub is_settled: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Variable(Variable, Whose),
    Turtles(Breed, Spot),
}

/// Whose variable it is, as an agent of a group sees it.
#[derive(Clone, Copy, PartialEq)]
pub enum Whose {
    Own,
    Global,
    /// That of the patch under a turtle.
    Underfoot,
    /// That of one other agent.
    Other,
    /// Those of a query's members.
    Members,
}

/// Where turtles were looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Spot {
    /// Where a turtle of the group stands.
    Underfoot,
    /// On a patch of the group, by that patch.
    OwnPatch,
    /// On one other patch.
    Patch,
    Area,
}

/// The most that an agent has made of a reading.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Usage {
    Unused,
    /// It turns, moves or looks different for it.
    Steers,
    /// It sets a variable of the program's, or has a child.
    Keeps,
    /// It adds to a variable.
    Gains,
}

/// A group of more than one, and the turn within it if they go one at a time just now.
#[derive(Clone, Copy)]
pub struct Group {
    pub id: usize,
    pub turn: Option<usize>,
    /// The order in which it was asked.
    pub turns: Turns,
}

/// When something happens.
#[derive(Clone, Default)]
pub struct Moment {
    /// The group that the observer asked, then any that one of those asked, and so on.
    pub groups: Vec<Group>,
    pub command: usize,
}

impl Moment {
    /// Whether no other agent can have acted since `earlier`.
    pub fn is_in_turn_of(&self, earlier: &Moment) -> bool {
        let is_same = |(now, then): (&Group, &Group)| {
            now.id != then.id || (now.turn.is_some() && now.turn == then.turn)
        };
        self.groups.is_empty()
            || (self.is_in_ask_of(earlier) && self.groups.iter().zip(&earlier.groups).all(is_same))
    }

    /// Whether this is the test of a `-with` that chooses the group, which has the group's own id.
    pub fn is_choice(&self) -> bool {
        self.groups.first().is_some_and(|group| group.id == self.command)
    }

    pub fn is_in_ask_of(&self, earlier: &Moment) -> bool {
        self.groups.first().map(|group| group.id) == earlier.groups.first().map(|group| group.id)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    /// Its place among all readings.
    pub reading: usize,
    pub role: Role,
}

/// What a value is to a reading.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It is worked out from what was read.
    Derived,
    /// It is the number of the turtles that were found, a list of them, or one of them.
    Occupants,
    /// It has this truth value if there was room.
    RoomIf(bool),
    /// It lists free places for all to choose from.
    Places,
    /// It is, or leads to, a place that this agent found free.
    Free,
}

#[derive(Clone, Default)]
pub struct Facts(BTreeSet<Fact>);

impl Facts {
    pub fn iter(&self) -> impl Iterator<Item = Fact> + '_ {
        self.0.iter().copied()
    }

    /// The readings to which the value has this role.
    pub fn readings(&self, role: Role) -> impl Iterator<Item = usize> + '_ {
        self.iter().filter(move |fact| fact.role == role).map(|fact| fact.reading)
    }

    /// Gives each fact another role, or drops it.
    pub fn recast(&self, role: impl Fn(Role) -> Option<Role>) -> Facts {
        self.iter().filter_map(|fact| Some(Fact { role: role(fact.role)?, ..fact })).collect()
    }

    pub fn without(&self, other: &Facts) -> Facts {
        Facts(&self.0 - &other.0)
    }

    pub fn and(&self, other: &Facts) -> Facts {
        self.iter().chain(other.iter()).collect()
    }
}

impl FromIterator<Fact> for Facts {
    fn from_iter<I: IntoIterator<Item = Fact>>(facts: I) -> Facts {
        let all: BTreeSet<Fact> = facts.into_iter().collect();
        Facts(all.into_iter().rev().take(MOST_FACTS).collect())
    }
}

/// A test that a path has passed, and the block that it took: 0 for true, and 1 for false.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Guard {
    pub fact: Fact,
    pub block: usize,
}

impl Guard {
    /// Whether the test found room, if it looked for any.
    pub fn found_room(self) -> Option<bool> {
        if let Role::RoomIf(truth) = self.fact.role { Some(truth == (self.block == 0)) } else { None }
    }
}
