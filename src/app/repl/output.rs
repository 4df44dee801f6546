//! Writes to the terminal without spoiling a line that is being edited.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::app::console;
use crate::diagnostic::Error;
use crate::live::Listener;

/// Bytes held back for the editor to show. Nobody reads what is printed faster than that, so it is dropped.
const MOST_HELD: usize = 1 << 16;

pub(crate) struct Output {
    /// Whether a person is at the terminal, who wants notes and colours.
    is_attended: bool,
    has_failed: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// While a line is being edited, what was said meanwhile.
    held: Option<String>,
    is_mid_line: bool,
}

impl Output {
    pub(crate) fn new(is_attended: bool) -> Output {
        Output { is_attended, has_failed: AtomicBool::new(false), state: Mutex::default() }
    }

    /// Whether any error was reported.
    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends a line that `type` left open, which a prompt would wipe out and a remark would join.
    fn end_line(&self) {
        if self.is_attended && self.state().is_mid_line {
            self.print("\n");
        }
    }

    /// From now on, what is said waits for [`Output::take_held`].
    pub(super) fn begin_editing(&self) {
        self.end_line();
        self.state().held = Some(String::new());
    }

    pub(super) fn take_held(&self) -> String {
        self.state().held.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn end_editing(&self) {
        let held = self.state().held.take();
        held.filter(|held| !held.is_empty()).inspect(|held| self.print(held));
    }

    /// Says something on a line of its own, beside the program's output.
    fn remark(&self, render: impl Fn(bool) -> String) {
        let text = console::styled(render);
        self.end_line();
        match &mut self.state().held {
            Some(held) => held.extend([&text, "\n"]),
            None => console::tell_styled(&text),
        }
    }
}

impl Listener for Output {
    fn print(&self, text: &str) {
        let mut state = self.state();
        match &mut state.held {
            Some(held) if held.len() < MOST_HELD => held.push_str(&console::without_controls(text)),
            Some(_) => {}
            None => {
                state.is_mid_line = !text.ends_with('\n');
                console::print(text);
            }
        }
    }

    fn note(&self, text: &str) {
        if self.is_attended {
            self.remark(|color| if color { format!("\x1b[2m{text}\x1b[0m") } else { text.to_owned() });
        }
    }

    fn error(&self, error: &Error) {
        self.has_failed.store(true, Ordering::Relaxed);
        self.remark(|color| error.render(color && self.is_attended));
    }
}
