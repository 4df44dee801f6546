//! Warns of colours, truth values and the like in a list literal, where they are only strings.

use super::tree;
use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::program::{CommandKind, Expr, ExprKind};
use crate::resolve::{Compiled, Meaning, list_of_values};
use crate::syntax::{self, SourceMap, Token, TokenKind, normal_name};
use crate::value::Value;
use crate::words::{Code, Effect, State, Word};
use std::collections::HashSet;

pub fn warnings(compiled: &Compiled, sources: &SourceMap) -> Vec<Diagnostic> {
    let exprs = tree::all_exprs(compiled);
    let shown = shown_as_text(compiled);
    // A program that writes `"red"` somewhere deals in the names of colours.
    let strings: HashSet<String> = exprs.iter().filter_map(|expr| string(expr)).collect();
    let names_a_value = |word: &String| match compiled.scope.meaning(word, false) {
        _ if strings.contains(word) => false,
        Some(Meaning::Word(Word { code: Code::Number(_) | Code::Truth(_), .. })) => true,
        Some(Meaning::Breed(_) | Meaning::Shape(_)) => true,
        _ => word.starts_with(':'),
    };

    let mut warnings = Vec::new();
    for expr in exprs {
        let Some(list @ Value::List(_)) = expr.constant().filter(|_| !shown.contains(&expr.span)) else {
            continue;
        };
        let text = sources.text(expr.span);
        // The value no longer tells a bare word from a quoted one.
        let Ok(file) = syntax::parse(expr.span.source, text) else { continue };
        let mut words = Vec::new();
        bare_words(&file.commands, &mut words);
        let values: Vec<&String> = words.iter().copied().filter(|word| names_a_value(word)).collect();
        // Where most words name nothing the list is a sentence, and `e` alone is a letter.
        if let Some(word) =
            values.iter().find(|word| word.len() > 1).filter(|_| 2 * values.len() >= words.len())
        {
            let message = format!(
                "a list in `[ … ]` is not calculated, so `{word}` is only the string \"{word}\" here"
            );
            let cure = list_of_values(&compiled.scope, list);
            let shown = Value::from(cure.as_str()).shortened(80);
            let hint = format!("for the values, write `{shown}`; if strings are meant, put them in quotes");
            let warning = Diagnostic::new(expr.span, message).hint(hint);
            warnings.push(warning.mend(format!("Write {shown}"), [Edit::replace(expr.span, cure)]));
        }
    }
    warnings
}

fn string(expr: &Expr) -> Option<String> {
    if let ExprKind::Constant(Value::Text(text)) = &expr.kind { Some(normal_name(text)) } else { None }
}

/// The inputs of `print` and its like, where a list of words is plain text.
fn shown_as_text(compiled: &Compiled) -> HashSet<Span> {
    let mut shown = HashSet::new();
    for command in tree::all_commands(compiled) {
        if let CommandKind::Act { word, inputs, .. } = &command.kind
            && word.effects.contains(&Effect::ChangesShared(State::Output))
        {
            shown.extend(inputs.iter().map(|input| input.span));
        }
    }
    shown
}

fn bare_words<'a>(tokens: &'a [Token], words: &mut Vec<&'a String>) {
    for token in tokens {
        match &token.kind {
            TokenKind::Word(word) => words.push(word),
            TokenKind::Block(inner) | TokenKind::Group(inner) => bare_words(inner, words),
            TokenKind::Number(_) | TokenKind::Text(_) => {}
        }
    }
}
