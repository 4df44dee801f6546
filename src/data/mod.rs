//! From the bytes of a data file to a list of rows.
//!
//! A table goes from `delimited` text or a `workbook` to a `sheet` of text cells, so both are read by one set
//! of rules: `layout` finds the table or the grid on the sheet, `column` the one type of each column, and `numbers`
//! and `cell` what a cell then means. Other grids come from `esri` and `picture`. Values that were read before, or
//! that another program holds, are in the form of `exact`.

mod cell;
mod column;
mod delimited;
mod esri;
mod exact;
mod file;
mod layout;
mod migration;
mod numbers;
mod picture;
mod sheet;
mod signature;
mod table;
#[cfg(test)]
mod tests;
mod texts;
mod values;
mod workbook;

pub use cell::{is_formula, list_in, literal, spelled_cell};
pub use exact::exact_file;
pub use file::{check_size, last_name};
pub use signature::Signature;
pub use table::{RowError, Table, column_key, even_rows, name_in};

use crate::diagnostic::Message;
use crate::value::{Budget, List, Value};
use file::{SEPARATED, SPACED, ending, numbered, text};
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

impl Format {
    /// First bytes count for more than the name.
    fn of(file: &str, bytes: &[u8]) -> Result<Format, Message> {
        match (Signature::of(bytes), ending(file).as_str()) {
            _ if exact::is_exact(bytes) => Ok(Format::Exact),
            (Some(Signature::ZIP), _) | (None, "xlsx" | "ods") => Ok(Format::Workbook),
            (Some(Signature::PNG), _) | (None, "png") => Ok(Format::Picture),
            (Some(Signature { what, way_to_data }), _) => {
                Err(Message::new(format!("{file} is {what}, which Starling cannot read")).hint(way_to_data))
            }
            (None, "asc") => Ok(Format::Esri),
            (None, ending) if SEPARATED.contains(&ending) || SPACED.contains(&ending) => {
                Ok(if esri::has_header(bytes) { Format::Esri } else { Format::Delimited })
            }
            _ => Err(Message::new(format!("{file} is no kind of data file that Starling reads"))
                .hint("a table is .csv, .tsv, .txt, .edgelist, .xlsx or .ods, and a grid is .asc or .png")),
        }
    }
}

/// Whether a file's bytes are text, which must be made UTF-8 for [`Data::new`].
pub fn is_text(file: &str, bytes: &[u8]) -> bool {
    matches!(Format::of(file, bytes), Ok(Format::Delimited | Format::Esri))
}

impl Data {
    pub fn new(file: &str, bytes: Vec<u8>) -> Data {
        Data(Arc::new(Shared { file: file.to_owned(), bytes, contents: Default::default() }))
    }

    /// Data as a saved run or a sweep's folder holds them. An older one holds a file's own bytes.
    pub fn from_store(file: &str, bytes: Vec<u8>) -> Data {
        let is_current = exact::is_exact(&bytes) || Signature::of(&bytes) == Some(Signature::PNG);
        let migrated = (!is_current).then(|| migration::read(file, &bytes).ok()).flatten();
        Data::new(file, migrated.map_or(bytes, |(rows, numbers)| exact::numbered_file(&rows, &numbers)))
    }

    /// The bytes to store: the values that were read, so that no later rule can change them. A picture has no rules
    /// to speak of, and stays as it is. None if the file cannot be read, as one that nothing uses may not.
    pub fn to_store(&self) -> Option<Vec<u8>> {
        if matches!(Format::of(self.file(), self.bytes()), Ok(Format::Exact | Format::Picture)) {
            return Some(self.bytes().to_vec());
        }
        let Contents { rows, row_numbers } = self.contents(false).ok()?;
        Some(exact::numbered_file(rows.iter(), &row_numbers))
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
        self.0.contents[usize::from(gray)]
            .get_or_init(|| read(self.file(), self.bytes(), gray, &|_| false))
            .clone()
    }

    /// The same for a table in which the columns with some headings are text as written, whatever they look like.
    pub fn contents_with_text(&self, is_text: &dyn Fn(&str) -> bool) -> Result<Contents, Message> {
        read(self.file(), self.bytes(), false, is_text)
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

fn read(file: &str, bytes: &[u8], gray: bool, is_text: &dyn Fn(&str) -> bool) -> Result<Contents, Message> {
    let format = Format::of(file, bytes)?;
    // Values that were read may take more bytes than their file did.
    if format != Format::Exact {
        check_size(file, bytes.len())?;
    }
    if gray && format != Format::Picture {
        return Err(Message::new(format!("`gray` is for a picture, and {file} is none")));
    }
    let (rows, row_numbers) = match format {
        Format::Delimited => delimited::read(file, &text(file, bytes)?)?.values(is_text)?,
        Format::Workbook => workbook::read(file, bytes)?.values(is_text)?,
        Format::Esri => numbered(esri::read(file, &text(file, bytes)?)?),
        Format::Exact => exact::read(file, bytes)?,
        Format::Picture => numbered(picture::read(file, bytes, gray)?),
    };
    let rows = List::new(rows)?;
    // Simulations share it, so none of them should come to pay for it.
    Budget::default().charge(&Value::List(rows.clone()));
    Ok(Contents { rows, row_numbers: row_numbers.into() })
}
