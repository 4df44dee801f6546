//! Vectors, which are lists of numbers, and steering with them.
//!
//! A word tries its code for [small vectors](SmallVector) first. The code for lists here serves all other lengths, and
//! words the errors.

use super::code::{Outcome, on_vectors, pure, together};
use super::*;
use crate::value::vector::{LEAST_EXACT_SQUARE, shortening};
use crate::value::{List, Numbers, Selection, SmallVector};
use crate::world::{Agent, World};

const fn vector(name: &'static str) -> Parameter {
    Parameter { name, kind: Type::Vector }
}

const TWO_VECTORS: &[Parameter] = &[vector("a"), vector("b")];
const WAY: Parameter = Parameter { name: "vector", kind: Type::Way };

/// The items of a list that is known to hold numbers. A number is repeated to some length.
fn items(value: &Value, len: usize) -> Vec<f64> {
    match value {
        Value::List(list) => list.iter().map(n).collect(),
        number => vec![n(number); len],
    }
}

fn len(value: &Value) -> Option<usize> {
    if let Value::List(list) = value { Some(list.len()) } else { None }
}

/// The items of two inputs, which must be equally many.
fn side_by_side(word: &str, a: &Value, b: &Value) -> Result<[Vec<f64>; 2], Message> {
    if let (Some(first), Some(second)) = (len(a), len(b))
        && first != second
    {
        let (a, b) = (a.shortened(40), b.shortened(40));
        let message = format!(
            "`{word}` needs vectors of the same length, but {a} has {} and {b} has {second}",
            count(first)
        );
        return Err(Message::new(message).hint(
            "`location`, `direction` and `offset` have 2 items in a flat world, and 3 in one with a height",
        ));
    }
    Ok([a, b].map(|value| items(value, len(a).or(len(b)).unwrap_or_default())))
}

fn count(items: usize) -> String {
    if items == 1 { "1 item".into() } else { format!("{items} items") }
}

pub(super) fn too_large(word: &str) -> Message {
    Message::new(format!("the result of `{word}` is too large to be a number"))
}

fn listed(word: &str, items: impl Iterator<Item = f64>) -> Outcome {
    let items = items.map(|item| item.is_finite().then_some(item.into()).ok_or_else(|| too_large(word)));
    List::new(items.collect::<Result<_, _>>()?).map(Value::List)
}

/// Applies an operator to each item. One input at least is a list, and `explain` tells why two numbers give no result.
pub(super) fn item_by_item(
    word: &str,
    [a, b]: [&Value; 2],
    code: impl Fn(f64, f64) -> f64,
    explain: impl Fn(f64, f64) -> Message,
) -> Outcome {
    let [a, b] = side_by_side(word, a, b)?;
    let item = |(a, b)| {
        Some(code(a, b)).filter(|item| item.is_finite()).map(Value::Number).ok_or_else(|| explain(a, b))
    };
    List::new(a.into_iter().zip(b).map(item).collect::<Result<_, _>>()?).map(Value::List)
}

/// The sum of numbers and vectors in their order, divided by some number.
pub fn sum_divided(word: &str, mut values: impl Iterator<Item = Value>, divisor: f64) -> Outcome {
    let combined = |a: &Value, b: &Value, code: fn(f64, f64) -> f64| match (a, b) {
        (&Value::Number(a), &Value::Number(b)) => Some(code(a, b))
            .filter(|result| result.is_finite())
            .map(Value::Number)
            .ok_or_else(|| too_large(word)),
        _ => item_by_item(word, [a, b], code, |_, _| too_large(word)),
    };
    let sum = values.try_fold(Value::ZERO, |sum, value| combined(&sum, &value, operators::add))?;
    combined(&sum, &divisor.into(), operators::divide)
}

fn sum_of_products(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The items divided by a scale at which their squares can be added, then their length, and that scale.
fn scaled(vector: &Value) -> (Vec<f64>, f64, f64) {
    let mut items = items(vector, 0);
    let largest = items.iter().fold(0.0, |largest, item| item.abs().max(largest));
    let is_in_range = (LEAST_EXACT_SQUARE..f64::INFINITY).contains(&sum_of_products(&items, &items));
    let scale = if is_in_range || largest == 0.0 { 1.0 } else { largest };
    items.iter_mut().for_each(|item| *item /= scale);
    let length = sum_of_products(&items, &items).sqrt();
    (items, length, scale)
}

fn norm(inputs: &[Value]) -> Outcome {
    let (_, length, scale) = scaled(&inputs[0]);
    Ok((length * scale).into())
}

fn unit(inputs: &[Value]) -> Outcome {
    let (items, length, _) = scaled(&inputs[0]);
    if length == 0.0 { Ok(inputs[0].clone()) } else { listed("unit", items.iter().map(|item| item / length)) }
}

fn limit(inputs: &[Value]) -> Outcome {
    let ((items, length, scale), most) = (scaled(&inputs[0]), n(&inputs[1]).max(0.0));
    if shortening(length * scale, most) == 1.0 {
        return Ok(inputs[0].clone());
    }
    listed("limit", items.iter().map(|item| item * (most / length)))
}

fn dot(inputs: &[Value]) -> Outcome {
    let [a, b] = side_by_side("dot", &inputs[0], &inputs[1])?;
    Ok(sum_of_products(&a, &b).into())
}

/// The code for small vectors has failed, so there is no result.
fn no_cross(inputs: &[Value]) -> Outcome {
    let [a, _] = side_by_side("cross", &inputs[0], &inputs[1])?;
    Err(match a.len() {
        2 | 3 => too_large("cross"),
        len => Message::new(format!("`cross` needs vectors of 2 or 3 items, but these have {len}")),
    })
}

/// The message for a value that is no way through a world of so many dimensions.
pub fn no_way(word: &str, value: &Value, dimensions: usize) -> Message {
    if !Type::Way.admits(value) {
        return WAY.refusal(word, value);
    }
    let (world, example) =
        if dimensions == 3 { ("a world with a height", "x y z") } else { ("a flat world", "x y") };
    let message =
        format!("`{word}` needs a vector of {dimensions} items in {world}, not {}", value.described());
    let hint = match len(value) {
        Some(3) => "a third number in the `world` line gives it a height, as in `world 51 51 20`".into(),
        _ => format!("write `(list {example})`"),
    };
    Message::new(message).hint(hint)
}

fn location(world: &World, agent: Agent) -> SmallVector {
    SmallVector::with_len(world.topology.dimensions(), world.location(agent))
}

fn locations(world: &World, kind: Kind, slots: Selection) -> Vec<SmallVector> {
    slots.iter().map(|slot| location(world, Agent { kind, slot })).collect()
}

fn direction(world: &World, agent: Agent) -> SmallVector {
    SmallVector::with_len(world.topology.dimensions(), world.direction(agent.slot))
}

fn move_all_by(world: &mut World, _: Kind, slots: Selection, inputs: &[Numbers]) {
    world.move_all_by(slots, [inputs[0], inputs[1], inputs[2]]);
}

const fn of_vectors(
    names: &'static [&'static str],
    inputs: &'static [Parameter],
    tag: Tag,
    code: Code,
) -> Word {
    word(names, inputs, code).ours().tag(tag).gives(Reports::Vector)
}

const fn steering(names: &'static [&'static str], inputs: &'static [Parameter], code: Code) -> Word {
    word(names, inputs, code).ours().by(Callers::TURTLES)
}

pub const WORDS: &[Word] = &[
    of_vectors(&["norm"], &[vector("vector")], Tag::Norm, pure(norm))
        .on_vectors(on_vectors!(number |vector: SmallVector, _| vector.norm()))
        .gives(Reports::Number)
        .help("The length of a vector, which is a list of numbers.")
        .example("print norm [3 4]", "5"),
    of_vectors(&["unit"], &[vector("vector")], Tag::Unit, pure(unit))
        .on_vectors(on_vectors!(|vector: SmallVector, _| vector.unit()))
        .help("The vector of length 1 that points the same way. A vector of zeros stays as it is.")
        .example("print unit [3 4]", "[0.6 0.8]"),
    of_vectors(&["limit"], &[vector("vector"), number("most")], Tag::Limit, pure(limit))
        .on_vectors(on_vectors!(|vector: SmallVector, most| vector.limit(most)))
        .help("The vector, shortened to the length `most` if it is longer. A negative `most` counts as 0.")
        .example("print limit [6 8] 5\nprint limit [6 8] 50", "[3 4]\n[6 8]"),
    of_vectors(&["dot"], TWO_VECTORS, Tag::Dot, pure(dot))
        .on_vectors(on_vectors!(number |a: SmallVector, b| a.dot(b)))
        .gives(Reports::Number)
        .help("The dot product of two vectors. For two of length 1, it is the cosine of the angle between them.")
        .example("print dot [1 2] [3 4]", "11"),
    of_vectors(&["cross"], TWO_VECTORS, Tag::Cross, pure(no_cross))
        .on_vectors(on_vectors!(|a: SmallVector, b| a.cross(b)))
        .gives(Reports::CrossProduct)
        .help("The cross product of two vectors. For vectors of 2 items it is a number, which is positive if b points to the left of a.")
        .example("print cross [1 0 0] [0 1 0]\nprint cross [1 0] [0 2]", "[0 0 1]\n2"),
    of_vectors(&["location"], &[], Tag::Location, Code::Reporter(Reporter::Vector { one: location, many: locations }))
        .by(Callers::TURTLES_AND_PATCHES)
        .effects(&[READS_X, READS_Y, READS_Z])
        .help("Where this turtle or patch is, as the vector `[x y]`, or `[x y z]` in a world with a height.")
        .example("create-and-do 1 [fd 2 print location]", "[0 2]"),
    of_vectors(&["direction"], &[], Tag::Direction, Code::Reporter(Reporter::Vector { one: direction, many: |world, _, slots| world.directions(slots) }))
        .by(Callers::TURTLES)
        .effects(&[READS_HEADING, READS_PITCH])
        .help("The vector of length 1 along which the turtle faces.")
        .example("create-and-do 1 [seth 90 print direction]", "[1 0]"),
    word(&["offset"], &[], Code::Form(Form::Offset))
        .ours()
        .by(Callers::TURTLES_AND_PATCHES)
        .gives(Reports::Vector)
        .help("Inside the block of a query or an `ask`: the vector from the asker to this agent, by the shortest way.")
        .example("crt 2\nask-turtle 1 [setxy 3 4]\nask-turtle 0 [print sum-of-turtles-within 5 [offset]]", "[3 4]"),
    steering(&["move-by"], &[WAY], together(|world, agent, &[x, y, z, _]| world.move_by(agent.slot, [x, y, z]), Some(move_all_by)))
        .effects(&[MOVES_X, MOVES_Y, MOVES_Z])
        .help("Moves by a vector, without turning.")
        .example("create-and-do 1 [move-by [3 -1] print location]", "[3 -1]"),
    steering(&["aim"], &[WAY], together(
        |world, agent, &[x, y, z, _]| world.aim(agent.slot, [x, y, z]),
        Some(|world, _, slots, inputs| world.aim_all(slots, [inputs[0], inputs[1], inputs[2]])),
    ))
    .effects(&[TURNS_HEADING, TURNS_PITCH])
    .help("Turns to face along a vector. For a vector of zeros the turtle stays as it is.")
    .example("create-and-do 1 [aim [-2 0] print heading]", "270"),
    steering(&["turn-toward"], &[WAY, number("most")], together(|world, agent, &[x, y, z, most]| world.turn_toward(agent.slot, [x, y, z], most), None))
        .effects(&[TURNS_HEADING, TURNS_PITCH])
        .help("Turns the shorter way toward a vector, but by no more than `most` degrees. A negative `most` counts as 0.")
        .example("create-and-do 1 [turn-toward [1 0] 20 print heading]", "20"),
];
