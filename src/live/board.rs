//! What the engine publishes, as plain data.

use std::sync::Arc;

use super::view::{ControlView, Inspection};
use crate::advice::document::Surroundings;
use crate::diagnostic::Error;
use crate::scene::Scene;
use crate::simulation::{Explanation, Timeline};
use crate::syntax::Source;

/// All that the window shows but the world.
#[derive(Default)]
pub(crate) struct Board {
    /// How many requests have been taken.
    pub answered: u64,
    pub seed: u64,
    pub ticks: u64,
    pub timeline: Timeline,
    pub paused: bool,
    /// Whether there is any job.
    pub running: bool,
    /// Whether the program has ended its own run, and nothing else runs.
    pub has_ended: bool,
    /// The program's controls, in the order declared, and then StarLogo's own plot if it is used.
    pub controls: Vec<ControlView>,
    pub inspection: Option<Inspection>,
    pub explanation: Option<Arc<Explanation>>,
    /// The turtles that it speaks of, while it is about the present.
    pub marks: Vec<FoundTurtle>,
    pub alert: Option<Alert>,
    /// How many lines have been typed.
    pub lines: u64,
}

/// The program as text, which the drafts follow.
#[derive(Default)]
pub(crate) struct Rules {
    /// Grows when another model is opened.
    pub model: u64,
    /// Grows when the user changes the program, but not when the run goes back to other rules.
    pub changes: u64,
    /// A program of one file or none is one text, with what was typed in its place there.
    pub files: Vec<RulesFile>,
    /// The typed definitions and changed files that closing would lose.
    pub unsaved: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct RulesFile {
    /// What the world runs by, under the name that saving would use.
    pub in_force: Source,
    /// The same without what was typed.
    pub given: Source,
    /// As it was last read or saved, with any mistakes.
    pub stored: Source,
    /// Neither a bundled model nor a new one is.
    pub is_on_disk: bool,
    /// Whether the file can no longer be read, so that this may be the only copy.
    pub is_lost: bool,
    /// False while a mistake keeps the model from starting.
    pub has_started: bool,
    /// Typed lines with a lower number are part of `in_force`.
    pub typed_before: u32,
    pub surroundings: Surroundings,
}

pub(crate) struct FoundTurtle {
    pub at: [f64; 3],
    pub size: f64,
    /// Whether a query picked it out, as the nearest, say.
    pub is_chosen: bool,
}

/// An error that stays in sight until it is mended or dismissed.
#[derive(Clone)]
pub(crate) struct Alert {
    pub error: Error,
    pub cause: Cause,
}

impl Alert {
    pub(crate) fn headline(&self) -> &'static str {
        match self.cause {
            Cause::Reload(_) if self.error.diagnostics()[0].place.is_none() => {
                "The file cannot be read, so the old rules are still running"
            }
            Cause::Reload(_) => "The new rules have a mistake, so the old ones are still running",
            Cause::Opening => "The model has a mistake. It will start when you fix it",
            Cause::Unreadable => "That could not be opened",
            Cause::Saving => "That could not be saved",
            Cause::Run { .. } => "An error has paused the run",
        }
    }
}

#[derive(Clone, PartialEq)]
pub(crate) enum Cause {
    /// The file of this name was saved with a mistake, and the old rules go on.
    Reload(String),
    /// The model has a mistake, and starts when that is fixed.
    Opening,
    /// A file that the window asked for could not be read.
    Unreadable,
    Saving,
    /// Running code failed, and the run is paused.
    Run {
        turtle: Option<f64>,
    },
}

/// The world at one moment.
pub(crate) struct LiveScene {
    pub scene: Scene,
    pub ticks: u64,
    /// Where the inspected agent is, and its size.
    pub subject: Option<([f64; 3], f64)>,
}
