//! Watching one agent while a step is run again, for `why`.
//!
//! With the short cuts that hide commands turned off, every command passes through `execute`, which tells the
//! tracer when it begins and ends. So the tracer has the stack of unfinished commands, whoever runs them. It
//! compares the agent's variables at each of those times, and so needs to know nothing of what a word does.

mod evaluation;
mod wording;

pub use wording::shown;

use crate::diagnostic::Span;
use crate::limits::WHY_LINES;
use crate::value::{Ids, Value};
use crate::world::{Agent, Kind, Variable, World};
use evaluation::Evaluation;

/// Finds the agent that is watched, whose slot may change, and which may be dead or unborn.
pub type Locate = Box<dyn Fn(&World) -> Option<Agent> + Send>;

/// Unfinished commands from the outermost, each by its number among all that were begun, with who runs it.
pub type Chain = Vec<(u64, Agent)>;

#[derive(Clone)]
pub enum Focus {
    /// All that the agent runs, and all that changes it.
    Agent,
    /// Only the chain that last changed the variable of this name.
    Change(String),
    /// The commands of a chain, which an earlier run has found.
    Chain(Chain),
}

/// A command that an agent ran.
#[derive(Default)]
pub struct Event {
    /// From its word to the end of its inputs.
    pub span: Span,
    /// How many events it lies within.
    pub depth: usize,
    /// Who ran it, unless that was the agent that is watched.
    pub by: Option<String>,
    pub evaluation: Evaluation,
    pub changes: Vec<String>,
    pub has_failed: bool,
}

/// A command that has begun and not ended.
struct Unfinished {
    number: u64,
    span: Span,
    kind: Kind,
    /// Who runs it. A group is kept only where it gives birth.
    slots: Ids,
    /// For a command that has others run a block: the slot that the next new turtle had.
    asks: Option<u32>,
    has_subject: bool,
    is_call: bool,
    event: Option<usize>,
}

pub struct Tracer {
    locate: Locate,
    focus: Focus,
    subject: Option<Agent>,
    values: Vec<(Variable, Value)>,
    unfinished: Vec<Unfinished>,
    begun: u64,
    pub events: Vec<Event>,
    /// Whether there were more events than the limit.
    pub is_cut_short: bool,
    pub has_seen_failure: bool,
    /// What [`Focus::Change`] has found.
    pub chain: Chain,
}

impl Tracer {
    pub fn new(locate: Locate, focus: Focus) -> Tracer {
        Tracer {
            locate,
            focus,
            subject: None,
            values: Vec::new(),
            unfinished: Vec::new(),
            begun: 0,
            events: Vec::new(),
            is_cut_short: false,
            has_seen_failure: false,
            chain: Chain::new(),
        }
    }

    /// Takes the agent as it now is, with nobody to blame for that.
    pub fn catch_up(&mut self, world: &World) {
        self.subject = (self.locate)(world);
        let of = |agent: Agent| {
            world.variables_of(agent.kind).map(move |variable| (variable, world.get(variable, agent.slot)))
        };
        self.values = self.subject.into_iter().flat_map(of).collect();
    }

    /// Puts down to the innermost unfinished command whatever has changed since the last look.
    fn compare(&mut self, world: &World) {
        let is_wanted = |variable: Variable| match &self.focus {
            Focus::Change(name) => world.schema.name(variable) == name,
            Focus::Agent | Focus::Chain(_) => true,
        };
        let now = (self.locate)(world);
        let mut changes = Vec::new();
        match (self.subject, now) {
            (None, None) => return,
            (Some(_), Some(agent)) => {
                self.subject = now;
                for (variable, old) in self.values.iter_mut().filter(|each| is_wanted(each.0)) {
                    let new = world.get(*variable, agent.slot);
                    if new != *old {
                        changes.push(wording::change(
                            world,
                            *variable,
                            &std::mem::replace(old, new.clone()),
                            &new,
                        ));
                    }
                }
            }
            (before, _) => {
                changes.push(if before.is_some() { "dies" } else { "is born" }.to_owned());
                self.catch_up(world);
                self.subject = now.or(before);
            }
        }
        if let Some(top) = self.unfinished.len().checked_sub(1).filter(|_| !changes.is_empty()) {
            self.blame(world, top, changes);
        }
        self.subject = now;
    }

    fn blame(&mut self, world: &World, top: usize, changes: Vec<String>) {
        let event = match self.focus {
            Focus::Agent => self.event_at(world, top),
            Focus::Chain(ref chain)
                if chain.last().is_some_and(|last| last.0 == self.unfinished[top].number) =>
            {
                self.unfinished[top].event
            }
            Focus::Chain(_) => None,
            Focus::Change(_) => return self.chain = self.present_chain(),
        };
        event.into_iter().for_each(|event| self.events[event].changes.extend_from_slice(&changes));
    }

    /// Who, of those that run an unfinished command, has to do with the agent that is watched.
    fn actor(&self, command: &Unfinished) -> Option<Agent> {
        let index = match (command.slots.len(), command.asks.zip(self.subject)) {
            _ if command.has_subject => return self.subject,
            (1, _) => 0,
            // The children of one command are in the order of their parents.
            (_, Some((first_child, child))) if child.kind == Kind::Turtle => {
                child.slot.checked_sub(first_child)? as usize
            }
            _ => return None,
        };
        (index < command.slots.len())
            .then(|| Agent { kind: command.kind, slot: command.slots.all().get(index) })
    }

    fn present_chain(&self) -> Chain {
        let mut chain = Chain::new();
        let mut runner = None;
        for command in self.unfinished.iter().rev() {
            if chain.is_empty() || command.asks.is_some() {
                runner = self.actor(command);
            }
            // That the observer called `go` explains nothing.
            let is_telling = |agent: &Agent| !(command.is_call && agent.kind == Kind::Observer);
            chain.extend(runner.filter(is_telling).map(|agent| (command.number, agent)));
        }
        chain.reverse();
        chain
    }

    /// The event of an unfinished command. Another agent's gets one only when that turns out to matter.
    fn event_at(&mut self, world: &World, level: usize) -> Option<usize> {
        if self.unfinished[level].event.is_none() {
            let actor = self.actor(&self.unfinished[level]);
            self.add_event(world, level, actor, Evaluation::default());
        }
        self.unfinished[level].event
    }

    fn add_event(&mut self, world: &World, level: usize, actor: Option<Agent>, evaluation: Evaluation) {
        let is_chain = matches!(self.focus, Focus::Chain(_));
        let is_own = actor.is_some() && actor == self.subject;
        let is_round_it = |outer: &Unfinished| {
            if is_chain {
                outer.event.is_some()
            } else {
                outer.asks.is_some() || (is_own && outer.has_subject)
            }
        };
        let parent = self.unfinished[..level]
            .iter()
            .rposition(is_round_it)
            .and_then(|outer| self.event_at(world, outer));
        if self.events.len() == WHY_LINES {
            return self.is_cut_short = true;
        }
        self.unfinished[level].event = Some(self.events.len());
        self.events.push(Event {
            span: self.unfinished[level].span,
            depth: parent.map_or(0, |parent| self.events[parent].depth + 1),
            by: (!is_own).then(|| actor.map_or("others".into(), |actor| world.describe(actor))),
            evaluation,
            ..Event::default()
        });
    }

    /// The agent whose part in the next command is wanted, if it runs that.
    fn wanted(&self) -> Option<Agent> {
        match &self.focus {
            Focus::Agent => self.subject.filter(|_| !self.is_cut_short),
            Focus::Change(_) => None,
            Focus::Chain(chain) => {
                chain.binary_search_by_key(&self.begun, |each| each.0).ok().map(|place| chain[place].1)
            }
        }
    }
}
