//! What a front end can ask of an engine.

use crate::simulation::Subject;
use crate::value::Value;

/// Steps a second until the user says otherwise.
pub(crate) const USUAL_PACE: f64 = 60.0;

/// Dropped when a line typed at the terminal has ended. A line typed in the window has none.
pub(crate) type Waiter = Option<Box<dyn Send>>;

/// A moment of the timeline.
#[derive(Clone, Copy)]
pub(crate) enum Destination {
    Moment(u64),
    /// So many steps before the present.
    Back(u64),
    /// That at which `ticks` was this.
    Step(u64),
}

impl Destination {
    pub(crate) const LATEST: Destination = Destination::Moment(u64::MAX);
}

pub(crate) enum Request {
    Line(String, Waiter),
    /// Does nothing, and ends when `setup` has.
    AwaitSetup(Waiter),
    Press(String),
    /// Ends a button's job in the middle of a round.
    BreakOff(String),
    Key(String),
    Set(String, Value),
    Pause(bool),
    Step,
    GoTo(Destination),
    /// Steps a second; infinite for no limit.
    Pace(f64),
    /// Inspects the turtle nearest to a place, if there is a reach and one within it, else the patch there.
    Pick {
        at: [f64; 2],
        reach: Option<f64>,
    },
    Inspect(Option<Subject>),
    /// About a variable of the inspected agent, or else about its last step.
    Why(Option<String>),
    CloseWhy,
    Edit {
        variable: String,
        code: String,
    },
    DismissAlert,
    /// Begins again from `setup`, with this seed and the sliders as they stand.
    Restart(u64),
    /// Ends the typed lines, or everything if there are none.
    Interrupt,
    StopAll,
    Quit,
}

impl Request {
    /// Whether it must not wait behind a round that may never end.
    pub(crate) fn halts(&self) -> bool {
        use Request::{BreakOff, Interrupt, Quit, Restart, StopAll};
        matches!(self, BreakOff(_) | Restart(_) | Interrupt | StopAll | Quit)
    }
}
