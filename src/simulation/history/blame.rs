//! Which line last changed what the test of a broken `always` read.
//!
//! The suspects are the variables that the test reads and that the last step changed. A replay of that step finds
//! which of them was the last to get its value, and `why` tells the rest.

use super::History;
use crate::diagnostic::{Diagnostic, Error};
use crate::simulation::explanation::Explanation;
use crate::simulation::{Simulation, Subject};
use crate::value::Value;
use crate::walk::{Focus, Tracer};
use crate::world::variables::ALIVE;
use crate::world::{Agent, Kind, Variable, World};
use std::sync::{Arc, Mutex, PoisonError};

/// One variable of one agent.
#[derive(Clone, Copy)]
struct Suspect {
    subject: Subject,
    variable: Variable,
}

impl Suspect {
    fn value_in(self, world: &World) -> Option<Value> {
        self.subject.agent(world).map(|agent| world.get(self.variable, agent.slot))
    }

    /// What a user would type after `why`. Links cannot be named there.
    fn question(self, name: &str) -> Option<String> {
        match self.subject {
            Subject::Turtle(who) => Some(format!("{who} {name}")),
            Subject::Patch(x, y) => Some(format!("[{x} {y}] {name}")),
            Subject::Observer => Some(name.to_owned()),
            Subject::Link(..) => None,
        }
    }
}

fn owner(variable: Variable) -> Kind {
    match variable {
        Variable::Global(_) => Kind::Observer,
        Variable::Turtle(_) => Kind::Turtle,
        Variable::Patch(_) => Kind::Patch,
        Variable::Link(_) => Kind::Link,
    }
}

/// Everyone's variables among `reads` that differ between two worlds. The dead differ only in `alive?`.
fn changed(before: &World, now: &World, reads: &[Variable]) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for &variable in reads {
        let (kind, worlds) = (owner(variable), [now, before]);
        for world in &worlds[..if variable == Variable::Turtle(ALIVE) { 2 } else { 1 }] {
            let suspect = |slot| Suspect { subject: Subject::of(world, Agent { kind, slot }), variable };
            let has_changed = |each: &Suspect| each.value_in(before) != each.value_in(now);
            suspects.extend(world.agents_of(kind).all().iter().map(suspect).filter(has_changed));
        }
    }
    suspects
}

/// Keeps the suspects that an agent's test most likely read: the globals, and those on the agent's own patch, or else
/// the nearest.
fn keep_nearest(suspects: &mut Vec<Suspect>, offender: Subject, worlds: [&World; 2]) {
    let centre = |subject: Subject| {
        let (world, agent) = worlds.into_iter().find_map(|world| Some((world, subject.agent(world)?)))?;
        let point =
            if agent.kind == Kind::Link { world.middle_of_link(agent.slot) } else { world.point(agent) };
        Some(point.map(|coordinate| (coordinate + 0.5).floor()))
    };
    let Some(from) = centre(offender) else { return };
    let remoteness = |suspect: &Suspect| {
        centre(suspect.subject).map_or(f64::MAX, |to| worlds[0].topology.square(from, to))
    };
    let is_global = |suspect: &Suspect| suspect.subject == Subject::Observer;
    if suspects.iter().any(|suspect| suspect.subject == offender) {
        let is_underfoot = |each: &Suspect| each.subject.kind() == Kind::Patch && remoteness(each) == 0.0;
        suspects.retain(|each| each.subject == offender || is_global(each) || is_underfoot(each));
    } else {
        let least = suspects.iter().filter(|each| !is_global(each)).map(remoteness).fold(f64::MAX, f64::min);
        suspects.retain(|each| is_global(each) || remoteness(each) == least);
    }
}

impl History {
    /// Of some suspects, the one that the last step settled last.
    fn latest(&self, before: &Simulation, now: &World, suspects: &[Suspect]) -> Result<Suspect, Error> {
        let ends: Vec<_> = suspects.iter().map(|suspect| (*suspect, suspect.value_in(now))).collect();
        // The index of the suspect that is being waited for, and whether all have their values.
        let progress = Arc::new(Mutex::new((0, false)));
        let shared = progress.clone();
        // The tracer calls this at each command. It waits for one suspect at a time, so that a look costs little
        // however many there are.
        let look = move |world: &World| {
            let (awaited, are_settled) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            if !*are_settled {
                let next = ends[*awaited..].iter().position(|(suspect, end)| suspect.value_in(world) != *end);
                *awaited += next.unwrap_or(0);
                *are_settled = next.is_none();
            }
            None
        };
        let tracer = Tracer::new(Box::new(look), Focus::Change(String::new()));
        self.watch_with(before, self.start_of_last_step()..self.present, tracer, true)?;
        let (last, _) = *progress.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(suspects[last])
    }

    fn blame(
        &mut self,
        present: &Simulation,
        offender: Subject,
        reads: &[Variable],
    ) -> Result<Option<(Suspect, Explanation)>, Error> {
        let before = self.revisit(self.start_of_last_step(), present)?;
        let now = &present.world;
        let reads: Vec<_> = reads.iter().map(|variable| variable.as_run_by(offender.kind())).collect();
        // A reload within the step may have renumbered the variables.
        let is_comparable = before.edition == present.edition;
        let mut suspects = if is_comparable { changed(&before.world, now, &reads) } else { Vec::new() };
        if offender != Subject::Observer {
            keep_nearest(&mut suspects, offender, [now, &before.world]);
        }
        let suspect = if suspects.is_empty() {
            // A control or a typed line made the change, between the steps.
            let own = reads.iter().find(|&&variable| owner(variable) == offender.kind());
            let Some(&variable) = own else { return Ok(None) };
            Suspect { subject: offender, variable }
        } else {
            self.latest(&before, now, &suspects)?
        };
        Ok(Some((suspect, self.last_change(present, suspect.subject, now.schema.name(suspect.variable))?)))
    }
}

impl Simulation {
    /// Adds to the error of an `always` the line that last changed what its test read, if there is a history.
    /// It reports whose variable that was.
    pub(in crate::simulation) fn add_last_change(
        &mut self,
        error: &mut Diagnostic,
        offender: Subject,
        reads: &[Variable],
    ) -> Option<Subject> {
        let blame = |history: &mut History, present: &mut Simulation| {
            if history.snapshots.is_empty() { None } else { history.blame(present, offender, reads).ok()? }
        };
        let Some(blamed) = self.with_history(blame) else {
            error.hint = Some(
                "the window and the prompt also tell which line last changed what this test reads".into(),
            );
            return None;
        };
        let (suspect, explanation) = blamed?;
        let line = explanation.lines.last()?;
        let name = self.world.schema.name(suspect.variable);
        let whose = if suspect.subject == Subject::Observer {
            String::new()
        } else {
            format!(" of {}", suspect.subject)
        };
        let note = format!("{} last changed `{name}`{whose}: `{}` ({})", line.place, line.code, line.detail);
        error.notes.push((note, None));
        error.hint =
            suspect.question(name).map(|question| format!("`why {question}` shows what led to that line"));
        Some(suspect.subject)
    }
}
