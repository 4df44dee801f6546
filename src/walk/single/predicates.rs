//! A test of one variable of the members, as a function of their slots.
//!
//! Such a function can go into the loop of the search itself, so that a count needs no list of members.

use super::datum::Typed;
use super::kernel::{Batched, Load};
use super::members::Members;
use crate::plan::{Attribute, Fused, Sort};
use crate::value::{Column, Numbers, Value};
use crate::walk::Machine;
use crate::world::{NONE, Variable, World};

/// The numbers that pass: those from `low` to `high`, or all others.
#[derive(Clone, Copy)]
pub struct Interval {
    low: f64,
    high: f64,
    is_negated: bool,
}

impl Interval {
    /// Given whether the numbers below, at and above a bound pass.
    #[inline(always)]
    fn new(bound: f64, [below, at, above]: [bool; 3]) -> Interval {
        let low = if below == above { bound } else { f64::MIN };
        let high = if at == above { bound.next_down() } else { bound };
        Interval { low, high, is_negated: above }
    }

    #[inline(always)]
    pub fn holds(self, number: f64) -> bool {
        ((self.low <= number) & (number <= self.high)) != self.is_negated
    }
}

/// The same for bytes, which then need no conversion.
#[derive(Clone, Copy)]
pub struct ByteInterval {
    first: u32,
    len: u32,
    is_negated: bool,
}

impl ByteInterval {
    #[inline(always)]
    fn new(Interval { low, high, is_negated }: Interval) -> ByteInterval {
        let [below, last] = [low.min(256.0) as u32, high.min(255.0) as u32];
        let first = below + u32::from(f64::from(below) < low);
        ByteInterval { first, len: (last + u32::from(high >= 0.0)).saturating_sub(first), is_negated }
    }

    #[inline(always)]
    pub fn holds(self, byte: u8) -> bool {
        (u32::from(byte).wrapping_sub(self.first) < self.len) != self.is_negated
    }
}

/// The values are by slot.
pub enum Predicate<'w> {
    /// The commonest test, which takes half the work of an interval.
    Equal(&'w [f64], f64),
    Numbers(&'w [f64], Interval),
    Bytes(&'w [u8], ByteInterval),
    /// The key of the string that they are compared with, and the result of that comparison which passes.
    Values(&'w [Value], u128, bool),
}

/// Makes a test of values into one of slots, which [`NONE`] fails. That takes no branch, since whether a patch is taken
/// is a coin toss.
#[inline(always)]
pub fn by_slot<T>(values: &[T], test: impl Fn(&T) -> bool) -> Option<impl Fn(u32) -> bool> {
    let last = values.len().checked_sub(1)?;
    Some(
        #[inline(always)]
        move |slot: u32| test(&values[last.min(slot as usize)]) & (slot != NONE),
    )
}

/// Goes on with a [`Predicate`] as a closure of a type of its own for each form.
macro_rules! by_form {
    ($predicate:expr, |$passes:ident| $rest:expr) => {{
        use $crate::walk::single::predicates::{Predicate, by_slot};
        match $predicate {
            Predicate::Equal(numbers, wanted) => {
                let $passes = move |slot: u32| *numbers.get(slot as usize).unwrap_or(&f64::NAN) == wanted;
                $rest
            }
            Predicate::Numbers(numbers, interval) => {
                let $passes = by_slot(numbers, move |&number| interval.holds(number))?;
                $rest
            }
            Predicate::Bytes(bytes, interval) => {
                let $passes = by_slot(bytes, move |&byte| interval.holds(byte))?;
                $rest
            }
            Predicate::Values(values, key, wanted) => {
                let $passes = by_slot(
                    values,
                    #[inline(always)]
                    move |value| matches!(value, Value::Text(own) if own.key() == key) == wanted,
                )?;
                $rest
            }
        }
    }};
}

pub(super) use by_form;

/// Counts the members that pass, and writes them to `passing` if that is given.
#[inline(always)]
fn scan(members: &Members, passing: Option<&mut [u32]>, passes: impl Fn(usize, u32) -> bool) -> usize {
    let mut count = 0;
    let Some(passing) = passing else {
        for (place, &slot) in members.slots().iter().enumerate() {
            count += usize::from(passes(place, slot));
        }
        return count;
    };
    // Whether one passes is a coin toss, so each is written and the count decides.
    for (place, &slot) in members.slots().iter().enumerate() {
        passing[count] = slot;
        count += usize::from(passes(place, slot));
    }
    count
}

/// None unless the variable is stored as numbers.
#[inline(always)]
fn threshold(world: &World, variable: Variable, bound: f64, passes: [bool; 3]) -> Option<Predicate<'_>> {
    Some(match (world.stored_numbers(variable), passes) {
        (Some(Numbers::Each(numbers)), [false, true, false]) => Predicate::Equal(numbers, bound),
        (Some(Numbers::Each(numbers)), _) => Predicate::Numbers(numbers, Interval::new(bound, passes)),
        _ => Predicate::Bytes(world.all_bytes(variable)?, ByteInterval::new(Interval::new(bound, passes))),
    })
}

impl Batched {
    /// None unless the kernel is such a test, and the variable is stored as it expects.
    #[inline(always)]
    pub(super) fn predicate<'w>(&self, world: &'w World, machine: &mut Machine) -> Option<Predicate<'w>> {
        match *self.fused.as_ref()? {
            Fused::Threshold { attribute: Attribute::Variable(variable, Sort::Number), bound, passes }
                if variable.belongs_to(self.members.kind) =>
            {
                threshold(world, variable, self.shared(bound, world, machine)?, passes)
            }
            Fused::Flag { input, wanted } => self.flag(input, wanted, world, machine),
            _ => None,
        }
    }

    #[inline(never)]
    fn flag<'w>(
        &self,
        input: usize,
        wanted: bool,
        world: &'w World,
        machine: &mut Machine,
    ) -> Option<Predicate<'w>> {
        let (_, load) = self.loads.iter().find(|load| load.0 == input)?;
        let (Load::Equals(variable, _) | Load::Member(Attribute::Variable(variable, _))) = *load else {
            return None;
        };
        match (load, world.column(variable).filter(|_| variable.belongs_to(self.members.kind))?) {
            (Load::Member(_), Column::Bools(truths)) => Some(Predicate::Bytes(
                bytemuck::cast_slice(truths),
                ByteInterval { first: wanted.into(), len: 1, is_negated: false },
            )),
            (Load::Equals(_, other), Column::Values(values)) => {
                Some(Predicate::Values(values, other.key(world, machine)?, wanted))
            }
            // The types were not known in advance, as for variables that the prompt sets.
            (Load::Equals(_, other), _) => threshold(
                world,
                variable,
                f64::peek(&(other.node)(world, machine)?)?,
                [!wanted, wanted, !wanted],
            ),
            _ => None,
        }
    }

    /// Counts the members that pass a fused test, and writes them to `passing` if that is given.
    #[inline(always)]
    pub(super) fn fused_test(
        &self,
        members: &Members,
        passing: Option<&mut [u32]>,
        world: &World,
        machine: &mut Machine,
    ) -> Option<usize> {
        if let Some(Fused::Threshold { attribute: Attribute::Square, bound, passes: [.., is_negated] }) =
            self.fused
        {
            let (limit, square) = (self.shared(bound, world, machine)?, members.squares());
            if members.least_square > limit && !is_negated {
                return Some(0);
            }
            return Some(scan(members, passing, |place, _| (square(place) <= limit) != is_negated));
        }
        self.scan_by_slot(members, passing, world, machine)
    }

    #[inline(never)]
    fn scan_by_slot(
        &self,
        members: &Members,
        passing: Option<&mut [u32]>,
        world: &World,
        machine: &mut Machine,
    ) -> Option<usize> {
        by_form!(self.predicate(world, machine)?, |passes| Some(scan(members, passing, |_, slot| passes(
            slot
        ))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_of_bytes_holds_those_that_pass_the_comparison() {
        let comparisons: [fn(&f64, &f64) -> bool; 6] = [f64::lt, f64::le, f64::eq, f64::ne, f64::ge, f64::gt];
        for bound in [-1e300, -1.0, -0.5, -0.0, 0.0, 0.5, 1.0, 7.25, 254.5, 255.0, 255.5, 256.0, 1e300] {
            for compare in comparisons {
                let passes = [-1.0, 0.0, 1.0].map(|side| compare(&side, &0.0));
                let interval = ByteInterval::new(Interval::new(bound, passes));
                for byte in 0..=u8::MAX {
                    assert_eq!(
                        interval.holds(byte),
                        compare(&byte.into(), &bound),
                        "{byte} {bound} {passes:?}"
                    );
                }
            }
        }
    }
}
