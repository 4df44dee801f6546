//! The window can be closed while the editor has the terminal in raw mode, and nothing can make the editor
//! return. So the terminal's mode is noted beforehand and put back from outside.

use std::io::{self, Write};

#[cfg(unix)]
pub(super) struct TerminalMode(Option<nix::sys::termios::Termios>);

#[cfg(unix)]
impl TerminalMode {
    pub(super) fn note() -> TerminalMode {
        TerminalMode(nix::sys::termios::tcgetattr(io::stdin()).ok())
    }

    pub(super) fn restore(self) {
        use nix::sys::termios::{SetArg, tcsetattr};
        if let Some(settings) = &self.0 {
            tcsetattr(io::stdin(), SetArg::TCSANOW, settings).ok();
        }
        // Ends bracketed paste, and the prompt's line.
        io::stdout().write_all(b"\x1b[?2004l\n").ok();
    }
}

#[cfg(windows)]
pub(super) struct TerminalMode(io::Result<(crossterm_winapi::ConsoleMode, u32)>);

#[cfg(windows)]
impl TerminalMode {
    pub(super) fn note() -> TerminalMode {
        let input = crossterm_winapi::Handle::current_in_handle().map(crossterm_winapi::ConsoleMode::from);
        TerminalMode(input.and_then(|input| input.mode().map(|mode| (input, mode))))
    }

    pub(super) fn restore(self) {
        self.0.and_then(|(input, mode)| input.set_mode(mode)).ok();
        io::stdout().write_all(b"\n").ok();
    }
}
