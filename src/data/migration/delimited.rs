//! Text with a row on each line: CSV and its relatives.

use super::layout::SAMPLE;
use super::numbers::{self, Decimal};
use super::sheet::{Sheet, trimmed};
use super::{ending, fault};
use crate::diagnostic::Message;
use crate::limits::LIST_ITEMS;
use std::collections::BTreeMap;

/// Of those that fit a file equally well, the last wins: commas also stand in numbers and sentences.
const SEPARATORS: [u8; 4] = *b",|;\t";

/// Between the cells of a single column, since no text holds it.
const NO_SEPARATOR: u8 = 0;

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
}

pub fn read<'a>(file: &'a str, text: &str) -> Result<Sheet<'a>, Message> {
    // Excel takes a first line such as `sep=;` for an order.
    let (first_line, rest) = text.split_at(text.find('\n').unwrap_or(0));
    let (separator, text) = match first_line.trim_matches('"').strip_prefix("sep=").map(str::as_bytes) {
        Some(&[separator]) => (separator, rest),
        _ => (separator_of(file, text), text),
    };
    let mut sheet = Sheet::new(file, Some(separator));
    let (mut reader, mut record) = (reader(text, separator), csv::StringRecord::new());
    let (mut start, mut row) = (0, 0);
    while reader.read_record(&mut record).map_err(|error| fault(file, row + 1, error))? {
        let end = reader.position().byte() as usize;
        let lines = text[start..end].trim_start_matches('\n');
        // Rows count as in a spreadsheet: the empty ones too, and once for a cell of several lines.
        row += (end - start - lines.len()) as u32 + 1;
        start = end;
        let cells = record.iter().filter(|cell| separator != b' ' || !cell.is_empty());
        for (column, cell) in cells.take(LIST_ITEMS).enumerate() {
            sheet.put(row, column, unquoted(cell))?;
        }
    }
    Ok(sheet)
}

/// The reader leaves the quotes on a cell that has a space before them.
fn unquoted(cell: &str) -> &str {
    let inside = || trimmed(cell).strip_prefix('"')?.strip_suffix('"');
    if cell.starts_with(' ') { inside().unwrap_or(cell) } else { cell }
}

/// The one that cuts the most rows into the same number of cells.
fn separator_of(file: &str, text: &str) -> u8 {
    let sample = |separator: u8| {
        let records = reader(text, separator).into_records().map_while(Result::ok);
        let is_blank = |record: &csv::StringRecord| record.len() == 1 && trimmed(&record[0]).is_empty();
        records.filter(move |record| !is_blank(record) && !record[0].starts_with("# ")).take(SAMPLE)
    };
    let fit = |separator: u8| {
        let mut rows_by_width = BTreeMap::new();
        sample(separator).for_each(|record| *rows_by_width.entry(record.len()).or_insert(0) += 1);
        let uncut = rows_by_width.remove(&1).unwrap_or(0);
        let is_first_cut = sample(separator).next().is_some_and(|record| record.len() > 1);
        // A sign in a few cells of a single column separates nothing.
        rows_by_width.into_values().max().filter(|&rows| is_first_cut || 3 * rows > uncut).unwrap_or(0)
    };
    let is_column_of_numbers = || {
        let mut lines = text.lines().map(trimmed).filter(|line| !line.is_empty()).take(SAMPLE);
        lines.next().is_some_and(|name| !name.contains(','))
            && lines.all(|line| numbers::read(line, Decimal::Comma).is_some())
    };
    match SEPARATORS.into_iter().map(|separator| (fit(separator), separator)).max_by_key(|(fit, _)| *fit) {
        Some((1.., b',')) if is_column_of_numbers() => b';',
        Some((1.., separator)) => separator,
        _ if ending(file) == "txt" => b' ',
        _ => NO_SEPARATOR,
    }
}
