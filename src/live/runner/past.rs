//! Going back, running on through a future that has already happened, and pausing at a test.

use super::{Ending, Mode, Runner};
use crate::diagnostic::Error;
use crate::live::board::Cause;
use crate::live::request::Destination;
use std::time::Duration;

impl Runner {
    /// Goes to a moment, and pauses there.
    pub(in crate::live) fn go_to(&mut self, destination: Destination) -> Result<(), Error> {
        let timeline = self.simulation.timeline();
        let moment = match destination {
            Destination::Moment(moment) => moment,
            Destination::Back(steps) => timeline.present.saturating_sub(steps),
            Destination::Step(ticks) => self.simulation.moment_of_step(ticks),
        };
        self.pause();
        self.sample();
        let edition = self.simulation.edition();
        let next_source = self.simulation.sources().next();
        let was_at_end = !self.simulation.has_future();
        self.simulation.go_to(moment).inspect_err(|_| self.is_halt_spent = true)?;
        self.outdate_answer();
        if was_at_end && self.simulation.has_future() {
            let alert = self.alert.take_if(|alert| matches!(alert.cause, Cause::Run { .. }));
            self.ending = Some(Ending {
                alert,
                broken_off: std::mem::take(&mut self.work.broken_off),
                edition,
                next_source,
            });
            self.drop_work();
        }
        self.arrive(edition);
        Ok(())
    }

    /// Lets the next event of the future happen again.
    pub(super) fn replay(&mut self, now: Duration) -> Result<(), Error> {
        let edition = self.simulation.edition();
        let has_stepped = self.simulation.replay()?;
        if has_stepped || self.simulation.is_run_waiting() {
            self.keep_pace(now);
        }
        if has_stepped {
            self.work.steps.iter_mut().for_each(|steps| *steps.made.get_or_insert(0) += 1);
            self.try_pause_test();
        }
        self.arrive(edition);
        Ok(())
    }

    /// Takes in another moment, where the program need not be of the `edition` that it was.
    fn arrive(&mut self, edition: u64) {
        if self.simulation.edition() != edition {
            self.show_program();
        }
        if let Some(ending) = self.ending.take_if(|_| !self.simulation.has_future()) {
            self.work.broken_off = ending.broken_off;
            if ending.alert.is_some() {
                self.alert = ending.alert;
                self.pause();
            }
        }
    }

    /// Lets go of a future that an input has just thrown away.
    pub(in crate::live) fn notice_fork(&mut self) {
        let Some(fork) = self.simulation.take_fork() else { return };
        self.gauges.forget_after(fork);
        self.outlet.note(&format!("a new future begins at step {}", fork.ticks), true);
        if let Some(ending) = self.ending.take() {
            self.has_lost_edits |= ending.edition > self.simulation.edition();
        }
    }

    /// A number above that of every source of the timeline, also of its future.
    pub(in crate::live) fn next_source(&self) -> u32 {
        self.ending.as_ref().map_or(self.simulation.sources().next(), |ending| ending.next_source)
    }

    /// Whether going back has undone a change to the program, so that its files may be newer than it is.
    pub(in crate::live) fn has_older_rules(&self) -> bool {
        self.has_lost_edits || self.ending.as_ref().is_some_and(|end| end.edition > self.simulation.edition())
    }

    /// `None` takes the test away.
    pub(in crate::live) fn pause_when(&mut self, test: Option<&str>) -> Result<(), Error> {
        if let Some(test) = test {
            self.simulation.clone().probe("pause-when", test)?;
        }
        self.pause_test = test.map(String::from);
        Ok(())
    }

    /// A test serves once, and one that fails pauses the run too.
    pub(super) fn try_pause_test(&mut self) {
        let Some(test) = &self.pause_test else { return };
        let holds = self.simulation.evaluate_named("pause-when", test).and_then(|value| {
            let refusal =
                || Error::plain(format!("`pause-when` needs true or false, not {}", value.described()));
            value.as_bool().ok_or_else(refusal)
        });
        match holds {
            Ok(false) => return,
            Ok(true) => {
                self.outlet.note(&format!("paused at step {}: {test}", self.simulation.ticks()), true)
            }
            Err(error) if error.is_halt() => {}
            Err(error) => self.outlet.error(&error, true),
        }
        self.pause_test = None;
        self.mode = Mode::Paused;
        self.work.steps = None;
    }
}
