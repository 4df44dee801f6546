//! Program texts, and finding a span's line and column in them.

use super::{Decoded, PieceKind, normal_name, pieces};
use crate::data::{self, Data};
use crate::diagnostic::{Diagnostic, Error, LocatedDiagnostic, Location, Message, Span};
use crate::limits::ERRORS;
use std::sync::Arc;

/// Follows a model's name where a line is that of its translation.
const TRANSLATED: &str = " (translated)";

/// The text of a program, with the name that errors will give for it, and the data that it declares.
#[derive(Clone, Debug)]
pub struct Source(Arc<Contents>);

#[derive(Clone, Debug)]
struct Contents {
    name: String,
    text: String,
    line_starts: Vec<u32>,
    /// By the name that is declared.
    data: Vec<(String, Data)>,
    /// The same for files that could not be read.
    lacks: Vec<(String, Message)>,
    is_migrated: bool,
    lines_before: usize,
    original: Option<Arc<Original>>,
    /// Whether the user sees the translation, so that errors point into it and only mention the original.
    is_translation_shown: bool,
}

/// The code in another language that a text was translated from. Errors name places there.
#[derive(Debug)]
pub struct Original {
    pub sources: SourceMap,
    /// In order, each byte of the text at which a stretch begins, and the place that this comes from, if any.
    pub origins: Vec<(u32, Option<Span>)>,
    /// Where the translation differs, each with its place.
    pub notes: Vec<String>,
}

impl Source {
    /// Takes text with any kind of line break.
    pub fn new(name: &str, text: &str) -> Source {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let text = text.trim_end_matches('\u{1a}').replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        Source(Arc::new(Contents {
            name: name.to_owned(),
            text,
            line_starts,
            data: Vec::new(),
            lacks: Vec::new(),
            is_migrated: false,
            lines_before: 0,
            original: None,
            is_translation_shown: false,
        }))
    }

    /// The same text as a part of its file that begins on a later line.
    pub(crate) fn starting_on(mut self, line: usize) -> Source {
        Arc::make_mut(&mut self.0).lines_before = line.saturating_sub(1);
        self
    }

    pub(crate) fn translated_from(mut self, original: Original) -> Source {
        Arc::make_mut(&mut self.0).original = Some(Arc::new(original));
        self
    }

    /// A translation as a text to edit. Under its new name it is no file, so saving cannot reach the original.
    pub(crate) fn shown(mut self) -> Source {
        if self.original().is_some() && !self.0.is_translation_shown {
            let contents = Arc::make_mut(&mut self.0);
            contents.name += TRANSLATED;
            contents.is_translation_shown = true;
        }
        self
    }

    /// The place in the original that a byte of a translation comes from.
    fn origin_of(&self, byte: u32) -> Option<Location> {
        let Original { sources, origins, .. } = self.original()?;
        Some(sources.place(origins[..origins.partition_point(|origin| origin.0 <= byte)].last()?.1?))
    }

    /// What the text was translated from, if it was and has not been edited since.
    pub(crate) fn original(&self) -> Option<&Original> {
        self.0.original.as_deref()
    }

    /// Gives the declaration `data NAME "…"` in this text the bytes of a file. `file` is the name that errors
    /// give, and its ending tells the format. Loading the program finds any mistakes in it.
    #[must_use]
    pub fn with_data(self, name: &str, file: &str, bytes: &[u8]) -> Source {
        self.holding(&normal_name(name), Data::decode(file, bytes))
    }

    /// Another text under the same name, with those of the data that `keeps` wants.
    pub(crate) fn rewritten(&self, text: &str, keeps: impl Fn(&str, &Data) -> bool) -> Source {
        let mut source = Source::new(self.name(), text);
        let contents = Arc::make_mut(&mut source.0);
        contents.data = self.data().iter().filter(|(name, data)| keeps(name, data)).cloned().collect();
        contents.is_migrated = self.is_migrated() && contents.text == self.text();
        contents.original = self.0.original.clone().filter(|_| contents.text == self.text());
        contents.is_translation_shown = self.0.is_translation_shown;
        source
    }

    /// Whether the text was stored by an older Starling, and has not been edited since its migration. Such a text
    /// must still run, so the mistakes that its types show are only warnings.
    pub(crate) fn is_migrated(&self) -> bool {
        self.0.is_migrated
    }

    pub(crate) fn migrated(mut self, is_migrated: bool) -> Source {
        Arc::make_mut(&mut self.0).is_migrated = is_migrated;
        self
    }

    pub(crate) fn holding(mut self, name: &str, data: Data) -> Source {
        let held = &mut Arc::make_mut(&mut self.0).data;
        match held.iter_mut().find(|held| held.0 == name) {
            Some(held) => held.1 = data,
            None => held.push((name.to_owned(), data)),
        }
        self
    }

    pub(crate) fn lacking(mut self, name: &str, cause: Message) -> Source {
        Arc::make_mut(&mut self.0).lacks.push((name.to_owned(), cause));
        self
    }

    pub(crate) fn data(&self) -> &[(String, Data)] {
        &self.0.data
    }

    /// The file for a declared name, or why there is none.
    pub(crate) fn data_named(&self, name: &str) -> Result<&Data, Message> {
        self.data().iter().find(|held| held.0 == name).map(|held| &held.1).ok_or_else(|| {
            let cause = self.0.lacks.iter().find(|lack| lack.0 == name).map(|lack| lack.1.clone());
            cause.unwrap_or_else(|| Message::new(format!("no file was given for `{name}` with this program")))
        })
    }

    /// The name that errors give.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text, with `\n` for every line break.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The number of the line that holds a byte, from 1, and where that line starts.
    pub(crate) fn line_of(&self, byte: u32) -> (usize, usize) {
        let line = self.0.line_starts.partition_point(|&start| start <= byte);
        (line, self.0.line_starts[line - 1] as usize)
    }
}

impl Data {
    /// Takes the bytes of a file, whose text may be in any encoding that a program's may.
    pub(crate) fn decode(file: &str, bytes: &[u8]) -> Data {
        let text = data::is_text(file, bytes).then(|| Decoded::new(bytes, None).text);
        Data::new(file, text.as_deref().map_or(bytes, str::as_bytes).to_vec())
    }
}

/// Some code on one line, without its comments.
pub fn one_line(code: &str) -> String {
    let (mut line, mut end) = (String::new(), 0);
    for piece in pieces(code).into_iter().filter(|piece| piece.kind != PieceKind::Comment) {
        let gap = if piece.range.start > end && !line.is_empty() { " " } else { "" };
        end = piece.range.end;
        line.extend([gap, &code[piece.range]]);
    }
    line
}

/// Every source that a span may point into.
#[derive(Clone, Debug, Default)]
pub struct SourceMap(imbl::Vector<Source>);

impl SourceMap {
    pub fn add(&mut self, source: Source) -> u32 {
        self.0.push_back(source);
        self.0.len() as u32 - 1
    }

    /// The number that the next source will get.
    pub fn next(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn get(&self, source: u32) -> &Source {
        &self.0[source as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        &self.get(span.source).text()[span.range()]
    }

    pub fn starts_line(&self, span: Span) -> bool {
        let before = &self.get(span.source).text()[..span.start as usize];
        before
            .chars()
            .rev()
            .find(|&each| each == '\n' || !each.is_whitespace())
            .is_none_or(|each| each == '\n')
    }

    /// The code of a span on one line, without its comments, for a message.
    pub fn quoted(&self, span: Span) -> String {
        one_line(self.text(span))
    }

    /// The place for new declarations: after the comment that heads a source, which is the model's description.
    pub fn after_head(&self, source: u32) -> Span {
        let mut lines = self.get(source).text().split_inclusive('\n').peekable();
        let mut start = 0;
        let is_comment = |line: &str| line.trim_start().starts_with([';', '；']);
        for skips in [&is_comment as &dyn Fn(&str) -> bool, &|line| line.trim().is_empty()] {
            while let Some(line) = lines.next_if(|line| skips(line) && line.ends_with('\n')) {
                start += line.len() as u32;
            }
        }
        Span { source, start, end: start }
    }

    /// The text of a comment that follows on the same line, which is empty if there is none.
    pub fn comment_after(&self, span: Span) -> &str {
        let rest =
            self.get(span.source).text()[span.end as usize..].lines().next().unwrap_or_default().trim();
        let comment = rest.trim_start_matches([';', '；']);
        if comment.len() < rest.len() { comment.trim() } else { "" }
    }

    /// The whole lines of a span, with the comment that stands right above them.
    pub fn with_comments(&self, span: Span) -> &str {
        let text = self.get(span.source).text();
        let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
        let mut start = line_start(span.start as usize);
        while start > 0 && text[line_start(start - 1)..start].trim_start().starts_with([';', '；']) {
            start = line_start(start - 1);
        }
        let end = span.end as usize;
        text[start..text[end..].find('\n').map_or(text.len(), |rest| end + rest)].trim_end()
    }

    pub fn place(&self, span: Span) -> Location {
        let source = self.get(span.source);
        let mut file = source.name().to_owned();
        if source.original().is_some() && !source.0.is_translation_shown {
            match source.origin_of(span.start) {
                Some(origin) => return origin,
                None => file += TRANSLATED,
            }
        }
        let (line, start) = source.line_of(span.start);
        let line_text = source.text()[start..].lines().next().unwrap_or_default();
        let marked = span.start as usize - start..(span.end as usize - start).min(line_text.len());
        let column = line_text[..marked.start].chars().count() + 1;
        Location { file, line: source.0.lines_before + line, column, line_text: line_text.to_owned(), marked }
    }

    pub fn diagnostic(&self, error: &Diagnostic, is_warning: bool) -> LocatedDiagnostic {
        let note = |(text, span): &(String, Option<Span>)| match span {
            Some(span) => format!("{text} at {}", self.place(*span)),
            None => text.clone(),
        };
        let source = self.get(error.span.source);
        let origin = source.origin_of(error.span.start).filter(|_| source.0.is_translation_shown);
        LocatedDiagnostic {
            is_warning,
            message: error.message.clone(),
            place: Some(self.place(error.span)),
            notes: error
                .notes
                .iter()
                .map(note)
                .chain(origin.map(|origin| format!("this comes from {origin}")))
                .collect(),
            hint: error.hint.clone(),
        }
    }

    /// One error from at least one error.
    pub fn error(&self, mut errors: Vec<Diagnostic>) -> Error {
        errors.sort_by_key(|error| error.span);
        errors.dedup_by_key(|error| error.span);
        let mut shown: Vec<_> =
            errors.iter().take(ERRORS).map(|error| self.diagnostic(error, false)).collect();
        if errors.len() > ERRORS {
            shown[ERRORS - 1].notes.push("there are more errors after this one".into());
        }
        Error::new(shown, None)
    }
}
