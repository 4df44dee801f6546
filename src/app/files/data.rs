//! Reading data files.

use super::encoding::in_utf8;
use crate::app::io_error::reason;
use crate::data::{self, Data};
use crate::diagnostic::Error;
use crate::limits::DATA_BYTES;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// `name` stands for the file in messages.
pub fn read_data(path: &Path, name: &str) -> Result<Data, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(DATA_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| Error::plain(format!("cannot read {name}: {}", reason(&error))))?;
    data::check_size(name, bytes.len())?;
    Ok(Data::new(name, if data::is_text(name, &bytes) { in_utf8(name, bytes) } else { bytes }))
}
