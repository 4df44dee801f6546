//! Running a query's test and value as its members: in lanes where a block can be, and else one by one.

use super::lanes::{LaneNode, LaneNumber, are_finite, uses_offsets};
use super::members::{Chunk, LANES, Lanes, Mask, Members};
use super::node::{Builder, Node};
use crate::program::Expr;
use crate::walk::Machine;
use crate::world::{Agent, Kind, Stream, World};

/// A block for one member, and if it can be for several at once.
pub struct MemberBlock<T, L> {
    one: Node<T>,
    lanes: Option<L>,
    uses_offsets: bool,
}

pub type Test = MemberBlock<bool, LaneNode<Option<Mask>>>;
pub type Amount = MemberBlock<f64, LaneNumber>;

/// What holds while the blocks of one query run.
pub struct Visit {
    pub asker: Agent,
    /// What the members' draws branch from, if they make any.
    pub source: Option<Stream>,
    pub kind: Kind,
}

impl Visit {
    /// Works out a node as one member.
    #[inline(always)]
    pub fn run<T>(&self, node: &Node<T>, slot: u32, world: &World, machine: &mut Machine) -> Option<T> {
        let agent = Agent { kind: self.kind, slot };
        machine.turn.runner.agent = agent;
        let result = match self.source {
            Some(source) => Visit::lending(source.branch(world.id(agent)), node, world, machine),
            None => node(world, machine),
        };
        machine.turn.runner.agent = self.asker;
        result
    }

    #[inline(never)]
    fn lending<T>(stream: Stream, node: &Node<T>, world: &World, machine: &mut Machine) -> Option<T> {
        let outer = machine.turn.runner.lent.replace(stream);
        let result = node(world, machine);
        machine.turn.runner.lent = outer;
        result
    }
}

impl Test {
    #[inline(always)]
    pub fn passes(&self, visit: &Visit, slot: u32, world: &World, machine: &mut Machine) -> Option<bool> {
        visit.run(&self.one, slot, world, machine)
    }

    #[inline(always)]
    fn marks(&self, visit: &Visit, chunk: &Chunk, world: &World, machine: &mut Machine) -> Option<Mask> {
        if let Some(lanes) = &self.lanes
            && let Some(marks) = lanes(world, machine, chunk)
        {
            return Some(marks & chunk.mask());
        }
        self.marks_one_by_one(visit, chunk, world, machine)
    }

    #[inline(never)]
    fn marks_one_by_one(
        &self,
        visit: &Visit,
        chunk: &Chunk,
        world: &World,
        machine: &mut Machine,
    ) -> Option<Mask> {
        let slots = &chunk.slots[..chunk.len];
        slots.iter().rev().try_fold(0, |marks, &slot| {
            Some(marks << 1 | Mask::from(self.passes(visit, slot, world, machine)?))
        })
    }

    #[inline(always)]
    pub fn count(
        &self,
        visit: &Visit,
        members: &mut Members,
        world: &World,
        machine: &mut Machine,
    ) -> Option<usize> {
        self.prepare(visit, members, world);
        let mut count = 0;
        for chunk in members.chunks() {
            count += self.marks(visit, &chunk, world, machine)?.count_ones() as usize;
        }
        Some(count)
    }

    #[inline(never)]
    pub fn sift(
        &self,
        visit: &Visit,
        members: &mut Members,
        world: &World,
        machine: &mut Machine,
    ) -> Option<Box<Members>> {
        self.prepare(visit, members, world);
        let mut passing = machine.turn.pool.take();
        passing.sift(
            members,
            #[inline(always)]
            |chunk| self.marks(visit, chunk, world, machine),
        )?;
        Some(passing)
    }
}

impl<T, L> MemberBlock<T, L> {
    #[inline(always)]
    fn prepare(&self, visit: &Visit, members: &mut Members, world: &World) {
        if self.uses_offsets {
            members.want_offsets(world, visit.kind, visit.asker);
        }
    }
}

impl Amount {
    /// The values of a chunk, with 0 for padding. They may be not finite, for an error.
    #[inline(always)]
    fn of(&self, visit: &Visit, chunk: &Chunk, world: &World, machine: &mut Machine) -> Option<Lanes> {
        match &self.lanes {
            Some(lanes) => Some(lanes.with(
                world,
                machine,
                chunk,
                #[inline(always)]
                |values| values & chunk.real_lanes(),
            )),
            None => self.one_by_one(visit, chunk, world, machine),
        }
    }

    #[inline(never)]
    fn one_by_one(
        &self,
        visit: &Visit,
        chunk: &Chunk,
        world: &World,
        machine: &mut Machine,
    ) -> Option<Lanes> {
        let mut values = [0.0; LANES];
        for (value, &slot) in values.iter_mut().zip(&chunk.slots[..chunk.len]) {
            *value = visit.run(&self.one, slot, world, machine)?;
        }
        Some(Lanes::from_array(values))
    }

    /// The same bits as the sum of [`Amount::list`], since adding a 0 for padding changes none.
    #[inline(always)]
    pub fn sum(
        &self,
        visit: &Visit,
        members: &mut Members,
        world: &World,
        machine: &mut Machine,
    ) -> Option<f64> {
        self.prepare(visit, members, world);
        let mut sum = 0.0;
        for chunk in members.chunks() {
            for value in self.of(visit, &chunk, world, machine)?.as_array() {
                sum += value;
            }
        }
        Some(sum)
    }

    #[inline]
    pub fn list(
        &self,
        visit: &Visit,
        members: &mut Members,
        into: &mut Vec<f64>,
        world: &World,
        machine: &mut Machine,
    ) -> Option<()> {
        self.prepare(visit, members, world);
        into.clear();
        for chunk in members.chunks() {
            into.extend_from_slice(
                &self.of(visit, &chunk, world, machine).filter(|values| are_finite(*values))?.to_array(),
            );
        }
        into.truncate(members.len());
        Some(())
    }
}

impl Builder<'_> {
    pub fn test(&mut self, test: &Expr, members: Kind) -> Test {
        self.run_by(members, |builder| {
            let lanes = builder.lane_truth(test);
            Test { one: builder.truth(test), uses_offsets: lanes.is_some() && uses_offsets(test), lanes }
        })
    }

    pub fn amount(&mut self, value: &Expr, members: Kind) -> Amount {
        self.run_by(members, |builder| {
            let lanes = builder.lane_number(value);
            Amount {
                one: builder.number(value).into_node(),
                uses_offsets: lanes.is_some() && uses_offsets(value),
                lanes,
            }
        })
    }
}
