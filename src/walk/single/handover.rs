//! From the single walker to the group walker: for errors, and for work that many agents do together.

use super::datum::{Datum, Typed};
use super::inline::Nesting;
use super::node::{Builder, Exit, Node, node};
use super::turn::Register;
use crate::diagnostic::Span;
use crate::program::{Command, Expr, ProcedureId};
use crate::value::{Column, Ids, Selection};
use crate::walk::group::Frame;
use crate::walk::query::Variables;
use crate::walk::{Access, Evaluator, Executor, Flow, Machine, Unwind};
use crate::world::World;

/// Does some work with the running agent as a frame of one row, which has its first `top` locals.
#[inline]
fn in_frame<T>(
    mut frame: Frame,
    top: usize,
    machine: &mut Machine,
    work: impl FnOnce(&mut Machine, &mut Frame) -> T,
) -> (T, Frame) {
    let floor = std::mem::replace(&mut machine.turn.floor, machine.turn.base + top);
    // Nothing that the single walker runs can pause, or it would not have been given it.
    let could_pause = std::mem::replace(&mut machine.pauses.is_allowed, false);
    let result = work(machine, &mut frame);
    machine.pauses.is_allowed = could_pause;
    machine.turn.floor = floor;
    (result, frame)
}

fn frame_of_one(world: &World, machine: &Machine, top: usize) -> Frame {
    let turn = &machine.turn;
    let locals =
        turn.stack[turn.base..][..top].iter().map(|local| Column::One(local.clone().into_value(world)));
    let mut frame = Frame::new(turn.agent().kind, Ids::one(turn.slot()), locals.collect());
    frame.askers = (frame.kind != crate::world::Kind::Observer).then(|| Box::new(turn.running.asker.into()));
    frame.streams = turn.running.is_lent.then(|| vec![turn.running.stream]);
    frame
}

/// A command as the group walker can run it in place of its step.
pub struct Handover {
    pub command: Command,
    /// The locals that are in use there.
    top: usize,
    nesting: Nesting,
    /// The inlined calls that lie between it and the block that holds its step, from the innermost.
    pub calls: Vec<(ProcedureId, Span)>,
}

impl Handover {
    /// Runs the command if its step has declined, and gives a halt its place. Code that only reads the world
    /// has changed nothing, so there the whole is left to be done again.
    #[inline(never)]
    pub fn settle<A: Access>(&self, exit: Exit, mut world: A::World<'_>, machine: &mut Machine) -> Exit {
        let exit = match (exit, A::writable(&mut world)) {
            (Exit::Declined, Some(world)) => self.run(world, machine, |executor, frame| {
                executor.execute(&self.command, frame, Selection::one(0))
            }),
            (exit, _) => exit,
        };
        if exit != Exit::Unwind {
            return exit;
        }
        let program = machine.context.program;
        let unwind = machine.turn.take_unwind().in_command(&world, machine.turn.agent(), self.command.span);
        machine
            .turn
            .unwind(self.calls.iter().fold(unwind, |unwind, &(id, span)| unwind.in_call(&program[id], span)))
    }

    /// Has the group walker do some of the command's work, and takes back what that leaves in the frame.
    pub fn run(
        &self,
        world: &mut World,
        machine: &mut Machine,
        work: impl FnOnce(&mut Executor, &mut Frame) -> Flow,
    ) -> Exit {
        self.nesting.enter(machine, |machine| self.run_in_frame(world, machine, work))
    }

    fn run_in_frame(
        &self,
        world: &mut World,
        machine: &mut Machine,
        work: impl FnOnce(&mut Executor, &mut Frame) -> Flow,
    ) -> Exit {
        machine.turn.running.save(world);
        let frame = frame_of_one(world, machine, self.top);
        let (result, mut frame) = in_frame(frame, self.top, machine, |machine, frame| {
            work(&mut Executor { world, machine }, frame)
        });
        machine.memory.changed = Variables::ALL;
        let turn = &mut machine.turn;
        let tail = frame.tails.pop();
        let locals = tail.as_ref().map_or(&frame.locals, |tail| &tail.locals);
        turn.reserve(locals.len());
        locals
            .iter()
            .enumerate()
            .for_each(|(index, local)| *turn.local_mut(Register(index)) = Datum::in_row(local, 0));
        turn.running.stream = frame.streams.map_or_else(|| world.stream(turn.agent()), |streams| streams[0]);
        match (result, tail) {
            (Err(unwind), _) if matches!(*unwind, Unwind::Died) => Exit::Died,
            (Err(unwind), _) => turn.unwind(unwind),
            (Ok(()), Some(tail)) => {
                turn.callee = tail.procedure;
                Exit::TailCall
            }
            _ if frame.answered > 0 => {
                turn.result = Datum::in_row(&frame.outputs, 0);
                Exit::Output
            }
            _ if frame.departures > 0 => Exit::Stopped,
            _ => Exit::if_alive(world, machine),
        }
    }
}

impl Builder<'_> {
    pub fn handover(&self, command: &Command) -> Box<Handover> {
        let nesting = self.nesting;
        Box::new(Handover {
            command: command.clone(),
            top: self.top - nesting.frame,
            nesting,
            calls: Vec::new(),
        })
    }

    /// An expression that the group walker works out, since it goes over many members.
    pub fn by_group(&self, expr: &Expr) -> Node<Datum> {
        let expr = expr.clone();
        let nesting = self.nesting;
        let top = self.top - nesting.frame;
        node(move |world, machine| {
            let was_trusted = std::mem::replace(&mut machine.memory.is_trusted, true);
            let (column, _) = nesting.enter(machine, |machine| {
                let mut frame = frame_of_one(world, machine, top);
                // The world's copy of the agent's own is stale.
                frame.streams = Some(vec![machine.turn.running.stream]);
                in_frame(frame, top, machine, |machine, frame| {
                    Evaluator { world, machine }.speculate(|evaluator| evaluator.column(&expr, frame.all()))
                })
            });
            machine.memory.is_trusted = was_trusted;
            Some(Datum::in_row(&column.ok()??, 0))
        })
    }
}
