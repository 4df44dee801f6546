//! Reading programs, and writing results so that a failure leaves the old file whole.

use crate::diagnostic::Error;
use crate::limits::{FILE_BYTES, spelled};
use crate::syntax::Source;
use crate::value::Value;
use crate::{bundled, resolve::nearest};
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// The system's reason, without its error number.
pub fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::plain(format!("cannot write {}: {}", path.display(), reason(error)))
}

pub fn read_source(path: &Path) -> Result<Source, Error> {
    let name = path.display().to_string();
    if path.is_dir() {
        return Err(Error::plain(format!("{name} is a folder, not a Starling program"))
            .with_hint("name a .logo file in it"));
    }
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| Error::plain(format!("cannot read {name}: {}", reason(&error))))?;
    // Decoding comes first, so that a large picture is named as a picture.
    let source = Source::decode(&name, &bytes)?;
    if bytes.len() > FILE_BYTES {
        return Err(Error::plain(format!(
            "{name} is too large: a program may have at most {} bytes in one file",
            spelled(FILE_BYTES)
        )));
    }
    Ok(source)
}

/// A file, or where there is none, the bundled model of that name. Either way its name finds it again.
pub fn find_source(path: &Path) -> Result<Source, Error> {
    let name = path.to_string_lossy();
    match bundled::find(&name) {
        Some(model) if !path.is_file() => return Ok(Source::new(model.name, model.text)),
        _ if path.exists() => return read_source(path),
        _ => {}
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let hint = match nearest(&stem, bundled::MODELS.iter().map(|model| model.name)) {
        _ if path.with_added_extension("logo").is_file() => format!("did you mean {name}.logo?"),
        Some(model) => format!("for the bundled model, write just `{model}`"),
        None => "`starling models` lists the bundled models".into(),
    };
    read_source(path).map_err(|error| error.with_hint(hint))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let real = |path: &Path| {
        fs::canonicalize(path)
            .ok()
            .or_else(|| Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?)))
    };
    real(a).is_some_and(|a| Some(a) == real(b))
}

/// Finds out before a run whether its result can be written.
pub fn check_output(path: &Path, programs: &[PathBuf]) -> Result<(), Error> {
    let is_running = programs.iter().any(|program| program.exists() && is_same_file(program, path));
    if is_running
        || (path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("logo")))
    {
        let what = if is_running { "the program itself" } else { "a program" };
        return Err(Error::plain(format!("{} is {what}, and would be lost", path.display()))
            .with_hint("give the output another name"));
    }
    if is_device(path) { Ok(()) } else { Draft::create(path).map(drop) }
}

/// A pipe or a device, which cannot be replaced.
fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Standard output or error, if a path such as `/dev/stdout` leads to the file that it is sent to.
#[cfg(unix)]
fn standard_stream(path: &Path) -> Option<File> {
    use std::os::{fd::AsFd, unix::fs::MetadataExt};
    let identity = |file: io::Result<fs::Metadata>| file.ok().map(|file| (file.dev(), file.ino()));
    let wanted = identity(fs::metadata(path))?;
    let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    streams.into_iter().flatten().map(File::from).find(|stream| identity(stream.metadata()) == Some(wanted))
}

#[cfg(not(unix))]
fn standard_stream(_: &Path) -> Option<File> {
    None
}

/// A file that is written under a temporary name, and removed unless it is kept.
pub struct Draft {
    file: BufWriter<File>,
    temporary: Option<TempPath>,
    path: PathBuf,
}

impl Draft {
    pub fn create(path: &Path) -> Result<Draft, Error> {
        let refuse = |why: String| Err(Error::plain(format!("cannot write {}: {why}", path.display())));
        let open = || is_device(path).then(|| File::options().write(true).open(path));
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return refuse("it is a folder".into());
        } else if !folder_of(path).is_dir() {
            return refuse(format!("there is no folder {}", folder_of(path).display()));
        } else if let Some(opened) = standard_stream(path).map(Ok).or_else(open) {
            return Ok(Draft {
                file: BufWriter::new(opened.map_err(|error| cannot_write(path, &error))?),
                temporary: None,
                path: path.into(),
            });
        }
        // A link is followed, so that it still leads to the new contents.
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let old = fs::metadata(&real).ok().map(|old| old.permissions());
        if old.as_ref().is_some_and(fs::Permissions::readonly) {
            return refuse("it is read-only".into());
        }
        let made = tempfile::Builder::new()
            .prefix(".starling-")
            .suffix(".part")
            .make_in(folder_of(&real), |name| File::create_new(name));
        let (file, temporary) = made.map_err(|error| cannot_write(path, &error))?.into_parts();
        old.map_or(Ok(()), |old| file.set_permissions(old)).ok();
        Ok(Draft { file: BufWriter::new(file), temporary: Some(temporary), path: real })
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
    let mut draft = Draft::create(path)?;
    draft.write_all(bytes).map_err(|error| cannot_write(path, &error))?;
    draft.keep()
}

/// Text for a CSV cell. An apostrophe goes before what a spreadsheet would take for a formula.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let is_formula = text
        .trim_start_matches(' ')
        .starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

pub fn csv_cell(value: &Value) -> String {
    if let Value::Text(text) = value {
        csv_text(text).into_owned()
    } else {
        value.shortened(crate::limits::TEXT_BYTES)
    }
}
