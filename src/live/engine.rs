//! The loop of the simulation's thread: take requests, notice saved files, run a round, publish.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Instant;

use super::board::{Cause, Trouble};
use super::gauges::Gauges;
use super::jobs::Jobs;
use super::publisher::Publisher;
use super::shared::{Shared, lock};
use super::watch::{self, Watch};
use super::{Audience, Request, USUAL_PACE};
use crate::diagnostic::Error;
use crate::program::Control;
use crate::simulation::{Simulation, Subject};
use crate::syntax::Source;

pub(super) struct Engine {
    pub simulation: Simulation,
    pub shared: Arc<Shared>,
    pub jobs: Jobs,
    pub gauges: Gauges,
    pub publisher: Publisher,
    pub watch: Watch,
    pub paused: bool,
    /// Steps a second.
    pub pace: f64,
    pub subject: Option<Subject>,
    pub refusal: Option<String>,
    pub trouble: Option<Trouble>,
    pub answered: u64,
    /// What `save` last wrote to each file, which it may write over.
    pub saved: HashMap<PathBuf, String>,
}

/// Even after a panic, those who wait for the thread learn that it is gone.
impl Drop for Engine {
    fn drop(&mut self) {
        self.shared.ended.store(true, Ordering::Relaxed);
    }
}

impl Engine {
    pub(super) fn new(
        program: &Simulation,
        sources: &[Source],
        shared: Arc<Shared>,
    ) -> Result<Engine, Error> {
        let mut options = program.options().clone();
        options.host = shared.clone();
        options.halt = shared.halt.clone();
        let simulation = program.fresh(options)?;
        let mut watch = Watch::default();
        sources.iter().for_each(|source| watch.add(source));
        Ok(Engine {
            simulation,
            jobs: Jobs::default(),
            gauges: Gauges::default(),
            publisher: Publisher::new(),
            watch,
            paused: shared.audience != Audience::Window,
            pace: USUAL_PACE,
            subject: None,
            refusal: None,
            trouble: None,
            answered: 0,
            saved: HashMap::new(),
            shared,
        })
    }

    pub(super) fn has_window(&self) -> bool {
        self.shared.audience == Audience::Window
    }

    pub(super) fn serve(mut self, inbox: &Receiver<Request>) {
        self.open();
        while !self.shared.ended.load(Ordering::Relaxed) {
            let now = Instant::now();
            let chores = self.publisher.due().filter(|_| self.has_window());
            let wake =
                [self.round_due(now), chores].into_iter().flatten().fold(now + watch::INTERVAL, Instant::min);
            *lock(&self.shared.busy_since) = None;
            if wake > now || self.has_window() {
                self.shared.listener.flush();
            }
            let first = inbox.recv_timeout(wake.saturating_duration_since(now));
            let now = Instant::now();
            *lock(&self.shared.busy_since) = Some(now);
            match first {
                Ok(first) => {
                    let waiting: Vec<_> = std::iter::once(first).chain(inbox.try_iter()).collect();
                    waiting.into_iter().for_each(|request| self.take(request));
                    self.publisher.touch();
                    if self.has_window() {
                        self.publish_board();
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            self.work(now);
        }
    }

    fn work(&mut self, now: Instant) {
        if self.shared.halt.is_raised() {
            // The request that explains it is on its way.
            return;
        }
        if self.shared.audience != Audience::Pipe {
            for (name, source) in self.watch.changes(now) {
                self.reload(name, source);
                self.publisher.touch();
            }
        }
        // One thing at a time, so that requests are taken in between. What the user has just asked for
        // goes first, and chores go before a round only so often, or dear ones would starve the run.
        let round_is_due = self.round_due(now).is_some_and(|due| due <= now);
        if !self.jobs.has_new_errand() {
            if std::mem::take(&mut self.jobs.sample_is_due) {
                return self.gauges.sample(&self.simulation);
            }
            if self.has_window() && !(round_is_due && self.jobs.passed_over >= 3) && self.publish(now) {
                self.jobs.passed_over += u32::from(round_is_due);
                return;
            }
        }
        if round_is_due {
            self.jobs.passed_over = 0;
            self.round(now);
            self.publisher.touch();
        }
    }

    fn take(&mut self, request: Request) {
        self.answered += 1;
        if request.halts() && !matches!(request, Request::Quit) {
            self.shared.count_halts(-1);
        }
        match request {
            Request::Line(line, waiter) => self.obey(&line, waiter),
            Request::AwaitSetup(waiter) => self.await_setup(waiter),
            Request::Press(label) => {
                if let Some(button) = self.button(&label) {
                    self.press(button, None);
                }
            }
            Request::BreakOff(label) => self.break_off(&label),
            Request::Key(pressed) => {
                let is_it =
                    |control: &Control| matches!(control, Control::Key { key, .. } if *key == pressed);
                if let Some(key) = self.simulation.controls().iter().position(is_it) {
                    self.press(key, None);
                }
            }
            Request::Set(name, value) => {
                if let Err(error) = self.simulation.set(&name, value) {
                    self.shared.error(&error, false);
                }
            }
            Request::Pause(true) => self.pause(),
            Request::Pause(false) => self.resume(),
            Request::Step => self.owe_one_more_step(),
            Request::Pace(pace) => {
                self.pace = pace;
                self.jobs.due = None;
            }
            Request::Pick { at: [x, y], reach } => self.inspect(self.simulation.agent_near(x, y, reach)),
            Request::Inspect(subject) => self.inspect(subject),
            Request::Edit { variable, code } => {
                let outcome = self.subject.map(|subject| self.simulation.edit(subject, &variable, &code));
                self.refusal = outcome.and_then(Result::err).map(|error| error.summary());
            }
            Request::DismissTrouble => self.trouble = None,
            Request::Restart(seed) => self.restart(seed),
            Request::Interrupt => self.interrupt(),
            Request::StopAll => self.stop_all(),
            Request::Quit => self.shared.ended.store(true, Ordering::Relaxed),
        }
    }

    pub(super) fn inspect(&mut self, subject: Option<Subject>) {
        self.subject = subject;
        self.refusal = None;
    }

    fn restart(&mut self, seed: u64) {
        let mut options = self.simulation.options().clone();
        options.seed = seed;
        let setting = |control: &Control| match control {
            Control::Slider { name, .. } | Control::Switch { name, .. } => {
                Some((name.clone(), self.simulation.setting(name)?))
            }
            _ => None,
        };
        options.settings = self.simulation.controls().iter().filter_map(setting).collect();
        match self.simulation.fresh(options) {
            Ok(fresh) => self.simulation = fresh,
            Err(error) => return self.shared.error(&error, false),
        }
        self.gauges = Gauges::default();
        self.open();
        if self.has_failed() {
            self.resume();
        }
        self.shared.note(&format!("started again with seed {seed}"), false);
    }

    /// Whether an error in running code has paused the run.
    pub(super) fn has_failed(&self) -> bool {
        matches!(self.trouble, Some(Trouble { cause: Cause::Run { .. }, .. }))
    }

    fn reload(&mut self, name: String, source: Result<Source, Error>) {
        let mut typed = self.simulation.typed_names();
        match source.and_then(|source| self.simulation.reload(source, false)) {
            Ok(_) => {
                let kept = self.simulation.typed_names();
                typed.retain(|name| !kept.contains(name));
                let lost = if typed.is_empty() { "" } else { ", which replaces what was typed for " };
                self.shared.note(&format!("reloaded {name}{lost}{}", typed.join(", ")), true);
                self.trouble.take_if(|trouble| trouble.cause == Cause::Reload(name));
                if self.jobs.has_failed_in_setup {
                    self.open();
                    self.resume_if_watched();
                }
                self.program_changed();
            }
            Err(error) => {
                self.shared.trouble(&error);
                self.trouble = Some(Trouble { error, cause: Cause::Reload(name) });
            }
        }
    }

    /// New rules are the likely mend for an error, so the run that it paused goes on.
    pub(super) fn program_changed(&mut self) {
        *lock(&self.shared.vocabulary) = self.simulation.vocabulary();
        if self.jobs.is_paused_by_error {
            self.resume_if_watched();
        }
    }

    fn resume_if_watched(&mut self) {
        if self.has_window() {
            self.resume();
        }
    }
}
