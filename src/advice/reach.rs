//! Warns of an input that takes in more than it seems to.
//!
//! A reporter's last input takes in arithmetic, so `cos (60) * 2` is the cosine of 120. That is often meant,
//! as in `sqrt :x * :x + :y * :y`, so this looks for the signs that it is not.

use super::tree::{self, number};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Command, CommandKind, Expr, ExprKind};
use crate::resolve::{Compiled, word_at};
use crate::syntax::{SourceMap, normal_name};
use crate::words::families::{Place, Suffix};
use crate::words::{NEGATE, Precedence, Reporter, Tag, Type};
use crate::world::{Variable, variables::HEADING, variables::WHO};
use std::collections::HashSet;

pub fn warnings(compiled: &Compiled, sources: &SourceMap) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mut seen = HashSet::new();
    let tail_calls: Vec<Expr> = tree::all_commands(compiled)
        .into_iter()
        .filter_map(|command| reported_call(compiled, sources, command))
        .collect();
    for expr in tail_calls.iter().chain(tree::all_exprs(compiled)) {
        // In `abs sin :a + 1`, both words take in the sum.
        let mut readers = Vec::new();
        let mut input = expr;
        while let Some(last) = open_input(input).filter(|_| seen.insert(input.span)) {
            readers.push(input);
            input = last;
            if is_parenthesised(sources, input.span) && !is_bare_arithmetic(input) {
                break;
            }
        }
        if !readers.is_empty() && is_bare_arithmetic(input) {
            let likely = Chain::of(input).likely_reading(&readers, sources);
            warnings.extend(likely.map(|(reader, end)| warning(sources, reader.span, input.span, end)));
        }
    }
    warnings
}

/// The expression that the resolver has made a tail call of, in `output f …`.
fn reported_call(compiled: &Compiled, sources: &SourceMap, command: &Command) -> Option<Expr> {
    let CommandKind::TailCall(call) = &command.kind else { return None };
    let last = call.inputs.last().filter(|_| compiled.program[call.procedure].reports)?;
    let rest = sources.text(Span { start: command.span.end, ..last.span }).trim_start();
    let span = Span { start: last.span.end - rest.len() as u32, ..last.span };
    Some(Expr { span, kind: ExprKind::Call(call.clone()), ..last.clone() })
}

/// A reporter's last input, if no bracket ends the reporter.
fn open_input(expr: &Expr) -> Option<&Expr> {
    let is_open = match &expr.kind {
        ExprKind::Apply { word, .. } => {
            word.infix.is_none() && !word.is_variadic && !std::ptr::eq(*word, &NEGATE)
        }
        ExprKind::Query(query) => tree::blocks(query).next().is_none(),
        ExprKind::Get(_) | ExprKind::Call(_) => true,
        _ => false,
    };
    expr.kind.inputs().last().filter(|_| is_open)
}

/// Arithmetic with no parentheses round the whole. They would be part of its span, and not of its first side's.
fn is_bare_arithmetic(expr: &Expr) -> bool {
    let ExprKind::Apply { word, inputs, .. } = &expr.kind else { return false };
    word.infix.is_some_and(|precedence| precedence >= Precedence::Sum)
        && inputs[0].span.start == expr.span.start
}

fn is_parenthesised(sources: &SourceMap, span: Span) -> bool {
    sources.text(span).chars().next().is_some_and(|first| normal_name(&first.to_string()) == "(")
}

/// Arithmetic as it is written, from left to right.
struct Chain<'a> {
    operands: Vec<&'a Expr>,
    operators: Vec<&'a Expr>,
}

impl<'a> Chain<'a> {
    fn of(expr: &'a Expr) -> Chain<'a> {
        let mut chain = Chain { operands: Vec::new(), operators: Vec::new() };
        chain.add(expr);
        chain
    }

    fn add(&mut self, expr: &'a Expr) {
        match expr.kind.inputs() {
            [left, right] if is_bare_arithmetic(expr) => {
                self.add(left);
                self.operators.push(expr);
                self.add(right);
            }
            _ => self.operands.push(expr),
        }
    }

    /// The reader whose input the writer seems to have thought ends early, and where.
    /// The last reader is the one that has the chain as its input.
    fn likely_reading<'r>(&self, readers: &[&'r Expr], sources: &SourceMap) -> Option<(&'r Expr, u32)> {
        for reader in readers {
            let is_second_reading =
                |operand: &&Expr| !is_parenthesised(sources, operand.span) && are_akin(reader, operand);
            if let Some(before) = self.operands[1..].iter().position(is_second_reading) {
                return Some((reader, self.operands[before].span.end));
            }
        }
        let (&last, outer) = readers.split_last()?;
        let is_who = |part: &Expr| is_variable(part, WHO);
        if is_of(last) && self.operands.iter().any(|operand| tree::parts(operand).any(is_who)) {
            return None;
        }
        let first = self.operands[0];
        // No arithmetic is done on a patch, only on what is read from it.
        let reader = outer.last().copied().filter(|_| names_patch(last)).unwrap_or(last);
        (self.looks_like_call(last, sources) || self.is_unlikely_input(last))
            .then_some((reader, first.span.end))
    }

    /// Whether the inputs are written as in other languages, each in its parentheses: `cos (60) * 2`.
    fn looks_like_call(&self, reader: &Expr, sources: &SourceMap) -> bool {
        let first = self.operands[0];
        let is_whole = |input: &Expr| is_parenthesised(sources, input.span) && !is_bare_arithmetic(input);
        let earlier = reader.kind.inputs().split_last().map_or(&[][..], |(_, earlier)| earlier);
        // In `abs (random 10) - 5` they are needed to end `random`, and so say nothing of `abs`.
        let ends_reporter = earlier.is_empty() && open_input(first).is_some();
        let scales_angle = reader.tag() == Some(Tag::Circular) && self.scales();
        is_whole(first) && earlier.iter().all(is_whole) && (scales_angle || !ends_reporter)
    }

    fn is_unlikely_input(&self, reader: &Expr) -> bool {
        match &reader.kind {
            // Who numbers are seldom worked out, and `random 10 - 5` is mostly meant to go below 0.
            _ if is_of(reader) => true,
            ExprKind::Apply { reporter: Reporter::Random { .. }, .. } => true,
            ExprKind::Apply { word, .. } if word.tag == Some(Tag::Circular) => {
                is_variable(self.operands[0], HEADING) && self.scales()
            }
            ExprKind::Apply { word, inputs, .. } => match word.input(inputs.len() - 1).kind {
                Type::List | Type::Sequence | Type::Target | Type::Patch => true,
                // A word that looks at the world takes a place.
                _ => (names_patch(reader) || !word.effects.is_empty()) && self.is_unlikely_place(),
            },
            ExprKind::Query(query) if matches!(query.name.place, Place::On | Place::Among) => true,
            ExprKind::Get(_) | ExprKind::Query(_) => self.is_unlikely_place(),
            _ => false,
        }
    }

    fn scales(&self) -> bool {
        matches!(self.operators[0].tag(), Some(Tag::Multiply | Tag::Divide))
    }

    /// Whether an offset or a radius is written as nobody would: `0 + :a`, `1 * :a`, `3 / :a` or `3 + 1`.
    fn is_unlikely_place(&self) -> bool {
        let Some(first) = number(self.operands[0]) else { return false };
        match self.operators[0].tag() {
            _ if first == 0.0 || self.operands.iter().all(|operand| number(operand).is_some()) => true,
            Some(Tag::Multiply) => first.abs() == 1.0,
            operator => operator == Some(Tag::Divide),
        }
    }
}

fn names_patch(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Apply { reporter: Reporter::Patch(_), .. })
}

fn is_of(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Get(access) if access.suffix == Suffix::Of)
}

fn is_variable(expr: &Expr, number: u16) -> bool {
    matches!(&expr.kind, ExprKind::Get(access) if access.variable == Variable::Turtle(number))
}

/// Whether an operand is a reading of the reader's own kind, which it is then meant to be combined with.
fn are_akin(reader: &Expr, operand: &Expr) -> bool {
    match (&reader.kind, &operand.kind) {
        (ExprKind::Apply { word, .. }, ExprKind::Apply { word: other, .. }) => {
            std::ptr::eq(*word, *other) || (word.tag == Some(Tag::Circular) && other.tag == word.tag)
        }
        (ExprKind::Get(access), ExprKind::Get(other)) => {
            access.variable == other.variable || !other.inputs.is_empty()
        }
        (ExprKind::Call(call), ExprKind::Call(other)) => call.procedure == other.procedure,
        (ExprKind::Query(_), ExprKind::Query(_)) => true,
        _ => false,
    }
}

fn warning(sources: &SourceMap, reader: Span, input: Span, likely_end: u32) -> Diagnostic {
    let text = |start: u32, end: u32| {
        let lines = sources.text(Span { start, end, ..input }).lines();
        let code =
            lines.map(|line| if line.contains('"') { line } else { line.split(';').next().unwrap_or(line) });
        code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    };
    let lead = text(reader.start, input.start);
    let lead = &lead[lead.find(word_at(sources, reader)).unwrap_or(0)..];
    let meant = format!("({lead} {}) {}", text(input.start, likely_end), text(likely_end, input.end));
    Diagnostic::new(reader, format!("this reads as `{lead} ({})`", text(input.start, input.end)))
        .hint(format!("write that if you mean it, or else `{meant}`"))
}
