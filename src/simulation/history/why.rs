//! `why`: the step in question runs again on a copy, with a tracer.

use super::History;
use crate::diagnostic::Error;
use crate::resolve::nearest;
use crate::simulation::explanation::{Explanation, Question};
use crate::simulation::{Simulation, Subject};
use crate::value::Value;
use crate::walk::{Focus, Tracer, shown};
use crate::world::variables::ALIVE;
use crate::world::{Kind, Variable, World};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

/// `alive?` too, which changes at a birth and a death.
fn variable_named(world: &World, kind: Kind, name: &str) -> Option<Variable> {
    let alive = Variable::Turtle(ALIVE);
    world
        .variable_named(kind, name)
        .or((kind == Kind::Turtle && world.schema.name(alive) == name).then_some(alive))
}

impl Simulation {
    /// A variable's value, and what tells its agent from an earlier one of the same number.
    fn held_by(&self, subject: Subject, name: &str) -> Option<(Value, u64)> {
        let agent = subject.agent(&self.world)?;
        let variable = variable_named(&self.world, agent.kind, name)?;
        Some((self.world.get(variable, agent.slot), self.world.population(agent.kind).census().generation))
    }

    pub(crate) fn why(&mut self, question: &Question) -> Result<Explanation, Error> {
        let explain = |history: &mut History, present: &mut Simulation| match &question.variable {
            _ if history.snapshots.is_empty() => None,
            Some(name) => Some(history.last_change(present, question.subject, name)),
            None => Some(history.last_step(present, question.subject)),
        };
        let too_large = || Error::plain("this world is too large for a history");
        let mut explanation = self.with_history(explain).flatten().ok_or_else(too_large)??;
        if let Question { subject: Subject::Observer, variable: Some(name) } = question
            && let Ok(agent) = self.subject(name)
        {
            let remark = explanation.remark.map_or(String::new(), |remark| remark + " ");
            explanation.remark = Some(format!("{remark}If you mean {agent}, ask `why ({name})`."));
        }
        Ok(explanation)
    }
}

impl History {
    pub(super) fn start_of_last_step(&self) -> u64 {
        let timeline = self.log.timeline(self.present);
        if timeline.present > timeline.first {
            self.log.event_of(timeline.present - 1)
        } else {
            self.log.start()
        }
    }

    fn last_step(&mut self, present: &Simulation, subject: Subject) -> Result<Explanation, Error> {
        let timeline = self.log.timeline(self.present);
        let start = self.start_of_last_step();
        let before = self.revisit(start, present)?;
        let tracer = self.watch(&before, start..self.present, subject, Focus::Agent)?;
        let has_failed =
            tracer.has_seen_failure && before.is_run_pressed() && before.ticks() == present.ticks();
        let step = if has_failed {
            format!("{}, which failed", present.ticks() + 1)
        } else {
            present.ticks().to_string()
        };
        let title = format!("{subject}, step {step}");
        let mut explanation = Explanation::new(title, timeline.present, &tracer, &present.sources);
        if tracer.events.is_empty() {
            let follows_steps = timeline.ticks[0] > 0 || present.saved_charts().is_some();
            explanation.remark = Some(match subject {
                _ if timeline.present == timeline.first && follows_steps => {
                    "The history begins here. Make a step, and ask again.".into()
                }
                _ if subject.agent(&present.world).is_some() => {
                    "It ran nothing, and nothing changed it.".into()
                }
                Subject::Turtle(who) if present.world.turtles.was_born(who) => {
                    format!("It had died before. `why {who} alive?` tells when and how.")
                }
                _ => "It was not alive.".into(),
            });
        }
        Ok(explanation)
    }

    pub(super) fn last_change(
        &mut self,
        present: &Simulation,
        subject: Subject,
        name: &str,
    ) -> Result<Explanation, Error> {
        let world = &present.world;
        let variable = variable_named(world, subject.kind(), name).ok_or_else(|| {
            let names: Vec<_> =
                world.variables_of(subject.kind()).map(|each| world.schema.name(each)).collect();
            let hint = match nearest(name, names.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("it has: {}", names.join(", ")),
            };
            Error::plain(format!("{} has no variable `{name}`", subject.kind().described())).with_hint(hint)
        })?;
        let state = match present.held_by(subject, name) {
            Some((value, _)) => format!("{name} is {}", shown(world, variable, &value)),
            None => "it is dead".to_owned(),
        };
        let title = |step: u64| format!("{subject}, step {step}: since then {state}");

        let Some(event) = self.last_event_to_change(subject, name)? else {
            let timeline = self.log.timeline(self.present);
            let remark = Some("That is as far back as the history goes.".into());
            return Ok(Explanation {
                title: title(timeline.ticks[0]),
                moment: timeline.first,
                remark,
                ..Explanation::default()
            });
        };
        let before = self.revisit(event, present)?;
        let chain = self.watch(&before, event..event + 1, subject, Focus::Change(name.to_owned()))?.chain;
        let tracer = self.watch(&before, event..event + 1, subject, Focus::Chain(chain))?;
        let (moment, step) = self.log.moment_after(event);
        let mut explanation = Explanation::new(title(step), moment, &tracer, &present.sources);
        if tracer.events.is_empty() {
            explanation.remark = Some(
                "A control, the inspector, an edit of the program, or code that was stopped changed it."
                    .into(),
            );
        }
        Ok(explanation)
    }

    /// Replays the stretches between snapshots at full speed, the latest first.
    fn last_event_to_change(&self, subject: Subject, name: &str) -> Result<Option<u64>, Error> {
        let is_unborn =
            |run: &Simulation| matches!(subject, Subject::Turtle(who) if !run.world.turtles.was_born(who));
        let mut end = self.present;
        while end > self.log.start() {
            let (start, snapshot) = self.snapshots.at_or_before(end - 1);
            let mut copy = snapshot.twin();
            copy.outside.is_muted = true;
            let mut held = copy.held_by(subject, name);
            let mut last = None;
            for event in start..end {
                let was_unborn = is_unborn(&copy);
                self.repeat(event, &mut copy)?;
                // One that is born and dies within an event holds nothing before it or after.
                let is_born = was_unborn && !is_unborn(&copy);
                if std::mem::replace(&mut held, copy.held_by(subject, name)) != held || is_born {
                    last = Some(event);
                }
            }
            if last.is_some() {
                return Ok(last);
            }
            end = start;
        }
        Ok(None)
    }

    fn watch(
        &self,
        before: &Simulation,
        events: Range<u64>,
        subject: Subject,
        focus: Focus,
    ) -> Result<Tracer, Error> {
        let new = || Tracer::new(Box::new(move |world| subject.agent(world)), focus.clone());
        let tracer = self.watch_with(before, events.clone(), new(), true)?;
        // Work on whole columns is done again when it fails, and would be seen twice.
        if tracer.has_seen_failure { self.watch_with(before, events, new(), false) } else { Ok(tracer) }
    }

    pub(super) fn watch_with(
        &self,
        before: &Simulation,
        events: Range<u64>,
        tracer: Tracer,
        uses_columns: bool,
    ) -> Result<Tracer, Error> {
        let tracer = Arc::new(Mutex::new(tracer));
        let lock = || tracer.lock().unwrap_or_else(PoisonError::into_inner);
        let mut copy = before.twin();
        for event in events {
            // An event that is not repeated puts another simulation in the copy's place.
            copy.tracer = Some(tracer.clone());
            copy.cursor = None;
            copy.world.shortcuts = copy.world.shortcuts.showing_every_command();
            copy.world.shortcuts.columns &= uses_columns;
            lock().catch_up(&copy.world);
            self.repeat(event, &mut copy)?;
        }
        Ok(std::mem::replace(&mut *lock(), Tracer::new(Box::new(|_| None), Focus::Agent)))
    }
}
