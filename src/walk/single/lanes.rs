//! A query's block for eight members at once, where it is only arithmetic on what they have.
//!
//! A node for each member would cost several times the arithmetic. The width is fixed, so a node has no loop
//! whose length could be mispredicted. A lane that has no number is not finite, and stays so through `+`, `-`
//! and `*`; all else looks first. The block then goes member by member, which tells whether that is an error.

use super::datum::Typed;
use super::members::{Chunk, LANES, Lanes, Mask, lanes, mask};
use super::node::{Builder, Type};
use super::numbers::Number;
use crate::program::{Access, AskerPart, Expr, ExprKind};
use crate::value::Numbers;
use crate::walk::Machine;
use crate::words::families::Suffix;
use crate::words::{Reporter, Tag, operators};
use crate::world::{Agent, Kind, Variable, World};
use std::ops::{Add, Mul, Sub};

pub type LaneNode<T> = Box<dyn Fn(&World, &mut Machine, &Chunk) -> T + Send + Sync>;

fn lane_node<T>(code: impl Fn(&World, &mut Machine, &Chunk) -> T + Send + Sync + 'static) -> LaneNode<T> {
    Box::new(code)
}

#[repr(u8)] // A tag of its own is quicker to test.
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

const MISSING: Lanes = Lanes::splat(f64::NAN);

#[inline(always)]
pub fn are_finite(all: Lanes) -> bool {
    mask((all * 0.0).simd_eq(Lanes::ZERO)) == Mask::MAX
}

impl LaneNumber {
    /// Goes on with the values in each arm. Joined first, they would be stored one by one and loaded in pairs,
    /// for which the processor has to wait.
    #[inline(always)]
    pub fn with<T>(
        &self,
        world: &World,
        machine: &mut Machine,
        chunk: &Chunk,
        then: impl FnOnce(Lanes) -> T,
    ) -> T {
        let slots = chunk.slots;
        match self {
            LaneNumber::Fixed(number) => then(Lanes::splat(number.get(world, machine).unwrap_or(f64::NAN))),
            LaneNumber::Offset(axis) => then(chunk.offsets(*axis)),
            LaneNumber::Stride(axis) => {
                let directions = world.turtles.directions();
                then(lanes(
                    #[inline(always)]
                    |lane| directions[slots[lane] as usize][axis % 2],
                ))
            }
            LaneNumber::Variable(variable) => match world.stored_numbers(*variable) {
                Some(Numbers::Each(all)) => then(lanes(
                    #[inline(always)]
                    |lane| all[slots[lane] as usize],
                )),
                Some(Numbers::Same(number)) => then(Lanes::splat(number)),
                None => then(read_each(world, *variable, slots)),
            },
            LaneNumber::Node(node) => then(node(world, machine, chunk)),
        }
    }

    #[inline(always)]
    pub fn get(&self, world: &World, machine: &mut Machine, chunk: &Chunk) -> Lanes {
        self.with(world, machine, chunk, |values| values)
    }
}

#[inline(never)]
fn read_each(world: &World, variable: Variable, slots: &[u32; LANES]) -> Lanes {
    lanes(|lane| world.number(variable, slots[lane]).unwrap_or(f64::NAN))
}

/// For a word that could make a number of a lane that has none.
fn binary(
    a: LaneNumber,
    b: LaneNumber,
    code: impl Fn(f64, f64) -> f64 + Send + Sync + 'static,
) -> LaneNode<Lanes> {
    lane_node(move |world, machine, chunk| {
        let a = a.get(world, machine, chunk);
        let b = b.get(world, machine, chunk);
        if are_finite(a * 0.0 + b) {
            lanes(|lane| code(a.as_array()[lane], b.as_array()[lane]))
        } else {
            MISSING
        }
    })
}

/// An operand, with the factor that all members share. Weighted sums are most of what blocks work out.
struct Term {
    factor: Number,
    rest: LaneNumber,
}

impl Term {
    #[inline(always)]
    fn get(&self, world: &World, machine: &mut Machine, chunk: &Chunk) -> Lanes {
        let factor = self.factor.get(world, machine).unwrap_or(f64::NAN);
        self.rest.with(
            world,
            machine,
            chunk,
            #[inline(always)]
            |rest| rest * factor,
        )
    }
}

fn of_terms(
    a: Term,
    b: Term,
    code: impl Fn(Lanes, Lanes) -> Lanes + Send + Sync + 'static,
) -> LaneNode<Lanes> {
    lane_node(move |world, machine, chunk| code(a.get(world, machine, chunk), b.get(world, machine, chunk)))
}

fn compare(
    a: LaneNumber,
    b: LaneNumber,
    wanted: bool,
    code: impl Fn(Lanes, Lanes) -> Lanes + Send + Sync + 'static,
) -> LaneNode<Option<Mask>> {
    let flip = if wanted { 0 } else { Mask::MAX };
    if let LaneNumber::Fixed(b) = b {
        return lane_node(move |world, machine, chunk| {
            let b = Lanes::splat(b.get(world, machine)?);
            a.with(
                world,
                machine,
                chunk,
                #[inline(always)]
                |a| are_finite(a).then_some(mask(code(a, b)) ^ flip),
            )
        });
    }
    lane_node(move |world, machine, chunk| {
        let a = a.get(world, machine, chunk);
        let b = b.get(world, machine, chunk);
        are_finite(a - b).then_some(mask(code(a, b)) ^ flip)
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
            ExprKind::Asker(_) => lane_node(|_, _, chunk| chunk.squares().sqrt()),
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
                    if are_finite(input) { lanes(|lane| one(input.as_array()[lane])) } else { MISSING }
                })
            }
            ExprKind::Apply { word, inputs, .. }
                if let Some(tag @ (Tag::Add | Tag::Subtract | Tag::Multiply)) = word.tag =>
            {
                let a = self.term(&inputs[0])?;
                let b = self.term(&inputs[1])?;
                match tag {
                    Tag::Add => of_terms(a, b, Lanes::add),
                    Tag::Subtract => of_terms(a, b, Lanes::sub),
                    _ => of_terms(a, b, Lanes::mul),
                }
            }
            ExprKind::Apply { word, reporter: Reporter::Binary { one, .. }, inputs } => {
                let a = self.lane_number(&inputs[0])?;
                let b = self.lane_number(&inputs[1])?;
                if word.tag == Some(Tag::Divide) {
                    binary(a, b, operators::divide)
                } else {
                    binary(a, b, *one)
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
                    tag @ (Tag::Equal | Tag::Unequal) => compare(a, b, tag == Tag::Equal, Lanes::simd_eq),
                    tag @ (Tag::Less | Tag::GreaterOrEqual) => {
                        compare(a, b, tag == Tag::Less, Lanes::simd_lt)
                    }
                    tag @ (Tag::LessOrEqual | Tag::Greater) => {
                        compare(a, b, tag == Tag::LessOrEqual, Lanes::simd_le)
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
