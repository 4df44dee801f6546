//! Nodes for commands that set other agents to work. Those who go one by one stay in this walker, and a group
//! is handed over.

use super::handover::Handover;
use super::inline::has_room;
use super::links::Route;
use super::node::{Builder, Exit, Step, change, or_decline, or_leave};
use super::routine::Block;
use super::steps::declining;
use super::turn::Register;
use super::updates::Updating;
use crate::plan::prefers_turns;
use crate::program::{Asked, Body, Command, Expr, LocalId, Pace, Pauses, Query};
use crate::turns::Turns;
use crate::value::{Ids, Selection};
use crate::walk::machine::CallStack;
use crate::walk::query::ASK_SITE;
use crate::walk::{Access, Executor, Machine, Write};
use crate::words::families::Place;
use crate::world::Backup;
use crate::world::{Agent, Area, Kind, NONE, Set, TURNS_AHEAD, TurtleVariables, World};
use std::sync::Arc;

/// A block that others run, for one who asks or gives birth.
struct Others {
    kind: Kind,
    /// None for a child, which keeps its parent's order.
    turns: Option<Turns>,
    block: Block<Write>,
    /// The locals that each has for itself.
    locals: usize,
    handover: Box<Handover>,
    route: Option<Route>,
    uses: TurtleVariables,
    /// Whether those who go one by one are better off as a group, since their order cannot show.
    prefers_group: bool,
}

/// A larger group gains more from the group walker's columns than it costs to hand it over.
const SMALL_GROUP: usize = 32;

impl Others {
    /// Whether so many can run the block within the limits on calls, by some way. Else it is the group walker's.
    #[inline(always)]
    fn fit(&self, count: usize, machine: &Machine) -> bool {
        has_room(machine.calls.plus(self.calls(count)))
    }

    /// What so many count against those limits.
    #[inline(always)]
    fn calls(&self, count: usize) -> CallStack {
        CallStack { depth: 0, cells: count * self.locals }
    }

    /// Each who is still alive runs the block.
    #[inline(never)]
    fn run(&self, slots: &[u32], world: &mut World, machine: &mut Machine) -> Exit {
        let asker = machine.turn.running;
        let calls = machine.calls;
        // The search has checked the route.
        machine.turn.running.asker = or_decline!(Route::asker(self.route.as_ref(), world, machine));
        asker.save(world);
        machine.calls = calls.plus(self.calls(slots.len()));
        machine.turn.running.is_lent = false;
        let turns = machine.turns;
        machine.turns = self.turns.unwrap_or(turns);
        let exit = match self.kind {
            Kind::Turtle if world.turtles.gains_by_prefetching(slots) => {
                self.take_prefetched_turns(slots, world, machine)
            }
            Kind::Turtle => self.take_turns(Kind::Turtle, slots, world, machine),
            kind => self.take_turns(kind, slots, world, machine),
        };
        machine.turn.running = asker;
        machine.turn.running.load(world);
        machine.calls = calls;
        machine.turns = turns;
        or_leave!(exit);
        Exit::if_alive(world, machine)
    }

    #[inline(never)]
    fn take_prefetched_turns(&self, slots: &[u32], world: &mut World, machine: &mut Machine) -> Exit {
        for slots in slots.chunks(TURNS_AHEAD) {
            world.turtles.prefetch(slots, self.uses);
            or_leave!(self.take_turns(Kind::Turtle, slots, world, machine));
        }
        Exit::Next
    }

    /// It is given the kind, so that turtles get a loop of their own.
    #[inline(always)]
    fn take_turns(&self, kind: Kind, slots: &[u32], world: &mut World, machine: &mut Machine) -> Exit {
        let halt = machine.context.halt;
        for agent in slots.iter().map(|&slot| Agent { kind, slot }) {
            if halt.is_raised() {
                return machine.halted();
            } else if world.is_alive(agent) {
                machine.turn.running.switch_to(agent);
                machine.turn.running.stream = world.stream(agent);
                let exit = self.block.run(world, machine);
                world.set_stream(agent, machine.turn.running.stream);
                if exit == Exit::Unwind {
                    return exit;
                }
            }
        }
        Exit::Next
    }

    /// Rule 1 for a small group in which none can see another act, so that they may as well go in turn. The order
    /// shows after all if someone fails, so then this puts everything back and declines.
    fn run_unseen(
        &self,
        body: &Body,
        slots: &[u32],
        world: &mut World,
        machine: &mut Machine,
    ) -> Option<Exit> {
        let footprint = body.unseen_order.as_ref()?;
        let selection = Selection::List(slots);
        let is_fit = slots.len() <= SMALL_GROUP
            && world.shortcuts.unseen_order
            && body.turns == Turns::ByWho
            // An endless `while` would keep a later one from failing.
            && body.pauses == Pauses::default()
            && Backup::is_whole(world, footprint, selection);
        if !is_fit {
            return None;
        }
        // The asker may be among them.
        machine.turn.running.save(world);
        let backup = Backup::new(world, footprint, self.kind, selection, selection);
        match self.run(slots, world, machine) {
            Exit::Unwind if !machine.context.halt.is_raised() => {
                backup.restore(world);
                machine.turn.running.load(world);
                None
            }
            exit => Some(exit),
        }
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
        let could_be_group = self.prefers_group && Executor { world, machine }.is_worth_a_group(slots.len());
        match slots.len() {
            len if !self.fit(len, machine) => return self.hand_over(body, slots, world, machine),
            1 => {}
            _ if body.is_one_by_one() && !could_be_group => world.next_order().shuffle(slots),
            _ if is_in_who_order => {}
            _ => {
                let exit = self.run_unseen(body, slots, world, machine);
                return exit.unwrap_or_else(|| self.hand_over(body, slots, world, machine));
            }
        }
        self.run(slots, world, machine)
    }

    fn hand_over(&self, body: &Arc<Body>, slots: &[u32], world: &mut World, machine: &mut Machine) -> Exit {
        let agents = Ids::listed(slots.to_vec());
        self.handover.run(world, machine, |executor, frame| {
            executor.ask_agents(&self.handover.command, body, self.kind, agents, frame, Selection::one(0))
        })
    }
}

impl Builder<'_> {
    pub fn ask<A: Access>(&mut self, command: &Command, asked: &Asked, body: &Arc<Body>) -> Step<A> {
        let is_observer = self.kind == Kind::Observer;
        let draws = command.draws;
        let kind = asked.kind();
        let body = body.clone();
        // A group that has only one command, and takes turns at that, goes one after another anyway.
        let is_in_who_order = body.turns == Turns::ByWho
            && matches!(&body.commands[..], [only] if only.pace[kind] == Pace::InTurns);
        let prefers_group = body.unseen_order.is_some() && !prefers_turns(self.program, &body.commands);
        let others = |builder: &mut Self| Others {
            prefers_group,
            kind,
            turns: Some(body.turns),
            block: builder.up_to(builder.nesting.frame + usize::from(body.locals), |builder| {
                builder.run_by(kind, |builder| builder.block(&body.commands))
            }),
            locals: (body.locals - body.given).into(),
            handover: builder.handover(command),
            route: asked.along_links().and_then(|query| builder.route(query)),
            uses: Command::uses_of_all(&body.commands),
        };
        let prepare = move |world: &mut World| {
            if is_observer {
                world.compact();
            }
        };
        match asked {
            Asked::Turtle(who) => {
                let who = self.number(who);
                let others = others(self);
                change::<A>(move |world, machine| {
                    prepare(world);
                    let who = or_decline!(who.get(world, machine));
                    machine.turn.after_inputs(draws);
                    others.ask(&body, true, world.turtles.slot_of(who).as_mut_slice(), world, machine)
                })
            }
            Asked::Members(query) if is_observer && query.name.place == Place::Anywhere => {
                if query.test.is_some() || !body.is_one_by_one() || prefers_group {
                    return declining::<A>();
                }
                let set = query.name.set;
                let others = others(self);
                change::<A>(move |world, machine| {
                    prepare(world);
                    let mut members = machine.turn.pool.take();
                    members.fill(|slots| world.search(set, Area::Everywhere, NONE, slots));
                    if let Set::Turtles(breed) = set {
                        world.turtles.narrow_columns(members.len());
                        if body.moves_unseen {
                            world.turtles.expect_moves(breed, members.len());
                        }
                    }
                    let exit = others.ask(&body, false, members.slots_mut(), world, machine);
                    machine.turn.pool.put_back(members);
                    exit
                })
            }
            Asked::Members(query) => {
                let search = self.search(query, ASK_SITE);
                let others = others(self);
                let updating = self.updating_ask(command, query, &body);
                change::<A>(move |world, machine| {
                    prepare(world);
                    if search.is_too_wide(world) {
                        return Exit::Declined;
                    }
                    if updating.as_ref().and_then(|updating| updating.run_ask(world, machine)).is_some() {
                        machine.turn.after_inputs(draws);
                        return Exit::Next;
                    }
                    let mut members = or_decline!(search.owned(world, machine));
                    machine.turn.after_inputs(draws);
                    let exit = others.ask(&body, is_in_who_order, members.slots_mut(), world, machine);
                    machine.turn.pool.put_back(members);
                    exit
                })
            }
            Asked::Link(inputs) => {
                let inputs = self.pair(inputs);
                let others = others(self);
                change::<A>(move |world, machine| {
                    let [kind, who] = or_decline!(inputs.get(world, machine));
                    let mut made = or_decline!(world.link_to(kind, machine.turn.slot(), who).ok());
                    machine.turn.after_inputs(draws);
                    others.ask(&body, true, made.as_mut_slice(), world, machine)
                })
            }
            Asked::List(_) | Asked::New { .. } | Asked::Rows { .. } => declining::<A>(),
        }
    }

    fn updating_ask(&mut self, command: &Command, query: &Query, body: &Body) -> Option<Updating> {
        let updates = self.planner().updates(command, query, body)?;
        let (search, members) = (self.search(query, ASK_SITE), self.asked_by(query));
        let top = self.nesting.frame + usize::from(body.locals);
        Some(self.up_to(top, |builder| builder.updating(updates, search, members, body.is_one_by_one())))
    }

    pub fn birth<A: Access>(&mut self, command: &Command, body: &Body) -> Step<A> {
        // A child may pause where its parent may not.
        let pauses = body.pauses;
        if pauses.waits || pauses.own.endless {
            return declining::<A>();
        }
        let own = Register(self.top);
        let parents = self.register(LocalId(0));
        let block = self.in_frame(body, CallStack::default(), |builder| {
            builder.run_by(Kind::Turtle, |builder| builder.block(&body.commands))
        });
        let child = Others {
            kind: Kind::Turtle,
            turns: None,
            block,
            locals: body.locals.into(),
            handover: self.handover(command),
            route: None,
            uses: TurtleVariables::default(),
            prefers_group: false,
        };
        let given = usize::from(body.given);
        let draws = command.draws;
        change::<A>(move |world, machine| {
            let may_pause = pauses.own.conditional && machine.turns != Turns::OneByOne;
            if may_pause || !(world.turtles.has_room(1) && child.fit(1, machine)) {
                return Exit::Declined;
            }
            let parent = machine.turn.agent();
            let slot = match parent.kind {
                Kind::Patch => world.sprout([(parent.slot, machine.turn.stream(0))].into_iter()).all().get(0),
                _ => world.turtles.hatch_one(parent.slot),
            };
            machine.turn.after_inputs(draws);
            if child.block.0.is_empty() {
                return Exit::Next;
            }
            for local in 0..given {
                let copy = machine.turn.local(Register(parents.0 + local)).clone();
                *machine.turn.local_mut(Register(own.0 + local)) = copy;
            }
            child.run(&[slot], world, machine)
        })
    }

    pub fn grab<A: Access>(&mut self, draws: bool, partner: &Expr, block: &[Command]) -> Step<A> {
        let partner = self.number(partner);
        let block = self.block::<Write>(block);
        change::<A>(move |world, machine| {
            let partner = or_decline!(partner.get(world, machine));
            machine.turn.after_inputs(draws);
            if !world.grab(machine.turn.slot(), partner, machine.pauses.job) {
                return Exit::Next;
            }
            let exit = block.run(world, machine);
            if exit != Exit::Unwind {
                world.let_go(machine.turn.slot(), machine.pauses.job);
            }
            exit
        })
    }
}
