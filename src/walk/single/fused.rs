//! Runs a [`Fused`] kernel as one plain loop over an asker's members.
//!
//! These give none where a variable is not stored as they expect, or a shared input has failed. The whole kernel then runs.

use super::datum::Datum;
use super::kernel::{Batched, Load};
use super::members::Members;
use crate::plan::{Attribute, Fused, Term};
use crate::value::{Column, Numbers, Value};
use crate::walk::Machine;
use crate::world::variables::DECLARED;
use crate::world::{Variable, World};

/// The values of an attribute, by the members' slots or by their places in the list.
#[derive(Clone, Copy, Default)]
struct Stored<'a> {
    values: &'a [f64],
    is_by_slot: bool,
}

impl Stored<'_> {
    #[inline(always)]
    fn get(self, place: usize, slot: u32) -> f64 {
        self.values[if self.is_by_slot { slot as usize } else { place }]
    }
}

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
    #[inline(always)]
    fn stored<'a>(&self, attribute: Attribute, members: &'a Members, world: &'a World) -> Option<Stored<'a>> {
        let values = match (attribute, self.members.kind) {
            (Attribute::Offset(axis), _) => {
                return Some(Stored { values: members.offsets(axis), is_by_slot: false });
            }
            (Attribute::Stride(axis), _) => &world.turtles.directions()[axis % 2][..],
            (Attribute::Variable(variable, _), kind) if variable.belongs_to(kind) => {
                let Numbers::Each(values) = world.stored_numbers(variable)? else { return None };
                values
            }
            _ => return None,
        };
        Some(Stored { values, is_by_slot: true })
    }

    /// Not finite if any member's value is not.
    #[inline(always)]
    pub(super) fn fused_sum(&self, members: &Members, world: &World, machine: &mut Machine) -> Option<f64> {
        let Some(Fused::Terms(terms)) = &self.fused else { return None };
        match terms[..] {
            [ref a] => self.weighted_sum([a], members, world, machine),
            [ref a, ref b] => self.weighted_sum([a, b], members, world, machine),
            [ref a, ref b, ref c] => self.weighted_sum([a, b, c], members, world, machine),
            _ => None,
        }
    }

    /// Inlined, its sum would be kept in memory for the sake of the caller's later calls.
    #[inline(never)]
    fn weighted_sum<const TERMS: usize>(
        &self,
        terms: [&Term; TERMS],
        members: &Members,
        world: &World,
        machine: &mut Machine,
    ) -> Option<f64> {
        let mut columns = [(0.0, Stored::default()); TERMS];
        for (column, term) in columns.iter_mut().zip(terms) {
            let factor = if let Some(factor) = term.factor {
                term.sign * self.shared(factor, world, machine)?
            } else {
                term.sign
            };
            *column = (factor, self.stored(term.attribute, members, world)?);
        }
        let mut sum = 0.0;
        for (place, &slot) in members.slots().iter().enumerate() {
            // Adding to minus zero changes no bit of any number.
            sum +=
                columns.iter().fold(-0.0, |value, (factor, stored)| value + factor * stored.get(place, slot));
        }
        Some(sum)
    }

    /// Counts the members that pass a test, and writes them to `passing` if that is given.
    #[inline(always)]
    pub(super) fn fused_test(
        &self,
        members: &Members,
        passing: Option<&mut [u32]>,
        world: &World,
        machine: &mut Machine,
    ) -> Option<usize> {
        match *self.fused.as_ref()? {
            Fused::Threshold { attribute, bound, passes: [below, at, above] } => {
                let bound = self.shared(bound, world, machine)?;
                let passes = |value: f64| {
                    (below & (value < bound)) | (at & (value == bound)) | (above & (value > bound))
                };
                if attribute == Attribute::Distance {
                    let (xs, ys) = (members.offsets(0), members.offsets(1));
                    return Some(scan(members, passing, |place, _| {
                        passes((xs[place] * xs[place] + ys[place] * ys[place]).sqrt())
                    }));
                }
                let stored = self.stored(attribute, members, world)?;
                Some(match [below, at, above] {
                    [false, true, false] => {
                        scan(members, passing, |place, slot| stored.get(place, slot) == bound)
                    }
                    _ => scan(members, passing, |place, slot| passes(stored.get(place, slot))),
                })
            }
            Fused::Flag => self.flags(members, passing, world, machine),
            Fused::Terms(_) => None,
        }
    }

    #[inline(never)]
    fn flags(
        &self,
        members: &Members,
        passing: Option<&mut [u32]>,
        world: &World,
        machine: &mut Machine,
    ) -> Option<usize> {
        let (_, load) = self.loads.first()?;
        let (Load::Equals(Variable::Turtle(own @ DECLARED..), _)
        | Load::Member(Attribute::Variable(Variable::Turtle(own @ DECLARED..), _))) = *load
        else {
            return None;
        };
        match (load, &world.turtles.columns[usize::from(own)]) {
            (Load::Member(_), Column::Bools(truths)) => {
                Some(scan(members, passing, |_, slot| truths[slot as usize]))
            }
            (Load::Equals(_, other), Column::Values(values)) => Some(match other(world, machine)? {
                Datum::Text(text) => scan(members, passing, |_, slot| {
                    if let Value::Text(own) = &values[slot as usize] { text == *own } else { false }
                }),
                other => scan(members, passing, |_, slot| other.equals_value(&values[slot as usize])),
            }),
            _ => None,
        }
    }
}
