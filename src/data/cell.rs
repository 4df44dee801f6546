//! What a cell's text means if it is no number, and how to spell a value so that it reads back the same.

use super::numbers::is_number;
use crate::limits::{LIST_DEPTH, TEXT_BYTES};
use crate::value::{List, Value};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// Spreadsheets write truth values in their own language.
const TRUTHS: [&str; 4] = ["WAHR", "VRAI", "VERDADERO", "VERO"];
const FALSEHOODS: [&str; 3] = ["FALSCH", "FAUX", "FALSO"];

/// What people and programs write for a value that they lack.
const MISSING: [&str; 12] = ["-", "--", "–", "—", "?", ".", "na", "n/a", "#n/a", "nan", "null", "none"];

pub fn is_missing(cell: &str) -> bool {
    cell.is_empty() || (cell.len() <= 4 && MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(cell)))
}

/// Such as `#DIV/0!` and `#NAME?`.
pub fn is_spreadsheet_error(cell: &str) -> bool {
    cell.starts_with('#') && cell.ends_with(['!', '?']) && !cell.contains(char::is_lowercase)
}

/// A cell as text, without an apostrophe that only marks it as such.
pub fn text(cell: &str) -> Value {
    let text = cell.strip_prefix('\'').filter(|text| needs_apostrophe(text)).unwrap_or(cell);
    // A program's own strings have their accents composed too.
    if text.is_ascii() {
        text.into()
    } else {
        text.replace('\u{a0}', " ").nfc().collect::<String>().as_str().into()
    }
}

pub fn truth(cell: &str) -> Option<bool> {
    if cell.eq_ignore_ascii_case("true") || TRUTHS.contains(&cell) {
        Some(true)
    } else {
        (cell.eq_ignore_ascii_case("false") || FALSEHOODS.contains(&cell)).then_some(false)
    }
}

pub fn truth_or_list(cell: &str) -> Option<Value> {
    truth(cell).map(Value::from).or_else(|| list_in(cell))
}

/// The list that a whole cell spells.
pub fn list_in(cell: &str) -> Option<Value> {
    list(cell.strip_prefix('[')?, 1).filter(|(_, rest)| rest.is_empty()).map(|(list, _)| list)
}

/// A list as [`Value::literal`] writes it, from after its opening bracket; and what follows it.
fn list(mut rest: &str, depth: usize) -> Option<(Value, &str)> {
    let mut items = Vec::new();
    loop {
        rest = rest.trim_start_matches(' ');
        if let Some(after) = rest.strip_prefix(']') {
            return Some((Value::List(List::new(items).ok()?), after));
        }
        let item;
        (item, rest) = nested_literal(rest, depth)?;
        items.push(item);
    }
}

/// The value that begins a text, as [`Value::literal`] writes it; and what follows it.
pub fn literal(text: &str) -> Option<(Value, &str)> {
    nested_literal(text, 0)
}

/// The same for one that lies in so many lists of its cell.
fn nested_literal(text: &str, depth: usize) -> Option<(Value, &str)> {
    match text.chars().next()? {
        // The table and its row are two lists more.
        '[' if depth + 2 < LIST_DEPTH => list(&text[1..], depth + 1),
        '"' => string(&text[1..]),
        _ => {
            let (word, after) = text.split_at(text.find([' ', ']']).unwrap_or(text.len()));
            let number = word.parse::<f64>().ok().filter(|number| number.is_finite());
            Some((number.map(Value::from).or(word.parse::<bool>().ok().map(Value::from))?, after))
        }
    }
}

fn string(rest: &str) -> Option<(Value, &str)> {
    let (mut text, mut letters) = (String::new(), rest.chars());
    loop {
        text.push(match letters.next()? {
            '"' => return Some((text.as_str().into(), letters.as_str())),
            '\\' => letters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped })?,
            letter => letter,
        });
    }
}

/// Whether a spreadsheet would run a cell with this text.
pub fn is_formula(text: &str) -> bool {
    text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'])
}

fn needs_apostrophe(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    // A spreadsheet may take `85-` for a number too.
    let amount = text.trim().strip_suffix('-').unwrap_or(text.trim());
    is_formula(text) || is_number(amount) || truth_or_list(text.trim()).is_some()
}

/// As in a spreadsheet, an apostrophe goes before text that would pass for something else.
pub fn spelled_cell(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Text(text) if needs_apostrophe(text) => format!("'{}", &**text).into(),
        Value::Text(text) => Cow::Borrowed(text),
        Value::List(_) => {
            // Lists that share a long string could spell out to more than there is memory for.
            let printed = value.shortened(TEXT_BYTES);
            if printed.ends_with('…') { printed } else { value.literal() }.into()
        }
        _ => value.to_string().into(),
    }
}
