//! Opening and saving, on real files.

use std::collections::HashMap;
use std::io::Write;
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

    fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        files::model_bytes(Path::new(name))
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
        files::write_run(Path::new(name), bytes)
    }

    fn save(&mut self, name: &str, text: &str, replaces: Option<&str>) -> Result<Saved, Error> {
        let path = Path::new(name);
        files::check_spares_netlogo(path)?;
        let sources = self.watch.sources().cloned().chain([Source::new(name, text)]);
        files::check_spares_data(
            path,
            &sources.flat_map(|source| files::declared_paths(&source)).collect::<Vec<_>>(),
        )?;
        let ours = path.canonicalize().ok().and_then(|path| self.saved.get(&path)).map(String::as_str);
        let old = path.is_file().then(|| std::fs::read(path).ok()).flatten();
        let old_text = old.as_deref().and_then(files::text_of);
        let is_known = old_text.is_some_and(|old| [ours, replaces].contains(&Some(&old)));
        let is_own = is_known || self.watch.name_of(path).is_some();
        let alike = old.as_deref().filter(|_| is_own).and_then(|old| files::encoded_like(old, text));
        // It comes first, so that a refusal leaves an earlier backup alone.
        let mut draft = files::Draft::create(path)?;
        let mut backup = None;
        if let Some(old) = old.filter(|_| !is_known || alike.is_none()) {
            // What was there may be someone's only copy.
            files::write_whole(Path::new(backup.insert(format!("{name}~"))), &old)?;
        }
        let bytes = alike.as_deref().unwrap_or(text.as_bytes());
        draft.write_all(bytes).map_err(|error| files::cannot_write(path, &error))?;
        draft.keep()?;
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

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "; 鳥が飛ぶ\nca\n";

    /// What the file and its backup hold once a text is saved over these bytes of `OLD`.
    fn saved_over(old: &[u8], text: &str) -> (Vec<u8>, Option<Vec<u8>>) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("m.logo");
        std::fs::write(&path, old).unwrap();
        let saved = Disk::default().save(path.to_str().unwrap(), text, Some(OLD)).unwrap();
        (std::fs::read(path).unwrap(), saved.backup.map(|backup| std::fs::read(backup).unwrap()))
    }

    fn in_shift_jis(text: &str) -> Vec<u8> {
        encoding_rs::SHIFT_JIS.encode(text).0.into()
    }

    #[test]
    fn a_file_keeps_its_encoding_and_line_ends() {
        let ways: [fn(&str) -> Vec<u8>; 4] = [
            in_shift_jis,
            |text| format!("\u{feff}{text}").into(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for encoded in ways {
            let saved = saved_over(&encoded("; 鳥が飛ぶ\r\nca\r\n"), "; 魚が泳ぐ\nct\n");
            assert_eq!(saved, (encoded("; 魚が泳ぐ\r\nct\r\n"), None));
        }
    }

    #[test]
    fn a_letter_that_the_encoding_lacks_makes_it_utf_8_and_keeps_the_old_file() {
        let old = in_shift_jis(OLD);
        assert_eq!(saved_over(&old, "; 鳥が🐦\n"), ("; 鳥が🐦\n".into(), Some(old)));
    }

    #[test]
    fn a_save_that_is_refused_makes_no_backup() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("m.logo");
        std::fs::write(&path, OLD).unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&path, permissions).unwrap();
        assert!(Disk::default().save(path.to_str().unwrap(), "ct", None).is_err());
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
