//! Who runs each command and query, found by following the calls from every way into the program.

use super::entries::{entries, likely_caller, probes};
use super::tree;
use crate::diagnostic::Span;
use crate::program::{Asked, Command, CommandKind, Expr, ExprKind, Pace, Query};
use crate::resolve::Compiled;
use crate::world::Kind;
use std::collections::HashSet;

/// Who comes to a place in the program, and how.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Runner {
    pub kind: Kind,
    /// Whether agents come here one at a time, by rules 1 and 2.
    pub is_alone: bool,
    /// Whether they have passed a test whose block this is.
    pub is_tested: bool,
    /// Whether an earlier test has made some of them stop.
    pub is_sifted: bool,
    /// Whether `setup`, or a step, ends only when this does.
    pub is_awaited: bool,
    pub can_pause: bool,
    /// The `one-by-one` in whose turn this is.
    pub turn: Option<Span>,
}

impl Runner {
    fn new(kind: Kind) -> Runner {
        Runner {
            kind,
            is_alone: kind == Kind::Observer,
            is_tested: false,
            is_sifted: false,
            is_awaited: false,
            can_pause: true,
            turn: None,
        }
    }

    /// Whether a group comes to the command and goes through it one at a time.
    pub fn splits_at(self, command: &Command) -> bool {
        let takes_turns = command.pace[self.kind] != Pace::Together;
        !self.is_alone && (takes_turns || matches!(command.kind, CommandKind::OneByOne(..)))
    }
}

/// Each is listed once for each kind of runner that comes to it.
#[derive(Default)]
pub struct Stops<'a> {
    pub commands: Vec<(&'a Command, Runner)>,
    pub queries: Vec<(&'a Query, Span, Runner)>,
    pub procedures: Vec<(usize, Runner)>,
}

struct Tour<'a> {
    compiled: &'a Compiled,
    stops: Stops<'a>,
    seen: HashSet<(usize, Runner)>,
    due: Vec<(usize, Runner)>,
    reached: Vec<bool>,
}

pub fn stops(compiled: &Compiled) -> Stops<'_> {
    let count = compiled.program.procedures.len();
    let reached = vec![false; count];
    let mut tour = Tour { compiled, stops: Stops::default(), seen: HashSet::new(), due: Vec::new(), reached };
    for probe in probes(compiled) {
        tour.expr(probe, Runner::new(Kind::Observer));
    }
    for entry in entries(compiled) {
        tour.block(entry.commands, Runner { is_awaited: entry.is_awaited, ..Runner::new(entry.kind) });
    }
    tour.follow_calls();
    for procedure in 0..count {
        if let Some(kind) = likely_caller(compiled, procedure).filter(|_| !tour.reached[procedure]) {
            tour.call(procedure, Runner::new(kind));
            tour.follow_calls();
        }
    }
    tour.stops
}

impl<'a> Tour<'a> {
    fn call(&mut self, procedure: usize, mut runner: Runner) {
        runner.can_pause &= !self.compiled.program.procedures[procedure].reports;
        self.reached[procedure] = true;
        // Any one of the turns that lead here will do for a note.
        if self.seen.insert((procedure, Runner { turn: runner.turn.map(|_| Span::default()), ..runner })) {
            self.due.push((procedure, runner));
        }
    }

    fn follow_calls(&mut self) {
        while let Some((procedure, runner)) = self.due.pop() {
            self.stops.procedures.push((procedure, runner));
            self.block(&self.compiled.program.procedures[procedure].body.commands, runner);
        }
    }

    fn block(&mut self, commands: &'a [Command], mut runner: Runner) {
        for command in commands {
            self.command(command, runner);
            let mut inner = command.kind.blocks().iter().flatten();
            runner.is_sifted |= inner.any(|command| matches!(command.kind, CommandKind::Stop));
        }
    }

    fn command(&mut self, command: &'a Command, mut runner: Runner) {
        self.stops.commands.push((command, runner));
        if runner.splits_at(command) {
            runner.is_alone = true;
            runner.turn = matches!(command.kind, CommandKind::OneByOne(..)).then_some(command.span);
        }
        for input in command.kind.inputs() {
            self.expr(input, runner);
        }
        match &command.kind {
            CommandKind::Call(call) | CommandKind::TailCall(call) => self.call(call.procedure.0, runner),
            CommandKind::If { .. } | CommandKind::Case { .. } => runner.is_tested = true,
            CommandKind::Ask { asked, body } => {
                if let Asked::Members(query) = asked {
                    self.query(query, command.span, runner);
                }
                let inner = Runner {
                    is_alone: tree::is_one(asked),
                    is_awaited: runner.is_awaited,
                    can_pause: runner.can_pause && runner.kind == Kind::Observer,
                    ..Runner::new(asked.kind())
                };
                self.block(&body.commands, inner);
            }
            CommandKind::Birth(body) => {
                let child = Runner {
                    is_alone: runner.is_alone,
                    can_pause: runner.can_pause,
                    ..Runner::new(Kind::Turtle)
                };
                self.block(&body.commands, child);
            }
            _ => {}
        }
        command.kind.blocks().iter().for_each(|block| self.block(block, runner));
    }

    fn expr(&mut self, expr: &'a Expr, runner: Runner) {
        match &expr.kind {
            ExprKind::Query(query) => self.query(query, expr.span, runner),
            ExprKind::Call(call) => self.call(call.procedure.0, runner),
            _ => {}
        }
        expr.kind.inputs().iter().for_each(|input| self.expr(input, runner));
    }

    fn query(&mut self, query: &'a Query, span: Span, runner: Runner) {
        self.stops.queries.push((query, span, runner));
        tree::blocks(query).for_each(|block| self.expr(block, Runner::new(query.member_kind())));
    }
}
