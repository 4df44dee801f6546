//! Values as the cells of a CSV file.

use crate::value::Value;
use std::borrow::Cow;

/// Text for a CSV cell. An apostrophe goes before what a spreadsheet would take for a formula.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let is_formula = text
        .trim_start_matches(' ')
        .starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

pub fn csv_cell(value: &Value) -> String {
    if let Value::Text(text) = value {
        csv_text(text).into_owned()
    } else {
        value.shortened(crate::limits::TEXT_BYTES)
    }
}
