//! Runs a [`Fused`] kernel as one plain loop over an asker's members.
//!
//! These give none where a variable is not stored as they expect, or a shared input has failed. The whole kernel then runs.

use super::datum::Datum;
use super::kernel::{Batched, Load};
use super::members::Members;
use crate::plan::{Attribute, Fused, Sort, Term};
use crate::value::{Column, Numbers, SmallVector, Value};
use crate::walk::Machine;
use crate::world::variables::DECLARED;
use crate::world::{Variable, World};

/// The values of an attribute, by the members' slots or by their places in the list.
#[derive(Clone, Copy, Default)]
struct Stored<'a> {
    values: &'a [f64],
    is_by_slot: bool,
    /// In place of the values: vectors by slot, the length that they must have, and the item that is meant.
    items: Option<(&'a [SmallVector], usize, usize)>,
}

impl Stored<'_> {
    #[inline(always)]
    fn get(&self, place: usize, slot: u32) -> f64 {
        self.values[if self.is_by_slot { slot as usize } else { place }]
    }

    #[inline(always)]
    fn get_any(&self, place: usize, slot: u32) -> f64 {
        match self.items {
            Some((vectors, len, axis)) => vectors[slot as usize].item_if_len(len, axis),
            None => self.get(place, slot),
        }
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

/// Each kernel's sum, in one loop. All have so many terms. Inlined, the sums would be kept in memory for the sake of the
/// caller's later calls.
#[inline(never)]
fn weighted_sums<const SUMS: usize, const TERMS: usize>(
    kernels: &[Batched; SUMS],
    members: &Members,
    world: &World,
    machine: &mut Machine,
) -> Option<[f64; SUMS]> {
    let (mut columns, mut has_items) = ([[(0.0, Stored::default()); TERMS]; SUMS], false);
    for (columns, kernel) in columns.iter_mut().zip(kernels) {
        for (column, term) in columns.iter_mut().zip(<&[Term; TERMS]>::try_from(kernel.terms()).ok()?) {
            let factor = if let Some(factor) = term.factor {
                term.sign * kernel.shared(factor, world, machine)?
            } else {
                term.sign
            };
            *column = (factor, kernel.stored(term.attribute, members, world)?);
            has_items |= column.1.items.is_some();
        }
    }
    Some(if has_items {
        add_up(members, &columns, Stored::get_any)
    } else {
        add_up(members, &columns, Stored::get)
    })
}

#[inline(always)]
fn add_up<'a, const SUMS: usize, const TERMS: usize>(
    members: &Members,
    columns: &[[(f64, Stored<'a>); TERMS]; SUMS],
    get: impl Fn(&Stored<'a>, usize, u32) -> f64,
) -> [f64; SUMS] {
    let mut sums = [0.0; SUMS];
    for (place, &slot) in members.slots().iter().enumerate() {
        for which in 0..SUMS {
            // Adding to minus zero changes no bit of any number.
            let mut value = -0.0;
            for (factor, stored) in &columns[which] {
                value += factor * get(stored, place, slot);
            }
            sums[which] += value;
        }
    }
    sums
}

/// The sum of each of some kernels, such as those for the items of a vector. One is not finite if any member's value is not.
#[inline(always)]
pub fn fused_sums<const SUMS: usize>(
    kernels: &[Batched; SUMS],
    members: &Members,
    world: &World,
    machine: &mut Machine,
) -> Option<[f64; SUMS]> {
    match kernels[0].terms().len() {
        1 => weighted_sums::<SUMS, 1>(kernels, members, world, machine),
        2 => weighted_sums::<SUMS, 2>(kernels, members, world, machine),
        3 => weighted_sums::<SUMS, 3>(kernels, members, world, machine),
        _ => None,
    }
}

impl Batched {
    #[inline(always)]
    fn stored<'a>(&self, attribute: Attribute, members: &'a Members, world: &'a World) -> Option<Stored<'a>> {
        let items = |vectors, axis| {
            Some(Stored { items: Some((vectors, world.topology.dimensions(), axis)), ..Stored::default() })
        };
        let values = match (attribute, self.members.kind) {
            (Attribute::AirDirection(axis), _) => return items(world.turtles.air_directions(), axis),
            (Attribute::Variable(variable, Sort::Item(axis)), kind) => {
                let Column::Vectors(vectors) =
                    world.column(variable).filter(|_| variable.belongs_to(kind))?
                else {
                    return None;
                };
                return items(vectors, axis);
            }
            (Attribute::Offset(axis), _) => {
                return Some(Stored { values: members.offsets(axis), ..Stored::default() });
            }
            (Attribute::Stride(axis), _) => &world.turtles.directions()[axis % 2][..],
            (Attribute::Variable(variable, _), kind) if variable.belongs_to(kind) => {
                let Numbers::Each(values) = world.stored_numbers(variable)? else { return None };
                values
            }
            _ => return None,
        };
        Some(Stored { values, is_by_slot: true, items: None })
    }

    #[inline(always)]
    fn terms(&self) -> &[Term] {
        if let Some(Fused::Terms(terms)) = &self.fused { terms } else { &[] }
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
                    let square = members.squares();
                    return Some(scan(members, passing, |place, _| passes(square(place).sqrt())));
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
