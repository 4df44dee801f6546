//! Lists of agents that need not be made, since the next word only counts them, sifts them or picks one.

use super::kernel::{Kernel, Sort};
use super::lowering::Planner;
use crate::program::{Command, CommandKind, Each, Expr, ExprKind, LocalId, Plan, Query, tree};
use crate::words::blocks::Over;
use crate::words::families::{Place, Verb};
use crate::world::{Kind, Set};

/// A list of turtles or patches in their usual order, as a source and the filters that follow it.
pub struct Pipeline<'e> {
    pub set: Set,
    pub source: Source<'e>,
    pub filters: Vec<(Kernel, &'e Each)>,
}

pub enum Source<'e> {
    /// A `list-of` query, and its site.
    Query(&'e Query, u32),
    /// A local that holds the members of an earlier pipeline.
    Local(LocalId),
}

impl Planner<'_> {
    /// `held` tells whose members a local holds, if it holds those of a pipeline.
    pub fn pipeline<'e>(self, expr: &'e Expr, held: &dyn Fn(LocalId) -> Option<Set>) -> Option<Pipeline<'e>> {
        let (set, source) = match &expr.kind {
            &ExprKind::Local(local) => (held(local)?, Source::Local(local)),
            ExprKind::Query(query) if query.name.verb == Verb::ListOf && query.is_local() => {
                (query.name.set, Source::Query(query, expr.site))
            }
            ExprKind::Each(each) if each.over == Over::Filter => {
                let mut pipeline = self.pipeline(&each.parts[0], held)?;
                pipeline.filters.push((self.item_block(pipeline.set.kind(), each, Sort::Truth)?, each));
                return Some(pipeline);
            }
            _ => return None,
        };
        Some(Pipeline { set, source, filters: Vec::new() })
    }
}

impl Query {
    /// Whether it looks at some turtles or patches only. A query of everyone is better shared among its askers.
    pub fn is_local(&self) -> bool {
        self.member_kind() != Kind::Link
            && (self.name.place != Place::Anywhere || matches!(self.plan, Plan::Near { .. }))
    }
}

/// Whether the commands after a `let` read its local, and never set it.
pub fn stays_unchanged(local: LocalId, rest: &[Command]) -> bool {
    let sets =
        |command: &Command| matches!(command.kind, CommandKind::SetLocal { local: set, .. } if set == local);
    let reads = |expr: &Expr| matches!(expr.kind, ExprKind::Local(read) if read == local);
    !tree::nested(rest).any(sets) && tree::nested(rest).flat_map(tree::exprs).any(reads)
}
