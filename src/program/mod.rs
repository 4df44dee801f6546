//! The resolved tree, as data only. The resolver makes it and the walker runs it.

pub mod tree;
mod value_type;

pub use value_type::{Breeds, Kinds, ValueType};

use crate::diagnostic::Span;
use crate::turns::Turns;
use crate::value::Value;
use crate::words::blocks::Over;
use crate::words::families::{Place, QueryName, Suffix, Verb};
use crate::words::{Action, Callers, Reporter, State, Tag, Word};
use crate::world::{Breed, EVERY_BREED, Footprint, Kind, Owners, PerKind, Set, TurtleVariables, Variable};
use std::any::Any;
use std::ops::Index;
use std::sync::{Arc, OnceLock};

/// An input or local, by its number in its frame. Those in sight at one place count up from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(pub u16);

impl LocalId {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A procedure, by its number in its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProcedureId(pub usize);

/// Room for what the walker makes of a part of the tree when it first runs it. A copy starts empty.
#[derive(Default)]
pub struct Memo(OnceLock<Box<dyn Any + Send + Sync>>);

impl Memo {
    #[inline]
    pub fn get_or_init<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> &T {
        let made: &dyn Any = &**self.0.get_or_init(|| Box::new(make()));
        made.downcast_ref().expect("a memo is always asked for one type")
    }
}

impl Clone for Memo {
    fn clone(&self) -> Memo {
        Memo::default()
    }
}

#[derive(Clone, Default)]
pub struct Program {
    pub procedures: Vec<Procedure>,
    pub turns: Turns,
    /// Whether its world has a height.
    pub has_air: bool,
    pub memo: Memo,
}

impl Program {
    /// The items of a vector in its world.
    pub fn dimensions(&self) -> usize {
        2 + usize::from(self.has_air)
    }
}

impl Index<ProcedureId> for Program {
    type Output = Procedure;

    #[inline]
    fn index(&self, id: ProcedureId) -> &Procedure {
        &self.procedures[id.0]
    }
}

#[derive(Clone)]
pub struct Procedure {
    pub name: String,
    pub inputs: Vec<String>,
    pub name_span: Span,
    pub span: Span,
    pub reports: bool,
    pub body: Body,
    /// Whether its recursive tail calls have no way out, so that they pause as `loop` does.
    pub is_endless: bool,
    /// Whether the turtle that runs it may `die`.
    pub may_die: bool,
    /// Whether it may draw random numbers, or look at its asker, itself or through others.
    pub draws: bool,
    pub uses_asker: bool,
}

/// Commands that run in a frame of their own: a procedure, a line, or the block of an `ask` or a birth.
#[derive(Clone, Default)]
pub struct Body {
    pub commands: Vec<Command>,
    /// How many locals come from outside: they are the inputs, or the locals round the block.
    pub given: u16,
    pub locals: u16,
    /// The order of those who are asked to run it. Children run the block of their birth in their parents' order.
    pub turns: Turns,
    /// The brackets round the block of an ask or a button.
    pub brackets: Option<Span>,
    /// Where no agent could tell in what order they ran it.
    pub unseen_order: Option<Footprint>,
    /// Whether it may move its agent, and never asks where turtles are.
    pub moves_unseen: bool,
    pub pauses: Pauses,
    pub memo: Memo,
}

impl Body {
    pub fn is_one_by_one(&self) -> bool {
        self.turns == Turns::OneByOne
    }
}

/// What in some code may pause it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pauses {
    /// It waits, or asks others to.
    pub waits: bool,
    pub own: OpenLoops,
    /// It asks others to run a loop that pauses them.
    pub asked: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct OpenLoops {
    pub endless: bool,
    pub conditional: bool,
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

/// An expression that is worked out without disturbing the run, and perhaps a value for when it fails.
#[derive(Clone)]
pub struct Probe(pub Arc<Expr>, pub Option<Value>);

/// An `always` declaration.
#[derive(Clone)]
pub struct Invariant {
    pub label: String,
    /// The whole declaration.
    pub span: Span,
    /// The test must hold for each agent of this kind.
    pub kind: Kind,
    pub test: Probe,
    pub draws: bool,
    /// The variables that the test reads, with `alive?` if it matters which turtles there are.
    pub reads: Vec<Variable>,
}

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
    Chooser {
        name: String,
        choices: Vec<Value>,
    },
    /// A box to type a number or a string in.
    Input {
        name: String,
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
    Histogram {
        label: String,
        bars: usize,
        probe: Probe,
    },
}

impl Control {
    /// The name of its global, if it has one.
    pub fn setting(&self) -> Option<&str> {
        match self {
            Control::Slider { name, .. }
            | Control::Switch { name, .. }
            | Control::Chooser { name, .. }
            | Control::Input { name } => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct Command {
    /// The command's word.
    pub span: Span,
    pub kind: CommandKind,
    /// Who may run the command's word, whatever its inputs.
    pub callers: Callers,
    /// How many locals are in sight before it.
    pub in_sight: u16,
    /// How a group runs it.
    pub pace: PerKind<Pace>,
    /// Where turtles take turns at it, and touch only themselves and the patch under them.
    pub on_own_patch: Option<Footprint>,
    /// Those that it may read or change, in its blocks and calls too.
    pub uses: TurtleVariables,
    pub pauses: Pauses,
    pub memo: Memo,
    /// For the planner's version of the block that it stands in.
    pub planned_block: Memo,
    /// Whether its inputs draw random numbers, so that the agents' streams must move on.
    pub draws: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pace {
    /// Rule 1.
    #[default]
    Together,
    /// Rule 2.
    InTurns,
}

impl Command {
    pub fn new(span: Span, in_sight: u16, kind: CommandKind) -> Command {
        Command {
            span,
            kind,
            callers: Callers::ANY,
            in_sight,
            pace: PerKind::default(),
            on_own_patch: None,
            uses: TurtleVariables::default(),
            pauses: Pauses::default(),
            memo: Memo::default(),
            planned_block: Memo::default(),
            draws: false,
        }
    }

    pub fn uses_of_all(commands: &[Command]) -> TurtleVariables {
        commands.iter().flat_map(|command| command.uses.iter()).collect()
    }

    /// The local that it makes, if it is a `let`.
    pub fn new_local(&self) -> Option<LocalId> {
        match self.kind {
            CommandKind::SetLocal { local, .. } if local.0 == self.in_sight => Some(local),
            _ => None,
        }
    }

    /// Whether, run together, it either changes all that it is to or fails and changes nothing.
    pub fn is_atomic(&self) -> bool {
        matches!(self.kind, CommandKind::Set { .. } | CommandKind::Act { .. })
            && !self.kind.inputs().any(|input| input.changes)
    }
}

#[derive(Clone)]
pub enum CommandKind {
    Act {
        word: &'static Word,
        action: Action,
        inputs: Vec<Expr>,
    },
    Set {
        access: Reference,
        value: Expr,
    },
    /// A `let` too.
    SetLocal {
        local: LocalId,
        value: Expr,
    },
    Call(Call),
    /// A call that ends its procedure and leads back to it. It replaces the caller's frame.
    TailCall(Call),
    /// The blocks for true and for false.
    If {
        test: Expr,
        blocks: [Vec<Command>; 2],
        /// Whether the blocks hold nothing but plain tests and settings under rule 1.
        only_sets: PerKind<bool>,
    },
    Case {
        value: Expr,
        choices: Vec<Value>,
        choice_spans: Vec<Span>,
        blocks: Vec<Vec<Command>>,
    },
    /// `repeat`, `dotimes` and `dolist`. The count so far and the input are kept in the two locals of
    /// `state`, so that a pause needs to save only locals.
    Count {
        counting: Counting,
        input: Expr,
        state: [LocalId; 2],
        block: Vec<Command>,
    },
    /// `loop`, `while` and `every`. A `while [true]` with no way out has no test.
    Loop {
        test: Option<Expr>,
        block: Vec<Command>,
    },
    Wait(Expr),
    WaitUntil(Expr),
    OneByOne(Vec<Command>, Memo),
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

/// The body of [`CommandKind::inputs`], for either kind of reference.
macro_rules! command_inputs {
    ($kind:expr, $iter:ident) => {{
        let (several, last) = match $kind {
            CommandKind::Act { inputs, .. }
            | CommandKind::Call(Call { inputs, .. })
            | CommandKind::TailCall(Call { inputs, .. })
            | CommandKind::Ask { asked: Asked::Link(inputs), .. } => (Some(inputs.$iter()), None),
            CommandKind::Set { access, value } => (Some(access.inputs.$iter()), Some(value)),
            CommandKind::Ask { asked: Asked::Members(query), .. } => (Some(query.place_inputs.$iter()), None),
            CommandKind::SetLocal { value: input, .. }
            | CommandKind::If { test: input, .. }
            | CommandKind::Case { value: input, .. }
            | CommandKind::Count { input, .. }
            | CommandKind::Loop { test: Some(input), .. }
            | CommandKind::Grab { partner: input, .. }
            | CommandKind::Wait(input)
            | CommandKind::WaitUntil(input)
            | CommandKind::Output(input)
            | CommandKind::Ignore(input)
            | CommandKind::Ask {
                asked:
                    Asked::Turtle(input)
                    | Asked::List(input)
                    | Asked::New { count: input, .. }
                    | Asked::Rows { table: input, .. },
                ..
            } => (None, Some(input)),
            CommandKind::Loop { test: None, .. }
            | CommandKind::OneByOne(..)
            | CommandKind::Stop
            | CommandKind::StopAll
            | CommandKind::Birth(_) => (None, None),
        };
        several.into_iter().flatten().chain(last)
    }};
}

impl CommandKind {
    /// The expressions that the agent works out first, in order.
    pub fn inputs(&self) -> impl Iterator<Item = &Expr> {
        command_inputs!(self, iter)
    }

    pub fn inputs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        command_inputs!(self, iter_mut)
    }

    /// Whether it is a `stop` or an `output`.
    pub fn is_exit(&self) -> bool {
        matches!(self, CommandKind::Stop | CommandKind::Output(_))
    }

    /// The blocks that the same agent runs in the same frame.
    pub fn blocks(&self) -> &[Vec<Command>] {
        match self {
            CommandKind::If { blocks, .. } => blocks,
            CommandKind::Case { blocks, .. } => blocks,
            CommandKind::Count { block, .. }
            | CommandKind::Loop { block, .. }
            | CommandKind::OneByOne(block, _)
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
            | CommandKind::OneByOne(block, _)
            | CommandKind::Grab { block, .. } => std::slice::from_mut(block),
            _ => &mut [],
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    Repeat,
    /// With the local that each pass sets.
    Times(LocalId),
    Items(LocalId),
}

#[derive(Clone)]
pub enum Asked {
    Members(Box<Query>),
    Turtle(Expr),
    List(Expr),
    New {
        breed: Breed,
        count: Expr,
    },
    /// A new turtle for each row.
    Rows {
        breed: Breed,
        table: Expr,
    },
    /// A new link, by its kind and the turtle that it leads to.
    Link(Vec<Expr>),
}

impl Asked {
    pub fn kind(&self) -> Kind {
        match self {
            Asked::Members(query) => query.member_kind(),
            Asked::Link(_) => Kind::Link,
            Asked::Turtle(_) | Asked::List(_) | Asked::New { .. } | Asked::Rows { .. } => Kind::Turtle,
        }
    }

    /// The breeds, or the kinds of link, that may be among them.
    pub fn breeds(&self) -> Breeds {
        match self {
            Asked::Members(query) => query.breeds(),
            Asked::Turtle(who) => who.value_type.breeds(),
            Asked::List(whos) => whos.value_type.any_item().breeds(),
            Asked::New { breed, .. } | Asked::Rows { breed, .. } => Breeds::of(*breed),
            Asked::Link(_) => Breeds::ALL,
        }
    }

    /// Its query, if that finds turtles along links.
    pub fn along_links(&self) -> Option<&Query> {
        let Asked::Members(query) = self else { return None };
        query.name.place.direction().map(|_| &**query)
    }
}

/// A variable, and the inputs that say whose.
#[derive(Clone)]
pub struct Reference {
    pub variable: Variable,
    pub suffix: Suffix,
    pub inputs: Vec<Expr>,
    /// For another turtle's variable that only some breeds have. One's own is checked by a [`Guard`].
    pub owners: Option<Box<Owners>>,
}

impl Reference {
    pub fn new(variable: Variable, suffix: Suffix, inputs: Vec<Expr>) -> Reference {
        Reference { variable, suffix, inputs, owners: None }
    }

    /// Whether it is the bare name of a variable that each turtle has.
    pub fn is_turtles_own(&self) -> bool {
        self.suffix == Suffix::Own && matches!(self.variable, Variable::Turtle(_))
    }

    /// The variable that it means to an agent of a kind.
    #[inline]
    pub fn as_run_by(&self, kind: Kind) -> Variable {
        if self.suffix == Suffix::Own { self.variable.as_run_by(kind) } else { self.variable }
    }
}

/// A value that is read from, or about to be stored in, a variable that only some breeds have. It is an error
/// for a turtle of any other breed.
#[derive(Clone)]
pub struct Guard {
    pub variable: Variable,
    pub owners: Owners,
    /// The word that names the variable.
    pub word: Span,
    pub value: Expr,
}

#[derive(Clone)]
pub struct Call {
    pub procedure: ProcedureId,
    pub inputs: Vec<Expr>,
    /// For the planner's version of the call.
    pub inlined: Memo,
}

#[derive(Clone)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
    /// What the program's own code can make it. A typed line may put any value in a variable, so this is no proof.
    pub value_type: ValueType,
    /// Tells this draw from the others of its command, for a node that may draw.
    pub site: u32,
    /// The depth of the tree from here down.
    pub height: u16,
    /// Whether there is no query or call in it, so that any part of a group can work it out apart.
    pub is_simple: bool,
    /// Whether it calls a reporter that changes anything. One agent at a time works it out then.
    pub changes: bool,
    pub memo: Memo,
}

impl Expr {
    /// A node that draws nothing, over inputs that have been marked.
    pub fn new(span: Span, kind: ExprKind) -> Expr {
        let inputs = kind.inputs();
        let blocks =
            if let ExprKind::Query(query) = &kind { [&query.test, &query.value] } else { [&None; 2] };
        let below = inputs.iter().chain(blocks.into_iter().flatten()).map(|part| part.height).max();
        let is_leap = matches!(kind, ExprKind::Call(_) | ExprKind::Query(_) | ExprKind::Each(_));
        let is_simple = !is_leap && inputs.iter().all(|input| input.is_simple);
        let value_type =
            if let ExprKind::Constant(value) = &kind { ValueType::of_value(value) } else { ValueType::ANY };
        Expr {
            span,
            value_type,
            site: 0,
            height: 1 + below.unwrap_or(0),
            is_simple,
            changes: false,
            memo: Memo::default(),
            kind,
        }
    }

    pub fn constant(&self) -> Option<&Value> {
        if let ExprKind::Constant(value) = &self.kind { Some(value) } else { None }
    }

    pub fn unguarded(&self) -> &Expr {
        if let ExprKind::Guard(guard) = &self.kind { guard.value.unguarded() } else { self }
    }

    /// The tag of the word that it applies.
    pub fn tag(&self) -> Option<Tag> {
        if let ExprKind::Apply { word, .. } = &self.kind { word.tag } else { None }
    }

    /// Whether, in a query's block, it has one value for all members of one asker.
    pub fn is_fixed(&self) -> bool {
        self.is_fixed_itself() && self.kind.inputs().iter().all(Expr::is_fixed)
    }

    /// Whether that is so if it is so of its inputs.
    pub fn is_fixed_itself(&self) -> bool {
        match &self.kind {
            ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Logic { .. } | ExprKind::Choice(_) => true,
            ExprKind::Asker(part) => *part == AskerPart::Who,
            ExprKind::Get(access) => {
                access.suffix == Suffix::Of || matches!(access.variable, Variable::Global(_))
            }
            ExprKind::Apply { reporter, .. } => !reporter.depends_on_caller(),
            ExprKind::Guard(_) | ExprKind::Each(_) | ExprKind::Call(_) | ExprKind::Query(_) => false,
        }
    }
}

#[derive(Clone)]
pub enum ExprKind {
    Constant(Value),
    Local(LocalId),
    Get(Reference),
    Guard(Box<Guard>),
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
    /// `ifelse-report`: the test, and the values for true and for false.
    Choice(Box<[Expr; 3]>),
    Each(Box<Each>),
    Asker(AskerPart),
    Call(Call),
    Query(Box<Query>),
}

/// `map`, or another word that works out a block for each item of a list.
#[derive(Clone)]
pub struct Each {
    pub word: &'static Word,
    pub over: Over,
    /// The list and the block.
    pub parts: [Expr; 2],
    /// The local that holds the item, and those before it that the block reads.
    pub item: LocalId,
    pub captures: Vec<LocalId>,
    /// Whether the block draws random numbers.
    pub draws: bool,
    /// What the value of the block depends on.
    pub reads: Vec<State>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AskerPart {
    Who,
    /// Along x (0), y (1) or z (2).
    Offset(usize),
    /// All of those that the world has.
    Vector,
    Distance,
}

impl ExprKind {
    /// Whether it works out its inputs itself, since not each is wanted just once.
    pub fn is_lazy(&self) -> bool {
        matches!(self, ExprKind::Logic { .. } | ExprKind::Choice(_) | ExprKind::Each(_))
    }

    /// The expressions that the agent itself may work out for it. A query's blocks are not among them.
    pub fn inputs(&self) -> &[Expr] {
        match self {
            ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Asker(_) => &[],
            ExprKind::Get(Reference { inputs, .. })
            | ExprKind::Apply { inputs, .. }
            | ExprKind::Logic { sides: inputs, .. }
            | ExprKind::Call(Call { inputs, .. }) => inputs,
            ExprKind::Guard(guard) => std::slice::from_ref(&guard.value),
            ExprKind::Choice(parts) => &parts[..],
            ExprKind::Each(each) => &each.parts,
            ExprKind::Query(query) => &query.place_inputs,
        }
    }

    pub fn inputs_mut(&mut self) -> &mut [Expr] {
        match self {
            ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Asker(_) => &mut [],
            ExprKind::Get(Reference { inputs, .. })
            | ExprKind::Apply { inputs, .. }
            | ExprKind::Logic { sides: inputs, .. }
            | ExprKind::Call(Call { inputs, .. }) => inputs,
            ExprKind::Guard(guard) => std::slice::from_mut(&mut guard.value),
            ExprKind::Choice(parts) => &mut parts[..],
            ExprKind::Each(each) => &mut each.parts,
            ExprKind::Query(query) => &mut query.place_inputs,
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
    pub captures: Vec<LocalId>,
    /// Whether the blocks draw random numbers, or look at the asker.
    pub draws: bool,
    pub uses_asker: bool,
    /// What the test depends on, and what the value does.
    pub reads: [Vec<State>; 2],
    pub plan: Plan,
}

impl Query {
    pub fn member_kind(&self) -> Kind {
        self.name.set.kind()
    }

    /// The breeds, or the kinds of link, that may be among its members.
    pub fn breeds(&self) -> Breeds {
        match (self.name.set, self.name.place) {
            (Set::Turtles(EVERY_BREED), Place::Among) => self.place_inputs[0].value_type.any_item().breeds(),
            (Set::Turtles(breed) | Set::Links(breed), _) => Breeds::of(breed),
            (Set::Patches, _) => Breeds::ALL,
        }
    }

    /// Whether it tries some patches at random before it looks at all. This decides which it draws, so a
    /// later plan must leave these queries as they are.
    pub fn samples(&self) -> bool {
        self.name
            == QueryName { verb: Verb::OneOf, set: Set::Patches, place: Place::Anywhere, has_test: true }
            && matches!(self.plan, Plan::None)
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
    /// The x and the y of a point on the ground.
    Point(Vec<Expr>),
    /// A turtle or a patch.
    Target(Box<Expr>),
}

impl Centre {
    /// Whether it is where an asker of this kind stands. Only a turtle has a `myself` to read that from.
    pub fn is_own(&self, asker: Kind, has_air: bool) -> bool {
        let is_myself =
            |expr: &Expr| asker == Kind::Turtle && matches!(expr.kind, ExprKind::Asker(AskerPart::Who));
        let is_of_myself = |(axis, expr): (usize, &Expr)| {
            matches!(&expr.kind, ExprKind::Get(Reference { variable, suffix: Suffix::Of, inputs, .. })
                if variable.axis() == Some(axis) && is_myself(&inputs[0]))
        };
        match self {
            Centre::Asker => true,
            Centre::Point(point) => !has_air && point.iter().enumerate().all(is_of_myself),
            Centre::Target(target) => is_myself(target),
        }
    }
}
