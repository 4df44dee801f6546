//! Finds the loops that have no way out.
//!
//! An agent that goes one by one runs a `while` or a recursion to its end within its turn. If that has no end, no
//! other agent would ever get a turn, so it pauses after each pass as `loop` does. A way out is a `stop`, an
//! `output`, the agent's own `die`, or a path that does not make the recursive call.

use crate::program::{Call, Command, CommandKind, ExprKind, Procedure, tree};
use crate::value::Value;
use crate::words::Tag;
use crate::world::{Variable, variables::WHO};
use std::sync::Arc;

/// The calls that a command makes itself, and in its inputs.
fn calls(command: &Command) -> impl Iterator<Item = &Call> {
    let own = match &command.kind {
        CommandKind::Call(call) | CommandKind::TailCall(call) => Some(call),
        _ => None,
    };
    let inputs = command.kind.inputs().flat_map(tree::parts);
    inputs.filter_map(|part| if let ExprKind::Call(call) = &part.kind { Some(call) } else { None }).chain(own)
}

fn is_own_death(command: &Command) -> bool {
    let CommandKind::Act { word, inputs, .. } = &command.kind else { return false };
    let is_who =
        |kind: &ExprKind| matches!(kind, ExprKind::Get(access) if access.variable == Variable::Turtle(WHO));
    word.tag == Some(Tag::Die) || (word.tag == Some(Tag::Kill) && is_who(&inputs[0].kind))
}

fn may_die(block: &[Command], is_mortal: &impl Fn(usize) -> bool) -> bool {
    tree::own(block)
        .any(|command| is_own_death(command) || calls(command).any(|call| is_mortal(call.procedure.0)))
}

/// Whether an agent may leave a block other than by a call for which `recurs` holds. With `is_last`, coming to the
/// block's end leaves the procedure too.
fn has_way_out(block: &[Command], is_last: bool, recurs: &impl Fn(&Call) -> bool) -> bool {
    for (place, command) in block.iter().enumerate() {
        let is_last = block.get(place + 1).map_or(is_last, |next| matches!(next.kind, CommandKind::Stop));
        match &command.kind {
            CommandKind::Call(call) if is_last && recurs(call) => return false,
            CommandKind::If { blocks, .. } if is_last => {
                return blocks.iter().any(|block| has_way_out(block, true, recurs));
            }
            other
                if other.is_exit()
                    || other.blocks().iter().any(|block| has_way_out(block, false, recurs)) =>
            {
                return true;
            }
            _ => {}
        }
    }
    is_last
}

/// Marks the procedures in which a turtle may die, and those that recur for ever. `cycle_of` numbers the cycles of
/// tail calls, which have not been marked yet.
pub fn mark_procedures(procedures: &mut [Procedure], cycle_of: &[usize]) {
    let mut callers = vec![Vec::new(); procedures.len()];
    let mut mortal = Vec::new();
    for (number, procedure) in procedures.iter().enumerate() {
        let commands = || tree::own(&procedure.body.commands);
        commands().flat_map(calls).for_each(|call| callers[call.procedure.0].push(number));
        mortal.extend(commands().any(is_own_death).then_some(number));
    }
    while let Some(number) = mortal.pop() {
        if !std::mem::replace(&mut procedures[number].may_die, true) {
            mortal.extend(&callers[number]);
        }
    }

    let mut has_end = vec![false; procedures.len()];
    for (procedure, &cycle) in procedures.iter().zip(cycle_of) {
        let recurs = |call: &Call| cycle_of[call.procedure.0] == cycle;
        has_end[cycle] |=
            procedure.reports || procedure.may_die || has_way_out(&procedure.body.commands, true, &recurs);
    }
    let is_mortal: Vec<bool> = procedures.iter().map(|procedure| procedure.may_die).collect();
    for (procedure, &cycle) in procedures.iter_mut().zip(cycle_of) {
        procedure.is_endless = !has_end[cycle];
        mark_loops(&mut procedure.body.commands, &|callee| is_mortal[callee]);
    }
}

/// Makes a `loop` of each `while [true]` that has no way out. `is_mortal` tells in which procedures a turtle may die.
pub fn mark_loops(commands: &mut [Command], is_mortal: &impl Fn(usize) -> bool) {
    for command in commands {
        match &mut command.kind {
            CommandKind::Loop { test, block } => {
                let is_true = test.as_ref().is_some_and(|test| test.constant() == Some(&Value::Bool(true)));
                test.take_if(|_| {
                    is_true
                        && !tree::own(block).any(|inner| inner.kind.is_exit())
                        && !may_die(block, is_mortal)
                });
            }
            CommandKind::Ask { body, .. } | CommandKind::Birth(body) => {
                mark_loops(&mut Arc::make_mut(body).commands, is_mortal)
            }
            _ => {}
        }
        command.kind.blocks_mut().iter_mut().for_each(|block| mark_loops(block, is_mortal));
    }
}
