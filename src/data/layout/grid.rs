//! A sheet of numbers alone, and the labels that it may have along its top and left.

use super::{Layout, table};
use crate::data::file::fault;
use crate::data::numbers::{self, Decimal};
use crate::data::sheet::{Row, Sheet};
use crate::diagnostic::Message;

/// A grid keeps its empty rows and columns, since they are part of the map.
pub fn grid<'a>(
    sheet: &Sheet,
    title: Option<Row>,
    mut body: Vec<Row<'a>>,
    width: usize,
) -> Result<Layout<'a>, Message> {
    let top = title.map_or(0, |title| title.number);
    let mut empty: Vec<u32> = sheet.empty_rows.iter().copied().filter(|&number| number > top).collect();
    if let Some(&number) = empty.first().filter(|&&number| title.is_some() && number < body[0].number) {
        return Err(fault(sheet.file, number, "this empty row may belong to the title or to the grid")
            .hint("remove the title, and also this row unless it is part of the grid"));
    }
    let label_columns = labels(sheet, &body, width)?;
    if label_columns == Labels::OfTable {
        return table(sheet, body);
    }
    let first = usize::from(label_columns == Labels::OfGrid);
    if first == 1 {
        // Every row of such a grid has a label, so an empty one is none of them.
        empty.clear();
        body.remove(0);
    }
    body.extend(empty.into_iter().map(Row::empty));
    body.sort_by_key(|row| row.number);
    Ok(Layout { header: None, body, columns: (first..width).collect() })
}

/// What the first row and column of a sheet of numbers are.
#[derive(PartialEq)]
enum Labels {
    None,
    /// The numbers or the coordinates of its columns and rows.
    OfGrid,
    /// Headings such as years, and the numbers of the rows.
    OfTable,
}

fn labels(sheet: &Sheet, rows: &[Row], width: usize) -> Result<Labels, Message> {
    let number =
        |cell: &str| numbers::read(cell, Decimal::Point).or_else(|| numbers::read(cell, Decimal::Comma));
    let across = |row: Row, first: usize| {
        (first..width).map(|column| number(row.cell(column))).collect::<Option<Vec<f64>>>()
    };
    let steps = |line: &[f64]| line.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<f64>>();
    let rises_by_one = |line: &[f64]| steps(line).iter().all(|step| *step == 1.0);
    let counts = |line: &[f64]| matches!(line.first(), Some(0.0 | 1.0)) && rises_by_one(line);
    let is_even = |line: &[f64]| {
        let steps = steps(line);
        steps.len() > 1 && steps.iter().all(|step| (step - steps[0]).abs() < 0.01 * steps[0].abs())
    };
    let is_sorted =
        |line: &[f64]| line.len() > 1 && (line.is_sorted_by(|a, b| a < b) || line.is_sorted_by(|a, b| a > b));
    let [first, second, ..] = *rows else { return Ok(Labels::None) };
    let doubt = |hint| {
        Err(fault(sheet.file, first.number, "these numbers may be labels of the columns, or cells")
            .hint(hint))
    };

    if first.cell(0).is_empty() {
        let left: Option<Vec<f64>> = rows[1..].iter().map(|row| number(row.cell(0))).collect();
        return match (across(first, 1), left) {
            (Some(top), Some(left))
                if (counts(&top) && counts(&left)) || (is_even(&top) && is_even(&left) && !counts(&left)) =>
            {
                Ok(Labels::OfGrid)
            }
            (Some(_), Some(left)) if left.len() > 1 && counts(&left) => Ok(Labels::OfTable),
            (Some(top), Some(left)) if is_sorted(&top) && is_sorted(&left) => {
                doubt("remove the labels, or if they are cells, write NA in the empty corner")
            }
            _ => Ok(Labels::None),
        };
    }
    // pandas numbers the columns so. But `0,1,2` is also a link with its weight, and the top of a slope.
    let is_numbered = width > 2
        && !sheet.is_spaced()
        && first.cells().map(String::from).eq((0..width).map(|column| column.to_string()));
    let is_link =
        width == 3 && rows[1..].iter().any(|row| row.cells().take(2).any(|end| end == "0" || end == "1"));
    if is_numbered && !is_link && !across(second, 0).is_some_and(|line| rises_by_one(&line)) {
        return doubt(
            "remove the row if it only numbers the columns, and otherwise write its first cell as 0.0",
        );
    }
    Ok(Labels::None)
}
