//! The prompt's `load` and `save`, on real files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::watch::Watch;
use crate::app::files;
use crate::diagnostic::Error;
use crate::live::Files;
use crate::syntax::Source;

#[derive(Default)]
pub(super) struct Disk {
    pub watch: Watch,
    /// What `save` last wrote to each file, which it may write over.
    saved: HashMap<PathBuf, String>,
}

impl Files for Disk {
    fn read(&self, name: &str) -> Result<Source, Error> {
        files::find_source(Path::new(self.watch.name_of(Path::new(name)).unwrap_or(name)))
    }

    fn with_data(&self, line: Source) -> Source {
        files::with_data(line)
    }

    fn watch(&mut self, source: &Source) {
        self.watch.add(source);
    }

    fn save_run(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        files::check_run_output(Path::new(name))?;
        files::write_whole(Path::new(name), bytes)
    }

    fn save(&mut self, name: &str, text: &str) -> Result<Option<String>, Error> {
        let path = Path::new(name);
        let ours = path.canonicalize().ok().and_then(|path| self.saved.get(&path)).map(String::as_bytes);
        let old = path.is_file().then(|| std::fs::read(path).ok()).flatten();
        let mut backup = None;
        if let Some(old) = old.filter(|old| Some(&old[..]) != ours) {
            // What was there may be someone's only copy.
            files::write_whole(Path::new(backup.insert(format!("{name}~"))), &old)?;
        }
        files::write_whole(path, text.as_bytes())?;
        self.saved.extend(path.canonicalize().map(|path| (path, text.to_owned())));
        if let Some(name) = self.watch.name_of(path) {
            self.watch.add(&files::with_data(Source::new(name, text)));
        }
        Ok(backup)
    }
}
