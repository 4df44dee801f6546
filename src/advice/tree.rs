//! All the commands and expressions of a program, whoever runs them.

use super::entries::{entries, probes};
pub use crate::program::tree::*;
use crate::program::{Command, CommandKind, Expr, ExprKind};
use crate::resolve::Compiled;
use std::collections::HashSet;

pub fn all_commands(compiled: &Compiled) -> Vec<&Command> {
    let procedures = compiled.program.procedures.iter().flat_map(|procedure| &procedure.body.commands);
    nested(entries(compiled).iter().flat_map(|entry| entry.commands).chain(procedures)).collect()
}

pub fn all_exprs(compiled: &Compiled) -> Vec<&Expr> {
    let of_commands = all_commands(compiled).into_iter().flat_map(exprs);
    probes(compiled).into_iter().flat_map(|(_, probe)| parts(probe)).chain(of_commands).collect()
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

/// The inputs of an expression that are always worked out, and those that come after its test.
pub fn sure_and_tested(expr: &Expr) -> (&[Expr], &[Expr]) {
    let inputs = expr.kind.inputs();
    let has_test = matches!(expr.kind, ExprKind::Logic { .. } | ExprKind::Choice(_));
    inputs.split_at(if has_test { 1 } else { inputs.len() })
}
