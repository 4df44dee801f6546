//! Moving and turning in three dimensions. A flat world is air of height 0, in which `zcor` and `pitch` stay 0.

// Only a closure can be marked for inlining into vector code where it is passed.
#![allow(clippy::redundant_closure)]

use super::{Agent, Kind, Location, World};
use crate::maths::{self, array_of, bearing, cross, dot, sin_cos};
use crate::value::{Numbers, Selection, SmallVector};

const STRAIGHT_UP: f64 = 90.0;

/// So many directions at once are worth a table of all.
const MANY: usize = 256;

/// The step of length 1 along a heading and a pitch.
#[inline(always)]
pub fn direction_of(heading: f64, pitch: f64) -> Location {
    let ((right, ahead), (up, level)) = (sin_cos(heading), sin_cos(pitch));
    [right * level, ahead * level, up]
}

/// A way at a scale where products of its parts neither overflow nor vanish.
#[inline(always)]
fn tamed(way: Location) -> Location {
    let square = dot(way, way);
    let scale = if square > 1e100 {
        1e-200
    } else if square < 1e-100 {
        1e200
    } else {
        1.0
    };
    array_of(|axis| way[axis] * scale)
}

/// The heading along a way, or NaN if that is straight up or down.
#[inline(always)]
fn heading_along(x: f64, y: f64) -> f64 {
    let heading = bearing(x, y);
    if (x == 0.0) & (y == 0.0) { f64::NAN } else { heading }
}

/// The pitch along a way, or NaN for no way.
#[inline(always)]
fn pitch_along(way: Location) -> f64 {
    let [x, y, z] = tamed(way);
    let level = (x * x + y * y).sqrt();
    let pitch = bearing(z.abs(), level).copysign(z);
    if (level == 0.0) & (z == 0.0) { f64::NAN } else { pitch }
}

fn unit(way: Location) -> Option<Location> {
    let way = tamed(way);
    let length = dot(way, way).sqrt();
    (length > 0.0).then(|| array_of(|axis| way[axis] / length))
}

/// Stores the angles that are not NaN.
fn store_angles(slots: Selection, angles: &[f64], stored: &mut [f64]) {
    let kept =
        maths::zip_columns(angles, &slots.view(stored), |new: f64, old| if new.is_nan() { old } else { new });
    slots.scatter(&kept, stored);
}

impl World {
    /// The height of the air, unless the world is flat.
    #[inline(always)]
    pub fn height(&self) -> Option<f64> {
        self.topology.height()
    }

    /// A turtle's `zcor`.
    #[inline(always)]
    pub fn z(&self, slot: u32) -> f64 {
        self.turtles.zs.get(slot as usize).copied().unwrap_or_default()
    }

    /// A turtle's `pitch`, in degrees above the horizon.
    #[inline(always)]
    pub fn pitch(&self, slot: u32) -> f64 {
        self.turtles.pitches.get(slot as usize).copied().unwrap_or_default()
    }

    /// All agents but turtles are on the ground.
    #[inline(always)]
    pub fn location(&self, agent: Agent) -> Location {
        let [x, y] = self.point(agent);
        [x, y, if agent.kind == Kind::Turtle { self.z(agent.slot) } else { 0.0 }]
    }

    /// The step of length 1 along which a turtle faces.
    #[inline(always)]
    pub fn direction(&self, slot: u32) -> Location {
        if self.topology.has_air() {
            return self.turtles.air_direction(slot);
        }
        let [x, y] = self.turtles.direction(slot);
        [x, y, 0.0]
    }

    /// The same for some turtles, as vectors.
    pub fn directions(&self, slots: Selection) -> Vec<SmallVector> {
        // The same turtles come again and again among the neighbours of a crowd.
        if slots.len() < MANY {
            slots
                .iter()
                .map(|slot| SmallVector::with_len(self.topology.dimensions(), self.direction(slot)))
                .collect()
        } else if self.topology.has_air() {
            slots.gather(self.turtles.air_directions())
        } else {
            let [xs, ys] = self.turtles.directions();
            maths::zip_columns(&slots.view(xs), &slots.view(ys), |x, y| [x, y].into())
        }
    }

    pub fn set_pitch(&mut self, slot: u32, pitch: f64) {
        if let Some(stored) = self.turtles.pitches.get_mut(slot as usize) {
            *stored = pitch.clamp(-STRAIGHT_UP, STRAIGHT_UP);
            self.turtles.turned_one(slot);
        }
    }

    pub(super) fn set_all_pitch(&mut self, slots: Selection, pitches: Numbers) {
        if self.topology.has_air() {
            let held =
                maths::map(&pitches.spread(slots.len()), |pitch| pitch.clamp(-STRAIGHT_UP, STRAIGHT_UP));
            slots.scatter(&held, &mut self.turtles.pitches);
            self.turtles.turned(slots);
        }
    }

    /// Has a turtle face along a way. What the way leaves open stays as it is.
    #[inline]
    pub fn aim(&mut self, slot: u32, way @ [x, y, _]: Location) {
        let keep = |stored: &mut f64, angle: f64| *stored = if angle.is_nan() { *stored } else { angle };
        keep(&mut self.turtles.headings[slot as usize], heading_along(x, y));
        if let Some(pitch) = self.turtles.pitches.get_mut(slot as usize) {
            keep(pitch, pitch_along(way));
        }
        self.turtles.turned_one(slot);
    }

    pub fn aim_all(&mut self, slots: Selection, [xs, ys, zs]: [Numbers; 3]) {
        let headings = maths::zip(
            slots.len(),
            xs,
            ys,
            #[inline(always)]
            |x, y| heading_along(x, y),
        );
        store_angles(slots, &headings, &mut self.turtles.headings);
        if self.topology.has_air() {
            let points = maths::zip(slots.len(), xs, ys, |x, y| [x, y]);
            let pitches = maths::zip_columns(
                &points,
                &zs.spread(slots.len()),
                #[inline(always)]
                |[x, y]: [f64; 2], z| pitch_along([x, y, z]),
            );
            store_angles(slots, &pitches, &mut self.turtles.pitches);
        }
        self.turtles.turned(slots);
    }

    /// Turns a turtle the shorter way toward a way, by at most so many degrees. From straight ahead to straight behind it turns right.
    pub fn turn_toward(&mut self, slot: u32, way: Location, most: f64) {
        let Some(goal) = unit(way).filter(|_| most > 0.0) else { return };
        if !self.topology.has_air() {
            return self.turn_to(slot, bearing(way[0], way[1]), most);
        }
        let direction = self.direction(slot);
        let pivot = cross(direction, goal);
        let sine = dot(pivot, pivot).sqrt();
        if bearing(sine, dot(direction, goal)) <= most {
            return self.aim(slot, way);
        }
        // Below this, the pivot is only what rounding has left.
        let aside = unit(cross(pivot, direction)).filter(|_| sine > 1e-14);
        let aside = aside.unwrap_or_else(|| direction_of(self.turtles.headings[slot as usize] + 90.0, 0.0));
        let (across, along) = sin_cos(most);
        self.aim(slot, array_of(|axis| along * direction[axis] + across * aside[axis]));
    }

    pub fn set_z(&mut self, slot: u32, z: f64) {
        if self.topology.has_air() {
            let [x, y] = self.turtles.point(slot);
            self.place_in_air(slot, [x, y, z]);
        }
    }

    pub(super) fn set_all_z(&mut self, slots: Selection, zs: Numbers) {
        if self.is_any_pen_down(slots) {
            slots.iter().enumerate().for_each(|(row, slot)| self.set_z(slot, zs.get(row)));
        } else if self.topology.has_air() {
            let mut zs = zs.to_vec(slots.len());
            self.topology.z.confine_all(&mut zs);
            slots.scatter(&zs, &mut self.turtles.zs);
            self.turtles.moved(slots);
        }
    }

    #[inline(always)]
    fn confine(&self, [x, y, z]: Location) -> Location {
        let [x, y] = self.topology.confine([x, y]);
        [x, y, self.topology.z.confine(z)]
    }

    /// Sends a turtle to a location. Its pen takes the shortest way there.
    pub fn place_in_air(&mut self, slot: u32, to: Location) {
        let to = self.confine(to);
        self.travel(slot, self.topology.air_offset(self.turtles.location(slot), to), to);
    }

    /// Moves a turtle along a way, which its pen follows.
    #[inline]
    pub fn move_by(&mut self, slot: u32, way: Location) {
        let from = self.turtles.location(slot);
        self.travel(slot, way, self.confine([from[0] + way[0], from[1] + way[1], from[2] + way[2]]));
    }

    /// Every move that can change a single turtle's height ends here.
    #[inline(always)]
    fn travel(&mut self, slot: u32, way: Location, [x, y, z]: Location) {
        if self.is_pen_down(slot) {
            self.trace(slot, way, [x, y, z]);
        }
        if let Some(stored) = self.turtles.zs.get_mut(slot as usize) {
            *stored = z;
        }
        self.arrive(slot, [x, y]);
    }

    /// Moves each turtle along its way.
    pub fn move_all_by(&mut self, slots: Selection, ways: [Numbers; 3]) {
        if self.is_any_pen_down(slots) {
            let way = |row| ways.map(|part| part.get(row));
            return slots.iter().enumerate().for_each(|(row, slot)| self.move_by(slot, way(row)));
        }
        let (topology, turtles) = (&self.topology, &mut self.turtles);
        let columns = [&mut turtles.xs, &mut turtles.ys, &mut turtles.zs];
        for ((stored, axis), ways) in
            columns.into_iter().zip(topology.axes()).zip(ways).take(topology.dimensions())
        {
            let mut moved =
                maths::zip(slots.len(), Numbers::Each(&slots.view(stored)), ways, |from, way| from + way);
            axis.confine_all(&mut moved);
            slots.scatter(&moved, stored);
        }
        turtles.moved(slots);
    }

    /// `fd` in the air.
    #[inline(never)]
    pub(super) fn fly(&mut self, slot: u32, distance: f64) {
        let direction @ [x, y, _] = self.direction(slot);
        let distance = self.topology.free_distance(self.turtles.point(slot), [x, y], distance);
        self.move_by(slot, array_of(|axis| distance * direction[axis]));
    }

    /// The same for each turtle and its distance times `sign`, in a world that has no box.
    pub(super) fn fly_all(&mut self, slots: Selection, distances: Numbers, sign: f64) {
        let [headings, pitches] = [&self.turtles.headings, &self.turtles.pitches].map(|all| slots.view(all));
        let directions = maths::zip_columns(
            &headings,
            &pitches,
            #[inline(always)]
            |heading, pitch| direction_of(heading, pitch),
        );
        let ways = [0, 1, 2].map(|axis| {
            let parts = maths::map_refs(&directions, |direction| direction[axis]);
            maths::zip(parts.len(), distances, Numbers::Each(&parts), |distance, part| sign * distance * part)
        });
        self.move_all_by(slots, ways.each_ref().map(|way| Numbers::Each(way)));
    }
}
