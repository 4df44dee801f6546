//! The resolved tree, as data only. The resolver makes it and the walker runs it.

use crate::diagnostic::Span;
use crate::turns::Turns;
use crate::value::Value;
use crate::words::families::{QueryName, Set, Suffix};
use crate::words::{Action, Callers, Reporter, Word};
use crate::world::{Breed, Kind, Variable};
use std::sync::Arc;

/// The number of an input or local in its frame. Every `let` of a procedure has its own.
pub type Slot = u16;

#[derive(Clone, Default)]
pub struct Program {
    pub procedures: Vec<Procedure>,
    #[allow(dead_code)]
    pub turns: Turns,
}

#[derive(Clone)]
pub struct Procedure {
    pub name: String,
    pub name_span: Span,
    pub span: Span,
    pub reports: bool,
    pub body: Body,
    /// Whether it may draw random numbers, or look at its asker, itself or through others.
    pub draws: bool,
    pub uses_asker: bool,
}

/// Commands that run in a frame of their own: a procedure, a line, or the block of an `ask` or a birth.
#[derive(Clone, Default)]
pub struct Body {
    pub commands: Vec<Command>,
    /// The slots below this come from outside: they are the inputs, or the locals round the block.
    pub given: Slot,
    pub slots: Slot,
}

/// Code that starts a job.
#[derive(Clone)]
pub struct Line {
    pub body: Arc<Body>,
    pub repetition: Repetition,
    /// Whether it may make or end turtles, which could then run beside the observer.
    pub has_births: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repetition {
    /// The observer runs the body once.
    Once,
    ObserverForever,
    TurtlesForever,
}

/// An expression of the observer's that changes nothing.
#[derive(Clone)]
pub struct Probe(pub Arc<Expr>);

/// A part of a program's interface.
#[derive(Clone)]
pub enum Control {
    Slider {
        name: String,
        first: f64,
        least: f64,
        most: f64,
        step: f64,
    },
    Switch {
        name: String,
        first: bool,
    },
    Button {
        label: String,
        forever: bool,
        line: Line,
    },
    /// `code` is the text of its block, which is all that tells a user what the key does.
    Key {
        code: String,
        key: String,
        line: Line,
    },
    Monitor {
        label: String,
        probe: Probe,
    },
    Chart {
        label: String,
        series: Vec<(String, Probe)>,
    },
}

#[derive(Clone)]
pub struct Command {
    /// The command's word.
    pub span: Span,
    pub kind: CommandKind,
    /// Who may run the command's word, whatever its inputs.
    pub callers: Callers,
    /// How a group runs it, by [`Kind`].
    pub pace: [Pace; 3],
    /// Whether its inputs draw random numbers, so that the agents' streams must move on.
    pub draws: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// Rule 1.
    Together,
    /// Rule 2.
    InTurns,
    /// Rule 2, for turtles that touch nothing but themselves and the patch under them.
    InWaves,
}

impl Command {
    pub fn new(span: Span, kind: CommandKind) -> Command {
        Command { span, kind, callers: Callers::ANY, pace: [Pace::Together; 3], draws: false }
    }
}

#[derive(Clone)]
#[repr(u8)]
pub enum CommandKind {
    Act {
        word: &'static Word,
        action: Action,
        inputs: Vec<Expr>,
    },
    Set {
        access: Access,
        value: Expr,
    },
    /// A `let` too.
    SetLocal {
        slot: Slot,
        value: Expr,
    },
    Call(Call),
    /// A call that ends its procedure and leads back to it. It replaces the caller's frame.
    TailCall(Call),
    /// The blocks for true and for false.
    If {
        test: Expr,
        blocks: [Vec<Command>; 2],
        /// By [`Kind`], whether the blocks hold nothing but plain tests and settings under rule 1.
        only_sets: [bool; 3],
    },
    Case {
        value: Expr,
        choices: Vec<Value>,
        blocks: Vec<Vec<Command>>,
    },
    /// `repeat`, `dotimes` and `dolist`. The count so far and the input are kept in the slots `state` and
    /// `state + 1`, so that a pause needs to save only locals.
    Count {
        counting: Counting,
        input: Expr,
        state: Slot,
        block: Vec<Command>,
    },
    /// `loop`, `while` and `every`.
    Loop {
        test: Option<Expr>,
        block: Vec<Command>,
    },
    Wait(Expr),
    WaitUntil(Expr),
    OneByOne(Vec<Command>),
    Grab {
        partner: Expr,
        block: Vec<Command>,
    },
    Stop,
    StopAll,
    Output(Expr),
    Ignore(Expr),
    Ask {
        asked: Asked,
        body: Arc<Body>,
    },
    /// `hatch` for a turtle, and `sprout` for a patch.
    Birth(Arc<Body>),
}

impl CommandKind {
    /// The blocks that the same agent runs in the same frame.
    pub fn blocks(&self) -> &[Vec<Command>] {
        match self {
            CommandKind::If { blocks, .. } => blocks,
            CommandKind::Case { blocks, .. } => blocks,
            CommandKind::Count { block, .. }
            | CommandKind::Loop { block, .. }
            | CommandKind::OneByOne(block)
            | CommandKind::Grab { block, .. } => std::slice::from_ref(block),
            _ => &[],
        }
    }

    pub fn blocks_mut(&mut self) -> &mut [Vec<Command>] {
        match self {
            CommandKind::If { blocks, .. } => blocks,
            CommandKind::Case { blocks, .. } => blocks,
            CommandKind::Count { block, .. }
            | CommandKind::Loop { block, .. }
            | CommandKind::OneByOne(block)
            | CommandKind::Grab { block, .. } => std::slice::from_mut(block),
            _ => &mut [],
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    Repeat,
    /// With the local that each pass sets.
    Times(Slot),
    Items(Slot),
}

#[derive(Clone)]
pub enum Asked {
    Members(Box<Query>),
    Turtle(Expr),
    List(Expr),
    New { breed: Breed, count: Expr },
}

impl Asked {
    pub fn kind(&self) -> Kind {
        if let Asked::Members(query) = self { query.member_kind() } else { Kind::Turtle }
    }
}

/// A variable, and the inputs that say whose.
#[derive(Clone)]
pub struct Access {
    pub variable: Variable,
    pub suffix: Suffix,
    pub inputs: Vec<Expr>,
}

#[derive(Clone)]
pub struct Call {
    pub procedure: usize,
    pub inputs: Vec<Expr>,
}

#[derive(Clone)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
    /// Tells this draw from the others of its command, for a node that may draw.
    pub site: u32,
    /// The depth of the tree from here down.
    pub height: u16,
    /// Whether there is no query or call in it, so that any part of a group can work it out apart.
    pub is_plain: bool,
}

#[derive(Clone)]
#[repr(u8)] // A tag of its own is quicker to test than one folded into a field, and so for commands.
pub enum ExprKind {
    Constant(Value),
    Local(Slot),
    Get(Access),
    Apply {
        word: &'static Word,
        reporter: Reporter,
        inputs: Vec<Expr>,
    },
    /// `and` goes on to its right side if the left is true, and `or` if it is false.
    Logic {
        goes_on_if: bool,
        sides: Vec<Expr>,
    },
    Asker(AskerPart),
    Call(Call),
    Query(Box<Query>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum AskerPart {
    Who,
    /// Along x (0) or y (1).
    Offset(usize),
    Distance,
}

impl ExprKind {
    /// The expressions that the agent itself works out first. A query's blocks are not among them.
    pub fn inputs(&self) -> &[Expr] {
        match self {
            ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Asker(_) => &[],
            ExprKind::Get(Access { inputs, .. })
            | ExprKind::Apply { inputs, .. }
            | ExprKind::Logic { sides: inputs, .. }
            | ExprKind::Call(Call { inputs, .. }) => inputs,
            ExprKind::Query(query) => &query.place_inputs,
        }
    }
}

#[derive(Clone)]
pub struct Query {
    pub name: QueryName,
    pub place_inputs: Vec<Expr>,
    pub test: Option<Expr>,
    pub value: Option<Expr>,
    /// The asker's locals that the blocks read.
    pub captures: Vec<Slot>,
    /// Whether the blocks draw random numbers, or look at the asker.
    pub draws: bool,
    pub uses_asker: bool,
    pub plan: Plan,
}

impl Query {
    pub fn member_kind(&self) -> Kind {
        if self.name.set == Set::Patches { Kind::Patch } else { Kind::Turtle }
    }
}

/// How the index can serve a query that names no place.
#[derive(Clone)]
pub enum Plan {
    None,
    /// The value is the distance from a centre, and the least is wanted.
    Nearest {
        centre: Centre,
        filter: NearestFilter,
    },
    /// The test is false beyond a radius from a centre.
    Near {
        centre: Centre,
        radius: Expr,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum NearestFilter {
    None,
    /// The test is `who != myself`.
    NotAsker,
    /// The test is the same whoever asks, so the members that pass can have an index of their own.
    SameForAll,
}

/// A point that does not depend on the member.
#[derive(Clone)]
pub enum Centre {
    Asker,
    Point(Vec<Expr>),
}
