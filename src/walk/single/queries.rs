//! Nodes for queries: what each verb does with a [`Search`], and the forms that need no list of members.

use super::blocks::Amount;
use super::datum::{Datum, Typed};
use super::members::{Members, Sought};
use super::node::{Builder, Node, Type, node};
use super::numbers::finite;
use super::search::{Search, is_too_many};
use super::squares::Draw;
use super::truths::is_leaf;
use super::values::name_of_patch;
use crate::program::{Expr, ExprKind, Plan, Query};
use crate::value::{List, NOBODY, Value};
use crate::walk::Machine;
use crate::walk::query::verbs;
use crate::words::Tag;
use crate::words::families::{Place, Verb};
use crate::world::{Area, EVERY_BREED, Kind, NONE, Radius, Set, World};

/// Members that are tested one by one for whether any passes, before the columns count them all.
const FIRST_LOOKS: usize = 64;

/// With more members than this to be expected in a circle, finding the nearest is quicker than counting.
const MANY_WITHIN: f64 = 64.0;

/// A place that is one patch: the agent's own if there is no node.
struct OnePatch(Option<Node<u32>>);

impl OnePatch {
    #[inline(always)]
    fn get(&self, world: &World, machine: &mut Machine) -> Option<u32> {
        match &self.0 {
            Some(patch) => patch(world, machine),
            None => Some(machine.turn.patch_under(world)),
        }
    }
}

/// Does work on the values of those that pass.
#[inline(always)]
fn with_values<T>(
    search: &Search,
    amount: &Amount,
    world: &World,
    machine: &mut Machine,
    work: impl FnOnce(&Members, &[f64]) -> Option<T>,
) -> Option<T> {
    search.with_passing(world, machine, |members, machine| {
        let values = amount.list(members, world, machine)?;
        let result = work(members, &values);
        machine.turn.pool.put_back_column(values);
        result
    })
}

/// Keeps a long way out of the nodes that seldom take it, whose every call would pay for its registers.
fn apart<T>(
    work: impl Fn(&Search, &World, &mut Machine) -> Option<T>,
) -> impl Fn(&Search, &World, &mut Machine) -> Option<T> {
    #[inline(never)]
    move |search, world, machine| work(search, world, machine)
}

fn value_of(query: &Query) -> &Expr {
    query.value.as_ref().expect("the verb takes a value")
}

fn list_of(items: Vec<Value>, world: &World, machine: &Machine) -> Option<Datum> {
    let list = Value::List(List::new(items).ok()?);
    world.budget.admit(&list, machine.ceiling).ok().map(|()| list.into())
}

/// Whether a test gives true or false for every member, so that leaving some out can hide no error.
fn cannot_fail(test: &Expr) -> bool {
    let inputs = test.kind.inputs();
    match (&test.kind, test.tag()) {
        (ExprKind::Logic { .. }, _) | (_, Some(Tag::Not)) => inputs.iter().all(cannot_fail),
        (_, Some(Tag::Equal | Tag::Unequal)) => inputs.iter().all(is_leaf),
        (_, Some(Tag::Less | Tag::LessOrEqual | Tag::Greater | Tag::GreaterOrEqual)) => {
            inputs.iter().all(|input| is_leaf(input) && Type::of(input) == Type::Number)
        }
        _ => is_leaf(test) && Type::of(test) == Type::Truth,
    }
}

impl Builder<'_> {
    pub fn query<T: Typed>(&mut self, expr: &Expr, query: &Query) -> Node<T> {
        match query.name.verb {
            Verb::ListOf | Verb::Values | Verb::WhoMin | Verb::WhoMax => {
                let list = self.list_query(expr, query);
                node(move |world, machine| T::take(list(world, machine)?))
            }
            verb if verb.chooses() => self.name_of_choice(expr, query),
            Verb::Count => T::of_numbers(self.count(expr, query)),
            _ => T::of_numbers(self.summary(expr, query)),
        }
    }

    fn name_of_choice<T: Typed>(&mut self, expr: &Expr, query: &Query) -> Node<T> {
        let name = query.name;
        let kind = query.member_kind();
        let is_plain = name.place != Place::Anywhere || (name.verb == Verb::OneOf && !name.has_test);
        if kind == Kind::Link && (self.kind == Kind::Link || !is_plain) {
            // The group walker's answer would not tell the link's kind, and so gives no slot.
            let by_group = self.by_group(expr);
            return node(move |world, machine| T::take(by_group(world, machine)?));
        }
        let choice = self.choice(expr, query);
        node(move |world, machine| match (choice(world, machine)?, kind) {
            (patch, Kind::Patch) => T::take(name_of_patch(world, patch)),
            (slot, Kind::Link) if slot != NONE => T::take(Datum::Pair(world.whos_at_ends(slot))),
            (slot, _) => {
                T::take(Datum::Number(world.turtles.whos.get(slot as usize).copied().unwrap_or(NOBODY)))
            }
        })
    }

    fn count(&mut self, expr: &Expr, query: &Query) -> Node<f64> {
        let number = |count: usize| Some(f64::from(count as u32));
        match (query.name.set, query.name.place) {
            _ if query.test.is_some() => {}
            (set, Place::Anywhere) => return node(move |world, _| number(world.count(set))),
            (Set::Turtles(EVERY_BREED), _) if let Some(route) = self.route(query) => {
                return node(move |world, machine| {
                    let route = route.get(world, machine)?;
                    number(world.linked(machine.turn.slot(), route).len())
                });
            }
            (set, Place::Within) => {
                let sought = Sought::new(self.kind, set, self.skips(query));
                let radius = self.number(&query.place_inputs[0]);
                return node(move |world, machine| {
                    let radius = radius.get(world, machine)?;
                    let asker = machine.turn.agent();
                    number(machine.turn.pool.count_in_circle(world, asker, &sought, radius))
                });
            }
            (Set::Turtles(breed), _) if let Some(patch) = self.one_patch(query) => {
                return node(move |world, machine| number(world.count_on(patch.get(world, machine)?, breed)));
            }
            _ => {}
        }
        let search = self.search(query, expr.site);
        let count = self.unless_wide(expr, search, |search, world, machine| search.count(world, machine));
        self.counting_on_square(query, count)
    }

    /// A number made of the members' values.
    fn summary(&mut self, expr: &Expr, query: &Query) -> Node<f64> {
        let verb = query.name.verb;
        let value = value_of(query);
        let search = self.search(query, expr.site);
        if !matches!(verb, Verb::Sum | Verb::Average) {
            let amount = self.amount(expr, query, value);
            return self.unless_wide(expr, search, move |search, world, machine| {
                with_values(search, &amount, world, machine, |_, values| finite(verbs::summary(verb, values)))
            });
        }
        let summand = self.member_block((query, expr.site), value, f64::node, Builder::addend);
        let sought = search.sought;
        let sum = self.unless_wide(expr, search, move |search, world, machine| {
            search.with_passing(
                world,
                machine,
                #[inline(always)]
                |members, machine| match (members.len() as u32, verb) {
                    (0, _) => (verb == Verb::Sum).then_some(0.0),
                    (_, Verb::Sum) => summand.sum(members, world, machine),
                    (count, _) => Some(summand.sum(members, world, machine)? / f64::from(count)),
                },
            )
        });
        self.summing_in_circle(query, sought, sum)
    }

    fn list_query(&mut self, expr: &Expr, query: &Query) -> Node<Datum> {
        let kind = query.member_kind();
        let search = self.search(query, expr.site);
        match query.name.verb {
            Verb::ListOf => self.unless_wide(expr, search, move |search, world, machine| {
                let names = search.with_passing(world, machine, |members, _| {
                    Some(members.slots().iter().map(|&slot| world.name(kind, slot)).collect())
                });
                list_of(names?, world, machine)
            }),
            Verb::Values => {
                let block =
                    self.member_block((query, expr.site), value_of(query), Builder::datum, |_, _| None::<()>);
                self.unless_wide(expr, search, move |search, world, machine| {
                    let values = search.with_passing(world, machine, |members, machine| {
                        block.visit(world, machine, |value| {
                            members.slots().iter().map(|&slot| Some(value(slot)?.into_value(world))).collect()
                        })
                    });
                    list_of(values?, world, machine)
                })
            }
            verb => {
                let amount = self.amount(expr, query, value_of(query));
                self.unless_wide(expr, search, move |search, world, machine| {
                    with_values(search, &amount, world, machine, |members, values| {
                        let best = verbs::best(verb, values, 0..values.len())
                            .map(|index| (members.slots()[index], values[index]));
                        Some(Datum::Pair(verbs::who_and_value(world, verb, best)))
                    })
                })
            }
        }
    }

    fn amount(&mut self, expr: &Expr, query: &Query, value: &Expr) -> Amount {
        self.member_block((query, expr.site), value, f64::node, Builder::operand)
    }

    /// A query that goes to the group walker when it has many members to look at.
    fn unless_wide<T: Typed>(
        &mut self,
        expr: &Expr,
        search: Search,
        answer: impl Fn(&Search, &World, &mut Machine) -> Option<T> + Send + Sync + 'static,
    ) -> Node<T> {
        let set = search.set;
        let is_of_everyone = search.is_of_everyone();
        let answer = node(move |world, machine| answer(&search, world, machine));
        if !is_of_everyone {
            return answer;
        }
        let by_group = self.by_group(expr);
        node(move |world, machine| {
            if is_too_many(world, set) { T::take(by_group(world, machine)?) } else { answer(world, machine) }
        })
    }

    /// The patch of a place that is one patch.
    fn one_patch(&mut self, query: &Query) -> Option<OnePatch> {
        match query.name.place {
            Place::Here => Some(OnePatch(None)),
            Place::On => Some(OnePatch(Some(self.patch(&query.place_inputs[0])))),
            place @ (Place::At | Place::Towards) => {
                let inputs = self.pair(&query.place_inputs);
                Some(OnePatch(Some(node(move |world, machine| {
                    let area = place.area(world, machine.turn.agent(), inputs.get(world, machine)?, &mut {
                        Radius::NONE
                    });
                    if let Area::Patch(patch) = area { Some(patch) } else { None }
                }))))
            }
            _ => None,
        }
    }

    /// The slot of the member that a query chooses, or [`NONE`].
    pub fn choice(&mut self, expr: &Expr, query: &Query) -> Node<u32> {
        let name = query.name;
        let site = expr.site;
        let search = self.search(query, site);
        let amount = query.value.as_ref().map(|value| self.amount(expr, query, value));
        let by_group = self.by_group(expr);
        let slot_by_group = move |world: &World, machine: &mut Machine| {
            Some(match by_group(world, machine)? {
                Datum::Number(who) if name.set != Set::Patches => world.turtles.slot_of(who).unwrap_or(NONE),
                patch => patch.pair().map_or(NONE, |point| world.patch_named(point)),
            })
        };
        let among_members = apart(move |search: &Search, world: &World, machine: &mut Machine| {
            let stream = machine.turn.stream(site);
            match &amount {
                Some(amount) => with_values(search, amount, world, machine, |members, values| {
                    Some(
                        verbs::best_drawn(name.verb, values, stream)
                            .map_or(NONE, |index| members.slots()[index]),
                    )
                }),
                None => search.with_passing(world, machine, |members, _| {
                    Some(verbs::one_other(members.len(), NONE, stream, |rank| members.slots()[rank]))
                }),
            }
        });
        let is_bare = name.verb == Verb::OneOf && !name.has_test;
        match (name.set, name.place, &query.place_inputs[..]) {
            (set, Place::Anywhere, _) if is_bare => node(move |world, machine| {
                Some(verbs::one_of_all(
                    world,
                    set,
                    search.skipped(machine.turn.agent()),
                    machine.turn.stream(site),
                ))
            }),
            (Set::Patches, Place::Around, [Expr { kind: ExprKind::Constant(Value::Number(steps)), .. }])
                if is_bare && self.kind == Kind::Turtle =>
            {
                let steps = *steps as u32;
                let anywhere = node(move |world, machine| {
                    match world.topology.square_around(world.turtles.point(machine.turn.slot()), steps) {
                        Some(square) if square.len() > 0 => {
                            Some(square.nth(machine.turn.stream(site).below(square.len())))
                        }
                        _ => among_members(&search, world, machine),
                    }
                });
                match Draw::of(expr, self.kind) {
                    Some(draw) => draw.into_node(anywhere),
                    None => anywhere,
                }
            }
            (Set::Turtles(EVERY_BREED), ..) if is_bare && let Some(route) = self.route(query) => {
                node(move |world, machine| {
                    let route = route.get(world, machine)?;
                    Some(verbs::one_linked(world, machine.turn.slot(), route, machine.turn.stream(site)))
                })
            }
            (Set::Turtles(breed), ..) if is_bare && let Some(patch) = self.one_patch(query) => {
                node(move |world, machine| {
                    if !world.shortcuts.index {
                        return among_members(&search, world, machine);
                    }
                    let patch = patch.get(world, machine)?;
                    let turn = &machine.turn;
                    Some(verbs::one_on_patch(world, breed, patch, turn.agent(), || turn.stream(site)))
                })
            }
            _ if query.samples() => node(move |world, machine| match sample(&search, world, machine)? {
                NONE if search.is_too_wide(world) => slot_by_group(world, machine),
                NONE => among_members(&search, world, machine),
                patch => Some(patch),
            }),
            _ => node(move |world, machine| {
                if search.is_too_wide(world) {
                    slot_by_group(world, machine)
                } else {
                    among_members(&search, world, machine)
                }
            }),
        }
    }

    /// Whether a count is above 0, where that can be told sooner than the count. The result is `if_any` if it is.
    pub fn any(&mut self, count: &Expr, if_any: bool) -> Option<Node<bool>> {
        let ExprKind::Query(query) = &count.kind else { return None };
        let first_look = match (query.name.set, query.name.place, &query.test, &query.place_inputs[..]) {
            (Set::Turtles(_) | Set::Patches, Place::Anywhere, Some(test), _)
                if cannot_fail(test) && matches!(query.plan, Plan::None) =>
            {
                let search = self.search(query, count.site);
                node(move |world, machine| any_of_first(&search, world, machine))
            }
            (Set::Turtles(breed), Place::Within, None, [radius]) if is_leaf(radius) => {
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

/// The first of the tries of `one-of-patches-with` that passes, or [`NONE`].
#[inline(always)]
fn sample(search: &Search, world: &World, machine: &mut Machine) -> Option<u32> {
    let test = search.test.as_ref()?;
    let tries = verbs::tries(
        world.topology.patch_count(),
        search.skipped(machine.turn.agent()),
        machine.turn.stream(search.site),
    );
    test.visit(world, machine, |passes| {
        for patch in tries {
            if passes(patch)? {
                return Some(patch);
            }
        }
        Some(NONE)
    })
}

fn any_of_first(search: &Search, world: &World, machine: &mut Machine) -> Option<bool> {
    let slots = if search.set == Set::Patches { world.topology.patch_count() } else { world.turtles.slots() };
    search.test.as_ref()?.visit(world, machine, |passes| {
        // A test by itself costs about as much as eight in a column, so this at most doubles the count.
        for slot in 0..slots.min(FIRST_LOOKS + slots / 8) as u32 {
            let is_member = !matches!(search.set, Set::Turtles(breed) if !world.turtles.is_of(slot, breed));
            if is_member && passes(slot)? {
                return Some(true);
            }
        }
        Some(false)
    })
}
