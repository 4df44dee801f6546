//! Warnings of work that grows with the square of a crowd, where the program itself makes that crowd large.

use super::explain::scans_for_each_asker;
use super::tour::{Arrival, Stops};
use super::tree;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::spelled;
use crate::program::{Asked, Command, CommandKind, Expr, ExprKind, Query};
use crate::resolve::{Compiled, word_at};
use crate::syntax::SourceMap;
use crate::words::{Reporter, Tag};
use crate::world::{EVERY_BREED, Set, Variable};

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

/// How many of a set there are at least, as far as the text tells.
fn least(compiled: &Compiled, commands: &[&Command], set: Set) -> f64 {
    let made = |command: &&Command| match (&command.kind, set) {
        (CommandKind::Ask { asked: Asked::New { breed, count }, .. }, Set::Turtles(wanted)) => {
            known(compiled, count).filter(|_| wanted == EVERY_BREED || wanted == *breed)
        }
        _ => None,
    };
    let resized = |command: &&Command| match &command.kind {
        CommandKind::Act { word, inputs, .. } if word.tag == Some(Tag::ResizeWorld) => {
            Some(inputs.iter().map(|side| known(compiled, side).unwrap_or(0.0)).product())
        }
        _ => None,
    };
    let declared = compiled.schema.topology.patch_count() as f64;
    match set {
        Set::Patches => commands.iter().filter_map(resized).reduce(f64::min).unwrap_or(declared),
        _ => commands.iter().filter_map(made).fold(0.0, f64::max),
    }
}

/// A local may well be the same for all askers, which then share one answer.
fn is_quadratic(query: &Query) -> bool {
    scans_for_each_asker(query) && (query.uses_asker || query.draws)
}

pub fn warnings(compiled: &Compiled, sources: &SourceMap, stops: &Stops) -> Vec<Diagnostic> {
    let commands = tree::all_commands(compiled);
    let warning = |&(query, span, arrival): &(&Query, Span, Arrival)| {
        let askers =
            arrival.crowd.filter(|_| !arrival.is_tested && !arrival.is_sifted && is_quadratic(query))?;
        let [askers, members] = [askers, query.name.set].map(|set| least(compiled, &commands, set));
        let [many, all] = [askers, members].map(|count| spelled(count as usize));
        let word = word_at(sources, span);
        let message =
            format!("each of {many} agents has this `{word}` look at {all} others, which will be slow");
        let other = if query.name.set == Set::Patches { "-around 2" } else { "-nearest 7" };
        let hint = format!(
            "give it a place, such as `-within 5` or `{other}`, or keep `myself`, offsets and random draws out of its blocks"
        );
        (askers * members >= MANY_PAIRS).then(|| Diagnostic::new(span, message).hint(hint))
    };
    stops.queries.iter().filter_map(warning).collect()
}
