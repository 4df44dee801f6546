//! How each part of a program will run: what takes turns, who wins a contest, and what the index serves.

use super::plans::Plans;
use super::tour::{Arrival, Stops};
use super::tree;
use crate::diagnostic::Span;
use crate::plan::Reach;
use crate::program::{Command, CommandKind, Expr, ExprKind, NearestFilter, Plan, Query, Reference};
use crate::resolve::{Compiled, word_at};
use crate::syntax::SourceMap;
use crate::turns::Turns;
use crate::words::MOVES_X;
use crate::words::families::{Place, Suffix, Verb};
use crate::world::{Kind, Variable};
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Remark {
    /// A word or two, for a profile. Empty if there is nothing to worry about.
    pub mark: &'static str,
    pub text: String,
}

pub fn remarks(compiled: &Compiled, sources: &SourceMap, stops: &Stops) -> BTreeMap<Span, Remark> {
    // An `ask` may have a remark on its turns, one on its search and one on its plan.
    let mut found: BTreeMap<Span, [Option<Remark>; 3]> = BTreeMap::new();
    let plans = Plans::new(&compiled.program, sources, stops);
    for &(command, arrival) in &stops.commands {
        let lists =
            plans.unmade_lists(command, arrival).into_iter().map(|span| (span, "makes no list of its input"));
        for (span, text) in lists.chain(plans.command(command, arrival).map(|text| (command.span, text))) {
            found.entry(span).or_default()[2] = Some(Remark { mark: "", text: text.into() });
        }
        let remark = match &command.kind {
            CommandKind::Ask { asked, body }
                if body.is_one_by_one() && !tree::is_one(asked) && !body.commands.is_empty() =>
            {
                let unseen = if body.unseen_order.is_some() {
                    "; that cannot show, so they may run as a group"
                } else {
                    ""
                };
                Remark { mark: "", text: format!("has its agents go one by one, in a random order{unseen}") }
            }
            _ if arrival.splits_at(command) => {
                Remark { mark: "takes turns", text: taking_turns(compiled, sources, command, arrival) }
            }
            _ => continue,
        };
        found.entry(command.span).or_default()[0] = Some(remark);
    }
    for &(query, span, arrival) in &stops.queries {
        let (query, rewriting) =
            plans.rewriting(span).map_or((query, None), |(query, text)| (query, Some(text)));
        if let Some((mark, text)) = searching(query, arrival, plans.planner(arrival).reach(query)) {
            let steps =
                rewriting.into_iter().chain([text]).map(String::from).chain(plans.blocks(query, arrival));
            let text = steps.collect::<Vec<_>>().join("; it ");
            // Of the ways in which a procedure is called, the slow one matters.
            let remark = &mut found.entry(span).or_default()[1];
            if remark.as_ref().is_none_or(|earlier| earlier.mark.is_empty()) {
                *remark = Some(Remark { mark, text });
            }
        }
    }
    let joined = |(span, remarks): (Span, [Option<Remark>; 3])| {
        let texts: Vec<&str> = remarks.iter().flatten().map(|remark| remark.text.as_str()).collect();
        let mark = remarks.iter().flatten().map(|remark| remark.mark).rfind(|mark| !mark.is_empty());
        let text = format!("`{}` {}", word_at(sources, span), texts.join("; it "));
        (span, Remark { mark: mark.unwrap_or_default(), text })
    };
    found.into_iter().map(joined).collect()
}

fn taking_turns(compiled: &Compiled, sources: &SourceMap, command: &Command, arrival: Arrival) -> String {
    let kind = arrival.kind;
    const SHARED: &str = "takes turns: it changes something shared";
    let contest = |outcome: &str, end: usize| match (arrival.turns, kind) {
        (Turns::ByWho, Kind::Turtle) => {
            format!("who order decides: the {} who {outcome}", ["lowest", "highest"][end])
        }
        (Turns::ByWho, _) => {
            format!("row order decides: the {} patch {outcome}", ["top left", "bottom right"][end])
        }
        _ => "a fresh random order decides any contest".into(),
    };
    if let Some(conflict) = compiled.conflicts.get(&(command.span, kind)) {
        let [read, write] = [conflict.read, conflict.write].map(|site| word_at(sources, site.origin));
        return format!(
            "takes turns as a whole: its test reads `{read}`, which `{write}` changes; {}",
            contest("goes first", 0)
        );
    }
    match &command.kind {
        CommandKind::OneByOne(..) => "takes turns, in a random order".into(),
        CommandKind::Grab { .. } => format!("{SHARED}; {}", contest("gets the partner", 0)),
        CommandKind::Act { word, .. } if word.effects.contains(&MOVES_X) => {
            format!("{SHARED}; {}", contest("gets the patch", 0))
        }
        CommandKind::Set { access, value } if overwrites(access, value, kind) => {
            format!("{SHARED}; {}", contest("has the last word", 1))
        }
        _ => SHARED.into(),
    }
}

/// Whether several agents may set one variable, each to a value of its own that ignores the one before.
fn overwrites(access: &Reference, value: &Expr, kind: Kind) -> bool {
    let is_fixed_offset =
        access.suffix == Suffix::At && access.inputs.iter().all(|input| tree::number(input).is_some());
    let reads_it =
        |part: &Expr| matches!(&part.kind, ExprKind::Get(read) if read.variable == access.variable);
    let may_differ = |part: &Expr| match &part.kind {
        ExprKind::Constant(_) | ExprKind::Logic { .. } => false,
        ExprKind::Get(read) => !matches!(read.variable, Variable::Global(_)),
        ExprKind::Apply { word, .. } => {
            word.effects.iter().any(|it| !matches!(it, crate::words::Effect::ReadsIndirectly(_)))
        }
        _ => true,
    };
    let has_rivals = kind == Kind::Turtle || !is_fixed_offset;
    has_rivals && !tree::parts(value).any(reads_it) && tree::parts(value).any(may_differ)
}

/// Whether neither the index nor another asker's answer can serve a query.
pub fn scans_for_each_asker(query: &Query) -> bool {
    let differs_by_asker = query.uses_asker || query.draws || !query.captures.is_empty();
    differs_by_asker
        && matches!((&query.plan, query.name.place), (Plan::None, Place::Anywhere))
        && !query.samples()
}

/// A profile's mark for a query, and how it finds its members.
fn searching(query: &Query, arrival: Arrival, reach: Option<Reach>) -> Option<(&'static str, &'static str)> {
    let is_direct = query.test.is_none() && matches!(query.name.verb, Verb::Count | Verb::OneOf | Verb::Ask);
    const SCAN: (&str, &str) = ("scans everyone", "scans every member for each asker");
    const AGAIN: (&str, &str) = (
        "scans everyone",
        "scans every member, and does so again whenever something that it reads has changed",
    );
    let asks_alone = arrival.kind != Kind::Observer && (arrival.is_alone || arrival.turns == Turns::OneByOne);
    Some(match query.plan {
        Plan::Nearest { filter: NearestFilter::SameForAll, .. } if asks_alone => (
            AGAIN.0,
            "uses the index, but tests every member again whenever something that its test reads has changed",
        ),
        Plan::None if query.samples() => {
            ("", "tries some patches at random, and scans them all only if those fail")
        }
        Plan::None if query.name.place == Place::Among => ("", "looks only at those in its list"),
        Plan::None if query.name.uses_own_links() => ("", "looks only along the caller's links"),
        Plan::Nearest { .. } => ("", "uses the index to find the nearest"),
        Plan::None if let Some(Reach::Outward) = reach => {
            ("", "uses the index, in wider circles until someone passes its test")
        }
        _ if reach.is_some() || matches!(query.plan, Plan::Near { .. }) => {
            ("", "uses the index to find those near enough")
        }
        Plan::None if query.name.place != Place::Anywhere => ("", "uses the index"),
        Plan::None if is_direct => return None,
        Plan::None if arrival.kind == Kind::Observer => ("", "looks at every member once"),
        Plan::None if scans_for_each_asker(query) => SCAN,
        Plan::None if asks_alone => AGAIN,
        _ => ("", "looks at every member once for the whole group"),
    })
}
