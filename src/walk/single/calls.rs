//! Calling procedures. The inputs are worked out straight into the callee's first locals.

use super::datum::{Datum, Typed};
use super::node::{Builder, Exit, Node, Step, Type, node, or_decline, step};
use super::numbers::Number;
use super::routine::{Block, Routine};
use super::steps::after_inputs;
use super::truths::may_be_number;
use crate::diagnostic::Span;
use crate::program::{Call, Command, CommandKind, Expr, LocalId, ProcedureId};
use crate::walk::unwind::{fail, no_output};
use crate::walk::{Access, Machine, Read, with_room};
use crate::world::{Kind, Stream, World};

/// Looking at the room on the processor's stack would be a fifth of a small call, so only some calls do.
const CALLS_BETWEEN_LOOKS: usize = 4;

/// A call has a copy of its procedure's tree if that has at most so many commands, to a depth of so many calls.
const MOST_INLINED_COMMANDS: usize = 12;
const MOST_INLINED_CALLS: usize = 2;

/// An input is tried as a number first, if it may be one.
struct Input {
    number: Option<Number>,
    any: Option<Node<Datum>>,
}

struct Site<A: Access> {
    procedure: ProcedureId,
    /// A tree of the procedure for this call alone, whose places on the stack the caller has made room for.
    copy: Option<Block<A>>,
    /// What the call counts against the limit on locals.
    cells: usize,
    /// How many calls round this one have copies, and so have not looked at the processor's stack.
    unchecked: usize,
    inputs: Vec<Input>,
    /// Where the callee's locals begin.
    offset: usize,
    kind: Kind,
    span: Span,
    reports: bool,
    draws: bool,
}

fn count_commands(block: &[Command]) -> usize {
    let inner = |command: &Command| match &command.kind {
        CommandKind::Ask { body, .. } | CommandKind::Birth(body) => count_commands(&body.commands),
        kind => kind.blocks().iter().map(|block| count_commands(block)).sum(),
    };
    block.len() + block.iter().map(inner).sum::<usize>()
}

impl<A: Access> Site<A> {
    #[inline(always)]
    fn pass_inputs(&self, world: &World, machine: &mut Machine) -> Option<()> {
        for (offset, input) in (self.offset..).zip(&self.inputs) {
            if let Some(number) = &input.number
                && let Some(number) = number.get(world, machine)
            {
                number.store(machine.turn.at(offset));
            } else {
                input.any.as_ref()?(world, machine)?.store(machine.turn.at(offset));
            }
        }
        Some(())
    }

    /// Runs the procedure and all that its tail calls lead to. A reporter that ends well gives [`Exit::Output`].
    #[inline(always)]
    fn run(&self, mut world: A::World<'_>, machine: &mut Machine) -> Exit {
        let calls = machine.calls;
        machine.turn.base += self.offset;
        let exit = match (&self.copy, calls.deeper(self.cells)) {
            (Some(copy), Some(deeper)) => {
                machine.calls = deeper;
                copy.run(A::reborrow(&mut world), machine)
            }
            _ => self.enter(self.procedure, A::reborrow(&mut world), machine),
        };
        machine.calls = calls;
        let exit = match exit {
            Exit::Next if !self.reports => Exit::Next,
            Exit::Output => Exit::Output,
            exit => self.finish(exit, world, machine),
        };
        machine.turn.base -= self.offset;
        exit
    }

    /// Runs a procedure's own tree, and leaves the count of calls for the caller to put back. It declines if the
    /// limits on calls allow no more.
    #[inline(never)]
    fn enter(&self, id: ProcedureId, world: A::World<'_>, machine: &mut Machine) -> Exit {
        let program = machine.context.program;
        let routine = machine.routines.get::<A>(program, id, self.kind);
        match machine.calls.deeper(usize::from(program[id].body.locals) + 1) {
            Some(_) if machine.context.halt.is_raised() => return Exit::halted(),
            Some(deeper) => machine.calls = deeper,
            None => return Exit::Declined,
        }
        machine.turn.reserve(routine.size);
        if machine.calls.depth % CALLS_BETWEEN_LOOKS <= self.unchecked {
            return with_room(|| routine.block.run_apart(world, machine));
        }
        routine.block.run(world, machine)
    }

    /// Deals with any other end of the procedure than the usual one.
    #[inline(never)]
    fn finish(&self, mut exit: Exit, mut world: A::World<'_>, machine: &mut Machine) -> Exit {
        let program = machine.context.program;
        let calls = machine.calls;
        let mut id = self.procedure;
        while let Exit::TailCall = exit {
            id = machine.turn.callee;
            exit = self.enter(id, A::reborrow(&mut world), machine);
            machine.calls = calls;
        }
        let failure = |message| Exit::Unwind(fail(&world, machine.turn.agent(), message, self.span));
        match exit {
            Exit::Declined if calls.deeper(usize::from(program[id].body.locals) + 1).is_none() => {
                failure(calls.overflow())
            }
            Exit::Next | Exit::Stopped if self.reports => failure(no_output(&program[id])),
            Exit::Stopped => Exit::Next,
            Exit::Unwind(unwind) => Exit::Unwind(unwind.in_call(&program[id], self.span)),
            exit => exit,
        }
    }

    /// The same with a stream of its own for the callee, and `after` as the caller's from then on.
    #[inline(never)]
    fn run_lending(
        &self,
        lent: Stream,
        after: Option<Stream>,
        world: A::World<'_>,
        machine: &mut Machine,
    ) -> Exit {
        machine.turn.runner.lent = Some(lent.branch(0));
        let exit = self.run(world, machine);
        machine.turn.runner.lent = after;
        exit
    }

    #[inline(always)]
    fn report(&self, site: u32, world: A::World<'_>, machine: &mut Machine) -> Exit {
        or_decline!(self.pass_inputs(&world, machine));
        if self.draws {
            return self.run_lending(
                machine.turn.stream(&world, site),
                machine.turn.runner.lent,
                world,
                machine,
            );
        }
        self.run(world, machine)
    }
}

impl Builder<'_> {
    fn site<A: Access>(&mut self, call: &Call, span: Span) -> Site<A> {
        let procedure = &self.program[call.procedure];
        let offset = self.top;
        let input = |(index, expr): (usize, &Expr)| {
            self.up_to(offset + index + 1, |builder| Input {
                number: may_be_number(expr).then(|| builder.number(expr)),
                any: (Type::of(expr) != Type::Number).then(|| builder.datum(expr)),
            })
        };
        let inputs = call.inputs.iter().enumerate().map(input).collect();
        Site {
            procedure: call.procedure,
            copy: None,
            cells: usize::from(procedure.body.locals) + 1,
            unchecked: self.inlined,
            inputs,
            offset,
            kind: self.kind,
            span,
            reports: procedure.reports,
            draws: procedure.draws,
        }
    }

    /// The same, with a copy of the procedure if that is small.
    fn inlining_site<A: Access>(&mut self, call: &Call, span: Span) -> Site<A> {
        let mut site = self.site(call, span);
        let body = &self.program[call.procedure].body;
        if self.inlined < MOST_INLINED_CALLS && count_commands(&body.commands) <= MOST_INLINED_COMMANDS {
            let copy = Routine::inlined(
                self.program,
                self.kind,
                &body.commands,
                body.locals.into(),
                self.inlined + 1,
            );
            self.size = self.size.max(site.offset + copy.size);
            site.copy = Some(copy.block);
        }
        site
    }

    /// A reporter that changes nothing.
    pub fn reporter<T: Typed>(&mut self, expr: &Expr, call: &Call) -> Node<T> {
        let callee = self.inlining_site::<Read>(call, expr.span);
        let site = expr.site;
        node(move |world, machine| match callee.report(site, world, machine) {
            Exit::Output => T::peek(&machine.turn.result),
            _ => None,
        })
    }

    /// Sets a local from a reporter that changes something.
    pub fn changing_reporter<A: Access>(&mut self, local: LocalId, expr: &Expr, call: &Call) -> Step<A> {
        let callee = self.inlining_site::<A>(call, expr.span);
        let site = expr.site;
        step::<A>(move |world, machine| match callee.report(site, world, machine) {
            Exit::Output => {
                std::mem::take(&mut machine.turn.result).store(machine.turn.local_mut(local));
                Exit::Next
            }
            exit => exit,
        })
    }

    pub fn call<A: Access>(&mut self, command: &Command, call: &Call) -> Step<A> {
        let callee = self.inlining_site::<A>(call, command.span);
        let draws = command.draws;
        step::<A>(move |mut world, machine| {
            or_decline!(callee.pass_inputs(&world, machine));
            after_inputs::<A>(draws, &mut world, machine);
            match machine.turn.runner.lent {
                Some(lent) if callee.draws => {
                    let mut after = lent;
                    after.advance();
                    callee.run_lending(lent, Some(after), world, machine)
                }
                _ => callee.run(world, machine),
            }
        })
    }

    pub fn tail_call<A: Access>(&mut self, command: &Command, call: &Call) -> Step<A> {
        let callee = self.site::<A>(call, command.span);
        let draws = command.draws;
        step::<A>(move |mut world, machine| {
            or_decline!(callee.pass_inputs(&world, machine));
            after_inputs::<A>(draws, &mut world, machine);
            let turn = &mut machine.turn;
            (0..callee.inputs.len())
                .for_each(|input| turn.stack.swap(turn.base + input, turn.base + callee.offset + input));
            turn.callee = callee.procedure;
            Exit::TailCall
        })
    }
}
