//! Remembering who is near whom. A flocking rule asks six or seven queries of one neighbourhood, and the
//! search should be paid for once.
//!
//! Askers are kept in the order of the search, in which those that follow each other share their members,
//! so that what is read of those is in the cache.

use super::batch::PAIRS;
use super::{Asking, Batch, HEAVY, PIECE, Region};
use crate::value::{Column, Ids, NumberColumn, Selection};
use crate::walk::{Evaluator, Flow};
use crate::words::families::Place;
use crate::world::index::{Placed, Tiles};
use crate::world::{Agent, Kind, NONE, Radius, Set, World};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Neighbourhoods kept, and pairs in each: 128 MB.
pub(super) const KEPT: usize = 4;
pub(super) const MOST_PAIRS: usize = 32_000_000;

/// Fewer askers than this search faster than they can look up.
const FEWEST_ASKERS: usize = 8;

/// Askers that are fewer than one in this many of a crowd should not pay for a pass over all of it.
const MINORITY: usize = 16;

/// All that the pairs depend on.
#[derive(Clone, Copy, PartialEq)]
pub struct Key {
    pub asker: Kind,
    pub set: Set,
    pub skips: bool,
    pub radius: f64,
    /// A cone's angle, and the world's count of turns.
    pub cone: Option<(f64, u64)>,
    pub layout: u64,
}

/// Some askers, by slot, and their members.
#[derive(Clone)]
struct Chunk {
    askers: Vec<u32>,
    batch: Batch,
}

pub struct Neighbourhood {
    askers: Ids,
    chunks: Vec<Chunk>,
}

/// The newest last. None stands for one that proved too large.
#[derive(Default)]
pub struct Neighbourhoods(Vec<(Key, Option<Arc<Neighbourhood>>)>);

impl Neighbourhood {
    fn serves(&self, askers: Selection) -> bool {
        let mut known = self.askers.all().iter();
        self.askers.all() == askers
            || (askers.len() * MINORITY >= known.len()
                && askers.iter().all(|slot| known.any(|each| each == slot)))
    }
}

impl Chunk {
    /// The same for only the askers that are wanted.
    fn only(&self, is_wanted: impl Fn(&u32) -> bool) -> Chunk {
        let mut askers = Vec::new();
        let mut ends = Vec::new();
        let mut members = Vec::with_capacity(self.batch.members.len());
        for (&slot, stretch) in
            self.askers.iter().zip(self.batch.stretches()).filter(|each| is_wanted(each.0))
        {
            askers.push(slot);
            members.extend(self.batch.members.all().part(stretch).iter());
            ends.push(members.len() as u32);
        }
        Chunk { askers, batch: Batch { first: 0, ends, members: Ids::List(members) } }
    }
}

/// Finds the index of a slot among some that ascend, or [`NONE`].
fn indexer(slots: Selection) -> impl Fn(&u32) -> u32 + Sync {
    let mut table = Vec::new();
    let run = match slots {
        Selection::Run(start, end) => start..end,
        Selection::List(slots) => {
            table.resize(slots.last().map_or(0, |last| *last as usize + 1), NONE);
            (0..).zip(slots).for_each(|(index, &slot)| table[slot as usize] = index);
            0..0
        }
    };
    move |slot| {
        if run.contains(slot) { slot - run.start } else { table.get(*slot as usize).copied().unwrap_or(NONE) }
    }
}

/// None unless enough different agents each look round their own point, all as far.
pub(super) fn key(world: &World, asking: &Asking, region: &Region) -> Option<Key> {
    let Region::Placed(
        place @ (Place::Within | Place::Cone),
        [NumberColumn::Same(radius), NumberColumn::Same(angle)],
    ) = region
    else {
        return None;
    };
    // In a query's block an agent may have many rows.
    let are_all_different =
        || !matches!(asking.slots, Selection::List(slots) if !slots.is_sorted_by(|a, b| a < b));
    let name = asking.query.name;
    (asking.len() >= FEWEST_ASKERS && are_all_different()).then_some(Key {
        asker: asking.group.kind(),
        set: name.set,
        skips: name.leaves_out_caller(),
        radius: *radius,
        cone: (*place == Place::Cone).then_some((*angle, world.turtles.turns)),
        layout: world.turtles.layout,
    })
}

impl Evaluator<'_, '_> {
    /// The answers through a neighbourhood, where one serves.
    pub(super) fn by_neighbourhood(&mut self, asking: &Asking, region: &Region) -> Flow<Option<Column>> {
        let Some(known) = self.neighbourhood(asking, region)? else { return Ok(None) };
        let index_of = indexer(asking.slots);
        let are_all_asking = known.askers.len() == asking.len();
        let answers = self.in_pieces(known.chunks.len(), 1, asking.len() >= HEAVY, |evaluator, number| {
            let chunk = &known.chunks[number.start];
            let Chunk { askers, batch } =
                if are_all_asking { chunk.clone() } else { chunk.only(|slot| index_of(slot) != NONE) };
            let indices: Vec<u32> = askers.iter().map(&index_of).collect();
            let rows = asking.group.rows.at(Selection::List(&indices));
            let asking = Asking {
                group: asking.group.frame.group(rows.all()),
                slots: Selection::List(&askers),
                ..*asking
            };
            Ok((evaluator.answer(&asking, batch)?, indices))
        })?;
        let mut whole = Column::Unset;
        for (answers, indices) in answers {
            whole.scatter(asking.len(), Selection::List(&indices), answers);
        }
        Ok(Some(whole))
    }

    fn neighbourhood(&mut self, asking: &Asking, region: &Region) -> Flow<Option<Arc<Neighbourhood>>> {
        let shortcuts = self.world.shortcuts;
        let Some(key) = key(self.world, asking, region).filter(|_| shortcuts.index && shortcuts.kept_pairs)
        else {
            return Ok(None);
        };
        let kept = &mut self.machine.neighbourhoods.0;
        kept.retain(|(kept, _)| kept.layout == key.layout);
        let serves = |known: &Option<Arc<Neighbourhood>>| {
            known.as_ref().is_none_or(|known| known.serves(asking.slots))
        };
        if let Some((_, known)) = kept.iter().find(|(kept, known)| *kept == key && serves(known)) {
            return Ok(known.clone());
        }
        let found = self.search(asking, region, key.radius)?.map(Arc::new);
        let kept = &mut self.machine.neighbourhoods.0;
        if kept.len() == KEPT {
            kept.remove(0);
        }
        kept.push((key, found.clone()));
        Ok(found)
    }

    fn search(&mut self, asking: &Asking, region: &Region, radius: f64) -> Flow<Option<Neighbourhood>> {
        let world = self.world;
        let pairs = AtomicUsize::new(0);
        let tiles = tiles_for(world, asking, radius);
        let chunks = self.in_pieces(asking.len(), PIECE, asking.len() >= HEAVY, |_, mut askers| {
            let mut chunks = Vec::new();
            while !askers.is_empty() && pairs.load(Relaxed) <= MOST_PAIRS {
                let chunk = match &tiles {
                    Some(tiles) => search_tiles(world, asking, region, tiles, askers.clone()),
                    None => {
                        let batch = region.batch(world, asking, askers.clone())?;
                        Chunk {
                            askers: asking.slots.part(batch.askers()).iter().collect(),
                            batch: Batch { first: 0, ..batch },
                        }
                    }
                };
                askers.start += chunk.askers.len();
                pairs.fetch_add(chunk.batch.members.len(), Relaxed);
                chunks.push(chunk);
            }
            Ok(chunks)
        })?;
        let found =
            Neighbourhood { askers: asking.slots.to_ids(), chunks: chunks.into_iter().flatten().collect() };
        Ok((pairs.into_inner() <= MOST_PAIRS).then_some(found))
    }
}

pub(super) fn tiles_for(world: &World, asking: &Asking, radius: f64) -> Option<Tiles> {
    let Set::Turtles(breed) = asking.query.name.set else { return None };
    if !world.shortcuts.tiles || asking.len() * MINORITY < world.turtles.count(breed) {
        return None;
    }
    let members = world.turtles.members(breed);
    let kind = asking.group.kind();
    let is_in_air = world.is_in_air(kind, asking.query.name.set);
    if is_in_air && kind != Kind::Turtle {
        return None;
    }
    let placed = |kind, slots| {
        let [xs, ys] = [0, 1].map(|axis| world.coordinates(kind, slots, axis));
        Placed {
            slots,
            points: [xs, ys, if is_in_air { slots.view(&world.turtles.zs) } else { Default::default() }],
        }
    };
    let askers = (kind != Kind::Turtle || asking.slots != members.all()).then(|| placed(kind, asking.slots));
    Tiles::new(&world.topology, &placed(Kind::Turtle, members.all()), askers.as_ref(), radius)
}

/// The first askers of a stretch of the tiles' lineup, and as many more as fit.
fn search_tiles(
    world: &World,
    asking: &Asking,
    region: &Region,
    tiles: &Tiles,
    stretch: Range<usize>,
) -> Chunk {
    let order = &tiles.lineup.order[stretch.clone()];
    let mut ends = Vec::with_capacity(stretch.len());
    let mut members = Vec::with_capacity(PAIRS + 256);
    tiles.search(world, stretch, asking.skips(), &mut members, |count| {
        ends.push(count as u32);
        count < PAIRS
    });
    members.shrink_to_fit();
    let askers: Vec<u32> =
        order[..ends.len()].iter().map(|&index| asking.slots.get(index as usize)).collect();
    let mut batch = Batch { first: 0, ends, members: Ids::List(members) };
    if asking.query.name.place == Place::Cone {
        let members = batch.members.all();

        let mut last = Radius::NONE;
        let mut marks = Vec::with_capacity(members.len());
        for (&asker, stretch) in order.iter().zip(batch.stretches()) {
            let cone = region.area(world, asking, asker as usize, &mut last);
            marks.extend(
                stretch.map(|pair| cone.holds(world, Agent { kind: Kind::Turtle, slot: members.get(pair) })),
            );
        }
        batch.members = members.where_is(&marks, true);
        batch.count_only(&marks);
    }
    Chunk { askers, batch }
}
