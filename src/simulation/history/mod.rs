//! Going back: a run is its start and a log of its inputs, so any moment is the nearest snapshot and a replay.
//!
//! Every input, rounds included, is an *event*, and events are numbered. A *moment* is a place between two events
//! that a person can go to: just before a step begins, or after the last step before a `ca`. The end of the log is
//! the last moment. While the present is before it there is a future, which a new input throws away.

mod blame;
mod log;
mod snapshots;
#[cfg(test)]
mod tests;
mod why;
#[cfg(test)]
mod why_tests;

use super::{Applied, Input, Simulation};
use crate::diagnostic::Error;
use crate::limits::{HISTORY_BYTES, TIMER_READINGS};
use log::{Event, Log};
pub(crate) use log::{Moment, Timeline};
use snapshots::Snapshots;

/// The log's share of the budget. The rest is for snapshots.
const LOG_BYTES: usize = HISTORY_BYTES / 4;

/// A simulation's history, if it keeps one. A copy of the simulation keeps none.
#[derive(Default)]
pub(super) struct Past(pub Option<Box<History>>);

impl Clone for Past {
    fn clone(&self) -> Past {
        Past(None)
    }
}

pub(super) struct History {
    log: Log,
    snapshots: Snapshots,
    /// The next event.
    present: u64,
    /// Where a future was last thrown away, until someone asks.
    fork: Option<Moment>,
}

impl History {
    fn new(simulation: &Simulation, budget: usize) -> History {
        let mut snapshots = Snapshots::new(budget);
        snapshots.pin(0, simulation);
        History { log: Log::new(simulation.moment(0)), snapshots, present: 0, fork: None }
    }

    pub(super) fn record(&mut self, simulation: &mut Simulation, input: Input) -> Result<Applied, Error> {
        if matches!(input, Input::Mouse(mouse) if simulation.outside.has_mouse_at(mouse)) {
            return simulation.perform(input);
        }
        let before = simulation.moment(self.present);
        let edition = simulation.edition;
        let is_round = matches!(input, Input::Round);
        let begins_step = is_round && simulation.is_between_steps();
        let was_running = simulation.is_run_pressed();

        simulation.outside.note_timer();
        let (result, seconds) = simulation.timed(|simulation| simulation.perform(input.clone()));
        let timer = simulation.outside.free_timer();
        if result.is_err() && !input.runs_code() && simulation.edition == edition {
            return result;
        }

        if self.has_future() {
            self.log.cut(before);
            self.snapshots.cut(self.present);
            self.fork = Some(before);
        }
        if begins_step {
            self.log.mark(before);
        } else if !is_round && simulation.clearings() != before.clearings {
            self.log.mark_last_step();
        }
        let is_repeatable = !result.as_ref().is_err_and(Error::is_halt) && timer.len() <= TIMER_READINGS;
        self.present += 1;
        let event = if is_repeatable { Event::Input { input, timer } } else { Event::Leap };
        self.log.add(event, simulation.moment(self.present));
        match result {
            Ok(Applied { has_stepped: true, .. }) => self.log.end_step(),
            // The pass in which a model stops is no step.
            Ok(_) if is_round && was_running && !simulation.is_run_pressed() => self.log.unmark(),
            _ => {}
        }

        if is_repeatable && !self.snapshots.is_empty() {
            self.snapshots.offer(self.present, seconds, simulation);
        } else {
            self.snapshots.pin(self.present, simulation);
        }
        self.keep_to_budget(simulation);
        result
    }

    /// The oldest moments go when the log is full, or when the snapshot that they began from has gone.
    fn keep_to_budget(&mut self, simulation: &Simulation) {
        if self.log.bytes() > LOG_BYTES {
            self.snapshots.drop_first();
            if self.snapshots.is_empty() {
                self.snapshots.pin(self.present, simulation);
            }
        }
        self.log.forget_before(self.snapshots.first_event().unwrap_or(self.present));
    }

    fn has_future(&self) -> bool {
        self.present < self.log.end().event
    }

    /// Lets an event happen again, errors and all. Only a halt makes this fail.
    pub(super) fn repeat(&self, event: u64, simulation: &mut Simulation) -> Result<(), Error> {
        let result = match self.log.event(event) {
            None => simulation.perform(Input::Round),
            Some(Event::Input { input, timer }) => {
                simulation.outside.repeat_timer(timer);
                let result = simulation.perform(input.clone());
                simulation.outside.free_timer();
                result
            }
            Some(Event::Leap) => {
                let is_muted = simulation.outside.is_muted;
                *simulation = self.snapshots.at_or_before(event + 1).1.twin();
                simulation.outside.is_muted = is_muted;
                Ok(Applied::default())
            }
        };
        result.err().filter(Error::is_halt).map_or(Ok(()), Err)
    }

    /// A silent copy of the run as it was before an event. Snapshots are taken on the way, so that the next
    /// journey to that part is short.
    fn revisit(&mut self, event: u64, present: &Simulation) -> Result<Simulation, Error> {
        let (start, snapshot) = self.snapshots.at_or_before(event);
        let is_present_nearer = (start..=event).contains(&self.present);
        let (start, from) = if is_present_nearer { (self.present, present) } else { (start, snapshot) };
        let mut copy = from.twin();
        copy.outside.is_muted = true;
        self.snapshots.start_counting();
        for event in start..event {
            let (result, seconds) = copy.timed(|copy| self.repeat(event, copy));
            result?;
            self.snapshots.offer(event + 1, seconds, &copy);
        }
        Ok(copy)
    }
}

impl Simulation {
    /// From now on, every moment can be reached again.
    pub(crate) fn keep_history(&mut self) {
        self.past = Past(Some(Box::new(History::new(self, HISTORY_BYTES - LOG_BYTES))));
    }

    /// Does some work with the history apart from the simulation, if there is one.
    pub(super) fn with_history<T>(
        &mut self,
        work: impl FnOnce(&mut History, &mut Simulation) -> T,
    ) -> Option<T> {
        let mut history = self.past.0.take()?;
        let result = work(&mut history, self);
        self.past.0 = Some(history);
        Some(result)
    }

    fn history(&self) -> Option<&History> {
        self.past.0.as_deref()
    }

    /// A copy that pays for its lists from the same budget, as all moments of one run do.
    pub(super) fn twin(&self) -> Simulation {
        let mut twin = self.clone();
        twin.world.budget = self.world.budget.shared();
        twin
    }

    fn moment(&self, event: u64) -> Moment {
        Moment { event, clearings: self.clearings(), ticks: self.ticks() }
    }

    /// The result of some work, and its seconds.
    fn timed<T>(&mut self, work: impl FnOnce(&mut Simulation) -> T) -> (T, f64) {
        let began = self.options.host.seconds();
        let result = work(self);
        (result, self.options.host.seconds() - began)
    }

    pub(crate) fn timeline(&self) -> Timeline {
        self.history().map_or(Timeline::default(), |history| history.log.timeline(history.present))
    }

    /// Whether the present is a moment that was gone back to.
    pub(crate) fn has_future(&self) -> bool {
        self.history().is_some_and(History::has_future)
    }

    /// The moment from which a new future has begun, if one has since the last call.
    pub(crate) fn take_fork(&mut self) -> Option<Moment> {
        self.past.0.as_mut()?.fork.take()
    }

    /// The moment nearest to a value of `ticks`, among those since the `ca` that the present follows.
    pub(crate) fn moment_of_step(&self, ticks: u64) -> u64 {
        self.history().map_or(0, |history| history.log.moment_of_step(self.clearings(), ticks))
    }

    /// Goes to a moment of the timeline, or the nearest that it has, and prints nothing on the way. A halt leaves
    /// the present as it was.
    pub(crate) fn go_to(&mut self, moment: u64) -> Result<(), Error> {
        let go = |history: &mut History, simulation: &mut Simulation| {
            let event = history.log.event_of(moment);
            if event != history.present {
                *simulation = history.revisit(event, simulation)?;
                simulation.outside.is_muted = false;
                history.present = event;
            }
            Ok(())
        };
        self.with_history(go).unwrap_or(Ok(()))
    }

    /// Lets the next event of the future happen, and tells whether that led to a moment. Only a halt makes it
    /// fail, and that is the start of another future.
    pub(crate) fn replay(&mut self) -> Result<bool, Error> {
        let replay = |history: &mut History, simulation: &mut Simulation| {
            let before = simulation.moment(history.present);
            // What answered a typed line would be a riddle without the line.
            simulation.outside.is_muted = !history.log.is_round(history.present);
            let result = history.repeat(history.present, simulation);
            simulation.outside.is_muted = false;
            history.present += 1;
            if result.is_err() {
                history.log.cut(before);
                history.log.add(Event::Leap, simulation.moment(history.present));
                history.snapshots.cut(before.event);
                history.snapshots.pin(history.present, simulation);
                history.keep_to_budget(simulation);
                history.fork = Some(before);
            }
            result.map(|()| history.log.is_moment(history.present))
        };
        self.with_history(replay).unwrap_or(Ok(true))
    }
}
