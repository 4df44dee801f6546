//! Nodes that give a truth value.

use super::node::{Builder, Node, Type, node};
use super::numbers::{Number, by_shape};
use crate::program::{Expr, ExprKind};
use crate::value::Value;
use crate::words::families::{Suffix, Verb};
use crate::words::{Reporter, Tag, operators};

fn compare(a: Number, b: Number, code: impl Fn(f64, f64) -> bool + Send + Sync + 'static) -> Node<bool> {
    by_shape!(a, |a| by_shape!(b, |b| node(move |world, machine| Some(code(
        a(world, machine)?,
        b(world, machine)?
    )))))
}

/// Whether reading it is cheap and cannot fail, whatever it holds.
pub fn is_leaf(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Asker(_) => true,
        ExprKind::Get(access) => access.suffix == Suffix::Own,
        _ => false,
    }
}

/// Whether trying it as a number first loses next to nothing if it is none.
pub fn may_be_number(expr: &Expr) -> bool {
    let holds_any = Type::of(expr) == Type::Any && !matches!(expr.kind, ExprKind::Constant(_));
    Type::of(expr) == Type::Number || (holds_any && is_leaf(expr))
}

/// The count, in a test of whether a count is above 0, and the test's result if it is.
fn test_of_any(tag: Option<Tag>, inputs: &[Expr]) -> Option<(&Expr, bool)> {
    let [
        count @ Expr { kind: ExprKind::Query(query), .. },
        Expr { kind: ExprKind::Constant(Value::Number(bound)), .. },
    ] = inputs
    else {
        return None;
    };
    let if_any = match (tag?, *bound) {
        (Tag::Greater | Tag::Unequal, 0.0) | (Tag::GreaterOrEqual, 1.0) => true,
        (Tag::Equal | Tag::LessOrEqual, 0.0) | (Tag::Less, 1.0) => false,
        _ => return None,
    };
    (query.name.verb == Verb::Count).then_some((count, if_any))
}

impl Builder<'_> {
    pub fn truth(&mut self, expr: &Expr) -> Node<bool> {
        match &expr.kind {
            ExprKind::Logic { goes_on_if, sides } => {
                let goes_on_if = *goes_on_if;
                let left = self.truth(&sides[0]);
                let right = self.truth(&sides[1]);
                node(move |world, machine| {
                    if left(world, machine)? == goes_on_if {
                        right(world, machine)
                    } else {
                        Some(!goes_on_if)
                    }
                })
            }
            ExprKind::Apply { word, inputs, .. } if word.tag == Some(Tag::Not) => {
                let test = self.truth(&inputs[0]);
                node(move |world, machine| Some(!test(world, machine)?))
            }
            ExprKind::Apply { word, reporter: Reporter::Compare { one, when_equal, .. }, inputs } => {
                if let Some(any) =
                    test_of_any(word.tag, inputs).and_then(|(count, if_any)| self.any(count, if_any))
                {
                    return any;
                } else if let Some(when_equal) = when_equal {
                    return self.equality(&inputs[0], &inputs[1], *when_equal);
                }
                let a = self.number(&inputs[0]);
                let b = self.number(&inputs[1]);
                match word.tag {
                    Some(Tag::Less) => compare(a, b, operators::less),
                    Some(Tag::Greater) => compare(b, a, operators::less),
                    Some(Tag::LessOrEqual) => compare(a, b, operators::at_most),
                    Some(Tag::GreaterOrEqual) => compare(b, a, operators::at_most),
                    _ => compare(a, b, *one),
                }
            }
            _ => self.dynamic(expr),
        }
    }

    fn equality(&mut self, a: &Expr, b: &Expr, when_equal: bool) -> Node<bool> {
        let is_number = |side: &Expr| Type::of(side) == Type::Number;
        if !(may_be_number(a) && may_be_number(b)) {
            return self.equality_of_any(a, b, when_equal);
        }
        // A side that gives no number is an error if it had to be one, and otherwise holds something else.
        let must_be_numbers = [is_number(a), is_number(b)];
        let both_other = (must_be_numbers == [false; 2]).then(|| self.equality_of_any(a, b, when_equal));
        let a = self.number(a);
        let b = self.number(b);
        by_shape!(a, |a| by_shape!(b, |b| node(move |world, machine| {
            match (a(world, machine), b(world, machine)) {
                (Some(a), Some(b)) => Some(operators::equal(a, b) == when_equal),
                (None, None) => both_other.as_ref()?(world, machine),
                (a, _) => (!must_be_numbers[usize::from(a.is_some())]).then_some(!when_equal),
            }
        })))
    }

    fn equality_of_any(&mut self, a: &Expr, b: &Expr, when_equal: bool) -> Node<bool> {
        let a = self.datum(a);
        let b = self.datum(b);
        node(move |world, machine| Some(a(world, machine)?.equals(&b(world, machine)?) == when_equal))
    }
}
