//! Nodes that give a small vector, and the commands that take one.

use super::datum::Typed;
use super::fused::fused_sums;
use super::kernel::Batched;
use super::members::Members;
use super::node::{Builder, Node, Step, Type, node};
use super::numbers::Number;
use super::steps::acting;
use super::turn::Register;
use crate::plan::Reduction;
use crate::program::{AskerPart, Expr, ExprKind, Query, Reference};
use crate::value::SmallVector;
use crate::walk::{Access, Machine};
use crate::words::families::{Suffix, Verb};
use crate::words::{Reporter, Tag, operators};
use crate::world::variables::DECLARED;
use crate::world::{Agent, Kind, Variable, World};

/// An input of a vector word. The commonest are read with no call of a node.
#[repr(u8)] // A tag of its own is quicker to test.
pub enum Operand {
    Constant(SmallVector),
    Number(Number),
    Local(Register),
    /// A declared variable of the turtle's own.
    Declared(u16),
    Node(Node<SmallVector>),
}

impl Operand {
    #[inline(always)]
    pub fn get(&self, world: &World, machine: &mut Machine) -> Option<SmallVector> {
        match self {
            Operand::Constant(vector) => Some(*vector),
            Operand::Number(number) => number.get(world, machine).map(SmallVector::from),
            Operand::Local(local) => SmallVector::peek(machine.turn.local(*local)),
            Operand::Declared(own) => {
                world.turtles.columns.get(usize::from(*own))?.vector(machine.turn.slot() as usize)
            }
            Operand::Node(node) => node(world, machine),
        }
    }
}

fn binary(
    [a, b]: [Operand; 2],
    code: impl Fn(SmallVector, SmallVector) -> SmallVector + Send + Sync + 'static,
) -> Node<SmallVector> {
    node(move |world, machine| code(a.get(world, machine)?, b.get(world, machine)?).valid())
}

/// The sum over some members, given a weighted sum for each item.
#[inline(always)]
fn weighted_sum(
    kernels: &[Batched],
    members: &mut Members,
    world: &World,
    machine: &mut Machine,
) -> Option<SmallVector> {
    kernels.iter().for_each(|kernel| kernel.want_offsets(members, world, machine));
    match kernels.first_chunk::<3>() {
        Some(three) => SmallVector::from(fused_sums(three, members, world, machine)?).valid(),
        None => SmallVector::from(fused_sums(kernels.first_chunk::<2>()?, members, world, machine)?).valid(),
    }
}

impl Builder<'_> {
    pub fn operand(&mut self, expr: &Expr) -> Operand {
        match &expr.kind {
            ExprKind::Constant(value) if let Some(vector) = SmallVector::of(value) => {
                Operand::Constant(vector)
            }
            &ExprKind::Local(local) => Operand::Local(self.register(local)),
            _ if !expr.value_type.may_be_vector() => Operand::Number(self.number(expr)),
            &ExprKind::Get(Reference {
                variable: Variable::Turtle(own @ DECLARED..),
                suffix: Suffix::Own,
                ..
            }) if self.kind == Kind::Turtle => Operand::Declared(own),
            _ => Operand::Node(self.vector(expr)),
        }
    }

    pub fn vector(&mut self, expr: &Expr) -> Node<SmallVector> {
        match &expr.kind {
            ExprKind::Asker(AskerPart::Vector) => node(|world, machine| {
                let way = world.way(machine.turn.running.asker.point, world.viewpoint(machine.turn.agent()));
                Some(SmallVector::with_len(world.topology.dimensions(), way))
            }),
            &ExprKind::Apply { reporter: Reporter::Vector { one, .. }, .. } => {
                node(move |world, machine| Some(one(world, machine.turn.agent())))
            }
            ExprKind::Apply { word, inputs, .. } if let Some(code) = word.on_vectors => {
                let zero = || Operand::Constant(SmallVector::ZERO);
                let inputs =
                    [0, 1].map(|index| inputs.get(index).map_or_else(zero, |input| self.operand(input)));
                match word.tag {
                    Some(Tag::Add) => binary(inputs, |a, b| a.zip(b, operators::add)),
                    Some(Tag::Subtract) => binary(inputs, |a, b| a.zip(b, operators::subtract)),
                    Some(Tag::Multiply) => binary(inputs, |a, b| a.zip(b, operators::multiply)),
                    Some(Tag::Divide) => binary(inputs, |a, b| a.zip(b, operators::divide)),
                    Some(Tag::Unit) => binary(inputs, |vector, _| vector.unit()),
                    _ => binary(inputs, code.one),
                }
            }
            ExprKind::Query(query) if Type::of(expr) == Type::Vector => self.vector_sum(expr, query),
            _ => self.dynamic(expr),
        }
    }

    /// Kernels expect vectors with an item for each dimension of the world. If they meet anything else, each member
    /// works its value out by itself.
    fn vector_sum(&mut self, expr: &Expr, query: &Query) -> Node<SmallVector> {
        let value = query.value.as_ref().expect("the verb takes a value");
        let is_mean = query.name.verb == Verb::Average;
        let search = self.search(query, expr.site);
        let (whole, items) = match self.planner().reduction(query, true) {
            Reduction::Vectors(whole, items) => (Some(self.query_block(query, expr.site, whole)), items),
            _ => (None, Vec::new()),
        };
        let items: Vec<Batched> =
            items.into_iter().map(|item| self.query_block(query, expr.site, item)).collect();
        let as_members = self.members_of(query, expr.site);
        let block = self.run_by(query.member_kind(), |builder| builder.vector(value));
        self.unless_wide(expr, search, |search| {
            node(move |world, machine| {
                if !is_mean && search.is_known_empty(world, machine) {
                    return Some(SmallVector::ZERO);
                }
                search.with_passing(world, machine, |members, machine| {
                    let count = members.len();
                    if count == 0 {
                        return (!is_mean).then_some(SmallVector::ZERO);
                    }
                    let sum = weighted_sum(&items, members, world, machine);
                    let sum = sum
                        .or_else(|| whole.as_ref()?.sum_of_vectors(members, world, machine))
                        .or_else(|| {
                            std::hint::cold_path();
                            as_members.visit(&block, world, machine, |value| {
                                members
                                    .slots()
                                    .iter()
                                    .try_fold(SmallVector::ZERO, |sum, &slot| Some(sum.plus(value(slot)?)))?
                                    .valid()
                            })
                        })?;
                    Some(if is_mean { sum.map(|item| item / f64::from(count as u32)) } else { sum })
                })
            })
        })
    }

    /// A command whose first input is a way, and whose second, if it has one, is a number.
    pub fn steer<A: Access>(
        &mut self,
        draws: bool,
        act: fn(&mut World, Agent, &[f64; 4]),
        inputs: &[Expr],
    ) -> Step<A> {
        let way = self.operand(&inputs[0]);
        let number = inputs.get(1).map_or(Number::Constant(0.0), |input| self.number(input));
        acting::<A, _>(
            draws,
            move |world, machine| {
                let [x, y, z] = way.get(world, machine)?.as_way(world.topology.dimensions())?;
                Some([x, y, z, number.get(world, machine)?])
            },
            move |world, agent, inputs| act(world, agent, &inputs),
        )
    }

    /// Sets a declared variable of the agent's own, or of the patch under it, to what vector words give.
    pub fn set_vector<A: Access>(&mut self, draws: bool, variable: Variable, value: &Expr) -> Step<A> {
        acting::<A, _>(draws, self.vector(value), move |world, agent, vector| {
            world.set_vector(variable, world.own_slot(variable, agent), vector)
        })
    }
}
