//! Queries. One way serves every `VERB-SET-PLACE-with` word: find (asker, member) pairs in bounded batches,
//! run the blocks on them as a frame with a row for each pair, and reduce per asker in who order.

mod nearest;
mod neighbourhood;
mod patches;
mod reduce;
mod region;

pub use neighbourhood::Neighbourhoods;

use super::frame::{self, Locals};
use super::{Flow, Frame, Walker};
use crate::diagnostic::Span;
use crate::program::{Expr, Query};
use crate::value::{Column, Ids, Selection};
use crate::words::families::{Place, Set, Verb};
use crate::world::{Kind, NONE, World};
use region::Region;
use std::ops::Range;

/// Askers in one piece of work.
const PIECE: usize = 256;

/// Askers enough to be worth more than one thread.
const HEAVY: usize = 1000;

/// A query, and the group that asks it. An asker's place is its place in that group.
#[derive(Clone, Copy)]
struct Asking<'a> {
    query: &'a Query,
    span: Span,
    site: u32,
    frame: &'a Frame,
    rows: Selection<'a>,
    slots: Selection<'a>,
}

impl Asking<'_> {
    /// The slot that the asker has among the members, if it could be one.
    #[inline]
    fn own_slot(&self, place: usize) -> u32 {
        if self.frame.kind == self.query.member_kind() { self.slots.get(place) } else { NONE }
    }

    /// The member that an asker leaves out, if any.
    #[inline]
    fn skipped(&self, place: usize) -> u32 {
        if self.query.name.leaves_out_caller() { self.own_slot(place) } else { NONE }
    }

    fn is_same_for_all(&self) -> bool {
        let is_single = |slot: &u16| matches!(self.frame.locals[usize::from(*slot)], Column::One(_));
        self.query.name.place == Place::Anywhere
            && !self.query.uses_asker
            && !self.query.draws
            && self.query.captures.iter().all(is_single)
    }
}

/// The members of some askers, one asker's after another's.
#[derive(Clone)]
struct Batch {
    /// The place of the first asker.
    first: usize,
    /// Where each asker's members end.
    ends: Vec<u32>,
    members: Ids,
}

impl Batch {
    fn of_one(place: usize, members: Ids) -> Batch {
        Batch { first: place, ends: vec![members.len() as u32], members }
    }

    fn places(&self) -> Range<usize> {
        self.first..self.first + self.ends.len()
    }

    /// Each asker's stretch of the members.
    fn stretches(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        self.ends.iter().map(move |&end| std::mem::replace(&mut start, end as usize)..end as usize)
    }

    /// Moves the ends to where they will be when only the marked pairs are left.
    fn count_only(&mut self, marks: &[bool]) {
        let (mut start, mut kept) = (0, 0);
        for end in &mut self.ends {
            kept += marks[start..*end as usize].iter().map(|&mark| u32::from(mark)).sum::<u32>();
            (start, *end) = (*end as usize, kept);
        }
    }

    /// For each pair, which of the batch's askers it belongs to.
    fn owners(&self) -> Vec<u32> {
        // Each asker writes a fixed stretch, and the next writes over what was too much.
        const STRETCH: usize = 16;
        let (mut owners, mut start) = (vec![0; self.members.len() + STRETCH], 0);
        for (owner, &end) in (0..).zip(&self.ends) {
            owners[start..][..STRETCH].fill(owner);
            if start + STRETCH < end as usize {
                owners[start + STRETCH..end as usize].fill(owner);
            }
            start = end as usize;
        }
        owners.truncate(start);
        owners
    }
}

fn everyone(world: &World, set: Set) -> Ids {
    match set {
        Set::Turtles(breed) => world.turtles.members(breed),
        Set::Patches => Ids::Run(0, world.topology.patch_count() as u32),
    }
}

impl Walker<'_> {
    pub fn query(&mut self, expr: &Expr, query: &Query, frame: &Frame, rows: Selection) -> Flow<Column> {
        let slots = frame.slots(rows);
        let asking = Asking { query, span: expr.span, site: expr.site, frame, rows, slots: slots.all() };
        if let Some(answer) = self.without_looking(&asking) {
            return Ok(answer);
        } else if rows.len() > 1 && asking.is_same_for_all() {
            let all = Batch::of_one(0, everyone(self.world(), query.name.set));
            let (all, values) = self.run_blocks(&asking, all)?;
            return self.reduce_for_all(&asking, &all, &values);
        } else if let Some(answer) = self.nearest(&asking)? {
            return Ok(answer);
        }
        let region = self.region(&asking)?;
        if let (Region::Patch(patches), Set::Turtles(breed), Verb::Count | Verb::OneOf, false) =
            (&region, query.name.set, query.name.verb, query.name.has_test)
        {
            return self.on_patches(&asking, patches, breed);
        }
        if let Region::Circle(circle) = &region
            && let Some(answers) = self.by_neighbourhood(&asking, circle)?
        {
            return Ok(answers);
        }
        let answer = |walker: &mut Walker, mut places: Range<usize>| {
            let mut answers = Vec::new();
            while !places.is_empty() {
                walker.check_halt()?;
                let batch = region.batch(walker.world(), &asking, places.clone());
                places.start += batch.ends.len();
                answers.push((batch.ends.len(), walker.answer(&asking, batch)?));
            }
            Ok(answers)
        };
        let is_heavy = rows.len() >= HEAVY;
        Ok(Column::joined(
            self.in_pieces(rows.len(), PIECE, is_heavy, answer)?.into_iter().flatten().collect(),
        ))
    }

    fn answer(&mut self, asking: &Asking, batch: Batch) -> Flow<Column> {
        let (batch, values) = self.run_blocks(asking, batch)?;
        self.reduce(asking, &batch, &values)
    }

    /// Those whom one agent's `ask` reaches.
    pub fn members(&mut self, span: Span, query: &Query, frame: &Frame, row: u32) -> Flow<Ids> {
        // Its inputs have the lower sites.
        let (site, rows) = (u32::MAX, Selection::one(row));
        let asking = Asking { query, span, site, frame, rows, slots: Selection::one(frame.agent(row).slot) };
        let batch = self.region(&asking)?.batch(self.world(), &asking, 0..1);
        Ok(match self.run_blocks(&asking, batch)?.0.members {
            Ids::List(slots) => Ids::ascending(slots),
            run => run,
        })
    }

    /// A plain `count` or `one-of` needs to look at no member.
    fn without_looking(&self, asking: &Asking) -> Option<Column> {
        let (name, world) = (asking.query.name, self.world());
        match (name.verb, name.set) {
            _ if name.place != Place::Anywhere || name.has_test => None,
            (Verb::Count, Set::Patches) => Some(Column::One((world.topology.patch_count() as f64).into())),
            (Verb::Count, Set::Turtles(breed)) => {
                Some(Column::One((world.turtles.count(breed) as f64).into()))
            }
            (Verb::OneOf, Set::Turtles(breed)) if asking.rows.len() == 1 => {
                let is_member = asking.own_slot(0) != NONE && world.turtles.is_of(asking.own_slot(0), breed);
                let who = self.one_other(asking, 0, world.turtles.count(breed), is_member, |place| {
                    world.turtles.nth_member(breed, place)
                });
                Some(Column::One(who.into()))
            }
            _ => None,
        }
    }

    /// A frame in which a query's blocks see what they may of some askers. `owners` gives each row's asker
    /// among them; without it there is one asker, or a row for each.
    fn block_frame(
        &self,
        asking: &Asking,
        places: Range<usize>,
        kind: Kind,
        agents: Ids,
        owners: Option<Vec<u32>>,
    ) -> Frame {
        let (query, world, rows) = (asking.query, self.world(), asking.rows.part(places.clone()));
        let mut locals: Locals = frame::unset(query.captures.last().map_or(0, |last| last + 1));
        for slot in query.captures.iter().map(|&slot| usize::from(slot)) {
            let by_asker = asking.frame.locals[slot].pick(rows);
            locals[slot] =
                owners.as_ref().map(|owners| by_asker.gather(Selection::List(owners))).unwrap_or(by_asker);
        }
        let mut frame = Frame::new(kind, agents, locals);
        if query.draws && kind == query.member_kind() {
            let by_asker = asking.frame.streams_of(world, rows, asking.site);
            let stream = |(row, slot): (usize, u32)| {
                let name =
                    if kind == Kind::Turtle { world.turtles.whos[slot as usize] as u64 } else { slot.into() };
                by_asker[owners.as_ref().map_or(0, |owners| owners[row] as usize)].branch(name)
            };
            frame.streams = Some(frame.agents.all().iter().enumerate().map(stream).collect());
        }
        if query.uses_asker {
            let askers = frame::Askers::of(world, asking.frame.kind, asking.slots.part(places));
            frame.askers = Some(Box::new(frame::Askers { of_row: owners, ..askers }));
        }
        frame
    }

    /// Keeps the pairs that pass the test, and works out the value of each.
    fn run_blocks(&mut self, asking: &Asking, mut batch: Batch) -> Flow<(Batch, Column)> {
        let query = asking.query;
        if batch.members.is_empty() || (query.test.is_none() && query.value.is_none()) {
            return Ok((batch, Column::Numbers(Vec::new())));
        }
        let needs_owners =
            batch.ends.len() > 1 && (query.uses_asker || query.draws || !query.captures.is_empty());
        let owners = needs_owners.then(|| batch.owners());
        let frame = self.block_frame(
            asking,
            batch.places(),
            query.member_kind(),
            std::mem::replace(&mut batch.members, Ids::NONE),
            owners,
        );
        let mut passing = frame.rows().to_ids();
        if let Some(test) = &query.test {
            let marks = self.truths("-with", test, &frame, frame.rows())?;
            passing = frame.rows().where_is(&marks, true);
            batch.count_only(&marks);
        }
        let values = match &query.value {
            Some(value) if !passing.is_empty() && query.name.verb == Verb::Values => {
                self.column(value, &frame, passing.all())?
            }
            Some(value) if !passing.is_empty() => {
                self.numbers(query.name.verb.word(), value, &frame, passing.all())?
            }
            _ => Column::Numbers(Vec::new()),
        };
        batch.members =
            if query.test.is_some() { frame.agents.all().at(passing.all()) } else { frame.agents };
        Ok((batch, values))
    }
}
