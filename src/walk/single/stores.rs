//! Nodes for commands that store a value.
//!
//! A local or a variable may hold anything, but mostly holds a number. So a command that copies one tries it as
//! a number first, and has a second step for all else.

use super::datum::{Datum, Typed};
use super::node::{Builder, Exit, Node, Step, Type, by_type, change, or_decline, step};
use super::numbers::{Number, by_shape, finite};
use super::steps::{acting, after_inputs, declining};
use super::truths::may_be_number;
use super::turn::Turn;
use super::values::Owner;
use crate::program::{self, Expr, ExprKind};
use crate::value::{Column, Value};
use crate::walk::{Access, Machine, Write};
use crate::words::Tag;
use crate::words::families::Suffix;
use crate::world::variables::{COLOR, DECLARED, HEADING, XCOR, YCOR};
use crate::world::{Agent, EVERY_BREED, Variable, World};

fn set_number<A: Access>(
    draws: bool,
    number: Number,
    otherwise: Step<Write>,
    set: impl Fn(&mut World, Agent, f64) + Send + Sync + 'static,
) -> Step<A> {
    by_shape!(number, |number| change::<A>(move |mut world, machine| {
        let Some(number) = number(world, machine) else { return otherwise(world, machine) };
        after_inputs::<Write>(draws, &mut world, machine);
        set(world, machine.turn.agent(), number);
        Exit::Next
    }))
}

fn takes_any_number(variable: Variable) -> bool {
    !matches!(variable, Variable::Turtle(..DECLARED))
        || matches!(variable, Variable::Turtle(XCOR | YCOR | HEADING | COLOR))
}

/// What is added to a variable to give a value, and with what sign.
fn increment(variable: Variable, value: &Expr) -> Option<(f64, &Expr)> {
    let [Expr { kind: ExprKind::Get(access), .. }, change] = value.kind.inputs() else { return None };
    let sign = match value.tag()? {
        Tag::Add => 1.0,
        Tag::Subtract => -1.0,
        _ => return None,
    };
    (access.variable == variable && access.suffix == Suffix::Own).then_some((sign, change))
}

/// Changes a declared variable of the turtle's own where it lies, if that is a column of numbers.
fn add_to_own<A: Access>(own: u16, sign: f64, by: Number, otherwise: Step<Write>) -> Step<A> {
    by_shape!(by, |by| change::<A>(move |world, machine| {
        if let Some(by) = by(world, machine)
            && let Some(Column::Numbers(numbers)) = world.turtles.columns.get_mut(usize::from(own))
            && let Some(number) = numbers.get_mut(machine.turn.slot() as usize)
            && let Some(sum) = finite(*number + sign * by)
        {
            *number = sum;
            return Exit::Next;
        }
        otherwise(world, machine)
    }))
}

fn set_own<A: Access, T: Typed>(draws: bool, variable: Variable, value: Node<T>) -> Step<A> {
    match variable {
        Variable::Turtle(number @ DECLARED..) => acting::<A, T>(draws, value, move |world, agent, value| {
            world.turtles.set(number, agent.slot, value.into_value(world))
        }),
        _ => acting::<A, Value>(
            draws,
            move |world, machine| admitted(variable, &value, world, machine),
            move |world, agent, value| world.set(variable, world.own_slot(variable, agent), value),
        ),
    }
}

#[inline(always)]
fn admitted<T: Typed>(
    variable: Variable,
    value: &Node<T>,
    world: &World,
    machine: &mut Machine,
) -> Option<Value> {
    let value = value(world, machine)?.into_value(world);
    (!variable.is_built_in() || world.admits(variable, &value).is_ok()).then_some(value)
}

fn set_other<A: Access, T: Typed>(draws: bool, variable: Variable, owner: Owner, value: Node<T>) -> Step<A> {
    let is_all_there = matches!((&owner, variable), (Owner::At(..), Variable::Turtle(_)));
    acting::<A, (u32, Value)>(
        draws,
        move |world, machine| {
            Some((owner.slot(world, machine)?, admitted(variable, &value, world, machine)?))
        },
        move |world, _, (slot, value)| match is_all_there {
            true => world
                .turtles_on(slot, EVERY_BREED)
                .into_iter()
                .for_each(|slot| world.set(variable, slot, value.clone())),
            false => world.set(variable, slot, value),
        },
    )
}

impl Builder<'_> {
    /// Stores a value in a place of the turn, and ends with `exit`.
    pub fn keep<A: Access>(
        &mut self,
        draws: bool,
        value: &Expr,
        place: impl Fn(&mut Turn) -> &mut Datum + Copy + Send + Sync + 'static,
        exit: impl Fn() -> Exit + Copy + Send + Sync + 'static,
    ) -> Step<A> {
        let otherwise = if Type::of(value) == Type::Number {
            declining::<A>()
        } else {
            let value = self.datum(value);
            step::<A>(move |mut world, machine| {
                or_decline!(value(&world, machine)).store(place(&mut machine.turn));
                after_inputs::<A>(draws, &mut world, machine);
                exit()
            })
        };
        if !may_be_number(value) {
            return otherwise;
        }
        by_shape!(self.number(value), |number| step::<A>(move |mut world, machine| {
            let Some(number) = number(&world, machine) else { return otherwise(world, machine) };
            number.store(place(&mut machine.turn));
            after_inputs::<A>(draws, &mut world, machine);
            exit()
        }))
    }

    pub fn set<A: Access>(&mut self, draws: bool, access: &program::Access, value: &Expr) -> Step<A> {
        if let (Variable::Turtle(own @ DECLARED..), Suffix::Own, false) =
            (access.variable, access.suffix, draws)
            && let Some((sign, by)) = increment(access.variable, value)
            && by.is_simple
        {
            let otherwise = self.set_anyhow::<Write>(draws, access, value);
            return add_to_own::<A>(own, sign, self.number(by), otherwise);
        }
        self.set_anyhow::<A>(draws, access, value)
    }

    fn set_anyhow<A: Access>(&mut self, draws: bool, access: &program::Access, value: &Expr) -> Step<A> {
        let variable = access.variable;
        if access.suffix != Suffix::Own {
            let owner = self.owner(access);
            return by_type!(self, value, |value| set_other::<A, _>(draws, variable, owner, value));
        } else if let (Variable::Turtle(own @ DECLARED..), Type::Truth) = (variable, Type::of(value)) {
            return acting::<A, bool>(draws, self.truth(value), move |world, agent, truth| {
                let len = world.turtles.slots();
                world.turtles.columns[usize::from(own)].set_truth(len, agent.slot, truth)
            });
        } else if !may_be_number(value) || !takes_any_number(variable) {
            return by_type!(self, value, |value| set_own::<A, _>(draws, variable, value));
        }
        let otherwise = match Type::of(value) {
            Type::Number => declining::<Write>(),
            _ => set_own::<Write, _>(draws, variable, self.datum(value)),
        };
        let number = self.number(value);
        // In each arm the compiler knows the kind of variable, and keeps only the code for that.
        match variable {
            Variable::Turtle(HEADING) => set_number::<A>(draws, number, otherwise, |world, agent, number| {
                world.face(agent.slot, number)
            }),
            Variable::Turtle(..DECLARED) => {
                set_number::<A>(draws, number, otherwise, move |world, agent, number| {
                    world.set(variable, agent.slot, number.into())
                })
            }
            Variable::Turtle(own) => set_number::<A>(
                draws,
                number,
                otherwise,
                #[inline(always)]
                move |world, agent, number| world.turtles.set_number(own, agent.slot, number),
            ),
            Variable::Global(own) => set_number::<A>(draws, number, otherwise, move |world, _, number| {
                world.set(Variable::Global(own), 0, number.into())
            }),
            Variable::Patch(own) => set_number::<A>(
                draws,
                number,
                otherwise,
                #[inline(always)]
                move |world, agent, number| {
                    world.set(Variable::Patch(own), world.patch_under(agent), number.into())
                },
            ),
        }
    }
}
