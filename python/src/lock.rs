//! A lock that Python's threads get in the order in which they ask.

use crate::host::Interpreter;
use pyo3::prelude::*;
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// How long a thread waits before Python's signal handlers get their turn.
pub const GLANCE: Duration = Duration::from_millis(50);

/// Its holder may take it again. Were it not fair, a thread that steps would have it back before any other woke.
#[pyclass(frozen, module = "starling._native")]
pub struct Lock {
    /// The first holds the lock, and stands there once for each time that it has taken it.
    queue: Mutex<VecDeque<ThreadId>>,
    freed: Condvar,
    host: Arc<Interpreter>,
}

pub struct Held<'a>(&'a Lock);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.0.release();
    }
}

impl Lock {
    pub fn new(host: Arc<Interpreter>) -> Lock {
        Lock { queue: Mutex::default(), freed: Condvar::new(), host }
    }

    pub fn hold(&self, py: Python) -> PyResult<Held<'_>> {
        self.__enter__(py).map(|()| Held(self))
    }

    fn queue(&self) -> MutexGuard<'_, VecDeque<ThreadId>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives up one of this thread's places, whether it holds the lock or waits for it.
    fn release(&self) {
        let (mut queue, me) = (self.queue(), thread::current().id());
        if let Some(place) = queue.iter().position(|thread| *thread == me) {
            queue.remove(place);
        }
        if queue.iter().any(|thread| *thread != me) {
            self.freed.notify_all();
        }
    }
}

#[pymethods]
impl Lock {
    /// It is waited for without the interpreter's lock, which its holder may need.
    fn __enter__(&self, py: Python) -> PyResult<()> {
        self.host.check_not_printing()?;
        let me = thread::current().id();
        let mut queue = self.queue();
        if queue.front().is_none_or(|holder| *holder == me) {
            queue.push_front(me);
            return Ok(());
        }
        queue.push_back(me);
        drop(queue);
        let is_taken = |queue: &mut VecDeque<ThreadId>| queue.front() != Some(&me);
        let wait = || {
            self.freed
                .wait_timeout_while(self.queue(), GLANCE, is_taken)
                .is_ok_and(|(_, wait)| wait.timed_out())
        };
        while py.detach(wait) {
            py.check_signals().inspect_err(|_| self.release())?;
        }
        Ok(())
    }

    fn __exit__(&self, _kind: &Bound<PyAny>, _error: &Bound<PyAny>, _trace: &Bound<PyAny>) {
        self.release();
    }
}
