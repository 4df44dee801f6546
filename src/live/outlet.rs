//! Where the engine leaves what there is to show, for a front end that may be on another thread.
//!
//! No lock is held while code runs, so a busy program cannot freeze a reader.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::board::{Board, LiveScene};
use super::draft::{Drafts, WithData};
use super::platform::{Audience, Clock, Listener};
use super::pointer::{Pointer, on_patches};
use super::transcript::{Kind, Transcript};
use crate::diagnostic::{Error, LocatedDiagnostic};
use crate::host::{Host, Mouse};
use crate::scene::Scene;
use crate::simulation::Vocabulary;

pub(crate) struct Outlet {
    pub(super) audience: Audience,
    pub(super) clock: Arc<dyn Clock>,
    pub(super) board: Mutex<Arc<Board>>,
    pub(super) scene: Mutex<Option<LiveScene>>,
    pub(super) vocabulary: Mutex<Vocabulary>,
    pub(super) pointer: Mutex<Pointer>,
    transcript: Mutex<Transcript>,
    listener: Arc<dyn Listener>,
    is_closed: AtomicBool,
    drafts: Mutex<Drafts>,
}

/// None of these values is left half changed by a panic, so a poisoned lock is as good as any.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Outlet {
    pub(crate) fn new(
        audience: Audience,
        clock: Arc<dyn Clock>,
        listener: Arc<dyn Listener>,
        with_data: WithData,
    ) -> Outlet {
        Outlet {
            audience,
            clock,
            board: Mutex::default(),
            scene: Mutex::default(),
            vocabulary: Mutex::default(),
            pointer: Mutex::default(),
            transcript: Mutex::default(),
            listener,
            is_closed: AtomicBool::new(false),
            drafts: Mutex::new(Drafts::new(with_data)),
        }
    }

    /// Whether the user has left, or the engine is gone.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }

    pub(super) fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }

    pub(crate) fn board(&self) -> Arc<Board> {
        Arc::clone(&lock(&self.board))
    }

    pub(crate) fn vocabulary(&self) -> Vocabulary {
        lock(&self.vocabulary).clone()
    }

    /// The world, if it has changed since it was last taken.
    pub(crate) fn take_scene(&self) -> Option<LiveScene> {
        lock(&self.scene).take()
    }

    /// Brings a copy of the transcript up to date.
    pub(crate) fn update(&self, copy: &mut Transcript) {
        let transcript = lock(&self.transcript);
        if transcript.version != copy.version {
            copy.clone_from(&transcript);
        }
    }

    pub(crate) fn clear_transcript(&self) {
        lock(&self.transcript).clear();
    }

    /// Adds a note or an error of the window's own to the transcript.
    pub(crate) fn remark(&self, outcome: Result<String, Error>) {
        match outcome {
            Ok(note) => self.note(&note, false),
            Err(error) => self.error(&error, false),
        }
    }

    /// The text in the Rules pane. There is only this copy, which the front end edits and the engine reads and adds to.
    pub(crate) fn drafts(&self) -> MutexGuard<'_, Drafts> {
        lock(&self.drafts)
    }

    /// None when it is not over the world; a place is not wrapped yet. This is no request, since it comes too
    /// often. Reports whether it drew, and a [`Request::Draw`](super::Request::Draw) should wake the engine.
    pub(crate) fn move_mouse(&self, mouse: Option<Mouse>, scene: &Scene) -> bool {
        lock(&self.pointer).move_to(mouse, |place| on_patches(scene, place))
    }

    /// Whether running code has lately looked at the mouse.
    pub(crate) fn reads_mouse(&self) -> bool {
        lock(&self.pointer).is_read(self.clock.now())
    }

    pub(super) fn record(&self, kind: Kind, text: &str) {
        if self.audience == Audience::Window {
            lock(&self.transcript).add(kind, text);
        }
    }

    /// For the terminal alone.
    pub(super) fn print_aloud(&self, text: &str) {
        self.listener.print(text);
    }

    /// Something that the program did not print; `aloud` also says it at the terminal.
    pub(super) fn note(&self, text: &str, aloud: bool) {
        self.record(Kind::Note, text);
        if aloud {
            self.listener.note(text);
        }
    }

    /// An error that the window shows in a panel of its own, and so needs only a line in the transcript.
    pub(super) fn alert(&self, error: &Error) {
        self.record(Kind::Note, &error.summary());
        self.listener.error(error);
    }

    pub(super) fn warn(&self, warning: LocatedDiagnostic, aloud: bool) {
        if aloud {
            self.listener.note(warning.render(false).trim_end());
        }
        self.error(&Error::new(vec![warning], None), false);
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

impl Host for Outlet {
    fn print(&self, text: &str) {
        self.record(Kind::Printed, text);
        self.listener.print(text);
    }

    fn seconds(&self) -> f64 {
        self.clock.now().as_secs_f64()
    }
}
