//! One file as an editor sees it: its problems, the role of each word, and what could be typed next.
//!
//! The language server, the Rules pane and the browser all ask this, so it knows nothing of any of them. Places
//! are bytes of [`Document::text`], and answers are plain data. A broken program gets answers too: its names come
//! from a [mended](crate::syntax::mend) copy, and `scanner.rs` follows calls and locals without a tree.

mod completion;
mod help;
mod layout;
#[cfg(test)]
mod mend_tests;
mod names;
mod scanner;
#[cfg(test)]
mod tests;

pub use completion::Completion;
pub use help::WordHelp;
pub use names::Topic;
pub use scanner::{Call, Role};

use super::Vocabulary;
use crate::diagnostic::{Diagnostic, Edit, Mend, Span};
use crate::limits::ERRORS;
use crate::resolve::{Listing, Overrides, Scope};
use crate::syntax::{self, DefinitionKind, File, Mended, Piece, PieceKind, Source, SourceMap};
use crate::walk::with_room;
use scanner::{Landmarks, Mention, Scanner};
use std::ops::Range;
use std::sync::Arc;

/// The rest of the program that a file is part of. The default is none.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub listing: Listing,
    pub sources: SourceMap,
}

impl Surroundings {
    /// Those of the files that can be parsed.
    pub fn of(files: &[Source]) -> Surroundings {
        let mut all = Surroundings::default();
        for source in files {
            let number = all.sources.add(source.clone());
            if let Ok(file) = with_room(|| syntax::parse(number, source.text())) {
                all.listing.put_file(Arc::new(file), &all.sources);
            }
        }
        all
    }
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub range: Range<usize>,
    pub is_warning: bool,
    pub message: String,
    pub hint: Option<String>,
    pub notes: Vec<String>,
    /// Those that change only this file.
    pub mends: Vec<Mend>,
}

pub struct Document {
    source: Source,
    pieces: Vec<Piece>,
    /// For each piece.
    roles: Vec<Role>,
    mentions: Vec<Mention>,
    landmarks: Landmarks,
    problems: Vec<Problem>,
    vocabulary: Vocabulary,
    file: Arc<File>,
    /// Whether it parses as it stands.
    is_whole: bool,
    /// As they were given, and with this file among them.
    surroundings: Surroundings,
    program: Surroundings,
}

impl Document {
    /// `with_data` reads the files of its `data` declarations, and is called only if the source lacks one.
    pub fn new(source: Source, surroundings: Surroundings, with_data: &dyn Fn(Source) -> Source) -> Document {
        with_room(|| Document::analyse(source, surroundings, with_data))
    }

    /// The same file with another text. Data that are still declared are not read again.
    pub fn revised(&self, text: &str, with_data: &dyn Fn(Source) -> Source) -> Document {
        Document::new(self.source.rewritten(text, |_, _| true), self.surroundings.clone(), with_data)
    }

    fn analyse(source: Source, surroundings: Surroundings, with_data: &dyn Fn(Source) -> Source) -> Document {
        let mut program = surroundings.clone();
        let number = program.sources.next();
        let Mended { text: mended, mut damaged, error } = syntax::mend(number, source.text());
        let (file, mut errors) = syntax::parse_leniently(number, &mended);
        let source = with_declared_data(source, &file, with_data);
        let file = Arc::new(file);

        let is_whole = error.is_none() && errors.is_empty();
        let read = if is_whole { source.clone() } else { source.rewritten(&mended, |_, _| true) };
        program.sources.add(read);
        program.listing.put_file(file.clone(), &program.sources);
        let mut warnings = Vec::new();
        let scope = match super::compile(&mut program.listing, &program.sources, None, Overrides::default()) {
            Ok(compiled) => {
                warnings = if is_whole { compiled.review(&program.sources).warnings } else { Vec::new() };
                compiled.scope
            }
            Err(found) => {
                errors.extend(found);
                Arc::new(Scope::declared_in(&program.listing, &program.sources))
            }
        };
        let landmarks = Landmarks::of(&file, &damaged);
        if !is_whole {
            // Data are not read for a text that does not parse.
            let data =
                file.definitions.iter().filter(|each| matches!(each.kind, DefinitionKind::Data { .. }));
            damaged.extend(data.map(|definition| definition.span.range()));
        }
        // What mending has done to a stretch is no mistake of the author's.
        let is_damaged = |span: Span| damaged.iter().any(|range| range.contains(&(span.start as usize)));
        errors.retain(|each| each.span.source != number || !is_damaged(each.span));
        errors.extend(error);
        warnings.retain(|warning| warning.span.source == number);

        let mut written = surroundings.sources.clone();
        written.add(source.clone());
        let problems = problems(errors, warnings, number, &written);
        let pieces = syntax::pieces(source.text());
        let mut scanner = Scanner::new(source.text(), &scope, &landmarks);
        let roles = pieces.iter().map(|piece| scanner.take(piece)).collect();
        let mentions = scanner.mentions;
        let vocabulary = Vocabulary(scope);
        Document {
            source,
            pieces,
            roles,
            mentions,
            landmarks,
            problems,
            vocabulary,
            file,
            is_whole,
            surroundings,
            program,
        }
    }

    /// With its data.
    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// Errors and warnings, in the order of the text. Only a sound program has warnings.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn is_sound(&self) -> bool {
        self.problems.iter().all(|problem| problem.is_warning)
    }

    /// Every piece of the text but its spaces, in order. None runs over a line's end.
    pub fn colors(&self) -> impl Iterator<Item = (Range<usize>, Role)> {
        self.pieces.iter().map(|piece| piece.range.clone()).zip(self.roles.iter().copied())
    }

    /// The innermost call that still lacks an input, for a cursor at this place.
    pub fn call_at(&self, at: usize) -> Option<Call> {
        // A value that is still being typed has not been handed over.
        let typed = self.pieces.iter().find(|piece| piece.range.start < at && at <= piece.range.end);
        let typed =
            typed.filter(|piece| !matches!(piece.kind, PieceKind::Open { .. } | PieceKind::Close { .. }));
        match typed {
            Some(Piece { kind: PieceKind::Comment, .. }) => None,
            Some(piece) => self.read_up_to(piece.range.start).call_for(piece),
            None => self.read_up_to(at).call(),
        }
    }

    /// The state after all pieces that end by this place.
    fn read_up_to(&self, at: usize) -> Scanner<'_> {
        let mut scanner = Scanner::new(self.text(), &self.vocabulary.0, &self.landmarks);
        for piece in self.pieces.iter().take_while(|piece| piece.range.end <= at) {
            scanner.take(piece);
        }
        scanner
    }

    /// The number of the word that a cursor is in, or at either end of.
    fn word_at(&self, at: usize) -> Option<usize> {
        let touches = |piece: &Piece| piece.range.start <= at && at <= piece.range.end;
        self.pieces.iter().position(|piece| piece.kind == PieceKind::Word && touches(piece))
    }
}

impl Vocabulary {
    /// The innermost call that a typed line leaves without an input.
    pub fn call_after(&self, line: &str) -> Option<Call> {
        let landmarks = Landmarks::default();
        let mut scanner = Scanner::new(line, &self.0, &landmarks);
        for piece in syntax::pieces(line) {
            scanner.take(&piece);
        }
        scanner.call()
    }

    /// As [`Document::colors`], for a typed line.
    pub fn colors(&self, line: &str) -> Vec<(Range<usize>, Role)> {
        let landmarks = Landmarks::default();
        let mut scanner = Scanner::new(line, &self.0, &landmarks);
        syntax::pieces(line).iter().map(|piece| (piece.range.clone(), scanner.take(piece))).collect()
    }
}

fn with_declared_data(source: Source, file: &File, with_data: &dyn Fn(Source) -> Source) -> Source {
    let declared = file.definitions.iter().filter_map(|definition| match &definition.kind {
        DefinitionKind::Data { file, .. } => Some((definition.name.as_str(), file.as_str())),
        _ => None,
    });
    let declared: Vec<_> = declared.collect();
    let source = source.rewritten(source.text(), |name, data| declared.contains(&(name, data.file())));
    if source.data().len() < declared.len() { with_data(source) } else { source }
}

/// An error in another file of the program is put at the start of this one, which is the source `own`.
fn problems(
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    own: u32,
    sources: &SourceMap,
) -> Vec<Problem> {
    let mut found: Vec<_> = errors.iter().map(|error| (error, false)).collect();
    found.extend(warnings.iter().map(|warning| (warning, true)));
    found.sort_by_key(|(each, _)| each.span);
    found.dedup_by_key(|(each, _)| each.span);
    let length = sources.get(own).text().len();
    let note = |(text, span): &(String, Option<Span>)| match span {
        Some(span) if span.source == own => {
            format!("{text} on line {}", sources.get(own).line_of(span.start).0)
        }
        Some(span) => format!("{text} at {}", sources.place(*span)),
        None => text.clone(),
    };
    let fits = |edit: &Edit| edit.span.source == own && edit.span.end as usize <= length;
    let problem = |(each, is_warning): (&Diagnostic, bool)| {
        let (range, message) = if each.span.source == own {
            (each.span.start as usize..length.min(each.span.end as usize), each.message.clone())
        } else {
            (0..0, format!("{}: {}", sources.place(each.span), each.message))
        };
        Problem {
            range,
            is_warning,
            message,
            hint: each.hint.clone(),
            notes: each.notes.iter().map(note).collect(),
            mends: each.mends.iter().filter(|mend| mend.edits.iter().all(fits)).cloned().collect(),
        }
    };
    found.into_iter().take(ERRORS).map(problem).collect()
}
