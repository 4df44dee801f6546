//! Which pixels a smooth line with round ends covers. Pens leave millions, each of its own colour, so this
//! avoids the cost of a path; and it visits only pixels of the picture, however long the line.

use std::ops::Range;

/// A line is walked along the axis on which it goes farther, with a short run of pixels across at each step.
/// Pairs in here are in that order: along, then across.
pub(super) struct Line {
    is_steep: bool,
    from: [f64; 2],
    run: [f64; 2],
    sides: [f64; 2],
    slope: f64,
    /// How far from the line's middle a pixel is still touched: at right angles, and across.
    reach: f64,
    spread: f64,
}

/// The pixels whose centres lie in a stretch of a side.
#[inline]
fn between(low: f64, high: f64, side: f64) -> Range<usize> {
    (low + 0.5) as u32 as usize..(high + 0.5).min(side) as u32 as usize
}

impl Line {
    pub(super) fn new(from: [f64; 2], to: [f64; 2], width: f64, sides: [u32; 2]) -> Line {
        let run = [to[0] - from[0], to[1] - from[1]];
        let is_steep = run[0].abs() < run[1].abs();
        let turned = |[x, y]: [f64; 2]| if is_steep { [y, x] } else { [x, y] };
        let run = turned(run);
        let slope = if run[0] == 0.0 { 0.0 } else { run[1] / run[0] };
        let reach = width / 2.0 + 0.5;
        let spread = reach * (1.0 + slope * slope).sqrt();
        Line { is_steep, from: turned(from), run, sides: turned(sides.map(f64::from)), slope, reach, spread }
    }

    pub(super) fn steps(&self) -> Range<usize> {
        let least = self.from[0] + self.run[0].min(0.0);
        let most = self.from[0] + self.run[0].max(0.0);
        between(least - self.reach, most + self.reach, self.sides[0])
    }

    #[inline]
    fn middle(&self, step: usize) -> f64 {
        self.from[1] + (f64::from(step as u32) + 0.5 - self.from[0]) * self.slope
    }

    /// The pixels across that any of some steps can touch.
    #[inline]
    pub(super) fn across(&self, steps: &Range<usize>) -> Range<usize> {
        let first = self.middle(steps.start);
        let last = self.middle(steps.end - 1);
        between(first.min(last) - self.spread, first.max(last) + self.spread, self.sides[1])
    }

    /// Column and row.
    #[inline]
    pub(super) fn pixel(&self, along: usize, across: usize) -> [usize; 2] {
        if self.is_steep { [across, along] } else { [along, across] }
    }

    /// Calls `visit` with each pixel of some steps, and how much of it is covered, from 0 to 255.
    #[inline]
    pub(super) fn trace(&self, steps: Range<usize>, mut visit: impl FnMut([usize; 2], u8)) {
        let run = self.run;
        let inverse = 1.0 / (run[0] * run[0] + run[1] * run[1]).max(1e-12);
        for step in steps {
            let along = f64::from(step as u32) + 0.5 - self.from[0];
            let middle = self.middle(step);
            for side in between(middle - self.spread, middle + self.spread, self.sides[1]) {
                let across = f64::from(side as u32) + 0.5 - self.from[1];
                let share = ((along * run[0] + across * run[1]) * inverse).clamp(0.0, 1.0);
                let gap = [along - share * run[0], across - share * run[1]];
                let cover = self.reach - (gap[0] * gap[0] + gap[1] * gap[1]).sqrt();
                visit(self.pixel(step, side), (cover * 255.0) as u8);
            }
        }
    }
}
