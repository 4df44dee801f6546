//! From each asker's members and their values to its answer.

use super::blocks::Worked;
use super::verbs::{best, best_drawn, no_summary, summary, who_and_value};
use super::{Asking, Batch};
use crate::maths::all_finite;
use crate::value::{Column, List, SmallVector, Value};
use crate::walk::{Evaluator, Flow};
use crate::words::families::Verb;
use crate::words::vectors::sum_divided;
use crate::world::NONE;
use std::ops::Range;

impl Evaluator<'_, '_> {
    pub(super) fn reduce(&self, asking: &Asking, batch: &Batch, values: Worked) -> Flow<Column> {
        let world = self.world;
        let verb = asking.query.name.verb;
        let kind = asking.query.member_kind();
        let members = batch.members.all();
        let choose = |index_in: &dyn Fn(usize, Range<usize>) -> Option<usize>| {
            let slot = |(asker, stretch): (usize, Range<usize>)| {
                index_in(asker, stretch.clone()).map_or(NONE, |index| members.get(stretch.start + index))
            };
            world.names(kind, &batch.askers().zip(batch.stretches()).map(slot).collect::<Vec<_>>())
        };
        let numbers = match values {
            Worked::Values(values) if verb.adds() => return self.vector_sums(asking, batch, &values),
            Worked::Values(values) => return self.lists(asking, batch, |pair| values.get(pair)),
            Worked::Numbers(numbers) => numbers,
        };
        let values = || numbers.view().spread(members.len());
        Ok(match verb {
            Verb::Count | Verb::Ask => {
                Column::Numbers(batch.stretches().map(|stretch| stretch.len() as f64).collect())
            }
            Verb::ListOf | Verb::Values => {
                self.lists(asking, batch, |pair| world.name(kind, members.get(pair)))?
            }
            Verb::OneOf => choose(&|asker, stretch| {
                (!stretch.is_empty()).then(|| asking.stream(world, asker).below(stretch.len()))
            }),
            Verb::MinOne | Verb::MaxOne => {
                let values = values();
                choose(&|asker, stretch| best_drawn(verb, &values[stretch], asking.stream(world, asker)))
            }
            Verb::WhoMin | Verb::WhoMax => {
                let values = values();
                let winner =
                    |stretch| best(verb, &values, stretch).map(|pair| (members.get(pair), values[pair]));
                Column::Pairs(
                    batch.stretches().map(|stretch| who_and_value(world, verb, winner(stretch))).collect(),
                )
            }
            Verb::Sum
            | Verb::Average
            | Verb::Min
            | Verb::Max
            | Verb::Median
            | Verb::Deviation
            | Verb::Variance => {
                let values = values();
                let results: Vec<f64> =
                    batch.stretches().map(|stretch| summary(verb, &values[stretch])).collect();
                if !all_finite(&results)
                    && let Some((index, stretch)) =
                        batch.stretches().enumerate().find(|each| !results[each.0].is_finite())
                {
                    return Err(asking.group.fail(
                        world,
                        batch.first + index,
                        no_summary(verb, stretch.len()),
                        asking.span,
                    ));
                }
                Column::Numbers(results)
            }
        })
    }

    /// The sum or the mean for each asker, where some of the values are vectors.
    fn vector_sums(&self, asking: &Asking, batch: &Batch, values: &Column) -> Flow<Column> {
        let verb = asking.query.name.verb;
        let divisor = |stretch: &Range<usize>| if verb == Verb::Average { stretch.len() as f64 } else { 1.0 };
        let quickly = values.vectors().and_then(|vectors| {
            let sum = |stretch: Range<usize>| {
                let mut sum = SmallVector::ZERO;
                for pair in stretch.clone() {
                    sum = sum.plus(vectors.get(pair));
                }
                if verb == Verb::Average { sum.map(|item| item / divisor(&stretch)) } else { sum }
            };
            let sums = batch.stretches().map(|stretch| sum(stretch).valid());
            sums.collect::<Option<_>>().map(Column::of_vectors)
        });
        if let Some(sums) = quickly {
            return Ok(sums);
        }
        let sum = |stretch: Range<usize>| {
            if divisor(&stretch) == 0.0 {
                return Err(no_summary(verb, 0));
            }
            let sum =
                sum_divided(verb.word(), stretch.clone().map(|pair| values.get(pair)), divisor(&stretch))?;
            self.world.budget.admit(&sum, self.machine.ceiling).map(|()| sum)
        };
        let sums = batch.askers().zip(batch.stretches()).map(|(asker, stretch)| {
            sum(stretch).map_err(|message| asking.group.fail(self.world, asker, message, asking.span))
        });
        sums.collect::<Flow<_>>().map(Column::of)
    }

    /// A list for each asker, with an item for each of its pairs.
    fn lists(&self, asking: &Asking, batch: &Batch, item: impl Fn(usize) -> Value) -> Flow<Column> {
        let list = |stretch: Range<usize>| {
            List::check(stretch.len(), 1)?;
            let list = Value::List(List::new(stretch.map(&item).collect())?);
            self.world.budget.admit(&list, self.machine.ceiling).map(|()| list)
        };
        let lists = batch.askers().zip(batch.stretches()).map(|(asker, stretch)| {
            list(stretch).map_err(|message| asking.group.fail(self.world, asker, message, asking.span))
        });
        lists.collect::<Flow<_>>().map(Column::Values)
    }
}
