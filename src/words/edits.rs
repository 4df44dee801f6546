//! Cutting and splicing lists and strings. Each word reports a new one.

use super::code::{Outcome, pure};
use super::lists::{SEQUENCE, items, length, listed, no_item, text};
use super::*;
use crate::limits::TEXT_BYTES;
use crate::value::{End, Text, order};
use std::ops::{Range, RangeInclusive};

/// A place as a whole number, if it is one of those allowed.
fn place(value: &Value, allowed: RangeInclusive<usize>, sequence: &Value) -> Result<usize, Message> {
    let place = n(value) as usize;
    if place as f64 == n(value) && allowed.contains(&place) {
        Ok(place)
    } else {
        Err(no_item(value, sequence))
    }
}

/// The index of the item at a place.
fn index(value: &Value, sequence: &Value) -> Result<usize, Message> {
    Ok(place(value, 1..=length(sequence), sequence)? - 1)
}

/// A string with a value, as it prints, in place of some letters.
fn spliced(letters: &Text, indices: Range<usize>, new: &Value) -> Outcome {
    letters.spliced(indices, &new.shortened(TEXT_BYTES + 1)).map(Value::Text)
}

fn replace_item(inputs: &[Value]) -> Outcome {
    let index = index(&inputs[0], &inputs[1])?;
    match &inputs[1] {
        Value::Text(letters) => spliced(letters, index..index + 1, &inputs[2]),
        list => items(list).replaced(index, &inputs[2]).map(Value::List),
    }
}

fn remove_item(inputs: &[Value]) -> Outcome {
    let index = index(&inputs[0], &inputs[1])?;
    match &inputs[1] {
        Value::Text(letters) => spliced(letters, index..index + 1, &"".into()),
        list => Ok(Value::List(items(list).removed(index))),
    }
}

fn insert_item(inputs: &[Value]) -> Outcome {
    let len = length(&inputs[1]);
    let index = place(&inputs[0], 1..=len + 1, &inputs[1])? - 1;
    match &inputs[1] {
        Value::Text(letters) => spliced(letters, index..index, &inputs[2]),
        list => {
            let front = items(list).slice(0..index).with(End::Back, inputs[2].clone())?;
            front.joined(&items(list).slice(index..len)).map(Value::List)
        }
    }
}

fn sublist(inputs: &[Value]) -> Outcome {
    let (sequence, len) = (&inputs[2], length(&inputs[2]));
    let start = place(&inputs[0], 1..=len + 1, sequence)? - 1;
    let end = place(&inputs[1], 0..=len, sequence)?.max(start);
    match sequence {
        Value::Text(letters) => Ok(Value::Text(letters.slice(start..end))),
        list => Ok(Value::List(items(list).slice(start..end))),
    }
}

fn remove(inputs: &[Value]) -> Outcome {
    match &inputs[1] {
        Value::Text(letters) => text(letters.replace(&inputs[0].shortened(TEXT_BYTES + 1), "")),
        list => listed(items(list).iter().filter(|item| **item != inputs[0]).cloned()),
    }
}

fn remove_duplicates(inputs: &[Value]) -> Outcome {
    if let Value::Text(letters) = &inputs[0] {
        let mut seen = std::collections::HashSet::new();
        return text(letters.chars().filter(|&letter| seen.insert(letter)).collect());
    }
    let mut placed: Vec<_> = items(&inputs[0]).iter().enumerate().collect();
    placed.sort_by(|a, b| order(a.1, b.1));
    placed.dedup_by(|a, b| a.1 == b.1);
    placed.sort_unstable_by_key(|item| item.0);
    listed(placed.into_iter().map(|item| item.1.clone()))
}

pub const WORDS: &[Word] = &[
    word(&["replace-item"], &[number("place"), SEQUENCE, any("item")], pure(replace_item))
        .ours()
        .gives(Reports::Extended)
        .help("A copy of the list or string, with the item at this position replaced. The first item is number 1.")
        .example("print replace-item 2 [a b c] 0", "[a 0 c]"),
    word(&["remove-item"], &[number("place"), SEQUENCE], pure(remove_item))
        .ours()
        .gives(Reports::Part)
        .help("A copy of the list or string, without the item at this position. The first item is number 1.")
        .example("print remove-item 2 [a b c]", "[a c]"),
    word(&["insert-item"], &[number("place"), SEQUENCE, any("item")], pure(insert_item))
        .ours()
        .gives(Reports::Extended)
        .help("A copy of the list or string, with a new item put in at this position. To add it at the end, use the length plus 1.")
        .example("print insert-item 2 [a b] 0", "[a 0 b]"),
    word(&["sublist"], &[number("from"), number("to"), SEQUENCE], pure(sublist))
        .ours()
        .gives(Reports::Part)
        .help("The part of a list or string between two places, both included. It is empty if `to` is before `from`.")
        .example("print sublist 2 3 [a b c d]", "[b c]"),
    word(&["remove"], &[any("item"), SEQUENCE], pure(remove))
        .ours()
        .gives(Reports::Part)
        .help("A copy of the list or string, with this item removed everywhere it appears.")
        .example("print remove 1 [1 2 1 3]", "[2 3]"),
    word(&["remove-duplicates"], &[SEQUENCE], pure(remove_duplicates))
        .ours()
        .gives(Reports::Part)
        .help("A copy of the list or string without repeats. The first of each item is kept.")
        .example("print remove-duplicates [3 1 3 2 1]", "[3 1 2]"),
];
