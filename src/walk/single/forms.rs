//! Nodes for the expressions that decide whether, or how often, their parts are worked out.

use super::datum::{Datum, Typed};
use super::lists::{Stored, admitted_list};
use super::node::{Builder, Node, Type, node};
use super::numbers::Number;
use super::turn::Register;
use crate::program::{Each, Expr, ExprKind, Guard, Reference};
use crate::value::{List, Value};
use crate::walk::Machine;
use crate::words::families::Suffix;
use crate::words::weights::FEW_WEIGHTS;
use crate::world::{Owners, World};

/// An expression whose value another node hands on as its own.
enum Part<T> {
    Number(Number),
    Other(Node<T>),
}

impl<T: Typed> Part<T> {
    #[inline(always)]
    fn get(&self, world: &World, machine: &mut Machine) -> Option<T> {
        match self {
            Part::Number(number) => T::take(Datum::Number(number.get(world, machine)?)),
            Part::Other(node) => node(world, machine),
        }
    }
}

struct Filter {
    list: Stored,
    item: Register,
    test: Node<bool>,
}

impl Filter {
    /// Shows each item, and whether it passes.
    #[inline(always)]
    fn run(&self, world: &World, machine: &mut Machine, mut visit: impl FnMut(&Value, bool)) -> Option<()> {
        for item in self.list.list(world, machine)?.iter() {
            Datum::store_copy(item, machine.turn.local_mut(self.item));
            visit(item, (self.test)(world, machine).filter(|_| !machine.context.halt.is_raised())?);
        }
        Some(())
    }
}

impl Builder<'_> {
    pub fn guarded<T: Typed>(&mut self, guard: &Guard) -> Node<T> {
        let Guard { variable, owners, .. } = *guard;
        if matches!(&guard.value.kind, ExprKind::Get(read) if read.variable == variable && read.suffix == Suffix::Own)
        {
            return node(move |world, machine| {
                let slot = machine.turn.slot();
                if world.is_among(&owners, slot) { T::read(world, variable, slot) } else { None }
            });
        }
        let value = self.part::<T>(&guard.value);
        node(
            move |world, machine| {
                if world.is_among(&owners, machine.turn.slot()) { value.get(world, machine) } else { None }
            },
        )
    }

    pub fn chosen<T: Typed>(&mut self, [test, first, second]: &[Expr; 3]) -> Node<T> {
        let test = self.truth(test);
        let [first, second] = [first, second].map(|value| self.part::<T>(value));
        node(move |world, machine| if test(world, machine)? { &first } else { &second }.get(world, machine))
    }

    pub fn each(&mut self, expr: &Expr, each: &Each) -> Node<Datum> {
        let site = expr.site;
        if each.is_plain_filter() {
            return self.filter(each);
        }
        // The group walker remembers long lists of weights. It works the list out again, so that has to be cheap.
        let by_group = (each.has_shared_weights() && each.parts[0].is_leaf()).then(|| self.by_group(expr));
        let Each { over, item, draws, .. } = *each;
        let list = self.datum(&each.parts[0]);
        let register = self.register(item);
        let block = self.up_to(register.0 + 1, |builder| builder.datum(&each.parts[1]));
        node(move |world, machine| {
            let Value::List(list) = list(world, machine)?.into_value(world) else { return None };
            if let Some(by_group) = by_group.as_ref().filter(|_| list.len() > FEW_WEIGHTS) {
                return by_group(world, machine);
            }
            let stream = machine.turn.stream(site);
            let own = machine.turn.running;
            let (mut values, wanted) = (machine.turn.pool.values.take(), over.block().kind);
            let outcome = (0..).zip(list.iter()).try_for_each(|(place, value)| {
                Datum::store_copy(value, machine.turn.local_mut(register));
                if draws {
                    machine.turn.running.lend(stream.branch(place));
                }
                let value = block(world, machine)?.into_value(world);
                (wanted.admits(&value) && !machine.context.halt.is_raised()).then(|| values.push(value))
            });
            machine.turn.running = own;
            let result = outcome.and_then(|()| over.finish(&list, &mut values, stream).ok())?;
            machine.turn.pool.values.put_back(values);
            world.budget.admit(&result, machine.ceiling).ok().map(|()| result.into())
        })
    }

    /// A test that is known to be one needs no list of its results.
    fn filter(&mut self, each: &Each) -> Node<Datum> {
        let filter = self.filter_of(each);
        node(move |world, machine| {
            let mut passing = machine.turn.pool.values.take();
            filter.run(world, machine, |item, passes| passing.extend(passes.then(|| item.clone())))?;
            let list = List::taken_from(&mut passing);
            machine.turn.pool.values.put_back(passing);
            admitted_list(list, world, machine)
        })
    }

    /// The `length` of a list, which need not be made if it comes from a `filter`.
    pub fn count_passing(&mut self, list: &Expr) -> Option<Node<f64>> {
        let ExprKind::Each(each) = &list.kind else { return None };
        let filter = each.is_plain_filter().then(|| self.filter_of(each))?;
        Some(node(move |world, machine| {
            let mut count = 0;
            filter.run(world, machine, |_, passes| count += u32::from(passes))?;
            Some(count.into())
        }))
    }

    fn filter_of(&mut self, each: &Each) -> Filter {
        let (list, item) = (self.stored(&each.parts[0]), self.register(each.item));
        Filter { list, item, test: self.up_to(item.0 + 1, |builder| builder.truth(&each.parts[1])) }
    }

    fn part<T: Typed>(&mut self, expr: &Expr) -> Part<T> {
        if Type::of(expr) == Type::Number {
            Part::Number(self.number(expr))
        } else {
            Part::Other(self.dynamic(expr))
        }
    }

    /// The slot of another turtle whose breed has a variable.
    pub fn one_among(&mut self, owners: Owners, access: &Reference) -> Node<u32> {
        if access.suffix != Suffix::Of {
            // The turtles on a patch may be of several breeds, which is left to the group walker.
            return node(|_, _| None);
        }
        let who = self.number(&access.inputs[0]);
        node(move |world, machine| {
            world.turtles.slot_of(who.get(world, machine)?).filter(|&slot| world.is_among(&owners, slot))
        })
    }
}
