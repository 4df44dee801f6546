//! The mouse between rounds. A program sees it hold still for the length of each.

use std::time::Duration;

use crate::host::Mouse;

/// A program that has not looked at the mouse for this long gives it back to the window.
const LEASE: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(super) struct Pointer {
    latest: Mouse,
    /// A click between two rounds must not be missed.
    clicked: Option<Mouse>,
    read_at: Option<Duration>,
}

impl Pointer {
    pub(super) fn move_to(&mut self, mouse: Option<Mouse>) {
        let mouse = mouse.unwrap_or(Mouse { down: false, ..self.latest });
        if mouse.down && !self.latest.down {
            self.clicked = Some(mouse);
        }
        self.latest = mouse;
    }

    /// `was_read` tells whether the program looked at what this last reported.
    pub(super) fn for_round(&mut self, now: Duration, was_read: bool) -> Mouse {
        if was_read {
            self.read_at = Some(now);
        }
        self.clicked.take().filter(|_| self.is_read(now)).unwrap_or(self.latest)
    }

    pub(super) fn is_read(&self, now: Duration) -> bool {
        self.read_at.is_some_and(|then| now < then + LEASE)
    }
}
