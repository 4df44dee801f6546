//! A search for a whole crowd that asks within one radius.
//!
//! The world is cut into tiles at least two radii wide, and each turtle is listed in the four that are
//! nearest to it. A tile then lists everyone whom any point in it can reach. Turtles are listed in who order,
//! so what passes the test of distance is in who order too, and nothing has to be sorted. In the air the tiles are
//! stacked in layers, and each turtle is listed in eight.

use super::cells::Cells;
use super::lineup::{Lineup, Placed};
use crate::limits::PATCHES;
use crate::maths::{self, array_of};
use crate::value::{Numbers, Selection};
use crate::world::{Axis, Topology, square_limit};
use std::ops::Range;
use std::sync::Arc;

/// Turtles on a tile, on average, where the radius would allow fewer.
const DENSITY: f64 = 3.0;

/// Candidates for each asker that cost no more than the grid would.
pub const AFFORDABLE: usize = 150;
const AFFORDABLE_IN_AIR: usize = 600;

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
        Side::over([axis.low, axis.length], least)
    }

    fn over([low, length]: [f64; 2], least: f64) -> Option<Side> {
        let tiles = (length / least).floor();
        (tiles >= 2.0).then_some(Side { low, tiles, count: tiles as u32, scale: tiles / length })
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

/// How the world is cut along x, y and z, and the width at which a tile would hold [`DENSITY`] turtles.
struct Layout {
    sides: [Side; 3],
    spacing: f64,
}

impl Layout {
    fn on_ground(topology: &Topology, crowd: f64, radius: f64) -> Option<Layout> {
        let spacing = (DENSITY * topology.x.length * topology.y.length / crowd).sqrt();
        let least = (2.0 * radius + MARGIN).max(spacing);
        let sides = [Side::new(topology.x, least)?, Side::new(topology.y, least)?, Side::whole(topology.z)];
        Some(Layout { sides, spacing })
    }

    /// A flock fills little of the air, so where the world does not wrap the tiles cover only the turtles.
    fn in_air(topology: &Topology, placed: [&Placed; 2], crowd: f64, radius: f64) -> Option<Layout> {
        let axes = topology.axes();
        let spans = [0, 1, 2].map(|axis| {
            if axes[axis].wraps() {
                return [axes[axis].low, axes[axis].length];
            }
            let all = placed.iter().flat_map(|placed| placed.points[axis].iter());
            let [low, high] = all.fold([f64::MAX, f64::MIN], |[low, high], &at| [low.min(at), high.max(at)]);
            [low, high - low]
        });
        // Farther out, rounding could take more than the margin from a length.
        if spans.as_flattened().iter().any(|size| size.abs() > PATCHES as f64) {
            return None;
        }
        // A short side is one tile wide however wide those are, so the others have to be cut more coarsely.
        let mut lengths = spans.map(|span| span[1]);
        lengths.sort_by(f64::total_cmp);
        let [c, b, a] = lengths;
        let share = DENSITY / crowd;
        let spacing = (share * a).max((share * a * b).sqrt()).max(libm::cbrt(share * a * b * c));
        let least = (2.0 * radius.max(0.0) + MARGIN).max(spacing);
        let side = |axis: usize| {
            let [low, length] = spans[axis];
            Side::over([low, if axes[axis].wraps() { length } else { length.max(2.5 * least) }], least)
        };
        // Two layers would both list everyone.
        let high = side(2).filter(|side| side.count > 2).unwrap_or(Side::whole(axes[2]));
        Some(Layout { sides: [side(0)?, side(1)?, high], spacing })
    }
}

pub struct Tiles {
    pub lineup: Arc<Lineup>,
    /// The first asker's entry on each tile, and then the end of the last.
    starts: Vec<u32>,
    /// The entries of each tile's candidates.
    pub(super) candidates: Cells,
    /// Tiles in a row, and in a layer.
    width: usize,
    layer: usize,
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
        let is_in_air = !askers.points[2].is_empty();
        let crowd = members.slots.len().max(asking) as f64;
        let Layout { sides: [across, up, high], spacing } = if is_in_air {
            Layout::in_air(topology, [members, askers], crowd, radius)?
        } else {
            Layout::on_ground(topology, crowd, radius)?
        };
        let (width, layer) = (across.count, across.count * up.count);
        let count = (layer * high.count) as usize;
        let tiles_of = |Placed { points: [xs, ys, zs], .. }: &Placed, shift: f64| {
            let mut tiles = maths::zip(
                xs.len(),
                Numbers::Each(xs),
                Numbers::Each(ys),
                #[inline(always)]
                move |x, y| {
                    maths::whole_below(up.tile(y, shift) * across.tiles + across.tile(x, shift), f64::MAX)
                },
            );
            if high.count > 1 {
                maths::update(&mut tiles, zs, move |tile, z| {
                    *tile += layer * maths::low_bits(high.tile(z, shift))
                });
            }
            tiles
        };
        // Half a tile on lies the last of a turtle's tiles.
        let (corners, tile_of_asker) = (tiles_of(members, 0.5), tiles_of(askers, 0.0));
        let rows = (0..layer)
            .step_by(width as usize)
            .map(|row| [row, row.checked_sub(width).unwrap_or(layer - width)]);
        let fours: Vec<[u32; 4]> = rows
            .flat_map(|[row, below]| {
                (0..width).map(move |column| {
                    let left = column.checked_sub(1).unwrap_or(width - 1);
                    [row + column, row + left, below + column, below + left]
                })
            })
            .collect();

        // To `Cells`, each layer of the air is one row.
        let size = [count, if high.count > 1 { layer } else { width } as usize];
        let by_tile = Cells::new(size, Selection::first_n(asking), &tile_of_asker, |tile| [tile]);
        let lineup = Arc::new(Lineup::new(askers, by_tile.ids, are_members));
        let entries = if are_members { Selection::List(&lineup.places) } else { members.slots };
        let candidates = if high.count > 1 {
            let eights: Vec<[u32; 8]> = (0..high.count)
                .flat_map(|level| {
                    let levels = [level, level.checked_sub(1).unwrap_or(high.count - 1)];
                    fours
                        .iter()
                        .map(move |four| array_of(|place| layer * levels[place / 4] + four[place % 4]))
                })
                .collect();
            Cells::new(size, entries, &corners, |corner| eights[corner as usize])
        } else {
            Cells::new(size, entries, &corners, |corner| fours[corner as usize])
        };
        let on_each = by_tile.starts.windows(2).map(|ends| (ends[1] - ends[0]) as usize);
        let tests = candidates.counts().zip(on_each).map(|(listed, asking)| listed * asking).sum();
        let fits_radius = spacing <= 3.0 * radius && (is_in_air || !topology.is_open());
        let affordable = if is_in_air { AFFORDABLE_IN_AIR } else { AFFORDABLE };
        (fits_radius || tests <= affordable * asking).then_some(Tiles {
            lineup,
            starts: by_tile.starts,
            candidates,
            width: width as usize,
            layer: layer as usize,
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
        let is_top_or_bottom = tile < self.layer || tile + self.layer + 1 >= self.starts.len();
        let tile = (tile as u32 % self.layer as u32) as usize;
        let column = tile as u32 % self.width as u32;
        tile < self.width
            || tile + self.width >= self.layer
            || column == 0
            || column as usize + 1 == self.width
            || (is_top_or_bottom && self.lineup.is_in_air())
    }
}
