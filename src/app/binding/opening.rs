//! From files, text and data to a simulation.

use crate::app::files;
use crate::app::live::draw_seed;
use crate::data::Data;
use crate::simulation::declared_data;
use crate::syntax::normal_name;
use crate::{Error, Options, Simulation, Source};
use std::path::PathBuf;

/// Stands for the file of a program that has none.
const TEXT: &str = "text";

/// What takes the place of a declared file.
pub enum DataFile {
    /// Any file, as with `--data`.
    Path(PathBuf),
    /// What [`exact_file`](super::exact_file) has made.
    Exact(Vec<u8>),
}

/// A program as its caller names it.
pub struct Program {
    /// As on the command line: files, bundled models, and first perhaps a saved run.
    pub files: Vec<PathBuf>,
    /// It is read after them.
    pub text: Option<String>,
    /// By the names that are declared.
    pub data: Vec<(String, DataFile)>,
}

impl Program {
    /// Runs none of it. Without a seed a saved run keeps its own, and for any other program one is drawn.
    pub fn open(mut self, options: Options, seed: Option<u64>) -> Result<Simulation, Error> {
        let is_saved = self.files.first().is_some_and(|path| files::is_saved_run(path));
        let saved = is_saved.then(|| self.files.remove(0));
        let sources = self.sources(is_saved)?;
        let options = Options { seed: seed.unwrap_or_else(draw_seed), ..options };
        let Some(path) = saved else { return Simulation::load(&sources, options) };
        let name = path.display().to_string();
        Simulation::open(&name, &files::read_run(&path)?, &sources, options, seed.is_some())
    }

    fn sources(self, follows_saved_run: bool) -> Result<Vec<Source>, Error> {
        let found = self.files.iter().map(|path| files::find_source(path));
        let mut sources = found.collect::<Result<Vec<_>, _>>()?;
        sources.extend(self.text.map(|text| files::with_data(Source::new(TEXT, &text))));
        for (name, file) in self.data {
            let name = normal_name(&name);
            let data = match file {
                DataFile::Path(path) => files::read_data(&path, &path.display().to_string())?,
                DataFile::Exact(bytes) => Data::new(&name, bytes),
            };
            let declares = |source: &Source| declared_data(source).iter().any(|declared| declared.0 == name);
            // A later declaration replaces an earlier one.
            match sources.iter_mut().rfind(|source| declares(source)) {
                Some(source) => *source = source.clone().holding(&name, data),
                None => return Err(undeclared(&name, sources, follows_saved_run)),
            }
        }
        Ok(sources)
    }
}

fn undeclared(name: &str, sources: Vec<Source>, follows_saved_run: bool) -> Error {
    // A program that cannot be parsed declares nothing, and its own mistake says more.
    if !follows_saved_run
        && sources.iter().any(|source| declared_data(source).is_empty())
        && let Err(error) = Simulation::load(&sources, Options::default())
    {
        return error;
    }
    let names: Vec<String> = sources.iter().flat_map(declared_data).map(|(name, _)| name).collect();
    Error::plain(format!("the program declares no data `{name}`")).with_hint(if follows_saved_run {
        "a saved run keeps its own data; to replace them, declare others in a later file or text".to_owned()
    } else if names.is_empty() {
        format!("declare it in the program, as in `data {name} \"{name}.csv\"`")
    } else {
        format!("this program has: {}", names.join(", "))
    })
}

/// Goes on from the bytes of a saved run.
pub fn open_saved(bytes: &[u8], options: Options) -> Result<Simulation, Error> {
    Simulation::open("the pickled model", bytes, &[], options, false)
}

/// The names that a text declares, with those of their files that it may read from the current folder.
pub fn declared_files(text: &str) -> Vec<(String, String)> {
    let source = files::with_data(Source::new(TEXT, text));
    source.data().iter().map(|(name, data)| (name.clone(), data.file().to_owned())).collect()
}
