//! Where each asker looks, and who is there.

use super::Asking;
use crate::limits::FARTHEST;
use crate::program::{Centre, Plan};
use crate::value::{Column, Ids, NumberColumn, Value};
use crate::walk::group::Columns;
use crate::walk::{Evaluator, Flow, Unwind};
use crate::words::families::Place;
use crate::words::{self, Parameter};
use crate::world::{Area, Kind, Location, NONE, ON_GROUND, Radius, Set, World};

pub enum Region {
    Everywhere,
    /// A place that takes up to two numbers.
    Placed(Place, [NumberColumn; 2]),
    /// For each asker, a patch or [`NONE`].
    On(Vec<u32>),
    /// For each asker, a list.
    Among(Column),
    /// For each asker, the route to its linked turtles.
    Linked(NumberColumn),
    /// The links that have the asker at an end.
    OwnLinks,
    /// The circle that a test begins with, round points that are not the askers' own.
    Near(Vec<Location>, NumberColumn),
}

/// Wrapped viewpoints. None for the askers' own.
pub type Centres = Option<Vec<Location>>;

impl Region {
    /// Checks the inputs of the query's place.
    pub(super) fn new(world: &World, asking: &Asking, mut inputs: Columns) -> Flow<Region> {
        let place = asking.query.name.place;
        let given = |input: usize| {
            asking.group.given(world, place.affix().spelling, &asking.query.place_inputs[input])
        };
        Ok(match place {
            Place::Anywhere => Region::Everywhere,
            _ if let Some(sign) = place.direction() => {
                Region::Linked(asking.group.routes(world, asking.query, sign, inputs.remove(0))?)
            }
            Place::Here if asking.query.name.uses_own_links() => Region::OwnLinks,
            Place::On => Region::On(given(0).patches(&inputs[0])?),
            Place::Among => {
                given(0).require(words::list(""), &inputs[0])?;
                Region::Among(inputs.remove(0))
            }
            _ => {
                let mut numbers = [NumberColumn::Same(0.0), NumberColumn::Same(0.0)];
                for (input, column) in inputs.into_iter().enumerate() {
                    numbers[input] = given(input).numbers(column)?;
                }
                Region::Placed(place, numbers)
            }
        })
    }

    /// The region of one of the askers.
    pub(super) fn of(&self, asker: usize) -> Region {
        let one = |numbers: &NumberColumn| NumberColumn::Same(numbers.get(asker));
        match self {
            Region::Everywhere => Region::Everywhere,
            Region::Placed(place, numbers) => Region::Placed(*place, numbers.each_ref().map(one)),
            Region::Linked(routes) => Region::Linked(one(routes)),
            Region::OwnLinks => Region::OwnLinks,
            Region::On(patches) => Region::On(vec![patches[asker]]),
            Region::Among(lists) => Region::Among(Column::One(lists.get(asker))),
            Region::Near(centres, radii) => Region::Near(vec![centres[asker]], one(radii)),
        }
    }

    pub(super) fn is_same_for_all(&self) -> bool {
        matches!(self, Region::Everywhere | Region::Among(Column::One(_)))
    }

    /// The first asker's members in order, but for `skipped`.
    pub(super) fn members(&self, world: &World, asking: &Asking, skipped: u32) -> Flow<Ids> {
        let (set, asker) = (asking.query.name.set, asking.agent(0));
        let (mut found, mut radius) = (Vec::new(), Radius::NONE);
        match self {
            Region::Everywhere if skipped == NONE => return Ok(world.everyone(set)),
            Region::Among(lists) => listed(world, asking, &lists.get(0), skipped, &mut found)?,
            Region::Linked(routes) if let Set::Turtles(breed) = set => {
                world.search_linked(breed, asker.slot, routes.get(0), &mut found)
            }
            Region::OwnLinks if let Set::Links(kind) = set => {
                world.links.list_at(kind, asker.slot, &mut found)
            }
            _ => {
                let area = match self {
                    Region::Placed(place, [a, b]) => {
                        place.area(world, asker, set, [a.get(0), b.get(0)], &mut radius)
                    }
                    Region::On(patches) => Area::Patch(patches[0]),
                    Region::Near(centres, radii) => {
                        Area::within(set.seen_from(centres[0]), radius.change_to(radii.get(0)))
                    }
                    _ => Area::Everywhere,
                };
                world.search(set, area, skipped, &mut found)
            }
        }
        Ok(Ids::List(found))
    }
}

fn listed(world: &World, asking: &Asking, list: &Value, skipped: u32, found: &mut Vec<u32>) -> Flow {
    let set = asking.query.name.set;
    let refuse = |input: Parameter, value: &Value| {
        asking
            .group
            .given(world, Place::Among.affix().spelling, &asking.query.place_inputs[0])
            .refuse(input, 0, value)
    };
    let Value::List(items) = list else { return Err(refuse(words::list(""), list)) };
    let name = match set {
        Set::Turtles(_) => words::number(""),
        Set::Patches => words::patch(""),
        Set::Links(_) => Parameter { name: "", kind: words::Type::Link },
    };
    world.search_list(set, items, skipped, found).map_err(|item| refuse(name, item))
}

impl Evaluator<'_, '_> {
    /// A smaller region than everywhere, outside which the query's blocks show that no member matters.
    pub(super) fn spelled_region(&mut self, asking: &Asking) -> Flow<Option<Region>> {
        let query = asking.query;
        Ok(match &query.plan {
            _ if !self.world.shortcuts.index => None,
            Plan::Near { centre, radius } => {
                let frame = self.askers_frame(asking)?;
                let radii = self.numbers("", radius, frame.all())?;
                Some(match self.centres(centre, asking)? {
                    Some(centres) => Region::Near(centres, radii),
                    None => Region::Placed(Place::Within, [radii, NumberColumn::Same(0.0)]),
                })
            }
            Plan::Nearest { .. } | Plan::None => None,
        })
    }

    /// The centre for each asker.
    pub(super) fn centres(&mut self, centre: &Centre, asking: &Asking) -> Flow<Centres> {
        let world = self.world;
        let has_air = world.topology.has_air();
        if centre.is_own(asking.group.kind(), has_air) {
            return Ok(None);
        }
        let frame = self.askers_frame(asking)?;
        let [xs, ys, zs] = match centre {
            Centre::Asker => return Ok(None),
            Centre::Point(point) => [
                self.numbers("", &point[0], frame.all())?,
                self.numbers("", &point[1], frame.all())?,
                NumberColumn::Same(ON_GROUND),
            ],
            Centre::Target(target) => {
                let targets = self.column(target, frame.all())?;
                frame.all().given(world, "", target).targets(&targets)?
            }
        };
        let [xs, ys] = [&xs, &ys].map(|numbers| numbers.view().spread(frame.len()));
        let is_own = |axis, given: &[f64]| {
            let own = world.coordinates(frame.kind, frame.agents.all(), axis);
            own.iter().zip(given).fold(true, |all, (a, b)| all & (a == b))
        };
        if frame.kind != Kind::Observer && !has_air && is_own(0, &xs) && is_own(1, &ys) {
            return Ok(None);
        }
        let wrapped =
            |row: usize| [world.topology.x.wrap(xs[row]), world.topology.y.wrap(ys[row]), zs.get(row)];
        let points: Vec<_> = (0..frame.len()).map(wrapped).collect();
        // From farther away, a distance may be too large to be a number.
        let are_near = points.iter().all(|[x, y, _]| x.abs().max(y.abs()) <= FARTHEST);
        if are_near { Ok(Some(points)) } else { Err(Unwind::Declined.into()) }
    }
}
