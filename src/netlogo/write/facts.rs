//! What the passes over a model have found out. All of it only grows, so the passes come to an end.

use super::types::Type;
use crate::diagnostic::Span;
use crate::netlogo::primitives::Callers;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A procedure, or an anonymous one by its place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Routine {
    Named(usize),
    Anonymous(Span),
    /// The code of the widgets that a run cannot do without, and that of all other buttons.
    Run,
    Buttons,
}

/// Something that holds values. It has one type: the union of all that is ever stored there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Variable(usize),
    Local(Span, usize),
    Input(Routine, usize),
    Output(Routine),
    /// The agents who run a routine, and those who asked them to.
    Runner(Routine),
    Asker(Routine),
    /// The names of the shapes that turtles get, and of the files that are opened.
    Shapes,
    Files,
    /// The breeds that living turtles change to.
    NewBreeds,
    /// The kinds of link that are made, and those that the nw extension is told to follow.
    LinkKinds,
    Network,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Calls(Routine, Routine),
    /// The routine changes more than its own locals.
    Changes(Routine),
    /// A reporter calls the routine, which therefore cannot pause.
    ServesReporter(Routine),
    /// The model tells the 0 that this variable starts with from `false`.
    IsTestedUnset(usize),
    IsRead(usize),
    /// A breed gets a default shape: a name, or none where code works it out.
    DefaultShape(usize, Option<String>),
    /// The model has this primitive.
    Uses(&'static str),
    /// A table or an array is changed in this place by the code at a byte, so that a copy of it would go stale.
    ChangesInPlace(Place, u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Variable(usize),
    Local(Span),
}

/// An anonymous procedure that is stored, and so becomes a procedure with a name.
#[derive(Clone)]
pub struct Lambda {
    pub name: String,
    /// How many locals it takes along.
    pub captures: usize,
    pub inputs: usize,
    pub reports: bool,
    pub stops: bool,
    pub callers: Callers,
}

#[derive(Default)]
pub struct Facts {
    types: HashMap<Holder, Type>,
    known: BTreeSet<Fact>,
    pub lambdas: BTreeMap<Span, Lambda>,
    pub has_grown: bool,
}

impl Facts {
    pub fn read(&self, holder: Holder) -> Type {
        self.types.get(&holder).cloned().unwrap_or_default()
    }

    pub fn store(&mut self, holder: Holder, stored: &Type) {
        let held = self.types.entry(holder).or_default();
        let grown = held.clone().or(stored);
        self.has_grown |= grown != *held;
        *held = grown;
    }

    pub fn learn(&mut self, fact: Fact) {
        self.has_grown |= self.known.insert(fact);
    }

    pub fn holds(&self, fact: Fact) -> bool {
        self.known.contains(&fact)
    }

    pub fn all(&self) -> impl Iterator<Item = &Fact> {
        self.known.iter()
    }

    /// Whether what a place holds may be changed in place once the code at a byte has run. A variable's may be at any time.
    pub fn is_changed_after(&self, place: Place, byte: u32) -> bool {
        let from = if matches!(place, Place::Local(_)) { byte } else { 0 };
        self.known
            .range(Fact::ChangesInPlace(place, from)..=Fact::ChangesInPlace(place, u32::MAX))
            .next()
            .is_some()
    }

    /// All routines that one leads to, itself included.
    pub fn reached_from(&self, root: Routine) -> BTreeSet<Routine> {
        let (mut reached, mut due) = (BTreeSet::from([root]), vec![root]);
        while let Some(caller) = due.pop() {
            for fact in self
                .known
                .range(Fact::Calls(caller, Routine::Named(0))..=Fact::Calls(caller, Routine::Buttons))
            {
                if let Fact::Calls(_, callee) = *fact
                    && reached.insert(callee)
                {
                    due.push(callee);
                }
            }
        }
        reached
    }
}
