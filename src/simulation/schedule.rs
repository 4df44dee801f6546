//! Which jobs there are and how far the round has come, as plain data. `rounds.rs` runs them.

use crate::program::Line;
use crate::walk::Job;
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JobId(u64);

#[derive(Clone, Default)]
pub(super) struct Schedule {
    /// In the order in which they began.
    pub jobs: Vec<ScheduledJob>,
    /// The job whose share of the present round comes next. A step can end in the middle of a round.
    pub next: usize,
    pub opening: Opening,
    pub step: StepState,
    pub marks: MarksState,
    last_id: u64,
}

#[derive(Clone)]
pub(super) struct ScheduledJob {
    pub job: Job,
    /// The place of its button among the controls.
    pub button: Option<usize>,
}

/// The commands outside procedures, `startup` and `setup`. Each waits for the end of the one before.
#[derive(Clone, Default)]
pub(super) enum Opening {
    #[default]
    Over,
    Between(Agenda),
    Running(JobId, Agenda),
}

/// What is left of an opening.
#[derive(Clone)]
pub(super) struct Agenda {
    pub lines: VecDeque<Line>,
    pub presses_run: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum StepState {
    #[default]
    Due,
    /// The run button has paused in its pass.
    Unfinished,
    /// The run button has done its part, so the step is counted when the round ends.
    Ending,
}

/// What the drawing words have put on show.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum MarksState {
    #[default]
    Current,
    /// They are of a step that is over, and go when the next begins.
    Stale,
}

impl Opening {
    pub fn before(agenda: Agenda) -> Opening {
        if agenda.lines.is_empty() && !agenda.presses_run { Opening::Over } else { Opening::Between(agenda) }
    }

    pub fn job(&self) -> Option<JobId> {
        if let Opening::Running(job, _) = self { Some(*job) } else { None }
    }

    pub fn agenda(&self) -> Option<&Agenda> {
        match self {
            Opening::Over => None,
            Opening::Between(agenda) | Opening::Running(_, agenda) => Some(agenda),
        }
    }
}

impl ScheduledJob {
    pub fn id(&self) -> JobId {
        JobId(self.job.id)
    }
}

impl Schedule {
    pub fn add(&mut self, line: Line, button: Option<usize>) -> JobId {
        self.last_id += 1;
        self.jobs.push(ScheduledJob { job: Job::new(self.last_id, line), button });
        JobId(self.last_id)
    }

    pub fn remove(&mut self, place: usize) -> Job {
        let removed = self.jobs.remove(place);
        self.next -= usize::from(place < self.next);
        self.opening = match std::mem::take(&mut self.opening) {
            Opening::Running(job, agenda) if job == removed.id() => Opening::before(agenda),
            unchanged => unchanged,
        };
        removed.job
    }

    /// Ids are not used again, so that one that was handed out never names another job.
    pub fn clear(&mut self) {
        *self = Schedule { last_id: self.last_id, marks: self.marks, ..Schedule::default() };
    }

    pub fn place_of(&self, job: JobId) -> Option<usize> {
        self.jobs.iter().position(|each| each.id() == job)
    }

    pub fn place_of_button(&self, button: usize) -> Option<usize> {
        self.jobs.iter().position(|each| each.button == Some(button))
    }
}
