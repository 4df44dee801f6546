//! What the engine publishes, as plain data.

use std::sync::Arc;

use super::chart::Chart;
use super::histogram::Histogram;
use crate::diagnostic::Error;
use crate::scene::Scene;
use crate::simulation::{Explanation, Field, Subject, Timeline};
use crate::value::Value;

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
    /// The program's controls, in the order declared, and then StarLogo's own plot if it is used.
    pub widgets: Vec<Widget>,
    /// For each control. Most are empty.
    pub captions: Vec<String>,
    pub inspection: Option<Inspection>,
    pub explanation: Option<Arc<Explanation>>,
    /// The turtles that it speaks of, while it is about the present.
    pub marks: Vec<FoundTurtle>,
    pub alert: Option<Alert>,
}

pub(crate) struct FoundTurtle {
    pub at: [f64; 2],
    pub size: f64,
    /// Whether a query picked it out, as the nearest, say.
    pub is_chosen: bool,
}

pub(crate) enum Widget {
    Slider {
        name: String,
        value: f64,
        least: f64,
        most: f64,
        step: f64,
    },
    Switch {
        name: String,
        on: bool,
    },
    Chooser {
        name: String,
        value: Value,
        choices: Vec<Value>,
    },
    Button {
        label: String,
        forever: bool,
        running: bool,
    },
    /// `action` is the code that it runs.
    Key {
        key: String,
        action: String,
    },
    Monitor {
        label: String,
        reading: Reading,
    },
    Chart(Arc<Chart>),
    Histogram {
        label: String,
        /// Or why there are none.
        bars: Result<Histogram, String>,
    },
}

/// A monitor's value, or why it has none.
pub(crate) type Reading = Result<Value, String>;

pub(crate) struct Inspection {
    pub subject: Subject,
    /// None once the turtle has died.
    pub fields: Option<Vec<Field>>,
    /// Why the last edit was not made.
    pub refusal: Option<String>,
}

/// An error that stays in sight until it is mended or dismissed.
#[derive(Clone)]
pub(crate) struct Alert {
    pub error: Error,
    pub cause: Cause,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Cause {
    /// The file of this name was saved with a mistake, and the old rules go on.
    Reload(String),
    /// Running code failed, and the run is paused.
    Run { turtle: Option<f64> },
}

/// The world at one moment.
pub(crate) struct LiveScene {
    pub scene: Scene,
    pub ticks: u64,
    /// Where the inspected agent is, and its size.
    pub subject: Option<([f64; 2], f64)>,
}
