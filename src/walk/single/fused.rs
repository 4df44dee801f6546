//! Runs kernels that are weighted sums as one plain loop over an asker's members.
//!
//! The functions give none where a variable is not stored as they expect, or a shared input has failed. The whole kernel then runs.

use super::kernel::Batched;
use super::members::Members;
use crate::maths::array_of;
use crate::plan::{Attribute, Fused, Sort, Term};
use crate::value::{Column, Numbers, SmallVector};
use crate::walk::Machine;
use crate::world::{Kind, World};

/// The values of an attribute, by the members' slots or by their places in the list.
#[derive(Clone, Copy)]
struct Values<'a> {
    values: &'a [f64],
    is_by_slot: bool,
}

impl<'a> Values<'a> {
    #[inline(always)]
    fn find(attribute: Attribute, kind: Kind, members: &'a Members, world: &'a World) -> Option<Self> {
        let values = match attribute {
            Attribute::Offset(axis) => {
                return Some(Values { values: members.offsets(axis), is_by_slot: false });
            }
            Attribute::Stride(axis) => &world.turtles.directions()[axis % 2][..],
            Attribute::Variable(_, Sort::Item(_)) => return None,
            Attribute::Variable(variable, _) if variable.belongs_to(kind) => {
                let Numbers::Each(values) = world.stored_numbers(variable)? else { return None };
                values
            }
            _ => return None,
        };
        Some(Values { values, is_by_slot: true })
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
    Pairs(&'a [[f64; 2]]),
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
                match world.column(variable).filter(|_| is_whole)? {
                    Column::Vectors(vectors) => Some(Items::Vectors(vectors)),
                    Column::Pairs(pairs) if ITEMS == 2 => Some(Items::Pairs(pairs)),
                    _ => None,
                }
            }
            first => {
                let Values { values, is_by_slot } = Values::find(first, kind, members, world)?;
                let (mut columns, mut item) = ([values; ITEMS], 1);
                while item < ITEMS {
                    let stored = Values::find(attributes(item), kind, members, world)?;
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
            _ if ITEMS == 1 => None,
            Items::Pairs(pairs) => pairs[slot as usize].first_chunk().copied(),
            Items::Vectors(vectors) => {
                let vector = &vectors[slot as usize];
                vector.items.first_chunk().copied().filter(|_| vector.len() == ITEMS)
            }
        }
    }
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
}
