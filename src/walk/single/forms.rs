//! Nodes for the expressions that decide whether their parts are worked out.

use super::datum::{Datum, Typed};
use super::node::{Builder, Node, Type, node};
use super::numbers::Number;
use crate::program::{Access, Expr, ExprKind, Guard};
use crate::walk::Machine;
use crate::words::families::Suffix;
use crate::world::{Owners, World};

/// An expression whose value another node hands on as its own.
enum Part<T> {
    Number(Number),
    Other(Node<T>),
}

impl<T: Typed> Part<T> {
    #[inline(always)]
    fn get(&self, world: &World, machine: &mut Machine) -> Option<T> {
        match self {
            Part::Number(number) => T::take(Datum::Number(number.get(world, machine)?)),
            Part::Other(node) => node(world, machine),
        }
    }
}

impl Builder<'_> {
    pub fn guarded<T: Typed>(&mut self, guard: &Guard) -> Node<T> {
        let Guard { variable, owners, .. } = *guard;
        if matches!(&guard.value.kind, ExprKind::Get(read) if read.variable == variable && read.suffix == Suffix::Own)
        {
            return node(move |world, machine| {
                let slot = machine.turn.slot();
                if world.is_among(&owners, slot) { T::read(world, variable, slot) } else { None }
            });
        }
        let value = self.part::<T>(&guard.value);
        node(
            move |world, machine| {
                if world.is_among(&owners, machine.turn.slot()) { value.get(world, machine) } else { None }
            },
        )
    }

    fn part<T: Typed>(&mut self, expr: &Expr) -> Part<T> {
        if Type::of(expr) == Type::Number {
            Part::Number(self.number(expr))
        } else {
            Part::Other(self.dynamic(expr))
        }
    }

    /// The slot of another turtle whose breed has a variable.
    pub fn one_among(&mut self, owners: Owners, access: &Access) -> Node<u32> {
        if access.suffix != Suffix::Of {
            // The turtles on a patch may be of several breeds, which is left to the group walker.
            return node(|_, _| None);
        }
        let who = self.number(&access.inputs[0]);
        node(move |world, machine| {
            world.turtles.slot_of(who.get(world, machine)?).filter(|&slot| world.is_among(&owners, slot))
        })
    }
}
