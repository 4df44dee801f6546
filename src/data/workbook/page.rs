//! A sheet while it is being read, and the errors that both formats share.

use super::merged;
use crate::data::file::{AS_TABLE, fault};
use crate::data::sheet::{Kind, Sheet};
use crate::diagnostic::Message;
use std::fmt::Display;

/// A sheet with its name and its merged cells.
pub(super) struct Page<'a> {
    pub name: String,
    pub sheet: Sheet<'a>,
    pub merged: Vec<merged::Area>,
    /// How many rows and columns its cells reach over.
    pub extent: (u32, usize),
}

impl<'a> Page<'a> {
    pub fn new(file: &'a str, name: String) -> Page<'a> {
        Page { name, sheet: Sheet::new(file, None), merged: Vec::new(), extent: (0, 0) }
    }

    pub fn put(&mut self, row: u32, column: usize, cell: &str, kind: Kind) -> Result<(), Message> {
        self.extent = (self.extent.0.max(row), self.extent.1.max(column.saturating_add(1)));
        self.sheet.put(row, column, cell, kind)
    }

    /// Whether it has no row of several cells, and mostly phrases.
    pub fn may_be_notes(&self) -> bool {
        let rows = self.sheet.rows();
        let phrases = rows.clone().filter(|row| row.cells().any(|cell| cell.contains(' '))).count();
        rows.clone().all(|row| row.is_lone()) && 2 * phrases >= rows.count()
    }

    pub fn into_sheet(self) -> Result<Sheet<'a>, Message> {
        let Page { sheet, merged, extent, .. } = self;
        let mut sheet = if merged.is_empty() { sheet } else { merged::spread(&sheet, merged)? };
        let width = sheet.rows().map(|row| row.width()).fold(extent.1, usize::max);
        sheet.end_workbook(extent.0, width)?;
        Ok(sheet)
    }
}

pub(super) fn damaged(file: &str, cause: impl Display) -> Message {
    Message::new(format!("{file} is no .xlsx or .ods workbook, or is damaged: {cause}")).hint(AS_TABLE)
}

pub(super) fn uncalculated(file: &str, row: u32) -> Message {
    fault(file, row, "a formula here has never been worked out")
        .hint("open the workbook in a spreadsheet, have it calculate all formulas, and save it")
}

/// A time of day or a duration.
pub(super) fn clock(seconds: f64) -> String {
    let sign = if seconds.round() < 0.0 { "-" } else { "" };
    let seconds = seconds.abs().round() as u64;
    format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
