//! The kinds of node, and the state of building a tree of them.

use super::inline::{Inlining, MOST_COMMANDS_IN_ALL, Nesting};
use super::routine::Variant;
use super::turn::Register;
use crate::program::{AskerPart, Expr, ExprKind, LocalId, Program};
use crate::value::Value;
use crate::walk::{Access, Machine};
use crate::words::families::Verb;
use crate::words::{Reporter, Reports, Tag};
use crate::world::{Kind, World};

/// An expression. It gives none for an error, and for a value of another type than `T`.
pub type Node<T> = Box<dyn Fn(&World, &mut Machine) -> Option<T> + Send + Sync>;

pub fn node<T>(code: impl Fn(&World, &mut Machine) -> Option<T> + Send + Sync + 'static) -> Node<T> {
    Box::new(code)
}

/// A command.
pub type Step<A> = Box<dyn for<'w> Fn(<A as Access>::World<'w>, &mut Machine) -> Exit + Send + Sync>;

pub fn step<A: Access>(
    code: impl for<'w> Fn(A::World<'w>, &mut Machine) -> Exit + Send + Sync + 'static,
) -> Step<A> {
    Box::new(code)
}

/// A command that changes the world.
pub fn change<A: Access>(code: impl Fn(&mut World, &mut Machine) -> Exit + Send + Sync + 'static) -> Step<A> {
    step::<A>(move |mut world, machine| {
        A::writable(&mut world).map_or(Exit::Declined, |world| code(world, machine))
    })
}

/// How a command has ended. It is one byte, so that a step can end by a jump to another.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Next,
    Stopped,
    /// The value is the turn's result.
    Output,
    /// The inputs are in the first locals.
    TailCall,
    Died,
    /// It has done nothing, and the group walker has to run it.
    Declined,
    /// The turn holds the reason.
    Unwind,
}

impl Exit {
    /// For a command in which the agent may have died.
    #[inline(always)]
    pub fn if_alive(world: &World, machine: &Machine) -> Exit {
        if world.is_alive(machine.turn.agent()) { Exit::Next } else { Exit::Died }
    }
}

/// Gives the result of an input, or makes its command decline.
macro_rules! or_decline {
    ($input:expr) => {
        match $input {
            Some(value) => value,
            None => return Exit::Declined,
        }
    };
}

/// Leaves a command if one of its blocks has not come to its end.
macro_rules! or_leave {
    ($exit:expr) => {
        match $exit {
            Exit::Next => {}
            exit => return exit,
        }
    };
}

pub(super) use {or_decline, or_leave};

pub struct Builder<'p> {
    pub program: &'p Program,
    /// Who runs the code at hand.
    pub kind: Kind,
    /// The places on the stack that are in use here.
    pub top: usize,
    /// The most that have been.
    pub size: usize,
    pub nesting: Nesting,
    pub inlining: Inlining,
    /// How many more commands the copies of procedures may have.
    pub commands_to_inline: usize,
}

impl<'p> Builder<'p> {
    pub fn new(program: &'p Program, Variant { kind, inlining }: Variant, locals: usize) -> Builder<'p> {
        Builder {
            program,
            kind,
            top: locals,
            size: locals,
            nesting: Nesting::default(),
            inlining,
            commands_to_inline: MOST_COMMANDS_IN_ALL,
        }
    }

    pub fn register(&self, local: LocalId) -> Register {
        Register(self.nesting.frame + local.index())
    }

    /// Builds while more of the stack is in use.
    pub fn up_to<T>(&mut self, top: usize, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.top;
        self.top = top.max(outer);
        self.size = self.size.max(top);
        let built = build(self);
        self.top = outer;
        built
    }

    /// Builds code that others run.
    pub fn run_by<T>(&mut self, kind: Kind, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.kind, kind);
        let built = build(self);
        self.kind = outer;
        built
    }
}

/// What an expression is known to give before it runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Number,
    Truth,
    /// A patch or `nobody`.
    Patch,
    /// A vector or a number. One of another length than 2 or 3 is left to the group walker.
    Vector,
    Any,
}

impl Type {
    pub fn of(expr: &Expr) -> Type {
        match &expr.kind {
            ExprKind::Asker(AskerPart::Vector)
            | ExprKind::Apply { reporter: Reporter::Vector { .. }, .. } => Type::Vector,
            ExprKind::Apply { word, .. } if word.on_vectors.is_some() => {
                if matches!(word.reports, Reports::Number | Reports::Arithmetic)
                    && !expr.value_type.is_likely_vector()
                {
                    Type::Number
                } else {
                    Type::Vector
                }
            }
            ExprKind::Query(query) if query.name.verb.adds() && expr.value_type.is_likely_vector() => {
                Type::Vector
            }
            ExprKind::Constant(Value::Number(_)) | ExprKind::Asker(_) => Type::Number,
            ExprKind::Constant(Value::Bool(_)) | ExprKind::Logic { .. } => Type::Truth,
            ExprKind::Get(access) if access.variable.holds_truth() => Type::Truth,
            ExprKind::Get(access) if access.variable.is_built_in() => Type::Number,
            ExprKind::Apply { reporter, word, .. } => match (reporter, word.tag) {
                (
                    Reporter::Unary { .. }
                    | Reporter::Binary { .. }
                    | Reporter::Random { .. }
                    | Reporter::Measure { .. },
                    _,
                )
                | (_, Some(Tag::Length)) => Type::Number,
                (Reporter::Compare { .. }, _) | (_, Some(Tag::Not)) => Type::Truth,
                (Reporter::Patch(_), _) => Type::Patch,
                _ => Type::Any,
            },
            ExprKind::Query(query) => match query.name.verb {
                verb if verb.chooses() && query.member_kind() == Kind::Patch => Type::Patch,
                verb if verb.chooses() && query.member_kind() == Kind::Link => Type::Any,
                Verb::ListOf | Verb::Values | Verb::WhoMin | Verb::WhoMax => Type::Any,
                _ => Type::Number,
            },
            _ => Type::Any,
        }
    }
}

/// Builds an expression as the narrowest type that it is known to have, and goes on with that as `$node`.
macro_rules! by_type {
    ($builder:expr, $expr:expr, |$node:ident| $rest:expr) => {
        match Type::of($expr) {
            Type::Number => {
                let $node = $builder.number($expr).into_node();
                $rest
            }
            Type::Truth => {
                let $node = $builder.truth($expr);
                $rest
            }
            Type::Patch | Type::Vector | Type::Any => {
                let $node = $builder.datum($expr);
                $rest
            }
        }
    };
}

pub(super) use by_type;
