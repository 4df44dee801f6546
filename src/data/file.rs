//! What all readers share: a file's name and text, the limits on its size, and how an error names a row.

use crate::diagnostic::Message;
use crate::limits::{DATA_BYTES, LIST_ITEMS, spelled};
use crate::value::Value;
use std::borrow::Cow;
use std::fmt;

pub(super) const AS_TABLE: &str = "save the table as .csv or .xlsx, without a password";

/// Endings of text whose cells are never parted by spaces. A pipe has no ending.
pub(super) const SEPARATED: [&str; 4] = ["csv", "tsv", "tab", ""];

/// Endings of text whose cells may be, as those of edge lists mostly are.
pub(super) const SPACED: [&str; 8] = ["txt", "dat", "edgelist", "edges", "edge", "el", "ncol", "links"];

/// A file's name without its folders, on any system.
pub fn last_name(file: &str) -> &str {
    file.rsplit(['/', '\\']).next().unwrap_or(file)
}

pub(super) fn ending(file: &str) -> String {
    last_name(file).rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_ascii_lowercase())
}

pub(super) fn numbered(rows: Vec<Value>) -> (Vec<Value>, Vec<u32>) {
    let numbers = (1..=rows.len() as u32).collect();
    (rows, numbers)
}

/// With `\n` for every line break.
pub(super) fn text<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Message> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text =
        text.ok_or_else(|| Message::new(format!("{file} is a binary file, not text")).hint(AS_TABLE))?;
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() })
}

pub fn check_size(file: &str, bytes: usize) -> Result<(), Message> {
    if bytes <= DATA_BYTES {
        return Ok(());
    }
    Err(Message::new(format!(
        "{file} is too large: a data file may have at most {} bytes",
        spelled(DATA_BYTES)
    )))
}

/// Whether so many rows and cells fit in a list.
pub(super) fn check_cells(file: &str, rows: usize, cells: usize) -> Result<(), Message> {
    if rows.saturating_add(cells) <= LIST_ITEMS {
        return Ok(());
    }
    let most = spelled(LIST_ITEMS);
    Err(Message::new(format!("{file} is too large: its cells and rows together may number at most {most}")))
}

pub(super) fn fault(file: &str, row: u32, cause: impl fmt::Display) -> Message {
    Message::new(format!("{file}, row {row}: {cause}"))
}

/// A cell's text, short enough for a message.
pub(super) fn quoted(cell: &str) -> String {
    format!("`{}`", Value::from(cell).shortened(40).replace('\n', " "))
}
