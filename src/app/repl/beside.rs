//! The prompt with a window. The window must have the main thread, so the prompt gets another.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::editor::converse;
use super::output::Output;
use super::terminal_mode::TerminalMode;
use crate::app::live::Live;
use crate::app::window::{self, Outcome};
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::live::{Audience, Launch};

/// Runs until the user leaves either one. Reports false, with nothing run, if there is no display.
pub(crate) fn converse_beside_window(launch: &Launch, ctrl_c: &Halt) -> Result<bool, Error> {
    let mode = TerminalMode::note();
    let has_left = Halt::default();
    let prompt = Rc::new(Cell::new(None));
    let start = {
        let launch = launch.clone();
        let ctrl_c = ctrl_c.clone();
        let has_left = has_left.clone();
        let prompt = Rc::clone(&prompt);
        move || {
            let output = Arc::new(Output::new(true));
            let live = Live::start(&launch, Audience::Window, output.clone())?;
            let handle = live.clone();
            prompt.set(Some(std::thread::spawn(move || {
                let outcome = converse(&handle, &output, &ctrl_c);
                has_left.raise();
                outcome
            })));
            Ok(live)
        }
    };
    let outcome = window::show(has_left.clone(), start);
    match prompt.take() {
        Some(prompt) if has_left.is_raised() => prompt.join().unwrap_or(Ok(()))?,
        Some(_) => mode.restore(),
        None => {}
    }
    Ok(matches!(outcome?, Outcome::Closed))
}
