//! Pen lines and stamps, which stay, and marks, which last a step.

use super::{Point, Topology, Variable, World, variables::PEN_SIZE};
use crate::diagnostic::Message;
use crate::limits::{MARKS, STAMPS, STROKES, spelled};
use crate::scene::{Mark, Pen, Sprite, Stroke};
use std::{collections::VecDeque, sync::Arc};

/// Strokes are shared with scenes in batches of this many, so that a scene copies none of them.
const BATCH: usize = 4000;

/// One move draws at most this many pieces, however often it goes round the world.
const LAPS: usize = 1000;

#[derive(Clone, Default)]
pub struct Drawing {
    full: VecDeque<Arc<Vec<Stroke>>>,
    newest: Vec<Stroke>,
    /// Each holds the number of its shape, since a reload may give that another place.
    pub stamps: imbl::Vector<Sprite>,
    pub marks: Vec<Mark>,
}

impl Drawing {
    pub fn strokes(&self) -> Vec<Arc<Vec<Stroke>>> {
        let newest = (!self.newest.is_empty()).then(|| Arc::new(self.newest.clone()));
        self.full.iter().cloned().chain(newest).collect()
    }

    pub fn bytes(&self) -> usize {
        (self.full.len() * BATCH + self.newest.len()) * size_of::<Stroke>()
            + self.stamps.len() * size_of::<Sprite>()
            + size_of_val(&self.marks[..])
    }

    pub fn stamp(&mut self, stamp: Sprite) {
        if self.stamps.len() == STAMPS {
            self.stamps.pop_front();
        }
        self.stamps.push_back(stamp);
    }

    pub fn line(&mut self, from: Point, to: Point, pen: Pen) {
        if from != to {
            self.add(Stroke { from: narrow(from), to: narrow(to), pen });
        }
    }

    #[inline]
    pub(super) fn add(&mut self, stroke: Stroke) {
        if self.newest.len() == BATCH {
            self.full.push_back(Arc::new(std::mem::take(&mut self.newest)));
            if self.full.len() == STROKES / BATCH {
                self.full.pop_front();
            }
        }
        self.newest.push(stroke);
    }

    /// Draws a move that may cross the edges of a wrapping world.
    pub fn path(&mut self, topology: &Topology, mut from: Point, mut left: Point, pen: Pen) {
        let axes = [topology.x, topology.y];
        for _ in 0..LAPS {
            let edge = |axis: usize| axes[axis].low + if left[axis] > 0.0 { axes[axis].length } else { 0.0 };
            let shares = [0, 1]
                .map(|axis| if left[axis] == 0.0 { 1.0 } else { (edge(axis) - from[axis]) / left[axis] });
            let share = shares[0].min(shares[1]).min(1.0);
            let to = [0, 1].map(|axis| from[axis] + left[axis] * share);
            self.line(from, to, pen);
            if share == 1.0 {
                return;
            }
            let lap = |axis: usize| {
                if shares[axis] == share { axes[axis].length.copysign(left[axis]) } else { 0.0 }
            };
            from = [0, 1].map(|axis| to[axis] - lap(axis));
            left = left.map(|part| part * (1.0 - share));
        }
    }

    pub fn mark(&mut self, mark: Mark) -> Result<(), Message> {
        if self.marks.len() == MARKS {
            return Err(Message::new(format!("at most {} things can be drawn in one step", spelled(MARKS))));
        }
        self.marks.push(mark);
        Ok(())
    }
}

impl World {
    pub(super) fn pen_of(&self, slot: u32) -> Pen {
        let size = self.number(Variable::Turtle(PEN_SIZE), slot).unwrap_or_default();
        Pen { color: self.color_of(slot), size: size as f32 }
    }
}

/// A point as a scene holds it. Far points are drawn nearer, so that none is infinite.
pub fn narrow(point: Point) -> [f32; 2] {
    point.map(|coordinate| coordinate.clamp(-1e12, 1e12) as f32)
}
