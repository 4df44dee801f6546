//! Following links, and the link whose variables a turtle sees when it has been found along one.

use super::Group;
use crate::diagnostic::{Message, Span};
use crate::program::Query;
use crate::value::{Column, NumberColumn};
use crate::walk::{Evaluator, Flow};
use crate::world::{Variable, World};

impl Group<'_> {
    /// The slot of the link by which each was found.
    pub fn links_followed(self, world: &World, variable: Variable, span: Span) -> Flow<Vec<u32>> {
        let link = |index| {
            let asker = self.frame.asker(self.rows.get(index));
            world.link_followed(asker.who, asker.route, self.agent(index).slot).ok_or_else(|| {
                let name = world.schema.name(variable);
                let message =
                    Message::new(format!("the link that led to this turtle is gone, and has no `{name}`"));
                self.fail(
                    world,
                    index,
                    message.hint("use it before `unlink`, or before either turtle dies"),
                    span,
                )
            })
        };
        (0..self.len()).map(link).collect()
    }

    /// The routes of a query along links, from the kinds that these askers have given.
    pub fn routes(self, world: &World, query: &Query, sign: f64, kinds: Column) -> Flow<NumberColumn> {
        let expr = &query.place_inputs[0];
        let route = |(index, &kind): (usize, &f64)| match world.link_kind(kind) {
            Ok(_) => Ok(sign * kind),
            Err(message) => Err(self.fail(world, index, message, expr.span)),
        };
        match self.given(world, query.name.place.affix().spelling, expr).numbers(kinds)? {
            NumberColumn::Same(kind) => route((0, &kind)).map(NumberColumn::Same),
            NumberColumn::Each(kinds) => {
                kinds.iter().enumerate().map(route).collect::<Flow<_>>().map(NumberColumn::Each)
            }
        }
    }
}

impl Evaluator<'_, '_> {
    /// Those of any query. A kind is given by a bare name, so it can be read again.
    pub fn routes(&mut self, query: &Query, askers: Group) -> Flow<NumberColumn> {
        let Some(sign) = query.name.place.direction() else { return Ok(NumberColumn::Same(0.0)) };
        let kinds = self.column(&query.place_inputs[0], askers)?;
        askers.routes(self.world, query, sign, kinds)
    }
}
