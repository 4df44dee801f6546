//! Where each asker looks, and who is there.

use super::{Asking, Batch, everyone};
use crate::limits::FARTHEST;
use crate::maths::{bearing, turn_between};
use crate::program::{Centre, Plan};
use crate::value::{Column, Ids, Numbers, Selection};
use crate::walk::columns::Columns;
use crate::walk::{Flow, Walker};
use crate::words::families::{Place, Set};
use crate::world::{Agent, Kind, NONE, Point, World, square_limit};
use std::ops::Range;

/// A batch ends with the asker that takes it past this many pairs, so that its columns stay in the cache.
pub const PAIRS: usize = 1900;

pub enum Region {
    Everywhere(Ids),
    /// For each asker, a patch or [`NONE`].
    Patch(Vec<u32>),
    Circle(Circle),
}

pub struct Circle {
    /// Wrapped. None for the askers' own places.
    pub centres: Option<Vec<Point>>,
    pub radii: Column,
    pub angles: Option<Column>,
}

fn numbers(column: &Column) -> Numbers<'_> {
    column.numbers().unwrap_or(Numbers::Same(0.0))
}

impl Walker<'_> {
    pub(super) fn region(&mut self, asking: &Asking) -> Flow<Region> {
        let Asking { query, frame, rows, slots, .. } = *asking;
        let word = query.name.place.affix().spelling;
        let mut inputs = query
            .place_inputs
            .iter()
            .map(|input| self.numbers(word, input, frame, rows))
            .collect::<Flow<Columns>>()?;
        let world = self.world();
        let patches = |find: &dyn Fn(Agent, f64, f64) -> u32| {
            let [a, b] = [0, 1].map(|input| inputs.get(input).map_or(Numbers::Same(0.0), numbers));
            Region::Patch(
                slots
                    .iter()
                    .enumerate()
                    .map(|(place, slot)| find(Agent { kind: frame.kind, slot }, a.get(place), b.get(place)))
                    .collect(),
            )
        };
        Ok(match query.name.place {
            Place::Here => patches(&|agent, _, _| world.patch_under(agent)),
            Place::At => patches(&|agent, dx, dy| world.patch_at(agent, [dx, dy])),
            Place::Towards => patches(&|agent, angle, distance| world.patch_towards(agent, angle, distance)),
            Place::Within | Place::Cone => {
                let angles = (inputs.len() == 2).then(|| inputs.remove(1));
                Region::Circle(Circle { centres: None, radii: inputs.remove(0), angles })
            }
            Place::Anywhere => self
                .spelled_circle(asking)
                .map_or_else(|| Region::Everywhere(everyone(self.world(), query.name.set)), Region::Circle),
        })
    }

    /// The circle that a test begins with. If working it out fails, a scan will find whether that matters.
    fn spelled_circle(&mut self, asking: &Asking) -> Option<Circle> {
        let (Plan::Near { centre, radius }, true) = (&asking.query.plan, self.world().indexed) else {
            return None;
        };
        let frame = self.askers_frame(asking);
        let radii = self.numbers("", radius, &frame, frame.rows()).ok()?;
        Some(Circle { centres: self.centres(centre, &frame)?, radii, angles: None })
    }

    /// A frame for working out, once for each asker, the parts of a block that do not depend on the member.
    pub(super) fn askers_frame(&self, asking: &Asking) -> crate::walk::Frame {
        self.block_frame(asking, 0..asking.rows.len(), asking.frame.kind, asking.slots.to_ids(), None)
    }

    /// The wrapped centre for each row of an askers' frame, or the inner none if each is the asker's own place.
    pub(super) fn centres(
        &mut self,
        centre: &Centre,
        frame: &crate::walk::Frame,
    ) -> Option<Option<Vec<Point>>> {
        let Centre::Point(point) = centre else { return Some(None) };
        let (xs, ys) = (
            self.numbers("", &point[0], frame, frame.rows()).ok()?,
            self.numbers("", &point[1], frame, frame.rows()).ok()?,
        );
        let (world, xs, ys) =
            (self.world(), numbers(&xs).spread(frame.len()), numbers(&ys).spread(frame.len()));
        let is_own = |axis, given: &[f64]| {
            world
                .coordinates(frame.kind, frame.agents.all(), axis)
                .iter()
                .zip(given)
                .fold(true, |all, (a, b)| all & (a == b))
        };
        if is_own(0, &xs) && is_own(1, &ys) {
            return Some(None);
        }
        let points: Vec<_> = xs.iter().zip(&*ys).map(|(&x, &y)| world.topology.wrap([x, y])).collect();
        points.as_flattened().iter().all(|coordinate| coordinate.abs() <= FARTHEST).then_some(Some(points))
    }
}

impl Region {
    /// The members of the first of these askers, and of as many more as fit.
    pub(super) fn batch(&self, world: &World, asking: &Asking, places: Range<usize>) -> Batch {
        let (set, first) = (asking.query.name.set, places.start);
        match self {
            Region::Everywhere(all)
                if asking.skipped(first) == NONE && (places.len() == 1 || all.len() >= PAIRS) =>
            {
                Batch::of_one(first, all.clone())
            }
            Region::Everywhere(all) => fill(places, |place, found| {
                let skipped = asking.skipped(place);
                found.extend(all.all().iter().filter(|&slot| slot != skipped));
            }),
            Region::Patch(patches) => fill(places, |place, found| match set {
                Set::Turtles(breed) => found.extend(
                    world.turtles_on(patches[place], breed).filter(|&slot| slot != asking.skipped(place)),
                ),
                Set::Patches => found.extend(Some(patches[place]).filter(|&patch| patch != NONE)),
            }),
            Region::Circle(circle) => circle.batch(world, asking, places),
        }
    }
}

fn fill(places: Range<usize>, mut find: impl FnMut(usize, &mut Vec<u32>)) -> Batch {
    let (first, mut ends) = (places.start, Vec::with_capacity(places.len()));
    let mut members = Vec::with_capacity((32 * places.len()).min(PAIRS + 256));
    for place in places {
        find(place, &mut members);
        ends.push(members.len() as u32);
        if members.len() >= PAIRS {
            break;
        }
    }
    Batch { first, ends, members: Ids::List(members) }
}

impl Circle {
    #[inline(always)]
    fn centre(&self, world: &World, asking: &Asking, place: usize) -> Point {
        let own = || world.point(Agent { kind: asking.frame.kind, slot: asking.slots.get(place) });
        self.centres.as_ref().map_or_else(own, |centres| centres[place])
    }

    pub(super) fn batch(&self, world: &World, asking: &Asking, places: Range<usize>) -> Batch {
        let (topology, radii, kind) = (&world.topology, numbers(&self.radii), asking.query.member_kind());
        let mut last = (f64::NAN, 0.0);
        fill(places, |place, found| {
            let (centre, start) = (self.centre(world, asking, place), found.len());
            let (radius, skipped) = (radii.get(place), asking.skipped(place));
            if radius != last.0 {
                last = (radius, square_limit(radius));
            }
            match asking.query.name.set {
                Set::Turtles(breed) if world.indexed => {
                    world.turtles.index(breed).within(centre, last.1, skipped, found)
                }
                Set::Turtles(breed) => {
                    let is_near = |slot: u32| {
                        world.turtles.is_of(slot, breed)
                            && topology.square(centre, world.turtles.point(slot)).sqrt() <= radius
                    };
                    found.extend(
                        Selection::first_n(world.turtles.slots())
                            .iter()
                            .filter(|&slot| slot != skipped && is_near(slot)),
                    );
                }
                Set::Patches => topology.patches_within(centre, radius, found),
            }
            if self.angles.is_some() || (kind == Kind::Patch && skipped != NONE) {
                found
                    .extract_if(start.., |slot| {
                        *slot == skipped || !self.is_in_cone(world, asking, place, *slot)
                    })
                    .count();
            }
        })
    }

    /// Without angles, all are.
    #[inline]
    pub(super) fn is_in_cone(&self, world: &World, asking: &Asking, place: usize, member: u32) -> bool {
        let Some(angles) = &self.angles else { return true };
        let (asker, member) = (
            Agent { kind: asking.frame.kind, slot: asking.slots.get(place) },
            Agent { kind: asking.query.member_kind(), slot: member },
        );
        let [x, y] = world.topology.offset(world.point(asker), world.point(member));
        (x == 0.0 && y == 0.0)
            || turn_between(bearing(x, y), world.heading(asker)).abs() <= numbers(angles).get(place) / 2.0
    }
}
