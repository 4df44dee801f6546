//! Who is in a part of the world.
//!
//! [`Area::holds`] is the definition: without the index, a search puts that question to every agent. The
//! rest of this file gives the same members sooner.

use super::index::SQUARE_ROOM;
use super::{Agent, Breed, Kind, Location, NONE, ON_GROUND, Point, Radius, Set, Volume, World};
use crate::maths::{bearing, round, sin_cos, turn_between};
use crate::value::{Ids, List, NOBODY, Value};

/// A list of fewer patches than this is as quick to read again as to remember.
const FEWEST_KEPT: usize = 10;

impl Set {
    /// Where an asker with some viewpoint looks for these from. Only turtles are sought through the air.
    #[inline(always)]
    pub fn seen_from(self, [x, y, z]: Location) -> Location {
        [x, y, if matches!(self, Set::Turtles(_)) { z } else { ON_GROUND }]
    }
}

/// Its points are wrapped.
#[derive(Clone, Copy)]
pub enum Area {
    Everywhere,
    /// A patch, or [`NONE`].
    Patch(u32),
    Circle {
        centre: Point,
        radius: Radius,
    },
    /// `angle` is its whole width.
    Cone {
        centre: Point,
        radius: Radius,
        heading: f64,
        angle: f64,
    },
    Around {
        centre: Point,
        steps: u32,
    },
    Beside(Point),
    /// So many of the nearest. A tie goes to the lowest slot.
    Nearest {
        centre: Point,
        count: usize,
    },
    /// All that are as near as the nearest.
    Closest(Point),
    /// Only turtles are sought in these.
    Air(Volume),
}

impl Area {
    /// These three lie on the ground if their centre does, and otherwise in the air.
    #[inline(always)]
    pub fn within(centre @ [x, y, z]: Location, radius: Radius) -> Area {
        if z.is_nan() {
            Area::Circle { centre: [x, y], radius }
        } else {
            Area::Air(Volume::Ball { centre, radius })
        }
    }

    #[inline(always)]
    pub fn nearest(centre @ [x, y, z]: Location, count: usize) -> Area {
        if z.is_nan() {
            Area::Nearest { centre: [x, y], count }
        } else {
            Area::Air(Volume::Nearest { centre, count })
        }
    }

    #[inline(always)]
    pub fn closest(centre @ [x, y, z]: Location) -> Area {
        if z.is_nan() { Area::Closest([x, y]) } else { Area::Air(Volume::Closest(centre)) }
    }

    /// Whether an agent is in the area. For the nearest, every agent is in the running.
    #[inline]
    pub fn holds(self, world: &World, agent: Agent) -> bool {
        let point = world.point(agent);
        let topology = &world.topology;
        let steps_from = |centre: Point| {
            let [x, y] = topology.offset(centre.map(round), point.map(round)).map(f64::abs);
            topology.patch_at(point).map(|_| [x, y])
        };
        match self {
            Area::Everywhere | Area::Nearest { .. } | Area::Closest(_) => true,
            Area::Air(volume) => volume.holds(topology, world.location(agent)),
            Area::Patch(patch) => topology.patch_at(point) == Some(patch),
            Area::Circle { centre, radius } => topology.square(centre, point).sqrt() <= radius.length,
            Area::Cone { centre, radius, heading, angle } => {
                let [x, y] = topology.offset(centre, point);
                let is_ahead =
                    (x == 0.0 && y == 0.0) || turn_between(bearing(x, y), heading).abs() <= angle / 2.0;
                is_ahead && (x * x + y * y).sqrt() <= radius.length
            }
            Area::Around { centre, steps } => {
                steps_from(centre).is_some_and(|[x, y]| (1.0..=steps.into()).contains(&x.max(y)))
            }
            Area::Beside(centre) => steps_from(centre).is_some_and(|[x, y]| x + y == 1.0),
        }
    }

    /// The same for a cone and an agent within its radius, at an offset on the ground. Only those near the cone's edges
    /// need a bearing.
    #[inline(always)]
    pub fn sees(self, world: &World) -> impl Fn(Agent, Point) -> bool {
        let ((across, up), cosine) = match self {
            Area::Cone { heading, angle: angle @ 0.0.., .. } => {
                (sin_cos(heading), sin_cos(angle.min(360.0) / 2.0).1)
            }
            _ => ((0.0, 0.0), f64::NAN),
        };
        move |agent, [x, y]| {
            let distance = (x * x + y * y).sqrt();
            let lead = x * across + y * up - cosine * distance;
            if lead.abs() > 1e-9 * distance + 1e-100 { lead > 0.0 } else { self.holds(world, agent) }
        }
    }
}

impl World {
    pub fn everyone(&self, set: Set) -> Ids {
        match set {
            Set::Turtles(breed) => self.turtles.members(breed),
            Set::Patches => Ids::Run(0, self.topology.patch_count() as u32),
            Set::Links(kind) => self.links.members(kind),
        }
    }

    #[inline]
    pub fn count(&self, set: Set) -> usize {
        match set {
            Set::Turtles(breed) => self.turtles.count(breed),
            Set::Patches => self.topology.patch_count(),
            Set::Links(kind) => self.links.count(kind),
        }
    }

    /// Adds, in order, the slots of a set that are in an area, but for `skipped`.
    #[inline]
    pub fn search(&self, set: Set, area: Area, skipped: u32, found: &mut Vec<u32>) {
        let start = found.len();
        if !self.search_in_any_order(set, area, skipped, found) {
            found[start..].sort_unstable();
        }
    }

    /// The same, and tells whether they happen to be in order.
    #[inline(always)]
    pub fn search_in_any_order(&self, set: Set, area: Area, skipped: u32, found: &mut Vec<u32>) -> bool {
        match set {
            // Links are sought in no other area than everywhere.
            Set::Links(kind) => self.search_links(kind, skipped, found),
            _ if !self.shortcuts.index => self.scan(set, area, skipped, found),
            Set::Turtles(breed) => return self.search_turtles(breed, area, skipped, found),
            Set::Patches => self.search_patches(area, skipped, found),
        }
        true
    }

    fn scan(&self, set: Set, area: Area, skipped: u32, found: &mut Vec<u32>) {
        let start = found.len();
        let agent = |slot| Agent { kind: set.kind(), slot };
        found.extend(
            self.everyone(set).all().iter().filter(|&slot| slot != skipped && area.holds(self, agent(slot))),
        );
        let (centre, count) = match area {
            Area::Nearest { centre: [x, y], count } => ([x, y, ON_GROUND], Some(count)),
            Area::Closest([x, y]) => ([x, y, ON_GROUND], None),
            Area::Air(Volume::Nearest { centre, count }) => (centre, Some(count)),
            Area::Air(Volume::Closest(centre)) => (centre, None),
            _ => return,
        };
        let distance = |slot| self.distance(centre, self.viewpoint(agent(slot)));
        let mut ranked: Vec<(f64, u32)> = found.drain(start..).map(|slot| (distance(slot), slot)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count = count.unwrap_or_else(|| ranked.partition_point(|each| each.0 == ranked[0].0));
        found.extend(ranked.iter().take(count).map(|each| each.1));
        found[start..].sort_unstable();
    }

    #[inline(always)]
    fn search_turtles(&self, breed: Breed, area: Area, skipped: u32, found: &mut Vec<u32>) -> bool {
        let turtles = &self.turtles;
        match area {
            Area::Patch(NONE) | Area::Nearest { count: 0, .. } => {}
            Area::Patch(patch) => {
                found.extend(turtles.occupancy(breed).on(patch).filter(|&slot| slot != skipped));
                return false;
            }
            Area::Circle { centre, radius } => {
                turtles.within(breed, centre, radius, skipped, self.shortcuts.tiles, found)
            }
            Area::Cone { centre, radius, .. } => {
                let start = found.len();
                turtles.within(breed, centre, radius, skipped, self.shortcuts.tiles, found);
                self.sift(Kind::Turtle, area, NONE, start, found);
            }
            // The caller's own patch is left out, and the caller with it.
            Area::Around { centre, steps } if self.is_worth_listing(breed, steps) => {
                self.turtles_around(breed, centre, steps, found);
                return false;
            }
            Area::Beside(centre) => {
                let patches = self.topology.patches_beside(self.topology.cell(centre));
                patches.for_each(|patch| found.extend(turtles.occupancy(breed).on(patch)));
                return false;
            }
            Area::Nearest { centre, count } if count < turtles.count(breed) => {
                turtles.index(breed).nearest_several(centre, count, skipped, found);
            }
            Area::Closest(centre) => turtles.index(breed).closest(centre, skipped, found),
            Area::Air(volume) => volume.search(self, turtles.tree(breed), skipped, found),
            Area::Everywhere => {
                let start = found.len();
                turtles.list(breed, found);
                if let Ok(place) = found[start..].binary_search(&skipped) {
                    found.remove(start + place);
                }
            }
            Area::Around { .. } | Area::Nearest { .. } => {
                self.scan(Set::Turtles(breed), area, skipped, found);
            }
        }
        true
    }

    /// Whether a square has so few patches that looking on each beats looking at every turtle.
    #[inline(always)]
    fn is_worth_listing(&self, breed: Breed, steps: u32) -> bool {
        steps < 8 || u64::from(steps).pow(2) < 4 * self.turtles.count(breed) as u64
    }

    #[inline]
    fn turtles_around(&self, breed: Breed, centre: Point, steps: u32, found: &mut Vec<u32>) {
        let mut room = [0; SQUARE_ROOM];
        if let Some(len) = self.on_square(breed, centre, steps, &mut room) {
            return found.extend_from_slice(&room[..len]);
        }
        let occupancy = self.turtles.occupancy(breed);
        let patches = self.topology.patches_around(self.topology.cell(centre), steps);
        patches.for_each(|patch| found.extend(occupancy.on(patch)));
    }

    /// Puts the turtles around a point at the start of [`SQUARE_ROOM`] places, in no order, and tells how many
    /// they are. None where that is not simple.
    #[inline(always)]
    pub fn on_square(&self, breed: Breed, centre: Point, steps: u32, room: &mut [u32]) -> Option<usize> {
        let square = self.topology.square_around(centre, steps).filter(|_| self.shortcuts.index)?;
        self.turtles.occupancy(breed).on_square(square, room.first_chunk_mut()?)
    }

    fn search_patches(&self, area: Area, skipped: u32, found: &mut Vec<u32>) {
        let topology = &self.topology;
        let start = found.len();
        match area {
            Area::Patch(patch) => {
                found.extend(Some(patch).filter(|&patch| patch != NONE && patch != skipped))
            }
            Area::Circle { centre, radius } => {
                topology.patches_within(centre, radius.limit, found);
                if let Ok(place) = found[start..].binary_search(&skipped) {
                    found.remove(start + place);
                }
            }
            Area::Cone { centre, radius, .. } => {
                topology.patches_within(centre, radius.limit, found);
                self.sift(Kind::Patch, area, skipped, start, found);
            }
            Area::Around { centre, steps } => match topology.square_around(centre, steps) {
                Some(square) => found.extend(square.patches()),
                None => found.extend(topology.patches_around(topology.cell(centre), steps)),
            },
            Area::Beside(centre) => found.extend(topology.patches_beside(topology.cell(centre))),
            Area::Everywhere => {
                found.extend((0..topology.patch_count() as u32).filter(|&patch| patch != skipped))
            }
            Area::Nearest { .. } | Area::Closest(_) | Area::Air(_) => {
                self.scan(Set::Patches, area, skipped, found)
            }
        }
    }

    /// Keeps, of the slots from `start` on, those in an area but for `skipped`.
    #[inline(always)]
    fn sift(&self, kind: Kind, area: Area, skipped: u32, start: usize, found: &mut Vec<u32>) {
        let is_out = |slot: &mut u32| *slot == skipped || !area.holds(self, Agent { kind, slot: *slot });
        found.extract_if(start.., is_out).count();
    }

    /// Adds, in order and each once, the members of a set that a list names, but for `skipped`. Fails with
    /// an item that is no name of their kind.
    pub fn search_list<'a>(
        &self,
        set: Set,
        list: &'a List,
        skipped: u32,
        found: &mut Vec<u32>,
    ) -> Result<(), &'a Value> {
        if let Set::Links(kind) = set {
            return self.search_listed_links(kind, list, skipped, found);
        }
        if set != Set::Patches || list.len() < FEWEST_KEPT || !self.shortcuts.memory {
            return self.read_list(set, list, skipped, found);
        }
        let (x, y) = (&self.topology.x, &self.topology.y);
        let (grid, start) = ((self.topology.ranges(), [x.wraps(), y.wraps()]), found.len());
        if let Some(slots) = list.kept_patches(grid) {
            found.extend_from_slice(slots);
        } else {
            self.read_list(set, list, NONE, found)?;
            list.keep_patches(grid, &found[start..]);
        }
        if let Ok(place) = found[start..].binary_search(&skipped) {
            found.remove(start + place);
        }
        Ok(())
    }

    fn read_list<'a>(
        &self,
        set: Set,
        list: &'a List,
        skipped: u32,
        found: &mut Vec<u32>,
    ) -> Result<(), &'a Value> {
        let start = found.len();
        for item in list.iter() {
            let slot = match (set, item) {
                (_, Value::Number(NOBODY)) => None,
                (Set::Turtles(breed), Value::Number(who)) => {
                    self.turtles.slot_of(*who).filter(|&slot| self.turtles.is_of(slot, breed))
                }
                (Set::Patches, _) => Some(self.patch_named(item.as_pair().ok_or(item)?)),
                _ => return Err(item),
            };
            found.extend(slot.filter(|&slot| slot != skipped && slot != NONE));
        }
        if !found[start..].is_sorted_by(|a, b| a < b) {
            found[start..].sort_unstable();
            let mut last = NONE;
            found.extract_if(start.., |slot| std::mem::replace(&mut last, *slot) == *slot).count();
        }
        Ok(())
    }

    /// How many turtles of a breed are on a patch, or on [`NONE`].
    #[inline(always)]
    pub fn count_on(&self, patch: u32, breed: Breed) -> usize {
        match patch {
            NONE => 0,
            _ if self.shortcuts.index => self.turtles.occupancy(breed).count(patch),
            _ => self.turtles_on(patch, breed).len(),
        }
    }

    /// The turtles of a breed on a patch, in who order.
    pub fn turtles_on(&self, patch: u32, breed: Breed) -> Vec<u32> {
        let mut found = Vec::new();
        self.search(Set::Turtles(breed), Area::Patch(patch), NONE, &mut found);
        found
    }

    /// The turtle with the lowest who on a patch.
    #[inline]
    pub fn first_on(&self, patch: u32) -> Option<u32> {
        match patch {
            NONE => None,
            _ if self.shortcuts.index => {
                let occupancy = self.turtles.occupancy(super::EVERY_BREED);
                (occupancy.count(patch) > 0).then(|| occupancy.nth(patch, 0))
            }
            _ => self.turtles_on(patch, super::EVERY_BREED).first().copied(),
        }
    }
}
