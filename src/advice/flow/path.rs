//! What is known at one place in the program, along the ways that lead there.

use super::facts::{Facts, Guard};
use crate::program::LocalId;
use crate::world::Variable;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Local(LocalId),
    Variable(Variable),
}

#[derive(Clone, Default)]
pub struct Path {
    /// Whether no way leads here, after `stop` or `die`.
    pub is_dead_end: bool,
    pub held: BTreeMap<Holder, Facts>,
    pub guards: BTreeSet<Guard>,
    /// The readings of variables that an agent may still go by. A move ends those of the patch underfoot.
    pub open: BTreeSet<usize>,
    /// The readings of other patches that have led a turtle to where it is.
    pub followed: BTreeSet<usize>,
    /// Whether a turtle's last move was a leap, so that it has its patch to itself.
    pub has_leapt: bool,
}

impl Path {
    pub fn dead_end() -> Path {
        Path { is_dead_end: true, ..Path::default() }
    }

    pub fn size(&self) -> usize {
        self.held.len() + self.guards.len() + self.open.len() + self.followed.len()
    }

    pub fn get(&self, holder: Holder) -> Facts {
        self.held.get(&holder).cloned().unwrap_or_default()
    }

    pub fn set(&mut self, holder: Holder, facts: Facts) {
        if facts.iter().next().is_some() {
            self.held.insert(holder, facts);
        } else {
            self.held.remove(&holder);
        }
    }

    /// Removes some of what is held, and gives it.
    pub fn take(&mut self, is_wanted: impl Fn(Holder) -> bool) -> BTreeMap<Holder, Facts> {
        self.held.extract_if(.., |holder, _| is_wanted(*holder)).collect()
    }

    /// Where two ways meet. A test counts only if both have passed it, so `if … [stop]` guards what follows.
    pub fn join(&mut self, other: Path) {
        if self.is_dead_end {
            *self = other;
        } else if !other.is_dead_end {
            for (holder, facts) in other.held {
                self.set(holder, self.get(holder).and(&facts));
            }
            self.guards.retain(|guard| other.guards.contains(guard));
            self.open.extend(other.open);
            self.followed.extend(other.followed);
            self.has_leapt |= other.has_leapt;
        }
    }
}
