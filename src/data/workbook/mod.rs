//! The first sheet that a workbook shows, from Excel or from LibreOffice.

mod archive;
mod merged;
mod ods;
#[cfg(test)]
mod tests;
mod xlsx;

pub use archive::check_archive;

use super::sheet::{Kind, Sheet};
use super::{AS_TABLE, fault, quoted};
use crate::diagnostic::Message;
use std::fmt::Display;

/// A sheet with its name and its merged cells.
struct Page<'a> {
    name: String,
    sheet: Sheet<'a>,
    merged: Vec<merged::Area>,
    /// How many rows and columns its cells reach over.
    extent: (u32, usize),
}

impl<'a> Page<'a> {
    fn new(file: &'a str, name: String) -> Page<'a> {
        Page { name, sheet: Sheet::new(file, None), merged: Vec::new(), extent: (0, 0) }
    }

    fn put(&mut self, row: u32, column: usize, cell: &str, kind: Kind) -> Result<(), Message> {
        self.extent = (self.extent.0.max(row), self.extent.1.max(column.saturating_add(1)));
        self.sheet.put(row, column, cell, kind)
    }

    /// Whether it has no row of several cells, and mostly phrases.
    fn may_be_notes(&self) -> bool {
        let rows = self.sheet.rows();
        let phrases = rows.clone().filter(|row| row.cells().any(|cell| cell.contains(' '))).count();
        rows.clone().all(|row| row.is_lone()) && 2 * phrases >= rows.count()
    }

    fn into_sheet(self) -> Result<Sheet<'a>, Message> {
        let Page { sheet, merged, extent, .. } = self;
        let mut sheet = if merged.is_empty() { sheet } else { merged::spread(&sheet, merged)? };
        let width = sheet.rows().map(|row| row.width()).fold(extent.1, usize::max);
        sheet.end_workbook(extent.0, width)?;
        Ok(sheet)
    }
}

pub fn read<'a>(file: &'a str, bytes: &[u8]) -> Result<Sheet<'a>, Message> {
    let archive = check_archive(file, bytes)?;
    let shown = |place: usize| {
        if archive.is_open_document {
            ods::page(file, bytes, place)
        } else {
            xlsx::page(file, bytes, place, archive.wants_calculation)
        }
    };
    let first = shown(0)?.ok_or_else(|| damaged(file, "it shows no sheet"))?;
    // Notes cannot be told from one column of addresses, so neither sheet is chosen.
    if first.may_be_notes()
        && let Ok(Some(second)) = shown(1)
        && !second.may_be_notes()
    {
        let (first, second) = (quoted(&first.name), quoted(&second.name));
        return Err(Message::new(format!(
            "{file}: the sheet {first} looks like notes on the table in {second}"
        ))
        .hint("hide or remove the sheet that is not meant"));
    }
    first.into_sheet()
}

fn damaged(file: &str, cause: impl Display) -> Message {
    Message::new(format!("{file} is no .xlsx or .ods workbook, or is damaged: {cause}")).hint(AS_TABLE)
}

fn uncalculated(file: &str, row: u32) -> Message {
    fault(file, row, "a formula here has never been worked out")
        .hint("open the workbook in a spreadsheet, have it calculate all formulas, and save it")
}

/// A time of day or a duration.
fn clock(seconds: f64) -> String {
    let sign = if seconds.round() < 0.0 { "-" } else { "" };
    let seconds = seconds.abs().round() as u64;
    format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
