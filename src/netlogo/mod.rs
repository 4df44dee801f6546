//! Translates a NetLogo model to Starling text. The interpreter knows nothing of NetLogo.
//!
//! ```text
//! file ─model→ code and widgets ─tokens, names, parse→ tree ─write→ Starling text
//! ```
//!
//! The translation is faithful, or it says so. What would change results and cannot be translated is an error, and a
//! loss in looks alone is a note. Like the rest of the core this reads no file: a front end hands it those of the
//! model's folder.

mod folder;
mod model;
mod names;
mod parse;
mod primitives;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod write;

pub use folder::{Files, no_files};
pub use model::is_model;
pub use write::Design;

use crate::diagnostic::{Diagnostic, Error, LocatedDiagnostic};
use crate::limits::{FILE_BYTES, NETLOGO_ERRORS, spelled};
use crate::syntax::{Original, Source, decode_program};
use crate::walk::with_room;
use model::{Experiment, Model};
use names::Names;

pub struct Translation {
    pub source: Source,
    /// The runs of the experiment, if one was named.
    pub design: Option<Design>,
}

/// Whether a file has the ending of a NetLogo model, which Starling must never write to.
pub fn is_model_name(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, ending)| ["nlogo", "nlogox", "nls"].contains(&ending.to_lowercase().as_str()))
}

impl Source {
    /// Takes the bytes of a file in UTF-8 or with a byte order mark. The encoding of any other is guessed. A NetLogo
    /// model is translated, unless it needs other files.
    ///
    /// # Errors
    ///
    /// If the bytes are not text, are a project file of StarLogo, or are a model that cannot be translated.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Source, Error> {
        source_of(name, &decode_program(name, bytes, None)?.text, &no_files)
    }
}

/// A program's text as it is, or the translation of a model's.
pub fn source_of(name: &str, text: &str, files: Files) -> Result<Source, Error> {
    if is_model(text) {
        Ok(translate(name, text, files, None)?.source)
    } else if is_model_name(name) && text.trim().is_empty() {
        Err(Error::plain(format!("{name} is empty")).with_hint("save or download the model again"))
    } else {
        Ok(Source::new(name, text))
    }
}

/// With an experiment, its commands and metrics take the place of the buttons and monitors.
pub fn translate(
    name: &str,
    text: &str,
    files: Files,
    experiment: Option<&str>,
) -> Result<Translation, Error> {
    if text.len() > FILE_BYTES {
        return Err(Error::plain(format!(
            "{name} is too large: a model may have at most {} bytes",
            spelled(FILE_BYTES)
        )));
    }
    with_room(|| {
        let mut model = Model::read(name, text)?;
        let mut names = Names::declared_in(&mut model, files);
        names.parse_bodies();
        let experiment = experiment.map(|name| experiment_named(&model, name)).transpose()?;
        let written = write::write(&model, &names, files, experiment);
        let errors: Vec<Diagnostic> = names.errors.iter().cloned().chain(written.errors).collect();
        if !errors.is_empty() {
            return Err(all_at_once(&model, errors));
        }
        let note = |note: &Diagnostic| format!("{}: {}", model.sources.place(note.span), note.message);
        let notes = written.notes.iter().map(note).collect();
        let program = written.program;
        let design = written.design.map(|mut design| {
            design
                .names
                .iter_mut()
                .for_each(|name| *name = program.renamed.get(name).unwrap_or(name).clone());
            design
        });
        let original = Original { sources: model.sources, origins: program.origins, notes };
        Ok(Translation { source: Source::new(name, &program.text).translated_from(original), design })
    })
}

fn experiment_named<'a>(model: &'a Model, name: &str) -> Result<&'a Experiment, Error> {
    model.experiments.iter().find(|experiment| model.text(experiment.name) == name).ok_or_else(|| {
        let names: Vec<String> =
            model.experiments.iter().map(|experiment| format!("{:?}", model.text(experiment.name))).collect();
        let hint = if names.is_empty() {
            "it has none at all".into()
        } else {
            format!("it has {}", names.join(", "))
        };
        Error::plain(format!("{} has no experiment named {name:?}", model.file)).with_hint(hint)
    })
}

/// Each cause is shown at its first place, with the lines of its others.
fn all_at_once(model: &Model, mut errors: Vec<Diagnostic>) -> Error {
    errors.sort_by_key(|error| error.span);
    let mut causes: Vec<(LocatedDiagnostic, Vec<String>)> = Vec::new();
    for error in errors {
        let (located, count) = (model.sources.diagnostic(&error, false), causes.len());
        let line = |located: &LocatedDiagnostic| {
            located.place.as_ref().map(|place| (place.file.clone(), place.line))
        };
        match (causes.iter_mut().find(|cause| cause.0.message == error.message), line(&located)) {
            (Some(cause), Some((file, number))) if line(&cause.0) != line(&located) => {
                cause.1.push(if file == model.file {
                    number.to_string()
                } else {
                    format!("{number} of {file}")
                });
            }
            (None, _) if count < NETLOGO_ERRORS => causes.push((located, Vec::new())),
            _ => {}
        }
    }
    let with_lines = |(mut cause, mut lines): (LocatedDiagnostic, Vec<String>)| {
        lines.dedup();
        lines.truncate(NETLOGO_ERRORS);
        cause
            .notes
            .extend((!lines.is_empty()).then(|| format!("the same holds on line {}", lines.join(", "))));
        cause
    };
    Error::new(causes.into_iter().map(with_lines).collect(), None)
}
