//! A search for a whole crowd that asks within one radius.
//!
//! The world is cut into tiles at least two radii wide, and each turtle is listed in the four that are
//! nearest to it. A tile then lists everyone whom any point in it can reach. Turtles are listed in who order,
//! so what passes the test of distance is in who order too, and nothing has to be sorted.

use super::candidates::{Candidates, LANES, Reach};
use super::cells::Cells;
use super::{NONE, Point};
use crate::maths;
use crate::value::{Numbers, Selection};
use crate::world::{Axis, Topology, Turtles, square_limit};
use std::ops::Range;

/// Turtles on a tile, on average, where the radius would allow fewer.
const DENSITY: f64 = 3.0;

/// Candidates for each asker that cost no more than the grid would.
pub const AFFORDABLE: usize = 150;

/// Far more than rounding can take from a length, since a world is at most 1e8 patches long.
pub const MARGIN: f64 = 1e-5;

#[derive(Clone, Copy)]
pub struct Side {
    low: f64,
    tiles: f64,
    count: u32,
    /// Tiles in a unit of length.
    scale: f64,
}

impl Side {
    pub fn new(axis: Axis, least: f64) -> Option<Side> {
        let tiles = (axis.length / least).floor();
        (tiles >= 2.0).then_some(Side {
            low: axis.low,
            tiles,
            count: tiles as u32,
            scale: tiles / axis.length,
        })
    }

    /// One tile for the whole length.
    pub fn whole(axis: Axis) -> Side {
        Side { low: axis.low, tiles: 1.0, count: 1, scale: 0.0 }
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.count
    }

    /// Infinite for a single tile, which serves any radius.
    pub fn width(self) -> f64 {
        self.scale.recip()
    }

    /// The same as [`Side::tile`], as an integer. On the very border of two it may be either.
    #[inline(always)]
    pub fn number(self, coordinate: f64, shift: f64) -> u32 {
        let tile = maths::low_bits(self.shifted(coordinate, shift - 0.5));
        if tile < self.count() { tile } else { 0 }
    }

    /// The tile under a coordinate that is shifted by some tiles. Beyond the world, the outermost.
    #[inline(always)]
    fn tile(self, coordinate: f64, shift: f64) -> f64 {
        let tile = self.shifted(coordinate, shift).floor();
        if tile < self.tiles { tile } else { 0.0 }
    }

    #[inline(always)]
    fn shifted(self, coordinate: f64, shift: f64) -> f64 {
        let tiles = (coordinate - self.low) * self.scale;
        let tiles = if tiles > 0.0 { tiles } else { 0.0 };
        let last = self.tiles - 0.25;
        shift + if tiles < last { tiles } else { last }
    }
}

pub struct Tiles {
    /// The slots of each tile's candidates.
    pub(super) candidates: Cells,
    /// The places of its askers.
    pub(super) askers: Cells,
    pub(super) tile_of_asker: Vec<u32>,
    /// Tiles in a row.
    width: usize,
    /// The candidates of all askers together.
    pub tests: usize,
    limit: f64,
}

impl Tiles {
    /// For askers at some points. None where the radius spans the world, or where crowds are much finer than
    /// the tiles, which the grid serves better.
    pub fn new(
        topology: &Topology,
        [xs, ys]: [&[f64]; 2],
        members: Selection,
        askers: [&[f64]; 2],
        radius: f64,
    ) -> Option<Tiles> {
        let spacing = (DENSITY * topology.x.length * topology.y.length
            / members.len().max(askers[0].len()) as f64)
            .sqrt();
        let least = (2.0 * radius + MARGIN).max(spacing);
        let (across, up) = (Side::new(topology.x, least)?, Side::new(topology.y, least)?);
        let (width, count) = (across.tiles as u32, (across.tiles * up.tiles) as usize);
        let tiles_of = |[xs, ys]: [&[f64]; 2], shift: f64| {
            maths::zip(
                xs.len(),
                Numbers::Each(xs),
                Numbers::Each(ys),
                #[inline(always)]
                move |x, y| {
                    maths::whole_below(up.tile(y, shift) * across.tiles + across.tile(x, shift), f64::MAX)
                },
            )
        };
        // Half a tile on lies the last of a turtle's four tiles.
        let (corners, tile_of_asker) = (tiles_of([xs, ys], 0.5), tiles_of(askers, 0.0));
        let rows = (0..count as u32)
            .step_by(width as usize)
            .map(|row| [row, row.checked_sub(width).unwrap_or(count as u32 - width)]);
        let fours: Vec<[u32; 4]> = rows
            .flat_map(|[row, below]| {
                (0..width).map(move |column| {
                    let left = column.checked_sub(1).unwrap_or(width - 1);
                    [row + column, row + left, below + column, below + left]
                })
            })
            .collect();

        let size = [count, width as usize];
        let candidates = Cells::new(size, members, &corners, |corner| fours[corner as usize]);
        let askers = Cells::new(size, Selection::first_n(tile_of_asker.len()), &tile_of_asker, |tile| [tile]);
        let tests = candidates.counts().zip(askers.counts()).map(|(listed, asking)| listed * asking).sum();
        let fits_radius = spacing <= 3.0 * radius && !topology.is_open();
        (fits_radius || tests <= AFFORDABLE * tile_of_asker.len()).then_some(Tiles {
            candidates,
            askers,
            tile_of_asker,
            width: width as usize,
            tests,
            limit: square_limit(radius),
        })
    }

    /// The places of the askers, tile by tile.
    #[inline(always)]
    pub fn order(&self) -> &[u32] {
        &self.askers.ids
    }

    /// Whether a tile lies at an edge of the world.
    #[inline(always)]
    pub(super) fn is_outer(&self, tile: usize) -> bool {
        let column = tile as u32 % self.width as u32;
        tile < self.width
            || tile + self.width + 1 >= self.askers.starts.len()
            || column == 0
            || column as usize + 1 == self.width
    }

    /// For a stretch of [`Tiles::order`], and as long as it `goes_on`, adds each asker's members and tells
    /// how many there are by then. `asker` gives the point of a place, and the slot that it leaves out.
    #[inline(always)]
    pub fn search(
        &self,
        (topology, turtles): (&Topology, &Turtles),
        stretch: Range<usize>,
        asker: impl Fn(usize) -> (Point, u32),
        found: &mut Vec<u32>,
        mut goes_on: impl FnMut(usize) -> bool,
    ) {
        let reach = self.limit.max(0.0).sqrt() + MARGIN;
        // Fetching for all at once lets the processor overlap the waits for memory.
        let askers: Vec<_> = self.order()[stretch]
            .iter()
            .map(|&place| (self.tile_of_asker[place as usize] as usize, asker(place as usize)))
            .collect();
        let (mut candidates, mut loaded, mut count) = (Candidates::default(), usize::MAX, found.len());
        for (tile, (point, skipped)) in askers {
            if std::mem::replace(&mut loaded, tile) != tile {
                candidates.load(turtles, self.candidates.of(tile));
            }
            let room = count + LANES * candidates.slots.len();
            if found.len() < room {
                found.resize(room.max(found.capacity()), NONE);
            }
            let laps = topology.meets_seam(point, reach).then(|| [topology.x, topology.y].map(Axis::lap));
            count += candidates.keep(
                topology,
                Reach { point, limit: self.limit, skipped, laps },
                &mut found[count..],
            );
            if !goes_on(count) {
                break;
            }
        }
        found.truncate(count);
    }
}

impl Candidates {
    #[inline(always)]
    fn load(&mut self, turtles: &Turtles, slots: &[u32]) {
        let lanes = slots.len().div_ceil(LANES);
        self.xs.resize(lanes, [0.0; LANES]);
        self.ys.resize(lanes, [0.0; LANES]);
        self.slots.resize(lanes, [NONE; LANES]);
        self.xs.last_mut().into_iter().for_each(|last| *last = [f64::NAN; LANES]);
        let places = self.xs.as_flattened_mut().iter_mut().zip(self.ys.as_flattened_mut());
        for (((x, y), copy), &slot) in places.zip(self.slots.as_flattened_mut()).zip(slots) {
            ([*x, *y], *copy) = (turtles.point(slot), slot);
        }
    }

    /// Puts those within reach at the front of `kept`, which has room for all, and counts them.
    #[inline(always)]
    fn keep(&self, topology: &Topology, reach: Reach, kept: &mut [u32]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = super::avx2::Avx2::find() {
            return avx2.keep(self, reach, kept);
        }
        let mut count = 0;
        let points = self.xs.as_flattened().iter().zip(self.ys.as_flattened());
        for ((&x, &y), &slot) in points.zip(self.slots.as_flattened()) {
            kept[count] = slot;
            count +=
                usize::from((topology.square(reach.point, [x, y]) <= reach.limit) & (slot != reach.skipped));
        }
        count
    }
}
