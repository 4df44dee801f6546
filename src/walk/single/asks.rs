//! Nodes for commands that set other agents to work. Those who go one by one stay in this walker, and a group
//! is handed over.

use super::handover::Handover;
use super::members::Members;
use super::node::{Builder, Exit, Node, Step, change, or_decline};
use super::routine::{Block, Routine};
use super::steps::{after_inputs, declining};
use super::truths::may_be_number;
use super::turn::Runner;
use crate::program::{Asked, Body, Command, CommandKind, Expr, Pace, Pauses};
use crate::turns::Turns;
use crate::value::{Ids, Selection};
use crate::walk::group::Asker;
use crate::walk::query::ASK_SITE;
use crate::walk::unwind::fail;
use crate::walk::{Access, Executor, Machine, Write};
use crate::words::families::{Place, Suffix};
use crate::world::{Agent, Kind, Variable, World};
use std::sync::Arc;

/// A block that others run, for one who asks or gives birth.
struct Others {
    kind: Kind,
    block: Block<Write>,
    /// The locals that each has for itself.
    locals: usize,
    handover: Box<Handover>,
    /// The declared variable and its value, if the block only sets one of the agents' own.
    only_sets: Option<(Variable, Node<f64>)>,
}

/// A larger group gains more from the group walker's columns than it costs to hand it over.
const SMALL_GROUP: usize = 32;

impl Others {
    /// Each who is still alive runs the block, with its locals from `offset` on.
    #[inline]
    fn run(
        &self,
        slots: &[u32],
        offset: usize,
        asker: Asker,
        world: &mut World,
        machine: &mut Machine,
    ) -> Exit {
        let runner = machine.turn.runner;
        let calls = machine.calls;
        let agent = |slot| Agent { kind: self.kind, slot };
        match calls.with_block(slots.len() * self.locals) {
            Ok(deeper) => machine.calls = deeper,
            Err(message) => {
                return Exit::Unwind(fail(world, agent(slots[0]), message, self.handover.command.span));
            }
        }
        machine.turn.base += offset;
        let mut unwind = machine.check_halt().err();
        for &slot in slots {
            if unwind.is_none() && world.is_alive(agent(slot)) {
                machine.turn.runner = Runner { agent: agent(slot), asker, lent: None };
                if let Exit::Unwind(why) = self.block.run(world, machine) {
                    unwind = Some(why);
                }
            }
        }
        machine.turn.base -= offset;
        machine.turn.runner = runner;
        machine.calls = calls;
        unwind.map_or_else(|| Exit::if_alive(world, machine), Exit::Unwind)
    }

    /// Rule 1 for a block that only sets a number: all work it out, and then all store it.
    fn set_together(&self, slots: &[u32], world: &mut World, machine: &mut Machine) -> Option<()> {
        let (variable, value) = self.only_sets.as_ref().filter(|_| slots.len() <= SMALL_GROUP)?;
        let runner = machine.turn.runner;
        let asker = Asker::of(world, runner.agent);
        let mut numbers = [0.0; SMALL_GROUP];
        let are_numbers = numbers.iter_mut().zip(slots).try_for_each(|(number, &slot)| {
            machine.turn.runner = Runner { agent: Agent { kind: self.kind, slot }, asker, lent: None };
            value(world, machine).map(|value| *number = value)
        });
        machine.turn.runner = runner;
        are_numbers?;
        slots.iter().zip(numbers).for_each(|(&slot, number)| world.set(*variable, slot, number.into()));
        Some(())
    }

    /// `slots` are in order. The asked share the asker's locals, and have theirs above those.
    fn ask(
        &self,
        body: &Arc<Body>,
        is_in_who_order: bool,
        slots: &mut [u32],
        world: &mut World,
        machine: &mut Machine,
    ) -> Exit {
        if slots.is_empty() || body.commands.is_empty() {
            return Exit::Next;
        }
        let could_be_group =
            body.unseen_order.is_some() && Executor { world, machine }.is_worth_a_group(slots.len());
        match slots.len() {
            1 => {}
            _ if body.is_one_by_one && !could_be_group => world.next_order().shuffle(slots),
            _ if is_in_who_order => {}
            _ if !body.is_one_by_one && self.set_together(slots, world, machine).is_some() => {
                return Exit::Next;
            }
            _ => {
                let agents = Ids::ascending(slots.to_vec());
                return self.handover.run(world, machine, |executor, frame| {
                    executor.ask_agents(
                        &self.handover.command,
                        body,
                        self.kind,
                        agents,
                        frame,
                        Selection::one(0),
                    )
                });
            }
        }
        self.run(slots, 0, Asker::of(world, machine.turn.agent()), world, machine)
    }
}

impl Builder<'_> {
    pub fn ask<A: Access>(&mut self, command: &Command, asked: &Asked, body: &Arc<Body>) -> Step<A> {
        let is_observer = self.kind == Kind::Observer;
        let draws = command.draws;
        let kind = asked.kind();
        let body = body.clone();
        // A group that has only one command, and takes turns at that, goes one after another anyway.
        let is_in_who_order = self.program.turns == Turns::ByWho
            && matches!(&body.commands[..], [only] if only.pace[kind] == Pace::InTurns);
        let others = |builder: &mut Self| Others {
            kind,
            block: builder.up_to(body.locals.into(), |builder| {
                builder.run_by(kind, |builder| builder.block(&body.commands))
            }),
            locals: (body.locals - body.given).into(),
            handover: builder.handover(command),
            only_sets: builder.run_by(kind, |builder| builder.only_setting(&body)),
        };
        let prepare = move |world: &mut World| {
            if is_observer {
                world.turtles.compact();
            }
        };
        match asked {
            Asked::Turtle(who) => {
                let who = self.number(who);
                let others = others(self);
                change::<A>(move |mut world, machine| {
                    prepare(world);
                    let who = or_decline!(who.get(world, machine));
                    after_inputs::<Write>(draws, &mut world, machine);
                    others.ask(&body, true, world.turtles.slot_of(who).as_mut_slice(), world, machine)
                })
            }
            Asked::Members(query) if !(is_observer && query.name.place == Place::Anywhere) => {
                let search = self.search(query, ASK_SITE);
                let others = others(self);
                change::<A>(move |mut world, machine| {
                    prepare(world);
                    let mut members: Box<Members> = or_decline!(search.asked(world, machine));
                    after_inputs::<Write>(draws, &mut world, machine);
                    let exit = others.ask(&body, is_in_who_order, members.slots_mut(), world, machine);
                    machine.turn.pool.put_back(members);
                    exit
                })
            }
            Asked::Members(_) | Asked::List(_) | Asked::New { .. } => declining::<A>(),
        }
    }

    fn only_setting(&mut self, body: &Body) -> Option<(Variable, Node<f64>)> {
        let [only @ Command { kind: CommandKind::Set { access, value }, draws: false, .. }] =
            &body.commands[..]
        else {
            return None;
        };
        let variable = access.variable;
        let is_own = access.suffix == Suffix::Own
            && matches!(
                (variable, self.kind),
                (Variable::Turtle(_), Kind::Turtle) | (Variable::Patch(_), Kind::Patch)
            );
        (is_own
            && !variable.is_built_in()
            && only.pace[self.kind] == Pace::Together
            && !value.changes
            && may_be_number(value))
        .then(|| (variable, self.number(value).into_node()))
    }

    pub fn birth<A: Access>(&mut self, command: &Command, body: &Body) -> Step<A> {
        // A child may pause where its parent may not, but for a `while` when all go one by one.
        let mut pauses = body.pauses;
        pauses.own.conditional &= self.program.turns != Turns::OneByOne;
        if (Pauses { asked: Default::default(), ..pauses }) != Pauses::default() {
            return declining::<A>();
        }
        let Routine { block, size } =
            Routine::inlined(self.program, Kind::Turtle, &body.commands, body.locals.into(), self.inlined);
        let child = Others {
            kind: Kind::Turtle,
            block,
            locals: body.locals.into(),
            handover: self.handover(command),
            only_sets: None,
        };
        let offset = self.top;
        self.size = self.size.max(offset + size);
        let given = usize::from(body.given);
        let draws = command.draws;
        change::<A>(move |mut world, machine| {
            or_decline!(world.turtles.check_room(1.0).ok());
            let parent = machine.turn.agent();
            let slot = match parent.kind {
                Kind::Patch => {
                    world.sprout([(parent.slot, machine.turn.stream(world, 0))].into_iter()).all().get(0)
                }
                _ => world.turtles.hatch_one(parent.slot),
            };
            after_inputs::<Write>(draws, &mut world, machine);
            if child.block.0.is_empty() {
                return Exit::Next;
            }
            (0..given).for_each(|local| *machine.turn.at(offset + local) = machine.turn.at(local).clone());
            child.run(&[slot], offset, Asker::of(world, parent), world, machine)
        })
    }

    pub fn grab<A: Access>(&mut self, draws: bool, partner: &Expr, block: &[Command]) -> Step<A> {
        let partner = self.number(partner);
        let block = self.block::<Write>(block);
        change::<A>(move |mut world, machine| {
            let partner = or_decline!(partner.get(world, machine));
            after_inputs::<Write>(draws, &mut world, machine);
            if !world.grab(machine.turn.slot(), partner, machine.pauses.job) {
                return Exit::Next;
            }
            let exit = block.run(world, machine);
            if !matches!(exit, Exit::Unwind(_)) {
                world.let_go(machine.turn.slot(), machine.pauses.job);
            }
            exit
        })
    }
}
