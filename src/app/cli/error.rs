//! The ways in which a command can fail.

use crate::diagnostic::Error;

/// Why a command did not succeed.
pub(crate) enum CommandError {
    /// In the program or a file, or a halt.
    Failed(Error),
    /// The command was called wrongly.
    Usage(Error),
    /// The user has already been told.
    Reported,
}

impl CommandError {
    pub(super) fn usage(message: impl Into<String>) -> CommandError {
        CommandError::Usage(Error::plain(message))
    }
}

impl From<Error> for CommandError {
    fn from(error: Error) -> CommandError {
        CommandError::Failed(error)
    }
}
