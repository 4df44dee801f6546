//! Working without the interpreter's lock, so that other threads and signal handlers go on.

use crate::lock::GLANCE;
use pyo3::prelude::*;
use starling::{Halt, binding};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

static IS_FORKED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// While this thread has signal handlers to run: how long work may go on after one has raised.
    static GRACE: Cell<Option<Duration>> = const { Cell::new(None) };
}

#[pyfunction]
pub fn note_fork() {
    IS_FORKED.store(true, Relaxed);
}

/// Calls a function, and runs signal handlers in the middle of its work. After one raises, that has `grace` seconds
/// to end before it is halted.
#[pyfunction]
pub fn with_handlers<'py>(call: &Bound<'py, PyAny>, grace: f64) -> PyResult<Bound<'py, PyAny>> {
    let outer = GRACE.replace(Duration::try_from_secs_f64(grace).ok());
    let result = call.call0();
    GRACE.set(outer);
    result
}

pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> T {
    if IS_FORKED.load(Relaxed) {
        binding::keep_to_this_thread();
    }
    py.detach(work)
}

/// The same for work that a handler's exception must be able to end. Only Python's main thread runs handlers, so
/// the work then needs another.
pub fn haltable<T: Send>(py: Python, halt: &Halt, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let Some(grace) = GRACE.get() else { return Ok(detached(py, work)) };
    let (sender, receiver) = mpsc::channel::<()>();
    let receiver = Mutex::new(receiver);
    let ends_within = |time| {
        let wait = || receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(time);
        py.detach(wait) != Err(mpsc::RecvTimeoutError::Timeout)
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().spawn_scoped(scope, || {
            // Dropping it tells of the end.
            let _sender = sender;
            if IS_FORKED.load(Relaxed) { binding::on_one_thread(work) } else { work() }
        })?;
        let mut handled = Ok(());
        while handled.is_ok() && !ends_within(GLANCE) {
            handled = py.check_signals();
        }
        if handled.is_err() && !ends_within(grace) {
            halt.raise();
        }
        let result = py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        handled.map(|()| result)
    })
}
