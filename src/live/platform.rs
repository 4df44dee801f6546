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

/// Where the prompt's `load` and `save` go.
pub(crate) trait Files {
    /// A file that is part of the program keeps the name that it has there.
    fn read(&self, name: &str) -> Result<Source, Error>;
    /// Gives a typed line the files of its `data` declarations.
    fn with_data(&self, line: Source) -> Source {
        line
    }
    /// Tells that a file is now part of the program.
    fn watch(&mut self, source: &Source);
    /// Reports where the old contents went, if they had to make way.
    fn save(&mut self, name: &str, text: &str) -> Result<Option<String>, Error>;
    fn save_run(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error>;
}
