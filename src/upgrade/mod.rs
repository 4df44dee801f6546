//! Rewrites a program of language 1, that of Starling 0.1, so that it keeps its run.
//!
//! `starling upgrade` does this to files. Saved runs, sweep folders and the page's models do it in memory when an
//! older one is opened. This is the only module that knows the older language. It only ever inserts text, and adds
//! lines only at the end, so that no line changes its number.

mod insertions;
mod loops;
mod names;
mod starts;

pub use insertions::{Insertion, Insertions};

use crate::diagnostic::{Edit, Error, Span};
use crate::resolve::{Compiled, Findings, Listing, Overrides, Part};
use crate::syntax::{self, DefinitionKind, Source, SourceMap};
use crate::turns::Turns;
use crate::walk::with_room;
use insertions::Change;
use std::sync::Arc;

/// The version of today's language, which all that stores a program records.
pub const LANGUAGE: u32 = 2;

/// Refuses what a later Starling has stored.
pub fn check_language(name: &str, language: u32) -> Result<(), Error> {
    if language <= LANGUAGE {
        return Ok(());
    }
    let message = format!(
        "{name} is written in version {language} of the language, and this Starling reads up to {LANGUAGE}"
    );
    Err(Error::plain(message).with_hint("open it with a newer Starling"))
}

/// Rewrites the sources of a program for Starling 0.1 as `starling upgrade` rewrites its files, so that they give
/// their old run. The mistakes that types show in the result are only warnings, as they are in an older saved run.
pub fn upgrade(sources: &[Source]) -> Vec<Source> {
    let mut files: Vec<File> = sources.iter().cloned().map(File::old).collect();
    upgrade_files(&mut files, false);
    files.into_iter().map(|file| file.source).collect()
}

/// A file of a program, or a line that was typed.
#[derive(Clone)]
pub struct File {
    pub source: Source,
    pub is_typed: bool,
    /// Of two files, the one with the lower number was read first. With equal numbers that is the earlier one.
    pub read_after: u32,
    /// Whether it is to be rewritten. The others only lend their names.
    pub is_old: bool,
}

impl File {
    pub fn old(source: Source) -> File {
        File { source, is_typed: false, read_after: u32::MAX, is_old: true }
    }
}

/// The files of a program, parsed in spite of any mistakes.
struct Program {
    sources: SourceMap,
    listing: Listing,
    /// The sources that do not parse as they stand.
    broken: Vec<u32>,
}

impl Program {
    fn read(files: &[File]) -> Program {
        let mut by_age: Vec<_> = files.iter().enumerate().collect();
        by_age.sort_by_key(|(_, file)| file.read_after);
        let (mut sources, mut broken, mut parts) = (SourceMap::default(), Vec::new(), Vec::new());
        for (place, file) in by_age {
            let mended = syntax::mend(sources.next(), file.source.text());
            let number = sources.add(file.source.rewritten(&mended.text, |_, _| true));
            let (parsed, errors) = syntax::parse_leniently(number, &mended.text);
            broken.extend((mended.error.is_some() || !errors.is_empty()).then_some(number));
            parts.push((place, Part { file: Arc::new(parsed), is_typed: file.is_typed }));
        }
        parts.sort_by_key(|(place, _)| *place);
        let listing =
            Listing { parts: parts.into_iter().map(|(_, part)| part).collect(), ..Listing::default() };
        Program { sources, listing, broken }
    }

    /// Resolves the first so many files.
    fn resolved(&self, count: usize) -> (Compiled, Findings) {
        let mut listing = Listing { parts: self.listing.parts[..count].to_vec(), ..Listing::default() };
        Compiled::in_spite_of_errors(&mut listing, &self.sources, None, Overrides::default())
    }

    /// Adds whole lines at the end of a file. In one that does not parse, its end may lie inside a bracket.
    fn appending(&self, source: u32, lines: &str) -> Edit {
        let text = self.sources.get(source).text();
        if self.broken.contains(&source) {
            return Edit::before(self.sources.after_head(source), lines);
        }
        let end = Span { source, start: 0, end: text.len() as u32 };
        Edit::after(
            end,
            if text.is_empty() || text.ends_with('\n') {
                lines.into()
            } else {
                format!("\n{}", lines.trim_end())
            },
        )
    }

    /// A definition that a later file replaces is not read with the whole program, so it is read with the files up to its own.
    fn parentheses_in_replaced(&self) -> Vec<[Edit; 2]> {
        let in_force: Vec<Span> =
            self.listing.current(&mut Vec::new()).iter().map(|each| each.definition.span).collect();
        let mut found = Vec::new();
        for (place, Part { file, .. }) in
            self.listing.parts.iter().enumerate().filter(|(_, part)| !part.is_typed)
        {
            let replaced: Vec<Span> = file
                .definitions
                .iter()
                .map(|each| each.span)
                .filter(|span| !in_force.contains(span))
                .collect();
            if !replaced.is_empty() {
                let is_replaced = |[open, _]: &[Edit; 2]| {
                    open.span.source == file.source
                        && replaced.iter().any(|span| span.range().contains(&(open.span.start as usize)))
                };
                found.extend(self.resolved(place + 1).1.parentheses.into_iter().filter(is_replaced));
            }
        }
        found
    }

    /// The changes that need the resolved program. `home` is the source that gets the new lines.
    fn changes(&self, home: u32, may_go_one_by_one: bool) -> Vec<Change> {
        let (compiled, findings) = self.resolved(self.listing.parts.len());
        let mut parentheses = [findings.parentheses, self.parentheses_in_replaced()].concat();
        parentheses.sort_by_key(|[open, _]| open.span);
        parentheses.dedup();
        let enclosed = |[open, close]: [Edit; 2]| {
            let input = crate::value::Value::from(self.sources.quoted(open.span.to(close.span)).as_str())
                .shortened(60);
            Change {
                reason: format!("put `{input}` in parentheses, as it was read before"),
                edits: vec![open, close],
            }
        };
        let mut changes: Vec<Change> = parentheses.into_iter().map(enclosed).collect();
        if may_go_one_by_one || compiled.scope.turns == Some(Turns::OneByOne) {
            changes.extend(loops::changes(&compiled, &self.sources));
        }
        changes.extend(starts::change(&compiled, |lines| self.appending(home, lines)));
        let mut definitions = self.listing.parts.iter().flat_map(|part| &part.file.definitions);
        if !definitions.any(|each| matches!(each.kind, DefinitionKind::Turns(_))) {
            let reason = "added `turns by-who`, which was the default".into();
            changes.push(Change { reason, edits: vec![self.appending(home, "turns by-who\n")] });
        }
        changes
    }
}

/// Rewrites the old files of a program, and gives what it has inserted in each file. `may_go_one_by_one` tells
/// that a stored run puts that order in place of the declared one.
pub fn upgrade_files(files: &mut [File], may_go_one_by_one: bool) -> Vec<Insertions> {
    let mut inserted = vec![Insertions::default(); files.len()];
    let Some(home) =
        (0..files.len()).filter(|&place| files[place].is_old).min_by_key(|&place| files[place].is_typed)
    else {
        return inserted;
    };
    // What each word means must be settled before the program can be resolved.
    for is_resolved in [false, true] {
        with_room(|| {
            let program = Program::read(files);
            let number = |place: usize| program.listing.parts[place].file.source;
            let changes = if is_resolved {
                program.changes(number(home), may_go_one_by_one)
            } else {
                names::changes(&program.listing, &program.sources)
            };
            for (place, file) in files.iter_mut().enumerate().filter(|(_, file)| file.is_old) {
                let insertions = Insertions::of(&changes, number(place), file.source.text());
                file.source = file
                    .source
                    .rewritten(&insertions.applied(file.source.text()), |_, _| true)
                    .migrated(true);
                inserted[place].follow_with(insertions);
            }
        });
    }
    inserted
}

/// Rewrites expressions that are worked out in a program which has been upgraded, such as a sweep's measures.
pub fn upgrade_expressions<'a>(files: &[File], codes: impl IntoIterator<Item = &'a mut String>) {
    with_room(|| {
        let program = Program::read(files);
        let (compiled, _) = program.resolved(files.len());
        for code in codes {
            let (source, mut sources) = (Source::new("", code), program.sources.clone());
            let number = sources.add(source.clone());
            let Ok(file) = syntax::parse(number, source.text()) else { continue };
            let (_, findings) =
                compiled.outside_probe(&file.commands, Span { source: number, start: 0, end: 0 }, &sources);
            let mut edits = findings.parentheses.concat();
            edits.sort_by_key(|edit| edit.span);
            if !edits.is_empty() {
                *code = Edit::apply_all(&edits, source.text(), 0);
            }
        }
    })
}
