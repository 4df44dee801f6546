//! Commands that set other agents to work: asking, creating, births and grabs.

use super::{Askers, Frame, Group, Locals};
use crate::diagnostic::Message;
use crate::program::{Asked, Body, Command, CommandKind, Expr, LocalId};
use crate::value::{Column, Ids, Selection, Value};
use crate::walk::query::ASK_SITE;
use crate::walk::schedule::{Role, UNTIL_DONE};
use crate::walk::{Executor, Flow, with_room};
use crate::words::{self, families::Place};
use crate::world::{Breed, EVERY_BREED, Kind, NONE, Set, World};
use std::sync::Arc;

/// The locals that a block starts with: those round it, for some rows.
fn inherited(body: &Body, group: Group) -> Locals {
    let local = |index: u16| {
        if index < body.given {
            group.frame.locals[usize::from(index)].pick(group.rows)
        } else {
            Column::Unset
        }
    };
    (0..body.locals).map(local).collect()
}

fn create(world: &mut World, breed: Breed, number: f64) -> Result<Ids, Message> {
    if number < 0.0 {
        let number = Value::from(number);
        return Err(Message::new(format!(
            "the number of turtles to make cannot be negative, as {number} is"
        )));
    }
    world.create_evenly(breed, number.trunc())
}

impl Executor<'_, '_> {
    /// Asking takes turns, so `asker` is one row.
    pub(super) fn ask(
        &mut self,
        command: &Command,
        asked: &Asked,
        body: &Arc<Body>,
        frame: &mut Frame,
        asker: Selection,
    ) -> Flow {
        if frame.kind == Kind::Observer {
            // Nobody asks the observer, so no group of turtles is running.
            self.world.compact();
        }
        let agents = self.find_asked(command, asked, frame.group(asker))?;
        self.after_inputs(command, frame, asker);
        self.ask_agents(command, body, asked.kind(), agents, frame, asker)
    }

    pub fn ask_agents(
        &mut self,
        command: &Command,
        body: &Arc<Body>,
        kind: Kind,
        agents: Ids,
        frame: &mut Frame,
        asker: Selection,
    ) -> Flow {
        if agents.is_empty() || body.commands.is_empty() {
            return Ok(());
        }
        let is_observer = frame.kind == Kind::Observer;
        let group = frame.group(asker);
        let mut inner = Frame::new(kind, agents, inherited(body, group));
        inner.shared = body.given;
        inner.askers =
            (!is_observer).then(|| Box::new(Askers::of(self.world, frame.kind, group.slots().all())));
        if let (CommandKind::Ask { asked: Asked::Members(query), .. }, Some(askers)) =
            (&command.kind, &mut inner.askers)
        {
            askers.routes = self.evaluator().routes(query, group)?;
        }
        let earlier = self.machine.pauses.sleepers.len();
        self.run_others(
            command,
            body,
            Role::Awaited,
            self.machine.pauses.is_allowed && is_observer && kind != Kind::Link,
            &mut inner,
        )?;
        if inner.has_changed_shared {
            let locals = (0..body.given).map(LocalId).zip(&inner.locals);
            for (local, column) in locals.filter(|(_, column)| !matches!(column, Column::Unset)) {
                frame.set_local(local, asker.get(0), column.get(0));
            }
        }
        if self.machine.pauses.sleepers[earlier..]
            .iter()
            .any(|sleeper| sleeper.is_awaited() && sleeper.is_alive(self.world))
        {
            self.machine.pauses.pause(frame, asker.to_ids(), UNTIL_DONE);
        }
        Ok(())
    }

    fn run_others(
        &mut self,
        command: &Command,
        body: &Arc<Body>,
        role: Role,
        may_pause: bool,
        frame: &mut Frame,
    ) -> Flow {
        self.machine.check_halt()?;
        let calls = self.machine.calls;
        let cells = frame.len() * usize::from(body.locals - frame.shared);
        self.machine.calls = calls
            .with_block(cells)
            .map_err(|message| frame.all().fail(self.world, 0, message, command.span))?;
        let could_pause = std::mem::replace(&mut self.machine.pauses.is_allowed, may_pause);
        let lone_group = self.machine.pauses.lone_group.take();
        let result = with_room(|| self.run_root(body, role, frame, None));
        self.machine.pauses.lone_group = lone_group;
        self.machine.pauses.is_allowed = could_pause;
        self.machine.calls = calls;
        result
    }

    fn find_asked(&mut self, command: &Command, asked: &Asked, asker: Group) -> Flow<Ids> {
        match asked {
            Asked::Members(query)
                if query.name.place == Place::Anywhere
                    && query.test.is_none()
                    && !query.name.leaves_out_caller() =>
            {
                Ok(self.world.everyone(query.name.set))
            }
            Asked::Members(query) => {
                let inputs = self.inputs(&query.place_inputs, asker)?;
                self.evaluator()
                    .unseen(|evaluator| evaluator.members(command.span, ASK_SITE, query, inputs, asker))
            }
            Asked::Turtle(who) => {
                let who = self.numbers("ask-turtle", who, asker)?.get(0);
                Ok(self.world.turtles.slot_of(who).map_or(Ids::NONE, Ids::one))
            }
            Asked::List(expr) => {
                let whos = self.input(expr, asker)?.get(0);
                let given = asker.given(self.world, "ask-list-of-turtles", expr);
                let Value::List(list) = &whos else { return Err(given.refuse(words::list(""), 0, &whos)) };
                let mut slots = Vec::new();
                let found = self.world.search_list(Set::Turtles(EVERY_BREED), list, NONE, &mut slots);
                found.map_err(|item| given.refuse(words::number(""), 0, item))?;
                Ok(Ids::ascending(slots))
            }
            Asked::Link(inputs) => {
                let columns = self.inputs(inputs, asker)?;
                let number = |input: usize, parameter| {
                    let given = asker.given(self.world, "link-and-do", &inputs[input]);
                    columns[input].number(0).ok_or_else(|| given.refuse(parameter, 0, &columns[input].get(0)))
                };
                let kind = number(0, words::LINK_KIND)?;
                let who = number(1, words::number(""))?;
                let made = self.world.link_to(kind, asker.agent(0).slot, who);
                let made = made.map_err(|message| asker.fail(self.world, 0, message, command.span))?;
                Ok(made.map_or(Ids::NONE, Ids::one))
            }
            Asked::Rows { breed, table } => {
                let rows = self.input(table, asker)?.get(0);
                let given = asker.given(self.world, "create-from", table);
                let Value::List(list) = &rows else { return Err(given.refuse(words::list(""), 0, &rows)) };
                words::create_from(self.world, *breed, list)
                    .map_err(|message| asker.fail(self.world, 0, message, table.span))
            }
            Asked::New { breed, count } => {
                let number = self.numbers("crt", count, asker)?.get(0);
                create(self.world, *breed, number)
                    .map_err(|message| asker.fail(self.world, 0, message, count.span))
            }
        }
    }

    pub(super) fn give_birth(
        &mut self,
        command: &Command,
        body: &Arc<Body>,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let world = &mut *self.world;
        let group = frame.group(rows);
        world
            .turtles
            .check_room(rows.len() as f64)
            .map_err(|message| group.fail(world, 0, message, command.span))?;
        let parents = group.slots();
        let askers = Askers::of(world, frame.kind, parents.all());
        let children = match frame.kind {
            Kind::Patch => {
                let streams = group.streams(world, 0);
                world.sprout(parents.all().iter().zip(streams))
            }
            _ => world.turtles.hatch(parents.all()),
        };
        let mut inner = Frame::new(Kind::Turtle, children, inherited(body, group));
        inner.askers = Some(Box::new(askers));
        self.after_inputs(command, frame, rows);
        self.run_others(command, body, Role::Child, true, &mut inner)
    }

    pub(super) fn grab(
        &mut self,
        command: &Command,
        partner: &Expr,
        block: &[Command],
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let partner = self.numbers("grab", partner, frame.group(rows))?.get(0);
        self.after_inputs(command, frame, rows);
        if self.world.grab(frame.agent(rows.get(0)).slot, partner, self.machine.pauses.job) {
            let earlier = self.machine.pauses.count();
            self.run_block(block, frame, rows)?;
            self.let_go(earlier, frame.group(rows));
        }
        Ok(())
    }

    /// Ends the grab of each row that has not paused since `earlier`.
    pub fn let_go(&mut self, earlier: usize, group: Group) {
        let paused = &self.machine.pauses.paused[earlier..];
        let mut still_holding: Vec<u32> = paused.iter().flat_map(|paused| paused.rows.all().iter()).collect();
        still_holding.sort_unstable();
        for row in group.rows.iter().filter(|row| still_holding.binary_search(row).is_err()) {
            self.world.let_go(group.frame.agent(row).slot, self.machine.pauses.job);
        }
    }
}
