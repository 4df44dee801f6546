//! A run of arithmetic that may have two readings, and the error that shows both.

use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::syntax::{SourceMap, one_line};

/// Of words that stand in a row before one input, so many get a mend of their own.
const MOST_MENDS: usize = 3;

/// Arithmetic outside parentheses, at the end of a reporter's inputs.
pub struct OpenArithmetic {
    pub span: Span,
    pub first_operand: Span,
    /// The reporters that end with it, from the innermost. In `abs sin :a + 1` those are `sin` and `abs`.
    pub reporters: Vec<Reporter>,
}

pub(super) struct Reporter {
    pub span: Span,
    /// Whether it is built in, and may report a number.
    pub is_numeric: bool,
    /// Whether the result of arithmetic can be its last input.
    pub takes_number: bool,
}

impl OpenArithmetic {
    pub fn has_two_readings(&self) -> bool {
        self.reporters.iter().any(|reporter| reporter.is_numeric)
    }

    /// The parentheses that keep Logo's reading.
    pub fn as_in_logo(&self) -> [Edit; 2] {
        Edit::around(self.span, "(", ")")
    }

    /// The parentheses that end a reporter before the arithmetic, and keep that inside the reporters round it.
    fn after(&self, place: usize) -> Option<Vec<Edit>> {
        let (reporter, outer) =
            self.reporters[place..].split_first().filter(|(first, _)| first.is_numeric)?;
        let result = Edit::around(reporter.span.to(self.first_operand), "(", ")");
        if !outer.first().is_none_or(|next| next.takes_number) {
            None
        } else if outer.iter().any(|outer| outer.is_numeric) {
            let [open, close] = Edit::around(reporter.span, "(", ")");
            Some([open].into_iter().chain(result).chain([close]).collect())
        } else {
            Some(result.into())
        }
    }

    pub fn bare_error(&self) -> Diagnostic {
        let whole =
            self.reporters.iter().rfind(|reporter| reporter.is_numeric).map_or(self.span, |outer| outer.span);
        Diagnostic::new(whole, "this arithmetic can be read in two ways")
    }

    /// The error with each spelling that could be meant.
    pub fn error(&self, sources: &SourceMap) -> Diagnostic {
        let mut error = self.bare_error();
        let whole = error.span;
        let as_in_logo = self.reporters[0].takes_number.then(|| self.as_in_logo().to_vec());
        let others = (0..self.reporters.len()).filter_map(|place| self.after(place)).take(MOST_MENDS);
        let mut spellings = Vec::new();
        for edits in others.chain(as_in_logo) {
            let spelling = one_line(&Edit::apply_all(&edits, sources.text(whole), whole.start));
            let spelling = crate::value::Value::from(spelling.as_str()).shortened(200);
            spellings.push(format!("`{spelling}`"));
            error = error.mend(format!("Write {spelling}"), edits);
        }
        error.hint(format!("add parentheses to say which you mean: {}", spellings.join(" or ")))
    }
}
