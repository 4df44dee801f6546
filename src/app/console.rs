//! Standard output, standard error and Ctrl-C. Nothing here panics on a closed pipe or a full disk.

use crate::app::files;
use crate::diagnostic::Error;
use crate::host::{Halt, Host};
use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// Output for a pipe or file is gathered up to this size, since a write for each line would slow a run.
const GATHERED: usize = 1 << 15;

#[derive(Default)]
pub enum Ending {
    #[default]
    Sound,
    /// The reader has gone, as `head` does, which is no error.
    Closed,
    Failed(Error),
}

#[derive(Default)]
struct Output {
    gathered: String,
    ending: Ending,
    /// A bar on the same terminal, which has to make way for output.
    bar: Option<indicatif::ProgressBar>,
}

static HALT: LazyLock<Halt> = LazyLock::new(Halt::default);
static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());

fn output() -> MutexGuard<'static, Output> {
    static OUTPUT: LazyLock<Mutex<Output>> = LazyLock::new(Mutex::default);
    OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Output {
    fn flush(&mut self) {
        if self.gathered.is_empty() {
            return;
        }
        let write = || io::stdout().write_all(self.gathered.as_bytes()).and_then(|()| io::stdout().flush());
        let written = if let Some(bar) = self.bar.as_ref().filter(|_| *IS_TERMINAL) {
            bar.suspend(write)
        } else {
            write()
        };
        self.gathered.clear();
        if let Err(error) = written {
            HALT.raise();
            self.ending = match error.kind() {
                io::ErrorKind::BrokenPipe => Ending::Closed,
                _ => Ending::Failed(Error::plain(format!(
                    "cannot write to standard output: {}",
                    files::reason(&error)
                ))),
            };
        }
    }
}

pub fn print(text: &str) {
    let mut output = output();
    output.gathered.push_str(text);
    if *IS_TERMINAL || output.gathered.len() > GATHERED {
        output.flush();
    }
}

pub fn flush() {
    output().flush();
}

pub fn share_with(bar: Option<indicatif::ProgressBar>) {
    output().bar = bar;
}

pub fn finish() -> Ending {
    flush();
    std::mem::take(&mut output().ending)
}

/// Writes a line to standard error, after all that has been printed.
pub fn tell(text: &str) {
    flush();
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Whether standard error should be in colour.
pub fn has_colors() -> bool {
    io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// The flag that Ctrl-C raises from now on, as does a failure of standard output.
pub fn halt() -> Halt {
    // This fails only if a handler is already set, or where there are no signals.
    let _ = ctrlc::set_handler(|| HALT.raise());
    HALT.clone()
}

/// Takes the signal that `kill` and `timeout` send as Ctrl-C, for a run with files to finish.
pub fn halt_when_terminated() {
    // Without it the run only ends as it would have.
    let _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, HALT.flag());
}

/// The host of a run without a window.
pub struct Console(Instant);

impl Console {
    pub fn new() -> Console {
        Console(Instant::now())
    }
}

impl Host for Console {
    fn print(&self, text: &str) {
        print(text);
    }

    fn seconds(&self) -> f64 {
        self.0.elapsed().as_secs_f64()
    }
}
