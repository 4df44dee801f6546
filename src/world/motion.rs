//! Moving and turning turtles, one at a time or as columns. Both ways give the same bits.

use super::topology::{ahead, along};
use super::variables::{COLOR, PEN_DOWN};
use super::{EVERY_BREED, NONE, Point, Variable, World, color};
use crate::maths::{HEADINGS, PIECE, in_pieces, turn_between, update, wide};
use crate::scene::Rgb;
use crate::value::{Column, Numbers, Selection, Value};

/// Turtles moved at a time, so that they stay in the cache.
const CHUNK: usize = 512;

impl World {
    pub fn color_of(&self, slot: u32) -> Rgb {
        color::rgb(self.number(Variable::Turtle(COLOR), slot).unwrap_or_default())
    }

    #[inline(always)]
    pub(super) fn is_pen_down(&self, slot: u32) -> bool {
        match &self.turtles.columns[usize::from(PEN_DOWN)] {
            Column::One(Value::Bool(down)) => *down,
            pens => {
                std::hint::cold_path();
                pens.truth(slot as usize) == Some(true)
            }
        }
    }

    pub fn is_any_pen_down(&self, slots: Selection) -> bool {
        !matches!(self.turtles.columns[usize::from(PEN_DOWN)], Column::One(Value::Bool(false)))
            && slots.iter().any(|slot| self.is_pen_down(slot))
    }

    #[inline(always)]
    pub fn face(&mut self, slot: u32, heading: f64) {
        self.turtles.headings[slot as usize] = HEADINGS.wrap_seldom(heading);
        self.turtles.turned_one(slot);
    }

    /// Turns the shorter way toward a heading, by at most so many degrees.
    pub fn turn_to(&mut self, slot: u32, goal: f64, most: f64) {
        let (heading, most) = (self.turtles.headings[slot as usize], most.max(0.0));
        let turn = turn_between(goal, heading);
        self.face(slot, if turn.abs() <= most { goal } else { heading + most.copysign(turn) });
    }

    /// Turns each turtle right by its angle times `sign`.
    pub fn turn_all(&mut self, slots: Selection, angles: Numbers, sign: f64) {
        let turn = |headings: &mut [f64]| {
            in_pieces(headings, PIECE, |first, headings| {
                match angles {
                    Numbers::Same(angle) => headings.iter_mut().for_each(|heading| *heading += sign * angle),
                    Numbers::Each(angles) => {
                        update(headings, &angles[first..], move |heading, angle| *heading += sign * angle)
                    }
                }
                HEADINGS.wrap_all(headings);
            })
        };
        if let Selection::Run(start, end) = slots {
            turn(&mut self.turtles.headings[start as usize..end as usize]);
        } else {
            let mut headings = slots.gather(&self.turtles.headings);
            turn(&mut headings);
            slots.scatter(&headings, &mut self.turtles.headings);
        }
        self.turtles.turned(slots);
    }

    #[inline(always)]
    pub(super) fn arrive(&mut self, slot: u32, [x, y]: Point) {
        self.turtles.xs[slot as usize] = x;
        self.turtles.ys[slot as usize] = y;
        self.turtles.moved_one(slot);
    }

    /// Sends a turtle to a point. Its pen takes the shortest way there.
    #[inline]
    pub fn place(&mut self, slot: u32, to: Point) {
        self.place_inside(slot, self.topology.confine(to));
    }

    /// The same, for a point that is known to be in the world.
    #[inline(always)]
    pub fn place_inside(&mut self, slot: u32, to: Point) {
        if self.is_pen_down(slot) { self.draw_to(slot, to) } else { self.arrive(slot, to) }
    }

    #[inline(never)]
    fn draw_to(&mut self, slot: u32, to: Point) {
        self.trace_level(slot, self.topology.offset(self.turtles.point(slot), to), to);
        self.arrive(slot, to);
    }

    /// Whether no turtle but this one is on a patch.
    #[inline]
    pub fn is_free_for(&self, slot: u32, patch: u32) -> bool {
        let is_there = self.topology.patch_at(self.turtles.point(slot)) == Some(patch);
        self.count_on(patch, EVERY_BREED) == usize::from(is_there)
    }

    /// Sends a turtle to the centre of a patch, unless that is taken or [`NONE`].
    #[inline]
    pub fn leap_to(&mut self, slot: u32, patch: u32) {
        if patch != NONE && self.is_free_for(slot, patch) {
            self.place_inside(slot, self.topology.centre(patch));
        }
    }

    #[inline]
    pub fn forward(&mut self, slot: u32, distance: f64) {
        if self.topology.has_air() {
            return self.fly(slot, distance);
        }
        let (from, direction) = (self.turtles.point(slot), self.turtles.direction(slot));
        let distance = if self.topology.has_box() {
            self.topology.free_distance(from, direction, distance)
        } else {
            distance
        };
        let to = self.topology.confine(along(from, direction, distance));
        if self.is_pen_down(slot) {
            self.trace_level(slot, along([0.0; 2], direction, distance), to);
        }
        self.arrive(slot, to);
    }

    pub fn place_all(&mut self, slots: Selection, mut xs: Vec<f64>, mut ys: Vec<f64>) {
        if self.is_any_pen_down(slots) {
            return slots.iter().enumerate().for_each(|(row, slot)| self.place(slot, [xs[row], ys[row]]));
        }
        self.topology.x.confine_all(&mut xs);
        self.topology.y.confine_all(&mut ys);
        slots.scatter(&xs, &mut self.turtles.xs);
        slots.scatter(&ys, &mut self.turtles.ys);
        self.turtles.moved(slots);
    }

    /// Moves each turtle forward by its distance times `sign`.
    pub fn forward_all(&mut self, slots: Selection, distances: Numbers, sign: f64) {
        if self.is_any_pen_down(slots) || self.topology.has_box() {
            return slots
                .iter()
                .enumerate()
                .for_each(|(row, slot)| self.forward(slot, sign * distances.get(row)));
        } else if self.topology.has_air() {
            return self.fly_all(slots, distances, sign);
        }
        let topology = self.topology;
        let turtles = &mut self.turtles;
        let advance = |xs: &mut [f64], ys: &mut [f64], headings: &[f64]| {
            let mut chunks: Vec<_> = xs.chunks_mut(CHUNK).zip(ys.chunks_mut(CHUNK)).collect();
            in_pieces(&mut chunks, PIECE / CHUNK, |first, chunks| {
                for ((xs, ys), start) in chunks.iter_mut().zip((first * CHUNK..).step_by(CHUNK)) {
                    let rows = Selection::Run(start as u32, (start + xs.len()) as u32);
                    let distances = distances.part(rows).unwrap_or(distances).spread(xs.len());
                    step_all(xs, ys, &headings[start..], &distances, sign);
                    topology.x.confine_all(xs);
                    topology.y.confine_all(ys);
                }
            });
        };
        if let Selection::Run(start, end) = slots {
            let run = start as usize..end as usize;
            advance(&mut turtles.xs[run.clone()], &mut turtles.ys[run.clone()], &turtles.headings[run]);
        } else {
            let (mut xs, mut ys) = (slots.gather(&turtles.xs), slots.gather(&turtles.ys));
            advance(&mut xs, &mut ys, &slots.gather(&turtles.headings));
            slots.scatter(&xs, &mut turtles.xs);
            slots.scatter(&ys, &mut turtles.ys);
        }
        turtles.moved(slots);
    }
}

fn step_all(xs: &mut [f64], ys: &mut [f64], headings: &[f64], distances: &[f64], sign: f64) {
    wide(
        #[inline(always)]
        move || {
            for (((x, y), &heading), &distance) in xs.iter_mut().zip(ys).zip(headings).zip(distances) {
                [*x, *y] = ahead([*x, *y], heading, sign * distance);
            }
        },
    );
}
