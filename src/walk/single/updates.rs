//! Runs an ask that the planner has turned into [`Updates`], so that its members need no turns.

use super::blocks::AsMembers;
use super::datum::Typed;
use super::kernel::{Batched, LANES};
use super::members::Members;
use super::node::Builder;
use super::numbers::finite;
use super::turn::Register;
use crate::plan::{Given, Sort, Total, Updates};
use crate::program::{Body, Command, LocalId, Query};
use crate::value::{Column, Value};
use crate::walk::Machine;
use crate::walk::query::Variables;
use crate::world::{Kind, Variable, World};
use smallvec::SmallVec;

/// From more members than this, the group walker's columns are the quicker.
const MOST_MEMBERS: usize = 400;

/// Where a total is kept.
#[derive(Clone, Copy)]
enum Place {
    Local(Register),
    Variable(Variable),
}

pub struct Updating {
    kernel: Batched,
    sums: Vec<(Place, Vec<usize>)>,
    stores: Vec<(Variable, Option<usize>, Given)>,
    /// Whether the members go in a random order, which has to be drawn even where it does not show.
    is_one_by_one: bool,
}

/// The values of a kernel's outputs for all members.
struct Outputs<'v> {
    values: &'v [f64],
    stride: usize,
}

impl Outputs<'_> {
    fn new(values: &[f64], members: usize) -> Outputs<'_> {
        Outputs { values, stride: members.next_multiple_of(LANES) }
    }

    #[inline(always)]
    fn get(&self, output: usize, member: usize) -> f64 {
        self.values[output * self.stride + member]
    }

    fn given(&self, given: &Given, member: usize) -> Value {
        match *given {
            Given::Constant(ref value) => value.clone(),
            Given::Output(output, Sort::Number | Sort::Item(_)) => Value::Number(self.get(output, member)),
            Given::Output(output, Sort::Truth) => Value::Bool(self.get(output, member) == 1.0),
        }
    }
}

impl Updating {
    /// Gives none if it has declined, and has then changed nothing.
    #[inline(never)]
    pub fn run(&self, members: &mut Members, world: &mut World, machine: &mut Machine) -> Option<()> {
        if !(1..=MOST_MEMBERS).contains(&members.len()) {
            return None;
        }
        let values = self.values(members, world, machine)?;
        let outputs = Outputs::new(&values, members.len());
        if !self.sums.is_empty() {
            let mut order: SmallVec<[usize; 64]> = (0..members.len()).collect();
            world.coming_order().shuffle(&mut order);
            for (place, total) in self.totals(&outputs, order.iter().copied(), world, machine)? {
                match place {
                    Place::Local(local) => total.store(machine.turn.local_mut(local)),
                    Place::Variable(variable) => {
                        world.set(variable, machine.turn.slot(), total.into());
                        machine.memory.changed.add(Variables::one(variable));
                    }
                }
            }
        }
        if self.is_one_by_one && members.len() > 1 {
            world.next_order();
        }
        self.store(&outputs, members.slots(), world, machine);
        machine.turn.pool.put_back_column(values);
        Some(())
    }

    /// The same for a loop, which goes through the members in their order and only adds to locals.
    #[inline(never)]
    pub fn run_loop(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<()> {
        if members.has_dead {
            return None;
        }
        let values = self.values(members, world, machine)?;
        for (place, total) in
            self.totals(&Outputs::new(&values, members.len()), 0..members.len(), world, machine)?
        {
            if let Place::Local(local) = place {
                total.store(machine.turn.local_mut(local));
            }
        }
        machine.turn.pool.put_back_column(values);
        Some(())
    }

    /// All the kernel's outputs, in a vector of the pool's.
    #[inline(always)]
    fn values(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<Vec<f64>> {
        let mut values = machine.turn.pool.column();
        if self.kernel.outputs() > 0 {
            let stride = members.len().next_multiple_of(LANES);
            values.resize(stride * self.kernel.outputs(), 0.0);
            let (mut start, mut has_failed) = (0, false);
            self.kernel.for_chunks(members, world, machine, |chunk, formulas| {
                for (output, formula) in formulas.iter().enumerate() {
                    let lanes = chunk.value(formula) & chunk.mask();
                    has_failed |= !lanes.is_finite().all();
                    values[output * stride + start..][..LANES].copy_from_slice(lanes.as_array());
                }
                start += LANES;
            })?;
            if has_failed {
                return None;
            }
        }
        Some(values)
    }

    /// The terms are added in the order of the members' turns, which decides the bits of a sum.
    #[inline(always)]
    fn totals(
        &self,
        outputs: &Outputs,
        order: impl Iterator<Item = usize> + Clone,
        world: &World,
        machine: &Machine,
    ) -> Option<SmallVec<[(Place, f64); 4]>> {
        let mut totals = SmallVec::new();
        for (place, terms) in &self.sums {
            let start = match *place {
                Place::Local(local) => f64::peek(machine.turn.local(local))?,
                Place::Variable(variable) => world.number(variable, machine.turn.slot())?,
            };
            let add_terms = |total: f64, member| {
                terms.iter().fold(total, |total, &term| total + outputs.get(term, member))
            };
            totals.push((*place, finite(order.clone().fold(start, add_terms))?));
        }
        Some(totals)
    }

    fn store(&self, outputs: &Outputs, slots: &[u32], world: &mut World, machine: &mut Machine) {
        for (variable, test, given) in &self.stores {
            let sets = |member| test.is_none_or(|test| outputs.get(test, member) == 1.0);
            let setters = slots.iter().copied().enumerate().filter(|&(member, _)| sets(member));
            match (*variable, given) {
                (Variable::Turtle(own), &Given::Output(output, Sort::Number))
                    if let Column::Numbers(all) = &mut world.turtles.columns[usize::from(own)] =>
                {
                    for (member, slot) in setters {
                        all[slot as usize] = outputs.get(output, member);
                    }
                }
                (Variable::Turtle(own), &Given::Constant(Value::Bool(truth))) => {
                    for (_, slot) in setters {
                        world.turtles.set_truth(own, slot, truth);
                    }
                }
                _ => setters
                    .for_each(|(member, slot)| world.set(*variable, slot, outputs.given(given, member))),
            }
            machine.memory.changed.add(Variables::one(*variable));
        }
    }
}

impl Builder<'_> {
    pub fn updating(&mut self, query: &Query, body: &Body) -> Option<Updating> {
        let updates = self.planner().updates(query.member_kind(), body)?;
        let members = self.asked_by(query);
        let top = self.nesting.frame + usize::from(body.locals);
        Some(self.up_to(top, |builder| builder.built(updates, members, body.is_one_by_one())))
    }

    pub fn summing_loop(&mut self, members: Kind, item: LocalId, block: &[Command]) -> Option<Updating> {
        let updates = self.planner().loop_sums(members, item, block)?;
        Some(self.built(updates, AsMembers::unused(members), false))
    }

    fn built(
        &mut self,
        Updates { kernel, sums, stores }: Updates,
        members: AsMembers,
        is_one_by_one: bool,
    ) -> Updating {
        let kernel = self.batched(kernel, members);
        let place = |total| match total {
            Total::Local(local) => Place::Local(self.register(local)),
            Total::Variable(variable) => Place::Variable(variable),
        };
        let sums = sums.into_iter().map(|(total, terms)| (place(total), terms)).collect();
        Updating { kernel, sums, stores, is_one_by_one }
    }
}
