//! Who is in a part of the air, and how far agents are from each other.
//!
//! Whatever concerns a patch goes by the point on the ground below. So a viewpoint has an altitude, which is
//! [`ON_GROUND`] for a patch and in a flat world, and the way between two viewpoints rises only if both have one.

use super::index::Tree;
use super::{Agent, Kind, Location, Radius, Set, Topology, World, square_limit};
use crate::maths::{dot, sin_cos};
use crate::value::{NumberColumn, Selection};

/// The altitude of something that has none. It is NaN, so test for it with `is_nan`.
pub const ON_GROUND: f64 = f64::NAN;

/// Rounding must not take a member off the edge of a cone, which belongs to it.
const COSINE_SLACK: f64 = 1e-14;

/// Its centre is wrapped.
#[derive(Clone, Copy)]
pub enum Volume {
    Ball {
        centre: Location,
        radius: Radius,
    },
    /// `cosine` is that of the widest angle between a member and the direction.
    Cone {
        centre: Location,
        radius: Radius,
        direction: Location,
        cosine: f64,
    },
    /// So many of the nearest. A tie goes to the lowest slot.
    Nearest {
        centre: Location,
        count: usize,
    },
    /// All that are as near as the nearest.
    Closest(Location),
}

impl Volume {
    /// What an agent sees. `angle` is the whole width.
    pub fn cone(world: &World, agent: Agent, radius: Radius, angle: f64) -> Volume {
        let direction =
            if agent.kind == Kind::Turtle { world.direction(agent.slot) } else { [0.0, 1.0, 0.0] };
        let cosine = if angle < 0.0 { 2.0 } else { sin_cos(angle.min(360.0) / 2.0).1 - COSINE_SLACK };
        Volume::Cone { centre: world.location(agent), radius, direction, cosine }
    }

    /// Whether a location is in it. For the nearest, every location is in the running.
    #[inline]
    pub fn holds(self, topology: &Topology, location: Location) -> bool {
        match self {
            Volume::Ball { centre, radius } => topology.square(centre, location).sqrt() <= radius.length,
            Volume::Cone { centre, radius, direction, cosine } => {
                let way = topology.air_offset(centre, location);
                let distance = dot(way, way).sqrt();
                (distance <= radius.length) & (dot(way, direction) >= cosine * distance)
            }
            Volume::Nearest { .. } | Volume::Closest(_) => true,
        }
    }

    /// Adds, in order, the turtles of a tree that are in it, but for `skipped`.
    #[inline(never)]
    pub fn search(self, world: &World, tree: &Tree, skipped: u32, found: &mut Vec<u32>) {
        let start = found.len();
        match self {
            Volume::Ball { centre, radius } => tree.within(centre, radius.limit, skipped, found),
            Volume::Cone { centre, radius, .. } => {
                tree.within(centre, radius.limit, skipped, found);
                found
                    .extract_if(start.., |slot| !self.holds(&world.topology, world.turtles.location(*slot)))
                    .count();
            }
            Volume::Nearest { centre, count } => {
                found.extend(tree.nearest(centre, count, skipped).iter().map(|each| each.1))
            }
            Volume::Closest(centre) => {
                if let Some(&(distance, _)) = tree.nearest(centre, 1, skipped).first() {
                    tree.within(centre, square_limit(distance), skipped, found);
                }
            }
        }
        super::index::sort_slots(&mut found[start..]);
    }
}

impl World {
    /// The height from which an agent measures distances, or [`ON_GROUND`]. The observer and links stand at the origin.
    #[inline(always)]
    pub fn altitude(&self, agent: Agent) -> f64 {
        match agent.kind {
            Kind::Turtle => self.turtles.zs.get(agent.slot as usize).copied().unwrap_or(ON_GROUND),
            Kind::Observer | Kind::Link if self.topology.has_air() => 0.0,
            _ => ON_GROUND,
        }
    }

    pub fn altitudes(&self, kind: Kind, slots: Selection) -> NumberColumn {
        match kind {
            Kind::Turtle if self.topology.has_air() => NumberColumn::Each(slots.gather(&self.turtles.zs)),
            _ => NumberColumn::Same(self.altitude(Agent { kind, slot: 0 })),
        }
    }

    /// An agent's point and its altitude.
    #[inline(always)]
    pub fn viewpoint(&self, agent: Agent) -> Location {
        let [x, y] = self.point(agent);
        [x, y, self.altitude(agent)]
    }

    /// Whether an asker of some kind finds the members of a set in three dimensions.
    #[inline(always)]
    pub fn is_in_air(&self, asker: Kind, set: Set) -> bool {
        self.topology.has_air() && asker != Kind::Patch && matches!(set, Set::Turtles(_))
    }

    /// The shortest way up from one altitude to another.
    #[inline(always)]
    pub fn rise(&self, from: f64, to: f64) -> f64 {
        let rise = self.topology.z.offset(from, to);
        if rise.is_nan() { 0.0 } else { rise }
    }

    /// The shortest way between two viewpoints.
    #[inline(always)]
    pub fn way(&self, from: Location, to: Location) -> Location {
        let [x, y] = self.topology.offset([from[0], from[1]], [to[0], to[1]]);
        [x, y, if self.topology.has_air() { self.rise(from[2], to[2]) } else { 0.0 }]
    }

    #[inline(always)]
    pub fn distance(&self, from: Location, to: Location) -> f64 {
        let way = self.way(from, to);
        dot(way, way).sqrt()
    }
}
