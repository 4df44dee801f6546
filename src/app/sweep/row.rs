//! Rows of a sweep's CSV.
//!
//! Text that would pass for a number or a truth value stands in quotes. To a reader of CSV that is the same
//! cell, but the summary can tell it from the real thing. The `csv` crate has no say over one cell's quotes.

use super::axis::Level;
use crate::Value;
use crate::app::files::csv_cell;
use crate::data::{is_formula, list_in, spelled_cell};

/// A cell, as it stands in the file.
#[derive(Clone, Default)]
pub(super) struct Cell(String);

impl Cell {
    /// A sweep that an older Starling began goes on spelling its cells as it did.
    pub fn of(value: &Value, is_exact: bool) -> Cell {
        match value {
            _ if !is_exact => Cell::new(&csv_cell(value), matches!(value, Value::Text(_))),
            Value::Text(text) if needs_apostrophe(text) => Cell::plain(format!("'{}", &**text)),
            Value::Text(text) => Cell::new(text, true),
            _ => Cell::plain(spelled_cell(value)),
        }
    }

    pub fn level(level: &Level, is_exact: bool) -> Cell {
        level.value().map_or_else(|| Cell::plain(level), |value| Cell::of(&value, is_exact))
    }

    pub fn text(text: &str) -> Cell {
        if needs_apostrophe(text) { Cell::plain(format!("'{text}")) } else { Cell::plain(text) }
    }

    pub fn plain(content: impl ToString) -> Cell {
        Cell::new(&content.to_string(), false)
    }

    fn new(content: &str, is_text: bool) -> Cell {
        let is_disguised = is_text && (content.parse::<f64>().is_ok() || content.parse::<bool>().is_ok());
        if is_disguised || content.contains([',', '"', '\r', '\n']) {
            Cell(format!("\"{}\"", content.replace('"', "\"\"")))
        } else {
            Cell(content.to_owned())
        }
    }
}

/// Whether text would pass for a formula or a list, or for such text that has its apostrophe.
fn needs_apostrophe(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    is_formula(bare) || list_in(bare).is_some()
}

/// The value that a cell was made of. It still has its quotes on.
fn value_of(cell: &str) -> Value {
    let quoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let content = quoted.map_or_else(|| cell.to_owned(), |inside| inside.replace("\"\"", "\""));
    let number = cell.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from);
    let text = content.strip_prefix('\'').filter(|text| needs_apostrophe(text)).unwrap_or(&content);
    let truth = || cell.parse::<bool>().ok().map(Value::from);
    number.or_else(truth).or_else(|| list_in(&content)).unwrap_or_else(|| text.into())
}

/// The columns of a whole CSV, each with its heading first.
pub(crate) fn read_columns(csv: &[u8]) -> Vec<Vec<Value>> {
    let mut columns = Vec::new();
    for row in csv.strip_suffix(b"\n").unwrap_or(csv).split(outside_quotes(b'\n')) {
        for (place, cell) in row.split(outside_quotes(b',')).enumerate() {
            columns.resize_with(columns.len().max(place + 1), Vec::new);
            columns[place].push(value_of(&String::from_utf8_lossy(cell)));
        }
    }
    columns
}

pub(super) fn append_row<'a>(bytes: &mut Vec<u8>, cells: impl IntoIterator<Item = &'a Cell>) {
    let cells: Vec<&str> = cells.into_iter().map(|cell| cell.0.as_str()).collect();
    bytes.extend(cells.join(",").bytes());
    bytes.push(b'\n');
}

/// The cells of the last row, with their quotes still on.
pub(super) fn last_row(rows: &[u8]) -> impl Iterator<Item = &str> {
    let rows = rows.strip_suffix(b"\n").unwrap_or(rows);
    let row = rows.rsplit(outside_quotes(b'\n')).next().unwrap_or_default();
    cells(row)
}

/// The same for every row.
pub(super) fn rows(rows: &[u8]) -> impl Iterator<Item = impl Iterator<Item = &str>> {
    rows.split(outside_quotes(b'\n')).map(cells)
}

fn cells(row: &[u8]) -> impl Iterator<Item = &str> {
    row.split(outside_quotes(b',')).map(|cell| str::from_utf8(cell).unwrap_or_default())
}

/// Finds a separator in bytes that it is shown one by one, from either end.
fn outside_quotes(separator: u8) -> impl FnMut(&u8) -> bool {
    let mut is_quoted = false;
    move |&byte| {
        is_quoted ^= byte == b'"';
        byte == separator && !is_quoted
    }
}

/// The rows as any reader of CSV sees them.
pub(super) fn parsed(rows: &[u8]) -> impl Iterator<Item = csv::StringRecord> {
    csv::ReaderBuilder::new().has_headers(false).from_reader(rows).into_records().flatten()
}
