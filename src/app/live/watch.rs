//! Notices that a program's file was saved. It looks at the path, not at an open file, so an editor that
//! saves by renaming is seen like any other.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use crate::app::files;
use crate::diagnostic::Error;
use crate::syntax::Source;

pub(super) const INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Watch {
    files: Vec<Watched>,
    looked_at: Option<Instant>,
}

struct Watched {
    name: String,
    /// As last read; none if it could not be.
    text: Option<String>,
    read: Option<Stamp>,
    seen: Option<Stamp>,
}

type Stamp = (SystemTime, u64);

impl Watch {
    /// Watches the file that a source came from, if it came from one.
    pub(super) fn add(&mut self, source: &Source) {
        self.files.retain(|file| file.name != source.name());
        if Path::new(source.name()).is_file() {
            let text = Some(source.text().to_owned());
            self.files.push(Watched { name: source.name().to_owned(), text, read: None, seen: None });
        }
    }

    /// The name under which a file is watched, however the path to it is spelt.
    pub(super) fn name_of(&self, path: &Path) -> Option<&str> {
        let path = path.canonicalize().ok()?;
        let is_same = |file: &&Watched| Path::new(&file.name).canonicalize().is_ok_and(|known| known == path);
        self.files.iter().find(is_same).map(|file| file.name.as_str())
    }

    /// The files whose text has changed, by name. With `is_eager`, all that were saved.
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
        let stamp = path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
        // An editor may be in mid-save: wait until the file is there, and looks the same twice.
        let is_settled = std::mem::replace(&mut self.seen, stamp) == stamp && stamp.is_some();
        if !is_settled || self.read == stamp {
            return None;
        }
        let was_saved = std::mem::replace(&mut self.read, stamp).is_some();
        let source = files::read_source(path);
        let text = source.as_ref().ok().map(|source| source.text().to_owned());
        (std::mem::replace(&mut self.text, text) != self.text || (is_eager && was_saved)).then_some(source)
    }
}
