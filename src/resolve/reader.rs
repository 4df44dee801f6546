//! The state of reading tokens into a tree: where we are, and which locals are in sight.
//!
//! Logo has no punctuation between commands, so only the number of inputs that each word takes tells
//! where one ends. `commands` and `expressions` do that reading.

use super::hints;
use super::scope::{Meaning, Scope};
use super::two_readings::OpenArithmetic;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{LOCALS, spelled};
use crate::program::LocalId;
use crate::syntax::{SourceMap, Token};
use crate::world::{Breed, EVERY_BREED};

pub type Read<T> = Result<T, Box<Diagnostic>>;

/// The tokens that are left in one pair of brackets.
pub struct Cursor<'t>(pub &'t [Token]);

impl<'t> Cursor<'t> {
    pub fn peek(&self) -> Option<&'t Token> {
        self.0.first()
    }

    pub fn next(&mut self) -> Option<&'t Token> {
        self.0.split_off_first()
    }
}

/// A word whose inputs are being read.
#[derive(Clone, Copy)]
pub struct Use<'t> {
    pub name: &'t str,
    pub span: Span,
    pub meaning: Meaning,
}

impl Use<'_> {
    /// What to write instead, if the word is built in and takes only one input in other Logos.
    pub fn with_one_input(self) -> Option<&'static str> {
        hints::with_one_input(self.name).filter(|_| matches!(self.meaning, Meaning::Word(_)))
    }
}

pub struct Reader<'a> {
    pub scope: &'a Scope,
    pub sources: &'a SourceMap,
    pub errors: Vec<Diagnostic>,
    /// How many other readers have found.
    pub earlier_errors: usize,
    /// Errors that a migrated program is forgiven.
    pub mistakes: Vec<Diagnostic>,
    pub open_arithmetic: Vec<OpenArithmetic>,
    /// Each word that has the name of a local in sight, but for the colon, with whether it stands for a value.
    pub colonless: Vec<(LocalId, Span, bool)>,
    /// The brackets of the innermost asked block, unless a birth lies between.
    pub asked_block: Option<Span>,
    /// The locals in sight, by number. One that the walker keeps for itself has no name.
    pub locals: Vec<String>,
    /// The most locals that the present frame has needed.
    pub most_locals: u16,
    /// The locals that expressions have read, so that a query can tell which its blocks need.
    pub used: Vec<LocalId>,
    /// The procedures that have been named.
    pub callees: Vec<usize>,
    /// Draws so far in the present command.
    pub sites: u32,
    /// Inputs that have begun and not ended.
    pub depth: usize,
    /// That of all who run the code at hand, where a query says so.
    pub breed: Breed,
    pub on_turtle_side: bool,
    pub may_output: bool,
    /// The latest word, with its inputs, that would have taken more of them in parentheses.
    pub last_variadic: Option<Span>,
}

impl<'a> Reader<'a> {
    pub fn new(scope: &'a Scope, sources: &'a SourceMap, on_turtle_side: bool) -> Reader<'a> {
        let (errors, mistakes, open_arithmetic, colonless, locals, used, callees) = Default::default();
        Reader {
            scope,
            sources,
            errors,
            earlier_errors: 0,
            mistakes,
            open_arithmetic,
            colonless,
            asked_block: None,
            locals,
            most_locals: 0,
            used,
            callees,
            sites: 0,
            depth: 0,
            breed: EVERY_BREED,
            on_turtle_side,
            may_output: false,
            last_variadic: None,
        }
    }

    pub fn word_use<'t>(&self, token: &'t Token) -> Option<Use<'t>> {
        let name = token.word()?;
        Some(Use { name, span: token.span, meaning: self.scope.meaning(name, self.on_turtle_side)? })
    }

    /// Notes a word that may be a local which has lost its colon.
    pub fn note_colonless(&mut self, word: Use) {
        let is_value = self.scope.reports(word.meaning);
        if let Some(local) = self.locals.iter().position(|local| local.get(1..) == Some(word.name)) {
            let is_value = is_value && self.scope.inputs(word.meaning).is_empty();
            self.colonless.push((LocalId(local as u16), word.span, is_value));
        }
    }

    pub fn is_command(&self, token: &Token) -> bool {
        self.word_use(token).is_some_and(|word| !self.scope.reports(word.meaning))
    }

    pub fn add_local(&mut self, name: &str, span: Span) -> Read<LocalId> {
        if self.locals.len() == LOCALS {
            return Err(Diagnostic::new(
                span,
                format!("at most {} inputs and locals may be in use at once", spelled(LOCALS)),
            )
            .into());
        }
        self.locals.push(name.to_owned());
        self.most_locals = self.most_locals.max(self.in_sight());
        Ok(LocalId(self.in_sight() - 1))
    }

    pub fn in_sight(&self) -> u16 {
        self.locals.len() as u16
    }

    pub fn local(&self, name: &str, span: Span) -> Read<LocalId> {
        let index = self.locals.iter().rposition(|local| local == name);
        index.map(|index| LocalId(index as u16)).ok_or_else(|| self.unknown_local(name, span).into())
    }

    /// The name that a token gives to a new input or local.
    pub fn local_name<'t>(&self, token: &'t Token) -> Read<&'t str> {
        let is_name =
            |name: &str| !name.is_empty() && !name.contains([':', ',', '+', '*', '/', '=', '<', '>', '^']);
        let name = token.word().filter(|word| word.strip_prefix(':').is_some_and(is_name));
        name.ok_or_else(|| {
            let hint = token
                .word()
                .filter(|word| is_name(word))
                .map(|word| format!("write `:{word}`"))
                .or_else(|| self.missing_parentheses(token))
                .unwrap_or_else(|| "for example, `:speed`".into());
            Diagnostic::new(token.span, "the name of a local is needed here, with its colon")
                .hint(hint)
                .into()
        })
    }

    pub fn form_hint(&self, word: Use) -> String {
        format!("its form is `{}`", self.scope.form(word.name, word.meaning))
    }

    pub fn too_few_inputs(&self, word: Use) -> Diagnostic {
        let count = self.scope.inputs(word.meaning).len();
        let inputs = if count == 1 { "an input".to_owned() } else { format!("{count} inputs") };
        let other = word.with_one_input().map_or(String::new(), |other| format!("; {other}"));
        Diagnostic::new(word.span, format!("`{}` needs {inputs}", word.name))
            .hint(self.form_hint(word) + &other)
    }

    /// The brackets that a word needs next.
    pub fn brackets<'t>(&self, cursor: &mut Cursor<'t>, word: Use) -> Read<(&'t [Token], Span)> {
        let token = cursor.peek().ok_or_else(|| self.too_few_inputs(word))?;
        let Some(tokens) = token.block() else {
            if self.word_use(token).is_none()
                && token.word().is_some_and(|name| !name.starts_with(':'))
                && word.name != "let"
            {
                return Err(self.unknown_word(token).into());
            }
            let span = if self.sources.starts_line(token.span) { word.span } else { token.span };
            return Err(Diagnostic::new(span, format!("`{}` needs a block in `[ … ]` here", word.name))
                .hint(self.form_hint(word))
                .into());
        };
        cursor.next();
        Ok((tokens, token.span))
    }

    /// Reads as the turtles' side, for a block that other agents run.
    pub fn for_others<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outside = (self.on_turtle_side, self.may_output);
        (self.on_turtle_side, self.may_output) = (true, false);
        let result = read(self);
        (self.on_turtle_side, self.may_output) = outside;
        result
    }
}
