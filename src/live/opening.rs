//! The one place where a file's name and bytes, or a stored document, become a model that is ready to start.

use super::document::{Document, Recovered};
use super::platform::Files;
use crate::bundled::NEW_MODEL;
use crate::diagnostic::Error;
use crate::saved;
use crate::simulation::{Options, Simulation};
use crate::syntax::Source;

pub(super) const UNTITLED: &str = "untitled";

/// The endings of the files that open as a model.
pub(crate) const MODEL_ENDINGS: [&str; 4] = ["logo", "starling", "nlogox", "nlogo"];

/// Tells a model from data. Notepad adds `.txt` to a name unless it is told not to.
pub(crate) fn is_model(name: &str, bytes: &[u8]) -> bool {
    let lower = name.to_lowercase();
    let ending = lower.trim_end_matches(".txt").rsplit_once('.').map(|(_, ending)| ending);
    ending.is_some_and(|ending| MODEL_ENDINGS.contains(&ending)) || saved::is_run(name, bytes)
}

pub(crate) enum Model {
    /// A program, a saved run or a bundled model.
    Named(String),
    New,
    Document(Document),
    /// The files of a window that closed before they were saved.
    Recovered(Vec<Recovered>),
}

impl Model {
    /// It keeps the seed of the `last` model, and none of the other options that were meant for that one.
    pub(super) fn launch(&self, last: &Options, files: &dyn Files) -> Result<Launch, Error> {
        let options = Options { world: None, settings: Vec::new(), turns: None, ..last.clone() };
        match self {
            Model::Named(name) => match files.bytes(name)? {
                Some(bytes) if saved::is_run(name, &bytes) => {
                    let program = Simulation::open(name, &bytes, &[], options, false)?;
                    Ok(Launch { program, sources: Vec::new(), mistake: None })
                }
                _ => Launch::load(&[files.read(name)?], options),
            },
            Model::New => Launch::load(&[Source::new(UNTITLED, NEW_MODEL)], options),
            Model::Document(Document { files: texts, tuning }) => {
                let sources: Vec<_> = texts.iter().map(|text| files.with_data(text.source())).collect();
                let tuned = tuning.options(options)?;
                // The rules must open even if the size of their world is one that cannot be.
                Launch::load_leniently(&sources, tuned.clone())
                    .or_else(|_| Launch::load_leniently(&sources, Options { world: None, ..tuned }))
            }
            Model::Recovered(texts) => {
                let stored =
                    |it: &Recovered| files.read(&it.name).unwrap_or_else(|_| Source::new(&it.name, ""));
                Launch::load(&texts.iter().map(stored).collect::<Vec<_>>(), options)
            }
        }
    }
}

/// A model that is ready to start.
#[derive(Clone)]
pub(crate) struct Launch {
    pub program: Simulation,
    /// The files that were read for it.
    pub sources: Vec<Source>,
    /// If they do not load: the options to try again with, and why. `program` is then empty.
    pub mistake: Option<(Options, Error)>,
}

impl Launch {
    /// Fails only if the fault is at no place in the sources.
    pub(crate) fn load(sources: &[Source], options: Options) -> Result<Launch, Error> {
        let sources: Vec<Source> = sources.iter().cloned().map(Source::shown).collect();
        Launch::of(Simulation::load(&sources, options.clone()), &sources, options)
    }

    fn load_leniently(sources: &[Source], options: Options) -> Result<Launch, Error> {
        Launch::of(load_leniently(sources, options.clone()), sources, options)
    }

    fn of(loaded: Result<Simulation, Error>, sources: &[Source], options: Options) -> Result<Launch, Error> {
        let (program, mistake) = match loaded {
            Ok(program) => (program, None),
            Err(error) if error.diagnostics()[0].place.is_none() => return Err(error),
            Err(error) => {
                let empty = Simulation::load(&[], Options { settings: Vec::new(), ..options.clone() })?;
                (empty, Some((options, error)))
            }
        };
        Ok(Launch { program, sources: sources.to_vec(), mistake })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.mistake.as_ref().map_or(Ok(()), |(_, error)| Err(error.clone()))
    }
}

/// Skips the settings that the rules do not take, since the rules may have changed after those were chosen.
pub(super) fn load_leniently(sources: &[Source], mut options: Options) -> Result<Simulation, Error> {
    let mut trial = Simulation::load(sources, Options { settings: Vec::new(), ..options.clone() })?;
    options.settings.retain(|(name, value)| trial.set(name, value.clone()).is_ok());
    trial.fresh(options)
}
