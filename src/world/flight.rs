//! Moving and turning in three dimensions. A flat world is air of height 0, in which `zcor` and `pitch` stay 0.

use super::{Location, World};
use crate::maths::{self, sin_cos};
use crate::value::{Numbers, Selection};

const STRAIGHT_UP: f64 = 90.0;

/// The step of length 1 along a heading and a pitch.
#[inline(always)]
pub fn direction_of(heading: f64, pitch: f64) -> Location {
    let ((right, ahead), (up, level)) = (sin_cos(heading), sin_cos(pitch));
    [right * level, ahead * level, up]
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

    /// The step of length 1 along which a turtle faces.
    #[inline(always)]
    pub fn direction(&self, slot: u32) -> Location {
        if let Some(&pitch) = self.turtles.pitches.get(slot as usize) {
            return direction_of(self.turtles.headings[slot as usize], pitch);
        }
        let [x, y] = self.turtles.direction(slot);
        [x, y, 0.0]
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
        self.move_by(slot, direction.map(|part| distance * part));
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
            let parts = maths::map(&directions, |direction| direction[axis]);
            maths::zip(parts.len(), distances, Numbers::Each(&parts), |distance, part| sign * distance * part)
        });
        self.move_all_by(slots, ways.each_ref().map(|way| Numbers::Each(way)));
    }
}
