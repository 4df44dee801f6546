//! What was likely meant where types show a mistake, as a hint and as edits.

use super::side::Side;
use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::program::{Expr, ExprKind, Kinds};
use crate::resolve::{Meaning, Scope, word_at};
use crate::syntax::{SourceMap, normal_name};
use crate::value::Value;
use crate::words::families::Verb;
use crate::words::{Code, Parameter, Tag, Type, Word};
use crate::world::Set;

pub struct Mends<'a> {
    pub scope: &'a Scope,
    pub sources: &'a SourceMap,
}

/// The colour, breed, shape or truth word that a string spells, with the kind of its value.
fn constant_named(scope: &Scope, name: String) -> Option<(String, Kinds)> {
    match scope.meaning(&name, false)? {
        Meaning::Word(Word { code: Code::Truth(_), .. }) => Some((name, Kinds::TRUTH)),
        Meaning::Word(Word { code: Code::Number(_), .. }) | Meaning::Breed(_) | Meaning::Shape(_) => {
            Some((name, Kinds::NUMBER))
        }
        _ => None,
    }
}

/// A list literal as `(list …)`, in which each string that names a value or a local stands for that.
pub fn list_of_values(scope: &Scope, value: &Value) -> String {
    match value {
        Value::List(list) if !list.is_empty() => {
            let items: Vec<String> = list.iter().map(|item| list_of_values(scope, item)).collect();
            format!("(list {})", items.join(" "))
        }
        Value::Text(text) if text.starts_with(':') || constant_named(scope, normal_name(text)).is_some() => {
            text.to_string()
        }
        other => other.literal(),
    }
}

fn respelled(mistake: Diagnostic, span: Span, meant: &str, hint: String) -> Diagnostic {
    let shown = Value::from(meant).shortened(80);
    mistake.hint(hint).mend(format!("Write {shown}"), [Edit::replace(span, meant)])
}

impl Mends<'_> {
    pub fn of_pair(&self, mistake: Diagnostic, wanted: Parameter, pair: &Expr) -> Diagnostic {
        if wanted.takes_turtle() {
            return mistake
                .hint("the turtle is the `first` of the pair; `min-one-of` and `max-one-of` report the turtle itself")
                .mend("Take the first of the pair", [Edit::before(pair.span, "first ")]);
        }
        let hint = "the pair names a turtle; for the patch under it, write `patch (xcor-of first …) (ycor-of first …)`";
        let pair_text = self.sources.quoted(pair.span);
        let patch = format!("(patch (xcor-of first {pair_text}) (ycor-of first {pair_text}))");
        mistake.hint(hint).mend("Take the patch under the turtle", [Edit::replace(pair.span, patch)])
    }

    pub fn of_summary(&self, mistake: Diagnostic, wanted: Parameter, amount: &Expr) -> Diagnostic {
        if let ExprKind::Query(query) = &amount.kind
            && let Verb::Min | Verb::Max = query.name.verb
            && match query.name.set {
                Set::Turtles(_) => wanted.takes_turtle(),
                Set::Patches => matches!(wanted.kind, Type::Target | Type::Patch),
                Set::Links(_) => false,
            }
        {
            let word = word_at(self.sources, amount.span);
            let start = amount.span.start + self.sources.text(amount.span).find(word).unwrap_or(0) as u32;
            let meant = normal_name(word).replacen("-of-", "-one-of-", 1);
            let hint = format!("for the agent that has that value, write `{meant}`");
            return respelled(
                mistake,
                Span { start, end: start + word.len() as u32, ..amount.span },
                &meant,
                hint,
            );
        }
        mistake.hint(
            "`min-one-of-turtles [value]` and `max-one-of-turtles [value]` report the turtle that has the value",
        )
    }

    pub fn of_comparison(&self, mistake: Diagnostic, [left, right]: [Side; 2]) -> Diagnostic {
        let orders = [(right, left), (left, right)];
        if let Some((span, meant, hint)) = orders.iter().find_map(|&(side, other)| self.meant(side, other)) {
            return respelled(mistake, span, &meant, hint);
        }
        match orders.iter().find(|(side, other)| {
            side.kinds.meets(Kinds::RANKED)
                && other.kinds.meets(Kinds::TURTLE | Kinds::NOBODY | Kinds::AMOUNTS)
        }) {
            Some((pair, _)) => mistake
                .hint("the `first` of the pair is the turtle, and the `last` is its value")
                .mend("Compare the turtle", Edit::around(pair.span, "(first ", ")"))
                .mend("Compare the value", Edit::around(pair.span, "(last ", ")")),
            None if right.kinds.is_only(Kinds::TEXT) && right.constant.is_none() => mistake.hint(
                "words inside `[ … ]` are only strings; `(list red blue)` makes a list of their values",
            ),
            None => mistake.hint(format!(
                "compare `{}` with {}",
                word_at(self.sources, left.span),
                left.described()
            )),
        }
    }

    /// The spelling of a constant that could equal the other side, with a hint.
    fn meant(&self, side: Side, other: Side) -> Option<(Span, String, String)> {
        let fits = |(_, kinds): &(String, Kinds)| {
            other.kinds.meets(if *kinds == Kinds::TRUTH { *kinds } else { Kinds::AMOUNTS })
        };
        let named =
            |text: &str| constant_named(self.scope, normal_name(text)).filter(fits).map(|named| named.0);
        let (meant, reason) = match side.constant? {
            Value::Text(text) => {
                let shape = named(&format!("{}-shape", &**text))
                    .filter(|_| word_at(self.sources, other.span).starts_with("shape"));
                let number = || {
                    text.parse()
                        .ok()
                        .filter(|number: &f64| number.is_finite() && other.kinds.meets(Kinds::AMOUNTS))
                };
                (
                    shape.or_else(|| named(text)).or_else(|| Some(Value::Number(number()?).to_string()))?,
                    ", without quotes",
                )
            }
            list @ Value::List(items)
                if items.iter().any(|item| matches!(item, Value::Text(text) if named(text).is_some())) =>
            {
                (list_of_values(self.scope, list), ", since words inside `[ … ]` are only strings")
            }
            Value::Bool(false) if other.tag == Some(Tag::Position) => {
                ("0".into(), ", which `position` reports where there is no match")
            }
            Value::Number(number @ (0.0 | 1.0)) if other.kinds.is_only(Kinds::TRUTH) => {
                ((*number == 1.0).to_string(), "")
            }
            Value::Number(0.0) if other.kinds.meets(Kinds::NOBODY) => {
                ("nobody".into(), ", which stands for no agent")
            }
            _ => return None,
        };
        let hint = format!("write `{}`{reason}", Value::from(meant.as_str()).shortened(80));
        Some((side.span, meant, hint))
    }
}
