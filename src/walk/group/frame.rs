//! A frame is a table with a row for each agent, and a column for each local. A group is an ascending
//! selection of its rows.

use crate::maths::owned;
use crate::program::{LocalId, ProcedureId};
use crate::value::{Column, Ids, NOBODY, NumberColumn, Selection, Value};
use crate::world::{Agent, Kind, Location, Stream, World};

pub type Locals = Vec<Column>;

pub fn unset(locals: u16) -> Locals {
    vec![Column::Unset; locals.into()]
}

#[derive(Clone)]
pub struct Frame {
    pub kind: Kind,
    /// The slot of each row's agent. In the frame of a `map` an agent has a row for each item.
    pub agents: Ids,
    pub locals: Locals,
    /// So many locals belong to the asker, and have one value for all rows.
    pub shared: u16,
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
    /// How many rows have given their output, or left that to a tail call.
    pub answered: u32,
    pub tails: Vec<Tail>,
}

/// The rows of a frame that have made a recursive tail call to one procedure.
#[derive(Clone)]
pub struct Tail {
    pub procedure: ProcedureId,
    pub rows: Vec<u32>,
    /// The callee's locals, with a row for every row of the caller's frame.
    pub locals: Locals,
}

/// One who asks, as those asked see it.
#[derive(Clone, Copy)]
pub struct Asker {
    pub who: f64,
    /// Its viewpoint when it asked.
    pub point: Location,
    /// The kind of link along which it asked, negative if against their direction, or 0.
    pub route: f64,
}

impl Asker {
    pub const OBSERVER: Asker = Asker { who: NOBODY, point: [0.0; 3], route: 0.0 };

    #[inline(always)]
    pub fn of(world: &World, agent: Agent) -> Asker {
        let who = if agent.kind == Kind::Turtle { world.turtles.whos[agent.slot as usize] } else { NOBODY };
        Asker { who, point: world.viewpoint(agent), route: 0.0 }
    }
}

/// Those who ask a frame's agents.
#[derive(Clone)]
pub struct Askers {
    pub whos: NumberColumn,
    /// Their xs, ys and altitudes.
    pub points: [NumberColumn; 3],
    pub routes: NumberColumn,
}

impl From<Asker> for Askers {
    fn from(Asker { who, point, route }: Asker) -> Askers {
        Askers {
            whos: NumberColumn::Same(who),
            points: point.map(NumberColumn::Same),
            routes: NumberColumn::Same(route),
        }
    }
}

impl Askers {
    pub fn of(world: &World, kind: Kind, slots: Selection) -> Askers {
        if slots.len() == 1 {
            return Asker::of(world, Agent { kind, slot: slots.get(0) }).into();
        }
        let whos = match kind {
            Kind::Turtle => NumberColumn::Each(slots.gather(&world.turtles.whos)),
            _ => NumberColumn::Same(NOBODY),
        };
        let [xs, ys] = [0, 1].map(|axis| NumberColumn::Each(owned(world.coordinates(kind, slots, axis))));
        Askers { whos, points: [xs, ys, world.altitudes(kind, slots)], routes: NumberColumn::Same(0.0) }
    }

    /// One of the columns, for some rows of the frame.
    fn gather(column: &NumberColumn, rows: Selection) -> NumberColumn {
        match column {
            NumberColumn::Same(_) => column.clone(),
            NumberColumn::Each(numbers) => NumberColumn::Each(rows.gather(numbers)),
        }
    }
}

/// A selection that is borrowed where it can be.
pub enum Picked<'a> {
    Borrowed(Selection<'a>),
    Owned(Ids),
}

impl<'a> Picked<'a> {
    /// The ids at some indices of a selection.
    #[inline]
    pub fn new(from: Selection<'a>, indices: Selection<'a>) -> Picked<'a> {
        match (from, indices) {
            (_, Selection::Run(start, end)) => Picked::Borrowed(from.part(start as usize..end as usize)),
            (Selection::Run(0, _), _) => Picked::Borrowed(indices),
            _ => Picked::Owned(from.at(indices)),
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

/// Some rows of a frame. A column that is worked out for a group has an entry for each, by its index here.
#[derive(Clone, Copy)]
pub struct Group<'f> {
    pub frame: &'f Frame,
    pub rows: Selection<'f>,
}

impl<'f> Group<'f> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        self.frame.kind
    }

    #[inline(always)]
    pub fn agent(self, index: usize) -> Agent {
        self.frame.agent(self.rows.get(index))
    }

    #[inline]
    pub fn slots(self) -> Picked<'f> {
        Picked::new(self.frame.agents.all(), self.rows)
    }

    pub fn part(self, indices: std::ops::Range<usize>) -> Group<'f> {
        Group { rows: self.rows.part(indices), ..self }
    }

    /// `myself` for each.
    pub fn asker_whos(self) -> NumberColumn {
        let askers = self.frame.askers.as_deref();
        askers
            .map_or(NumberColumn::Same(Asker::OBSERVER.who), |askers| Askers::gather(&askers.whos, self.rows))
    }

    /// The x (0), y (1) or altitude (2) from which each was asked.
    pub fn asker_coordinates(self, axis: usize) -> NumberColumn {
        match self.frame.askers.as_deref() {
            Some(askers) => Askers::gather(&askers.points[axis], self.rows),
            None => NumberColumn::Same(Asker::OBSERVER.point[axis]),
        }
    }

    /// The askers for a frame of just these rows.
    pub fn askers(self) -> Option<Box<Askers>> {
        self.frame.askers.as_ref().map(|askers| {
            let routes = Askers::gather(&askers.routes, self.rows);
            let points = [0, 1, 2].map(|axis| self.asker_coordinates(axis));
            Box::new(Askers { whos: self.asker_whos(), points, routes })
        })
    }

    #[inline]
    pub fn stream(self, world: &World, index: usize, site: u32) -> Stream {
        match &self.frame.streams {
            Some(streams) => streams[self.rows.get(index) as usize].at_site(site),
            None => world.stream(self.agent(index)).at_site(site),
        }
    }

    pub fn streams(self, world: &World, site: u32) -> Vec<Stream> {
        let mut streams = match &self.frame.streams {
            Some(streams) => self.rows.gather(streams),
            None => world.population(self.kind()).streams(self.slots().all()),
        };
        streams.iter_mut().for_each(|stream| *stream = stream.at_site(site));
        streams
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

    pub fn observer(locals: u16) -> Frame {
        Frame::new(Kind::Observer, Ids::one(0), unset(locals))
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
    pub fn all(&self) -> Group<'_> {
        self.group(self.rows())
    }

    #[inline(always)]
    pub fn group<'f>(&'f self, rows: Selection<'f>) -> Group<'f> {
        Group { frame: self, rows }
    }

    #[inline(always)]
    pub fn agent(&self, row: u32) -> Agent {
        Agent { kind: self.kind, slot: self.agents.all().get(row as usize) }
    }

    #[inline(always)]
    pub fn asker(&self, row: u32) -> Asker {
        let Some(Askers { whos, points, routes }) = self.askers.as_deref() else {
            return Asker::OBSERVER;
        };
        let row = row as usize;
        Asker { who: whos.get(row), point: points.each_ref().map(|all| all.get(row)), route: routes.get(row) }
    }

    #[inline(always)]
    pub fn set_local(&mut self, local: LocalId, row: u32, value: Value) {
        if local.0 < self.shared {
            self.has_changed_shared = true;
            return self.locals[local.index()] = Column::One(value);
        }
        let len = self.len();
        self.locals[local.index()].set(len, row, value);
    }

    pub fn set_locals(&mut self, local: LocalId, rows: Selection, values: Column) {
        if local.0 < self.shared {
            // Setting an asker's local takes turns, so there is one row.
            return self.set_local(local, rows.get(0), values.get(0));
        }
        let len = self.len();
        self.locals[local.index()].scatter(len, rows, values);
    }

    /// Some rows leave with their outputs.
    pub fn answer(&mut self, rows: Selection, values: Column) {
        let len = self.len();
        self.outputs.scatter(len, rows, values);
        self.answered += rows.len() as u32;
        self.depart(rows);
    }

    /// Notes a tail call of some rows, with its inputs, to a procedure that has so many locals.
    pub fn add_tail(
        &mut self,
        procedure: ProcedureId,
        locals: u16,
        rows: Selection,
        inputs: impl Iterator<Item = Column>,
    ) {
        let len = self.len();
        let index =
            self.tails.iter().position(|tail| tail.procedure == procedure).unwrap_or(self.tails.len());
        if index == self.tails.len() {
            self.tails.push(Tail { procedure, rows: Vec::new(), locals: unset(locals) });
        }
        let tail = &mut self.tails[index];
        tail.rows.extend(rows.iter());
        tail.locals.iter_mut().zip(inputs).for_each(|(local, input)| local.scatter(len, rows, input));
    }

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
        world.deaths() + u64::from(self.departures)
    }

    #[inline]
    pub fn is_present(&self, world: &World, row: u32) -> bool {
        (self.departures as usize) < self.len()
            && self.departed.get(row as usize) != Some(&true)
            && world.is_alive(self.agent(row))
    }

    /// The rows that have neither left nor died.
    #[inline]
    pub fn present(&self, world: &World, rows: Selection) -> Ids {
        match rows.len() {
            _ if self.departures as usize == self.len() => Ids::NONE,
            1 if self.is_present(world, rows.get(0)) => Ids::one(rows.get(0)),
            _ => {
                // Who has left is a coin toss, so nothing branches on that.
                let stays = |row| {
                    !self.departed.get(row as usize).is_some_and(|&has_left| has_left)
                        & world.is_alive(self.agent(row))
                };
                rows.filter(stays)
            }
        }
    }
}
