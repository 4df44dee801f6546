//! Ways to go through the resolved tree.

use super::{Asked, Command, CommandKind, Each, Expr, ExprKind, Query, tree};
use crate::words::Tag;
use crate::words::blocks::Over;
use crate::words::families::Suffix;
use crate::world::{Kind, Variable};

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
    /// Whether it is a `filter` whose test draws no random numbers.
    pub fn is_plain_filter(&self) -> bool {
        self.over == Over::Filter && !self.draws
    }

    /// Whether it is a `pick-by` whose weights depend on the list and on locals, but not on who works them out.
    pub fn has_shared_weights(&self) -> bool {
        let block = &self.parts[1];
        self.over == Over::PickBy
            && block.is_fixed()
            && !tree::parts(block).any(|part| matches!(part.kind, ExprKind::Asker(_)))
    }
}

impl Expr {
    /// Whether reading it is cheap and cannot fail, whatever it holds.
    pub fn is_leaf(&self) -> bool {
        match &self.kind {
            ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Asker(_) => true,
            // The link that led to a turtle may be gone.
            ExprKind::Get(access) => {
                access.suffix == Suffix::Own && !matches!(access.variable, Variable::Link(_))
            }
            _ => false,
        }
    }

    /// The tests that `and` joins in it, from left to right.
    pub fn conjuncts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Logic { goes_on_if: true, sides } => sides.iter().flat_map(Expr::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// If it compares two numbers: the side that has to be the smaller, the other, and whether they may be equal.
    pub fn as_order(&self) -> Option<(&Expr, &Expr, bool)> {
        match (self.tag()?, self.kind.inputs()) {
            (Tag::Less, [a, b]) | (Tag::Greater, [b, a]) => Some((a, b, false)),
            (Tag::LessOrEqual, [a, b]) | (Tag::GreaterOrEqual, [b, a]) => Some((a, b, true)),
            _ => None,
        }
    }
}
