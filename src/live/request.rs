//! What a front end can ask of an engine.

use super::opening::Model;
use crate::render::Projection;
use crate::simulation::Subject;
use crate::syntax::Source;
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

/// A file of the program as the Rules pane has it.
pub(crate) struct Rewriting {
    pub source: Source,
    /// It takes the place of the typed lines with a lower number.
    pub typed_before: u32,
}

pub(crate) enum Request {
    /// Replaces the model, whatever is unsaved.
    Open(Model),
    Apply(Rewriting),
    /// Applies it too, if it has no mistake and the run is not in the past.
    Save {
        rules: Rewriting,
        to: String,
        /// A file that holds anything else is kept under another name.
        replaces: String,
    },
    Line(String, Waiter),
    /// Does nothing, and ends when `setup` has.
    AwaitSetup(Waiter),
    Press(String),
    /// Ends a button's job in the middle of a round.
    BreakOff(String),
    Key(String),
    Set(String, Value),
    /// Gives a chooser the choice at a place in its list.
    Choose(String, usize),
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
    /// The same for a pixel of a picture in perspective. The reach is in pixels.
    PickInAir {
        projection: Box<Projection>,
        pixel: [f64; 2],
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
    /// Has the drawing buttons follow the mouse, also in a pause.
    Draw,
    DismissAlert,
    /// Begins again from `setup`, with this seed, and with the rules and the sliders as they are shown.
    Restart(u64),
    /// Ends the typed lines, or everything if there are none.
    Interrupt,
    StopAll,
    Quit,
}

impl Request {
    /// Whether it must not wait behind a round that may never end.
    pub(crate) fn halts(&self) -> bool {
        use Request::{BreakOff, Interrupt, Open, Quit, Restart, StopAll};
        matches!(self, BreakOff(_) | Open(_) | Restart(_) | Interrupt | StopAll | Quit)
    }
}
