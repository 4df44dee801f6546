//! The kinds of code that a word can have, and the macros that lift a closure over columns.

use crate::diagnostic::Message;
use crate::host::{Halt, Host};
use crate::value::{Column, Numbers, Selection, SmallVector, Value, Vectors};
use crate::world::{Agent, Kind, Location, Point, Stream, World};

#[derive(Clone, Copy)]
pub enum Code {
    Number(f64),
    Truth(bool),
    Reporter(Reporter),
    Action(Action),
    /// The resolver makes a node of its own for it.
    Form(Form),
}

/// From the loosest to the tightest. Negation takes in a power and nothing looser.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Power,
}

/// A list word that works out a block for each item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Over {
    Map,
    Filter,
    SortBy,
    PickBy,
}

/// What a reporter may look at.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub world: &'a World,
    pub host: &'a dyn Host,
    pub agent: Agent,
    /// Meant only for a word that declares that it draws.
    pub stream: Stream,
}

/// What an action may change.
pub struct Actor<'a> {
    pub world: &'a mut World,
    pub halt: &'a Halt,
    pub host: &'a dyn Host,
    pub agent: Agent,
}

pub type Outcome = Result<Value, Message>;

/// A quicker way to the same result for a number of rows, which may decline.
type Shortcut = fn(usize, &[Column]) -> Option<Column>;
type MeasureAll = fn(&World, Kind, Selection, &[Numbers]) -> Vec<f64>;
type ActOne = fn(&mut World, Agent, &[f64; 4]);
type ActAll = fn(&mut World, Kind, Selection, &[Numbers]);

/// `one` is the meaning, and `many` a short cut for columns. Inputs have been checked against the table.
#[derive(Clone, Copy)]
pub enum Reporter {
    Unary {
        one: fn(f64) -> f64,
        many: fn(&[f64]) -> Vec<f64>,
    },
    Binary {
        one: fn(f64, f64) -> f64,
        many: fn(usize, Numbers, Numbers) -> Vec<f64>,
    },
    /// `when_equal` is given for the two that compare any values.
    Compare {
        one: fn(f64, f64) -> bool,
        many: fn(usize, Numbers, Numbers) -> Vec<bool>,
        when_equal: Option<bool>,
    },
    Random {
        one: fn(Stream, f64) -> f64,
        many: fn(&[Stream], Numbers) -> Vec<f64>,
    },
    /// Depends on its inputs alone.
    Pure {
        one: fn(&[Value]) -> Outcome,
        many: Option<Shortcut>,
    },
    /// Depends on the world but not on who asks.
    Global(fn(&Caller, &[Value]) -> Outcome),
    Personal(fn(&Caller, &[Value]) -> Outcome),
    /// A number about the caller, from up to two numbers or from a target.
    Measure {
        one: fn(&World, Agent, Location) -> f64,
        many: Option<MeasureAll>,
    },
    /// The slot of a patch, or none, from up to two numbers.
    Patch(fn(&World, Agent, Point) -> u32),
    /// A vector about the caller.
    Vector {
        one: fn(&World, Agent) -> SmallVector,
        many: fn(&World, Kind, Selection) -> Vec<SmallVector>,
    },
}

/// A reporter's code for one or two inputs that are small vectors. Where it gives no valid result, the code for lists decides.
#[derive(Clone, Copy)]
pub struct OnVectors {
    pub one: fn(SmallVector, SmallVector) -> SmallVector,
    pub many: fn(usize, &Vectors, &Vectors) -> Option<Column>,
}

impl Reporter {
    /// Whether two agents could get different results from the same inputs.
    pub fn depends_on_caller(&self) -> bool {
        matches!(
            self,
            Reporter::Random { .. }
                | Reporter::Personal(_)
                | Reporter::Measure { .. }
                | Reporter::Patch(_)
                | Reporter::Vector { .. }
        )
    }
}

#[derive(Clone, Copy)]
pub enum Action {
    /// Takes numbers and cannot fail, so that a group can do it together.
    Together { one: ActOne, many: Option<ActAll> },
    /// The word must declare a shared change, or be the observer's.
    Alone(fn(&mut Actor, &[Value]) -> Result<(), Message>),
}

/// Whose variable a word reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suffix {
    Own,
    Of,
    At,
    Towards,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    If,
    IfElse,
    IfElseReport,
    Over(Over),
    Case,
    Repeat,
    DoTimes,
    DoList,
    For,
    RepCount,
    Loop,
    While,
    Every,
    Wait,
    WaitUntil,
    OneByOne,
    Together,
    Stop,
    StopAll,
    Output,
    Ignore,
    Error,
    Let,
    Set,
    Stamp(Suffix),
    Hatch,
    Sprout,
    AskTurtle,
    AskList,
    AskPatch,
    AskPatchAt,
    Grab,
    LinkAndDo,
    Create,
    CreateAndDo,
    CreateFrom,
    And,
    Or,
    PatchColor,
    ValueOf(Kind),
    Myself,
    Offset,
    OffsetX,
    OffsetY,
    OffsetZ,
    OffsetLength,
}

impl Form {
    pub fn reports(self) -> bool {
        matches!(
            self,
            Form::IfElseReport
                | Form::Over(_)
                | Form::And
                | Form::Or
                | Form::PatchColor
                | Form::ValueOf(_)
                | Form::Myself
                | Form::RepCount
                | Form::OffsetX
                | Form::OffsetY
                | Form::OffsetZ
                | Form::Offset
                | Form::OffsetLength
        )
    }
}

pub const fn pure(one: fn(&[Value]) -> Outcome) -> Code {
    Code::Reporter(Reporter::Pure { one, many: None })
}

pub const fn quick(one: fn(&[Value]) -> Outcome, many: Shortcut) -> Code {
    Code::Reporter(Reporter::Pure { one, many: Some(many) })
}

pub const fn global(one: fn(&Caller, &[Value]) -> Outcome) -> Code {
    Code::Reporter(Reporter::Global(one))
}

pub const fn personal(one: fn(&Caller, &[Value]) -> Outcome) -> Code {
    Code::Reporter(Reporter::Personal(one))
}

pub const fn measure(one: fn(&World, Agent, Location) -> f64, many: Option<MeasureAll>) -> Code {
    Code::Reporter(Reporter::Measure { one, many })
}

pub const fn together(one: ActOne, many: Option<ActAll>) -> Code {
    Code::Action(Action::Together { one, many })
}

pub const fn alone(one: fn(&mut Actor, &[Value]) -> Result<(), Message>) -> Code {
    Code::Action(Action::Alone(one))
}

macro_rules! unary {
    ($code:expr) => {
        Code::Reporter(Reporter::Unary {
            one: $code,
            many: |numbers| {
                crate::maths::map(
                    numbers,
                    #[inline(always)]
                    $code,
                )
            },
        })
    };
}

macro_rules! binary {
    ($code:expr) => {
        Code::Reporter(Reporter::Binary {
            one: $code,
            many: |len, a, b| {
                crate::maths::zip(
                    len,
                    a,
                    b,
                    #[inline(always)]
                    $code,
                )
            },
        })
    };
}

macro_rules! compare {
    ($code:expr, $when_equal:expr) => {
        Code::Reporter(Reporter::Compare {
            one: $code,
            many: |len, a, b| crate::maths::zip(len, a, b, $code),
            when_equal: $when_equal,
        })
    };
}

macro_rules! random {
    ($code:expr) => {
        Code::Reporter(Reporter::Random {
            one: $code,
            many: |streams, input| match input {
                crate::value::Numbers::Same(input) => crate::maths::map(
                    streams,
                    #[inline(always)]
                    move |stream| ($code)(stream, input),
                ),
                crate::value::Numbers::Each(inputs) => {
                    streams.iter().zip(inputs).map(|(&stream, &input)| ($code)(stream, input)).collect()
                }
            },
        })
    };
}

macro_rules! on_vectors {
    (number $code:expr) => {
        crate::words::OnVectors {
            one: |a, b| ($code)(a, b).into(),
            many: |len, a, b| {
                let numbers = a.zip(
                    b,
                    len,
                    #[inline(always)]
                    $code,
                );
                crate::maths::all_finite(&numbers).then_some(crate::value::Column::Numbers(numbers))
            },
        }
    };
    ($code:expr) => {
        crate::words::OnVectors {
            one: $code,
            many: |len, a, b| {
                a.results(
                    b,
                    len,
                    #[inline(always)]
                    $code,
                )
                .map($crate::value::Column::of_vectors)
            },
        }
    };
}

pub(super) use {binary, compare, on_vectors, random, unary};
