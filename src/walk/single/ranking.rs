//! Runs a [`Ranking`]: finds the first or the last item of a sorted list without making the list.

use super::datum::{Datum, Typed};
use super::kernel::Table;
use super::lists::admitted_list;
use super::node::{Builder, Node, node};
use super::values::name;
use crate::plan::{Item, Ranking};
use crate::program::Expr;
use crate::value::List;
use crate::walk::Machine;
use crate::words::Tag;
use crate::world::{Agent, World};

/// The place of the first member with the least keys, or of the last with the greatest, as a stable sort has them.
#[inline(always)]
fn best(keys: &Table, len: usize, is_last: bool) -> Option<usize> {
    // The first key mostly decides, and its extreme can be found with no branch.
    let sign = if is_last { -1.0 } else { 1.0 };
    let first = |member| sign * keys.get(0, member);
    let least = (0..len).map(first).fold(f64::MAX, |least, key| if key < least { key } else { least });
    (0..len).filter(|&member| first(member) == least).reduce(|best, member| {
        let pairs = (0..keys.outputs).map(|key| (keys.get(key, member), keys.get(key, best)));
        let is_less = { pairs }.find(|(own, other)| own != other).is_some_and(|(own, other)| own < other);
        if is_less == is_last { best } else { member }
    })
}

fn make(
    item: &Item,
    member: Agent,
    key: &dyn Fn(usize) -> f64,
    world: &World,
    machine: &mut Machine,
) -> Option<Datum> {
    let parts = match item {
        Item::Member => return Some(name(world, member.kind, member.slot)),
        Item::Output(output) => return Some(Datum::Number(key(*output))),
        Item::List(parts) => parts,
    };
    let mut values = machine.turn.pool.values.take();
    for part in parts {
        values.push(make(part, member, key, world, machine)?.into_value(world));
    }
    let list = List::taken_from(&mut values);
    machine.turn.pool.values.put_back(values);
    admitted_list(list, world, machine)
}

impl Builder<'_> {
    /// The node gives none where a key turns out to be no number.
    pub fn ranked<T: Typed>(&mut self, tag: Tag, sorted: &Expr) -> Option<Node<T>> {
        let is_last = tag == Tag::Last;
        let Ranking { mapping, pipeline, keys, item } = self.planner().ranking(tag, sorted)?;
        let (search, keys) = self.mapping(mapping, pipeline, keys);
        Some(node(move |world, machine| {
            T::take(search.with_passing(world, machine, |members, machine| {
                let keys = keys.table(members, world, machine).filter(Table::is_finite)?;
                let place = best(&keys, members.len(), is_last)?;
                let member = Agent { kind: search.set.kind(), slot: members.slots()[place] };
                let item = make(&item, member, &|output| keys.get(output, place), world, machine);
                keys.put_back(machine);
                item
            })?)
        }))
    }
}
