//! The first or the last of a sorted list with an item for each of some agents. One look at their keys finds it.

use super::kernel::{Kernel, Sort};
use super::lowering::Planner;
use super::pipeline::Pipeline;
use crate::program::{Expr, Kinds};
use crate::words::Tag;
use crate::words::blocks::Over;
use crate::world::Kind;
use crate::world::variables::{WHO, XCOR, YCOR};

pub struct Ranking<'e> {
    /// The `map`, `sort-by` or `values-of` query that has the block.
    pub mapping: &'e Expr,
    pub pipeline: Pipeline<'e>,
    /// Members are compared by its first output, then by its second, and so on.
    pub keys: Kernel,
    pub item: Item,
}

/// How an item of the sorted list is made.
pub enum Item {
    Member,
    Output(usize),
    List(Vec<Item>),
}

impl Planner<'_> {
    /// For a word with some tag, and its input.
    pub fn ranking<'e>(self, tag: Tag, sorted: &'e Expr) -> Option<Ranking<'e>> {
        if !matches!(tag, Tag::First | Tag::Last) {
            return None;
        }
        let (mapping, over) = match (sorted.tag(), sorted.kind.inputs()) {
            (Some(Tag::Sort), [list]) => (list, Over::Map),
            _ => (sorted, Over::SortBy),
        };
        let (pipeline, mut lowering, key) = self.mapped(mapping, over)?;
        let mut outputs = Vec::new();
        let mut lower = |part: &Expr| {
            if !lowering.is_run_by_members && lowering.names_the_other(part) {
                let name: &[u16] = if lowering.members == Kind::Patch { &[XCOR, YCOR] } else { &[WHO] };
                outputs.extend(name.iter().map(|&variable| lowering.built_in(variable)));
                return Some(Item::Member);
            }
            outputs.push(
                lowering
                    .formula(part, Sort::Number)
                    .filter(|_| part.value_type.kinds().meets(Kinds::NUMBERS))?,
            );
            Some(Item::Output(outputs.len() - 1))
        };
        let key = match (key.tag(), key.kind.inputs()) {
            (Some(Tag::List), parts @ [_, ..]) => Item::List(parts.iter().map(lower).collect::<Option<_>>()?),
            _ => lower(key)?,
        };
        let item = if over == Over::Map { key } else { Item::Member };
        Some(Ranking { mapping, pipeline, keys: lowering.finish(outputs), item })
    }
}
