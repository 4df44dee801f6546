//! Loops: the counted ones, which never pause by themselves, and the open-ended ones, which do.

use super::{Flow, Frame, Walker};
use crate::maths;
use crate::program::{Command, CommandKind, Counting};
use crate::value::{Column, Ids, Numbers, Selection, Value};
use crate::words;

/// Where in an open-ended loop a group has paused.
pub const BETWEEN_PASSES: usize = 0;
pub const IN_A_PASS: usize = 1;

fn length(list: &Value) -> f64 {
    if let Value::List(list) = list { list.len() as f64 } else { 0.0 }
}

fn item(list: &Value, place: f64) -> Value {
    if let Value::List(list) = list { list.get(place as usize).cloned() } else { None }.unwrap_or(Value::ZERO)
}

/// A column of numbers from two, which is one number where they both are.
fn combine(len: usize, a: &Column, b: &Column, code: impl Fn(f64, f64) -> f64 + Copy) -> Column {
    match [a, b].map(|column| column.numbers().unwrap_or(Numbers::Same(0.0))) {
        [Numbers::Same(a), Numbers::Same(b)] => Column::One(code(a, b).into()),
        [a, b] => Column::Numbers(maths::zip(len, a, b, code)),
    }
}

impl Walker<'_> {
    pub fn start_counting(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        let CommandKind::Count { counting, input, state, .. } = &command.kind else { unreachable!() };
        let values = match counting {
            Counting::Repeat => self.numbers("repeat", input, frame, rows)?,
            Counting::Times(_) => self.numbers("dotimes", input, frame, rows)?,
            Counting::Items(_) => {
                let lists = self.column(input, frame, rows)?;
                self.require("dolist", words::list(""), input, &lists, frame, rows).map(|()| lists)?
            }
        };
        self.after_inputs(command, frame, rows);
        frame.set_locals(*state, rows, Column::ZERO);
        frame.set_locals(*state + 1, rows, values);
        self.count_on(command, frame, rows.to_ids())
    }

    /// Runs the passes that are left. It goes in stretches over which the group stays the same, and
    /// looks at the counts in the frame only between them.
    pub fn count_on(&mut self, command: &Command, frame: &mut Frame, mut active: Ids) -> Flow {
        let CommandKind::Count { counting, state, block, .. } = &command.kind else { unreachable!() };
        while !active.is_empty() {
            let (rows, len) = (active.all(), active.len());
            let [done, input] = [*state, state + 1].map(|slot| frame.locals[usize::from(slot)].pick(rows));
            let limits = match (counting, &input) {
                (Counting::Items(_), Column::One(list)) => &Column::One(length(list).into()),
                (Counting::Items(_), lists) => {
                    &Column::Numbers((0..len).map(|place| length(&lists.get(place))).collect())
                }
                _ => &input,
            };
            let stretch = match combine(len, limits, &done, |limit, done| limit.trunc() - done) {
                Column::Numbers(left) if left.iter().any(|left| *left <= 0.0) => {
                    active = rows.where_is(&maths::map(&left, |left| left > 0.0), true);
                    continue;
                }
                Column::Numbers(left) => left.into_iter().fold(f64::MAX, f64::min),
                left => left.get(0).as_number().unwrap_or_default(),
            };
            if stretch <= 0.0 {
                break;
            }

            let (losses, mut passes) = (frame.losses(self.world()), 0.0);
            let counts =
                |passes: f64| combine(len, &done, &Column::One(passes.into()), |done, passes| done + passes);
            while passes < stretch && frame.losses(self.world()) == losses {
                self.check_halt()?;
                match (*counting, &done, &input) {
                    (Counting::Repeat, ..) => {}
                    (Counting::Times(slot), Column::One(Value::Number(done)), _) if len == 1 => {
                        frame.set_local(slot, rows.get(0), (done + passes).into())
                    }
                    (Counting::Times(slot), ..) => frame.set_locals(slot, rows, counts(passes)),
                    (Counting::Items(slot), Column::One(Value::Number(done)), Column::One(list)) => {
                        frame.set_locals(slot, rows, Column::One(item(list, done + passes)));
                    }
                    (Counting::Items(slot), ..) => {
                        let one = |place| {
                            item(&input.get(place), done.get(place).as_number().unwrap_or_default() + passes)
                        };
                        frame.set_locals(slot, rows, Column::of((0..len).map(one).collect()));
                    }
                }
                self.run_block(block, frame, rows)?;
                passes += 1.0;
            }
            frame.set_locals(*state, rows, counts(passes));
            if frame.losses(self.world()) != losses {
                active = frame.present(self.world(), rows);
            }
        }
        Ok(())
    }

    /// Runs a `loop` or `while` from the start of a pass.
    pub fn run_loop(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        let CommandKind::Loop { test, block } = &command.kind else { unreachable!() };
        let mut active = rows.to_ids();
        while !active.is_empty() {
            self.check_halt()?;
            match (test, active.all()) {
                (None, _) => {}
                (Some(test), rows) if rows.len() == 1 => {
                    let passes = self.truth("while", test, frame, rows.get(0))?;
                    self.after_inputs(command, frame, rows);
                    if !passes {
                        break;
                    }
                }
                (Some(test), rows) => {
                    let marks = self.truths("while", test, frame, rows)?;
                    self.after_inputs(command, frame, rows);
                    active = rows.where_is(&marks, true);
                    if active.is_empty() {
                        break;
                    }
                }
            }
            let (mark, losses) = (self.paused.len(), frame.losses(self.world()));
            self.run_block(block, frame, active.all())?;
            if frame.losses(self.world()) != losses {
                self.add_step(mark, IN_A_PASS);
                active = frame.present(self.world(), active.all());
            }
            if self.loops_pause(frame) {
                let mark = self.paused.len();
                self.pause(frame, active, 1);
                self.add_step(mark, BETWEEN_PASSES);
                self.paused_in_while |= test.is_some();
                break;
            }
        }
        Ok(())
    }
}
