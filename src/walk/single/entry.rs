//! From the group walker to the single walker: some rows of a frame each take a turn.

use super::datum::{Datum, Typed};
use super::inline::Inlining;
use super::node::Exit;
use super::routine::{Routine, Variant, Variants};
use super::turn::Register;
use crate::program::{Asked, Command, CommandKind, Expr, ExprKind, LocalId, Query};
use crate::value::{Column, Selection};
use crate::walk::group::{Frame, Task};
use crate::walk::query::Variables;
use crate::walk::{Access, Flow, Unwind, Walker};
use crate::world::{Kind, TURNS_AHEAD, TurtleVariables};
use std::collections::BTreeSet;

/// What is kept with a task once it has run.
struct Prepared {
    variants: Variants,
    /// The frame's locals that a turn needs, and those that it has to give back.
    loaded: Vec<LocalId>,
    stored: Vec<LocalId>,
    uses: TurtleVariables,
}

#[derive(Default)]
struct Mentions {
    read: BTreeSet<LocalId>,
    set: BTreeSet<LocalId>,
}

impl Mentions {
    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Local(local) => _ = self.read.insert(*local),
            ExprKind::Query(query) => self.query(query),
            _ => {}
        }
        expr.kind.inputs().iter().for_each(|input| self.expr(input));
    }

    fn query(&mut self, query: &Query) {
        self.read.extend(&query.captures);
    }

    fn block(&mut self, commands: &[Command]) {
        for command in commands {
            command.kind.inputs().for_each(|input| self.expr(input));
            command.kind.blocks().iter().for_each(|block| self.block(block));
            match &command.kind {
                CommandKind::SetLocal { local, .. } => _ = self.set.insert(*local),
                CommandKind::Ask { asked, body } => {
                    if let Asked::Members(query) = asked {
                        self.query(query);
                    }
                    self.block(&body.commands);
                }
                // What a child sets is its own copy.
                CommandKind::Birth(body) => {
                    let mut child = Mentions::default();
                    child.block(&body.commands);
                    self.read.extend(child.read.union(&child.set));
                }
                _ => {}
            }
        }
    }
}

impl Prepared {
    fn new(task: Task) -> Prepared {
        let mut mentions = Mentions::default();
        mentions.block(task.commands);
        let is_in_sight = |local: &&LocalId| local.0 < task.in_sight;
        let loaded = mentions.read.union(&mentions.set).filter(is_in_sight).copied().collect();
        let stored = match task.commands {
            [Command { kind: CommandKind::SetLocal { local, .. }, .. }] if !task.is_block => vec![*local],
            _ => mentions.set.iter().filter(is_in_sight).copied().collect(),
        };
        Prepared { variants: Variants::default(), loaded, stored, uses: Command::uses_of_all(task.commands) }
    }
}

impl<A: Access> Walker<'_, '_, A> {
    /// Gives a turn to each row in `order` that is still there when it comes. Nothing in the task can pause.
    pub fn singly(&mut self, task: Task, order: Selection, frame: &mut Frame) -> Flow {
        let program = self.machine.context.program;
        let prepared = task.memo.get_or_init(|| Prepared::new(task));
        let variant =
            Variant { kind: frame.kind, inlining: Inlining::of(self.machine, frame.streams.is_some()) };
        let build = || Routine::new(program, variant, task.commands, task.is_block, frame.locals.len());
        let routine = prepared.variants.get_or_build(variant, build);

        // The group walker does not tell what it changes.
        if !self.machine.memory.is_trusted {
            self.machine.memory.changed = Variables::ALL;
        }
        let turn = &mut self.machine.turn;
        let running = turn.running;
        let base = std::mem::replace(&mut turn.base, turn.floor);
        turn.reserve(routine.size);
        let deaths = self.world.deaths();
        let result = match (self.executor().is_some(), order) {
            (true, Selection::List(rows))
                if frame.kind == Kind::Turtle && self.world.turtles.gains_by_prefetching(rows) =>
            {
                rows.chunks(TURNS_AHEAD).map(Selection::List).try_for_each(|rows| {
                    let slots: Vec<u32> = rows.iter().map(|row| frame.agent(row).slot).collect();
                    self.world.turtles.prefetch(&slots, prepared.uses);
                    self.turns(routine, prepared, rows, frame, deaths)
                })
            }
            (true, _) => self.turns(routine, prepared, order, frame, deaths),
            (false, _) => order.iter().try_for_each(|row| {
                let quickly = |walker: &mut Self, frame: &mut Frame| {
                    walker.turns(routine, prepared, Selection::one(row), frame, deaths)
                };
                self.quickly_or_again(frame, quickly, |walker, frame| walker.plain_turn(task, frame, row))
            }),
        };
        self.machine.turn.running = running;
        self.machine.turn.base = base;
        result
    }

    /// All in `order` were alive when the world's count of deaths was `deaths`.
    #[inline(never)]
    fn turns(
        &mut self,
        routine: &Routine<A>,
        prepared: &Prepared,
        order: Selection,
        frame: &mut Frame,
        deaths: u64,
    ) -> Flow {
        // Most turns need nothing of the frame but their agent.
        let is_bare = prepared.loaded.is_empty()
            && prepared.stored.is_empty()
            && frame.askers.is_none()
            && frame.streams.is_none();
        self.load(prepared, frame, order.get(0));
        for row in order.iter() {
            self.machine.check_halt()?;
            let agent = frame.agent(row);
            if self.world.deaths() != deaths && !self.world.is_alive(agent) {
                continue;
            }
            if !is_bare {
                self.load(prepared, frame, row);
            }
            self.machine.turn.running.switch_to(agent);
            self.machine.turn.running.load(&self.world);
            let exit = routine.block.run(A::reborrow(&mut self.world), self.machine);
            if let Some(world) = A::writable(&mut self.world) {
                self.machine.turn.running.save(world);
            }
            if !(is_bare && matches!(exit, Exit::Next | Exit::Died)) {
                self.leave(exit, prepared, frame, row)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn load(&mut self, prepared: &Prepared, frame: &Frame, row: u32) {
        let turn = &mut self.machine.turn;
        turn.running.asker = frame.asker(row);
        turn.running.is_lent = frame.streams.is_some();
        if let Some(streams) = &frame.streams {
            turn.running.stream = streams[row as usize];
        }
        for &local in &prepared.loaded {
            Datum::in_row(&frame.locals[local.index()], row as usize)
                .store(turn.local_mut(Register(local.index())));
        }
    }

    /// Leaves in the frame what the group walker would have.
    fn leave(&mut self, exit: Exit, prepared: &Prepared, frame: &mut Frame, row: u32) -> Flow {
        let rows = Selection::one(row);
        let world = &*self.world;
        let turn = &self.machine.turn;
        let value = |datum: &Datum| datum.clone().into_value(world);
        match exit {
            Exit::Declined => return Err(Unwind::Declined.into()),
            Exit::Unwind => return Err(self.machine.turn.take_unwind()),
            Exit::Output => frame.answer(rows, Column::One(value(&turn.result))),
            Exit::TailCall => {
                let inputs =
                    &turn.stack[turn.base..][..self.machine.context.program[turn.callee].body.given.into()];
                self.leave_by_tail_call(
                    turn.callee,
                    inputs.iter().map(|input| Column::One(value(input))),
                    frame,
                    rows,
                );
            }
            Exit::Next | Exit::Stopped | Exit::Died => {
                prepared.stored.iter().for_each(|&local| {
                    frame.set_local(local, row, value(turn.local(Register(local.index()))))
                });
                if matches!(exit, Exit::Stopped) {
                    frame.depart(rows);
                }
            }
        }
        if let Some(streams) = &mut frame.streams {
            streams[row as usize] = turn.running.stream;
        }
        Ok(())
    }
}
