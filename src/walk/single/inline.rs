//! Small procedures, built into their callers.
//!
//! A model is mostly procedures of a line or two, and a call would cost more than such a line. So a command's
//! steps join its caller's block, a reporter becomes an expression, and their locals lie above the caller's.
//! Nothing counts these calls as they run. Whatever needs them, such as an error, has them from its [`Nesting`].

use super::calls::Arguments;
use super::datum::Typed;
use super::node::{Builder, Exit, Node, node, step};
use super::routine::Block;
use crate::limits::{CALL_CELLS, CALL_DEPTH};
use crate::plan::{Planner, substituted};
use crate::program::{Body, Call, Command, CommandKind, Expr, LocalId, tree};
use crate::walk::machine::CallStack;
use crate::walk::{Access, Machine, Read, with_room};

/// The most commands in a procedure that is inlined, and in all the copies of one tree.
const MOST_COMMANDS: usize = 40;
pub const MOST_COMMANDS_IN_ALL: usize = 1000;

/// How far the inlined calls round one command may reach.
const DEEPEST: CallStack = CallStack { depth: Planner::DEEPEST_CALLS, cells: 1000 };

/// Which calls a tree may inline.
#[derive(Clone, Copy, PartialEq)]
pub enum Inlining {
    All,
    /// A command that draws from a lent stream has to branch it, which takes a real call.
    NoDraws,
    /// For a profiler, and for where any call may be one too many.
    None,
}

impl Inlining {
    pub const COUNT: usize = 3;

    #[inline(always)]
    pub fn of(machine: &Machine, is_lent: bool) -> Inlining {
        if machine.context.cursor.is_some() || !has_room(machine.calls) {
            Inlining::None
        } else if is_lent {
            Inlining::NoDraws
        } else {
            Inlining::All
        }
    }
}

/// Whether no inlined call can go beyond the limits on calls.
#[inline(always)]
pub fn has_room(calls: CallStack) -> bool {
    calls.depth + DEEPEST.depth <= CALL_DEPTH && calls.cells + DEEPEST.cells <= CALL_CELLS
}

/// Where some code lies within its tree.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    /// Where its locals begin, from the base of the stack.
    pub frame: usize,
    /// The inlined calls round it.
    pub calls: CallStack,
}

impl Nesting {
    /// Does work in the state that real calls would have led to.
    #[inline(always)]
    pub fn enter<T>(self, machine: &mut Machine, work: impl FnOnce(&mut Machine) -> T) -> T {
        let outer = machine.calls;
        machine.calls = outer.plus(self.calls);
        machine.turn.base += self.frame;
        let result = work(machine);
        machine.turn.base -= self.frame;
        machine.calls = outer;
        result
    }
}

fn count_commands(block: &[Command]) -> usize {
    let inner = |command: &Command| match &command.kind {
        CommandKind::Ask { body, .. } | CommandKind::Birth(body) => count_commands(&body.commands),
        kind => kind.blocks().iter().map(|block| count_commands(block)).sum(),
    };
    block.len() + block.iter().map(inner).sum::<usize>()
}

fn may_leave(command: &Command) -> bool {
    tree::own(std::slice::from_ref(command)).any(|inner| inner.kind.is_exit())
}

fn always_outputs(block: &[Command]) -> bool {
    block.iter().any(|command| match &command.kind {
        CommandKind::If { blocks, .. } => blocks.iter().all(|block| always_outputs(block)),
        kind => matches!(kind, CommandKind::Output(_)),
    })
}

impl<'p> Builder<'p> {
    pub fn planner(&self) -> Planner<'p> {
        let room = if self.inlining == Inlining::None { 0 } else { DEEPEST.depth - self.nesting.calls.depth };
        Planner { program: self.program, asker: self.kind, calls_to_inline: room }
    }

    /// The body of a procedure that is to be inlined here.
    fn inlined(&mut self, call: &Call) -> Option<&'p Body> {
        let body = &self.program[call.procedure].body;
        let commands = count_commands(&body.commands);
        let calls = self.nesting.calls;
        let is_tail_call = |command: &Command| matches!(command.kind, CommandKind::TailCall(_));
        let fits = self.inlining != Inlining::None
            && commands <= MOST_COMMANDS.min(self.commands_to_inline)
            && calls.depth < DEEPEST.depth
            && calls.cells + usize::from(body.locals) < DEEPEST.cells
            && self.top + call.inputs.len() <= u16::MAX.into()
            && !tree::own(&body.commands).any(is_tail_call);
        fits.then(|| {
            self.commands_to_inline -= commands;
            body
        })
    }

    /// Builds code whose locals begin at the top of the stack.
    pub fn in_frame<T>(&mut self, body: &Body, calls: CallStack, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.nesting;
        self.nesting = Nesting { frame: self.top, calls: outer.calls.plus(calls) };
        let built = with_room(|| self.up_to(self.top + usize::from(body.locals), build));
        self.nesting = outer;
        built
    }

    fn in_procedure<T>(&mut self, body: &Body, build: impl FnOnce(&mut Self) -> T) -> T {
        self.in_frame(body, CallStack { depth: 1, cells: usize::from(body.locals) + 1 }, build)
    }

    /// The steps that stand for a call of a command.
    pub fn inline_command<A: Access>(&mut self, command: &Command, call: &Call) -> Option<Block<A>> {
        if self.inlining == Inlining::NoDraws && self.program[call.procedure].draws {
            return None;
        }
        let body = self.inlined(call)?;
        let first = self.top - self.nesting.frame;
        let pass = |(index, input): (usize, &Expr)| {
            let local = LocalId((first + index) as u16);
            let kind = CommandKind::SetLocal { local, value: input.clone() };
            let draws = command.draws && index + 1 == call.inputs.len();
            Command { draws, ..Command::new(command.span, local.0, kind) }
        };
        let inputs: Vec<Command> = call.inputs.iter().enumerate().map(pass).collect();
        let mut block = self.up_to(self.top + inputs.len(), |builder| builder.statements::<A>(&inputs));

        let mut steps = self.in_procedure(body, |builder| builder.block::<A>(&body.commands));
        if body.commands.iter().any(may_leave) {
            let until_stop = step::<A>(move |world, machine| match steps.run(world, machine) {
                Exit::Stopped => Exit::Next,
                exit => exit,
            });
            steps = self.alone(until_stop, command);
        }
        steps
            .0
            .iter_mut()
            .for_each(|statement| statement.handover.calls.push((call.procedure, command.span)));
        block.0.extend(steps.0);
        Some(block)
    }

    /// The node that stands for a call of a reporter that changes nothing.
    pub fn inline_reporter<T: Typed>(&mut self, expr: &Expr, call: &Call) -> Option<Node<T>> {
        let body = self.inlined(call)?;
        let arguments: Arguments = self.arguments(call);
        let inlining = std::mem::replace(&mut self.inlining, Inlining::NoDraws);
        let output = self.in_procedure(body, |builder| builder.output_of::<T>(&body.commands));
        self.inlining = inlining;
        let site = expr.site;
        Some(if self.program[call.procedure].draws {
            node(move |world, machine| {
                arguments.pass(world, machine)?;
                machine.lending(site, |machine| output(world, machine))
            })
        } else if call.inputs.is_empty() {
            output
        } else {
            node(move |world, machine| {
                arguments.pass(world, machine)?;
                output(world, machine)
            })
        })
    }

    /// What some commands output. As far as it can, it goes from node to node with its type.
    fn output_of<T: Typed>(&mut self, commands: &[Command]) -> Node<T> {
        let planned = substituted(self.program, commands, 0, false);
        let commands = planned.as_deref().unwrap_or(commands);
        if let [Command { kind: CommandKind::SetLocal { local, value }, draws: false, .. }, rest @ ..] =
            commands
        {
            let rest = self.output_of::<T>(rest);
            return self.with_local(*local, value, rest);
        }
        let (before, rest) = commands.split_at(commands.iter().position(may_leave).unwrap_or(0));
        let output = match rest {
            [Command { kind: CommandKind::Output(value), .. }, ..] => T::node(self, value),
            [
                Command { kind: CommandKind::If { test, blocks: [yes, no], .. }, draws: false, .. },
                after @ ..,
            ] if always_outputs(yes) && (no.is_empty() || always_outputs(no)) => {
                let test = self.truth(test);
                let yes = self.output_of::<T>(yes);
                let no = self.output_of::<T>(if no.is_empty() { after } else { no });
                node(
                    move |world, machine| {
                        if test(world, machine)? { yes(world, machine) } else { no(world, machine) }
                    },
                )
            }
            _ => {
                let block = self.block::<Read>(rest);
                node(move |world, machine| match block.run(world, machine) {
                    Exit::Output => T::peek(&machine.turn.result),
                    _ => None,
                })
            }
        };
        if before.is_empty() {
            return output;
        }
        // They are no whole block, so the planner must not take them for one.
        let before = self.statements::<Read>(before);
        node(move |world, machine| match before.run(world, machine) {
            Exit::Next => output(world, machine),
            _ => None,
        })
    }
}
