//! Making a text whose brackets do not pair up fit to be parsed, so that one slip does not hide all its names.
//!
//! The text is cut into stretches by its layout: each procedure is one, and so is each line outside them that
//! begins at the margin. A stretch that is not whole loses its brackets. No byte moves, so spans still hold.

use super::brackets;
use super::pieces::{Piece, PieceKind, pieces};
use crate::diagnostic::Diagnostic;
use std::ops::Range;

pub struct Mended {
    pub text: String,
    /// The stretches that were changed, in order.
    pub damaged: Vec<Range<usize>>,
    /// What was wrong, as loading would tell it.
    pub error: Option<Diagnostic>,
}

pub fn mend(source: u32, text: &str) -> Mended {
    let error = brackets::check(source, text).err().map(|unbalanced| unbalanced.error);
    let mut mended = Mended { text: text.to_owned(), damaged: Vec::new(), error };
    if mended.error.is_none() {
        return mended;
    }
    let pieces = pieces(text);
    let starts = stretch_starts(text, &pieces);
    for (place, &first) in starts.iter().enumerate() {
        let next = starts.get(place + 1).copied().unwrap_or(pieces.len());
        let range = pieces[first].range.start..pieces.get(next).map_or(text.len(), |piece| piece.range.start);
        if brackets::check(source, &text[range.clone()]).is_err() {
            flatten(&mut mended.text, &pieces[first..next], range.end);
            mended.damaged.push(range);
        }
    }
    mended
}

/// The first piece of each stretch.
fn stretch_starts(text: &str, pieces: &[Piece]) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut is_in_procedure = false;
    for (place, piece) in pieces.iter().enumerate() {
        let is_at_margin = text[..piece.range.start].ends_with('\n') && piece.kind == PieceKind::Word;
        let is_title = piece.is_word("to", text) && piece.starts_line(text);
        if place == 0 || is_title || (is_at_margin && !is_in_procedure) {
            starts.push(place);
        }
        is_in_procedure = is_title || (is_in_procedure && !piece.is_word("end", text));
    }
    starts
}

/// A declaration keeps one pair of brackets, since the names in them matter.
fn flatten(text: &mut String, pieces: &[Piece], end: usize) {
    let has_room = end == text.len() || text[..end].ends_with('\n');
    let opener = pieces.iter().position(|piece| piece.kind == PieceKind::Open { is_block: true });
    let kept = opener.filter(|_| has_room && !pieces[0].is_word("to", text));
    for (place, piece) in pieces.iter().enumerate() {
        let is_sound = matches!(piece.kind, PieceKind::Word | PieceKind::Number | PieceKind::Text);
        if Some(place) != kept && (!is_sound || text[piece.range.clone()].contains('\u{1b}')) {
            text.replace_range(piece.range.clone(), &" ".repeat(piece.range.len()));
        }
    }
    match kept {
        Some(_) if end == text.len() => text.push(']'),
        Some(_) => text.replace_range(end - 1..end, "]"),
        None => {}
    }
}

/// Whether a procedure's last line is `end` while a bracket in it is still open. More lines are then unlikely
/// to mend it.
pub fn ends_inside_bracket(text: &str) -> bool {
    let mut pieces = pieces(text);
    pieces.retain(|piece| piece.kind != PieceKind::Comment);
    let is_ended = pieces.last().is_some_and(|last| last.is_word("end", text));
    is_ended
        && pieces.iter().any(|piece| piece.is_word("to", text) && piece.starts_line(text))
        && brackets::check(0, text).is_err()
}
