//! The last of what was typed, printed and reported, for the window's pane.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::limits::{TRANSCRIPT_LINE_BYTES, TRANSCRIPT_LINES};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Typed,
    Printed,
    Note,
    Error,
}

#[derive(Clone, Default)]
pub(crate) struct Transcript {
    pub lines: VecDeque<(Kind, Arc<String>)>,
    /// Grows with every change.
    pub version: u64,
    /// Whether the last line was printed without its newline, as by `type`.
    is_open: bool,
}

impl Transcript {
    pub(super) fn add(&mut self, kind: Kind, text: &str) {
        self.version += 1;
        for piece in text.split_inclusive('\n') {
            if !(self.is_open && kind == Kind::Printed) {
                if self.lines.len() == TRANSCRIPT_LINES {
                    self.lines.pop_front();
                }
                self.lines.push_back((kind, Arc::default()));
            }
            self.is_open = kind == Kind::Printed && !piece.ends_with('\n');
            let Some((_, line)) = self.lines.back_mut().filter(|(_, line)| !line.ends_with(CUT)) else {
                continue;
            };
            let (line, piece) = (Arc::make_mut(line), piece.trim_end_matches('\n'));
            let room = piece.floor_char_boundary(TRANSCRIPT_LINE_BYTES - line.len());
            line.push_str(&piece[..room]);
            if room < piece.len() {
                line.push_str(CUT);
            }
        }
    }

    pub(super) fn clear(&mut self) {
        *self = Transcript { version: self.version + 1, ..Transcript::default() };
    }
}

const CUT: &str = " […]";

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(transcript: &Transcript) -> Vec<&str> {
        transcript.lines.iter().map(|(_, line)| line.as_str()).collect()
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
        assert_eq!((transcript.lines.len(), texts(&transcript)[0]), (TRANSCRIPT_LINES, "1"));
        (0..TRANSCRIPT_LINE_BYTES).for_each(|_| transcript.add(Kind::Printed, "鳥"));
        let expected = "鳥".repeat(TRANSCRIPT_LINE_BYTES / 3) + CUT;
        assert_eq!(texts(&transcript).last(), Some(&expected.as_str()));
    }
}
