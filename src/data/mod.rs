//! From the bytes of a data file to a list of rows.
//!
//! A table goes from `delimited` text or a `workbook` to a `sheet` of text cells, so both are read by one set
//! of rules: `layout` finds the table on the sheet, `numbers` how each column spells its numbers, and `cell`
//! what a cell then means. Grids come from `esri` and `picture`, and what another program holds from `exact`.

mod cell;
mod delimited;
mod esri;
mod exact;
mod layout;
mod numbers;
mod picture;
mod sheet;
mod table;
#[cfg(test)]
mod tests;
mod texts;
mod workbook;

pub use cell::{is_formula, list_in, literal, spelled_cell};
pub use exact::exact_file;
pub use table::{RowError, Table, column_key, even_rows, name_in};

use crate::diagnostic::Message;
use crate::limits::{DATA_BYTES, LIST_ITEMS, spelled};
use crate::value::{Budget, List, Value};
use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A data file's name and bytes. It is cheap to clone, and is parsed once however many programs share it.
#[derive(Clone)]
pub struct Data(Arc<Shared>);

struct Shared {
    file: String,
    bytes: Vec<u8>,
    /// In colours, and in grays.
    contents: [OnceLock<Result<Contents, Message>>; 2],
}

#[derive(Clone)]
pub struct Contents {
    pub rows: List,
    /// Where in the file each row stands, from 1.
    pub row_numbers: Arc<[u32]>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Delimited,
    Workbook,
    Esri,
    Exact,
    Picture,
}

const ZIP: &[u8] = b"PK\x03\x04";
const AS_TABLE: &str = "save the table as .csv or .xlsx, without a password";

/// First bytes of files that cannot be read, with what they are and a way out.
const STRANGERS: [(&[u8], &str, &str); 8] = [
    (b"\xd0\xcf\x11\xe0", "an older or a locked workbook", AS_TABLE),
    (b"%PDF-", "a PDF document", AS_TABLE),
    (b"{\\rtf", "a rich text document", AS_TABLE),
    (b"\x1f\x8b", "compressed with gzip", "unpack it first"),
    (b"\xff\xd8\xff", "a JPEG picture", "save it as .png"),
    (b"GIF8", "a GIF picture", "save it as .png"),
    (b"II*\0", "a TIFF picture", "save it as .png, or as an ESRI .asc grid"),
    (b"MM\0*", "a TIFF picture", "save it as .png, or as an ESRI .asc grid"),
];

impl Format {
    /// First bytes count for more than the name.
    fn of(file: &str, bytes: &[u8]) -> Result<Format, Message> {
        if let Some((_, what, hint)) = STRANGERS.iter().find(|(start, ..)| bytes.starts_with(start)) {
            return Err(Message::new(format!("{file} is {what}, which Starling cannot read")).hint(*hint));
        }
        match ending(file).as_str() {
            _ if bytes.starts_with(exact::FIRST_LINE.as_bytes()) => Ok(Format::Exact),
            _ if bytes.starts_with(ZIP) => Ok(Format::Workbook),
            _ if bytes.starts_with(b"\x89PNG") => Ok(Format::Picture),
            "xlsx" => Ok(Format::Workbook),
            "png" => Ok(Format::Picture),
            "asc" => Ok(Format::Esri),
            // A pipe has no ending.
            "csv" | "tsv" | "tab" | "txt" | "" => Ok(Format::Delimited),
            _ => Err(Message::new(format!("{file} is no kind of data file that Starling reads"))
                .hint("a table is .csv, .tsv, .txt or .xlsx, and a grid is .asc or .png")),
        }
    }
}

fn ending(file: &str) -> String {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    name.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_ascii_lowercase())
}

/// Whether a file's bytes are text, which must be made UTF-8 for [`Data::new`].
pub fn is_text(file: &str, bytes: &[u8]) -> bool {
    matches!(Format::of(file, bytes), Ok(Format::Delimited | Format::Esri))
}

impl Data {
    pub fn new(file: &str, bytes: Vec<u8>) -> Data {
        Data(Arc::new(Shared { file: file.to_owned(), bytes, contents: Default::default() }))
    }

    /// The name that messages give, and whose ending tells the format.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// With `gray`, a picture gives brightness in place of colours.
    pub fn contents(&self, gray: bool) -> Result<Contents, Message> {
        self.0.contents[usize::from(gray)].get_or_init(|| read(self.file(), self.bytes(), gray)).clone()
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Data) -> bool {
        self.file() == other.file() && self.bytes() == other.bytes()
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} ({} bytes)", self.file(), self.bytes().len())
    }
}

fn read(file: &str, bytes: &[u8], gray: bool) -> Result<Contents, Message> {
    let format = Format::of(file, bytes)?;
    check_size(file, bytes.len())?;
    if gray && format != Format::Picture {
        return Err(Message::new(format!("`gray` is for a picture, and {file} is none")));
    }
    let (rows, row_numbers) = match format {
        Format::Delimited => delimited::read(file, &text(file, bytes)?)?.table()?,
        Format::Workbook => workbook::read(file, bytes)?.table()?,
        Format::Esri => numbered(esri::read(file, &text(file, bytes)?)?),
        Format::Exact => numbered(exact::read(file, bytes)?),
        Format::Picture => numbered(picture::read(file, bytes, gray)?),
    };
    let rows = List::new(rows)?;
    // Simulations share it, so none of them should come to pay for it.
    Budget::default().charge(&Value::List(rows.clone()));
    Ok(Contents { rows, row_numbers: row_numbers.into() })
}

fn numbered(rows: Vec<Value>) -> (Vec<Value>, Vec<u32>) {
    let numbers = (1..=rows.len() as u32).collect();
    (rows, numbers)
}

/// With `\n` for every line break.
fn text<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Message> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text =
        text.ok_or_else(|| Message::new(format!("{file} is a binary file, not text")).hint(AS_TABLE))?;
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() })
}

pub fn check_size(file: &str, bytes: usize) -> Result<(), Message> {
    if bytes <= DATA_BYTES {
        return Ok(());
    }
    Err(Message::new(format!(
        "{file} is too large: a data file may have at most {} bytes",
        spelled(DATA_BYTES)
    )))
}

/// Whether so many rows and cells fit in a list.
fn check_cells(file: &str, rows: usize, cells: usize) -> Result<(), Message> {
    if rows.saturating_add(cells) <= LIST_ITEMS {
        return Ok(());
    }
    let most = spelled(LIST_ITEMS);
    Err(Message::new(format!("{file} is too large: its cells and rows together may number at most {most}")))
}

fn fault(file: &str, row: u32, cause: impl fmt::Display) -> Message {
    Message::new(format!("{file}, row {row}: {cause}"))
}

/// A cell's text, short enough for a message.
fn quoted(cell: &str) -> String {
    format!("`{}`", Value::from(cell).shortened(40).replace('\n', " "))
}
