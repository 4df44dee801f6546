//! Rule 3: pausing, and going on from where a group paused.
//!
//! A group that pauses leaves its frame, and each construct round it adds a step to its position on the way
//! out: a block the command's place, an `if` the branch, a call the procedure and its locals. Resuming walks
//! the same steps back in. Positions are plain data, so groups at equal positions can be merged.

use super::frame::Askers;
use super::loops::IN_A_PASS;
use super::{Flow, Frame, Walker};
use crate::program::{Body, Command, CommandKind};
use crate::value::{Column, Ids, Numbers, Selection};
use crate::world::{Kind, World};
use std::{collections::BTreeMap, sync::Arc};

/// In place of a command's place: before the block's first.
pub const AT_START: u32 = u32::MAX;

/// In place of a number of rounds: until those that were asked have finished.
pub const UNTIL_DONE: u64 = u64::MAX;

const ROUNDS_A_SECOND: f64 = 60.0;

/// Both lists run from the innermost to the outermost.
#[derive(Clone, Default)]
pub struct Position {
    pub steps: Vec<u32>,
    pub frames: Vec<Saved>,
}

/// Some rows of a frame: the locals, and then the askers' columns if it has any.
#[derive(Clone)]
pub struct Saved {
    pub columns: Vec<Column>,
    has_askers: bool,
}

pub struct Paused {
    pub rounds: u64,
    /// In the frame that the position has come out to so far.
    pub rows: Ids,
    pub position: Position,
}

/// A paused group whose position is complete.
#[derive(Clone)]
pub struct Sleeper {
    pub rounds: u64,
    /// The line, asked block or birth that the position starts in.
    pub root: Arc<Body>,
    /// Whether someone waits for it, which nobody does for a child.
    pub is_awaited: bool,
    pub kind: Kind,
    pub slots: Ids,
    /// For finding turtles again after deaths have changed their slots.
    whos: Vec<f64>,
    census: Census,
    pub position: Position,
}

/// While this stays the same, slots stay the same and alive.
#[derive(Clone, Copy, PartialEq)]
struct Census {
    generation: u64,
    deaths: u64,
    compactions: u64,
}

impl Census {
    fn of(world: &World) -> Census {
        Census { generation: world.generation, deaths: world.deaths, compactions: world.turtles.compactions }
    }
}

impl Saved {
    pub fn new(frame: &Frame, rows: Selection) -> Saved {
        let askers = frame.askers_of(rows).into_iter().flat_map(|askers| askers.columns);
        Saved {
            columns: frame.locals.iter().map(|local| local.pick(rows)).chain(askers).collect(),
            has_askers: frame.askers.is_some(),
        }
    }
}

impl Position {
    pub fn next_step(&mut self) -> usize {
        self.steps.pop().expect("a position has a step for each construct") as usize
    }

    pub fn next_frame(&mut self, kind: Kind, agents: Ids) -> Frame {
        let Saved { mut columns, has_askers } =
            self.frames.pop().expect("a position has a frame for each call");
        let askers = has_askers.then(|| columns.split_off(columns.len() - 3).try_into().ok()).flatten();
        let mut frame = Frame::new(kind, agents, columns);
        frame.askers = askers.map(|columns| Box::new(Askers { columns, of_row: None }));
        frame
    }

    fn columns(&mut self) -> impl Iterator<Item = &mut Column> {
        self.frames.iter_mut().flat_map(|frame| &mut frame.columns)
    }
}

impl Sleeper {
    pub fn is_alive(&self, world: &World) -> bool {
        self.kind != Kind::Turtle
            || (self.census.generation == world.generation
                && self.whos.iter().any(|&who| world.turtles.slot_of(who).is_some()))
    }

    /// Drops the dead, and finds the slots of the living.
    pub fn refresh(&mut self, world: &World) {
        if self.kind != Kind::Turtle || self.census == Census::of(world) {
            return;
        }
        let whos = if self.census.generation == world.generation { &self.whos[..] } else { &[] };
        let (rows, slots): (Vec<u32>, Vec<u32>) =
            (0..).zip(whos).filter_map(|(row, &who)| Some((row, world.turtles.slot_of(who)?))).unzip();
        self.reorder(&rows, slots, world);
    }

    fn reorder(&mut self, rows: &[u32], slots: Vec<u32>, world: &World) {
        self.position.columns().for_each(|column| *column = column.gather(Selection::List(rows)));
        self.slots = Ids::ascending(slots);
        self.whos =
            if self.kind == Kind::Turtle { self.slots.all().gather(&world.turtles.whos) } else { Vec::new() };
        self.census = Census::of(world);
    }

    /// Joins the sleepers that have equal positions, and orders the groups by their lowest who, patches last.
    pub fn regroup(mut sleepers: Vec<Sleeper>, world: &World) -> Vec<Sleeper> {
        sleepers.iter_mut().for_each(|sleeper| sleeper.refresh(world));
        sleepers.retain(|sleeper| !sleeper.slots.is_empty());
        if sleepers.len() < 2 {
            return sleepers;
        }
        sleepers.sort_by(|a, b| {
            (Arc::as_ptr(&a.root), &a.position.steps).cmp(&(Arc::as_ptr(&b.root), &b.position.steps))
        });
        let mut groups = Vec::new();
        let mut sleepers = sleepers.into_iter().peekable();
        while let Some(mut group) = sleepers.next() {
            let mut slots = Vec::new();
            while let Some(mut other) = sleepers.next_if(|next| {
                Arc::ptr_eq(&next.root, &group.root) && next.position.steps == group.position.steps
            }) {
                if slots.is_empty() {
                    slots.extend(group.slots.all().iter());
                }
                let (len, count) = (slots.len(), other.slots.len());
                group
                    .position
                    .columns()
                    .zip(other.position.columns())
                    .for_each(|(into, from)| into.append(len, count, std::mem::take(from)));
                slots.extend(other.slots.all().iter());
            }
            if !slots.is_empty() {
                let mut rows: Vec<u32> = (0..slots.len() as u32).collect();
                rows.sort_by_key(|&row| slots[row as usize]);
                group.reorder(&rows, Selection::List(&rows).gather(&slots), world);
            }
            groups.push(group);
        }
        // A child can be paused both in the block of its birth and in one that it was asked to run since.
        // Without the second key, that tie would be left to the addresses above.
        groups.sort_by_key(|group| (group.order(), group.is_awaited));
        groups
    }

    pub fn order(&self) -> (bool, u32) {
        (self.kind == Kind::Patch, self.slots.all().get(0))
    }
}

/// ⌈60 t⌉ and at least one. The allowance keeps `wait 0.1 + 0.2` from taking a round more than `wait 0.3`.
fn rounds_in(seconds: f64) -> u64 {
    (seconds * ROUNDS_A_SECOND - 1e-9).ceil().clamp(1.0, 1e15) as u64
}

impl Walker<'_> {
    /// Whether the end of a pass and a recursive tail call are pauses here.
    #[inline]
    pub fn loops_pause(&self, frame: &Frame) -> bool {
        self.may_pause && !(self.observer_is_alone && frame.kind == Kind::Observer)
    }

    pub fn pause(&mut self, frame: &mut Frame, rows: Ids, rounds: u64) {
        if !rows.is_empty() {
            frame.depart(rows.all());
            self.paused.push(Paused { rounds, rows, position: Position::default() });
        }
    }

    pub fn pause_each(&mut self, frame: &mut Frame, rows: Selection, seconds: Numbers) {
        let Numbers::Each(seconds) = seconds else {
            return self.pause(frame, rows.to_ids(), rounds_in(seconds.get(0)));
        };
        let mut by_rounds: BTreeMap<u64, Vec<u32>> = BTreeMap::new();
        rows.iter()
            .zip(seconds)
            .for_each(|(row, seconds)| by_rounds.entry(rounds_in(*seconds)).or_default().push(row));
        by_rounds.into_iter().for_each(|(rounds, rows)| self.pause(frame, Ids::ascending(rows), rounds));
    }

    /// Adds a step to the positions of all that have paused since `mark`.
    #[inline(always)]
    pub fn add_step(&mut self, mark: usize, step: usize) {
        if self.paused.len() > mark {
            self.paused[mark..].iter_mut().for_each(|paused| paused.position.steps.push(step as u32));
        }
    }

    /// Runs a line, an asked block or a birth, and completes the positions of those who pause in it.
    pub fn run_root(
        &mut self,
        root: &Arc<Body>,
        is_awaited: bool,
        frame: &mut Frame,
        from: Option<&mut Position>,
    ) -> Flow {
        let mark = self.paused.len();
        match from {
            None => self.run_block(&root.commands, frame, frame.rows())?,
            Some(position) => self.resume_block(&root.commands, position, frame)?,
        }
        for Paused { rounds, rows, mut position } in self.paused.split_off(mark) {
            let (world, slots) = (self.world(), frame.agents.all().at(rows.all()));
            position.frames.push(Saved::new(frame, rows.all()));
            let whos =
                if frame.kind == Kind::Turtle { slots.all().gather(&world.turtles.whos) } else { Vec::new() };
            // Some may have been killed since they paused, so with any dead about they are looked up again.
            let has_dead = world.turtles.count(crate::world::EVERY_BREED) < world.turtles.slots();
            let census =
                Census { deaths: if has_dead { u64::MAX } else { world.deaths }, ..Census::of(world) };
            self.sleepers.push(Sleeper {
                rounds,
                root: root.clone(),
                is_awaited,
                kind: frame.kind,
                slots,
                whos,
                census,
                position,
            });
        }
        Ok(())
    }

    /// Goes on inside a block, with all the rows of the frame.
    pub fn resume_block(&mut self, block: &[Command], position: &mut Position, frame: &mut Frame) -> Flow {
        let place = position.next_step();
        let Some(command) = block.get(place) else { return self.run_block(block, frame, frame.rows()) };
        let (mark, losses) = (self.paused.len(), frame.losses(self.world()));
        self.resume_command(command, position, frame)?;
        self.add_step(mark, place);
        let rows = self.remaining(frame, losses);
        if rows.is_empty() { Ok(()) } else { self.run_from(block, place + 1, frame, rows.all()) }
    }

    fn remaining(&self, frame: &Frame, losses: u64) -> Ids {
        if frame.losses(self.world()) == losses {
            frame.rows().to_ids()
        } else {
            frame.present(self.world(), frame.rows())
        }
    }

    fn resume_command(&mut self, command: &Command, position: &mut Position, frame: &mut Frame) -> Flow {
        let (mark, losses, blocks) = (self.paused.len(), frame.losses(self.world()), command.kind.blocks());
        match &command.kind {
            CommandKind::WaitUntil(_) => return self.run_command(command, frame, frame.rows()),
            CommandKind::Call(_) => return self.resume_call(command.span, position, frame),
            CommandKind::If { .. } | CommandKind::Case { .. } => {
                let branch = position.next_step();
                self.resume_block(&blocks[branch], position, frame)?;
                self.add_step(mark, branch);
            }
            CommandKind::OneByOne(block) => self.resume_block(block, position, frame)?,
            CommandKind::Grab { block, .. } => {
                self.resume_block(block, position, frame)?;
                self.let_go(mark, frame, frame.rows());
            }
            CommandKind::Count { block, .. } => {
                self.resume_block(block, position, frame)?;
                let rows = self.remaining(frame, losses);
                self.count_on(command, frame, rows)?;
            }
            CommandKind::Loop { block, .. } => {
                // Having paused in this pass, the group goes straight on to the next.
                if position.next_step() == IN_A_PASS {
                    self.resume_block(block, position, frame)?;
                    self.add_step(mark, IN_A_PASS);
                }
                let rows = self.remaining(frame, losses);
                if !rows.is_empty() {
                    self.run_command(command, frame, rows.all())?;
                }
            }
            // A `wait` or an `ask` that has come to its end.
            _ => {}
        }
        Ok(())
    }
}
