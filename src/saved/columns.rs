//! Values to and from their saved form, which depends only on what they are and not on how they were held.

use super::format::{self, Bytes, Held, LIST, NUMBER, STRING, TRUTH};
use super::{Checked, ensure};
use crate::diagnostic::Message;
use crate::limits::{HELD_BYTES, spelled};
use crate::value::{Budget, Column, List, Text, Value};
use std::collections::HashMap;

pub fn pack_words(words: impl IntoIterator<Item = u64>) -> Bytes {
    Bytes::from(words.into_iter().map(u64::to_le_bytes).collect::<Vec<_>>().into_flattened())
}

pub fn pack_numbers(numbers: impl IntoIterator<Item = f64>) -> Bytes {
    pack_words(numbers.into_iter().map(f64::to_bits))
}

pub fn words(bytes: &[u8]) -> Checked<impl ExactSizeIterator<Item = u64>> {
    let (words, rest) = bytes.as_chunks();
    ensure(rest.is_empty(), "a number is cut short")?;
    Ok(words.iter().map(|word| u64::from_le_bytes(*word)))
}

pub fn numbers(bytes: &[u8]) -> Checked<Vec<f64>> {
    let numbers: Vec<f64> = words(bytes)?.map(f64::from_bits).collect();
    ensure(numbers.iter().all(|number| number.is_finite()), "a number is not finite")?;
    Ok(numbers)
}

/// A value as its kind and the bits of its number.
type Item = (u8, u64);

/// Just the first, if all are the same.
fn distinct<T>(items: &[T], are_same: impl Fn(&T, &T) -> bool) -> &[T] {
    if items.iter().all(|item| are_same(item, &items[0])) { &items[..items.len().min(1)] } else { items }
}

fn of_numbers(numbers: &[f64]) -> format::Column {
    let numbers = distinct(numbers, |a, b| a.to_bits() == b.to_bits());
    let byte =
        |number: &f64| Some(*number as u8).filter(|&byte| f64::from(byte).to_bits() == number.to_bits());
    match numbers.iter().map(byte).collect::<Option<Vec<u8>>>() {
        Some(bytes) => format::Column::Bytes(bytes.into()),
        None => format::Column::Numbers(pack_numbers(numbers.iter().copied())),
    }
}

fn of_pairs(pairs: &[[f64; 2]]) -> format::Column {
    let pairs = distinct(pairs, |a, b| a.map(f64::to_bits) == b.map(f64::to_bits));
    format::Column::Pairs(pack_numbers(pairs.as_flattened().iter().copied()))
}

fn split(items: &[Item]) -> (Bytes, Bytes) {
    let kinds: Vec<u8> = items.iter().map(|item| item.0).collect();
    (kinds.into(), pack_words(items.iter().map(|item| item.1)))
}

/// Gathers the strings and lists of all columns, so that each is written once however many agents hold it.
#[derive(Default)]
pub struct Packer {
    strings: HashMap<String, usize>,
    lists: HashMap<Vec<Item>, usize>,
    /// By address, with the value that keeps the address from being used again.
    seen: HashMap<usize, (Item, Value)>,
    bytes: u64,
}

impl Packer {
    pub fn bytes(bytes: &[u8]) -> format::Column {
        format::Column::Bytes(distinct(bytes, u8::eq).to_vec().into())
    }

    pub fn column(&mut self, column: &Column) -> Checked<format::Column> {
        match column {
            Column::Unset | Column::One(_) => self.values(&[column.get(0)]),
            Column::Numbers(numbers) => Ok(of_numbers(numbers)),
            Column::Bools(truths) => {
                let bytes: Vec<u8> = distinct(truths, bool::eq).iter().map(|&truth| truth.into()).collect();
                Ok(format::Column::Truths(bytes.into()))
            }
            Column::Pairs(pairs) => Ok(of_pairs(pairs)),
            Column::Vectors(vectors) => {
                self.values(&vectors.iter().map(|vector| vector.to_value()).collect::<Vec<_>>())
            }
            Column::Values(values) => self.values(values),
        }
    }

    fn values(&mut self, values: &[Value]) -> Checked<format::Column> {
        if let Some(numbers) = values.iter().map(Value::as_number).collect::<Option<Vec<_>>>() {
            return Ok(of_numbers(&numbers));
        } else if let Some(truths) = values.iter().map(Value::as_bool).collect() {
            return self.column(&Column::Bools(truths));
        } else if let Some(pairs) = values.iter().map(Value::as_pair).collect::<Option<Vec<_>>>() {
            return Ok(of_pairs(&pairs));
        }
        let items: Vec<Item> = values.iter().map(|value| self.item(value)).collect::<Checked<_>>()?;
        let (kinds, numbers) = split(distinct(&items, Item::eq));
        Ok(format::Column::Mixed { kinds, numbers })
    }

    fn item(&mut self, value: &Value) -> Checked<Item> {
        let address = match value {
            Value::Number(number) => return Ok((NUMBER, number.to_bits())),
            Value::Bool(truth) => return Ok((TRUTH, f64::from(*truth).to_bits())),
            Value::Text(text) => Some(text.address()),
            Value::List(list) => list.address(),
        };
        if let Some((item, _)) = address.and_then(|address| self.seen.get(&address)) {
            return Ok(*item);
        }
        let (kind, place) = match value {
            Value::List(list) => {
                let items: Vec<Item> = list.iter().map(|item| self.item(item)).collect::<Checked<_>>()?;
                self.bytes += size_of_val(&items[..]) as u64;
                let next = self.lists.len();
                (LIST, *self.lists.entry(items).or_insert(next))
            }
            text => {
                let next = self.strings.len();
                (STRING, *self.strings.entry(text.to_string()).or_insert(next))
            }
        };
        // Lists that share most of their items are written out, and may be far larger so than in memory.
        if self.bytes > HELD_BYTES as u64 {
            let most = spelled(HELD_BYTES / 1_000_000);
            return Err(Message::new(format!(
                "the lists of a saved run may take at most {most} MB, with none sharing a part of another"
            )));
        }
        let item = (kind, (place as f64).to_bits());
        self.seen.extend(address.map(|address| (address, (item, value.clone()))));
        Ok(item)
    }

    pub fn finish(self) -> Held {
        fn in_order<T>(places: HashMap<T, usize>) -> Vec<T> {
            let mut all: Vec<_> = places.into_iter().collect();
            all.sort_unstable_by_key(|each| each.1);
            all.into_iter().map(|each| each.0).collect()
        }
        let strings = in_order(self.strings);
        let lists = in_order(self.lists);
        let (kinds, numbers) = split(&lists.concat());
        Held {
            strings: strings.concat(),
            string_lengths: pack_numbers(strings.iter().map(|string| string.len() as f64)),
            kinds,
            numbers,
            list_lengths: pack_numbers(lists.iter().map(|list| list.len() as f64)),
        }
    }
}

#[derive(Default)]
pub struct Unpacker {
    strings: Vec<Value>,
    lists: Vec<Value>,
}

impl Unpacker {
    pub fn new(held: &Held, budget: &Budget) -> Checked<Unpacker> {
        let mut unpacker = Unpacker::default();
        let admitted = |value: Value| budget.admit(&value, HELD_BYTES).map(|()| value);
        let overrun = || Message::new("a string or a list runs past its end");
        let mut rest = held.strings.as_str();
        for length in numbers(&held.string_lengths)? {
            let string;
            (string, rest) = rest.split_at_checked(length as usize).ok_or_else(overrun)?;
            unpacker.strings.push(admitted(Value::Text(Text::new(string.to_owned())?))?);
        }
        let mut items = held.kinds.iter().zip(words(&held.numbers)?);
        for length in numbers(&held.list_lengths)? {
            let length = Some(length as usize).filter(|&length| length <= items.len()).ok_or_else(overrun)?;
            List::check(length, 1)?;
            let values = unpacker.values(items.by_ref().take(length))?;
            unpacker.lists.push(admitted(Value::List(List::new(values)?))?);
        }
        Ok(unpacker)
    }

    fn values<'a>(&self, items: impl Iterator<Item = (&'a u8, u64)>) -> Checked<Vec<Value>> {
        let value = |(&kind, bits)| match (kind, f64::from_bits(bits)) {
            (NUMBER, number) => number.is_finite().then_some(Value::Number(number)),
            (TRUTH, number) => Some(Value::Bool(number != 0.0)),
            (STRING, place) => self.strings.get(place as usize).cloned(),
            (LIST, place) => self.lists.get(place as usize).cloned(),
            _ => None,
        };
        items.map(value).collect::<Option<_>>().ok_or_else(|| Message::new("a value is of no kind"))
    }

    /// A column for so many agents.
    pub fn column(&self, saved: &format::Column, len: usize) -> Checked<Column> {
        let rows = match saved {
            format::Column::Bytes(bytes) | format::Column::Truths(bytes) => bytes.len(),
            format::Column::Numbers(bytes) => bytes.len() / 8,
            format::Column::Pairs(bytes) => bytes.len() / 16,
            format::Column::Mixed { kinds, numbers } => kinds.len().min(numbers.len() / 8),
        };
        ensure(rows == 1 || rows == len, "a variable lacks a value for each agent")?;
        let column = match saved {
            format::Column::Bytes(bytes) => Column::Numbers(bytes.iter().map(|&byte| byte.into()).collect()),
            format::Column::Truths(bytes) => Column::Bools(bytes.iter().map(|&byte| byte != 0).collect()),
            format::Column::Numbers(bytes) => Column::Numbers(numbers(bytes)?),
            format::Column::Pairs(bytes) => Column::Pairs(numbers(bytes)?.as_chunks().0.to_vec()),
            format::Column::Mixed { kinds, numbers } => {
                Column::of(self.values(kinds.iter().zip(words(numbers)?))?)
            }
        };
        Ok(if rows == 1 { Column::One(column.get(0)) } else { column })
    }
}

#[test]
fn lists_that_are_too_large_name_their_own_limit() {
    let mut packer = Packer { bytes: HELD_BYTES as u64, ..Packer::default() };
    let refusal = packer.item(&Value::List(List::pair([1.0, 2.0]))).unwrap_err();
    assert!(
        crate::Error::from(refusal)
            .summary()
            .starts_with("the lists of a saved run may take at most 2,000 MB")
    );
}
