//! The first sheet of an Excel workbook.

use super::sheet::Sheet;
use super::{AS_TABLE, check_archive};
use crate::diagnostic::Message;
use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use std::borrow::Cow;
use std::fmt::Display;
use std::io::Cursor;

pub fn read<'a>(file: &'a str, bytes: &[u8]) -> Result<Sheet<'a>, Message> {
    check_archive(file, bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(file, error))?;
    let is_shown = |sheet: &&calamine::Sheet| {
        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
    };
    let names: Vec<String> =
        workbook.sheets_metadata().iter().filter(is_shown).map(|sheet| sheet.name.clone()).collect();
    let first = names.first().ok_or_else(|| damaged(file, "it shows no sheet"))?;
    let mut cells = workbook.worksheet_cells_reader(first).map_err(|error| damaged(file, error))?;
    let mut sheet = Sheet::new(file, None);
    while let Some(cell) = cells.next_cell().map_err(|error| damaged(file, error))? {
        let (row, column) = cell.get_position();
        sheet.put(row.saturating_add(1), column as usize, &text(cell.get_value()))?;
    }
    Ok(sheet)
}

fn damaged(file: &str, cause: impl Display) -> Message {
    Message::new(format!("{file} is no .xlsx workbook, or is damaged: {cause}")).hint(AS_TABLE)
}

fn text<'a>(value: &'a DataRef) -> Cow<'a, str> {
    match value {
        DataRef::Int(number) => number.to_string().into(),
        DataRef::Float(number) if number.fract() == 0.0 => number.to_string().into(),
        // With a fourth decimal the point cannot pass for a mark between thousands.
        DataRef::Float(number) => format!("{number}000").into(),
        DataRef::Bool(truth) => truth.to_string().into(),
        DataRef::SharedString(text) => Cow::Borrowed(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::DateTime(moment) => iso(moment).into(),
        DataRef::Error(error) => error.to_string().into(),
        DataRef::Empty => "".into(),
    }
}

fn iso(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let seconds = (moment.as_f64() * 86_400.0).round() as i64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
