//! Running agents one at a time: for a command under rule 2, for `one-by-one`, and for a whole block under
//! `turns one-by-one`. Where nothing in a turn can pause, the single walker runs it.

use super::Frame;
use crate::program::{Body, Command, CommandKind, Memo, Pauses};
use crate::turns::Turns;
use crate::value::Selection;
use crate::walk::{Access, Executor, Flow, Unwind, Walker};
use crate::words::WRITES_OUTPUT;
use crate::world::{Backup, Footprint, Kind, Stream};

/// Fewer agents than this are quicker one at a time than as a group.
const SMALLEST_GROUP: usize = 48;

/// Commands that each agent runs in its turn.
#[derive(Clone, Copy)]
pub struct Task<'t> {
    pub commands: &'t [Command],
    /// How many locals are in sight before them.
    pub in_sight: u16,
    /// Whether they are a whole block, and not one command of a block that goes on.
    pub is_block: bool,
    pub pauses: Pauses,
    pub memo: &'t Memo,
}

impl<'t> Task<'t> {
    fn of_command(command: &'t Command) -> Task<'t> {
        Task {
            commands: std::slice::from_ref(command),
            in_sight: command.in_sight,
            is_block: false,
            pauses: command.pauses,
            memo: &command.memo,
        }
    }

    fn of_body(body: &'t Body) -> Task<'t> {
        Task {
            commands: &body.commands,
            in_sight: body.given,
            is_block: true,
            pauses: body.pauses,
            memo: &body.memo,
        }
    }
}

/// The rows in the order of their keys, which lie evenly between 0 and 1. A tie keeps the order of the rows.
fn by_keys(keys: &[f64], rows: Selection) -> Vec<u32> {
    // With a bucket for each key, so few share one that sorting by insertion is linear.
    let bucket = |key: f64| (key * keys.len() as f64) as u32 as usize;
    let mut starts = vec![0u32; keys.len() + 2];
    keys.iter().for_each(|&key| starts[bucket(key) + 1] += 1);
    (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let mut order = vec![(0.0, 0); keys.len()];
    for (&key, row) in keys.iter().zip(rows.iter()) {
        let next = &mut starts[bucket(key)];
        order[*next as usize] = (key, row);
        *next += 1;
    }
    for last in 1..order.len() {
        let mut index = last;
        while index > 0 && order[index - 1].0 > order[index].0 {
            order.swap(index - 1, index);
            index -= 1;
        }
    }
    order.into_iter().map(|turn| turn.1).collect()
}

fn shuffled(order: Stream, rows: Selection) -> Vec<u32> {
    let mut rows: Vec<u32> = rows.iter().collect();
    order.shuffle(&mut rows);
    rows
}

impl<A: Access> Walker<'_, '_, A> {
    /// Rule 2, and any command of a group of one.
    pub fn take_turns(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        let is_output =
            || matches!(command.kind, CommandKind::Act { word, .. } if word.effects.contains(&WRITES_OUTPUT));
        if rows.len() > 1
            && self.machine.turns == Turns::Together
            && !is_output()
            && let Some(world) = A::writable(&mut self.world)
        {
            let order = shuffled(world.next_order(), rows);
            return self.in_turns(Task::of_command(command), Selection::List(&order), frame);
        }
        if let (Some(footprint), Kind::Turtle) = (&command.on_own_patch, frame.kind)
            && let Some(mut executor) = self.executor()
            && executor.try_waves(command, footprint, frame, rows)?
        {
            return Ok(());
        }
        self.in_who_order(command, frame, rows)
    }

    pub(super) fn in_who_order(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        self.in_turns(Task::of_command(command), rows, frame)
    }

    /// The word `one-by-one`, whose order comes from a draw of each agent's own.
    pub fn run_one_by_one(
        &mut self,
        command: &Command,
        block: &[Command],
        memo: &Memo,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let keys: Vec<f64> =
            frame.group(rows).streams(&self.world, 0).into_iter().map(Stream::fraction).collect();
        self.after_inputs(command, frame, rows);
        let task = Task {
            commands: block,
            in_sight: command.in_sight,
            is_block: true,
            pauses: command.pauses,
            memo,
        };
        self.in_turns(task, Selection::List(&by_keys(&keys, rows)), frame)
    }

    /// Gives a turn to each row in `order` that is still there when it comes.
    fn in_turns(&mut self, task: Task, order: Selection, frame: &mut Frame) -> Flow {
        if self.world.shortcuts.single && !self.may_pause(task.pauses, frame.kind) {
            return self.singly(task, order, frame);
        }
        for row in order.iter() {
            self.machine.check_halt()?;
            if frame.is_present(&self.world, row) {
                self.plain_turn(task, frame, row)?;
            }
        }
        Ok(())
    }

    pub fn plain_turn(&mut self, task: Task, frame: &mut Frame, row: u32) -> Flow {
        let result = match task.commands {
            [command] if !task.is_block => self.execute(command, frame, Selection::one(row)),
            block => self.run_block(block, frame, Selection::one(row)),
        };
        result.or_else(|unwind| if matches!(*unwind, Unwind::Died) { Ok(()) } else { Err(unwind) })
    }
}

impl Executor<'_, '_> {
    /// Runs a line, an asked block or a birth from its start, for all the rows of a frame.
    pub fn run_body(&mut self, body: &Body, frame: &mut Frame) -> Flow {
        let rows = frame.rows();
        if rows.len() == 1 {
            return self.in_turns(Task::of_body(body), rows, frame);
        } else if self.machine.turns != Turns::OneByOne {
            return self.run_block(&body.commands, frame, rows);
        }
        let order = self.world.next_order();
        if let Some(unseen) = body.unseen_order.as_ref().filter(|_| self.is_worth_a_group(rows.len()))
            && self.try_together(body, unseen, frame)?
        {
            return Ok(());
        }
        self.in_turns(Task::of_body(body), Selection::List(&shuffled(order, rows)), frame)
    }

    pub fn is_worth_a_group(&self, agents: usize) -> bool {
        self.world.shortcuts.unseen_order && agents >= SMALLEST_GROUP
    }

    /// Runs as a group what would go one by one. The order shows after all if someone fails, so then this puts
    /// everything back and declines.
    fn try_together(&mut self, body: &Body, unseen: &Footprint, frame: &Frame) -> Flow<bool> {
        let slots = frame.agents.all();
        if !Backup::is_whole(self.world, unseen, slots) {
            return Ok(false);
        }
        // One command that fails together has changed nothing.
        let is_atomic = matches!(&body.commands[..], [only] if only.is_atomic());
        let backup = (!is_atomic).then(|| Backup::new(self.world, unseen, frame.kind, slots, slots));

        let mut trial = Frame::new(frame.kind, frame.agents.clone(), frame.locals.clone());
        trial.askers.clone_from(&frame.askers);
        if self.speculate(|executor| executor.run_block(&body.commands, &mut trial, frame.rows()))?.is_some()
        {
            return Ok(true);
        }
        if let Some(backup) = backup {
            backup.restore(self.world);
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn buckets_give_the_order_of_a_stable_sort(keys in prop::collection::vec(prop_oneof![0.0..1.0f64, Just(0.5), Just(1f64.next_down())], 0..60)) {
            let mut sorted: Vec<u32> = (0..keys.len() as u32).collect();
            sorted.sort_by(|&a, &b| keys[a as usize].total_cmp(&keys[b as usize]));
            prop_assert_eq!(by_keys(&keys, Selection::first_n(keys.len())), sorted);
        }
    }
}
