//! Rows that are values already: a data frame's, or those that a saved run or a sweep has stored. Nothing in them is
//! guessed at.
//!
//! Each line is a row, with its cells as a program would spell them. In form 2 it begins with the row's number in
//! the file that it was read from, for messages. Stores hold both forms, so neither may change.

use super::cell;
use super::file::{check_cells, fault};
use crate::diagnostic::Message;
use crate::value::{List, Value};
use foldhash::fast::RandomState;
use std::collections::HashMap;

const PLAIN: &str = "starling-rows 1\n";
const NUMBERED: &str = "starling-rows 2\n";

pub fn is_exact(bytes: &[u8]) -> bool {
    bytes.starts_with(PLAIN.as_bytes()) || bytes.starts_with(NUMBERED.as_bytes())
}

fn push_line<'a>(text: &mut String, cells: impl IntoIterator<Item = &'a Value>) {
    for cell in cells {
        *text += &cell.literal();
        text.push(' ');
    }
    text.push('\n');
}

/// The bytes of a file that reads back as just these rows.
pub fn exact_file(rows: &[Vec<Value>]) -> Vec<u8> {
    let mut text = PLAIN.to_owned();
    rows.iter().for_each(|row| push_line(&mut text, row));
    text.into()
}

/// The same for rows that were read from a file.
pub fn numbered_file<'a>(rows: impl IntoIterator<Item = &'a Value>, numbers: &[u32]) -> Vec<u8> {
    let mut text = NUMBERED.to_owned();
    for (row, number) in rows.into_iter().zip(numbers) {
        let Value::List(row) = row else { unreachable!("every reader gives lists for rows") };
        text += &format!("{number}:");
        push_line(&mut text, row.iter());
    }
    text.into()
}

/// The rows, and their numbers.
pub fn read(file: &str, bytes: &[u8]) -> Result<(Vec<Value>, Vec<u32>), Message> {
    let text = String::from_utf8_lossy(&bytes[PLAIN.len()..]);
    let mut numbers = Vec::new();
    let (mut rows, mut cells, mut count) = (Vec::new(), Vec::new(), 0);
    // Names come again and again, as the ends of links do, and each is kept once.
    let mut known = HashMap::with_hasher(RandomState::default());
    for (mut rest, mut number) in text.split_terminator('\n').zip(1..) {
        if bytes.starts_with(NUMBERED.as_bytes()) {
            let parts = rest.split_once(':').and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
            (number, rest) = parts.ok_or_else(|| fault(file, number, "this stored row lacks its number"))?;
        }
        check_cells(file, rows.len() + 1, count)?;
        numbers.push(number);
        while !rest.is_empty() {
            let unread = || fault(file, number, "a cell holds no value that Starling has");
            let (value, after) = cell::literal(rest).ok_or_else(unread)?;
            cells.push(match value {
                Value::Text(_) => known.entry(&rest[..rest.len() - after.len()]).or_insert(value).clone(),
                _ => value,
            });
            rest = after.trim_start_matches(' ');
            count += 1;
            check_cells(file, rows.len() + 1, count)?;
        }
        rows.push(Value::List(List::of(&cells)?));
        cells.clear();
    }
    Ok((rows, numbers))
}
