//! Remembering a query of everyone from turn to turn.
//!
//! `average-of-turtles [energy]` in every turn would be quadratic. So what it came to is kept until something
//! that it reads has changed. The world counts moves, turns, births and deaths itself. Of variables the single
//! walker tells after each command, so answers are recalled only while that walker is the one who asks.

use super::Asking;
use super::shared::Shared;
use crate::diagnostic::Span;
use crate::program::{Command, CommandKind, Each, Expr};
use crate::value::Value;
use crate::walk::{Evaluator, Flow};
use crate::words::{Effect, State};
use crate::world::variables::{BREED, HEADING, PITCH};
use crate::world::{Kind, Variable, World};
use std::any::Any;
use std::sync::Arc;

/// One query takes an entry for each set of values that its askers' locals have.
const MOST_ENTRIES: usize = 32;

/// A set of variables, in which some share a bit. That can only make an answer be forgotten too soon.
#[derive(Clone, Copy, Default)]
pub struct Variables(u64);

impl Variables {
    pub const ALL: Variables = Variables(u64::MAX);

    pub fn one(variable: Variable) -> Variables {
        Variables(match variable {
            Variable::Turtle(number) => 1 << (number % 28),
            Variable::Patch(number) | Variable::Link(number) => 1 << (28 + number % 12),
            Variable::Global(number) => 1 << (40 + number % 24),
        })
    }

    #[inline(always)]
    pub fn add(&mut self, more: Variables) {
        self.0 |= more.0;
    }

    /// What a command changes by itself, apart from the commands that it leads to.
    pub fn changed_by(command: &Command, kind: Kind) -> Variables {
        let mut changed = Variables::default();
        match &command.kind {
            CommandKind::Set { access, .. } => changed.add(Variables::one(access.variable)),
            // The observer's words take no turns, and so do not say what they change.
            CommandKind::Act { .. } if kind == Kind::Observer => changed = Variables::ALL,
            CommandKind::Act { word, .. } => {
                for effect in word.effects {
                    if let Effect::ChangesOwn(variable) | Effect::ChangesShared(State::Variable(variable)) =
                        effect
                    {
                        changed.add(Variables::one(*variable));
                    }
                }
            }
            _ => {}
        }
        changed
    }
}

/// What an answer depends on, in the terms in which changes are noticed.
#[derive(Default)]
struct Reads {
    variables: Variables,
    population: bool,
    links: bool,
    places: bool,
    headings: bool,
}

impl Reads {
    /// Gives none if one of the states can change unnoticed.
    fn of(states: impl Iterator<Item = State>) -> Option<Reads> {
        // It has to be forgotten when all may have changed, even if it reads no variable.
        let mut reads = Reads { variables: Variables::one(Variable::Turtle(BREED)), ..Reads::default() };
        for state in states {
            match state {
                State::Variable(variable) => {
                    reads.variables.add(Variables::one(variable));
                    // A turtle's variables come and go with it.
                    reads.population |= matches!(variable, Variable::Turtle(_));
                    reads.places |= variable.is_coordinate();
                    reads.headings |= matches!(variable, Variable::Turtle(HEADING | PITCH));
                }
                State::Population => reads.population = true,
                State::Links => reads.links = true,
                // Locals are a part of an entry's key. A new step and the observer's words forget all entries.
                State::Local(_) | State::World => {}
                State::Grabs | State::Output | State::Outside | State::Other => return None,
            }
        }
        Some(reads)
    }

    /// What changes when any of it does, but for the variables.
    fn stamp(&self, world: &World) -> [u64; 4] {
        let turtles = &world.turtles;
        [
            (self.population, turtles.enrolments),
            (self.links, world.links.changes),
            (self.places, turtles.layout),
            (self.headings, turtles.turns),
        ]
        .map(|(is_read, count)| if is_read { count } else { 0 })
    }
}

struct Remembered {
    query: Span,
    locals: Vec<Value>,
    reads: Reads,
    stamp: [u64; 4],
    answer: Arc<dyn Any + Send + Sync>,
}

#[derive(Default)]
pub struct Memory {
    /// Whether all changes since the entries were made have been told.
    pub is_trusted: bool,
    /// Since the last recall.
    pub changed: Variables,
    entries: Vec<Remembered>,
}

impl Evaluator<'_, '_> {
    pub(super) fn remembers(&self, asking: &Asking) -> bool {
        self.world.shortcuts.memory && self.machine.memory.is_trusted && asking.len() == 1
    }

    /// What some of the blocks of one asker's query have come to, from `work` if that is not known.
    pub(super) fn recall(
        &mut self,
        asking: &Asking,
        blocks: [Option<&Expr>; 2],
        locals: Vec<Value>,
        work: impl FnOnce(&mut Self) -> Flow<Shared>,
    ) -> Flow<Arc<Shared>> {
        let query = asking.query;
        let of_blocks =
            blocks.iter().zip(&query.reads).filter(|(block, _)| block.is_some()).flat_map(|(_, reads)| reads);
        let reads = query.name.effects().filter_map(Effect::read).chain(of_blocks.copied());
        self.remembered(asking.span, locals, reads, work)
    }

    /// What the block of a word such as `pick-by` has come to for a list. `given` has that list, and the locals that it reads.
    pub fn recall_for_items<T: Any + Send + Sync>(
        &mut self,
        span: Span,
        each: &Each,
        given: Vec<Value>,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<Arc<T>> {
        if !self.machine.memory.is_trusted {
            return work(self).map(Arc::new);
        }
        self.remembered(span, given, each.reads.iter().copied(), work)
    }

    /// The work must draw no random numbers, and depend only on `locals` and `reads`.
    fn remembered<T: Any + Send + Sync>(
        &mut self,
        span: Span,
        locals: Vec<Value>,
        reads: impl Iterator<Item = State>,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<Arc<T>> {
        let world = self.world;
        let Memory { changed, entries, .. } = &mut self.machine.memory;
        let changed = std::mem::take(changed);
        entries.retain(|entry| {
            entry.reads.variables.0 & changed.0 == 0 && entry.reads.stamp(world) == entry.stamp
        });
        if let Some(entry) = entries.iter().find(|entry| entry.query == span && entry.locals == locals)
            && let Ok(answer) = entry.answer.clone().downcast()
        {
            return Ok(answer);
        }
        let answer = Arc::new(work(self)?);
        if let Some(reads) = Reads::of(reads) {
            let entries = &mut self.machine.memory.entries;
            if entries.len() == MOST_ENTRIES {
                entries.remove(0);
            }
            let stamp = reads.stamp(world);
            entries.push(Remembered { query: span, locals, reads, stamp, answer: answer.clone() });
        }
        Ok(answer)
    }
}
