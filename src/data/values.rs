//! From the cells of a sheet to rows of values.

use super::column::Type;
use super::file::check_cells;
use super::layout::Layout;
use super::sheet::Sheet;
use super::texts::Texts;
use super::{column, layout};
use crate::diagnostic::Message;
use crate::value::{Budget, List, Value};

/// Cells that become values together.
const BATCH: usize = 512;

impl Sheet<'_> {
    /// The rows as lists of one length, and their numbers in the file. `is_text` names columns that must be text.
    pub fn values(&self, is_text: &dyn Fn(&str) -> bool) -> Result<(Vec<Value>, Vec<u32>), Message> {
        let layout = layout::find(self)?;
        let Layout { header, body, columns } = &layout;
        let height = body.len() + usize::from(header.is_some());
        check_cells(self.file, height, height.saturating_mul(columns.len()))?;
        let types = column::types(self, &layout, is_text)?;
        let mut table = Vec::with_capacity(height);
        if let Some(header) = *header {
            let heading = |(&column, of): (&usize, &Type)| of.heading(layout::heading(self, header, column));
            table.push(Value::List(List::new(columns.iter().zip(&types).map(heading).collect())?));
        }
        let (mut known, mut cells, mut texts) = (Texts::default(), Vec::new(), Vec::new());
        let unpaid = Budget::default();
        for batch in body.chunks(BATCH.div_ceil(columns.len())) {
            for row in batch {
                for (&column, of) in columns.iter().zip(&types) {
                    let value = of.value(row.cell(column), row.kind(column));
                    texts.extend(value.as_ref().err().map(|&text| (cells.len(), text)));
                    cells.push(value.unwrap_or(Value::ZERO));
                }
            }
            known.put(&texts, &mut cells);
            for row in cells.chunks(columns.len()) {
                table.push(Value::List(List::of(row)?));
                // As the whole will be, but while the row is still in the cache.
                unpaid.charge(&table[table.len() - 1]);
            }
            cells.clear();
            texts.clear();
        }
        Ok((table, header.iter().chain(body).map(|row| row.number).collect()))
    }
}
