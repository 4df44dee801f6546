//! From the cells of a sheet to rows of values.

use super::sheet::Sheet;
use super::{check_cells, layout, numbers};
use crate::data::cell::{is_formula, list_in};
use crate::diagnostic::Message;
use crate::value::{List, Value};
use unicode_normalization::UnicodeNormalization;

impl Sheet<'_> {
    /// The table's rows, all as wide as the first, and their numbers in the file.
    pub fn table(&self) -> Result<(Vec<Value>, Vec<u32>), Message> {
        let layout = layout::find(self)?;
        let rows = || layout.rows.iter().map(|&place| self.row(place));
        check_cells(self.file, layout.rows.len(), layout.rows.len().saturating_mul(layout.columns.len()))?;
        let marks = numbers::marks(self, rows(), &layout.columns)?;
        let mut table = Vec::with_capacity(layout.rows.len());
        for row in rows() {
            let cell = |(&column, &mark): (&usize, &numbers::Decimal)| {
                let cell = row.cell(column);
                let cell = if table.is_empty() && column == 0 { layout::uncommented(cell) } else { cell };
                numbers::read(cell, mark).map_or_else(|| value(cell), Value::from)
            };
            let cells = layout.columns.iter().zip(&marks).map(cell).collect();
            table.push(Value::List(List::new(cells)?));
        }
        Ok((table, rows().map(|row| row.number).collect()))
    }
}

/// The value of a cell that is no number.
pub(super) fn value(cell: &str) -> Value {
    let needs_apostrophe = |text: &&str| {
        let text = text.trim_start_matches('\'');
        is_formula(text) || numbers::is_number(text.trim()) || truth_or_list(text.trim()).is_some()
    };
    truth_or_list(cell).unwrap_or_else(|| {
        let text = cell.strip_prefix('\'').filter(needs_apostrophe).unwrap_or(cell);
        text.replace('\u{a0}', " ").nfc().collect::<String>().as_str().into()
    })
}

fn truth_or_list(cell: &str) -> Option<Value> {
    if cell.eq_ignore_ascii_case("true") || ["WAHR", "VRAI", "VERDADERO", "VERO"].contains(&cell) {
        Some(true.into())
    } else if cell.eq_ignore_ascii_case("false") || ["FALSCH", "FAUX", "FALSO"].contains(&cell) {
        Some(false.into())
    } else {
        list_in(cell)
    }
}
