//! The state of the analysis, and what all its checks share.

use super::census::Census;
use super::facts::{Fact, Facts, Group, Moment, Role, SharedRead, Subject, Usage, Whose};
use super::path::Path;
use crate::advice::structure::going_one_by_one;
use crate::diagnostic::{Diagnostic, Span};
use crate::resolve::{Compiled, word_at};
use crate::syntax::SourceMap;
use crate::turns::Turns;
use crate::world::{Breed, EVERY_BREED, Kind};
use std::collections::HashSet;

/// Following every call can take exponential time, so the analysis ends after this much work.
const WORK: usize = 1_000_000;

/// The agents that run the code at hand.
#[derive(Clone, Copy)]
pub struct Agents {
    pub kind: Kind,
    pub breed: Breed,
    /// Whose their own variables are to the group that the observer asked.
    pub whose: Whose,
    /// The `if` for which they take turns, though the program does not say so, with the words in it that read
    /// and change one thing.
    pub turn_of: Option<[Span; 3]>,
}

impl Agents {
    pub fn new(kind: Kind, whose: Whose) -> Agents {
        Agents { kind, breed: EVERY_BREED, whose, turn_of: None }
    }
}

/// A warning that holds if the reading is never settled, and is used at least so much.
struct Suspicion {
    reading: usize,
    least_usage: Usage,
    warning: Diagnostic,
}

/// The ways that leave a procedure or an asked block early, and what they report.
pub struct Exits {
    pub path: Path,
    pub output: Facts,
}

pub struct FlowAnalysis<'a> {
    pub compiled: &'a Compiled,
    sources: &'a SourceMap,
    pub census: Census,
    pub agents: Agents,
    pub moment: Moment,
    pub path: Path,
    pub exits: Exits,
    pub readings: Vec<SharedRead>,
    suspicions: Vec<Suspicion>,
    /// The procedures that are being followed, and all that have been.
    pub calls: Vec<usize>,
    pub reached: Vec<bool>,
    work: usize,
}

impl Default for Exits {
    fn default() -> Exits {
        Exits { path: Path::dead_end(), output: Facts::default() }
    }
}

impl<'a> FlowAnalysis<'a> {
    pub fn new(compiled: &'a Compiled, sources: &'a SourceMap) -> FlowAnalysis<'a> {
        FlowAnalysis {
            compiled,
            sources,
            census: Census::of(compiled),
            agents: Agents::new(Kind::Observer, Whose::Own),
            moment: Moment::default(),
            path: Path::default(),
            exits: Exits::default(),
            readings: Vec::new(),
            suspicions: Vec::new(),
            calls: Vec::new(),
            reached: vec![false; compiled.program.procedures.len()],
            work: 0,
        }
    }

    /// Starts afresh, with all agents of a kind.
    pub fn enter(&mut self, kind: Kind, turns: Turns) {
        self.agents = Agents::new(kind, Whose::Own);
        self.moment = Moment::default();
        self.path = Path::default();
        self.exits = Exits::default();
        if kind == Kind::Patch || (kind == Kind::Turtle && !self.census.is_lone(EVERY_BREED)) {
            self.begin_group(turns);
        }
    }

    /// One by one, all that an agent does in the ask is one turn.
    pub fn begin_group(&mut self, turns: Turns) {
        let id = self.fresh_id();
        let turn = (turns == Turns::OneByOne).then(|| self.fresh_id());
        self.moment.groups.push(Group { id, turn, turns });
        self.moment.command = id;
    }

    /// The order of the innermost group that acts together, if any does.
    pub fn together(&self) -> Option<Turns> {
        self.moment.groups.iter().map(|group| group.turns).rfind(|turns| *turns != Turns::OneByOne)
    }

    pub fn going_one_by_one(&self) -> &'static str {
        going_one_by_one(self.compiled, self.together().unwrap_or_default())
    }

    pub fn fresh_id(&mut self) -> usize {
        self.work += 1;
        self.work
    }

    /// Counts work, and tells whether to go on.
    pub fn spend(&mut self, work: usize) -> bool {
        self.work += work;
        self.work < WORK
    }

    pub fn word(&self, span: Span) -> &'a str {
        word_at(self.sources, span)
    }

    /// Notes a reading, and gives what its value says.
    pub fn read(&mut self, span: Span, subject: Subject, role: Role) -> Facts {
        let reading = self.readings.len();
        let moment = self.moment.clone();
        self.readings.push(SharedRead {
            span,
            subject,
            moment,
            usage: Usage::Unused,
            compared: None,
            place: Vec::new(),
            is_settled: false,
        });
        Facts::from_iter([Fact { reading, role }])
    }

    /// Whether another agent may have acted since a reading.
    pub fn is_stale(&self, reading: usize) -> bool {
        !self.moment.is_in_turn_of(&self.readings[reading].moment)
    }

    /// The readings of variables that decide an act with this value, or that the agent comes to it at all.
    pub fn causes(&self, value: &Facts) -> Vec<usize> {
        let tested = self.path.guards.iter().map(|guard| guard.fact);
        value
            .iter()
            .chain(tested)
            .filter(|fact| fact.role == Role::Derived)
            .map(|fact| fact.reading)
            .collect()
    }

    /// The hint for acting on a stale reading. `other` is the cure that suits this kind alone.
    pub fn cure(&self, reading: usize, other: &str) -> String {
        let then = &self.readings[reading].moment;
        let first = if !self.moment.is_in_ask_of(then) {
            "have each agent look and act in one `ask`, and "
        } else if then.is_choice() {
            "`-with` chooses all before any acts, so test with an `if` in the block instead; then "
        } else {
            ""
        };
        format!("{first}{}, or put both in one `one-by-one [ … ]`{other}", self.going_one_by_one())
    }

    pub fn suspect(&mut self, reading: usize, least_usage: Usage, warning: Diagnostic) {
        self.spend(warning.message.len());
        if self.together().is_some() {
            self.suspicions.push(Suspicion { reading, least_usage, warning });
        }
    }

    /// One warning for each reading that is still under suspicion.
    pub fn warnings(self) -> Vec<Diagnostic> {
        let mut blamed = HashSet::new();
        let upheld = self.suspicions.into_iter().filter(|suspicion| {
            let reading = &self.readings[suspicion.reading];
            !reading.is_settled && reading.usage >= suspicion.least_usage && blamed.insert(reading.span)
        });
        upheld.map(|suspicion| suspicion.warning).collect()
    }
}
