//! Running blocks and commands for a group.
//!
//! No command reports who is left after it. A row that stops or pauses is marked in its frame, and a turtle
//! that dies in the world. Whoever holds a group looks for those whenever [`Frame::losses`] has changed.

use super::Frame;
use super::expressions::Values;
use crate::diagnostic::Message;
use crate::plan::{stored_list, substituted_for_group};
use crate::program::{Command, CommandKind, Expr, Pace};
use crate::value::{Column, Ids, NumberColumn, Numbers, Selection, Value};
use crate::walk::{Access, Executor, Flow, Unwind, Walker};
use crate::words::{Action, Actor, Refusal, Type, Word};
use crate::world::{Kind, Stream};
use smallvec::SmallVec;

impl<A: Access> Walker<'_, '_, A> {
    /// The rows are all present, and there is at least one.
    #[inline(always)]
    pub fn run_block(&mut self, block: &[Command], frame: &mut Frame, rows: Selection) -> Flow {
        self.run_from(block, 0, frame, rows)
    }

    pub fn run_from(&mut self, block: &[Command], first: usize, frame: &mut Frame, rows: Selection) -> Flow {
        let mut losses = frame.losses(&self.world);
        let mut left;
        let mut rows = rows;
        for (index, command) in block.iter().enumerate().skip(first) {
            if self.world.shortcuts.single
                && stored_list(command).is_some()
                && let Some(planned) = command
                    .planned_block
                    .get_or_init(|| substituted_for_group(self.machine.context.program, block, index))
            {
                return self.run_from(planned, index, frame, rows);
            }
            let earlier = self.machine.pauses.count();
            self.run_command(command, frame, rows)?;
            if frame.losses(&self.world) != losses {
                self.machine.pauses.add_way(earlier, index);
                losses = frame.losses(&self.world);
                let present = frame.present(&self.world, rows);
                if present.is_empty() {
                    break;
                }
                left = present;
                rows = left.all();
            }
        }
        Ok(())
    }

    /// Rule 1 or rule 2.
    pub fn run_command(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        let outer = self.machine.context.point_at(command.span);
        let is_only_rereading = self.machine.has_given_up_short_cuts() && self.executor().is_none();
        let result = match command.pace[frame.kind] {
            Pace::Together if rows.len() > 1 => self.execute(command, frame, rows),
            // The way through a turn takes twice the stack, of which a browser has little for a deep recursion.
            Pace::Together if is_only_rereading => self.execute(command, frame, rows),
            Pace::Together | Pace::InTurns => self.take_turns(command, frame, rows),
        };
        self.machine.context.point_back(outer);
        result.map_err(|unwind| unwind.in_command(&self.world, frame.agent(rows.get(0)), command.span))
    }

    /// Moves on the random streams of a command that has worked out its inputs.
    #[inline(always)]
    pub fn after_inputs(&mut self, command: &Command, frame: &mut Frame, rows: Selection) {
        if command.draws {
            self.advance_streams(frame, rows);
        }
    }

    pub fn advance_streams(&mut self, frame: &mut Frame, rows: Selection) {
        let advance = |streams: &mut [Stream], which: Selection| which.change(streams, Stream::advance);
        // Code that only reads the world is lent streams whenever it draws.
        match (&mut frame.streams, A::writable(&mut self.world)) {
            (Some(streams), _) => advance(streams, rows),
            (None, Some(world)) => advance(world.streams_mut(frame.kind), frame.group(rows).slots().all()),
            (None, None) => {}
        }
    }

    /// Runs a command for all the rows together.
    #[inline(always)]
    pub fn execute(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        match self.machine.context.tracer {
            None => self.carry_out(command, frame, rows),
            Some(tracer) => self.execute_traced(tracer, command, frame, rows),
        }
    }

    pub fn carry_out(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        match &command.kind {
            CommandKind::If { test, blocks, only_sets } => {
                let marks = self.truths("if", test, frame.group(rows))?;
                self.after_inputs(command, frame, rows);
                let may_mask =
                    only_sets[frame.kind] && self.world.shortcuts.masks && matches!(rows, Selection::Run(..));
                match self.executor() {
                    Some(mut executor) if may_mask && rows.len() > 1 => {
                        executor.run_masked(blocks, &marks, None, frame, rows)
                    }
                    _ => self.run_branches(blocks, frame, |branch| rows.where_is(&marks, branch == 0)),
                }
            }
            CommandKind::Case { value, choices, blocks, .. } => {
                let values = self.input(value, frame.group(rows))?;
                self.after_inputs(command, frame, rows);
                let choose = |value: &Value| choices.iter().position(|choice| choice == value);
                let chosen: Vec<_> = match &values {
                    Column::Values(values) => values.iter().map(choose).collect(),
                    _ => (0..rows.len()).map(|index| choose(&values.get(index))).collect(),
                };
                self.run_branches(blocks, frame, |branch| {
                    let marks: Vec<_> = chosen.iter().map(|chosen| *chosen == Some(branch)).collect();
                    rows.where_is(&marks, true)
                })
            }
            CommandKind::SetLocal { local, value } => {
                let values = self.input(value, frame.group(rows))?;
                self.after_inputs(command, frame, rows);
                frame.set_locals(*local, rows, values);
                Ok(())
            }
            CommandKind::Output(value) => {
                let values = self.input(value, frame.group(rows))?;
                self.after_inputs(command, frame, rows);
                frame.answer(rows, values);
                Ok(())
            }
            CommandKind::Ignore(value) => {
                self.input(value, frame.group(rows))?;
                self.after_inputs(command, frame, rows);
                Ok(())
            }
            CommandKind::Stop => {
                if frame.kind == Kind::Observer {
                    self.machine.pauses.note_stop(self.machine.calls.depth);
                }
                frame.depart(rows);
                Ok(())
            }
            CommandKind::Call(call) => self.call_command(command, call, frame, rows),
            CommandKind::TailCall(call) => self.tail_call(command, call, frame, rows),
            CommandKind::Count { counting, input, state, block } => {
                self.start_counting(command, *counting, input, *state, frame, rows)?;
                self.count_on(*counting, *state, block, frame, rows.to_ids())
            }
            CommandKind::Loop { test, block } => self.run_loop(command, test.as_ref(), block, frame, rows),
            CommandKind::OneByOne(block, memo) => self.run_one_by_one(command, block, memo, frame, rows),
            _ => match self.executor() {
                Some(mut executor) => executor.change(command, frame, rows),
                // The resolver refuses such programs, so this is only the last line of defence.
                None => Err(frame.group(rows).fail(
                    &self.world,
                    0,
                    Message::new("this may not change anything here"),
                    command.span,
                )),
            },
        }
    }

    /// Runs each block in order, for those that take it and have not been killed in an earlier one.
    fn run_branches(
        &mut self,
        blocks: &[Vec<Command>],
        frame: &mut Frame,
        takers: impl Fn(usize) -> Ids,
    ) -> Flow {
        let deaths = self.world.deaths();
        for (branch, block) in blocks.iter().enumerate().filter(|(_, block)| !block.is_empty()) {
            let mut rows = takers(branch);
            if self.world.deaths() != deaths {
                rows = frame.present(&self.world, rows.all());
            }
            if !rows.is_empty() {
                let earlier = self.machine.pauses.count();
                self.run_block(block, frame, rows.all())?;
                self.machine.pauses.add_way(earlier, branch);
            }
        }
        Ok(())
    }
}

impl Executor<'_, '_> {
    /// The commands that change the world, or pause. Those that take turns have a group of one.
    fn change(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        match &command.kind {
            CommandKind::Act { word, action, inputs } => self.act(command, word, action, inputs, frame, rows),
            CommandKind::Set { access, value } => self.set(command, access, value, frame, rows),
            CommandKind::Ask { asked, body } => self.ask(command, asked, body, frame, rows),
            CommandKind::Birth(body) => self.give_birth(command, body, frame, rows),
            CommandKind::Grab { partner, block } => self.grab(command, partner, block, frame, rows),
            CommandKind::Wait(seconds) => {
                let seconds = self.numbers("wait", seconds, frame.group(rows))?;
                self.after_inputs(command, frame, rows);
                self.machine.pauses.pause_each(frame, rows, seconds.view());
                Ok(())
            }
            CommandKind::WaitUntil(test) => {
                let marks = self.truths("wait-until", test, frame.group(rows))?;
                self.after_inputs(command, frame, rows);
                self.machine.pauses.pause(frame, rows.where_is(&marks, false), 1);
                Ok(())
            }
            CommandKind::StopAll => Err(Unwind::StopAll.into()),
            _ => self.execute(command, frame, rows),
        }
    }

    fn act(
        &mut self,
        command: &Command,
        word: &Word,
        action: &Action,
        exprs: &[Expr],
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let group = frame.group(rows);
        let inputs = self.inputs(exprs, group)?;
        match action {
            Action::Together { one, many } => {
                let mut numbers = SmallVec::<[NumberColumn; 4]>::new();
                for ((expr, column), input) in exprs.iter().zip(inputs).zip(word.inputs) {
                    let given = group.given(self.world, word.name(), expr);
                    match input.kind {
                        Type::Target => numbers.extend(given.targets(&column)?),
                        Type::Way => numbers.extend(given.ways(&column)?),
                        _ => numbers.push(given.numbers(column)?),
                    }
                }
                self.after_inputs(command, frame, rows);
                let group = frame.group(rows);
                if let Some(many) = many.filter(|_| self.world.shortcuts.columns && rows.len() > 1) {
                    let views: SmallVec<[Numbers; 4]> = numbers.iter().map(NumberColumn::view).collect();
                    many(self.world, frame.kind, group.slots().all(), &views);
                    return Ok(());
                }
                for index in 0..rows.len() {
                    let inputs =
                        std::array::from_fn(|input| numbers.get(input).map_or(0.0, |each| each.get(index)));
                    one(self.world, group.agent(index), &inputs);
                }
                Ok(())
            }
            Action::Alone(act) => {
                let inputs: Values = inputs.iter().map(|input| input.get(0)).collect();
                word.check(&inputs).map_err(|Refusal { input, message }| {
                    group.fail(self.world, 0, message, input.map_or(command.span, |input| exprs[input].span))
                })?;
                self.after_inputs(command, frame, rows);
                let group = frame.group(rows);
                let context = self.machine.context;
                let mut actor = Actor {
                    world: self.world,
                    halt: context.halt,
                    host: context.host,
                    agent: group.agent(0),
                };
                act(&mut actor, &inputs)
                    .map_err(|message| group.fail(self.world, 0, message, command.span))?;
                self.machine.check_halt()
            }
        }
    }
}
