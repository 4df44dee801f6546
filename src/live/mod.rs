//! A simulation that lives on a thread of its own, for the window and the prompt.
//!
//! They send it [`Request`]s, which it takes between rounds, and read what it last published. Neither ever
//! waits on a lock that running code holds, so a busy program cannot freeze them.

pub(crate) mod board;
pub(crate) mod chart;
mod engine;
mod gauges;
mod jobs;
mod lines;
mod publisher;
mod shared;
pub(crate) mod transcript;
pub(crate) mod typing;
mod watch;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use crate::diagnostic::Error;
use crate::host::Mouse;
use crate::simulation::{Simulation, Subject};
use crate::syntax::Source;
use crate::value::Value;
use board::{Board, Frame};
pub(crate) use lines::explain_prompt_word;
use shared::{Shared, lock};
use transcript::Transcript;

/// Steps a second until the user says otherwise.
pub(crate) const USUAL_PACE: f64 = 60.0;

/// A seed that is short enough to type again.
pub(crate) fn draw_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}

/// Who is watching.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    /// Time passes by itself, at a pace.
    Window,
    /// Time passes only when asked to.
    Terminal,
    /// As a terminal, and files are not watched, so that the same input gives the same output.
    Pipe,
}

/// The terminal's side of a live simulation.
pub(crate) trait Listener: Send + Sync {
    /// Exact text, newlines included.
    fn print(&self, text: &str);
    /// Passes on what was printed, if it was gathered.
    fn flush(&self);
    fn note(&self, text: &str);
    fn error(&self, error: &Error);
}

/// Told when a line typed at the terminal has ended, by being dropped. A line typed in the window has none.
type Waiter = Option<Sender<()>>;

pub(crate) enum Request {
    Line(String, Waiter),
    /// Does nothing, and ends when `setup` has.
    AwaitSetup(Waiter),
    Press(String),
    /// Ends a button's job in the middle of a round.
    BreakOff(String),
    Key(String),
    Set(String, Value),
    Pause(bool),
    Step,
    /// Steps a second; infinite for no limit.
    Pace(f64),
    /// Inspects the turtle nearest to a place, if there is a reach and one within it, else the patch there.
    Pick {
        at: [f64; 2],
        reach: Option<f64>,
    },
    Inspect(Option<Subject>),
    Edit {
        variable: String,
        code: String,
    },
    DismissTrouble,
    /// Begins again from `setup`, with this seed and the sliders as they stand.
    Restart(u64),
    /// Ends the typed lines, or everything if there are none.
    Interrupt,
    StopAll,
    Quit,
}

impl Request {
    /// Whether it must not wait behind a round that may never end.
    fn halts(&self) -> bool {
        use Request::{BreakOff, Interrupt, Quit, Restart, StopAll};
        matches!(self, BreakOff(_) | Restart(_) | Interrupt | StopAll | Quit)
    }
}

/// A handle on the simulation's thread.
#[derive(Clone)]
pub(crate) struct Live {
    requests: Sender<Request>,
    sent: Arc<AtomicU64>,
    shared: Arc<Shared>,
}

impl Live {
    /// Starts a fresh run of a loaded program, which `sources` were read for.
    pub(crate) fn start(
        program: &Simulation,
        sources: &[Source],
        audience: Audience,
        listener: Arc<dyn Listener>,
    ) -> Result<Live, Error> {
        let shared = Arc::new(Shared::new(listener, program.vocabulary(), audience));
        let (requests, inbox) = mpsc::channel();
        let engine = engine::Engine::new(program, sources, Arc::clone(&shared))?;
        std::thread::Builder::new()
            .name("simulation".into())
            .stack_size(16 << 20)
            .spawn(move || engine.serve(&inbox))
            .map_err(|error| Error::plain(format!("cannot start the simulation's thread: {error}")))?;
        Ok(Live { requests, sent: Arc::default(), shared })
    }

    /// Reports a number that [`Board::answered`] reaches when the board shows the request's effect.
    pub(crate) fn send(&self, request: Request) -> u64 {
        if request.halts() {
            self.shared.count_halts(1);
        }
        // A thread that has ended shows in `has_ended`.
        self.requests.send(request).ok();
        self.sent.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Sends a request for the terminal. What is reported disconnects when the work has ended.
    pub(crate) fn ask(&self, request: impl FnOnce(Waiter) -> Request) -> Receiver<()> {
        let (waiter, ended) = mpsc::channel();
        self.send(request(Some(waiter)));
        ended
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.shared.ended.load(Ordering::Relaxed)
    }

    pub(crate) fn board(&self) -> Arc<Board> {
        Arc::clone(&lock(&self.shared.board))
    }

    pub(crate) fn vocabulary(&self) -> crate::simulation::Vocabulary {
        lock(&self.shared.vocabulary).clone()
    }

    /// The world, if it has changed since it was last taken.
    pub(crate) fn take_frame(&self) -> Option<Frame> {
        lock(&self.shared.frame).take()
    }

    /// Brings a copy of the transcript up to date.
    pub(crate) fn update(&self, copy: &mut Transcript) {
        let transcript = lock(&self.shared.transcript);
        if transcript.version != copy.version {
            copy.clone_from(&transcript);
        }
    }

    /// Adds a note or an error of the window's own to the transcript.
    pub(crate) fn remark(&self, outcome: Result<String, Error>) {
        match outcome {
            Ok(note) => self.shared.note(&note, false),
            Err(error) => self.shared.error(&error, false),
        }
    }

    pub(crate) fn clear_transcript(&self) {
        lock(&self.shared.transcript).clear();
    }

    /// How long the thread has been unable to take requests.
    pub(crate) fn busy_for(&self) -> Duration {
        lock(&self.shared.busy_since).map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// None when it is not over the world.
    pub(crate) fn move_mouse(&self, mouse: Option<Mouse>) {
        lock(&self.shared.pointer).move_to(mouse);
    }

    /// Whether running code has lately looked at the mouse.
    pub(crate) fn reads_mouse(&self) -> bool {
        lock(&self.shared.pointer).is_read()
    }
}
