//! Variables that now start as `nobody` or `false`, in a program that tells an unset one by its 0.

use super::insertions::Change;
use crate::advice::tree;
use crate::diagnostic::Edit;
use crate::program::{CommandKind, Expr, ExprKind};
use crate::resolve::Compiled;
use crate::value::Value;
use crate::words::Tag;
use std::collections::BTreeSet;

/// Adds a procedure that sets them to 0. It need never run, since a starting value follows from the text alone.
pub fn change(compiled: &Compiled, appending: impl Fn(&str) -> Edit) -> Option<Change> {
    let is_zero = |expr: &Expr| tree::number(expr) == Some(0.0);
    let in_tests =
        tree::all_exprs(compiled).into_iter().filter_map(|test| match (test.tag()?, test.kind.inputs()) {
            (Tag::Equal | Tag::Unequal, [side, zero] | [zero, side]) if is_zero(zero) => Some(side),
            _ => None,
        });
    let in_cases = tree::all_commands(compiled).into_iter().filter_map(|command| match &command.kind {
        CommandKind::Case { value, choices, .. } if choices.contains(&Value::ZERO) => Some(value),
        _ => None,
    });
    let schema = &compiled.schema;
    let name_of = |side: &Expr| {
        let ExprKind::Get(access) = &side.unguarded().kind else { return None };
        let name = schema.name(access.variable);
        let has_changed = schema.starts.get(&access.variable).is_some_and(|start| *start != Value::ZERO);
        (has_changed && schema.setting(name).is_none()).then_some(name)
    };
    let names: Vec<&str> =
        in_tests.chain(in_cases).filter_map(name_of).collect::<BTreeSet<_>>().into_iter().collect();
    let sets: Vec<String> = names.iter().map(|name| format!("set {name} 0")).collect();
    let mut titles = (0..).map(|count| format!("start-as-zero{}", "!".repeat(count)));
    let title =
        titles.find(|title| compiled.scope.meaning(title, false).is_none()).filter(|_| !names.is_empty())?;
    let lines = format!(
        "; The program compares these variables with 0, and this makes them start as 0.\nto {title}  {}  end\n",
        sets.join("  ")
    );
    let reason = format!("added `to {title}`, so that `{}` still starts as 0", names.join("`, `"));
    Some(Change { reason, edits: vec![appending(&lines)] })
}
