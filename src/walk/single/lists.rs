//! Lists of agents that are never made.
//!
//! A word such as `length` or `pick` works straight on the members of a [`Pipeline`].

use super::blocks::AsMembers;
use super::datum::{Datum, Typed};
use super::kernel::Batched;
use super::node::{Builder, Node, node};
use super::numbers::finite;
use super::search::Search;
use super::turn::{Register, TurnState};
use super::values::{index_of, name};
use crate::diagnostic::Message;
use crate::plan::{Kernel, Pipeline, Source};
use crate::program::{Expr, ExprKind, Reference};
use crate::value::{List, Value};
use crate::walk::Machine;
use crate::words::Tag;
use crate::words::families::{Suffix, Verb};
use crate::world::variables::DECLARED;
use crate::world::{Kind, NONE, Variable, World};

/// An input that may give a list or a string. A copy of those takes two atomic operations, so they are read where they lie.
pub struct Stored {
    place: Option<Place>,
    constant: Option<Value>,
    pub node: Node<Datum>,
}

#[derive(Clone, Copy)]
pub enum Place {
    Local(Register),
    /// A global, or a declared variable of the turtle's own.
    Variable(Variable),
}

#[inline(always)]
fn stored_value<'w>(variable: Variable, world: &'w World, turn: &TurnState) -> Option<&'w Value> {
    match variable {
        Variable::Global(number) => world.globals.get(usize::from(number)),
        variable => world.column(variable)?.stored(turn.slot()),
    }
}

impl Place {
    #[inline(always)]
    pub fn list<'a>(self, world: &'a World, turn: &'a TurnState) -> Option<&'a List> {
        match self {
            Place::Local(local) if let Datum::List(list) = turn.local(local) => Some(list),
            Place::Variable(variable) if let Value::List(list) = stored_value(variable, world, turn)? => {
                Some(list)
            }
            _ => None,
        }
    }
}

impl Stored {
    #[inline(always)]
    pub fn peek_list<'a>(&self, world: &'a World, turn: &'a TurnState) -> Option<&'a List> {
        self.place?.list(world, turn)
    }

    pub fn list(&self, world: &World, machine: &mut Machine) -> Option<List> {
        if let Value::List(list) = (self.node)(world, machine)?.into_value(world) { Some(list) } else { None }
    }

    /// The [unique key](crate::value::Text::unique_key) of a short string.
    #[inline(always)]
    pub fn key(&self, world: &World, machine: &mut Machine) -> Option<u128> {
        let turn = &machine.turn;
        match (self.place, &self.constant) {
            (Some(Place::Local(local)), _) if let Datum::Text(text) = turn.local(local) => text.unique_key(),
            (Some(Place::Variable(variable)), _)
                if let Value::Text(text) = stored_value(variable, world, turn)? =>
            {
                text.unique_key()
            }
            (_, Some(Value::Text(text))) => text.unique_key(),
            _ if let Datum::Text(text) = (self.node)(world, machine)? => text.unique_key(),
            _ => None,
        }
    }
}

/// Charges a new list to the budget.
#[inline]
pub fn admitted_list(list: Result<List, Message>, world: &World, machine: &Machine) -> Option<Datum> {
    let list = Value::List(list.ok()?);
    world.budget.admit(&list, machine.ceiling).ok().map(|()| list.into())
}

/// Tries a plan, and goes on with the code as it was written if the values are not what the plan expects.
fn or_else<T: Typed>(planned: Node<T>, written: Option<Node<T>>) -> Node<T> {
    let Some(written) = written else { return planned };
    node(move |world, machine| planned(world, machine).or_else(|| written(world, machine)))
}

impl Builder<'_> {
    /// The pipeline of a list that need never be made.
    pub fn unmade<'e>(&self, expr: &'e Expr) -> Option<Pipeline<'e>> {
        self.planner().pipeline(expr).filter(|pipeline| !pipeline.reads_a_list())
    }

    /// Where an expression's value lies, if it only reads it.
    pub fn place(&self, expr: &Expr) -> Option<Place> {
        match expr.kind {
            ExprKind::Local(local) => Some(Place::Local(self.register(local))),
            ExprKind::Get(Reference { variable, suffix: Suffix::Own, .. }) => matches!(
                (variable, self.kind),
                (Variable::Global(_), _) | (Variable::Turtle(DECLARED..), Kind::Turtle)
            )
            .then_some(Place::Variable(variable)),
            _ => None,
        }
    }

    pub fn stored(&mut self, expr: &Expr) -> Stored {
        Stored { place: self.place(expr), constant: expr.constant().cloned(), node: self.datum(expr) }
    }

    pub fn pipeline(&mut self, Pipeline { set, source, filters }: Pipeline) -> Search {
        let search = match source {
            Source::Query(query, site) => self.search(query, site),
            Source::List(list) => Search::of_list(self.kind, set, self.stored(list)),
        };
        self.filtered(search, filters)
    }

    /// The search under a `map`, a `sort-by` or a `values-of` query, and the kernel of its block.
    pub fn mapping(&mut self, list: &Expr, pipeline: Pipeline, kernel: Kernel) -> (Search, Batched) {
        let search = self.pipeline(pipeline);
        let members = match &list.kind {
            ExprKind::Query(query) => self.members_of(query, list.site),
            _ => AsMembers::unused(search.set.kind()),
        };
        (search, self.batched(kernel, members))
    }

    /// A word that needs only the members of its list, if that is a list of agents. `written` builds it without a plan.
    pub fn on_agents<T: Typed>(
        &mut self,
        (tag, site, inputs): (Option<Tag>, u32, &[Expr]),
        written: impl FnOnce(&mut Self) -> Node<T>,
    ) -> Node<T> {
        let planned = match (tag, inputs) {
            (Some(Tag::SumOfList), [list]) => self.sum_of_numbers(list),
            (Some(tag), [before @ .., list]) => {
                self.ranked(tag, list).map(|item| (item, true)).or_else(|| {
                    let pipeline = self.planner().members_for(tag, list)?;
                    let (reads_a_list, search) = (pipeline.reads_a_list(), self.pipeline(pipeline));
                    Some((self.on_members(tag, site, before, search), reads_a_list))
                })
            }
            _ => None,
        };
        match planned {
            Some((planned, may_not_serve)) => or_else(planned, may_not_serve.then(|| written(self))),
            None => written(self),
        }
    }

    fn on_members<T: Typed>(&mut self, tag: Tag, site: u32, before: &[Expr], search: Search) -> Node<T> {
        let kind = search.set.kind();
        let slot = match tag {
            Tag::Length => return T::of_numbers(search.into_count()),
            Tag::IsEmpty => {
                let count = search.into_count();
                return node(move |world, machine| T::take(Datum::Bool(count(world, machine)? == 0.0)));
            }
            Tag::Pick => search.into_draw(site),
            _ => {
                let place = before.first().map(|place| self.number(place));
                node(move |world, machine| {
                    let index =
                        place.as_ref().map_or(Some(0), |place| place.get(world, machine).map(index_of))?;
                    search.with_passing(world, machine, |members, _| {
                        if tag == Tag::Last { members.slots().last() } else { members.slots().get(index) }
                            .copied()
                    })
                })
            }
        };
        node(move |world, machine| {
            T::take(name(world, kind, slot(world, machine).filter(|&slot| slot != NONE)?))
        })
    }

    /// It also tells whether the plan reads a list.
    fn sum_of_numbers<T: Typed>(&mut self, list: &Expr) -> Option<(Node<T>, bool)> {
        let (pipeline, kernel) = self.planner().numbers(list)?;
        let reads_a_list = pipeline.reads_a_list();
        // This word starts from its first item, and not from zero.
        let sum = match kernel.tally().filter(|tally| !tally.weights.has_minus_zero()) {
            Some(tally) => {
                let (search, test) = self.mapping(list, pipeline, tally.test);
                search.into_weighted(test, tally.weights, Verb::Sum)
            }
            None => {
                let (search, value) = self.mapping(list, pipeline, kernel);
                node(move |world, machine| {
                    search.with_values(&value, world, machine, |_, values| {
                        finite(values.iter().copied().reduce(|sum, value| sum + value).unwrap_or(0.0))
                    })
                })
            }
        };
        Some((T::of_numbers(sum), reads_a_list))
    }

    /// A `filter` or a `map` over agents, or a `values-of` query, of which only the result is made.
    pub fn each_agent(&mut self, expr: &Expr, written: impl FnOnce(&mut Self) -> Node<Datum>) -> Node<Datum> {
        if let Some(pipeline) = self.planner().pipeline(expr) {
            let (written, search) = (pipeline.reads_a_list().then(|| written(self)), self.pipeline(pipeline));
            return or_else(node(move |world, machine| search.list(world, machine)), written);
        }
        let Some((pipeline, kernel)) = self.planner().numbers(expr) else {
            return written(self);
        };
        let written = pipeline.reads_a_list().then(|| written(self));
        let (search, value) = self.mapping(expr, pipeline, kernel);
        let planned = node(move |world, machine| {
            let list =
                |_: &_, values: &[f64]| Some(List::of_alike(values.len(), |place| values[place].into()));
            admitted_list(search.with_values(&value, world, machine, list)?, world, machine)
        });
        or_else(planned, written)
    }
}
