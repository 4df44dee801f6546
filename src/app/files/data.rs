//! Finding and reading the files that a program's `data` declarations name.

use super::encoding::{decoded, noted};
use super::privacy::Privacy;
use crate::app::io_error::reason;
use crate::bundled;
use crate::data::{self, Data};
use crate::diagnostic::{Error, Message};
use crate::limits::DATA_BYTES;
use crate::simulation::declared_data;
use crate::syntax::{Source, normal_name};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, OnceLock};

/// It holds for the process: also for a file that is loaded at the prompt, or saved while it runs.
static GIVEN: OnceLock<Vec<(String, PathBuf)>> = OnceLock::new();

#[derive(clap::Args, Clone)]
pub struct DataArgs {
    /// Read this file for the program's `data NAME`, in place of the declared one
    #[arg(long = "data", value_name = "NAME=FILE", value_parser = given_file)]
    given: Vec<(String, PathBuf)>,
}

fn given_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(name, file)| !name.trim().is_empty() && !file.is_empty());
    let (name, file) = parts.ok_or("write it as NAME=FILE, such as people=town.csv")?;
    Ok((normal_name(name.trim()), file.into()))
}

impl DataArgs {
    /// Must come before any program is read.
    pub fn adopt(&self) {
        GIVEN.get_or_init(|| self.given.clone());
    }

    /// Fails if one is for a name that none of the sources declares.
    pub fn check(&self, sources: &[Source]) -> Result<(), Error> {
        let declared: Vec<String> = sources.iter().flat_map(declared_data).map(|(name, _)| name).collect();
        let Some((name, _)) = self.given.iter().find(|(name, _)| !declared.contains(name)) else {
            return Ok(());
        };
        let hint = match declared.join(", ") {
            names if names.is_empty() => {
                format!("declare it in the program, as in `data {name} \"{name}.csv\"`")
            }
            names => format!("this program has: {names}"),
        };
        Err(Error::plain(format!("--data: the program declares no data `{name}`")).with_hint(hint))
    }

    /// As they would be typed again.
    pub fn words(&self) -> Vec<String> {
        self.given
            .iter()
            .flat_map(|(name, file)| ["--data".to_owned(), format!("{name}={}", file.display())])
            .collect()
    }
}

/// The file that `--data` gives for a name.
pub fn given_data(name: &str) -> Option<&'static Path> {
    GIVEN.get()?.iter().rfind(|given| given.0 == name).map(|given| given.1.as_path())
}

/// `name` stands for the file in messages.
pub fn read_data(path: &Path, name: &str) -> Result<Data, Message> {
    let mut bytes = Vec::new();
    let read = Privacy::open(path).and_then(|file| file.take(DATA_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| cannot_read(name, &error))?;
    data::check_size(name, bytes.len())?;
    Ok(Data::new(name, if data::is_text(name, &bytes) { noted(name, decoded(&bytes)).into() } else { bytes }))
}

fn cannot_read(name: &str, error: &io::Error) -> Message {
    Message::new(format!("cannot read {name}: {}", reason(error)))
}

/// A pipe gives its bytes only once, however often the program is read.
fn read_given(path: &'static Path) -> Result<Data, Message> {
    static PIPED: Mutex<Vec<(&Path, Data)>> = Mutex::new(Vec::new());
    let mut piped = crate::live::lock(&PIPED);
    if let Some((_, data)) = piped.iter().find(|known| known.0 == path) {
        return Ok(data.clone());
    }
    let data = read_data(path, &path.display().to_string())?;
    piped.extend((!path.is_file()).then(|| (path, data.clone())));
    Ok(data)
}

/// The folder of a program's file; or for code that was typed or piped, the current one.
pub(super) fn home(name: &str) -> PathBuf {
    let named = Path::new(name);
    // An editor knows a file's place before the file is there.
    let unwritten = || (named.is_absolute() && !named.exists()).then(|| named.to_owned());
    let file = named.canonicalize().ok().filter(|file| file.is_file()).or_else(unwritten);
    file.and_then(|file| Some(file.parent()?.to_owned())).unwrap_or_else(|| ".".into())
}

/// A file in a folder or below it, and no other, wherever its name or its links lead. `cure` ends the hint for one outside.
pub(super) fn path_within(folder: &Path, file: &str, cure: &str) -> Result<PathBuf, Message> {
    let outside = || {
        Message::new(format!("{file} lies outside the program's folder"))
            .hint(format!("put it in that folder or below it{cure}"))
    };
    if !Path::new(file).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(outside());
    }
    let real = |path: &Path| {
        let hint = format!(
            "it is looked for in {}",
            std::path::absolute(folder).as_deref().unwrap_or(folder).display()
        );
        path.canonicalize().map_err(|error| cannot_read(file, &error).hint(hint))
    };
    let path = real(&folder.join(file))?;
    if !path.starts_with(real(folder)?) {
        Err(outside())
    } else if !path.is_file() {
        Err(Message::new(format!("{file} is no ordinary file")))
    } else {
        Ok(path)
    }
}

/// The same source, with the files that it declares. One that cannot be read is an error only if its declaration
/// is in force.
pub fn with_data(source: Source) -> Source {
    let folder = home(source.name());
    attach(source, |name, file| {
        read_data(&path_within(&folder, file, &format!(", or give it with `--data {name}=FILE`"))?, file)
    })
}

pub(super) fn bundled_with_data(model: &bundled::Model) -> Source {
    attach(Source::new(model.name, model.text), |_, file| {
        let table =
            model.tables().find(|table| table.file == file).expect("a model's tables are bundled with it");
        Ok(Data::new(file, table.text.into()))
    })
}

fn attach(source: Source, read: impl Fn(&str, &str) -> Result<Data, Message>) -> Source {
    declared_data(&source).into_iter().fold(source, |source, (name, file)| {
        match given_data(&name).map_or_else(|| read(&name, &file), read_given) {
            Ok(data) => source.holding(&name, data),
            Err(cause) => source.lacking(&name, cause),
        }
    })
}

/// Where the data of a source lie, or should.
pub fn data_paths(source: &Source) -> Vec<PathBuf> {
    let path = |(name, file): (String, String)| {
        given_data(&name).map(PathBuf::from).or_else(|| declared_path(source, &file))
    };
    declared_data(source).into_iter().filter_map(path).collect()
}

/// The same, and also the declared files that `--data` stands in for.
pub fn declared_paths(source: &Source) -> Vec<PathBuf> {
    let declared = declared_data(source).into_iter().filter_map(|(_, file)| declared_path(source, &file));
    declared.chain(data_paths(source)).collect()
}

/// A bundled model's own data are in no file.
fn declared_path(source: &Source, file: &str) -> Option<PathBuf> {
    let is_bundled = !Path::new(source.name()).is_file() && bundled::find(source.name()).is_some();
    (!is_bundled).then(|| home(source.name()).join(file))
}
