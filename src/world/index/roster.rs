//! Tiles for turtles that search and move one at a time.
//!
//! As in [`super::tiles`], each turtle is listed on the four tiles nearest to it, so a search reads one list
//! and what it keeps is in who order. Here each list can grow and shrink, and most moves change none.

use super::tiles::{AFFORDABLE, MARGIN, Side};
use super::{NONE, Point};
use crate::world::{Edges, Radius, Topology};

/// Turtles on a tile, on average, where the radius would allow fewer.
const DENSITY: f64 = 1.5;

pub struct Roster {
    topology: Topology,
    /// The greatest radius that it serves.
    pub reach: f64,
    /// Whether a long list means many neighbours, and not a crowd that is finer than the tiles.
    fits_reach: bool,
    across: Side,
    up: Side,
    /// By tile, in rows.
    lists: Vec<Vec<u32>>,
    /// By slot: where the turtle is, and the column and row of the last of its tiles.
    points: Vec<Point>,
    corners: Vec<[u32; 2]>,
}

impl Roster {
    /// Takes the members in who order.
    pub fn new(
        topology: &Topology,
        members: impl ExactSizeIterator<Item = (u32, Point)>,
        reach: f64,
    ) -> Roster {
        let spacing = (DENSITY * topology.x.length * topology.y.length / (members.len() + 1) as f64).sqrt();
        let least = (2.0 * reach + MARGIN).max(spacing);
        let [across, up] =
            [topology.x, topology.y].map(|axis| Side::new(axis, least).unwrap_or(Side::whole(axis)));
        let mut roster = Roster {
            topology: *topology,
            reach: reach.max((across.width().min(up.width()).max(least) - MARGIN) / 2.0),
            fits_reach: spacing <= 3.0 * reach && topology.edges != Edges::Open,
            across,
            up,
            lists: vec![Vec::new(); across.count() as usize * up.count() as usize],
            points: Vec::new(),
            corners: Vec::new(),
        };
        members.for_each(|(slot, point)| roster.update(slot, Some(point)));
        roster
    }

    /// Moves a turtle to a point, adds it there, or with no point takes it out.
    #[inline]
    pub fn update(&mut self, slot: u32, point: Option<Point>) {
        if self.corners.len() <= slot as usize {
            self.corners.resize(slot as usize + 1, [NONE; 2]);
            self.points.resize(slot as usize + 1, [0.0; 2]);
        }
        let corner = point.map_or([NONE; 2], |[x, y]| [self.across.number(x, 0.5), self.up.number(y, 0.5)]);
        self.points[slot as usize] = point.unwrap_or_default();
        let old = std::mem::replace(&mut self.corners[slot as usize], corner);
        if old != corner {
            self.relist(slot, self.tiles_at(old), self.tiles_at(corner));
        }
    }

    /// The tiles that meet at a corner, with [`NONE`] for those that a narrow world lacks.
    fn tiles_at(&self, [column, row]: [u32; 2]) -> [u32; 4] {
        let lines = |last: u32, side: Side| match last {
            NONE => [NONE; 2],
            0 if side.count() == 1 => [0, NONE],
            0 => [0, side.count() - 1],
            _ => [last, last - 1],
        };
        let [columns, rows] = [lines(column, self.across), lines(row, self.up)];
        std::array::from_fn(|corner| match (columns[corner % 2], rows[corner / 2]) {
            (NONE, _) | (_, NONE) => NONE,
            (column, row) => row * self.across.count() + column,
        })
    }

    #[inline(never)]
    fn relist(&mut self, slot: u32, old: [u32; 4], new: [u32; 4]) {
        for tile in old.into_iter().filter(|tile| *tile != NONE && !new.contains(tile)) {
            let list = &mut self.lists[tile as usize];
            list.remove(list.partition_point(|&other| other < slot));
        }
        for tile in new.into_iter().filter(|tile| *tile != NONE && !old.contains(tile)) {
            let list = &mut self.lists[tile as usize];
            list.insert(list.partition_point(|&other| other < slot), slot);
        }
    }

    /// All who may be within the reach of a wrapped point, in order. None where the grid would be quicker.
    #[inline(always)]
    pub fn candidates(&self, [x, y]: Point) -> Option<&[u32]> {
        let tile = self.up.number(y, 0.0) * self.across.count() + self.across.number(x, 0.0);
        let list = &self.lists[tile as usize][..];
        (self.fits_reach || list.len() <= AFFORDABLE).then_some(list)
    }

    /// Puts the candidates that are within a radius at the start of `kept`, and tells how many they are. It shows
    /// `note` each one's place there and its offset, and a later one may take the same place.
    #[inline(always)]
    pub fn sift(
        &self,
        candidates: &[u32],
        centre: Point,
        radius: Radius,
        skipped: u32,
        kept: &mut [u32],
        mut note: impl FnMut(usize, Point),
    ) -> usize {
        let points = &self.points[..];
        let mut count = 0;
        let meets_seam = self.topology.meets_seam(centre, radius.length + MARGIN);
        // Whether a candidate is near is a coin toss, and a store whose place depends on that would hold up the
        // loads after it. So the near are first marked in a word.
        for block in candidates.chunks(u64::BITS as usize) {
            let mut marks = 0;
            for &slot in block.iter().rev() {
                let point = points[slot as usize];
                let [x, y] = match meets_seam {
                    true => self.topology.offset(centre, point),
                    false => [point[0] - centre[0], point[1] - centre[1]],
                };
                marks = 2 * marks + u64::from(x * x + y * y <= radius.limit);
            }
            while marks != 0 {
                let slot = block[marks.trailing_zeros() as usize];
                marks &= marks - 1;
                kept[count] = slot;
                note(count, self.topology.offset(centre, points[slot as usize]));
                count += usize::from(slot != skipped);
            }
        }
        count
    }
}
