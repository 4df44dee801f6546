//! What has been worked out from a long list, kept with it. A list never changes, so none of this goes stale.
//!
//! A crowd that searches one list, or takes one column of one table, would otherwise take time by the square of its size.

use super::{List, Value, order};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

/// A list with no more items than this is quick to go through again.
pub(super) const SHORT: usize = 64;

/// A list is sorted once searches have gone through it so many times, which costs about as much as the sorting.
const SCANS: usize = 32;

/// The most results that are kept for one list.
const RESULTS: usize = 16;

/// The least and greatest coordinates of a world's patches, and whether it wraps, each for x and for y.
pub type Grid = ([[f64; 2]; 2], [bool; 2]);

#[derive(Default)]
pub struct Derived {
    /// How many items searches have looked at.
    scanned: AtomicUsize,
    /// The items in the order of their values, each with its place. Of equal items the first comes first.
    sorted: OnceLock<Vec<(Value, usize)>>,
    results: Mutex<Vec<(Value, Value)>>,
    /// The slots of the patches that the items name, and the grid for which that holds.
    patches: OnceLock<Box<(Grid, Vec<u32>)>>,
    /// The dictionary that a list of pairs in another order stands for.
    pub(super) dictionary: OnceLock<List>,
}

impl List {
    /// The place of the first item that equals a value.
    pub(crate) fn position(&self, value: &Value) -> Option<usize> {
        let scan = || self.iter().position(|item| item == value);
        if self.len() <= SHORT {
            return scan();
        }
        let Derived { scanned, sorted, .. } = self.derived();
        if scanned.load(Relaxed) < SCANS * self.len() {
            let found = scan();
            scanned.fetch_add(found.unwrap_or(self.len()), Relaxed);
            return found;
        }
        let sorted = sorted.get_or_init(|| {
            let mut sorted: Vec<_> = self.iter().cloned().zip(0..).collect();
            sorted.sort_by(|a, b| order(&a.0, &b.0));
            sorted
        });
        let (item, place) = sorted.get(sorted.partition_point(|each| order(&each.0, value).is_lt()))?;
        (item == value).then_some(*place)
    }

    /// The slots that [`List::keep_patches`] was given, unless the world has changed its grid since.
    pub(crate) fn kept_patches(&self, grid: Grid) -> Option<&[u32]> {
        self.derived().patches.get().filter(|kept| kept.0 == grid).map(|kept| &kept.1[..])
    }

    /// Agents often store their neighbourhoods. Each item is a block of its own, so reading them all is slow.
    pub(crate) fn keep_patches(&self, grid: Grid, slots: &[u32]) {
        self.derived().patches.get_or_init(|| Box::new((grid, slots.to_vec())));
    }

    /// The column of a table that has some name. `make` works it out, unless it has been kept.
    pub(crate) fn column_named<E>(
        &self,
        name: &Value,
        make: impl FnOnce() -> Result<Value, E>,
    ) -> Result<Value, E> {
        if self.len() <= SHORT {
            return make();
        }
        let mut results = self.derived().results.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, column)) = results.iter().find(|(known, _)| known == name) {
            return Ok(column.clone());
        }
        let column = make()?;
        // A name that is a list could hold the table itself, which would then never be freed.
        if results.len() < RESULTS && !matches!(name, Value::List(_)) {
            results.push((name.clone(), column.clone()));
        }
        Ok(column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_sorted_list_is_searched_as_a_scan_would(numbers in prop::collection::vec(-40..40, 65..200)) {
            let list = List::new(numbers.iter().map(|&number| f64::from(number).into()).collect()).unwrap();
            for sought in (-50..50).cycle().take(400) {
                let expected = numbers.iter().position(|&number| number == sought);
                prop_assert_eq!(list.position(&f64::from(sought).into()), expected);
            }
            prop_assert!(list.derived().sorted.get().is_some());
        }
    }
}
