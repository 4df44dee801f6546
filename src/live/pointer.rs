//! The mouse between rounds. A program sees it hold still for the length of each.

use std::time::Duration;

use crate::host::Mouse;
use crate::limits::MOUSE_TRAIL;
use crate::scene::Scene;

/// A program that has not looked at the mouse for this long gives it back to the window.
const LEASE: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(super) struct Pointer {
    latest: Mouse,
    /// A click between two rounds must not be missed.
    clicked: Option<Mouse>,
    read_at: Option<Duration>,
    /// Whether a drawing button is down.
    pub draws: bool,
    /// Where it last was, before wrapping.
    unwrapped: [f64; 2],
    /// The way that it has been dragged for those buttons, up to where it was let go.
    trail: Vec<Mouse>,
}

/// The same place within the patches, each way that the world wraps.
pub(crate) fn on_patches(scene: &Scene, [x, y]: [f64; 2]) -> [f64; 2] {
    let width = f64::from(scene.width);
    let height = f64::from(scene.height);
    let wrap = |axis: usize, at: f64, low: f64, length| {
        if scene.wraps[axis] { low + (at - low).rem_euclid(length) } else { at }
    };
    [wrap(0, x, scene.left, width), wrap(1, y, scene.top - height, height)]
}

impl Pointer {
    /// Reports whether the trail has grown.
    pub(super) fn move_to(&mut self, mouse: Option<Mouse>, wrap: impl Fn([f64; 2]) -> [f64; 2]) -> bool {
        let from = self.unwrapped;
        let to = mouse.map_or(from, |mouse| [mouse.x, mouse.y]);
        let down = mouse.is_some_and(|mouse| mouse.down);
        let at = |place| {
            let [x, y] = wrap(place);
            Mouse { x, y, down }
        };
        let was_down = std::mem::replace(&mut self.latest, at(to)).down;
        self.unwrapped = to;
        if down && !was_down && !self.draws {
            self.clicked = Some(self.latest);
        }
        // No more than a patch apart along either axis, so that the patches of a line touch.
        let stops = match (self.draws, was_down, down) {
            (true, true, true) => (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).ceil(),
            (true, true, false) | (true, false, true) => 1.0,
            _ => 0.0,
        };
        let stop =
            |stop: u32| at([0, 1].map(|axis| to[axis] - (to[axis] - from[axis]) * f64::from(stop) / stops));
        let room = MOUSE_TRAIL.saturating_sub(self.trail.len());
        self.trail.extend((0..stops as u32).rev().take(room).map(stop));
        stops > 0.0
    }

    pub(super) fn take_trail(&mut self) -> Vec<Mouse> {
        std::mem::take(&mut self.trail)
    }

    /// `was_read` tells whether the program looked at what this last reported.
    pub(super) fn for_round(&mut self, now: Duration, was_read: bool) -> Mouse {
        if was_read {
            self.read_at = Some(now);
        }
        self.clicked.take().filter(|_| self.is_read(now)).unwrap_or(self.latest)
    }

    pub(super) fn is_read(&self, now: Duration) -> bool {
        self.draws || self.read_at.is_some_and(|then| now < then + LEASE)
    }
}
