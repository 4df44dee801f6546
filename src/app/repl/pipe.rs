//! Lines from a pipe or a file: no prompts, and an error does not end them.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, RecvTimeoutError};

use super::{GLANCE, wait};
use crate::app::files;
use crate::app::live::Live;
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::live::{Listener, Request};
use crate::syntax::is_unfinished;

/// Runs standard input to its end, or until Ctrl-C, which is the only error reported.
pub(crate) fn read_pipe(live: &Live, output: &dyn Listener, ctrl_c: &Halt) -> Result<(), Error> {
    // Reading cannot be interrupted, so it is done aside.
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::spawn(move || io::stdin().lock().split(b'\n').try_for_each(|line| sender.send(line)));
    let finish = |work| {
        let mut outcome = Ok(());
        wait(live, &work, ctrl_c, || outcome = Err(Error::halted()));
        outcome
    };
    finish(live.ask(Request::AwaitSetup))?;
    let mut code = String::new();
    while !live.is_closed() {
        if ctrl_c.is_raised() {
            return Err(Error::halted());
        }
        let line = match lines.recv_timeout(GLANCE) {
            Ok(Ok(line)) => line,
            Ok(Err(error)) => {
                output.error(&Error::plain(format!("cannot read standard input: {error}")));
                break;
            }
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        match files::decode("standard input", &line) {
            Ok(line) => code.push_str(line.text()),
            Err(error) => output.error(&error),
        }
        if is_unfinished(&code) {
            code.push('\n');
        } else {
            finish(live.ask(|waiter| Request::Line(std::mem::take(&mut code), waiter)))?;
        }
    }
    if !code.is_empty() {
        // Its error names the bracket or the `to` that was left open.
        finish(live.ask(|waiter| Request::Line(code, waiter)))?;
    }
    // So does that of a definition that still waits for another.
    finish(live.ask(|waiter| Request::Line("/quit".into(), waiter)))
}
