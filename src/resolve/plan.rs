//! Finding the queries that spell out a distance, so that the index can serve them too.

use super::effects::{Effects, is_of_local};
use crate::program::{AskerPart, Centre, Expr, ExprKind, NearestFilter, Plan, Query, Reference};
use crate::words::families::{Place, Set, Suffix};
use crate::words::{Effect, Tag};
use crate::world::{Variable, variables::WHO};

pub fn plan(query: &Query, test_effects: &Effects) -> Plan {
    if query.name.place != Place::Anywhere || query.name.reads_links() {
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
    let wants_least = query.name.verb.wants_least() && query.name.set != Set::Patches;
    query
        .value
        .as_ref()
        .filter(|_| wants_least)
        .and_then(centre)
        .map_or(Plan::None, |centre| Plan::Nearest { centre, filter })
}

fn inputs_of<'a>(expr: &'a Expr, tags: &[Tag]) -> Option<&'a [Expr]> {
    expr.tag().filter(|tag| tags.contains(tag)).map(|_| expr.kind.inputs())
}

/// The point that an expression is the member's distance from.
fn centre(expr: &Expr) -> Option<Centre> {
    if matches!(expr.kind, ExprKind::Asker(AskerPart::Distance)) {
        return Some(Centre::Asker);
    }
    let inputs = inputs_of(expr, &[Tag::Distance, Tag::DistanceTo])
        .filter(|inputs| inputs.iter().all(Expr::is_fixed))?;
    let [target] = inputs else { return Some(Centre::Point(inputs.to_vec())) };
    Some(Centre::Target(Box::new(target.clone())))
}

/// The circle that a test begins by asking the member to be in.
fn circle(test: &Expr) -> Option<(Centre, &Expr)> {
    let (distance, radius, _) = test.conjuncts()[0].as_order()?;
    Some((centre(distance)?, radius)).filter(|_| radius.is_fixed())
}

fn is_not_asker(test: &Expr) -> bool {
    let is_who = |side: &Expr| {
        matches!(
            side.kind,
            ExprKind::Get(Reference { variable: Variable::Turtle(WHO), suffix: Suffix::Own, .. })
        )
    };
    let is_myself = |side: &Expr| matches!(side.kind, ExprKind::Asker(AskerPart::Who));
    inputs_of(test, &[Tag::Unequal])
        .is_some_and(|sides| sides.iter().any(is_who) && sides.iter().any(is_myself))
}
