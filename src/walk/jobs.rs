//! A job is a pressed button or a typed line, with all the agents that are paused in it.

use super::frame::unset;
use super::pauses::{Sleeper, UNTIL_DONE};
use super::{Context, Flow, Frame, Hold, Walker, with_room};
use crate::program::{CommandKind, Line, Repetition};
use crate::value::{Column, Ids, Value};
use crate::world::{EVERY_BREED, Kind, World};
use std::collections::BTreeMap;

/// Time stands still here, however long the waits that led to it.
const LAST_ROUND: u64 = UNTIL_DONE - 1;

#[derive(Clone)]
pub struct Job {
    pub id: u64,
    line: Line,
    /// Each job counts its own rounds, so that one can run while the others stand still.
    round: u64,
    /// Whether the observer's next pass starts in the round that ended its last.
    is_mid_round: bool,
    /// Whether the last round used several threads, as the next then probably will.
    was_heavy: bool,
    observer: Observer,
    /// By the round in which they wake.
    sleepers: BTreeMap<u64, Vec<Sleeper>>,
    /// The value of a line that is an expression.
    pub result: Option<Value>,
    /// Whether its last round ended between the passes of a `while`.
    pub is_in_while: bool,
}

#[derive(Clone)]
enum Observer {
    AtStart,
    /// Until a round, or [`UNTIL_DONE`].
    Paused(u64, Sleeper),
    Done,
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
        Job {
            id,
            line,
            round: 0,
            is_mid_round: false,
            was_heavy: false,
            observer,
            sleepers: BTreeMap::new(),
            result: None,
            is_in_while: false,
        }
    }

    pub fn repetition(&self) -> Repetition {
        self.line.repetition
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
        if std::mem::take(&mut self.was_heavy) {
            // From outside the pool, every piece of parallel work would put this thread to sleep and wake two others.
            return rayon::scope(|_| self.advance_here(context, world, is_alone));
        }
        self.advance_here(context, world, is_alone)
    }

    fn advance_here(&mut self, context: Context, world: &mut World, is_alone: bool) -> Flow<Progress> {
        world.turtles.compact();
        let observer_is_alone = is_alone && !self.line.has_births;
        let mut walker = Walker {
            job: self.id,
            may_pause: true,
            observer_is_alone,
            ..Walker::new(context, Hold::Write(world))
        };
        walker.check_halt()?;
        with_room(|| {
            if !std::mem::take(&mut self.is_mid_round) {
                self.round = (self.round + 1).min(LAST_ROUND);
                if is_alone {
                    self.skip_idle_rounds(walker.world());
                }
                self.run_groups(&mut walker)?;
            }
            let mut progress = self.run_observer(&mut walker)?;
            self.was_heavy = walker.has_used_threads;
            let is_idle =
                matches!(self.observer, Observer::Done) && !self.any_sleeper(walker.world(), |_| true);
            progress.is_over |= is_idle && self.line.repetition == Repetition::Once;
            self.is_in_while = walker.paused_in_while;
            Ok(progress)
        })
    }

    /// Goes to the first round in which anyone wakes, since nothing sleeps without a window.
    fn skip_idle_rounds(&mut self, world: &World) {
        let observer = match self.observer {
            Observer::AtStart => self.round,
            Observer::Paused(UNTIL_DONE, _) if !self.any_sleeper(world, |sleeper| sleeper.is_awaited) => {
                self.round
            }
            Observer::Paused(round, _) => round,
            Observer::Done => LAST_ROUND,
        };
        let next = self.sleepers.keys().next().map_or(observer, |first| observer.min(*first));
        self.round = next.min(LAST_ROUND);
    }

    fn any_sleeper(&self, world: &World, test: impl Fn(&Sleeper) -> bool) -> bool {
        self.sleepers.values().flatten().any(|sleeper| test(sleeper) && sleeper.is_alive(world))
    }

    fn file_sleepers(&mut self, walker: &mut Walker) {
        for sleeper in walker.sleepers.drain(..) {
            let round = if sleeper.rounds == UNTIL_DONE {
                UNTIL_DONE
            } else {
                self.round.saturating_add(sleeper.rounds).min(LAST_ROUND)
            };
            if sleeper.kind == Kind::Observer {
                self.observer = Observer::Paused(round, sleeper);
            } else {
                self.sleepers.entry(round).or_default().push(sleeper);
            }
        }
    }

    fn run_groups(&mut self, walker: &mut Walker) -> Flow {
        let mut starters = (self.line.repetition == Repetition::TurtlesForever)
            .then(|| self.turtles_in_no_pass(walker.world()));
        for mut group in
            Sleeper::regroup(self.sleepers.remove(&self.round).unwrap_or_default(), walker.world())
        {
            if let Some(first) = starters
                .take_if(|starters| !starters.is_empty() && (false, starters.all().get(0)) < group.order())
            {
                self.start_pass(walker, first)?;
            }
            group.refresh(walker.world());
            if !group.slots.is_empty() {
                self.resume_group(walker, group)?;
            }
        }
        if let Some(starters) = starters {
            self.start_pass(walker, starters)?;
        }
        self.file_sleepers(walker);
        Ok(())
    }

    fn turtles_in_no_pass(&mut self, world: &World) -> Ids {
        self.sleepers
            .values_mut()
            .flatten()
            .filter(|sleeper| sleeper.is_awaited)
            .for_each(|sleeper| sleeper.refresh(world));
        without_awaited(world.turtles.members(EVERY_BREED), self.sleepers.values().flatten())
    }

    fn start_pass(&self, walker: &mut Walker, mut turtles: Ids) -> Flow {
        let all = &walker.world().turtles;
        if all.count(EVERY_BREED) < all.slots() {
            turtles = turtles.all().filter(|slot| all.is_alive(slot));
        }
        if turtles.is_empty() {
            return Ok(());
        }
        walker.run_root(
            &self.line.body,
            true,
            &mut Frame::new(Kind::Turtle, turtles, unset(self.line.body.slots)),
            None,
        )
    }

    fn resume_group(
        &mut self,
        walker: &mut Walker,
        Sleeper { root, is_awaited, kind, slots, mut position, .. }: Sleeper,
    ) -> Flow {
        let (mut frame, mark) = (position.next_frame(kind, slots), walker.sleepers.len());
        // The observer's locals live in its own position while it waits.
        let mut shared: &mut [Column] = &mut [];
        if let (true, Observer::Paused(_, observer)) = (is_awaited, &mut self.observer) {
            shared = &mut observer.position.frames[0].columns[..usize::from(root.given)];
            frame.shared = root.given;
        }
        frame.locals[..shared.len()].clone_from_slice(shared);
        walker.run_root(&root, is_awaited, &mut frame, Some(&mut position))?;
        shared.clone_from_slice(&frame.locals[..shared.len()]);
        if is_awaited && self.line.repetition == Repetition::TurtlesForever {
            // Having paused in this pass, those who finished it go straight on to the next.
            let finished = without_awaited(frame.agents, walker.sleepers[mark..].iter());
            self.start_pass(walker, finished)?;
        }
        Ok(())
    }

    fn run_observer(&mut self, walker: &mut Walker) -> Flow<Progress> {
        let is_due = match self.observer {
            Observer::AtStart => true,
            Observer::Paused(UNTIL_DONE, _) => {
                !self.any_sleeper(walker.world(), |sleeper| sleeper.is_awaited)
            }
            Observer::Paused(round, _) => round <= self.round,
            Observer::Done => false,
        };
        if !is_due {
            return Ok(Progress::default());
        }
        let body = self.line.body.clone();
        let mut position =
            if let Observer::Paused(_, sleeper) = std::mem::replace(&mut self.observer, Observer::Done) {
                Some(sleeper.position)
            } else {
                None
            };
        let mut frame = position.as_mut().map_or_else(
            || Frame::observer(body.slots),
            |position| position.next_frame(Kind::Observer, Ids::one(0)),
        );
        walker.run_root(&body, true, &mut frame, position.as_mut())?;
        self.file_sleepers(walker);
        self.result = (frame.answered > 0).then(|| frame.outputs.get(0));
        if self.line.repetition == Repetition::Once || !matches!(self.observer, Observer::Done) {
            return Ok(Progress::default());
        }
        let is_one_call = matches!(&body.commands[..], [only] if matches!(only.kind, CommandKind::Call(_)));
        if walker.stopped_at.is_some_and(|depth| depth <= usize::from(is_one_call)) {
            return Ok(Progress { is_over: true, ..Progress::default() });
        }
        self.observer = Observer::AtStart;
        self.is_mid_round = position.is_some();
        Ok(Progress { ended_pass: true, goes_on: self.is_mid_round, is_over: false })
    }
}

fn without_awaited<'a>(turtles: Ids, sleepers: impl Iterator<Item = &'a Sleeper> + Clone) -> Ids {
    let awaited = sleepers.filter(|sleeper| sleeper.is_awaited);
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
