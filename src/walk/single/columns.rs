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
use crate::program::{AskerPart, Expr, ExprKind, Reference};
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
pub enum Stored<'a> {
    Same(f64),
    /// In the order of the members.
    Listed(&'a [f64]),
    BySlot(&'a [f64]),
}

impl<'a> From<Numbers<'a>> for Stored<'a> {
    #[inline(always)]
    fn from(variable: Numbers<'a>) -> Stored<'a> {
        match variable {
            Numbers::Each(all) => Stored::BySlot(all),
            Numbers::Same(number) => Stored::Same(number),
        }
    }
}

/// Goes on with a [`Stored`] as a closure of a type of its own for each form, from a member's place to its value.
macro_rules! by_form {
    ($source:expr, $members:expr, |$value:ident| $rest:expr) => {
        match $source {
            Stored::Same(number) => {
                let $value = move |_: usize| number;
                $rest
            }
            Stored::Listed(listed) => {
                let listed = &listed[..$members.len()];
                let $value = move |place: usize| listed[place];
                $rest
            }
            Stored::BySlot(all) => {
                let slots = $members.slots();
                let $value = move |place: usize| all[slots[place] as usize];
                $rest
            }
        }
    };
}

pub(super) use by_form;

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
    /// None where the values have to be worked out.
    #[inline(always)]
    fn stored<'a>(
        &self,
        world: &'a World,
        machine: &mut Machine,
        members: &'a Members,
    ) -> Option<Stored<'a>> {
        Some(match self {
            Operand::Fixed(number) => Stored::Same(number.get(world, machine)?),
            Operand::Offset(axis) => Stored::Listed(members.offsets(*axis)),
            Operand::Stride(axis) => Stored::BySlot(&world.turtles.directions()[axis % 2]),
            Operand::Variable(variable) => world.stored_numbers(*variable)?.into(),
            Operand::Node(_) => return None,
        })
    }

    /// The same where nothing has to be run or built for it.
    #[inline(always)]
    pub fn at_hand<'a>(
        &self,
        world: &'a World,
        machine: &Machine,
        members: &'a Members,
    ) -> Option<Stored<'a>> {
        match self {
            Operand::Fixed(number) => number.peek(world, machine).map(Stored::Same),
            Operand::Offset(axis) => members.known_offsets(*axis).map(Stored::Listed),
            Operand::Stride(axis) => Some(Stored::BySlot(&world.turtles.known_directions()?[axis % 2])),
            Operand::Variable(variable) => world.stored_numbers(*variable).map(Stored::from),
            Operand::Node(_) => None,
        }
    }

    pub fn column(&self, world: &World, machine: &mut Machine, members: &Members) -> Option<Vec<f64>> {
        match (self.stored(world, machine, members), self) {
            (Some(source), _) => {
                let mut column = machine.turn.pool.column();
                by_form!(source, members, |value| column.extend((0..members.len()).map(value)));
                Some(column)
            }
            (None, Operand::Node(node)) => node(world, machine, members),
            (None, Operand::Variable(variable)) => {
                each(machine, members, |slot| world.number(*variable, slot))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn with<T>(
        &self,
        world: &World,
        machine: &mut Machine,
        members: &Members,
        work: impl FnOnce(Stored, &mut Machine) -> T,
    ) -> Option<T> {
        let mut column = None;
        let source = match self.stored(world, machine, members) {
            Some(source) => source,
            None => Stored::Listed(column.insert(self.column(world, machine, members)?)),
        };
        let result = work(source, machine);
        column.into_iter().for_each(|column| machine.turn.pool.put_back_column(column));
        Some(result)
    }
}

/// Does work on two operands.
#[inline(always)]
pub fn with_both<T>(
    [a, b]: [&Operand; 2],
    world: &World,
    machine: &mut Machine,
    members: &Members,
    work: impl Fn(Stored, Stored, &mut Machine) -> T,
) -> Option<T> {
    if let Some(a) = a.stored(world, machine, members)
        && let Some(b) = b.stored(world, machine, members)
    {
        return Some(work(a, b, machine));
    }
    a.with(world, machine, members, move |a, machine| {
        b.with(world, machine, members, |b, machine| work(a, b, machine))
    })?
}

fn binary(a: Operand, b: Operand, code: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Operand {
    column_node(move |world, machine, members| {
        let mut column = a.column(world, machine, members)?;
        b.with(world, machine, members, |b, _| {
            by_form!(b, members, |b| column
                .iter_mut()
                .enumerate()
                .for_each(|(place, a)| *a = code(*a, b(place))))
        })?;
        if_finite(column)
    })
}

/// A test. Any that is no comparison itself is a column of ones and zeros that is compared with 1.
pub struct Condition {
    pub sides: [Operand; 2],
    /// Whether it asks if the first is less, and not if they are equal.
    pub is_order: bool,
    pub is_negated: bool,
}

/// Goes on with a closure that tells whether the comparison holds for the member in a place.
macro_rules! by_comparison {
    ($condition:expr, $sources:expr, $members:expr, |$holds:ident| $rest:expr) => {
        by_form!($sources[0], $members, |a| by_form!($sources[1], $members, |b| if $condition.is_order {
            let $holds = |place| operators::less(a(place), b(place));
            $rest
        } else {
            let $holds = |place| operators::equal(a(place), b(place));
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
            |a, b, _| {
                let mut count = 0;
                by_comparison!(self, [a, b], members, |holds| for place in 0..members.len() {
                    count += usize::from(holds(place));
                });
                count
            },
        )?;
        Some(if self.is_negated { members.len() - count } else { count })
    }

    /// 1 for each member that passes, and 0 for the others.
    pub fn marks(&self, world: &World, machine: &mut Machine, members: &Members) -> Option<Vec<f64>> {
        let mark = |holds: bool| f64::from(holds != self.is_negated);
        with_both(self.sides.each_ref(), world, machine, members, |a, b, machine| {
            let mut marks = machine.turn.pool.column();
            by_comparison!(self, [a, b], members, |holds| marks
                .extend((0..members.len()).map(holds).map(mark)));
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
            ExprKind::Get(access) if let Some(variable) = self.of_link(access) => {
                (kind == Kind::Link).then_some(Operand::Variable(variable))?
            }
            &ExprKind::Get(Reference { variable, suffix: Suffix::Own, .. }) => match (variable, kind) {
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
            ExprKind::Get(access) if self.of_link(access).is_some() => return None,
            &ExprKind::Get(Reference { variable, suffix: Suffix::Own, .. }) if variable.axis().is_none() => {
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
