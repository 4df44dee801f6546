//! The types that a node's result can have.

use super::node::{Builder, Node, node};
use crate::program::Expr;
use crate::value::{Column, List, Text, Value};
use crate::world::variables::DECLARED;
use crate::world::{Point, Variable, World};

/// Any value. A list of two numbers, as a patch is, needs no allocation in this form.
#[derive(Clone)]
#[repr(u64)] // A whole word for the tag is quicker to test and to move.
pub enum Datum {
    Number(f64),
    Bool(bool),
    Pair(Point),
    Text(Text),
    List(List),
}

impl Default for Datum {
    #[inline(always)]
    fn default() -> Datum {
        Datum::Number(0.0)
    }
}

impl From<Value> for Datum {
    #[inline(always)]
    fn from(value: Value) -> Datum {
        match value {
            Value::Number(number) => Datum::Number(number),
            Value::Bool(truth) => Datum::Bool(truth),
            Value::Text(text) => Datum::Text(text),
            Value::List(list) => Datum::List(list),
        }
    }
}

impl Datum {
    #[inline(always)]
    pub fn in_row(column: &Column, row: usize) -> Datum {
        if let Column::Pairs(pairs) = column { Datum::Pair(pairs[row]) } else { column.get(row).into() }
    }

    #[inline(always)]
    pub fn pair(&self) -> Option<Point> {
        match self {
            Datum::Pair(pair) => Some(*pair),
            Datum::List(list) => list.as_pair(),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn equals_value(&self, other: &Value) -> bool {
        match (self, other) {
            (Datum::Text(a), Value::Text(b)) => a == b,
            (Datum::Number(a), Value::Number(b)) => a == b,
            (Datum::Bool(a), Value::Bool(b)) => a == b,
            (Datum::List(a), Value::List(b)) => a == b,
            (Datum::Pair(pair), other) => other.as_pair() == Some(*pair),
            _ => false,
        }
    }

    #[inline]
    pub fn equals(&self, other: &Datum) -> bool {
        match (self, other) {
            (Datum::Number(a), Datum::Number(b)) => a == b,
            (Datum::Bool(a), Datum::Bool(b)) => a == b,
            (Datum::Text(a), Datum::Text(b)) => a == b,
            (Datum::List(a), Datum::List(b)) => a == b,
            (Datum::Pair(pair), other) | (other, Datum::Pair(pair)) => other.pair() == Some(*pair),
            _ => false,
        }
    }
}

/// A number, a truth value, or any [`Datum`]. A value of another type converts to none.
pub trait Typed: Sized + Clone + Send + Sync + 'static {
    fn node(builder: &mut Builder, expr: &Expr) -> Node<Self>;

    fn of_numbers(number: Node<f64>) -> Node<Self> {
        node(move |world, machine| Self::take(Datum::Number(number(world, machine)?)))
    }

    fn peek(datum: &Datum) -> Option<Self>;

    #[inline(always)]
    fn take(datum: Datum) -> Option<Self> {
        Self::peek(&datum)
    }

    #[inline(always)]
    fn read(world: &World, variable: Variable, slot: u32) -> Option<Self> {
        Self::take(world.get(variable, slot).into())
    }

    #[inline(always)]
    fn read_column(column: &Column, slot: u32) -> Option<Self> {
        Self::take(Datum::in_row(column, slot as usize))
    }

    fn store(self, into: &mut Datum);

    fn into_value(self, world: &World) -> Value;
}

impl Typed for f64 {
    fn node(builder: &mut Builder, expr: &Expr) -> Node<f64> {
        builder.number(expr).into_node()
    }

    fn of_numbers(number: Node<f64>) -> Node<f64> {
        number
    }

    #[inline(always)]
    fn peek(datum: &Datum) -> Option<f64> {
        if let Datum::Number(number) = datum { Some(*number) } else { None }
    }

    #[inline(always)]
    fn read(world: &World, variable: Variable, slot: u32) -> Option<f64> {
        world.number(variable, slot)
    }

    #[inline(always)]
    fn store(self, into: &mut Datum) {
        match into {
            Datum::Number(number) => *number = self,
            _ => replace(into, Datum::Number(self)),
        }
    }

    #[inline(always)]
    fn into_value(self, _: &World) -> Value {
        Value::Number(self)
    }
}

impl Typed for bool {
    fn node(builder: &mut Builder, expr: &Expr) -> Node<bool> {
        builder.truth(expr)
    }

    #[inline(always)]
    fn peek(datum: &Datum) -> Option<bool> {
        if let Datum::Bool(truth) = datum { Some(*truth) } else { None }
    }

    #[inline(always)]
    fn read(world: &World, variable: Variable, slot: u32) -> Option<bool> {
        match variable {
            Variable::Turtle(own @ DECLARED..) => {
                bool::read_column(&world.turtles.columns[usize::from(own)], slot)
            }
            _ => world.get(variable, slot).as_bool(),
        }
    }

    #[inline(always)]
    fn read_column(column: &Column, slot: u32) -> Option<bool> {
        column.truth(slot as usize)
    }

    #[inline(always)]
    fn store(self, into: &mut Datum) {
        match into {
            Datum::Bool(truth) => *truth = self,
            _ => replace(into, Datum::Bool(self)),
        }
    }

    #[inline(always)]
    fn into_value(self, _: &World) -> Value {
        Value::Bool(self)
    }
}

impl Typed for Datum {
    fn node(builder: &mut Builder, expr: &Expr) -> Node<Datum> {
        builder.datum(expr)
    }

    #[inline(always)]
    fn peek(datum: &Datum) -> Option<Datum> {
        Some(if let Datum::Number(number) = datum { Datum::Number(*number) } else { datum.clone() })
    }

    #[inline(always)]
    fn take(datum: Datum) -> Option<Datum> {
        Some(datum)
    }

    #[inline(always)]
    fn store(self, into: &mut Datum) {
        match self {
            Datum::Number(number) => number.store(into),
            other => *into = other,
        }
    }

    #[inline(always)]
    fn into_value(self, world: &World) -> Value {
        match self {
            Datum::Number(number) => Value::Number(number),
            Datum::Bool(truth) => Value::Bool(truth),
            Datum::Text(text) => Value::Text(text),
            Datum::List(list) => Value::List(list),
            Datum::Pair(pair) => listed(world, pair),
        }
    }
}

/// Keeps the dropping of a list out of the code that stores a number.
#[inline(never)]
fn replace(old: &mut Datum, new: Datum) {
    *old = new;
}

#[inline(never)]
fn listed(world: &World, pair: Point) -> Value {
    let list = Value::List(List::pair(pair));
    world.budget.charge(&list);
    list
}
