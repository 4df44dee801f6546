//! The tally of memory that lists and strings hold, over the whole process.

use crate::diagnostic::Message;
use crate::limits::{HELD_BYTES, spelled};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static TOTAL: AtomicUsize = AtomicUsize::new(0);

/// What a list or string costs before its contents.
const OVERHEAD: usize = 96;

/// A share of the tally, given back when dropped.
#[derive(Debug)]
pub struct Held(usize);

impl Held {
    pub fn new(bytes: usize) -> Held {
        TOTAL.fetch_add(bytes + OVERHEAD, Relaxed);
        Held(bytes + OVERHEAD)
    }

    pub fn check() -> Result<(), Message> {
        if TOTAL.load(Relaxed) <= HELD_BYTES {
            return Ok(());
        }
        let most = spelled(HELD_BYTES / 1_000_000);
        Err(Message::new(format!("lists and strings now take more than {most} MB together"))
            .hint("look for a list that every agent keeps adding to"))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        TOTAL.fetch_sub(self.0, Relaxed);
    }
}
