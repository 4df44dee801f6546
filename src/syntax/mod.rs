//! From bytes to a tree of tokens and definitions, each with its span.

mod brackets;
mod decode;
mod grammar;
mod mending;
mod names;
mod parse;
mod pieces;
mod source;

pub use decode::{Decoded, decode_program};
pub use mending::{Mended, ends_inside_bracket, mend};
pub use names::normal_name;
pub use parse::{declarations, is_name, is_unfinished, parse, parse_leniently};
pub use pieces::{Piece, PieceKind, pieces};
pub use source::Source;
pub(crate) use source::{Original, SourceMap, one_line};

use crate::diagnostic::Span;
use crate::turns::Turns;
use crate::value::Value;
use crate::world::Edges;
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug)]
pub struct Token {
    pub span: Span,
    pub kind: TokenKind,
}

#[derive(Clone, Debug)]
pub enum TokenKind {
    /// In its normal form: see [`normal_name`].
    Word(String),
    Number(f64),
    Text(String),
    Block(Vec<Token>),
    Group(Vec<Token>),
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        if let TokenKind::Word(word) = &self.kind { Some(word) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let TokenKind::Text(text) = &self.kind { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let TokenKind::Number(number) = self.kind { Some(number) } else { None }
    }

    pub fn block(&self) -> Option<&[Token]> {
        if let TokenKind::Block(tokens) = &self.kind { Some(tokens) } else { None }
    }
}

/// One parsed source.
#[derive(Debug, Default)]
pub struct File {
    pub source: u32,
    pub definitions: Vec<Definition>,
    /// All that stands outside definitions.
    pub commands: Vec<Token>,
    /// The section that is open at the end.
    pub last_pane: Pane,
}

/// The section that a procedure stands in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pane {
    #[default]
    Neither,
    Observer,
    Turtle,
}

/// Something with a name or label, which a later namesake can replace.
#[derive(Debug)]
pub struct Definition {
    pub name: String,
    pub name_span: Span,
    /// The text that replacing it would remove.
    pub span: Span,
    pub kind: DefinitionKind,
}

#[derive(Debug)]
pub enum DefinitionKind {
    Procedure {
        inputs: Vec<Token>,
        body: Vec<Token>,
        pane: Pane,
    },
    Listed(Family),
    World {
        width: f64,
        height: f64,
        edges: [Edges; 2],
        /// The height of the air above the patches.
        air: Option<f64>,
    },
    /// `[least most edges]` for x and for y, and the height of the air.
    WorldRanges([Token; 2], Option<f64>),
    Turns(Turns),
    Slider {
        first: f64,
        range: Token,
    },
    Switch {
        first: bool,
    },
    Chooser {
        first: Token,
        choices: Token,
    },
    Button {
        forever: bool,
        turtles: bool,
        block: Token,
    },
    Key(Token),
    Input(Value),
    /// With the value that it shows if its block fails.
    Monitor(Token, Option<Value>),
    Chart(Token),
    Always(Token),
    Histogram {
        bars: Token,
        block: Token,
    },
    Shape {
        is_upright: bool,
        parts: Token,
    },
    Data {
        file: String,
        gray: bool,
    },
}

impl DefinitionKind {
    /// Whether its name is a word of the program, and not a label.
    pub fn names_a_word(&self) -> bool {
        use DefinitionKind::*;
        matches!(
            self,
            Procedure { .. }
                | Listed(_)
                | Slider { .. }
                | Switch { .. }
                | Chooser { .. }
                | Input(_)
                | Shape { .. }
                | Data { .. }
        )
    }
}

/// The declarations that list names.
#[derive(Clone, Debug, PartialEq)]
pub enum Family {
    Globals,
    TurtlesOwn,
    PatchesOwn,
    Breeds,
    Links {
        is_directed: bool,
    },
    LinksOwn,
    /// With the name of the breed, and the word that holds that name.
    BreedOwn(String, Span),
}

/// A value as `--set` takes it: a number, a truth value, or else a string.
pub fn setting_value(text: &str) -> Value {
    let plain = normal_name(text.trim());
    match (plain.parse::<bool>(), plain.parse::<f64>()) {
        (Ok(truth), _) => truth.into(),
        (_, Ok(number)) if number.is_finite() => number.into(),
        _ => text.trim().nfc().collect::<String>().as_str().into(),
    }
}
