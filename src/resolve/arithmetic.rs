//! Refuses arithmetic that has two readings.
//!
//! Logo reads `sqrt :a * :b` as `sqrt (:a * :b)`, and NetLogo and mathematics as `(sqrt :a) * :b`. The reader builds
//! Logo's tree, and notes here each run of arithmetic that ends the last input of a word which reports a number.

use super::reader::{Reader, Use};
use super::scope::Meaning;
use super::two_readings::{OpenArithmetic, Reporter};
use crate::program::{Expr, ExprKind};
use crate::words::families::{Suffix, Verb};
use crate::words::{Parameter, Precedence, Type};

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
