//! What the resolver makes of a program, and what it finds on the way.

use super::analysis::Conflict;
use super::reader::Reader;
use super::scope::Scope;
use super::{effects, order};
use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::limits::ERRORS;
use crate::program::{Control, Invariant, Line, Program};
use crate::syntax::SourceMap;
use crate::world::{Kind, Schema};
use std::collections::HashMap;
use std::sync::Arc;

/// A program with no errors, and what is needed to read more lines against it.
pub struct Compiled {
    pub program: Program,
    pub schema: Arc<Schema>,
    pub controls: Vec<Control>,
    /// For each control, the comment at the end of its line.
    pub captions: Vec<String>,
    pub invariants: Vec<Invariant>,
    pub run_button: Option<usize>,
    /// The commands outside procedures, by source.
    pub commands: Vec<(u32, Line)>,
    /// `startup` and `setup`, where they exist.
    pub opening: Vec<Line>,
    pub scope: Arc<Scope>,
    /// The effects of each procedure.
    pub summaries: Vec<effects::Effects>,
    pub conflicts: HashMap<(Span, Kind), Conflict>,
    pub warnings: Vec<Diagnostic>,
    /// Only a program that names no order of turns needs these.
    pub(super) dependences: Option<order::Dependences>,
}

/// What reading and analysing code turns up beside the code itself.
#[derive(Default)]
pub struct Findings {
    pub(super) errors: Vec<Diagnostic>,
    /// The errors that types show. In a migrated source they are only warnings.
    pub(super) mistakes: Vec<Diagnostic>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) conflicts: HashMap<(Span, Kind), Conflict>,
    /// For each error of arithmetic with two readings, the parentheses that keep Logo's.
    pub parentheses: Vec<[Edit; 2]>,
}

impl Findings {
    pub(super) fn take_from(&mut self, mut reader: Reader) {
        self.errors.append(&mut reader.errors);
        self.mistakes.append(&mut reader.mistakes);
        for open in reader.open_arithmetic.iter().filter(|open| open.has_two_readings()) {
            // Only the first errors are shown, and the spellings of the others would take time.
            let is_shown = self.errors.len() <= ERRORS;
            self.errors.push(if is_shown { open.error(reader.sources) } else { open.bare_error() });
            self.parentheses.push(open.as_in_logo());
        }
    }

    /// Whether all the code is in the tree. If some is missing, what follows from the rest may be wrong.
    pub(super) fn is_read_whole(&self) -> bool {
        self.errors.len() == self.parentheses.len()
    }

    /// Gives the warnings, or else the errors.
    pub fn verdict(mut self, sources: &SourceMap) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        for mistake in self.mistakes {
            let is_forgiven = sources.get(mistake.span.source).is_migrated();
            if is_forgiven { &mut self.warnings } else { &mut self.errors }.push(mistake);
        }
        if self.errors.is_empty() { Ok(self.warnings) } else { Err(self.errors) }
    }
}
