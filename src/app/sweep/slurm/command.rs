//! Calling Slurm's commands.

use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::Error;
use crate::app::sweep::disk::cannot;

/// What a command that succeeded printed.
pub(super) struct Answer {
    pub out: String,
    pub warnings: String,
}

pub(super) fn call(command: &mut Command) -> Result<Answer, Error> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => Error::plain(format!("Slurm's command `{name}` is not on this machine"))
            .with_hint("use --slurm on a cluster's login node; --shard serves other engines"),
        _ => Error::plain(format!("cannot run {name}: {error}")),
    })?;
    let warnings = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    if !output.status.success() {
        return Err(Error::plain(format!("{name} failed: {warnings}")));
    }
    Ok(Answer { out: String::from_utf8_lossy(&output.stdout).into_owned(), warnings })
}

pub(super) fn absolute(path: &Path) -> Result<String, Error> {
    let path = path.canonicalize().map_err(cannot("find", path))?;
    let text = path.to_str().map(str::to_owned);
    text.ok_or_else(|| Error::plain(format!("a job script needs a path in UTF-8, unlike {}", path.display())))
}
