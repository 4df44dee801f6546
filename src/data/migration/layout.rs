//! Where on a sheet its table lies, between titles above, notes below and empty columns.

use super::numbers::{self, Decimal, is_number};
use super::sheet::{Row, Sheet};
use crate::diagnostic::Message;

/// Rows that are looked at to tell a table's shape.
pub const SAMPLE: usize = 100;

/// What Markdown puts round a table that was copied from it.
const FENCE: &str = "```";

const TOTALS: [&str; 7] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "合計"];

pub struct Layout {
    /// Places on the sheet, the header first.
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
}

pub fn find(sheet: &Sheet) -> Result<Layout, Message> {
    if sheet.len() == 0 {
        return Err(Message::new(format!("{} is empty", sheet.file)));
    }
    let first = header(sheet);
    let header = sheet.row(first);
    let end = if header.filled() > 1 { end(sheet, first) } else { sheet.len() };
    let mut is_used = vec![false; header.width()];
    let mut rows = Vec::with_capacity(end - first);
    for place in first..end {
        let row = sheet.row(place);
        let is_remark = header.filled() > 1 && row.width() == 1 && is_comment(row);
        let is_rule = place == first + 1
            && header.filled() > 1
            && row.cells().all(|cell| cell.trim_matches(['-', ':']).is_empty());
        if place > first && (is_remark || is_rule || row.cell(0) == FENCE) {
            continue;
        } else if row.width() > header.width() {
            return Err(sheet.stray_cell(row, header));
        }
        is_used.iter_mut().zip(row.cells()).for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
        rows.push(place);
    }
    if has_total(sheet, &rows) {
        rows.pop();
    }
    Ok(Layout { rows, columns: (0..is_used.len()).filter(|&column| is_used[column]).collect() })
}

/// NumPy and others write the header as a comment.
pub fn uncommented(name: &str) -> &str {
    name.strip_prefix("# ").unwrap_or(name)
}

fn has_numbers(row: Row) -> bool {
    row.cells().any(is_number)
}

fn is_comment(row: Row) -> bool {
    row.cell(0).starts_with("# ")
}

/// The first row that is as wide as most are, and no title.
fn header(sheet: &Sheet) -> usize {
    let rows: Vec<Row> = (0..sheet.len().min(SAMPLE)).map(|place| sheet.row(place)).collect();
    let is_broad = |row: &Row| row.filled() > 1;
    let mut widths: Vec<usize> =
        rows.iter().filter(|row| is_broad(row) && !is_comment(**row)).map(|row| row.width()).collect();
    widths.sort_unstable();
    let usual = widths.get(widths.len() / 2).copied();
    let is_wide = |row: &Row| usual.is_none_or(|usual| row.width() >= usual);
    let could_name = |place: usize| rows.get(place).is_some_and(|row| is_wide(row) && !has_numbers(*row));
    let has_gap_after =
        |place: usize| rows.get(place + 1).is_some_and(|next| next.number > rows[place].number + 1);

    let is_title = |place: usize| {
        let row = rows[place];
        let is_lone = usual.is_some() && !is_broad(&row);
        let next = rows.get(place + 1).copied();
        if row.cell(0).starts_with(FENCE) {
            true
        } else if is_lone {
            // A first column that holds the rows' own names may have none itself.
            let has_index = row.width() == 2 && usual == Some(2) && next.is_some_and(has_numbers);
            !has_index
        } else if is_comment(row) {
            !is_wide(&row) || could_name(place + 1) || next.is_some_and(is_comment)
        } else {
            // Such as `Year,2020`. Names must follow, or else this is a header that lacks one.
            let names = (place + 1..rows.len()).find(|&later| could_name(later));
            names.is_some_and(|names| {
                let is_set_off = has_gap_after(names - 1) && !has_gap_after(names);
                let heads_numbers = rows.get(names + 1).is_some_and(|row| has_numbers(*row));
                if is_wide(&row) {
                    names == place + 1 && is_set_off && heads_numbers
                } else {
                    !rows[place..names].iter().any(is_wide) && (is_set_off || heads_numbers)
                }
            })
        }
    };
    (0..rows.len()).find(|&place| !is_title(place)).unwrap_or(0)
}

/// Before any notes: sentences alone in their rows, under an empty one.
fn end(sheet: &Sheet, header: usize) -> usize {
    let is_note = |place: &usize| {
        let row = sheet.row(*place);
        row.filled() == 1 && row.cell(row.width() - 1).contains(' ') && !has_numbers(row)
    };
    let has_gap = |place: &usize| sheet.row(*place).number > sheet.row(place - 1).number + 1;
    // Where empty rows lie between all rows, they set nothing off.
    let is_set_off = |place: &usize| has_gap(place) && (place - 1 == header || !has_gap(&(place - 1)));
    (header + 1..sheet.len()).rev().take_while(is_note).filter(is_set_off).last().unwrap_or(sheet.len())
}

/// Whether the last row is labelled as a total, and some column does add up to it.
fn has_total(sheet: &Sheet, rows: &[usize]) -> bool {
    let [_, body @ .., last] = rows else { return false };
    let last = sheet.row(*last);
    let label = last.cells().find(|cell| !cell.is_empty()).unwrap_or_default();
    let adds_up = |column: usize, mark: Decimal| {
        let number = |row: Row| numbers::read(row.cell(column), mark);
        let sum: f64 = body.iter().filter_map(|&place| number(sheet.row(place))).sum();
        // Each may have been rounded to be shown.
        number(last).is_some_and(|total| (total - sum).abs() <= 0.01 * total.abs())
    };
    TOTALS.contains(&label.trim_end_matches(':').to_lowercase().as_str())
        && (0..last.width()).any(|column| adds_up(column, Decimal::Point) || adds_up(column, Decimal::Comma))
}
