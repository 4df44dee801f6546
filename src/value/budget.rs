//! The memory that one simulation's lists and strings take.
//!
//! A word makes its result freely, and the walker then charges it here. Each block of memory is charged once,
//! however many lists share it, and gives its bytes back when it is freed.

use super::Value;
use crate::diagnostic::Message;
use crate::limits::{HELD_BYTES, spelled};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

#[derive(Debug, Default)]
pub struct Budget(Arc<AtomicUsize>);

/// A copy of a simulation goes on by itself, so it pays only for what it makes from then on.
impl Clone for Budget {
    fn clone(&self) -> Budget {
        Budget::default()
    }
}

/// The budget that one block of memory has been charged to, if it has been yet. The block must release it when freed.
#[derive(Debug, Default)]
pub struct Charge(OnceLock<Budget>);

/// Allocators add a word to a block, and round it up to two.
fn allocated(size: usize) -> usize {
    (size + 8).next_multiple_of(16)
}

impl Budget {
    /// The same budget, for a copy that is another moment of the same run.
    pub fn shared(&self) -> Budget {
        Budget(self.0.clone())
    }

    pub fn used(&self) -> usize {
        self.0.load(Relaxed)
    }

    /// Charges what is new in a value, and fails if more than `ceiling` bytes are then in use.
    #[inline]
    pub fn admit(&self, value: &Value, ceiling: usize) -> Result<(), Message> {
        if self.charge(value) && self.used() > ceiling { Err(exhausted()) } else { Ok(()) }
    }

    /// Tells whether anything in the value was new.
    #[inline]
    pub fn charge(&self, value: &Value) -> bool {
        match value {
            Value::Number(_) | Value::Bool(_) => false,
            Value::Text(text) => text.charge_to(self),
            Value::List(list) => list.charge_to(self),
        }
    }

    /// Tells whether the block was new.
    pub(super) fn charge_block(&self, charge: &Charge, size: usize) -> bool {
        let mut is_new = false;
        charge.0.get_or_init(|| {
            is_new = true;
            self.0.fetch_add(allocated(size), Relaxed);
            self.shared()
        });
        is_new
    }
}

impl Charge {
    pub(super) fn release(&self, size: usize) {
        if let Some(budget) = self.0.get() {
            budget.0.fetch_sub(allocated(size), Relaxed);
        }
    }
}

#[cold]
fn exhausted() -> Message {
    let most = spelled(HELD_BYTES / 1_000_000);
    Message::new(format!("lists and strings now take more than {most} MB together"))
        .hint("look for a list that every agent keeps adding to")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::{End, List};

    #[test]
    fn what_is_shared_is_charged_once_and_all_is_given_back() {
        let budget = Budget::default();
        let long = List::new(vec![Value::ZERO; 10_000]).unwrap();
        budget.charge(&Value::List(long.clone()));
        let alone = budget.used();
        assert!((160_000..240_000).contains(&alone), "16 bytes an item, and some for the tree: {alone}");

        let longer: Vec<_> =
            (0..100).map(|_| Value::List(long.with(End::Back, Value::ZERO).unwrap())).collect();
        assert!(longer.iter().all(|list| budget.charge(list)));
        assert!(budget.used() - alone < 100 * 2_000);

        drop((long, longer));
        assert_eq!(budget.used(), 0);
    }
}
