//! A simulation's only ties to the outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Takes what a program prints, and tells it the time and where the mouse is.
///
/// By default output is dropped, and the clock and the mouse stand still.
pub trait Host: Send + Sync {
    /// Takes the exact text of a `print`, `show` or `type`, with its line break if it has one.
    fn print(&self, _text: &str) {}

    /// Seconds since any fixed moment, for `timer`.
    fn seconds(&self) -> f64 {
        0.0
    }

    /// The mouse, in the world's coordinates.
    fn mouse(&self) -> Mouse {
        Mouse::default()
    }
}

pub(crate) struct Silent;

impl Host for Silent {}

/// The mouse as a program sees it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mouse {
    /// What `mouse-xcor` reports.
    pub x: f64,
    /// What `mouse-ycor` reports.
    pub y: f64,
    /// What `mouse-down?` reports.
    pub down: bool,
}

/// A flag that stops running code from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Halt(Arc<AtomicBool>);

impl Halt {
    /// Makes running code fail with an error whose [`is_halt`](crate::Error::is_halt) is true.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }

    /// Lets code run again.
    pub fn lower(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether the flag is up.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
