//! A search for a whole crowd that asks within one radius.
//!
//! The world is cut into tiles at least two radii wide, and each turtle is listed in the four that are
//! nearest to it. A tile then lists everyone whom any point in it can reach. Turtles are listed in who order,
//! so what passes the test of distance is in who order too, and nothing has to be sorted.

use super::NONE;
use super::candidates::{Candidates, LANES, Reach};
use super::cells::Cells;
use super::lineup::{Lineup, Members, Placed};
use crate::maths;
use crate::value::{Numbers, Selection};
use crate::world::{Axis, Topology, World, square_limit};
use std::ops::Range;
use std::sync::Arc;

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
    pub lineup: Arc<Lineup>,
    /// The first asker's entry on each tile, and then the end of the last.
    starts: Vec<u32>,
    /// The entries of each tile's candidates.
    pub(super) candidates: Cells,
    /// Tiles in a row.
    width: usize,
    /// The candidates of all askers together.
    pub tests: usize,
    pub(super) limit: f64,
}

impl Tiles {
    /// With no `askers`, the members ask. None where the radius spans the world, or where crowds are much finer
    /// than the tiles, which the grid serves better.
    pub fn new(topology: &Topology, members: &Placed, askers: Option<&Placed>, radius: f64) -> Option<Tiles> {
        let (are_members, askers) = (askers.is_none(), askers.unwrap_or(members));
        let asking = askers.slots.len();
        let spacing =
            (DENSITY * topology.x.length * topology.y.length / members.slots.len().max(asking) as f64).sqrt();
        let least = (2.0 * radius + MARGIN).max(spacing);
        let (across, up) = (Side::new(topology.x, least)?, Side::new(topology.y, least)?);
        let (width, count) = (across.tiles as u32, (across.tiles * up.tiles) as usize);
        let tiles_of = |Placed { points: [xs, ys], .. }: &Placed, shift: f64| {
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
        let (corners, tile_of_asker) = (tiles_of(members, 0.5), tiles_of(askers, 0.0));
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
        let by_tile = Cells::new(size, Selection::first_n(asking), &tile_of_asker, |tile| [tile]);
        let lineup = Arc::new(Lineup::new(askers, by_tile.ids, are_members));
        let entries = if are_members { Selection::List(&lineup.places) } else { members.slots };
        let candidates = Cells::new(size, entries, &corners, |corner| fours[corner as usize]);
        let on_each = by_tile.starts.windows(2).map(|ends| (ends[1] - ends[0]) as usize);
        let tests = candidates.counts().zip(on_each).map(|(listed, asking)| listed * asking).sum();
        let fits_radius = spacing <= 3.0 * radius && !topology.is_open();
        (fits_radius || tests <= AFFORDABLE * asking).then_some(Tiles {
            lineup,
            starts: by_tile.starts,
            candidates,
            width: width as usize,
            tests,
            limit: square_limit(radius),
        })
    }

    /// The tiles of a stretch of askers' entries, each with its part of the stretch.
    #[inline(always)]
    pub(super) fn under(&self, stretch: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let first = self.starts.partition_point(|&start| start as usize <= stretch.start) - 1;
        (first..)
            .zip(self.starts[first..].windows(2))
            .take_while(move |(_, ends)| (ends[0] as usize) < stretch.end)
            .map(move |(tile, ends)| {
                (tile, stretch.start.max(ends[0] as usize)..stretch.end.min(ends[1] as usize))
            })
            .filter(|(_, part)| !part.is_empty())
    }

    /// How far an asker's members may be from it, with room for rounding.
    #[inline(always)]
    pub(super) fn reach(&self) -> f64 {
        self.limit.max(0.0).sqrt() + MARGIN
    }

    /// Whether a tile lies at an edge of the world.
    #[inline(always)]
    pub(super) fn is_outer(&self, tile: usize) -> bool {
        let column = tile as u32 % self.width as u32;
        tile < self.width
            || tile + self.width + 1 >= self.starts.len()
            || column == 0
            || column as usize + 1 == self.width
    }

    /// For a stretch of askers' entries, and as long as it `goes_on`, adds the slots of each one's members and tells
    /// how many there are by then. Each `skips` itself, or not.
    #[inline(always)]
    pub fn search(
        &self,
        World { topology, turtles, .. }: &World,
        stretch: Range<usize>,
        skips: bool,
        found: &mut Vec<u32>,
        mut goes_on: impl FnMut(usize) -> bool,
    ) {
        let (askers, reach) = (&self.lineup.askers, self.reach());
        let (mut candidates, mut count) = (Candidates::default(), found.len());
        'tiles: for (tile, entries) in self.under(stretch) {
            candidates.load(self.lineup.members(turtles), self.candidates.of(tile));
            for entry in entries {
                let room = count + LANES * candidates.slots.len();
                if found.len() < room {
                    found.resize(room.max(found.capacity()), NONE);
                }
                let (point, skipped) = (askers.point(entry), if skips { askers.slots[entry] } else { NONE });
                let laps = topology.meets_seam(point, reach).then(|| [topology.x, topology.y].map(Axis::lap));
                let reach = Reach { point, limit: self.limit, skipped, laps };
                count += candidates.keep(topology, reach, &mut found[count..]);
                if !goes_on(count) {
                    break 'tiles;
                }
            }
        }
        found.truncate(count);
    }
}

impl Candidates {
    #[inline(always)]
    fn load(&mut self, members: Members, entries: &[u32]) {
        let lanes = entries.len().div_ceil(LANES);
        self.xs.resize(lanes, [0.0; LANES]);
        self.ys.resize(lanes, [0.0; LANES]);
        self.slots.resize(lanes, [NONE; LANES]);
        self.xs.last_mut().into_iter().for_each(|last| *last = [f64::NAN; LANES]);
        let places = self.xs.as_flattened_mut().iter_mut().zip(self.ys.as_flattened_mut());
        for (((x, y), slot), &entry) in places.zip(self.slots.as_flattened_mut()).zip(entries) {
            (*slot, [*x, *y]) = members.slot_and_point(entry);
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
