//! From one asker's members and their values to its answer.

use super::Asking;
use super::blocks::Worked;
use super::verbs::{best, best_drawn, no_summary, one_other, summary, who_and_value};
use crate::diagnostic::Message;
use crate::value::{Column, List, Selection, SmallVector, Value};
use crate::walk::{Evaluator, Flow};
use crate::words::families::Verb;
use crate::words::vectors::sum_divided;
use crate::world::{NONE, World};

impl Evaluator<'_, '_> {
    /// For the first asker.
    pub(super) fn reduce(&self, asking: &Asking, members: Selection, values: Worked) -> Flow<Value> {
        let world = self.world;
        answer(world, asking, members, values)
            .and_then(|answer| world.budget.admit(&answer, self.machine.ceiling).map(|()| answer))
            .map_err(|message| asking.group.fail(world, 0, message, asking.span))
    }
}

fn answer(world: &World, asking: &Asking, members: Selection, values: Worked) -> Result<Value, Message> {
    let (verb, kind, len) = (asking.query.name.verb, asking.query.member_kind(), members.len());
    let numbers = match values {
        Worked::Values(values) if verb.adds() => return vector_sum(verb, &values, len),
        Worked::Values(values) => {
            List::check(len, 1)?;
            return List::new((0..len).map(|index| values.get(index)).collect()).map(Value::List);
        }
        Worked::Numbers(numbers) => numbers,
    };
    let (values, stream) = (|| numbers.view().spread(len), || asking.stream(world, 0));
    Ok(match verb {
        Verb::Count | Verb::Ask => (len as f64).into(),
        // `values-of` has numbers only where it has no members.
        Verb::ListOf | Verb::Values => Value::List(world.list_of_names(kind, members)?),
        Verb::OneOf => world.name(kind, one_other(len, NONE, stream(), |rank| members.get(rank))),
        Verb::MinOne | Verb::MaxOne => {
            world.name(kind, best_drawn(verb, &values(), stream()).map_or(NONE, |index| members.get(index)))
        }
        Verb::WhoMin | Verb::WhoMax => {
            let values = values();
            let best = best(verb, &values, 0..len).map(|index| (members.get(index), values[index]));
            Value::List(List::pair(who_and_value(world, verb, best)))
        }
        Verb::Sum
        | Verb::Average
        | Verb::Min
        | Verb::Max
        | Verb::Median
        | Verb::Deviation
        | Verb::Variance => {
            let result = summary(verb, &values());
            result.is_finite().then_some(result).ok_or_else(|| no_summary(verb, len))?.into()
        }
    })
}

/// The sum or the mean of at least one value, where some are vectors.
fn vector_sum(verb: Verb, values: &Column, len: usize) -> Result<Value, Message> {
    let divisor = if verb == Verb::Average { len as f64 } else { 1.0 };
    let small = values.vectors().and_then(|vectors| {
        let sum = (0..len).fold(SmallVector::ZERO, |sum, index| sum.plus(vectors.get(index)));
        sum.map(|item| item / divisor).valid()
    });
    small.map_or_else(
        || sum_divided(verb.word(), (0..len).map(|index| values.get(index)), divisor),
        |sum| Ok(sum.to_value()),
    )
}
