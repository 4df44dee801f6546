//! When rounds run, which jobs they serve, and what follows an error or a halt.

use std::time::{Duration, Instant};

use super::Waiter;
use super::board::{Cause, Trouble};
use super::engine::Engine;
use super::shared::lock;
use crate::diagnostic::Error;
use crate::program::Control;
use crate::simulation::{JobId, Subject};

/// A run that has fallen behind its pace makes up for this much, and no more.
const CATCH_UP: Duration = Duration::from_millis(40);

#[derive(Default)]
pub(super) struct Jobs {
    errands: Vec<Errand>,
    owed: Option<Owed>,
    awaiting_setup: Waiter,
    /// Whether the run button is to be pressed when `setup` has ended.
    will_press_run: bool,
    pub has_failed_in_setup: bool,
    /// The labels of the lasting buttons that an error or a halt ended, to be pressed again.
    broken_off: Vec<String>,
    pub is_paused_by_error: bool,
    /// When the pace allows the next round.
    pub due: Option<Instant>,
    /// How many chores have gone before a round that is due.
    pub passed_over: u32,
    /// Whether the charts have yet to take in the last step.
    pub sample_is_due: bool,
}

impl Jobs {
    pub(super) fn has_new_errand(&self) -> bool {
        self.errands.iter().any(|errand| errand.is_new)
    }
}

/// A job that is expected to end, and so goes on while the run is paused.
struct Errand {
    job: JobId,
    is_typed: bool,
    /// Its first round does not wait for the pace, which may be slow.
    is_new: bool,
    waiter: Waiter,
}

/// Steps to be made at full speed.
struct Owed {
    asked: u64,
    made: u64,
    /// Whether the run button was pressed for them.
    has_pressed: bool,
    /// Whether they come from the Step button.
    is_by_hand: bool,
    waiter: Waiter,
}

impl Engine {
    pub(super) fn open(&mut self) {
        self.simulation.open(false);
        self.jobs = Jobs { will_press_run: self.has_window(), ..Jobs::default() };
        self.settle();
    }

    pub(super) fn button(&self, wanted: &str) -> Option<usize> {
        let is_it = |control: &Control| matches!(control, Control::Button { label, .. } if label == wanted);
        self.simulation.controls().iter().position(is_it)
    }

    /// Whether a button's job makes time pass, and so stands still in a pause.
    fn is_lasting(&self, control: usize) -> bool {
        self.simulation.run_button() == Some(control)
            || matches!(self.simulation.controls()[control], Control::Button { forever: true, .. })
    }

    fn lasting_buttons_down(&self) -> Vec<usize> {
        let controls = 0..self.simulation.controls().len();
        controls.filter(|&control| self.is_lasting(control) && self.simulation.is_pressed(control)).collect()
    }

    pub(super) fn press(&mut self, control: usize, waiter: Waiter) {
        let Some(job) = self.simulation.press(control) else { return };
        if !self.is_lasting(control) {
            self.jobs.errands.push(Errand { job, is_typed: false, is_new: true, waiter });
        } else if self.paused && self.has_window() && self.lasting_buttons_down() == [control] {
            self.resume();
        }
    }

    pub(super) fn add_typed(&mut self, job: Option<JobId>, waiter: Waiter) {
        self.jobs.errands.extend(job.map(|job| Errand { job, is_typed: true, is_new: true, waiter }));
    }

    pub(super) fn await_setup(&mut self, waiter: Waiter) {
        self.jobs.awaiting_setup = waiter.filter(|_| self.simulation.is_opening());
    }

    pub(super) fn pause(&mut self) {
        self.paused = true;
        self.jobs.owed = None;
    }

    pub(super) fn resume(&mut self) {
        self.paused = false;
        self.take_up_again();
    }

    fn take_up_again(&mut self) {
        self.jobs.is_paused_by_error = false;
        if self.has_failed() {
            self.trouble = None;
        }
        for label in std::mem::take(&mut self.jobs.broken_off) {
            if let Some(button) = self.button(&label).filter(|&button| !self.simulation.is_pressed(button)) {
                self.simulation.press(button);
            }
        }
    }

    /// Quick presses of Step each count, however slow the model. A typed `steps` is cut short instead.
    pub(super) fn owe_one_more_step(&mut self) {
        match &mut self.jobs.owed {
            Some(owed) if owed.is_by_hand => owed.asked += 1,
            _ => {
                self.owe_steps(1, None);
                self.jobs.owed.iter_mut().for_each(|owed| owed.is_by_hand = true);
            }
        }
    }

    pub(super) fn owe_steps(&mut self, asked: u64, waiter: Waiter) {
        self.pause();
        self.take_up_again();
        if self.simulation.run_button().is_none() && !self.simulation.is_busy() {
            let error = Error::plain("there is nothing to step")
                .with_hint("define a procedure `go`, or a button labelled \"go\" or \"start\"");
            return self.shared.error(&error, waiter.is_some());
        }
        self.jobs.owed = Some(Owed { asked, made: 0, has_pressed: false, is_by_hand: false, waiter });
        self.settle_steps();
    }

    /// Ends the owed steps if they are made or the run has stopped, and starts the run if it has not begun.
    fn settle_steps(&mut self) {
        let Some(mut owed) = self.jobs.owed.take().filter(|owed| owed.made < owed.asked) else { return };
        if !self.simulation.is_opening() && self.lasting_buttons_down().is_empty() {
            match self.simulation.run_button() {
                Some(button) if owed.made == 0 && !owed.has_pressed => {
                    self.simulation.press(button);
                    owed.has_pressed = true;
                }
                None if self.simulation.is_busy() => {}
                _ => {
                    let text = format!("the run stopped at step {}", self.simulation.ticks());
                    return self.shared.note(&text, owed.waiter.is_some());
                }
            }
        }
        self.jobs.owed = Some(owed);
    }

    pub(super) fn interrupt(&mut self) {
        let is_waited_for = self.jobs.owed.is_some() || self.jobs.errands.iter().any(|e| e.waiter.is_some());
        if !is_waited_for {
            return self.stop_all();
        }
        self.shared.note("stopped", true);
        self.jobs.owed = None;
        for errand in self.jobs.errands.extract_if(.., |errand| errand.waiter.is_some()) {
            self.simulation.end(errand.job);
        }
        self.recover();
    }

    pub(super) fn break_off(&mut self, label: &str) {
        self.jobs.broken_off.retain(|other| other != label);
        if let Some(button) = self.button(label).filter(|&button| self.simulation.is_pressed(button)) {
            self.simulation.press(button);
        }
        self.recover();
    }

    /// A halt strikes whichever job is running, which need not be the one that it was meant for.
    fn recover(&mut self) {
        if !self.paused {
            self.take_up_again();
        }
        self.settle();
    }

    pub(super) fn stop_all(&mut self) {
        self.simulation.stop();
        self.shared.note("stopped", self.jobs.awaiting_setup.is_some() || !self.jobs.errands.is_empty());
        self.jobs = Jobs::default();
    }

    fn all_jobs_run(&self) -> bool {
        !self.paused || self.jobs.owed.is_some() || self.simulation.is_opening()
    }

    /// When the next round is due, if there is anything to run.
    pub(super) fn round_due(&self, now: Instant) -> Option<Instant> {
        let has_work = !self.jobs.errands.is_empty() || (self.all_jobs_run() && self.simulation.is_busy());
        let is_urgent = self.jobs.owed.is_some() || self.jobs.has_new_errand();
        has_work.then(|| self.jobs.due.filter(|_| !is_urgent).unwrap_or(now))
    }

    pub(super) fn round(&mut self, now: Instant) {
        lock(&self.shared.pointer).begin_round(now);
        let (was_opening, were_down) = (self.simulation.is_opening(), self.lasting_buttons_down());
        let outcome = if let Some(errand) = self.jobs.errands.iter_mut().find(|errand| errand.is_new) {
            errand.is_new = false;
            let job = errand.job;
            self.advance_alone(job)
        } else if self.all_jobs_run() {
            self.advance_all(now)
        } else {
            let jobs: Vec<_> = self.jobs.errands.iter().map(|errand| errand.job).collect();
            let outcome = jobs.into_iter().try_for_each(|job| self.advance_alone(job));
            if !self.simulation.is_computing() {
                self.keep_pace(now);
            }
            outcome
        };
        if let Err(error) = outcome {
            if was_opening && !self.simulation.is_opening() {
                (self.jobs.will_press_run, self.jobs.has_failed_in_setup) = (false, !error.is_halt());
            }
            self.failed(&error, &were_down);
            if error.is_halt() {
                // The request behind the halt decides what else ends, and tells those who wait.
                return;
            }
        }
        self.settle();
    }

    /// Lets go of what has ended, and starts what was waiting for it.
    fn settle(&mut self) {
        self.jobs.errands.retain(|errand| self.simulation.is_running(errand.job));
        if !self.simulation.is_opening() {
            self.jobs.awaiting_setup = None;
            if std::mem::take(&mut self.jobs.will_press_run) && !self.is_run_pressed() {
                self.simulation.run_button().and_then(|button| self.simulation.press(button));
            }
        }
        self.settle_steps();
    }

    fn is_run_pressed(&self) -> bool {
        self.simulation.run_button().is_some_and(|button| self.simulation.is_pressed(button))
    }

    fn advance_alone(&mut self, job: JobId) -> Result<(), Error> {
        let clearings = self.simulation.clearings();
        if self.has_window() {
            self.simulation.advance(job)?
        } else {
            self.simulation.complete(job)?
        }
        // A run that lives in its turtles' loops has died with them, and would count one more step to find out.
        if let Some(button) = self.simulation.run_button()
            && self.paused
            && self.simulation.clearings() != clearings
            && self.simulation.is_pressed(button)
            && matches!(self.simulation.controls()[button], Control::Button { forever: false, .. })
        {
            self.simulation.press(button);
        }
        Ok(())
    }

    fn advance_all(&mut self, now: Instant) -> Result<(), Error> {
        let (was_opening, counts_steps) = (self.simulation.is_opening(), self.is_run_pressed());
        let charts = counts_steps && self.has_window();
        if charts {
            // Only the state before the first step can still be missing.
            self.gauges.sample(&self.simulation);
        }
        let stepped = self.simulation.round()?;
        self.jobs.sample_is_due = charts && stepped;
        if let Some(owed) = &mut self.jobs.owed {
            owed.made += u64::from(stepped || !(counts_steps || was_opening));
        }
        // The pace is for steps, and for whatever else is meant to be watched; not for a loop that works
        // something out.
        if stepped
            || if counts_steps { self.simulation.is_run_waiting() } else { !self.simulation.is_computing() }
        {
            self.keep_pace(now);
        }
        Ok(())
    }

    fn keep_pace(&mut self, now: Instant) {
        if self.has_window() {
            let last = self.jobs.due.filter(|&due| due <= now && now < due + CATCH_UP).unwrap_or(now);
            self.jobs.due = Some(last + Duration::from_secs_f64(1.0 / self.pace));
        }
    }

    fn failed(&mut self, error: &Error, were_down: &[usize]) {
        let mut lost_a_button = false;
        for &control in were_down.iter().filter(|&&control| !self.simulation.is_pressed(control)) {
            if let Control::Button { label, .. } = &self.simulation.controls()[control] {
                self.jobs.broken_off.push(label.clone());
                lost_a_button = true;
            }
        }
        if error.is_halt() {
            return;
        }
        let typed = self.jobs.errands.iter().find(|e| e.is_typed && !self.simulation.is_running(e.job));
        if let Some(errand) = typed.filter(|_| !lost_a_button) {
            // A slip at the prompt is no reason to hold up the run.
            return self.shared.error(error, errand.waiter.is_some());
        }
        self.shared.trouble(error);
        let turtle = error.turtle();
        self.trouble = Some(Trouble { error: error.clone(), cause: Cause::Run { turtle } });
        if let Some(who) = turtle {
            self.inspect(Some(Subject::Turtle(who)));
        }
        self.jobs.is_paused_by_error |= !self.paused;
        self.pause();
    }
}
