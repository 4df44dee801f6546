//! The first sheet of an Excel workbook.

use super::sheet::Sheet;
use super::{AS_TABLE, fault, quoted};
use crate::diagnostic::Message;
use crate::limits::{UNPACKED_BYTES, spelled};
use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

pub fn read<'a>(file: &'a str, bytes: &[u8]) -> Result<Sheet<'a>, Message> {
    if !unpacks_within_limit(bytes).map_err(|error| damaged(file, error))? {
        let most = spelled(UNPACKED_BYTES);
        return Err(Message::new(format!(
            "{file} is too large: a workbook may unpack to at most {most} bytes"
        )));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(file, error))?;
    let is_shown = |sheet: &&calamine::Sheet| {
        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
    };
    let names: Vec<String> =
        workbook.sheets_metadata().iter().filter(is_shown).map(|sheet| sheet.name.clone()).collect();
    let (first, later) = names.split_first().ok_or_else(|| damaged(file, "it shows no sheet"))?;
    let sheet = sheet_named(file, &mut workbook, first)?;
    // Notes cannot be told from one column of addresses, so neither sheet is chosen.
    if may_be_notes(&sheet)
        && let Some(second) = later.first()
        && sheet_named(file, &mut workbook, second).is_ok_and(|next| !may_be_notes(&next))
    {
        let (first, second) = (quoted(first), quoted(second));
        return Err(Message::new(format!(
            "{file}: the sheet {first} looks like notes on the table in {second}"
        ))
        .hint("hide or remove the sheet that is not meant"));
    }
    Ok(sheet)
}

fn damaged(file: &str, cause: impl Display) -> Message {
    Message::new(format!("{file} is no .xlsx workbook, or is damaged: {cause}")).hint(AS_TABLE)
}

/// Whether it has no row of several cells, and mostly phrases.
fn may_be_notes(sheet: &Sheet) -> bool {
    let rows = || (0..sheet.len()).map(|place| sheet.row(place));
    let phrases = rows().filter(|row| row.cells().any(|cell| cell.contains(' ')));
    rows().all(|row| row.filled() == 1) && 2 * phrases.count() >= sheet.len()
}

fn sheet_named<'a>(
    file: &'a str,
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
) -> Result<Sheet<'a>, Message> {
    // Cell by cell, since a whole range would take memory for all the empty ones too.
    let mut cells = workbook.worksheet_cells_reader(name).map_err(|error| damaged(file, error))?;
    let mut sheet = Sheet::new(file, None);
    while let Some(cell) = cells.next_cell_with_formula().map_err(|error| damaged(file, error))? {
        let (row, column) = (cell.pos.0.saturating_add(1), cell.pos.1 as usize);
        if cell.value == DataRef::Empty && cell.formula.is_some() {
            return Err(fault(file, row, "a formula here has never been worked out")
                .hint("open the workbook in a spreadsheet, and save it"));
        }
        sheet.put(row, column, &text(&cell.value))?;
    }
    Ok(sheet)
}

/// The sizes that an archive states need not be true.
fn unpacks_within_limit(bytes: &[u8]) -> io::Result<bool> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut room = UNPACKED_BYTES as u64 + 1;
    for part in 0..archive.len() {
        room -= io::copy(&mut archive.by_index(part)?.take(room), &mut io::sink())?;
    }
    Ok(room > 0)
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
