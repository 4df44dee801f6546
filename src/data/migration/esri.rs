//! ESRI's ASCII grid: some lines of keys and values, and then the cells, from the top left.

use super::{check_cells, quoted};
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

pub fn read(file: &str, text: &str) -> Result<Vec<Value>, Message> {
    let fault = |line: usize, cause: String| Message::new(format!("{file}, line {line}: {cause}"));
    let lines = text.lines().zip(1..);
    let mut words =
        lines.flat_map(|(text, line)| text.split_whitespace().map(move |word| (line, word))).peekable();

    let (mut width, mut height, mut no_data) = (0, 0, NO_DATA);
    while let Some((line, key)) =
        words.next_if(|(_, word)| word.starts_with(char::is_alphabetic) && number(word).is_none())
    {
        let value = words.next().and_then(|(_, word)| number(word));
        let count = || {
            let count =
                value.filter(|count| *count >= 1.0 && count.fract() == 0.0).map(|count| count as usize);
            count.ok_or_else(|| fault(line, format!("`{key}` needs a whole number above 0")))
        };
        match (key.to_ascii_lowercase().as_str(), value) {
            ("ncols", _) => width = count()?,
            ("nrows", _) => height = count()?,
            ("nodata_value", Some(value)) => no_data = value,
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
            Some(cell) if cell == no_data || cell.is_nan() => empty.clone(),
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
