//! Runs an ask or a loop that the planner has turned into [`Updates`], so that its members need no turns.

use super::blocks::AsMembers;
use super::datum::Typed;
use super::kernel::{Batched, LANES, Lanes, Table};
use super::lists::Place;
use super::members::Members;
use super::node::{Builder, Node};
use super::search::Search;
use crate::maths::EXACT;
use crate::plan::{Given, Sort, Sum, Tally, Total, Updates};
use crate::value::{SmallVector, Value};
use crate::walk::Machine;
use crate::walk::query::Variables;
use crate::world::{Agent, Variable, World};
use smallvec::SmallVec;

/// From more members than this, the group walker's columns are the quicker.
const MOST_MEMBERS: usize = 400;

type Totals = SmallVec<[f64; 4]>;

pub struct Updating {
    form: Form,
    /// Whether the members go in a random order, which has to be drawn even where it does not show.
    is_one_by_one: bool,
}

enum Form {
    /// The node gives the number of members, and what they add to the total.
    Count(Place, Node<(u32, f64)>),
    Kernel(Search, Box<Changes>),
}

struct Changes {
    kernel: Batched,
    /// The sums name their totals by their places in this list.
    totals: Vec<(Place, Option<usize>)>,
    sums: Vec<Sum<usize>>,
    passes: usize,
    /// How many of the outputs are terms of those sums.
    terms: usize,
    stores: Vec<(Variable, Option<usize>, Given)>,
    draws: u32,
}

impl Place {
    #[inline(always)]
    fn number(self, world: &World, machine: &Machine) -> Option<f64> {
        match self {
            Place::Local(local) => f64::peek(machine.turn.local(local)),
            Place::Variable(variable) => world.number(variable, machine.turn.slot()),
        }
    }

    /// A variable needs the world.
    #[inline(always)]
    fn set(self, total: SmallVector, world: Option<&mut World>, machine: &mut Machine) {
        match (self, world, total.as_number()) {
            (Place::Local(local), _, Some(number)) => number.store(machine.turn.local_mut(local)),
            (Place::Local(local), ..) => total.store(machine.turn.local_mut(local)),
            (Place::Variable(variable), Some(world), number) => {
                match number {
                    Some(number) => world.set_number(variable, machine.turn.slot(), number),
                    None => world.set_vector(variable, machine.turn.slot(), total),
                }
                machine.memory.changed.add(Variables::one(variable));
            }
            (Place::Variable(_), None, _) => unreachable!("a loop adds only to locals"),
        }
    }

    /// The vector here, if it has an item for each dimension of the world.
    fn vector(self, world: &World, machine: &Machine) -> Option<SmallVector> {
        match self {
            Place::Local(local) => SmallVector::peek(machine.turn.local(local)),
            Place::Variable(variable) => world.vector(variable, machine.turn.slot()),
        }
        .filter(|vector| vector.len() == world.topology.dimensions())
    }

    /// The number of members and the new total of a count. Only sums of whole numbers are the same in any order.
    #[inline(always)]
    fn counted(self, count: &Node<(u32, f64)>, world: &World, machine: &mut Machine) -> Option<(u32, f64)> {
        let start = self.number(world, machine)?;
        let is_whole = start.abs() < EXACT && (start as i64 as f64).to_bits() == start.to_bits();
        let (members, sum) = is_whole.then(|| count(world, machine))??;
        Some((members, start + sum))
    }
}

impl Updating {
    /// Gives none if it has declined, and has then changed nothing.
    #[inline(always)]
    pub fn run_ask(&self, world: &mut World, machine: &mut Machine) -> Option<()> {
        let count = match &self.form {
            Form::Count(place, count) => {
                let (count, total) = place.counted(count, world, machine)?;
                place.set(total.into(), Some(world), machine);
                count as usize
            }
            Form::Kernel(search, changes) => {
                let mut members = search.passing(world, machine)?;
                if self.is_one_by_one && !changes.sums.is_empty() && members.len() > 1 {
                    // The order of the turns decides the bits of a sum.
                    members = machine.turn.pool.shuffled(members, world.coming_order());
                }
                let (count, outcome) = (members.len(), changes.apply(&mut members, world, machine));
                machine.turn.pool.put_back(members);
                outcome.map(|()| count)?
            }
        };
        if self.is_one_by_one && count > 1 {
            world.next_order();
        }
        Some(())
    }

    /// The same for a loop, which goes through the members in their order and only adds to locals.
    #[inline(always)]
    pub fn run_loop(&self, world: &World, machine: &mut Machine) -> Option<()> {
        match &self.form {
            Form::Count(place, count) => {
                place.set(place.counted(count, world, machine)?.1.into(), None, machine)
            }
            Form::Kernel(search, changes) => search.with_passing(world, machine, |members, machine| {
                let table = changes.table(members, world, machine)?;
                let totals = changes.totals(&table, world, machine)?;
                changes.set_totals(&totals, None, machine);
                table.put_back(machine);
                Some(())
            })?,
        }
        Some(())
    }
}

/// A total after each member of a chunk has added its terms.
#[inline(always)]
fn added(total: f64, terms: &[usize], chunk: &[Lanes]) -> f64 {
    #[inline(always)]
    fn of<const TERMS: usize>(total: f64, terms: [&[f64; LANES]; TERMS]) -> f64 {
        (0..LANES).fold(total, |total, lane| terms.iter().fold(total, |total, term| total + term[lane]))
    }
    let term = |term: usize| chunk[term].as_array();
    match *terms {
        [a] => of(total, [term(a)]),
        [a, b] => of(total, [term(a), term(b)]),
        [a, b, c] => of(total, [term(a), term(b), term(c)]),
        _ => (0..LANES)
            .fold(total, |total, lane| terms.iter().fold(total, |total, &each| total + term(each)[lane])),
    }
}

impl Changes {
    #[inline(never)]
    fn table(&self, members: &mut Members, world: &World, machine: &mut Machine) -> Option<Table> {
        // An error in a term shows in its total.
        self.kernel
            .table(members, world, machine)
            .filter(|table| table.outputs == self.terms || table.is_finite())
    }

    #[inline(never)]
    fn apply(&self, members: &mut Members, world: &mut World, machine: &mut Machine) -> Option<()> {
        if members.len() == 0 || members.len() > MOST_MEMBERS {
            return (members.len() == 0).then_some(());
        }
        if self.draws > 0 {
            // The asker may be among the members.
            machine.turn.running.save(world);
        }
        let table = self.table(members, world, machine)?;
        if !self.sums.is_empty() {
            let totals = self.totals(&table, world, machine)?;
            self.set_totals(&totals, Some(world), machine);
        }
        self.store(&table, members.slots(), world, machine);
        table.put_back(machine);
        if self.draws > 0 {
            for agent in members.slots().iter().map(|&slot| Agent { kind: self.kernel.members.kind, slot }) {
                world.set_stream(agent, world.stream(agent).advanced(self.draws));
            }
            machine.turn.running.load(world);
        }
        Some(())
    }

    /// Each member adds all its terms before the next begins.
    #[inline(always)]
    fn totals(&self, table: &Table, world: &World, machine: &Machine) -> Option<Totals> {
        let mut totals = Totals::new();
        for &(place, axis) in &self.totals {
            totals.push(match axis {
                None => place.number(world, machine)?,
                Some(axis) => place.vector(world, machine)?.items[axis],
            });
        }
        // A sum is one long chain of additions. Taken chunk by chunk, several chains run at once.
        let running = &mut totals[..];
        for pass in 0..self.passes {
            for chunk in table.rows() {
                for sum in self.sums.iter().filter(|sum| sum.pass == pass) {
                    running[sum.total] = added(running[sum.total], &sum.terms, chunk);
                }
            }
        }
        totals.iter().all(|total| total.is_finite()).then_some(totals)
    }

    /// The items of a vector lie side by side among the totals.
    #[inline(always)]
    fn set_totals(&self, totals: &[f64], mut world: Option<&mut World>, machine: &mut Machine) {
        let dimensions = machine.context.program.dimensions();
        for (index, &(place, axis)) in self.totals.iter().enumerate() {
            let total = match (axis, &totals[index..]) {
                (None, &[number, ..]) => number.into(),
                (Some(0), &[x, y, z, ..]) if dimensions == 3 => [x, y, z].into(),
                (Some(0), &[x, y, ..]) => [x, y].into(),
                _ => continue,
            };
            place.set(total, world.as_deref_mut(), machine);
        }
    }

    fn store(&self, table: &Table, slots: &[u32], world: &mut World, machine: &mut Machine) {
        for (variable, test, given) in &self.stores {
            let sets = |member| test.is_none_or(|test| table.get(test, member) == 1.0);
            let setters = slots.iter().copied().enumerate().filter(|&(member, _)| sets(member));
            match (*variable, given) {
                (Variable::Turtle(own), &Given::Constant(Value::Bool(truth))) => {
                    setters.for_each(|(_, slot)| world.turtles.set_truth(own, slot, truth))
                }
                (_, Given::Constant(value)) => {
                    setters.for_each(|(_, slot)| world.set(*variable, slot, value.clone()))
                }
                (_, &Given::Output(output, Sort::Truth)) => setters.for_each(|(member, slot)| {
                    world.set(*variable, slot, (table.get(output, member) == 1.0).into())
                }),
                (_, &Given::Output(output, _)) => setters
                    .for_each(|(member, slot)| world.set_number(*variable, slot, table.get(output, member))),
            }
            machine.memory.changed.add(Variables::one(*variable));
        }
    }
}

impl Builder<'_> {
    pub fn updating(
        &mut self,
        updates: Updates,
        search: Search,
        members: AsMembers,
        is_one_by_one: bool,
    ) -> Updating {
        let place = |builder: &Self, total| match total {
            Total::Local(local) => Place::Local(builder.register(local)),
            Total::Variable(variable) => Place::Variable(variable),
        };
        let form = if let Some((total, Tally { test, weights })) = updates.tally() {
            let count = search.into_tally(self.batched(test, members), move |all, passing| {
                Some((all, weights.sum(all, passing)))
            });
            Form::Count(place(self, total), count)
        } else {
            let Updates { kernel, sums, stores, draws } = updates;
            let totals: Vec<_> =
                sums.iter().filter(|sum| sum.pass == 0).map(|sum| (sum.total, sum.axis)).collect();
            let numbered = |Sum { total, axis, terms, pass }| Sum {
                total: totals.iter().take_while(|each| **each != (total, axis)).count(),
                axis,
                terms,
                pass,
            };
            let changes = Changes {
                kernel: self.batched(kernel, members),
                totals: totals.iter().map(|&(total, axis)| (place(self, total), axis)).collect(),
                terms: sums.iter().map(|sum| sum.terms.len()).sum(),
                passes: sums.iter().map(|sum| sum.pass + 1).max().unwrap_or(0),
                sums: sums.into_iter().map(numbered).collect(),
                stores,
                draws,
            };
            Form::Kernel(search, Box::new(changes))
        };
        Updating { form, is_one_by_one }
    }
}
