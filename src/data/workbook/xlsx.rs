//! A sheet of an Excel workbook.

use super::page::{Page, clock, damaged, uncalculated};
use crate::data::file::{fault, quoted};
use crate::data::sheet::Kind;
use crate::diagnostic::Message;
use calamine::{DataRef, ExcelDateTime, ExcelDateTimeType, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use std::borrow::Cow;
use std::io::Cursor;

/// The calendar repeats after 400 years, which have so many days.
const CYCLE: f64 = 146_097.0;

/// The sheet at a place among those that are shown.
pub fn page<'a>(
    file: &'a str,
    bytes: &[u8],
    place: usize,
    wants_calculation: bool,
) -> Result<Option<Page<'a>>, Message> {
    let damaged = |error: XlsxError| damaged(file, error);
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let is_shown = |sheet: &&calamine::Sheet| {
        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
    };
    let Some(shown) = workbook.sheets_metadata().iter().filter(is_shown).nth(place) else { return Ok(None) };
    let mut page = Page::new(file, shown.name.clone());
    let is_1904 = workbook.has_1904_epoch();
    for area in workbook.merge_cells_by_sheet_name(&page.name).map_err(damaged)? {
        let rows = area.start.0.saturating_add(1)..=area.end.0.saturating_add(1);
        page.merged.push((rows, area.start.1 as usize..=area.end.1 as usize));
    }
    // Cell by cell, since a whole range would take memory for all the empty ones too.
    let mut cells = workbook.worksheet_cells_reader(&page.name).map_err(damaged)?;
    let (mut row, mut first_formula, mut has_result) = (1, None, false);
    loop {
        let cell = match cells.next_cell_with_formula_metadata() {
            Ok(Some(cell)) => cell,
            Ok(None) => break,
            // calamine knows only the older errors, and does not tell where a newer one such as `#SPILL!` stands.
            Err(XlsxError::CellError(error)) => {
                let cause = format!("a cell in this row or the next holds the error {}", quoted(&error));
                return Err(fault(file, row, cause).hint("fix its formula, or leave the cell empty"));
            }
            Err(error) => return Err(damaged(error)),
        };
        row = cell.pos.0.saturating_add(1);
        if cell.formula.is_some() {
            if cell.value == DataRef::Empty {
                return Err(uncalculated(file, row));
            }
            first_formula.get_or_insert(row);
            has_result |= !matches!(&cell.value, DataRef::Float(0.0))
                && !matches!(&cell.value, DataRef::DateTime(time) if time.as_f64() == 0.0);
        }
        let (text, kind) = text(&cell.value, is_1904);
        page.put(row, cell.pos.1 as usize, &text, kind)?;
    }
    match first_formula {
        // XlsxWriter stores 0 for every formula.
        Some(row) if wants_calculation && !has_result => Err(uncalculated(file, row)),
        _ => Ok(Some(page)),
    }
}

fn text<'a>(value: &'a DataRef, is_1904: bool) -> (Cow<'a, str>, Kind) {
    match value {
        DataRef::Int(number) => (number.to_string().into(), Kind::Number),
        // Adding zero turns -0 into 0.
        DataRef::Float(number) if number.is_finite() => ((number + 0.0).to_string().into(), Kind::Number),
        DataRef::Float(number) => (number.to_string().into(), Kind::Text),
        DataRef::Bool(truth) => (truth.to_string().into(), Kind::Unknown),
        DataRef::SharedString(text) => (Cow::Borrowed(text), Kind::Text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            (text.into(), Kind::Text)
        }
        DataRef::DateTime(moment) => (iso(moment, is_1904).into(), Kind::Text),
        DataRef::Error(error) => (error.to_string().into(), Kind::Text),
        DataRef::Empty => ("".into(), Kind::Unknown),
    }
}

fn iso(moment: &ExcelDateTime, is_1904: bool) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || days.abs() < 1.0 {
        return clock(days * 86_400.0);
    }
    // calamine's calendar begins in 1900, so an earlier date is worked out some cycles later.
    let cycles = if days < 0.0 { (1.0 - days / CYCLE).ceil() } else { 0.0 };
    let days = (days + cycles * CYCLE).min(25.0 * CYCLE);
    let (year, month, day, hour, minute, second, _) =
        ExcelDateTime::new(days, ExcelDateTimeType::DateTime, is_1904).to_ymd_hms_milli();
    let date = format!("{:04}-{month:02}-{day:02}", f64::from(year) - 400.0 * cycles);
    if [hour, minute, second] == [0; 3] { date } else { format!("{date} {hour:02}:{minute:02}:{second:02}") }
}
