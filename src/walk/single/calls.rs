//! Calls of procedures that are not inlined. The inputs are worked out straight into the callee's first locals.

use super::datum::{Datum, Typed};
use super::inline::{Inlining, Nesting};
use super::node::{Builder, Exit, Node, Step, Type, node, or_decline, step};
use super::numbers::{Number, by_shape};
use super::routine::Variant;
use super::truths::may_be_number;
use super::turn::Register;
use crate::diagnostic::Span;
use crate::program::{Call, Command, Expr, LocalId, ProcedureId};
use crate::walk::unwind::{fail, no_output};
use crate::walk::{Access, Machine, Read, with_room};
use crate::world::{Kind, World};

/// Looking at the room on the processor's stack would be a fifth of a small call, so only some calls do.
const CALLS_BETWEEN_LOOKS: usize = 4;

/// It is tried as a number first, if it may be one.
struct Argument {
    number: Option<Number>,
    any: Option<Node<Datum>>,
    into: Register,
}

pub struct Arguments(Vec<Argument>);

impl Arguments {
    #[inline(always)]
    pub fn pass(&self, world: &World, machine: &mut Machine) -> Option<()> {
        for argument in &self.0 {
            if let Some(number) = &argument.number
                && let Some(number) = number.get(world, machine)
            {
                number.store(machine.turn.local_mut(argument.into));
            } else {
                argument.any.as_ref()?(world, machine)?.store(machine.turn.local_mut(argument.into));
            }
        }
        Some(())
    }
}

/// A local that is set, and the node that may then read it.
struct Binding<T> {
    any: Option<Node<Datum>>,
    into: Register,
    rest: Node<T>,
}

impl<T> Binding<T> {
    /// For where the old value or the new is no number.
    #[inline(never)]
    fn in_general(&self, number: Option<f64>, world: &World, machine: &mut Machine) -> Option<T> {
        let value = number.map(Datum::Number).or_else(|| self.any.as_ref()?(world, machine))?;
        value.store(machine.turn.local_mut(self.into));
        (self.rest)(world, machine)
    }
}

struct Callee {
    procedure: ProcedureId,
    arguments: Arguments,
    /// Where its locals begin, and the inlined calls round this one.
    nesting: Nesting,
    kind: Kind,
    span: Span,
    reports: bool,
    draws: bool,
}

impl Callee {
    /// Runs the procedure and all that its tail calls lead to. A reporter that ends well gives [`Exit::Output`].
    #[inline(always)]
    fn run<A: Access>(&self, mut world: A::World<'_>, machine: &mut Machine) -> Exit {
        self.nesting.enter(
            machine,
            #[inline(always)]
            |machine| match self.enter::<A>(self.procedure, A::reborrow(&mut world), machine) {
                Exit::Next if !self.reports => Exit::Next,
                Exit::Output => Exit::Output,
                exit => self.finish::<A>(exit, world, machine),
            },
        )
    }

    /// Runs one procedure. It declines if the limits on calls allow no more.
    #[inline(never)]
    fn enter<A: Access>(&self, id: ProcedureId, world: A::World<'_>, machine: &mut Machine) -> Exit {
        let program = machine.context.program;
        let calls = machine.calls;
        match calls.deeper(usize::from(program[id].body.locals) + 1) {
            Some(_) if machine.context.halt.is_raised() => return machine.halted(),
            Some(deeper) => machine.calls = deeper,
            None => return Exit::Declined,
        }
        let inlining = Inlining::of(machine, machine.turn.running.is_lent);
        let routine = machine.routines.get::<A>(program, id, Variant { kind: self.kind, inlining });
        machine.turn.reserve(routine.size);
        let exit = if machine.calls.depth % CALLS_BETWEEN_LOOKS <= self.nesting.calls.depth {
            with_room(|| routine.block.run_apart(world, machine))
        } else {
            routine.block.run(world, machine)
        };
        machine.calls = calls;
        exit
    }

    /// Deals with any other end of the procedure than the usual one.
    #[inline(never)]
    fn finish<A: Access>(&self, mut exit: Exit, mut world: A::World<'_>, machine: &mut Machine) -> Exit {
        let program = machine.context.program;
        let calls = machine.calls;
        let mut id = self.procedure;
        while let Exit::TailCall = exit {
            id = machine.turn.callee;
            exit = self.enter::<A>(id, A::reborrow(&mut world), machine);
        }
        let message = match exit {
            Exit::Declined if calls.deeper(usize::from(program[id].body.locals) + 1).is_none() => {
                calls.overflow()
            }
            Exit::Next | Exit::Stopped if self.reports => no_output(&program[id]),
            Exit::Stopped => return Exit::Next,
            Exit::Unwind => {
                let unwind = machine.turn.take_unwind();
                return machine.turn.unwind(unwind.in_call(&program[id], self.span));
            }
            exit => return exit,
        };
        machine.turn.unwind(fail(&world, machine.turn.agent(), message, self.span))
    }

    /// The same with a stream of its own, which branches from the caller's at a site.
    #[inline(never)]
    fn run_lending<A: Access>(&self, site: u32, mut world: A::World<'_>, machine: &mut Machine) -> Exit {
        // The procedure may ask the agent itself, which then draws from its own stream.
        let may_ask = A::writable(&mut world).map(|world| machine.turn.running.save(world)).is_some();
        let exit = machine.lending(site, |machine| self.run::<A>(A::reborrow(&mut world), machine));
        if may_ask {
            machine.turn.running.load(&world);
        }
        exit
    }

    #[inline(always)]
    fn report<A: Access>(&self, site: u32, world: A::World<'_>, machine: &mut Machine) -> Exit {
        or_decline!(self.arguments.pass(&world, machine));
        if self.draws { self.run_lending::<A>(site, world, machine) } else { self.run::<A>(world, machine) }
    }
}

impl Builder<'_> {
    /// They go to the top of the stack.
    pub fn arguments(&mut self, call: &Call) -> Arguments {
        let first = self.top;
        let argument =
            |(place, expr)| self.up_to(place + 1, |builder| builder.argument(expr, Register(place)));
        Arguments((first..).zip(&call.inputs).map(argument).collect())
    }

    /// A node that sets a local and goes on with another.
    pub fn with_local<T: Typed>(&mut self, local: LocalId, value: &Expr, rest: Node<T>) -> Node<T> {
        let Argument { number, any, into } = self.argument(value, self.register(local));
        let binding = Binding { any, into, rest };
        let Some(number) = number else {
            return node(move |world, machine| binding.in_general(None, world, machine));
        };
        by_shape!(number, |number| node(move |world, machine| {
            match (number(world, machine), machine.turn.local_mut(into)) {
                (Some(number), Datum::Number(place)) => *place = number,
                (number, _) => return binding.in_general(number, world, machine),
            }
            (binding.rest)(world, machine)
        }))
    }

    fn argument(&mut self, expr: &Expr, into: Register) -> Argument {
        Argument {
            number: may_be_number(expr).then(|| self.number(expr)),
            any: (Type::of(expr) != Type::Number).then(|| self.datum(expr)),
            into,
        }
    }

    fn callee(&mut self, call: &Call, span: Span) -> Callee {
        let procedure = &self.program[call.procedure];
        Callee {
            procedure: call.procedure,
            arguments: self.arguments(call),
            nesting: Nesting { frame: self.top, ..self.nesting },
            kind: self.kind,
            span,
            reports: procedure.reports,
            draws: procedure.draws,
        }
    }

    /// A reporter that changes nothing.
    pub fn reporter<T: Typed>(&mut self, expr: &Expr, call: &Call) -> Node<T> {
        if let Some(inlined) = self.inline_reporter(expr, call) {
            return inlined;
        }
        let callee = self.callee(call, expr.span);
        let site = expr.site;
        node(move |world, machine| match callee.report::<Read>(site, world, machine) {
            Exit::Output => T::peek(&machine.turn.result),
            _ => None,
        })
    }

    /// Sets a local from a reporter that changes something.
    pub fn changing_reporter<A: Access>(&mut self, local: LocalId, expr: &Expr, call: &Call) -> Step<A> {
        let callee = self.callee(call, expr.span);
        let local = self.register(local);
        let site = expr.site;
        step::<A>(move |world, machine| match callee.report::<A>(site, world, machine) {
            Exit::Output => {
                std::mem::take(&mut machine.turn.result).store(machine.turn.local_mut(local));
                Exit::Next
            }
            exit => exit,
        })
    }

    pub fn call<A: Access>(&mut self, command: &Command, call: &Call) -> Step<A> {
        let callee = self.callee(call, command.span);
        let draws = command.draws;
        step::<A>(move |world, machine| {
            or_decline!(callee.arguments.pass(&world, machine));
            machine.turn.after_inputs(draws);
            if !callee.draws || !machine.turn.running.is_lent {
                return callee.run::<A>(world, machine);
            }
            let exit = callee.run_lending::<A>(0, world, machine);
            machine.turn.after_inputs(true);
            exit
        })
    }

    /// A procedure that has one is never inlined, so its locals begin at the base.
    pub fn tail_call<A: Access>(&mut self, command: &Command, call: &Call) -> Step<A> {
        let arguments = self.arguments(call);
        let procedure = call.procedure;
        let draws = command.draws;
        step::<A>(move |world, machine| {
            or_decline!(arguments.pass(&world, machine));
            machine.turn.after_inputs(draws);
            let turn = &mut machine.turn;
            for (local, argument) in arguments.0.iter().enumerate() {
                turn.stack.swap(turn.base + local, turn.base + argument.into.0);
            }
            turn.callee = procedure;
            Exit::TailCall
        })
    }
}
