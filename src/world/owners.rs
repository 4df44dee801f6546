//! Variables that only some breeds have. All turtles keep a cell for one, but only its owners may use that.

use super::{Breed, Variable, World};
use crate::diagnostic::Message;
use crate::value::Selection;

/// A set of breeds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Owners([u64; 4]);

impl Owners {
    pub fn add(&mut self, breed: Breed) {
        self.0[usize::from(breed / 64)] |= 1 << (breed % 64);
    }

    #[inline(always)]
    pub fn include(&self, breed: Breed) -> bool {
        self.0[usize::from(breed / 64)] >> (breed % 64) & 1 == 1
    }
}

impl World {
    #[inline(always)]
    pub fn is_among(&self, owners: &Owners, slot: u32) -> bool {
        owners.include(self.turtles.breeds[slot as usize])
    }

    /// The index of the first of some turtles that is not among the owners.
    pub fn first_stranger(&self, owners: &Owners, slots: Selection) -> Option<usize> {
        let breeds = slots.gather(&self.turtles.breeds);
        // Most groups are of one breed, which a loop without a branch finds out quickly.
        let first = *breeds.first()?;
        let is_mixed = breeds.iter().fold(0, |unlike, breed| unlike | (breed ^ first)) != 0;
        breeds[..if is_mixed { breeds.len() } else { 1 }].iter().position(|&breed| !owners.include(breed))
    }

    /// Whether the turtle or patch in a slot has a variable of its kind.
    #[inline]
    pub fn has(&self, variable: Variable, slot: u32) -> bool {
        self.schema.owners.get(&variable).is_none_or(|owners| self.is_among(owners, slot))
    }

    /// The same slot, or why the turtle in it lacks a variable.
    #[inline]
    pub fn having(&self, variable: Variable, slot: u32) -> Result<u32, Message> {
        if self.has(variable, slot) { Ok(slot) } else { Err(self.lack(variable, slot)) }
    }

    #[cold]
    pub fn lack(&self, variable: Variable, slot: u32) -> Message {
        let schema = &self.schema;
        let owners: Vec<&str> = (schema.breeds.iter().zip(1..))
            .filter(|&(_, breed)| schema.owners[&variable].include(breed))
            .map(|(name, _)| name.as_str())
            .collect();
        let what = match usize::from(self.turtles.breeds[slot as usize]).checked_sub(1) {
            Some(breed) if let Some(name) = schema.breeds.get(breed) => format!("is one of the {name}"),
            _ => "has no breed".into(),
        };
        let (name, who) = (schema.name(variable), self.turtles.whos[slot as usize]);
        Message::new(format!("only {} have `{name}`, and turtle {who} {what}", owners.join(" and ")))
            .hint(format!("test its breed first, or give all turtles one with `turtles-own [{name}]`"))
    }
}
