//! Recognises the command of a sweep that an older Starling began, when it is repeated.

use super::design::Design;
use super::migration::codes;
use super::store::Store;
use crate::{Error, Source, bundled, upgrade};

impl Store {
    /// Takes the program of a command that is repeated. An upgraded file, and a bundled model that has changed with
    /// Starling, stand for the text that the sweep was begun with.
    pub fn recognise_program(&self, sources: &mut [Source]) -> Result<(), Error> {
        let Some(original) = &self.original else { return Ok(()) };
        // The command `upgrade` knows nothing of the sweep's saved run or its orders, so its text may differ from ours.
        let by_command = upgrade::upgrade(&original.sources());
        let stored = self.design.sources().into_iter().zip(original.files.iter().zip(by_command));
        for (source, (upgraded, (old, by_command))) in sources.iter_mut().zip(stored) {
            let is_bundled = bundled::find(&old.name).is_some_and(|model| model.text == source.text());
            if is_bundled {
                *source = upgraded;
            } else if [upgraded.text(), by_command.text()].contains(&source.text()) {
                *source = source.rewritten(upgraded.text(), |_, _| true).migrated(true);
            } else if source.text() == old.text {
                let (folder, name) = (self.folder.display(), source.name());
                return Err(Error::plain(format!(
                    "an older Starling began the sweep in {folder}, and {name} is written for that one"
                ))
                .with_hint("run `starling upgrade` on the program's files, and then repeat this command"));
            }
        }
        Ok(())
    }

    /// The same for its data. A file that has not changed keeps the values that it had, whatever it would give now.
    pub fn recognise_data(&self, sources: &mut [Source]) {
        for (source, file) in sources.iter_mut().zip(self.original.iter().flat_map(|design| &design.files)) {
            for (name, data) in source.data().to_vec() {
                if let Some(kept) = file
                    .data
                    .iter()
                    .find(|copy| copy.is_of_bytes(&name, &data))
                    .and_then(|copy| copy.data.clone())
                {
                    *source = source.clone().holding(&name, kept);
                }
            }
        }
    }

    /// The same for its measures and its `--until`, which may still be spelled in the older language.
    pub fn recognise_codes(&self, design: &mut Design) {
        let Some(mut original) = self.original.clone() else { return };
        let mut upgraded = self.design.clone();
        for (given, (old, new)) in codes(design).zip(codes(&mut original).zip(codes(&mut upgraded))) {
            if given == old {
                given.clone_from(new);
            }
        }
        // All rows of one table must be spelled alike.
        design.has_exact_cells &= self.design.difference(design).is_some();
    }
}
