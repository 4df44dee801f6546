//! Whether some code looks at the mouse.

use super::tree::{blocks, parts};
use crate::program::{Asked, Command, CommandKind, ExprKind};
use crate::resolve::Compiled;
use crate::words::Tag;
use std::collections::HashSet;

impl Compiled {
    /// Directly or through procedures.
    pub fn reads_mouse(&self, commands: &[Command]) -> bool {
        let mut due: Vec<&Command> = commands.iter().collect();
        let mut seen = HashSet::new();
        while let Some(Command { kind, .. }) = due.pop() {
            let mut roots: Vec<_> = kind.inputs().collect();
            let mut called = Vec::new();
            due.extend(kind.blocks().iter().flatten());
            match kind {
                CommandKind::Call(call) | CommandKind::TailCall(call) => called.push(call.procedure),
                CommandKind::Ask { body, .. } | CommandKind::Birth(body) => due.extend(&body.commands),
                _ => {}
            }
            if let CommandKind::Ask { asked: Asked::Members(query), .. } = kind {
                roots.extend(blocks(query));
            }
            for expr in roots.into_iter().flat_map(parts) {
                match &expr.kind {
                    ExprKind::Apply { word, .. } if word.tag == Some(Tag::Mouse) => return true,
                    ExprKind::Call(call) => called.push(call.procedure),
                    _ => {}
                }
            }
            let new = called.into_iter().filter(|&procedure| seen.insert(procedure));
            due.extend(new.flat_map(|procedure| &self.program[procedure].body.commands));
        }
        false
    }
}
