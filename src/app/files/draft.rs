//! Writing a file under a temporary name, so that it appears whole or not at all.
//!
//! A process that is killed leaves its draft behind, and the next draft in that folder clears it away. A draft
//! in use is locked. It must also be old to be cleared, since some shared file systems keep locks to one machine.

use super::paths::{folder_of, is_device, past_links, standard_stream};
use super::privacy::Privacy;
use crate::app::io_error::cannot_write;
use crate::diagnostic::Error;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempPath;

const PREFIX: &str = ".starling-";
const SUFFIX: &str = ".part";

/// How long a draft must have lain untouched: one of the file that is being written again, and any other.
const STALE_IF_REWRITTEN: Duration = Duration::from_secs(60);
const STALE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// A file that is written under a temporary name, and removed unless it is kept.
pub struct Draft {
    file: BufWriter<File>,
    temporary: Option<TempPath>,
    path: PathBuf,
}

impl Draft {
    pub fn create(path: &Path) -> Result<Draft, Error> {
        Draft::with_privacy(path, Privacy::NONE)
    }

    fn with_privacy(path: &Path, privacy: Privacy) -> Result<Draft, Error> {
        let refuse = |why: String| Err(Error::plain(format!("cannot write {}: {why}", path.display())));
        let open = || is_device(path).then(|| File::options().write(true).open(path));
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return refuse("it is a folder".into());
        } else if let Some(opened) = standard_stream(path).map(Ok).or_else(open) {
            return Ok(Draft {
                file: BufWriter::new(opened.map_err(|error| cannot_write(path, &error))?),
                temporary: None,
                path: path.into(),
            });
        }
        // A link is followed, so that it still leads to the new contents.
        let Some(real) = past_links(path) else { return refuse("its links go in a circle".into()) };
        let folder = folder_of(&real);
        if !folder.is_dir() {
            return refuse(format!("there is no folder {}", folder.display()));
        }
        let old = fs::metadata(&real).ok().map(|old| old.permissions());
        if old.as_ref().is_some_and(fs::Permissions::readonly) {
            return refuse("it is read-only".into());
        }
        // The name itself could make the draft's too long.
        let prefix = format!(
            "{PREFIX}{:08x}-",
            crc32fast::hash(real.file_name().unwrap_or_default().as_encoded_bytes())
        );
        clear_stale_drafts(folder, &prefix);
        let made = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(SUFFIX)
            .make_in(folder, |name| privacy.create_new(name));
        let (file, temporary) = made.map_err(|error| cannot_write(path, &error))?.into_parts();
        // Where there are no locks, no draft is ever found free.
        file.try_lock().ok();
        old.map_or(Ok(()), |old| file.set_permissions(privacy.narrowed(old))).ok();
        Ok(Draft { file: BufWriter::new(file), temporary: Some(temporary), path: real })
    }

    /// Where another program can write the draft. A device has no such place.
    pub fn temporary_path(&self) -> Option<&Path> {
        // On Windows the lock would keep that program out.
        if cfg!(windows) {
            self.file.get_ref().unlock().ok();
        }
        self.temporary.as_deref()
    }

    pub fn keep(mut self) -> Result<(), Error> {
        let mut finish = || {
            self.file.flush()?;
            let Some(temporary) = self.temporary.take() else { return Ok(()) };
            self.file.get_ref().sync_all()?;
            temporary.persist(&self.path).map_err(|refusal| refusal.error)
        };
        finish().map_err(|error| cannot_write(&self.path, &error))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_with_privacy(path, bytes, Privacy::NONE)
}

pub(super) fn write_with_privacy(path: &Path, bytes: &[u8], privacy: Privacy) -> Result<(), Error> {
    let mut draft = Draft::with_privacy(path, privacy)?;
    draft.write_all(bytes).map_err(|error| cannot_write(path, &error))?;
    draft.keep()
}

/// Whatever cannot be looked at or removed stays, and is no reason to refuse the output.
fn clear_stale_drafts(folder: &Path, own_prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if !(name.starts_with(PREFIX) && name.ends_with(SUFFIX)) {
            continue;
        }
        let least_age = if name.starts_with(own_prefix) { STALE_IF_REWRITTEN } else { STALE };
        let file = entry.metadata().ok().filter(fs::Metadata::is_file);
        let age = file.and_then(|file| file.modified().ok()?.elapsed().ok());
        let is_free =
            || File::options().write(true).open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
        if age.is_some_and(|age| age > least_age) && is_free() {
            fs::remove_file(entry.path()).ok();
        }
    }
}
