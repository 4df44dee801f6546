//! Sums over everyone's neighbours, four askers at a time.
//!
//! The askers on one tile have much the same neighbours. So four of them go side by side in a vector, past each
//! turtle that any of them sees, and each adds either a value or zero. Zero changes no bit of a sum, and the
//! turtles are in who order, so each sum is the plain walk's.

use super::NONE;
use super::candidates::{Candidate, MASKS, Sighting, WATCHERS, Watchers, Weighted};
use super::lineup::{Lineup, Members};
use super::tiles::Tiles;
use crate::maths::{self, Numbers, array_of, wide};

use crate::world::{Agent, Area, Kind, Topology, Turtles, World};
use std::ops::Range;
use std::sync::Arc;

const LANES: usize = WATCHERS;

/// Askers with more candidates than this spend too long on them for a copy to matter.
const LIKELY_MOST: usize = 200;

/// The bits of the first item of a sum of no vectors. They are those of -0, which no sum that starts from 0 can be.
pub const NOBODY: u64 = 1 << 63;

type Lanes = [f64; LANES];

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

/// Whom one of those askers sees.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    members: Members<'a>,
    sightings: &'a [Sighting],
    lane: usize,
}

impl Seen<'_> {
    /// The places that [`Seen::write`] needs.
    #[inline(always)]
    pub fn room(self) -> usize {
        self.sightings.len()
    }

    /// Puts their slots in order at the start of `room`, and counts them.
    #[inline(always)]
    pub fn write(self, room: &mut [u32]) -> usize {
        let mut len = 0;
        for sighting in self.sightings {
            room[len] = self.members.slot(sighting.entry());
            len += (sighting.lanes() >> self.lane) as usize & 1;
        }
        len
    }
}

/// A part of a value.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    /// By asker's entry.
    pub weights: Numbers<'a>,
    /// By member's entry, for each item of a vector. A number has only the first.
    pub numbers: [&'a [f64]; 3],
    /// How far apart the numbers of two entries lie.
    pub stride: usize,
    /// If those are coordinates, of which the offset is meant: the axis of the first item.
    pub axis: Option<usize>,
}

impl Tiles {
    /// For a stretch of askers' entries. Each `skips` itself, or not.
    pub fn sight(&self, world: &World, stretch: Range<usize>, skips: bool) -> Sightings {
        if self.lineup.is_in_air() {
            self.sight_in::<3>(world, stretch, skips)
        } else {
            self.sight_in::<2>(world, stretch, skips)
        }
    }

    fn sight_in<const D: usize>(
        &self,
        World { topology, turtles, .. }: &World,
        stretch: Range<usize>,
        skips: bool,
    ) -> Sightings {
        let (askers, members, reach) =
            (&*self.lineup, self.lineup.members(turtles.coordinates()), self.reach());
        // Enough for most, so that the lists need not be copied as they grow.
        let likely = (self.tests / self.lineup.places.len()).min(LIKELY_MOST);
        let mut found = Sightings::with_room(&self.lineup, stretch.len() / 2, stretch.len() * likely / LANES);
        // Fetching for all tiles at once lets the processor overlap the waits for memory.
        let tiles: Vec<_> = self.under(stretch).collect();
        let entries =
            maths::concat(&tiles.iter().map(|&(tile, _)| self.candidates.of(tile)).collect::<Vec<_>>());
        let fetched = maths::map(
            &entries,
            #[inline(always)]
            |entry| members.slot_and_point::<D>(entry),
        );
        let (mut start, mut room) = (0, Vec::new());
        wide(
            #[inline(always)]
            || {
                for (tile, on_tile) in tiles {
                    let entries = self.candidates.of(tile);
                    let near = &fetched[start..][..entries.len()];
                    start += entries.len();
                    let is_at_seam = self.is_outer(tile)
                        && on_tile.clone().any(|entry| topology.meets_seam(askers.point::<D>(entry), reach));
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

    /// The index of each asker, in the order of their entries, and whom it sees.
    pub fn askers<'a>(&'a self, turtles: &'a Turtles) -> impl Iterator<Item = (usize, Seen<'a>)> {
        let members = self.lineup.members(turtles.coordinates());
        self.each_four().flat_map(move |(four, sightings)| {
            let index = move |lane| self.lineup.order[four.first as usize + lane] as usize;
            (0..four.len.into()).map(move |lane| (index(lane), Seen { members, sightings, lane }))
        })
    }

    #[inline(always)]
    fn points<const D: usize>(&self, four: Four) -> [Lanes; D] {
        array_of(|axis| four.of(&self.lineup.points[axis]))
    }

    /// The same within a smaller squared distance.
    pub fn narrowed(&self, world: &World, limit: f64) -> Sightings {
        if self.lineup.is_in_air() {
            self.narrowed_in::<3>(world, limit)
        } else {
            self.narrowed_in::<2>(world, limit)
        }
    }

    fn narrowed_in<const D: usize>(&self, World { topology, turtles, .. }: &World, limit: f64) -> Sightings {
        let mut found = Sightings::with_room(&self.lineup, self.fours.len(), self.sightings.len() / 4);
        let (points, mut room) = (self.lineup.members(turtles.coordinates()).points, Vec::new());
        wide(
            #[inline(always)]
            || {
                // With one length, one test of an entry serves all.
                let points: [&[f64]; D] = array_of(|axis| &points[axis][..points[0].len()]);
                for (four, sightings) in self.each_four() {
                    // No slot is needed, since those to be skipped have been.
                    let candidates = sightings.iter().map(
                        #[inline(always)]
                        move |&sighting| {
                            let entry = sighting.entry() as usize;
                            Candidate {
                                sighting,
                                slot: 0,
                                point: array_of::<_, D>(|axis| points[axis][entry]),
                            }
                        },
                    );
                    found.add(topology, four, [NONE; LANES], limit, &mut room, candidates);
                }
            },
        );
        found
    }

    /// The same for only those whom each asker sees in its cone. `cone` is given an asker's index.
    pub fn in_cones(&self, world: &World, cone: impl Fn(usize) -> Area) -> Sightings {
        let mut found = Sightings::with_room(&self.lineup, self.fours.len(), self.sightings.len());
        let members = self.lineup.members(world.turtles.coordinates());
        for (four, sightings) in self.each_four() {
            let start = found.sightings.len();
            found.sightings.extend_from_slice(sightings);
            for (lane, entry) in (four.first as usize..).take(four.len.into()).enumerate() {
                let (sees, from) =
                    (cone(self.lineup.order[entry] as usize).sees(world), self.lineup.point(entry));
                for sighting in
                    found.sightings[start..].iter_mut().filter(|each| each.lanes() >> lane & 1 == 1)
                {
                    let (slot, point) = members.slot_and_point(sighting.entry());
                    let is_hidden =
                        !sees(Agent { kind: Kind::Turtle, slot }, world.topology.offset(from, point));
                    *sighting =
                        Sighting::new(sighting.entry(), sighting.lanes() ^ u32::from(is_hidden) << lane);
                }
            }
            found.fours.push(four);
        }
        found
    }

    /// Adds some askers, with `room` to sift their candidates in.
    #[inline(always)]
    fn add<const D: usize>(
        &mut self,
        topology: &Topology,
        four: Four,
        skipped: [u32; LANES],
        limit: f64,
        room: &mut Vec<Sighting>,
        candidates: impl ExactSizeIterator<Item = Candidate<D>>,
    ) {
        if room.len() < candidates.len() {
            room.resize(candidates.len(), Sighting::default());
        }
        let laps = four.is_at_seam.then(|| topology.laps());
        let added =
            sift(topology, Watchers { points: self.points(four), skipped, limit, laps }, candidates, room);
        self.sightings.extend_from_slice(&room[..added]);
        self.fours.push(Four { end: self.sightings.len() as u32, ..four });
    }

    /// For each asker, the sum of each item of some terms over those that it sees, or their number if there are no
    /// terms. `passes` tells by member's entry who counts at all. An empty sum of vectors starts with [`NOBODY`].
    pub fn tally<const ITEMS: usize>(
        &self,
        topology: &Topology,
        terms: &[Term],
        passes: Option<&[bool]>,
    ) -> Vec<[f64; ITEMS]> {
        match *terms {
            [] => self.tally_of(topology, [], passes),
            [only] => self.tally_of(topology, [only], passes),
            [first, second, ..] => self.tally_of(topology, [first, second], passes),
        }
    }

    fn tally_of<const TERMS: usize, const ITEMS: usize>(
        &self,
        topology: &Topology,
        terms: [Term; TERMS],
        passes: Option<&[bool]>,
    ) -> Vec<[f64; ITEMS]> {
        let mut weighted = terms.map(|term| Weighted {
            weights: [0.0; LANES],
            origins: [[0.0; LANES]; ITEMS],
            laps: array_of(|item| {
                term.axis.map_or(f64::INFINITY, |first| topology.axes()[first + item].lap())
            }),
            numbers: array_of(|item| term.numbers[item]),
            stride: term.stride,
        });
        let askers: usize = self.fours.iter().map(|four| usize::from(four.len)).sum();
        let (mut sums, mut len) = (vec![[0.0; ITEMS]; askers + LANES], 0);
        wide(
            #[inline(always)]
            || {
                for (four, sightings) in self.each_four() {
                    let lanes = |each: Sighting| {
                        each.lanes() * u32::from(passes.is_none_or(|passes| passes[each.entry() as usize]))
                    };
                    for (weighted, term) in weighted.iter_mut().zip(&terms) {
                        if let Some(first) = term.axis {
                            weighted.origins = array_of(|item| four.of(&self.lineup.points[first + item]));
                        }
                        weighted.weights = match term.weights {
                            Numbers::Same(weight) => [weight; LANES],
                            Numbers::Each(weights) => four.of(weights),
                        };
                    }
                    let (mut totals, seen): ([Lanes; ITEMS], u32) = match (four.is_at_seam, passes) {
                        (false, None) => sum::<_, _, false>(&weighted, sightings, Sighting::lanes),
                        _ => sum::<_, _, true>(&weighted, sightings, lanes),
                    };
                    if ITEMS > 1 {
                        let blind = MASKS[!seen as usize % MASKS.len()];
                        totals[0] =
                            array_of(|lane| f64::from_bits(totals[0][lane].to_bits() | blind[lane] & NOBODY));
                    }
                    // Writing all lanes, and the next four over the spare ones, takes no branch.
                    for (lane, sum) in sums[len..][..LANES].iter_mut().enumerate() {
                        *sum = array_of(|item| totals[item][lane]);
                    }
                    len += usize::from(four.len);
                }
            },
        );
        sums.truncate(len);
        sums
    }
}

/// Puts the candidates that any of four sees at the front of `room`, and counts them.
#[inline(always)]
fn sift<const D: usize>(
    topology: &Topology,
    watchers: Watchers<D>,
    candidates: impl Iterator<Item = Candidate<D>>,
    room: &mut [Sighting],
) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::find() {
        return avx2.watch(watchers, candidates, room);
    }
    let Watchers { points, skipped, limit, .. } = watchers;
    let mut len = 0;
    for Candidate { sighting, slot, point } in candidates {
        let sees = |lane: usize| {
            (topology.square(array_of(|axis| points[axis][lane]), point) <= limit) & (skipped[lane] != slot)
        };
        let lanes =
            sighting.lanes() & (0..LANES).fold(0, |lanes, lane| lanes | u32::from(sees(lane)) << lane);
        room[len] = Sighting::new(sighting.entry(), lanes);
        len += usize::from(lanes != 0);
    }
    len
}

/// The sums of each item, and the lanes that see anyone. Only if it `WRAPS` may an offset lead across a seam.
#[inline(always)]
fn sum<const TERMS: usize, const ITEMS: usize, const WRAPS: bool>(
    terms: &[Weighted<ITEMS>; TERMS],
    sightings: &[Sighting],
    lanes: impl Fn(Sighting) -> u32,
) -> ([Lanes; ITEMS], u32) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::find() {
        return avx2.sum::<TERMS, ITEMS, WRAPS>(terms, sightings, lanes);
    }
    let (mut sums, mut seen) = ([[0.0; LANES]; ITEMS], 0);
    for &sighting in sightings {
        let lanes = lanes(sighting);
        let mask = MASKS[lanes as usize % MASKS.len()];
        seen |= lanes;
        for (item, sums) in sums.iter_mut().enumerate() {
            let mut values = [1.0; LANES];
            for (index, term) in terms.iter().enumerate() {
                let (number, lap) =
                    (term.numbers[item][sighting.entry() as usize * term.stride], term.laps[item]);
                values = array_of(|lane| {
                    let way = number - term.origins[item][lane];
                    let part = term.weights[lane]
                        * (way - if WRAPS && way.abs() > lap / 2.0 { lap.copysign(way) } else { 0.0 });
                    if index == 0 { part } else { values[lane] + part }
                });
            }
            *sums = array_of(|lane| sums[lane] + f64::from_bits(values[lane].to_bits() & mask[lane]));
        }
    }
    (sums, seen)
}
