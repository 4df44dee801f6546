//! Copies the simulation's state out for the window: often enough to look alive, and seldom enough that
//! watching a large world costs only a share of its time.

use std::sync::Arc;
use std::time::Duration;

use super::board::{Board, FoundTurtle, LiveScene};
use super::outlet::lock;
use super::runner::Runner;
use super::view::Inspection;
use crate::limits::WHY_MARKS;
use crate::simulation::{Explanation, Simulation, Subject};

const CHEAP: Duration = Duration::from_micros(500);

/// Tells when something is to be copied: when it is stale, and has rested.
struct Throttle {
    is_stale: bool,
    due: Duration,
    /// The least time from one beginning to the next.
    interval: Duration,
    /// It also rests this many times as long as it took.
    rest: u32,
    cost: Duration,
}

impl Throttle {
    fn new(milliseconds: u64, rest: u32) -> Throttle {
        let interval = Duration::from_millis(milliseconds);
        Throttle { is_stale: true, due: Duration::ZERO, interval, rest, cost: Duration::ZERO }
    }

    fn due(&self) -> Option<Duration> {
        self.is_stale.then_some(self.due)
    }

    fn is_due(&self, now: Duration) -> bool {
        self.is_stale && self.due <= now
    }

    fn done(&mut self, began: Duration, ended: Duration) {
        self.is_stale = false;
        self.cost = ended.saturating_sub(began);
        self.due = began + self.interval.max(self.cost * (self.rest + 1));
    }
}

pub(super) struct Publisher {
    /// How many requests have been taken.
    pub answered: u64,
    board: Throttle,
    scene: Throttle,
    monitors: Throttle,
    explanation: Throttle,
}

fn marks(simulation: &Simulation, explanation: &Explanation) -> Vec<FoundTurtle> {
    if explanation.moment != simulation.timeline().present {
        return Vec::new();
    }
    let mark = |(&who, is_chosen): (&f64, bool)| {
        simulation.place_of(Subject::Turtle(who)).map(|(at, size)| FoundTurtle { at, size, is_chosen })
    };
    let chosen = explanation.chosen.iter().map(|who| (who, true));
    chosen.chain(explanation.found.iter().map(|who| (who, false))).filter_map(mark).take(WHY_MARKS).collect()
}

impl Publisher {
    pub(super) fn new() -> Publisher {
        Publisher {
            answered: 0,
            board: Throttle::new(12, 4),
            scene: Throttle::new(6, 2),
            // Digits that change more than ten times a second cannot be read.
            monitors: Throttle::new(100, 4),
            explanation: Throttle::new(30, 1),
        }
    }

    pub(super) fn touch(&mut self) {
        for throttle in [&mut self.board, &mut self.scene, &mut self.monitors, &mut self.explanation] {
            throttle.is_stale = true;
        }
    }

    pub(super) fn due(&self) -> Option<Duration> {
        [&self.board, &self.scene, &self.monitors, &self.explanation]
            .into_iter()
            .filter_map(Throttle::due)
            .min()
    }

    /// Copies the one thing that is longest overdue, and tells whether any was.
    pub(super) fn publish(&mut self, runner: &mut Runner, now: Duration) -> bool {
        let is_scene_first = self.scene.is_due(now) && self.scene.due < self.monitors.due;
        if self.board.is_due(now) {
            self.publish_board(runner);
        } else if self.monitors.is_due(now) && !is_scene_first {
            runner.gauges.read_monitors(&runner.simulation);
            self.monitors.done(now, runner.outlet.clock.now());
            self.board.is_stale = true;
        } else if self.scene.is_due(now) {
            self.publish_scene(runner, now);
        } else if self.explanation.is_due(now) {
            self.board.is_stale |= runner.explain();
            self.explanation.done(now, runner.outlet.clock.now());
        } else {
            return false;
        }
        true
    }

    pub(super) fn publish_board(&mut self, runner: &Runner) {
        let Runner { simulation, outlet, .. } = runner;
        let began = outlet.clock.now();
        let inspection = runner.inspected.as_ref().map(|inspected| {
            Inspection::new(
                inspected.subject,
                simulation.inspect(inspected.subject),
                inspected.refusal.clone(),
            )
        });
        let explanation = runner.asked.as_ref().and_then(|asked| asked.answer.clone());
        let board = Board {
            answered: self.answered,
            seed: simulation.options().seed,
            ticks: simulation.ticks(),
            timeline: simulation.timeline(),
            paused: runner.is_paused(),
            running: simulation.is_busy(),
            has_ended: runner.has_ended(),
            controls: runner.gauges.controls(simulation),
            inspection,
            marks: explanation.as_deref().map_or(Vec::new(), |explanation| marks(simulation, explanation)),
            explanation,
            alert: runner.alert.clone(),
            lines: runner.lines,
        };
        *lock(&outlet.board) = Arc::new(board);
        self.board.done(began, outlet.clock.now());
    }

    fn publish_scene(&mut self, runner: &Runner, now: Duration) {
        let Runner { simulation, outlet, .. } = runner;
        // A scene that the window has not taken yet is worth bringing up to date only if that is cheap.
        if lock(&outlet.scene).is_some() && self.scene.cost > CHEAP {
            self.scene.due = now + self.scene.interval;
            return;
        }
        if simulation.shows_display() {
            let subject = runner.inspected.as_ref().and_then(|each| simulation.place_of(each.subject));
            let scene = LiveScene { scene: simulation.scene(), ticks: simulation.ticks(), subject };
            *lock(&outlet.scene) = Some(scene);
        }
        self.scene.done(now, outlet.clock.now());
    }
}
