//! A file that the editor has open. The protocol counts a line's characters in UTF-16, and we count bytes.

use lsp_types::{Position, Range, Uri};

use super::uri::{path_of, well_formed};
use crate::advice::Document;
use crate::app::files::with_data;
use crate::syntax::Source;

pub(super) struct OpenFile {
    pub uri: Uri,
    pub document: Document,
}

/// A source drops or breaks its line at these, and the protocol does not.
fn with_the_editors_lines(text: &str) -> String {
    text.replace(['\u{feff}', '\u{85}', '\u{2028}', '\u{2029}'], " ")
}

impl OpenFile {
    pub fn new(uri: &str, text: &str) -> OpenFile {
        let source = Source::new(&path_of(uri), &with_the_editors_lines(text));
        OpenFile { uri: well_formed(uri), document: Document::new(source, Default::default(), &with_data) }
    }

    pub fn change(&mut self, text: &str) {
        self.document = self.document.revised(&with_the_editors_lines(text), &with_data);
    }

    pub fn read_data_again(&mut self) {
        let source = Source::new(self.document.source().name(), self.document.text());
        self.document = Document::new(source, Default::default(), &with_data);
    }

    /// A place beyond the end of its line, or of the text, is that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let text = self.document.text();
        let start: usize = text.split_inclusive('\n').take(line as usize).map(str::len).sum();
        let mut units = 0;
        let before = text[start..].chars().take_while(|&each| {
            units += each.len_utf16();
            each != '\n' && units <= character as usize
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }

    pub fn position(&self, at: usize) -> Position {
        let (line, start) = self.document.source().line_of(at as u32);
        Position::new(line as u32 - 1, self.document.text()[start..at].encode_utf16().count() as u32)
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }
}

#[test]
fn places_are_counted_in_utf_16() {
    let file = OpenFile::new("file:///a%20b.logo", "\u{feff}ca\r\nprint \"鳥🐦\" oops");
    assert!(file.document.source().name().ends_with("a b.logo"));
    assert_eq!(file.diagnostics()[0].range, Range::new(Position::new(1, 12), Position::new(1, 16)));
    let text = file.document.text();
    assert_eq!(&text[file.offset(Position::new(1, 12))..], "oops");
    assert_eq!([(0, 99), (9, 0)].map(|(line, at)| file.offset(Position::new(line, at))), [3, text.len()]);
}

#[test]
#[cfg(unix)]
fn a_file_that_is_not_saved_yet_finds_its_data() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t.csv"), "name\nann\n").unwrap();
    let uri = format!("file://{}/new.logo", folder.path().display());
    assert_eq!(OpenFile::new(&uri, "data t \"t.csv\"").diagnostics(), []);
}
