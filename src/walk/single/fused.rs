//! Runs a [`Fused`] kernel as one plain loop over an asker's members.
//!
//! These give none where a variable is not stored as they expect, or a shared input has failed. The whole kernel then runs.

use super::datum::Datum;
use super::kernel::{Batched, Load};
use super::members::Members;
use crate::maths::array_of;
use crate::plan::{Attribute, Fused, Sort, Term};
use crate::value::{Column, Numbers, SmallVector, Value};
use crate::walk::Machine;
use crate::world::variables::DECLARED;
use crate::world::{Kind, Variable, World};

/// The values of an attribute, by the members' slots or by their places in the list.
#[derive(Clone, Copy)]
struct Stored<'a> {
    values: &'a [f64],
    is_by_slot: bool,
}

impl<'a> Stored<'a> {
    #[inline(always)]
    fn find(attribute: Attribute, kind: Kind, members: &'a Members, world: &'a World) -> Option<Self> {
        let values = match attribute {
            Attribute::Offset(axis) => {
                return Some(Stored { values: members.offsets(axis), is_by_slot: false });
            }
            Attribute::Stride(axis) => &world.turtles.directions()[axis % 2][..],
            Attribute::Variable(_, Sort::Item(_)) => return None,
            Attribute::Variable(variable, _) if variable.belongs_to(kind) => {
                let Numbers::Each(values) = world.stored_numbers(variable)? else { return None };
                values
            }
            _ => return None,
        };
        Some(Stored { values, is_by_slot: true })
    }

    #[inline(always)]
    fn get(self, place: usize, slot: u32) -> f64 {
        self.values[if self.is_by_slot { slot as usize } else { place }]
    }
}

/// The values of one term for each item of a vector, or for one number.
#[derive(Clone, Copy)]
enum Items<'a, const ITEMS: usize> {
    Numbers {
        columns: [&'a [f64]; ITEMS],
        is_by_slot: bool,
    },
    /// By slot.
    Vectors(&'a [SmallVector]),
}

impl<'a, const ITEMS: usize> Items<'a, ITEMS> {
    /// None unless all the attributes are stored alike.
    #[inline(always)]
    fn find(
        attributes: impl Fn(usize) -> Attribute,
        kind: Kind,
        members: &'a Members,
        world: &'a World,
    ) -> Option<Self> {
        match attributes(0) {
            Attribute::AirDirection(_) if ITEMS > 1 => {
                let is_whole = (0..ITEMS).all(|axis| attributes(axis) == Attribute::AirDirection(axis));
                is_whole.then(|| Items::Vectors(world.turtles.air_directions()))
            }
            Attribute::Variable(variable, Sort::Item(_)) if ITEMS > 1 && variable.belongs_to(kind) => {
                let is_whole = (0..ITEMS)
                    .all(|axis| attributes(axis) == Attribute::Variable(variable, Sort::Item(axis)));
                let Column::Vectors(vectors) = world.column(variable)? else { return None };
                is_whole.then_some(Items::Vectors(vectors))
            }
            first => {
                let Stored { values, is_by_slot } = Stored::find(first, kind, members, world)?;
                let (mut columns, mut item) = ([values; ITEMS], 1);
                while item < ITEMS {
                    let stored = Stored::find(attributes(item), kind, members, world)?;
                    // With one length, one test of an index serves all.
                    columns[item] =
                        stored.values.get(..values.len()).filter(|_| stored.is_by_slot == is_by_slot)?;
                    item += 1;
                }
                Some(Items::Numbers { columns, is_by_slot })
            }
        }
    }

    /// None for a vector of another length.
    #[inline(always)]
    fn get(&self, place: usize, slot: u32) -> Option<[f64; ITEMS]> {
        match *self {
            Items::Numbers { columns, is_by_slot } => {
                let index = if is_by_slot { slot as usize } else { place };
                Some(array_of(|item| columns[item][index]))
            }
            Items::Vectors(vectors) => {
                let vector = &vectors[slot as usize];
                vector.items.first_chunk().copied().filter(|_| vector.len() == ITEMS)
            }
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
    let mut terms = [<&[Term; TERMS]>::try_from(kernels[0].terms()).ok()?; SUMS];
    for which in 1..SUMS {
        terms[which] = kernels[which].terms().try_into().ok()?;
    }
    let mut factors = [[0.0; SUMS]; TERMS];
    let mut sources = [Items::Numbers { columns: [&[]; SUMS], is_by_slot: false }; TERMS];
    for term in 0..TERMS {
        for which in 0..SUMS {
            let Term { sign, factor, .. } = terms[which][term];
            factors[term][which] = if let Some(factor) = factor {
                sign * kernels[which].shared(factor, world, machine)?
            } else {
                sign
            };
        }
        sources[term] =
            Items::find(|which| terms[which][term].attribute, kernels[0].members.kind, members, world)?;
    }
    let mut sums = [0.0; SUMS];
    for (place, &slot) in members.slots().iter().enumerate() {
        // Adding to minus zero changes no bit of any number.
        let mut values = [-0.0; SUMS];
        for term in 0..TERMS {
            let items = sources[term].get(place, slot)?;
            values = array_of(|which| values[which] + factors[term][which] * items[which]);
        }
        sums = array_of(|which| sums[which] + values[which]);
    }
    Some(sums)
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
                let stored = Stored::find(attribute, self.members.kind, members, world)?;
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
