//! The reader of tables and ESRI grids as it was when saved runs and sweeps stored a file's bytes.
//!
//! Such a store must open with the values that it had, so these rules never change, and nothing else uses them.
//! Its files had been read without an error, so most checks that only refuse a file are left out.

mod delimited;
mod esri;
mod layout;
mod numbers;
mod sheet;
mod workbook;

use super::cell::{is_formula, list_in};
use super::workbook::check_archive;
use super::{AS_TABLE, check_cells, ending, fault, numbered, quoted, text};
use crate::diagnostic::Message;
use crate::value::Value;
use unicode_normalization::UnicodeNormalization;

/// The rows, and their numbers in the file.
pub fn read(file: &str, bytes: &[u8]) -> Result<(Vec<Value>, Vec<u32>), Message> {
    match ending(file).as_str() {
        _ if bytes.starts_with(b"PK\x03\x04") => workbook::read(file, bytes)?.table(),
        "asc" => esri::read(file, &text(file, bytes)?).map(numbered),
        _ => delimited::read(file, &text(file, bytes)?)?.table(),
    }
}

/// The value of a cell that is no number.
fn value(cell: &str) -> Value {
    let needs_apostrophe = |text: &&str| {
        let text = text.trim_start_matches('\'');
        is_formula(text) || numbers::is_number(text.trim()) || truth_or_list(text.trim()).is_some()
    };
    truth_or_list(cell).unwrap_or_else(|| {
        let text = cell.strip_prefix('\'').filter(needs_apostrophe).unwrap_or(cell);
        text.replace('\u{a0}', " ").nfc().collect::<String>().as_str().into()
    })
}

fn truth_or_list(cell: &str) -> Option<Value> {
    if cell.eq_ignore_ascii_case("true") || ["WAHR", "VRAI", "VERDADERO", "VERO"].contains(&cell) {
        Some(true.into())
    } else if cell.eq_ignore_ascii_case("false") || ["FALSCH", "FAUX", "FALSO"].contains(&cell) {
        Some(false.into())
    } else {
        list_in(cell)
    }
}
