//! The fixed values that declarations hold: a chooser's choices, a world's ranges and a shape's parts.

use crate::diagnostic::Diagnostic;
use crate::limits::{CHOICES, spelled};
use crate::scene::ShapePart;
use crate::syntax::{Token, TokenKind};
use crate::value::{Budget, Value};
use crate::words::{self, Code};
use crate::world::{Edges, Topology, color, shapes};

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

/// Reads `[least most edges]` for x and for y.
pub fn world(axes: &[Token; 2]) -> Result<Topology, Diagnostic> {
    let axis = |token: &Token| {
        let [least, most, rest @ ..] = token.block()? else { return None };
        let edges = match rest.iter().map(Token::word).collect::<Option<Vec<_>>>()?[..] {
            [] | ["wrap"] => Edges::Wrap,
            ["walls"] => Edges::Walls,
            ["box"] => Edges::Box,
            _ => return None,
        };
        Some(([least.number()?, most.number()?], edges))
    };
    let [x, y] = axes.each_ref().map(|token| {
        axis(token).ok_or_else(|| {
            Diagnostic::new(
                token.span,
                "a range of a world is two numbers, and then `wrap`, `walls` or `box`",
            )
            .hint("write `world [0 49 wrap] [0 29 box]`")
        })
    });
    let (x, y) = (x?, y?);
    Topology::between([x.0, y.0], [x.1, y.1]).map_err(|message| message.at(axes[0].span.to(axes[1].span)))
}

fn shape_error(token: &Token, message: &str) -> Diagnostic {
    Diagnostic::new(token.span, message).hint("write `shape wedge [[0 0.5] [0.4 -0.5] [-0.4 -0.5]]`")
}

fn coordinates<const COUNT: usize>(token: &Token) -> Option<[f32; COUNT]> {
    let coordinate =
        |token: &Token| token.number().filter(|number| number.abs() <= 1e6).map(|number| number as f32);
    token.block()?.iter().map(coordinate).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn corners(token: &Token, fewest: usize, complaint: &str) -> Result<Vec<[f32; 2]>, Diagnostic> {
    let corner = |token| {
        coordinates(token).ok_or_else(|| shape_error(token, "a corner of a shape is two numbers in brackets"))
    };
    let listed = token.block().filter(|corners| corners.len() >= fewest);
    listed.ok_or_else(|| shape_error(token, complaint))?.iter().map(corner).collect()
}

fn fixed_color(token: &Token) -> Option<f64> {
    match token.word().and_then(words::find).map(|word| word.code) {
        Some(Code::Number(number)) => Some(number),
        _ => token.number(),
    }
}

/// Reads one polygon, `[[x y] …]`, or several parts inside one more pair of brackets. A part may begin with a
/// colour, and then with `line`, `circle` or `ring`.
pub fn shape_parts(block: &Token) -> Result<Vec<ShapePart>, Diagnostic> {
    let mut tokens = block.block().unwrap_or_default();
    if tokens.first().is_none_or(|first| {
        first.block().is_some_and(|corner| corner.iter().all(|part| part.block().is_none()))
    }) {
        tokens = std::slice::from_ref(block);
    }
    let mut tokens = tokens.iter().peekable();
    let mut parts = Vec::new();
    while tokens.peek().is_some() {
        let color = tokens.next_if(|token| fixed_color(token).is_some()).and_then(fixed_color);
        let figure = tokens.next_if(|token| matches!(token.word(), Some("line" | "circle" | "ring")));
        let points =
            tokens.next().ok_or_else(|| shape_error(block, "the last part of this shape has no corners"))?;
        let figure = figure.and_then(Token::word);
        let points = match figure {
            None if points.word().is_some() => {
                let complaint =
                    "a part of a shape may begin with a colour, and with `line`, `circle` or `ring`";
                return Err(shape_error(points, complaint));
            }
            None => corners(points, 3, "a polygon needs at least three corners")?,
            Some("line") => corners(points, 2, "a line needs at least two points")?,
            Some(_) => {
                let [x, y, radius] = coordinates(points)
                    .ok_or_else(|| shape_error(points, "a circle or a ring is `[x y radius]`"))?;
                let mut circle = shapes::circle([x, y], radius, 32);
                circle.push(circle[0]);
                circle
            }
        };
        let color = color.map(|color| color::rgb(color::wrap(color)));
        parts.push(ShapePart { points, is_line: matches!(figure, Some("line" | "ring")), color });
    }
    Ok(parts)
}
