//! Warns of an `=` or `!=` whose sides are never of one kind, so that it always has the same result.

use super::tree;
use crate::diagnostic::Diagnostic;
use crate::program::{Expr, ExprKind};
use crate::resolve::{Compiled, Meaning, word_at};
use crate::syntax::{SourceMap, normal_name};
use crate::value::Value;
use crate::words::families::Verb;
use crate::words::{Code, Reporter, Tag, Type, Word};
use crate::world::{Variable, variables::SHAPE};

pub fn warnings(compiled: &Compiled, sources: &SourceMap) -> Vec<Diagnostic> {
    let warning = |test: &Expr| {
        let tag = test.tag().filter(|tag| matches!(tag, Tag::Equal | Tag::Unequal))?;
        let (side, value) = match test.kind.inputs() {
            [side, Expr { kind: ExprKind::Constant(value), .. }]
            | [Expr { kind: ExprKind::Constant(value), .. }, side] => (side, value),
            _ => return None,
        };
        let kind = kind_of(side).filter(|kind| !kind.admits(value))?;
        let wanted = if kind == Type::Truth { "true or false" } else { "a number" };
        let message = format!(
            "this is always {}, since it compares {wanted} with {}",
            tag == Tag::Unequal,
            value.described()
        );
        let hint = match constant_named(compiled, value, side) {
            _ if side.tag() == Some(Tag::Position) => {
                "`position` reports 0 where there is no match; `member?` tells whether there is one".into()
            }
            Some(name) => format!("write `{name}`, without quotes"),
            None => format!("compare `{}` with {wanted}", word_at(sources, side.span)),
        };
        Some(Diagnostic::new(test.span, message).hint(hint))
    };
    tree::all_exprs(compiled).into_iter().filter_map(warning).collect()
}

/// What an expression gives, where its word alone tells.
fn kind_of(expr: &Expr) -> Option<Type> {
    let is_number = match &expr.kind {
        ExprKind::Get(access) if access.variable.holds_truth() => return Some(Type::Truth),
        ExprKind::Get(access) => access.variable.is_built_in(),
        ExprKind::Query(query) => query.name.verb == Verb::Count,
        ExprKind::Apply { reporter: Reporter::Measure { .. } | Reporter::Random { .. }, .. } => true,
        _ => matches!(expr.tag(), Some(Tag::Position | Tag::Length | Tag::Ticks)),
    };
    is_number.then_some(Type::Number)
}

/// The shape, breed, colour or truth word that a string spells.
fn constant_named(compiled: &Compiled, value: &Value, side: &Expr) -> Option<String> {
    let Value::Text(text) = value else { return None };
    let name = normal_name(text);
    let is_constant = |name: &String| {
        matches!(
            compiled.scope.meaning(name, false),
            Some(
                Meaning::Breed(_)
                    | Meaning::Shape(_)
                    | Meaning::Word(Word { code: Code::Number(_) | Code::Truth(_), .. })
            )
        )
    };
    let is_of_shape =
        matches!(&side.kind, ExprKind::Get(access) if access.variable == Variable::Turtle(SHAPE));
    is_of_shape.then(|| format!("{name}-shape")).into_iter().chain([name]).find(is_constant)
}
