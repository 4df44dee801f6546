//! The one way in which the outside changes a simulation.
//!
//! A run is its program, its options, and the inputs that came between its rounds. An [`Input`] is plain
//! data and holds all that it needs, such as a file's text and not its path, so the same inputs at the same
//! rounds give the same run again. Only `timer` and a halt reach into the middle of a round.

use super::schedule::JobId;
use super::subject::Subject;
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
