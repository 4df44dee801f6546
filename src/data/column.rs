//! The one type of each column, which all its cells decide together.

use super::cell;
use super::file::{fault, quoted};
use super::layout::{self, Layout};
use super::numbers::{self, Decimal, Evidence};
use super::sheet::{Kind, Row, Sheet};
use crate::diagnostic::Message;
use crate::value::Value;
use std::collections::HashMap;

/// Words are strays in a column that has so many numbers for each of them.
const NUMBERS_PER_STRAY: usize = 4;

#[derive(Clone, Copy)]
pub enum Type {
    Numbers(Decimal),
    TruthsOrLists,
    Text,
    /// A variable in our own rows of agents. It may hold any value, and each cell is spelled so as to tell which.
    Mixed,
}

impl Type {
    /// A cell's value, or else the text that it is.
    pub fn value(self, cell: &str, kind: Kind) -> Result<Value, &str> {
        match self {
            Type::Numbers(_) if kind == Kind::Number => {
                cell.parse::<f64>().map(Value::from).map_err(|_| cell)
            }
            Type::Numbers(mark) => numbers::read(cell, mark).map(Value::from).ok_or(""),
            Type::TruthsOrLists => cell::truth_or_list(cell).ok_or(""),
            Type::Text => Err(cell),
            Type::Mixed => {
                let number = numbers::read(cell, Decimal::Point).map(Value::from);
                number.or_else(|| cell::truth_or_list(cell)).ok_or(cell)
            }
        }
    }

    /// A year is a number above numbers, and so is the first link's end in an edge list with no header.
    pub fn heading(self, cell: &str) -> Value {
        let Type::Numbers(mark) = self else { return cell::text(cell) };
        numbers::read(cell, mark).map_or_else(|| cell::text(cell), Value::from)
    }
}

/// How many cells of a sort a column has, and the first of them with its row.
#[derive(Clone, Copy, Default)]
struct Count<'a> {
    cells: usize,
    first: Option<(Row<'a>, &'a str)>,
}

impl<'a> Count<'a> {
    fn add(&mut self, row: Row<'a>, cell: &'a str) {
        self.cells += 1;
        self.first.get_or_insert((row, cell));
    }
}

#[derive(Clone, Default)]
struct Survey<'a> {
    numbers: usize,
    /// All that is neither a number nor missing.
    words: Count<'a>,
    /// Those of the words that are truth values or lists.
    truths_or_lists: usize,
    marks_for_missing: usize,
    spreadsheet_errors: Count<'a>,
    /// A workbook's text cells that look like numbers, and not like codes.
    numbers_as_text: Count<'a>,
    evidence: Evidence<'a>,
    has_leading_zero: bool,
    /// Whether a number has several points, as a large one has where commas are decimal, and an address anywhere.
    has_several_points: bool,
    /// Whether a cell shows that the column's digits are not numbers.
    is_text: bool,
}

impl<'a> Survey<'a> {
    fn add(&mut self, row: Row<'a>, column: usize) {
        let (cell, kind) = (row.cell(column), row.kind(column));
        if kind == Kind::Number {
            self.numbers += 1;
        } else if cell::is_missing(cell) {
            self.marks_for_missing += usize::from(!cell.is_empty());
        } else if kind == Kind::Unknown && self.evidence.add(row.number, cell) {
            self.numbers += 1;
            self.has_leading_zero |= has_leading_zero(cell);
            self.has_several_points |= cell.bytes().filter(|byte| *byte == b'.').count() > 1;
        } else {
            self.words.add(row, cell);
            self.truths_or_lists += usize::from(kind == Kind::Unknown && cell::truth_or_list(cell).is_some());
            if cell::is_spreadsheet_error(cell) {
                self.spreadsheet_errors.add(row, cell);
            } else if kind == Kind::Text && numbers::is_number(cell) && !has_leading_zero(cell) {
                self.numbers_as_text.add(row, cell);
            }
            // Beside `1,2,3`, `1,2` is no number either.
            let is_series =
                cell.contains(',') && cell.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
            let is_marked = cell.strip_prefix('\'').is_some_and(numbers::is_number);
            self.is_text |=
                (kind == Kind::Unknown && (is_series || is_marked)) || numbers::is_long_identifier(cell);
        }
    }

    /// A word among many numbers is a slip, and a word above them is most likely a unit.
    fn check_strays(&self, sheet: &Sheet, first_row: u32) -> Result<(), Message> {
        let Some((row, cell)) = self.words.first.filter(|_| self.numbers > 0 && !self.is_text) else {
            return Ok(());
        };
        if let Some((row, cell)) = self.spreadsheet_errors.first {
            return Err(fault(sheet.file, row.number, format!("{} is a spreadsheet's error", quoted(cell)))
                .hint("fix its formula, or leave the cell empty"));
        } else if self.words.cells == 1
            && self.numbers > 1
            && row.number == first_row
            && !layout::has_numbers(row)
        {
            let cause = format!("{} stands above a column of numbers, in a row that has none", quoted(cell));
            return Err(fault(sheet.file, row.number, cause)
                .hint("correct it, or remove the row if it holds units or a second set of names"));
        } else if self.numbers < NUMBERS_PER_STRAY * self.words.cells && self.numbers_as_text.cells == 0 {
            return Ok(());
        }
        let (row, cell) = self.numbers_as_text.first.unwrap_or((row, cell));
        let as_text = match sheet.separator {
            Some(_) => "put an apostrophe before one of its numbers, as in '12",
            None => "store all its cells as text",
        };
        Err(fault(sheet.file, row.number, format!("{} is text in a column of numbers", quoted(cell)))
            .hint(format!("correct it, or write NA if it is missing; if the column is text, {as_text}")))
    }
}

fn has_leading_zero(cell: &str) -> bool {
    matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// Whether two cells differ only in their leading zeros, and would become one number.
fn has_twin_codes<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut spellings = HashMap::new();
    let mut codes = cells.filter(|cell| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit()));
    codes.any(|code| *spellings.entry(code.trim_start_matches('0')).or_insert(code) != code)
}

/// Whether `--turtles`, `--links` or `--patches` wrote a header.
fn is_ours(header: Row) -> bool {
    let keys: Vec<&str> = header.cells().skip_while(|name| *name == "run").take(4).collect();
    matches!(keys[..], ["step", "who", ..] | ["step", "kind", "end1", "end2"] | ["step", "xcor", "ycor", ..])
}

/// One for each of the layout's columns.
pub fn types(sheet: &Sheet, layout: &Layout, is_text: &dyn Fn(&str) -> bool) -> Result<Vec<Type>, Message> {
    let Layout { header, body, columns } = layout;
    let mut surveys = vec![Survey::default(); columns.len()];
    for row in body {
        surveys.iter_mut().zip(columns).for_each(|(survey, &column)| survey.add(*row, column));
    }
    let cells = |column: usize| body.iter().map(move |row| row.cell(column));
    let is_ours = sheet.separator.is_some() && header.is_some_and(is_ours);
    let mut types = Vec::with_capacity(columns.len());
    for (survey, &column) in surveys.iter().zip(columns) {
        let words = survey.words.cells;
        types.push(if header.is_some_and(|header| is_text(layout::heading(sheet, header, column))) {
            Type::Text
        } else if is_ours && words + survey.marks_for_missing > 0 {
            Type::Mixed
        } else if words == 0 && (survey.numbers > 0 || header.is_none()) {
            if survey.has_leading_zero && has_twin_codes(cells(column)) {
                Type::Text
            } else {
                Type::Numbers(Decimal::Point)
            }
        } else if survey.numbers == 0 && words > 0 && words == survey.truths_or_lists {
            Type::TruthsOrLists
        } else {
            survey.check_strays(sheet, body.first().map_or(0, |row| row.number))?;
            Type::Text
        });
    }

    let pairs = surveys.iter().zip(&types);
    let evidence: Vec<_> = pairs
        .map(|(survey, of)| if let Type::Numbers(_) = of { survey.evidence } else { Evidence::default() })
        .collect();
    let marks = numbers::marks(sheet, &evidence)?;
    for ((of, mark), survey) in types.iter_mut().zip(marks).zip(&surveys) {
        if let Type::Numbers(_) = of {
            *of = if survey.has_several_points && mark == Decimal::Point {
                Type::Text
            } else {
                Type::Numbers(mark)
            };
        }
    }
    Ok(types)
}
