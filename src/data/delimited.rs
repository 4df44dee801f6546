//! Text with a row on each line: CSV and its relatives.

use super::cell::is_missing;
use super::file::{SPACED, ending, fault};
use super::layout::{FENCE, MARKS, SAMPLE};
use super::numbers::{self, Decimal, is_number};
use super::sheet::{Kind, SPACES, Sheet, trimmed};
use crate::diagnostic::Message;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Of those that fit a file equally well, the last wins: commas also stand in numbers and sentences.
const SEPARATORS: [u8; 4] = *b",|;\t";

/// Between the cells of a single column, since no text holds it.
const NO_SEPARATOR: u8 = 0;

const BLANKS: [char; 2] = [' ', '\t'];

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
    if separator == SPACES {
        for (line, row) in text.lines().zip(1..).filter(|(line, _)| !trimmed(line).is_empty()) {
            put_line(&mut sheet, row, spaced_cells(line))?;
        }
        return Ok(sheet);
    }
    let (mut reader, mut record) = (reader(text, separator), csv::StringRecord::new());
    let (mut start, mut row) = (0, 0);
    while reader.read_record(&mut record).map_err(|error| fault(file, row + 1, error))? {
        let end = reader.position().byte() as usize;
        let lines = text[start..end].trim_start_matches('\n');
        // Rows count as in a spreadsheet: the empty ones too, and once for a cell of several lines.
        row += (end - start - lines.len()) as u32 + 1;
        start = end;
        if record.as_slice().contains('\n') && lines.matches('"').count() % 2 == 1 {
            return Err(fault(file, row, "a quote opens a cell here, and none closes it")
                .hint("inside quotes, a quote is written twice"));
        }
        if record.len() > 1 || !trimmed(lines).is_empty() {
            put_line(&mut sheet, row, record.iter().map(unquoted))?;
        }
    }
    Ok(sheet)
}

fn put_line(sheet: &mut Sheet, row: u32, cells: impl Iterator<Item: AsRef<str>>) -> Result<(), Message> {
    let mut span = 0;
    for cell in cells {
        sheet.put(row, span, cell.as_ref(), Kind::Unknown)?;
        span += 1;
    }
    sheet.end_line(row, span)
}

/// The cells between spaces and tabs.
fn spaced_cells(line: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let mut rest = trimmed(line);
    // A comment's mark stays with the word after it.
    let after_marks = rest.trim_start_matches(MARKS).trim_start_matches(BLANKS);
    let mut marks = rest.len() - after_marks.len();
    let mut has_closing_quote = true;
    std::iter::from_fn(move || {
        let text = Some(rest.trim_start_matches(BLANKS)).filter(|text| !text.is_empty())?;
        // Without one, each later quote would be a search to the end of the line.
        if has_closing_quote && text.starts_with('"') {
            let quoted = in_quotes(text);
            has_closing_quote = quoted.is_some();
            if let Some((cell, after)) = quoted {
                rest = after;
                return Some(cell.into());
            }
        }
        if text.starts_with('{') && text.ends_with('}') {
            rest = "";
            return Some(weight_in(text).into());
        }
        let start = std::mem::take(&mut marks);
        let cell;
        (cell, rest) = text.split_at(text[start..].find(BLANKS).map_or(text.len(), |end| start + end));
        Some(if start > 0 { cell.replace('\t', " ").into() } else { cell.into() })
    })
}

/// The cell in the quotes that begin a text, and what follows it.
fn in_quotes(text: &str) -> Option<(String, &str)> {
    let inside = &text[1..];
    let closes = |&end: &usize| inside[end + 1..].chars().next().is_none_or(|next| BLANKS.contains(&next));
    let end = inside.match_indices('"').map(|(end, _)| end).find(closes)?;
    Some((inside[..end].replace("\\\"", "\"").replace("\"\"", "\""), &inside[end + 1..]))
}

/// networkx ends each link with its attributes in braces, which are mostly none or a weight.
fn weight_in(attributes: &str) -> &str {
    let inside = &attributes[1..attributes.len() - 1];
    let weight = inside.strip_prefix("'weight': ").filter(|weight| is_number(weight));
    weight.unwrap_or(if inside.is_empty() { inside } else { attributes })
}

/// The reader leaves the quotes on a cell that has a space before them.
fn unquoted(cell: &str) -> &str {
    let inside = || trimmed(cell).strip_prefix('"')?.strip_suffix('"');
    if cell.starts_with(' ') { inside().unwrap_or(cell) } else { cell }
}

/// The one that cuts the most rows into the same number of cells.
fn separator_of(file: &str, text: &str) -> u8 {
    let is_content = |line: &&str| !trimmed(line).is_empty() && !line.starts_with(FENCE);
    let has_unmarked = text.lines().filter(is_content).any(|line| !line.starts_with(MARKS));
    let is_sampled = |line: &&str| is_content(line) && !(has_unmarked && line.starts_with(MARKS));
    let lines = || text.lines().filter(is_sampled).take(SAMPLE);
    let sample = |separator: u8| {
        let records = reader(text, separator).into_records().map_while(Result::ok);
        records
            .filter(|record| {
                if record.len() == 1 {
                    is_sampled(&&record[0])
                } else {
                    !(has_unmarked && record[0].starts_with(MARKS))
                }
            })
            .take(SAMPLE)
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
        let mut lines = lines().map(trimmed);
        lines.next().is_some_and(|name| !name.contains(','))
            && lines.all(|line| numbers::read(line, Decimal::Comma).is_some())
    };
    // Some of such rows may have been typed with spaces and others with tabs, and their commas are decimal.
    let has_spaced_numbers = || {
        let is_cell = |cell: Cow<str>| {
            (is_number(&cell) && !cell.ends_with(',')) || is_missing(&cell) || cell.starts_with('{')
        };
        let mut widths = lines().map(|line| spaced_cells(line).count());
        let width = widths.next().unwrap_or(0);
        width > 1
            && widths.all(|other| other == width)
            && lines().any(|line| !line.contains('\t'))
            && lines().skip(usize::from(lines().nth(1).is_some())).all(|line| spaced_cells(line).all(is_cell))
    };
    let may_be_spaced = SPACED.contains(&ending(file).as_str());
    match SEPARATORS.into_iter().map(|separator| (fit(separator), separator)).max_by_key(|(fit, _)| *fit) {
        Some((fit, separator))
            if (may_be_spaced || (fit > 0 && separator == b'\t')) && has_spaced_numbers() =>
        {
            SPACES
        }
        Some((1.., b',')) if is_column_of_numbers() => b';',
        Some((1.., separator)) => separator,
        _ if may_be_spaced => SPACES,
        _ => NO_SEPARATOR,
    }
}
