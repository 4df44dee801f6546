//! Spreads the missing runs over this machine's cores.

use std::sync::{Mutex, OnceLock};

use super::journal::Writer;
use super::{Experiment, Shard, Store, progress};
use crate::Error;
use crate::app::console::tell;

/// Makes the runs of a shard that the store lacks, on as many threads as rayon's pool has.
pub(crate) fn run_missing(experiment: &Experiment, store: &Store, shard: Shard) -> Result<(), Error> {
    let census = store.census(shard)?;
    let total = census.done + census.missing;
    if census.done > 0 {
        tell(&format!("{} of {total} runs are already done, in {}", census.done, store.folder.display()));
    }
    let threads = rayon::current_num_threads() as u64;
    // Whole runs share cores best. Only cores that would get none help with single steps.
    let parallel = census.missing < threads;
    let bar = progress::bar(census.done, total);
    let missing = Mutex::new(store.missing(shard)?);
    let take = || missing.lock().expect("taking a run does not panic").next().transpose();

    let work = || {
        let mut journal: Option<Writer> = None;
        while let Some(run) = take()? {
            if experiment.halt().is_raised() {
                return Err(Error::halted());
            }
            let record = experiment.run(run, parallel)?;
            match &mut journal {
                Some(journal) => journal.append(&record)?,
                None => journal.insert(store.new_journal(shard)?).append(&record)?,
            }
            bar.inc(1);
        }
        journal.map_or(Ok(()), Writer::close)
    };
    let first_error = OnceLock::new();
    let stop_all = |error: Error| {
        first_error.get_or_init(|| error);
        experiment.halt().raise();
    };
    std::thread::scope(|scope| {
        for _ in 0..threads.min(census.missing) {
            if let Err(error) =
                std::thread::Builder::new().spawn_scoped(scope, || work().unwrap_or_else(stop_all))
            {
                return stop_all(Error::plain(format!("cannot start a thread: {error}")));
            }
        }
    });
    first_error.into_inner().map_or(Ok(()), Err)
}
