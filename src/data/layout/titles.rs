//! The comments and titles of a sheet, which hold no data.

use super::{FENCE, MARKS, SAMPLE, are_apart, has_numbers, heading, is_word};
use crate::data::file::{fault, quoted};
use crate::data::numbers::is_number;
use crate::data::sheet::{Row, Sheet};
use crate::diagnostic::Message;

/// The rows of a sheet without its comments and titles.
pub struct Rows<'a> {
    /// The last of the titles.
    pub title: Option<Row<'a>>,
    pub rows: Vec<Row<'a>>,
}

impl<'a> Rows<'a> {
    pub fn of(sheet: &'a Sheet) -> Result<Rows<'a>, Message> {
        let all = || sheet.rows().filter(|row| !row.cell(0).starts_with(FENCE));
        let plain = all().filter(|row| !is_marked(row)).take(SAMPLE);
        let mut widths: Vec<usize> = plain.filter(|row| !row.is_lone()).map(Row::width).collect();
        widths.sort_unstable();
        let usual = widths.get(widths.len() / 2).copied().unwrap_or(1);

        let mut rows: Vec<Row> = all().collect();
        let leading = rows.iter().take_while(|row| is_marked(row)).count();
        let has_header = leading > 0 && is_commented_header(sheet, &rows[leading - 1..], usual);
        let has_only_marks = leading == rows.len();
        let mut places = 1..;
        rows.retain(|row| {
            let place = places.next().unwrap_or_default();
            if !is_marked(row) {
                return true;
            }
            // In a row that is like the others, `# 5` or `% sick` may be a cell.
            let may_be_data =
                place > leading && !sheet.is_spaced() && (row.width() == usual || has_numbers(*row));
            let is_kept = may_be_data || (has_header && place == leading) || has_only_marks;
            is_kept || !is_comment(sheet, *row, usual, place <= leading)
        });
        let titles = titles(sheet, &rows[..rows.len().min(SAMPLE)], usual)?;
        let title = rows.drain(..titles).next_back();
        rows.iter().try_for_each(|row| check_spacing(sheet, *row, usual))?;
        Ok(Rows { title, rows })
    }
}

/// Whether a row that begins with a mark is a comment. `#ff0000` and `#id` may begin a row too.
fn is_comment(sheet: &Sheet, row: Row, usual: usize, is_leading: bool) -> bool {
    let first = row.cell(0);
    let is_apart = first.trim_start_matches(MARKS).starts_with(' ');
    let is_prose =
        first.contains(' ') || first.trim_matches(MARKS).is_empty() || sheet.is_spaced() || is_leading;
    let is_ragged = if row.is_lone() { usual > 1 } else { row.width() != usual && sheet.is_spaced() };
    is_apart || (is_prose && is_ragged) || (is_leading && sheet.is_spaced() && !has_numbers(row))
}

/// Whether the first of some rows, which begins as a comment does, names the columns of the others.
fn is_commented_header(sheet: &Sheet, rows: &[Row], usual: usize) -> bool {
    let [comment, next, later @ ..] = rows else { return false };
    let fits =
        (usual..=usual.max(next.span)).contains(&comment.width()) && (usual == 1 || !comment.is_lone());
    let has_number = has_numbers(*comment) || is_number(comment.cell(0).trim_start_matches(MARKS).trim());
    let heads_text = || {
        let are_names = (0..comment.width()).all(|column| !heading(sheet, *comment, column).contains(' '));
        are_names && usual > 1 && !sheet.is_spaced() && !later.first().is_some_and(|row| has_numbers(*row))
    };
    // Between spaces, `%` only ever begins a comment. Elsewhere it may begin a name, such as `% sick`.
    let is_name = comment.cell(0).starts_with('#') || !sheet.is_spaced();
    fits && is_name && !has_number && (has_numbers(*next) || heads_text())
}

/// How many of the first rows are titles: words that are alone in their rows, or that an empty row sets off.
fn titles(sheet: &Sheet, rows: &[Row], usual: usize) -> Result<usize, Message> {
    let begins_with_word = |row: &Row| row.filled().next().is_some_and(is_word);
    let heads_numbers = |place: usize| {
        !has_numbers(rows[place]) && rows.get(place + 1).is_some_and(|next| has_numbers(*next))
    };
    let is_odd =
        |row: &Row| row.is_lone() || row.width() < usual || (sheet.is_spaced() && row.width() > usual);
    let odd = rows.iter().take_while(|row| begins_with_word(row) && is_odd(row)).count();
    // Such as `Year,2020`. Names must follow, and what stands above them must be no table of its own.
    let is_block = |&end: &usize| {
        let has_names = rows[end].filled().take(2).all(is_word)
            && (!is_odd(&rows[end])
                || (usual == 1 && heads_numbers(end) && rows[end + 1..].iter().all(|row| has_numbers(*row))));
        let is_table =
            (0..end - 1).any(|place| !rows[place].is_lone() && heads_numbers(place) && !sheet.is_spaced());
        is_set_off(rows, end) && has_names && !is_table
    };
    let block = (1..=odd).take_while(|&end| end < rows.len()).find(is_block);
    // The first column may hold the rows' own names, and have none itself.
    let has_index = |place: usize| usual == 2 && rows[place].width() == 2 && heads_numbers(place);
    let is_title = |&place: &usize| usual > 1 && rows[place].is_lone() && !has_index(place);
    let count = block.unwrap_or_else(|| (0..odd).take_while(is_title).count());
    if block.is_none() && count < rows.len() && !heads_numbers(count) {
        rows[..count].iter().try_for_each(|row| check_spacing(sheet, *row, usual))?;
        // Then these are rather a column of names, in which a few hold a space or a comma.
        if 2 * count > rows.len() {
            return Ok(0);
        }
    }
    Ok(count)
}

fn check_spacing(sheet: &Sheet, row: Row, usual: usize) -> Result<(), Message> {
    if sheet.separator == Some(b'\t')
        && usual > 1
        && row.span == 1
        && row.cell(0).split_whitespace().count() == usual
    {
        let cause = format!("{} has spaces where the other rows have tabs", quoted(row.cell(0)));
        return Err(
            fault(sheet.file, row.number, cause).hint("part all cells with tabs, or put `# ` before a title")
        );
    }
    Ok(())
}

fn is_marked(row: &Row) -> bool {
    row.cell(0).starts_with(MARKS)
}

/// Whether an empty row stands above a row, where none stands below it. Between all rows they set nothing off.
fn is_set_off(rows: &[Row], place: usize) -> bool {
    are_apart(rows[place - 1], rows[place])
        && !rows.get(place + 1).is_some_and(|next| are_apart(rows[place], *next))
}
