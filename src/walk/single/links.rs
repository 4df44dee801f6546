//! Nodes for the variables of a link, and for following links.

use super::datum::Typed;
use super::node::{Builder, Node, Step, Type, by_type, node};
use super::numbers::Number;
use super::steps::acting;
use super::stores::admitted;
use crate::program::{Expr, Query, Reference};
use crate::value::Value;
use crate::walk::group::Asker;
use crate::walk::{Access, Machine};
use crate::words::families::Suffix;
use crate::world::{Kind, Variable, World};

/// The link that is running, or the one by which the running turtle was found.
#[inline(always)]
fn link_at_hand(world: &World, machine: &Machine) -> Option<u32> {
    let agent = machine.turn.agent();
    let asker = &machine.turn.running.asker;
    if agent.kind == Kind::Link {
        Some(agent.slot)
    } else {
        world.link_followed(asker.who, asker.route, agent.slot)
    }
}

/// The kind of link that a query follows, and which way.
pub struct Route {
    kind: Number,
    sign: f64,
}

impl Route {
    #[inline(always)]
    pub fn get(&self, world: &World, machine: &mut Machine) -> Option<f64> {
        let kind = self.kind.get(world, machine)?;
        world.links.kind_named(kind).map(|_| self.sign * kind)
    }

    /// The running agent, as those see it whom it asks.
    #[inline(always)]
    pub fn asker(route: Option<&Route>, world: &World, machine: &mut Machine) -> Option<Asker> {
        let route = route.map_or(Some(0.0), |route| route.get(world, machine))?;
        Some(Asker { route, ..Asker::of(world, machine.turn.agent()) })
    }
}

impl Builder<'_> {
    /// The variable of a link that a name means to those who run the code at hand, if it means one.
    pub fn of_link(&self, access: &Reference) -> Option<Variable> {
        let variable = access.variable.as_run_by(self.kind);
        (access.suffix == Suffix::Own && matches!(variable, Variable::Link(_))).then_some(variable)
    }

    pub fn get_of_link<T: Typed>(&self, variable: Variable) -> Node<T> {
        node(move |world, machine| T::read(world, variable, link_at_hand(world, machine)?))
    }

    /// `named` is the variable as the program names it, which says what values it admits.
    pub fn set_of_link<A: Access>(&mut self, draws: bool, named: Variable, value: &Expr) -> Step<A> {
        let variable = named.as_run_by(self.kind);
        by_type!(self, value, |value| acting::<A, (Value, u32)>(
            draws,
            move |world, machine| Some((
                admitted(named, &value, world, machine)?,
                link_at_hand(world, machine)?
            )),
            move |world, _, (value, slot)| world.set(variable, slot, value),
        ))
    }

    pub fn route(&mut self, query: &Query) -> Option<Route> {
        let sign = query.name.place.direction()?;
        Some(Route { kind: self.number(&query.place_inputs[0]), sign })
    }
}
