//! A grid over points sorted by cell, so that a row of cells is one slice.
//!
//! A grid alone fails on flocks, which pack many points into a few cells. So a crowded cell has a grid of
//! its own over just its points, and so on down.

use super::cells::Cells;
use crate::maths::{self, PIECE, is_shared, of_pieces};
use crate::value::{Numbers, Selection};
use crate::world::Point;
use std::ops::Range;

/// No slot, entry or patch.
pub const NONE: u32 = u32::MAX;

/// Entries past the last, so that a search may read three times eight from any start.
pub const PADDING: usize = 24;

/// Points in a cell, on average.
const DENSITY: f64 = 1.25;

/// A cell with more points than this has its own grid.
const CROWD: usize = 32;

/// Grids inside grids. Each level is many times finer, so only contrived crowds reach this.
const DEPTH: u32 = 12;

/// Points by cell, and in slot order within a cell. A point that was taken out has an `x` of NaN.
#[derive(Clone, Default)]
pub struct Entries {
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    pub slots: Vec<u32>,
}

impl Entries {
    #[inline(always)]
    pub fn point(&self, entry: usize) -> Point {
        [self.xs[entry], self.ys[entry]]
    }

    /// The newest entry of each of so many slots, or [`NONE`].
    pub fn by_slot(&self, slots: usize) -> Vec<u32> {
        let mut entries = vec![NONE; slots];
        for (entry, &slot) in (0..).zip(&self.slots) {
            entries.get_mut(slot as usize).into_iter().for_each(|newest| *newest = entry);
        }
        entries
    }
}

/// What a search does with the entries that may lie within its reach.
pub trait Visitor {
    /// How far to look. It may shrink as the search goes on.
    fn reach(&self) -> f64;

    fn run(&mut self, entries: Range<usize>);

    /// Takes a crowd that stands on one point.
    fn pile(&mut self, entries: Range<usize>) {
        self.run(entries);
    }
}

#[derive(Clone, Copy)]
pub struct Ruler {
    pub low: f64,
    high: f64,
    /// Cells in a unit of length.
    pub scale: f64,
    /// The length of a cell.
    pub step: f64,
    pub cells: usize,
    last_cell: f64,
}

impl Ruler {
    fn new([low, high]: [f64; 2], side: f64, most: usize) -> Ruler {
        let cells = (((high - low) / side) as usize).clamp(1, most);
        let scale = if cells == 1 { 0.0 } else { cells as f64 / (high - low) };
        Ruler { low, high, scale, step: (high - low) / cells as f64, cells, last_cell: cells as f64 - 1.0 }
    }

    #[inline(always)]
    pub fn cell(&self, coordinate: f64) -> usize {
        // Adding 2^52 leaves the nearest whole number in the low bits, for a fraction of the cost of a cast.
        let (cells, last) = ((coordinate - self.low) * self.scale - 0.5, self.last_cell);
        let cells = if cells > 0.0 { cells } else { 0.0 };
        (if cells < last { cells } else { last } + (1u64 << 52) as f64).to_bits() as u32 as usize
    }

    #[inline(always)]
    pub fn span(&self, coordinate: f64, reach: f64) -> [usize; 2] {
        [self.cell(coordinate - reach), self.cell(coordinate + reach)]
    }

    /// The first of the three cells round a coordinate, and no more than how far their nearer end is from it.
    #[inline(always)]
    pub fn three_cells(&self, coordinate: f64) -> (usize, f64) {
        let first = (self.cell(coordinate) as u32).saturating_sub(1).min(self.cells as u32 - 3);
        let from_middle = coordinate - self.low - (f64::from(first) + 1.5) * self.step;
        (first as usize, 1.499 * self.step - from_middle.abs())
    }

    #[inline(always)]
    fn gap(&self, coordinate: f64) -> f64 {
        (self.low - coordinate).max(coordinate - self.high).max(0.0)
    }

    /// No more than the distance from a coordinate to any point in the cell.
    fn gap_to_cell(&self, coordinate: f64, cell: usize) -> f64 {
        let low = self.low + cell as f64 * self.step;
        let rounding = 1e-14 * (self.low.abs() + self.high.abs() + coordinate.abs());
        ((low - coordinate).max(coordinate - low - self.step) - rounding).max(0.0)
    }
}

#[derive(Clone)]
pub struct Grid {
    pub x: Ruler,
    pub y: Ruler,
    /// The first entry of each cell, in rows, and then the end of the last.
    pub starts: Vec<u32>,
    /// The crowded cells, in order, each with its grid, or with none if it is a pile.
    crowds: Vec<(u32, Option<Grid>)>,
}

fn extent(coordinates: &[f64]) -> [f64; 2] {
    if !is_shared(coordinates.len(), PIECE) {
        return extremes(coordinates);
    }
    extremes(of_pieces(coordinates.len(), PIECE, &|stretch| extremes(&coordinates[stretch])).as_flattened())
}

fn extremes(coordinates: &[f64]) -> [f64; 2] {
    // Several running extremes side by side become vector code; a single pair does not.
    let (mut lows, mut highs) = ([f64::MAX; 8], [f64::MIN; 8]);
    for eight in coordinates.chunks(8) {
        for ((low, high), &coordinate) in lows.iter_mut().zip(&mut highs).zip(eight) {
            *low = if coordinate < *low { coordinate } else { *low };
            *high = if coordinate > *high { coordinate } else { *high };
        }
    }
    [lows.into_iter().fold(f64::MAX, f64::min), highs.into_iter().fold(f64::MIN, f64::max)]
}

impl Grid {
    /// Sorts some points into entries, which the grid numbers from `first`.
    pub fn build(xs: &[f64], ys: &[f64], slots: Selection, first: usize, depth: u32) -> (Grid, Entries) {
        let (across, up) = if xs.is_empty() { ([0.0; 2], [0.0; 2]) } else { (extent(xs), extent(ys)) };
        let most = (xs.len() as f64 / DENSITY) as usize + 1;
        let (width, height) = (across[1] - across[0], up[1] - up[0]);
        let side = (width * height / most as f64).sqrt().max(width.max(height) / most as f64).max(1e-140);
        let (x, y) = (Ruler::new(across, side, most), Ruler::new(up, side, most));

        let cells: Vec<u32> = maths::zip(
            xs.len(),
            Numbers::Each(xs),
            Numbers::Each(ys),
            #[inline(always)]
            move |px, py| y.cell(py) as u32 * x.cells as u32 + x.cell(px) as u32,
        );
        // Writing one list at random and reading the three by it misses the cache less.
        let Cells { mut starts, ids: mut order } =
            Cells::new([x.cells * y.cells, x.cells], Selection::first_n(xs.len()), &cells, |cell| [cell]);
        order.extend([NONE; PADDING]);
        let sorted =
            |all: &[f64]| maths::map(&order, |index| all.get(index as usize).map_or(f64::NAN, |each| *each));
        let slot = |index| if index == NONE { NONE } else { slots.get(index as usize) };
        let mut entries = Entries { xs: sorted(xs), ys: sorted(ys), slots: maths::map(&order, slot) };

        let mut crowds = Vec::new();
        let is_crowded = maths::zip_columns(&starts, &starts[1..], |start, end| end - start > CROWD as u32);
        for cell in Selection::first_n(is_crowded.len()).where_is(&is_crowded, true).all().iter() {
            let crowd = starts[cell as usize] as usize..starts[cell as usize + 1] as usize;
            let same = |coordinates: &[f64]| coordinates.iter().all(|&each| each == coordinates[0]);
            let (xs, ys) = (&mut entries.xs[crowd.clone()], &mut entries.ys[crowd.clone()]);
            if same(xs) && same(ys) {
                crowds.push((cell, None));
            } else if depth < DEPTH {
                let slots = &mut entries.slots[crowd.clone()];
                let (grid, inner) =
                    Grid::build(xs, ys, Selection::List(slots), first + crowd.start, depth + 1);
                xs.copy_from_slice(&inner.xs[..crowd.len()]);
                ys.copy_from_slice(&inner.ys[..crowd.len()]);
                slots.copy_from_slice(&inner.slots[..crowd.len()]);
                crowds.push((cell, Some(grid)));
            }
        }
        if first > 0 {
            starts.iter_mut().for_each(|start| *start += first as u32);
        }
        (Grid { x, y, starts, crowds }, entries)
    }

    #[inline(always)]
    pub fn cell(&self, [x, y]: Point) -> usize {
        self.y.cell(y) * self.x.cells + self.x.cell(x)
    }

    /// The finest grid that a point falls in.
    #[inline(always)]
    pub fn finest(&self, point: Point) -> &Grid {
        let mut grid = self;
        while !grid.crowds.is_empty() {
            let cell = grid.cell(point);
            if (grid.starts[cell + 1] - grid.starts[cell]) as usize <= CROWD {
                break;
            }
            match grid
                .crowds
                .binary_search_by_key(&(cell as u32), |crowd| crowd.0)
                .map(|at| &grid.crowds[at].1)
            {
                Ok(Some(inner)) => grid = inner,
                _ => break,
            }
        }
        grid
    }

    pub fn has_pile(&self) -> bool {
        self.crowds.iter().any(|(_, inner)| inner.as_ref().is_none_or(Grid::has_pile))
    }

    /// A reach that is likely to find a neighbour of a point.
    pub fn likely_reach(&self, [x, y]: Point) -> f64 {
        self.x.step.max(self.y.step) + self.x.gap(x) + self.y.gap(y)
    }

    /// Shows the visitor every entry within its reach of a point, and some others, each once.
    #[inline(always)]
    pub fn visit(&self, point: Point, visitor: &mut impl Visitor) {
        let reach = visitor.reach();
        if self.x.gap(point[0]) > reach || self.y.gap(point[1]) > reach {
            return;
        }
        let [bottom, top] = self.y.span(point[1], reach);
        if top - bottom > 5 {
            return self.visit_outward(point, visitor);
        }
        let columns = self.x.span(point[0], reach);
        for row in bottom..top + 1 {
            self.visit_row(row, columns, point, visitor);
        }
    }

    /// Takes the rows from the point outward, each only as wide as the circle of the present reach.
    fn visit_outward(&self, point: Point, visitor: &mut impl Visitor) {
        let middle = self.y.cell(point[1]);
        let mut visit = |row: usize| {
            let (gap, reach) = (self.y.gap_to_cell(point[1], row), visitor.reach());
            if gap <= reach {
                let half = ((reach - gap) * (reach + gap)).sqrt() + 1e-7 * reach;
                self.visit_row(row, self.x.span(point[0], half), point, visitor);
            }
            gap <= reach
        };
        let (mut up, mut down) = (middle..self.y.cells, (0..middle).rev());
        let (mut rising, mut falling) = (true, true);
        while rising || falling {
            rising = rising && up.next().is_some_and(&mut visit);
            falling = falling && down.next().is_some_and(&mut visit);
        }
    }

    #[inline(always)]
    fn visit_row(&self, row: usize, [left, right]: [usize; 2], point: Point, visitor: &mut impl Visitor) {
        let cells = row * self.x.cells + left..row * self.x.cells + right + 1;
        let entries = self.starts[cells.start] as usize..self.starts[cells.end] as usize;
        if entries.len() <= CROWD { visitor.run(entries) } else { self.visit_crowds(cells, point, visitor) }
    }

    #[inline(never)]
    fn visit_crowds(&self, cells: Range<usize>, point: Point, visitor: &mut impl Visitor) {
        let start = |cell: usize| self.starts[cell] as usize;
        let mut next = start(cells.start);
        let first = self.crowds.partition_point(|crowd| (crowd.0 as usize) < cells.start);
        for (cell, inner) in self.crowds[first..].iter().take_while(|crowd| (crowd.0 as usize) < cells.end) {
            let crowd = start(*cell as usize)..start(*cell as usize + 1);
            visitor.run(next..crowd.start);
            next = crowd.end;
            match inner {
                Some(grid) => grid.visit(point, visitor),
                None => visitor.pile(crowd),
            }
        }
        visitor.run(next..start(cells.end));
    }
}
