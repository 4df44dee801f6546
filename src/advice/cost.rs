//! Warnings of work that grows with the square of a crowd, where the program itself makes that crowd large.

use super::explain::scans_for_each_asker;
use super::tour::{Arrival, Stops, may_stop, whole_set};
use super::tree;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::spelled;
use crate::plan::Planner;
use crate::program::{Asked, Command, CommandKind, Expr, ExprKind, NearestFilter, Plan, Query};
use crate::resolve::{Compiled, word_at};
use crate::syntax::SourceMap;
use crate::words::families::Place;
use crate::words::{Effect, Reporter, Tag};
use crate::world::{EVERY_BREED, Set, Variable};
use std::collections::HashSet;

/// Pairs that take about a twentieth of a second, so that a model visibly crawls.
const MANY_PAIRS: f64 = 1e7;

/// A number that is written out, a slider's first value, or arithmetic on those.
fn known(compiled: &Compiled, expr: &Expr) -> Option<f64> {
    let input = |place: usize| known(compiled, &expr.kind.inputs()[place]);
    let number = match &expr.kind {
        ExprKind::Get(access) => {
            let is_read = |global: usize| access.variable == Variable::Global(global as u16);
            compiled.schema.settings.iter().find(|setting| is_read(setting.global))?.first.as_number()?
        }
        ExprKind::Apply { reporter: Reporter::Unary { one, .. }, .. } => one(input(0)?),
        ExprKind::Apply { reporter: Reporter::Binary { one, .. }, .. } => one(input(0)?, input(1)?),
        _ => tree::number(expr)?,
    };
    number.is_finite().then_some(number)
}

/// How many patches there are at least when the program has been set up.
fn least_patches(compiled: &Compiled) -> f64 {
    let resized = |command: &Command| match &command.kind {
        CommandKind::Act { word, inputs, .. } if word.tag == Some(Tag::ResizeWorld) => {
            Some(inputs.iter().map(|side| known(compiled, side).unwrap_or(0.0)).product())
        }
        _ => None,
    };
    let lines = compiled.commands.iter().map(|(_, line)| line).chain(&compiled.opening);
    let sizes = lines.flat_map(|line| tree::reached(compiled, &line.body.commands)).filter_map(resized);
    sizes.reduce(f64::min).unwrap_or(compiled.schema.topology.patch_count() as f64)
}

/// How many of a set there are at least, as far as the text tells.
fn least(compiled: &Compiled, commands: &[&Command], set: Set) -> f64 {
    let made = |command: &&Command| match (&command.kind, set) {
        (CommandKind::Ask { asked: Asked::New { breed, count }, .. }, Set::Turtles(wanted)) => {
            known(compiled, count).filter(|_| wanted == EVERY_BREED || wanted == *breed)
        }
        _ => None,
    };
    match set {
        Set::Patches => least_patches(compiled),
        _ => commands.iter().filter_map(made).fold(0.0, f64::max),
    }
}

/// A local may well be the same for all askers, which then share one answer.
fn is_quadratic(query: &Query) -> bool {
    scans_for_each_asker(query) && (query.uses_asker || query.draws)
}

/// The crowd of which each takes a turn at a command, and what it runs then.
fn turns_of(command: &Command, arrival: Arrival) -> Option<(Set, &[Command])> {
    match &command.kind {
        CommandKind::Ask { asked: Asked::Members(query), body } if body.is_one_by_one() => {
            Some((whole_set(query)?, &body.commands))
        }
        CommandKind::OneByOne(block, _) => Some((arrival.sure_crowd()?, block)),
        _ => None,
    }
}

/// Those of some commands, and of the procedures that they call, which no test guards.
fn always_run<'a>(compiled: &'a Compiled, commands: &'a [Command]) -> Vec<&'a Command> {
    let (mut due, mut all, mut seen) = (vec![commands], Vec::new(), HashSet::new());
    while let Some(block) = due.pop() {
        for command in block {
            all.push(command);
            match &command.kind {
                CommandKind::Call(call) | CommandKind::TailCall(call) if seen.insert(call.procedure) => {
                    due.push(&compiled.program[call.procedure].body.commands);
                }
                _ if may_stop(command) => break,
                _ => {}
            }
        }
    }
    all
}

fn changes(command: &Command, variable: Variable) -> bool {
    match &command.kind {
        CommandKind::Set { access, .. } => access.variable == variable,
        CommandKind::Act { word, .. } => word.effects.contains(&Effect::ChangesOwn(variable)),
        _ => false,
    }
}

/// The blocks that a query works out for everyone, and then remembers until what they read has changed.
fn remembered(query: &Query) -> [Option<&Expr>; 2] {
    match query.plan {
        Plan::Nearest { filter: NearestFilter::SameForAll, .. } => [query.test.as_ref(), None],
        Plan::None if query.name.place == Place::Anywhere && !query.samples() && !is_quadratic(query) => {
            [query.test.as_ref(), query.value.as_ref()]
        }
        _ => [None, None],
    }
}

/// The queries of a turn whose answers each turn puts out of date, with the reading that it does that to.
fn outdated<'a>(turn: &[&'a Command]) -> Vec<(&'a Query, Span, Span)> {
    let is_changed = |part: &&Expr| match &part.kind {
        ExprKind::Get(read) => turn.iter().any(|command| changes(command, read.variable)),
        _ => false,
    };
    let of_query = |expr: &'a Expr| {
        let ExprKind::Query(query) = &expr.kind else { return None };
        let reading = remembered(query).into_iter().flatten().flat_map(tree::parts).find(is_changed)?;
        Some((&**query, expr.span, reading.span))
    };
    let exprs = || turn.iter().flat_map(|command| tree::exprs(command));
    let tested = exprs().flat_map(|expr| tree::sure_and_tested(expr).1).flat_map(tree::parts);
    let tested: HashSet<Span> = tested.map(|expr| expr.span).collect();
    exprs().filter(|expr| !tested.contains(&expr.span)).filter_map(of_query).collect()
}

pub fn warnings(compiled: &Compiled, sources: &SourceMap, stops: &Stops) -> Vec<Diagnostic> {
    let commands = tree::all_commands(compiled);
    let warning = |askers: Set, query: &Query, span: Span, hint: String| {
        let [askers, members] = [askers, query.name.set].map(|set| least(compiled, &commands, set));
        let [many, all] = [askers, members].map(|count| spelled(count as usize));
        let word = word_at(sources, span);
        let message =
            format!("each of {many} agents has this `{word}` look at {all} others, which will be slow");
        (askers * members >= MANY_PAIRS).then(|| Diagnostic::new(span, message).hint(hint))
    };
    let mut found = Vec::new();
    for &(query, span, arrival) in &stops.queries {
        let has_reach = || Planner::new(&compiled.program, arrival.kind).reach(query).is_some();
        let Some(askers) = arrival.sure_crowd().filter(|_| is_quadratic(query) && !has_reach()) else {
            continue;
        };
        let other = if query.name.set == Set::Patches { "-around 2" } else { "-nearest 7" };
        let hint = format!(
            "give it a place, such as `-within 5` or `{other}`, or keep `myself`, offsets and random numbers out of its blocks"
        );
        found.extend(warning(askers, query, span, hint));
    }
    for (askers, turn) in stops.commands.iter().filter_map(|&(command, arrival)| turns_of(command, arrival)) {
        for (query, span, reading) in outdated(&always_run(compiled, turn)) {
            let hint = format!(
                "every turn changes `{}`, so it is calculated again each time; calculate it once before the `ask`, with `let`, or keep a running total in a global",
                word_at(sources, reading)
            );
            found.extend(warning(askers, query, span, hint));
        }
    }
    found
}
