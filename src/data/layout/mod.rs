//! Which rows and columns of a sheet hold its table or its grid.
//!
//! Only titles, comments, notes and labels are passed over, and in a table what is empty. A row that may be data
//! is kept, or else it is an error.

mod grid;
mod search;
mod titles;

use super::cell::is_missing;
use super::file::{fault, quoted};
use super::numbers::{self, Decimal, is_number};
use super::sheet::{Row, Sheet};
use crate::diagnostic::Message;
pub use search::{find, first_row};

/// Rows that are looked at to tell a table's shape.
pub const SAMPLE: usize = 100;

/// What begins a comment.
pub const MARKS: [char; 2] = ['#', '%'];

/// What Markdown puts round a table that was copied from it.
pub const FENCE: &str = "```";

const TOTALS: [&str; 7] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "合計"];

pub struct Layout<'a> {
    /// A grid has none.
    pub header: Option<Row<'a>>,
    pub body: Vec<Row<'a>>,
    /// There is at least one.
    pub columns: Vec<usize>,
}

/// NumPy and others write the header as a comment.
pub fn heading<'a>(sheet: &Sheet, header: Row<'a>, column: usize) -> &'a str {
    let name = header.cell(column);
    let bare = name.strip_prefix("# ").or(name.strip_prefix('#').filter(|_| sheet.is_spaced()));
    bare.filter(|_| column == 0).unwrap_or(name)
}

pub fn has_numbers(row: Row) -> bool {
    row.cells().any(is_number)
}

fn is_word(cell: &str) -> bool {
    cell.contains(char::is_alphabetic) && !is_missing(cell) && !is_number(cell)
}

fn are_apart(upper: Row, lower: Row) -> bool {
    lower.number > upper.number + 1
}

fn check_width(sheet: &Sheet, row: Row, first: Row, width: usize) -> Result<(), Message> {
    if row.width() > width {
        let (cell, column) = (quoted(row.cell(row.width() - 1)), row.width());
        let cause = format!("{cell} stands in column {column}, but row {} names only {width}", first.number);
        return Err(fault(sheet.file, row.number, cause).hint(match sheet.separator {
            Some(b',') => "name every column, and put a cell that holds a comma in quotes",
            _ => "name every column, and put an empty row under a title",
        }));
    } else if sheet.is_spaced() && row.span < width {
        let cause = format!("this has {} of the {width} cells of row {}", row.span, first.number);
        return Err(fault(sheet.file, row.number, cause)
            .hint("between spaces, write NA for a missing cell, and put `# ` before a title"));
    }
    Ok(())
}

fn table<'a>(sheet: &Sheet, mut body: Vec<Row<'a>>) -> Result<Layout<'a>, Message> {
    let header = body.remove(0);
    if !header.is_lone() {
        let is_rule = |row: &Row| row.cells().all(|cell| cell.trim_matches(['-', ':']).is_empty());
        body.drain(..usize::from(body.first().is_some_and(is_rule)));
        body.truncate(before_notes(sheet, header, &body)?);
    }
    check_total(sheet, &body)?;
    let is_used = |&column: &usize| [header].iter().chain(&body).any(|row| !row.cell(column).is_empty());
    let columns = (0..header.width()).filter(is_used).collect();
    Ok(Layout { header: Some(header), body, columns })
}

/// How many rows stand above any notes: phrases alone in their rows, under an empty one, and begun as `Source:` is.
fn before_notes(sheet: &Sheet, header: Row, body: &[Row]) -> Result<usize, Message> {
    let is_phrase = |row: Row| row.is_lone() && row.filled().all(|cell| cell.contains(' ') && is_word(cell));
    let above = |place: usize| place.checked_sub(1).map_or(header, |place| body[place]);
    let is_set_off = |&place: &usize| {
        are_apart(above(place), body[place]) && (place == 0 || !are_apart(above(place - 1), body[place - 1]))
    };
    let phrases = (0..body.len()).rev().take_while(|&place| is_phrase(body[place]));
    let Some(first) = phrases.filter(is_set_off).last() else { return Ok(body.len()) };
    let phrase = body[first].filled().next().unwrap_or_default();
    if phrase.split(' ').take(2).any(|word| word.ends_with(':')) {
        return Ok(first);
    }
    Err(fault(
        sheet.file,
        body[first].number,
        format!("{} may be a note or a row of the table", quoted(phrase)),
    )
    .hint("begin a note with `Note:`, or else remove the empty row above it"))
}

/// A last row that is labelled as a total, and that a column adds up to, would become an agent.
fn check_total(sheet: &Sheet, body: &[Row]) -> Result<(), Message> {
    let [others @ .., last] = body else { return Ok(()) };
    let label = last.filled().next().unwrap_or_default();
    let adds_up = |column: usize, mark: Decimal| {
        let number = |row: &Row| numbers::read(row.cell(column), mark);
        let sum: f64 = others.iter().filter_map(number).sum();
        // Each may have been rounded to be shown.
        number(last).is_some_and(|total| total != 0.0 && (total - sum).abs() <= 0.01 * total.abs())
    };
    if TOTALS.contains(&label.trim_end_matches(':').to_lowercase().as_str())
        && (0..last.width()).any(|column| adds_up(column, Decimal::Point) || adds_up(column, Decimal::Comma))
    {
        return Err(fault(
            sheet.file,
            last.number,
            format!("{} looks like the total of the rows above", quoted(label)),
        )
        .hint("remove the row, or if it is one like the others, move it up"));
    }
    Ok(())
}
