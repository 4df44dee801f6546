//! Warns of a wait for `ticks` that cannot end, since only the run button's steps are counted.

use super::tour::{Arrival, Stops};
use super::tree;
use crate::diagnostic::Diagnostic;
use crate::program::{Command, CommandKind, Control, Expr, ExprKind, ProcedureId, Repetition};
use crate::resolve::Compiled;
use crate::words::{Reporter, Tag};
use crate::world::{Kind, Variable};

pub fn warnings(compiled: &Compiled, stops: &Stops) -> Vec<Diagnostic> {
    let warning = |&(command, arrival): &(&Command, Arrival)| {
        let (test, block) = match &command.kind {
            CommandKind::Loop { test: Some(test), block } => (test, &block[..]),
            CommandKind::WaitUntil(test) => (test, &[][..]),
            _ => return None,
        };
        let ticks = tree::parts(test).find(|part| part.tag() == Some(Tag::Ticks))?;
        let reached = tree::reached(compiled, block);
        let is_endless = stands_still(compiled, &reached, arrival)
            && tree::parts(test).all(|part| is_steady(part, &reached))
            && !is_left(block)
            && !reached.iter().any(|command| may_end(command, arrival.kind));
        let message =
            "this waits for `ticks`, which cannot change here, because it only counts the run button's steps";
        let hint = "to do something ten times, write `repeat 10 [ … ]`; to end a run, begin `go` with `if ticks = 10 [stop]`";
        is_endless.then(|| Diagnostic::new(ticks.span, message).hint(hint))
    };
    stops.commands.iter().filter_map(warning).collect()
}

/// Whether no step can end during a loop, or the loop stands in for the run button by calling all that it calls.
fn stands_still(compiled: &Compiled, reached: &[&Command], arrival: Arrival) -> bool {
    let Some(Control::Button { line, .. }) = compiled.run_button.map(|place| &compiled.controls[place])
    else {
        return true;
    };
    let is_reached =
        |own: &Command| callee(own).is_some() && reached.iter().any(|each| callee(each) == callee(own));
    let stands_in = line.repetition == Repetition::ObserverForever
        && !line.body.commands.is_empty()
        && line.body.commands.iter().all(is_reached);
    arrival.is_awaited || !arrival.can_pause || stands_in
}

fn callee(command: &Command) -> Option<ProcedureId> {
    if let CommandKind::Call(call) = &command.kind { Some(call.procedure) } else { None }
}

/// Whether a part of a loop's test is `ticks`, or is the same in each pass.
fn is_steady(part: &Expr, reached: &[&Command]) -> bool {
    let sets_it = |command: &&Command| match (&command.kind, &part.kind) {
        (CommandKind::SetLocal { local, .. }, ExprKind::Local(read)) => local == read,
        (CommandKind::Set { access, .. }, ExprKind::Get(read)) => access.variable == read.variable,
        _ => false,
    };
    match &part.kind {
        ExprKind::Constant(_) => true,
        ExprKind::Local(_) => !reached.iter().any(sets_it),
        ExprKind::Get(read) => matches!(read.variable, Variable::Global(_)) && !reached.iter().any(sets_it),
        ExprKind::Apply { reporter: Reporter::Unary { .. } | Reporter::Binary { .. }, .. } => true,
        ExprKind::Apply { reporter: Reporter::Compare { .. }, .. } => true,
        _ => part.tag() == Some(Tag::Ticks),
    }
}

fn is_left(block: &[Command]) -> bool {
    block.iter().any(|Command { kind, .. }| {
        matches!(kind, CommandKind::Stop | CommandKind::Output(_))
            || kind.blocks().iter().any(|inner| is_left(inner))
    })
}

fn may_end(command: &Command, runner: Kind) -> bool {
    match &command.kind {
        CommandKind::Act { word, .. } => {
            runner != Kind::Observer && matches!(word.tag, Some(Tag::Die | Tag::Kill))
        }
        other => matches!(other, CommandKind::StopAll),
    }
}
