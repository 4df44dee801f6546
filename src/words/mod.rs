//! The built-in words. One entry holds all that there is to know of a word: names, inputs, callers,
//! effects, help, example and code. Checks, completion, `starling doc` and the reference all read it.
//!
//! A word's code is written for one agent. Where speed matters it also has a form for columns, made from
//! the same closure by the macros here. Nothing in this module calls the walker.

// Only a closure can be marked for inlining into vector code where it is passed.
#![allow(clippy::redundant_closure)]

mod air;
mod applying;
pub mod blocks;
mod chance;
mod code;
pub mod colors;
mod control;
mod data;
pub mod declarations;
mod dictionaries;
mod drawing;
mod edits;
pub mod families;
mod links;
mod lists;
mod maths;
mod observer;
pub mod operators;
mod others;
mod output;
mod outside;
mod patches;
mod plots;
mod reports;
pub mod reserved;
mod school;
mod space;
mod table;
mod tag;
mod turtle;
pub mod vectors;
pub mod weights;

pub use applying::Refusal;
pub use code::Precedence;
pub use code::{Action, Actor, Caller, Code, Form, OnVectors, Reporter};
pub use control::FAIL;
pub use data::{create_from, filled_by, put_cells};
pub use operators::NEGATE;
pub use others::ONLY_VALUE;
pub use reports::Reports;
pub use school::COUNTED;
pub use table::{AREAS, all, find, tagged};
pub use tag::Tag;

use crate::diagnostic::Message;
use crate::value::{NOBODY, Value};
use crate::world::{Kind, Variable, variables};

/// Says why a word's inputs have no finite result, given its name, if they lie outside its domain.
type Domain = fn(&str, &[Value]) -> Option<Message>;

pub struct Word {
    pub names: &'static [&'static str],
    pub inputs: &'static [Parameter],
    pub code: Code,
    pub reports: Reports,
    pub callers: Callers,
    pub effects: &'static [Effect],
    pub help: &'static str,
    /// A whole program, and what it prints.
    pub example: (&'static str, &'static str),
    /// Whether Starling adds this word to StarLogo's.
    pub is_ours: bool,
    /// Whether it takes any number of inputs inside parentheses.
    pub is_variadic: bool,
    /// How tightly it binds, if it stands between its inputs.
    pub infix: Option<Precedence>,
    pub tag: Option<Tag>,
    pub on_vectors: Option<OnVectors>,
    domain: Option<Domain>,
}

const fn word(names: &'static [&'static str], inputs: &'static [Parameter], code: Code) -> Word {
    let callers = Callers::ANY;
    Word {
        names,
        inputs,
        reports: Reports::implied_by(&code),
        code,
        callers,
        effects: &[],
        help: "",
        example: ("", ""),
        is_ours: false,
        is_variadic: false,
        infix: None,
        tag: None,
        on_vectors: None,
        domain: None,
    }
}

impl Word {
    const fn by(self, callers: Callers) -> Word {
        Word { callers, ..self }
    }

    const fn effects(self, effects: &'static [Effect]) -> Word {
        Word { effects, ..self }
    }

    const fn help(self, help: &'static str) -> Word {
        Word { help, ..self }
    }

    const fn example(self, program: &'static str, output: &'static str) -> Word {
        Word { example: (program, output), ..self }
    }

    const fn tag(self, tag: Tag) -> Word {
        Word { tag: Some(tag), ..self }
    }

    const fn on_vectors(self, code: OnVectors) -> Word {
        Word { on_vectors: Some(code), ..self }
    }

    const fn ours(self) -> Word {
        Word { is_ours: true, ..self }
    }

    const fn gives(self, reports: Reports) -> Word {
        Word { reports, ..self }
    }

    const fn domain(self, explain: Domain) -> Word {
        Word { domain: Some(explain), ..self }
    }

    pub fn draws(&self) -> bool {
        self.effects.contains(&Effect::Draws)
    }

    /// Whether its one input is a [`Type::Target`].
    pub fn takes_target(&self) -> bool {
        matches!(self.inputs, [Parameter { kind: Type::Target, .. }])
    }

    /// Whether its first input is a [`Type::Way`].
    pub fn takes_way(&self) -> bool {
        matches!(self.inputs, [Parameter { kind: Type::Way, .. }, ..])
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    pub fn reports(&self) -> bool {
        match self.code {
            Code::Number(_) | Code::Truth(_) | Code::Reporter(_) => true,
            Code::Action(_) => false,
            Code::Form(form) => form.reports(),
        }
    }

    pub fn input(&self, index: usize) -> Parameter {
        self.inputs[index.min(self.inputs.len() - 1)]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Type,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Any,
    Number,
    /// A number or a list of numbers.
    Amount,
    /// A list of numbers, or the number 0 for one of zeros.
    Vector,
    /// The same, with an item for each dimension of the world. The word's code is given its x, y and z.
    Way,
    Truth,
    List,
    /// A list or a string.
    Sequence,
    /// `[x y]`, or `nobody`.
    Patch,
    /// A who number or a patch. The word's code is given its x, its y and its [altitude](crate::world::World::altitude).
    Target,
    /// The bare name of a patch variable. The word's code is given its number.
    PatchVariable,
    /// The same for a turtle's.
    TurtleVariable,
    /// The same for a variable of `links-own`.
    LinkVariable,
    /// The name of a kind of link, or of a local or variable that holds one. It takes in no arithmetic.
    LinkKind,
    /// `[end1 end2]`, or `nobody`.
    Link,
    /// Brackets, whose contents the resolver reads according to the word's form.
    Block,
}

impl Type {
    #[inline]
    pub fn admits(self, value: &Value) -> bool {
        match self {
            Type::Number | Type::LinkKind => matches!(value, Value::Number(_)),
            Type::Amount => matches!(value, Value::Number(_)) || is_list_of_numbers(value),
            Type::Vector | Type::Way => *value == Value::ZERO || is_list_of_numbers(value),
            Type::Truth => matches!(value, Value::Bool(_)),
            Type::List => matches!(value, Value::List(_)),
            Type::Sequence => matches!(value, Value::List(_) | Value::Text(_)),
            Type::Patch | Type::Link => value.as_number() == Some(NOBODY) || value.as_pair().is_some(),
            Type::Target => value.as_number().is_some() || value.as_pair().is_some(),
            Type::Any | Type::PatchVariable | Type::TurtleVariable | Type::LinkVariable | Type::Block => true,
        }
    }
}

fn is_list_of_numbers(value: &Value) -> bool {
    matches!(value, Value::List(list) if list.iter().all(|item| matches!(item, Value::Number(_))))
}

impl Parameter {
    /// Whether it takes the who number of a turtle.
    pub fn takes_turtle(self) -> bool {
        self.name == "who" || self.kind == Type::Target
    }
}

pub const fn number(name: &'static str) -> Parameter {
    Parameter { name, kind: Type::Number }
}

pub const fn amount(name: &'static str) -> Parameter {
    Parameter { name, kind: Type::Amount }
}

pub const fn any(name: &'static str) -> Parameter {
    Parameter { name, kind: Type::Any }
}

pub const fn truth(name: &'static str) -> Parameter {
    Parameter { name, kind: Type::Truth }
}

pub const fn list(name: &'static str) -> Parameter {
    Parameter { name, kind: Type::List }
}

pub const fn patch(name: &'static str) -> Parameter {
    Parameter { name, kind: Type::Patch }
}

pub const LINK_KIND: Parameter = Parameter { name: "kind", kind: Type::LinkKind };

pub const fn block(name: &'static str) -> Parameter {
    Parameter { name, kind: Type::Block }
}

/// The kinds of agent that may run something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Callers(u8);

impl Callers {
    pub const ANY: Callers = Callers((1 << Kind::ALL.len()) - 1);
    pub const OBSERVER: Callers = Callers(1 << Kind::Observer as u8);
    pub const TURTLES: Callers = Callers(1 << Kind::Turtle as u8);
    pub const PATCHES: Callers = Callers(1 << Kind::Patch as u8);
    pub const TURTLES_AND_PATCHES: Callers = Callers(Callers::TURTLES.0 | Callers::PATCHES.0);
    pub const LINKS: Callers = Callers(1 << Kind::Link as u8);
    pub const TURTLES_AND_LINKS: Callers = Callers(Callers::TURTLES.0 | Callers::LINKS.0);

    pub fn allow(self, kind: Kind) -> bool {
        self.0 & (1 << kind as u8) != 0
    }

    pub fn shared_with(self, other: Callers) -> Callers {
        Callers(self.0 & other.0)
    }

    pub fn are_none(self) -> bool {
        self.0 == 0
    }

    pub fn described(self) -> &'static str {
        match self {
            Callers::OBSERVER => "the observer",
            Callers::TURTLES => "turtles",
            Callers::PATCHES => "patches",
            Callers::TURTLES_AND_PATCHES => "turtles and patches",
            Callers::LINKS => "links",
            Callers::TURTLES_AND_LINKS => "turtles and links",
            _ => "any agent",
        }
    }
}

/// Something that code can read or change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Variable(Variable),
    Local(u16),
    /// Which turtles are alive.
    Population,
    /// Which links there are. Deaths change that too, so whoever reads it reads the population.
    Links,
    Grabs,
    /// What is printed, plotted or drawn.
    Output,
    /// The size of the world and the count of steps, which only the observer changes.
    World,
    /// The clock and the mouse, which may change at any moment.
    Outside,
    /// All else. No word reads this, so a change to it only makes a command take turns.
    Other,
}

/// What running some code may do. Rule 2 and the checks on callers and query blocks follow from these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Reads(State),
    /// The result depends on this too, as that of `pc-ahead` does on the heading. Rule 2 goes by `Reads` alone.
    ReadsIndirectly(State),
    /// Changes the agent's own variable, that of the patch it stands on, or that of the link that led to it.
    ChangesOwn(Variable),
    ChangesShared(State),
    /// Changes the population without taking turns.
    BirthOrDeath,
    OnlyFor(Callers),
    Draws,
    UsesAsker,
    /// Uses a variable of `links-own`. For a turtle it is that of the link by which its asker found it.
    UsesLink,
    /// Uses a variable of its own patch. For a turtle, which patch that is depends on where it stands.
    UsesPatch,
    Waits,
    /// Asks other agents to run a block that waits, which only the observer can wait for.
    AsksToWait,
    Queries,
    /// Reads a variable of another agent than itself and the patch under it.
    LooksAround,
    Loops,
    /// Holds a loop that pauses, for an agent that may.
    Pauses(OpenLoop),
    /// Asks others to run a loop that pauses them.
    AsksToPause,
}

impl Effect {
    /// What it reads, directly or not.
    pub fn read(self) -> Option<State> {
        if let Effect::Reads(state) | Effect::ReadsIndirectly(state) = self { Some(state) } else { None }
    }
}

/// The loops that can pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OpenLoop {
    /// `loop`, `every`, and any other loop that has no way out.
    Endless,
    /// A `while` or a recursive tail call that has a way out. One by one, it runs to its end within the turn.
    Conditional,
}

const fn turtle_state(variable: u16) -> State {
    State::Variable(Variable::Turtle(variable))
}

pub const READS_X: Effect = Effect::Reads(turtle_state(variables::XCOR));
pub const READS_Y: Effect = Effect::Reads(turtle_state(variables::YCOR));
pub const READS_Z: Effect = Effect::Reads(turtle_state(variables::ZCOR));
pub const READS_PITCH: Effect = Effect::Reads(turtle_state(variables::PITCH));
pub const READS_HEADING: Effect = Effect::Reads(turtle_state(variables::HEADING));
pub const MOVES_X: Effect = Effect::ChangesOwn(Variable::Turtle(variables::XCOR));
pub const MOVES_Y: Effect = Effect::ChangesOwn(Variable::Turtle(variables::YCOR));
pub const MOVES_Z: Effect = Effect::ChangesOwn(Variable::Turtle(variables::ZCOR));
pub const TURNS_HEADING: Effect = Effect::ChangesOwn(Variable::Turtle(variables::HEADING));
pub const TURNS_PITCH: Effect = Effect::ChangesOwn(Variable::Turtle(variables::PITCH));
pub const WRITES_OUTPUT: Effect = Effect::ChangesShared(State::Output);
pub const DEPENDS_ON_X: Effect = Effect::ReadsIndirectly(turtle_state(variables::XCOR));
pub const DEPENDS_ON_Y: Effect = Effect::ReadsIndirectly(turtle_state(variables::YCOR));
pub const DEPENDS_ON_HEADING: Effect = Effect::ReadsIndirectly(turtle_state(variables::HEADING));
const DEPENDS_ON_WORLD: &[Effect] = &[Effect::ReadsIndirectly(State::World)];
const DEPENDS_ON_OUTSIDE: &[Effect] = &[Effect::ReadsIndirectly(State::Outside)];
const SEEKS_ROOM: Effect = Effect::ReadsIndirectly(State::Population);
const ACTS_OUTSIDE: &[Effect] = &[Effect::ChangesShared(State::Other)];

/// A number that the table has already checked.
#[inline]
fn n(value: &Value) -> f64 {
    let Value::Number(number) = value else { unreachable!("the table has checked that this is a number") };
    *number
}

#[test]
fn a_reporter_that_can_see_the_world_says_what_it_reads() {
    let is_silent = |word: &&Word| {
        let sees = matches!(word.code, Code::Reporter(it) if it.depends_on_caller() || matches!(it, Reporter::Global(_)));
        sees && !word.draws() && !word.effects.iter().any(|effect| effect.read().is_some())
    };
    assert_eq!(all().filter(is_silent).map(Word::name).collect::<Vec<_>>(), [""; 0]);
}
