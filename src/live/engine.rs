//! Takes requests, and shares the time between rounds and showing them.

use std::sync::Arc;
use std::time::Duration;

use super::document::Tuning;
use super::filing::Filing;
use super::lines::TypedLine;
use super::opening::Launch;
use super::outlet::Outlet;
use super::platform::Files;
use super::publisher::Publisher;
use super::request::{Destination, Request};
use super::runner::Runner;
use crate::diagnostic::Error;
use crate::host::Halt;
use crate::program::Control;
use crate::simulation::{Input, Question};
use crate::syntax::Source;

/// How many times in a row publishing may go before a round that is due. More would let it starve the run.
const MOST_DELAYS: u32 = 3;

pub(crate) struct Engine {
    runner: Runner,
    publisher: Publisher,
    delays: u32,
}

/// Even after a panic, those who wait for the engine learn that it is gone.
impl Drop for Engine {
    fn drop(&mut self) {
        self.runner.outlet.close();
    }
}

impl Engine {
    /// A fresh run of a loaded program, or a saved one from where it was. Raise `halt` before a request that [halts](Request::halts), and
    /// lower it again to hand the request over.
    pub(crate) fn new(
        launch: &Launch,
        outlet: Arc<Outlet>,
        halt: Halt,
        files: &mut dyn Files,
    ) -> Result<Engine, Error> {
        let program = &launch.program;
        let mut options = program.options().clone();
        options.host = outlet.clone();
        options.halt = halt;
        let is_saved = program.saved_charts().is_some();
        let simulation = if is_saved { program.branch(options, false)? } else { program.fresh(options)? };
        let mut runner = Runner::new(simulation, Filing::new(launch, 0, files), outlet);
        runner.show_mistake(launch);
        Ok(Engine { runner, publisher: Publisher::new(), delays: 0 })
    }

    /// When, by the clock, there is next something for [`Engine::work`] to do.
    pub(crate) fn due(&self) -> Option<Duration> {
        let round = self.runner.round_due(self.runner.outlet.clock.now());
        let publishing = self.publisher.due().filter(|_| self.runner.has_window());
        round.into_iter().chain(publishing).min()
    }

    /// Runs a round or publishes something, if either is due. What the user has just asked for goes first.
    pub(crate) fn work(&mut self) {
        let runner = &mut self.runner;
        let now = runner.outlet.clock.now();
        let is_round_due = runner.round_due(now).is_some_and(|due| due <= now);
        if !runner.has_new_job() {
            if runner.sample() {
                return;
            }
            let may_publish = runner.has_window() && !(is_round_due && self.delays >= MOST_DELAYS);
            if may_publish && self.publisher.publish(runner, now) {
                self.delays += u32::from(is_round_due);
                return;
            }
        }
        if is_round_due {
            self.delays = 0;
            runner.round(now);
            runner.notice_fork();
            self.publisher.touch();
        }
    }

    /// Takes requests in their order, and shows what came of them at once.
    pub(crate) fn take(&mut self, requests: impl IntoIterator<Item = Request>, files: &mut dyn Files) {
        let mut requests = requests.into_iter().peekable();
        while let Some(request) = requests.next() {
            self.publisher.answered += 1;
            // A drag along the timeline asks for moments faster than they can be reached.
            let is_overtaken = matches!(
                (&request, requests.peek()),
                (Request::GoTo(_), Some(Request::GoTo(Destination::Moment(_))))
            );
            if !is_overtaken {
                self.obey(request, files);
                self.runner.notice_fork();
            }
        }
        self.runner.offer_mouse();
        self.publisher.touch();
        if self.runner.has_window() {
            self.publisher.publish_board(&self.runner);
        }
    }

    fn obey(&mut self, request: Request, files: &mut dyn Files) {
        let runner = &mut self.runner;
        let is_spent = request.halts() && std::mem::take(&mut runner.is_halt_spent);
        match request {
            // Giving up a long journey or question leaves the run and its future alone.
            Request::Interrupt | Request::StopAll if is_spent => runner.outlet.note("stopped", true),
            Request::Line(line, waiter) => TypedLine { runner, files, waiter }.obey(&line),
            Request::Open(model) => runner.open_in_window(&model, files),
            Request::Apply(rules) => runner.apply_draft(rules, files),
            Request::Save { rules, to, replaces } => runner.save_rules(rules, &to, &replaces, files),
            Request::Draw => runner.draw(),
            Request::AwaitSetup(waiter) => runner.await_setup(waiter),
            Request::Press(label) => {
                if let Some(button) = runner.simulation.button(&label) {
                    runner.press(button, None);
                }
            }
            Request::BreakOff(label) => runner.break_off(&label),
            Request::Key(pressed) => {
                let is_it =
                    |control: &Control| matches!(control, Control::Key { key, .. } if *key == pressed);
                if let Some(key) = runner.simulation.controls().iter().position(is_it) {
                    runner.press(key, None);
                }
            }
            Request::Set(name, value) => runner.set(name, value),
            Request::Choose(chooser, place) => {
                let choice = runner.simulation.controls().iter().find_map(|control| match control {
                    Control::Chooser { name, choices } if *name == chooser => choices.get(place).cloned(),
                    _ => None,
                });
                choice.into_iter().for_each(|choice| runner.set(chooser.clone(), choice));
            }
            Request::Pause(true) => runner.pause(),
            Request::Pause(false) => runner.resume(),
            Request::Step => runner.make_one_more_step(),
            Request::GoTo(destination) => {
                // Only a halt fails it, and the request behind that says so.
                runner.go_to(destination).ok();
            }
            Request::Pace(pace) => runner.set_pace(pace),
            Request::Pick { at: [x, y], reach } => {
                runner.pick(runner.simulation.agent_near(x, y, reach));
            }
            Request::PickInAir { projection, pixel, reach } => {
                let gap = |place| {
                    let ([x, y], _) = projection.locate(place)?;
                    Some(libm::hypot(x - pixel[0], y - pixel[1])).filter(|&gap| Some(gap) <= reach)
                };
                let patch = || {
                    projection.ground_at(pixel).and_then(|[x, y]| runner.simulation.agent_near(x, y, None))
                };
                runner.pick(runner.simulation.nearest_in_picture(gap).or_else(patch));
            }
            Request::Why(variable) => {
                runner
                    .ask(runner.inspected.as_ref().map(|each| Question { subject: each.subject, variable }));
            }
            Request::CloseWhy => runner.ask(None),
            Request::Inspect(subject) => runner.inspect(subject),
            Request::Edit { variable, code } => {
                if let Some(inspected) = &mut runner.inspected {
                    let edit = Input::Edit { subject: inspected.subject, variable, code };
                    inspected.refusal = runner.simulation.apply(edit).err().map(|error| error.summary());
                }
            }
            Request::DismissAlert => runner.alert = None,
            Request::Restart(seed) => runner.run_again(seed, files),
            Request::Interrupt => runner.interrupt(),
            Request::StopAll => runner.stop_all(),
            Request::Quit => runner.outlet.close(),
        }
    }

    /// With the texts of the drafts, this is the [document](super::document).
    pub(crate) fn tuning(&self) -> Tuning {
        self.runner.tuning()
    }

    /// Whether `setup` has yet to begin or is working something out, and so is not just playing on.
    pub(crate) fn is_setting_up(&self) -> bool {
        self.runner.simulation.is_opening() && self.runner.simulation.is_computing()
    }

    /// Whether a file that is saved unchanged is worth a reload, since going back has undone an earlier one.
    pub(crate) fn has_older_rules(&self) -> bool {
        self.runner.has_older_rules()
    }

    /// Takes a file of the program that was saved, or the reason why it can no longer be read.
    pub(crate) fn reload(&mut self, name: String, source: Result<Source, Error>) {
        self.runner.reload(name, source);
        self.publisher.touch();
    }
}
