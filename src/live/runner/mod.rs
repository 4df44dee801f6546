//! When rounds run, which jobs they serve, and what follows an error or a halt.
//!
//! A simulation knows only jobs and rounds. A person wants more: a pause that holds the run but lets a typed
//! line through, steps at a pace, and a run that goes on by itself once its error is mended. So jobs are of
//! two sorts here. A *lasting* button (the run button, or a forever button) makes time pass, and stands still
//! in a pause. A *one-shot* job is expected to end, and so runs whatever the mode.

mod asking;
mod document;
mod drawing;
mod files;
mod past;

use std::sync::Arc;
use std::time::Duration;

use super::board::{Alert, Cause};
use super::filing::Filing;
use super::gauges::Gauges;
use super::outlet::{Outlet, lock};
use super::platform::Audience;
use super::request::{USUAL_PACE, Waiter};
use super::waiting::Waiting;
use crate::diagnostic::Error;
use crate::program::Control;
use crate::simulation::{Explanation, Input, JobId, Question, Simulation, Subject};
use crate::value::Value;

/// A run that has fallen behind its pace makes up for this much, and no more.
const CATCH_UP: Duration = Duration::from_millis(40);

pub(super) struct Runner {
    pub simulation: Simulation,
    pub outlet: Arc<Outlet>,
    pub gauges: Gauges,
    pub alert: Option<Alert>,
    pub inspected: Option<Inspected>,
    pub asked: Option<Asked>,
    pub filing: Filing,
    pub waiting: Waiting,
    /// How many lines have been typed.
    pub lines: u64,
    /// The number and text of the line that was last asked whether it means to lose work.
    pub doubted: Option<(u64, String)>,
    drawing_buttons: Vec<usize>,
    mode: Mode,
    /// Steps a second.
    pace: f64,
    work: Work,
    /// While the present is in the past.
    ending: Option<Ending>,
    /// Whether a future that was thrown away held a change to the program.
    pub has_lost_edits: bool,
    /// The code of `pause-when`.
    pause_test: Option<String>,
    /// Whether a halt has struck work on a copy, and so has done all that it was meant for.
    pub is_halt_spent: bool,
    /// Whether the last round of all jobs ended the run button, which the user had left down.
    has_stopped_itself: bool,
}

pub(super) struct Inspected {
    pub subject: Subject,
    /// Why the last edit was not made.
    pub refusal: Option<String>,
    /// As last noticed.
    is_dead: bool,
}

pub(in crate::live) struct Asked {
    question: Question,
    pub answer: Option<Arc<Explanation>>,
    /// Whether the run has moved since the answer.
    is_stale: bool,
}

/// How the run stood at the end of its timeline, for when it gets there again.
struct Ending {
    alert: Option<Alert>,
    broken_off: Vec<String>,
    edition: u64,
    next_source: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Running,
    Paused,
    /// It was running, and goes on when the program changes.
    PausedByError,
}

/// All that Stop and a new start throw away.
#[derive(Default)]
struct Work {
    setup: Setup,
    setup_waiter: Waiter,
    one_shots: Vec<OneShot>,
    steps: Option<AskedSteps>,
    /// The labels of the lasting buttons that an error or a halt ended, to be pressed again.
    broken_off: Vec<String>,
    /// When the pace allows the next round.
    due: Option<Duration>,
    /// Whether the charts have yet to take in the last step.
    is_sample_due: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Setup {
    /// In a window, the run button is pressed at its end.
    Running,
    /// It runs again when a file is reloaded.
    Failed,
    #[default]
    Over,
}

struct OneShot {
    job: JobId,
    origin: Origin,
    turn: NextRound,
    waiter: Waiter,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Control,
    TypedLine,
}

/// When a one-shot job has its next round.
#[derive(Clone, Copy, PartialEq)]
enum NextRound {
    /// Its first does not wait for the pace, which may be slow.
    AtOnce,
    AtThePace,
}

/// Steps to be made at full speed.
struct AskedSteps {
    count: u64,
    /// None until one is made, or the run button is pressed for them.
    made: Option<u64>,
    origin: Origin,
    waiter: Waiter,
}

impl Runner {
    pub(super) fn new(simulation: Simulation, filing: Filing, outlet: Arc<Outlet>) -> Runner {
        let mut runner = Runner {
            gauges: Gauges::new(outlet.clock.clone(), &simulation),
            simulation,
            alert: None,
            inspected: None,
            asked: None,
            filing,
            waiting: Waiting::default(),
            lines: 0,
            doubted: None,
            drawing_buttons: Vec::new(),
            mode: if outlet.audience == Audience::Window { Mode::Running } else { Mode::Paused },
            pace: USUAL_PACE,
            work: Work::default(),
            ending: None,
            has_lost_edits: false,
            pause_test: None,
            is_halt_spent: false,
            has_stopped_itself: false,
            outlet,
        };
        runner.program_changed();
        runner.simulation.keep_history();
        runner.open();
        runner
    }

    /// Begins again with a simulation that has not run.
    pub(super) fn restart(&mut self, simulation: Simulation) {
        self.has_lost_edits = self.has_older_rules();
        self.ending = None;
        self.simulation = simulation;
        self.simulation.keep_history();
        self.gauges = Gauges::new(self.outlet.clock.clone(), &self.simulation);
        self.outdate_answer();
        self.show_program();
        self.open();
        if self.has_failed() {
            self.resume();
        }
    }

    fn open(&mut self) {
        self.simulation.tell(Input::Open);
        self.drop_work();
        self.work.setup = Setup::Running;
        self.settle();
    }

    fn drop_work(&mut self) {
        self.work = Work::default();
        self.forget_error();
    }

    fn forget_error(&mut self) {
        if self.mode == Mode::PausedByError {
            self.mode = Mode::Paused;
        }
    }

    pub(super) fn has_window(&self) -> bool {
        self.outlet.audience == Audience::Window
    }

    pub(super) fn is_paused(&self) -> bool {
        self.mode != Mode::Running
    }

    /// Whether the run has come to its end, so that there is nothing to pause.
    pub(super) fn has_ended(&self) -> bool {
        self.has_stopped_itself && !self.has_rounds_to_run() && self.simulation.ticks() > 0
    }

    /// Whether an error in running code is on show.
    fn has_failed(&self) -> bool {
        matches!(self.alert, Some(Alert { cause: Cause::Run { .. }, .. }))
    }

    pub(super) fn inspect(&mut self, subject: Option<Subject>) {
        self.ask(None);
        self.inspected = subject.map(|subject| Inspected { subject, refusal: None, is_dead: false });
    }

    /// The value of each slider, switch and chooser.
    pub(super) fn settings(&self) -> Vec<(String, Value)> {
        let names = self.simulation.controls().iter().filter_map(Control::setting);
        names.filter_map(|name| Some((name.to_owned(), self.simulation.setting(name)?))).collect()
    }

    pub(super) fn set(&mut self, name: String, value: Value) {
        if let Err(error) = self.simulation.apply(Input::Set { name, value }) {
            self.outlet.error(&error, false);
        }
    }

    pub(super) fn set_pace(&mut self, pace: f64) {
        self.pace = pace;
        self.work.due = None;
    }

    /// New rules are the likely mend for an error, so the run that it paused goes on.
    pub(super) fn program_changed(&mut self) {
        self.filing.changes += 1;
        self.show_program();
        if self.mode == Mode::PausedByError && self.has_window() {
            self.resume();
        }
    }

    /// Brings all that follows from the program's text up to date.
    pub(super) fn show_program(&mut self) {
        *lock(&self.outlet.vocabulary) = self.simulation.vocabulary();
        if self.has_window() {
            self.drawing_buttons = self.simulation.drawing_buttons();
            self.filing.publish(&self.simulation, self.unsaved());
            self.outlet.drafts().follow(&self.filing.rules, self.filing.just_typed.take());
        }
    }

    pub(super) fn retry_failed_setup(&mut self) {
        if self.work.setup == Setup::Failed {
            self.open();
            if self.has_window() {
                self.resume();
            }
        }
    }

    pub(super) fn press(&mut self, control: usize, waiter: Waiter) {
        let Some(job) = self.simulation.tell(Input::Press(control)) else { return };
        if !self.simulation.is_lasting(control) {
            self.work.one_shots.push(OneShot {
                job,
                origin: Origin::Control,
                turn: NextRound::AtOnce,
                waiter,
            });
        } else if self.is_paused() && self.has_window() && self.simulation.lasting_buttons_down() == [control]
        {
            self.resume();
        }
    }

    pub(super) fn add_typed(&mut self, job: Option<JobId>, waiter: Waiter) {
        let one_shot =
            job.map(|job| OneShot { job, origin: Origin::TypedLine, turn: NextRound::AtOnce, waiter });
        self.work.one_shots.extend(one_shot);
    }

    pub(super) fn await_setup(&mut self, waiter: Waiter) {
        self.work.setup_waiter = waiter.filter(|_| self.simulation.is_opening());
    }

    pub(super) fn pause(&mut self) {
        if self.mode == Mode::Running {
            self.mode = Mode::Paused;
        }
        self.work.steps = None;
    }

    pub(super) fn resume(&mut self) {
        self.mode = Mode::Running;
        self.take_up_again();
    }

    fn take_up_again(&mut self) {
        self.forget_error();
        if self.has_failed() {
            self.alert = None;
        }
        for label in std::mem::take(&mut self.work.broken_off) {
            self.simulation.set_pressed(self.simulation.button(&label), true);
        }
    }

    /// Quick presses of Step each count, however slow the model. A typed `steps` is cut short instead.
    pub(super) fn make_one_more_step(&mut self) {
        match &mut self.work.steps {
            Some(steps) if steps.origin == Origin::Control => steps.count += 1,
            _ => self.begin_steps(AskedSteps { count: 1, made: None, origin: Origin::Control, waiter: None }),
        }
    }

    pub(super) fn make_steps(&mut self, count: u64, waiter: Waiter) {
        self.begin_steps(AskedSteps { count, made: None, origin: Origin::TypedLine, waiter });
    }

    fn begin_steps(&mut self, steps: AskedSteps) {
        self.pause();
        self.take_up_again();
        if let Err(error) = self.simulation.require_run_button()
            && !self.has_rounds_to_run()
        {
            return self.outlet.error(&error, steps.waiter.is_some());
        }
        self.work.steps = Some(steps);
        self.settle_steps();
    }

    /// Ends the steps if they are made or the run has stopped, and starts the run if it has not begun.
    fn settle_steps(&mut self) {
        let unfinished = self.work.steps.take().filter(|steps| steps.made.unwrap_or(0) < steps.count);
        let Some(mut steps) = unfinished else { return };
        let is_under_way = self.simulation.is_opening() || self.simulation.has_future();
        if !is_under_way && self.simulation.lasting_buttons_down().is_empty() {
            match self.simulation.run_button() {
                Some(_) if steps.made.is_none() => {
                    self.simulation.set_run_pressed(true);
                    steps.made = Some(0);
                }
                None if self.simulation.is_busy() => {}
                _ => {
                    let text = format!("the run stopped at step {}", self.simulation.ticks());
                    return self.outlet.note(&text, steps.waiter.is_some());
                }
            }
        }
        self.work.steps = Some(steps);
    }

    pub(super) fn interrupt(&mut self) {
        let is_awaited = |one_shot: &OneShot| one_shot.waiter.is_some();
        if self.work.steps.is_none() && !self.work.one_shots.iter().any(is_awaited) {
            return self.stop_all();
        }
        self.outlet.note("stopped", true);
        self.work.steps = None;
        for one_shot in self.work.one_shots.extract_if(.., |one_shot| is_awaited(one_shot)) {
            self.simulation.tell(Input::End(one_shot.job));
        }
        self.recover();
    }

    pub(super) fn break_off(&mut self, label: &str) {
        self.work.broken_off.retain(|other| other != label);
        self.simulation.set_pressed(self.simulation.button(label), false);
        self.recover();
    }

    /// A halt strikes whichever job is running, which need not be the one that it was meant for.
    pub(super) fn recover(&mut self) {
        if self.mode == Mode::Running {
            self.take_up_again();
        }
        self.settle();
    }

    pub(super) fn stop_all(&mut self) {
        self.simulation.stop();
        self.outlet.note("stopped", self.work.setup_waiter.is_some() || !self.work.one_shots.is_empty());
        self.drop_work();
    }

    fn has_rounds_to_run(&self) -> bool {
        self.simulation.is_busy() || self.simulation.has_future()
    }

    fn all_jobs_run(&self) -> bool {
        self.mode == Mode::Running || self.work.steps.is_some() || self.simulation.is_opening()
    }

    /// Whether the user has just asked for something that has not had a round yet.
    pub(super) fn has_new_job(&self) -> bool {
        self.work.one_shots.iter().any(|one_shot| one_shot.turn == NextRound::AtOnce)
    }

    /// Lets the charts take in the last step, and tells whether they had yet to.
    pub(super) fn sample(&mut self) -> bool {
        let is_due = std::mem::take(&mut self.work.is_sample_due);
        if is_due {
            self.gauges.sample(&self.simulation);
        }
        is_due
    }

    /// When the next round is due, if there is anything to run.
    pub(super) fn round_due(&self, now: Duration) -> Option<Duration> {
        let has_work = !self.work.one_shots.is_empty() || (self.all_jobs_run() && self.has_rounds_to_run());
        let is_urgent = self.work.steps.is_some() || self.has_new_job();
        has_work.then(|| self.work.due.filter(|_| !is_urgent).unwrap_or(now))
    }

    pub(super) fn round(&mut self, now: Duration) {
        self.outdate_answer();
        self.offer_mouse();
        let mouse = lock(&self.outlet.pointer).for_round(now, self.simulation.was_mouse_read());
        // The future has a mouse of its own, until the user presses a button that the program looks at.
        if !self.simulation.has_future() || (mouse.down && self.outlet.reads_mouse()) {
            self.simulation.tell(Input::Mouse(mouse));
        }
        let was_opening = self.simulation.is_opening();
        let were_down = self.simulation.lasting_buttons_down();
        if let Err(error) = self.advance(now) {
            if was_opening && !self.simulation.is_opening() {
                self.work.setup = if error.is_halt() { Setup::Over } else { Setup::Failed };
            }
            self.fail(&error, &were_down);
            if error.is_halt() {
                // The request behind the halt decides what else ends, and tells those who wait.
                return;
            }
        }
        self.settle();
    }

    /// Lets go of what has ended, and starts what was waiting for it.
    fn settle(&mut self) {
        self.work.one_shots.retain(|one_shot| self.simulation.is_running(one_shot.job));
        if !self.simulation.is_opening() {
            self.work.setup_waiter = None;
            if self.work.setup == Setup::Running {
                self.work.setup = Setup::Over;
                if self.has_window() {
                    self.simulation.set_run_pressed(true);
                }
            }
        }
        self.settle_steps();
    }

    fn advance(&mut self, now: Duration) -> Result<(), Error> {
        if self.simulation.has_future() {
            return self.replay(now);
        }
        if let Some(new) = self.work.one_shots.iter_mut().find(|one_shot| one_shot.turn == NextRound::AtOnce)
        {
            new.turn = NextRound::AtThePace;
            let job = new.job;
            return self.advance_alone(job);
        }
        if self.all_jobs_run() {
            return self.advance_all(now);
        }
        let jobs: Vec<_> = self.work.one_shots.iter().map(|one_shot| one_shot.job).collect();
        let outcome = jobs.into_iter().try_for_each(|job| self.advance_alone(job));
        if !self.simulation.is_computing() {
            self.keep_pace(now);
        }
        outcome
    }

    fn advance_alone(&mut self, job: JobId) -> Result<(), Error> {
        let input = if self.has_window() { Input::Advance(job) } else { Input::Finish(job) };
        let applied = if self.is_paused() {
            self.simulation.apply_in_pause(input)
        } else {
            self.simulation.apply(input)
        };
        self.simulation.print_result(applied?.result);
        Ok(())
    }

    fn advance_all(&mut self, now: Duration) -> Result<(), Error> {
        let was_opening = self.simulation.is_opening();
        let counts_steps = self.simulation.is_run_pressed();
        let has_charts = counts_steps && self.has_window();
        if has_charts {
            // Only the state before the first step can still be missing.
            self.gauges.sample(&self.simulation);
        }
        self.has_stopped_itself = false;
        let has_stepped = self.simulation.round()?;
        self.has_stopped_itself = counts_steps && !self.simulation.is_run_pressed();
        self.work.is_sample_due = has_charts && has_stepped;
        if let Some(steps) = &mut self.work.steps
            && (has_stepped || !(counts_steps || was_opening))
        {
            *steps.made.get_or_insert(0) += 1;
        }
        // The pace is for steps, and for whatever else is meant to be watched; not for a loop that works
        // something out.
        let is_watched =
            if counts_steps { self.simulation.is_run_waiting() } else { !self.simulation.is_computing() };
        if has_stepped || is_watched {
            self.keep_pace(now);
        }
        if has_stepped || !(counts_steps || was_opening) {
            self.try_pause_test();
        }
        Ok(())
    }

    fn keep_pace(&mut self, now: Duration) {
        if self.has_window() {
            let last = self.work.due.filter(|&due| due <= now && now < due + CATCH_UP).unwrap_or(now);
            self.work.due = Some(last + Duration::from_secs_f64(1.0 / self.pace));
        }
    }

    fn fail(&mut self, error: &Error, were_down: &[usize]) {
        let simulation = &self.simulation;
        let lost: Vec<_> = were_down.iter().filter(|&&button| !simulation.is_pressed(button)).collect();
        let labels = lost.iter().filter_map(|&&button| simulation.label_of(button));
        self.work.broken_off.extend(labels.map(String::from));
        if error.is_halt() {
            return;
        }
        let is_failed_line =
            |each: &&OneShot| each.origin == Origin::TypedLine && !simulation.is_running(each.job);
        let offender = simulation.offender();
        let is_slip = lost.is_empty() && offender.is_none();
        if let Some(line) = self.work.one_shots.iter().find(is_failed_line).filter(|_| is_slip) {
            // A slip at the prompt is no reason to hold up the run.
            return self.outlet.error(error, line.waiter.is_some());
        }
        self.outlet.alert(error);
        let turtle = error.turtle();
        self.alert = Some(Alert { error: error.clone(), cause: Cause::Run { turtle } });
        if let Some(subject) = offender.filter(|&it| it != Subject::Observer).or(turtle.map(Subject::Turtle))
        {
            self.inspect(Some(subject));
        }
        if self.mode == Mode::Running {
            self.mode = Mode::PausedByError;
        }
        self.work.steps = None;
    }
}
