//! A query's block for eight members at once, where it is only arithmetic on what they have.
//!
//! A node for each member would cost several times the arithmetic. The width is fixed, so a node has no loop
//! whose length could be mispredicted. A lane that has no number is not finite, and stays so through `+`, `-`
//! and `*`; all else looks first. The block then goes member by member, which tells whether that is an error.

use super::datum::Typed;
use super::members::{Chunk, LANES, Lanes, Mask, lanes, mask};
use super::node::{Builder, Type};
use super::numbers::Number;
use crate::maths::finite_carry;
use crate::program::{Access, AskerPart, Expr, ExprKind};
use crate::value::Numbers;
use crate::walk::Machine;
use crate::words::families::Suffix;
use crate::words::{Reporter, Tag, operators};
use crate::world::{Agent, Kind, Variable, World};

pub type LaneNode<T> = Box<dyn Fn(&World, &mut Machine, &Chunk) -> T + Send + Sync>;

fn lane_node<T>(code: impl Fn(&World, &mut Machine, &Chunk) -> T + Send + Sync + 'static) -> LaneNode<T> {
    Box::new(code)
}

pub enum LaneNumber {
    /// The same for all members.
    Fixed(Number),
    Offset(usize),
    /// `dx` or `dy`.
    Stride(usize),
    /// One that the members have themselves.
    Variable(Variable),
    Node(LaneNode<Lanes>),
}

const MISSING: Lanes = [f64::NAN; LANES];

#[inline(always)]
pub fn are_finite(all: &Lanes) -> bool {
    let mut any = 0;
    for &number in all {
        any |= finite_carry(number);
    }
    any >> 63 == 0
}

impl LaneNumber {
    #[inline(always)]
    pub fn get(&self, world: &World, machine: &mut Machine, chunk: &Chunk) -> Lanes {
        let slots = chunk.slots;
        match self {
            LaneNumber::Fixed(number) => [number.get(world, machine).unwrap_or(f64::NAN); LANES],
            LaneNumber::Offset(axis) => lanes(|lane| chunk.offsets[lane][axis % 2]),
            LaneNumber::Stride(axis) => {
                let directions = world.turtles.directions();
                lanes(
                    #[inline(always)]
                    |lane| directions[slots[lane] as usize][axis % 2],
                )
            }
            LaneNumber::Variable(variable) => match world.stored_numbers(*variable) {
                Some(Numbers::Each(all)) => lanes(
                    #[inline(always)]
                    |lane| all[slots[lane] as usize],
                ),
                Some(Numbers::Same(number)) => [number; LANES],
                _ => read_each(world, *variable, slots),
            },
            LaneNumber::Node(node) => node(world, machine, chunk),
        }
    }
}

#[inline(never)]
fn read_each(world: &World, variable: Variable, slots: &[u32; LANES]) -> Lanes {
    lanes(|lane| world.number(variable, slots[lane]).unwrap_or(f64::NAN))
}

/// `keeps_missing` tells that the result is not finite where an operand is not.
fn binary(
    a: LaneNumber,
    b: LaneNumber,
    keeps_missing: bool,
    code: impl Fn(f64, f64) -> f64 + Send + Sync + 'static,
) -> LaneNode<Lanes> {
    lane_node(move |world, machine, chunk| {
        let a = a.get(world, machine, chunk);
        let b = b.get(world, machine, chunk);
        if keeps_missing || (are_finite(&a) && are_finite(&b)) {
            lanes(|lane| code(a[lane], b[lane]))
        } else {
            MISSING
        }
    })
}

/// A term of a sum, with the factor that all members share. Weighted sums are most of what blocks work out.
struct Term {
    factor: Number,
    rest: LaneNumber,
}

impl Term {
    #[inline(always)]
    fn get(&self, world: &World, machine: &mut Machine, chunk: &Chunk) -> Lanes {
        let factor = self.factor.get(world, machine).unwrap_or(f64::NAN);
        let rest = self.rest.get(world, machine, chunk);
        lanes(|lane| operators::multiply(factor, rest[lane]))
    }
}

fn of_terms(a: Term, b: Term, code: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> LaneNode<Lanes> {
    lane_node(move |world, machine, chunk| {
        let a = a.get(world, machine, chunk);
        let b = b.get(world, machine, chunk);
        lanes(|lane| code(a[lane], b[lane]))
    })
}

fn compare(
    a: LaneNumber,
    b: LaneNumber,
    wanted: bool,
    code: impl Fn(f64, f64) -> bool + Send + Sync + 'static,
) -> LaneNode<Option<Mask>> {
    let flip = if wanted { 0 } else { Mask::MAX };
    if let LaneNumber::Fixed(b) = b {
        return lane_node(move |world, machine, chunk| {
            let b = b.get(world, machine)?;
            let a = a.get(world, machine, chunk);
            if are_finite(&a) { Some(mask(|lane| code(a[lane], b)) ^ flip) } else { None }
        });
    }
    lane_node(move |world, machine, chunk| {
        let a = a.get(world, machine, chunk);
        let b = b.get(world, machine, chunk);
        are_finite(&lanes(|lane| a[lane] - b[lane])).then(|| mask(|lane| code(a[lane], b[lane])) ^ flip)
    })
}

/// Whether a block reads where its members are from the asker.
pub fn uses_offsets(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Asker(AskerPart::Offset(_) | AskerPart::Distance))
        || expr.kind.inputs().iter().any(uses_offsets)
}

impl Builder<'_> {
    /// None where a block needs more than lanes can do.
    pub fn lane_number(&mut self, expr: &Expr) -> Option<LaneNumber> {
        let kind = self.kind;
        Some(LaneNumber::Node(match &expr.kind {
            _ if expr.is_fixed() => return Some(LaneNumber::Fixed(self.number(expr))),
            ExprKind::Asker(AskerPart::Offset(axis)) => return Some(LaneNumber::Offset(*axis)),
            ExprKind::Asker(_) => lane_node(|_, _, chunk| {
                let squares = chunk.squares();
                lanes(|lane| squares[lane].sqrt())
            }),
            &ExprKind::Get(Access { variable, suffix: Suffix::Own, .. }) => match (variable, kind) {
                (Variable::Turtle(_), Kind::Turtle) | (Variable::Patch(_), Kind::Patch) => {
                    return Some(LaneNumber::Variable(variable));
                }
                _ => lane_node(move |world, _, chunk| {
                    lanes(|lane| {
                        world
                            .get_own(variable, Agent { kind, slot: chunk.slots[lane] })
                            .as_number()
                            .unwrap_or(f64::NAN)
                    })
                }),
            },
            ExprKind::Apply { word, .. } if let Some(Tag::Stride(axis)) = word.tag => {
                return Some(LaneNumber::Stride(axis));
            }
            &ExprKind::Apply { reporter: Reporter::Unary { one, .. }, ref inputs, .. } => {
                let input = self.lane_number(&inputs[0])?;
                lane_node(move |world, machine, chunk| {
                    let input = input.get(world, machine, chunk);
                    if are_finite(&input) { lanes(|lane| one(input[lane])) } else { MISSING }
                })
            }
            ExprKind::Apply { word, inputs, .. } if let Some(tag @ (Tag::Add | Tag::Subtract)) = word.tag => {
                let a = self.term(&inputs[0])?;
                let b = self.term(&inputs[1])?;
                if tag == Tag::Add {
                    of_terms(a, b, operators::add)
                } else {
                    of_terms(a, b, operators::subtract)
                }
            }
            ExprKind::Apply { word, reporter: Reporter::Binary { one, .. }, inputs } => {
                let a = self.lane_number(&inputs[0])?;
                let b = self.lane_number(&inputs[1])?;
                match word.tag {
                    Some(Tag::Multiply) => binary(a, b, true, operators::multiply),
                    Some(Tag::Divide) => binary(a, b, false, operators::divide),
                    _ => binary(a, b, false, *one),
                }
            }
            _ => return None,
        }))
    }

    fn term(&mut self, expr: &Expr) -> Option<Term> {
        let (factor, rest) = match (expr.tag(), expr.kind.inputs()) {
            (Some(Tag::Multiply), [factor, rest] | [rest, factor]) if factor.is_fixed() => {
                (self.number(factor), rest)
            }
            _ => (Number::Constant(1.0), expr),
        };
        Some(Term { factor, rest: self.lane_number(rest)? })
    }

    pub fn lane_truth(&mut self, expr: &Expr) -> Option<LaneNode<Option<Mask>>> {
        Some(match &expr.kind {
            &ExprKind::Logic { goes_on_if, ref sides } => {
                let left = self.lane_truth(&sides[0])?;
                let right = self.lane_truth(&sides[1])?;
                lane_node(move |world, machine, chunk| match (left(world, machine, chunk)?, goes_on_if) {
                    (settled @ 0, true) | (settled @ Mask::MAX, false) => Some(settled),
                    (left, true) => Some(left & right(world, machine, chunk)?),
                    (left, false) => Some(left | right(world, machine, chunk)?),
                })
            }
            ExprKind::Apply { word, inputs, .. } if word.tag == Some(Tag::Not) => {
                let test = self.lane_truth(&inputs[0])?;
                lane_node(move |world, machine, chunk| Some(!test(world, machine, chunk)?))
            }
            ExprKind::Apply { word, reporter: Reporter::Compare { .. }, inputs } => {
                let is_other = |input: &Expr| {
                    Type::of(input) != Type::Number && matches!(input.kind, ExprKind::Constant(_))
                };
                if inputs.iter().any(is_other) {
                    return None;
                }
                let a = self.lane_number(&inputs[0])?;
                let b = self.lane_number(&inputs[1])?;
                match word.tag? {
                    tag @ (Tag::Equal | Tag::Unequal) => compare(a, b, tag == Tag::Equal, operators::equal),
                    tag @ (Tag::Less | Tag::GreaterOrEqual) => {
                        compare(a, b, tag == Tag::Less, operators::less)
                    }
                    tag @ (Tag::LessOrEqual | Tag::Greater) => {
                        compare(a, b, tag == Tag::LessOrEqual, operators::at_most)
                    }
                    _ => return None,
                }
            }
            &ExprKind::Get(Access { variable, suffix: Suffix::Own, .. }) if variable.axis().is_none() => {
                let kind = self.kind;
                lane_node(move |world, _, chunk| {
                    let truth =
                        |slot| bool::read(world, variable, world.own_slot(variable, Agent { kind, slot }));
                    chunk
                        .slots
                        .iter()
                        .rev()
                        .try_fold(0, |marks, &slot| Some(marks << 1 | Mask::from(truth(slot)?)))
                })
            }
            _ => return None,
        })
    }
}
