//! `map` and its like. The block runs in a frame with a row for each item, of several agents' lists at once.

use super::{Frame, Group, unset};
use crate::program::{Each, Expr, LocalId};
use crate::value::{Column, List, Selection, Value};
use crate::walk::{Evaluator, Flow};
use crate::words::{
    self,
    weights::{FEW_WEIGHTS, Weights},
};

/// Lists are added to a frame until it has so many rows.
const BATCH: usize = 1024;

impl Evaluator<'_, '_> {
    pub(super) fn each(&mut self, expr: &Expr, each: &Each, lists: &Column, group: Group) -> Flow<Column> {
        let world = self.world;
        group.given(world, each.word.name(), &each.parts[0]).require(words::list(""), lists)?;
        if let Some(picks) = self.picks_from_one_list(expr, each, lists, group)? {
            return Ok(picks);
        }
        let mut results = Vec::with_capacity(group.len());
        while results.len() < group.len() {
            self.machine.check_halt()?;
            let first = results.len();
            let batch = batch(lists, first..group.len());
            let values = self.block_values(expr, each, &batch, group.part(first..first + batch.len()))?;
            let mut rows = 0..;
            for (index, list) in (first..).zip(&batch) {
                let mut values = rows.by_ref().take(list.len()).map(|row| values.get(row)).collect();
                let result = (each.over.finish(list, &mut values, group.stream(world, index, expr.site)))
                    .and_then(|result| world.budget.admit(&result, self.machine.ceiling).map(|()| result));
                results.push(result.map_err(|message| group.fail(world, index, message, expr.span))?);
            }
        }
        Ok(Column::of(results))
    }

    /// A `pick-by` whose weights the whole group shares, or that an agent shares with those who had their turns before it.
    fn picks_from_one_list(
        &mut self,
        expr: &Expr,
        each: &Each,
        lists: &Column,
        group: Group,
    ) -> Flow<Option<Column>> {
        let world = self.world;
        let Column::One(whole @ Value::List(list)) = lists else { return Ok(None) };
        if list.len() <= FEW_WEIGHTS || !world.shortcuts.memory || !each.has_shared_weights() {
            return Ok(None);
        }
        let shared = |local: &LocalId| match group.frame.locals[local.index()].pick(group.rows) {
            Column::One(value) => Some(value),
            _ => None,
        };
        let Some(mut given) = each.captures.iter().map(shared).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        given.push(whole.clone());
        let weigh = |evaluator: &mut Self| {
            let values = evaluator.block_values(expr, each, std::slice::from_ref(list), group.part(0..1))?;
            let weights = (0..list.len()).filter_map(|row| values.number(row)).collect();
            Weights::new(list, weights).map_err(|message| group.fail(world, 0, message, expr.span))
        };
        let weights = self.recall_for_items(expr.span, each, given, weigh)?;
        let pick = |index| weights.pick_again(group.stream(world, index, expr.site));
        Ok(Some(Column::of((0..group.len()).map(pick).collect())))
    }

    /// The value of the block for every item of each agent's list.
    fn block_values(&mut self, expr: &Expr, each: &Each, lists: &[List], group: Group) -> Flow<Column> {
        let holders = lists.iter().zip(group.rows.iter());
        let rows: Vec<u32> = holders.flat_map(|(list, row)| std::iter::repeat_n(row, list.len())).collect();
        if rows.is_empty() {
            return Ok(Column::Unset);
        }
        let holders = group.frame.group(Selection::List(&rows));
        let mut locals = unset(each.item.0 + 1);
        for local in &each.captures {
            let column = &group.frame.locals[local.index()];
            locals[local.index()] =
                if lists.len() == 1 { column.pick(group.rows) } else { column.gather(holders.rows) };
        }
        locals[each.item.index()] = Column::of(lists.iter().flat_map(List::iter).cloned().collect());
        let mut frame = Frame::new(group.kind(), group.frame.agents.all().at(holders.rows), locals);
        frame.askers = holders.askers();
        frame.streams = each.draws.then(|| {
            let streams = lists.iter().zip(group.streams(self.world, expr.site));
            streams
                .flat_map(|(list, stream)| (0..list.len() as u64).map(move |place| stream.branch(place)))
                .collect()
        });
        let values = self.unseen(|evaluator| evaluator.column(&each.parts[1], frame.all()))?;
        frame
            .all()
            .given(self.world, each.word.name(), &each.parts[1])
            .require(each.over.block(), &values)?;
        Ok(values)
    }
}

/// The lists of the first few of some rows.
fn batch(lists: &Column, rows: std::ops::Range<usize>) -> Vec<List> {
    let mut batch = Vec::new();
    let mut items = 0;
    for row in rows {
        let Value::List(list) = lists.get(row) else { unreachable!("these have been checked") };
        items += list.len();
        batch.push(list);
        if items >= BATCH {
            break;
        }
    }
    batch
}
