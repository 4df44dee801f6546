//! Spreads the missing runs over this machine's cores.

use std::sync::{Mutex, OnceLock};

use super::bulk::Bulk;
use super::disk::cannot;
use super::experiment::Experiment;
use super::journal::{Record, Writer};
use super::shard::Shard;
use super::store::{RESTART, Store};
use super::{progress, row};
use crate::Error;
use crate::app::console::tell;

/// Makes the runs of a shard that the store lacks, on as many threads as rayon's pool has.
pub(crate) fn run_missing(experiment: &Experiment, store: &Store, shard: Shard) -> Result<(), Error> {
    let census = store.census(shard)?;
    let total = census.done + census.missing;
    if census.done > 0 {
        tell(&format!("{} of {total} runs are already done, in {}", census.done, store.folder.display()));
    }
    if census.missing > 0 && store.design.starling != env!("CARGO_PKG_VERSION") {
        check_bits(experiment, store)?;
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
            if experiment.options().halt.is_raised() {
                return Err(Error::halted());
            }
            let record = experiment.run(run, parallel, &store.folder)?;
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
        experiment.options().halt.raise();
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

/// Makes one run of another version again. A seed keeps its run from version to version, unless a word's wrong
/// result has been corrected, and then old and new runs must not be mixed.
fn check_bits(experiment: &Experiment, store: &Store) -> Result<(), Error> {
    // The wording of an error may change.
    let sound =
        store.records(Shard::WHOLE)?.find(|record| !record.as_ref().is_ok_and(|record| record.failed));
    let Some(old) = sound.transpose()? else { return Ok(()) };
    let new = experiment.run(old.run, true, &store.folder)?;
    let checksums = |record: &Record| {
        record
            .agents
            .iter()
            .map(Bulk::checksum)
            .collect::<Result<Vec<_>, _>>()
            .map_err(cannot("read", &store.folder))
    };
    if row::parsed(&old.rows).eq(row::parsed(&new.rows)) && checksums(&old)? == checksums(&new)? {
        return Ok(());
    }
    let message = format!(
        "Starling {} began the sweep in {}, and this version gives other rows for its run {}",
        store.design.starling,
        store.folder.display(),
        old.run
    );
    Err(Error::plain(message).with_hint(RESTART))
}
