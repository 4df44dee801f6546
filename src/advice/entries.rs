//! The ways into a program.

use crate::program::{Command, Control, Expr, Repetition};
use crate::resolve::Compiled;
use crate::turns::Turns;
use crate::world::Kind;

/// The commands of a line or a button.
pub struct Entry<'a> {
    pub commands: &'a [Command],
    pub kind: Kind,
    pub turns: Turns,
    /// Whether `setup`, or a step, ends only when these do.
    pub is_awaited: bool,
}

pub fn entries(compiled: &Compiled) -> Vec<Entry<'_>> {
    let mut lines: Vec<_> = compiled.opening.iter().map(|line| (line, true)).collect();
    lines.extend(compiled.commands.iter().map(|(_, line)| (line, false)));
    for (place, control) in compiled.controls.iter().enumerate() {
        if let Control::Button { line, .. } | Control::Key { line, .. } = control {
            let is_run_button = Some(place) == compiled.run_button;
            lines.push((line, is_run_button && line.repetition == Repetition::ObserverForever));
        }
    }
    let entries = lines.into_iter().map(|(line, is_awaited)| {
        let kind = if line.repetition == Repetition::TurtlesForever { Kind::Turtle } else { Kind::Observer };
        Entry { commands: &line.body.commands, kind, turns: line.body.turns, is_awaited }
    });
    entries.collect()
}

/// The expressions of monitors, charts and `always`, each with who works it out.
pub fn probes(compiled: &Compiled) -> Vec<(Kind, &Expr)> {
    let mut probes = Vec::new();
    for control in &compiled.controls {
        match control {
            Control::Monitor { probe, .. } | Control::Histogram { probe, .. } => probes.push(&*probe.0),
            Control::Chart { series, .. } => probes.extend(series.iter().map(|(_, probe)| &*probe.0)),
            _ => {}
        }
    }
    let tests = compiled.invariants.iter().map(|invariant| (invariant.kind, &*invariant.test.0));
    probes.into_iter().map(|probe| (Kind::Observer, probe)).chain(tests).collect()
}

/// Who would run a procedure that nothing calls, if it were typed at the prompt.
pub fn likely_caller(compiled: &Compiled, procedure: usize) -> Option<Kind> {
    Kind::ALL.into_iter().find(|kind| compiled.summaries[procedure].callers().allow(*kind))
}
