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

/// The least and the greatest of some numbers.
type Interval = [f64; 2];

#[inline(always)]
pub fn is_in([low, high]: Interval, number: f64) -> bool {
    (low <= number) & (number <= high)
}

/// Given whether the numbers below, at and above a bound pass, those that do otherwise than the ones above.
#[inline(always)]
fn interval(bound: f64, [below, at, above]: [bool; 3]) -> Interval {
    [if below == above { bound } else { f64::MIN }, if at == above { bound.next_down() } else { bound }]
}

/// The values are by slot. The fields are whole words, since reading a word that was stored in parts holds the processor up.
pub enum Test<'w> {
    /// The commonest test, which takes half the work of an interval. It is never negated.
    Equal(&'w [f64], f64),
    Numbers(&'w [f64], Interval),
    Bytes(&'w [u8], Interval),
    /// With the key of the string that they are compared with.
    Values(&'w [Value], u128),
}

pub struct Predicate<'w> {
    pub test: Test<'w>,
    pub is_negated: bool,
}

/// Makes a test of values into one of slots, which [`NONE`] fails. That takes no branch, since whether a patch is taken
/// is a coin toss.
#[inline(always)]
pub fn by_slot<T>(values: &[T], is_negated: bool, test: impl Fn(&T) -> bool) -> Option<impl Fn(u32) -> bool> {
    let last = values.len().checked_sub(1)?;
    Some(
        #[inline(always)]
        move |slot: u32| (test(&values[last.min(slot as usize)]) != is_negated) & (slot != NONE),
    )
}

/// Goes on with a [`Predicate`] as a closure of a type of its own for each form.
macro_rules! by_form {
    ($predicate:expr, |$passes:ident| $rest:expr) => {{
        use $crate::walk::single::predicates::{Predicate, Test, by_slot, is_in};
        let Predicate { test, is_negated } = $predicate;
        match test {
            Test::Equal(numbers, wanted) => {
                let $passes = move |slot: u32| *numbers.get(slot as usize).unwrap_or(&f64::NAN) == wanted;
                $rest
            }
            Test::Numbers(numbers, interval) => {
                let $passes = by_slot(numbers, is_negated, move |&number| is_in(interval, number))?;
                $rest
            }
            Test::Bytes(bytes, interval) => {
                let $passes = by_slot(bytes, is_negated, move |&byte| is_in(interval, byte.into()))?;
                $rest
            }
            Test::Values(values, key) => {
                let $passes = by_slot(
                    values,
                    is_negated,
                    #[inline(always)]
                    move |value| matches!(value, Value::Text(own) if own.key() == key),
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
    let test = match (world.stored_numbers(variable), passes) {
        (Some(Numbers::Each(numbers)), [false, true, false]) => Test::Equal(numbers, bound),
        (Some(Numbers::Each(numbers)), _) => Test::Numbers(numbers, interval(bound, passes)),
        _ => Test::Bytes(world.all_bytes(variable)?, interval(bound, passes)),
    };
    Some(Predicate { test, is_negated: passes[2] })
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
            Fused::Flag { input, wanted } => self.predicate_of_input(input, wanted, world, machine),
            _ => None,
        }
    }

    /// For an input that is a truth value or an equality.
    #[inline(never)]
    fn predicate_of_input<'w>(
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
        let test = match (load, world.column(variable).filter(|_| variable.belongs_to(self.members.kind))?) {
            (Load::Member(_), Column::Bools(truths)) => Test::Bytes(bytemuck::cast_slice(truths), [1.0; 2]),
            (Load::Equals(_, other), Column::Values(values)) => {
                Test::Values(values, other.key(world, machine)?)
            }
            // The types were not known in advance, as for variables that the prompt sets.
            (Load::Equals(_, other), _) => {
                let bound = f64::peek(&(other.node)(world, machine)?)?;
                return threshold(world, variable, bound, [!wanted, wanted, !wanted]);
            }
            _ => return None,
        };
        Some(Predicate { test, is_negated: !wanted })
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
    fn an_interval_holds_those_that_pass_the_comparison() {
        let comparisons: [fn(&f64, &f64) -> bool; 6] = [f64::lt, f64::le, f64::eq, f64::ne, f64::ge, f64::gt];
        let numbers = [f64::MIN, -1.0, -0.0, 0.0, 5e-324, 1f64.next_down(), 1.0, f64::MAX];
        for (bound, compare) in
            numbers.into_iter().flat_map(|bound| comparisons.map(|compare| (bound, compare)))
        {
            let passes = [-1.0, 0.0, 1.0].map(|side| compare(&side, &0.0));
            for number in numbers {
                let holds = is_in(interval(bound, passes), number) != passes[2];
                assert_eq!(holds, compare(&number, &bound), "{number} {bound} {passes:?}");
            }
        }
    }
}
