//! Halting where there is no second thread.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Asking a browser for the time costs as much as many commands, so only one look in this many does.
const LOOKS_PER_QUESTION: u32 = 256;

pub(super) struct Deadline {
    is_due: Box<dyn Fn() -> bool + Send + Sync>,
    looks: AtomicU32,
}

impl Deadline {
    pub(super) fn new(is_due: impl Fn() -> bool + Send + Sync + 'static) -> Deadline {
        Deadline { is_due: Box::new(is_due), looks: AtomicU32::new(0) }
    }

    #[inline]
    pub(super) fn is_met(&self) -> bool {
        self.looks.fetch_add(1, Relaxed).is_multiple_of(LOOKS_PER_QUESTION) && (self.is_due)()
    }
}

impl fmt::Debug for Deadline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Deadline").finish_non_exhaustive()
    }
}
