//! Merged cells, whose value a workbook stores only in their top left corner.

use crate::data::file::check_cells;
use crate::data::layout;
use crate::data::sheet::{Kind, Row, Sheet};
use crate::diagnostic::Message;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The numbers of a merged cell's rows, and its columns.
pub type Area = (RangeInclusive<u32>, RangeInclusive<usize>);

/// The same sheet with each merged cell's value in all the empty cells that it covers, but for titles and headings.
pub fn spread<'a>(sheet: &Sheet<'a>, mut areas: Vec<Area>) -> Result<Sheet<'a>, Message> {
    let header = layout::first_row(sheet)?.unwrap_or(0);
    let rows: Vec<Row> = sheet.rows().collect();
    let place = |number: u32| rows.partition_point(|row| row.number < number);
    let (mut cells, mut covered_cells) = (BTreeMap::new(), 0usize);
    // pandas lets an area reach over those below it, which must then come later.
    areas.sort_by_key(|(down, _)| *down.start());
    for (down, across) in areas {
        let covered = rows.get(place(*down.start())..place(down.end().saturating_add(1))).unwrap_or_default();
        let Some(top) = covered.first().filter(|top| top.number == *down.start()) else { continue };
        let corner = (top.cell(*across.start()), top.kind(*across.start()));
        // A note under a table may reach across it, as a title does.
        let is_title = top.number <= header || (top.is_lone() && covered.len() == 1);
        if corner.0.is_empty() || (is_title && corner.1 != Kind::Number) {
            continue;
        }
        let width = across.end().saturating_sub(*across.start()).saturating_add(1);
        covered_cells = covered_cells.saturating_add(covered.len().saturating_mul(width));
        check_cells(sheet.file, 0, covered_cells)?;
        for row in covered {
            cells.extend(across.clone().map(|column| ((row.number, column), corner)));
        }
    }
    for row in &rows {
        let own = row.cells().enumerate().filter(|(_, cell)| !cell.is_empty());
        cells.extend(own.map(|(column, cell)| ((row.number, column), (cell, row.kind(column)))));
    }
    let mut spread = Sheet::new(sheet.file, None);
    cells.into_iter().try_for_each(|((row, column), (cell, kind))| spread.put(row, column, cell, kind))?;
    Ok(spread)
}
