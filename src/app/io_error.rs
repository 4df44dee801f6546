//! The system's errors in plain words.

use crate::diagnostic::Error;
use std::io;
use std::path::Path;

/// The system's reason, without its error number.
pub fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::plain(format!("cannot write {}: {}", path.display(), reason(error)))
}
