//! Running a query's test and value as its members.

use super::{Asking, Batch};
use crate::program::Expr;
use crate::value::{Column, Ids, NumberColumn, Selection, Value};
use crate::walk::group::{Askers, Frame, Group, unset};
use crate::walk::{Evaluator, Flow};
use crate::words;
use crate::words::families::Verb;
use crate::world::{Agent, Kind};
use std::ops::Range;

/// What the members that pass have worked out: anything for `values-of`, numbers or vectors for a sum or a mean, and
/// numbers for the other verbs.
pub enum Worked {
    Values(Column),
    Numbers(NumberColumn),
}

impl Evaluator<'_, '_> {
    /// A frame in which a query's blocks see what they may of some askers. `owners` gives each row's asker
    /// among them; without it there is one asker, or a row for each.
    fn block_frame(
        &mut self,
        asking: &Asking,
        askers: Range<usize>,
        kind: Kind,
        agents: Ids,
        owners: Option<Vec<u32>>,
    ) -> Flow<Frame> {
        let query = asking.query;
        let group = asking.group.part(askers.clone());
        let mut locals = unset(query.captures.last().map_or(0, |last| last.0 + 1));
        for local in &query.captures {
            let by_asker = group.frame.locals[local.index()].pick(group.rows);
            locals[local.index()] =
                owners.as_ref().map(|owners| by_asker.gather(Selection::List(owners))).unwrap_or(by_asker);
        }
        let mut frame = Frame::new(kind, agents, locals);
        if query.draws && kind == query.member_kind() {
            let by_asker = group.streams(self.world, asking.site);
            let stream = |(row, slot): (usize, u32)| {
                let owner = owners.as_ref().map_or(0, |owners| owners[row] as usize);
                by_asker[owner].branch(self.world.id(Agent { kind, slot }))
            };
            frame.streams = Some(frame.agents.all().iter().enumerate().map(stream).collect());
        }
        if query.uses_asker {
            let all = Askers::of(self.world, group.kind(), asking.slots.part(askers));
            frame.askers =
                Some(Box::new(Askers { routes: self.routes(query, group)?, of_row: owners, ..all }));
        }
        Ok(frame)
    }

    /// A frame for working out, once for each asker, the parts of a block that do not depend on the member.
    pub(super) fn askers_frame(&mut self, asking: &Asking) -> Flow<Frame> {
        self.block_frame(asking, 0..asking.len(), asking.group.kind(), asking.slots.to_ids(), None)
    }

    fn amounts(&mut self, verb: Verb, value: &Expr, group: Group) -> Flow<Worked> {
        let column = self.column(value, group)?.narrowed();
        let given = group.given(self.world, verb.word(), value);
        match column {
            Column::Numbers(_) | Column::One(Value::Number(_)) => given.numbers(column).map(Worked::Numbers),
            Column::Vectors(_) | Column::Pairs(_) => Ok(Worked::Values(column)),
            _ => given.require(words::amount(""), &column).map(|()| Worked::Values(column)),
        }
    }

    /// Keeps the pairs that pass the test, and works out the value of each.
    pub(super) fn run_blocks(&mut self, asking: &Asking, mut batch: Batch) -> Flow<(Batch, Worked)> {
        let query = asking.query;
        let nothing = Worked::Numbers(NumberColumn::Each(Vec::new()));
        if batch.members.is_empty() || (query.test.is_none() && query.value.is_none()) {
            return Ok((batch, nothing));
        }
        let needs_owners =
            batch.ends.len() > 1 && (query.uses_asker || query.draws || !query.captures.is_empty());
        let owners = needs_owners.then(|| batch.owners());
        let members = std::mem::replace(&mut batch.members, Ids::NONE);
        let frame = self.block_frame(asking, batch.askers(), query.member_kind(), members, owners)?;
        let mut passing = frame.rows().to_ids();
        if let Some(test) = &query.test {
            let marks = self.truths("-with", test, frame.all())?;
            passing = frame.rows().where_is(&marks, true);
            batch.count_only(&marks);
        }
        let group = frame.group(passing.all());
        let values = match query.value.as_ref().filter(|_| !passing.is_empty()) {
            Some(value) if query.name.verb == Verb::Values => Worked::Values(self.column(value, group)?),
            Some(value) if query.name.verb.adds() => self.amounts(query.name.verb, value, group)?,
            Some(value) => Worked::Numbers(self.numbers(query.name.verb.word(), value, group)?),
            None => nothing,
        };
        batch.members =
            if query.test.is_some() { frame.agents.all().at(passing.all()) } else { frame.agents };
        Ok((batch, values))
    }
}
