//! Sums over everyone's neighbours, four askers at a time.
//!
//! The askers on one tile have much the same neighbours. So four of them go side by side in a vector, past each
//! turtle that any of them sees, and each adds either a value or zero. Zero changes no bit of a sum, and the
//! turtles are in who order, so each sum is the plain walk's.

use super::NONE;
use super::candidates::{Candidate, Sighting, Watchers};
use super::lineup::Lineup;
use super::tiles::Tiles;
use crate::maths::{self, Numbers, wide};
use crate::world::{Axis, Topology, World};
use std::array::from_fn;
use std::ops::Range;
use std::sync::Arc;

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

/// Up to four askers of one tile. The lanes after them see nobody.
#[derive(Clone, Copy)]
struct Four {
    /// The entry of the first.
    first: u32,
    len: u8,
    is_at_seam: bool,
    /// Where their sightings end.
    end: u32,
}

impl Four {
    /// Their own among some items by entry.
    #[inline(always)]
    fn of<T: Copy>(self, items: &[T]) -> [T; LANES] {
        *items[self.first as usize..].first_chunk().expect("a lineup is padded")
    }
}

/// Whom a stretch of askers sees.
pub struct Sightings {
    lineup: Arc<Lineup>,
    fours: Vec<Four>,
    sightings: Vec<Sighting>,
}

/// A part of a value.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    /// By asker's entry.
    pub weights: Numbers<'a>,
    /// By member's entry.
    pub numbers: &'a [f64],
    /// If those are coordinates, of which the offset is meant: along x (0) or y (1).
    pub axis: Option<usize>,
}

impl Tiles {
    /// For a stretch of askers' entries. Each `skips` itself, or not.
    pub fn sight(
        &self,
        World { topology, turtles, .. }: &World,
        stretch: Range<usize>,
        skips: bool,
    ) -> Sightings {
        let (askers, members, reach) = (&self.lineup.askers, self.lineup.members(turtles), self.reach());
        // Enough for most, so that the lists need not be copied as they grow.
        let likely = (self.tests / self.lineup.places.len()).min(LIKELY_MOST);
        let mut found = Sightings::with_room(&self.lineup, stretch.len() / 2, stretch.len() * likely / LANES);
        // Fetching for all tiles at once lets the processor overlap the waits for memory.
        let tiles: Vec<_> = self.under(stretch).collect();
        let entries =
            maths::concat(&tiles.iter().map(|&(tile, _)| self.candidates.of(tile)).collect::<Vec<_>>());
        let fetched: Vec<_> = entries.iter().map(|&entry| members.slot_and_point(entry)).collect();
        let (mut start, mut room) = (0, Vec::new());
        wide(
            #[inline(always)]
            || {
                for (tile, on_tile) in tiles {
                    let entries = self.candidates.of(tile);
                    let near = &fetched[start..][..entries.len()];
                    start += entries.len();
                    let is_at_seam = self.is_outer(tile)
                        && on_tile.clone().any(|entry| topology.meets_seam(askers.point(entry), reach));
                    for first in on_tile.clone().step_by(LANES) {
                        let len = LANES.min(on_tile.end - first) as u8;
                        let four = Four { first: first as u32, len, is_at_seam, end: 0 };
                        let skipped = if skips { four.of(&askers.slots) } else { [NONE; LANES] };
                        let candidates = entries.iter().zip(near).map(
                            #[inline(always)]
                            move |(&entry, &(slot, point))| Candidate {
                                sighting: Sighting::new(entry, (1 << len) - 1),
                                slot,
                                point,
                            },
                        );
                        found.add(topology, four, skipped, self.limit, &mut room, candidates);
                    }
                }
            },
        );
        found
    }
}

impl Sightings {
    fn with_room(lineup: &Arc<Lineup>, fours: usize, sightings: usize) -> Sightings {
        let (fours, sightings) = (Vec::with_capacity(fours), Vec::with_capacity(sightings));
        Sightings { lineup: lineup.clone(), fours, sightings }
    }

    #[inline(always)]
    fn each_four(&self) -> impl Iterator<Item = (Four, &[Sighting])> {
        let mut start = 0;
        self.fours.iter().map(move |&four| {
            (four, &self.sightings[std::mem::replace(&mut start, four.end as usize)..four.end as usize])
        })
    }

    #[inline(always)]
    fn points(&self, four: Four) -> [Lanes; 2] {
        [four.of(&self.lineup.askers.xs), four.of(&self.lineup.askers.ys)]
    }

    /// The same within a smaller squared distance.
    pub fn narrowed(&self, World { topology, turtles, .. }: &World, limit: f64) -> Sightings {
        let mut found = Sightings::with_room(&self.lineup, self.fours.len(), self.sightings.len() / 4);
        let ([xs, ys], mut room) = (self.lineup.members(turtles).points, Vec::new());
        wide(
            #[inline(always)]
            || {
                // With one length, one test of an entry serves both.
                let ys = &ys[..xs.len()];
                for (four, sightings) in self.each_four() {
                    // No slot is needed, since those to be skipped have been.
                    let candidates = sightings.iter().map(
                        #[inline(always)]
                        move |&sighting| {
                            let entry = sighting.entry() as usize;
                            Candidate { sighting, slot: 0, point: [xs[entry], ys[entry]] }
                        },
                    );
                    found.add(topology, four, [NONE; LANES], limit, &mut room, candidates);
                }
            },
        );
        found
    }

    /// Adds some askers, with `room` to sift their candidates in.
    #[inline(always)]
    fn add(
        &mut self,
        topology: &Topology,
        four: Four,
        skipped: [u32; LANES],
        limit: f64,
        room: &mut Vec<Sighting>,
        candidates: impl ExactSizeIterator<Item = Candidate>,
    ) {
        if room.len() < candidates.len() {
            room.resize(candidates.len(), Sighting::default());
        }
        let laps = four.is_at_seam.then(|| [topology.x, topology.y].map(Axis::lap));
        let added =
            sift(topology, Watchers { points: self.points(four), skipped, limit, laps }, candidates, room);
        self.sightings.extend_from_slice(&room[..added]);
        self.fours.push(Four { end: self.sightings.len() as u32, ..four });
    }

    /// For each asker, the sum of some terms over those that it sees, or their number if there are no terms.
    /// `passes` tells by member's entry who counts at all.
    pub fn tally(&self, topology: &Topology, terms: &[Term], passes: Option<&[bool]>) -> Vec<f64> {
        match *terms {
            [] => self.tally_of(topology, [], passes),
            [only] => self.tally_of(topology, [only], passes),
            [first, second, ..] => self.tally_of(topology, [first, second], passes),
        }
    }

    fn tally_of<const TERMS: usize>(
        &self,
        topology: &Topology,
        terms: [Term; TERMS],
        passes: Option<&[bool]>,
    ) -> Vec<f64> {
        let axes = terms.map(|term| term.axis.map(|axis| [topology.x, topology.y][axis]));
        let mut sums = Vec::with_capacity(LANES * self.fours.len());
        wide(
            #[inline(always)]
            || {
                for (four, sightings) in self.each_four() {
                    let lanes = |each: Sighting| {
                        each.lanes() * u32::from(passes.is_none_or(|passes| passes[each.entry() as usize]))
                    };
                    let askers = (four, self.points(four));
                    let len = sums.len() + usize::from(four.len);
                    // Writing all lanes and cutting some off takes no branch.
                    sums.extend(match (four.is_at_seam, passes) {
                        (false, None) => sum(askers, sightings, &terms, [None; TERMS], Sighting::lanes),
                        (false, _) => sum(askers, sightings, &terms, [None; TERMS], lanes),
                        (true, _) => sum(askers, sightings, &terms, axes, lanes),
                    });
                    sums.truncate(len);
                }
            },
        );
        sums
    }
}

/// Puts the candidates that any of four sees at the front of `room`, and counts them.
#[inline(always)]
fn sift(
    topology: &Topology,
    watchers: Watchers,
    candidates: impl Iterator<Item = Candidate>,
    room: &mut [Sighting],
) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::find() {
        return avx2.watch(watchers, candidates, room);
    }
    let Watchers { points: [xs, ys], skipped, limit, .. } = watchers;
    let mut len = 0;
    for Candidate { sighting, slot, point } in candidates {
        let sees =
            |lane: usize| (topology.square([xs[lane], ys[lane]], point) <= limit) & (skipped[lane] != slot);
        let lanes =
            sighting.lanes() & (0..LANES).fold(0, |lanes, lane| lanes | u32::from(sees(lane)) << lane);
        room[len] = Sighting::new(sighting.entry(), lanes);
        len += usize::from(lanes != 0);
    }
    len
}

/// `axes` are given for the terms whose offsets may lead across a seam.
#[inline(always)]
fn sum<const TERMS: usize>(
    (four, points): (Four, [Lanes; 2]),
    sightings: &[Sighting],
    terms: &[Term; TERMS],
    axes: [Option<Axis>; TERMS],
    lanes: impl Fn(Sighting) -> u32,
) -> Lanes {
    let origins: [Lanes; TERMS] =
        from_fn(|term| terms[term].axis.map_or([0.0; LANES], |axis| points[axis % 2]));
    let weights: [Lanes; TERMS] = from_fn(|term| match terms[term].weights {
        Numbers::Same(weight) => [weight; LANES],
        Numbers::Each(weights) => four.of(weights),
    });
    let mut sums = [0.0; LANES];
    for &sighting in sightings {
        let mut values = [1.0; LANES];
        for term in 0..TERMS {
            let number = terms[term].numbers[sighting.entry() as usize];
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
