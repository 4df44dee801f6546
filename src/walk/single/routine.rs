//! Blocks of steps, and where the trees are kept once built.

use super::handover::Handover;
use super::inline::Inlining;
use super::node::{Builder, Exit, Step, or_leave};
use crate::program::{Command, ProcedureId, Program};
use crate::walk::query::Variables;
use crate::walk::{Access, Machine, Read, Write, with_room};
use crate::world::{Kind, PerKind};
use std::any::Any;
use std::sync::OnceLock;

pub struct Block<A: Access>(pub Vec<Statement<A>>);

/// A step in its block.
pub struct Statement<A: Access> {
    pub step: Step<A>,
    pub changes: Variables,
    pub handover: Box<Handover>,
}

impl<A: Access> Block<A> {
    #[inline(always)]
    pub fn run(&self, mut world: A::World<'_>, machine: &mut Machine) -> Exit {
        let mut rest = &self.0[..];
        while let [Statement { step, changes, handover }, after @ ..] = rest {
            rest = after;
            let exit = step(A::reborrow(&mut world), machine);
            machine.memory.changed.add(*changes);
            if exit != Exit::Next {
                std::hint::cold_path();
                if !matches!(exit, Exit::Declined | Exit::Unwind) {
                    return exit;
                }
                or_leave!(handover.settle::<A>(exit, A::reborrow(&mut world), machine));
            }
        }
        Exit::Next
    }

    /// For a node that seldom runs the block, and so should not pay for its registers.
    #[inline(never)]
    pub fn run_apart(&self, world: A::World<'_>, machine: &mut Machine) -> Exit {
        self.run(world, machine)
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
    pub fn new(
        program: &Program,
        variant: Variant,
        commands: &[Command],
        is_block: bool,
        locals: usize,
    ) -> Routine<A> {
        let mut builder = Builder::new(program, variant, locals);
        let block =
            with_room(|| if is_block { builder.block(commands) } else { builder.statements(commands) });
        Routine { block, size: builder.size }
    }
}

/// What a tree is built for.
#[derive(Clone, Copy)]
pub struct Variant {
    pub kind: Kind,
    pub inlining: Inlining,
}

type Trees<A> = PerKind<[OnceLock<Routine<A>>; Inlining::COUNT]>;

/// The trees of one piece of code, for each way of holding the world.
#[derive(Default)]
pub struct Variants {
    read: Trees<Read>,
    write: Trees<Write>,
}

impl Variants {
    #[inline(always)]
    pub fn get_or_build<A: Access>(
        &self,
        variant: Variant,
        build: impl FnOnce() -> Routine<A>,
    ) -> &Routine<A> {
        let both: [&dyn Any; 2] = [&self.read, &self.write];
        let trees: Option<&Trees<A>> = both[0].downcast_ref().or(both[1].downcast_ref());
        let trees = trees.expect("the world is held in one of two ways");
        trees[variant.kind][variant.inlining as usize].get_or_init(build)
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
    pub fn get<A: Access>(&self, program: &Program, id: ProcedureId, variant: Variant) -> &Routine<A> {
        self.0[id.0].get_or_build(variant, || {
            let body = &program[id].body;
            Routine::new(program, variant, &body.commands, true, body.locals.into())
        })
    }
}
