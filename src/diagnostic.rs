//! Errors and warnings as plain data.
//!
//! A [`Message`] is a cause with no place. The part that knows the place makes it a [`Diagnostic`], and the
//! source map makes that a [`LocatedDiagnostic`], which holds all that is needed to show it.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::{fmt, ops::Range};

/// A stretch of one source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A cause, and perhaps a way out. Boxed, so that results on hot paths stay small.
#[derive(Clone, Debug)]
pub struct Message(Box<(String, Option<String>)>);

impl Message {
    #[cold]
    pub fn new(message: impl Into<String>) -> Message {
        Message(Box::new((message.into(), None)))
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Message {
        self.0.1 = Some(hint.into());
        self
    }

    pub fn without_hint(mut self) -> Message {
        self.0.1 = None;
        self
    }

    /// Puts a place that is not in the program before the cause.
    pub fn after(mut self, place: &str) -> Message {
        self.0.0.insert_str(0, place);
        self
    }

    #[cold]
    pub fn at(self, span: Span) -> Diagnostic {
        let (message, hint) = *self.0;
        Diagnostic { span, message, hint, notes: Vec::new(), mends: Vec::new(), undeclared: None }
    }
}

/// A message at a place in the program.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
    /// Each is shown with its place after it, if it has one.
    pub notes: Vec<(String, Option<Span>)>,
    /// The ways to put it right, of which the user chooses one.
    pub mends: Vec<Mend>,
    /// The name of a variable, if the only likely cause is that nothing declares it.
    pub undeclared: Option<String>,
}

/// A change to the text that an editor can make at a click.
#[derive(Clone, Debug)]
pub struct Mend {
    pub title: String,
    /// They do not overlap. Two at one place are made in the order given.
    pub edits: Vec<Edit>,
}

/// New text in place of a span, which is empty for an insertion.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into() }
    }

    pub fn before(span: Span, text: impl Into<String>) -> Edit {
        Edit::replace(Span { end: span.start, ..span }, text)
    }

    pub fn after(span: Span, text: impl Into<String>) -> Edit {
        Edit::replace(Span { start: span.end, ..span }, text)
    }

    pub fn around(span: Span, opening: &str, closing: &str) -> [Edit; 2] {
        [Edit::before(span, opening), Edit::after(span, closing)]
    }

    /// Makes edits, which are in the order of their places, in a text that begins at the byte `start`.
    pub fn apply_all(edits: &[Edit], text: &str, start: u32) -> String {
        let (mut edited, mut copied) = (String::new(), 0);
        for Edit { span, text: new } in edits {
            edited.extend([&text[copied..(span.start - start) as usize], new]);
            copied = (span.end - start) as usize;
        }
        edited + &text[copied..]
    }
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Diagnostic {
        Message::new(message).at(span)
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hint = Some(hint.into());
        self
    }

    pub fn mend(mut self, title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Diagnostic {
        let mut edits: Vec<Edit> = edits.into_iter().collect();
        edits.sort_by_key(|edit| edit.span);
        self.mends.push(Mend { title: title.into(), edits });
        self
    }

    pub fn note(mut self, text: impl Into<String>, span: Span) -> Diagnostic {
        self.notes.push((text.into(), Some(span)));
        self
    }
}

/// A span with its source looked up.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub line_text: String,
    /// The bytes of `line_text` to mark.
    pub marked: Range<usize>,
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Debug, Default)]
pub struct LocatedDiagnostic {
    pub is_warning: bool,
    pub message: String,
    pub place: Option<Location>,
    pub notes: Vec<String>,
    pub hint: Option<String>,
}

impl LocatedDiagnostic {
    pub fn render(&self, color: bool) -> String {
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        let title = level.primary_title(&self.message);
        let notes = self.notes.iter().map(|note| (Level::NOTE, note));
        let remarks = notes.chain(self.hint.iter().map(|hint| (Level::HELP.with_name("hint"), hint)));
        let Some(place) = &self.place else {
            // In one group they would get the margin of a source line that is not there.
            let titles = [title].into_iter().chain(remarks.map(|(level, text)| level.secondary_title(text)));
            let lines: Vec<_> = titles.map(|title| renderer.render(&[Group::with_title(title)])).collect();
            return lines.join("\n");
        };
        let mark = AnnotationKind::Primary.span(place.marked.clone());
        let snippet = Snippet::source(&place.line_text).line_start(place.line).path(&place.file);
        let group = Group::with_title(title).element(snippet.annotation(mark));
        renderer.render(&[group.elements(remarks.map(|(level, text)| level.message(text)))])
    }
}

/// What went wrong in loading or running a program. It displays as a full report, with source lines.
#[derive(Clone)]
pub struct Error {
    /// Never empty.
    diagnostics: Vec<LocatedDiagnostic>,
    turtle: Option<f64>,
    halt: bool,
}

impl Error {
    pub(crate) fn new(diagnostics: Vec<LocatedDiagnostic>, turtle: Option<f64>) -> Error {
        Error { diagnostics, turtle, halt: false }
    }

    pub(crate) fn plain(message: impl Into<String>) -> Error {
        Error::new(vec![LocatedDiagnostic { message: message.into(), ..LocatedDiagnostic::default() }], None)
    }

    pub(crate) fn halted() -> Error {
        Error { halt: true, ..Error::plain("the program was stopped") }
    }

    pub(crate) fn halted_at(place: LocatedDiagnostic) -> Error {
        Error { halt: true, ..Error::new(vec![place], None) }
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Error {
        self.diagnostics[0].hint = Some(hint.into());
        self
    }

    /// Whether the code was stopped through a [`Halt`](crate::Halt), with no mistake of its own.
    pub fn is_halt(&self) -> bool {
        self.halt
    }

    /// The first cause on one line, as `file:line:column: message`.
    pub fn summary(&self) -> String {
        match &self.diagnostics[0] {
            LocatedDiagnostic { place: Some(place), message, .. } => format!("{place}: {message}"),
            LocatedDiagnostic { message, .. } => message.clone(),
        }
    }

    pub(crate) fn render(&self, color: bool) -> String {
        self.diagnostics.iter().map(|each| each.render(color)).collect::<Vec<_>>().join("\n\n")
    }

    pub(crate) fn diagnostics(&self) -> &[LocatedDiagnostic] {
        &self.diagnostics
    }

    /// The who number of the turtle that failed.
    pub(crate) fn turtle(&self) -> Option<f64> {
        self.turtle
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Error {
        let (message, hint) = *message.0;
        Error::new(vec![LocatedDiagnostic { message, hint, ..LocatedDiagnostic::default() }], None)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(false))
    }
}

// An error returned from `main` is shown through `Debug`, and should read as well there.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "\n{self}")
    }
}

impl std::error::Error for Error {}
