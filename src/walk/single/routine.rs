//! Blocks of steps, and where the trees are kept once built.

use super::handover::Handover;
use super::node::{Builder, Exit, Step, or_leave};
use crate::program::{Command, ProcedureId, Program};
use crate::walk::{Access, Machine, Read, Write, with_room};
use crate::world::{Kind, PerKind};
use std::any::Any;
use std::sync::OnceLock;

pub struct Block<A: Access>(pub Box<[(Step<A>, Box<Handover>)]>);

impl<A: Access> Block<A> {
    #[inline(always)]
    pub fn run(&self, mut world: A::World<'_>, machine: &mut Machine) -> Exit {
        if machine.context.cursor.is_some() {
            return self.run_for_profiler(world, machine);
        }
        for (step, handover) in &self.0 {
            let exit = match step(A::reborrow(&mut world), machine) {
                Exit::Next => continue,
                Exit::Output => return Exit::Output,
                exit => exit,
            };
            std::hint::cold_path();
            or_leave!(handover.settle::<A>(exit, A::reborrow(&mut world), machine));
        }
        Exit::Next
    }

    /// For a node that seldom runs the block, and so should not pay for its registers.
    #[inline(never)]
    pub fn run_apart(&self, world: A::World<'_>, machine: &mut Machine) -> Exit {
        self.run(world, machine)
    }

    #[cold]
    fn run_for_profiler(&self, mut world: A::World<'_>, machine: &mut Machine) -> Exit {
        for (step, handover) in &self.0 {
            let outer = machine.context.point_at(handover.command.span);
            let exit = step(A::reborrow(&mut world), machine);
            let exit = handover.settle::<A>(exit, A::reborrow(&mut world), machine);
            machine.context.point_back(outer);
            or_leave!(exit);
        }
        Exit::Next
    }
}

/// Commands with a stretch of the stack of their own.
pub struct Routine<A: Access> {
    pub block: Block<A>,
    /// The length of that stretch.
    pub size: usize,
}

impl<A: Access> Routine<A> {
    /// `locals` is the number in the frame of the commands.
    #[cold]
    pub fn new(program: &Program, kind: Kind, commands: &[Command], locals: usize) -> Routine<A> {
        Routine::inlined(program, kind, commands, locals, 0)
    }

    /// The same for a procedure's copy, which lies within so many others.
    pub fn inlined(
        program: &Program,
        kind: Kind,
        commands: &[Command],
        locals: usize,
        inlined: usize,
    ) -> Routine<A> {
        let mut builder = Builder { program, kind, top: locals, size: locals, inlined };
        let block = with_room(|| builder.block(commands));
        Routine { block, size: builder.size }
    }
}

/// The trees of one piece of code: one for each kind of agent that runs it, and each way of holding the world.
#[derive(Default)]
pub struct Variants {
    read: PerKind<OnceLock<Routine<Read>>>,
    write: PerKind<OnceLock<Routine<Write>>>,
}

impl Variants {
    #[inline(always)]
    pub fn get_or_build<A: Access>(&self, kind: Kind, build: impl FnOnce() -> Routine<A>) -> &Routine<A> {
        let both: [&dyn Any; 2] = [&self.read, &self.write];
        let routines: Option<&PerKind<OnceLock<Routine<A>>>> =
            both[0].downcast_ref().or(both[1].downcast_ref());
        routines.expect("the world is held in one of two ways")[kind].get_or_init(build)
    }
}

/// The trees of a program's procedures.
pub struct Routines(Vec<Variants>);

impl Routines {
    pub fn of(program: &Program) -> &Routines {
        program
            .memo
            .get_or_init(|| Routines(program.procedures.iter().map(|_| Variants::default()).collect()))
    }

    #[inline(always)]
    pub fn get<A: Access>(&self, program: &Program, id: ProcedureId, kind: Kind) -> &Routine<A> {
        self.0[id.0].get_or_build(kind, || {
            Routine::new(program, kind, &program[id].body.commands, program[id].body.locals.into())
        })
    }
}
