//! Puts the planner's plans into words. It asks the planner just what the walker asks it, so the two cannot disagree.

use super::tour::{Arrival, Stops};
use crate::diagnostic::Span;
use crate::plan::{Fused, Input, Kernel, Planner, Reduction, substituted, unnested};
use crate::program::{Asked, Command, CommandKind, Counting, Expr, ExprKind, Plan, Program, Query, tree};
use crate::resolve::word_at;
use crate::syntax::SourceMap;
use crate::turns::Turns;
use crate::words::Tag;
use crate::words::families::Verb;
use std::collections::BTreeMap;

pub struct Plans<'a> {
    program: &'a Program,
    sources: &'a SourceMap,
    /// The queries that the planner has rewritten or moved, by their spans.
    rewritten: BTreeMap<Span, Query>,
}

/// The queries of some commands, each with its span.
fn queries(commands: &[Command]) -> impl Iterator<Item = (Span, &Query)> {
    tree::nested(commands).flat_map(|command| {
        let asked = match &command.kind {
            CommandKind::Ask { asked: Asked::Members(query), .. } => Some((command.span, &**query)),
            _ => None,
        };
        let reported = tree::exprs(command).filter_map(|part| {
            if let ExprKind::Query(query) = &part.kind { Some((part.span, &**query)) } else { None }
        });
        asked.into_iter().chain(reported)
    })
}

impl<'a> Plans<'a> {
    pub fn new(program: &'a Program, sources: &'a SourceMap, stops: &Stops) -> Plans<'a> {
        let is_group = |arrival: &Arrival| !arrival.is_alone && arrival.turns != Turns::OneByOne;
        let arrivals: BTreeMap<Span, bool> =
            stops.commands.iter().map(|(command, arrival)| (command.span, is_group(arrival))).collect();
        let inner = stops.commands.iter().flat_map(|(command, _)| match &command.kind {
            CommandKind::Ask { body, .. } | CommandKind::Birth(body) => std::slice::from_ref(&body.commands),
            kind => kind.blocks(),
        });
        let mut rewritten = BTreeMap::new();
        for block in program.procedures.iter().map(|procedure| &procedure.body.commands).chain(inner) {
            let is_group = block.first().and_then(|first| arrivals.get(&first.span));
            let Some(planned) = is_group.and_then(|&is_group| substituted(program, block, 0, is_group))
            else {
                continue;
            };
            let written: BTreeMap<Span, &Query> = queries(block).collect();
            let changed = queries(&planned)
                .filter(|(span, query)| written.get(span).is_some_and(|written| written.name != query.name));
            rewritten.extend(changed.map(|(span, query)| (span, query.clone())));
        }
        Plans { program, sources, rewritten }
    }

    pub fn planner(&self, arrival: Arrival) -> Planner<'a> {
        Planner::new(self.program, arrival.kind)
    }

    /// The query that runs in place of a written one, and what to say of that.
    pub fn rewriting(&self, span: Span) -> Option<(&Query, &'static str)> {
        let query = self.rewritten.get(&span)?;
        let is_list = word_at(self.sources, span).starts_with(Verb::ListOf.affix().spelling);
        Some((query, if is_list { "makes no list" } else { "searches as the query of its list does" }))
    }

    /// How a query works out its test and its value for one asker's members.
    pub fn blocks(&self, query: &Query, arrival: Arrival) -> Vec<String> {
        // A query of many members may go to the group walker, and the index gives the nearest.
        if !query.is_local() || matches!(query.plan, Plan::Nearest { .. }) {
            return Vec::new();
        }
        if let Some(count) = unnested(query) {
            return [
                vec!["counts the turtles on all its patches at once".into()],
                self.blocks(&count, arrival),
            ]
            .concat();
        }
        let planner = self.planner(arrival);
        let mut steps = match &planner.tests(query)[..] {
            [] => Vec::new(),
            [test] => self.kernel("its test", test),
            tests => vec![format!("works out its test as {} comparisons", tests.len())],
        };
        let value = query.value.as_ref().filter(|_| query.name.verb != Verb::Values);
        let is_vector = |value: &Expr| query.name.verb.adds() && value.value_type.is_likely_vector();
        steps.extend(match value.map(|value| planner.reduction(query, is_vector(value))) {
            None => Vec::new(),
            Some(Reduction::Tally(_)) => vec!["counts in place of adding up".into()],
            Some(Reduction::Numbers(kernel)) => self.kernel("its value", &kernel),
            Some(Reduction::Vectors(whole, items)) => {
                self.kernel("its value", items.first().unwrap_or(&whole))
            }
            Some(Reduction::Alone) => vec!["has each member work out its value by itself".into()],
        });
        steps
    }

    fn kernel(&self, block: &str, kernel: &Kernel) -> Vec<String> {
        let mut steps = vec![match kernel.fused() {
            Some(Fused::Terms(_)) => format!("works out {block} as a weighted sum"),
            Some(_) => format!("works out {block} as one comparison"),
            None => format!("works out {block} for several members at a time"),
        }];
        for input in &kernel.inputs {
            match input {
                Input::Scalar(part, ..) => steps.push(format!("leaves {} to each member", self.quoted(part))),
                Input::Shared(part, _) | Input::SquareLimit(part, _) if !part.is_simple => {
                    steps.push(format!("works out {} once for each asker", self.quoted(part)))
                }
                _ => {}
            }
        }
        steps
    }

    fn quoted(&self, part: &Expr) -> String {
        format!("`{}`", word_at(self.sources, part.span))
    }

    /// What to say of an ask or a loop that runs as a query.
    pub fn command(&self, command: &Command, arrival: Arrival) -> Option<&'static str> {
        let planner = self.planner(arrival);
        let updates = match &command.kind {
            CommandKind::Ask { asked: Asked::Members(query), body } if query.is_local() => {
                planner.updates(command, query, body)?
            }
            CommandKind::Count { counting: Counting::Items(item), input, block, .. } => {
                planner.loop_sums(planner.pipeline(input)?.set.kind(), *item, block)?
            }
            _ => return None,
        };
        Some(if updates.tally().is_some() {
            "runs as a count"
        } else {
            "runs its block for several members at a time"
        })
    }

    /// The words of a command that take their result straight from some agents.
    pub fn unmade_lists(&self, command: &Command, arrival: Arrival) -> Vec<Span> {
        let planner = self.planner(arrival);
        let makes_no_list = |part: &&Expr| match (part.tag(), part.kind.inputs()) {
            (Some(Tag::SumOfList), [list]) => planner.numbers(list).is_some(),
            (Some(tag), [.., list]) => {
                planner.ranking(tag, list).is_some() || planner.members_for(tag, list).is_some()
            }
            _ => false,
        };
        command.kind.inputs().flat_map(tree::parts).filter(makes_no_list).map(|part| part.span).collect()
    }
}
