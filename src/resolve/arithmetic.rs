//! Refuses arithmetic that has two readings.
//!
//! Logo reads `sqrt :a * :b` as `sqrt (:a * :b)`, and NetLogo and mathematics as `(sqrt :a) * :b`. The reader builds
//! Logo's tree, and notes here each run of arithmetic that ends the last input of a word which reports a number.

use super::reader::{Reader, Use};
use super::scope::Meaning;
use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::program::{Expr, ExprKind};
use crate::syntax::{SourceMap, one_line};
use crate::words::families::{Suffix, Verb};
use crate::words::{Parameter, Precedence, Type};

/// Of words that stand in a row before one input, so many get a mend of their own.
const MOST_MENDS: usize = 3;

/// Arithmetic outside parentheses, at the end of a reporter's inputs.
pub struct OpenArithmetic {
    pub span: Span,
    first_operand: Span,
    /// The reporters that end with it, from the innermost. In `abs sin :a + 1` those are `sin` and `abs`.
    reporters: Vec<Reporter>,
}

struct Reporter {
    span: Span,
    /// Whether it is built in, and may report a number.
    is_numeric: bool,
    /// Whether the result of arithmetic can be its last input.
    takes_number: bool,
}

/// A pair of parentheses round the whole would be part of its span, and not of its left side's.
fn is_bare_arithmetic(expr: &Expr) -> bool {
    let ExprKind::Apply { word, inputs, .. } = &expr.kind else { return false };
    word.infix.is_some_and(|precedence| precedence >= Precedence::Sum)
        && inputs.len() == 2
        && inputs[0].span.start == expr.span.start
}

fn first_operand(mut expr: &Expr) -> &Expr {
    while is_bare_arithmetic(expr) {
        expr = &expr.kind.inputs()[0];
    }
    expr
}

fn takes_number(last: Option<&Parameter>) -> bool {
    last.is_none_or(|input| {
        matches!(input.kind, Type::Number | Type::Amount | Type::Vector | Type::Any | Type::Target)
    })
}

impl Reader<'_> {
    /// Looks at the last input of a reporter that has just been read.
    pub fn note_last_input(&mut self, word: Use, expr: &Expr) {
        let Some(last) = expr.kind.inputs().last().filter(|last| last.span.end == expr.span.end) else {
            return;
        };
        let (is_numeric, inputs) = match word.meaning {
            // A minus sign before a value is no word with two readings.
            Meaning::Word(entry) => (entry.reports.may_be_number() && entry.infix.is_none(), entry.inputs),
            Meaning::Variable { variable, suffix, .. } if suffix != Suffix::Own => {
                (!variable.holds_truth(), suffix.inputs(variable, false))
            }
            Meaning::Query(query) => (query.verb == Verb::Count, query.place.affix().inputs),
            _ => (false, &[][..]),
        };
        let reporter = Reporter { span: expr.span, is_numeric, takes_number: takes_number(inputs.last()) };
        if is_bare_arithmetic(last) {
            let first_operand = first_operand(last).span;
            self.open_arithmetic.push(OpenArithmetic {
                span: last.span,
                first_operand,
                reporters: vec![reporter],
            });
        } else if let Some(open) = self.open_arithmetic.last_mut()
            && open.reporters.last().is_some_and(|inner| inner.span == last.span)
        {
            open.reporters.push(reporter);
        }
    }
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
