//! Who may pause, what a pause leaves behind, and the way back in.

use super::Position;
use super::sleeper::{Origin, Role, Sleeper};
use crate::program::{Body, Command, CommandKind, Pauses};
use crate::turns::Turns;
use crate::value::{Ids, Numbers, Selection};
use crate::walk::group::{Frame, IN_A_PASS};
use crate::walk::{Access, Executor, Flow, Walker};
use crate::words::OpenLoop;
use crate::world::Kind;
use std::{collections::BTreeMap, sync::Arc};

/// In place of a number of rounds: until those that were asked have finished.
pub const UNTIL_DONE: u64 = u64::MAX;

const ROUNDS_A_SECOND: f64 = 60.0;

/// A group that has paused, while the constructs round it are still adding to its position.
pub struct Paused {
    pub rounds: u64,
    /// In the frame that the position has come out to so far.
    pub rows: Ids,
    pub position: Position,
}

/// What one round of a job knows about pausing.
#[derive(Default)]
pub struct PauseState {
    pub job: u64,
    /// False in reporters, query blocks, and blocks that a turtle or patch asks for.
    pub is_allowed: bool,
    /// Whether nothing could tell if the observer paused, so that it need not.
    pub observer_is_alone: bool,
    /// The size of the group that is running, if nothing else would happen before its next round.
    pub lone_group: Option<usize>,
    /// The least depth at which the observer has run `stop`.
    pub stopped_at: Option<usize>,
    /// Whether anyone has paused between the passes of a `while`.
    pub is_in_while: bool,
    pub paused: Vec<Paused>,
    pub sleepers: Vec<Sleeper>,
}

/// ⌈60 t⌉ and at least one. The allowance keeps `wait 0.1 + 0.2` from taking a round more than `wait 0.3`.
fn rounds_in(seconds: f64) -> u64 {
    (seconds * ROUNDS_A_SECOND - 1e-9).ceil().clamp(1.0, 1e15) as u64
}

impl PauseState {
    /// For telling later who has paused since now.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.paused.len()
    }

    /// Adds a way to the positions of all that have paused since `earlier`.
    #[inline(always)]
    pub fn add_way(&mut self, earlier: usize, way: usize) {
        self.paused[earlier..].iter_mut().for_each(|paused| paused.position.ways.push(way as u32));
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

    pub fn note_stop(&mut self, depth: usize) {
        self.stopped_at = Some(self.stopped_at.map_or(depth, |least| least.min(depth)));
    }
}

impl<A: Access> Walker<'_, '_, A> {
    /// Whether an agent of a kind pauses here at the end of a pass of such a loop.
    #[inline]
    pub fn pauses_in(&self, open_loop: OpenLoop, kind: Kind) -> bool {
        let pauses = &self.machine.pauses;
        pauses.is_allowed
            && match kind {
                Kind::Observer => !pauses.observer_is_alone,
                _ => open_loop == OpenLoop::Endless || self.machine.turns != Turns::OneByOne,
            }
    }

    /// Whether so many would only wake at once from a pause of one round, to find all as they left it.
    pub fn is_pause_idle(&self, agents: usize) -> bool {
        let pauses = &self.machine.pauses;
        pauses.lone_group == Some(agents)
            && pauses.paused.is_empty()
            && pauses.sleepers.is_empty()
            && !self.world.turtles.has_many_dead()
    }

    /// Whether some code could pause an agent of a kind here.
    #[inline]
    pub fn may_pause(&self, pauses: Pauses, kind: Kind) -> bool {
        pauses.waits
            || (pauses.own.endless && self.pauses_in(OpenLoop::Endless, kind))
            || (pauses.own.conditional && self.pauses_in(OpenLoop::Conditional, kind))
            || (pauses.asked && kind == Kind::Observer && self.machine.pauses.is_allowed)
    }
}

impl Executor<'_, '_> {
    /// Runs a line, an asked block or a birth, and completes the positions of those who pause in it.
    pub fn run_root(
        &mut self,
        root: &Arc<Body>,
        role: Role,
        frame: &mut Frame,
        from: Option<&mut Position>,
    ) -> Flow {
        let earlier = self.machine.pauses.count();
        let outer = self.machine.turns;
        if role == Role::Awaited {
            self.machine.turns = root.turns;
        }
        let result = match from {
            None => self.run_body(root, frame),
            Some(position) => self.resume_block(&root.commands, position, frame),
        };
        let turns = std::mem::replace(&mut self.machine.turns, outer);
        result?;
        let pauses = &mut self.machine.pauses;
        for Paused { rounds, rows, mut position } in pauses.paused.drain(earlier..) {
            position.leave_frame(frame.group(rows.all()));
            let slots = frame.agents.all().at(rows.all());
            let origin = Origin { root: root.clone(), role, turns };
            pauses.sleepers.push(Sleeper::new(self.world, rounds, origin, frame.kind, slots, position));
        }
        Ok(())
    }

    /// Goes on inside a block, with all the rows of the frame.
    pub fn resume_block(&mut self, block: &[Command], position: &mut Position, frame: &mut Frame) -> Flow {
        let index = position.next_way();
        let Some(command) = block.get(index) else { return self.run_block(block, frame, frame.rows()) };
        let earlier = self.machine.pauses.count();
        let losses = frame.losses(self.world);
        self.resume_command(command, position, frame)?;
        self.machine.pauses.add_way(earlier, index);
        let rows = self.remaining(frame, losses);
        if rows.is_empty() { Ok(()) } else { self.run_from(block, index + 1, frame, rows.all()) }
    }

    fn remaining(&self, frame: &Frame, losses: u64) -> Ids {
        if frame.losses(self.world) == losses {
            frame.rows().to_ids()
        } else {
            frame.present(self.world, frame.rows())
        }
    }

    fn resume_command(&mut self, command: &Command, position: &mut Position, frame: &mut Frame) -> Flow {
        let earlier = self.machine.pauses.count();
        let losses = frame.losses(self.world);
        match &command.kind {
            CommandKind::WaitUntil(_) => return self.run_command(command, frame, frame.rows()),
            CommandKind::Call(_) => return self.resume_call(command.span, position, frame),
            CommandKind::If { .. } | CommandKind::Case { .. } => {
                let branch = position.next_way();
                self.resume_block(&command.kind.blocks()[branch], position, frame)?;
                self.machine.pauses.add_way(earlier, branch);
            }
            CommandKind::OneByOne(block, _) => self.resume_block(block, position, frame)?,
            CommandKind::Grab { block, .. } => {
                self.resume_block(block, position, frame)?;
                self.let_go(earlier, frame.all());
            }
            CommandKind::Count { counting, state, block, .. } => {
                self.resume_block(block, position, frame)?;
                let rows = self.remaining(frame, losses);
                self.count_on(*counting, *state, block, frame, rows)?;
            }
            CommandKind::Loop { block, .. } => {
                // Having paused in this pass, the group goes straight on to the next.
                if position.next_way() == IN_A_PASS {
                    self.resume_block(block, position, frame)?;
                    self.machine.pauses.add_way(earlier, IN_A_PASS);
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
