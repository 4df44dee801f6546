//! A test of one variable of the members, as a function of their slots.
//!
//! Such a function can go into the loop of the search itself, so that a count needs no list of members.

use super::kernel::{Batched, Load};
use super::members::Members;
use crate::plan::{Attribute, Fused, Sort};
use crate::value::{Column, Numbers, Value};
use crate::walk::Machine;
use crate::world::{NONE, World};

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

/// The values are by slot.
pub enum Predicate<'w> {
    /// The commonest test, which takes half the work of an interval.
    Equal(&'w [f64], f64),
    Numbers(&'w [f64], Interval),
    Bytes(&'w [u8], Interval),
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
                let $passes = by_slot(bytes, move |&byte| interval.holds(byte.into()))?;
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

impl Batched {
    /// None unless the kernel is such a test, and the variable is stored as it expects.
    #[inline(always)]
    pub(super) fn predicate<'w>(&self, world: &'w World, machine: &mut Machine) -> Option<Predicate<'w>> {
        match *self.fused.as_ref()? {
            Fused::Threshold { attribute: Attribute::Variable(variable, Sort::Number), bound, passes }
                if variable.belongs_to(self.members.kind) =>
            {
                let bound = self.shared(bound, world, machine)?;
                Some(match (world.stored_numbers(variable), passes) {
                    (Some(Numbers::Each(numbers)), [false, true, false]) => Predicate::Equal(numbers, bound),
                    (Some(Numbers::Each(numbers)), _) => {
                        Predicate::Numbers(numbers, Interval::new(bound, passes))
                    }
                    _ => Predicate::Bytes(world.all_bytes(variable)?, Interval::new(bound, passes)),
                })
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
                Interval::new(1.0, [!wanted, wanted, !wanted]),
            )),
            (Load::Equals(_, other), Column::Values(values)) => {
                Some(Predicate::Values(values, other.key(world, machine)?, wanted))
            }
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
