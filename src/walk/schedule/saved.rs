//! A job to and from its part of a saved run.
//!
//! A position is a path through the resolved tree, which a later resolver may build otherwise. So it is saved as
//! the place in the source of each frame's unfinished command, and the path is found again by searching for that.

use super::jobs::{Job, Observer};
use super::position::{AT_START, SavedFrame};
use super::sleeper::{Origin, Role, Sleeper, merged};
use super::{Position, UNTIL_DONE};
use crate::diagnostic::{Message, Span};
use crate::program::{Body, Command, CommandKind, Counting, Line, ProcedureId, Program, Repetition};
use crate::saved::format::{self, Agents, NextPass};
use crate::saved::{Checked, Packer, Unpacker, ensure, numbers, pack_numbers};
use crate::turns::Turns;
use crate::value::{Column, Ids, Selection, Value};
use crate::walk::group::{BETWEEN_PASSES, IN_A_PASS};
use crate::world::{Kind, World};
use std::sync::Arc;

/// What a job's positions point into.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub program: &'a Program,
    pub world: &'a World,
    /// The source of each saved file.
    pub sources: &'a [u32],
}

/// The commands that a frame stands in, from the outermost, each with the number of its block that holds the next.
type Path<'a> = Vec<(usize, &'a Command, usize)>;

/// The innermost command that begins at a place, among those that run in the frame of a block.
fn path_to(block: &[Command], place: Span) -> Option<Path<'_>> {
    block.iter().enumerate().find_map(|(index, command)| {
        let mut blocks = command.kind.blocks().iter().enumerate();
        let inner = blocks.find_map(|(branch, block)| Some((branch, path_to(block, place)?)));
        match inner {
            Some((branch, path)) => Some([vec![(index, command, branch)], path].concat()),
            None => begins_at(command.span, place).then(|| vec![(index, command, 0)]),
        }
    })
}

fn begins_at(span: Span, place: Span) -> bool {
    (span.source, span.start) == (place.source, place.start)
}

/// Whether any command in a block, or in the blocks of its frame, gives something.
fn find_in<'a, T>(block: &'a [Command], find: &mut impl FnMut(&'a Command) -> Option<T>) -> Option<T> {
    block.iter().find_map(|command| {
        find(command).or_else(|| command.kind.blocks().iter().find_map(|block| find_in(block, find)))
    })
}

/// The innermost asked block or birth that has a command at a place, with who runs it and how.
fn root_at(block: &[Command], place: Span) -> Option<(&Arc<Body>, Kind, Role)> {
    find_in(block, &mut |command| {
        let root = match &command.kind {
            CommandKind::Ask { asked, body } => (body, asked.kind(), Role::Awaited),
            CommandKind::Birth(body) => (body, Kind::Turtle, Role::Child),
            _ => return None,
        };
        root_at(&root.0.commands, place).or(path_to(&root.0.commands, place).map(|_| root))
    })
}

/// The procedures that a call may have come to, through tail calls.
fn reached_from(program: &Program, first: ProcedureId) -> Vec<ProcedureId> {
    let mut reached = vec![first];
    let mut searched = 0;
    while let Some(&procedure) = reached.get(searched) {
        find_in(&program[procedure].body.commands, &mut |command| {
            if let CommandKind::TailCall(call) = &command.kind
                && !reached.contains(&call.procedure)
            {
                reached.push(call.procedure);
            }
            None::<()>
        });
        searched += 1;
    }
    reached
}

/// Follows a position's ways through one frame, to its unfinished command. There is none at a procedure's start.
fn follow<'a>(mut block: &'a [Command], position: &mut Position) -> Option<&'a Command> {
    loop {
        let command = block.get(position.next_way())?;
        let branch = match command.kind {
            CommandKind::If { .. } | CommandKind::Case { .. } => position.next_way(),
            CommandKind::Loop { .. } if position.next_way() == BETWEEN_PASSES => return Some(command),
            _ => 0,
        };
        let Some(inner) = command.kind.blocks().get(branch) else { return Some(command) };
        block = inner;
    }
}

/// The ways of a path, from the outermost.
fn ways_of(path: &Path) -> impl Iterator<Item = usize> {
    path.iter().enumerate().flat_map(|(depth, &(index, command, branch))| {
        let within = match command.kind {
            CommandKind::If { .. } | CommandKind::Case { .. } => Some(branch),
            CommandKind::Loop { .. } => {
                Some(if depth + 1 == path.len() { BETWEEN_PASSES } else { IN_A_PASS })
            }
            _ => None,
        };
        std::iter::once(index).chain(within)
    })
}

/// Whether the counted loops of a path hold what they must.
fn has_sound_counts(path: &Path, locals: &[Column], len: usize) -> bool {
    path.iter().all(|(_, command, _)| {
        let CommandKind::Count { counting, state: [done, input], .. } = command.kind else { return true };
        (0..len).all(|row| {
            let fits = match locals[input.index()].get(row) {
                Value::List(_) => matches!(counting, Counting::Items(_)),
                Value::Number(_) => !matches!(counting, Counting::Items(_)),
                Value::Bool(_) | Value::Text(_) => false,
            };
            fits && locals[done.index()].number(row).is_some_and(|done| done >= 0.0)
        })
    })
}

impl Surroundings<'_> {
    fn save_group(self, group: Sleeper, rounds: Option<u64>, packer: &mut Packer) -> Checked<format::Group> {
        let Sleeper { origin: Origin { root, turns, .. }, kind, slots, mut position, .. } = group;
        let mut saved = format::Group {
            agents: self.save_agents(kind, slots.all()),
            rounds,
            is_together: turns != root.turns,
            parents: None,
            parent_heights: None,
            frames: Vec::new(),
        };
        let mut body = &*root;
        let mut title = None;
        while let Some(SavedFrame { columns, asker_columns }) = position.frames.pop() {
            let command = follow(&body.commands, &mut position);
            let span = command.map(|command| command.span).or(title).unwrap_or_default();
            let in_sight = command.map_or(body.given, |command| command.in_sight);
            let mut pack = |columns: &[Column]| {
                columns.iter().map(|column| packer.column(column)).collect::<Checked<Vec<_>>>()
            };
            if asker_columns > 0 && saved.frames.is_empty() {
                let mut parents = pack(&columns[body.locals.into()..])?;
                saved.parent_heights = parents.split_off(3).pop();
                saved.parents = parents.try_into().ok();
            }
            let file = self.sources.iter().position(|&source| source == span.source).unwrap_or_default();
            let locals = pack(&columns[..in_sight.into()])?;
            saved.frames.push(format::Frame { file: file as u32, byte: span.start, locals });
            if !position.frames.is_empty() {
                let procedure = &self.program[ProcedureId(position.next_way())];
                body = &procedure.body;
                title = Some(procedure.name_span);
            }
        }
        Ok(saved)
    }

    fn save_agents(self, kind: Kind, slots: Selection) -> Agents {
        match kind {
            Kind::Turtle => Agents::Turtles(pack_numbers(slots.gather(&self.world.turtles.whos))),
            Kind::Patch => Agents::Patches(pack_numbers(slots.iter().map(f64::from))),
            // Links never pause.
            Kind::Observer | Kind::Link => Agents::Observer,
        }
    }

    fn restore_agents(self, agents: &Agents) -> Checked<(Kind, Ids)> {
        let patch = |number: f64| {
            Some(number as u32).filter(|&slot| (slot as usize) < self.world.topology.patch_count())
        };
        let (kind, slots): (_, Option<Vec<u32>>) = match agents {
            Agents::Observer => (Kind::Observer, Some(vec![0])),
            Agents::Turtles(whos) => (
                Kind::Turtle,
                numbers(whos)?.into_iter().map(|who| self.world.turtles.slot_of(who)).collect(),
            ),
            Agents::Patches(patches) => (Kind::Patch, numbers(patches)?.into_iter().map(patch).collect()),
        };
        let slots = slots.filter(|slots| !slots.is_empty() && slots.is_sorted_by(|a, b| a < b));
        Ok((kind, Ids::ascending(slots.ok_or_else(|| Message::new("a paused agent is not in the world"))?)))
    }

    fn place(self, frame: &format::Frame) -> Span {
        let source = self.sources.get(frame.file as usize).copied().unwrap_or(u32::MAX);
        Span { source, start: frame.byte, end: frame.byte }
    }

    /// The block that some agents began in, which has a command at a place.
    fn root(self, line: &Line, kind: Kind, place: Span) -> Option<(Arc<Body>, Role)> {
        let procedures = self.program.procedures.iter().map(|procedure| &procedure.body);
        let mut bodies = std::iter::once(&*line.body).chain(procedures).filter(|_| kind != Kind::Observer);
        let runner =
            if line.repetition == Repetition::TurtlesForever { Kind::Turtle } else { Kind::Observer };
        let (root, runner, role) = bodies.find_map(|body| root_at(&body.commands, place)).unwrap_or((
            &line.body,
            runner,
            Role::Awaited,
        ));
        (runner == kind).then(|| (root.clone(), role))
    }

    fn restore_group(self, line: &Line, saved: &format::Group, unpacker: &Unpacker) -> Checked<Sleeper> {
        let lost = || Message::new("agents are paused where the program cannot pause");
        let (kind, slots) = self.restore_agents(&saved.agents)?;
        let unpack = |columns: &[format::Column]| -> Checked<Vec<Column>> {
            columns.iter().map(|column| unpacker.column(column, slots.len())).collect()
        };
        let first = self.place(saved.frames.first().ok_or_else(lost)?);
        let (root, role) = self.root(line, kind, first).ok_or_else(lost)?;
        let mut askers = saved.parents.as_ref().map_or(Ok(Vec::new()), |parents| unpack(parents))?;
        askers.extend(unpack(saved.parent_heights.as_slice())?);
        let has_parents = saved.parents.is_some() && askers.iter().all(|column| column.numbers().is_some());
        ensure(
            if role == Role::Child { has_parents } else { askers.is_empty() },
            "a child lacks its parent",
        )?;

        let mut position = Position::default();
        let mut last: Option<&Command> = None;
        for (depth, frame) in saved.frames.iter().enumerate() {
            let place = self.place(frame);
            let mut body = &*root;
            let mut is_at_start = false;
            if depth > 0 {
                let Some(CommandKind::Call(call)) = last.map(|command| &command.kind) else {
                    return Err(lost());
                };
                let holds = |id: &ProcedureId| {
                    let span = self.program[*id].span;
                    span.source == place.source && span.range().contains(&(place.start as usize))
                };
                let id =
                    reached_from(self.program, call.procedure).into_iter().find(holds).ok_or_else(lost)?;
                askers.retain(|_| self.program[call.procedure].uses_asker);
                position.ways.push(id.0 as u32);
                body = &self.program[id].body;
                is_at_start = begins_at(self.program[id].name_span, place);
            }
            let path =
                if is_at_start { Path::new() } else { path_to(&body.commands, place).ok_or_else(lost)? };
            position.ways.extend(ways_of(&path).map(|way| way as u32).chain(is_at_start.then_some(AT_START)));
            last = path.last().map(|way| way.1);

            let mut columns = unpack(&frame.locals)?;
            ensure(
                columns.len() == usize::from(last.map_or(body.given, |command| command.in_sight)),
                "a local is missing",
            )?;
            columns.resize(body.locals.into(), Column::Unset);
            ensure(has_sound_counts(&path, &columns, slots.len()), "a loop has lost its count")?;
            columns.extend(askers.iter().cloned());
            position.frames.push(SavedFrame { columns, asker_columns: askers.len() });
        }
        use CommandKind::{Ask, Loop, Wait, WaitUntil};
        if last.is_some_and(|last| !matches!(last.kind, Wait(_) | WaitUntil(_) | Loop { .. } | Ask { .. })) {
            return Err(lost());
        }
        position.ways.reverse();
        position.frames.reverse();
        let turns = match role {
            Role::Child if saved.is_together => Turns::Together,
            _ => root.turns,
        };
        Ok(Sleeper::new(self.world, 0, Origin { root, role, turns }, kind, slots, position))
    }

    /// Those who go one by one pause each by itself.
    fn as_paused(self, group: Sleeper) -> Vec<Sleeper> {
        if group.origin.turns != Turns::OneByOne {
            return vec![group];
        }
        let one = |(row, slot): (u32, u32)| {
            let pick = |frame: &SavedFrame| SavedFrame {
                columns: frame.columns.iter().map(|column| column.pick(Selection::one(row))).collect(),
                asker_columns: frame.asker_columns,
            };
            let frames = group.position.frames.iter().map(pick).collect();
            let position = Position { ways: group.position.ways.clone(), frames };
            Sleeper::new(self.world, 0, group.origin.clone(), group.kind, Ids::one(slot), position)
        };
        (0..).zip(group.slots.all().iter()).map(one).collect()
    }
}

impl Job {
    pub fn save(&self, button: &str, around: Surroundings, packer: &mut Packer) -> Checked<format::Job> {
        let rounds = |round: u64| (round != UNTIL_DONE).then(|| round.saturating_sub(self.round).max(1));
        let mut paused = Vec::new();
        let next_pass = match &self.observer {
            Observer::AtStart => NextPass::NextRound,
            Observer::GoingOn => NextPass::ThisRound,
            Observer::Done => NextPass::NotDue,
            Observer::Paused(round, observer) => {
                paused.push(around.save_group(observer.clone(), rounds(*round), packer)?);
                NextPass::NotDue
            }
        };
        for (&round, sleepers) in &self.sleepers {
            let mut sleepers = sleepers.clone();
            sleepers.iter_mut().for_each(|sleeper| sleeper.refresh(around.world));
            sleepers.retain(|sleeper| !sleeper.slots.is_empty());
            let mut groups = merged(sleepers, around.world);
            groups.sort_by_key(Sleeper::order);
            for group in groups {
                paused.push(around.save_group(group, rounds(round), packer)?);
            }
        }
        Ok(format::Job { button: button.to_owned(), next_pass, paused })
    }

    /// For a job that has not run.
    pub fn restore(&mut self, saved: &format::Job, around: Surroundings, unpacker: &Unpacker) -> Checked {
        self.observer = match saved.next_pass {
            _ if self.repetition() == Repetition::TurtlesForever => Observer::Done,
            NextPass::NextRound => Observer::AtStart,
            NextPass::ThisRound => Observer::GoingOn,
            NextPass::NotDue => Observer::Done,
        };
        for group in &saved.paused {
            let round = group.rounds.map_or(UNTIL_DONE, |rounds| rounds.clamp(1, UNTIL_DONE - 1));
            let group = around.restore_group(self.line(), group, unpacker)?;
            if group.kind == Kind::Observer {
                self.observer = Observer::Paused(round, group);
            } else {
                self.sleepers.entry(round).or_default().extend(around.as_paused(group));
            }
        }
        let Observer::Paused(_, observer) = &self.observer else { return Ok(()) };
        let shared = observer.position.frames[0].columns.len();
        let mut asked = self.sleepers.values().flatten().filter(|group| group.is_awaited());
        ensure(
            asked.all(|group| usize::from(group.origin.root.given) <= shared),
            "the observer lacks a local",
        )
    }
}
