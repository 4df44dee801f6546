//! The one way in which the outside changes a simulation.
//!
//! A run is its program, its options, and the inputs that came between its rounds. An [`Input`] is plain
//! data and holds all that it needs, such as a file's text and not its path, so the same inputs at the same
//! rounds give the same run again. Only `timer` and a halt reach into the middle of a round.

use super::Simulation;
use super::inspecting::Subject;
use super::schedule::JobId;
use crate::diagnostic::Error;
use crate::host::Mouse;
use crate::syntax::Source;
use crate::value::Value;
use crate::world::Kind;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) enum Input {
    /// Runs the jobs to the end of a round or of a step.
    Round,
    /// Runs the opening to its end, and presses the run button.
    Start,
    /// Queues the opening, for rounds to work through.
    Open,
    /// Starts the job of the button or key at this place among the controls. A running button is stopped.
    Press(usize),
    Set {
        name: String,
        value: Value,
    },
    /// A typed line. Its definitions take effect now, and the rest becomes a job.
    Line(Source),
    /// Replaces the file of the same name, or adds it. On an error the old program stays.
    Reload(Source),
    /// The same for a file that also takes the place of other files and typed lines, by their sources' numbers.
    Rewrite {
        source: Source,
        gone: Vec<u32>,
    },
    /// As a reload, and the file's commands outside procedures become a job.
    Load(Source),
    /// Sets an agent's variable to the value of an expression.
    Edit {
        subject: Subject,
        variable: String,
        code: String,
    },
    /// Gives a variable of all agents of a kind a value each, but leaves those that get none.
    Assign {
        kind: Kind,
        variable: String,
        values: Arc<[Option<Value>]>,
    },
    /// Where the mouse is from now on, whatever the host says.
    Mouse(Mouse),
    /// Runs one round of one job, while the others stand still.
    Advance(JobId),
    /// Runs one job to its end, while the others stand still.
    Finish(JobId),
    End(JobId),
    /// Ends every job.
    Stop,
}

impl Input {
    /// Any other changes nothing if it fails.
    pub(super) fn runs_code(&self) -> bool {
        matches!(self, Input::Round | Input::Start | Input::Advance(_) | Input::Finish(_))
    }
}

/// What came of an input.
#[derive(Default)]
pub(crate) struct Applied {
    /// The job that it began.
    pub job: Option<JobId>,
    /// The names that a line defined.
    pub defined: Vec<String>,
    /// The value of a job that ended, if it was an expression.
    pub result: Option<Value>,
    /// Whether a round has ended a step.
    pub has_stepped: bool,
}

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
