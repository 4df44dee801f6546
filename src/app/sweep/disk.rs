//! Files in a folder that many processes share.

use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::Error;
use crate::app::files::{Privacy, reason};

/// Makes a file under a name that no other process has, as readable as the data that it may hold.
pub(super) fn shared_file(folder: &Path, prefix: &str, suffix: &str) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(prefix)
        .suffix(suffix)
        .rand_bytes(10)
        .make_in(folder, |path| Privacy::of_copies().create_new(path))
}

pub(super) fn cannot(verb: &str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::plain(format!("cannot {verb} {}: {}", path.display(), reason(&error)))
}
