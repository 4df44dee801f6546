//! The turtles, as columns.
//!
//! A turtle's slot is its row in every column. Slots are in who order. The dead keep theirs until
//! [`World::compact`](super::World::compact), so that a group can name its turtles by slot while some of them die.

mod finding;
mod prefetch;

pub use prefetch::{TURNS_AHEAD, TurtleVariables};

use super::lookups::{Followed, Kept, Lookups};
use super::{Census, Location, NONE, Point, Population, Stream, Topology, color, variables::*};
use crate::diagnostic::Message;
use crate::limits::{TURTLES, VARIABLE_CELLS, spelled};
use crate::value::{Budget, Column, Ids, Selection, SmallVector, Value, indices_of_ones};
use std::sync::Arc;
use wide::u8x16;

/// All turtles, or those of one breed. Breeds are numbered from 1; a turtle of no breed has the breed 0.
pub type Breed = u8;
pub const EVERY_BREED: Breed = 0;

/// In place of a breed.
const DEAD: u8 = u8::MAX;

/// While there are no more slots than this, the memory that the dead take matters less than the time to free it.
const FEW_SLOTS: usize = 1 << 16;

/// A breed that has less than one slot in so many is quicker found by its ranks than by a look at all.
const RARE: usize = 256;

#[derive(Clone)]
pub struct Turtles {
    topology: Topology,
    pub whos: Vec<f64>,
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    pub headings: Vec<f64>,
    /// These two are empty in a flat world.
    pub zs: Vec<f64>,
    pub pitches: Vec<f64>,
    pub(super) breeds: Vec<u8>,
    streams: Vec<Stream>,
    /// By variable, leaving unused the places of those that have fields above.
    pub columns: Vec<Column>,
    /// The living, by [`Breed`].
    counts: [u32; 256],
    pub(super) next_who: f64,
    /// From this slot on, who numbers have no gaps.
    gapless_from: usize,
    /// What the streams of new turtles branch from.
    pub(super) source: Stream,
    /// By [`Breed`].
    lookups: Vec<Lookups>,
    followed: Followed,
    /// The x and the y of the step of length 1 along each heading, which flocking reads for every neighbour.
    directions: Kept<[Vec<f64>; 2]>,
    /// The same along each heading and pitch.
    air_directions: Kept<Vec<SmallVector>>,
    /// How often a vector has been stored in a column of lists since one last tried to take the form of vectors.
    listed_vectors: usize,
    /// Grows at every move, birth, death and change of breed.
    pub layout: u64,
    /// Grows at every birth, death and change of breed, and whenever slots change.
    pub enrolments: u64,
    /// Grows at every turn.
    pub turns: u64,
    pub(super) census: Census,
    /// What each variable of a new turtle starts as.
    pub(super) starts: Arc<[Value]>,
}

impl Turtles {
    pub fn new(topology: Topology, starts: Arc<[Value]>, breeds: usize, source: Stream) -> Turtles {
        Turtles {
            topology,
            whos: Vec::new(),
            xs: Vec::new(),
            ys: Vec::new(),
            headings: Vec::new(),
            zs: Vec::new(),
            pitches: Vec::new(),
            breeds: Vec::new(),
            streams: Vec::new(),
            columns: starts.iter().cloned().map(Column::One).collect(),
            starts,
            counts: [0; 256],
            next_who: 0.0,
            gapless_from: 0,
            source,
            lookups: vec![Lookups::default(); breeds + 1],
            followed: Followed::default(),
            directions: Kept::default(),
            air_directions: Kept::default(),
            listed_vectors: 0,
            layout: 0,
            enrolments: 0,
            turns: 0,
            census: Census::default(),
        }
    }

    /// Removes all, and starts who numbers again.
    pub(super) fn clear(&mut self, source: Stream) {
        let Census { generation, deaths, compactions } = self.census;
        *self = Turtles {
            layout: self.layout + 1,
            enrolments: self.enrolments + 1,
            census: Census { generation: generation + 1, deaths: deaths + 1, compactions },
            ..Turtles::new(self.topology, self.starts.clone(), self.lookups.len() - 1, source)
        };
    }

    /// The number of slots, those of the dead included.
    #[inline]
    pub fn slots(&self) -> usize {
        self.whos.len()
    }

    #[inline]
    pub fn count(&self, breed: Breed) -> usize {
        self.counts[usize::from(breed)] as usize
    }

    #[inline]
    pub fn is_alive(&self, slot: u32) -> bool {
        self.breeds[slot as usize] != DEAD
    }

    #[inline]
    pub fn is_of(&self, slot: u32, breed: Breed) -> bool {
        is_of(self.breeds[slot as usize], breed)
    }

    #[inline(always)]
    pub fn point(&self, slot: u32) -> Point {
        [self.xs[slot as usize], self.ys[slot as usize]]
    }

    #[inline(always)]
    pub fn location(&self, slot: u32) -> Location {
        let [x, y] = self.point(slot);
        [x, y, self.zs.get(slot as usize).copied().unwrap_or_default()]
    }

    /// The xs, ys and zs of all.
    #[inline(always)]
    pub fn coordinates(&self) -> [&[f64]; 3] {
        [&self.xs, &self.ys, &self.zs]
    }

    /// The patch under a turtle, or [`NONE`].
    #[inline(always)]
    pub fn patch_under(&self, slot: u32) -> u32 {
        self.topology.patch_at(self.point(slot)).unwrap_or(NONE)
    }

    /// Sets a variable that has a column.
    #[inline(always)]
    pub fn set(&mut self, variable: u16, slot: u32, value: Value) {
        self.columns[usize::from(variable)].set(self.whos.len(), slot, value);
    }

    #[inline(always)]
    pub fn set_truth(&mut self, variable: u16, slot: u32, truth: bool) {
        match self.columns.get_mut(usize::from(variable)) {
            Some(Column::Bools(truths)) => truths[slot as usize] = truth,
            // As any variable starts at 0, turns that set it to truth values leave it in this form.
            Some(Column::Values(values)) if values[slot as usize].as_bool().is_some() => {
                values[slot as usize] = truth.into()
            }
            _ => self.set_otherwise(variable, slot, truth),
        }
    }

    #[inline(always)]
    pub fn set_vector(&mut self, variable: u16, slot: u32, vector: SmallVector, budget: &Budget) {
        match &mut self.columns[usize::from(variable)] {
            Column::Vectors(vectors) => vectors[slot as usize] = vector,
            Column::Pairs(pairs) if let Some(pair) = vector.as_pair() => pairs[slot as usize] = pair,
            _ => self.set_vector_in_other_form(variable, slot, vector, budget),
        }
    }

    /// Trying another form takes a look at every row, so a column of lists does that only after many stores.
    #[inline(never)]
    fn set_vector_in_other_form(&mut self, variable: u16, slot: u32, vector: SmallVector, budget: &Budget) {
        let (len, column) = (self.whos.len(), &mut self.columns[usize::from(variable)]);
        column.set_vector(len, slot, vector);
        let Column::Values(values) = column else { return };
        budget.charge(&values[slot as usize]);
        self.listed_vectors += 1;
        if self.listed_vectors > len / 4 {
            self.listed_vectors = 0;
            column.narrow_to_vectors(len);
        }
    }

    #[inline(never)]
    fn set_otherwise(&mut self, variable: u16, slot: u32, truth: bool) {
        self.set(variable, slot, truth.into());
    }

    /// For so many that are about to take turns. A variable starts at 0, so turns that have set it to truth values
    /// or to pairs have left it in a wider form than it needs.
    pub fn narrow_columns(&mut self, count: usize) {
        if self.are_many(count) {
            self.columns[usize::from(DECLARED)..].iter_mut().for_each(Column::narrow);
        }
    }

    /// Where a declared variable lies, if it is kept as a number for each.
    #[inline(always)]
    pub fn number_mut(&mut self, variable: u16, slot: u32) -> Option<&mut f64> {
        let Column::Numbers(numbers) = self.columns.get_mut(usize::from(variable))? else { return None };
        numbers.get_mut(slot as usize)
    }

    pub fn members(&self, breed: Breed) -> Ids {
        let all = Selection::first_n(self.slots());
        if self.count(breed) == self.slots() {
            return all.to_ids();
        }
        let mut slots = Vec::new();
        self.list(breed, &mut slots);
        Ids::ascending(slots)
    }

    /// Adds the slots of a breed, in order. No branch depends on a turtle, since breeds are hard to predict.
    pub fn list(&self, breed: Breed, found: &mut Vec<u32>) {
        if self.count(breed) * RARE < self.slots() {
            return found.extend((0..self.count(breed)).map(|rank| self.nth_member(breed, rank)));
        }
        let start = found.len();
        found.resize(start + self.count(breed) + 8, 0);
        let room = &mut found[start..];
        let (wanted, flip) = if breed == EVERY_BREED { (DEAD, u16::MAX) } else { (breed, 0) };
        let (blocks, rest) = self.breeds.as_chunks::<16>();
        let mut len = 0;
        for (first, block) in (0..).step_by(16).zip(blocks) {
            let marks = u8x16::from(*block).simd_eq(u8x16::splat(wanted)).to_bitmask() as u16 ^ flip;
            for (first, marks) in [first, first + 8].into_iter().zip(marks.to_le_bytes()) {
                room[len..][..8].copy_from_slice(&indices_of_ones(marks).map(|index| first + index));
                len += marks.count_ones() as usize;
            }
        }
        for (slot, &its) in (16 * blocks.len() as u32..).zip(rest) {
            room[len] = slot;
            len += usize::from(is_of(its, breed));
        }
        found.truncate(start + len);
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
            return (!slots.contains(&NONE)).then_some(slots);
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

    pub(super) fn set_breed(&mut self, slot: u32, breed: Breed) {
        let old = std::mem::replace(&mut self.breeds[slot as usize], breed);
        if old != breed {
            self.enrol(slot, old, false);
            self.enrol(slot, breed, true);
        }
    }

    #[inline]
    pub(super) fn kill(&mut self, slot: u32) {
        let breed = std::mem::replace(&mut self.breeds[slot as usize], DEAD);
        self.enrol(slot, breed, false);
        self.census.deaths += 1;
    }

    /// Whether [`Turtles::check_room`] would pass.
    #[inline(always)]
    pub fn has_room(&self, more: usize) -> bool {
        let count = self.count(EVERY_BREED) + more;
        count <= TURTLES && count * self.columns.len() <= VARIABLE_CELLS && self.slots() + more <= 2 * TURTLES
    }

    pub fn check_room(&self, more: f64) -> Result<(), Message> {
        if self.count(EVERY_BREED) as f64 + more > TURTLES as f64 {
            return Err(Message::new(format!("there may be at most {} turtles", spelled(TURTLES))));
        }
        check_cells(
            self.count(EVERY_BREED) + more as usize,
            self.columns.len() - TURTLE_VARIABLES.len(),
            "turtles",
        )?;
        if self.slots() as f64 + more > 2.0 * TURTLES as f64 {
            return Err(Message::new("too many turtles have been born and have died within one `ask`").hint(
                "put the loop outside the `ask`, so that dead agents can be cleared away each time around",
            ));
        }
        Ok(())
    }

    /// Gives a who number and a stream to the next row that the other columns have gained.
    #[inline(always)]
    fn finish_birth(&mut self) -> u32 {
        let slot = self.slots() as u32;
        self.whos.push(self.next_who);
        self.streams.push(self.source.branch(self.next_who as i64 as u64));
        self.next_who += 1.0;
        self.enrol(slot, self.breeds[slot as usize], true);
        self.turned_one(slot);
        slot
    }

    fn finish_births(&mut self) -> Ids {
        let born = Ids::Run(self.slots() as u32, self.xs.len() as u32);
        if self.are_many(born.len()) {
            self.forget_lookups();
        }
        (0..born.len()).for_each(|_| _ = self.finish_birth());
        born
    }

    /// Makes a turtle at each point, with the heading beside it and colours in turn.
    pub fn create(&mut self, breed: Breed, places: impl ExactSizeIterator<Item = (Point, f64)>) -> Ids {
        let len = self.slots();
        let count = places.len();
        for ([x, y], heading) in places {
            self.xs.push(x);
            self.ys.push(y);
            self.headings.push(heading);
        }
        self.fit_air_columns();
        self.breeds.resize(len + count, breed);
        for (variable, column) in (0..).zip(&mut self.columns) {
            let values = match variable {
                COLOR => Column::Numbers(
                    (0..count).map(|place| color::in_turn(self.next_who as usize + place)).collect(),
                ),
                _ => Column::One(self.starts[usize::from(variable)].clone()),
            };
            column.append(len, count, values);
        }
        self.finish_births()
    }

    /// Makes a copy of a turtle, and gives its slot.
    #[inline]
    pub fn hatch_one(&mut self, parent: u32) -> u32 {
        let parent = parent as usize;
        for numbers in [&mut self.xs, &mut self.ys, &mut self.headings] {
            numbers.push(numbers[parent]);
        }
        if self.topology.has_air() {
            self.zs.push(self.zs[parent]);
            self.pitches.push(self.pitches[parent]);
        }
        self.breeds.push(self.breeds[parent]);
        let stored =
            self.columns[usize::from(COLOR)..].iter_mut().filter(|column| !matches!(column, Column::One(_)));
        stored.for_each(|column| column.duplicate(parent));
        self.finish_birth()
    }

    pub fn hatch(&mut self, parents: Selection) -> Ids {
        let len = self.slots();
        for numbers in self.poses() {
            numbers.extend(parents.gather(numbers));
        }
        self.breeds.extend(parents.gather(&self.breeds));
        for column in &mut self.columns {
            column.append(len, parents.len(), column.gather(parents));
        }
        self.finish_births()
    }

    /// The columns that tell where each turtle is and which way it faces.
    fn poses(&mut self) -> impl Iterator<Item = &mut Vec<f64>> {
        let count = if self.topology.has_air() { 5 } else { 3 };
        [&mut self.xs, &mut self.ys, &mut self.headings, &mut self.zs, &mut self.pitches]
            .into_iter()
            .take(count)
    }

    /// Puts the turtles that have no height yet on the ground, or drops all heights if the world is flat.
    fn fit_air_columns(&mut self) {
        let len = if self.topology.has_air() { self.xs.len() } else { 0 };
        self.zs.resize(len, 0.0);
        self.pitches.resize(len, 0.0);
    }

    /// Whether the dead are a fair share.
    pub fn has_many_dead(&self) -> bool {
        let share = if self.slots() <= FEW_SLOTS { 2 } else { 4 };
        (self.slots() - self.count(EVERY_BREED)) * share > self.slots()
    }

    pub(super) fn keep_only(&mut self, living: Selection) {
        self.poses().for_each(|numbers| living.retain(numbers));
        living.retain(&mut self.whos);
        living.retain(&mut self.breeds);
        living.retain(&mut self.streams);
        self.columns.iter_mut().for_each(|column| column.retain(living));
        self.gapless_from = self.slots();
        self.census.compactions += 1;
        self.forget_lookups();
    }

    /// Gives all turtles other who numbers, which ascend.
    pub(super) fn rename(&mut self, whos: Vec<f64>, next_who: f64) {
        self.whos = whos;
        self.next_who = next_who;
        self.gapless_from = self.slots();
    }

    /// Gives the turtles that have just been made other who numbers, which ascend and are no lower than theirs.
    pub fn renumber_newest(&mut self, whos: &[f64]) {
        let Some(&last) = whos.last().filter(|last| **last >= self.next_who) else { return };
        let first = self.slots() - whos.len();
        for (slot, &who) in (first..).zip(whos) {
            (self.whos[slot], self.streams[slot]) = (who, self.source.branch(who as u64));
        }
        (self.next_who, self.gapless_from) = (last + 1.0, self.slots());
        self.forget_lookups();
    }

    pub(super) fn restart_streams(&mut self, source: Stream) {
        self.source = source;
        self.streams = self.whos.iter().map(|&who| source.branch(who as u64)).collect();
    }

    pub(super) fn reshape(&mut self, topology: Topology, breeds: usize) {
        self.topology = topology;
        topology.x.confine_all(&mut self.xs);
        topology.y.confine_all(&mut self.ys);
        self.fit_air_columns();
        topology.z.confine_all(&mut self.zs);
        self.lookups.resize(breeds + 1, Lookups::default());
        self.forget_lookups();
    }

    /// What a saved run needs beside each turtle's variables and stream: the next who number, and the source of streams.
    /// It names every field, so that a new one does not compile until someone has decided whether to save it.
    pub(super) fn saved_state(&self) -> (f64, Stream) {
        let Turtles {
            next_who,
            source,
            // These are saved turtle by turtle.
            whos: _,
            xs: _,
            ys: _,
            zs: _,
            headings: _,
            pitches: _,
            breeds: _,
            columns: _,
            streams: _,
            // These follow from the rest of the world.
            topology: _,
            starts: _,
            counts: _,
            gapless_from: _,
            census: _,
            // These are caches and their counters.
            lookups: _,
            followed: _,
            directions: _,
            air_directions: _,
            listed_vectors: _,
            layout: _,
            enrolments: _,
            turns: _,
        } = self;
        (*next_who, *source)
    }
}

impl Population for Turtles {
    #[inline(always)]
    fn point(&self, slot: u32) -> Point {
        Turtles::point(self, slot)
    }

    #[inline(always)]
    fn stream(&self, slot: u32) -> Stream {
        self.streams[slot as usize]
    }

    fn streams(&self, slots: Selection) -> Vec<Stream> {
        slots.gather(&self.streams)
    }

    #[inline(always)]
    fn streams_mut(&mut self) -> &mut [Stream] {
        &mut self.streams
    }

    #[inline(always)]
    fn heading(&self, slot: u32) -> f64 {
        self.headings[slot as usize]
    }

    #[inline(always)]
    fn is_alive(&self, slot: u32) -> bool {
        Turtles::is_alive(self, slot)
    }

    #[inline]
    fn id(&self, slot: u32) -> u64 {
        self.whos[slot as usize] as i64 as u64
    }

    fn slot_by_id(&self, id: u64) -> Option<u32> {
        self.slot_of(id as f64)
    }

    fn census(&self) -> Census {
        self.census
    }
}

#[inline(always)]
fn is_of(its: u8, breed: Breed) -> bool {
    if breed == EVERY_BREED { its != DEAD } else { its == breed }
}
