//! Nodes for commands.

use super::blocks::AsMembers;
use super::datum::{Datum, Typed};
use super::handover::Handover;
use super::hoist::{Hoisted, hoist};
use super::inline::Inlining;
use super::node::{Builder, Exit, Step, Type, change, or_decline, or_leave, step};
use super::numbers::{Number, by_shape};
use super::routine::{Block, Statement};
use super::truths::TestUser;
use super::updates::Updating;
use super::values::{name, values};
use crate::plan::substituted;
use crate::program::{Command, CommandKind, Counting, Expr, ExprKind, Kinds, LocalId};
use crate::value::Value;
use crate::walk::query::Variables;
use crate::walk::unwind::fail;
use crate::walk::{Access, Machine};
use crate::words::{Action, Actor, Effect, State, Tag, Word};
use crate::world::{Agent, Kind, NONE, World};
use smallvec::SmallVec;

/// A command that works out one input and then acts with it.
#[inline(always)]
pub fn acting<A: Access, T>(
    draws: bool,
    input: impl Fn(&World, &mut Machine) -> Option<T> + Send + Sync + 'static,
    act: impl Fn(&mut World, Agent, T) + Send + Sync + 'static,
) -> Step<A> {
    change::<A>(move |world, machine| {
        let input = or_decline!(input(world, machine));
        machine.turn.after_inputs(draws);
        act(world, machine.turn.agent(), input);
        Exit::Next
    })
}

/// An `if`, but for its test.
struct Branch<A: Access> {
    draws: bool,
    /// The test's result that leads to `block`.
    when: bool,
    block: Block<A>,
    other: Block<A>,
}

impl<A: Access> TestUser for Branch<A> {
    type Built = Step<A>;

    fn build(self, test: impl Fn(&World, &mut Machine) -> Option<bool> + Send + Sync + 'static) -> Step<A> {
        step::<A>(move |world, machine| {
            let passes = or_decline!(test(&world, machine));
            machine.turn.after_inputs(self.draws);
            // A test is often a coin toss, and a wrong guess should show before anything is loaded.
            if passes == self.when {
                self.block.run_apart(world, machine)
            } else if self.other.0.is_empty() {
                Exit::Next
            } else {
                std::hint::cold_path();
                self.other.run_apart(world, machine)
            }
        })
    }
}

/// A step that shows a profiler that it is running.
fn profiled<A: Access>(inner: Step<A>, handover: Box<Handover>) -> Step<A> {
    step::<A>(move |mut world, machine| {
        let outer = machine.context.point_at(handover.command.span);
        let exit = inner(A::reborrow(&mut world), machine);
        let exit = handover.settle::<A>(exit, world, machine);
        machine.context.point_back(outer);
        exit
    })
}

impl Builder<'_> {
    pub fn block<A: Access>(&mut self, commands: &[Command]) -> Block<A> {
        self.statements(substituted(self.program, commands, 0, false).as_deref().unwrap_or(commands))
    }

    /// For commands that may be only a part of their block.
    pub fn statements<A: Access>(&mut self, commands: &[Command]) -> Block<A> {
        Block(commands.iter().flat_map(|command| self.steps::<A>(command).0).collect())
    }

    /// What stands for one command.
    fn steps<A: Access>(&mut self, command: &Command) -> Block<A> {
        let frame = self.nesting.frame;
        let step = if command.kind.inputs().any(|input| input.changes) && !is_hoisted_call(command) {
            if let Some(Hoisted { commands, top }) = hoist(command, self.top - frame) {
                return self.up_to(frame + top, |builder| builder.statements(&commands));
            }
            declining::<A>()
        } else if let CommandKind::Call(call) = &command.kind
            && let Some(inlined) = self.inline_command(command, call)
        {
            return inlined;
        } else {
            self.step::<A>(command)
        };
        let step =
            if self.inlining == Inlining::None { profiled::<A>(step, self.handover(command)) } else { step };
        self.alone(step, command)
    }

    /// A block of one step.
    pub fn alone<A: Access>(&self, step: Step<A>, command: &Command) -> Block<A> {
        let changes = Variables::changed_by(command, self.kind);
        Block(vec![Statement { step, changes, handover: self.handover(command) }])
    }

    fn step<A: Access>(&mut self, command: &Command) -> Step<A> {
        let draws = command.draws;
        match &command.kind {
            CommandKind::SetLocal {
                local,
                value: expr @ Expr { kind: ExprKind::Call(call), changes: true, .. },
            } => self.changing_reporter::<A>(*local, expr, call),
            &CommandKind::SetLocal { local, ref value } => {
                let local = self.register(local);
                self.keep::<A>(draws, value, move |turn| turn.local_mut(local), Exit::Next)
            }
            CommandKind::Output(value) => self.keep::<A>(draws, value, |turn| &mut turn.result, Exit::Output),
            CommandKind::Ignore(value) => {
                let value = self.datum(value);
                step::<A>(move |world, machine| {
                    or_decline!(value(&world, machine));
                    machine.turn.after_inputs(draws);
                    Exit::Next
                })
            }
            CommandKind::Set { access, value } => self.set::<A>(draws, access, value),
            CommandKind::Act { word, action, inputs } => self.act::<A>(command, word, *action, inputs),
            CommandKind::If { test, blocks, .. } => self.branch::<A>(draws, test, blocks),
            CommandKind::Case { value, choices, blocks, .. } => self.case::<A>(draws, value, choices, blocks),
            CommandKind::Count { counting, input, block, .. } => {
                self.counted::<A>(draws, *counting, input, block)
            }
            CommandKind::Loop { test, block } => self.open_loop::<A>(draws, test.as_ref(), block),
            CommandKind::OneByOne(block, _) => {
                let block = self.block::<A>(block);
                step::<A>(move |world, machine| {
                    machine.turn.after_inputs(draws);
                    block.run(world, machine)
                })
            }
            CommandKind::Call(call) => self.call::<A>(command, call),
            CommandKind::TailCall(call) => self.tail_call::<A>(command, call),
            CommandKind::Stop if self.kind == Kind::Observer => {
                let inlined = self.nesting.calls.depth;
                step::<A>(move |_, machine| {
                    machine.pauses.note_stop(machine.calls.depth + inlined);
                    Exit::Stopped
                })
            }
            CommandKind::Stop => step::<A>(|_, _| Exit::Stopped),
            CommandKind::Ask { asked, body } => self.ask::<A>(command, asked, body),
            CommandKind::Birth(body) => self.birth::<A>(command, body),
            CommandKind::Grab { partner, block } => self.grab::<A>(draws, partner, block),
            CommandKind::StopAll | CommandKind::Wait(_) | CommandKind::WaitUntil(_) => declining::<A>(),
        }
    }

    fn act<A: Access>(
        &mut self,
        command: &Command,
        word: &'static Word,
        action: Action,
        inputs: &[Expr],
    ) -> Step<A> {
        let draws = command.draws;
        match (action, word.tag, inputs) {
            (_, Some(Tag::MoveTo), [patch])
                if Type::of(patch) == Type::Patch
                    || patch.value_type.kinds().without(Kinds::NOBODY) == Kinds::PATCH =>
            {
                self.move_to::<A>(draws, patch)
            }
            (_, Some(Tag::LeapTo), [patch]) => {
                acting::<A, u32>(draws, self.patch(patch), |world, agent, patch| {
                    world.leap_to(agent.slot, patch)
                })
            }
            (Action::Together { one, .. }, Some(Tag::Die), _) => change::<A>(move |world, machine| {
                one(world, machine.turn.agent(), &[0.0; 4]);
                Exit::Died
            }),
            (Action::Together { one, .. }, ..) if word.takes_way() => self.steer::<A>(draws, one, inputs),
            (Action::Together { one, .. }, _, [target]) if word.takes_target() => {
                acting::<A, _>(draws, self.target(target), move |world, agent, [x, y, z]| {
                    one(world, agent, &[x, y, z, 0.0])
                })
            }
            (Action::Together { one, .. }, _, [input]) => {
                by_shape!(self.number(input), |input| {
                    acting::<A, f64>(draws, input, move |world, agent, input| {
                        one(world, agent, &[input, 0.0, 0.0, 0.0])
                    })
                })
            }
            (Action::Together { one, .. }, ..) => {
                let (first, rest) = inputs.split_at(inputs.len().min(2));
                let pairs = [self.pair(first), self.pair(rest)];
                acting::<A, _>(
                    draws,
                    move |world, machine| {
                        Some([pairs[0].get(world, machine)?, pairs[1].get(world, machine)?])
                    },
                    move |world, agent, [[a, b], [c, d]]| one(world, agent, &[a, b, c, d]),
                )
            }
            (Action::Alone(act), ..) => {
                let inputs: Vec<_> = inputs.iter().map(|input| self.datum(input)).collect();
                let span = command.span;
                let may_kill = word.effects.contains(&Effect::ChangesShared(State::Population));
                change::<A>(move |world, machine| {
                    let mut given = SmallVec::new();
                    or_decline!(
                        values(&inputs, world, machine, &mut given).and_then(|()| word.check(&given).ok())
                    );
                    machine.turn.after_inputs(draws);
                    let agent = machine.turn.agent();
                    let context = machine.context;
                    machine.turn.running.save(world);
                    let outcome =
                        act(&mut Actor { world, halt: context.halt, host: context.host, agent }, &given);
                    machine.turn.running.load(world);
                    match outcome {
                        Err(message) => machine.turn.unwind(fail(world, agent, message, span)),
                        Ok(()) if context.halt.is_raised() => machine.halted(),
                        Ok(()) if may_kill => Exit::if_alive(world, machine),
                        Ok(()) => Exit::Next,
                    }
                })
            }
        }
    }

    /// A patch that is not named on the way costs no list, and no search for its slot.
    fn move_to<A: Access>(&mut self, draws: bool, patch: &Expr) -> Step<A> {
        let patch = self.patch(patch);
        change::<A>(move |world, machine| {
            let patch = or_decline!(patch(world, machine).filter(|&patch| patch != NONE));
            machine.turn.after_inputs(draws);
            world.place_inside(machine.turn.slot(), world.topology.centre(patch));
            machine.turn.stands_on(world, patch);
            Exit::Next
        })
    }

    fn branch<A: Access>(&mut self, draws: bool, test: &Expr, [yes, no]: &[Vec<Command>; 2]) -> Step<A> {
        let (test, when) = match test.tag() {
            Some(Tag::Not) => (&test.kind.inputs()[0], false),
            _ => (test, true),
        };
        let [block, other] = [yes, no].map(|block| self.block::<A>(block));
        self.tested(test, Branch { draws, when, block, other })
    }

    fn case<A: Access>(
        &mut self,
        draws: bool,
        value: &Expr,
        choices: &[Value],
        blocks: &[Vec<Command>],
    ) -> Step<A> {
        let value = self.datum(value);
        let branches: Vec<(Datum, Block<A>)> = choices
            .iter()
            .zip(blocks)
            .map(|(choice, block)| (choice.clone().into(), self.block(block)))
            .collect();
        step::<A>(move |world, machine| {
            let value = or_decline!(value(&world, machine));
            machine.turn.after_inputs(draws);
            let branch = branches.iter().find(|(choice, _)| choice.equals(&value));
            branch.map_or(Exit::Next, |(_, block)| block.run(world, machine))
        })
    }

    fn counted<A: Access>(
        &mut self,
        draws: bool,
        counting: Counting,
        input: &Expr,
        commands: &[Command],
    ) -> Step<A> {
        let block = self.block::<A>(commands);
        if let Counting::Items(local) = counting {
            return self.loop_over_items(draws, local, input, commands, block);
        }
        let times = self.number(input);
        let counter = if let Counting::Times(local) = counting { Some(self.register(local)) } else { None };
        step::<A>(move |mut world, machine| {
            let times = or_decline!(times.get(&world, machine));
            machine.turn.after_inputs(draws);
            for done in 0..times as i64 {
                if let Some(local) = counter {
                    (done as f64).store(machine.turn.local_mut(local));
                }
                or_leave!(pass(&block, A::reborrow(&mut world), machine));
            }
            Exit::Next
        })
    }

    /// `dolist`. The `block` has been built of the `commands`.
    fn loop_over_items<A: Access>(
        &mut self,
        draws: bool,
        item: LocalId,
        list: &Expr,
        commands: &[Command],
        block: Block<A>,
    ) -> Step<A> {
        let local = self.register(item);
        // The slots of turtles change between the observer's commands.
        let each_item = match self.unmade(list).filter(|_| self.kind != Kind::Observer) {
            Some(pipeline) => {
                let search = self.pipeline(pipeline);
                step::<A>(move |mut world, machine| {
                    let members = or_decline!(search.owned(&world, machine));
                    machine.turn.after_inputs(draws);
                    for &slot in members.slots() {
                        name(&world, search.set.kind(), slot).store(machine.turn.local_mut(local));
                        or_leave!(pass(&block, A::reborrow(&mut world), machine));
                    }
                    machine.turn.pool.put_back(members);
                    Exit::Next
                })
            }
            None => {
                let list = self.stored(list);
                step::<A>(move |mut world, machine| {
                    let list = or_decline!(list.list(&world, machine));
                    machine.turn.after_inputs(draws);
                    for item in list.iter() {
                        Datum::store_copy(item, machine.turn.local_mut(local));
                        or_leave!(pass(&block, A::reborrow(&mut world), machine));
                    }
                    Exit::Next
                })
            }
        };
        let Some(sums) = self.summing_loop(item, list, commands) else { return each_item };
        step::<A>(move |world, machine| match sums.run_loop(&world, machine) {
            Some(()) => {
                machine.turn.after_inputs(draws);
                Exit::Next
            }
            None => each_item(world, machine),
        })
    }

    fn summing_loop(&mut self, item: LocalId, list: &Expr, commands: &[Command]) -> Option<Updating> {
        let pipeline = self.planner().pipeline(list)?;
        let kind = pipeline.set.kind();
        let updates = self.planner().loop_sums(kind, item, commands)?;
        let search = self.pipeline(pipeline);
        Some(self.updating(updates, search, AsMembers::unused(kind), false))
    }

    /// If the test declines, the group walker goes on from the start of that pass.
    fn open_loop<A: Access>(&mut self, draws: bool, test: Option<&Expr>, block: &[Command]) -> Step<A> {
        let test = test.map(|test| self.truth(test));
        let block = self.block::<A>(block);
        step::<A>(move |mut world, machine| {
            loop {
                let goes_on = or_decline!(test.as_ref().map_or(Some(true), |test| test(&world, machine)));
                machine.turn.after_inputs(draws);
                if !goes_on {
                    return Exit::Next;
                }
                or_leave!(pass(&block, A::reborrow(&mut world), machine));
            }
        })
    }
}

#[inline(always)]
fn pass<A: Access>(block: &Block<A>, world: A::World<'_>, machine: &mut Machine) -> Exit {
    if machine.context.halt.is_raised() { machine.halted() } else { block.run(world, machine) }
}

/// A command that is always the group walker's.
pub fn declining<A: Access>() -> Step<A> {
    step::<A>(|_, _| Exit::Declined)
}

/// Whether a command only sets a local from a call whose own inputs change nothing, as hoisting leaves it.
fn is_hoisted_call(command: &Command) -> bool {
    let CommandKind::SetLocal { value: Expr { kind: ExprKind::Call(call), .. }, .. } = &command.kind else {
        return false;
    };
    !command.draws && call.inputs.iter().all(|input| !input.changes)
}
