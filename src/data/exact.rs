//! Rows that another program already holds as values, such as a data frame's. Nothing in them is guessed at.
//!
//! A saved run and a sweep keep data as the bytes of a file, so these get a form of their own: a row on each line,
//! and its cells as a program would spell them.

use super::{cell, check_cells, fault};
use crate::diagnostic::Message;
use crate::value::{List, Value};
use foldhash::fast::RandomState;
use std::collections::HashMap;

pub const FIRST_LINE: &str = "starling-rows 1\n";

/// The bytes of a file that reads back as just these rows.
pub fn exact_file(rows: &[Vec<Value>]) -> Vec<u8> {
    let mut text = FIRST_LINE.to_owned();
    for row in rows {
        for cell in row {
            text += &cell.literal();
            text.push(' ');
        }
        text.push('\n');
    }
    text.into()
}

pub fn read(file: &str, bytes: &[u8]) -> Result<Vec<Value>, Message> {
    let text = String::from_utf8_lossy(&bytes[FIRST_LINE.len()..]);
    let (mut rows, mut cells, mut count) = (Vec::new(), Vec::new(), 0);
    // Names come again and again, as the ends of links do, and each is kept once.
    let mut known = HashMap::with_hasher(RandomState::default());
    for (mut rest, number) in text.split_terminator('\n').zip(1..) {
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
    Ok(rows)
}
