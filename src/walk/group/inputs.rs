//! From a column of any values to one of the type that a word needs, or to the error of the first row that
//! holds something else.

use super::Group;
use crate::diagnostic::{Message, Span};
use crate::maths;
use crate::program::Expr;
use crate::value::{Column, NumberColumn, Value};
use crate::walk::unwind::fail;
use crate::walk::{Flow, Unwind};
use crate::words::{self, Parameter, Type};
use crate::world::{Agent, Kind, NONE, World};

/// One input of a word, as a group has worked it out.
pub struct Given<'g> {
    pub world: &'g World,
    pub group: Group<'g>,
    /// The word that wants it.
    pub word: &'g str,
    pub expr: &'g Expr,
}

impl<'f> Group<'f> {
    /// An error of the agent at an index.
    #[cold]
    pub fn fail(self, world: &World, index: usize, message: Message, span: Span) -> Box<Unwind> {
        fail(world, self.agent(index), message, span)
    }

    #[inline(always)]
    pub fn given(self, world: &'f World, word: &'f str, expr: &'f Expr) -> Given<'f> {
        Given { world, group: self, word, expr }
    }
}

impl Given<'_> {
    #[cold]
    pub fn refuse(&self, input: Parameter, index: usize, value: &Value) -> Box<Unwind> {
        self.group.fail(self.world, index, input.refusal(self.word, value), self.expr.span)
    }

    pub fn require(&self, input: Parameter, column: &Column) -> Flow {
        let len = if matches!(column, Column::One(_)) { 1 } else { self.group.len() };
        let is_refused = |&index: &usize| !input.kind.admits(&column.get(index));
        (0..len).find(is_refused).map_or(Ok(()), |index| Err(self.refuse(input, index, &column.get(index))))
    }

    #[inline]
    pub fn numbers(&self, column: Column) -> Flow<NumberColumn> {
        column
            .into_numbers(self.group.len())
            .map_err(|(index, value)| self.refuse(words::number(""), index, &value))
    }

    #[inline]
    pub fn truths(&self, column: Column) -> Flow<Vec<bool>> {
        column
            .into_truths(self.group.len())
            .map_err(|(index, value)| self.refuse(words::truth(""), index, &value))
    }

    /// The slot of each patch, or [`NONE`] where there is none.
    pub fn patches(&self, column: &Column) -> Flow<Vec<u32>> {
        if !matches!(column, Column::Pairs(_)) {
            self.require(words::patch(""), column)?;
        }
        let patch = |index| column.pair(index).map_or(NONE, |point| self.world.patch_named(point));
        Ok((0..self.group.len()).map(patch).collect())
    }

    /// The x, the y and the z of each way.
    pub fn ways(&self, column: &Column) -> Flow<[NumberColumn; 3]> {
        let dimensions = self.world.topology.dimensions();
        let way = |index| column.vector(index).and_then(|vector| vector.as_way(dimensions));
        let len = if matches!(column, Column::One(_)) { 1 } else { self.group.len() };
        let refused = match column {
            Column::Vectors(vectors) => vectors.iter().position(|vector| vector.as_way(dimensions).is_none()),
            _ => (0..len).find(|&index| way(index).is_none()),
        };
        if let Some(index) = refused {
            let message = words::vectors::no_way(self.word, &column.get(index), dimensions);
            return Err(self.group.fail(self.world, index, message, self.expr.span));
        }
        Ok([0, 1, 2].map(|axis| match column {
            _ if axis == dimensions => NumberColumn::Same(0.0),
            Column::Vectors(vectors) => {
                NumberColumn::Each(maths::map_refs(vectors, move |vector| vector.items[axis]))
            }
            Column::One(_) => NumberColumn::Same(way(0).unwrap_or_default()[axis]),
            _ => NumberColumn::Each((0..len).map(|index| way(index).unwrap_or_default()[axis]).collect()),
        }))
    }

    /// The viewpoint of each turtle or patch.
    pub fn targets(&self, column: &Column) -> Flow<[NumberColumn; 3]> {
        let world = self.world;
        let point = |index| {
            let target = match (column.number(index), column.pair(index)) {
                (Some(who), _) => world.locate(who).map(|slot| Agent { kind: Kind::Turtle, slot }),
                (_, Some(point)) => world.existing(Some(point)).map(|slot| Agent { kind: Kind::Patch, slot }),
                _ => {
                    return Err(self.refuse(
                        Parameter { name: "", kind: Type::Target },
                        index,
                        &column.get(index),
                    ));
                }
            };
            target
                .map(|agent| world.viewpoint(agent))
                .map_err(|message| self.group.fail(world, index, message, self.expr.span))
        };
        if matches!(column, Column::One(_)) {
            return Ok(point(0)?.map(NumberColumn::Same));
        }
        let (xs, ys, zs) = (0..self.group.len())
            .map(|index| point(index).map(<(f64, f64, f64)>::from))
            .collect::<Flow<_>>()?;
        Ok([xs, ys, zs].map(NumberColumn::Each))
    }
}
