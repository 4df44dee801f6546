//! The loop of the engine's thread: wait, take requests, notice saved files, work.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::disk::Disk;
use super::watch;
use crate::app::console;
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::live::{Audience, Clock, Engine, Launch, Outlet, Request, lock};

/// What the thread shares with its handles.
pub(super) struct Status {
    began: Instant,
    halt: Halt,
    /// Requests that have raised `halt` and are yet to be taken.
    halts: Mutex<i32>,
    busy_since: Mutex<Option<Instant>>,
}

impl Status {
    pub(super) fn new() -> Status {
        Status {
            began: Instant::now(),
            halt: Halt::default(),
            halts: Mutex::default(),
            busy_since: Mutex::default(),
        }
    }

    /// The flag stays up until the last request behind it is taken, or that one could wait for ever.
    pub(super) fn count_halts(&self, change: i32) {
        let mut halts = lock(&self.halts);
        *halts += change;
        if *halts > 0 { self.halt.raise() } else { self.halt.lower() }
    }

    #[cfg(feature = "window")]
    pub(super) fn busy_for(&self) -> Duration {
        lock(&self.busy_since).map_or(Duration::ZERO, |since| since.elapsed())
    }
}

impl Clock for Status {
    fn now(&self) -> Duration {
        self.began.elapsed()
    }
}

pub(super) struct EngineThread {
    engine: Engine,
    disk: Disk,
    audience: Audience,
    outlet: Arc<Outlet>,
    status: Arc<Status>,
}

impl EngineThread {
    pub(super) fn new(
        launch: &Launch,
        audience: Audience,
        outlet: Arc<Outlet>,
        status: Arc<Status>,
    ) -> Result<EngineThread, Error> {
        let mut disk = Disk::default();
        let engine = Engine::new(launch, outlet.clone(), status.halt.clone(), &mut disk)?;
        Ok(EngineThread { engine, disk, audience, outlet, status })
    }

    pub(super) fn serve(mut self, inbox: &Receiver<Request>) {
        while !self.outlet.is_closed() {
            match self.wait(inbox) {
                Ok(first) => self.take(std::iter::once(first).chain(inbox.try_iter()).collect()),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            // While the flag is up, the request that explains it is on its way.
            if !self.status.halt.is_raised() {
                self.reload_saved_files();
                self.engine.work();
            }
        }
    }

    /// Waits for a request, until the engine has work or the files are to be looked at.
    fn wait(&self, inbox: &Receiver<Request>) -> Result<Request, RecvTimeoutError> {
        let until_due = self.engine.due().map(|due| due.saturating_sub(self.status.now()));
        let patience = until_due.unwrap_or(Duration::MAX).min(watch::INTERVAL);
        *lock(&self.status.busy_since) = None;
        if !patience.is_zero() || self.audience == Audience::Window {
            console::flush();
        }
        let first = inbox.recv_timeout(patience);
        *lock(&self.status.busy_since) = Some(Instant::now());
        first
    }

    fn take(&mut self, requests: Vec<Request>) {
        let requests = requests.into_iter().inspect(|request| {
            if request.halts() && !matches!(request, Request::Quit) {
                self.status.count_halts(-1);
            }
        });
        self.engine.take(requests, &mut self.disk);
    }

    fn reload_saved_files(&mut self) {
        if self.audience != Audience::Pipe {
            for (name, source) in self.disk.watch.changes(Instant::now(), self.engine.has_older_rules()) {
                self.engine.reload(name, source);
            }
        }
    }
}
