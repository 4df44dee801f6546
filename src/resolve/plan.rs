//! Finding the queries that spell out a distance, so that the index can serve them too.

use super::analysis::is_of_local;
use super::effects::Effects;
use crate::program::{Access, AskerPart, Centre, Expr, ExprKind, NearestFilter, Plan, Query};
use crate::words::families::{Place, Set, Suffix, Verb};
use crate::words::{Effect, Reporter};
use crate::world::{Variable, variables::WHO};

pub fn plan(query: &Query, test_effects: &Effects) -> Plan {
    if query.name.place != Place::Anywhere {
        return Plan::None;
    }
    if let Some((centre, radius)) = query.test.as_ref().and_then(circle) {
        return Plan::Near { centre, radius: radius.clone() };
    }
    let filter = match &query.test {
        None => NearestFilter::None,
        Some(test) if is_not_asker(test) => NearestFilter::NotAsker,
        Some(_)
            if test_effects.iter().any(|(effect, _)| {
                matches!(effect, Effect::UsesAsker | Effect::Draws) || is_of_local(effect)
            }) =>
        {
            return Plan::None;
        }
        Some(_) => NearestFilter::SameForAll,
    };
    let wants_least = matches!(query.name.verb, Verb::Min | Verb::WhoMin) && query.name.set != Set::Patches;
    query
        .value
        .as_ref()
        .filter(|_| wants_least)
        .and_then(centre)
        .map_or(Plan::None, |centre| Plan::Nearest { centre, filter })
}

fn inputs_of<'a>(expr: &'a Expr, names: &[&str]) -> Option<&'a [Expr]> {
    match &expr.kind {
        ExprKind::Apply { word, inputs, .. } if names.contains(&word.name()) => Some(inputs),
        _ => None,
    }
}

/// Whether an expression in a query's block has one value for all members of one asker.
fn is_fixed(expr: &Expr) -> bool {
    let is_fixed_itself = match &expr.kind {
        ExprKind::Constant(_)
        | ExprKind::Local(_)
        | ExprKind::Logic { .. }
        | ExprKind::Asker(AskerPart::Who) => true,
        ExprKind::Get(access) => {
            access.suffix == Suffix::Of || matches!(access.variable, Variable::Global(_))
        }
        ExprKind::Apply { reporter, .. } => {
            !matches!(reporter, Reporter::Random { .. } | Reporter::Personal { .. })
        }
        ExprKind::Asker(_) | ExprKind::Call(_) | ExprKind::Query(_) => false,
    };
    is_fixed_itself && expr.kind.inputs().iter().all(is_fixed)
}

/// The point that an expression is the member's distance from.
fn centre(expr: &Expr) -> Option<Centre> {
    if matches!(expr.kind, ExprKind::Asker(AskerPart::Distance)) {
        return Some(Centre::Asker);
    }
    inputs_of(expr, &["distance"])
        .filter(|point| point.iter().all(is_fixed))
        .map(|point| Centre::Point(point.to_vec()))
}

/// The circle that a test begins by asking the member to be in.
fn circle(test: &Expr) -> Option<(Centre, &Expr)> {
    if let ExprKind::Logic { goes_on_if: true, sides } = &test.kind {
        return circle(&sides[0]);
    }
    let less = inputs_of(test, &["<", "<="]).map(|sides| (&sides[0], &sides[1]));
    let (distance, radius) = less.or(inputs_of(test, &[">", ">="]).map(|sides| (&sides[1], &sides[0])))?;
    Some((centre(distance)?, radius)).filter(|_| is_fixed(radius))
}

fn is_not_asker(test: &Expr) -> bool {
    let is_who = |side: &Expr| {
        matches!(
            side.kind,
            ExprKind::Get(Access { variable: Variable::Turtle(WHO), suffix: Suffix::Own, .. })
        )
    };
    let is_myself = |side: &Expr| matches!(side.kind, ExprKind::Asker(AskerPart::Who));
    inputs_of(test, &["!="]).is_some_and(|sides| sides.iter().any(is_who) && sides.iter().any(is_myself))
}
