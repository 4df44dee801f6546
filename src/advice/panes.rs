//! Warns of a turtles' `go` or `setup` that never runs, because the observer has a procedure of the same name.

use super::entries::entries;
use super::tree;
use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::program::CommandKind;
use crate::resolve::Compiled;

pub fn warnings(compiled: &Compiled) -> Vec<Diagnostic> {
    let warning = |name: &str| {
        let &[observers, turtles] = compiled.scope.procedures.get(name).filter(|[a, b]| a != b)?;
        let [observers, own] = [observers, turtles].map(|number| &compiled.program.procedures[number]);
        let mut reached =
            entries(compiled).into_iter().flat_map(|entry| tree::reached(compiled, entry.commands));
        let is_called = reached.any(|command| {
            matches!(&command.kind, CommandKind::Call(call) | CommandKind::TailCall(call) if call.procedure.0 == turtles)
        });
        if is_called || own.reports || !own.inputs.is_empty() {
            return None;
        }
        let message = format!(
            "the turtles never run this `{name}`, since the observer's `{name}` does not ask them to"
        );
        let end = Span { start: observers.span.end - "end".len() as u32, ..observers.span };
        let warning = Diagnostic::new(own.name_span, message)
            .note(format!("the observer's `{name}` is"), observers.name_span)
            .hint(format!("add `ask-turtles [{name}]` to the observer's `{name}`"));
        Some(
            warning
                .mend("Have the observer ask them", [Edit::before(end, format!("  ask-turtles [{name}]\n"))]),
        )
    };
    ["setup", "go"].into_iter().filter_map(warning).collect()
}
