//! Waiting for a job.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::queue::{self, Task, command_for, describe};
use crate::app::console::tell;
use crate::app::sweep::progress;
use crate::app::sweep::shard::Shard;
use crate::app::sweep::store::Store;
use crate::app::sweep::watch::Watch;
use crate::{Error, Halt};

/// The queue is asked ever more rarely, since its server is shared by all users.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How many times in a row the queue may fail to answer, as it does while its server restarts.
const PATIENCE: u32 = 10;
/// How long tasks may be completing. One that is requeued passes through that state, and then waits again.
const LONGEST_ENDING: Duration = Duration::from_secs(60);

/// Waits until every run is done, or no task is left that could make one.
pub(super) fn follow(store: &Store, folder: &str) -> Result<(), Error> {
    let mut tasks = Vec::new();
    poll(store, folder, &mut tasks).inspect_err(|_| {
        if tasks.is_empty() {
            tell("The job goes on; `squeue --me` shows its number, and `scancel` ends it.");
        } else {
            tell(&format!("The job goes on; `{}` ends it.", command_for("scancel", None, &tasks)));
        }
    })
}

/// Keeps the queue's latest answer in `tasks`.
fn poll(store: &Store, folder: &str, tasks: &mut Vec<Task>) -> Result<(), Error> {
    let runs = store.design.runs();
    let mut watch = Watch::default();
    let bar = progress::bar(watch.records(store.journals(Shard::WHOLE)?)?.min(runs), runs);
    let mut records = 0;
    let mut pause = FIRST_PAUSE;
    let mut silences = 0;
    let mut last_active = Instant::now();
    let mut was_held = false;
    let mut told_obstacles = BTreeSet::new();
    loop {
        match queue::tasks(folder) {
            Ok(answer) if answer.is_empty() => return Ok(()),
            Ok(answer) => {
                *tasks = answer;
                silences = 0;
                bar.set_message(format!("; {}", describe(&*tasks)));
            }
            Err(error) if silences == PATIENCE => return Err(error),
            Err(_) => silences += 1,
        }
        if silences > 0 || !tasks.iter().all(Task::is_completing) {
            last_active = Instant::now();
        } else if last_active.elapsed() > LONGEST_ENDING {
            return Ok(());
        }

        // Said in a line of its own, since a log shows no bar and nothing will happen by itself.
        let held: Vec<&Task> = tasks.iter().filter(|task| task.is_held()).collect();
        if !held.is_empty() && !was_held {
            let release = command_for("scontrol", Some("release"), held.iter().copied());
            bar.suspend(|| tell(&format!("{}: waiting for `{release}`", describe(held.iter().copied()))));
        }
        was_held = !held.is_empty();
        for obstacle in tasks.iter().filter_map(Task::obstacle) {
            if told_obstacles.insert(obstacle.to_owned()) {
                let stuck = || tasks.iter().filter(|task| task.obstacle() == Some(obstacle));
                let (stuck, cancel) = (describe(stuck()), command_for("scancel", None, stuck()));
                bar.suspend(|| tell(&format!("{stuck}: if that cannot change, `{cancel}` ends the job")));
            }
        }

        sleep(pause, &store.halt)?;
        pause = pause.mul_f64(1.2).min(LONGEST_PAUSE);
        let earlier = std::mem::replace(&mut records, watch.records(store.journals(Shard::WHOLE)?)?);
        bar.set_position(records.min(runs));
        if records >= runs && records > earlier && store.census(Shard::WHOLE)?.missing == 0 {
            return Ok(());
        }
    }
}

fn sleep(time: Duration, halt: &Halt) -> Result<(), Error> {
    let began = Instant::now();
    while began.elapsed() < time {
        if halt.is_raised() {
            return Err(Error::halted());
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}
