//! Copies the simulation's state out for the window: often enough to look alive, and seldom enough that
//! watching a large world costs only a share of its time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::board::{Board, Frame, Inspection};
use super::engine::Engine;
use super::shared::lock;
use crate::simulation::Subject;

const CHEAP: Duration = Duration::from_micros(500);

/// Something that is copied when it is stale and has rested.
pub(super) struct Chore {
    is_stale: bool,
    due: Instant,
    /// The least time from one beginning to the next.
    interval: Duration,
    /// It also rests this many times as long as it took.
    rest: u32,
    cost: Duration,
}

impl Chore {
    fn new(milliseconds: u64, rest: u32) -> Chore {
        Chore {
            is_stale: true,
            due: Instant::now(),
            interval: Duration::from_millis(milliseconds),
            rest,
            cost: Duration::ZERO,
        }
    }

    fn due(&self) -> Option<Instant> {
        self.is_stale.then_some(self.due)
    }

    fn is_due(&self, now: Instant) -> bool {
        self.is_stale && self.due <= now
    }

    fn done(&mut self, began: Instant) {
        self.is_stale = false;
        self.cost = began.elapsed();
        self.due = began + self.interval.max(self.cost * (self.rest + 1));
    }
}

pub(super) struct Publisher {
    board: Chore,
    frame: Chore,
    monitors: Chore,
}

impl Publisher {
    pub(super) fn new() -> Publisher {
        // Digits that change more than ten times a second cannot be read.
        Publisher { board: Chore::new(12, 4), frame: Chore::new(6, 2), monitors: Chore::new(100, 4) }
    }

    pub(super) fn touch(&mut self) {
        for chore in [&mut self.board, &mut self.frame, &mut self.monitors] {
            chore.is_stale = true;
        }
    }

    pub(super) fn due(&self) -> Option<Instant> {
        [&self.board, &self.frame, &self.monitors].into_iter().filter_map(Chore::due).min()
    }
}

impl Engine {
    /// Does the chore that is longest overdue, if any is, so that requests are taken between chores.
    pub(super) fn publish(&mut self, now: Instant) -> bool {
        let Publisher { board, frame, monitors } = &self.publisher;
        if board.is_due(now) {
            self.publish_board();
        } else if monitors.is_due(now) && !(frame.is_due(now) && frame.due < monitors.due) {
            self.gauges.read_monitors(&self.simulation);
            self.publisher.monitors.done(now);
            self.publisher.board.is_stale = true;
        } else if frame.is_due(now) {
            self.publish_frame(now);
        } else {
            return false;
        }
        true
    }

    pub(super) fn publish_board(&mut self) {
        let began = Instant::now();
        let inspection = self.subject.map(|subject| Inspection {
            subject,
            fields: self.simulation.inspect(subject),
            refusal: self.refusal.clone(),
        });
        let board = Board {
            answered: self.answered,
            seed: self.simulation.options().seed,
            ticks: self.simulation.ticks(),
            paused: self.paused,
            running: self.simulation.is_busy(),
            widgets: self.gauges.widgets(&self.simulation),
            inspection,
            trouble: self.trouble.clone(),
        };
        *lock(&self.shared.board) = Arc::new(board);
        self.publisher.board.done(began);
    }

    fn publish_frame(&mut self, now: Instant) {
        // A frame that the window has not taken yet is worth bringing up to date only if that is cheap.
        if lock(&self.shared.frame).is_some() && self.publisher.frame.cost > CHEAP {
            self.publisher.frame.due = now + self.publisher.frame.interval;
            return;
        }
        if self.simulation.shows_display() {
            let subject = self.subject.and_then(|subject| self.place_of(subject));
            let frame = Frame { scene: self.simulation.scene(), ticks: self.simulation.ticks(), subject };
            *lock(&self.shared.frame) = Some(frame);
        }
        self.publisher.frame.done(now);
    }

    fn place_of(&self, subject: Subject) -> Option<([f64; 2], f64)> {
        let fields = self.simulation.inspect(subject)?;
        let number = |name: &str| fields.iter().find(|field| field.name == name)?.value.as_number();
        Some(([number("xcor")?, number("ycor")?], number("size").unwrap_or(1.0)))
    }
}
