//! Sums over an asker's members, as one loop.
//!
//! Steering rules take sum after sum of one neighbourhood, and over a handful of members the loop costs less than
//! getting to it. So a sum within a radius first looks whether the circle is kept, and then reads it where it
//! lies and calls nothing.

use super::columns::{Operand, Stored, by_form, with_both};
use super::members::{Members, Sought};
use super::node::{Builder, Node, node};
use super::numbers::{Number, finite};
use super::truths::{Comparison, is_leaf};
use crate::program::{AskerPart, Expr, ExprKind, Query};
use crate::walk::Machine;
use crate::words::Tag;
use crate::words::families::{Place, Verb};
use crate::world::World;

/// A circle with less than this share of a kept one's area holds so few that a test of each is well predicted.
const SMALL_SHARE: f64 = 1.0 / 8.0;

/// An operand, with the factor that all members share.
struct Term {
    factor: Number,
    rest: Operand,
}

/// A value that is to be summed. Weighted sums of one or two things are most of those.
pub struct Addend {
    terms: [Term; 2],
    /// That of the second.
    sign: f64,
}

#[inline(always)]
fn total([first, second]: [f64; 2], [a, b]: [Stored; 2], members: &Members) -> f64 {
    let mut sum = 0.0;
    by_form!(a, members, |a| by_form!(b, members, |b| for place in 0..members.len() {
        sum += first * a(place) + second * b(place);
    }));
    sum
}

impl Addend {
    /// Not finite if any value is not.
    #[inline(always)]
    pub fn sum(&self, world: &World, machine: &mut Machine, members: &Members) -> Option<f64> {
        let [a, b] = &self.terms;
        let factors = [a.factor.get(world, machine)?, self.sign * b.factor.get(world, machine)?];
        with_both(
            [&a.rest, &b.rest],
            world,
            machine,
            members,
            #[inline(always)]
            move |a, b, _| total(factors, [a, b], members),
        )
    }

    /// The factors and the operands, where nothing has to be run for them.
    #[inline(always)]
    fn at_hand<'a>(
        &self,
        world: &'a World,
        machine: &Machine,
        members: &'a Members,
    ) -> Option<([f64; 2], [Stored<'a>; 2])> {
        let [a, b] = &self.terms;
        let factors = [a.factor.peek(world, machine)?, self.sign * b.factor.peek(world, machine)?];
        Some((factors, [a.rest.at_hand(world, machine, members)?, b.rest.at_hand(world, machine, members)?]))
    }
}

/// A test of the distance from the asker, and of nothing else.
struct Bound {
    distance: Number,
    is_strict: bool,
}

/// A sum or a mean within a radius.
struct InCircle {
    sought: Sought,
    radius: Number,
    bound: Option<Bound>,
    addend: Addend,
    is_mean: bool,
}

/// A little more than any square whose root is within a radius.
#[inline(always)]
fn rough_limit(radius: f64) -> f64 {
    radius * radius * (1.0 + 1e-15) + f64::MIN_POSITIVE
}

impl InCircle {
    /// None unless a kept circle serves.
    #[inline(always)]
    fn get(&self, world: &World, machine: &Machine) -> Option<f64> {
        let wide = machine.turn.pool.wide_circle(world, machine.turn.agent(), &self.sought)?;
        let radius = self.radius.peek(world, machine)?;
        if radius > wide.radius.length {
            None
        } else if radius == wide.radius.length && self.bound.is_none() {
            self.of_all(world, machine, wide)
        } else if wide.least_square > rough_limit(radius) {
            self.finish(0.0, 0)
        } else {
            self.of_some(radius, world, machine, wide)
        }
    }

    #[inline(always)]
    fn of_all(&self, world: &World, machine: &Machine, members: &Members) -> Option<f64> {
        let (factors, operands) = self.addend.at_hand(world, machine, members)?;
        self.finish(total(factors, operands, members), members.len())
    }

    #[inline(never)]
    fn of_some(&self, mut radius: f64, world: &World, machine: &Machine, wide: &Members) -> Option<f64> {
        if let Some(Bound { distance, is_strict }) = &self.bound {
            let distance = distance.peek(world, machine)?;
            if distance <= radius {
                radius = if *is_strict { distance.next_down() } else { distance };
            }
        }
        let limit = rough_limit(radius);
        if limit > SMALL_SHARE * wide.radius.limit {
            let narrow = machine.turn.pool.narrow_circle(wide, radius)?;
            return self.of_all(world, machine, narrow);
        }
        wide.known_offsets(0)?;
        let ([first, second], [a, b]) = self.addend.at_hand(world, machine, wide)?;
        let mut sum = 0.0;
        let mut count = 0;
        for (place, square) in wide.squares().enumerate() {
            if square <= limit && square.sqrt() <= radius {
                sum += first * by_form!(a, wide, |a| a(place)) + second * by_form!(b, wide, |b| b(place));
                count += 1;
            }
        }
        self.finish(sum, count)
    }

    #[inline(always)]
    fn finish(&self, sum: f64, count: usize) -> Option<f64> {
        finite(if self.is_mean { sum / f64::from(count as u32) } else { sum })
    }
}

impl Builder<'_> {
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
        let (terms, sign) = match (expr.tag(), expr.kind.inputs()) {
            (Some(Tag::Add), [a, b]) => ([self.term(a)?, self.term(b)?], 1.0),
            (Some(Tag::Subtract), [a, b]) => ([self.term(a)?, self.term(b)?], -1.0),
            // Adding 0 changes no bit of a sum that began at 0.
            _ => {
                let zero = || Number::Constant(0.0);
                ([self.term(expr)?, Term { factor: zero(), rest: Operand::Fixed(zero()) }], 1.0)
            }
        };
        Some(Addend { terms, sign })
    }

    fn bound(&mut self, test: &Expr) -> Option<Bound> {
        let Comparison { sides: [a, b], is_order: true, is_negated } = Comparison::of(test)? else {
            return None;
        };
        let [length, distance] = if is_negated { [b, a] } else { [a, b] };
        (matches!(length.kind, ExprKind::Asker(AskerPart::Distance)) && distance.is_fixed()).then(|| Bound {
            distance: self.as_asker(|builder| builder.number(distance)),
            is_strict: !is_negated,
        })
    }

    fn in_circle(&mut self, query: &Query, sought: Sought) -> Option<InCircle> {
        let (Place::Within, [radius], Some(value)) =
            (query.name.place, &query.place_inputs[..], &query.value)
        else {
            return None;
        };
        // Building a query inside a radius a second time would double the work at each level.
        let radius = is_leaf(radius).then(|| self.number(radius))?;
        let bound = match &query.test {
            Some(test) => Some(self.bound(test)?),
            None => None,
        };
        let addend = self.run_by(query.member_kind(), |builder| builder.addend(value))?;
        Some(InCircle { sought, radius, bound, addend, is_mean: query.name.verb == Verb::Average })
    }

    /// A sum or a mean that tries a kept circle first. Else it is `otherwise`.
    pub fn summing_in_circle(&mut self, query: &Query, sought: Sought, otherwise: Node<f64>) -> Node<f64> {
        let Some(sum) = self.in_circle(query, sought) else { return otherwise };
        node(move |world, machine| sum.get(world, machine).or_else(|| otherwise(world, machine)))
    }
}
