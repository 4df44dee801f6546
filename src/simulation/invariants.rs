//! Testing the `always` declarations, after `setup` and after each step.

use super::schedule::Opening;
use super::{Control, Simulation, Subject, failure};
use crate::diagnostic::{Diagnostic, Error};
use crate::program::{CommandKind, Invariant};
use crate::value::Value;
use crate::walk;
use crate::world::{Agent, Kind};

impl Simulation {
    /// Whether the job at a place is the setup: its button, a line that only calls it, or else the end of the opening.
    pub(super) fn is_setup(&self, place: usize) -> bool {
        let is_its_button = |control: &Control| matches!(control, Control::Button { label, .. } if label.eq_ignore_ascii_case("setup"));
        let scheduled = &self.schedule.jobs[place];
        let calls_it = matches!(&scheduled.job.line().body.commands[..], [only]
            if matches!(&only.kind, CommandKind::Call(call) if self.compiled.program[call.procedure].name == "setup"));
        let ends_opening = matches!(&self.schedule.opening, Opening::Running(job, agenda)
            if *job == scheduled.id() && agenda.lines.is_empty());
        calls_it
            || scheduled.button.is_some_and(|button| is_its_button(&self.controls()[button]))
            || (ends_opening && !self.controls().iter().any(is_its_button))
    }

    pub(super) fn check_invariants(&mut self, has_stepped: bool) -> Result<(), Error> {
        for index in 0..self.compiled.invariants.len() {
            let failed = walk::first_to_fail(self.context(), &self.world, &self.compiled.invariants[index]);
            if let Some(agent) = failed.map_err(|stop| failure(&self.sources, *stop))? {
                return Err(self.violation(&self.compiled.clone().invariants[index], agent, has_stepped));
            }
        }
        Ok(())
    }

    #[cold]
    fn violation(&mut self, invariant: &Invariant, agent: Agent, has_stepped: bool) -> Error {
        let label = Value::from(&*invariant.label).literal();
        let whom = match agent.kind {
            Kind::Observer => String::new(),
            _ => format!(" for {}", self.world.describe(agent)),
        };
        let when = if has_stepped { format!("step {}", self.ticks()) } else { "setup".into() };
        let mut error = Diagnostic::new(invariant.span, format!("{label} does not hold{whom} after {when}"));
        let offender = Subject::of(&self.world, agent);
        let changed = self.add_last_change(&mut error, offender, &invariant.reads);
        // A test of the whole world has no agent of its own, so the one whose change came last stands for it.
        let is_shown =
            |subject: &Subject| agent.kind == Kind::Observer && subject.agent(&self.world).is_some();
        let offender = changed.filter(is_shown).unwrap_or(offender);
        self.offender = Some(offender);
        let turtle = if let Subject::Turtle(who) = offender { Some(who) } else { None };
        Error::new(vec![self.sources.diagnostic(&error, false)], turtle)
    }

    /// If the latest input failed because an `always` did not hold, the agent to show.
    pub(crate) fn offender(&self) -> Option<Subject> {
        self.offender
    }
}
