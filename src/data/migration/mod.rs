//! The reader of tables and ESRI grids as it was when saved runs and sweeps stored a file's bytes.
//!
//! Such a store must open with the values that it had, so these rules never change, and nothing else uses them.
//! Its files had been read without an error, so most checks that only refuse a file are left out.

mod delimited;
mod esri;
mod layout;
mod numbers;
mod sheet;
mod values;
mod workbook;

use super::file::{AS_TABLE, check_cells, ending, fault, numbered, quoted, text};
use super::workbook::check_archive;
use crate::diagnostic::Message;
use crate::value::Value;

/// The rows, and their numbers in the file.
pub fn read(file: &str, bytes: &[u8]) -> Result<(Vec<Value>, Vec<u32>), Message> {
    match ending(file).as_str() {
        _ if bytes.starts_with(b"PK\x03\x04") => workbook::read(file, bytes)?.table(),
        "asc" => esri::read(file, &text(file, bytes)?).map(numbered),
        _ => delimited::read(file, &text(file, bytes)?)?.table(),
    }
}
