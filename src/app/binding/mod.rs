//! What the Python package needs beside the library's interface.
//!
//! **This is no part of that interface**, and may change in any release. Its one user is `python/`, which is
//! always built from the same commit.

mod opening;
mod running;
mod values;
mod variables;

pub use super::console::without_controls;
pub use opening::{DataFile, Program, declared_files, open_saved};
pub use running::{
    copy, is_running, keep_to_this_thread, monitors, on_one_thread, png, run, save, saved, seed, set_running,
    step,
};
pub use values::{LIST_DEPTH, exact_file, list, literal, text};
pub use variables::{
    Agents, Cells, assign, keys, owner_of, settings, size, sweep_columns, values, variables,
};

use super::console;
use crate::diagnostic::LocatedDiagnostic;
use crate::{Error, Simulation};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::rc::Rc;

/// Runs the `starling` command inside another program, and gives its exit status. `launcher` starts the same again.
pub fn command(launcher: Vec<String>, arguments: Vec<OsString>) -> u8 {
    super::sweep::slurm::LAUNCHER.get_or_init(|| launcher);
    super::cli::status_of(["starling".into()].into_iter().chain(arguments).collect())
}

/// The same for a caller that reads standard error. Each warning there begins with `warning:` and ends with an
/// empty line, as those of `starling check` do.
pub fn relayed_command(launcher: Vec<String>, arguments: Vec<OsString>) -> u8 {
    let mark = |text: &str| console::tell(&format!("warning: {text}\n"));
    console::hearing_warnings(Rc::new(mark), || command(launcher, arguments))
}

/// Does some work, and also gives the warnings that the command would have told meanwhile.
pub fn with_warnings<T>(work: impl FnOnce() -> T) -> (T, Vec<Report>) {
    let heard = Rc::new(RefCell::new(BTreeSet::new()));
    let hearer = Rc::clone(&heard);
    let result =
        console::hearing_warnings(Rc::new(move |text| _ = hearer.borrow_mut().insert(text.to_owned())), work);
    let report = |text: String| Report { message: text.clone(), text, place: None };
    (result, heard.take().into_iter().map(report).collect())
}

/// An error or a warning in parts.
pub struct Report {
    /// All that the command would show, but for its first word.
    pub text: String,
    /// The first cause alone.
    pub message: String,
    /// Its file, line and column.
    pub place: Option<(String, usize, usize)>,
}

impl Report {
    /// That of an error.
    pub fn of(error: &Error) -> Report {
        Report::new(&error.render(false), &error.diagnostics()[0])
    }

    fn new(shown: &str, first: &LocatedDiagnostic) -> Report {
        Report {
            text: shown.split_once(": ").map_or(shown, |(_, rest)| rest).to_owned(),
            message: first.message.clone(),
            place: first.place.as_ref().map(|place| (place.file.clone(), place.line, place.column)),
        }
    }
}

/// Those of `starling check`.
pub fn warnings(simulation: &Simulation) -> Vec<Report> {
    simulation.warnings().iter().map(|warning| Report::new(&warning.render(false), warning)).collect()
}
