//! Finding one asker's members, and those of them that pass a query's test.

use super::blocks::{Amount, Test, Visit};
use super::datum::{Datum, Typed};
use super::members::{Circle, Members};
use super::node::{Builder, Node};
use super::numbers::{Number, Pair};
use crate::limits::FARTHEST;
use crate::program::{Centre, NearestFilter, Plan, Query};
use crate::value::Value;
use crate::walk::Machine;
use crate::walk::group::Asker;
use crate::words::families::{Place, Verb};
use crate::world::{Agent, Area, NONE, Point, Set, World};

/// From more members than this everywhere, the group walker's columns are the quicker.
const MOST_EVERYWHERE: usize = 400;

/// Where to look. What is worked out for a plan runs as a part of the query's block.
#[repr(u8)] // A tag of its own is quicker to test.
enum Scope {
    Everywhere,
    Within(Number),
    Placed(Place, Pair),
    On(Node<u32>),
    Among(Node<Datum>),
    Near(Option<Pair>, Number),
    Nearest(Option<Pair>),
    Closest(Option<Pair>),
}

pub struct Search {
    pub set: Set,
    scope: Scope,
    pub test: Option<Test>,
    /// Whether the asker is left out, and could otherwise be a member.
    skips: bool,
    needs_order: bool,
    uses_asker: bool,
    /// Whether the blocks draw.
    draws: bool,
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
        matches!(self.scope, Scope::Everywhere) && world.count(self.set) > MOST_EVERYWHERE
    }

    /// Does work that runs the query's blocks, and is then the asker again.
    #[inline(always)]
    pub fn visit<T>(
        &self,
        world: &World,
        machine: &mut Machine,
        work: impl FnOnce(&Visit, &mut Machine) -> Option<T>,
    ) -> Option<T> {
        let turn = &mut machine.turn;
        let visit = Visit {
            asker: turn.agent(),
            source: self.draws.then(|| turn.stream(world, self.site)),
            kind: self.set.kind(),
        };
        let outer = turn.runner.asker;
        if self.uses_asker {
            turn.runner.asker = Asker::of(world, turn.agent());
        }
        let result = work(&visit, machine);
        if self.uses_asker {
            machine.turn.runner.asker = outer;
        }
        result
    }

    /// How many pass the test.
    #[inline(always)]
    pub fn count(&self, world: &World, machine: &mut Machine) -> Option<usize> {
        let mut members = self.find(world, machine)?;
        let count = match &self.test {
            Some(test) if members.len() > 0 => self.visit(
                world,
                machine,
                #[inline(always)]
                |visit, machine| test.count(visit, &mut members, world, machine),
            ),
            _ => Some(members.len()),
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
        work: impl FnOnce(&Visit, &mut Members, &mut Machine) -> Option<T>,
    ) -> Option<T> {
        let members = self.find(world, machine)?;
        self.among(members, world, machine, work)
    }

    /// The sum over those that pass the test, and how many they are.
    #[inline(always)]
    pub fn sum(&self, amount: &Amount, world: &World, machine: &mut Machine) -> Option<(f64, usize)> {
        let members = self.find(world, machine)?;
        if members.len() == 0 {
            machine.turn.pool.put_back(members);
            return Some((0.0, 0));
        }
        self.among(
            members,
            world,
            machine,
            #[inline(always)]
            |visit, members, machine| Some((amount.sum(visit, members, world, machine)?, members.len())),
        )
    }

    #[inline(always)]
    fn among<T>(
        &self,
        mut members: Box<Members>,
        world: &World,
        machine: &mut Machine,
        work: impl FnOnce(&Visit, &mut Members, &mut Machine) -> Option<T>,
    ) -> Option<T> {
        self.visit(
            world,
            machine,
            #[inline(always)]
            move |visit, machine| {
                if let Some(test) = &self.test
                    && members.len() > 0
                {
                    let passing = test.sift(visit, &mut members, world, machine)?;
                    machine.turn.pool.put_back(std::mem::replace(&mut members, passing));
                }
                let result = work(visit, &mut members, machine);
                machine.turn.pool.put_back(members);
                result
            },
        )
    }

    /// Those whom an `ask` reaches, in a list of their own.
    pub fn asked(&self, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        if self.is_too_wide(world) {
            return None;
        }
        self.with_passing(world, machine, |_, members, machine| {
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
                Some(self.circle(radius, world, machine))
            }
            Scope::Placed(Place::Around, Pair::Numbers([steps, _])) => self.around(steps, world, machine),
            _ => self.find_elsewhere(world, machine),
        }
    }

    /// The turtles on a small square go straight into the list.
    #[inline(never)]
    fn around(&self, steps: &Number, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        if let (Set::Turtles(breed), true) =
            (self.set, world.shortcuts.index && !matches!(steps, Number::Node(_)))
            && let Some(steps @ 1.0..8.0) = steps.get(world, machine)
            && let Some(square) =
                world.topology.square_around(world.point(machine.turn.agent()), steps as u32)
        {
            let mut members = machine.turn.pool.take();
            let room = members.room(2 * square.len() + 1);
            if let Some(len) = world.turtles.occupancy(breed).on_square(square, room) {
                if self.needs_order {
                    room[..len].sort_unstable();
                }
                members.settle(len);
                return Some(members);
            }
            machine.turn.pool.put_back(members);
        }
        self.find_elsewhere(world, machine)
    }

    #[inline(always)]
    fn circle(&self, radius: f64, world: &World, machine: &mut Machine) -> Box<Members> {
        let circle = Circle { asker: machine.turn.agent(), set: self.set, skips_asker: self.skips };
        machine.turn.pool.circle(world, circle, radius)
    }

    #[inline(never)]
    fn find_elsewhere(&self, world: &World, machine: &mut Machine) -> Option<Box<Members>> {
        let asker = machine.turn.agent();
        let skipped = self.skipped(asker);
        let mut members = machine.turn.pool.take();
        let area = match &self.scope {
            Scope::Everywhere => Area::Everywhere,
            Scope::Within(radius) => {
                Place::Within.area(world, asker, [radius.get(world, machine)?, 0.0], &mut members.radius)
            }
            Scope::Placed(place, inputs) => {
                place.area(world, asker, inputs.get(world, machine)?, &mut members.radius)
            }
            Scope::On(patch) => Area::Patch(patch(world, machine)?),
            Scope::Among(list) => {
                let Value::List(list) = list(world, machine)?.into_value(world) else { return None };
                members.fill(|slots| world.search_list(self.set, &list, skipped, slots).ok())?;
                return Some(members);
            }
            Scope::Near(centre, radius) => {
                let radius = self.visit(world, machine, |_, machine| radius.get(world, machine))?;
                if centre.is_none() {
                    machine.turn.pool.put_back(members);
                    return Some(self.circle(radius, world, machine));
                }
                Area::Circle {
                    centre: self.centre(centre, world, machine)?,
                    radius: members.radius.change_to(radius),
                }
            }
            Scope::Nearest(centre) => {
                Area::Nearest { centre: self.centre(centre, world, machine)?, count: 1 }
            }
            Scope::Closest(centre) => Area::Closest(self.centre(centre, world, machine)?),
        };
        members.fill(|slots| {
            if !world.search_in_any_order(self.set, area, skipped, slots) && self.needs_order {
                slots.sort_unstable();
            }
        });
        Some(members)
    }

    fn centre(&self, centre: &Option<Pair>, world: &World, machine: &mut Machine) -> Option<Point> {
        let Some(centre) = centre else { return Some(world.point(machine.turn.agent())) };
        let point = world.topology.wrap(self.visit(world, machine, |_, machine| centre.get(world, machine))?);
        // From farther away, a distance may be too large to be a number.
        point.iter().all(|coordinate| coordinate.abs() <= FARTHEST).then_some(point)
    }
}

impl Builder<'_> {
    pub fn search(&mut self, query: &Query, site: u32) -> Search {
        let name = query.name;
        let inputs = &query.place_inputs;
        let mut centre =
            |centre: &Centre| if let Centre::Point(point) = centre { Some(self.pair(point)) } else { None };
        let scope = match (name.place, &query.plan) {
            (_, Plan::Near { centre: point, radius }) => Scope::Near(centre(point), self.number(radius)),
            (_, Plan::Nearest { filter: NearestFilter::SameForAll, .. }) => Scope::Everywhere,
            (_, Plan::Nearest { centre: point, .. }) if name.verb == Verb::MinOne => {
                Scope::Closest(centre(point))
            }
            (_, Plan::Nearest { centre: point, .. }) => Scope::Nearest(centre(point)),
            (Place::Anywhere, _) => Scope::Everywhere,
            (Place::Within, _) => Scope::Within(self.number(&inputs[0])),
            (Place::On, _) => Scope::On(self.patch(&inputs[0])),
            (Place::Among, _) => Scope::Among(self.datum(&inputs[0])),
            (place, _) => Scope::Placed(place, self.pair(inputs)),
        };
        let is_not_asker = matches!(query.plan, Plan::Nearest { filter: NearestFilter::NotAsker, .. });
        let test = query.test.as_ref().map(|test| self.test(test, query.member_kind()));
        Search {
            set: name.set,
            scope,
            test,
            skips: (name.leaves_out_caller() || is_not_asker) && self.kind == query.member_kind(),
            needs_order: name.verb != Verb::Count,
            uses_asker: query.uses_asker,
            draws: query.draws,
            site,
        }
    }
}
