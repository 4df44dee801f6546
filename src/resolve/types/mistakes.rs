//! The mistakes that types show. Each would give a wrong result in silence, since the value passes for what is wanted.

use super::mends::Mends;
use super::side::Side;
use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::program::{
    Asked, Body, Command, CommandKind, Expr, ExprKind, Kinds, ProcedureId, Query, ValueType, tree,
};
use crate::resolve::{Findings, Scope, word_at};
use crate::syntax::SourceMap;
use crate::value::Value;
use crate::words::families::Place;
use crate::words::{self, Parameter, Tag, Type};

/// A piece of code that is gone through as a whole.
pub enum Code<'a> {
    Procedure(ProcedureId, &'a mut Body),
    Line(&'a mut Body),
    Expression(&'a mut Expr),
}

struct Checks<'a> {
    mends: Mends<'a>,
    sources: &'a SourceMap,
    findings: &'a mut Findings,
}

pub fn find(code: &Code, scope: &Scope, sources: &SourceMap, findings: &mut Findings) {
    let mut checks = Checks { mends: Mends { scope, sources }, sources, findings };
    match code {
        Code::Expression(expr) => tree::parts(expr).for_each(|part| checks.expr(part)),
        Code::Procedure(_, body) | Code::Line(body) => {
            for command in tree::nested(&body.commands) {
                checks.command(command);
                tree::exprs(command).for_each(|part| checks.expr(part));
            }
        }
    }
}

impl Checks<'_> {
    fn command(&mut self, command: &Command) {
        let (word, who) = (command.span, [words::number("who")]);
        match &command.kind {
            CommandKind::Act { word: entry, inputs, .. } => self.inputs(word, entry.inputs, inputs),
            CommandKind::Set { access, .. } => {
                self.inputs(word, access.suffix.inputs(access.variable, true), &access.inputs)
            }
            CommandKind::Ask { asked: Asked::Members(query), .. } => self.place(word, query),
            CommandKind::Ask { asked: Asked::List(list), .. } => self.agent_list(word, list),
            CommandKind::Ask { asked: Asked::Link(inputs), .. } => self.inputs(word, &who, &inputs[1..]),
            CommandKind::Ask { asked: Asked::Turtle(input), .. }
            | CommandKind::Grab { partner: input, .. } => {
                self.inputs(word, &who, std::slice::from_ref(input))
            }
            CommandKind::Case { value, choices, choice_spans, .. } => self.case(value, choices, choice_spans),
            _ => {}
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match (&expr.kind, expr.tag(), expr.kind.inputs()) {
            (_, Some(Tag::Equal | Tag::Unequal), [left, right]) => {
                self.equality(expr, [left, right].map(Side::of))
            }
            (_, Some(Tag::IsMember | Tag::Position), [item, sequence]) => {
                self.membership(expr, item, sequence)
            }
            (ExprKind::Apply { word, .. }, _, inputs) => self.inputs(expr.span, word.inputs, inputs),
            (ExprKind::Get(access), _, inputs) => {
                self.inputs(expr.span, access.suffix.inputs(access.variable, false), inputs)
            }
            (ExprKind::Query(query), ..) => self.place(expr.span, query),
            _ => {}
        }
    }

    fn place(&mut self, word: Span, query: &Query) {
        match (query.name.place, &query.place_inputs[..]) {
            (Place::Among, [list]) => self.agent_list(word, list),
            (place, inputs) => self.inputs(word, place.affix().inputs, inputs),
        }
    }

    fn agent_list(&mut self, word: Span, list: &Expr) {
        if is_always(list, Kinds::RANKED) {
            let message = format!(
                "`{}` needs a list of agents, but this is a `[who value]` pair",
                word_at(self.sources, word)
            );
            let mistake = Diagnostic::new(list.span, message)
                .hint("the turtle is the `first` of the pair, so write `(list first …)`")
                .mend("List only the turtle", Edit::around(list.span, "(list first ", ")"));
            self.findings.mistakes.push(mistake);
        }
    }

    /// Checks the inputs that name a turtle or a patch.
    fn inputs(&mut self, word: Span, parameters: &[Parameter], inputs: &[Expr]) {
        for (&parameter, input) in parameters.iter().zip(inputs) {
            if matches!(parameter.kind, Type::Amount | Type::Vector | Type::Way)
                && is_always(input, Kinds::RANKED)
            {
                self.findings.mistakes.push(
                    Diagnostic::new(
                        input.span,
                        "this is a `[who value]` pair, which would be taken for a vector here",
                    )
                    .hint("the value is the `last` of the pair, and the turtle its `first`")
                    .mend("Take the value", Edit::around(input.span, "(last ", ")")),
                );
            }
            let wanted = match parameter.kind {
                Type::Target => "a turtle or a patch",
                Type::Patch => "a patch",
                _ if parameter.takes_turtle() => "a turtle",
                _ => continue,
            };
            let mistake = |given: &str| {
                Diagnostic::new(
                    input.span,
                    format!("`{}` needs {wanted}, but this is {given}", word_at(self.sources, word)),
                )
            };
            if is_always(input, Kinds::RANKED) {
                let mistake = mistake("a `[who value]` pair");
                self.findings.mistakes.push(self.mends.of_pair(mistake, parameter, input));
            } else if is_always(input, Kinds::SUMMARY) {
                let mistake = mistake("an amount: a sum, an average, or the smallest or largest value");
                self.findings.mistakes.push(self.mends.of_summary(mistake, parameter, input));
            }
        }
    }

    fn equality(&mut self, test: &Expr, [left, right]: [Side; 2]) {
        if !left.may_equal(right) {
            let message = format!(
                "this is always {}, since it compares {} with {}",
                test.tag() == Some(Tag::Unequal),
                left.described(),
                right.described()
            );
            self.findings
                .mistakes
                .push(self.mends.of_comparison(Diagnostic::new(test.span, message), [left, right]));
        }
    }

    fn membership(&mut self, search: &Expr, item: &Expr, sequence: &Expr) {
        let item = Side::of(item);
        let items =
            Side { kinds: sequence.value_type.any_item().kinds(), constant: None, ..Side::of(sequence) };
        // In a string, any value is looked for as it prints.
        if sequence.value_type.kinds().meets(Kinds::TEXT) || item.may_equal(items) {
            return;
        }
        let message = format!(
            "`{}` never finds anything here, since it looks for {} and each item of the list is {}",
            word_at(self.sources, search.span),
            item.described(),
            items.described()
        );
        let list = Side { constant: sequence.constant(), ..items };
        self.findings
            .mistakes
            .push(self.mends.of_comparison(Diagnostic::new(search.span, message), [item, list]));
    }

    /// It is a mistake if no choice can be taken, and only doubtful if some can.
    fn case(&mut self, value: &Expr, choices: &[Value], spans: &[Span]) {
        let value = Side::of(value);
        let side = |(choice, &span)| Side {
            span,
            kinds: ValueType::of_value(choice).kinds(),
            constant: Some(choice),
            tag: None,
        };
        let never: Vec<Side> =
            choices.iter().zip(spans).map(side).filter(|choice| !value.may_equal(*choice)).collect();
        let found = if never.len() == choices.len() {
            &mut self.findings.mistakes
        } else {
            &mut self.findings.warnings
        };
        for choice in never {
            let message = format!(
                "this choice is never taken, since it is {} and the value is {}",
                choice.described(),
                value.described()
            );
            found.push(self.mends.of_comparison(Diagnostic::new(choice.span, message), [value, choice]));
        }
    }
}

/// Whether an expression is of one kind whenever the variables in it have been set.
fn is_always(expr: &Expr, kind: Kinds) -> bool {
    expr.value_type.kinds().without(Kinds::UNSET | Kinds::LIKELY_NUMBER) == kind
}
