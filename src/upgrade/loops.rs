//! Loops with no way out, under `turns one-by-one`. They now pause after each pass, and did not before.
//!
//! Most of them never ended, so that nothing is lost. One that was left through a `wait`, a `kill` or a `stopall`
//! keeps its run by way of a test that hides its endlessness.

use super::insertions::Change;
use crate::advice::tree;
use crate::diagnostic::{Edit, Span};
use crate::program::{Command, CommandKind};
use crate::resolve::Compiled;
use crate::syntax::{self, SourceMap};
use crate::words::Tag;

/// Whether the pause after each pass of a block could change a run that went on.
fn may_differ(compiled: &Compiled, block: &[Command], is_whole_pass: bool) -> bool {
    let interrupts = |command: &&Command| match &command.kind {
        CommandKind::Act { word, .. } => matches!(word.tag, Some(Tag::Die | Tag::Kill)),
        other => matches!(other, CommandKind::Wait(_) | CommandKind::WaitUntil(_) | CommandKind::StopAll),
    };
    let always_waits =
        is_whole_pass && block.iter().any(|command| matches!(command.kind, CommandKind::Wait(_)));
    !always_waits && tree::reached(compiled, block).iter().any(interrupts)
}

pub fn changes(compiled: &Compiled, sources: &SourceMap) -> Vec<Change> {
    let mut all = Vec::new();
    let mut keep = |edits: Vec<Edit>| {
        all.push(Change { reason: "kept a loop with no way out from pausing after each pass".into(), edits })
    };
    for command in tree::all_commands(compiled) {
        if let CommandKind::Loop { test: None, block } = &command.kind
            && sources.text(command.span).eq_ignore_ascii_case("while")
            && may_differ(compiled, block, true)
        {
            let rest = &sources.get(command.span.source).text()[command.span.end as usize..];
            let test = syntax::pieces(rest).into_iter().find(|piece| piece.is_word("true", rest));
            let end = command.span.end + test.map_or(0, |test| test.range.end) as u32;
            keep(vec![Edit::after(Span { end, ..command.span }, " = true")]);
        }
    }
    for (number, procedure) in
        compiled.program.procedures.iter().enumerate().filter(|(_, each)| each.is_endless)
    {
        let block = &procedure.body.commands;
        let tails = tree::own(block).filter_map(|command| match &command.kind {
            CommandKind::TailCall(call) => Some((command.span, call)),
            _ => None,
        });
        let tails: Vec<_> = tails.collect();
        if let Some((word, call)) = tails.first()
            && may_differ(compiled, block, tails.iter().all(|(_, call)| call.procedure.0 == number))
        {
            let whole = call.inputs.last().map_or(*word, |last| word.to(last.span));
            keep(Edit::around(whole, "if true [", "]").into());
        }
    }
    all
}
