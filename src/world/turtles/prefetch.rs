//! Prefetches the variables of turtles that take turns in a random order.
//!
//! Among many turtles, each turn would wait for memory once for each variable that it uses. Reads that do not depend on
//! each other wait together, so the variables of the next few turtles are read at once, and are then in the cache.

use super::Turtles;
use crate::value::Column;
use std::hint::black_box;

/// The number of turns that are prefetched at a time.
pub const TURNS_AHEAD: usize = 64;

/// The variables of fewer turtles mostly fit the last cache, and then reading them twice costs more than it saves.
const MANY: usize = 250_000;

/// Some variables of turtles, among the first 64.
#[derive(Clone, Copy, Default)]
pub struct TurtleVariables(u64);

impl FromIterator<u16> for TurtleVariables {
    fn from_iter<I: IntoIterator<Item = u16>>(variables: I) -> TurtleVariables {
        let bit = |variable: u16| 1u64.checked_shl(variable.into()).unwrap_or(0);
        TurtleVariables(variables.into_iter().fold(0, |all, variable| all | bit(variable)))
    }
}

impl TurtleVariables {
    pub fn iter(self) -> impl Iterator<Item = u16> {
        (0..64 - self.0.leading_zeros() as u16).filter(move |variable| self.0 >> variable & 1 == 1)
    }
}

#[inline(always)]
fn read<T>(column: &[T], slots: &[u32], bits: impl Fn(&T) -> u64) {
    black_box(slots.iter().filter_map(|&slot| column.get(slot as usize)).fold(0, |all, it| all ^ bits(it)));
}

impl Turtles {
    #[inline(always)]
    pub fn gains_by_prefetching(&self, order: &[u32]) -> bool {
        self.slots() >= MANY && order.len() >= TURNS_AHEAD && !order.is_sorted()
    }

    pub fn prefetch(&self, slots: &[u32], variables: TurtleVariables) {
        read(&self.streams, slots, |stream| stream.bits());
        read(&self.breeds, slots, |&breed| breed.into());
        // The effects of a move or a turn name only what it changes, so these are always read.
        for numbers in [&self.xs, &self.ys, &self.zs, &self.headings, &self.pitches] {
            read(numbers, slots, |number| number.to_bits());
        }
        for variable in variables.iter() {
            match self.columns.get(usize::from(variable)) {
                Some(Column::Numbers(numbers)) => read(numbers, slots, |number| number.to_bits()),
                Some(Column::Values(values)) => read(values, slots, |value| value.as_bool().is_some().into()),
                _ => {}
            }
        }
    }
}
