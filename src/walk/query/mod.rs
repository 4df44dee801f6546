//! Queries: the words spelled `VERB-SET-PLACE-with`.
//!
//! Plainly, each asker in turn finds its members, they work out the test and then the value as one group, and
//! the verb makes an answer of those. A few kinds of query have an optimisation that serves all askers at once: those
//! that are the same for all, the nearest, a crowd's sums within a radius, and those from tables. All others
//! run the planner's plan for each asker.

mod blocks;
mod crowd;
mod memory;
mod nearest;
mod reduce;
mod region;
mod sampling;
mod shared;
mod sums;
mod tables;
pub mod verbs;

pub use crowd::Sights;
pub use memory::{Memory, Variables};

use super::group::{Columns, Group};
use super::{Evaluator, Flow};
use crate::diagnostic::Span;
use crate::program::{Expr, Plan, Query};
use crate::value::{Column, Ids, Selection};
use crate::words::families::{Place, Verb};
use crate::world::{Agent, Kind, NONE, Set, Stream, World};
use region::Region;
use shared::Shared;
use std::sync::Arc;

/// Askers in one piece of work.
pub const PIECE: usize = 256;

/// Askers enough to be worth more than one thread.
pub const HEAVY: usize = 1000;

/// The site of an `ask`'s own draws. Its inputs have the lower ones.
pub const ASK_SITE: u32 = u32::MAX;

/// A query, and the group that asks it. An asker's index is its index in that group.
#[derive(Clone, Copy)]
struct Asking<'a> {
    query: &'a Query,
    span: Span,
    site: u32,
    group: Group<'a>,
    slots: Selection<'a>,
}

impl Asking<'_> {
    fn len(&self) -> usize {
        self.slots.len()
    }

    /// The same query for one of the askers.
    fn only(&self, index: usize) -> Self {
        Asking { group: self.group.part(index..index + 1), slots: self.slots.part(index..index + 1), ..*self }
    }

    #[inline]
    fn agent(&self, index: usize) -> Agent {
        Agent { kind: self.group.kind(), slot: self.slots.get(index) }
    }

    #[inline]
    fn stream(&self, world: &World, index: usize) -> Stream {
        self.group.stream(world, index, self.site)
    }

    /// The slot that the asker has among the members, if it could be one.
    #[inline]
    fn own_slot(&self, index: usize) -> u32 {
        if self.group.kind() == self.query.member_kind() { self.slots.get(index) } else { NONE }
    }

    /// Whether each asker could be a member, and leaves itself out.
    #[inline]
    fn skips(&self) -> bool {
        self.query.name.leaves_out_caller() && self.group.kind() == self.query.member_kind()
    }

    /// The member that an asker leaves out, if any.
    #[inline]
    fn skipped(&self, index: usize) -> u32 {
        if self.skips() { self.slots.get(index) } else { NONE }
    }

    /// Whether a member's test and value are the same whoever asks.
    fn has_same_blocks_for_all(&self) -> bool {
        let locals = &self.group.frame.locals;
        !self.query.uses_asker
            && !self.query.draws
            && self.query.captures.iter().all(|local| matches!(locals[local.index()], Column::One(_)))
    }
}

impl Evaluator<'_, '_> {
    /// `inputs` are those of the query's place.
    pub fn query(&mut self, expr: &Expr, query: &Query, inputs: Columns, group: Group) -> Flow<Column> {
        let slots = group.slots();
        let asking = Asking { query, span: expr.span, site: expr.site, group, slots: slots.all() };
        let region = Region::new(self.world, &asking, inputs)?;
        self.answers(expr, &asking, &region)
    }

    /// Those whom one agent's query or `ask` reaches.
    pub fn members(
        &mut self,
        span: Span,
        site: u32,
        query: &Query,
        inputs: Columns,
        asker: Group,
    ) -> Flow<Ids> {
        let asking = Asking { query, span, site, group: asker, slots: Selection::one(asker.agent(0).slot) };
        let region = Region::new(self.world, &asking, inputs)?;
        let spelled = self.speculate(|evaluator| evaluator.spelled_region(&asking))?.flatten();
        let members = spelled.as_ref().unwrap_or(&region).members(self.world, &asking, asking.skipped(0))?;
        Ok(match self.run_blocks(&asking, members)?.0 {
            Ids::List(slots) => Ids::listed(slots),
            run => run,
        })
    }

    fn answers(&mut self, expr: &Expr, asking: &Asking, region: &Region) -> Flow<Column> {
        // The optimisations leave the asker out by comparing slots, and those of links are in no order.
        let is_link_left_out = asking.group.kind() == Kind::Link && asking.skipped(0) != NONE;
        if !self.world.shortcuts.batches || is_link_left_out {
            return self.asker_by_asker(expr, asking, region);
        }
        let quickly = |evaluator: &mut Self, _: &mut ()| evaluator.all_at_once(expr, asking, region);
        self.quickly_or_again(&mut (), quickly, |evaluator, _| evaluator.asker_by_asker(expr, asking, region))
    }

    fn asker_by_asker(&mut self, expr: &Expr, asking: &Asking, region: &Region) -> Flow<Column> {
        if asking.len() > 1 {
            let one = |index| Ok((1, self.answers(expr, &asking.only(index), &region.of(index))?));
            return (0..asking.len()).map(one).collect::<Flow<_>>().map(Column::joined);
        }
        self.machine.check_halt()?;
        if asking.query.samples()
            && let Some(patch) = self.sample(asking, 1)?
        {
            return Ok(self.world.names(asking.query.member_kind(), &[patch]));
        }
        self.answer(asking, region)
    }

    /// For one asker.
    fn answer(&mut self, asking: &Asking, region: &Region) -> Flow<Column> {
        let members = region.members(self.world, asking, asking.skipped(0))?;
        let (passing, values) = self.run_blocks(asking, members)?;
        self.reduce(asking, passing.all(), values).map(Column::One)
    }

    /// Takes the best short cut that serves.
    fn all_at_once(&mut self, expr: &Expr, asking: &Asking, region: &Region) -> Flow<Column> {
        if let Some(answers) = self.without_looking(asking, region) {
            return Ok(answers);
        } else if asking.query.samples() {
            return self.sample_for_all(asking, region);
        } else if asking.len() > 1 && region.is_same_for_all() && asking.has_same_blocks_for_all() {
            return Ok(self.shared(asking, region)?.answers(self.world, asking));
        } else if let Some(shared) = self.recalled(asking, region)? {
            return Ok(shared.answers(self.world, asking));
        } else if let Some(answers) = self.nearest(asking)? {
            return Ok(answers);
        } else if let Some(answers) = self.by_tables(asking, region)? {
            return Ok(answers);
        }
        // The single walker leaves one asker's query of everyone, or of links, to this one.
        let is_left_to_us = matches!(region, Region::Everywhere) || asking.query.member_kind() == Kind::Link;
        let spelled = self.spelled_region(asking)?;
        let region = spelled.as_ref().unwrap_or(region);
        if asking.len() == 1 && is_left_to_us {
            return self.answer(asking, region);
        } else if let Some(answers) = self.in_inner_circle(asking, region)? {
            return Ok(answers);
        }
        match self.sight(asking, region)? {
            Some(sight) => {
                self.by_sums(asking, region, &sight)?.map_or_else(|| self.by_sight(expr, asking, &sight), Ok)
            }
            None => self.by_rows(expr, asking.group),
        }
    }

    /// For one who asks of everyone in its turn.
    fn recalled(&mut self, asking: &Asking, region: &Region) -> Flow<Option<Arc<Shared>>> {
        let query = asking.query;
        let is_of_everyone = matches!((region, &query.plan), (Region::Everywhere, Plan::None));
        if !(self.remembers(asking) && is_of_everyone && asking.has_same_blocks_for_all()) {
            return Ok(None);
        }
        let locals = query.captures.iter().map(|local| asking.group.frame.locals[local.index()].get(0));
        let blocks = [query.test.as_ref(), query.value.as_ref()];
        self.recall(asking, blocks, locals.collect(), |evaluator| evaluator.shared(asking, region)).map(Some)
    }

    /// A bare `count` or `one-of` needs to look at no member.
    fn without_looking(&self, asking: &Asking, region: &Region) -> Option<Column> {
        let world = self.world;
        let name = asking.query.name;
        match (name.verb, name.set) {
            _ if name.has_test => None,
            (Verb::Count, Set::Turtles(breed)) if name.place == Place::Here => {
                let count = |index| world.count_on(world.patch_under(asking.agent(index)), breed) as f64;
                Some(Column::Numbers((0..asking.len()).map(count).collect()))
            }
            _ if !matches!(region, Region::Everywhere) => None,
            (Verb::Count, set) => Some(Column::One((world.count(set) as f64).into())),
            // For a crowd, listing the turtles once is quicker than finding each by its rank.
            (Verb::OneOf, set) if set == Set::Patches || asking.len() == 1 => {
                let one = |index| {
                    verbs::one_of_all(world, set, asking.own_slot(index), asking.stream(world, index))
                };
                Some(world.names(set.kind(), &(0..asking.len()).map(one).collect::<Vec<_>>()))
            }
            _ => None,
        }
    }
}
