//! The cells of a table's file, still as text.

use super::{check_cells, fault, quoted};
use crate::diagnostic::Message;
use crate::limits::{DATA_BYTES, TEXT_BYTES, spelled};

/// The rows that hold anything, each without the empty cells at its end.
pub struct Sheet<'a> {
    pub file: &'a str,
    /// What stood between the cells, which hints at how numbers are spelled.
    pub separator: Option<u8>,
    text: String,
    /// Where in `text` each cell starts, and where the last ends.
    bounds: Vec<u32>,
    /// Each row's number in the file, and the place of its first cell in `bounds`.
    rows: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub number: u32,
    text: &'a str,
    bounds: &'a [u32],
}

impl<'a> Row<'a> {
    /// Up to the last cell that holds anything.
    pub fn width(self) -> usize {
        self.bounds.len() - 1
    }

    pub fn cell(self, column: usize) -> &'a str {
        self.bounds.get(column..column + 2).map_or("", |ends| &self.text[ends[0] as usize..ends[1] as usize])
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(move |column| self.cell(column))
    }

    pub fn filled(self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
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
        Sheet { file, separator, text: String::new(), bounds: vec![0], rows: Vec::new() }
    }

    /// Cells must come in the order of reading.
    pub fn put(&mut self, row: u32, column: usize, cell: &str) -> Result<(), Message> {
        let cell = trimmed(cell);
        if cell.is_empty() {
            return Ok(());
        }
        if self.rows.last().is_none_or(|&(latest, _)| latest != row) {
            self.rows.push((row, self.bounds.len() as u32 - 1));
        }
        let place = self.rows[self.rows.len() - 1].1 as usize + column;
        check_cells(self.file, self.rows.len(), place + 1)?;
        if place + 1 < self.bounds.len() {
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
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, place: usize) -> Row<'_> {
        let (number, first) = self.rows[place];
        let last = self.rows.get(place + 1).map_or(self.bounds.len() - 1, |next| next.1 as usize);
        Row { number, text: &self.text, bounds: &self.bounds[first as usize..=last] }
    }

    pub fn stray_cell(&self, row: Row, header: Row) -> Message {
        let cause = format!(
            "{} stands in column {}, but row {} names only {}",
            quoted(row.cell(row.width() - 1)),
            row.width(),
            header.number,
            header.width()
        );
        fault(self.file, row.number, cause).hint(match self.separator {
            Some(b',') => "name every column, and put a cell that holds a comma in quotes",
            _ => "name every column",
        })
    }
}
