//! Lists of agents that are never made.
//!
//! A word such as `length` or `pick` works straight on the members of a [`Pipeline`]. A `let` keeps those members in the
//! pool, and its local gets a real list only if some other word reads it.

use super::blocks::AsMembers;
use super::datum::{Datum, Typed};
use super::kernel::Batched;
use super::node::{Builder, Node, node};
use super::numbers::finite;
use super::search::Search;
use super::turn::{Register, TurnState};
use super::values::name;
use crate::plan::{Pipeline, Sort, Source, stays_unchanged};
use crate::program::{Command, CommandKind, Expr, ExprKind, LocalId};
use crate::value::{List, Value};
use crate::walk::Machine;
use crate::words::Tag;
use crate::words::blocks::Over;
use crate::words::families::Verb;
use crate::world::{Kind, NONE, Set, World};

/// A local whose list is kept as members.
#[derive(Clone, Copy)]
pub struct Held {
    pub register: Register,
    pub set: Set,
}

pub fn listed(items: impl Iterator<Item = Value>, world: &World, machine: &Machine) -> Option<Datum> {
    let list = Value::List(List::new(items.collect()).ok()?);
    world.budget.admit(&list, machine.ceiling).ok().map(|()| list.into())
}

impl TurnState {
    /// Gives some locals their real lists, for code that knows nothing of members.
    #[inline]
    pub fn make_lists(&mut self, held: &[Held], world: &World) {
        for &Held { register, set } in held {
            if !matches!(self.local(register), Datum::List(_))
                && let Some(members) = self.pool.held(self.base + register.0)
                && let Ok(list) =
                    List::new(members.slots().iter().map(|&slot| world.name(set.kind(), slot)).collect())
            {
                let list = Value::List(list);
                world.budget.charge(&list);
                *self.local_mut(register) = list.into();
            }
        }
    }
}

impl Builder<'_> {
    pub fn held(&self, local: LocalId) -> Option<Held> {
        let register = self.register(local);
        self.held.iter().copied().find(|held| held.register.0 == register.0)
    }

    pub fn plan_pipeline<'e>(&self, expr: &'e Expr) -> Option<Pipeline<'e>> {
        self.planner().pipeline(expr, &|local| self.held(local).map(|held| held.set))
    }

    pub fn pipeline(&mut self, Pipeline { set, source, filters }: Pipeline) -> Search {
        let mut search = match source {
            Source::Query(query, site) => self.search(query, site),
            Source::Local(local) => Search::of_held(self.kind, Held { register: self.register(local), set }),
        };
        for (kernel, each) in filters {
            search.tests.push(self.batched(kernel, AsMembers::unused(set.kind())));
            self.lend_to_blocks(&mut search, &each.captures);
        }
        search
    }

    /// The members of a list of agents, where they can be had without the list.
    pub fn agents(&mut self, list: &Expr) -> Option<Search> {
        self.plan_pipeline(list).map(|pipeline| self.pipeline(pipeline))
    }

    /// The members of a local are out of the pool while a block runs over them, unless that block may read the local.
    pub fn lend_to_blocks(&self, search: &mut Search, captures: &[LocalId]) {
        if captures.iter().any(|&local| self.held(local).is_some()) {
            search.copy_held();
        }
    }

    /// A `let` whose local can be kept as members for the `rest` of its block, and from here on is.
    pub fn hold(&mut self, command: &Command, rest: &[Command]) -> Option<Node<()>> {
        let (CommandKind::SetLocal { value, .. }, local) = (&command.kind, command.new_local()?) else {
            return None;
        };
        // The slots of turtles change between the observer's commands.
        let may_hold = self.kind != Kind::Observer && !value.changes;
        let pipeline = self.plan_pipeline(value).filter(|_| may_hold && stays_unchanged(local, rest))?;
        let register = self.register(local);
        let search = self.pipeline(pipeline);
        self.held.push(Held { register, set: search.set });
        Some(node(move |world, machine| {
            let members = search.owned(world, machine);
            let turn = &mut machine.turn;
            // Neither a number nor a list may be left there from before.
            false.store(turn.local_mut(register));
            turn.pool.hold(turn.base + register.0, members, world, turn.running.agent())
        }))
    }

    /// A word that needs only the members of its list, if that is a list of agents.
    pub fn on_agents<T: Typed>(&mut self, tag: Option<Tag>, site: u32, inputs: &[Expr]) -> Option<Node<T>> {
        let (tag, list) = (tag?, inputs.last()?);
        if tag == Tag::SumOfList {
            let (search, value) = self.numbers(list)?;
            return Some(T::of_numbers(node(move |world, machine| {
                search.with_values(&value, world, machine, |_, values| {
                    finite(values.iter().copied().reduce(|sum, value| sum + value).unwrap_or(0.0))
                })
            })));
        } else if !matches!(tag, Tag::Length | Tag::IsEmpty | Tag::Pick | Tag::First | Tag::Last) {
            return None;
        }
        let search = self.agents(list)?;
        let kind = search.set.kind();
        Some(match tag {
            Tag::Length => T::of_numbers(search.into_count()),
            Tag::IsEmpty => {
                let count = search.into_count();
                node(move |world, machine| T::take(Datum::Bool(count(world, machine)? == 0.0)))
            }
            Tag::Pick => {
                let draw = search.into_draw(site);
                node(move |world, machine| {
                    T::take(name(world, kind, draw(world, machine).filter(|&slot| slot != NONE)?))
                })
            }
            _ => node(move |world, machine| {
                let end =
                    |slots: &[u32]| if tag == Tag::First { slots.first() } else { slots.last() }.copied();
                T::take(name(
                    world,
                    kind,
                    search.with_passing(world, machine, |members, _| end(members.slots()))?,
                ))
            }),
        })
    }

    /// The agents and the value of a list that has a number for each of them.
    fn numbers(&mut self, list: &Expr) -> Option<(Search, Batched)> {
        match &list.kind {
            ExprKind::Query(query) if query.name.verb == Verb::Values && query.is_local() => Some((
                self.search(query, list.site),
                self.query_block(query, list.site, query.value.as_ref()?, Sort::Number),
            )),
            ExprKind::Each(each)
                if each.over == Over::Map && Sort::of(&each.parts[1]) == Some(Sort::Number) =>
            {
                let pipeline = self.plan_pipeline(&each.parts[0])?;
                let kind = pipeline.set.kind();
                let kernel = self.planner().item_block(kind, each, Sort::Number)?;
                let mut search = self.pipeline(pipeline);
                self.lend_to_blocks(&mut search, &each.captures);
                Some((search, self.batched(kernel, AsMembers::unused(kind))))
            }
            _ => None,
        }
    }

    /// A `filter` or a `map` over a list of agents, of which only the result is made.
    pub fn each_agent(&mut self, expr: &Expr) -> Option<Node<Datum>> {
        if let Some(search) = self.agents(expr) {
            return Some(node(move |world, machine| search.list(world, machine)));
        }
        let (search, value) = self.numbers(expr)?;
        Some(node(move |world, machine| {
            let values = search.with_values(&value, world, machine, |_, values| Some(values.to_vec()))?;
            listed(values.into_iter().map(Value::Number), world, machine)
        }))
    }
}
