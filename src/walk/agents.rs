//! Commands that set other agents to work: asking, creating, births and grabs.

use super::frame::{Askers, Locals};
use super::pauses::UNTIL_DONE;
use super::{Flow, Frame, Walker, with_room};
use crate::diagnostic::Message;
use crate::limits::CALL_CELLS;
use crate::program::{Asked, Body, Command, Expr};
use crate::value::{Column, Ids, Selection, Value};
use crate::words;
use crate::world::{Breed, EVERY_BREED, Kind};
use std::sync::Arc;

/// The locals that a block starts with: those round it, for some rows.
fn inherited(body: &Body, frame: &Frame, rows: Selection) -> Locals {
    let local = |slot: u16| {
        if slot < body.given { frame.locals[usize::from(slot)].pick(rows) } else { Column::Unset }
    };
    (0..body.slots).map(local).collect()
}

impl Walker<'_> {
    pub fn ask(
        &mut self,
        command: &Command,
        asked: &Asked,
        body: &Arc<Body>,
        frame: &mut Frame,
        row: u32,
    ) -> Flow {
        let (asker, is_observer) = (Selection::one(row), frame.kind == Kind::Observer);
        if is_observer {
            // Nobody asks the observer, so no group of turtles is running.
            self.world_mut().turtles.compact();
        }
        let agents = self.find_asked(command, asked, frame, row)?;
        self.after_inputs(command, frame, asker);
        if agents.is_empty() || body.commands.is_empty() {
            return Ok(());
        }
        let mut inner = Frame::new(asked.kind(), agents, inherited(body, frame, asker));
        inner.shared = body.given;
        inner.askers =
            (!is_observer).then(|| Box::new(Askers::of(self.world(), frame.kind, frame.slots(asker).all())));
        let mark = self.sleepers.len();
        self.run_others(command, body, true, self.may_pause && is_observer, &mut inner)?;
        if inner.has_changed_shared {
            for (slot, local) in
                (0..body.given).zip(&inner.locals).filter(|(_, local)| !matches!(local, Column::Unset))
            {
                frame.set_local(slot, row, local.get(0));
            }
        }
        if self.sleepers[mark..].iter().any(|sleeper| sleeper.is_awaited && sleeper.is_alive(self.world())) {
            self.pause(frame, asker.to_ids(), UNTIL_DONE);
        }
        Ok(())
    }

    fn run_others(
        &mut self,
        command: &Command,
        body: &Arc<Body>,
        is_awaited: bool,
        may_pause: bool,
        frame: &mut Frame,
    ) -> Flow {
        self.check_halt()?;
        let cells = frame.len() * usize::from(body.slots - frame.shared);
        if self.cells + cells > CALL_CELLS {
            return Err(self.too_deep(command.span, frame));
        }
        self.cells += cells;
        let could_pause = std::mem::replace(&mut self.may_pause, may_pause);
        let result = with_room(|| self.run_root(body, is_awaited, frame, None));
        (self.may_pause, self.cells) = (could_pause, self.cells - cells);
        result
    }

    fn find_asked(&mut self, command: &Command, asked: &Asked, frame: &Frame, row: u32) -> Flow<Ids> {
        match asked {
            Asked::Members(query) => self.members(command.span, query, frame, row),
            Asked::Turtle(who) => {
                let who = self.number("ask-turtle", who, frame, row)?;
                Ok(self.world().turtles.slot_of(who).map_or(Ids::NONE, Ids::one))
            }
            Asked::List(expr) => {
                let whos = self.value(expr, frame, row)?;
                let refuse = |input: words::Input, value| {
                    self.fail(input.refusal("ask-list-of-turtles", value), expr.span, frame, row)
                };
                let Value::List(list) = &whos else { return Err(refuse(words::list(""), &whos)) };
                let mut slots = Vec::new();
                for who in list.iter() {
                    slots.extend(
                        self.world()
                            .turtles
                            .slot_of(who.as_number().ok_or_else(|| refuse(words::number(""), who))?),
                    );
                }
                slots.sort_unstable();
                slots.dedup();
                Ok(Ids::ascending(slots))
            }
            Asked::New { breed, count } => {
                let number = self.number("crt", count, frame, row)?;
                self.create(*breed, number).map_err(|message| self.fail(message, count.span, frame, row))
            }
        }
    }

    fn create(&mut self, breed: Breed, number: f64) -> Result<Ids, Message> {
        if number < 0.0 {
            return Err(Message::new(format!(
                "the number of turtles to make cannot be negative, as {} is",
                Value::from(number)
            )));
        }
        let (turtles, count) = (&mut self.world_mut().turtles, number.trunc());
        turtles.check_room(count)?;
        Ok(turtles.create(breed, (0..count as u32).map(|place| ([0.0; 2], 360.0 * f64::from(place) / count))))
    }

    pub fn give_birth(
        &mut self,
        command: &Command,
        body: &Arc<Body>,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        self.world()
            .turtles
            .check_room(rows.len() as f64)
            .map_err(|message| self.fail(message, command.span, frame, rows.get(0)))?;
        let parents = frame.slots(rows);
        let askers = Askers::of(self.world(), frame.kind, parents.all());
        let children = if frame.kind == Kind::Patch {
            let (streams, world) = (frame.streams_of(self.world(), rows, 0), self.world_mut());
            let topology = world.topology;
            let starts = parents
                .all()
                .iter()
                .zip(streams)
                .map(|(patch, stream)| (topology.centre(patch), 360.0 * stream.fraction()));
            world.turtles.create(EVERY_BREED, starts)
        } else {
            self.world_mut().turtles.hatch(parents.all())
        };
        self.after_inputs(command, frame, rows);
        let mut inner = Frame::new(Kind::Turtle, children, inherited(body, frame, rows));
        inner.askers = Some(Box::new(askers));
        self.run_others(command, body, false, true, &mut inner)
    }

    pub fn grab(
        &mut self,
        command: &Command,
        partner: &Expr,
        block: &[Command],
        frame: &mut Frame,
        row: u32,
    ) -> Flow {
        let (partner, rows, job, mark) =
            (self.number("grab", partner, frame, row)?, Selection::one(row), self.job, self.paused.len());
        self.after_inputs(command, frame, rows);
        let world = self.world_mut();
        if world.turtles.slot_of(partner).is_some()
            && world.grabs.grab(world.turtles.whos[frame.agent(row).slot as usize], partner, job)
        {
            self.run_block(block, frame, rows)?;
            self.let_go(mark, frame, rows);
        }
        Ok(())
    }

    /// Ends the grab of each row that has not paused since `mark`.
    pub fn let_go(&mut self, mark: usize, frame: &Frame, rows: Selection) {
        let mut still_holding: Vec<u32> =
            self.paused[mark..].iter().flat_map(|paused| paused.rows.all().iter()).collect();
        still_holding.sort_unstable();
        let (job, world) = (self.job, self.world_mut());
        for row in rows.iter().filter(|row| still_holding.binary_search(row).is_err()) {
            world.grabs.release(world.turtles.whos[frame.agent(row).slot as usize], job);
        }
    }
}
