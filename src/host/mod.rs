//! A simulation's only ties to the outside.

#[cfg(target_family = "wasm")]
mod deadline;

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
pub struct Halt {
    flag: Arc<AtomicBool>,
    outer: Option<Arc<AtomicBool>>,
    #[cfg(target_family = "wasm")]
    deadline: Option<Arc<deadline::Deadline>>,
}

impl Halt {
    /// A flag that raises itself when `is_due` says so, which running code asks every so often. WebAssembly
    /// has no other thread to raise it.
    #[cfg(target_family = "wasm")]
    pub fn with_deadline(is_due: impl Fn() -> bool + Send + Sync + 'static) -> Halt {
        Halt { deadline: Some(Arc::new(deadline::Deadline::new(is_due))), ..Halt::default() }
    }

    /// Makes running code fail with an error whose [`is_halt`](crate::Error::is_halt) is true.
    pub fn raise(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.flag)
    }

    /// A flag for a part of the work, which is also up while this one is.
    pub(crate) fn inner(&self) -> Halt {
        let mut inner = self.clone();
        inner.outer = Some(std::mem::take(&mut inner.flag));
        inner
    }

    /// Lets code run again.
    pub fn lower(&self) {
        self.flag.store(false, Ordering::Relaxed);
    }

    /// Whether the flag is up.
    #[inline]
    pub fn is_raised(&self) -> bool {
        #[cfg(target_family = "wasm")]
        if self.deadline.as_ref().is_some_and(|deadline| deadline.is_met()) {
            self.raise();
        }
        self.flag.load(Ordering::Relaxed)
            || self.outer.as_ref().is_some_and(|outer| outer.load(Ordering::Relaxed))
    }
}
