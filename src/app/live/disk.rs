//! Opening and saving, on real files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::watch::Watch;
use crate::app::files;
use crate::bundled;
use crate::diagnostic::Error;
use crate::live::{Files, Saved};
use crate::syntax::Source;

#[derive(Default)]
pub(super) struct Disk {
    pub watch: Watch,
    /// What `save` last wrote to each file, which it may write over.
    saved: HashMap<PathBuf, String>,
    /// A bundled model that is part of the program, whose tables a saved copy will need beside it.
    bundled: Option<&'static bundled::Model>,
}

impl Files for Disk {
    fn read(&self, name: &str) -> Result<Source, Error> {
        files::find_source(Path::new(self.watch.name_of(Path::new(name)).unwrap_or(name)))
    }

    fn with_data(&self, line: Source) -> Source {
        files::with_data(line)
    }

    fn read_run(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        files::is_saved_run(Path::new(name)).then(|| files::read_run(Path::new(name))).transpose()
    }

    fn watch(&mut self, source: &Source) -> bool {
        self.watch.add(source);
        let is_file = Path::new(source.name()).is_file();
        self.bundled = self.bundled.or(bundled::find(source.name()).filter(|_| !is_file));
        is_file
    }

    fn forget(&mut self) {
        self.watch = Watch::default();
        self.bundled = None;
    }

    fn save_run(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        files::check_run_output(Path::new(name))?;
        files::write_whole(Path::new(name), bytes)
    }

    fn save(&mut self, name: &str, text: &str, replaces: Option<&str>) -> Result<Saved, Error> {
        let path = Path::new(name);
        let ours = path.canonicalize().ok().and_then(|path| self.saved.get(&path)).map(String::as_str);
        let old = path.is_file().then(|| std::fs::read(path).ok()).flatten();
        let old_text = old.as_deref().and_then(|old| str::from_utf8(old).ok());
        let is_known =
            old_text.is_some_and(|old| [ours, replaces].contains(&Some(Source::new(name, old).text())));
        let mut backup = None;
        if let Some(old) = old.as_ref().filter(|_| !is_known) {
            // What was there may be someone's only copy.
            files::write_whole(Path::new(backup.insert(format!("{name}~"))), old)?;
        }
        let line_end =
            if is_known && old_text.is_some_and(|old| old.contains("\r\n")) { "\r\n" } else { "\n" };
        files::write_whole(path, text.replace('\n', line_end).as_bytes())?;
        self.saved.extend(path.canonicalize().map(|path| (path, text.to_owned())));
        for table in self.bundled.iter().flat_map(|model| model.tables()) {
            let beside = path.with_file_name(table.file);
            if !beside.exists() {
                files::write_whole(&beside, table.text.as_bytes())?;
            }
        }
        let source = files::with_data(Source::new(self.watch.name_of(path).unwrap_or(name), text));
        self.watch.add(&source);
        Ok(Saved { source, backup })
    }
}
