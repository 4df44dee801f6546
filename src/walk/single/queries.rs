//! Nodes for queries: what each verb does with a [`Search`].

use super::datum::{Datum, Typed};
use super::kernel::Batched;
use super::lists::admitted_list;
use super::node::{Builder, Node, node};
use super::numbers::finite;
use super::search::{Search, is_too_many};
use super::values;
use crate::plan::{Reduction, Tally, unnested};
use crate::program::{Expr, ExprKind, Plan, Query};
use crate::value::List;
use crate::walk::Machine;
use crate::walk::query::verbs;
use crate::words::families::{Place, Verb};
use crate::world::{Kind, NONE, Set, World};

/// Members that are tested one by one for whether any passes, before the columns count them all.
const FIRST_LOOKS: usize = 64;

/// With more members than this to be expected in a circle, finding the nearest is quicker than counting.
const MANY_WITHIN: f64 = 64.0;

fn value_of(query: &Query) -> &Expr {
    query.value.as_ref().expect("the verb takes a value")
}

impl Builder<'_> {
    pub fn query<T: Typed>(&mut self, expr: &Expr, query: &Query) -> Node<T> {
        match query.name.verb {
            Verb::Values => T::of_any(self.each_agent(expr, |builder| builder.list_query(expr, query))),
            Verb::ListOf | Verb::WhoMin | Verb::WhoMax => T::of_any(self.list_query(expr, query)),
            verb if verb.chooses() => self.name_of_choice(expr, query),
            Verb::Count => T::of_numbers(self.count(expr, query)),
            _ if let Some(count) = unnested(query) => T::of_numbers(self.count(expr, &count)),
            _ => T::of_numbers(self.summary(expr, query)),
        }
    }

    fn name_of_choice<T: Typed>(&mut self, expr: &Expr, query: &Query) -> Node<T> {
        let name = query.name;
        let kind = query.member_kind();
        let is_plain = name.place != Place::Anywhere || (name.verb == Verb::OneOf && !name.has_test);
        if kind == Kind::Link && (self.kind == Kind::Link || !is_plain) {
            // The group walker's answer would not tell the link's kind, and so gives no slot.
            return T::of_any(self.by_group(expr));
        }
        let choice = self.choice(expr, query);
        node(move |world, machine| T::take(values::name(world, kind, choice(world, machine)?)))
    }

    fn count(&mut self, expr: &Expr, query: &Query) -> Node<f64> {
        let search = self.search(query, expr.site);
        if query.test.is_none() {
            search.into_count()
        } else {
            self.unless_wide(expr, search, Search::into_count)
        }
    }

    /// A number made of the members' values.
    fn summary(&mut self, expr: &Expr, query: &Query) -> Node<f64> {
        let verb = query.name.verb;
        let search = self.search(query, expr.site);
        let value = match self.planner().reduction(query, false) {
            Reduction::Tally(Tally { test, weights }) => {
                let test = self.query_block(query, expr.site, test);
                return self.unless_wide(expr, search, |search| search.into_weighted(test, weights, verb));
            }
            Reduction::Numbers(kernel) => self.query_block(query, expr.site, kernel),
            Reduction::Vectors(..) | Reduction::Alone => unreachable!("no vector is expected"),
        };
        self.unless_wide(expr, search, |search| match verb {
            Verb::Sum | Verb::Average => {
                let is_sum = verb == Verb::Sum;
                node(move |world, machine| {
                    if is_sum && search.is_known_empty(world, machine) {
                        return Some(0.0);
                    }
                    sum_or_mean(&search, &value, is_sum, world, machine)
                })
            }
            _ => node(move |world, machine| {
                search.with_values(&value, world, machine, |_, values| finite(verbs::summary(verb, values)))
            }),
        })
    }

    fn list_query(&mut self, expr: &Expr, query: &Query) -> Node<Datum> {
        let search = self.search(query, expr.site);
        match query.name.verb {
            Verb::ListOf => self
                .unless_wide(expr, search, |search| node(move |world, machine| search.list(world, machine))),
            Verb::Values => {
                let as_members = self.members_of(query, expr.site);
                let block = self.run_by(query.member_kind(), |builder| builder.datum(value_of(query)));
                self.unless_wide(expr, search, |search| {
                    node(move |world, machine| {
                        let values: Vec<_> = search.with_passing(world, machine, |members, machine| {
                            as_members.visit(&block, world, machine, |value| {
                                members
                                    .slots()
                                    .iter()
                                    .map(|&slot| Some(value(slot)?.into_value(world)))
                                    .collect()
                            })
                        })?;
                        admitted_list(List::new(values), world, machine)
                    })
                })
            }
            verb => {
                let amount = self.amount(expr, query);
                self.unless_wide(expr, search, |search| {
                    node(move |world, machine| {
                        search.with_values(&amount, world, machine, |members, values| {
                            let best = verbs::best(verb, values, 0..values.len())
                                .map(|index| (members.slots()[index], values[index]));
                            Some(Datum::Pair(verbs::who_and_value(world, verb, best)))
                        })
                    })
                })
            }
        }
    }

    fn amount(&mut self, expr: &Expr, query: &Query) -> Batched {
        self.query_block(query, expr.site, self.planner().numbers_of(query))
    }

    /// A query that goes to the group walker when it has many members to look at.
    pub fn unless_wide<T: Typed>(
        &mut self,
        expr: &Expr,
        search: Search,
        answer: impl FnOnce(Search) -> Node<T>,
    ) -> Node<T> {
        let set = search.set;
        let is_of_everyone = search.is_of_everyone();
        let answer = answer(search);
        if !is_of_everyone {
            return answer;
        }
        let by_group = self.by_group(expr);
        node(move |world, machine| {
            if is_too_many(world, set) { T::take(by_group(world, machine)?) } else { answer(world, machine) }
        })
    }

    /// The slot of the member that a query chooses, or [`NONE`].
    pub fn choice(&mut self, expr: &Expr, query: &Query) -> Node<u32> {
        let (name, site) = (query.name, expr.site);
        if query.samples() {
            return self.sampling(expr, query);
        }
        let search = self.search(query, site);
        let looks_at_everyone = search.is_of_everyone() && (name.has_test || query.value.is_some());
        let choice = if query.value.is_some() {
            let amount = self.amount(expr, query);
            node(move |world, machine| {
                let stream = machine.turn.stream(site);
                search.with_values(&amount, world, machine, |members, values| {
                    Some(
                        verbs::best_drawn(name.verb, values, stream)
                            .map_or(NONE, |index| members.slots()[index]),
                    )
                })
            })
        } else {
            search.into_draw(site)
        };
        if !looks_at_everyone {
            return choice;
        }
        let by_group = self.slot_by_group(expr, name.set);
        node(move |world, machine| if is_too_many(world, name.set) { &by_group } else { &choice }(world, machine))
    }

    fn slot_by_group(&mut self, expr: &Expr, set: Set) -> Node<u32> {
        let by_group = self.by_group(expr);
        node(move |world, machine| {
            Some(match by_group(world, machine)? {
                Datum::Number(who) if set != Set::Patches => world.turtles.slot_of(who).unwrap_or(NONE),
                patch => patch.pair().map_or(NONE, |point| world.patch_named(point)),
            })
        })
    }

    /// `one-of-patches-with` takes the first of its tries that passes. If none does, the group walker looks at all.
    fn sampling(&mut self, expr: &Expr, query: &Query) -> Node<u32> {
        let (site, skips) = (expr.site, self.skips(query));
        let as_members = self.members_of(query, site);
        let test =
            self.run_by(Kind::Patch, |builder| builder.truth(query.test.as_ref().expect("it has a test")));
        let by_group = self.slot_by_group(expr, Set::Patches);
        node(move |world, machine| {
            let own = if skips { machine.turn.slot() } else { NONE };
            let tries = verbs::tries(world.topology.patch_count(), own, machine.turn.stream(site));
            let found = as_members.visit(&test, world, machine, |passes| first_passing(tries, passes))?;
            if found == NONE { by_group(world, machine) } else { Some(found) }
        })
    }

    /// Whether a count is above 0, where that can be told sooner than the count. The result is `if_any` if it is.
    pub fn any(&mut self, count: &Expr, if_any: bool) -> Option<Node<bool>> {
        let ExprKind::Query(query) = &count.kind else { return None };
        let first_look = match (query.name.set, query.name.place, &query.test, &query.place_inputs[..]) {
            (Set::Turtles(_) | Set::Patches, Place::Anywhere, Some(test), _)
                if let tests = self.planner().tests(query)
                    && tests.iter().all(|test| test.only_compares() && test.radius().is_none())
                    && matches!(query.plan, Plan::None) =>
            {
                // Leaving some members out must hide no error.
                let tests: Vec<_> =
                    tests.into_iter().map(|test| self.query_block(query, count.site, test)).collect();
                let set = query.name.set;
                let as_members = self.members_of(query, count.site);
                let test = self.run_by(set.kind(), |builder| builder.truth(test));
                node(move |world, machine| {
                    let slots = if set == Set::Patches {
                        world.topology.patch_count()
                    } else {
                        world.turtles.slots()
                    };
                    // A test by itself costs about as much as eight in a column, so this at most doubles the count.
                    let first = (0..slots.min(FIRST_LOOKS + slots / 8) as u32).filter(
                        |&slot| !matches!(set, Set::Turtles(breed) if !world.turtles.is_of(slot, breed)),
                    );
                    Some(
                        tests.iter().all(|test| test.is_safe(world, machine))
                            && as_members
                                .visit(&test, world, machine, |passes| first_passing(first, passes))?
                                != NONE,
                    )
                })
            }
            (Set::Turtles(breed), Place::Within, None, [radius]) if radius.is_leaf() => {
                let radius = self.number(radius);
                node(move |world, machine| {
                    let radius = radius.get(world, machine)?;
                    let asker = machine.turn.agent();
                    let expected = 3.0 * radius * radius * world.turtles.count(breed) as f64
                        / world.topology.patch_count() as f64;
                    let nearest = || {
                        world.turtles.index(breed).nearest(
                            world.point(asker),
                            if asker.kind == Kind::Turtle { asker.slot } else { NONE },
                        )
                    };
                    Some(
                        world.shortcuts.index
                            && !world.topology.has_air()
                            && expected > MANY_WITHIN
                            && nearest().is_some_and(|nearest| nearest.1 <= radius),
                    )
                })
            }
            _ => return None,
        };
        let count = self.number(count);
        Some(node(move |world, machine| {
            Some((first_look(world, machine)? || count.get(world, machine)? > 0.0) == if_any)
        }))
    }
}

#[inline(never)]
fn sum_or_mean(
    search: &Search,
    value: &Batched,
    is_sum: bool,
    world: &World,
    machine: &mut Machine,
) -> Option<f64> {
    search.with_passing(world, machine, |members, machine| {
        let count = members.len() as u32;
        if count == 0 {
            return is_sum.then_some(0.0);
        }
        value.sum(members, world, machine).map(|sum| if is_sum { sum } else { sum / f64::from(count) })
    })
}

/// The first of some slots that passes a test, or [`NONE`].
#[inline(always)]
fn first_passing(
    slots: impl Iterator<Item = u32>,
    passes: &mut dyn FnMut(u32) -> Option<bool>,
) -> Option<u32> {
    for slot in slots {
        if passes(slot)? {
            return Some(slot);
        }
    }
    Some(NONE)
}
