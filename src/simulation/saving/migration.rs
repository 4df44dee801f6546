//! Brings a saved run of an older Starling up to date, in memory.

use super::sources::source_of;
use crate::diagnostic::Error;
use crate::saved::{self, format};
use crate::turns::Turns;
use crate::upgrade::{self, LANGUAGE, check_language, upgrade_files};

fn files(program: &format::Program) -> Vec<upgrade::File> {
    let is_old = program.language < LANGUAGE;
    let file = |file: &format::File| upgrade::File {
        source: source_of(file),
        is_typed: file.is_typed,
        read_after: file.read_after,
        is_old,
    };
    program.files.iter().map(file).collect()
}

/// Reads a saved run of any format. Its program is then in today's language, and its agents are paused at the same commands.
pub fn decode(name: &str, bytes: &[u8]) -> Result<format::Run, Error> {
    let mut run = saved::decode(name, bytes)?;
    check_language(name, run.program.language)?;
    if run.program.language == LANGUAGE {
        return Ok(run);
    }
    let mut upgraded = files(&run.program);
    let inserted = upgrade_files(&mut upgraded, run.program.turns.as_deref() == Some(Turns::OneByOne.name()));
    for (file, upgraded) in run.program.files.iter_mut().zip(upgraded) {
        (file.text, file.is_migrated) = (upgraded.source.text().to_owned(), true);
    }
    let groups = run.schedule.jobs.iter_mut().flat_map(|job| &mut job.paused);
    for frame in groups.flat_map(|group| &mut group.frames) {
        if let Some(insertions) = inserted.get(frame.file as usize) {
            frame.byte = insertions.moved(frame.byte as usize) as u32;
        }
    }
    run.program.language = LANGUAGE;
    Ok(run)
}

/// The whole program of a saved run and of older files that follow it. Each of those replaces its namesake.
pub fn files_of_run(name: &str, bytes: &[u8], later: &[upgrade::File]) -> Result<Vec<upgrade::File>, Error> {
    let mut all = files(&decode(name, bytes)?.program);
    all.retain(|file| file.is_typed || later.iter().all(|other| other.source.name() != file.source.name()));
    Ok([all, later.to_vec()].concat())
}
