//! Pen lines and stamps, which stay, and marks, which last a step.

use super::{Location, Topology};
use crate::diagnostic::Message;
use crate::limits::{MARKS, STAMPS, STROKES, spelled};
use crate::scene::{Mark, Pen, Place, Sprite, Stroke};
use std::{collections::VecDeque, sync::Arc};

/// One move draws at most this many pieces, however often it goes round the world.
pub(super) const LAPS: usize = 1000;

/// Strokes are shared with scenes in batches of this many, so that a scene copies none of them.
const BATCH: usize = 4000;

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

    pub fn line(&mut self, from: Location, to: Location, pen: Pen) {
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
    pub fn path(&mut self, topology: &Topology, mut from: Location, mut left: Location, pen: Pen) {
        let axes = topology.axes();
        for _ in 0..LAPS {
            let edge = |axis: usize| axes[axis].low + if left[axis] > 0.0 { axes[axis].length } else { 0.0 };
            let crosses = |axis: usize| left[axis] != 0.0 && axes[axis].wraps();
            let shares = [0, 1, 2]
                .map(|axis| if crosses(axis) { (edge(axis) - from[axis]) / left[axis] } else { 1.0 });
            let share = shares.into_iter().fold(1.0, f64::min);
            let to = [0, 1, 2].map(|axis| from[axis] + left[axis] * share);
            self.line(from, to, pen);
            if share == 1.0 {
                return;
            }
            let lap = |axis: usize| {
                if shares[axis] == share { axes[axis].length.copysign(left[axis]) } else { 0.0 }
            };
            from = [0, 1, 2].map(|axis| to[axis] - lap(axis));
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

    /// The pen lines, stamps and marks for a saved run.
    /// It names every field, so that a new one does not compile until someone has decided whether to save it.
    pub(super) fn saved_state(
        &self,
    ) -> (impl Iterator<Item = &Stroke> + Clone, &imbl::Vector<Sprite>, &[Mark]) {
        let Drawing { full, newest, stamps, marks } = self;
        (full.iter().flat_map(|batch| batch.iter()).chain(newest), stamps, marks)
    }
}

/// A point as a scene holds it. Far points are drawn nearer, so that none is infinite.
pub fn narrow(point: Location) -> Place {
    point.map(|coordinate| coordinate.clamp(-1e12, 1e12) as f32)
}
