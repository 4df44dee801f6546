//! Running a query's test and value as its members: as columns where a block can be, and else one by one.

use super::columns::{Condition, Operand, uses_offsets};
use super::links::Route;
use super::members::Members;
use super::node::{Builder, Node};
use super::numbers::finite;
use super::sums::Addend;
use crate::program::{Expr, Query};
use crate::walk::Machine;
use crate::world::{Agent, Kind, World};

/// A block for one member, and if it can be for all at once.
pub struct MemberBlock<T, C> {
    one: Node<T>,
    columns: Option<C>,
    uses_offsets: bool,
    kind: Kind,
    uses_asker: bool,
    route: Option<Route>,
    /// That of the query, if its blocks draw.
    site: Option<u32>,
}

pub type Test = MemberBlock<bool, Condition>;
pub type Amount = MemberBlock<f64, Operand>;
pub type Summand = MemberBlock<f64, Addend>;

impl<T, C> MemberBlock<T, C> {
    /// Does work with a function that works out the block as a member, and is then the asker again.
    #[inline(always)]
    pub fn visit<U>(
        &self,
        world: &World,
        machine: &mut Machine,
        work: impl FnOnce(&mut dyn FnMut(u32) -> Option<T>) -> Option<U>,
    ) -> Option<U> {
        let asker = machine.turn.running;
        let source = self.site.map(|site| machine.turn.stream(site));
        if self.uses_asker {
            machine.turn.running.asker = Route::asker(self.route.as_ref(), world, machine)?;
        }
        let result = work(&mut |slot| {
            let member = Agent { kind: self.kind, slot };
            machine.turn.running.switch_to(member);
            if let Some(source) = source {
                machine.turn.running.lend(source.branch(world.id(member)));
            }
            (self.one)(world, machine)
        });
        machine.turn.running = asker;
        result
    }

    /// The block as columns, with the members made ready for that.
    #[inline(always)]
    fn columns(&self, members: &mut Members, world: &World, machine: &Machine) -> Option<&C> {
        if self.uses_offsets {
            members.want_offsets(world, self.kind, machine.turn.agent());
        }
        self.columns.as_ref()
    }

    /// What each member gives, in a vector of the pool's.
    #[inline(never)]
    fn one_by_one(&self, members: &Members, world: &World, machine: &mut Machine) -> Option<Vec<f64>>
    where
        T: Into<f64>,
    {
        let mut column = machine.turn.pool.column();
        self.visit(world, machine, |value_of| {
            members.slots().iter().try_for_each(|&slot| value_of(slot).map(|value| column.push(value.into())))
        })?;
        Some(column)
    }

    #[inline(never)]
    fn sum_one_by_one(&self, members: &Members, world: &World, machine: &mut Machine) -> Option<f64>
    where
        T: Into<f64>,
    {
        self.visit(world, machine, |value_of| {
            members.slots().iter().try_fold(0.0, |sum, &slot| Some(sum + value_of(slot)?.into()))
        })
    }
}

impl Test {
    #[inline(always)]
    pub fn count(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<f64> {
        if let Some(condition) = self.columns(members, world, machine)
            && let Some(count) = condition.count(world, machine, members)
        {
            return Some(f64::from(count as u32));
        }
        self.sum_one_by_one(members, world, machine)
    }

    /// Those that pass, in another list.
    #[inline(never)]
    pub fn sift(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        let marks = self
            .columns(members, world, machine)
            .and_then(|condition| condition.marks(world, machine, members))
            .or_else(|| self.one_by_one(members, world, machine))?;
        let mut passing = machine.turn.pool.take();
        passing.sift(members, marks.iter().map(|&mark| mark > 0.0));
        machine.turn.pool.put_back_column(marks);
        Some(passing)
    }
}

impl Amount {
    /// Each member's value, in a vector of the pool's.
    #[inline]
    pub fn list(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<Vec<f64>> {
        self.columns(members, world, machine)
            .and_then(|operand| operand.column(world, machine, members))
            .or_else(|| self.one_by_one(members, world, machine))
    }
}

impl Summand {
    #[inline(always)]
    pub fn sum(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<f64> {
        if let Some(addend) = self.columns(members, world, machine)
            && let Some(sum) = addend.sum(world, machine, members)
        {
            return finite(sum);
        }
        finite(self.sum_one_by_one(members, world, machine)?)
    }
}

impl Builder<'_> {
    /// One of the blocks of a query that has a site, built by `one`, and by `columns` if it can be.
    pub fn member_block<T, C>(
        &mut self,
        (query, site): (&Query, u32),
        block: &Expr,
        one: fn(&mut Self, &Expr) -> Node<T>,
        columns: fn(&mut Self, &Expr) -> Option<C>,
    ) -> MemberBlock<T, C> {
        let kind = query.member_kind();
        let route = self.route(query);
        self.run_by(kind, |builder| {
            let columns = columns(builder, block);
            MemberBlock {
                one: one(builder, block),
                uses_offsets: columns.is_some() && uses_offsets(block),
                columns,
                kind,
                uses_asker: query.uses_asker,
                route,
                site: query.draws.then_some(site),
            }
        })
    }
}
