//! A query's block for all its members at once, where it is only arithmetic on what they have.
//!
//! A node for each member would cost several times the arithmetic, so here a node is one loop over all. What is
//! stored is read where it lies, and the last operation is joined to the sum or the count, so the usual block
//! is a single loop that writes nothing. A node that gives none may have met an error, or only something
//! unusual. The block then goes member by member, which tells which.

use super::datum::Typed;
use super::members::Members;
use super::node::{Builder, Type};
use super::numbers::Number;
use super::truths::Comparison;
use crate::program::{Access, AskerPart, Expr, ExprKind};
use crate::value::Numbers;
use crate::walk::Machine;
use crate::words::families::Suffix;
use crate::words::{Reporter, Tag, operators};
use crate::world::{Agent, Kind, Variable, World};

/// It gives a finite number for each member, in a vector of the pool's.
type ColumnNode = Box<dyn Fn(&World, &mut Machine, &Members) -> Option<Vec<f64>> + Send + Sync>;

#[repr(u8)] // A tag of its own is quicker to test.
pub enum Operand {
    /// The same for all members.
    Fixed(Number),
    Offset(usize),
    /// `dx` or `dy`.
    Stride(usize),
    /// One that the members have themselves.
    Variable(Variable),
    Node(ColumnNode),
}

fn column_node(
    code: impl Fn(&World, &mut Machine, &Members) -> Option<Vec<f64>> + Send + Sync + 'static,
) -> Operand {
    Operand::Node(Box::new(code))
}

/// Where an operand's values are.
#[derive(Clone, Copy)]
enum Source<'a> {
    Same(f64),
    /// In the order of the members.
    Listed(&'a [f64]),
    BySlot(&'a [f64]),
}

/// Goes on with a [`Source`] as an iterator of a type of its own for each form.
macro_rules! by_source {
    ($source:expr, $members:expr, |$values:ident| $rest:expr) => {
        match $source {
            Source::Same(number) => {
                let $values = $members.slots().iter().map(move |_| number);
                $rest
            }
            Source::Listed(listed) => {
                let $values = listed.iter().copied();
                $rest
            }
            Source::BySlot(all) => {
                let $values = $members.slots().iter().map(move |&slot| all[slot as usize]);
                $rest
            }
        }
    };
}

/// A column of what each member gives.
#[inline(always)]
fn each(machine: &mut Machine, members: &Members, value: impl Fn(u32) -> Option<f64>) -> Option<Vec<f64>> {
    let mut column = machine.turn.pool.column();
    for &slot in members.slots() {
        column.push(value(slot)?);
    }
    Some(column)
}

fn if_finite(column: Vec<f64>) -> Option<Vec<f64>> {
    column.iter().fold(true, |all, number| all & number.is_finite()).then_some(column)
}

impl Operand {
    /// Values that had to be worked out are `held`, for the caller to give back.
    #[inline(always)]
    fn source<'a>(
        &self,
        world: &'a World,
        machine: &mut Machine,
        members: &'a Members,
        held: &'a mut Option<Vec<f64>>,
    ) -> Option<Source<'a>> {
        Some(match self {
            Operand::Fixed(number) => Source::Same(number.get(world, machine)?),
            Operand::Offset(axis) => Source::Listed(members.offsets(*axis)),
            Operand::Stride(axis) => Source::BySlot(&world.turtles.directions()[axis % 2]),
            Operand::Variable(variable) if let Some(stored) = world.stored_numbers(*variable) => match stored
            {
                Numbers::Each(all) => Source::BySlot(all),
                Numbers::Same(number) => Source::Same(number),
            },
            _ => Source::Listed(held.insert(self.column(world, machine, members)?)),
        })
    }

    #[inline(never)]
    pub fn column(&self, world: &World, machine: &mut Machine, members: &Members) -> Option<Vec<f64>> {
        match self {
            Operand::Node(node) => node(world, machine, members),
            Operand::Variable(variable) if world.stored_numbers(*variable).is_none() => {
                each(machine, members, |slot| world.number(*variable, slot))
            }
            _ => self.with(world, machine, members, |source, machine| {
                let mut column = machine.turn.pool.column();
                by_source!(source, members, |values| column.extend(values));
                column
            }),
        }
    }

    #[inline(always)]
    fn with<T>(
        &self,
        world: &World,
        machine: &mut Machine,
        members: &Members,
        work: impl FnOnce(Source, &mut Machine) -> T,
    ) -> Option<T> {
        let mut held = None;
        let result = work(self.source(world, machine, members, &mut held)?, machine);
        if let Some(column) = held {
            machine.turn.pool.put_back_column(column);
        }
        Some(result)
    }
}

/// Does work on two operands.
#[inline(always)]
fn with_both<T>(
    [a, b]: [&Operand; 2],
    world: &World,
    machine: &mut Machine,
    members: &Members,
    work: impl FnOnce(Source, Source, &mut Machine) -> T,
) -> Option<T> {
    a.with(
        world,
        machine,
        members,
        #[inline(always)]
        |a, machine| {
            b.with(
                world,
                machine,
                members,
                #[inline(always)]
                |b, machine| work(a, b, machine),
            )
        },
    )?
}

fn binary(a: Operand, b: Operand, code: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Operand {
    column_node(move |world, machine, members| {
        let mut column = a.column(world, machine, members)?;
        b.with(world, machine, members, |b, _| {
            by_source!(b, members, |values| column.iter_mut().zip(values).for_each(|(a, b)| *a = code(*a, b)))
        })?;
        if_finite(column)
    })
}

/// An operand, with the factor that all members share.
struct Term {
    factor: Number,
    rest: Operand,
}

/// A value that is to be summed. Weighted sums of one or two things are most of those.
pub struct Addend {
    first: Term,
    /// With its sign.
    second: Option<(f64, Term)>,
}

impl Addend {
    /// Not finite if any value is not.
    #[inline(always)]
    pub fn sum(&self, world: &World, machine: &mut Machine, members: &Members) -> Option<f64> {
        let first = self.first.factor.get(world, machine)?;
        let Some((sign, term)) = &self.second else {
            return self.first.rest.with(
                world,
                machine,
                members,
                #[inline(always)]
                |a, _| by_source!(a, members, |a| a.fold(0.0, |sum, a| sum + first * a)),
            );
        };
        let second = sign * term.factor.get(world, machine)?;
        let add = |sum: f64, (a, b): (f64, f64)| sum + (first * a + second * b);
        with_both(
            [&self.first.rest, &term.rest],
            world,
            machine,
            members,
            #[inline(always)]
            |a, b, _| by_source!(a, members, |a| by_source!(b, members, |b| a.zip(b).fold(0.0, add))),
        )
    }
}

/// A test. Any that is no comparison itself is a column of ones and zeros that is compared with 1.
pub struct Condition {
    sides: [Operand; 2],
    /// Whether it asks if the first is less, and not if they are equal.
    is_order: bool,
    is_negated: bool,
}

/// Goes on with an iterator over whether the comparison holds for each member.
macro_rules! by_comparison {
    ($condition:expr, $sources:expr, $members:expr, |$holds:ident| $rest:expr) => {
        by_source!($sources[0], $members, |a| by_source!($sources[1], $members, |b| if $condition.is_order {
            let $holds = a.zip(b).map(|(a, b)| operators::less(a, b));
            $rest
        } else {
            let $holds = a.zip(b).map(|(a, b)| operators::equal(a, b));
            $rest
        }))
    };
}

impl Condition {
    fn of_marks(marks: Operand) -> Condition {
        Condition {
            sides: [marks, Operand::Fixed(Number::Constant(1.0))],
            is_order: false,
            is_negated: false,
        }
    }

    fn into_marks(self) -> Operand {
        column_node(move |world, machine, members| self.marks(world, machine, members))
    }

    #[inline(always)]
    pub fn count(&self, world: &World, machine: &mut Machine, members: &Members) -> Option<usize> {
        let count = with_both(
            self.sides.each_ref(),
            world,
            machine,
            members,
            #[inline(always)]
            |a, b, _| by_comparison!(self, [a, b], members, |holds| holds.map(usize::from).sum()),
        )?;
        Some(if self.is_negated { members.len() - count } else { count })
    }

    /// 1 for each member that passes, and 0 for the others.
    pub fn marks(&self, world: &World, machine: &mut Machine, members: &Members) -> Option<Vec<f64>> {
        let mark = |holds: bool| f64::from(holds != self.is_negated);
        with_both(self.sides.each_ref(), world, machine, members, |a, b, machine| {
            let mut marks = machine.turn.pool.column();
            by_comparison!(self, [a, b], members, |holds| marks.extend(holds.map(mark)));
            marks
        })
    }
}

/// Whether a block reads where its members are from the asker.
pub fn uses_offsets(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Asker(AskerPart::Offset(_) | AskerPart::Distance))
        || expr.kind.inputs().iter().any(uses_offsets)
}

impl Builder<'_> {
    /// None where a block needs more than columns can do.
    pub fn operand(&mut self, expr: &Expr) -> Option<Operand> {
        let kind = self.kind;
        Some(match &expr.kind {
            _ if expr.is_fixed() => Operand::Fixed(self.as_asker(|builder| builder.number(expr))),
            ExprKind::Asker(AskerPart::Offset(axis)) => Operand::Offset(*axis),
            ExprKind::Asker(_) => column_node(|_, machine, members| {
                let mut column = machine.turn.pool.column();
                column.extend(members.squares().map(f64::sqrt));
                Some(column)
            }),
            &ExprKind::Get(Access { variable, suffix: Suffix::Own, .. }) => match (variable, kind) {
                (Variable::Turtle(_), Kind::Turtle) | (Variable::Patch(_), Kind::Patch) => {
                    Operand::Variable(variable)
                }
                _ => column_node(move |world, machine, members| {
                    each(machine, members, |slot| world.get_own(variable, Agent { kind, slot }).as_number())
                }),
            },
            ExprKind::Apply { word, .. } if let Some(Tag::Stride(axis)) = word.tag => Operand::Stride(axis),
            &ExprKind::Apply { reporter: Reporter::Unary { one, .. }, ref inputs, .. } => {
                let input = self.operand(&inputs[0])?;
                column_node(move |world, machine, members| {
                    let mut column = input.column(world, machine, members)?;
                    column.iter_mut().for_each(|number| *number = one(*number));
                    if_finite(column)
                })
            }
            ExprKind::Apply { word, reporter: Reporter::Binary { one, .. }, inputs } => {
                let a = self.operand(&inputs[0])?;
                let b = self.operand(&inputs[1])?;
                match word.tag {
                    Some(Tag::Add) => binary(a, b, operators::add),
                    Some(Tag::Subtract) => binary(a, b, operators::subtract),
                    Some(Tag::Multiply) => binary(a, b, operators::multiply),
                    Some(Tag::Divide) => binary(a, b, operators::divide),
                    _ => binary(a, b, *one),
                }
            }
            _ => return None,
        })
    }

    fn term(&mut self, expr: &Expr) -> Option<Term> {
        let (factor, rest) = match (expr.tag(), expr.kind.inputs()) {
            (Some(Tag::Multiply), [factor, rest] | [rest, factor]) if factor.is_fixed() => {
                (self.as_asker(|builder| builder.number(factor)), rest)
            }
            _ => (Number::Constant(1.0), expr),
        };
        Some(Term { factor, rest: self.operand(rest)? })
    }

    pub fn addend(&mut self, expr: &Expr) -> Option<Addend> {
        Some(match (expr.tag(), expr.kind.inputs()) {
            (Some(tag @ (Tag::Add | Tag::Subtract)), [a, b]) => {
                let sign = if tag == Tag::Add { 1.0 } else { -1.0 };
                Addend { first: self.term(a)?, second: Some((sign, self.term(b)?)) }
            }
            _ => Addend { first: self.term(expr)?, second: None },
        })
    }

    pub fn condition(&mut self, expr: &Expr) -> Option<Condition> {
        Some(match &expr.kind {
            &ExprKind::Logic { goes_on_if, ref sides } => {
                let left = self.condition(&sides[0])?.into_marks();
                let right = self.condition(&sides[1])?.into_marks();
                Condition::of_marks(match goes_on_if {
                    true => binary(left, right, operators::multiply),
                    false => binary(left, right, f64::max),
                })
            }
            ExprKind::Apply { word, inputs, .. } if word.tag == Some(Tag::Not) => {
                let test = self.condition(&inputs[0])?;
                Condition { is_negated: !test.is_negated, ..test }
            }
            ExprKind::Apply { .. } => {
                let Comparison { sides: [a, b], is_order, is_negated } = Comparison::of(expr)?;
                let is_other = |side: &Expr| {
                    Type::of(side) != Type::Number && matches!(side.kind, ExprKind::Constant(_))
                };
                if is_other(a) || is_other(b) {
                    return None;
                }
                Condition { sides: [self.operand(a)?, self.operand(b)?], is_order, is_negated }
            }
            &ExprKind::Get(Access { variable, suffix: Suffix::Own, .. }) if variable.axis().is_none() => {
                let kind = self.kind;
                Condition::of_marks(column_node(move |world, machine, members| {
                    each(machine, members, |slot| {
                        bool::read(world, variable, world.own_slot(variable, Agent { kind, slot }))
                            .map(f64::from)
                    })
                }))
            }
            _ => return None,
        })
    }
}
