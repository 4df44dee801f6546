//! Applies an [`Input`], and has the library's methods that are one input each.

use super::Simulation;
use super::input::{Applied, Input};
use super::schedule::JobId;
use crate::diagnostic::Error;
use crate::syntax::Source;
use crate::value::Value;

impl Simulation {
    pub(crate) fn apply(&mut self, input: Input) -> Result<Applied, Error> {
        (self.has_set_up, self.offender) = (false, None);
        let applied = match self.past.0.take() {
            None => self.perform(input),
            Some(mut history) => {
                let result = history.record(self, input);
                self.past.0 = Some(history);
                result
            }
        }?;
        if applied.has_stepped || self.has_set_up {
            self.check_invariants(applied.has_stepped)?;
        }
        Ok(applied)
    }

    /// The same, with no history kept and no `always` tested.
    pub(super) fn perform(&mut self, input: Input) -> Result<Applied, Error> {
        let mut applied = Applied::default();
        match input {
            Input::Round => applied.has_stepped = self.run_round()?,
            Input::Start | Input::Open if self.saved_charts.is_some() => {}
            Input::Start => {
                self.queue_opening(true);
                while let Some(job) = self.opening_job() {
                    self.finish(job)?;
                }
            }
            Input::Open => self.queue_opening(false),
            Input::Press(control) => applied.job = self.press(control),
            Input::Set { name, value } => self.set_control(&name, value)?,
            Input::Line(line) => (applied.job, applied.defined) = self.submit(line)?,
            Input::Reload(source) => drop(self.reload(source, &[])?),
            Input::Rewrite { source, gone } => drop(self.reload(source, &gone)?),
            Input::Load(source) => {
                let commands = self.reload(source, &[])?;
                applied.job = commands.map(|line| self.begin(line)).transpose()?;
            }
            Input::Edit { subject, variable, code } => self.edit(subject, &variable, &code)?,
            Input::Assign { kind, variable, values } => self.assign(kind, &variable, &values)?,
            Input::Mouse(mouse) => self.outside.place_mouse(mouse),
            Input::Advance(job) => applied.result = self.advance(job)?,
            Input::Finish(job) => applied.result = self.finish(job)?,
            Input::End(job) => self.end(job),
            Input::Stop => self.end_all(),
        }
        Ok(applied)
    }

    /// For an input that runs no code and names nothing, and so cannot fail. Reports the job that it began.
    pub(crate) fn tell(&mut self, input: Input) -> Option<JobId> {
        self.apply(input).ok()?.job
    }

    /// Runs the commands outside procedures, `startup` and `setup`, each to its end, and then presses the
    /// run button: the one labelled `go` or `start`, or else a procedure `go`.
    ///
    /// # Errors
    ///
    /// If the code fails or is halted, or an `always` does not hold after `setup`.
    pub fn start(&mut self) -> Result<(), Error> {
        self.apply(Input::Start).map(drop)
    }

    /// Ends every running button and line.
    pub fn stop(&mut self) {
        self.tell(Input::Stop);
    }

    /// Sets a slider, also beyond its range, a switch or a chooser.
    ///
    /// # Errors
    ///
    /// If there is none of that name, or the value is of the wrong kind or is no choice.
    pub fn set(&mut self, name: &str, value: Value) -> Result<(), Error> {
        self.apply(Input::Set { name: name.to_owned(), value }).map(drop)
    }

    /// Runs a line to its end as the prompt would, while other jobs stand still. It may hold definitions and
    /// commands, or be one expression, whose value is returned.
    ///
    /// # Errors
    ///
    /// If the line has a mistake, which changes nothing, or if it fails or is halted.
    pub fn run(&mut self, code: &str) -> Result<Option<Value>, Error> {
        self.run_source(Source::new("line", code))
    }

    pub(crate) fn run_source(&mut self, line: Source) -> Result<Option<Value>, Error> {
        let Some(job) = self.apply(Input::Line(line))?.job else { return Ok(None) };
        Ok(self.apply(Input::Finish(job))?.result)
    }
}
