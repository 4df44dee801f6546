//! Nodes for commands that store a value.
//!
//! A local or a variable may hold anything, but mostly holds a number. So a command that copies one tries it as
//! a number first, and has a second step for all else.

use super::datum::{Datum, Typed};
use super::node::{Builder, Exit, Node, Step, Type, by_type, change, or_decline, step};
use super::numbers::{Number, by_shape, finite};
use super::steps::{acting, declining};
use super::truths::{TestUser, may_be_number};
use super::turn::TurnState;
use super::values::Owner;
use crate::program::{Expr, ExprKind, Kinds, Reference};
use crate::value::{Column, Value};
use crate::walk::{Access, Machine, Write};
use crate::words::Tag;
use crate::words::families::Suffix;
use crate::world::variables::{COLOR, DECLARED, HEADING, XCOR};
use crate::world::{EVERY_BREED, Variable, World};
use std::marker::PhantomData;

/// Stores a number and ends with `exit`. Mostly `place` already holds one. The other ways are kept apart, so
/// that the usual one calls nothing.
fn store_number<A: Access>(
    draws: bool,
    number: Number,
    exit: Exit,
    place: impl for<'p> Fn(&'p mut A::World<'_>, &'p mut TurnState) -> Option<&'p mut f64> + Send + Sync + 'static,
    set: impl Fn(A::World<'_>, &mut TurnState, f64) + Send + Sync + 'static,
    otherwise: Step<A>,
) -> Step<A> {
    let set_apart: Setter<A> = Box::new(move |world, turn, number| {
        set(world, turn, number);
        exit
    });
    by_shape!(number, |number| step::<A>(move |mut world, machine| {
        let Some(number) = number(&world, machine) else { return otherwise(world, machine) };
        machine.turn.after_inputs(draws);
        match place(&mut world, &mut machine.turn) {
            Some(place) => *place = number,
            None => return set_apart(world, &mut machine.turn, number),
        }
        exit
    }))
}

type Setter<A> = Box<dyn Fn(<A as Access>::World<'_>, &mut TurnState, f64) -> Exit + Send + Sync>;

fn set_number<A: Access>(
    draws: bool,
    number: Number,
    variable: Variable,
    otherwise: Step<A>,
    place: impl for<'p> Fn(&'p mut World, &mut TurnState) -> Option<&'p mut f64> + Send + Sync + 'static,
) -> Step<A> {
    store_number::<A>(
        draws,
        number,
        Exit::Next,
        #[inline(always)]
        move |world, turn| place(A::writable(world)?, turn),
        move |mut world, turn, number| {
            if let Some(world) = A::writable(&mut world) {
                let slot =
                    if let Variable::Patch(_) = variable { turn.patch_under(world) } else { turn.slot() };
                world.set_number(variable, slot, number);
            }
        },
        otherwise,
    )
}

/// The setting of a declared variable of the turtle's own, but for the test that it is set to.
struct SetTruth<A> {
    draws: bool,
    own: u16,
    access: PhantomData<A>,
}

impl<A: Access> TestUser for SetTruth<A> {
    type Built = Step<A>;

    fn build(self, test: impl Fn(&World, &mut Machine) -> Option<bool> + Send + Sync + 'static) -> Step<A> {
        let own = self.own;
        acting::<A, bool>(self.draws, test, move |world, agent, truth| {
            world.turtles.set_truth(own, agent.slot, truth)
        })
    }
}

fn takes_any_number(variable: Variable) -> bool {
    !matches!(variable, Variable::Turtle(..DECLARED)) || matches!(variable, Variable::Turtle(XCOR..=COLOR))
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
            && let Some(number) = world.turtles.number_mut(own, machine.turn.slot())
            && let Some(sum) = finite(*number + sign * by)
        {
            *number = sum;
            return Exit::Next;
        }
        otherwise(world, machine)
    }))
}

fn set_own<A: Access, T: Typed>(draws: bool, variable: Variable, expr: &Expr, value: Node<T>) -> Step<A> {
    let is_vector = expr.value_type.kinds().meets(Kinds::VECTOR);
    match variable {
        Variable::Turtle(number @ DECLARED..) => acting::<A, T>(draws, value, move |world, agent, value| {
            let holds_vectors = || {
                matches!(world.turtles.columns[usize::from(number)], Column::Vectors(_) | Column::Pairs(_))
            };
            match value.unlisted(is_vector || holds_vectors()) {
                Some(vector) => world.set_vector(variable, agent.slot, vector),
                None => world.turtles.set(number, agent.slot, value.into_value(world)),
            }
        }),
        _ => acting::<A, Value>(
            draws,
            move |world, machine| admitted(variable, &value, world, machine),
            move |world, agent, value| world.set(variable, world.own_slot(variable, agent), value),
        ),
    }
}

#[inline(always)]
pub fn admitted<T: Typed>(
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
            false if let Value::Number(number) = value => world.set_number(variable, slot, number),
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
        place: impl Fn(&mut TurnState) -> &mut Datum + Copy + Send + Sync + 'static,
        exit: Exit,
    ) -> Step<A> {
        let otherwise = if Type::of(value) == Type::Number {
            declining::<A>()
        } else {
            let value = self.datum(value);
            step::<A>(move |world, machine| {
                or_decline!(value(&world, machine)).store(place(&mut machine.turn));
                machine.turn.after_inputs(draws);
                exit
            })
        };
        if !may_be_number(value) {
            return otherwise;
        }
        store_number::<A>(
            draws,
            self.number(value),
            exit,
            #[inline(always)]
            move |_, turn| if let Datum::Number(number) = place(turn) { Some(number) } else { None },
            move |_, turn, number| number.store(place(turn)),
            otherwise,
        )
    }

    pub fn set<A: Access>(&mut self, draws: bool, access: &Reference, value: &Expr) -> Step<A> {
        if self.of_link(access).is_some() {
            return self.set_of_link::<A>(draws, access.variable, value);
        } else if let (Variable::Turtle(own @ DECLARED..), Suffix::Own, false) =
            (access.variable, access.suffix, draws)
            && let Some((sign, by)) = increment(access.variable, value)
            && by.is_simple
            && Type::of(value) == Type::Number
        {
            let otherwise = self.set_anyhow::<Write>(draws, access, value);
            return add_to_own::<A>(own, sign, self.number(by), otherwise);
        }
        self.set_anyhow::<A>(draws, access, value)
    }

    fn set_anyhow<A: Access>(&mut self, draws: bool, access: &Reference, value: &Expr) -> Step<A> {
        let variable = access.variable;
        if access.suffix != Suffix::Own {
            let owner = self.owner(access);
            return by_type!(self, value, |value| set_other::<A, _>(draws, variable, owner, value));
        } else if let (Variable::Turtle(own @ DECLARED..), Type::Truth) = (variable, Type::of(value)) {
            return self.tested(value, SetTruth::<A> { draws, own, access: PhantomData });
        } else if variable.is_declared() && Type::of(value.unguarded()) == Type::Vector {
            return self.set_vector::<A>(draws, variable, value);
        } else if !may_be_number(value) || !takes_any_number(variable) {
            return by_type!(self, value, |node| set_own::<A, _>(draws, variable, value, node));
        }
        let number = self.number(value);
        if variable == Variable::Turtle(HEADING) {
            return by_shape!(number, |heading| acting::<A, f64>(draws, heading, |world, agent, heading| {
                world.face(agent.slot, heading)
            }));
        }
        let otherwise = match Type::of(value) {
            Type::Number => declining::<A>(),
            _ => set_own::<A, _>(draws, variable, value, self.datum(value)),
        };
        match variable {
            Variable::Link(_) => unreachable!("a link's variables have steps of their own"),
            _ if variable.is_built_in() => set_number::<A>(draws, number, variable, otherwise, |_, _| None),
            Variable::Turtle(own) => {
                set_number::<A>(draws, number, variable, otherwise, move |world, turn| {
                    world.turtles.number_mut(own, turn.slot())
                })
            }
            Variable::Global(own) => set_number::<A>(draws, number, variable, otherwise, move |world, _| {
                if let Value::Number(number) = world.globals.get_mut(usize::from(own))? {
                    Some(number)
                } else {
                    None
                }
            }),
            Variable::Patch(own) => set_number::<A>(
                draws,
                number,
                variable,
                otherwise,
                #[inline(always)]
                move |world, turn| {
                    let patch = turn.patch_under(world);
                    world.patches.layers.get_mut(usize::from(own))?.number_mut(patch)
                },
            ),
        }
    }
}
