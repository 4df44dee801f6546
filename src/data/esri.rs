//! ESRI's ASCII grid: some lines of keys and values, and then the cells, from the top left.

use super::file::{check_cells, quoted};
use crate::diagnostic::Message;
use crate::value::{List, Value};

/// What stands for no data, unless the header says otherwise.
const NO_DATA: f64 = -9999.0;

/// These place the grid on a map, which a world is not.
const UNUSED_KEYS: [&str; 7] = ["xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy"];

/// The format has no marks between thousands, so a comma is a decimal one.
fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

/// Whether text begins as a grid does, whatever its file is named.
pub fn has_header(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]).to_ascii_lowercase();
    let mut words = start.trim_start_matches('\u{feff}').split_whitespace();
    matches!(words.next(), Some("ncols" | "nrows")) && words.next().and_then(number).is_some()
}

/// Most grids hold 32-bit floats, and the header may spell such a number to another length than the cells do.
fn is_no_data(cell: f64, no_data: f64) -> bool {
    let is_whole = |number: f64| number.fract() == 0.0 && number.abs() < 1e15;
    let is_same_float =
        no_data != 0.0 && cell as f32 == no_data as f32 && !(is_whole(cell) && is_whole(no_data));
    // The lowest float is the commonest mark, and is often cut to six digits.
    let is_same_extreme = no_data.abs() > 1e38 && (cell / no_data - 1.0).abs() < 1e-5;
    cell == no_data || cell.is_nan() || is_same_float || is_same_extreme
}

pub fn read(file: &str, text: &str) -> Result<Vec<Value>, Message> {
    let fault = |line: usize, cause: String| Message::new(format!("{file}, line {line}: {cause}"));
    let lines = text.lines().zip(1..);
    let mut words =
        lines.flat_map(|(text, line)| text.split_whitespace().map(move |word| (line, word))).peekable();

    let (mut width, mut height, mut no_data) = (0, 0, NO_DATA);
    // Some programs write a word for no data, such as `null` or `*`.
    let mut no_data_word = "nan";
    while let Some((line, key)) = words.next_if(|(_, word)| {
        word.starts_with(char::is_alphabetic) && number(word).is_none() && *word != no_data_word
    }) {
        let word = words.next().map(|(_, word)| word);
        let value = word.and_then(number);
        let count = || {
            let count =
                value.filter(|count| *count >= 1.0 && count.fract() == 0.0).map(|count| count as usize);
            count.ok_or_else(|| fault(line, format!("`{key}` needs a whole number above 0")))
        };
        match (key.to_ascii_lowercase().as_str(), value) {
            ("ncols", _) => width = count()?,
            ("nrows", _) => height = count()?,
            ("nodata_value", Some(value)) => no_data = value,
            ("nodata_value", None) if let Some(word) = word => (no_data, no_data_word) = (f64::NAN, word),
            (key, Some(_)) if UNUSED_KEYS.contains(&key) => {}
            _ => {
                return Err(fault(
                    line,
                    format!("{} with a number is no line of an ESRI grid's header", quoted(key)),
                ));
            }
        }
    }
    if width == 0 || height == 0 {
        return Err(Message::new(format!("{file} lacks the header of an ESRI grid"))
            .hint("it begins with lines such as `ncols 40` and `nrows 30`"));
    }
    check_cells(file, height, width.saturating_mul(height))?;

    let promise = format!("the header promises {height} rows of {width} cells");
    let empty = Value::from("");
    let (mut rows, mut row) = (Vec::with_capacity(height), Vec::with_capacity(width));
    for (line, word) in words {
        row.push(match number(word) {
            _ if rows.len() == height => return Err(fault(line, format!("{promise}, and here are more"))),
            Some(cell) if is_no_data(cell, no_data) => empty.clone(),
            None if word == no_data_word => empty.clone(),
            Some(cell) if cell.is_finite() => cell.into(),
            _ => return Err(fault(line, format!("{} is no number", quoted(word)))),
        });
        if row.len() == width {
            rows.push(Value::List(List::of(&row)?));
            row.clear();
        }
    }
    if rows.len() < height {
        return Err(Message::new(format!(
            "{file} ends in row {} of its grid, but {promise}",
            rows.len() + 1
        )));
    }
    Ok(rows)
}
