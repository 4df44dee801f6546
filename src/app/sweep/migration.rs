//! Sweeps that an older Starling began. Their folders stay as they are, and their designs are upgraded in memory.

use std::path::Path;

use super::design::Design;
use crate::simulation::files_of_run;
use crate::upgrade::{self, LANGUAGE, check_language, upgrade_expressions, upgrade_files};
use crate::{Error, Turns};

/// The expressions of the command line.
pub(super) fn codes(design: &mut Design) -> impl Iterator<Item = &mut String> {
    design.measures.iter_mut().map(|measure| &mut measure.code).chain(&mut design.until)
}

/// Upgrades a design that was read from a file. If it needed that, gives it as it was.
pub(super) fn migrate(design: &mut Design, path: &Path) -> Result<Option<Design>, Error> {
    check_language(&path.display().to_string(), design.language)?;
    if design.language == LANGUAGE {
        return Ok(None);
    }
    let original = design.clone();
    let mut files: Vec<_> = design.sources().into_iter().map(upgrade::File::old).collect();
    if let Some(saved) = design.start.as_ref().and_then(|start| start.saved.data.as_ref()) {
        files = files_of_run(saved.file(), saved.bytes(), &files)?;
    }
    upgrade_files(&mut files, design.turns().contains(&Turns::OneByOne));
    for (file, upgraded) in design.files.iter_mut().zip(files.iter().filter(|file| file.is_old)) {
        (file.text, file.is_migrated) = (upgraded.source.text().to_owned(), true);
    }
    upgrade_expressions(&files, codes(design));
    design.language = LANGUAGE;
    Ok(Some(original))
}
