//! What both sides of the thread can reach. Each lock is held only for a copy.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::board::{Board, Frame};
use super::transcript::{Kind, Transcript};
use super::{Audience, Listener};
use crate::diagnostic::Error;
use crate::host::{Halt, Host, Mouse};
use crate::simulation::Vocabulary;

/// A program that has not looked at the mouse for this long gives it back to the window.
const MOUSE_LEASE: Duration = Duration::from_millis(1500);

pub(super) struct Shared {
    pub audience: Audience,
    pub halt: Halt,
    /// Requests that have raised `halt` and are yet to be taken.
    halts: Mutex<i32>,
    pub ended: AtomicBool,
    pub busy_since: Mutex<Option<Instant>>,
    pub board: Mutex<Arc<Board>>,
    pub frame: Mutex<Option<Frame>>,
    pub vocabulary: Mutex<Vocabulary>,
    pub transcript: Mutex<Transcript>,
    pub pointer: Mutex<Pointer>,
    pub listener: Arc<dyn Listener>,
    began: Instant,
}

/// None of these values is left half changed by a panic, so a poisoned lock is as good as any.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    pub(super) fn new(listener: Arc<dyn Listener>, vocabulary: Vocabulary, audience: Audience) -> Shared {
        Shared {
            audience,
            halt: Halt::default(),
            halts: Mutex::default(),
            ended: AtomicBool::new(false),
            busy_since: Mutex::default(),
            board: Mutex::default(),
            frame: Mutex::default(),
            vocabulary: Mutex::new(vocabulary),
            transcript: Mutex::default(),
            pointer: Mutex::default(),
            listener,
            began: Instant::now(),
        }
    }

    /// The flag stays up until the last request behind it is taken, or that one could wait for ever.
    pub(super) fn count_halts(&self, change: i32) {
        let mut halts = lock(&self.halts);
        *halts += change;
        if *halts > 0 { self.halt.raise() } else { self.halt.lower() }
    }

    pub(super) fn record(&self, kind: Kind, text: &str) {
        if self.audience == Audience::Window {
            lock(&self.transcript).add(kind, text);
        }
    }

    /// Something that the program did not print; `aloud` also says it at the terminal.
    pub(super) fn note(&self, text: &str, aloud: bool) {
        self.record(Kind::Note, text);
        if aloud {
            self.listener.note(text);
        }
    }

    /// An error that the window shows in a panel of its own, and so needs only a line in the transcript.
    pub(super) fn trouble(&self, error: &Error) {
        self.record(Kind::Note, &error.summary());
        self.listener.error(error);
    }

    pub(super) fn error(&self, error: &Error, aloud: bool) {
        if self.audience == Audience::Window {
            lock(&self.transcript).add_error(error);
        }
        if aloud {
            self.listener.error(error);
        }
    }
}

impl Host for Shared {
    fn print(&self, text: &str) {
        self.record(Kind::Printed, text);
        self.listener.print(text);
    }

    fn seconds(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    fn mouse(&self) -> Mouse {
        let mut pointer = lock(&self.pointer);
        pointer.was_read = true;
        pointer.seen
    }
}

/// The mouse, which holds still for the length of a round.
#[derive(Default)]
pub(super) struct Pointer {
    latest: Mouse,
    /// A click between two rounds must not be missed.
    clicked: Option<Mouse>,
    seen: Mouse,
    was_read: bool,
    read_at: Option<Instant>,
}

impl Pointer {
    pub(super) fn move_to(&mut self, mouse: Option<Mouse>) {
        let mouse = mouse.unwrap_or(Mouse { down: false, ..self.latest });
        if mouse.down && !self.latest.down {
            self.clicked = Some(mouse);
        }
        self.latest = mouse;
    }

    pub(super) fn begin_round(&mut self, now: Instant) {
        if std::mem::take(&mut self.was_read) {
            self.read_at = Some(now);
        }
        let clicked = self.clicked.take().filter(|_| self.is_read());
        self.seen = clicked.unwrap_or(self.latest);
    }

    pub(super) fn is_read(&self) -> bool {
        self.read_at.is_some_and(|at| at.elapsed() < MOUSE_LEASE)
    }
}
