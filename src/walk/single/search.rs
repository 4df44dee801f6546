//! Finding one asker's members, and those of them that pass a query's test.

use super::blocks::Test;
use super::datum::{Datum, Typed};
use super::links::Route;
use super::members::{Members, Sought};
use super::node::{Builder, Node};
use super::numbers::{Number, Pair};
use crate::limits::FARTHEST;
use crate::program::{Centre, NearestFilter, Plan, Query};
use crate::value::Value;
use crate::walk::Machine;
use crate::words::families::{Place, Verb};
use crate::world::index::SQUARE_ROOM;
use crate::world::{Agent, Area, Breed, LinkKind, NONE, Point, Set, World};

/// From more members than this everywhere, the group walker's columns are the quicker.
const MOST_EVERYWHERE: usize = 400;

#[inline(always)]
pub fn is_too_many(world: &World, set: Set) -> bool {
    world.count(set) > MOST_EVERYWHERE
}

/// Where to look. What is worked out for a plan runs as a part of the query's block.
#[repr(u8)] // A tag of its own is quicker to test.
enum Scope {
    Everywhere,
    Within(Number),
    Around(Number),
    Placed(Place, Pair),
    On(Node<u32>),
    Among(Node<Datum>),
    Linked(Breed, Route),
    OwnLinks(LinkKind),
    Near(Pair, Number),
    Nearest(Option<Pair>),
    Closest(Option<Pair>),
}

pub struct Search {
    pub set: Set,
    scope: Scope,
    pub test: Option<Test>,
    skips: bool,
    pub sought: Sought,
    needs_order: bool,
    pub site: u32,
}

impl Search {
    /// The asker's own slot if it is left out, and else [`NONE`].
    #[inline(always)]
    pub fn skipped(&self, asker: Agent) -> u32 {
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

    /// How many pass the test.
    #[inline(always)]
    pub fn count(&self, world: &World, machine: &mut Machine) -> Option<f64> {
        let mut members = self.find(world, machine)?;
        let count = match &self.test {
            Some(test) if members.len() > 0 => test.count(&mut members, world, machine),
            _ => Some(f64::from(members.len() as u32)),
        };
        machine.turn.pool.put_back(members);
        count
    }

    /// Does work on those that pass the test.
    #[inline(always)]
    pub fn with_passing<T>(
        &self,
        world: &World,
        machine: &mut Machine,
        work: impl FnOnce(&mut Members, &mut Machine) -> Option<T>,
    ) -> Option<T> {
        let mut members = self.find(world, machine)?;
        if members.len() > 0 {
            members = self.passing(members, world, machine)?;
        }
        let result = work(&mut members, machine);
        machine.turn.pool.put_back(members);
        result
    }

    #[inline(always)]
    fn passing(
        &self,
        mut members: Box<Members>,
        world: &World,
        machine: &mut Machine,
    ) -> Option<Box<Members>> {
        let Some(test) = &self.test else { return Some(members) };
        let passing = test.sift(&mut members, world, machine);
        machine.turn.pool.put_back(members);
        passing
    }

    /// Those whom an `ask` reaches, in a list of their own.
    pub fn asked(&self, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        if self.is_too_wide(world) {
            return None;
        } else if !matches!(self.scope, Scope::Within(_)) {
            let members = self.find(world, machine)?;
            return self.passing(members, world, machine);
        }
        // A circle is kept for later queries.
        self.with_passing(world, machine, |members, machine| {
            let mut asked = machine.turn.pool.take();
            asked.fill(|slots| slots.extend_from_slice(members.slots()));
            Some(asked)
        })
    }

    #[inline(always)]
    fn find(&self, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        match &self.scope {
            Scope::Within(radius) => {
                let radius = radius.get(world, machine)?;
                Some(machine.turn.pool.circle(world, machine.turn.agent(), &self.sought, radius))
            }
            Scope::Around(steps) => self.around(steps, world, machine),
            _ => self.find_elsewhere(world, machine),
        }
    }

    /// The turtles on a small square go straight into the list.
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
                members.slots_mut().sort_unstable();
            }
        } else {
            let area = Place::Around.area(world, asker, [steps, 0.0], &mut members.radius);
            self.fill(&mut members, area, world, asker);
        }
        Some(members)
    }

    #[inline(never)]
    fn fill(&self, members: &mut Members, area: Area, world: &World, asker: Agent) {
        members.fill(|slots| {
            if !world.search_in_any_order(self.set, area, self.skipped(asker), slots) && self.needs_order {
                slots.sort_unstable();
            }
        });
    }

    #[inline(never)]
    fn find_elsewhere(&self, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        let asker = machine.turn.agent();
        let skipped = self.skipped(asker);
        let mut members = machine.turn.pool.take();
        let area = match &self.scope {
            Scope::Everywhere => Area::Everywhere,
            Scope::Within(_) | Scope::Around(_) => return self.find(world, machine),
            Scope::Placed(place, inputs) => {
                place.area(world, asker, inputs.get(world, machine)?, &mut members.radius)
            }
            Scope::On(patch) => Area::Patch(patch(world, machine)?),
            Scope::Among(list) => {
                let Value::List(list) = list(world, machine)?.into_value(world) else { return None };
                members.fill(|slots| world.search_list(self.set, &list, skipped, slots).ok())?;
                return Some(members);
            }
            Scope::Linked(breed, route) => {
                let route = route.get(world, machine)?;
                members.fill(|slots| world.search_linked(*breed, asker.slot, route, slots));
                return Some(members);
            }
            Scope::OwnLinks(kind) => {
                members.fill(|slots| world.links.list_at(*kind, asker.slot, slots));
                return Some(members);
            }
            Scope::Near(centre, radius) => {
                let radius = radius.get(world, machine)?;
                Area::Circle {
                    centre: centre_of(Some(centre), world, machine)?,
                    radius: members.radius.change_to(radius),
                }
            }
            Scope::Nearest(centre) => {
                Area::Nearest { centre: centre_of(centre.as_ref(), world, machine)?, count: 1 }
            }
            Scope::Closest(centre) => Area::Closest(centre_of(centre.as_ref(), world, machine)?),
        };
        self.fill(&mut members, area, world, asker);
        Some(members)
    }
}

/// The asker's own point if none is given.
fn centre_of(given: Option<&Pair>, world: &World, machine: &mut Machine) -> Option<Point> {
    let Some(given) = given else { return Some(world.point(machine.turn.agent())) };
    let point = world.topology.wrap(given.get(world, machine)?);
    // From farther away, a distance may be too large to be a number.
    point.iter().all(|coordinate| coordinate.abs() <= FARTHEST).then_some(point)
}

impl Builder<'_> {
    /// Whether the asker is left out, and could otherwise be a member.
    pub fn skips(&self, query: &Query) -> bool {
        let is_not_asker = matches!(query.plan, Plan::Nearest { filter: NearestFilter::NotAsker, .. });
        (query.name.leaves_out_caller() || is_not_asker) && self.kind == query.member_kind()
    }

    pub fn search(&mut self, query: &Query, site: u32) -> Search {
        let name = query.name;
        let inputs = &query.place_inputs;
        let centre = |builder: &mut Self, centre: &Centre| {
            centre.point_for(builder.kind).map(|point| builder.as_asker(|builder| builder.pair(point)))
        };
        let scope = match (name.place, &query.plan) {
            (_, Plan::Near { centre: point, radius }) => {
                let radius = self.as_asker(|builder| builder.number(radius));
                match centre(self, point) {
                    Some(centre) => Scope::Near(centre, radius),
                    None => Scope::Within(radius),
                }
            }
            (_, Plan::Nearest { filter: NearestFilter::SameForAll, .. }) => Scope::Everywhere,
            (_, Plan::Nearest { centre: point, .. }) if name.verb == Verb::MinOne => {
                Scope::Closest(centre(self, point))
            }
            (_, Plan::Nearest { centre: point, .. }) => Scope::Nearest(centre(self, point)),
            (Place::Anywhere, _) => Scope::Everywhere,
            _ if let (Set::Turtles(breed), Some(route)) = (name.set, self.route(query)) => {
                Scope::Linked(breed, route)
            }
            (Place::Here, _) if let Set::Links(kind) = name.set => Scope::OwnLinks(kind),
            (Place::Within, _) => Scope::Within(self.number(&inputs[0])),
            (Place::Around, _) => Scope::Around(self.number(&inputs[0])),
            (Place::On, _) => Scope::On(self.patch(&inputs[0])),
            (Place::Among, _) => Scope::Among(self.datum(&inputs[0])),
            (place, _) => Scope::Placed(place, self.pair(inputs)),
        };
        let skips = self.skips(query);
        let test = |test| self.member_block((query, site), test, Builder::truth, Builder::condition);
        Search {
            set: name.set,
            scope,
            test: query.test.as_ref().map(test),
            skips,
            sought: Sought::new(self.kind, name.set, skips),
            needs_order: name.verb != Verb::Count,
            site,
        }
    }
}
