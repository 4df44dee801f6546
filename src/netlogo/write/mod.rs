//! Writes the Starling text of a model.
//!
//! One pass goes through all the code, and both writes text and records [`Facts`]: the type of each variable, who runs
//! each procedure, and so on. The text depends on those, so the pass is repeated until no fact is new, and the text of
//! the last one is the translation.

mod about;
mod agents;
mod births;
mod code;
mod commands;
mod experiment;
mod extensions;
mod facts;
mod failures;
mod files;
mod finish;
mod lambdas;
mod library;
mod links;
mod lists;
mod passes;
mod plots;
mod procedures;
mod reporters;
mod sets;
mod shapes;
mod types;
mod variables;
mod widgets;

pub use passes::write;

use super::Files;
use super::model::{Excerpt, Experiment, Model};
use super::names::Names;
use super::parse::Parser;
use super::primitives::{ANYONE, Callers};
use super::tokens::tokenize;
use super::tree::{Kind, Node};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::NETLOGO_WORK;
use crate::value::Value;
use code::Code;
use facts::{Fact, Facts, Holder, Routine};
use std::collections::{BTreeMap, BTreeSet};
use types::Type;

/// What a sweep needs to know of an experiment.
#[derive(Default)]
pub struct Design {
    /// The settings that it varies, by their Starling names, and a row of values for each combination. A cell
    /// is empty where its part of the experiment leaves the widget as it is.
    pub names: Vec<String>,
    pub rows: Vec<Vec<Option<Value>>>,
    pub repeats: u64,
    pub steps: Option<u64>,
    /// The Starling code of the test that ends a run.
    pub until: Option<String>,
    pub every: Option<u64>,
}

/// An input or local that is in sight.
#[derive(Clone)]
struct Local {
    /// Its NetLogo name, which is empty for one that the translator made.
    name: String,
    text: String,
    /// None where it only stands for a value of this type.
    holder: Option<Holder>,
    value_type: Type,
}

/// Who runs the code at hand.
#[derive(Clone, Default)]
struct Runner {
    agent: Type,
    asker: Type,
    /// The local that holds the asker, if that is a link. Starling's `myself` names only turtles.
    asking_link: Option<String>,
    /// The same for the agent itself, as those whom it asks will need it.
    own_link: Option<String>,
    /// Whether the agent has nothing more to do after the block at hand.
    is_at_end: bool,
    /// Whether the code stands in a block that others than the routine's own agent run.
    is_asked: bool,
}

struct Writer<'a> {
    model: &'a Model,
    names: &'a Names,
    files: Files<'a>,
    experiment: Option<&'a Experiment>,
    /// Who may run each procedure, as its own words allow.
    callers: Vec<Callers>,
    /// Every word of the model, so that a new name is none of them.
    taken: BTreeSet<String>,
    facts: Facts,
    /// Whether the facts have stopped growing once, so that what is still unknown has to be guessed.
    may_guess: bool,
    work: usize,
    pass: Pass,
}

/// What a pass starts afresh.
#[derive(Default)]
struct Pass {
    routine: Option<Routine>,
    /// The name that procedures made for the routine begin with.
    stem: String,
    runner: Runner,
    locals: Vec<Local>,
    /// The names that the routine at hand sets anywhere.
    reassigned: BTreeSet<String>,
    /// Whether the code written since this was cleared changes anything but locals.
    changes: bool,
    /// The comments that have yet to be written.
    comments: BTreeSet<Span>,
    /// Procedures that were made for the one at hand, and follow it.
    lifted: Vec<String>,
    new_names: BTreeSet<String>,
    /// Declarations and procedures that the model as a whole needs, by name.
    extras: BTreeMap<String, String>,
    /// Why the command at hand cannot be translated, if it cannot.
    refusal: Option<String>,
    refusals: Vec<(Routine, Diagnostic)>,
    notes: Vec<Diagnostic>,
}

impl Writer<'_> {
    fn is_exhausted(&self) -> bool {
        self.work > NETLOGO_WORK
    }

    /// What cannot be translated is an error where a run comes to it. Elsewhere it fails only when it is used.
    fn verdict(&mut self) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        let needed = self.facts.reached_from(Routine::Run);
        let has_run = needed.iter().any(|routine| matches!(routine, Routine::Named(_)));
        let (mut errors, mut notes) = (Vec::new(), std::mem::take(&mut self.pass.notes));
        for (routine, refusal) in std::mem::take(&mut self.pass.refusals) {
            if needed.contains(&routine) || !has_run {
                errors.push(refusal);
            } else {
                let message = format!(
                    "{}; `setup` and `go` do not need this, and it fails if it is run",
                    refusal.message
                );
                notes.push(Diagnostic::new(refusal.span, message));
            }
        }
        if self.is_exhausted() {
            errors = vec![Diagnostic::new(Span::default(), "this model is too intricate to translate")];
        }
        notes.sort_by_key(|note| note.span);
        let mut told = BTreeSet::new();
        notes.retain(|note| told.insert(note.message.clone()));
        (errors, notes)
    }

    fn routine(&self) -> Routine {
        self.pass.routine.unwrap_or(Routine::Run)
    }

    /// Records that some code cannot be translated, and gives a stand-in for its value.
    fn refuse(&mut self, span: Span, message: impl Into<String>) -> Code {
        let refusal = Diagnostic::new(span, message);
        self.pass.refusal.get_or_insert_with(|| refusal.message.clone());
        self.pass.refusals.push((self.routine(), refusal));
        Code::unknown()
    }

    fn cannot_translate(&mut self, node: &Node, feature: &str) -> Code {
        self.refuse(node.word, format!("Starling cannot translate {feature}"))
    }

    /// Records a loss in looks alone.
    fn leave_out(&mut self, span: Span, feature: &str) {
        self.note(span, format!("the translation leaves out {feature}"));
    }

    fn note(&mut self, span: Span, message: impl Into<String>) {
        self.pass.notes.push(Diagnostic::new(span, message));
    }

    fn uses(&self, primitive: &'static str) -> bool {
        self.facts.holds(Fact::Uses(primitive))
    }

    /// Who may run some code, as its own words allow.
    fn callers_of(&self, node: &Node) -> Callers {
        let own = match node.kind {
            Kind::Primitive(primitive, _) => primitive.callers,
            Kind::Variable(variable) => self.names.variables[variable].callers(),
            Kind::Call(procedure) => self.callers[procedure],
            _ => ANYONE,
        };
        match node.name() {
            // These name a variable of other agents.
            "diffuse" | "diffuse4" | "nw:turtles-on-weighted-path-to" => own,
            name => {
                // A procedure that is stored may be run by anyone else.
                let is_applied = matches!(
                    name,
                    "foreach" | "map" | "filter" | "reduce" | "n-values" | "sort-by" | "run" | "runresult"
                );
                let inputs =
                    node.own_inputs().filter(|input| is_applied || !matches!(input.kind, Kind::Lambda(_)));
                inputs.fold(own, |callers, input| callers & self.callers_of(input))
            }
        }
    }

    fn find_callers(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) && !self.is_exhausted() {
            for (number, procedure) in self.names.procedures.iter().enumerate() {
                let callers = self.callers_of(&procedure.body);
                has_changed |= std::mem::replace(&mut self.callers[number], callers) != callers;
                self.work += procedure.body.parts().count() / 10;
            }
        }
    }

    /// Reads the code of a widget.
    fn parsed(&self, excerpt: Excerpt, has_commands: bool) -> Node {
        let span = self.model.span_of(excerpt);
        let mut parser = Parser::new(self.names, Vec::new());
        let read = tokenize(excerpt, self.model.text(excerpt)).and_then(|read| match has_commands {
            true => Ok(Node::new(span, Kind::Commands, parser.commands(&read.tokens))),
            false => parser.whole_reporter(&read.tokens, span),
        });
        read.unwrap_or_else(|error| {
            let refused = Node::new(error.span, Kind::Refused(error.message), Vec::new());
            if has_commands { Node::new(span, Kind::Commands, vec![refused]) } else { refused }
        })
    }

    /// Reads a list of values that are written out.
    fn parsed_values(&self, excerpt: Excerpt) -> Result<Vec<Node>, Box<Diagnostic>> {
        let parser = Parser::new(self.names, Vec::new());
        tokenize(excerpt, self.model.text(excerpt))?
            .tokens
            .iter()
            .map(|token| parser.literal(token))
            .collect()
    }
}
