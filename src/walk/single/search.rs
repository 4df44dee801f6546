//! Finding one asker's members, and those of them that pass some tests.

use super::blocks::AsMembers;
use super::datum::Datum;
use super::kernel::Batched;
use super::links::Route;
use super::lists::{Stored, admitted_list};
use super::members::{Key, Members, Sought};
use super::node::{Builder, Node, node};
use super::numbers::{Number, Pair};
use super::predicates::by_form;
use super::scope::Scope;
use crate::limits::FARTHEST;
use crate::plan::{Kernel, Reach, Weights};
use crate::program::{NearestFilter, Plan, Query};
use crate::value::{Selection, Value};
use crate::walk::Machine;
use crate::walk::query::verbs;
use crate::words::families::{Place, Verb};
use crate::world::index::SQUARE_ROOM;
use crate::world::squares::Square;
use crate::world::{Agent, Area, Breed, EVERY_BREED, Kind, Location, NONE, Set, World};

/// From more members than this everywhere, the group walker's columns are the quicker.
const MOST_EVERYWHERE: usize = 400;

/// Looking at everyone is quicker than wider circles if there are no more members than this, if so many circles have
/// found nobody, or if the last has held more than one in so many.
const FEWEST_FOR_CIRCLES: usize = 24;
const MOST_CIRCLES: u32 = 10;
const WIDEST_SHARE: usize = 16;

#[inline(always)]
pub fn is_too_many(world: &World, set: Set) -> bool {
    world.count(set) > MOST_EVERYWHERE
}

pub struct Search {
    pub set: Set,
    pub scope: Scope,
    tests: Vec<Batched>,
    skips: bool,
    sought: Sought,
    needs_order: bool,
}

#[inline(always)]
fn patch_of(patch: &Option<Node<u32>>, world: &World, machine: &mut Machine) -> Option<u32> {
    match patch {
        Some(patch) => patch(world, machine),
        None => Some(machine.turn.patch_under(world)),
    }
}

#[inline(always)]
fn number(count: usize) -> Option<f64> {
    Some(f64::from(count as u32))
}

impl Search {
    pub fn new(asker: Kind, set: Set, scope: Scope, skips: bool) -> Search {
        Search {
            set,
            scope,
            tests: Vec::new(),
            skips,
            sought: Sought::new(asker, set, skips),
            needs_order: true,
        }
    }

    pub fn of_list(asker: Kind, set: Set, list: Stored) -> Search {
        Search::new(asker, set, Scope::List(list, true), false)
    }

    /// Whether it can tell at a glance that it would find nobody. Rules for near neighbours mostly do.
    #[inline(always)]
    pub fn is_known_empty(&self, world: &World, machine: &Machine) -> bool {
        let Scope::Within(radius) = &self.scope else { return false };
        let is_empty =
            |radius| machine.turn.pool.is_known_empty(world, machine.turn.agent(), &self.sought, radius);
        radius.peek(world, machine).is_some_and(is_empty)
    }

    /// The asker's own slot if it is left out, and else [`NONE`].
    #[inline(always)]
    fn skipped(&self, asker: Agent) -> u32 {
        if self.skips { asker.slot } else { NONE }
    }

    /// Whether the group walker would be quicker.
    #[inline(always)]
    pub fn is_too_wide(&self, world: &World) -> bool {
        self.is_of_everyone() && is_too_many(world, self.set)
    }

    #[inline(always)]
    pub fn is_of_everyone(&self) -> bool {
        matches!(self.scope, Scope::Everywhere)
    }

    /// How many pass the tests. With no test, most sources know that without a list.
    pub fn into_count(mut self) -> Node<f64> {
        self.needs_order = false;
        let Some(last) = self.tests.pop() else {
            let sought = self.sought;
            return match (self.set, self.scope) {
                (set, Scope::Everywhere) if !self.skips => node(move |world, _| number(world.count(set))),
                (_, Scope::Linked(EVERY_BREED, route)) => node(move |world, machine| {
                    let route = route.get(world, machine)?;
                    number(world.linked(machine.turn.slot(), route).len())
                }),
                (_, Scope::Within(radius)) => node(move |world, machine| {
                    let radius = radius.get(world, machine)?;
                    let asker = machine.turn.agent();
                    number(machine.turn.pool.count_in_circle(world, asker, &sought, radius))
                }),
                (Set::Turtles(breed), Scope::Patch(patch)) if !self.skips => node(move |world, machine| {
                    number(world.count_on(patch_of(&patch, world, machine)?, breed))
                }),
                (_, scope) => {
                    let search = Search { scope, ..self };
                    node(move |world, machine| {
                        let of_list =
                            |machine| search.with_passing(world, machine, |members, _| number(members.len()));
                        search.count_on_square(world, machine).map(f64::from).or_else(|| of_list(machine))
                    })
                }
            };
        };
        self.into_tally(last, |_, passing| Some(f64::from(passing)))
    }

    /// The sum or the mean of one weight for each member that passes a test, and another for each that fails.
    pub fn into_weighted(self, test: Batched, weights: Weights, verb: Verb) -> Node<f64> {
        self.into_tally(test, move |all, passing| match weights.sum(all, passing) {
            sum if verb == Verb::Sum => Some(sum),
            sum => (all > 0).then(|| sum / f64::from(all)),
        })
    }

    #[inline(always)]
    fn square(&self, world: &World, machine: &mut Machine) -> Option<Square> {
        let Scope::Around(steps) = &self.scope else { return None };
        let steps @ 1.0..8.0 = steps.get(world, machine).filter(|_| world.shortcuts.index)? else {
            return None;
        };
        world.topology.square_around(world.point(machine.turn.agent()), steps as u32)
    }

    #[inline(always)]
    fn count_on_square(&self, world: &World, machine: &mut Machine) -> Option<u32> {
        let square = self.square(world, machine)?;
        match self.set {
            Set::Turtles(breed) => {
                world.turtles.occupancy(breed).tally_on_square(square, |_| false).map(|[all, _]| all)
            }
            _ => Some(square.len() as u32),
        }
    }

    /// Makes a result of the number of those that pass the tests, and of how many of those pass one more.
    pub fn into_tally<T>(
        mut self,
        test: Batched,
        result: impl Fn(u32, u32) -> Option<T> + Send + Sync + 'static,
    ) -> Node<T> {
        self.needs_order = false;
        let needs_no_list =
            matches!(self.scope, Scope::Around(_) | Scope::Patch(_) | Scope::Linked(EVERY_BREED, _))
                && self.tests.is_empty()
                && !self.skips
                && test.is_simple
                && test.fused.is_some();
        node(move |world, machine| {
            let direct = if needs_no_list { self.tally_directly(&test, world, machine) } else { None };
            let [all, passing] = direct.or_else(|| self.tally_of_list(&test, world, machine))?;
            result(all, passing)
        })
    }

    /// Puts the test to each turtle where the search comes upon it.
    #[inline(always)]
    fn tally_directly(&self, test: &Batched, world: &World, machine: &mut Machine) -> Option<[u32; 2]> {
        let (Set::Turtles(breed), true) = (self.set, world.shortcuts.index) else { return None };
        #[inline(always)]
        fn tally(slots: impl Iterator<Item = u32>, passes: impl Fn(u32) -> bool) -> Option<[u32; 2]> {
            Some(slots.fold([0; 2], |[all, passing], slot| [all + 1, passing + u32::from(passes(slot))]))
        }
        match &self.scope {
            Scope::Around(_) => {
                let (square, occupancy) = (self.square(world, machine)?, world.turtles.occupancy(breed));
                by_form!(test.predicate(world, machine)?, |passes| occupancy.tally_on_square(square, passes))
            }
            Scope::Patch(patch) => {
                let patch = patch_of(patch, world, machine)?;
                if world.count_on(patch, breed) == 0 {
                    return Some([0; 2]);
                }
                by_form!(test.predicate(world, machine)?, |passes| tally(
                    world.turtles.occupancy(breed).on(patch),
                    passes
                ))
            }
            Scope::Linked(_, route) => {
                let others = world.packed_linked(machine.turn.slot(), route.get(world, machine)?)?;
                by_form!(test.predicate(world, machine)?, |passes| tally(others.iter().copied(), passes))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn tally_of_list(&self, test: &Batched, world: &World, machine: &mut Machine) -> Option<[u32; 2]> {
        self.with_passing(world, machine, |members, machine| {
            Some([members.len() as u32, test.count(members, world, machine)?])
        })
    }

    /// A random one of those that pass the tests, or [`NONE`]. With no test, most sources can find it by its rank.
    pub fn into_draw(self, site: u32) -> Node<u32> {
        match (self.set, &self.scope) {
            _ if !self.tests.is_empty() => {
                node(move |world, machine| self.draw_from_list(site, world, machine))
            }
            (set, Scope::Everywhere) => node(move |world, machine| {
                Some(verbs::one_of_all(
                    world,
                    set,
                    self.skipped(machine.turn.agent()),
                    machine.turn.stream(site),
                ))
            }),
            _ => node(move |world, machine| match (self.set, &self.scope) {
                (Set::Patches, Scope::Around(steps))
                    if let Some(steps @ 1.0..) = steps.get(world, machine)
                        && let Some(square) =
                            world.topology.square_around(world.point(machine.turn.agent()), steps as u32)
                        && square.len() > 0 =>
                {
                    Some(square.nth(machine.turn.stream(site).below(square.len())))
                }
                (Set::Turtles(breed), Scope::Patch(patch)) if world.shortcuts.index => {
                    let patch = patch_of(patch, world, machine)?;
                    let turn = &machine.turn;
                    let skipped = if self.skips { turn.agent() } else { Agent::OBSERVER };
                    Some(verbs::one_on_patch(world, breed, patch, skipped, || turn.stream(site)))
                }
                (_, Scope::Linked(EVERY_BREED, route)) => {
                    let route = route.get(world, machine)?;
                    Some(verbs::one_linked(world, machine.turn.slot(), route, machine.turn.stream(site)))
                }
                _ => self.draw_from_list(site, world, machine),
            }),
        }
    }

    #[inline(never)]
    fn draw_from_list(&self, site: u32, world: &World, machine: &mut Machine) -> Option<u32> {
        self.with_passing(world, machine, |members, machine| {
            Some(verbs::one_other(members.len(), NONE, machine.turn.stream(site), |rank| {
                members.slots()[rank]
            }))
        })
    }

    /// The names of those that pass the tests.
    pub fn list(&self, world: &World, machine: &mut Machine) -> Option<Datum> {
        let (kind, mut members) = (self.set.kind(), self.passing(world, machine)?);
        let list = world.list_of_names(kind, Selection::List(members.slots())).ok()?;
        // A query of the list is likely to follow, and can then have the offsets that the search has found.
        if members.has_offsets && kind != Kind::Link {
            let (key, pool) = (Key::of_list(world, machine.turn.agent(), kind), &mut machine.turn.pool);
            members = pool.own(members);
            members = pool.remember(list.clone(), true, members, key);
        }
        machine.turn.pool.put_back(members);
        admitted_list(Ok(list), world, machine)
    }

    /// Does work on those that pass the tests, and on their values.
    #[inline(always)]
    pub fn with_values<T>(
        &self,
        value: &Batched,
        world: &World,
        machine: &mut Machine,
        work: impl FnOnce(&Members, &[f64]) -> Option<T>,
    ) -> Option<T> {
        self.with_passing(world, machine, |members, machine| {
            let values = value.list(members, world, machine)?;
            let result = work(members, &values);
            machine.turn.pool.numbers.put_back(values);
            result
        })
    }

    /// Does work on those that pass the tests.
    #[inline(always)]
    pub fn with_passing<T>(
        &self,
        world: &World,
        machine: &mut Machine,
        work: impl FnOnce(&mut Members, &mut Machine) -> Option<T>,
    ) -> Option<T> {
        let mut members = self.passing(world, machine)?;
        let result = work(&mut members, machine);
        machine.turn.pool.put_back(members);
        result
    }

    /// They have to be put back in the pool.
    #[inline(always)]
    pub fn passing(&self, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        self.sifted(self.find(world, machine)?, world, machine)
    }

    #[inline(always)]
    fn sifted(
        &self,
        mut members: Box<Members>,
        world: &World,
        machine: &mut Machine,
    ) -> Option<Box<Members>> {
        for test in self.tests.iter() {
            if members.len() == 0 {
                break;
            }
            let passing = test.sift(&mut members, world, machine);
            machine.turn.pool.put_back(members);
            members = passing?;
        }
        Some(members)
    }

    /// Those that pass the tests, in a list that nothing else will look for.
    pub fn owned(&self, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        let members = self.passing(world, machine)?;
        Some(machine.turn.pool.own(members))
    }

    #[inline(always)]
    fn find(&self, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        match &self.scope {
            Scope::Within(radius) => {
                let radius = radius.get(world, machine)?;
                Some(machine.turn.pool.circle(world, machine.turn.agent(), &self.sought, radius))
            }
            Scope::Around(steps) => self.around(steps, world, machine),
            Scope::Beside => Some(self.beside(world, machine)),
            Scope::Cone(inputs) => self.cone(inputs, world, machine),
            Scope::List(list, must_be_exact) => self.listed(list, *must_be_exact, world, machine),
            Scope::Among(inner) => self.among(inner, world, machine),
            Scope::Patch(patch) => self.on_patch(patch, world, machine),
            Scope::Linked(breed, route) => linked(*breed, route, world, machine),
            _ => self.find_elsewhere(world, machine),
        }
    }

    #[inline(never)]
    fn listed(
        &self,
        list: &Stored,
        must_be_exact: bool,
        world: &World,
        machine: &mut Machine,
    ) -> Option<Box<Members>> {
        let (kind, asker) = (self.set.kind(), machine.turn.agent());
        let is_known = |list| machine.turn.pool.knows(list, must_be_exact, kind, world, asker);
        if list.peek_list(world, &machine.turn).is_some_and(is_known) {
            return machine.turn.pool.take_listed();
        }
        let list = list.list(world, machine)?;
        machine.turn.pool.read(list, must_be_exact, kind, world, asker)
    }

    #[inline(never)]
    fn on_patch(
        &self,
        patch: &Option<Node<u32>>,
        world: &World,
        machine: &mut Machine,
    ) -> Option<Box<Members>> {
        let (patch, asker) = (patch_of(patch, world, machine)?, machine.turn.agent());
        let mut members = machine.turn.pool.take();
        if matches!(self.set, Set::Turtles(breed) if world.count_on(patch, breed) == 0) {
            members.settle(0);
        } else {
            self.fill(&mut members, Area::Patch(patch), world, asker);
        }
        Some(members)
    }

    /// A cone is sifted from its circle, which is kept.
    #[inline(never)]
    fn cone(&self, inputs: &Pair, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        let (inputs, asker, kind) = (inputs.get(world, machine)?, machine.turn.agent(), self.set.kind());
        let pool = &mut machine.turn.pool;
        let (mut circle, mut members) = (pool.circle(world, asker, &self.sought, inputs[0]), pool.take());
        let sees = Place::Cone.area(world, asker, self.set, inputs, &mut circle.radius).sees(world);
        circle.want_offsets(world, kind, asker);
        let offsets = circle.offsets(0).iter().zip(circle.offsets(1));
        members.sift(
            &circle,
            circle.slots().iter().zip(offsets).map(|(&slot, (&x, &y))| sees(Agent { kind, slot }, [x, y])),
        );
        pool.put_back(circle);
        Some(members)
    }

    #[inline(never)]
    fn among(&self, inner: &Search, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        let all = inner.passing(world, machine)?;
        if matches!(self.set, Set::Turtles(EVERY_BREED) | Set::Patches) && !self.skips {
            return Some(all);
        }
        let skipped = self.skipped(machine.turn.agent());
        let is_member = |&slot: &u32| {
            slot != skipped && !matches!(self.set, Set::Turtles(breed) if !world.turtles.is_of(slot, breed))
        };
        let mut members = machine.turn.pool.take();
        members.sift(&all, all.slots().iter().map(is_member));
        machine.turn.pool.put_back(all);
        Some(members)
    }

    /// The patches of a square, and the turtles on a small one, go straight into the list.
    #[inline(never)]
    fn around(&self, steps: &Number, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        let steps = steps.get(world, machine)?;
        let asker = machine.turn.agent();
        let mut members = machine.turn.pool.take();
        if let Set::Turtles(breed) = self.set
            && (1.0..8.0).contains(&steps)
            && let Some(len) =
                world.on_square(breed, world.point(asker), steps as u32, members.room(SQUARE_ROOM))
        {
            members.settle(len);
            if self.needs_order {
                members.sort();
            }
        } else if let (Set::Patches, 1.0.., true) = (self.set, steps, world.shortcuts.index)
            && let Some(square) = world.topology.square_around(world.point(asker), steps as u32)
        {
            square.write_patches(members.room(square.len() + 1));
            members.settle(square.len());
        } else {
            let area = Place::Around.area(world, asker, self.set, [steps, 0.0], &mut members.radius);
            self.fill(&mut members, area, world, asker);
        }
        Some(members)
    }

    #[inline(never)]
    fn beside(&self, world: &World, machine: &mut Machine) -> Box<Members> {
        let (asker, mut members) = (machine.turn.agent(), machine.turn.pool.take());
        let centre = world.point(asker);
        if let (Set::Patches, true) = (self.set, world.shortcuts.index)
            && let Some(sides) = world.topology.square_around(centre, 1).and_then(Square::sides)
        {
            members.room(sides.len()).copy_from_slice(&sides);
            members.settle(sides.len());
        } else {
            self.fill(&mut members, Area::Beside(centre), world, asker);
        }
        members
    }

    #[inline(never)]
    fn fill(&self, members: &mut Members, area: Area, world: &World, asker: Agent) {
        let is_in_order =
            members.fill(|slots| world.search_in_any_order(self.set, area, self.skipped(asker), slots));
        if self.needs_order && !is_in_order {
            members.sort();
        }
    }

    /// The members that matter to a search with a [`Reach`]. None if it has to look at everyone after all.
    fn within_reach(&self, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        let (asker, count) = (machine.turn.agent(), world.count(self.set));
        let mut are_safe = |tests: &[Batched]| {
            world.shortcuts.index && tests.iter().all(|test| test.is_safe(world, machine))
        };
        match &self.scope {
            Scope::Bounded(radius, before) if are_safe(&self.tests[..*before]) => {
                let radius = radius.get(world, machine)?;
                Some(machine.turn.pool.circle(world, asker, &self.sought, radius))
            }
            Scope::Outward if count > FEWEST_FOR_CIRCLES && are_safe(&self.tests) => {
                // The radii are powers of two, so that the index sees the same ones again.
                let spacing = (world.topology.patch_count() / count).isqrt() + 1;
                for radius in (0..MOST_CIRCLES).map(|doublings| spacing.next_power_of_two() << doublings) {
                    let circle = machine.turn.pool.circle(world, asker, &self.sought, radius as f64);
                    let (seen, passing) = (circle.len(), self.sifted(circle, world, machine)?);
                    if passing.len() > 0 {
                        return Some(passing);
                    }
                    machine.turn.pool.put_back(passing);
                    if seen > count / WIDEST_SHARE {
                        break;
                    }
                }
                None
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn find_elsewhere(&self, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        if let Some(near) = self.within_reach(world, machine) {
            return Some(near);
        }
        let asker = machine.turn.agent();
        let mut members = machine.turn.pool.take();
        let area = match &self.scope {
            Scope::Everywhere | Scope::Bounded(..) | Scope::Outward => Area::Everywhere,
            Scope::Within(_)
            | Scope::Around(_)
            | Scope::Beside
            | Scope::Cone(_)
            | Scope::List(..)
            | Scope::Among(_)
            | Scope::Linked(..)
            | Scope::Patch(_) => {
                unreachable!("these have been found")
            }
            Scope::ListedLinks(list) => {
                let list = list.list(world, machine)?;
                members.fill(|slots| world.search_list(self.set, &list, self.skipped(asker), slots).ok())?;
                return Some(members);
            }
            Scope::Placed(place, inputs) => {
                place.area(world, asker, self.set, inputs.get(world, machine)?, &mut members.radius)
            }
            Scope::OwnLinks(kind) => {
                members.fill(|slots| world.links.list_at(*kind, asker.slot, slots));
                return Some(members);
            }
            Scope::Near(centre, radius) => {
                let radius = radius.get(world, machine)?;
                Area::within(
                    self.set.seen_from(centre_of(Some(centre), world, machine)?),
                    members.radius.change_to(radius),
                )
            }
            Scope::Nearest(centre) => Area::nearest(centre_of(centre.as_ref(), world, machine)?, 1),
            Scope::Closest(centre) => Area::closest(centre_of(centre.as_ref(), world, machine)?),
        };
        self.fill(&mut members, area, world, asker);
        Some(members)
    }
}

#[inline(never)]
fn linked(breed: Breed, route: &Route, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
    let (route, slot, mut members) =
        (route.get(world, machine)?, machine.turn.slot(), machine.turn.pool.take());
    if let (EVERY_BREED, Some(others)) = (breed, world.packed_linked(slot, route)) {
        members.room(others.len()).copy_from_slice(others);
        members.settle(others.len());
    } else {
        members.fill(|slots| world.search_linked(breed, slot, route, slots));
    }
    Some(members)
}

/// The asker's own viewpoint if none is given.
fn centre_of(given: Option<&Node<Location>>, world: &World, machine: &mut Machine) -> Option<Location> {
    let Some(given) = given else { return Some(world.viewpoint(machine.turn.agent())) };
    let [x, y, z] = given(world, machine)?;
    let point = world.topology.wrap([x, y]);
    // From farther away, a distance may be too large to be a number.
    point.iter().all(|coordinate| coordinate.abs() <= FARTHEST).then_some([point[0], point[1], z])
}

impl Builder<'_> {
    /// Whether the asker is left out, and could otherwise be a member.
    pub fn skips(&self, query: &Query) -> bool {
        let is_not_asker = matches!(query.plan, Plan::Nearest { filter: NearestFilter::NotAsker, .. });
        (query.name.leaves_out_caller() || is_not_asker) && self.kind == query.member_kind()
    }

    pub fn search(&mut self, query: &Query, site: u32) -> Search {
        let set = query.name.set;
        let scope = match self.planner().reach(query) {
            Some(reach) => self.reaching(reach),
            None => self.scope(query),
        };
        let skips = self.skips(query);
        let tests =
            self.planner().tests(query).into_iter().map(|test| self.query_block(query, site, test)).collect();
        Search { tests, ..Search::new(self.kind, set, scope, skips) }
    }

    /// Adds the filters of a pipeline to the search of its source.
    pub fn filtered(&mut self, mut search: Search, filters: Vec<Kernel>) -> Search {
        if let Some(reach) = Reach::of_filters(&filters).filter(|_| search.is_of_everyone()) {
            search.scope = self.reaching(reach);
        }
        let kind = search.set.kind();
        search.tests.extend(filters.into_iter().map(|kernel| self.batched(kernel, AsMembers::unused(kind))));
        search
    }
}
