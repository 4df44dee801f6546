//! Remembering who is near whom. A flocking rule asks six or seven queries of one neighbourhood, and the
//! search should be paid for once.
//!
//! Askers are kept in the order of the search, in which those that follow each other share their members,
//! so that what is read of those is in the cache.

use super::region::{Circle, PAIRS};
use super::{Asking, Batch, HEAVY, PIECE};
use crate::value::{Column, Ids, Selection, Value};
use crate::walk::{Flow, Walker};
use crate::words::families::Set;
use crate::world::index::Tiles;
use crate::world::{Agent, Kind, NONE, World};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Neighbourhoods kept, and pairs in each: 128 MB.
const KEPT: usize = 4;
const MOST_PAIRS: usize = 32_000_000;

/// Fewer askers than this search faster than they can look up.
const FEWEST_ASKERS: usize = 8;

/// Askers that are fewer than one in this many of a crowd should not pay for a pass over all of it.
const MINORITY: usize = 16;

/// All that the pairs depend on.
#[derive(Clone, Copy, PartialEq)]
struct Key {
    asker: Kind,
    set: Set,
    skips: bool,
    radius: f64,
    /// A cone's angle, and the world's count of turns.
    cone: Option<(f64, u64)>,
    layout: u64,
}

/// Some askers, by slot, and their members.
#[derive(Clone)]
struct Part {
    askers: Vec<u32>,
    batch: Batch,
}

pub struct Neighbourhood {
    askers: Ids,
    parts: Vec<Part>,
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

impl Part {
    /// The same for only the askers that are wanted.
    fn only(&self, is_wanted: impl Fn(&u32) -> bool) -> Part {
        let (mut askers, mut ends, mut members) =
            (Vec::new(), Vec::new(), Vec::with_capacity(self.batch.members.len()));
        for (&slot, stretch) in
            self.askers.iter().zip(self.batch.stretches()).filter(|each| is_wanted(each.0))
        {
            askers.push(slot);
            members.extend(self.batch.members.all().part(stretch).iter());
            ends.push(members.len() as u32);
        }
        Part { askers, batch: Batch { first: 0, ends, members: Ids::List(members) } }
    }
}

/// For each slot up to the last of some, its place among them or [`NONE`].
fn places_by_slot(slots: &[u32]) -> Vec<u32> {
    let mut places = vec![NONE; slots.last().map_or(0, |last| *last as usize + 1)];
    (0..).zip(slots).for_each(|(place, &slot)| places[slot as usize] = place);
    places
}

impl Walker<'_> {
    /// The answers through a neighbourhood. None where that does not serve, and where there is an error to
    /// report, since the first in who order has to be found.
    pub(super) fn by_neighbourhood(&mut self, asking: &Asking, circle: &Circle) -> Flow<Option<Column>> {
        let Some(known) = self.neighbourhood(asking, circle)? else { return Ok(None) };
        let table =
            if let Selection::List(slots) = asking.slots { places_by_slot(slots) } else { Vec::new() };
        let place_of = |slot: &u32| match asking.slots {
            Selection::Run(start, end) => {
                if (start..end).contains(slot) {
                    slot - start
                } else {
                    NONE
                }
            }
            Selection::List(_) => table.get(*slot as usize).copied().unwrap_or(NONE),
        };
        let (len, are_all_asking) = (asking.rows.len(), known.askers.len() == asking.rows.len());
        let answers = self.in_pieces(known.parts.len(), 1, len >= HEAVY, |walker, number| {
            let part = &known.parts[number.start];
            let Part { askers, batch } =
                if are_all_asking { part.clone() } else { part.only(|slot| place_of(slot) != NONE) };
            let places: Vec<u32> = askers.iter().map(place_of).collect();
            let rows = asking.rows.at(Selection::List(&places));
            let asking = Asking { rows: rows.all(), slots: Selection::List(&askers), ..*asking };
            Ok((walker.answer(&asking, batch)?, places))
        });
        let Ok(answers) = answers else { return self.check_halt().map(|()| None) };
        let mut whole = Column::Unset;
        for (answers, places) in answers {
            whole.scatter(len, Selection::List(&places), answers);
        }
        Ok(Some(whole))
    }

    fn neighbourhood(&mut self, asking: &Asking, circle: &Circle) -> Flow<Option<Arc<Neighbourhood>>> {
        let Some(key) = self.key(asking, circle) else { return Ok(None) };
        let kept = &mut self.neighbourhoods.0;
        kept.retain(|(kept, _)| kept.layout == key.layout);
        let serves = |known: &Option<Arc<Neighbourhood>>| {
            known.as_ref().is_none_or(|known| known.serves(asking.slots))
        };
        if let Some((_, known)) = kept.iter().find(|(kept, known)| *kept == key && serves(known)) {
            return Ok(known.clone());
        }
        let found = self.search(asking, circle, key.radius)?.map(Arc::new);
        if self.neighbourhoods.0.len() == KEPT {
            self.neighbourhoods.0.remove(0);
        }
        self.neighbourhoods.0.push((key, found.clone()));
        Ok(found)
    }

    fn key(&self, asking: &Asking, circle: &Circle) -> Option<Key> {
        let same = |column: &Column| {
            if let Column::One(Value::Number(number)) = column { Some(*number) } else { None }
        };
        let (turtles, name) = (&self.world().turtles, asking.query.name);
        let cone =
            if let Some(angles) = &circle.angles { Some((same(angles)?, turtles.turns)) } else { None };
        let key = Key {
            asker: asking.frame.kind,
            set: name.set,
            skips: name.leaves_out_caller(),
            radius: same(&circle.radii)?,
            cone,
            layout: turtles.layout,
        };
        let askers = asking.slots;
        // In a query's block an agent may have many rows.
        let are_all_different =
            !matches!(askers, Selection::List(slots) if !slots.is_sorted_by(|a, b| a < b));
        (self.world().indexed
            && circle.centres.is_none()
            && askers.len() >= FEWEST_ASKERS
            && are_all_different)
            .then_some(key)
    }

    fn search(&mut self, asking: &Asking, circle: &Circle, radius: f64) -> Flow<Option<Neighbourhood>> {
        let (pairs, len, tiles) =
            (AtomicUsize::new(0), asking.slots.len(), tiles_for(self.world(), asking, radius));
        let parts = self.in_pieces(len, PIECE, len >= HEAVY, |walker, mut places| {
            let mut parts = Vec::new();
            while !places.is_empty() && pairs.load(Relaxed) <= MOST_PAIRS {
                let part = match &tiles {
                    Some(tiles) => search_tiles(walker.world(), asking, circle, tiles, places.clone()),
                    None => {
                        let batch = circle.batch(walker.world(), asking, places.clone());
                        Part {
                            askers: asking.slots.part(batch.places()).iter().collect(),
                            batch: Batch { first: 0, ..batch },
                        }
                    }
                };
                places.start += part.askers.len();
                pairs.fetch_add(part.batch.members.len(), Relaxed);
                parts.push(part);
            }
            Ok(parts)
        })?;
        let found =
            Neighbourhood { askers: asking.slots.to_ids(), parts: parts.into_iter().flatten().collect() };
        Ok((pairs.into_inner() <= MOST_PAIRS).then_some(found))
    }
}

fn tiles_for(world: &World, asking: &Asking, radius: f64) -> Option<Tiles> {
    let Set::Turtles(breed) = asking.query.name.set else { return None };
    if asking.slots.len() * MINORITY < world.turtles.count(breed) {
        return None;
    }
    let members = world.turtles.members(breed);
    let [[xs, ys], [from_xs, from_ys]] = [(Kind::Turtle, members.all()), (asking.frame.kind, asking.slots)]
        .map(|(kind, slots)| [0, 1].map(|axis| world.coordinates(kind, slots, axis)));
    Tiles::new(&world.topology, [&xs, &ys], members.all(), [&from_xs, &from_ys], radius)
}

/// The first askers of a stretch of the tiles' order, and as many more as fit.
fn search_tiles(
    world: &World,
    asking: &Asking,
    circle: &Circle,
    tiles: &Tiles,
    stretch: Range<usize>,
) -> Part {
    let (order, mut ends, mut members) =
        (&tiles.order[stretch.clone()], Vec::with_capacity(stretch.len()), Vec::with_capacity(PAIRS + 256));
    let agent = |slot| Agent { kind: asking.frame.kind, slot };
    let asker = |place| (world.point(agent(asking.slots.get(place))), asking.skipped(place));
    tiles.search((&world.topology, &world.turtles), stretch, asker, &mut members, |count| {
        ends.push(count as u32);
        count < PAIRS
    });
    members.shrink_to_fit();
    let askers: Vec<u32> =
        order[..ends.len()].iter().map(|&place| asking.slots.get(place as usize)).collect();
    let mut batch = Batch { first: 0, ends, members: Ids::List(members) };
    if circle.angles.is_some() {
        let (owners, members) = (batch.owners(), batch.members.all());
        let is_seen = |(&owner, member): (&u32, u32)| {
            circle.is_in_cone(world, asking, order[owner as usize] as usize, member)
        };
        let marks: Vec<bool> = owners.iter().zip(members.iter()).map(is_seen).collect();
        batch.members = members.where_is(&marks, true);
        batch.count_only(&marks);
    }
    Part { askers, batch }
}
