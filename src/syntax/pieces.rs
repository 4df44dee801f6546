//! Any text as a flat row of pieces, for what must make sense of it while it is being typed.

use super::grammar::{Grammar, Rule};
use pest::Parser;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PieceKind {
    Word,
    Number,
    Text,
    /// A string that its line ends before its quote does.
    CutText,
    Comment,
    Open {
        is_block: bool,
    },
    Close {
        is_block: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub kind: PieceKind,
    /// In bytes.
    pub range: Range<usize>,
}

/// All but the spaces.
pub fn pieces(text: &str) -> Vec<Piece> {
    let pairs = Grammar::parse(Rule::pieces, text).expect("every text is a row of pieces");
    let pieces = pairs.flat_map(|all| all.into_inner()).filter_map(|pair| {
        let kind = match pair.as_rule() {
            Rule::word => PieceKind::Word,
            Rule::number => PieceKind::Number,
            Rule::string => PieceKind::Text,
            Rule::cut_string => PieceKind::CutText,
            Rule::comment => PieceKind::Comment,
            rule @ (Rule::open_block | Rule::open_group) => {
                PieceKind::Open { is_block: rule == Rule::open_block }
            }
            rule @ (Rule::close_block | Rule::close_group) => {
                PieceKind::Close { is_block: rule == Rule::close_block }
            }
            _ => return None,
        };
        Some(Piece { kind, range: pair.as_span().start()..pair.as_span().end() })
    });
    pieces.collect()
}

impl Piece {
    pub fn is_word(&self, word: &str, text: &str) -> bool {
        self.kind == PieceKind::Word && text[self.range.clone()].eq_ignore_ascii_case(word)
    }

    pub fn starts_line(&self, text: &str) -> bool {
        let before =
            text[..self.range.start].trim_end_matches(|each: char| each != '\n' && each.is_whitespace());
        before.is_empty() || before.ends_with('\n')
    }
}
