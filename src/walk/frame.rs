//! A frame is a table with a row for each agent, and a column for each local. A group is an ascending
//! selection of its rows.

use super::calls::Tail;
use crate::program::Slot;
use crate::value::{Column, Ids, NOBODY, Selection, Value};
use crate::world::{Agent, Kind, Stream, World};

pub type Locals = Vec<Column>;

pub struct Frame {
    pub kind: Kind,
    /// The slot of each row's agent. In a query's frame an agent may have several rows, one for each asker.
    pub agents: Ids,
    pub locals: Locals,
    /// The slots below this belong to the asker, and have one value for all rows.
    pub shared: Slot,
    pub has_changed_shared: bool,
    /// None where the observer asks, or where no word will want to know.
    pub askers: Option<Box<Askers>>,
    /// In place of the agents' own, in reporters and query blocks, which cannot move those on.
    pub streams: Option<Vec<Stream>>,
    /// How many rows have stopped, given their output or paused. They never come back.
    pub departures: u32,
    /// Which rows those are. Empty while they are none or all.
    departed: Vec<bool>,
    pub outputs: Column,
    pub answered: u32,
    pub tails: Vec<Tail>,
}

/// Those who ask a frame's agents.
pub struct Askers {
    /// Their who numbers, and the x and y from which they asked.
    pub columns: [Column; 3],
    /// For each row of the frame, its row in the columns, unless those are the same.
    pub of_row: Option<Vec<u32>>,
}

impl Askers {
    pub fn of(world: &World, kind: Kind, slots: Selection) -> Askers {
        let numbers = |numbers: Vec<f64>| {
            if let [only] = numbers[..] { Column::One(only.into()) } else { Column::Numbers(numbers) }
        };
        let whos = if kind == Kind::Turtle {
            numbers(slots.gather(&world.turtles.whos))
        } else {
            Column::One(NOBODY.into())
        };
        let [xs, ys] = [0, 1].map(|axis| numbers(world.coordinates(kind, slots, axis).into_owned()));
        Askers { columns: [whos, xs, ys], of_row: None }
    }
}

/// A selection that is borrowed where it can be.
pub enum Picked<'a> {
    Borrowed(Selection<'a>),
    Owned(Ids),
}

impl<'a> Picked<'a> {
    /// The ids at some places of a selection.
    #[inline]
    pub fn new(from: Selection<'a>, places: Selection<'a>) -> Picked<'a> {
        match (from, places) {
            (_, Selection::Run(start, end)) => Picked::Borrowed(from.part(start as usize..end as usize)),
            (Selection::Run(0, _), _) => Picked::Borrowed(places),
            _ => Picked::Owned(from.at(places)),
        }
    }

    #[inline]
    pub fn all(&self) -> Selection<'_> {
        match self {
            Picked::Borrowed(selection) => *selection,
            Picked::Owned(ids) => ids.all(),
        }
    }
}

impl Frame {
    #[inline(always)]
    pub fn new(kind: Kind, agents: Ids, locals: Locals) -> Frame {
        Frame {
            kind,
            agents,
            locals,
            shared: 0,
            has_changed_shared: false,
            askers: None,
            streams: None,
            departures: 0,
            departed: Vec::new(),
            outputs: Column::Unset,
            answered: 0,
            tails: Vec::new(),
        }
    }

    /// Makes a frame of one row ready for another call. Old locals stay, since none is read before it is set.
    #[inline(always)]
    pub fn reuse_for(&mut self, agent: Agent, slots: Slot) {
        if self.locals.len() < slots.into() {
            self.locals = unset(slots);
        }
        (self.kind, self.agents, self.departures, self.answered) = (agent.kind, Ids::one(agent.slot), 0, 0);
        (self.askers, self.streams) = (None, None);
    }

    pub fn observer(slots: Slot) -> Frame {
        Frame::new(Kind::Observer, Ids::one(0), unset(slots))
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.agents.len()
    }

    #[inline(always)]
    pub fn rows(&self) -> Selection<'static> {
        Selection::first_n(self.len())
    }

    #[inline(always)]
    pub fn agent(&self, row: u32) -> Agent {
        Agent { kind: self.kind, slot: self.agents.all().get(row as usize) }
    }

    #[inline]
    pub fn slots<'a>(&'a self, rows: Selection<'a>) -> Picked<'a> {
        Picked::new(self.agents.all(), rows)
    }

    /// The who number (0), x (1) or y (2) of the asker of each row.
    pub fn asker_column(&self, part: usize, rows: Selection) -> Column {
        match self.askers.as_deref() {
            None => Column::One(if part == 0 { NOBODY } else { 0.0 }.into()),
            Some(Askers { columns, of_row: None }) => columns[part].gather(rows),
            Some(Askers { columns, of_row: Some(of_row) }) => {
                columns[part].gather(Picked::new(Selection::List(of_row), rows).all())
            }
        }
    }

    pub fn asker_value(&self, part: usize, row: u32) -> Value {
        match self.askers.as_deref() {
            Some(Askers { columns, of_row }) => {
                columns[part].get(of_row.as_ref().map_or(row, |of_row| of_row[row as usize]) as usize)
            }
            None => self.asker_column(part, Selection::one(row)).get(0),
        }
    }

    pub fn askers_of(&self, rows: Selection) -> Option<Box<Askers>> {
        self.askers.as_ref().map(|_| {
            Box::new(Askers { columns: [0, 1, 2].map(|part| self.asker_column(part, rows)), of_row: None })
        })
    }

    #[inline]
    pub fn stream(&self, world: &World, row: u32, site: u32) -> Stream {
        self.streams
            .as_ref()
            .map_or_else(|| world.stream(self.agent(row)), |streams| streams[row as usize])
            .at_site(site)
    }

    pub fn streams_of(&self, world: &World, rows: Selection, site: u32) -> Vec<Stream> {
        let mut streams = match &self.streams {
            Some(streams) => rows.gather(streams),
            None => world.streams(self.kind, self.slots(rows).all()),
        };
        streams.iter_mut().for_each(|stream| *stream = stream.at_site(site));
        streams
    }

    #[inline(always)]
    pub fn set_local(&mut self, slot: Slot, row: u32, value: Value) {
        if slot < self.shared {
            self.has_changed_shared = true;
            return self.locals[usize::from(slot)].set(1, 0, value);
        }
        let len = self.len();
        self.locals[usize::from(slot)].set(len, row, value);
    }

    pub fn set_locals(&mut self, slot: Slot, rows: Selection, values: Column) {
        let len = self.len();
        self.locals[usize::from(slot)].scatter(len, rows, values);
    }

    #[inline]
    pub fn depart_alone(&mut self, row: u32) {
        if self.len() == 1 { self.departures = 1 } else { self.depart(Selection::one(row)) }
    }

    #[inline(never)]
    pub fn depart(&mut self, rows: Selection) {
        self.departures += rows.len() as u32;
        if (self.departures as usize) < self.len() {
            self.departed.resize(self.len(), false);
            rows.iter().for_each(|row| self.departed[row as usize] = true);
        }
    }

    /// A number that changes whenever a row of this frame may have left or died.
    #[inline(always)]
    pub fn losses(&self, world: &World) -> u64 {
        world.deaths + u64::from(self.departures)
    }

    #[inline]
    pub fn is_present(&self, world: &World, row: u32) -> bool {
        (self.departures as usize) < self.len()
            && self.departed.get(row as usize) != Some(&true)
            && (self.kind != Kind::Turtle || world.turtles.is_alive(self.agent(row).slot))
    }

    /// The rows that have neither left nor died.
    #[inline]
    pub fn present(&self, world: &World, rows: Selection) -> Ids {
        match rows.len() {
            _ if self.departures as usize == self.len() => Ids::NONE,
            1 if self.is_present(world, rows.get(0)) => Ids::one(rows.get(0)),
            _ => rows.filter(|row| self.is_present(world, row)),
        }
    }
}

pub fn unset(slots: Slot) -> Locals {
    vec![Column::Unset; slots.into()]
}
