//! Loops: the counted ones, which never pause by themselves, and the open-ended ones, which do.

use super::Frame;
use crate::maths;
use crate::program::{Command, Counting, Expr, LocalId};
use crate::value::{Column, Ids, NumberColumn, Numbers, Selection, Value};
use crate::walk::{Access, Flow, Walker};
use crate::words::{self, OpenLoop};

/// Where in an open-ended loop a group has paused.
pub const BETWEEN_PASSES: usize = 0;
pub const IN_A_PASS: usize = 1;

/// A column of numbers from two, which is one number where they both are.
fn combine(len: usize, a: Numbers, b: Numbers, code: impl Fn(f64, f64) -> f64 + Copy + Sync) -> NumberColumn {
    match (a, b) {
        (Numbers::Same(a), Numbers::Same(b)) => NumberColumn::Same(code(a, b)),
        _ => NumberColumn::Each(maths::zip(len, a, b, code)),
    }
}

/// A number for each value of a counted loop's state: itself, or the length of a list.
fn counts(column: &Column, len: usize) -> NumberColumn {
    let count = |value: &Value| match value {
        Value::Number(number) => number.trunc(),
        Value::List(list) => list.len() as f64,
        Value::Bool(_) | Value::Text(_) => unreachable!("a loop's input has been checked"),
    };
    match column {
        Column::One(value) => NumberColumn::Same(count(value)),
        Column::Numbers(numbers) => NumberColumn::Each(maths::map(numbers, f64::trunc)),
        _ => NumberColumn::Each((0..len).map(|index| count(&column.get(index))).collect()),
    }
}

fn items(lists: &Column, indices: &NumberColumn, len: usize) -> Column {
    let item = |row| match &lists.get(row) {
        Value::List(list) if let Some(item) = list.get(indices.get(row) as usize) => item.clone(),
        _ => unreachable!("a pass is made only for an item"),
    };
    match (lists, indices) {
        (Column::One(_), NumberColumn::Same(_)) => Column::One(item(0)),
        _ => Column::of((0..len).map(item).collect()),
    }
}

impl<A: Access> Walker<'_, '_, A> {
    pub(super) fn start_counting(
        &mut self,
        command: &Command,
        counting: Counting,
        input: &Expr,
        [done, limit]: [LocalId; 2],
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let group = frame.group(rows);
        let values = match counting {
            Counting::Repeat => self.numbers("repeat", input, group)?.into(),
            Counting::Times(_) => self.numbers("dotimes", input, group)?.into(),
            Counting::Items(_) => {
                let lists = self.input(input, group)?;
                group.given(&self.world, "dolist", input).require(words::list(""), &lists)?;
                lists
            }
        };
        self.after_inputs(command, frame, rows);
        frame.set_locals(done, rows, Column::ZERO);
        frame.set_locals(limit, rows, values);
        Ok(())
    }

    /// Runs the passes that are left. It goes in stretches over which the group stays the same, and
    /// looks at the counts in the frame only between them.
    pub fn count_on(
        &mut self,
        counting: Counting,
        state: [LocalId; 2],
        block: &[Command],
        frame: &mut Frame,
        mut active: Ids,
    ) -> Flow {
        while !active.is_empty() {
            let rows = active.all();
            let len = rows.len();
            let [done, input] = state.map(|local| frame.locals[local.index()].pick(rows));
            let done = counts(&done, len);
            let stretch =
                match combine(len, counts(&input, len).view(), done.view(), |limit, done| limit - done) {
                    NumberColumn::Same(left) if left <= 0.0 => break,
                    NumberColumn::Same(left) => left,
                    NumberColumn::Each(left) if left.iter().any(|left| *left <= 0.0) => {
                        active = rows.where_is(&maths::map(&left, |left| left > 0.0), true);
                        continue;
                    }
                    NumberColumn::Each(left) => left.into_iter().fold(f64::MAX, f64::min),
                };

            let losses = frame.losses(&self.world);
            let done_after =
                |passes: f64| combine(len, done.view(), Numbers::Same(passes), |done, passes| done + passes);
            let mut passes = 0.0;
            while passes < stretch && frame.losses(&self.world) == losses {
                self.machine.check_halt()?;
                match counting {
                    Counting::Repeat => {}
                    Counting::Times(local) => frame.set_locals(local, rows, done_after(passes).into()),
                    Counting::Items(local) => {
                        frame.set_locals(local, rows, items(&input, &done_after(passes), len))
                    }
                }
                self.run_block(block, frame, rows)?;
                passes += 1.0;
            }
            frame.set_locals(state[0], rows, done_after(passes).into());
            if frame.losses(&self.world) != losses {
                active = frame.present(&self.world, rows);
            }
        }
        Ok(())
    }

    /// Runs a `loop` or `while` from the start of a pass.
    pub(super) fn run_loop(
        &mut self,
        command: &Command,
        test: Option<&Expr>,
        block: &[Command],
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let open_loop = if test.is_some() { OpenLoop::Conditional } else { OpenLoop::Endless };
        let mut active = rows.to_ids();
        while !active.is_empty() {
            self.machine.check_halt()?;
            if let Some(test) = test {
                let marks = self.truths("while", test, frame.group(active.all()))?;
                self.after_inputs(command, frame, active.all());
                active = active.all().where_is(&marks, true);
                if active.is_empty() {
                    break;
                }
            }
            let earlier = self.machine.pauses.count();
            let losses = frame.losses(&self.world);
            self.run_block(block, frame, active.all())?;
            if frame.losses(&self.world) != losses {
                self.machine.pauses.add_way(earlier, IN_A_PASS);
                active = frame.present(&self.world, active.all());
            }
            if self.pauses_in(open_loop, frame.kind) && !self.is_pause_idle(active.len()) {
                let pauses = &mut self.machine.pauses;
                let earlier = pauses.count();
                pauses.pause(frame, active, 1);
                pauses.add_way(earlier, BETWEEN_PASSES);
                pauses.is_in_while |= test.is_some();
                break;
            }
        }
        Ok(())
    }
}
