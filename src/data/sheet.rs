//! The cells of a table's file, still as text.

use super::file::{check_cells, fault};
use crate::diagnostic::Message;
use crate::limits::{DATA_BYTES, TEXT_BYTES, spelled};

/// The separator of cells that any run of spaces and tabs parts.
pub const SPACES: u8 = b' ';

/// What a file says that a cell is. Only a workbook says anything.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Unknown,
    /// It is spelled as Rust does.
    Number,
    Text,
}

/// The rows that hold anything, each without the empty cells at its end.
pub struct Sheet<'a> {
    pub file: &'a str,
    /// What stood between the cells. A workbook has none.
    pub separator: Option<u8>,
    /// The numbers of the rows that have cells, but only empty ones. A blank line is no such row.
    pub empty_rows: Vec<u32>,
    text: String,
    /// Where in `text` each cell starts, and where the last ends.
    bounds: Vec<u32>,
    /// By the places of `bounds`, or empty if all are unknown.
    kinds: Vec<Kind>,
    rows: Vec<Line>,
}

#[derive(Clone, Copy)]
struct Line {
    number: u32,
    /// The place of its first cell in `bounds`.
    first: u32,
    span: u32,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub number: u32,
    /// How many cells the file gives it, with the empty ones at its end.
    pub span: usize,
    text: &'a str,
    bounds: &'a [u32],
    kinds: &'a [Kind],
}

impl<'a> Row<'a> {
    pub fn empty(number: u32) -> Row<'a> {
        Row { number, span: 0, text: "", bounds: &[0], kinds: &[] }
    }

    /// Up to the last cell that holds anything.
    pub fn width(self) -> usize {
        self.bounds.len() - 1
    }

    pub fn cell(self, column: usize) -> &'a str {
        self.bounds.get(column..column + 2).map_or("", |ends| &self.text[ends[0] as usize..ends[1] as usize])
    }

    pub fn kind(self, column: usize) -> Kind {
        self.kinds.get(column).copied().unwrap_or(Kind::Unknown)
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(move |column| self.cell(column))
    }

    pub fn filled(self) -> impl Iterator<Item = &'a str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// Whether just one cell holds anything.
    pub fn is_lone(self) -> bool {
        self.filled().nth(1).is_none()
    }
}

pub fn trimmed(cell: &str) -> &str {
    let ends = [cell.as_bytes().first(), cell.as_bytes().last()];
    if ends.iter().flatten().all(|byte| byte.is_ascii_graphic()) {
        return cell;
    }
    cell.trim_matches(|each: char| each.is_whitespace() || matches!(each, '\u{200b}' | '\u{feff}'))
}

impl<'a> Sheet<'a> {
    pub fn new(file: &'a str, separator: Option<u8>) -> Sheet<'a> {
        let (empty_rows, kinds, rows) = Default::default();
        Sheet { file, separator, empty_rows, text: String::new(), bounds: vec![0], kinds, rows }
    }

    /// Cells must come in the order of reading.
    pub fn put(&mut self, row: u32, column: usize, cell: &str, kind: Kind) -> Result<(), Message> {
        let cell = trimmed(cell);
        if cell.is_empty() {
            return Ok(());
        }
        let is_behind = self.rows.last().is_some_and(|latest| latest.number > row);
        if self.rows.last().is_none_or(|latest| latest.number != row) {
            self.rows.push(Line { number: row, first: self.bounds.len() as u32 - 1, span: 0 });
        }
        let place = (self.rows[self.rows.len() - 1].first as usize).saturating_add(column);
        check_cells(self.file, self.rows.len(), place.saturating_add(1))?;
        if is_behind || place + 1 < self.bounds.len() {
            return Err(fault(self.file, row, "the cells are out of order, so the file is damaged"));
        } else if cell.len() > TEXT_BYTES {
            let cause = format!("a cell may hold at most {} bytes", spelled(TEXT_BYTES));
            return Err(fault(self.file, row, cause));
        } else if self.text.len() + cell.len() > DATA_BYTES {
            let cause = format!("all cells together may hold at most {} bytes", spelled(DATA_BYTES));
            return Err(fault(self.file, row, cause));
        }
        self.bounds.resize(place + 1, self.text.len() as u32);
        self.text.push_str(cell);
        self.bounds.push(self.text.len() as u32);
        if self.separator.is_none() {
            self.kinds.resize(place, Kind::Unknown);
            self.kinds.push(kind);
        }
        Ok(())
    }

    /// Notes how many cells a line of text had, once they have been put.
    pub fn end_line(&mut self, row: u32, span: usize) -> Result<(), Message> {
        match self.rows.last_mut().filter(|latest| latest.number == row) {
            Some(latest) => latest.span = span as u32,
            None => self.empty_rows.push(row),
        }
        check_cells(self.file, self.empty_rows.len(), 0)
    }

    /// Notes how far a workbook's cells reach. All its rows are as wide, as they are when it is saved as CSV.
    pub fn end_workbook(&mut self, height: u32, width: usize) -> Result<(), Message> {
        check_cells(self.file, height as usize, width)?;
        self.rows.iter_mut().for_each(|row| row.span = width as u32);
        let is_empty = |number: &u32| self.rows.binary_search_by_key(number, |row| row.number).is_err();
        self.empty_rows = (1..=height).filter(is_empty).collect();
        Ok(())
    }

    pub fn is_spaced(&self) -> bool {
        self.separator == Some(SPACES)
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.rows.iter().enumerate().map(|(place, line)| {
            let last = self.rows.get(place + 1).map_or(self.bounds.len() - 1, |next| next.first as usize);
            let cells = line.first as usize..last;
            Row {
                number: line.number,
                span: line.span as usize,
                text: &self.text,
                bounds: &self.bounds[cells.start..=cells.end],
                kinds: self.kinds.get(cells).unwrap_or_default(),
            }
        })
    }
}
