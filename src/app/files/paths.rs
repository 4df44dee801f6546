//! What a path leads to.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Linux gives up after as many.
const MOST_LINKS: usize = 40;

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a chain of links ends, which need not exist yet. None if it goes in a circle.
pub(super) fn past_links(path: &Path) -> Option<PathBuf> {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS + 1).find(|path| !path.is_symlink())
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let real = |path: &Path| {
        let path = past_links(path)?;
        fs::canonicalize(&path)
            .ok()
            .or_else(|| Some(fs::canonicalize(folder_of(&path)).ok()?.join(path.file_name()?)))
    };
    real(a).is_some_and(|a| Some(a) == real(b))
}

/// A pipe or a device, which cannot be replaced.
pub(super) fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Standard output or error, if a path such as `/dev/stdout` leads to the file that it is sent to.
pub(super) fn standard_stream(path: &Path) -> Option<File> {
    if_at(path, std::io::stdout()).or_else(|| if_at(path, std::io::stderr()))
}

/// Whether a path leads to the pipe or file that standard output is sent to. A terminal or `/dev/null` is neither.
#[cfg(unix)]
pub fn is_standard_output(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    let file = if_at(path, std::io::stdout()).and_then(|stream| stream.metadata().ok());
    file.is_some_and(|file| !file.file_type().is_char_device())
}

#[cfg(unix)]
fn if_at(path: &Path, stream: impl std::os::fd::AsFd) -> Option<File> {
    use std::os::unix::fs::MetadataExt;
    let identity = |file: fs::Metadata| (file.dev(), file.ino());
    let stream = File::from(stream.as_fd().try_clone_to_owned().ok()?);
    (identity(fs::metadata(path).ok()?) == identity(stream.metadata().ok()?)).then_some(stream)
}

#[cfg(not(unix))]
pub fn is_standard_output(_: &Path) -> bool {
    false
}

#[cfg(not(unix))]
fn if_at<Stream>(_: &Path, _: Stream) -> Option<File> {
    None
}
