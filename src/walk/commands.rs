//! Running blocks and commands for a group.
//!
//! No command reports who is left after it. A row that stops or pauses is marked in its frame, and a turtle
//! that dies in the world. Whoever holds a group looks for those whenever [`Frame::losses`] has changed.

use super::{Flow, Frame, Unwind, Walker};
use crate::diagnostic::Span;
use crate::program::{Command, CommandKind, Expr, Pace};
use crate::value::{Column, Ids, Numbers, Selection, Value};
use crate::words::families::Suffix;
use crate::words::{Action, Actor, Word};
use crate::world::{Kind, Stream};
use smallvec::SmallVec;
use std::sync::atomic::Ordering::Relaxed;

impl Walker<'_> {
    #[inline(always)]
    pub fn run_block(&mut self, block: &[Command], frame: &mut Frame, rows: Selection) -> Flow {
        self.run_from(block, 0, frame, rows)
    }

    /// The rows are all present, and there is at least one.
    #[inline(always)]
    pub fn run_from(&mut self, block: &[Command], first: usize, frame: &mut Frame, rows: Selection) -> Flow {
        if rows.len() == 1 {
            self.run_alone(block, first, frame, rows.get(0))
        } else {
            self.run_group(block, first, frame, rows)
        }
    }

    fn run_group(&mut self, block: &[Command], first: usize, frame: &mut Frame, rows: Selection) -> Flow {
        let (mut rows, mut losses) = (rows, frame.losses(self.world()));
        let mut left;
        for (place, command) in block.iter().enumerate().skip(first) {
            let mark = self.paused.len();
            self.run_command(command, frame, rows)?;
            if frame.losses(self.world()) != losses {
                self.add_step(mark, place);
                losses = frame.losses(self.world());
                let present = frame.present(self.world(), rows);
                if present.is_empty() {
                    break;
                }
                left = present;
                rows = left.all();
            }
        }
        Ok(())
    }

    /// The same for one row, with no selection to keep.
    pub fn run_alone(&mut self, block: &[Command], first: usize, frame: &mut Frame, row: u32) -> Flow {
        let (losses, mark) = (frame.losses(self.world()), self.paused.len());
        for (place, command) in (first..).zip(&block[first..]) {
            if self.context.cursor.is_none() && command.pace[frame.kind as usize] == Pace::Together {
                self.execute_alone(command, frame, row)?;
            } else {
                self.run_command(command, frame, Selection::one(row))?;
            }
            if frame.losses(self.world()) != losses && !frame.is_present(self.world(), row) {
                self.add_step(mark, place);
                break;
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub fn run_command(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        let Span { source, start, .. } = command.span;
        let outer = self.context.cursor.map(|cursor| {
            let outer = cursor.load(Relaxed);
            cursor.store(u64::from(source) << 32 | u64::from(start), Relaxed);
            (cursor, outer)
        });
        let result = match command.pace[frame.kind as usize] {
            Pace::Together if rows.len() > 1 => self.execute(command, frame, rows),
            Pace::Together | Pace::InTurns => self.take_turns(command, frame, rows),
            Pace::InWaves => self.in_waves(command, frame, rows),
        };
        outer.inspect(|(cursor, outer)| cursor.store(*outer, Relaxed));
        result
    }

    /// Moves on the random streams of a command that has worked out its inputs.
    #[inline(always)]
    pub fn after_inputs(&mut self, command: &Command, frame: &mut Frame, rows: Selection) {
        if command.draws {
            self.advance_streams(frame, rows);
        }
    }

    pub fn advance_streams(&mut self, frame: &mut Frame, rows: Selection) {
        let advance = |streams: &mut [Stream], which: Selection| match which {
            Selection::Run(start, end) => {
                streams[start as usize..end as usize].iter_mut().for_each(Stream::advance)
            }
            Selection::List(list) => list.iter().for_each(|&each| streams[each as usize].advance()),
        };
        match &mut frame.streams {
            Some(streams) => advance(streams, rows),
            None => advance(self.world_mut().streams_mut(frame.kind), frame.slots(rows).all()),
        }
    }

    /// Runs a command for one agent. The commonest have a shorter way than a group's.
    #[inline(always)]
    pub fn execute_alone(&mut self, command: &Command, frame: &mut Frame, row: u32) -> Flow {
        match &command.kind {
            CommandKind::If { test, blocks, .. } => {
                let branch = usize::from(!self.truth("if", test, frame, row)?);
                self.after_inputs(command, frame, Selection::one(row));
                self.run_branch(blocks, branch, |walker, block| walker.run_alone(block, 0, frame, row))
            }
            CommandKind::SetLocal { slot, value } => {
                let value = self.short(value, frame, row);
                match value.number() {
                    Some(number) => frame.set_local(*slot, row, number.into()),
                    None => frame.set_local(*slot, row, self.lengthen(value)?),
                }
                self.after_inputs(command, frame, Selection::one(row));
                Ok(())
            }
            CommandKind::Output(value) => {
                let (value, len) = (self.short(value, frame, row), frame.len());
                match value.number() {
                    Some(number) => frame.outputs.set_number(len, row, number),
                    None => frame.outputs.set(len, row, self.lengthen(value)?),
                }
                self.after_inputs(command, frame, Selection::one(row));
                frame.answered += 1;
                frame.depart_alone(row);
                Ok(())
            }
            CommandKind::Set { access, value } if access.suffix == Suffix::Own => {
                self.set_own(command, access.variable, value, frame, row)
            }
            CommandKind::Set { access, value } => self.set_other(command, access, value, frame, row),
            CommandKind::Act { word, action, inputs } => {
                self.act_alone(command, word, action, inputs, frame, row)
            }
            _ => self.execute(command, frame, Selection::one(row)),
        }
    }

    #[inline(never)]
    pub fn execute(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        match &command.kind {
            CommandKind::Act { word, action, inputs } => {
                return self.act_together(command, word, action, inputs, frame, rows);
            }
            CommandKind::Set { access, value } => {
                return self.set_together(command, access.variable, value, frame, rows);
            }
            CommandKind::Call(call) => return self.call_command(command, call, frame, rows),
            CommandKind::TailCall(call) => return self.tail_call(command, call, frame, rows),
            CommandKind::Count { .. } => return self.start_counting(command, frame, rows),
            CommandKind::Loop { .. } => return self.run_loop(command, frame, rows),
            CommandKind::Grab { partner, block } => {
                return self.grab(command, partner, block, frame, rows.get(0));
            }
            CommandKind::Ask { asked, body } => return self.ask(command, asked, body, frame, rows.get(0)),
            CommandKind::Birth(body) => return self.give_birth(command, body, frame, rows),
            CommandKind::StopAll => return Err(Unwind::StopAll.into()),
            CommandKind::SetLocal { slot, value } => {
                let values = self.column(value, frame, rows)?;
                frame.set_locals(*slot, rows, values);
            }
            CommandKind::If { test, blocks, only_sets } => {
                let marks = self.truths("if", test, frame, rows)?;
                self.after_inputs(command, frame, rows);
                if only_sets[frame.kind as usize] && matches!(rows, Selection::Run(..)) {
                    return self.run_masked(blocks, &marks, None, frame, rows);
                }
                return self.run_branches(blocks, frame, |branch| rows.where_is(&marks, branch == 0));
            }
            CommandKind::Case { value, choices, blocks } => {
                let values = self.column(value, frame, rows)?;
                self.after_inputs(command, frame, rows);
                let choose = |value: Value| choices.iter().position(|choice| *choice == value);
                let chosen: Vec<_> = (0..rows.len()).map(|place| choose(values.get(place))).collect();
                let takers = |branch| {
                    rows.where_is(
                        &chosen.iter().map(|chosen| *chosen == Some(branch)).collect::<Vec<_>>(),
                        true,
                    )
                };
                return self.run_branches(blocks, frame, takers);
            }
            CommandKind::Wait(seconds) => {
                let seconds = self.numbers("wait", seconds, frame, rows)?;
                self.pause_each(frame, rows, seconds.numbers().unwrap_or(Numbers::Same(0.0)));
            }
            CommandKind::WaitUntil(test) => {
                let marks = self.truths("wait-until", test, frame, rows)?;
                self.pause(frame, rows.where_is(&marks, false), 1);
            }
            CommandKind::OneByOne(block) => {
                let mut order: Vec<_> = frame
                    .streams_of(self.world(), rows, 0)
                    .into_iter()
                    .map(Stream::fraction)
                    .zip(rows.iter())
                    .collect();
                order.sort_by(|a, b| a.0.total_cmp(&b.0));
                self.after_inputs(command, frame, rows);
                return self.in_turns(order.into_iter().map(|turn| turn.1), frame, |walker, frame, row| {
                    walker.run_alone(block, 0, frame, row)
                });
            }
            CommandKind::Stop => {
                if frame.kind == Kind::Observer {
                    self.stopped_at = Some(self.stopped_at.map_or(self.depth, |depth| depth.min(self.depth)));
                }
                frame.depart(rows);
            }
            CommandKind::Output(value) => {
                let (values, len) = (self.column(value, frame, rows)?, frame.len());
                frame.outputs.scatter(len, rows, values);
                frame.answered += rows.len() as u32;
                frame.depart(rows);
            }
            CommandKind::Ignore(value) => drop(self.column(value, frame, rows)?),
        }
        self.after_inputs(command, frame, rows);
        Ok(())
    }

    #[inline(always)]
    fn run_branch(
        &mut self,
        blocks: &[Vec<Command>],
        branch: usize,
        run: impl FnOnce(&mut Self, &[Command]) -> Flow,
    ) -> Flow {
        if !blocks[branch].is_empty() {
            let mark = self.paused.len();
            run(self, &blocks[branch])?;
            self.add_step(mark, branch);
        }
        Ok(())
    }

    /// Runs each block in order, for those that take it and have not been killed in an earlier one.
    fn run_branches(
        &mut self,
        blocks: &[Vec<Command>],
        frame: &mut Frame,
        takers: impl Fn(usize) -> Ids,
    ) -> Flow {
        let deaths = self.world().deaths;
        for branch in (0..blocks.len()).filter(|&branch| !blocks[branch].is_empty()) {
            let mut rows = takers(branch);
            if self.world().deaths != deaths {
                rows = frame.present(self.world(), rows.all());
            }
            if !rows.is_empty() {
                self.run_branch(blocks, branch, |walker, block| walker.run_block(block, frame, rows.all()))?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn act_alone(
        &mut self,
        command: &Command,
        word: &Word,
        action: &Action,
        exprs: &[Expr],
        frame: &mut Frame,
        row: u32,
    ) -> Flow {
        let agent = frame.agent(row);
        match action {
            Action::Together { one: Some(one), .. } => {
                let mut numbers = [0.0; 2];
                for (number, expr) in numbers.iter_mut().zip(exprs) {
                    *number = self.number(word.name(), expr, frame, row)?;
                }
                self.after_inputs(command, frame, Selection::one(row));
                one(self.world_mut(), agent.slot, &numbers);
                Ok(())
            }
            Action::Together { one: None, .. } => {
                self.act_together(command, word, action, exprs, frame, Selection::one(row))
            }
            Action::Alone(act) => {
                let inputs = self.values(exprs, frame, row)?;
                word.check(&inputs)
                    .map_err(|(place, message)| self.fail(message, exprs[place].span, frame, row))?;
                self.after_inputs(command, frame, Selection::one(row));
                let (host, halt) = (self.context.host, self.context.halt);
                let result = act(&mut Actor { world: self.world_mut(), halt, host, agent }, &inputs);
                result.map_err(|message| self.fail(message, command.span, frame, row))?;
                self.check_halt()
            }
        }
    }

    fn act_together(
        &mut self,
        command: &Command,
        word: &Word,
        action: &Action,
        exprs: &[Expr],
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let Action::Together { many, .. } = action else { unreachable!("`{}` takes turns", word.name()) };
        let columns = exprs
            .iter()
            .map(|expr| self.numbers(word.name(), expr, frame, rows))
            .collect::<Flow<SmallVec<[Column; 4]>>>()?;
        self.after_inputs(command, frame, rows);
        let inputs: SmallVec<[Numbers; 4]> = columns.iter().filter_map(Column::numbers).collect();
        many(self.world_mut(), frame.kind, frame.slots(rows).all(), &inputs);
        Ok(())
    }
}
