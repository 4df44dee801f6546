//! Standard output, standard error and Ctrl-C. Nothing here panics on a closed pipe or a full disk.

use super::io_error::reason;
use crate::diagnostic::Error;
use crate::host::{Halt, Host};
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::rc::Rc;
use std::sync::{LazyLock, Mutex, MutexGuard, Once, PoisonError};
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
    /// Whether standard output is taken by a table or a picture, which text would spoil.
    is_diverted: bool,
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
        if self.is_diverted {
            let _ = io::stderr().write_all(std::mem::take(&mut self.gathered).as_bytes());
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
                    reason(&error)
                ))),
            };
        }
    }
}

/// A program's text with a visible sign for each control character, which a terminal would obey.
pub fn without_controls(text: &str) -> Cow<'_, str> {
    let is_obeyed = |each: char| each.is_control() && !matches!(each, '\n' | '\t');
    let sign = |each: char| match each {
        _ if !is_obeyed(each) => each,
        // Unicode has a picture for each of these, such as ␛.
        '\0'..' ' => char::from_u32(0x2400 + u32::from(each)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => char::REPLACEMENT_CHARACTER,
    };
    if text.contains(is_obeyed) { text.chars().map(sign).collect() } else { text.into() }
}

/// A pipe or a file gets text as it is.
fn as_shown(text: &str, is_terminal: bool) -> Cow<'_, str> {
    if is_terminal { without_controls(text) } else { text.into() }
}

pub fn print(text: &str) {
    let mut output = output();
    let is_terminal = if output.is_diverted { io::stderr().is_terminal() } else { *IS_TERMINAL };
    output.gathered.push_str(&as_shown(text, is_terminal));
    if *IS_TERMINAL || output.is_diverted || output.gathered.len() > GATHERED {
        output.flush();
    }
}

pub fn flush() {
    output().flush();
}

/// Sends what is printed from now on to standard error.
pub fn divert() {
    flush();
    output().is_diverted = true;
}

/// Whether standard output is still being read and written.
pub fn is_sound() -> bool {
    matches!(output().ending, Ending::Sound)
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
    tell_styled(&as_shown(text, io::stderr().is_terminal()));
}

/// The same for a report that `render` makes with colours or without.
pub fn report(render: impl Fn(bool) -> String) {
    tell_styled(&styled(render));
}

/// A report that holds a program's control characters gets no colours, since its codes could not be told from ours.
pub fn styled(render: impl Fn(bool) -> String) -> String {
    match as_shown(&render(false), io::stderr().is_terminal()) {
        Cow::Borrowed(_) => render(has_colors()),
        Cow::Owned(shown) => shown,
    }
}

/// For text from [`styled`].
pub fn tell_styled(text: &str) {
    flush();
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{text}");
}

type Hearer = Rc<dyn Fn(&str)>;

thread_local! {
    static HEARER: RefCell<Option<Hearer>> = const { RefCell::new(None) };
}

/// Has this thread's warnings sent to a program that has Starling inside it, for as long as some work takes.
pub fn hearing_warnings<T>(hearer: Hearer, work: impl FnOnce() -> T) -> T {
    let outer = HEARER.replace(Some(hearer));
    let result = work();
    HEARER.set(outer);
    result
}

/// Tells of a likely mistake, once: a watched file is read many times.
pub fn warn(text: &str) {
    static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    match HEARER.with_borrow(Clone::clone) {
        Some(hearer) => hearer(text),
        None if crate::live::lock(&TOLD).insert(text.to_owned()) => tell(text),
        None => {}
    }
}

/// Whether standard error should be in colour.
pub fn has_colors() -> bool {
    io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        // A Windows console takes colour codes only when asked to, and an old one refuses.
        && anstyle_query::windows::enable_ansi_colors() != Some(false)
}

/// The flag that Ctrl-C raises from now on, as does a failure of standard output.
pub fn halt() -> Halt {
    static HOOK: Once = Once::new();
    // This fails only where there are no signals.
    HOOK.call_once(|| drop(signal_hook::flag::register(signal_hook::consts::SIGINT, HALT.flag())));
    HALT.clone()
}

/// Takes a hang-up, and the signal that `kill` and `timeout` send, as Ctrl-C: for a run with files to finish.
pub fn halt_when_terminated() {
    // Without it the run only ends as it would have.
    let _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, HALT.flag());
    #[cfg(target_os = "linux")]
    if !is_ignored(signal_hook::consts::SIGHUP) {
        let _ = signal_hook::flag::register(signal_hook::consts::SIGHUP, HALT.flag());
    }
}

/// A handler would undo `nohup`. Only Linux tells without `unsafe`, so elsewhere a hang-up is left alone.
#[cfg(target_os = "linux")]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask =
        status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_none_or(|mask| mask >> (signal - 1) & 1 == 1)
}

/// The host of a run without a window.
pub struct ConsoleHost(Instant);

impl ConsoleHost {
    pub fn new() -> ConsoleHost {
        ConsoleHost(Instant::now())
    }
}

impl Host for ConsoleHost {
    fn print(&self, text: &str) {
        print(text);
    }

    fn seconds(&self) -> f64 {
        self.0.elapsed().as_secs_f64()
    }
}
