//! All the commands and expressions of a program, whoever runs them.

use super::entries::{entries, probes};
use crate::program::{Asked, Command, CommandKind, Expr, ExprKind, Query};
use crate::resolve::Compiled;
use crate::words::families::Place;
use crate::world::Kind;
use std::collections::HashSet;

pub fn all_commands(compiled: &Compiled) -> Vec<&Command> {
    let procedures = compiled.program.procedures.iter().flat_map(|procedure| &procedure.body.commands);
    let mut due: Vec<&Command> =
        entries(compiled).iter().flat_map(|entry| entry.commands).chain(procedures).collect();
    let mut all = Vec::new();
    while let Some(command) = due.pop() {
        all.push(command);
        due.extend(command.kind.blocks().iter().flatten());
        if let CommandKind::Ask { body, .. } | CommandKind::Birth(body) = &command.kind {
            due.extend(&body.commands);
        }
    }
    all
}

pub fn all_exprs(compiled: &Compiled) -> Vec<&Expr> {
    let of_commands = all_commands(compiled).into_iter().flat_map(exprs);
    probes(compiled).into_iter().flat_map(parts).chain(of_commands).collect()
}

/// A command's own expressions and all their parts.
pub fn exprs(command: &Command) -> impl Iterator<Item = &Expr> {
    let query = match &command.kind {
        CommandKind::Ask { asked: Asked::Members(query), .. } => Some(&**query),
        _ => None,
    };
    command.kind.inputs().chain(query.into_iter().flat_map(blocks)).flat_map(parts)
}

/// Some commands, and all that they lead to through blocks and procedures.
pub fn reached<'a>(compiled: &'a Compiled, commands: &'a [Command]) -> Vec<&'a Command> {
    let mut due: Vec<&Command> = commands.iter().collect();
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    while let Some(command) = due.pop() {
        all.push(command);
        due.extend(command.kind.blocks().iter().flatten());
        let mut calls = Vec::new();
        match &command.kind {
            CommandKind::Call(call) | CommandKind::TailCall(call) => calls.push(call),
            CommandKind::Ask { body, .. } | CommandKind::Birth(body) => due.extend(&body.commands),
            _ => {}
        }
        for expr in exprs(command) {
            if let ExprKind::Call(call) = &expr.kind {
                calls.push(call);
            }
        }
        let new = calls.into_iter().filter(|call| seen.insert(call.procedure));
        due.extend(new.flat_map(|call| &compiled.program[call.procedure].body.commands));
    }
    all
}

/// An expression and all that is in it, each before its own parts.
pub fn parts(expr: &Expr) -> impl Iterator<Item = &Expr> {
    let mut due = vec![expr];
    std::iter::from_fn(move || {
        let expr = due.pop()?;
        due.extend(expr.kind.inputs());
        if let ExprKind::Query(query) = &expr.kind {
            due.extend(blocks(query));
        }
        Some(expr)
    })
}

/// The inputs of an expression that are always worked out, and those that come after its test.
pub fn sure_and_tested(expr: &Expr) -> (&[Expr], &[Expr]) {
    let inputs = expr.kind.inputs();
    let has_test = matches!(expr.kind, ExprKind::Logic { .. } | ExprKind::Choice(_));
    inputs.split_at(if has_test { 1 } else { inputs.len() })
}

pub fn blocks(query: &Query) -> impl Iterator<Item = &Expr> {
    query.test.iter().chain(&query.value)
}

/// Whether a place is a single patch.
pub fn is_one_patch(place: Place) -> bool {
    matches!(place, Place::Here | Place::At | Place::Towards | Place::On)
}

/// Whether at most one agent is asked.
pub fn is_one(asked: &Asked) -> bool {
    match asked {
        Asked::Turtle(_) | Asked::Link(_) => true,
        Asked::List(_) | Asked::Rows { .. } => false,
        Asked::New { count, .. } => number(count) == Some(1.0),
        Asked::Members(query) => query.member_kind() == Kind::Patch && is_one_patch(query.name.place),
    }
}

pub fn number(expr: &Expr) -> Option<f64> {
    if let ExprKind::Constant(value) = &expr.kind { value.as_number() } else { None }
}
