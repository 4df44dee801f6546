//! Queries of the square of patches round a turtle, as models on a grid ask at every turn.
//!
//! Away from the world's edges the square always lies the same way, so these need no list of members. Each
//! leaves all other cases to the general node.

use super::columns::{Condition, Operand};
use super::node::{Builder, Exit, Node, Step, change, node};
use super::numbers::Number;
use super::truths::is_leaf;
use crate::program::{Expr, ExprKind, Query};
use crate::value::{Column, Value};
use crate::walk::{Access, Machine, Write};
use crate::words::families::{Place, Verb};
use crate::words::operators::{at_most, equal, less};
use crate::world::variables::{COLOR, DECLARED};
use crate::world::{Breed, Kind, Point, Set, Variable, World};

/// A draw of one of the patches within some steps.
pub struct Draw {
    steps: u32,
    site: u32,
    /// From the top left of the square.
    cells: Vec<[u32; 2]>,
}

impl Draw {
    /// For a turtle's `one-of-patches-around` with a small constant.
    pub fn of(expr: &Expr, kind: Kind) -> Option<Draw> {
        let ExprKind::Query(query) = &expr.kind else { return None };
        let name = query.name;
        let (Verb::OneOf, Set::Patches, Place::Around, false, Kind::Turtle) =
            (name.verb, name.set, name.place, name.has_test, kind)
        else {
            return None;
        };
        let ExprKind::Constant(Value::Number(steps @ 1.0..8.0)) = query.place_inputs[0].kind else {
            return None;
        };
        let steps = steps as u32;
        let side = 0..=2 * steps;
        let cells = side.clone().flat_map(|row| side.clone().map(move |column| [column, row]));
        Some(Draw { steps, site: expr.site, cells: cells.filter(|cell| *cell != [steps; 2]).collect() })
    }

    /// The patch and its centre.
    #[inline(always)]
    fn get(&self, world: &World, machine: &Machine) -> Option<(u32, Point)> {
        let [left, top] =
            world.topology.corner_around(world.turtles.point(machine.turn.slot()), self.steps)?;
        let [column, row] = *self.cells.get(machine.turn.stream(self.site).below(self.cells.len()))?;
        let cell = [left + column, top + row];
        Some((world.topology.patch_of(cell), world.topology.centre_of(cell)))
    }

    pub fn into_node(self, otherwise: Node<u32>) -> Node<u32> {
        node(move |world, machine| match self.get(world, machine) {
            Some((patch, _)) => Some(patch),
            None => otherwise(world, machine),
        })
    }

    /// A move to the patch, whose column and row are then at hand.
    pub fn into_move<A: Access>(self, otherwise: Step<Write>) -> Step<A> {
        change::<A>(move |world, machine| {
            let Some((patch, centre)) = self.get(world, machine) else { return otherwise(world, machine) };
            machine.turn.after_inputs(true);
            world.place_inside(machine.turn.slot(), centre);
            machine.turn.stands_on(world, patch);
            Exit::Next
        })
    }
}

/// A count of the turtles around whose variable compares in some way with a number.
struct Count {
    breed: Breed,
    steps: Number,
    /// One that has a column.
    variable: u16,
    bound: Number,
}

impl Count {
    /// `holds` gets the variable's value and the bound, and is false for NaN.
    fn into_node(
        self,
        holds: impl Fn(f64, f64) -> bool + Copy + Send + Sync + 'static,
        otherwise: Node<f64>,
    ) -> Node<f64> {
        node(move |world, machine| {
            if let Some(steps) = self.steps.peek(world, machine)
                && let Some(bound) = self.bound.peek(world, machine)
                && let Some(Column::Numbers(values)) = world.turtles.columns.get(usize::from(self.variable))
                && let values = &values[..]
                // Whether a patch is taken is a coin toss, so an empty one reads NaN and takes no branch.
                && let passes = (move |slot| holds(*values.get(slot as usize).unwrap_or(&f64::NAN), bound))
                && let Some(count) = world.count_around(self.breed, machine.turn.slot(), steps, passes)
            {
                return Some(count);
            }
            otherwise(world, machine)
        })
    }
}

impl Builder<'_> {
    /// A count of the turtles around, where its test needs no list of them. Else it is `otherwise`.
    pub fn counting_on_square(&mut self, query: &Query, otherwise: Node<f64>) -> Node<f64> {
        let (Set::Turtles(breed), Place::Around, Some(test), [steps], Kind::Turtle) =
            (query.name.set, query.name.place, &query.test, &query.place_inputs[..], self.kind)
        else {
            return otherwise;
        };
        let Some(Condition { sides, is_order, is_negated }) = self.condition(test).filter(|_| is_leaf(steps))
        else {
            return otherwise;
        };
        let (variable, bound, is_first) = match sides {
            [Operand::Variable(Variable::Turtle(own @ (COLOR | DECLARED..))), Operand::Fixed(bound)] => {
                (own, bound, true)
            }
            [Operand::Fixed(bound), Operand::Variable(Variable::Turtle(own @ (COLOR | DECLARED..)))] => {
                (own, bound, false)
            }
            _ => return otherwise,
        };
        let count = Count { breed, steps: self.number(steps), variable, bound };
        match (is_order, is_first, is_negated) {
            (false, _, false) => count.into_node(equal, otherwise),
            (false, _, true) => {
                count.into_node(|value, bound| less(value, bound) | less(bound, value), otherwise)
            }
            (true, true, false) => count.into_node(less, otherwise),
            (true, true, true) => count.into_node(|value, bound| at_most(bound, value), otherwise),
            (true, false, false) => count.into_node(|value, bound| less(bound, value), otherwise),
            (true, false, true) => count.into_node(at_most, otherwise),
        }
    }
}
