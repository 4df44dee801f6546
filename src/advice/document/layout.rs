//! Indentation, and which bracket belongs to which.

use super::{Document, Role};
use crate::syntax::PieceKind;
use std::ops::Range;

const INDENT: usize = 2;

impl Document {
    /// The blanks at the start of the line that holds a place.
    fn margin(&self, at: usize) -> Range<usize> {
        let (_, start) = self.source.line_of(at as u32);
        let rest = &self.text()[start..];
        start..start + rest.len() - rest.trim_start_matches([' ', '\t', '\u{3000}']).len()
    }

    /// The margin of the line that holds a place, and what it should be. That follows the line on which its
    /// bracket or its call began, so it keeps to whatever the author has done there.
    pub fn indentation(&self, at: usize) -> (Range<usize>, String) {
        let margin = self.margin(at);
        let like = |at: usize, more: usize| self.text()[self.margin(at)].to_owned() + &" ".repeat(more);
        let scanner = self.read_up_to(margin.start);
        let first = self.pieces.iter().zip(&self.roles).find(|(piece, _)| piece.range.start == margin.end);
        let wanted = match (first, scanner.opener()) {
            (Some((piece, Role::Keyword)), _) if piece.is_word("to", self.text()) => String::new(),
            (Some((piece, Role::Keyword)), _) if piece.is_word("end", self.text()) => {
                scanner.title().map_or(String::new(), |title| like(title, 0))
            }
            (Some((piece, _)), Some(opener)) if matches!(piece.kind, PieceKind::Close { .. }) => {
                like(opener, 0)
            }
            (_, opener) => {
                scanner.call().map(|call| call.start).or(opener).map_or(String::new(), |at| like(at, INDENT))
            }
        };
        (margin, wanted)
    }

    /// The bracket before a cursor, or else the one after it, and its partner.
    pub fn brackets_at(&self, at: usize) -> Option<[Range<usize>; 2]> {
        let mut open = Vec::new();
        let mut pairs = Vec::new();
        for piece in &self.pieces {
            match piece.kind {
                PieceKind::Open { is_block } => open.push((is_block, piece.range.clone())),
                PieceKind::Close { is_block } => {
                    let opener = open.pop_if(|opener| opener.0 == is_block);
                    pairs.extend(opener.map(|(_, opener)| [opener, piece.range.clone()]));
                }
                _ => {}
            }
        }
        let before = pairs.iter().find(|pair| pair.iter().any(|bracket| bracket.end == at));
        before.or_else(|| pairs.iter().find(|pair| pair.iter().any(|bracket| bracket.start == at))).cloned()
    }
}
