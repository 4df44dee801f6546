//! Making values, within their limits.

use crate::{Error, List, Text, Value, data, limits};
use unicode_normalization::UnicodeNormalization;

/// How deep lists may lie inside each other.
pub const LIST_DEPTH: usize = limits::LIST_DEPTH;

/// A list of these.
pub fn list(items: Vec<Value>) -> Result<Value, Error> {
    Ok(Value::List(List::new(items)?))
}

/// A string with its accents composed, as those of a program are.
pub fn text(text: &str) -> Result<Value, Error> {
    let composed = if text.is_ascii() { text.to_owned() } else { text.nfc().collect() };
    Ok(Value::Text(Text::new(composed)?))
}

/// The bytes of a data file that reads back as just these rows.
pub fn exact_file(rows: &[Vec<Value>]) -> Vec<u8> {
    data::exact_file(rows)
}

/// A value as a program would write it, which `--set` and `--vary` take for just that value.
pub fn literal(value: &Value) -> String {
    value.literal()
}
