//! Values as the cells of a CSV file.

use crate::data::is_formula;
use crate::value::Value;
use std::borrow::Cow;

/// Text for a CSV cell. An apostrophe goes before what a spreadsheet would take for a formula.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

pub fn csv_cell(value: &Value) -> String {
    if let Value::Text(text) = value {
        csv_text(text).into_owned()
    } else {
        value.shortened(crate::limits::TEXT_BYTES)
    }
}
