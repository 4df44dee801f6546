//! A model's ties to the interpreter.

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use starling::{Halt, Host, Options};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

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

    pub fn take_failure(&self) -> PyResult<()> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }
}

fn write(py: Python, text: &str) -> PyResult<()> {
    let out = py.import("sys")?.getattr("stdout")?;
    if out.is_none() { Ok(()) } else { out.call_method1("write", (text,)).map(drop) }
}

impl Host for Interpreter {
    fn print(&self, text: &str) {
        Python::attach(|py| {
            let Err(error) = write(py, text) else { return };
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
