//! What an engine borrows from whoever drives it.

use std::time::Duration;

use crate::diagnostic::Error;
use crate::syntax::Source;

/// Who is watching.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    /// Time passes by itself, at a pace.
    Window,
    /// Time passes only when asked to.
    Terminal,
    /// As a terminal, and files are not watched, so that the same input gives the same output.
    Pipe,
}

pub(crate) trait Clock: Send + Sync {
    /// The time since any fixed moment. It never goes back.
    fn now(&self) -> Duration;
}

/// The terminal's side of a live simulation.
pub(crate) trait Listener: Send + Sync {
    /// Exact text, newlines included.
    fn print(&self, text: &str);
    fn note(&self, text: &str);
    fn error(&self, error: &Error);
}

pub(crate) struct Saved {
    /// As it would be read again.
    pub source: Source,
    pub backup: Option<String>,
}

/// Where programs and runs are read and saved.
pub(crate) trait Files {
    /// A file that is part of the program keeps the name that it has there.
    fn read(&self, name: &str) -> Result<Source, Error>;
    /// Those of a file that is to be opened. None if there is no such file, as for a bundled model.
    fn bytes(&self, _name: &str) -> Result<Option<Vec<u8>>, Error> {
        Ok(None)
    }
    /// Gives a text the files of its `data` declarations.
    fn with_data(&self, source: Source) -> Source {
        source
    }
    /// Replaces the data of a draft that is being applied, where no watch has kept them up to date.
    fn with_latest_data(&self, source: Source) -> Source {
        source
    }
    /// Tells that a source is now part of the program. Reports whether it is a file's.
    fn watch(&mut self, source: &Source) -> bool;
    /// Tells that none is any longer.
    fn forget(&mut self) {}
    /// The file is then watched. Unless it held what was last saved or what this `replaces`, its old contents
    /// go to another file.
    fn save(&mut self, name: &str, text: &str, replaces: Option<&str>) -> Result<Saved, Error>;
    fn save_run(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error>;
}
