//! Notices that a program's file or its data was saved. It looks at paths, not at open files, so an editor
//! that saves by renaming is seen like any other.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::app::files;
use crate::bundled;
use crate::diagnostic::Error;
use crate::syntax::Source;

pub(super) const INTERVAL: Duration = Duration::from_millis(100);

/// A file that is away for so many looks was not just being saved.
const LOOKS_UNTIL_GONE: u32 = 20;

#[derive(Default)]
pub(super) struct Watch {
    files: Vec<Watched>,
    looked_at: Option<Instant>,
}

struct Watched {
    name: String,
    /// As last read; none if it could not be.
    source: Option<Source>,
    /// A bundled model is no file, but may have been given data.
    is_file: bool,
    data: Vec<PathBuf>,
    read: Option<Stamps>,
    seen: Option<Stamps>,
    looks_away: u32,
}

/// Of the program and of each data file, where it exists.
type Stamps = Vec<Option<(SystemTime, u64)>>;

impl Watch {
    /// Watches the file that a source came from, if it came from one, and those of its data.
    pub(super) fn add(&mut self, source: &Source) {
        self.files.retain(|file| file.name != source.name());
        let (is_file, data) = (Path::new(source.name()).is_file(), files::data_paths(source));
        if is_file || (bundled::find(source.name()).is_some() && !data.is_empty()) {
            let (name, source) = (source.name().to_owned(), Some(source.clone()));
            self.files.push(Watched { name, source, is_file, data, read: None, seen: None, looks_away: 0 });
        }
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.files.iter().filter_map(|file| file.source.as_ref())
    }

    /// The name under which a file is watched, however the path to it is spelt.
    pub(super) fn name_of(&self, path: &Path) -> Option<&str> {
        let path = path.canonicalize().ok()?;
        let is_same = |file: &&Watched| Path::new(&file.name).canonicalize().is_ok_and(|known| known == path);
        self.files.iter().find(is_same).map(|file| file.name.as_str())
    }

    /// The files whose text or data have changed, by name. With `is_eager`, all that were saved.
    pub(super) fn changes(&mut self, now: Instant, is_eager: bool) -> Vec<(String, Result<Source, Error>)> {
        if self.looked_at.is_some_and(|then| now < then + INTERVAL) {
            return Vec::new();
        }
        self.looked_at = Some(now);
        self.files
            .iter_mut()
            .filter_map(|file| file.change(is_eager).map(|read| (file.name.clone(), read)))
            .collect()
    }
}

impl Watched {
    fn change(&mut self, is_eager: bool) -> Option<Result<Source, Error>> {
        let path = Path::new(&self.name);
        let stamp = |path: &Path| path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
        let stamps: Stamps =
            [path].into_iter().chain(self.data.iter().map(PathBuf::as_path)).map(stamp).collect();
        // An editor may be in mid-save: wait until the file is there, and all look the same twice.
        let is_there = stamps[0].is_some() == self.is_file;
        self.looks_away = if is_there { 0 } else { self.looks_away.saturating_add(1) };
        if self.is_file && self.looks_away == LOOKS_UNTIL_GONE {
            (self.source, self.read) = (None, None);
            return Some(Err(Error::plain(format!("{} has been moved or deleted", self.name))));
        }
        let is_settled = self.seen.replace(stamps.clone()).as_ref() == Some(&stamps) && is_there;
        if !is_settled || self.read.as_ref() == Some(&stamps) {
            return None;
        }
        let was_saved = self.read.replace(stamps).is_some();
        let source = files::find_source(path).map(|source| self.sharing_data(source));
        if let Ok(source) = &source {
            self.data = files::data_paths(source);
        }
        let old = std::mem::replace(&mut self.source, source.as_ref().ok().cloned());
        let contents = |source: &Source| (source.text().to_owned(), source.data().to_vec());
        let has_changed = old.as_ref().map(contents) != self.source.as_ref().map(contents);
        (has_changed || (is_eager && was_saved)).then_some(source)
    }

    /// Data that have not changed need not be parsed again.
    fn sharing_data(&self, source: Source) -> Source {
        let old = self.source.iter().flat_map(Source::data);
        old.fold(source, |source, held| {
            if source.data().contains(held) { source.holding(&held.0, held.1.clone()) } else { source }
        })
    }
}

#[test]
fn a_file_that_stays_away_is_reported_once_and_read_when_it_is_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.logo");
    std::fs::write(&path, "ca").unwrap();
    let mut watch = Watch::default();
    watch.add(&files::find_source(&path).unwrap());
    let mut look = |times| -> Vec<bool> {
        (0..times).filter_map(|_| watch.files[0].change(false)).map(|read| read.is_ok()).collect()
    };
    std::fs::remove_file(&path).unwrap();
    assert!(look(LOOKS_UNTIL_GONE - 1).is_empty());
    assert_eq!(look(LOOKS_UNTIL_GONE), [false]);
    std::fs::write(&path, "ca").unwrap();
    assert_eq!(look(3), [true]);
}
