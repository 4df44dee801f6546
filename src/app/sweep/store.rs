//! The folder in which a sweep keeps its design and its finished runs.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::copies::is_copy;
use super::design::Design;
use super::disk::{cannot, shared_file};
use super::journal::{self, Record, Records, Stamp, Writer};
use super::migration::migrate;
use super::shard::Shard;
use crate::limits::SWEEP_RUNS;
use crate::{Error, Halt};

/// The latest version of all that a sweep stores. Raise it with any change to the files or to how a design
/// gives its runs their settings and seeds.
const FORMAT: u32 = 5;
const DESIGN_FILE: &str = "design.json";
const ENDING: &str = "sweep";
pub(super) const RESTART: &str =
    "choose another --out to keep those results, or add --restart to throw them away";

#[derive(Serialize, Deserialize)]
struct Stored<D> {
    format: u32,
    design: D,
}

/// The one part of the file that every format keeps.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

pub(crate) struct Store {
    pub folder: PathBuf,
    pub design: Design,
    /// The design as an older Starling stored it, if it has been migrated since.
    pub(super) original: Option<Design>,
    /// Further folders of the same design, whose runs count too.
    joined: Vec<(PathBuf, Stamp)>,
    stamp: Stamp,
    pub halt: Halt,
}

/// How far a shard has come.
#[derive(Default)]
pub(crate) struct Census {
    pub done: u64,
    pub missing: u64,
    pub failed: u64,
    pub(super) first_failure: Option<Record>,
}

impl Store {
    /// The folder that belongs to a CSV file.
    pub fn folder_for(out: &Path) -> PathBuf {
        out.with_added_extension(ENDING)
    }

    /// Opens the sweep in a folder, if there is one.
    pub fn find(folder: &Path, halt: &Halt) -> Result<Option<Store>, Error> {
        let path = folder.join(DESIGN_FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            result => result.map_err(cannot("read", &path))?,
        };
        let unusable = |why: String| Error::plain(format!("{} {why}", path.display())).with_hint(RESTART);
        let damaged = |error: serde_json::Error| unusable(format!("is damaged: {error}"));
        let Version { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if !(1..=FORMAT).contains(&format) {
            return Err(unusable(format!(
                "has format {format}, but this Starling reads formats 1 to {FORMAT}"
            )));
        }
        let Stored::<Design> { mut design, .. } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if !(1..=SWEEP_RUNS).contains(&design.runs()) {
            return Err(unusable(format!("is damaged: it has {} runs", design.runs())));
        }
        for copy in design.copies_mut() {
            copy.read(folder).map_err(|error| error.with_hint(RESTART))?;
        }
        let stamp = Stamp { format, fingerprint: crc32fast::hash(&bytes) };
        let original = migrate(&mut design, &path)?;
        Ok(Some(Store {
            folder: folder.to_owned(),
            design,
            original,
            joined: Vec::new(),
            stamp,
            halt: halt.clone(),
        }))
    }

    /// Opens a sweep by the name of its folder or of its CSV file.
    pub fn open(path: &Path, halt: &Halt) -> Result<Store, Error> {
        let folder = if path.is_dir() { path.to_owned() } else { Store::folder_for(path) };
        Store::find(&folder, halt)?.ok_or_else(|| {
            Error::plain(format!("there is no sweep at {}", path.display()))
                .with_hint(format!("a sweep with `--out a.csv` keeps its runs in the folder a.csv.{ENDING}"))
        })
    }

    /// Opens the folder for this design, making it if need be. It refuses one of another design.
    pub fn claim(folder: &Path, design: &Design, halt: &Halt) -> Result<Store, Error> {
        if !folder.join(DESIGN_FILE).exists() {
            // Shards may start at the same moment: the first design stays, and the others are compared with it.
            match publish(folder, design) {
                Err(_) if folder.join(DESIGN_FILE).exists() => {}
                result => result.map_err(cannot("write in", folder))?,
            }
        }
        let store = Store::open(folder, halt)?;
        let Some(difference) = store.design.difference(design) else { return Ok(store) };
        let folder = folder.display();
        Err(Error::plain(format!("{folder} holds a sweep that differs from this one in {difference}"))
            .with_hint(RESTART))
    }

    /// Keeps others from throwing the sweep away until the file is dropped, or this process ends.
    pub fn hold(&self) -> Result<File, Error> {
        let path = self.folder.join(DESIGN_FILE);
        let file = File::open(&path).map_err(cannot("read", &path))?;
        // Some file systems of clusters have no locks, and the sweep itself needs none.
        let _ = file.lock_shared();
        Ok(file)
    }

    /// Throws away the sweep in a folder, and nothing else that may lie there.
    pub fn discard(folder: &Path) -> Result<(), Error> {
        if !folder.is_dir() {
            return Ok(());
        }
        let design = folder.join(DESIGN_FILE);
        // NFS grants this lock only to a writer.
        let lock = File::options().write(true).open(&design);
        if let Ok(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            return Err(Error::plain(format!("a sweep is still running in {}", folder.display()))
                .with_hint("choose another --out, or stop that sweep first"));
        }
        let paths = paths_in(folder)?;
        let journals = paths.iter().filter(|path| journal::shard_of(path).is_some());
        // In this order, a folder that has a design has its data too.
        for path in journals.chain([&design]).chain(paths.iter().filter(|path| is_copy(path))) {
            match fs::remove_file(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                result => result.map_err(cannot("remove", path))?,
            }
        }
        Ok(())
    }

    /// Counts the runs of another folder as this one's.
    pub fn join(&mut self, other: Store) -> Result<(), Error> {
        if let Some(difference) = self.design.difference(&other.design) {
            let (first, second) = (self.folder.display(), other.folder.display());
            return Err(Error::plain(format!(
                "{first} and {second} are different sweeps: they differ in {difference}"
            )));
        }
        self.joined.push((other.folder, other.stamp));
        Ok(())
    }

    pub fn is_empty(&self) -> Result<bool, Error> {
        Ok(self.records(Shard::WHOLE)?.next().transpose()?.is_none())
    }

    pub fn census(&self, shard: Shard) -> Result<Census, Error> {
        let mut census = Census::default();
        for record in self.records(shard)? {
            let record = record?;
            census.done += 1;
            if record.failed {
                census.failed += 1;
                census.first_failure.get_or_insert(record);
            }
        }
        census.missing = shard.size(self.design.runs()) - census.done;
        Ok(census)
    }

    /// The journals that may hold runs of a shard.
    pub(super) fn journals(&self, shard: Shard) -> Result<Vec<(PathBuf, Stamp)>, Error> {
        let mut found = Vec::new();
        for (folder, stamp) in [&(self.folder.clone(), self.stamp)].into_iter().chain(&self.joined) {
            // Else every task of a job array would read the work of all the others.
            let near = journals(folder)?.into_iter().filter(|(_, other)| !shard.is_apart_from(*other));
            found.extend(near.map(|(path, _)| (path, *stamp)));
        }
        Ok(found)
    }

    /// A shard's finished runs, in order.
    pub(super) fn records(
        &self,
        shard: Shard,
    ) -> Result<impl Iterator<Item = Result<Record, Error>> + Send, Error> {
        let mut records = Records::merge(&self.journals(shard)?)?;
        let runs = self.design.runs();
        let read = move || {
            if self.halt.is_raised() { Some(Err(Error::halted())) } else { records.read().transpose() }
        };
        Ok(std::iter::from_fn(read).filter(move |record| {
            record.as_ref().map_or(true, |record| record.run <= runs && shard.holds(record.run))
        }))
    }

    /// A shard's runs that are still to do, in order.
    pub fn missing(&self, shard: Shard) -> Result<impl Iterator<Item = Result<u64, Error>> + Send, Error> {
        let mut done = self.records(shard)?.map(|record| record.map(|record| record.run)).fuse().peekable();
        Ok(shard.runs(self.design.runs()).filter_map(move |run| {
            match done.next_if(|done| done.as_ref().map_or(true, |done| *done == run)) {
                Some(Ok(_)) => None,
                Some(Err(error)) => Some(Err(error)),
                None => Some(Ok(run)),
            }
        }))
    }

    pub(super) fn new_journal(&self, shard: Shard) -> Result<Writer, Error> {
        Writer::create(&self.folder, self.stamp, shard)
    }
}

fn publish(folder: &Path, design: &Design) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    design.copies().try_for_each(|copy| copy.write(folder))?;
    let mut draft = shared_file(folder, "design.", ".draft")?;
    draft.as_file_mut().write_all(&serde_json::to_vec_pretty(&Stored { format: FORMAT, design })?)?;
    draft.as_file().sync_data()?;
    draft.persist_noclobber(folder.join(DESIGN_FILE))?;
    Ok(())
}

fn paths_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    paths.map_err(cannot("read", folder))
}

fn journals(folder: &Path) -> Result<Vec<(PathBuf, Shard)>, Error> {
    Ok(paths_in(folder)?
        .into_iter()
        .filter_map(|path| journal::shard_of(&path).map(|shard| (path, shard)))
        .collect())
}
