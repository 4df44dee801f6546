//! Finding and reading a program's file.

use super::data::{bundled_with_data, home, path_within, with_data};
use super::encoding::program_text;
use crate::app::io_error::reason;
use crate::diagnostic::Error;
use crate::limits::{FILE_BYTES, spelled};
use crate::netlogo::{self, Translation};
use crate::syntax::Source;
use crate::{bundled, resolve::nearest};
use std::fs::File;
use std::io::Read;
use std::path::Path;

fn read_text(path: &Path) -> Result<String, Error> {
    let name = path.display().to_string();
    if path.is_dir() {
        return Err(Error::plain(format!("{name} is a folder, not a Starling program"))
            .with_hint("name a .logo file in it"));
    }
    if super::is_saved_run(path) {
        return Err(Error::plain(format!("{name} is a saved run, not a program"))
            .with_hint(format!("name it before any other file, as in `starling run {name}`")));
    }
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| Error::plain(format!("cannot read {name}: {}", reason(&error))))?;
    // Decoding comes first, so that a large picture is named as a picture.
    let text = program_text(&name, &bytes)?;
    if bytes.len() > FILE_BYTES {
        return Err(Error::plain(format!(
            "{name} is too large: a program may have at most {} bytes in one file",
            spelled(FILE_BYTES)
        )));
    }
    Ok(text)
}

/// Reads a file that a NetLogo model names, which must lie in the model's folder.
fn beside(model: &str) -> impl Fn(&str) -> Result<String, String> + Sync {
    let folder = home(model);
    move |file| {
        let path = path_within(&folder, &file.replace('\\', "/"), "").map_err(Error::from);
        path.and_then(|path| read_text(&path)).map_err(|error| error.summary())
    }
}

fn read_source(path: &Path) -> Result<Source, Error> {
    let name = path.display().to_string();
    netlogo::source_of(&name, &read_text(path)?, &beside(&name)).map(with_data)
}

/// Fails if the file is no NetLogo model.
pub fn translate(path: &Path, experiment: Option<&str>) -> Result<Translation, Error> {
    let (name, text) = (path.display().to_string(), read_text(path)?);
    if !netlogo::is_model(&text) {
        let hint = "name a .nlogox or .nlogo file as NetLogo saved it, with its Interface tab";
        return Err(Error::plain(format!("{name} is no NetLogo model")).with_hint(hint));
    }
    let Translation { source, design } = netlogo::translate(&name, &text, &beside(&name), experiment)?;
    Ok(Translation { source: with_data(source), design })
}

/// A file, or where there is none, the bundled model of that name. Either way its name finds it again.
pub fn find_source(path: &Path) -> Result<Source, Error> {
    let name = path.to_string_lossy();
    match bundled::find(&name) {
        Some(model) if !path.is_file() => return Ok(bundled_with_data(model)),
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
