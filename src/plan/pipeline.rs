//! Lists of agents that need not be made, since the next word only counts them, sifts them or picks one.

use super::inlining::inlined;
use super::kernel::{Kernel, Sort};
use super::lowering::{Lowering, Planner};
use super::query::filters;
use crate::program::{Expr, ExprKind, Kinds, Plan, Query};
use crate::words::Tag;
use crate::words::blocks::Over;
use crate::words::families::{Place, QueryName, Verb};
use crate::world::{EVERY_BREED, Kind, Set};

/// A list of turtles or patches in their usual order, as a source and the filters that follow it.
pub struct Pipeline<'e> {
    pub set: Set,
    pub source: Source<'e>,
    pub filters: Vec<Kernel>,
}

pub enum Source<'e> {
    /// A `list-of` query, and its site.
    Query(&'e Query, u32),
    /// A list that has been made. It serves only while it names living agents in their usual order.
    List(&'e Expr),
}

impl<'p> Planner<'p> {
    fn inlined(self, list: &Expr) -> &Expr {
        if self.calls_to_inline > 0 { inlined(self.program, list) } else { list }
    }

    pub fn pipeline<'e>(self, expr: &'e Expr) -> Option<Pipeline<'e>> {
        let expr = self.inlined(expr);
        let (set, source) = match &expr.kind {
            ExprKind::Query(query) if query.name.verb == Verb::ListOf && query.is_local() => {
                (query.name.set, Source::Query(query, expr.site))
            }
            ExprKind::Each(each) if each.is_plain_filter() => {
                let mut pipeline = self.pipeline(&each.parts[0]).or_else(|| everyone(&each.parts[0]))?;
                pipeline.filters.extend(filters(&each.parts[1], |test| {
                    let mut lowering = self.item_lowering(pipeline.set.kind(), each.item);
                    let formula = lowering.formula(test, Sort::Truth)?;
                    Some(lowering.finish(vec![formula]))
                })?);
                return Some(pipeline);
            }
            ExprKind::Local(_) | ExprKind::Get(_) if expr.is_simple => (agents_in(expr)?, Source::List(expr)),
            _ => return None,
        };
        Some(Pipeline { set, source, filters: Vec::new() })
    }

    /// The input of a word that needs only the members of a list, such as `length` or `pick`.
    pub fn members_for(self, tag: Tag, list: &Expr) -> Option<Pipeline<'_>> {
        let needs_no_list =
            matches!(tag, Tag::Length | Tag::IsEmpty | Tag::Pick | Tag::First | Tag::Last | Tag::Item);
        // A list that has been made has its length and its items at hand.
        needs_no_list
            .then(|| self.pipeline(list))?
            .filter(|pipeline| !(pipeline.reads_a_list() && pipeline.filters.is_empty()))
    }

    /// A list with a value for each of some agents, and the lowering of the block that gives those values.
    pub(super) fn mapped<'e>(self, list: &'e Expr, over: Over) -> Option<Mapped<'e, 'p>> {
        match &list.kind {
            ExprKind::Query(query)
                if over == Over::Map && query.name.verb == Verb::Values && query.is_local() =>
            {
                let (set, source) = (query.name.set, Source::Query(query, list.site));
                let pipeline = Pipeline { set, source, filters: Vec::new() };
                Some((pipeline, self.lowering(set.kind()), query.value.as_ref()?))
            }
            ExprKind::Each(each) if each.over == over && !each.draws => {
                let pipeline = self.pipeline(&each.parts[0])?;
                let lowering = self.item_lowering(pipeline.set.kind(), each.item);
                Some((pipeline, lowering, &each.parts[1]))
            }
            _ => None,
        }
    }

    /// The agents and the value of a list that has a number for each of them.
    pub fn numbers<'e>(self, list: &'e Expr) -> Option<(Pipeline<'e>, Kernel)> {
        let (pipeline, mut lowering, value) = self.mapped(list, Over::Map)?;
        let formula = lowering.formula(value, Sort::of(value).filter(|&sort| sort == Sort::Number)?)?;
        Some((pipeline, lowering.finish(vec![formula])))
    }
}

/// `list-of-turtles` or the like. By itself that is better made once and shared, but a filter looks at each member anyway.
fn everyone(list: &Expr) -> Option<Pipeline<'_>> {
    let ExprKind::Query(query) = &list.kind else { return None };
    let QueryName { verb: Verb::ListOf, set, place: Place::Anywhere, has_test: false } = query.name else {
        return None;
    };
    (set.kind() != Kind::Link).then(|| Pipeline {
        set,
        source: Source::Query(query, list.site),
        filters: Vec::new(),
    })
}

type Mapped<'e, 'p> = (Pipeline<'e>, Lowering<'p>, &'e Expr);

impl Pipeline<'_> {
    /// Whether it starts from a list that has been made, which may turn out not to serve.
    pub fn reads_a_list(&self) -> bool {
        matches!(self.source, Source::List(_))
    }
}

/// Whom the inferred type expects in a list, if those are turtles or patches.
pub(super) fn agents_in(list: &Expr) -> Option<Set> {
    let is_list = list.value_type.kinds().without(Kinds::UNSET) == Kinds::LIST;
    match list.value_type.any_item().kinds() {
        Kinds::TURTLE if is_list => Some(Set::Turtles(EVERY_BREED)),
        Kinds::PATCH if is_list => Some(Set::Patches),
        _ => None,
    }
}

impl Query {
    /// Whether it looks at some turtles or patches only. A query of everyone is better shared among its askers.
    pub fn is_local(&self) -> bool {
        self.member_kind() != Kind::Link
            && (self.name.place != Place::Anywhere || matches!(self.plan, Plan::Near { .. }))
    }
}
