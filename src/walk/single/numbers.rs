//! Nodes that give a number.
//!
//! Most operands are constants, locals or variables, and calling a node for each would double the calls. So an
//! operator has a closure for each pair of shapes that its operands can have, with their reading inlined.

use super::datum::Typed;
use super::node::{Builder, Node, node};
use super::turn::Register;
use crate::maths::is_small_whole;
use crate::program::{AskerPart, Expr, ExprKind, Reference};
use crate::value::Value;
use crate::walk::Machine;
use crate::words::families::Suffix;
use crate::words::{Reporter, Tag, Word, operators};
use crate::world::variables::DECLARED;
use crate::world::{Point, Stream, Variable, World};

#[repr(u8)] // A tag of its own is quicker to test.
pub enum Number {
    Constant(f64),
    Local(Register),
    /// A declared variable of the turtle's own.
    Declared(u16),
    Global(u16),
    Node(Node<f64>),
}

/// Goes on with a [`Number`] as a closure of a type of its own for each shape.
macro_rules! by_shape {
    ($number:expr, |$read:ident| $rest:expr) => {
        match $number {
            Number::Constant(number) => by_shape!(@ $read, $rest, |_, _| Some(number)),
            Number::Local(local) => by_shape!(@ $read, $rest, |world, machine| Number::local(local, world, machine)),
            Number::Declared(number) => by_shape!(@ $read, $rest, |world, machine| Number::declared(number, world, machine)),
            Number::Global(number) => by_shape!(@ $read, $rest, |world, _| Number::global(number, world)),
            Number::Node($read) => $rest,
        }
    };
    (@ $read:ident, $rest:expr, |$world:pat_param, $machine:pat_param| $code:expr) => {{
        let $read = $crate::walk::single::numbers::inlined(
            #[inline(always)]
            move |$world, $machine| $code,
        );
        $rest
    }};
}

pub(super) use by_shape;

/// Only tells the compiler a closure's signature.
pub fn inlined<F: Fn(&World, &mut Machine) -> Option<f64>>(read: F) -> F {
    read
}

#[inline(always)]
pub fn finite(number: f64) -> Option<f64> {
    // The product is quicker to test than the bits of the number.
    (!(number * 0.0).is_nan()).then_some(number)
}

impl Number {
    #[inline(always)]
    pub fn get(&self, world: &World, machine: &mut Machine) -> Option<f64> {
        match self {
            Number::Constant(number) => Some(*number),
            Number::Local(local) => Number::local(*local, world, machine),
            Number::Declared(number) => Number::declared(*number, world, machine),
            Number::Global(number) => Number::global(*number, world),
            Number::Node(node) => node(world, machine),
        }
    }

    /// The same where that takes no more than a look.
    #[inline(always)]
    pub fn peek(&self, world: &World, machine: &Machine) -> Option<f64> {
        match self {
            Number::Constant(number) => Some(*number),
            Number::Local(local) => Number::local(*local, world, machine),
            Number::Declared(number) => Number::declared(*number, world, machine),
            Number::Global(number) => Number::global(*number, world),
            Number::Node(_) => None,
        }
    }

    #[inline(always)]
    pub fn local(local: Register, _: &World, machine: &Machine) -> Option<f64> {
        f64::peek(machine.turn.stack.get(machine.turn.base + local.0)?)
    }

    #[inline(always)]
    pub fn declared(number: u16, world: &World, machine: &Machine) -> Option<f64> {
        world.turtles.columns.get(usize::from(number))?.stored_number(machine.turn.slot() as usize)
    }

    #[inline(always)]
    pub fn global(number: u16, world: &World) -> Option<f64> {
        world.globals.get(usize::from(number))?.as_number()
    }

    pub fn into_node(self) -> Node<f64> {
        match self {
            Number::Node(node) => node,
            leaf => by_shape!(leaf, |read| node(read)),
        }
    }
}

/// Two numbers that a word takes.
pub enum Pair {
    None,
    Numbers([Number; 2]),
}

impl Pair {
    #[inline(always)]
    pub fn get(&self, world: &World, machine: &mut Machine) -> Option<Point> {
        match self {
            Pair::None => Some([0.0; 2]),
            Pair::Numbers([a, b]) => Some([a.get(world, machine)?, b.get(world, machine)?]),
        }
    }
}

fn binary(a: Number, b: Number, code: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Node<f64> {
    by_shape!(a, |a| by_shape!(b, |b| node(move |world, machine| finite(code(
        a(world, machine)?,
        b(world, machine)?
    )))))
}

fn random(site: u32, input: Number, code: impl Fn(Stream, f64) -> f64 + Send + Sync + 'static) -> Node<f64> {
    by_shape!(input, |input| node(move |world, machine| {
        let input = input(world, machine)?;
        finite(code(machine.turn.stream(site), input))
    }))
}

impl Builder<'_> {
    pub fn number(&mut self, expr: &Expr) -> Number {
        match &expr.kind {
            ExprKind::Constant(Value::Number(number)) => Number::Constant(*number),
            ExprKind::Local(local) => Number::Local(self.register(*local)),
            ExprKind::Get(access) if let Some(variable) = self.of_link(access) => {
                Number::Node(self.get_of_link(variable))
            }
            ExprKind::Get(Reference { variable, suffix: Suffix::Own, .. }) => own(*variable),
            ExprKind::Asker(part) => Number::Node(of_asker(*part)),
            ExprKind::Apply { word, reporter, inputs } => {
                Number::Node(self.applied_number(expr, word, *reporter, inputs))
            }
            _ => Number::Node(self.dynamic(expr)),
        }
    }

    /// Up to two numbers.
    pub fn pair(&mut self, inputs: &[Expr]) -> Pair {
        let number = |index| inputs.get(index).map_or(Number::Constant(0.0), |input| self.number(input));
        if inputs.is_empty() { Pair::None } else { Pair::Numbers([0, 1].map(number)) }
    }

    fn applied_number(&mut self, expr: &Expr, word: &Word, reporter: Reporter, inputs: &[Expr]) -> Node<f64> {
        match reporter {
            Reporter::Unary { one, .. } => {
                by_shape!(self.number(&inputs[0]), |input| node(move |world, machine| finite(one(input(
                    world, machine
                )?))))
            }
            Reporter::Binary { one, .. } => {
                let a = self.number(&inputs[0]);
                let b = self.number(&inputs[1]);
                match word.tag {
                    Some(Tag::Add) => binary(a, b, operators::add),
                    Some(Tag::Subtract) => binary(a, b, operators::subtract),
                    Some(Tag::Multiply) => binary(a, b, operators::multiply),
                    Some(Tag::Divide) => binary(a, b, operators::divide),
                    _ => binary(a, b, one),
                }
            }
            Reporter::Random { one, .. } => match (word.tag, self.number(&inputs[0])) {
                (Some(Tag::RandomFloat), input) => random(expr.site, input, Stream::up_to),
                // A whole limit needs no rounding, which on x86 is a call into the C library.
                (Some(Tag::Random), Number::Constant(limit @ 1.0..1e9)) if is_small_whole(limit) => {
                    let (site, count) = (expr.site, limit as usize);
                    node(move |_, machine| Some((machine.turn.stream(site).below(count) as u32).into()))
                }
                (_, input) => random(expr.site, input, one),
            },
            Reporter::Measure { .. } if let Some(Tag::Stride(axis)) = word.tag => {
                node(move |world, machine| Some(world.turtles.stride(machine.turn.slot(), axis)))
            }
            Reporter::Measure { one, .. } if word.takes_target() => {
                let target = self.target(&inputs[0]);
                node(move |world, machine| {
                    let target = target(world, machine)?;
                    finite(one(world, machine.turn.agent(), target))
                })
            }
            Reporter::Measure { one, .. } => {
                let inputs = self.pair(inputs);
                node(move |world, machine| {
                    let [a, b] = inputs.get(world, machine)?;
                    finite(one(world, machine.turn.agent(), [a, b, 0.0]))
                })
            }
            _ if word.on_vectors.is_some() => f64::of_vectors(self.vector(expr)),
            _ => self.dynamic(expr),
        }
    }
}

/// A variable by its bare name. In each arm the compiler knows the kind of variable, and keeps only its code.
fn own(variable: Variable) -> Number {
    Number::Node(match (variable, variable.axis()) {
        (Variable::Global(number), _) => return Number::Global(number),
        (Variable::Turtle(number @ DECLARED..), _) => return Number::Declared(number),
        (_, Some(axis)) => node(move |world, machine| Some(world.point(machine.turn.agent())[axis % 2])),
        (Variable::Turtle(number), _) => {
            node(move |world, machine| world.number(Variable::Turtle(number), machine.turn.slot()))
        }
        (Variable::Link(_), _) => unreachable!("a link's variables have nodes of their own"),
        (Variable::Patch(number), _) => {
            node(move |world, machine| world.number(Variable::Patch(number), machine.turn.patch_under(world)))
        }
    })
}

fn of_asker(part: AskerPart) -> Node<f64> {
    let ends = |world: &World, machine: &Machine| {
        (machine.turn.running.asker.point, world.viewpoint(machine.turn.agent()))
    };
    match part {
        AskerPart::Who => node(|_, machine| Some(machine.turn.running.asker.who)),
        AskerPart::Offset(axis) => node(move |world, machine| {
            let (from, to) = ends(world, machine);
            Some(world.way(from, to)[axis])
        }),
        AskerPart::Distance => node(move |world, machine| {
            let (from, to) = ends(world, machine);
            Some(world.distance(from, to))
        }),
        AskerPart::Vector => node(|_, _| None),
    }
}
