//! A job is a pressed button or a typed line, with all the agents that are paused in it.

use super::sleeper::{Origin, Role, Sleeper, merged};
use super::{PauseState, UNTIL_DONE};
use crate::maths::{Threads, in_pool, with_threads, with_vector_instructions};
use crate::program::{CommandKind, Line, Repetition};
use crate::turns::Turns;
use crate::value::{Column, Ids, Value};
use crate::walk::group::{Frame, unset};
use crate::walk::single::Pool;
use crate::walk::{Context, Executor, Flow, Machine, with_room};
use crate::world::{EVERY_BREED, Kind, World};
use std::collections::BTreeMap;

/// Time stands still here, however long the waits that led to it.
const LAST_ROUND: u64 = UNTIL_DONE - 1;

#[derive(Clone)]
pub struct Job {
    pub id: u64,
    line: Line,
    /// Each job counts its own rounds, so that one can run while the others stand still.
    pub(super) round: u64,
    pub(super) observer: Observer,
    /// By the round in which they wake.
    pub(super) sleepers: BTreeMap<u64, Vec<Sleeper>>,
    /// What its last round did with threads, as the next probably will.
    threads: Threads,
    /// Room for lists of members, which its next round will want again.
    pool: Pool,
    /// The value of a line that is an expression.
    pub result: Option<Value>,
    /// Whether its last round ended between the passes of a `while`.
    pub is_in_while: bool,
}

#[derive(Clone)]
pub(super) enum Observer {
    /// It starts a pass in the next round.
    AtStart,
    /// It starts a pass in this round, which has ended one that had paused.
    GoingOn,
    /// Until a round, or [`UNTIL_DONE`].
    Paused(u64, Sleeper),
    Done,
}

/// Who runs next in a round.
enum Due {
    Resume(Sleeper),
    /// Turtles that start a pass of their forever button.
    Start(Ids),
}

impl Due {
    fn order(&self) -> (Kind, u32, Role) {
        match self {
            Due::Resume(sleeper) => sleeper.order(),
            Due::Start(turtles) => (Kind::Turtle, turtles.all().get(0), Role::Awaited),
        }
    }
}

/// What a call of [`Job::advance`] came to.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// An observer's forever button finished a pass.
    pub ended_pass: bool,
    /// The job's share of this round is not over.
    pub goes_on: bool,
    pub is_over: bool,
}

impl Job {
    pub fn new(id: u64, line: Line) -> Job {
        let observer =
            if line.repetition == Repetition::TurtlesForever { Observer::Done } else { Observer::AtStart };
        let sleepers = BTreeMap::new();
        Job {
            id,
            line,
            round: 0,
            observer,
            sleepers,
            threads: Threads::Unused,
            pool: Pool::default(),
            result: None,
            is_in_while: false,
        }
    }

    pub fn line(&self) -> &Line {
        &self.line
    }

    pub fn repetition(&self) -> Repetition {
        self.line.repetition
    }

    /// About what a copy of its paused agents takes.
    pub fn bytes(&self) -> usize {
        let of = |sleeper: &Sleeper| {
            let columns = sleeper.position.frames.iter().flat_map(|frame| &frame.columns);
            2 * size_of::<Sleeper>() + 12 * sleeper.slots.len() + columns.map(Column::bytes).sum::<usize>()
        };
        self.sleepers.values().flatten().map(of).sum()
    }

    /// Whether anyone sleeps through the next round, in a `wait`.
    pub fn is_waiting(&self) -> bool {
        let later = self.round + 1..UNTIL_DONE;
        let sleeps = |round: &u64| later.contains(round) && *round != later.start;
        matches!(&self.observer, Observer::Paused(round, _) if sleeps(round))
            || self.sleepers.keys().any(sleeps)
    }

    /// Runs the job's share of a round. `is_alone` promises that nothing else happens until the job is over.
    pub fn advance(&mut self, context: Context, world: &mut World, is_alone: bool) -> Flow<Progress> {
        let threads = std::mem::replace(&mut self.threads, Threads::Unused);
        let may_share = threads == Threads::Used || (self.round == 0 && world.is_worth_threads());
        let shortcuts = world.shortcuts;
        let work = || {
            let round = || with_room(|| self.advance_here(context, world, is_alone));
            with_threads(shortcuts.threads, || with_vector_instructions(shortcuts.vectors, round))
        };
        let (progress, has_used) = in_pool(may_share, work);
        if has_used {
            self.threads = Threads::Used;
        }
        progress
    }

    fn advance_here(&mut self, context: Context, world: &mut World, is_alone: bool) -> Flow<Progress> {
        world.compact();
        let observer_is_alone = is_alone && !self.line.has_births;
        let mut machine = Machine::new(context);
        machine.pauses =
            PauseState { job: self.id, is_allowed: true, observer_is_alone, ..PauseState::default() };
        machine.check_halt()?;
        std::mem::swap(&mut machine.turn.pool, &mut self.pool);
        let mut executor = Executor { world, machine: &mut machine };
        if !matches!(self.observer, Observer::GoingOn) {
            self.round = (self.round + 1).min(LAST_ROUND);
            if is_alone {
                self.skip_idle_rounds(executor.world);
            }
            if !self.sleepers.is_empty() || self.line.repetition == Repetition::TurtlesForever {
                self.run_groups(&mut executor, is_alone)?;
            }
        }
        let mut progress = self.run_observer(&mut executor)?;
        let is_idle = matches!(self.observer, Observer::Done) && !self.any_sleeper(world, |_| true);
        progress.is_over |= is_idle && self.line.repetition == Repetition::Once;
        self.threads = machine.threads;
        std::mem::swap(&mut machine.turn.pool, &mut self.pool);
        self.is_in_while = machine.pauses.is_in_while;
        Ok(progress)
    }

    /// Goes to the first round in which anyone wakes, since nothing sleeps without a window.
    fn skip_idle_rounds(&mut self, world: &World) {
        let observer = match self.observer {
            Observer::AtStart | Observer::GoingOn => self.round,
            Observer::Paused(UNTIL_DONE, _) if !self.any_sleeper(world, Sleeper::is_awaited) => self.round,
            Observer::Paused(round, _) => round,
            Observer::Done => LAST_ROUND,
        };
        let next = self.sleepers.keys().next().map_or(observer, |first| observer.min(*first));
        self.round = next.min(LAST_ROUND);
    }

    fn any_sleeper(&self, world: &World, test: impl Fn(&Sleeper) -> bool) -> bool {
        self.sleepers.values().flatten().any(|sleeper| test(sleeper) && sleeper.is_alive(world))
    }

    fn file_sleepers(&mut self, executor: &mut Executor) {
        for sleeper in executor.machine.pauses.sleepers.drain(..) {
            let round = match sleeper.rounds {
                UNTIL_DONE => UNTIL_DONE,
                rounds => self.round.saturating_add(rounds).min(LAST_ROUND),
            };
            if sleeper.kind == Kind::Observer {
                self.observer = Observer::Paused(round, sleeper);
            } else {
                self.sleepers.entry(round).or_default().push(sleeper);
            }
        }
    }

    fn run_groups(&mut self, executor: &mut Executor, is_alone: bool) -> Flow {
        let due = self.due(executor.world);
        if is_alone && executor.world.shortcuts.lone_loops {
            executor.machine.pauses.lone_group = self.lone_group(&due);
        }
        for due in due {
            match due {
                Due::Start(turtles) => self.start_pass(executor, turtles)?,
                Due::Resume(mut group) => {
                    group.refresh(executor.world);
                    if !group.slots.is_empty() {
                        self.resume_group(executor, group)?;
                    }
                }
            }
        }
        executor.machine.pauses.lone_group = None;
        self.file_sleepers(executor);
        Ok(())
    }

    /// The size of the one group that is due, if nobody else can run until it has ended.
    fn lone_group(&self, due: &[Due]) -> Option<usize> {
        let [Due::Resume(group)] = due else { return None };
        let observer_is_idle = match self.observer {
            Observer::Paused(UNTIL_DONE, _) => group.is_awaited(),
            _ => matches!(self.observer, Observer::Done),
        };
        (observer_is_idle && self.sleepers.is_empty()).then(|| group.slots.len())
    }

    /// All that run in this round before the observer, in their order.
    fn due(&mut self, world: &mut World) -> Vec<Due> {
        let starters = match self.line.repetition {
            Repetition::TurtlesForever => self.turtles_in_no_pass(world),
            _ => Ids::NONE,
        };
        let mut sleepers = self.sleepers.remove(&self.round).unwrap_or_default();
        sleepers.iter_mut().for_each(|sleeper| sleeper.refresh(world));
        sleepers.retain(|sleeper| !sleeper.slots.is_empty());

        // Those who go one by one have each paused by themselves, and are mixed with those who start.
        let (alone, grouped): (Vec<_>, Vec<_>) =
            sleepers.into_iter().partition(|sleeper| sleeper.origin.turns == Turns::OneByOne);
        let are_mixed = !alone.is_empty();
        let mut due: Vec<Due> = alone.into_iter().chain(merged(grouped, world)).map(Due::Resume).collect();
        if are_mixed && self.line.body.is_one_by_one() {
            due.extend(starters.all().iter().map(|slot| Due::Start(Ids::one(slot))));
        } else {
            due.extend((!starters.is_empty()).then_some(Due::Start(starters)));
        }
        due.sort_by_key(Due::order);
        if are_mixed {
            let kinds = due.chunk_by_mut(|a, b| a.order().0 == b.order().0);
            kinds.filter(|agents| agents.len() > 1).for_each(|agents| world.next_order().shuffle(agents));
        }
        due
    }

    fn turtles_in_no_pass(&mut self, world: &World) -> Ids {
        let awaited = self.sleepers.values_mut().flatten().filter(|sleeper| sleeper.is_awaited());
        awaited.for_each(|sleeper| sleeper.refresh(world));
        without_awaited(world.turtles.members(EVERY_BREED), self.sleepers.values().flatten())
    }

    fn start_pass(&self, executor: &mut Executor, mut turtles: Ids) -> Flow {
        let all = &executor.world.turtles;
        if all.count(EVERY_BREED) < all.slots() {
            turtles = turtles.all().filter(|slot| all.is_alive(slot));
        }
        if turtles.is_empty() {
            return Ok(());
        }
        let mut frame = Frame::new(Kind::Turtle, turtles, unset(self.line.body.locals));
        executor.run_root(&self.line.body, Role::Awaited, &mut frame, None)
    }

    fn resume_group(&mut self, executor: &mut Executor, group: Sleeper) -> Flow {
        let Sleeper { origin: Origin { root, role, turns }, kind, slots, mut position, .. } = group;
        executor.machine.turns = turns;
        let mut frame = position.next_frame(kind, slots);
        let earlier = executor.machine.pauses.sleepers.len();
        // The observer's locals live in its own position while it waits.
        let mut shared: &mut [Column] = &mut [];
        if let (Role::Awaited, Observer::Paused(_, observer)) = (role, &mut self.observer) {
            shared = &mut observer.position.frames[0].columns[..usize::from(root.given)];
            frame.shared = root.given;
        }
        frame.locals[..shared.len()].clone_from_slice(shared);
        executor.run_root(&root, role, &mut frame, Some(&mut position))?;
        shared.clone_from_slice(&frame.locals[..shared.len()]);
        if role == Role::Awaited && self.line.repetition == Repetition::TurtlesForever {
            // Having paused in this pass, those who finished it go straight on to the next.
            let finished = without_awaited(frame.agents, executor.machine.pauses.sleepers[earlier..].iter());
            self.start_pass(executor, finished)?;
        }
        Ok(())
    }

    fn run_observer(&mut self, executor: &mut Executor) -> Flow<Progress> {
        let is_due = match self.observer {
            Observer::AtStart | Observer::GoingOn => true,
            Observer::Paused(UNTIL_DONE, _) => !self.any_sleeper(executor.world, Sleeper::is_awaited),
            Observer::Paused(round, _) => round <= self.round,
            Observer::Done => false,
        };
        if !is_due {
            return Ok(Progress::default());
        }
        let body = self.line.body.clone();
        let mut position = match std::mem::replace(&mut self.observer, Observer::Done) {
            Observer::Paused(_, sleeper) => Some(sleeper.position),
            _ => None,
        };
        let mut frame = match &mut position {
            Some(position) => position.next_frame(Kind::Observer, Ids::one(0)),
            None => Frame::observer(body.locals),
        };
        executor.run_root(&body, Role::Awaited, &mut frame, position.as_mut())?;
        if !executor.machine.pauses.sleepers.is_empty() {
            self.file_sleepers(executor);
        }
        self.result = (frame.answered > 0).then(|| frame.outputs.get(0));
        if self.line.repetition == Repetition::Once || !matches!(self.observer, Observer::Done) {
            return Ok(Progress::default());
        }
        let is_one_call = matches!(&body.commands[..], [only] if matches!(only.kind, CommandKind::Call(_)));
        if executor.machine.pauses.stopped_at.is_some_and(|depth| depth <= usize::from(is_one_call)) {
            return Ok(Progress { is_over: true, ..Progress::default() });
        }
        let goes_on = position.is_some();
        self.observer = if goes_on { Observer::GoingOn } else { Observer::AtStart };
        Ok(Progress { ended_pass: true, goes_on, is_over: false })
    }
}

fn without_awaited<'a>(turtles: Ids, sleepers: impl Iterator<Item = &'a Sleeper> + Clone) -> Ids {
    let awaited = sleepers.filter(|sleeper| sleeper.is_awaited());
    match awaited.clone().map(|sleeper| sleeper.slots.len()).sum() {
        0 => turtles,
        count if count == turtles.len() => Ids::NONE,
        _ => {
            let mut busy: Vec<u32> = awaited.flat_map(|sleeper| sleeper.slots.all().iter()).collect();
            busy.sort();
            let mut busy = busy.into_iter().peekable();
            turtles.all().filter(|slot| busy.next_if_eq(&slot).is_none())
        }
    }
}
