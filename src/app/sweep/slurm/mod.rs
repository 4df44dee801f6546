//! A sweep as a Slurm job array: task I of N makes shard I/N in the shared store.
//!
//! Of a job, only the name of its cluster is stored. The queue shows which tasks run one of this store's
//! scripts, and the journals show what is done, so a second call can always tell what is left to submit.

mod command;
mod follow;
mod options;
mod queue;
mod submit;

pub(crate) use options::{Tasks, check_options};
pub(crate) use submit::LAUNCHER;

use std::collections::BTreeSet;
use std::path::Path;

use super::shard::Shard;
use super::store::Store;
use crate::app::console::tell;
use crate::{Error, Options};
use command::absolute;
use queue::{SCRIPT, command_for, job_numbers, names_after};
use submit::{DEFAULT_TASKS, Job, array_limit};

/// Fails if a job still works in the folder, or if that cannot be known.
pub(crate) fn check_idle(folder: &Path) -> Result<(), Error> {
    if !folder.is_dir() || names_after(SCRIPT, folder)?.is_empty() {
        return Ok(());
    }
    let shown = folder.display();
    let tasks = queue::tasks(&absolute(folder)?).map_err(|error| {
        Error::plain(format!("cannot tell whether a Slurm job still works on {shown}: {}", error.summary()))
            .with_hint("try again, choose another --out, or delete that folder if no job is left")
    })?;
    if tasks.is_empty() {
        return Ok(());
    }
    Err(Error::plain(format!("Slurm job {} still works on the sweep in {shown}", job_numbers(&tasks)))
        .with_hint(format!(
            "choose another --out, or end it with `{}`",
            command_for("scancel", None, &tasks)
        )))
}

/// Submits what is neither done nor queued, and waits for it. The tasks take the short cuts of `options`.
pub(crate) fn run(
    store: &Store,
    tasks: Tasks,
    sbatch_options: &[String],
    options: &Options,
) -> Result<(), Error> {
    if store.census(Shard::WHOLE)?.missing == 0 {
        return Ok(());
    }
    let folder = absolute(&store.folder)?;
    // The queue first: a task that ends between the two looks is then seen as done, not as lost.
    let mut queued = queue::tasks(&folder)?;
    queued.retain(|task| !task.is_completing());
    let limit = array_limit(sbatch_options)?;
    let of = match queued.first() {
        Some(task) => task.shard.of,
        None => tasks.count.unwrap_or(DEFAULT_TASKS).min(limit.max(1)).min(store.design.runs()),
    };
    let mut shards = BTreeSet::new();
    for run in store.missing(Shard::WHOLE)? {
        shards.insert(Shard::holding(run?, of).number);
    }
    for task in queued.iter().filter(|task| task.shard.of == of) {
        shards.remove(&task.shard.number);
    }
    if !queued.is_empty() {
        tell(&format!("following Slurm job {}", job_numbers(&queued)));
    }
    if !shards.is_empty() {
        let job = Job { folder: &folder, shards, of, is_array: limit > 0, at_once: tasks.at_once };
        job.submit(sbatch_options, options)?;
    }
    follow::follow(store, &folder)
}
