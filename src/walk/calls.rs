//! Calling procedures. A call makes a compact frame for just the rows that call.

use super::frame::{Locals, unset};
use super::pauses::{AT_START, Paused, Position, Saved};
use super::{Flow, Frame, Unwind, Walker, has_room, with_room};
use crate::diagnostic::{Message, Span};
use crate::limits::{CALL_CELLS, CALL_DEPTH, spelled};
use crate::program::{Call, Command, Expr, Procedure};
use crate::value::{Column, Ids, Selection, Short};
use crate::world::Kind;

/// Calls that an error lists, from the innermost.
const CALLS_SHOWN: usize = 8;

/// The rows of a frame that have made a recursive tail call to one procedure.
pub struct Tail {
    procedure: usize,
    rows: Vec<u32>,
    /// The callee's locals, with a row for every row of the caller's frame.
    locals: Locals,
}

impl<'a> Walker<'a> {
    #[inline(always)]
    fn procedure(&self, number: usize) -> &'a Procedure {
        &self.context.program.procedures[number]
    }

    /// A frame for a call, with its inputs as the first locals.
    fn callee_frame(&mut self, call: &Call, frame: &Frame, rows: Selection) -> Flow<Frame> {
        let procedure = self.procedure(call.procedure);
        let mut locals = unset(procedure.body.slots);
        for (local, input) in locals.iter_mut().zip(&call.inputs) {
            *local = self.column(input, frame, rows)?;
        }
        let mut callee = Frame::new(frame.kind, frame.agents.all().at(rows), locals);
        callee.askers = procedure.uses_asker.then(|| frame.askers_of(rows)).flatten();
        Ok(callee)
    }

    fn lend_streams(&self, callee: &mut Frame, frame: &Frame, rows: Selection, site: u32) {
        callee.streams = Some(
            frame.streams_of(self.world(), rows, site).into_iter().map(|stream| stream.branch(0)).collect(),
        );
    }

    #[inline(always)]
    fn run_reporter(&mut self, expr: &Expr, call: &Call, callee: &mut Frame) -> Flow {
        let could_pause = std::mem::replace(&mut self.may_pause, false);
        let result = self.run_procedure(call.procedure, expr.span, callee, None);
        self.may_pause = could_pause;
        result
    }

    pub fn call_reporter(
        &mut self,
        expr: &Expr,
        call: &Call,
        frame: &Frame,
        rows: Selection,
    ) -> Flow<Column> {
        let mut callee = self.callee_frame(call, frame, rows)?;
        if self.procedure(call.procedure).draws {
            self.lend_streams(&mut callee, frame, rows, expr.site);
        }
        self.run_reporter(expr, call, &mut callee).map(|()| callee.outputs)
    }

    /// Setting up and dropping a frame would be half the cost of a small reporter, so frames are used again.
    #[inline(never)]
    pub fn call_alone(&mut self, expr: &Expr, call: &Call, frame: &Frame, row: u32) -> Short {
        let procedure = self.procedure(call.procedure);
        let mut callee = self.spare_frames.pop().unwrap_or_else(|| Box::new(Frame::observer(0)));
        callee.reuse_for(frame.agent(row), procedure.body.slots);
        for (local, input) in callee.locals.iter_mut().zip(&call.inputs) {
            let value = self.short(input, frame, row);
            match value.number() {
                Some(number) => local.set_number(1, 0, number),
                None => match self.lengthen(value) {
                    Ok(value) => *local = Column::One(value),
                    failure => return self.shorten(failure),
                },
            }
        }
        if procedure.uses_asker {
            callee.askers = frame.askers_of(Selection::one(row));
        }
        if procedure.draws {
            self.lend_streams(&mut callee, frame, Selection::one(row), expr.site);
        }
        let short = match self.run_reporter(expr, call, &mut callee) {
            Ok(()) if let Some(number) = callee.outputs.number(0) => number.into(),
            Ok(()) => self.shorten(Ok(std::mem::take(&mut callee.outputs).get(0))),
            Err(stop) => return self.shorten(Err(stop)),
        };
        self.spare_frames.push(callee);
        short
    }

    pub fn call_command(
        &mut self,
        command: &Command,
        call: &Call,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let mut callee = self.callee_frame(call, frame, rows)?;
        self.after_inputs(command, frame, rows);
        if frame.streams.is_some() && self.procedure(call.procedure).draws {
            self.lend_streams(&mut callee, frame, rows, 0);
            self.advance_streams(frame, rows);
        }
        self.run_command_procedure(call.procedure, command.span, &mut callee, None, frame, rows)
    }

    pub fn resume_call(&mut self, span: Span, position: &mut Position, frame: &mut Frame) -> Flow {
        let (procedure, rows) = (position.next_step(), frame.rows());
        let mut callee = position.next_frame(frame.kind, frame.agents.clone());
        self.run_command_procedure(procedure, span, &mut callee, Some(position), frame, rows)
    }

    /// Those that pause in the callee leave the caller's group too.
    fn run_command_procedure(
        &mut self,
        number: usize,
        span: Span,
        callee: &mut Frame,
        from: Option<&mut Position>,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let mark = self.paused.len();
        self.run_procedure(number, span, callee, from)?;
        for paused in &mut self.paused[mark..] {
            paused.rows = rows.at(paused.rows.all());
            frame.depart(paused.rows.all());
        }
        Ok(())
    }

    #[inline(always)]
    fn run_procedure(
        &mut self,
        number: usize,
        span: Span,
        callee: &mut Frame,
        from: Option<&mut Position>,
    ) -> Flow {
        self.run_body(number, span, callee, from)?;
        if callee.tails.is_empty() { Ok(()) } else { self.follow_tails(span, callee) }
    }

    #[inline(always)]
    fn run_body(
        &mut self,
        number: usize,
        span: Span,
        callee: &mut Frame,
        from: Option<&mut Position>,
    ) -> Flow {
        let (procedure, mark) = (self.procedure(number), self.paused.len());
        let cells = callee.len() * (usize::from(procedure.body.slots) + 1);
        if self.depth == CALL_DEPTH || self.cells + cells > CALL_CELLS {
            return Err(self.too_deep(span, callee));
        }
        self.check_halt()?;
        (self.depth, self.cells) = (self.depth + 1, self.cells + cells);
        let result = match from {
            None if callee.len() == 1 && has_room() => self.run_alone(&procedure.body.commands, 0, callee, 0),
            None => with_room(|| self.run_block(&procedure.body.commands, callee, callee.rows())),
            Some(position) => with_room(|| self.resume_block(&procedure.body.commands, position, callee)),
        };
        (self.depth, self.cells) = (self.depth - 1, self.cells - cells);
        result.map_err(|stop| in_call(stop, procedure, span))?;
        if procedure.reports {
            return self.check_answers(procedure, span, callee);
        }
        for paused in &mut self.paused[mark..] {
            paused.position.frames.push(Saved::new(callee, paused.rows.all()));
            paused.position.steps.push(number as u32);
        }
        Ok(())
    }

    #[inline(always)]
    fn check_answers(&self, procedure: &Procedure, span: Span, callee: &Frame) -> Flow {
        if callee.kind == Kind::Turtle && !self.world().turtles.is_alive(callee.agent(0).slot) {
            return Err(Unwind::Died.into());
        }
        if callee.answered as usize == callee.len() {
            Ok(())
        } else {
            Err(self.no_answer(procedure, span, callee))
        }
    }

    #[cold]
    fn no_answer(&self, procedure: &Procedure, span: Span, callee: &Frame) -> Box<Unwind> {
        let row = callee.rows().iter().find(|&row| callee.is_present(self.world(), row)).unwrap_or(0);
        let message = Message::new(format!("`{}` came to its end without `output`", procedure.name))
            .hint("every way through a reporter must end in `output`");
        self.fail(message, span, callee, row)
    }

    #[cold]
    pub fn too_deep(&self, span: Span, callee: &Frame) -> Box<Unwind> {
        let message = match self.depth {
            CALL_DEPTH => format!("calls may lie at most {} deep inside each other", spelled(CALL_DEPTH)),
            _ => format!(
                "the locals of unfinished calls may hold at most {} values, counted for each agent",
                spelled(CALL_CELLS)
            ),
        };
        self.fail(
            Message::new(message).hint("does this procedure call itself with no test that stops it?"),
            span,
            callee,
            0,
        )
    }

    pub fn tail_call(&mut self, command: &Command, call: &Call, frame: &mut Frame, rows: Selection) -> Flow {
        let inputs = self.columns(&call.inputs, frame, rows)?;
        self.after_inputs(command, frame, rows);
        self.add_tail(frame, call.procedure, rows, inputs.into_iter());
        frame.answered += rows.len() as u32;
        frame.depart(rows);
        Ok(())
    }

    fn add_tail(
        &self,
        frame: &mut Frame,
        procedure: usize,
        rows: Selection,
        inputs: impl Iterator<Item = Column>,
    ) {
        let (len, place) = (
            frame.len(),
            frame.tails.iter().position(|tail| tail.procedure == procedure).unwrap_or(frame.tails.len()),
        );
        if place == frame.tails.len() {
            frame.tails.push(Tail {
                procedure,
                rows: Vec::new(),
                locals: unset(self.procedure(procedure).body.slots),
            });
        }
        let tail = &mut frame.tails[place];
        tail.rows.extend(rows.iter());
        tail.locals.iter_mut().zip(inputs).for_each(|(local, input)| local.scatter(len, rows, input));
    }

    /// The frame that a tail call leads to, and its rows in the caller's frame. Those killed since are left out.
    fn tail_frame(&self, Tail { mut rows, locals, .. }: Tail, frame: &Frame) -> (Ids, Frame) {
        rows.retain(|&row| {
            frame.kind != Kind::Turtle || self.world().turtles.is_alive(frame.agent(row).slot)
        });
        rows.sort_unstable();
        let rows = Ids::ascending(rows);
        let mut next = Frame::new(
            frame.kind,
            frame.agents.all().at(rows.all()),
            locals.iter().map(|local| local.pick(rows.all())).collect(),
        );
        next.askers = frame.askers_of(rows.all());
        next.streams = frame.streams.as_ref().map(|streams| rows.all().gather(streams));
        (rows, next)
    }

    /// Pauses the rows that made a recursive tail call, or where they cannot pause, loops. The calls are
    /// gathered in the first frame again, so that those who go to one procedure stay one group.
    #[inline(never)]
    fn follow_tails(&mut self, span: Span, first: &mut Frame) -> Flow {
        while !first.tails.is_empty() {
            let tail = first.tails.remove(0);
            let (procedure, (rows, mut frame)) = (tail.procedure, self.tail_frame(tail, first));
            if rows.is_empty() {
                continue;
            } else if self.loops_pause(first) {
                let position = Position {
                    steps: vec![AT_START, procedure as u32],
                    frames: vec![Saved::new(&frame, frame.rows())],
                };
                self.paused.push(Paused { rounds: 1, rows, position });
                continue;
            }
            let (mark, len) = (self.paused.len(), first.len());
            self.run_body(procedure, span, &mut frame, None)?;
            self.paused[mark..].iter_mut().for_each(|paused| paused.rows = rows.all().at(paused.rows.all()));
            first.outputs.scatter(len, rows.all(), std::mem::take(&mut frame.outputs));
            if let Some((streams, moved_on)) = first.streams.as_mut().zip(frame.streams) {
                rows.all().scatter(&moved_on, streams);
            }
            for Tail { procedure, rows: mut inner, locals } in frame.tails {
                inner.sort_unstable();
                let inner = Ids::ascending(inner);
                self.add_tail(
                    first,
                    procedure,
                    rows.all().at(inner.all()).all(),
                    locals.iter().map(|local| local.pick(inner.all())),
                );
            }
        }
        Ok(())
    }
}

#[cold]
fn in_call(mut stop: Box<Unwind>, procedure: &Procedure, span: Span) -> Box<Unwind> {
    if let Unwind::Error { error, .. } = &mut *stop {
        // The call of `setup` or `go` that a run makes by itself has the place of the procedure's name.
        let note = if span == procedure.name_span {
            (format!("in `{}`", procedure.name), None)
        } else {
            (format!("in `{}`, called", procedure.name), Some(span))
        };
        match error.notes.len() {
            _ if error.notes.last() == Some(&note) => {}
            ..=CALLS_SHOWN => error.notes.push(note),
            shown if shown == CALLS_SHOWN + 1 => {
                error.notes.push(("and in more calls before those".into(), None))
            }
            _ => {}
        }
    }
    stop
}
