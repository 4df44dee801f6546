//! The last of what was typed, printed and reported, for the window's pane.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::diagnostic::{Error, LocatedDiagnostic};
use crate::limits::{TRANSCRIPT_LINE_BYTES, TRANSCRIPT_LINES};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Typed,
    Printed,
    Note,
}

#[derive(Clone)]
pub(crate) enum Entry {
    Line(Kind, Arc<String>),
    Error(Arc<LocatedDiagnostic>),
}

#[derive(Clone, Default)]
pub(crate) struct Transcript {
    pub entries: VecDeque<Entry>,
    /// Grows with every change.
    pub version: u64,
    /// Whether the last line was printed without its newline, as by `type`.
    is_open: bool,
}

/// Ends a line that was too long to keep.
const CUT: &str = " […]";

impl Transcript {
    pub(super) fn add(&mut self, kind: Kind, text: &str) {
        self.version += 1;
        for piece in text.split_inclusive('\n') {
            if !(self.is_open && kind == Kind::Printed) {
                self.push(Entry::Line(kind, Arc::default()));
            }
            self.is_open = kind == Kind::Printed && !piece.ends_with('\n');
            if let Some(Entry::Line(_, line)) = self.entries.back_mut()
                && !line.ends_with(CUT)
            {
                let line = Arc::make_mut(line);
                let piece = piece.trim_end_matches('\n');
                let room = piece.floor_char_boundary(TRANSCRIPT_LINE_BYTES - line.len());
                line.push_str(&piece[..room]);
                if room < piece.len() {
                    line.push_str(CUT);
                }
            }
        }
    }

    pub(super) fn add_error(&mut self, error: &Error) {
        self.version += 1;
        self.is_open = false;
        error.diagnostics().iter().for_each(|each| self.push(Entry::Error(Arc::new(each.clone()))));
    }

    fn push(&mut self, entry: Entry) {
        if self.entries.len() == TRANSCRIPT_LINES {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
    }

    pub(super) fn clear(&mut self) {
        *self = Transcript { version: self.version + 1, ..Transcript::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(transcript: &Transcript) -> Vec<&str> {
        transcript
            .entries
            .iter()
            .map(|entry| if let Entry::Line(_, line) = entry { line.as_str() } else { "" })
            .collect()
    }

    #[test]
    fn typed_pieces_join_until_something_else_is_said() {
        let mut transcript = Transcript::default();
        for (kind, text) in
            [(Kind::Printed, "a"), (Kind::Printed, "b\nc"), (Kind::Note, "d"), (Kind::Printed, "e")]
        {
            transcript.add(kind, text);
        }
        assert_eq!(texts(&transcript), ["ab", "c", "d", "e"]);
    }

    #[test]
    fn endless_output_takes_bounded_room() {
        let mut transcript = Transcript::default();
        (0..=TRANSCRIPT_LINES).for_each(|line| transcript.add(Kind::Printed, &format!("{line}\n")));
        assert_eq!((transcript.entries.len(), texts(&transcript)[0]), (TRANSCRIPT_LINES, "1"));
        (0..TRANSCRIPT_LINE_BYTES).for_each(|_| transcript.add(Kind::Printed, "鳥"));
        let expected = "鳥".repeat(TRANSCRIPT_LINE_BYTES / 3) + CUT;
        assert_eq!(texts(&transcript).last(), Some(&expected.as_str()));
    }
}
