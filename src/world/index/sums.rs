//! Sums over everyone's neighbours, four askers at a time.
//!
//! The askers on one tile have much the same neighbours. So four of them go side by side in a vector, past each
//! turtle that any of them sees, and each adds either a value or zero. Zero changes no bit of a sum, and the
//! turtles are in who order, so each sum is the plain walk's.

use super::candidates::{Sighting, Watchers};
use super::tiles::{MARGIN, Tiles};
use super::{NONE, Point};
use crate::maths::{Numbers, wide};
use crate::world::{Axis, World};
use std::array::from_fn;
use std::ops::Range;

const LANES: usize = Watchers::LANES;

/// Askers with more candidates than this spend too long on them for a copy to matter.
const LIKELY_MOST: usize = 200;

type Lanes = [f64; LANES];

/// For each set of lanes, all bits in those and none in the others.
static MASKS: [[u64; LANES]; 1 << LANES] = {
    let mut masks = [[0; LANES]; 1 << LANES];
    let mut place = 0;
    while place < LANES << LANES {
        masks[place / LANES][place % LANES] =
            (((place / LANES) >> (place % LANES)) as u64 & 1).wrapping_neg();
        place += 1;
    }
    masks
};

/// Up to four askers of one tile. The last is repeated to fill the lanes.
#[derive(Clone, Copy)]
struct Four {
    indices: [u32; LANES],
    points: [Lanes; 2],
    is_at_seam: bool,
    /// Where their sightings end.
    end: u32,
}

/// Whom some askers see.
pub struct Sightings {
    fours: Vec<Four>,
    sightings: Vec<Sighting>,
}

/// A part of a value.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    /// By asker.
    pub weights: Numbers<'a>,
    /// By slot.
    pub numbers: &'a [f64],
    /// If those are coordinates, of which the offset is meant: along x (0) or y (1).
    pub axis: Option<usize>,
}

impl Tiles {
    /// For a stretch of [`Tiles::order`]. `asker` gives the point of an index, and the slot that it leaves out.
    pub fn sight(
        &self,
        world: &World,
        stretch: Range<usize>,
        limit: f64,
        asker: impl Fn(usize) -> (Point, u32),
    ) -> Sightings {
        let reach = limit.max(0.0).sqrt() + MARGIN;
        let order = &self.order()[stretch.clone()];
        let first_tile = self.tile_of_asker[order[0] as usize] as usize;
        // Fetching for all at once lets the processor overlap the waits for memory.
        let askers: Vec<_> = order.iter().map(|&index| asker(index as usize)).collect();
        // Enough for most, so that the lists need not be copied as they grow.
        let likely = (self.tests / self.order().len()).min(LIKELY_MOST);
        let mut found = Sightings::with_room(order.len() / 2, order.len() * likely / LANES);
        let (mut points, mut room) = (Vec::new(), Vec::new());
        wide(
            #[inline(always)]
            || {
                for (tile, ends) in (first_tile..).zip(self.askers.starts[first_tile..].windows(2)) {
                    let [start, end] = [0, 1]
                        .map(|side| (ends[side] as usize).clamp(stretch.start, stretch.end) - stretch.start);
                    if start == order.len() {
                        break;
                    } else if start == end {
                        continue;
                    }
                    let slots = self.candidates.of(tile);
                    points.clear();
                    points.extend(slots.iter().map(|&slot| world.turtles.point(slot)));
                    let is_at_seam = self.is_outer(tile)
                        && askers[start..end].iter().any(|asker| world.topology.meets_seam(asker.0, reach));
                    for first in (start..end).step_by(LANES) {
                        let places: [usize; LANES] = from_fn(|lane| (first + lane).min(end - 1));
                        let skipped: [u32; LANES] = from_fn(|lane| askers[places[lane]].1);
                        let four = Four {
                            indices: from_fn(|lane| order[places[lane]]),
                            points: from_fn(|axis| from_fn(|lane| askers[places[lane]].0[axis])),
                            is_at_seam,
                            end: 0,
                        };
                        let candidates = slots
                            .iter()
                            .map(|&slot| Sighting::new(slot, Sighting::ALL))
                            .zip(points.iter().copied());
                        found.add(world, four, skipped, limit, &mut room, candidates);
                    }
                }
            },
        );
        found
    }
}

impl Sightings {
    fn with_room(fours: usize, sightings: usize) -> Sightings {
        Sightings { fours: Vec::with_capacity(fours), sightings: Vec::with_capacity(sightings) }
    }

    #[inline(always)]
    fn each_four(&self) -> impl Iterator<Item = (&Four, &[Sighting])> {
        let mut start = 0;
        self.fours.iter().map(move |four| {
            (four, &self.sightings[std::mem::replace(&mut start, four.end as usize)..four.end as usize])
        })
    }

    /// The same within a smaller squared distance.
    pub fn narrowed(&self, world: &World, limit: f64) -> Sightings {
        let mut found = Sightings::with_room(self.fours.len(), self.sightings.len() / 4);
        let mut room = Vec::new();
        wide(
            #[inline(always)]
            || {
                // With one length, one test of a slot serves both.
                let (xs, ys) = (&world.turtles.xs[..], &world.turtles.ys[..world.turtles.xs.len()]);
                for (four, sightings) in self.each_four() {
                    let candidates = sightings.iter().map(
                        #[inline(always)]
                        move |&each| (each, [xs[each.slot() as usize], ys[each.slot() as usize]]),
                    );
                    found.add(world, *four, [NONE; LANES], limit, &mut room, candidates);
                }
            },
        );
        found
    }

    /// Adds some askers. Each candidate comes with the lanes that may see it, and `room` is to sift them in.
    #[inline(always)]
    fn add(
        &mut self,
        world: &World,
        four: Four,
        skipped: [u32; LANES],
        limit: f64,
        room: &mut Vec<Sighting>,
        candidates: impl ExactSizeIterator<Item = (Sighting, Point)>,
    ) {
        if room.len() < candidates.len() {
            room.resize(candidates.len(), Sighting::default());
        }
        let laps = four.is_at_seam.then(|| [world.topology.x, world.topology.y].map(Axis::lap));
        let added = sift(world, Watchers { points: four.points, skipped, limit, laps }, candidates, room);
        self.sightings.extend_from_slice(&room[..added]);
        self.fours.push(Four { end: self.sightings.len() as u32, ..four });
    }

    /// For each asker, at its [`Sightings::places`], the sum of some terms over those that it sees, or their
    /// number if there are no terms. `passes` tells by slot who counts at all.
    pub fn tally(&self, world: &World, terms: &[Term], passes: Option<&[bool]>) -> Vec<f64> {
        match *terms {
            [] => self.tally_of(world, [], passes),
            [only] => self.tally_of(world, [only], passes),
            [first, second, ..] => self.tally_of(world, [first, second], passes),
        }
        .into_flattened()
    }

    /// For each of so many askers, where its tally lies among those of all pieces.
    pub fn places(pieces: &[Sightings], askers: usize) -> Vec<u32> {
        let mut places = vec![0; askers];
        for (first, four) in (0..).step_by(LANES).zip(pieces.iter().flat_map(|piece| &piece.fours)) {
            (first..).zip(four.indices).for_each(|(place, index)| places[index as usize] = place);
        }
        places
    }

    fn tally_of<const TERMS: usize>(
        &self,
        world: &World,
        terms: [Term; TERMS],
        passes: Option<&[bool]>,
    ) -> Vec<Lanes> {
        let axes = terms.map(|term| term.axis.map(|axis| [world.topology.x, world.topology.y][axis]));
        let mut sums = Vec::with_capacity(self.fours.len());
        wide(
            #[inline(always)]
            || {
                for (four, sightings) in self.each_four() {
                    let lanes = |each: Sighting| {
                        each.lanes() * u32::from(passes.is_none_or(|passes| passes[each.slot() as usize]))
                    };
                    match (four.is_at_seam, passes) {
                        (false, None) => {
                            sums.push(sum(four, sightings, &terms, [None; TERMS], Sighting::lanes))
                        }
                        (false, _) => sums.push(sum(four, sightings, &terms, [None; TERMS], lanes)),
                        (true, _) => sums.push(sum(four, sightings, &terms, axes, lanes)),
                    }
                }
            },
        );
        sums
    }
}

/// Puts the candidates that any of four sees at the front of `room`, and counts them.
#[inline(always)]
fn sift(
    world: &World,
    watchers: Watchers,
    candidates: impl Iterator<Item = (Sighting, Point)>,
    room: &mut [Sighting],
) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::find() {
        return avx2.watch(watchers, candidates, room);
    }
    let Watchers { points: [xs, ys], skipped, limit, .. } = watchers;
    let mut len = 0;
    for (candidate, point) in candidates {
        let sees = |lane: usize| {
            (world.topology.square([xs[lane], ys[lane]], point) <= limit)
                & (skipped[lane] != candidate.slot())
        };
        let lanes =
            candidate.lanes() & (0..LANES).fold(0, |lanes, lane| lanes | u32::from(sees(lane)) << lane);
        room[len] = Sighting::new(candidate.slot(), lanes);
        len += usize::from(lanes != 0);
    }
    len
}

/// `axes` are given for the terms whose offsets may lead across a seam.
#[inline(always)]
fn sum<const TERMS: usize>(
    four: &Four,
    sightings: &[Sighting],
    terms: &[Term; TERMS],
    axes: [Option<Axis>; TERMS],
    lanes: impl Fn(Sighting) -> u32,
) -> Lanes {
    let origins: [Lanes; TERMS] =
        from_fn(|term| terms[term].axis.map_or([0.0; LANES], |axis| four.points[axis % 2]));
    let weights: [Lanes; TERMS] = from_fn(|term| match terms[term].weights {
        Numbers::Same(weight) => [weight; LANES],
        Numbers::Each(weights) => from_fn(|lane| weights[four.indices[lane] as usize]),
    });
    let mut sums = [0.0; LANES];
    for &sighting in sightings {
        let mut values = [1.0; LANES];
        for term in 0..TERMS {
            let number = terms[term].numbers[sighting.slot() as usize];
            let parts: Lanes = match axes[term] {
                Some(axis) => from_fn(|lane| weights[term][lane] * axis.offset(origins[term][lane], number)),
                None => from_fn(|lane| weights[term][lane] * (number - origins[term][lane])),
            };
            values = if term == 0 { parts } else { from_fn(|lane| values[lane] + parts[lane]) };
        }
        let mask = MASKS[lanes(sighting) as usize % MASKS.len()];
        for lane in 0..LANES {
            sums[lane] += f64::from_bits(values[lane].to_bits() & mask[lane]);
        }
    }
    from_fn(|lane| sums[lane])
}
