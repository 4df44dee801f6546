//! Nodes that give a truth value.

use super::node::{Builder, Node, Type, node};
use super::numbers::{Number, by_shape};
use crate::program::{Expr, ExprKind, Kinds, Reference};
use crate::value::Value;
use crate::walk::Machine;
use crate::words::families::{Suffix, Verb};
use crate::words::{Reporter, Tag, operators};
use crate::world::variables::DECLARED;
use crate::world::{Kind, Variable, World};

/// A comparison as one of two: whether the first side is less than the second, or whether they are equal.
pub struct Comparison<'e> {
    pub sides: [&'e Expr; 2],
    pub is_order: bool,
    pub is_negated: bool,
}

impl Comparison<'_> {
    pub fn of(expr: &Expr) -> Option<Comparison<'_>> {
        let (sides, is_order, is_negated) = match (expr.as_order(), expr.tag()?, expr.kind.inputs()) {
            (Some((less, more, false)), ..) => ([less, more], true, false),
            (Some((less, more, true)), ..) => ([more, less], true, true),
            (_, tag @ (Tag::Equal | Tag::Unequal), [a, b]) => ([a, b], false, tag == Tag::Unequal),
            _ => return None,
        };
        Some(Comparison { sides, is_order, is_negated })
    }
}

/// What is made of a test. It gets the test's own code, so that the two can be one node.
pub trait TestUser {
    type Built;

    fn build(
        self,
        test: impl Fn(&World, &mut Machine) -> Option<bool> + Send + Sync + 'static,
    ) -> Self::Built;
}

struct Alone;

impl TestUser for Alone {
    type Built = Node<bool>;

    fn build(
        self,
        test: impl Fn(&World, &mut Machine) -> Option<bool> + Send + Sync + 'static,
    ) -> Node<bool> {
        node(test)
    }
}

/// Whether trying it as a number first loses next to nothing if it is none.
pub fn may_be_number(expr: &Expr) -> bool {
    let is_expected = expr.value_type.kinds().meets(Kinds::NUMBERS.without(Kinds::UNSET));
    let holds_any = Type::of(expr) == Type::Any && !matches!(expr.kind, ExprKind::Constant(_));
    Type::of(expr) == Type::Number || (holds_any && is_expected && expr.is_leaf())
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
            ExprKind::Apply { word, reporter: Reporter::Compare { one, .. }, inputs } => {
                let any = test_of_any(word.tag, inputs).and_then(|(count, if_any)| self.any(count, if_any));
                match (any, Comparison::of(expr)) {
                    (Some(any), _) => any,
                    (_, Some(comparison)) => self.comparison(comparison, Alone),
                    _ => {
                        let (one, inputs) = (*one, self.pair(inputs));
                        node(move |world, machine| inputs.get(world, machine).map(|[a, b]| one(a, b)))
                    }
                }
            }
            _ => self.dynamic(expr),
        }
    }

    /// Builds a test and its user, as one node if it is a comparison.
    pub fn tested<U: TestUser>(&mut self, expr: &Expr, user: U) -> U::Built {
        match Comparison::of(expr) {
            Some(comparison) if test_of_any(expr.tag(), expr.kind.inputs()).is_none() => {
                self.comparison(comparison, user)
            }
            _ if let ExprKind::Get(Reference {
                variable: Variable::Turtle(own @ DECLARED..),
                suffix: Suffix::Own,
                ..
            }) = expr.kind
                && self.kind == Kind::Turtle =>
            {
                user.build(move |world, machine| {
                    world.turtles.columns.get(usize::from(own))?.truth(machine.turn.slot() as usize)
                })
            }
            _ => user.build(self.truth(expr)),
        }
    }

    fn comparison<U: TestUser>(&mut self, comparison: Comparison, user: U) -> U::Built {
        let Comparison { sides: [a, b], is_order, is_negated } = comparison;
        if is_order {
            return by_shape!(self.number(a), |a| by_shape!(self.number(b), |b| user.build(
                #[inline(always)]
                move |world, machine| Some(
                    operators::less(a(world, machine)?, b(world, machine)?) != is_negated
                )
            )));
        } else if !(may_be_number(a) && may_be_number(b)) {
            return user.build(self.equality_of_any(a, b, !is_negated));
        }
        // A side that gives no number is an error if it had to be one, and otherwise holds something else.
        let must_be_numbers = [a, b].map(|side| Type::of(side) == Type::Number);
        let both_other = (must_be_numbers == [false; 2]).then(|| self.equality_of_any(a, b, !is_negated));
        by_shape!(self.number(a), |a| by_shape!(self.number(b), |b| user.build(
            #[inline(always)]
            move |world, machine| match (a(world, machine), b(world, machine)) {
                (Some(a), Some(b)) => Some(operators::equal(a, b) != is_negated),
                (None, None) => both_other.as_ref()?(world, machine),
                (a, _) => (!must_be_numbers[usize::from(a.is_some())]).then_some(is_negated),
            }
        )))
    }

    fn equality_of_any(&mut self, a: &Expr, b: &Expr, when_equal: bool) -> Node<bool> {
        // A variable is compared where it lies, since copying a string or a list costs more than the comparison.
        for (own, other) in [(a, b), (b, a)] {
            if let ExprKind::Get(access @ Reference { suffix: Suffix::Own, .. }) = &own.kind
                && self.of_link(access).is_none()
            {
                let variable = access.variable;
                return self.looking_at(other, Number::Constant(0.0), move |other, _, world, machine| {
                    Some(
                        world.with_own(variable, machine.turn.agent(), |own| other.equals_value(own))
                            == when_equal,
                    )
                });
            }
        }
        let a = self.datum(a);
        let b = self.datum(b);
        node(move |world, machine| Some(a(world, machine)?.equals(&b(world, machine)?) == when_equal))
    }
}
