//! The fixed values that declarations hold: a chooser's choices, and a shape's corners.

use crate::diagnostic::Diagnostic;
use crate::limits::{CHOICES, spelled};
use crate::syntax::{Token, TokenKind};
use crate::value::{Budget, Value};

/// A chooser's first value, and its choices.
pub fn chooser(first: &Token, list: &Token) -> Result<(Value, Vec<Value>), Diagnostic> {
    let error = |token: &Token, message: String| {
        Diagnostic::new(token.span, message).hint(r#"write `chooser strategy "copy" ["copy" "cheat" 3]`"#)
    };
    let choice = |token: &Token| match &token.kind {
        TokenKind::Number(number) => Ok(Value::Number(*number)),
        TokenKind::Text(text) => Ok(text.as_str().into()),
        TokenKind::Word(word) if let Ok(truth) = word.parse() => Ok(Value::Bool(truth)),
        _ => Err(error(token, "a choice is a string in quotes, a number, `true` or `false`".into())),
    };
    let mut choices = Vec::new();
    for token in list.block().unwrap_or_default() {
        let value = choice(token)?;
        if choices.len() == CHOICES {
            return Err(error(token, format!("a chooser may have at most {} choices", spelled(CHOICES))));
        } else if choices.contains(&value) {
            return Err(error(token, format!("{} is a choice already", value.described())));
        }
        // Simulations share these, so none of them should come to pay for one.
        Budget::default().charge(&value);
        choices.push(value);
    }
    let value = choice(first)?;
    match choices.iter().find(|choice| **choice == value) {
        Some(choice) => Ok((choice.clone(), choices)),
        None => Err(error(first, format!("{} is not among the choices", value.described()))),
    }
}

/// Reads one polygon, `[[x y] …]`, or several inside one more pair of brackets.
pub fn polygons(block: &Token) -> Result<Vec<Vec<[f32; 2]>>, Diagnostic> {
    let error = |token: &Token, message: &str| {
        Diagnostic::new(token.span, message).hint("write `shape wedge [[0 0.5] [0.4 -0.5] [-0.4 -0.5]]`")
    };
    let corner = |token: &Token| match token
        .block()
        .map(|pair| pair.iter().map(Token::number).collect::<Vec<_>>())
        .as_deref()
    {
        Some(&[Some(x), Some(y)]) if x.abs().max(y.abs()) <= 1e6 => Ok([x as f32, y as f32]),
        _ => Err(error(token, "a corner of a shape is two numbers in brackets")),
    };
    let polygon = |token: &Token| match token.block() {
        Some(corners) if corners.len() >= 3 => corners.iter().map(corner).collect(),
        _ => Err(error(token, "a polygon needs at least three corners")),
    };
    let first = |token: &'_ Token| token.block().and_then(|inner| inner.first().cloned());
    let is_several =
        first(block).and_then(|outer| first(&outer)).is_some_and(|inner| inner.block().is_some());
    if is_several {
        block.block().unwrap_or_default().iter().map(polygon).collect()
    } else {
        Ok(vec![polygon(block)?])
    }
}
