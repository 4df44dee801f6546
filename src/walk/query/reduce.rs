//! From each asker's members and their values to its answer.

use super::{Asking, Batch};
use crate::diagnostic::Message;
use crate::value::{Column, List, NOBODY, Numbers, Selection, Value};
use crate::walk::{Flow, Walker};
use crate::words::families::Verb;
use crate::world::NONE;
use std::ops::Range;

fn sum(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |sum, value| sum + value)
}

fn variance(values: &[f64]) -> f64 {
    let mean = sum(values) / values.len() as f64;
    values.iter().fold(0.0, |sum, value| sum + (value - mean) * (value - mean)) / (values.len() as f64 - 1.0)
}

fn median(values: &[f64]) -> f64 {
    let mut values = values.to_vec();
    let (middle, is_even) = (values.len() / 2, values.len().is_multiple_of(2));
    let (below, upper, _) = values.select_nth_unstable_by(middle, f64::total_cmp);
    if is_even { upper.midpoint(below.iter().copied().fold(f64::MIN, f64::max)) } else { *upper }
}

/// Not finite where there are too few values, or they are too large.
#[inline(always)]
fn summary(verb: Verb, values: &[f64]) -> f64 {
    match verb {
        Verb::Sum => sum(values),
        Verb::Average => sum(values) / values.len() as f64,
        _ if values.is_empty() => f64::NAN,
        Verb::Min => values.iter().fold(f64::MAX, |least, &value| if value < least { value } else { least }),
        Verb::Max => values.iter().fold(f64::MIN, |most, &value| if value > most { value } else { most }),
        Verb::Median => median(values),
        Verb::Variance => variance(values),
        _ => variance(values).sqrt(),
    }
}

#[cold]
fn no_summary(verb: Verb, count: usize) -> Message {
    let needed =
        if matches!(verb, Verb::Variance | Verb::Deviation) { 2 } else { usize::from(verb != Verb::Sum) };
    if count >= needed {
        return Message::new(format!("the result of `{}` is too large to be a number", verb.word()));
    }
    let found = if count == 0 { "none" } else { "only one" };
    Message::new(format!(
        "`{}` needs at least {}, but found {found}",
        verb.word(),
        if needed == 1 { "one member" } else { "two members" }
    ))
    .hint("count them first, with the `count-` form of this query")
}

/// The pair with the least or greatest value. The first wins a tie.
fn best(verb: Verb, values: &[f64], pairs: impl Iterator<Item = usize>) -> Option<usize> {
    let sign = if verb == Verb::WhoMin { 1.0 } else { -1.0 };
    pairs.reduce(|best, pair| if sign * values[pair] < sign * values[best] { pair } else { best })
}

impl Walker<'_> {
    fn who_and_value(&self, verb: Verb, batch: &Batch, values: &[f64], pair: Option<usize>) -> [f64; 2] {
        let none = [NOBODY, if verb == Verb::WhoMin { f64::MAX } else { f64::MIN }];
        pair.map_or(none, |pair| {
            [self.world().turtles.whos[batch.members.all().get(pair) as usize], values[pair]]
        })
    }

    /// A random one of `count` members, given in who order, other than the asker.
    pub(super) fn one_other(
        &self,
        asking: &Asking,
        place: usize,
        count: usize,
        is_member: bool,
        member: impl Fn(usize) -> u32,
    ) -> f64 {
        let (world, others) = (self.world(), count - usize::from(is_member));
        if others == 0 {
            return NOBODY;
        }
        let drawn = asking.frame.stream(world, asking.rows.get(place), asking.site).below(others);
        let slot = member(drawn);
        world.turtles.whos
            [if is_member && slot >= asking.own_slot(place) { member(drawn + 1) } else { slot } as usize]
    }

    pub(super) fn reduce(&self, asking: &Asking, batch: &Batch, values: &Column) -> Flow<Column> {
        let (verb, members) = (asking.query.name.verb, batch.members.all());
        let fail = |message, asker: usize| {
            self.fail(message, asking.span, asking.frame, asking.rows.get(batch.first + asker))
        };
        let numbers = || values.numbers().unwrap_or(Numbers::Same(0.0)).spread(members.len());
        Ok(match verb {
            Verb::Count => Column::Numbers(batch.stretches().map(|stretch| stretch.len() as f64).collect()),
            Verb::OneOf => {
                let one = |(place, stretch): (usize, Range<usize>)| {
                    self.one_other(asking, place, stretch.len(), false, |drawn| {
                        members.get(stretch.start + drawn)
                    })
                };
                Column::Numbers(batch.places().zip(batch.stretches()).map(one).collect())
            }
            Verb::ListOf | Verb::Values => {
                let item = |pair| {
                    if verb == Verb::Values {
                        values.get(pair)
                    } else {
                        self.world().turtles.whos[members.get(pair) as usize].into()
                    }
                };
                let list = |stretch: Range<usize>| {
                    List::check(stretch.len(), 1).and_then(|()| List::new(stretch.map(item).collect()))
                };
                let lists = batch.stretches().enumerate().map(|(asker, stretch)| {
                    list(stretch).map(Value::List).map_err(|message| fail(message, asker))
                });
                Column::Values(lists.collect::<Flow<_>>()?)
            }
            Verb::WhoMin | Verb::WhoMax => {
                let values = numbers();
                Column::Pairs(
                    batch
                        .stretches()
                        .map(|stretch| self.who_and_value(verb, batch, &values, best(verb, &values, stretch)))
                        .collect(),
                )
            }
            _ => {
                let values = numbers();
                let results: Vec<f64> =
                    batch.stretches().map(|stretch| summary(verb, &values[stretch])).collect();
                if !crate::maths::all_finite(&results)
                    && let Some((asker, stretch)) =
                        batch.stretches().enumerate().find(|(asker, _)| !results[*asker].is_finite())
                {
                    return Err(fail(no_summary(verb, stretch.len()), asker));
                }
                Column::Numbers(results)
            }
        })
    }

    /// The answers of a whole group from one list of members, which still holds the askers.
    pub(super) fn reduce_for_all(&self, asking: &Asking, all: &Batch, values: &Column) -> Flow<Column> {
        let (verb, members, places) = (asking.query.name.verb, all.members.all(), 0..asking.rows.len());
        Ok(match verb {
            Verb::OneOf => {
                let is_member = |slot: u32| match members {
                    Selection::Run(start, end) => (start..end).contains(&slot),
                    Selection::List(members) => slot != NONE && members.binary_search(&slot).is_ok(),
                };
                let one = |place| {
                    self.one_other(asking, place, members.len(), is_member(asking.own_slot(place)), |drawn| {
                        members.get(drawn)
                    })
                };
                Column::Numbers(places.map(one).collect())
            }
            Verb::WhoMin | Verb::WhoMax => {
                let values = values.numbers().unwrap_or(Numbers::Same(0.0)).spread(members.len());
                let first = best(verb, &values, 0..members.len());
                let second = best(verb, &values, (0..members.len()).filter(|pair| Some(*pair) != first));
                let is_first = |place| first.is_some_and(|pair| members.get(pair) == asking.own_slot(place));
                Column::Pairs(
                    places
                        .map(|place| {
                            self.who_and_value(
                                verb,
                                all,
                                &values,
                                if is_first(place) { second } else { first },
                            )
                        })
                        .collect(),
                )
            }
            _ => Column::One(self.reduce(asking, all, values)?.get(0)),
        })
    }
}
