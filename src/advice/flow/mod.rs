//! Finds where agents that act together go by something that is no longer true.
//!
//! All agents of a group run one command before any runs the next. So what one of them reads may be changed by
//! another before it acts on it, unless the reading and the act fall in one turn. This module goes through the
//! program in the order in which it runs, into each call, and notes every reading of something shared. A
//! value carries facts about the readings that it comes from, through locals, variables and reporters, and
//! each path carries the tests that it has passed. Three checks then look at each act:
//!
//! - `lost_updates`: a variable is changed after it was read.
//! - `places`: an agent moves or is born where there was room.
//! - `cascades`: an `if` takes turns, and so passes on a change that was meant to reach only the neighbours.
//!
//! It is advice, not proof: a loop is followed once, and a recursive call not at all.

mod cascades;
mod census;
mod commands;
mod facts;
mod lost_updates;
mod path;
mod places;
mod state;
mod values;

use super::entries::{entries, likely_caller};
use super::tour::Stops;
use crate::diagnostic::Diagnostic;
use crate::resolve::Compiled;
use crate::syntax::SourceMap;
use crate::turns::Turns;
use crate::world::Kind;
use state::FlowAnalysis;

pub fn warnings(compiled: &Compiled, sources: &SourceMap, stops: &Stops) -> Vec<Diagnostic> {
    if stops
        .commands
        .iter()
        .all(|(_, arrival)| arrival.kind == Kind::Observer || arrival.turns == Turns::OneByOne)
    {
        return Vec::new();
    }
    let mut flow = FlowAnalysis::new(compiled, sources);
    for entry in entries(compiled) {
        flow.enter(entry.kind, entry.turns);
        flow.block(entry.commands);
    }
    for procedure in 0..compiled.program.procedures.len() {
        if let Some(kind) = likely_caller(compiled, procedure).filter(|_| !flow.reached[procedure]) {
            flow.enter(kind, compiled.program.turns);
            flow.call(procedure, Vec::new());
        }
    }
    flow.warnings()
}
