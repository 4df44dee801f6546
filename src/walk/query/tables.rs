//! A crowd's counts, sums and means along links or over neighbouring patches, where the blocks are the same for every asker.
//!
//! Each member then works them out once, into a table, and not once for each asker that finds it.

use super::blocks::Worked;
use super::sums::is_sum;
use super::{Asking, Region};
use crate::maths::{self, all_finite};
use crate::program::{ExprKind, tree};
use crate::value::{Column, NumberColumn, Selection};
use crate::walk::{Evaluator, Flow};
use crate::words::families::{Place, Verb};
use crate::world::{Agent, Axis, EVERY_BREED, EVERY_KIND, Kind, Radius, Set, World};
use std::ops::Range;

/// Askers in one piece of work, and askers enough for more than one thread. A sum from a table is quick, so both are large.
const PIECE: usize = 4096;
const MANY: usize = 10_000;

/// Patches that are fewer than one in this many should not pay for a pass over all.
const MINORITY: usize = 8;

/// What each member adds, by slot. Those who do not count have 0, which changes no bit of a sum.
enum Table {
    /// These take an eighth of the cache that numbers would.
    Ones(Vec<u8>),
    Numbers(Vec<f64>),
}

/// Gives each asker's sum of a table.
type AddUp<'a> = dyn Fn(&mut Evaluator, &Table) -> Flow<Vec<f64>> + 'a;

/// The neighbours of each patch, which lie at the same steps from all.
struct Neighbourhoods {
    axes: [Axis; 2],
    /// How many rows and columns they reach out.
    reach: usize,
    /// The column and row of each within the square that they lie in, in order.
    steps: Vec<[usize; 2]>,
}

impl Neighbourhoods {
    /// None for another place, if there are none, or if the square is not smaller than the world.
    fn new(world: &World, place: Place, input: f64) -> Option<Neighbourhoods> {
        let reach = match place {
            Place::Beside => 1,
            Place::Around | Place::Within => input as u32 as usize,
            _ => return None,
        };
        let axes = [world.topology.x, world.topology.y];
        let width = axes[0].patches as usize;
        let slot = axes
            .iter()
            .all(|axis| 2 * reach < axis.patches as usize)
            .then(|| (reach * width + reach) as u32)?;
        let area = place.area(world, Agent { kind: Kind::Patch, slot }, Set::Patches, [input, 0.0], &mut {
            Radius::NONE
        });
        let mut found = Vec::new();
        world.search(Set::Patches, area, slot, &mut found);
        let steps = found.iter().map(|&patch| [patch as usize % width, patch as usize / width]).collect();
        (!found.is_empty()).then_some(Neighbourhoods { axes, reach, steps })
    }

    /// The column (0) or row (1) that a step leads to, unless that is beyond an edge.
    fn line(&self, axis: usize, from: usize, step: usize) -> Option<usize> {
        let (count, wraps) = (self.axes[axis].patches as usize, self.axes[axis].wraps());
        match (from + step).checked_sub(self.reach) {
            Some(line) if line < count => Some(line),
            Some(line) => wraps.then_some(line - count),
            None => wraps.then_some(from + step + count - self.reach),
        }
    }

    /// Adds up a table for each patch of some rows. Away from the edges a whole row goes together, one step after another.
    fn sums<T: Copy + Into<f64> + Sync>(&self, rows: Range<usize>, table: &[T]) -> Vec<f64> {
        let (width, reach) = (self.axes[0].patches as usize, self.reach);
        let (mut sums, mut found) = (vec![0.0; rows.len() * width], Vec::new());
        for (row, sums) in rows.zip(sums.chunks_exact_mut(width)) {
            let is_inner = row >= reach && (row + reach + 1) * width <= table.len();
            let middle = if is_inner { reach..width - reach } else { 0..0 };
            for column in (0..middle.start).chain(middle.end..width) {
                found.clear();
                found.extend(
                    self.steps
                        .iter()
                        .filter_map(|&[x, y]| Some(self.line(1, row, y)? * width + self.line(0, column, x)?)),
                );
                // A seam changes their order, which decides the bits of a sum.
                found.sort_unstable();
                sums[column] = found.iter().fold(0.0, |sum, &patch| sum + table[patch].into());
            }
            for [x, y] in self.steps.iter().filter(|_| is_inner) {
                let values = &table[(row - reach + y) * width + x..];
                maths::update(&mut sums[middle.clone()], values, |sum, value| *sum += value.into());
            }
        }
        sums
    }
}

/// The sum of a table over those that a route leads to from a turtle.
fn sum_linked(world: &World, slot: u32, route: f64, table: &Table) -> f64 {
    let (mut count, mut sum) = (0, 0.0);
    match table {
        Table::Ones(ones) => {
            world.visit_linked(slot, route, |other| count += u32::from(ones[other as usize]))
        }
        Table::Numbers(numbers) => world.visit_linked(slot, route, |other| sum += numbers[other as usize]),
    }
    sum + f64::from(count)
}

impl Evaluator<'_, '_> {
    /// None for any other query, or if the askers would work out fewer values by themselves.
    pub(super) fn by_tables(&mut self, asking: &Asking, region: &Region) -> Flow<Option<Column>> {
        let (world, query) = (self.world, asking.query);
        if !(world.shortcuts.sums && is_sum(query) && asking.has_same_blocks_for_all()) {
            return Ok(None);
        }
        // A call might never return for a member that no asker finds.
        let has_calls =
            tree::blocks(query).flat_map(tree::parts).any(|part| matches!(part.kind, ExprKind::Call(_)));
        let patches = world.topology.patch_count();
        let are_enough_patches = match has_calls {
            true => asking.slots == Selection::first_n(patches),
            false => asking.len() * MINORITY >= patches,
        };
        match (region, asking.group.kind(), query.name.set) {
            (Region::Linked(routes), ..) if !has_calls => self.along_links(asking, routes),
            (Region::Placed(place, [input, _]), Kind::Patch, Set::Patches) if are_enough_patches => {
                let all = input.only_value().and_then(|input| Neighbourhoods::new(world, *place, input));
                all.map_or(Ok(None), |all| self.over_neighbours(asking, &all))
            }
            _ => Ok(None),
        }
    }

    fn along_links(&mut self, asking: &Asking, routes: &NumberColumn) -> Flow<Option<Column>> {
        let world = self.world;
        let pairs = 2 * asking.len() * world.links.count(EVERY_KIND) / world.turtles.count(EVERY_BREED);
        if pairs < world.turtles.slots() || tree::blocks(asking.query).next().is_none() {
            return Ok(None);
        }
        self.with_tables(asking, world.turtles.slots(), &|evaluator, table| {
            let sum = |asker| sum_linked(world, asking.slots.get(asker), routes.get(asker), table);
            let piece = |_: &mut Evaluator, askers: Range<usize>| Ok(askers.map(sum).collect::<Vec<_>>());
            Ok(maths::concat(&evaluator.in_pieces(asking.len(), PIECE, asking.len() >= MANY, piece)?))
        })
    }

    fn over_neighbours(&mut self, asking: &Asking, all: &Neighbourhoods) -> Flow<Option<Column>> {
        let [width, height] = all.axes.map(|axis| axis.patches as usize);
        let patches = width * height;
        self.with_tables(asking, patches, &|evaluator, table| {
            let band = |_: &mut Evaluator, rows| match table {
                Table::Ones(ones) => Ok(all.sums(rows, ones)),
                Table::Numbers(numbers) => Ok(all.sums(rows, numbers)),
            };
            let sums =
                maths::concat(&evaluator.in_pieces(height, PIECE.div_ceil(width), patches >= MANY, band)?);
            Ok(if asking.slots == Selection::first_n(patches) { sums } else { asking.slots.gather(&sums) })
        })
    }

    fn with_tables(&mut self, asking: &Asking, slots: usize, add_up: &AddUp) -> Flow<Option<Column>> {
        let (verb, value) = (asking.query.name.verb, asking.query.value.as_ref());
        if value.is_some_and(|value| value.value_type.is_likely_vector()) {
            return Ok(None);
        }
        // A block may fail for a member that no asker finds.
        let Some((passing, Worked::Numbers(values))) =
            self.speculate(|evaluator| evaluator.run_for_all(asking, value))?
        else {
            return Ok(None);
        };
        let passing = passing.all();
        let ones = || {
            let mut ones = vec![0; slots];
            passing.fill(1, &mut ones);
            Table::Ones(ones)
        };
        if verb == Verb::Count {
            return add_up(self, &ones()).map(|counts| Some(Column::Numbers(counts)));
        }
        let mut numbers = vec![0.0; slots];
        passing.scatter(&values.view().spread(passing.len()), &mut numbers);
        let mut results = add_up(self, &Table::Numbers(numbers))?;
        if verb == Verb::Average {
            maths::update(&mut results, &add_up(self, &ones())?, |sum, count| *sum /= count);
        }
        Ok(all_finite(&results).then_some(Column::Numbers(results)))
    }
}
