//! An engine on a thread of its own, for the window and the prompt, with the system's clock and files.

mod disk;
mod thread;
mod watch;

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use crate::diagnostic::Error;
use crate::live::{Audience, Launch, Listener, Outlet, Request, Waiter};
use thread::{EngineThread, Status};

/// A seed that is short enough to type again.
pub(crate) fn draw_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}

/// A handle on the engine's thread, and on what it last published.
#[derive(Clone)]
pub(crate) struct Live {
    requests: Sender<Request>,
    sent: Arc<AtomicU64>,
    status: Arc<Status>,
    outlet: Arc<Outlet>,
}

impl Live {
    /// Starts a fresh run of a loaded program.
    pub(crate) fn start(
        launch: &Launch,
        audience: Audience,
        listener: Arc<dyn Listener>,
    ) -> Result<Live, Error> {
        let status = Arc::new(Status::new());
        let outlet = Arc::new(Outlet::new(audience, status.clone(), listener, super::files::with_data));
        let thread = EngineThread::new(launch, audience, outlet.clone(), status.clone())?;
        let (requests, inbox) = mpsc::channel();
        std::thread::Builder::new()
            .name("simulation".into())
            .stack_size(16 << 20)
            .spawn(move || thread.serve(&inbox))
            .map_err(|error| Error::plain(format!("cannot start the simulation's thread: {error}")))?;
        Ok(Live { requests, sent: Arc::default(), status, outlet })
    }

    /// Reports a number that the board's `answered` reaches when it shows the request's effect.
    pub(crate) fn send(&self, request: Request) -> u64 {
        if request.halts() {
            self.status.count_halts(1);
        }
        // A thread that has ended shows in `is_closed`.
        self.requests.send(request).ok();
        self.sent.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Sends a request for the terminal. What is reported disconnects when the work has ended.
    pub(crate) fn ask(&self, request: impl FnOnce(Waiter) -> Request) -> Receiver<()> {
        let (waiter, ended) = mpsc::channel();
        self.send(request(Some(Box::new(waiter))));
        ended
    }

    /// How long the thread has been unable to take requests.
    #[cfg(feature = "window")]
    pub(crate) fn busy_for(&self) -> std::time::Duration {
        self.status.busy_for()
    }
}

impl Deref for Live {
    type Target = Outlet;

    fn deref(&self) -> &Outlet {
        &self.outlet
    }
}
