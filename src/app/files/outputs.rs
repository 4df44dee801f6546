//! Which files an output may not replace.

use super::draft::Draft;
use super::paths::{folder_of, is_device, is_same_file};
use super::runs::is_saved_run;
use crate::diagnostic::Error;
use crate::limits::FILE_BYTES;
use crate::netlogo;
use crate::simulation::declared_data;
use crate::syntax::Source;
use std::path::{Path, PathBuf};

/// Endings that promise a format. Any other, such as `.out` or `.001`, is the user's own affair.
const FORMATS: [&str; 26] = [
    "png", "gif", "svg", "jpg", "jpeg", "webp", "bmp", "tif", "tiff", "pdf", "eps", "mp4", "webm", "mov",
    "avi", "mkv", "csv", "xlsx", "xls", "ods", "json", "parquet", "html", "gz", "zip", "starling",
];

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn would_be_lost(path: &Path, what: &str) -> Result<(), Error> {
    Err(Error::plain(format!("{} is {what}, and would be lost", path.display()))
        .with_hint("give the output another name"))
}

/// Starling never writes to a NetLogo model, whatever its name.
pub fn check_spares_netlogo(path: &Path) -> Result<(), Error> {
    let is_small = |file: std::fs::Metadata| file.is_file() && file.len() <= FILE_BYTES as u64;
    let holds_model =
        || std::fs::read(path).is_ok_and(|bytes| netlogo::is_model(&super::encoding::decoded(&bytes).text));
    if netlogo::is_model_name(&path.to_string_lossy())
        || (path.metadata().is_ok_and(is_small) && holds_model())
    {
        let error =
            Error::plain(format!("{} is a NetLogo file, and Starling does not write those", path.display()));
        return Err(error.with_hint(format!("name it {}", path.with_extension("logo").display())));
    }
    Ok(())
}

/// Fails if a file is a saved run or one of `data`.
pub fn check_spares_data(path: &Path, data: &[PathBuf]) -> Result<(), Error> {
    if path.is_file() && data.iter().any(|file| is_same_file(file, path)) {
        would_be_lost(path, "data that this reads")
    } else if is_saved_run(path) {
        would_be_lost(path, "a saved run")
    } else {
        Ok(())
    }
}

/// Finds out before a run whether a table or a picture can be written, and would spare what must stay.
pub fn check_output(path: &Path, programs: &[PathBuf], data: &[PathBuf]) -> Result<(), Error> {
    check_spares_data(path, data)?;
    if programs.iter().any(|program| program.exists() && is_same_file(program, path)) {
        return would_be_lost(path, "the program itself");
    } else if path.is_file() && (ending(path) == "logo" || netlogo::is_model_name(&path.to_string_lossy())) {
        return would_be_lost(path, "a program");
    }
    check_writable(path)
}

pub fn check_writable(path: &Path) -> Result<(), Error> {
    if is_device(path) { Ok(()) } else { Draft::create(path).map(drop) }
}

/// Fails if a file's name promises another format than `option` writes.
pub fn check_ending(path: &Path, option: &str, format: &str) -> Result<(), Error> {
    let ending = ending(path);
    if ending == format || !FORMATS.contains(&ending.as_str()) {
        return Ok(());
    }
    let (name, shown) = (format.to_uppercase(), path.display());
    Err(Error::plain(format!("{option} writes {name}, so {shown} should not end in .{ending}"))
        .with_hint(format!("name it {}", path.with_extension(format).display())))
}

/// Those of some outputs that are the originals of the data in a saved run or a sweep's folder, `store`.
///
/// A store holds no path. So a file counts if a declaration leads to it from the store's folder, the current one
/// or one that holds the program, or if it has the name and the values of the stored copy.
pub fn stored_originals(store: &Path, sources: &[Source], outputs: &[&Path]) -> Vec<PathBuf> {
    let is_original = |output: &Path, source: &Source| {
        let program = Path::new(source.name()).file_name().unwrap_or_default();
        let homes = output.ancestors().skip(1).filter(|folder| folder.join(program).is_file());
        let mut homes = homes.chain([folder_of(store), Path::new(".")]);
        let declared = declared_data(source);
        let is_copied = |copy: &crate::data::Data| {
            let read = || super::read_data(output, copy.file()).and_then(|data| data.contents(false));
            Path::new(copy.file()).file_name() == output.file_name()
                && read().is_ok_and(|read| copy.contents(false).is_ok_and(|kept| kept.rows == read.rows))
        };
        homes.any(|home| declared.iter().any(|(_, file)| is_same_file(&home.join(file), output)))
            || source.data().iter().any(|(_, copy)| is_copied(copy))
    };
    let existing = outputs.iter().filter(|output| output.is_file());
    existing
        .filter(|output| sources.iter().any(|source| is_original(output, source)))
        .map(PathBuf::from)
        .collect()
}
