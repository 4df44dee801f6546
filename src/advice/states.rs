//! Warns where agents that act together see each other's states half changed.
//!
//! A branch splits a group, and those in the first block finish it before the others begin the second. So a cell that
//! counts its firing neighbours in the second block finds none, if the first has already put them to rest.

use super::entries::entries;
use super::tour::{Stops, may_stop};
use super::tree;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Command, CommandKind, Expr, ExprKind, LocalId, Pace, ProcedureId};
use crate::resolve::Compiled;
use crate::turns::Turns;
use crate::words::families::Suffix;
use crate::world::{Kind, Variable};
use std::collections::{BTreeMap, BTreeSet, HashSet};

pub fn warnings(compiled: &Compiled, stops: &Stops) -> Vec<Diagnostic> {
    let asks = stops.commands.iter().filter_map(|(command, _)| match &command.kind {
        CommandKind::Ask { asked, body } if !tree::is_one(asked) => {
            Some((&body.commands[..], asked.kind(), body.turns))
        }
        _ => None,
    });
    let buttons = entries(compiled).into_iter().map(|entry| (entry.commands, entry.kind, entry.turns));
    let mut warnings = Vec::new();
    for (commands, kind, turns) in asks.chain(buttons) {
        if turns != Turns::OneByOne && kind != Kind::Observer {
            let (followed, changes, reads) = Default::default();
            let mut pass = Pass { compiled, kind, followed, changes, reads, warnings: &mut warnings };
            pass.block(commands, BTreeSet::new(), &mut BTreeMap::new());
        }
    }
    warnings
}

type States = BTreeSet<Variable>;

/// Goes through an asked block in the order in which a group runs it.
struct Pass<'a> {
    compiled: &'a Compiled,
    kind: Kind,
    followed: HashSet<ProcedureId>,
    /// Where the agents in some state have left it.
    changes: BTreeMap<Variable, Span>,
    /// Where agents in another state have looked at the others since then.
    reads: BTreeMap<Variable, Span>,
    warnings: &'a mut Vec<Diagnostic>,
}

/// The variables that some expressions read, of the running agent and of others of its kind.
#[derive(Default)]
struct Reads {
    own: States,
    others: BTreeMap<Variable, Span>,
    followed: HashSet<(ProcedureId, bool)>,
}

impl Pass<'_> {
    /// `tested` are the agent's own variables that decide whether it comes here, and `held` those that each local copies.
    fn block(&mut self, commands: &[Command], mut tested: States, held: &mut BTreeMap<LocalId, States>) {
        for command in commands {
            let mut reads = Reads::default();
            for input in command.kind.inputs() {
                self.read(input, false, &mut reads);
                let locals = tree::parts(input).filter_map(|part| match part.kind {
                    ExprKind::Local(local) => held.get(&local),
                    _ => None,
                });
                reads.own.extend(locals.flatten());
            }
            let is_branch = matches!(command.kind, CommandKind::If { .. } | CommandKind::Case { .. });
            let inner: States =
                tested.iter().chain(reads.own.iter().filter(|_| is_branch)).copied().collect();
            let is_late =
                |(state, _): &(Variable, Span)| inner.contains(state) && self.changes.contains_key(state);
            let late: Vec<_> = reads.others.into_iter().filter(is_late).collect();
            self.reads.extend(late);
            match &command.kind {
                _ if command.pace[self.kind] == Pace::InTurns => {}
                CommandKind::OneByOne(..) => {}
                CommandKind::SetLocal { local, .. } => _ = held.insert(*local, reads.own),
                CommandKind::Set { access, .. } if tested.contains(&access.variable) => {
                    self.change(access.variable, command.span)
                }
                CommandKind::Call(call) if self.followed.insert(call.procedure) => {
                    let commands = &self.compiled.program[call.procedure].body.commands;
                    crate::walk::with_room(|| self.block(commands, tested.clone(), &mut BTreeMap::new()));
                }
                other => other.blocks().iter().for_each(|block| self.block(block, inner.clone(), held)),
            }
            if may_stop(command) {
                tested = inner;
            }
        }
    }

    fn change(&mut self, state: Variable, span: Span) {
        let earlier = *self.changes.entry(state).or_insert(span);
        let Some(read) = self.reads.remove(&state) else { return };
        let name = self.compiled.schema.name(state);
        let warning = Diagnostic::new(
            read,
            format!("this reads the `{name}` of others after some of them have changed it"),
        )
        .note("agents in an earlier branch finish it first, and change theirs", earlier)
        .hint("for all to see the same moment, read it into a local with `let` before the first branch");
        self.warnings.push(warning);
    }

    /// `is_member` tells that a query's members run the expression.
    fn read(&self, expr: &Expr, is_member: bool, reads: &mut Reads) {
        match &expr.kind {
            ExprKind::Get(access) if access.variable.belongs_to(self.kind) && access.variable.is_state() => {
                if is_member || access.suffix != Suffix::Own {
                    reads.others.entry(access.variable).or_insert(expr.span);
                } else {
                    reads.own.insert(access.variable);
                }
            }
            ExprKind::Query(query) => tree::blocks(query).for_each(|block| self.read(block, true, reads)),
            ExprKind::Call(call) if reads.followed.insert((call.procedure, is_member)) => {
                let commands = tree::own(&self.compiled.program[call.procedure].body.commands);
                for input in commands.flat_map(|command| command.kind.inputs()) {
                    crate::walk::with_room(|| self.read(input, is_member, reads));
                }
            }
            _ => {}
        }
        expr.kind.inputs().iter().for_each(|input| self.read(input, is_member, reads));
    }
}
