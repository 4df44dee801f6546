//! Ways to go through the resolved tree.

use super::{Asked, Command, CommandKind, Each, Expr, ExprKind, Query, tree};
use crate::words::blocks::Over;
use crate::world::Kind;

/// Some commands and all that stand in their blocks, whoever runs those. Calls are not followed.
pub fn nested<'a>(commands: impl IntoIterator<Item = &'a Command>) -> impl Iterator<Item = &'a Command> {
    let mut due: Vec<&Command> = commands.into_iter().collect();
    std::iter::from_fn(move || {
        let command = due.pop()?;
        due.extend(command.kind.blocks().iter().flatten());
        if let CommandKind::Ask { body, .. } | CommandKind::Birth(body) = &command.kind {
            due.extend(&body.commands);
        }
        Some(command)
    })
}

/// Some commands and those in their blocks that the same agent runs.
pub fn own(commands: &[Command]) -> impl Iterator<Item = &Command> {
    let mut due: Vec<&Command> = commands.iter().collect();
    std::iter::from_fn(move || {
        let command = due.pop()?;
        due.extend(command.kind.blocks().iter().flatten());
        Some(command)
    })
}

/// A command's own expressions and all their parts.
pub fn exprs(command: &Command) -> impl Iterator<Item = &Expr> {
    let query = match &command.kind {
        CommandKind::Ask { asked: Asked::Members(query), .. } => Some(&**query),
        _ => None,
    };
    command.kind.inputs().chain(query.into_iter().flat_map(blocks)).flat_map(parts)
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

pub fn blocks(query: &Query) -> impl Iterator<Item = &Expr> {
    query.test.iter().chain(&query.value)
}

/// Whether at most one agent is asked.
pub fn is_one(asked: &Asked) -> bool {
    match asked {
        Asked::Turtle(_) | Asked::Link(_) => true,
        Asked::List(_) | Asked::Rows { .. } => false,
        Asked::New { count, .. } => number(count) == Some(1.0),
        Asked::Members(query) => query.member_kind() == Kind::Patch && query.name.place.is_one_patch(),
    }
}

pub fn number(expr: &Expr) -> Option<f64> {
    expr.constant()?.as_number()
}

impl Each {
    /// Whether it is a `pick-by` whose weights depend on the list and on locals, but not on who works them out.
    pub fn has_shared_weights(&self) -> bool {
        let block = &self.parts[1];
        self.over == Over::PickBy
            && block.is_fixed()
            && !tree::parts(block).any(|part| matches!(part.kind, ExprKind::Asker(_)))
    }
}
