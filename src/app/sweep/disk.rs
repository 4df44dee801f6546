//! Files in a folder that many processes share.

use std::path::Path;
use std::{fs, io};

use tempfile::NamedTempFile;

use crate::Error;
use crate::app::files::reason;

/// Makes a file under a name that no other process has, as readable as any other of the user's.
pub(super) fn shared_file(folder: &Path, prefix: &str, suffix: &str) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(prefix)
        .suffix(suffix)
        .rand_bytes(10)
        .make_in(folder, |path| fs::File::create_new(path))
}

pub(super) fn cannot(verb: &str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::plain(format!("cannot {verb} {}: {}", path.display(), reason(&error)))
}
