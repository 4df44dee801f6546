//! The types that a node's result can have.

use super::node::{Builder, Node, node};
use crate::program::Expr;
use crate::value::{Column, List, SmallVector, Text, Value};
use crate::world::variables::DECLARED;
use crate::world::{Location, Point, Variable, World};

/// Any value. A list of two or three numbers, such as a patch or a vector, needs no allocation in this form.
#[derive(Clone)]
#[repr(u64)] // A whole word for the tag is quicker to test and to move.
pub enum Datum {
    Number(f64),
    Bool(bool),
    Pair(Point),
    Triple(Location),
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

impl From<SmallVector> for Datum {
    #[inline(always)]
    fn from(vector: SmallVector) -> Datum {
        match (vector.len(), vector.items) {
            (1, [number, ..]) => Datum::Number(number),
            (2, [x, y, _]) => Datum::Pair([x, y]),
            (_, items) => Datum::Triple(items),
        }
    }
}

impl Datum {
    #[inline(always)]
    pub fn in_row(column: &Column, row: usize) -> Datum {
        match column {
            Column::Pairs(pairs) => Datum::Pair(pairs[row]),
            Column::Vectors(vectors) => vectors[row].into(),
            _ => column.get(row).into(),
        }
    }

    #[inline(always)]
    pub fn store_copy(value: &Value, into: &mut Datum) {
        match value {
            Value::Number(number) => number.store(into),
            other => *into = other.clone().into(),
        }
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
            (Datum::Triple(items), other) => is_triple(SmallVector::of(other), items),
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
            (Datum::Triple(items), other) | (other, Datum::Triple(items)) => {
                is_triple(SmallVector::peek(other), items)
            }
            _ => false,
        }
    }
}

fn is_triple(vector: Option<SmallVector>, items: &Location) -> bool {
    vector.is_some_and(|vector| vector.len() == 3 && vector.items == *items)
}

/// A number, a truth value, a small vector, or any [`Datum`]. A value of another type converts to none.
pub trait Typed: Sized + Clone + Send + Sync + 'static {
    fn node(builder: &mut Builder, expr: &Expr) -> Node<Self>;

    fn of_numbers(number: Node<f64>) -> Node<Self> {
        node(move |world, machine| Self::take(Datum::Number(number(world, machine)?)))
    }

    fn of_vectors(vector: Node<SmallVector>) -> Node<Self> {
        node(move |world, machine| Self::take(vector(world, machine)?.into()))
    }

    fn of_any(datum: Node<Datum>) -> Node<Self> {
        node(move |world, machine| Self::take(datum(world, machine)?))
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

    /// The value as a small vector, if a variable is better off without a list of it.
    #[inline(always)]
    fn unlisted(&self, _expects_vectors: bool) -> Option<SmallVector> {
        None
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

impl Typed for SmallVector {
    fn node(builder: &mut Builder, expr: &Expr) -> Node<SmallVector> {
        builder.vector(expr)
    }

    fn of_vectors(vector: Node<SmallVector>) -> Node<SmallVector> {
        vector
    }

    #[inline(always)]
    fn peek(datum: &Datum) -> Option<SmallVector> {
        match *datum {
            Datum::Number(number) => Some(number.into()),
            Datum::Pair(pair) => Some(pair.into()),
            Datum::Triple(items) => Some(items.into()),
            Datum::List(ref list) => SmallVector::of_list(list),
            Datum::Bool(_) | Datum::Text(_) => None,
        }
    }

    #[inline(always)]
    fn read(world: &World, variable: Variable, slot: u32) -> Option<SmallVector> {
        world.vector(variable, slot)
    }

    #[inline(always)]
    fn read_column(column: &Column, slot: u32) -> Option<SmallVector> {
        column.vector(slot as usize)
    }

    #[inline(always)]
    fn store(self, into: &mut Datum) {
        *into = self.into();
    }

    fn into_value(self, world: &World) -> Value {
        listed(world, self)
    }
}

impl Typed for Datum {
    fn node(builder: &mut Builder, expr: &Expr) -> Node<Datum> {
        builder.datum(expr)
    }

    fn of_any(datum: Node<Datum>) -> Node<Datum> {
        datum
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
    fn read(world: &World, variable: Variable, slot: u32) -> Option<Datum> {
        Some(match world.column(variable) {
            Some(Column::Vectors(vectors)) if let Some(&vector) = vectors.get(slot as usize) => vector.into(),
            Some(Column::Pairs(pairs)) if let Some(&pair) = pairs.get(slot as usize) => Datum::Pair(pair),
            _ => world.get(variable, slot).into(),
        })
    }

    /// A pair is mostly a patch, and a variable that holds those keeps its form.
    #[inline(always)]
    fn unlisted(&self, expects_vectors: bool) -> Option<SmallVector> {
        match *self {
            Datum::Triple(items) => Some(items.into()),
            Datum::Pair(pair) if expects_vectors => Some(pair.into()),
            _ => None,
        }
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
            Datum::Pair(pair) => {
                let list = Value::List(List::pair(pair));
                world.budget.charge(&list);
                list
            }
            Datum::Triple(items) => listed(world, items.into()),
        }
    }
}

/// Keeps the dropping of a list out of the code that stores a number.
#[inline(never)]
fn replace(old: &mut Datum, new: Datum) {
    *old = new;
}

#[inline(never)]
fn listed(world: &World, vector: SmallVector) -> Value {
    let list = vector.to_value();
    world.budget.charge(&list);
    list
}
