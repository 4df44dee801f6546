//! The patches round a patch: the square within some steps of it, and the four that share its sides.

use super::{Axis, NONE, Point, Topology};
use crate::maths::array_of;
use crate::maths::round;

/// The column and row of a patch, from the top left. Beyond an open world's patches they go on counting.
pub type Cell = [i64; 2];

/// Farther than any world is wide.
const FAR: f64 = 1e12;

/// 2^16 over each small width, rounded up, since a division would hold up all that follows a move.
const RECIPROCALS: [u32; 8] = [0, 65536, 32768, 21846, 16384, 13108, 10923, 9363];

/// The patches within some steps of a centre, where those form one rectangle that holds it.
#[derive(Clone, Copy)]
pub struct Square {
    /// The patch at its top left.
    corner: u32,
    width: u32,
    height: u32,
    /// The world's width.
    pub stride: u32,
    /// The column and row of the centre within it.
    pub centre: [u32; 2],
}

impl Square {
    /// The number of patches, without the centre.
    #[inline(always)]
    pub fn len(self) -> usize {
        (self.width * self.height - 1) as usize
    }

    /// The patch that has `rank` others before it.
    #[inline(always)]
    pub fn nth(self, rank: usize) -> u32 {
        let rank = rank as u32;
        let rank = rank + u32::from(rank >= self.centre[1] * self.width + self.centre[0]);
        let row = match RECIPROCALS.get(self.width as usize) {
            Some(reciprocal) if rank < 256 => (rank * reciprocal) >> 16,
            _ => rank / self.width,
        };
        self.corner + row * (self.stride - self.width) + rank
    }

    #[inline(always)]
    pub fn size(self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// The first patch of a row.
    #[inline(always)]
    pub fn start_of(self, row: u32) -> u32 {
        self.corner + row * self.stride
    }

    /// The four patches beside the centre, in order, if it is three patches each way and that is its middle.
    #[inline(always)]
    pub fn sides(self) -> Option<[u32; 4]> {
        let centre = self.start_of(1) + 1;
        (self.size() == [3, 3] && self.centre == [1, 1])
            .then(|| [centre - self.stride, centre - 1, centre + 1, centre + self.stride])
    }

    /// Writes [`Square::patches`] to places for one more than those.
    #[inline(always)]
    pub fn write_patches(self, room: &mut [u32]) {
        if let (Some([above, left, right, below]), Some(room)) = (self.sides(), room.first_chunk_mut()) {
            return *room = [above - 1, above, above + 1, left, right, below - 1, below, below + 1];
        }
        let centre = self.start_of(self.centre[1]) + self.centre[0];
        let mut len = 0;
        for row in 0..self.height {
            for patch in self.start_of(row)..self.start_of(row) + self.width {
                room[len] = patch;
                len += usize::from(patch != centre);
            }
        }
    }

    /// The patches in order, without the centre.
    pub fn patches(self) -> impl Iterator<Item = u32> {
        let centre = self.start_of(self.centre[1]) + self.centre[0];
        let row = move |row| self.start_of(row)..self.start_of(row) + self.width;
        (0..self.height).flat_map(row).filter(move |&patch| patch != centre)
    }
}

impl Topology {
    /// The cell under a wrapped point.
    #[inline(always)]
    pub fn cell(&self, [x, y]: Point) -> Cell {
        match (self.x.line(x), self.y.line(y)) {
            (Some(column), Some(line)) => [column.into(), (self.y.patches - 1 - line).into()],
            _ => self.cell_beyond([x, y]),
        }
    }

    #[cold]
    fn cell_beyond(&self, [x, y]: Point) -> Cell {
        [round(x) - self.x.first_patch(), self.y.last_patch() - round(y)]
            .map(|line| line.clamp(-FAR, FAR) as i64)
    }

    /// None where the patches within `steps` of a wrapped point come round a seam, or it is on no patch.
    #[inline(always)]
    pub fn square_around(&self, [x, y]: Point, steps: u32) -> Option<Square> {
        let column = self.x.line(x)?;
        let row = self.y.patches - 1 - self.y.line(y)?;
        let left = steps.min(column);
        let right = steps.min(self.x.patches - 1 - column);
        let above = steps.min(row);
        let below = steps.min(self.y.patches - 1 - row);
        if (self.x.wraps() && left.min(right) < steps) || (self.y.wraps() && above.min(below) < steps) {
            return None;
        }
        let stride = self.x.patches;
        Some(Square {
            corner: (row - above) * stride + column - left,
            width: left + right + 1,
            height: above + below + 1,
            stride,
            centre: [left, above],
        })
    }

    /// The patches within `steps` of a cell, but for its own, each once and in order.
    pub fn patches_around(&self, [column, row]: Cell, steps: u32) -> impl Iterator<Item = u32> {
        let steps = i64::from(steps);
        let columns = self.x.lines(column - steps..column + steps + 1);
        let cells = self
            .y
            .lines(row - steps..row + steps + 1)
            .flat_map(move |y| columns.clone().map(move |x| [x, y]));
        cells.filter(move |cell| *cell != [column, row]).map(|cell| self.patch_in(cell))
    }

    /// The patches that share a side with a cell, but for its own, each once and in order.
    pub fn patches_beside(&self, [column, row]: Cell) -> impl Iterator<Item = u32> {
        let own = self.patch_in([column, row]);
        let sides = [[column, row - 1], [column - 1, row], [column + 1, row], [column, row + 1]];
        let mut patches = array_of::<u32, 4>(|side| self.patch_in(sides[side]));
        if !patches.is_sorted() {
            patches.sort_unstable();
        }
        let mut last = NONE;
        patches.into_iter().filter(move |&patch| {
            patch != own && patch != NONE && std::mem::replace(&mut last, patch) != patch
        })
    }

    /// The patch of a cell that is at most one beyond a wrapped edge, or [`NONE`].
    #[inline]
    fn patch_in(&self, [column, row]: Cell) -> u32 {
        let inside = |axis: Axis, line: i64| {
            let count = i64::from(axis.patches);
            if (0..count).contains(&line) {
                Some(line as u32)
            } else {
                axis.wraps().then_some((count - line.abs()) as u32)
            }
        };
        inside(self.x, column)
            .zip(inside(self.y, row))
            .map_or(NONE, |(column, row)| row * self.x.patches + column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Edges;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn squares_and_sides_are_those_that_offsets_give(
            (width, height, steps) in (1..9u32, 1..9u32, 0..6u32),
            edges in prop::sample::select(vec![[Edges::Wrap; 2], [Edges::Walls; 2], [Edges::Open; 2], [Edges::Wrap, Edges::Walls], [Edges::Walls, Edges::Wrap]]),
            point in [-7.0..7.0, -7.0..7.0],
        ) {
            let topology = Topology::new(width.into(), height.into(), edges).unwrap();
            let point = topology.confine(point);
            let all = |test: &dyn Fn(f64, f64) -> bool| -> Vec<u32> {
                let offset = |patch| topology.offset(point.map(round), topology.centre(patch)).map(f64::abs);
                (0..width * height).filter(|&patch| test(offset(patch)[0], offset(patch)[1])).collect()
            };
            let cell = topology.cell(point);
            let around = all(&|x, y| (1.0..=steps.into()).contains(&x.max(y)));
            prop_assert_eq!(&topology.patches_around(cell, steps).collect::<Vec<_>>(), &around);
            prop_assert_eq!(topology.patches_beside(cell).collect::<Vec<_>>(), all(&|x, y| x + y == 1.0));
            if let Some(square) = topology.square_around(point, steps) {
                let mut room = vec![0; square.len() + 1];
                square.write_patches(&mut room);
                prop_assert_eq!(&room[..square.len()], &around);
                prop_assert!(square.sides().is_none_or(|sides| sides[..] == all(&|x, y| x + y == 1.0)));
                prop_assert_eq!(&square.patches().collect::<Vec<_>>(), &around);
                prop_assert_eq!((0..square.len()).map(|rank| square.nth(rank)).collect::<Vec<_>>(), around);
            }
        }
    }
}
