//! Warns of heights in a world that has no air.

use super::tree::{all_commands, number};
use crate::diagnostic::Diagnostic;
use crate::program::{Command, CommandKind};
use crate::resolve::Compiled;

/// A height that is worked out gets no warning, since one program may serve both kinds of world.
pub fn warnings(compiled: &Compiled) -> impl Iterator<Item = Diagnostic> {
    let warning = |command: &Command| {
        let CommandKind::Set { access, value } = &command.kind else { return None };
        if access.variable.exists_in(&compiled.schema.topology) || number(value)? == 0.0 {
            return None;
        }
        let message =
            format!("`{}` stays 0, since this world is flat", compiled.schema.name(access.variable));
        let hint = "a third number in the `world` line gives it a height, as in `world 51 51 20`";
        Some(Diagnostic::new(command.span, message).hint(hint))
    };
    all_commands(compiled).into_iter().filter_map(warning)
}
