//! Telling a saved run from a program, and reading and writing it.

use super::draft::write_with_privacy;
use super::privacy::Privacy;
use crate::app::io_error::reason;
use crate::diagnostic::Error;
use crate::limits::{FILE_BYTES, SAVED_BYTES};
use crate::saved::{HEADER, is_run};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

fn read_up_to(file: io::Result<File>, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file?.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

pub fn is_saved_run(path: &Path) -> bool {
    let Some(Ok(head)) = path.is_file().then(|| read_up_to(File::open(path), HEADER as u64)) else {
        return false;
    };
    is_run(&path.to_string_lossy(), &head)
}

pub fn read_run(path: &Path) -> Result<Vec<u8>, Error> {
    read_up_to(Privacy::open(path), SAVED_BYTES)
        .map_err(|error| Error::plain(format!("cannot read {}: {}", path.display(), reason(&error))))
}

/// The bytes of a file that is to be opened, or None if it is no plain file. Of one that is too large for its kind,
/// they are one more than it may have.
pub fn model_bytes(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    if is_saved_run(path) {
        return read_run(path).map(Some);
    }
    Ok(path.is_file().then(|| read_up_to(File::open(path), FILE_BYTES as u64 + 1).ok()).flatten())
}

/// A saved run may replace only another.
pub fn check_run_output(path: &Path) -> Result<(), Error> {
    if path.is_file() && !is_saved_run(path) && !super::is_standard_output(path) {
        return Err(Error::plain(format!("{} is no saved run, and would be lost", path.display()))
            .with_hint("give the run another name, which ends in .starling"));
    }
    Ok(())
}

pub fn write_run(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    check_run_output(path)?;
    write_with_privacy(path, bytes, Privacy::of_copies())
}
