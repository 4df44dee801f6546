//! Lists and strings. A word that takes either treats a string as a list of its letters.

use super::code::{Outcome, personal, pure, quick};
use super::*;
use crate::limits::{LIST_ITEMS, TEXT_BYTES};
use crate::maths::{map, map_refs};
use crate::value::{Column, End, List, Text, order, summaries};
use std::collections::BTreeSet;

pub const SEQUENCE: Parameter = Parameter { name: "list", kind: Type::Sequence };

pub fn items(value: &Value) -> &List {
    let Value::List(list) = value else { unreachable!("the table has checked that this is a list") };
    list
}

pub fn listed(items: impl Iterator<Item = Value>) -> Outcome {
    List::new(items.collect()).map(Value::List)
}

pub fn text(text: String) -> Outcome {
    Text::new(text).map(Value::Text)
}

pub fn length(sequence: &Value) -> usize {
    if let Value::Text(text) = sequence { text.letters() } else { items(sequence).len() }
}

fn item_at(sequence: &Value, place: usize) -> Option<Value> {
    match sequence {
        Value::Text(text) => text.letter(place).map(|letter| letter.encode_utf8(&mut [0; 4])[..].into()),
        list => items(list).get(place).cloned(),
    }
}

pub fn empty(word: &str) -> Message {
    Message::new(format!("`{word}` needs something that is not empty")).hint("test it with `empty?` first")
}

fn item(inputs: &[Value]) -> Outcome {
    let (place, sequence) = (n(&inputs[0]), &inputs[1]);
    let found = (place >= 1.0 && place.fract() == 0.0).then(|| item_at(sequence, place as usize - 1));
    found.flatten().ok_or_else(|| no_item(&inputs[0], sequence))
}

pub fn no_item(place: &Value, sequence: &Value) -> Message {
    Message::new(format!("there is no item {place} in {}", sequence.described()))
        .hint(format!("items count from 1, and here there are {}", length(sequence)))
}

/// The item at an index, or with none the last, of each list in a column of pairs or small vectors.
fn item_of_each(lists: &Column, index: Option<usize>) -> Option<Column> {
    Some(Column::Numbers(match (lists, index) {
        (Column::Pairs(pairs), None | Some(0 | 1)) => map(pairs, move |pair| pair[index.unwrap_or(1) % 2]),
        (Column::Vectors(vectors), _)
            if vectors.iter().all(|vector| vector.len() > index.unwrap_or(0).max(1)) =>
        {
            // A pair repeats its last item.
            map_refs(vectors, move |vector| vector.items[index.unwrap_or(2)])
        }
        _ => return None,
    }))
}

fn same_item_of_each(_: usize, inputs: &[Column]) -> Option<Column> {
    let Column::One(Value::Number(place)) = inputs[0] else { return None };
    item_of_each(&inputs[1], Some([1.0, 2.0, 3.0].iter().position(|each| *each == place)?))
}

/// The lists of two or three columns of numbers.
fn list_of_each(len: usize, inputs: &[Column]) -> Option<Column> {
    match inputs.iter().map(Column::numbers).collect::<Option<Vec<_>>>()?[..] {
        [a, b] => Some(Column::Pairs((0..len).map(|row| [a.get(row), b.get(row)]).collect())),
        [a, b, c] => {
            Some(Column::Vectors((0..len).map(|row| [a.get(row), b.get(row), c.get(row)].into()).collect()))
        }
        _ => None,
    }
}

/// The sum of a list that holds vectors, divided by some number.
fn vector_sum(word: &str, list: &Value, divisor: f64) -> Option<Outcome> {
    let all = || items(list).iter();
    let has_vectors =
        all().any(|item| item.as_number().is_none()) && all().all(|item| Type::Amount.admits(item));
    has_vectors.then(|| vectors::sum_divided(word, all().cloned(), divisor))
}

fn sum_of_list(inputs: &[Value]) -> Outcome {
    let sum = combined("sum-of-list", &inputs[0], |a, b| a + b).map(|sum| sum.unwrap_or(0.0).into());
    sum.or_else(|error| vector_sum("sum-of-list", &inputs[0], 1.0).unwrap_or(Err(error)))
}

fn average_of_list(inputs: &[Value]) -> Outcome {
    let count = length(&inputs[0]) as f64;
    let mean = summary("average-of-list", &inputs[0], |a, b| a + b).map(|sum| (sum / count).into());
    mean.or_else(|error| vector_sum("average-of-list", &inputs[0], count).unwrap_or(Err(error)))
}

fn shortened(word: &str, sequence: &Value, from_front: bool) -> Outcome {
    match sequence {
        Value::Text(letters) => {
            let last = letters.letters().checked_sub(1).ok_or_else(|| empty(word))?;
            letters.spliced(if from_front { 0..1 } else { last..last + 1 }, "").map(Value::Text)
        }
        list if items(list).is_empty() => Err(empty(word)),
        list => Ok(Value::List(items(list).without(if from_front { End::Front } else { End::Back }))),
    }
}

fn sentence(inputs: &[Value]) -> Outcome {
    let add = |whole: List, part: &Value| match part {
        Value::List(list) => whole.joined(list),
        item => whole.with(End::Back, item.clone()),
    };
    match inputs {
        [Value::List(first), rest @ ..] => rest.iter().try_fold(first.clone(), add),
        [item, Value::List(list)] => list.with(End::Front, item.clone()),
        _ => inputs.iter().try_fold(List::of(&[])?, add),
    }
    .map(Value::List)
}

fn glued(inputs: &[Value]) -> Outcome {
    let printed = |parts: &[Value]| {
        parts.iter().fold(String::new(), |whole, part| {
            let room = (TEXT_BYTES + 1).saturating_sub(whole.len());
            whole + &part.shortened(room)
        })
    };
    let texts = (0..)
        .zip(inputs)
        .filter_map(|(at, part)| if let Value::Text(text) = part { Some((at, text)) } else { None });
    match texts.max_by_key(|(_, text)| text.size()) {
        Some((at, longest)) => {
            longest.between(&printed(&inputs[..at]), &printed(&inputs[at + 1..])).map(Value::Text)
        }
        None => text(printed(inputs)),
    }
}

fn position(inputs: &[Value]) -> usize {
    let found = match &inputs[1] {
        Value::Text(text) => {
            text.find(&inputs[0].shortened(TEXT_BYTES)).map(|byte| text[..byte].chars().count())
        }
        list => items(list).position(&inputs[0]),
    };
    found.map_or(0, |place| place + 1)
}

fn make_list(inputs: &[Value]) -> Outcome {
    let count = n(&inputs[0]);
    if count < 0.0 {
        return Err(Message::new(format!("a list cannot have {} items", inputs[0])));
    }
    List::check((count as usize).min(LIST_ITEMS + 1), 1)?;
    listed(std::iter::repeat_n(inputs[1].clone(), count as usize))
}

fn sort(inputs: &[Value]) -> Outcome {
    let mut sorted: Vec<_> = items(&inputs[0]).iter().cloned().collect();
    sorted.sort_by(order);
    List::new(sorted).map(Value::List)
}

fn range(inputs: &[Value]) -> Outcome {
    let from = n(&inputs[0]);
    let count = (n(&inputs[1]) - from).ceil() as usize;
    List::check(count, 1)?;
    listed(
        (0..count).map(|step| from + step as f64).filter(|&number| number < n(&inputs[1])).map(Value::Number),
    )
}

/// Floyd's method, which costs by the number chosen.
fn n_of(caller: &Caller, inputs: &[Value]) -> Outcome {
    let (count, list) = (n(&inputs[0]), items(&inputs[1]));
    if count < 0.0 {
        return Err(Message::new(format!("`n-of` cannot choose {} items", inputs[0])));
    }
    let mut chosen = BTreeSet::new();
    for last in list.len().saturating_sub(count as usize)..list.len() {
        if !chosen.insert(caller.stream.branch(last as u64).below(last + 1)) {
            chosen.insert(last);
        }
    }
    listed(chosen.into_iter().filter_map(|place| list.get(place).cloned()))
}

fn shuffle(caller: &Caller, inputs: &[Value]) -> Outcome {
    let mut shuffled: Vec<_> = items(&inputs[0]).iter().cloned().collect();
    for last in 1..shuffled.len() {
        shuffled.swap(last, caller.stream.branch(last as u64).below(last + 1));
    }
    List::new(shuffled).map(Value::List)
}

fn reverse(inputs: &[Value]) -> Outcome {
    match &inputs[0] {
        Value::Text(letters) => text(letters.chars().rev().collect()),
        list => listed(items(list).iter().rev().cloned()),
    }
}

/// Combines the numbers of a list from left to right. An empty list gives nothing.
fn combined(word: &str, list: &Value, combine: impl Fn(f64, f64) -> f64) -> Result<Option<f64>, Message> {
    let (mut rest, mut other) = (items(list).iter(), None);
    let Some(first) = rest.next() else { return Ok(None) };
    let result = rest.fold(as_number(word, first)?, |so_far, item| {
        if item.as_number().is_none() {
            other.get_or_insert(item);
        }
        combine(so_far, item.as_number().unwrap_or(0.0))
    });
    other.map_or(Ok(result), |item| as_number(word, item)).map(Some)
}

fn as_number(word: &str, item: &Value) -> Result<f64, Message> {
    item.as_number().ok_or_else(|| {
        Message::new(format!("`{word}` needs a list of numbers, but this one holds {}", item.described()))
    })
}

/// The numbers of a list that must have at least so many.
fn numbers(word: &str, list: &Value, least: usize) -> Result<Vec<f64>, Message> {
    match length(list) {
        0 => Err(empty(word)),
        len if len < least => {
            Err(Message::new(format!("`{word}` needs at least {least} numbers, but has {len}")))
        }
        _ => items(list).iter().map(|item| as_number(word, item)).collect(),
    }
}

fn summary(word: &str, list: &Value, combine: impl Fn(f64, f64) -> f64) -> Result<f64, Message> {
    combined(word, list, combine)?.ok_or_else(|| empty(word))
}

pub const fn variadic(word: Word) -> Word {
    Word { is_variadic: true, ..word }
}

pub const WORDS: &[Word] = &[
    word(&["first"], &[SEQUENCE], quick(|inputs| item_at(&inputs[0], 0).ok_or_else(|| empty("first")), |_, inputs| item_of_each(&inputs[0], Some(0))))
        .tag(Tag::First)
        .gives(Reports::FirstItem)
        .help("The first item of a list, or letter of a string.")
        .example("print first [a b c]", "a"),
    word(&["last"], &[SEQUENCE], quick(
        |inputs| item_at(&inputs[0], length(&inputs[0]).saturating_sub(1)).ok_or_else(|| empty("last")),
        |_, inputs| item_of_each(&inputs[0], None),
    ))
    .tag(Tag::Last)
    .gives(Reports::LastItem)
    .help("The last item of a list, or letter of a string.")
    .example("print last [a b c]", "c"),
    word(&["bf", "butfirst"], &[SEQUENCE], pure(|inputs| shortened("bf", &inputs[0], true)))
        .gives(Reports::Part)
        .help("The list or string without its first item.")
        .example("print bf [a b c]", "[b c]"),
    word(&["bl", "butlast"], &[SEQUENCE], pure(|inputs| shortened("bl", &inputs[0], false)))
        .gives(Reports::Part)
        .help("The list or string without its last item.")
        .example("print bl \"boids\"", "boid"),
    word(&["item"], &[number("place"), SEQUENCE], quick(item, same_item_of_each))
    .tag(Tag::Item)
    .gives(Reports::AnyItem)
    .help("The item at this position in the list. The first item is number 1.")
    .example("print item 2 [a b c]", "b"),
    word(&["pick"], &[SEQUENCE], personal(|caller, inputs| item_at(&inputs[0], caller.stream.below(length(&inputs[0]))).ok_or_else(|| empty("pick"))))
        .tag(Tag::Pick)
        .effects(&[Effect::Draws])
        .gives(Reports::AnyItem)
        .help("One of the items, at random.")
        .example("print abs pick [-1 1]", "1"),
    word(&["length", "count"], &[SEQUENCE], pure(|inputs| Ok((length(&inputs[0]) as f64).into())))
        .tag(Tag::Length)
        .gives(Reports::Number)
        .help("The number of items or letters.")
        .example("print length [a [b c]]", "2"),
    word(&["empty?"], &[SEQUENCE], pure(|inputs| Ok(item_at(&inputs[0], 0).is_none().into())))
        .tag(Tag::IsEmpty)
        .gives(Reports::Truth)
        .help("Whether a list or string has nothing in it.")
        .example("print empty? []", "true"),
    word(&["list?"], &[any("value")], pure(|inputs| Ok(matches!(inputs[0], Value::List(_)).into())))
        .gives(Reports::Truth)
        .help("Whether the value is a list.")
        .example("print list? [1]", "true"),
    word(&["number?"], &[any("value")], pure(|inputs| Ok(matches!(inputs[0], Value::Number(_)).into())))
        .gives(Reports::Truth)
        .help("Whether the value is a number.")
        .example("print number? \"3\"", "false"),
    word(&["word?"], &[any("value")], pure(|inputs| Ok(matches!(inputs[0], Value::Text(_)).into())))
        .gives(Reports::Truth)
        .help("Whether the value is a string.")
        .example("print word? first [a b]", "true"),
    word(&["to-string"], &[any("value")], pure(glued))
        .gives(Reports::Text)
        .help("The value as `print` would write it, as a string.")
        .example("print length to-string 3.25", "4"),
    word(&["fput"], &[any("item"), list("list")], pure(|inputs| items(&inputs[1]).with(End::Front, inputs[0].clone()).map(Value::List)))
        .tag(Tag::Append)
        .gives(Reports::Extended)
        .help("The list with one more item at the front.")
        .example("print fput 0 [1 2]", "[0 1 2]"),
    word(&["lput"], &[any("item"), list("list")], pure(|inputs| items(&inputs[1]).with(End::Back, inputs[0].clone()).map(Value::List)))
        .tag(Tag::Append)
        .gives(Reports::Extended)
        .help("The list with one more item at the end.")
        .example("print lput 3 [1 2]", "[1 2 3]"),
    variadic(word(&["list"], &[any("a"), any("b")], quick(|inputs| List::of(inputs).map(Value::List), list_of_each)))
    .tag(Tag::List)
    .gives(Reports::ListOfInputs)
    .help("Makes a list of two values. For more or fewer, put the whole call in parentheses.")
    .example("print list 1 [2]\nprint (list red blue 2 * 3)", "[1 [2]]\n[15 105 6]"),
    variadic(word(&["se", "sentence"], &[any("a"), any("b")], pure(sentence)))
        .gives(Reports::Sentence)
        .help("Joins two lists into one. A value that is not a list counts as one item. To join more, put the whole call in parentheses.")
        .example("print se [1 2] 3", "[1 2 3]"),
    variadic(word(&["word"], &[any("a"), any("b")], pure(glued)))
        .ours()
        .gives(Reports::Text)
        .help("Joins two values into one string. To join more, put the whole call in parentheses.")
        .example("print (word \"step \" 2 \"!\")", "step 2!"),
    word(&["member?"], &[any("item"), SEQUENCE], pure(|inputs| Ok((position(inputs) > 0).into())))
        .tag(Tag::IsMember)
        .gives(Reports::Truth)
        .help("Whether the item is in the list. For a string, whether the item appears anywhere in it.")
        .example("print member? 2 [1 2 3]", "true"),
    word(&["position"], &[any("item"), SEQUENCE], pure(|inputs| Ok((position(inputs) as f64).into())))
        .tag(Tag::Position)
        .gives(Reports::Number)
        .help("Where the item first appears in the list or string, counting from 1. It is 0 if the item is not there.")
        .example("print position 3 [5 3]", "2"),
    word(&["make-list"], &[number("count"), any("item")], pure(make_list))
        .gives(Reports::Extended)
        .help("A list that holds the item a number of times.")
        .example("print make-list 3 0", "[0 0 0]"),
    word(&["range"], &[number("from"), number("to")], pure(range))
        .ours()
        .gives(Reports::Numbers)
        .help("A list that counts up in ones from the first number, and stops before the second.")
        .example("print range 1 4", "[1 2 3]"),
    word(&["n-of"], &[number("count"), list("list")], personal(n_of))
        .ours()
        .effects(&[Effect::Draws])
        .gives(Reports::Part)
        .help("Picks this many items at random, and keeps them in the list's order. If the list is shorter, it gives all the items.")
        .example("print length n-of 2 [a b c]\nprint n-of 5 [a b c]", "2\n[a b c]"),
    word(&["shuffle"], &[list("list")], personal(shuffle))
        .ours()
        .effects(&[Effect::Draws])
        .gives(Reports::Part)
        .help("The list in a random order.")
        .example("print sort shuffle [3 1 2]", "[1 2 3]"),
    word(&["sort"], &[list("list")], pure(sort))
        .tag(Tag::Sort)
        .ours()
        .gives(Reports::Part)
        .help("The list sorted from smallest to largest. Numbers come first, then truth values, strings and lists. Lists are compared item by item.")
        .example("print sort [3 10 2]", "[2 3 10]"),
    word(&["reverse"], &[SEQUENCE], pure(reverse)).ours().gives(Reports::Part).help("The list or string back to front.").example("print reverse [1 2 3]", "[3 2 1]"),
    word(&["sum-of-list"], &[list("numbers")], pure(sum_of_list))
        .tag(Tag::SumOfList)
        .gives(Reports::Total)
        .help("The sum of a list of numbers or vectors.")
        .example("print sum-of-list [1 2 3]", "6"),
    word(&["average-of-list"], &[list("numbers")], pure(average_of_list))
        .gives(Reports::Total)
        .help("The mean of a list of numbers or vectors.")
        .example("print average-of-list [1 2 6]", "3"),
    word(&["median-of-list"], &[list("numbers")], pure(|inputs| Ok(summaries::median(&numbers("median-of-list", &inputs[0], 1)?).into())))
        .ours()
        .gives(Reports::Summary)
        .help("The middle one of a list of numbers, or the mean of the middle two.")
        .example("print median-of-list [9 1 2]", "2"),
    word(&["sdev-of-list"], &[list("numbers")], pure(|inputs| Ok(summaries::variance(&numbers("sdev-of-list", &inputs[0], 2)?).sqrt().into())))
        .ours()
        .gives(Reports::Summary)
        .help("The standard deviation of a list of at least two numbers, dividing by n - 1.")
        .example("print sdev-of-list [1 3 5]", "2"),
    word(&["min-of-list"], &[list("numbers")], pure(|inputs| summary("min-of-list", &inputs[0], f64::min).map(Value::Number)))
        .gives(Reports::Extreme)
        .help("The smallest of a list of numbers.")
        .example("print min-of-list [4 2 6]", "2"),
    word(&["max-of-list"], &[list("numbers")], pure(|inputs| summary("max-of-list", &inputs[0], f64::max).map(Value::Number)))
        .gives(Reports::Extreme)
        .help("The largest of a list of numbers.")
        .example("print max-of-list [4 2 6]", "6"),
];
