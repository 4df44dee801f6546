//! The memory that one simulation's lists and strings take.
//!
//! A word makes its result freely, and the walker then charges it here. Each block of memory is charged once,
//! however many lists share it, and gives its bytes back when it is freed.

use super::Value;
use crate::diagnostic::Message;
use crate::limits::{HELD_BYTES, spelled};
use once_cell::race::OnceRef;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The bytes in use, plus [`HANDLE`] for each [`Budget`] that refers to the ledger.
///
/// Atomic operations are most of what a short list costs, and an `Arc` in each block would add two. So a ledger is
/// never freed. It goes back to a pool when its count comes to zero.
#[derive(Debug, Default)]
#[repr(align(64))] // Simulations on different cores must not share a line of the cache.
struct Ledger(AtomicU64);

const HANDLE: u64 = 1 << 40;

static SPARE_LEDGERS: Mutex<Vec<&'static Ledger>> = Mutex::new(Vec::new());

impl Ledger {
    #[inline]
    fn release(&'static self, amount: u64) {
        if self.0.fetch_sub(amount, Relaxed) == amount {
            SPARE_LEDGERS.lock().unwrap_or_else(PoisonError::into_inner).push(self);
        }
    }

    fn budget(&'static self) -> Budget {
        self.0.fetch_add(HANDLE, Relaxed);
        Budget(self)
    }
}

#[derive(Debug)]
pub struct Budget(&'static Ledger);

impl Default for Budget {
    fn default() -> Budget {
        let spare = SPARE_LEDGERS.lock().unwrap_or_else(PoisonError::into_inner).pop();
        spare.unwrap_or_else(|| Box::leak(Box::default())).budget()
    }
}

/// A copy of a simulation goes on by itself, so it pays only for what it makes from then on.
impl Clone for Budget {
    fn clone(&self) -> Budget {
        Budget::default()
    }
}

impl Drop for Budget {
    fn drop(&mut self) {
        self.0.release(HANDLE);
    }
}

/// The budget that one block of memory has been charged to, if it has been yet. The block must release it when freed.
#[derive(Debug)]
pub struct Charge(AssertUnwindSafe<OnceRef<'static, Ledger>>);

/// Allocators add a word to a block, and round it up to two.
#[inline]
fn allocated(size: usize) -> u64 {
    (size + 8).next_multiple_of(16) as u64
}

impl Budget {
    /// The same budget, for a copy that is another moment of the same run.
    pub fn shared(&self) -> Budget {
        self.0.budget()
    }

    #[inline]
    pub fn used(&self) -> usize {
        (self.0.0.load(Relaxed) % HANDLE) as usize
    }

    /// Charges what is new in a value, and fails if more than `ceiling` bytes are then in use.
    #[inline]
    pub fn admit(&self, value: &Value, ceiling: usize) -> Result<(), Message> {
        if self.charge(value) && self.used() > ceiling { Err(exhausted()) } else { Ok(()) }
    }

    /// Tells whether anything in the value was new.
    #[inline(always)]
    pub fn charge(&self, value: &Value) -> bool {
        match value {
            Value::Number(_) | Value::Bool(_) => false,
            Value::Text(text) => text.charge_to(self),
            Value::List(list) => list.charge_to(self),
        }
    }

    /// Tells whether the block was new.
    #[inline]
    pub(super) fn charge_block(&self, charge: &Charge, size: usize) -> bool {
        let is_new = charge.0.get().is_none() && charge.0.set(self.0).is_ok();
        if is_new {
            self.0.0.fetch_add(allocated(size), Relaxed);
        }
        is_new
    }
}

impl Charge {
    pub(super) const fn none() -> Charge {
        Charge(AssertUnwindSafe(OnceRef::new()))
    }

    #[inline]
    pub(super) fn release(&self, size: usize) {
        if let Some(ledger) = self.0.get() {
            ledger.release(allocated(size));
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

    #[test]
    fn a_list_that_outlives_its_budget_is_charged_to_no_later_one() {
        let list = Value::List(List::new(vec![Value::ZERO; 10]).unwrap());
        Budget::default().charge(&list);
        let later = Budget::default();
        assert_eq!(later.used(), 0);
        drop(list);
        assert_eq!(later.used(), 0);
    }
}
