//! The turtles, as columns.
//!
//! A turtle's slot is its row in every column. Slots are in who order. The dead keep theirs until
//! [`Turtles::compact`], so that a group can name its turtles by slot while some of them die.

use super::index::{Index, Occupancy};
use super::ranks::Ranks;
use super::{Point, Stream, Topology, color, variables::*};
use crate::diagnostic::Message;
use crate::limits::{BREEDS, TURTLES, spelled};
use crate::value::{Column, Ids, Selection, Value};
use std::sync::OnceLock;

/// All turtles, or those of one breed. Breeds are numbered from 1; a turtle of no breed has the breed 0.
pub type Breed = u8;
pub const EVERY_BREED: Breed = 0;

/// In place of a breed.
const DEAD: u8 = u8::MAX;

#[derive(Clone)]
pub struct Turtles {
    topology: Topology,
    pub whos: Vec<f64>,
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    pub headings: Vec<f64>,
    pub(super) breeds: Vec<u8>,
    pub streams: Vec<Stream>,
    /// By variable, leaving unused the places of those that have fields above.
    pub(super) columns: Vec<Column>,
    /// The living, by [`Breed`].
    counts: Vec<usize>,
    next_who: f64,
    /// From this slot on, who numbers have no gaps.
    gapless_from: usize,
    /// What the streams of new turtles branch from.
    source: Stream,
    /// By [`Breed`], each built when first needed.
    indexes: Vec<OnceLock<Index>>,
    ranks: Vec<OnceLock<Ranks>>,
    occupancy: OnceLock<Occupancy>,
    /// Grows at every move, birth, death and change of breed.
    pub layout: u64,
    /// Grows at every turn.
    pub turns: u64,
    /// Grows whenever slots change.
    pub compactions: u64,
}

impl Turtles {
    pub fn new(topology: Topology, variables: usize, breeds: usize, source: Stream) -> Turtles {
        Turtles {
            topology,
            whos: Vec::new(),
            xs: Vec::new(),
            ys: Vec::new(),
            headings: Vec::new(),
            breeds: Vec::new(),
            streams: Vec::new(),
            columns: vec![Column::ZERO; variables],
            counts: vec![0; BREEDS + 1],
            next_who: 0.0,
            gapless_from: 0,
            source,
            indexes: vec![OnceLock::new(); breeds + 1],
            ranks: vec![OnceLock::new(); breeds + 1],
            occupancy: OnceLock::new(),
            layout: 0,
            turns: 0,
            compactions: 0,
        }
    }

    /// The number of slots, those of the dead included.
    #[inline]
    pub fn slots(&self) -> usize {
        self.whos.len()
    }

    #[inline]
    pub fn count(&self, breed: Breed) -> usize {
        self.counts[usize::from(breed)]
    }

    #[inline]
    pub fn is_alive(&self, slot: u32) -> bool {
        self.breeds[slot as usize] != DEAD
    }

    #[inline]
    pub fn is_of(&self, slot: u32, breed: Breed) -> bool {
        is_of(self.breeds[slot as usize], breed)
    }

    #[inline]
    pub fn point(&self, slot: u32) -> Point {
        [self.xs[slot as usize], self.ys[slot as usize]]
    }

    pub fn members(&self, breed: Breed) -> Ids {
        let all = Selection::first_n(self.slots());
        if self.count(breed) == self.slots() {
            return all.to_ids();
        }
        match all.where_is(&crate::maths::map(&self.breeds, |its| is_of(its, breed)), true) {
            Ids::List(slots) => Ids::ascending(slots),
            run => run,
        }
    }

    /// The slot of the nth of [`Turtles::members`], without listing them.
    pub fn nth_member(&self, breed: Breed, place: usize) -> u32 {
        if self.count(breed) == self.slots() {
            return place as u32;
        }
        let ranks = || Ranks::new(self.breeds.iter().map(|&its| is_of(its, breed)));
        self.ranks[usize::from(breed)].get_or_init(ranks).slot(place as u32)
    }

    /// The slot of a living turtle.
    #[inline]
    pub fn slot_of(&self, who: f64) -> Option<u32> {
        let guess = (self.slots() as f64 - (self.next_who - who)) as u32;
        let slot = if self.whos.get(guess as usize) == Some(&who) {
            guess
        } else {
            self.whos[..self.gapless_from].binary_search_by(|each| each.total_cmp(&(who + 0.0))).ok()? as u32
        };
        self.is_alive(slot).then_some(slot)
    }

    /// The slots of turtles, if they are all alive.
    pub fn slots_of(&self, whos: &[f64]) -> Option<Vec<u32>> {
        if self.count(EVERY_BREED) as f64 == self.next_who {
            // None has ever died, so who numbers are slots.
            let slots = crate::maths::map(whos, |who| crate::maths::whole_below(who, self.next_who));
            return (!slots.contains(&super::NONE)).then_some(slots);
        }
        let mut last = (f64::NAN, 0);
        let remembering = |&who: &f64| {
            if who != last.0 {
                last = (who, self.slot_of(who)?);
            }
            Some(last.1)
        };
        whos.iter().map(remembering).collect()
    }

    /// Whether this was ever the who number of a turtle.
    pub fn was_born(&self, who: f64) -> bool {
        (0.0..self.next_who).contains(&who) && who.fract() == 0.0
    }

    pub fn index(&self, breed: Breed) -> &Index {
        self.indexes[usize::from(breed)]
            .get_or_init(|| Index::new(&self.topology, &self.xs, &self.ys, self.members(breed).all()))
    }

    pub fn occupancy(&self) -> &Occupancy {
        self.occupancy
            .get_or_init(|| Occupancy::new((0..self.slots() as u32).map(|slot| self.patch_under(slot))))
    }

    fn patch_under(&self, slot: u32) -> Option<u32> {
        self.topology.patch_at(self.point(slot)).filter(|_| self.is_alive(slot))
    }

    /// Must follow every move, birth, death and change of breed.
    #[inline]
    pub(super) fn changed(&mut self, slots: Selection) {
        self.layout += 1;
        if self.occupancy.get().is_some() || self.indexes.iter().any(|index| index.get().is_some()) {
            self.update_indexes(slots);
        }
    }

    fn update_indexes(&mut self, slots: Selection) {
        if slots.len() > 1 + self.slots() / 8 {
            return self.forget_indexes();
        }
        for (breed, lock) in (0..).zip(&mut self.indexes) {
            let Some(index) = lock.get_mut() else { continue };
            let point = |slot: usize| is_of(self.breeds[slot], breed).then(|| [self.xs[slot], self.ys[slot]]);
            if !slots.iter().all(|slot| index.update(slot, point(slot as usize))) {
                lock.take();
            }
        }
        if let Some(mut occupancy) = self.occupancy.take()
            && slots.iter().all(|slot| occupancy.update(slot, self.patch_under(slot)))
        {
            self.occupancy = occupancy.into();
        }
    }

    fn forget_indexes(&mut self) {
        self.layout += 1;
        self.indexes.iter_mut().for_each(|index| *index = OnceLock::new());
        self.occupancy.take();
    }

    pub(super) fn set_breed(&mut self, slot: u32, breed: u8) {
        let old = std::mem::replace(&mut self.breeds[slot as usize], breed);
        self.tally(slot, old, -1);
        self.tally(slot, breed, 1);
    }

    /// Counts a slot in (1) or out (-1) of all turtles, and of its breed if it has one.
    fn tally(&mut self, slot: u32, breed: u8, change: i32) {
        let sets = match breed {
            DEAD => &[][..],
            EVERY_BREED => &[EVERY_BREED],
            _ => &[EVERY_BREED, breed],
        };
        for set in sets.iter().map(|&set| usize::from(set)) {
            self.counts[set] = self.counts[set].wrapping_add_signed(change as isize);
            if self.ranks[set].get_mut().is_some_and(|ranks| !ranks.change(slot, change)) {
                self.ranks[set].take();
            }
        }
    }

    pub(super) fn kill(&mut self, slots: Selection) {
        slots.iter().for_each(|slot| self.set_breed(slot, DEAD));
        self.changed(slots);
    }

    pub fn check_room(&self, more: f64) -> Result<(), Message> {
        if self.count(EVERY_BREED) as f64 + more > TURTLES as f64 {
            return Err(Message::new(format!("there may be at most {} turtles", spelled(TURTLES))));
        }
        check_cells(self.count(EVERY_BREED) + more as usize, self.columns.len(), "turtles")?;
        if self.slots() as f64 + more > 2.0 * TURTLES as f64 {
            return Err(Message::new("too many turtles have been born and have died within one `ask`").hint(
                "put the loop outside the `ask`, so that the dead can be cleared away between passes",
            ));
        }
        Ok(())
    }

    /// Gives who numbers and streams to the rows that the other columns have gained.
    fn finish_births(&mut self) -> Ids {
        let born = Ids::Run(self.slots() as u32, self.xs.len() as u32);
        for slot in born.all().iter() {
            self.whos.push(self.next_who);
            self.streams.push(self.source.branch(self.next_who as u64));
            self.next_who += 1.0;
            self.tally(slot, self.breeds[slot as usize], 1);
        }
        self.changed(born.all());
        born
    }

    /// Makes a turtle at each point, with the heading beside it and colours in turn.
    pub fn create(&mut self, breed: Breed, starts: impl ExactSizeIterator<Item = (Point, f64)>) -> Ids {
        let (len, count) = (self.slots(), starts.len());
        for ([x, y], heading) in starts {
            self.xs.push(x);
            self.ys.push(y);
            self.headings.push(heading);
        }
        self.breeds.resize(len + count, breed);
        for (variable, column) in (0..).zip(&mut self.columns) {
            let values = match variable {
                COLOR => Column::Numbers(
                    (0..count).map(|place| color::in_turn(self.next_who as usize + place)).collect(),
                ),
                SIZE => Column::One(Value::Number(1.0)),
                SHOWN | PEN_DOWN => Column::One(Value::Bool(variable == SHOWN)),
                _ => Column::ZERO,
            };
            column.append(len, count, values);
        }
        self.finish_births()
    }

    pub fn hatch(&mut self, parents: Selection) -> Ids {
        let len = self.slots();
        for numbers in [&mut self.xs, &mut self.ys, &mut self.headings] {
            numbers.extend(parents.gather(numbers));
        }
        self.breeds.extend(parents.gather(&self.breeds));
        for column in &mut self.columns {
            column.append(len, parents.len(), column.gather(parents));
        }
        self.finish_births()
    }

    /// Clears away the dead once they are a fair share. Slots change, so no group may be running.
    pub fn compact(&mut self) {
        if (self.slots() - self.count(EVERY_BREED)) * 8 <= self.slots() {
            return;
        }
        let living = self.members(EVERY_BREED);
        let living = living.all();
        for numbers in [&mut self.whos, &mut self.xs, &mut self.ys, &mut self.headings] {
            *numbers = living.gather(numbers);
        }
        self.breeds = living.gather(&self.breeds);
        self.streams = living.gather(&self.streams);
        self.columns.iter_mut().for_each(|column| *column = column.gather(living));
        self.gapless_from = self.slots();
        self.compactions += 1;
        self.ranks.fill(OnceLock::new());
        self.forget_indexes();
    }

    pub(super) fn restart_streams(&mut self, source: Stream) {
        self.source = source;
        self.streams = self.whos.iter().map(|&who| source.branch(who as u64)).collect();
    }

    pub(super) fn reshape(&mut self, topology: Topology, breeds: usize) {
        self.topology = topology;
        topology.x.confine_all(&mut self.xs);
        topology.y.confine_all(&mut self.ys);
        self.indexes.resize(breeds + 1, OnceLock::new());
        self.ranks.resize(breeds + 1, OnceLock::new());
        self.forget_indexes();
    }
}

#[inline(always)]
fn is_of(its: u8, breed: Breed) -> bool {
    if breed == EVERY_BREED { its != DEAD } else { its == breed }
}
