//! A model's ties to the interpreter.

use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;
use starling::{Halt, Host, Options, binding};
use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

thread_local! {
    /// The hosts for which this thread is within `sys.stdout.write`.
    static PRINTING: RefCell<Vec<*const Interpreter>> = const { RefCell::new(Vec::new()) };
}

/// Prints to whatever `sys.stdout` is, which in a notebook is the cell.
pub struct Interpreter {
    began: Instant,
    pub halt: Halt,
    /// What printing has raised, which running code cannot take.
    failure: Mutex<Option<PyErr>>,
}

impl Interpreter {
    pub fn new() -> Arc<Interpreter> {
        Arc::new(Interpreter { began: Instant::now(), halt: Halt::default(), failure: Mutex::default() })
    }

    pub fn options(self: &Arc<Self>) -> Options {
        let mut options = Options::default();
        options.host = self.clone();
        options.halt = self.halt.clone();
        options
    }

    /// A model that prints is in the middle of a command, and would wait for itself.
    pub fn check_not_printing(&self) -> PyResult<()> {
        if PRINTING.with_borrow(|hosts| hosts.contains(&std::ptr::from_ref(self))) {
            return Err(PyRuntimeError::new_err("`sys.stdout` cannot use a model while that model prints"));
        }
        Ok(())
    }

    pub fn take_failure(&self) -> PyResult<()> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }
}

fn write(py: Python, text: &str) -> PyResult<()> {
    let out = py.import("sys")?.getattr("stdout")?;
    if out.is_none() {
        return Ok(());
    }
    let is_terminal = || out.call_method0("isatty").and_then(|answer| answer.is_truthy()).unwrap_or(false);
    match binding::without_controls(text) {
        Cow::Owned(shown) if is_terminal() => out.call_method1("write", (shown,)).map(drop),
        _ => out.call_method1("write", (text,)).map(drop),
    }
}

impl Host for Interpreter {
    fn print(&self, text: &str) {
        Python::attach(|py| {
            PRINTING.with_borrow_mut(|hosts| hosts.push(self));
            let written = write(py, text);
            PRINTING.with_borrow_mut(Vec::pop);
            let Err(error) = written else { return };
            // Ctrl-C may be noticed here first, and still leaves the step its time to end.
            if !error.is_instance_of::<PyKeyboardInterrupt>(py) {
                self.halt.raise();
            }
            self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        });
    }

    fn seconds(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }
}
