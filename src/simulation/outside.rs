//! The host as running code sees it, with the mouse of the last input in place of the host's own.

use crate::host::{Host, Mouse};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(super) struct Outside {
    host: Arc<dyn Host>,
    mouse: Option<Mouse>,
    was_mouse_read: AtomicBool,
}

impl Outside {
    pub fn new(host: Arc<dyn Host>) -> Outside {
        Outside { host, mouse: None, was_mouse_read: AtomicBool::new(false) }
    }

    pub fn place_mouse(&mut self, mouse: Mouse) {
        self.mouse = Some(mouse);
        *self.was_mouse_read.get_mut() = false;
    }

    pub fn was_mouse_read(&self) -> bool {
        self.was_mouse_read.load(Relaxed)
    }
}

impl Clone for Outside {
    fn clone(&self) -> Outside {
        Outside { mouse: self.mouse, ..Outside::new(self.host.clone()) }
    }
}

impl Host for Outside {
    fn print(&self, text: &str) {
        self.host.print(text);
    }

    fn seconds(&self) -> f64 {
        self.host.seconds()
    }

    fn mouse(&self) -> Mouse {
        self.was_mouse_read.store(true, Relaxed);
        self.mouse.unwrap_or_else(|| self.host.mouse())
    }
}
