//! Calling procedures. A call makes a compact frame for just the rows that call.

use super::frame::Tail;
use super::{Frame, Group, unset};
use crate::diagnostic::Span;
use crate::program::{Call, Command, Expr, Procedure, ProcedureId};
use crate::turns::Turns;
use crate::value::{Column, Ids, Selection};
use crate::walk::schedule::{Paused, Position};
use crate::walk::unwind::no_output;
use crate::walk::{Access, Executor, Flow, Unwind, Walker, with_room};
use crate::words::OpenLoop;

impl<'a, A: Access> Walker<'_, 'a, A> {
    fn procedure(&self, id: ProcedureId) -> &'a Procedure {
        &self.machine.context.program[id]
    }

    /// A frame for a call, with its inputs as the first locals.
    fn callee_frame(&mut self, call: &Call, group: Group) -> Flow<Frame> {
        let procedure = self.procedure(call.procedure);
        let mut locals = unset(procedure.body.locals);
        for (local, input) in locals.iter_mut().zip(&call.inputs) {
            *local = self.input(input, group)?;
        }
        let mut callee = Frame::new(group.kind(), group.frame.agents.all().at(group.rows), locals);
        callee.askers = procedure.uses_asker.then(|| group.askers()).flatten();
        Ok(callee)
    }

    fn lend_streams(&self, callee: &mut Frame, caller: Group, site: u32) {
        callee.streams =
            Some(caller.streams(&self.world, site).into_iter().map(|stream| stream.branch(0)).collect());
    }

    pub(super) fn call_reporter(&mut self, expr: &Expr, call: &Call, group: Group) -> Flow<Column> {
        let mut callee = self.callee_frame(call, group)?;
        if self.procedure(call.procedure).draws {
            self.lend_streams(&mut callee, group, expr.site);
        }
        let could_pause = std::mem::replace(&mut self.machine.pauses.is_allowed, false);
        let result = self
            .start(call.procedure, expr.span, &mut callee)
            .and_then(|()| self.follow_tails(expr.span, &mut callee, false));
        self.machine.pauses.is_allowed = could_pause;
        result.map(|()| callee.outputs)
    }

    pub(super) fn call_command(
        &mut self,
        command: &Command,
        call: &Call,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let mut callee = self.callee_frame(call, frame.group(rows))?;
        self.after_inputs(command, frame, rows);
        if frame.streams.is_some() && self.procedure(call.procedure).draws {
            self.lend_streams(&mut callee, frame.group(rows), 0);
            self.advance_streams(frame, rows);
        }
        let earlier = self.machine.pauses.count();
        self.start(call.procedure, command.span, &mut callee)?;
        self.follow_tails(command.span, &mut callee, false)?;
        self.finish_call(earlier, frame, rows);
        Ok(())
    }

    /// Those that have paused in the callee since `earlier` leave the caller's group too.
    fn finish_call(&mut self, earlier: usize, frame: &mut Frame, rows: Selection) {
        for paused in &mut self.machine.pauses.paused[earlier..] {
            paused.rows = rows.at(paused.rows.all());
            frame.depart(paused.rows.all());
        }
    }

    fn start(&mut self, id: ProcedureId, span: Span, callee: &mut Frame) -> Flow {
        self.in_procedure(id, span, callee, |walker, commands, callee| {
            walker.run_block(commands, callee, callee.rows())
        })
    }

    /// Does all that surrounds running a procedure's commands, from their start or from a pause.
    fn in_procedure(
        &mut self,
        id: ProcedureId,
        span: Span,
        callee: &mut Frame,
        run: impl FnOnce(&mut Self, &[Command], &mut Frame) -> Flow,
    ) -> Flow {
        let procedure = self.procedure(id);
        let earlier = self.machine.pauses.count();
        let calls = self.machine.calls;
        let cells = callee.len() * (usize::from(procedure.body.locals) + 1);
        let deeper =
            calls.with_call(cells).map_err(|message| callee.all().fail(&self.world, 0, message, span))?;
        self.machine.check_halt()?;
        self.machine.calls = deeper;
        let result = with_room(|| run(self, &procedure.body.commands, callee));
        self.machine.calls = calls;
        result.map_err(|unwind| unwind.in_call(procedure, span))?;
        if procedure.reports {
            return self.check_answers(procedure, span, callee);
        }
        for paused in &mut self.machine.pauses.paused[earlier..] {
            paused.position.leave_call(id, callee.group(paused.rows.all()));
        }
        Ok(())
    }

    fn check_answers(&self, procedure: &Procedure, span: Span, callee: &Frame) -> Flow {
        // A reporter in which a turtle can die takes turns, so it has one row.
        if !self.world.is_alive(callee.agent(0)) {
            return Err(Unwind::Died.into());
        } else if callee.answered as usize == callee.len() {
            return Ok(());
        }
        let silent = callee.rows().iter().position(|row| callee.is_present(&self.world, row)).unwrap_or(0);
        Err(callee.all().fail(&self.world, silent, no_output(procedure), span))
    }

    pub(super) fn tail_call(
        &mut self,
        command: &Command,
        call: &Call,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let inputs = self.inputs(&call.inputs, frame.group(rows))?;
        self.after_inputs(command, frame, rows);
        self.leave_by_tail_call(call.procedure, inputs.into_iter(), frame, rows);
        Ok(())
    }

    pub fn leave_by_tail_call(
        &self,
        id: ProcedureId,
        inputs: impl Iterator<Item = Column>,
        frame: &mut Frame,
        rows: Selection,
    ) {
        frame.add_tail(id, self.procedure(id).body.locals, rows, inputs);
        frame.answered += rows.len() as u32;
        frame.depart(rows);
    }

    /// The frame that a tail call leads to, and its rows in the caller's frame. Those killed since are left out.
    fn tail_frame(&self, Tail { mut rows, locals, .. }: Tail, frame: &Frame) -> (Ids, Frame) {
        rows.retain(|&row| self.world.is_alive(frame.agent(row)));
        rows.sort_unstable();
        let rows = Ids::ascending(rows);
        let locals = locals.iter().map(|local| local.pick(rows.all())).collect();
        let mut next = Frame::new(frame.kind, frame.agents.all().at(rows.all()), locals);
        next.askers = frame.group(rows.all()).askers();
        next.streams = frame.streams.as_ref().map(|streams| rows.all().gather(streams));
        (rows, next)
    }

    /// Pauses the rows that made a recursive tail call, or where they cannot pause, loops. The calls are
    /// gathered in the first frame again, so that those who go to one procedure stay one group.
    ///
    /// `has_paused` tells that the rows paused in the pass that their calls end. One by one, they then go straight on
    /// to the next pass, as in a `loop`.
    fn follow_tails(&mut self, span: Span, first: &mut Frame, has_paused: bool) -> Flow {
        let mut goes_straight_on = has_paused && self.machine.turns == Turns::OneByOne;
        while !first.tails.is_empty() {
            let tail = first.tails.remove(0);
            let id = tail.procedure;
            let (rows, mut frame) = self.tail_frame(tail, first);
            let is_endless = self.procedure(id).is_endless && !std::mem::take(&mut goes_straight_on);
            let open_loop = if is_endless { OpenLoop::Endless } else { OpenLoop::Conditional };
            if rows.is_empty() {
                continue;
            } else if self.pauses_in(open_loop, first.kind) {
                let position = Position::at_start_of(id, frame.all());
                self.machine.pauses.paused.push(Paused { rounds: 1, rows, position });
                continue;
            }
            let earlier = self.machine.pauses.count();
            self.start(id, span, &mut frame)?;
            for paused in &mut self.machine.pauses.paused[earlier..] {
                paused.rows = rows.all().at(paused.rows.all());
            }
            let len = first.len();
            first.outputs.scatter(len, rows.all(), frame.outputs);
            if let Some((streams, moved_on)) = first.streams.as_mut().zip(frame.streams) {
                rows.all().scatter(&moved_on, streams);
            }
            for Tail { procedure, rows: mut inner, locals } in frame.tails {
                inner.sort_unstable();
                let inner = Ids::ascending(inner);
                let inputs = locals.iter().map(|local| local.pick(inner.all()));
                first.add_tail(procedure, locals.len() as u16, rows.all().at(inner.all()).all(), inputs);
            }
        }
        Ok(())
    }
}

impl Executor<'_, '_> {
    pub fn resume_call(&mut self, span: Span, position: &mut Position, frame: &mut Frame) -> Flow {
        let id = ProcedureId(position.next_way());
        let mut callee = position.next_frame(frame.kind, frame.agents.clone());
        let earlier = self.machine.pauses.count();
        let has_paused = !position.is_at_start();
        self.in_procedure(id, span, &mut callee, |walker, commands, callee| {
            walker.resume_block(commands, position, callee)
        })?;
        self.follow_tails(span, &mut callee, has_paused)?;
        self.finish_call(earlier, frame, frame.rows());
        Ok(())
    }
}
