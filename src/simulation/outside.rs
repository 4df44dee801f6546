//! The host as running code sees it: with the mouse of the last input, and in a replay with the clock as it was.

use crate::host::{Host, Mouse};
use crate::limits::TIMER_READINGS;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// What the clock showed each time that code looked, within one input.
pub(super) type Readings = Box<[f64]>;

#[derive(Default)]
enum Timer {
    #[default]
    Free,
    /// It notes one reading more than the limit, by which that is seen to be passed.
    Noted(Vec<f64>),
    Repeated(VecDeque<f64>),
}

pub(super) struct Outside {
    host: Arc<dyn Host>,
    mouse: Option<Mouse>,
    was_mouse_read: AtomicBool,
    timer: Mutex<Timer>,
    /// Whether code has ever used `timer` or `resett`.
    pub was_clock_read: AtomicBool,
    /// Whether what is printed is dropped.
    pub is_muted: bool,
}

impl Outside {
    pub fn new(host: Arc<dyn Host>) -> Outside {
        Outside {
            host,
            mouse: None,
            was_mouse_read: false.into(),
            timer: Mutex::default(),
            was_clock_read: false.into(),
            is_muted: false,
        }
    }

    pub fn with_host(&self, host: Arc<dyn Host>) -> Outside {
        let was_clock_read = self.was_clock_read.load(Relaxed).into();
        Outside { mouse: self.mouse, was_clock_read, is_muted: self.is_muted, ..Outside::new(host) }
    }

    pub fn place_mouse(&mut self, mouse: Mouse) {
        self.mouse = Some(mouse);
        *self.was_mouse_read.get_mut() = false;
    }

    pub fn has_mouse_at(&self, Mouse { x, y, down }: Mouse) -> bool {
        let mouse = self.mouse.unwrap_or_else(|| self.host.mouse());
        (mouse.x, mouse.y, mouse.down) == (x, y, down)
    }

    pub fn was_mouse_read(&self) -> bool {
        self.was_mouse_read.load(Relaxed)
    }

    pub fn note_timer(&mut self) {
        self.timer = Timer::Noted(Vec::new()).into();
    }

    pub fn repeat_timer(&mut self, readings: &[f64]) {
        self.timer = Timer::Repeated(readings.iter().copied().collect()).into();
    }

    /// Reports what was noted.
    pub fn free_timer(&mut self) -> Readings {
        match std::mem::take(&mut self.timer).into_inner() {
            Ok(Timer::Noted(readings)) => readings.into(),
            _ => Readings::default(),
        }
    }
}

impl Clone for Outside {
    fn clone(&self) -> Outside {
        self.with_host(self.host.clone())
    }
}

impl Host for Outside {
    fn print(&self, text: &str) {
        if !self.is_muted {
            self.host.print(text);
        }
    }

    fn seconds(&self) -> f64 {
        self.was_clock_read.store(true, Relaxed);
        let now = self.host.seconds();
        match &mut *self.timer.lock().unwrap_or_else(PoisonError::into_inner) {
            Timer::Noted(readings) if readings.len() <= TIMER_READINGS => readings.push(now),
            // A plainer walk may look more often than the run did, and then sees the last reading again.
            Timer::Repeated(readings) if readings.len() == 1 => return readings[0],
            Timer::Repeated(readings) => return readings.pop_front().unwrap_or(now),
            Timer::Free | Timer::Noted(_) => {}
        }
        now
    }

    fn mouse(&self) -> Mouse {
        self.was_mouse_read.store(true, Relaxed);
        self.mouse.unwrap_or_else(|| self.host.mouse())
    }
}
