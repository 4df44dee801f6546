//! The numbers and names of variables, and what each built-in one may hold.

mod access;

use super::{Kind, Topology};
use crate::diagnostic::Message;
use crate::limits::{VARIABLE_CELLS, spelled};
use crate::value::{Budget, Value};
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    Global(u16),
    Turtle(u16),
    Patch(u16),
    Link(u16),
}

pub const WHO: u16 = 0;
pub const XCOR: u16 = 1;
pub const YCOR: u16 = 2;
pub const ZCOR: u16 = 3;
pub const HEADING: u16 = 4;
pub const PITCH: u16 = 5;
pub const COLOR: u16 = 6;
pub const BREED: u16 = 7;
pub const SHAPE: u16 = 8;
pub const SIZE: u16 = 9;
pub const SHOWN: u16 = 10;
pub const PEN_DOWN: u16 = 11;
pub const ALIVE: u16 = 12;
pub const PEN_SIZE: u16 = 13;
/// From here on, variables hold any value: `label`, `label-color`, and then those that a program declares.
pub const DECLARED: u16 = PEN_SIZE + 1;
pub const LABEL: u16 = DECLARED;
pub const LABEL_COLOR: u16 = LABEL + 1;
/// The names of the variables above, in their order.
pub const TURTLE_VARIABLES: [&str; LABEL_COLOR as usize + 1] = [
    "who",
    "xcor",
    "ycor",
    "zcor",
    "heading",
    "pitch",
    "color",
    "breed",
    "shape",
    "size",
    "shown?",
    "pendown?",
    "alive?",
    "pen-size",
    "label",
    "label-color",
];

pub const PC: u16 = 0;
pub const PLABEL: u16 = 1;
pub const PLABEL_COLOR: u16 = 2;
pub const PATCH_VARIABLES: [&str; 3] = ["pc", "plabel", "plabel-color"];

pub const LINK_COLOR: u16 = 0;
pub const LINK_SIZE: u16 = 1;
pub const LINK_SHOWN: u16 = 2;
pub const LINK_LABEL: u16 = 3;
pub const LINK_LABEL_COLOR: u16 = 4;
/// A link's built-in variables have the names of these of the turtles', and admit the same values.
pub const LINK_VARIABLES: [u16; 5] = [COLOR, SIZE, SHOWN, LABEL, LABEL_COLOR];

/// What labels and their colours start as.
pub fn no_label() -> Value {
    static EMPTY: LazyLock<Value> = LazyLock::new(|| {
        let empty = Value::from("");
        // All simulations share it, so none of them should come to pay for it.
        Budget::default().charge(&empty);
        empty
    });
    EMPTY.clone()
}

/// Whether so many agents can each have so many declared variables.
#[inline]
pub fn check_cells(agents: usize, variables: usize, kind: &str) -> Result<(), Message> {
    if agents.saturating_mul(variables) <= VARIABLE_CELLS {
        return Ok(());
    }
    Err(Message::new(format!(
        "the variables of all {kind} may hold at most {} values",
        spelled(VARIABLE_CELLS)
    ))
    .hint(format!("that would be {} {kind} with {variables} declared variables each", spelled(agents))))
}

impl Variable {
    /// What its bare name means to an agent of a kind. One procedure may colour both turtles and links.
    #[inline]
    pub fn as_run_by(self, kind: Kind) -> Variable {
        match (self, kind) {
            (Variable::Turtle(named), Kind::Link) => (0..)
                .zip(LINK_VARIABLES)
                .find(|each| each.1 == named)
                .map_or(self, |each| Variable::Link(each.0)),
            _ => self,
        }
    }

    pub fn holds_truth(self) -> bool {
        matches!(self, Variable::Turtle(SHOWN | PEN_DOWN | ALIVE))
    }

    /// Whether a turtle moves when it is set.
    pub fn is_coordinate(self) -> bool {
        matches!(self, Variable::Turtle(XCOR | YCOR | ZCOR))
    }

    /// A flat world holds `zcor` and `pitch` at 0, so its tables, inspector and saved runs leave them out.
    pub fn exists_in(self, topology: &Topology) -> bool {
        topology.has_air() || !matches!(self, Variable::Turtle(ZCOR | PITCH))
    }

    /// Which coordinate on the ground it is, if it is one: x (0) or y (1).
    #[inline]
    pub fn axis(self) -> Option<usize> {
        match self {
            Variable::Turtle(XCOR) => Some(0),
            Variable::Turtle(YCOR) => Some(1),
            _ => None,
        }
    }

    /// Whether it is built in, and holds only numbers or only truth values.
    #[inline]
    pub fn is_built_in(self) -> bool {
        matches!(self, Variable::Turtle(..DECLARED) | Variable::Patch(PC))
    }

    /// Whether each agent of a kind has one of its own, which lies in that agent's slot.
    #[inline(always)]
    pub fn belongs_to(self, kind: Kind) -> bool {
        matches!((self, kind), (Variable::Turtle(_), Kind::Turtle) | (Variable::Patch(_), Kind::Patch))
    }

    /// Whether models keep an agent's state in it: a declared variable, or a colour.
    pub fn is_state(self) -> bool {
        self.is_declared() || matches!(self, Variable::Turtle(COLOR) | Variable::Patch(PC))
    }

    /// Tables of agents leave these out, and the inspector shows one only once it is set.
    pub fn is_label_color(self) -> bool {
        matches!(
            self,
            Variable::Turtle(LABEL_COLOR) | Variable::Patch(PLABEL_COLOR) | Variable::Link(LINK_LABEL_COLOR)
        )
    }

    /// Whether a program has declared it.
    pub fn is_declared(self) -> bool {
        match self {
            Variable::Link(number) => usize::from(number) >= LINK_VARIABLES.len(),
            _ => self.place_among_named().is_none(),
        }
    }

    /// Its place among the names of the turtles' built-in variables and then the patches', unless a program declares it.
    pub fn place_among_named(self) -> Option<usize> {
        match self {
            Variable::Turtle(number @ ..=LABEL_COLOR) => Some(number.into()),
            Variable::Patch(number @ ..=PLABEL_COLOR) => Some(TURTLE_VARIABLES.len() + usize::from(number)),
            _ => None,
        }
    }
}
