//! Running a query's test and value as its members.

use super::Asking;
use crate::program::Expr;
use crate::value::{Column, Ids, NumberColumn, Value};
use crate::walk::group::{Askers, Frame, Group, unset};
use crate::walk::{Evaluator, Flow};
use crate::words;
use crate::words::families::Verb;
use crate::world::{Agent, Kind};

/// What the members that pass have worked out: anything for `values-of`, numbers or vectors for a sum or a mean, and
/// numbers for the other verbs.
pub enum Worked {
    Values(Column),
    Numbers(NumberColumn),
}

impl Evaluator<'_, '_> {
    /// A frame in which a query's blocks see what they may of the askers. There is one asker, or a row for each.
    fn block_frame(&mut self, asking: &Asking, kind: Kind, agents: Ids) -> Flow<Frame> {
        let Asking { query, group, slots, .. } = *asking;
        let mut locals = unset(query.captures.last().map_or(0, |last| last.0 + 1));
        for local in &query.captures {
            locals[local.index()] = group.frame.locals[local.index()].pick(group.rows);
        }
        let mut frame = Frame::new(kind, agents, locals);
        if query.uses_asker {
            let routes = self.routes(query, group)?;
            frame.askers = Some(Box::new(Askers { routes, ..Askers::of(self.world, group.kind(), slots) }));
        }
        Ok(frame)
    }

    /// A frame for working out, once for each asker, the parts of a block that do not depend on the member.
    pub(super) fn askers_frame(&mut self, asking: &Asking) -> Flow<Frame> {
        self.block_frame(asking, asking.group.kind(), asking.slots.to_ids())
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

    /// Keeps those of the first asker's members that pass the test, and works out the value of each.
    pub(super) fn run_blocks(&mut self, asking: &Asking, members: Ids) -> Flow<(Ids, Worked)> {
        let (query, kind) = (asking.query, asking.query.member_kind());
        let nothing = Worked::Numbers(NumberColumn::Each(Vec::new()));
        if members.is_empty() || (query.test.is_none() && query.value.is_none()) {
            return Ok((members, nothing));
        }
        let mut frame = self.block_frame(&asking.only(0), kind, members)?;
        if query.draws {
            let source = asking.stream(self.world, 0);
            let stream = |slot| source.branch(self.world.id(Agent { kind, slot }));
            frame.streams = Some(frame.agents.all().iter().map(stream).collect());
        }
        let passing = match &query.test {
            Some(test) => frame.rows().where_is(&self.truths("-with", test, frame.all())?, true),
            None => frame.rows().to_ids(),
        };
        let group = frame.group(passing.all());
        let values = match query.value.as_ref().filter(|_| !passing.is_empty()) {
            Some(value) if query.name.verb == Verb::Values => Worked::Values(self.column(value, group)?),
            Some(value) if query.name.verb.adds() => self.amounts(query.name.verb, value, group)?,
            Some(value) => Worked::Numbers(self.numbers(query.name.verb.word(), value, group)?),
            None => nothing,
        };
        Ok((if query.test.is_some() { frame.agents.all().at(passing.all()) } else { frame.agents }, values))
    }
}
