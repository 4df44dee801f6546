//! The prompt: lines from a terminal or a pipe, given to a [`Live`] simulation one at a time.

#[cfg(feature = "window")]
mod beside;
mod editor;
mod output;
mod pipe;
#[cfg(feature = "window")]
mod terminal_mode;

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

#[cfg(feature = "window")]
pub(crate) use beside::converse_beside_window;
pub(crate) use editor::converse;
pub(crate) use output::Output;
pub(crate) use pipe::read_pipe;

use crate::app::live::Live;
use crate::host::Halt;
use crate::live::Request;

/// How often a wait looks for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(20);

/// Waits for some work to end. At Ctrl-C it calls `on_ctrl_c`, and stops the work.
fn wait(live: &Live, work: &Receiver<()>, ctrl_c: &Halt, mut on_ctrl_c: impl FnMut()) {
    while work.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
        if ctrl_c.is_raised() {
            ctrl_c.lower();
            on_ctrl_c();
            live.send(Request::Interrupt);
        }
    }
}
