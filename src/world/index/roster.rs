//! Tiles for turtles that search and move one at a time.
//!
//! As in [`super::tiles`], each turtle is listed on the tiles nearest to it, so a search reads one list and what
//! it keeps is in who order. Here each list can grow and shrink, and most moves change none.

use super::tiles::{AFFORDABLE, MARGIN, Side};
use super::{Four, NONE, Neighbours, Point};
use crate::world::{Radius, Topology};
use wide::u32x4;

/// Turtles on a tile, on average, where the radius would allow fewer.
const DENSITY: f64 = 1.5;

/// Where a square of twice the reach holds more turtles than this, tiles half as wide save more on searches than
/// they cost on moves.
const CROWDED: f64 = 4.0;

/// The most fours in a short list.
const SHORT: usize = 12;

pub struct Roster {
    topology: Topology,
    /// The greatest radius that it serves.
    pub reach: f64,
    /// Whether a long list means many neighbours, and not a crowd that is finer than the tiles.
    fits_reach: bool,
    /// A turtle is listed on a square of so many tiles each way.
    span: u32,
    across: Side,
    up: Side,
    /// Half of the tiles that a turtle is listed on beside one.
    shift: f64,
    /// By tile, in rows.
    lists: Vec<List>,
    /// By slot: where the turtle is, and then one point that is nowhere.
    points: Vec<Point>,
    /// By slot: the column and row of the last of the turtle's tiles.
    corners: Vec<[u32; 2]>,
    #[cfg(target_arch = "x86_64")]
    avx2: Option<super::avx2::Avx2>,
}

const NOWHERE: Point = [f64::NAN; 2];

/// Slots in order. [`NONE`] fills up the last four, so that a search needs no code for a remainder.
#[derive(Clone, Default)]
struct List(Vec<u32>);

impl List {
    fn insert(&mut self, slot: u32) {
        if self.0.last() != Some(&NONE) {
            self.0.extend([NONE; 4]);
        }
        let mut before = 0;
        for four in self.reaching(slot) {
            let lower = u32x4::from([before, four[0], four[1], four[2]]);
            before = four[3];
            *four = u32x4::from(*four).min(lower.max(u32x4::splat(slot))).into();
        }
    }

    fn remove(&mut self, slot: u32) {
        let mut after = NONE;
        for four in self.reaching(slot).iter_mut().rev() {
            let higher = u32x4::from([four[1], four[2], four[3], after]);
            after = four[0];
            let own = u32x4::from(*four);
            *four = own.simd_lt(u32x4::splat(slot)).select(own, higher).into();
        }
        if self.fours().last().is_some_and(|last| last[0] == NONE) {
            self.0.truncate(self.0.len() - 4);
        }
    }

    #[inline(always)]
    fn fours(&self) -> &[Four] {
        self.0.as_chunks().0
    }

    /// An end of the list that has the place of a slot. A short list is quicker rewritten than searched.
    fn reaching(&mut self, slot: u32) -> &mut [Four] {
        let fours = self.0.as_chunks_mut().0;
        let start = if fours.len() > SHORT { fours.partition_point(|four| four[3] < slot) } else { 0 };
        &mut fours[start..]
    }
}

impl Roster {
    /// Takes the members in who order.
    pub fn new(
        topology: &Topology,
        members: impl ExactSizeIterator<Item = (u32, Point)>,
        reach: f64,
    ) -> Roster {
        let spacing = (DENSITY * topology.x.length * topology.y.length / (members.len() + 1) as f64).sqrt();
        let span = if DENSITY * 4.0 * reach * reach > CROWDED * spacing * spacing { 3 } else { 2 };
        let gaps = f64::from(span - 1);
        let least = ((2.0 * reach + MARGIN) / gaps).max(spacing);
        let [across, up] =
            [topology.x, topology.y].map(|axis| Side::new(axis, least).unwrap_or(Side::whole(axis)));
        let tiles = across.count() as usize * up.count() as usize;
        let room = 2 * (span * span) as usize * members.len() / tiles;
        let mut roster = Roster {
            topology: *topology,
            reach: reach.max((gaps * across.width().min(up.width()).max(least) - MARGIN) / 2.0),
            fits_reach: spacing <= 3.0 * reach && !topology.is_open(),
            span,
            across,
            up,
            shift: gaps / 2.0,
            lists: (0..tiles).map(|_| List(Vec::with_capacity(room))).collect(),
            points: vec![NOWHERE],
            corners: Vec::new(),
            #[cfg(target_arch = "x86_64")]
            avx2: super::avx2::Avx2::find(),
        };
        // Each goes at the end of its lists, which is much quicker than finding its place.
        for (slot, point) in members {
            let [_, corner] = roster.place(slot, Some(point));
            roster.for_tiles_of(corner, [NONE; 2], |list| list.0.push(slot));
        }
        roster.lists.iter_mut().for_each(|list| list.0.resize(list.0.len().next_multiple_of(4), NONE));
        roster
    }

    /// Moves a turtle to a point, adds it there, or with no point takes it out.
    #[inline(always)]
    pub fn update(&mut self, slot: u32, point: Option<Point>) {
        let [old, new] = self.place(slot, point);
        if old != new {
            self.relist(slot, old, new);
        }
    }

    /// Notes where a turtle is, and gives its old corner and its new one.
    #[inline(always)]
    fn place(&mut self, slot: u32, point: Option<Point>) -> [[u32; 2]; 2] {
        if self.corners.len() <= slot as usize {
            self.make_room(slot);
        }
        let shift = self.shift;
        let corner =
            point.map_or([NONE; 2], |[x, y]| [self.across.number(x, shift), self.up.number(y, shift)]);
        self.points[slot as usize] = point.unwrap_or_default();
        [std::mem::replace(&mut self.corners[slot as usize], corner), corner]
    }

    #[inline(never)]
    fn make_room(&mut self, slot: u32) {
        self.corners.resize(slot as usize + 1, [NONE; 2]);
        self.points.resize(slot as usize + 2, NOWHERE);
    }

    #[inline(never)]
    fn relist(&mut self, slot: u32, old: [u32; 2], new: [u32; 2]) {
        self.for_tiles_of(old, new, |list| list.remove(slot));
        self.for_tiles_of(new, old, |list| list.insert(slot));
    }

    /// Changes the lists of the square that ends at a corner, but for those of another square.
    #[inline(always)]
    fn for_tiles_of(&mut self, corner: [u32; 2], other: [u32; 2], change: impl Fn(&mut List)) {
        let span = self.span;
        let width = self.across.count();
        // Each line, and whether the other square has it too.
        let lines = |axis: usize, count: u32| {
            let back =
                move |from: u32, steps: u32| if from >= steps { from - steps } else { from + count - steps };
            let len = if corner[axis] == NONE { 0 } else { span.min(count) };
            (0..len).map(move |steps| {
                let line = back(corner[axis], steps);
                (line, other[axis] != NONE && back(other[axis], line) < span)
            })
        };
        for (row, shares_row) in lines(1, self.up.count()) {
            for (column, shares_column) in lines(0, width) {
                if !(shares_row && shares_column) {
                    change(&mut self.lists[(row * width + column) as usize]);
                }
            }
        }
    }

    /// All who may be within the reach of a wrapped point, in order. None where the grid would be quicker.
    #[inline(always)]
    pub fn candidates(&self, [x, y]: Point) -> Option<&[Four]> {
        let tile = self.up.number(y, 0.0) * self.across.count() + self.across.number(x, 0.0);
        let list = self.lists[tile as usize].fours();
        (self.fits_reach || list.len() <= AFFORDABLE / 4).then_some(list)
    }

    /// The candidates that are within a radius, in order, with the shortest way to each.
    #[inline(always)]
    pub fn near(
        &self,
        candidates: &[Four],
        centre: Point,
        radius: Radius,
        skipped: u32,
    ) -> impl Iterator<Item = (u32, Point)> {
        let offset = move |&slot: &u32| (slot, self.topology.offset(centre, self.points[slot as usize]));
        candidates
            .as_flattened()
            .iter()
            .take_while(|&&slot| slot != NONE)
            .map(offset)
            .filter(move |&(slot, [x, y])| (x * x + y * y <= radius.limit) & (slot != skipped))
    }

    /// The same, into lists that are empty and have room.
    #[inline(always)]
    pub fn sift(
        &self,
        candidates: &[Four],
        centre: Point,
        radius: Radius,
        skipped: u32,
        found: &mut Neighbours,
    ) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            let laps = self.topology.laps();
            let reach = super::candidates::Reach { point: centre, limit: radius.limit, skipped, laps };
            return avx2.sift(candidates, &self.points, reach, found);
        }
        for (slot, [x, y]) in self.near(candidates, centre, radius, skipped) {
            found.slots[found.len] = slot;
            found.offsets[0][found.len] = x;
            found.offsets[1][found.len] = y;
            found.len += 1;
            found.least_square = found.least_square.min(x * x + y * y);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::collections::BTreeSet;

    proptest! {
        #[test]
        fn a_list_of_any_length_stays_in_order(slots in prop::collection::vec(0..150u32, 0..400)) {
            let mut list = List::default();
            let mut set = BTreeSet::new();
            for slot in slots {
                if set.insert(slot) {
                    list.insert(slot);
                } else {
                    set.remove(&slot);
                    list.remove(slot);
                }
            }
            let mut expected: Vec<u32> = set.into_iter().collect();
            expected.resize(expected.len().next_multiple_of(4), NONE);
            prop_assert_eq!(list.0, expected);
        }
    }
}
