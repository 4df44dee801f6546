//! Decides whether a sheet holds a table or a grid, and where that begins.

use super::grid::grid;
use super::titles::Rows;
use super::{Layout, check_width, has_numbers, table};
use crate::data::cell::is_missing;
use crate::data::numbers::is_number;
use crate::data::sheet::{Kind, Row, Sheet};
use crate::diagnostic::Message;

pub fn find<'a>(sheet: &'a Sheet) -> Result<Layout<'a>, Message> {
    let Rows { title, rows } = Rows::of(sheet)?;
    let Some(&first) = rows.first() else { return Err(Message::new(format!("{} is empty", sheet.file))) };
    let is_numeric = |row: &Row| {
        row.cells()
            .enumerate()
            .all(|(column, cell)| is_missing(cell) || (row.kind(column) != Kind::Text && is_number(cell)))
    };
    let is_grid = rows.iter().all(is_numeric) && rows.iter().any(|row| has_numbers(*row));
    let width = if is_grid { first.span } else { first.width() };
    rows.iter().try_for_each(|row| check_width(sheet, *row, first, width))?;
    if is_grid { grid(sheet, title, rows, width) } else { table(sheet, rows) }
}

/// The number of the first row below any titles.
pub fn first_row(sheet: &Sheet) -> Result<Option<u32>, Message> {
    Ok(Rows::of(sheet)?.rows.first().map(|row| row.number))
}
