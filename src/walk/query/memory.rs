//! Remembering a query of everyone from turn to turn.
//!
//! `average-of-turtles [energy]` in every turn would be quadratic. So what it came to is kept until something
//! that it reads has changed. The world counts moves, turns, births and deaths itself. Of variables the single
//! walker tells after each command, so answers are recalled only while that walker is the one who asks.

use super::Asking;
use super::shared::Shared;
use crate::diagnostic::Span;
use crate::program::{Command, CommandKind, Expr, ExprKind, ProcedureId, Program, Query};
use crate::value::Value;
use crate::walk::{Evaluator, Flow};
use crate::words::families::{Place, Suffix};
use crate::words::{Effect, Reporter, State};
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

/// What the result of some code depends on.
#[derive(Default)]
struct Reads {
    variables: Variables,
    population: bool,
    links: bool,
    places: bool,
    headings: bool,
    calls: Vec<ProcedureId>,
}

impl Reads {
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

    fn variable(&mut self, variable: Variable) {
        self.variables.add(Variables::one(variable));
        self.places |= variable.is_coordinate();
        self.headings |= matches!(variable, Variable::Turtle(HEADING | PITCH));
    }

    fn look_around(&mut self) {
        self.places = true;
        self.headings = true;
    }

    /// These give none for code that may give another result in the same world.
    fn query<'q>(
        &mut self,
        program: &Program,
        query: &Query,
        blocks: impl Iterator<Item = &'q Expr>,
    ) -> Option<()> {
        self.population |= query.member_kind() == Kind::Turtle;
        self.links |= query.name.reads_links();
        if query.name.place != Place::Anywhere {
            self.look_around();
        }
        blocks.into_iter().try_for_each(|block| self.expr(program, block, query.member_kind()))
    }

    fn commands(&mut self, program: &Program, commands: &[Command]) -> Option<()> {
        commands.iter().try_for_each(|command| {
            if let CommandKind::Call(call) | CommandKind::TailCall(call) = &command.kind {
                self.call(program, call.procedure)?;
            }
            // A procedure is read once, so for the kind that reads the most.
            command.kind.inputs().try_for_each(|input| self.expr(program, input, Kind::Turtle))?;
            command.kind.blocks().iter().try_for_each(|block| self.commands(program, block))
        })
    }

    fn call(&mut self, program: &Program, id: ProcedureId) -> Option<()> {
        if self.calls.contains(&id) {
            return Some(());
        }
        self.calls.push(id);
        crate::walk::with_room(|| self.commands(program, &program[id].body.commands))
    }

    fn expr(&mut self, program: &Program, expr: &Expr, kind: Kind) -> Option<()> {
        match &expr.kind {
            ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Logic { .. } => {}
            ExprKind::Choice(_) | ExprKind::Each(_) => {}
            ExprKind::Guard(_) => self.variable(Variable::Turtle(BREED)),
            ExprKind::Asker(_) => self.places = true,
            ExprKind::Get(access) => {
                self.variable(access.variable);
                self.places |= kind == Kind::Turtle && matches!(access.variable, Variable::Patch(_));
                self.population |= matches!(access.variable, Variable::Turtle(_));
                if !matches!(access.suffix, Suffix::Own | Suffix::Of) {
                    self.look_around();
                }
            }
            ExprKind::Apply {
                reporter: Reporter::Random { .. } | Reporter::Global(_) | Reporter::Personal(_),
                ..
            } => {
                return None;
            }
            ExprKind::Apply { word, reporter, .. } => {
                if reporter.depends_on_caller() {
                    self.look_around();
                }
                for effect in word.effects {
                    if let Effect::Reads(State::Variable(variable)) = effect {
                        self.variable(*variable);
                    }
                }
            }
            ExprKind::Call(call) => self.call(program, call.procedure)?,
            ExprKind::Query(query) => self.query(program, query, query.test.iter().chain(&query.value))?,
        }
        expr.kind.inputs().iter().try_for_each(|input| self.expr(program, input, kind))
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
        let program = self.machine.context.program;
        let read = |reads: &mut Reads| reads.query(program, asking.query, blocks.into_iter().flatten());
        self.remembered(asking.span, locals, read, work)
    }

    /// What the block of a word such as `pick-by` has come to for a list. `given` has that list, and the locals that it reads.
    pub fn recall_for_items<T: Any + Send + Sync>(
        &mut self,
        span: Span,
        block: &Expr,
        given: Vec<Value>,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<Arc<T>> {
        if !self.machine.memory.is_trusted {
            return work(self).map(Arc::new);
        }
        let program = self.machine.context.program;
        self.remembered(span, given, |reads| reads.expr(program, block, Kind::Turtle), work)
    }

    /// `read` notes what the answer depends on, or gives none if it must not be kept.
    fn remembered<T: Any + Send + Sync>(
        &mut self,
        span: Span,
        locals: Vec<Value>,
        read: impl FnOnce(&mut Reads) -> Option<()>,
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
        // It has to be forgotten when all may have changed, even if it reads no variable.
        let mut reads = Reads { variables: Variables::one(Variable::Turtle(BREED)), ..Reads::default() };
        if read(&mut reads).is_some() {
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
