//! Who runs each command and query, found by following the calls from every way into the program.

use super::entries::{entries, likely_caller, probes};
use super::tree;
use crate::diagnostic::Span;
use crate::program::{Asked, Command, CommandKind, Expr, ExprKind, Pace, Query, Reference};
use crate::resolve::Compiled;
use crate::turns::Turns;
use crate::words::families::Place;
use crate::world::{Kind, Set};
use std::collections::HashSet;

/// Who comes to a place in the program, and how.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Arrival {
    pub kind: Kind,
    /// The set whose members all come here, if there is one.
    pub crowd: Option<Set>,
    /// The order in which they were asked.
    pub turns: Turns,
    /// Whether only one comes here, or a group that acts together has split into turns.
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

impl Arrival {
    fn new(kind: Kind, turns: Turns) -> Arrival {
        Arrival {
            kind,
            turns,
            crowd: None,
            is_alone: kind == Kind::Observer,
            is_tested: false,
            is_sifted: false,
            is_awaited: false,
            can_pause: true,
            turn: None,
        }
    }

    /// The set whose members all come here, with no test on the way.
    pub fn sure_crowd(self) -> Option<Set> {
        self.crowd.filter(|_| !self.is_tested && !self.is_sifted)
    }

    /// Whether a group comes to the command and goes through it one at a time.
    pub fn splits_at(self, command: &Command) -> bool {
        let takes_turns = command.pace[self.kind] != Pace::Together;
        self.turns != Turns::OneByOne
            && !self.is_alone
            && (takes_turns || matches!(command.kind, CommandKind::OneByOne(..)))
    }
}

/// Each is listed once for each kind of arrival that comes to it.
#[derive(Default)]
pub struct Stops<'a> {
    pub commands: Vec<(&'a Command, Arrival)>,
    pub queries: Vec<(&'a Query, Span, Arrival)>,
    pub procedures: Vec<(usize, Arrival)>,
    /// Each use of a variable, with who makes it.
    pub accesses: Vec<(&'a Reference, Kind)>,
}

struct Tour<'a> {
    compiled: &'a Compiled,
    stops: Stops<'a>,
    seen: HashSet<(usize, Arrival)>,
    due: Vec<(usize, Arrival)>,
    reached: Vec<bool>,
}

/// Whether a test here may make an agent leave its procedure.
pub fn may_stop(command: &Command) -> bool {
    command.kind.blocks().iter().flatten().any(|command| matches!(command.kind, CommandKind::Stop))
}

pub fn whole_set(query: &Query) -> Option<Set> {
    (query.name.place == Place::Anywhere && !query.name.has_test).then_some(query.name.set)
}

pub fn stops(compiled: &Compiled) -> Stops<'_> {
    let count = compiled.program.procedures.len();
    let reached = vec![false; count];
    let mut tour = Tour { compiled, stops: Stops::default(), seen: HashSet::new(), due: Vec::new(), reached };
    for (kind, probe) in probes(compiled) {
        tour.expr(probe, Arrival::new(kind, compiled.program.turns));
    }
    for entry in entries(compiled) {
        tour.block(
            entry.commands,
            Arrival { is_awaited: entry.is_awaited, ..Arrival::new(entry.kind, entry.turns) },
        );
    }
    tour.follow_calls();
    for procedure in 0..count {
        if let Some(kind) = likely_caller(compiled, procedure).filter(|_| !tour.reached[procedure]) {
            tour.call(procedure, Arrival::new(kind, compiled.program.turns));
            tour.follow_calls();
        }
    }
    tour.stops
}

impl<'a> Tour<'a> {
    fn call(&mut self, procedure: usize, mut arrival: Arrival) {
        arrival.can_pause &= !self.compiled.program.procedures[procedure].reports;
        self.reached[procedure] = true;
        // Any one of the turns that lead here will do for a note.
        if self.seen.insert((procedure, Arrival { turn: arrival.turn.map(|_| Span::default()), ..arrival })) {
            self.due.push((procedure, arrival));
        }
    }

    fn follow_calls(&mut self) {
        while let Some((procedure, arrival)) = self.due.pop() {
            self.stops.procedures.push((procedure, arrival));
            self.block(&self.compiled.program.procedures[procedure].body.commands, arrival);
        }
    }

    fn block(&mut self, commands: &'a [Command], mut arrival: Arrival) {
        for command in commands {
            self.command(command, arrival);
            arrival.is_sifted |= may_stop(command);
        }
    }

    fn command(&mut self, command: &'a Command, mut arrival: Arrival) {
        self.stops.commands.push((command, arrival));
        if arrival.splits_at(command) {
            arrival.is_alone = true;
            arrival.turn = matches!(command.kind, CommandKind::OneByOne(..)).then_some(command.span);
        }
        for input in command.kind.inputs() {
            self.expr(input, arrival);
        }
        match &command.kind {
            CommandKind::Call(call) | CommandKind::TailCall(call) => self.call(call.procedure.0, arrival),
            CommandKind::Set { access, .. } => self.stops.accesses.push((access, arrival.kind)),
            CommandKind::If { .. } | CommandKind::Case { .. } => arrival.is_tested = true,
            CommandKind::Ask { asked, body } => {
                if let Asked::Members(query) = asked {
                    self.query(query, command.span, arrival);
                }
                let inner = Arrival {
                    crowd: if let Asked::Members(query) = asked { whole_set(query) } else { None },
                    is_alone: tree::is_one(asked),
                    is_awaited: arrival.is_awaited,
                    can_pause: arrival.can_pause
                        && arrival.kind == Kind::Observer
                        && asked.kind() != Kind::Link,
                    ..Arrival::new(asked.kind(), body.turns)
                };
                self.block(&body.commands, inner);
            }
            CommandKind::Birth(body) => {
                let child = Arrival {
                    is_alone: arrival.is_alone,
                    can_pause: arrival.can_pause,
                    ..Arrival::new(Kind::Turtle, arrival.turns)
                };
                self.block(&body.commands, child);
            }
            _ => {}
        }
        command.kind.blocks().iter().for_each(|block| self.block(block, arrival));
    }

    fn expr(&mut self, expr: &'a Expr, arrival: Arrival) {
        match &expr.kind {
            ExprKind::Query(query) => self.query(query, expr.span, arrival),
            ExprKind::Call(call) => self.call(call.procedure.0, arrival),
            ExprKind::Get(access) => self.stops.accesses.push((access, arrival.kind)),
            _ => {}
        }
        let (sure, tested) = tree::sure_and_tested(expr);
        sure.iter().for_each(|input| self.expr(input, arrival));
        tested.iter().for_each(|input| self.expr(input, Arrival { is_tested: true, ..arrival }));
    }

    fn query(&mut self, query: &'a Query, span: Span, arrival: Arrival) {
        self.stops.queries.push((query, span, arrival));
        tree::blocks(query).for_each(|block| {
            self.expr(
                block,
                Arrival { crowd: whole_set(query), ..Arrival::new(query.member_kind(), arrival.turns) },
            )
        });
    }
}
