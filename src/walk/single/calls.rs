//! Calling procedures. The inputs are worked out straight into the callee's first locals.

use super::datum::{Datum, Typed};
use super::node::{Builder, Exit, Node, Step, Type, node, or_decline, step};
use super::steps::after_inputs;
use crate::diagnostic::Span;
use crate::program::{Call, Command, Expr, LocalId, ProcedureId};
use crate::walk::unwind::{fail, no_output};
use crate::walk::{Access, Machine, Read, with_room};
use crate::world::{Kind, Stream, World};

/// Looking at the room on the processor's stack would be a fifth of a small call, so only some calls do.
const CALLS_BETWEEN_LOOKS: usize = 4;

enum Input {
    Number(Node<f64>),
    Any(Node<Datum>),
}

struct Site {
    procedure: ProcedureId,
    inputs: Vec<Input>,
    /// Where the callee's locals begin.
    offset: usize,
    kind: Kind,
    span: Span,
    reports: bool,
    draws: bool,
}

impl Site {
    #[inline(always)]
    fn pass_inputs(&self, world: &World, machine: &mut Machine) -> Option<()> {
        for (offset, input) in (self.offset..).zip(&self.inputs) {
            match input {
                Input::Number(number) => number(world, machine)?.store(machine.turn.at(offset)),
                Input::Any(datum) => datum(world, machine)?.store(machine.turn.at(offset)),
            }
        }
        Some(())
    }

    /// Runs the procedure and all that its tail calls lead to. A reporter that ends well gives [`Exit::Output`].
    #[inline(always)]
    fn run<A: Access>(&self, mut world: A::World<'_>, machine: &mut Machine) -> Exit {
        let program = machine.context.program;
        let calls = machine.calls;
        let mut id = self.procedure;
        machine.turn.base += self.offset;
        let exit = loop {
            let routine = machine.routines.get::<A>(program, id, self.kind);
            match calls.with_call(usize::from(program[id].body.locals) + 1) {
                Ok(_) if machine.context.halt.is_raised() => break Exit::halted(),
                Ok(deeper) => machine.calls = deeper,
                Err(message) => break Exit::Unwind(fail(&world, machine.turn.agent(), message, self.span)),
            }
            machine.turn.reserve(routine.size);
            let world_inside = A::reborrow(&mut world);
            let exit = if calls.depth % CALLS_BETWEEN_LOOKS == CALLS_BETWEEN_LOOKS - 1 {
                with_room(|| routine.block.run(world_inside, machine))
            } else {
                routine.block.run(world_inside, machine)
            };
            match exit {
                Exit::TailCall => id = machine.turn.callee,
                Exit::Next | Exit::Stopped if self.reports => {
                    break Exit::Unwind(fail(
                        &world,
                        machine.turn.agent(),
                        no_output(&program[id]),
                        self.span,
                    ));
                }
                Exit::Stopped => break Exit::Next,
                Exit::Unwind(unwind) => break Exit::Unwind(unwind.in_call(&program[id], self.span)),
                exit => break exit,
            }
        };
        machine.turn.base -= self.offset;
        machine.calls = calls;
        exit
    }

    /// The same with a stream of its own for the callee, and `after` as the caller's from then on.
    #[inline(never)]
    fn run_lending<A: Access>(
        &self,
        lent: Stream,
        after: Option<Stream>,
        world: A::World<'_>,
        machine: &mut Machine,
    ) -> Exit {
        machine.turn.runner.lent = Some(lent.branch(0));
        let exit = self.run::<A>(world, machine);
        machine.turn.runner.lent = after;
        exit
    }

    #[inline(always)]
    fn report<A: Access>(&self, site: u32, world: A::World<'_>, machine: &mut Machine) -> Exit {
        or_decline!(self.pass_inputs(&world, machine));
        if self.draws {
            return self.run_lending::<A>(
                machine.turn.stream(&world, site),
                machine.turn.runner.lent,
                world,
                machine,
            );
        }
        self.run::<A>(world, machine)
    }
}

impl Builder<'_> {
    fn site(&mut self, call: &Call, span: Span) -> Site {
        let procedure = &self.program[call.procedure];
        let offset = self.top;
        let input = |(index, expr): (usize, &Expr)| {
            self.up_to(offset + index + 1, |builder| match Type::of(expr) {
                Type::Number => Input::Number(builder.number(expr).into_node()),
                _ => Input::Any(builder.datum(expr)),
            })
        };
        let inputs = call.inputs.iter().enumerate().map(input).collect();
        Site {
            procedure: call.procedure,
            inputs,
            offset,
            kind: self.kind,
            span,
            reports: procedure.reports,
            draws: procedure.draws,
        }
    }

    /// A reporter that changes nothing.
    pub fn reporter<T: Typed>(&mut self, expr: &Expr, call: &Call) -> Node<T> {
        let callee = self.site(call, expr.span);
        let site = expr.site;
        node(move |world, machine| match callee.report::<Read>(site, world, machine) {
            Exit::Output => T::peek(&machine.turn.result),
            _ => None,
        })
    }

    /// Sets a local from a reporter that changes something.
    pub fn changing_reporter<A: Access>(&mut self, local: LocalId, expr: &Expr, call: &Call) -> Step<A> {
        let callee = self.site(call, expr.span);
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
        let callee = self.site(call, command.span);
        let draws = command.draws;
        step::<A>(move |mut world, machine| {
            or_decline!(callee.pass_inputs(&world, machine));
            after_inputs::<A>(draws, &mut world, machine);
            match machine.turn.runner.lent {
                Some(lent) if callee.draws => {
                    let mut after = lent;
                    after.advance();
                    callee.run_lending::<A>(lent, Some(after), world, machine)
                }
                _ => callee.run::<A>(world, machine),
            }
        })
    }

    pub fn tail_call<A: Access>(&mut self, command: &Command, call: &Call) -> Step<A> {
        let callee = self.site(call, command.span);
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
