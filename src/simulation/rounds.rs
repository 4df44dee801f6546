//! Jobs, rounds and steps.
//!
//! In a round each job runs, in the order in which they began, until all its agents have paused or ended.
//! A step is the run button's share of that: one pass if it is an observer's forever button, and else one
//! round. A pass that paused may end early in a round and start the next at once, so a round can be left
//! in its middle and taken up again.

use super::schedule::{Agenda, JobId, MarksState, Opening, ScheduledJob, StepState};
use super::{Control, Input, Simulation, context, failure};
use crate::diagnostic::Error;
use crate::host::Host;
use crate::limits::{JOBS, spelled};
use crate::maths::in_pool;
use crate::program::{Line, Repetition};
use crate::value::Value;
use crate::walk::{Job, Progress, Unwind};

impl Simulation {
    /// Makes one step, and tells whether it could: false means that the run has stopped.
    ///
    /// # Errors
    ///
    /// If the code fails or is halted. That ends its job, and leaves the world as it was at that moment. An
    /// `always` that does not hold after the step is an error too, but ends no job.
    pub fn step(&mut self) -> Result<bool, Error> {
        while self.is_opening() || self.is_run_pressed() {
            if self.round()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// For work that makes many steps. A large world then does not pass from thread to thread at each.
    pub(crate) fn stepping<T: Send>(&mut self, work: impl FnOnce(&mut Simulation) -> T + Send) -> T {
        in_pool(self.world.is_worth_threads(), || work(self))
    }

    /// Runs the jobs to the end of a round or of a step, and tells whether a step has ended.
    pub(crate) fn round(&mut self) -> Result<bool, Error> {
        Ok(self.apply(Input::Round)?.has_stepped)
    }

    /// Whether the next round begins a step. While the run button is up, every round is one.
    pub(super) fn is_between_steps(&self) -> bool {
        !self.is_opening() && (self.schedule.step == StepState::Due || !self.is_run_pressed())
    }

    pub(super) fn run_round(&mut self) -> Result<bool, Error> {
        self.opening_job();
        let makes_time_pass = |each: &ScheduledJob| {
            self.is_run(each) || (each.button.is_some() && each.job.repetition() != Repetition::Once)
        };
        if self.schedule.marks == MarksState::Stale && self.schedule.jobs.iter().any(makes_time_pass) {
            self.schedule.marks = MarksState::Current;
            self.world.drawing.marks.clear();
        }
        while let Some(next) = self.schedule.jobs.get(self.schedule.next) {
            let is_run = self.is_run(next);
            let steps_by_pass = next.job.repetition() == Repetition::ObserverForever;
            let (progress, result) = self.advance_at(self.schedule.next, false)?;
            self.print_result(result);
            self.schedule.next += usize::from(!progress.is_over && !progress.goes_on);
            if is_run && (progress.ended_pass || !steps_by_pass) {
                self.schedule.step = StepState::Ending;
            } else if is_run && self.schedule.step == StepState::Due {
                self.schedule.step = StepState::Unfinished;
            }
            if is_run && progress.goes_on {
                return Ok(self.end_step());
            }
        }
        self.schedule.next = 0;
        Ok(self.end_step())
    }

    fn end_step(&mut self) -> bool {
        let has_stepped = self.schedule.step == StepState::Ending;
        self.world.ticks += u64::from(has_stepped);
        if has_stepped || !self.is_run_pressed() {
            self.schedule.step = StepState::Due;
            self.schedule.marks = MarksState::Stale;
        }
        has_stepped
    }

    /// Runs one job's share of a round. A job that is over or fails is removed, and gives up its result.
    fn advance_at(&mut self, place: usize, is_alone: bool) -> Result<(Progress, Option<Value>), Error> {
        let context = context(&self.compiled, &self.options, &self.outside, &self.cursor, &self.tracer);
        let scheduled = &mut self.schedule.jobs[place];
        match scheduled.job.advance(context, &mut self.world, is_alone).map_err(|stop| *stop) {
            Ok(progress) if progress.is_over => {
                self.has_set_up |= !self.compiled.invariants.is_empty() && self.is_setup(place);
                Ok((progress, self.remove(place).result))
            }
            Ok(progress) => Ok((progress, None)),
            Err(Unwind::StopAll) => {
                // What has yet to begin is no job, so a `setup` that starts with `stopall` still leads to a run.
                while !self.schedule.jobs.is_empty() {
                    self.remove(0);
                }
                Ok((Progress { ended_pass: true, goes_on: false, is_over: true }, None))
            }
            Err(stop) => {
                if self.schedule.opening.job() == Some(scheduled.id()) {
                    self.schedule.opening = Opening::Over;
                }
                self.remove(place);
                Err(failure(&self.sources, stop))
            }
        }
    }

    /// Runs one round of one job, while the others stand still.
    pub(super) fn advance(&mut self, job: JobId) -> Result<Option<Value>, Error> {
        let Some(place) = self.schedule.place_of(job) else { return Ok(None) };
        Ok(self.advance_at(place, false)?.1)
    }

    /// Runs one job to its end, with no idle rounds, while the others stand still.
    pub(super) fn finish(&mut self, job: JobId) -> Result<Option<Value>, Error> {
        let mut result = None;
        while let Some(place) = self.schedule.place_of(job) {
            result = self.advance_at(place, true)?.1;
        }
        Ok(result)
    }

    /// Shows the value of a line that was an expression.
    pub(crate) fn print_result(&self, result: Option<Value>) {
        if let Some(value) = result {
            self.outside.print(&format!("{}\n", value.shortened(crate::limits::TEXT_BYTES)));
        }
    }

    /// Queues the opening, for rounds to work through.
    pub(super) fn queue_opening(&mut self, presses_run: bool) {
        let commands = self.compiled.commands.iter().map(|(_, line)| line);
        let lines = commands.chain(&self.compiled.opening).cloned().collect();
        let agenda = Agenda { lines, presses_run };
        self.schedule.opening = match self.schedule.opening.job() {
            Some(job) => Opening::Running(job, agenda),
            None => Opening::before(agenda),
        };
        self.schedule.marks = MarksState::Stale;
    }

    /// The job of the opening that is running or due. When none is left, this presses the run button.
    pub(super) fn opening_job(&mut self) -> Option<JobId> {
        self.schedule.opening = match std::mem::take(&mut self.schedule.opening) {
            Opening::Between(mut agenda) => match agenda.lines.pop_front() {
                Some(line) => Opening::Running(self.schedule.add(line, None), agenda),
                None => {
                    if let Some(button) = self.run_button().filter(|&button| !self.is_pressed(button)) {
                        self.press(button);
                    }
                    Opening::Over
                }
            },
            unchanged => unchanged,
        };
        self.schedule.opening.job()
    }

    pub(super) fn begin(&mut self, line: Line) -> Result<JobId, Error> {
        if self.schedule.jobs.len() >= JOBS {
            return Err(Error::plain(format!("at most {} buttons and lines can run at once", spelled(JOBS)))
                .with_hint("stop some of them first"));
        }
        Ok(self.schedule.add(line, None))
    }

    pub(super) fn press(&mut self, control: usize) -> Option<JobId> {
        if let Some(place) = self.schedule.place_of_button(control) {
            self.remove(place);
            return None;
        }
        match self.compiled.controls.get(control)? {
            Control::Button { line, .. } => Some(self.schedule.add(line.clone(), Some(control))),
            Control::Key { line, .. } => self.begin(line.clone()).ok(),
            _ => None,
        }
    }

    pub(super) fn end(&mut self, job: JobId) {
        if let Some(place) = self.schedule.place_of(job) {
            self.remove(place);
        }
    }

    pub(super) fn end_all(&mut self) {
        self.schedule.clear();
        self.world.grabs = Default::default();
    }

    fn remove(&mut self, place: usize) -> Job {
        if self.schedule.step == StepState::Unfinished && self.is_run(&self.schedule.jobs[place]) {
            self.schedule.step = StepState::Due;
        }
        let job = self.schedule.remove(place);
        self.world.grabs.release_job(job.id);
        job
    }

    fn is_run(&self, job: &ScheduledJob) -> bool {
        job.button.is_some() && job.button == self.run_button()
    }

    pub(crate) fn is_running(&self, job: JobId) -> bool {
        self.schedule.place_of(job).is_some()
    }

    pub(crate) fn is_opening(&self) -> bool {
        self.schedule.opening.agenda().is_some()
    }

    pub(crate) fn is_busy(&self) -> bool {
        !self.schedule.jobs.is_empty() || self.is_opening()
    }

    /// Whether the jobs, if there are any, are only working through a `while`, which is not worth slowing
    /// down to watch.
    pub(crate) fn is_computing(&self) -> bool {
        self.schedule.jobs.iter().all(|each| self.is_run(each) || each.job.is_in_while)
    }

    /// Whether the run button's job is in a `wait`, which should take its time.
    pub(crate) fn is_run_waiting(&self) -> bool {
        self.schedule.jobs.iter().any(|each| self.is_run(each) && each.job.is_waiting())
    }
}
