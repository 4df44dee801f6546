//! Jobs, rounds and steps.

use super::{Control, Simulation, context, failure};
use crate::diagnostic::Error;
use crate::limits::{JOBS, spelled};
use crate::program::{Line, Repetition};
use crate::value::Value;
use crate::walk::{Job, Progress, Unwind};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JobId(u64);

#[derive(Clone, Default)]
pub(super) struct Schedule {
    /// In the order in which they began.
    jobs: Vec<Entry>,
    /// The job whose share of the present round comes next. A step can end in the middle of a round.
    next: usize,
    last_id: u64,
    /// What is left to do before the run button is pressed. Each line waits for the end of the one before.
    opening: VecDeque<Line>,
    opening_job: Option<JobId>,
    will_press_run: bool,
    /// Whether a step has ended in this round, or will with it.
    has_stepped: bool,
    /// Whether the marks on show are of a step that is over.
    has_old_marks: bool,
}

#[derive(Clone)]
struct Entry {
    job: Job,
    button: Option<usize>,
}

impl Simulation {
    /// Runs the commands outside procedures, `startup` and `setup`, each to its end, and then presses the
    /// run button: the one labelled `go` or `start`, or else a procedure `go`.
    ///
    /// # Errors
    ///
    /// If the code fails or is halted.
    pub fn start(&mut self) -> Result<(), Error> {
        self.open(true);
        while let Some(job) = self.opening_job() {
            self.finish(job)?;
        }
        Ok(())
    }

    /// Makes one step, and tells whether it could: false means that the run has stopped.
    ///
    /// # Errors
    ///
    /// If the code fails or is halted. That ends its job, and leaves the world as it was at that moment.
    pub fn step(&mut self) -> Result<bool, Error> {
        while self.is_opening() || self.run_button().is_some_and(|button| self.is_pressed(button)) {
            if self.round()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Ends every running button and line.
    pub fn stop(&mut self) {
        self.schedule = Schedule {
            last_id: self.schedule.last_id,
            has_old_marks: self.schedule.has_old_marks,
            ..Schedule::default()
        };
        self.world.grabs = Default::default();
    }

    /// Queues what [`Simulation::start`] does, for [`Simulation::round`] to work through.
    pub(crate) fn open(&mut self, press_run: bool) {
        let commands = self.compiled.commands.iter().map(|(_, line)| line);
        self.schedule.opening = commands.chain(&self.compiled.opening).cloned().collect();
        self.schedule.will_press_run = press_run;
        self.schedule.has_old_marks = true;
    }

    /// The job of the opening that is running or due. When none is left, this presses the run button.
    fn opening_job(&mut self) -> Option<JobId> {
        if self.schedule.opening_job.is_none() {
            self.schedule.opening_job =
                self.schedule.opening.pop_front().map(|line| self.add_job(line, None));
        }
        if self.schedule.opening_job.is_none() && std::mem::take(&mut self.schedule.will_press_run) {
            self.run_button()
                .filter(|&button| !self.is_pressed(button))
                .and_then(|button| self.press(button));
        }
        self.schedule.opening_job
    }

    pub(crate) fn is_opening(&self) -> bool {
        self.schedule.opening_job.is_some()
            || !self.schedule.opening.is_empty()
            || self.schedule.will_press_run
    }

    pub(crate) fn is_busy(&self) -> bool {
        !self.schedule.jobs.is_empty() || self.is_opening()
    }

    /// Whether the jobs, if there are any, are only working through a `while`, which is not worth slowing
    /// down to watch.
    pub(crate) fn is_computing(&self) -> bool {
        let is_run = |entry: &&Entry| entry.button.is_some() && entry.button == self.run_button();
        self.schedule.jobs.iter().filter(|entry| !is_run(entry)).all(|entry| entry.job.is_in_while)
    }

    /// Whether the run button's job is in a `wait`, which should take its time.
    pub(crate) fn is_run_waiting(&self) -> bool {
        let is_run = |entry: &Entry| entry.button.is_some() && entry.button == self.run_button();
        self.schedule.jobs.iter().any(|entry| is_run(entry) && entry.job.is_waiting())
    }

    pub(crate) fn run_button(&self) -> Option<usize> {
        self.compiled.run_button
    }

    fn add_job(&mut self, line: Line, button: Option<usize>) -> JobId {
        self.schedule.last_id += 1;
        self.schedule.jobs.push(Entry { job: Job::new(self.schedule.last_id, line), button });
        JobId(self.schedule.last_id)
    }

    pub(super) fn begin(&mut self, line: Line) -> Result<JobId, Error> {
        if self.schedule.jobs.len() >= JOBS {
            return Err(Error::plain(format!("at most {} buttons and lines can run at once", spelled(JOBS)))
                .with_hint("stop some of them first"));
        }
        Ok(self.add_job(line, None))
    }

    /// Starts the job of a button or key. A button that is running is stopped instead.
    pub(crate) fn press(&mut self, control: usize) -> Option<JobId> {
        if let Some(place) = self.schedule.jobs.iter().position(|entry| entry.button == Some(control)) {
            self.remove(place);
            return None;
        }
        match self.compiled.controls.get(control)? {
            Control::Button { line, .. } => Some(self.add_job(line.clone(), Some(control))),
            Control::Key { line, .. } => self.begin(line.clone()).ok(),
            _ => None,
        }
    }

    pub(crate) fn is_pressed(&self, control: usize) -> bool {
        self.schedule.jobs.iter().any(|entry| entry.button == Some(control))
    }

    /// The labels of the buttons that are running or about to, in the order in which they began.
    pub(super) fn pressed_labels(&self) -> Vec<String> {
        let label = |entry: &Entry| {
            if let Control::Button { label, .. } = &self.controls()[entry.button?] {
                Some(label.clone())
            } else {
                None
            }
        };
        self.schedule.jobs.iter().filter_map(label).collect()
    }

    /// Whether the opening is under way, and if so whether it will press the run button.
    pub(super) fn opening_state(&self) -> Option<bool> {
        self.is_opening().then_some(self.schedule.will_press_run)
    }

    fn place_of(&self, job: JobId) -> Option<usize> {
        self.schedule.jobs.iter().position(|entry| entry.job.id == job.0)
    }

    pub(crate) fn is_running(&self, job: JobId) -> bool {
        self.place_of(job).is_some()
    }

    pub(crate) fn end(&mut self, job: JobId) {
        self.place_of(job).map(|place| self.remove(place));
    }

    fn remove(&mut self, place: usize) -> Job {
        let Entry { job, .. } = self.schedule.jobs.remove(place);
        self.schedule.next -= usize::from(place < self.schedule.next);
        self.schedule.opening_job.take_if(|opening| opening.0 == job.id);
        self.world.grabs.release_job(job.id);
        job
    }

    /// Runs one job's share of a round. A job that is over or fails is removed, and gives up its result.
    fn advance_at(&mut self, place: usize, is_alone: bool) -> Result<(Progress, Option<Value>), Error> {
        let job = &mut self.schedule.jobs[place].job;
        match job
            .advance(context(&self.compiled, &self.options, &self.cursor), &mut self.world, is_alone)
            .map_err(|stop| *stop)
        {
            Ok(progress) => Ok((progress, progress.is_over.then(|| self.remove(place).result).flatten())),
            Err(Unwind::StopAll) => {
                // What has yet to begin is no job, so a `setup` that starts with `stopall` still leads to a run.
                while !self.schedule.jobs.is_empty() {
                    self.remove(0);
                }
                Ok((Progress { ended_pass: true, goes_on: false, is_over: true }, None))
            }
            Err(stop) => {
                if self.schedule.opening_job == Some(JobId(job.id)) {
                    (self.schedule.opening, self.schedule.will_press_run) = Default::default();
                }
                self.remove(place);
                Err(failure(&self.sources, stop))
            }
        }
    }

    fn print_result(&self, result: Option<Value>) {
        if let Some(value) = result {
            self.options.host.print(&format!("{}\n", value.shortened(crate::limits::TEXT_BYTES)));
        }
    }

    /// Runs one round of one job, while the others stand still.
    pub(crate) fn advance(&mut self, job: JobId) -> Result<(), Error> {
        let result = self.place_of(job).map(|place| self.advance_at(place, false)).transpose()?;
        self.print_result(result.and_then(|(_, result)| result));
        Ok(())
    }

    /// As [`Simulation::advance`], but to the job's end, with no idle rounds.
    pub(crate) fn complete(&mut self, job: JobId) -> Result<(), Error> {
        self.finish(job).map(|result| self.print_result(result))
    }

    /// Runs one job to its end, while the others stand still.
    pub(super) fn finish(&mut self, job: JobId) -> Result<Option<Value>, Error> {
        let mut result = None;
        while let Some(place) = self.place_of(job) {
            result = self.advance_at(place, true)?.1;
        }
        Ok(result)
    }

    /// Runs the jobs to the end of a round or of a step, and tells whether a step has ended.
    pub(crate) fn round(&mut self) -> Result<bool, Error> {
        self.opening_job();
        let is_running = |entry: &Entry| {
            entry.button.is_some()
                && (entry.button == self.run_button() || entry.job.repetition() != Repetition::Once)
        };
        if self.schedule.jobs.iter().any(is_running) && std::mem::take(&mut self.schedule.has_old_marks) {
            self.world.drawing.marks.clear();
        }
        while let Some(Entry { job, button }) = self.schedule.jobs.get(self.schedule.next) {
            let (is_run, is_by_pass) = (
                button.is_some() && *button == self.run_button(),
                job.repetition() == Repetition::ObserverForever,
            );
            let (progress, result) = self.advance_at(self.schedule.next, false)?;
            self.print_result(result);
            self.schedule.next += usize::from(!progress.is_over && !progress.goes_on);
            self.schedule.has_stepped |= is_run && (progress.ended_pass || !is_by_pass);
            if is_run && progress.goes_on {
                return Ok(self.end_step());
            }
        }
        self.schedule.next = 0;
        Ok(self.end_step())
    }

    fn end_step(&mut self) -> bool {
        let has_stepped = std::mem::take(&mut self.schedule.has_stepped);
        self.world.ticks += u64::from(has_stepped);
        self.schedule.has_old_marks |=
            has_stepped || !self.run_button().is_some_and(|button| self.is_pressed(button));
        has_stepped
    }
}
