//! Remembering who is near whom. A flocking rule asks six or seven queries of one neighbourhood, and the
//! search should be paid for once.

use super::region::{Circle, PAIRS, Region};
use super::{Asking, Batch, HEAVY, PIECE};
use crate::value::{Column, Ids, Selection, Value};
use crate::walk::{Flow, Walker};
use crate::words::families::Set;
use crate::world::Kind;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Neighbourhoods kept, and pairs in each: 128 MB.
const KEPT: usize = 4;
const MOST_PAIRS: usize = 32_000_000;

/// Fewer askers than this search faster than they can look up.
const FEWEST_ASKERS: usize = 8;

/// All that the pairs depend on.
#[derive(Clone, Copy, PartialEq)]
struct Key {
    asker: Kind,
    set: Set,
    radius: f64,
    /// A cone's angle, and the world's count of turns.
    cone: Option<(f64, u64)>,
    layout: u64,
}

pub struct Neighbourhood {
    askers: Ids,
    /// Where each asker's members start, and then where the last one's end.
    starts: Vec<u32>,
    members: Vec<u32>,
}

/// The newest last. None stands for one that proved too large.
#[derive(Default)]
pub struct Neighbourhoods(Vec<(Key, Option<Arc<Neighbourhood>>)>);

impl Neighbourhood {
    /// The places of some askers here, if they are all here.
    fn places_of(&self, askers: Selection) -> Option<Ids> {
        match (self.askers.all(), askers) {
            (known, _) if known == askers => Some(Ids::Run(0, askers.len() as u32)),
            (Selection::Run(start, end), _) => askers
                .iter()
                .map(|slot| (start..end).contains(&slot).then(|| slot - start))
                .collect::<Option<_>>()
                .map(Ids::List),
            (Selection::List(known), _) => {
                let mut known = (0..).zip(known);
                askers
                    .iter()
                    .map(|slot| known.find(|each| *each.1 == slot).map(|each| each.0))
                    .collect::<Option<_>>()
                    .map(Ids::List)
            }
        }
    }

    pub(super) fn batch(&self, first: usize, places: Selection) -> Batch {
        let (mut ends, mut members) = (Vec::with_capacity(places.len()), Vec::with_capacity(PAIRS + 64));
        // Askers that stand side by side here have their members copied in one go.
        let (mut stretch, mut count) = (0..0, 0);
        for place in places.iter() {
            let (start, end) =
                (self.starts[place as usize] as usize, self.starts[place as usize + 1] as usize);
            if start != stretch.end {
                members.extend_from_slice(&self.members[std::mem::replace(&mut stretch, start..start)]);
            }
            stretch.end = end;
            count += end - start;
            ends.push(count as u32);
            if count >= PAIRS {
                break;
            }
        }
        members.extend_from_slice(&self.members[stretch]);
        Batch { first, ends, members: Ids::List(members) }
    }
}

impl Walker<'_> {
    pub(super) fn remembered(&mut self, asking: &Asking, circle: Circle) -> Flow<Region> {
        let Some(key) = self.key(asking, &circle) else { return Ok(Region::Circle(circle)) };
        self.neighbourhoods.0.retain(|(kept, _)| kept.layout == key.layout);
        for (_, known) in self.neighbourhoods.0.iter().filter(|(kept, _)| *kept == key) {
            let Some(known) = known else { return Ok(Region::Circle(circle)) };
            if let Some(places) = known.places_of(asking.slots) {
                return Ok(Region::Known(known.clone(), places));
            }
        }
        let found = self.search(asking, &circle)?.map(Arc::new);
        if self.neighbourhoods.0.len() == KEPT {
            self.neighbourhoods.0.remove(0);
        }
        self.neighbourhoods.0.push((key, found.clone()));
        Ok(found.map_or(Region::Circle(circle), |found| {
            Region::Known(found, Ids::Run(0, asking.slots.len() as u32))
        }))
    }

    fn key(&self, asking: &Asking, circle: &Circle) -> Option<Key> {
        let same = |column: &Column| {
            if let Column::One(Value::Number(number)) = column { Some(*number) } else { None }
        };
        let turtles = &self.world().turtles;
        let cone =
            if let Some(angles) = &circle.angles { Some((same(angles)?, turtles.turns)) } else { None };
        let key = Key {
            asker: asking.frame.kind,
            set: asking.query.name.set,
            radius: same(&circle.radii)?,
            cone,
            layout: turtles.layout,
        };
        (self.world().indexed && asking.slots.len() >= FEWEST_ASKERS).then_some(key)
    }

    fn search(&mut self, asking: &Asking, circle: &Circle) -> Flow<Option<Neighbourhood>> {
        let (pairs, len) = (AtomicUsize::new(0), asking.slots.len());
        let pieces = self.in_pieces(len, PIECE, len >= HEAVY, |walker, mut places| {
            let mut batches = Vec::new();
            while !places.is_empty() && pairs.load(Relaxed) <= MOST_PAIRS {
                let batch = circle.batch(walker.world(), asking, places.clone());
                places.start += batch.ends.len();
                pairs.fetch_add(batch.members.len(), Relaxed);
                batches.push(batch);
            }
            Ok(batches)
        })?;
        let pairs = pairs.into_inner();
        if pairs > MOST_PAIRS {
            return Ok(None);
        }
        let mut found = Neighbourhood {
            askers: asking.slots.to_ids(),
            starts: Vec::with_capacity(len + 1),
            members: Vec::with_capacity(pairs),
        };
        found.starts.push(0);
        for Batch { ends, members, .. } in pieces.into_iter().flatten() {
            found.starts.extend(ends.iter().map(|end| found.members.len() as u32 + end));
            if let Ids::List(members) = members {
                found.members.extend(members);
            }
        }
        Ok(Some(found))
    }
}
