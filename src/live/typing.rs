//! Help with a line that is still being typed: the words that could finish it, and the inputs that are due.

use super::prompt_words::PROMPT_WORDS;
use crate::simulation::Vocabulary;
use crate::syntax::{Piece, PieceKind, ends_inside_bracket, is_unfinished, pieces};

/// Whether Enter should give a person another line. A procedure that ends inside a bracket gets its error instead.
pub(crate) fn goes_on(line: &str) -> bool {
    is_unfinished(line) && !ends_inside_bracket(line)
}

/// What a line that [goes on](goes_on) waits for.
pub(crate) fn awaited(line: &str) -> Option<&'static str> {
    let mut open = Vec::new();
    for piece in pieces(line) {
        match piece.kind {
            PieceKind::Open { .. } => open.push(&line[piece.range]),
            PieceKind::Close { .. } => drop(open.pop()),
            _ => {}
        }
    }
    goes_on(line).then(|| match open.last() {
        Some(&"(") => "a ( is open: close it with )",
        Some(_) => "a [ is open: close it with ]",
        None => "finish the procedure with end",
    })
}

/// The piece that reaches to the end of a line.
fn last_piece(line: &str) -> Option<Piece> {
    pieces(line).pop().filter(|piece| piece.range.end == line.len())
}

/// Where the word at the end of `line` begins, and the words that it could become.
pub(crate) fn completions(line: &str, vocabulary: &Vocabulary) -> (usize, Vec<String>) {
    let Some(Piece { kind: PieceKind::Word, range }) = last_piece(line) else {
        return (line.len(), Vec::new());
    };
    let prefix = &line[range.start..];
    let mut words = vocabulary.completions(prefix);
    if line[..range.start].trim().is_empty() {
        let own = PROMPT_WORDS.iter().map(|word| word.name.to_owned());
        words.extend(own.filter(|name| name.starts_with(&prefix.to_lowercase())));
    }
    words.sort();
    words.dedup();
    (range.start, words)
}

/// The inputs that the innermost unfinished call still lacks, to be shown after the line.
pub(crate) fn hint(line: &str, vocabulary: &Vocabulary) -> Option<String> {
    let of_prompt = || {
        let own = PROMPT_WORDS
            .iter()
            .find(|own| own.name == line.trim() && vocabulary.describe(own.name).is_none())?;
        own.input.map(String::from)
    };
    let lacks =
        vocabulary.call_after(line).map(|call| call.inputs[call.due..].join(" ")).or_else(of_prompt)?;
    match last_piece(line).map(|piece| piece.kind) {
        None => Some(lacks),
        Some(PieceKind::Comment | PieceKind::CutText) => None,
        Some(_) => Some(format!(" {lacks}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hint_names_the_inputs_still_due() {
        for (line, expected) in [
            ("setxy", Some(" x y")),
            ("setxy ", Some("x y")),
            ("setxy 1 + ", Some("x y")),
            ("setxy 1 + 2 ", Some("y")),
            ("setxy random ", Some("limit")),
            ("setxy random random 3 ", Some("y")),
            ("setxy (1 + xcor) ", Some("y")),
            ("setxy 3 -8", None),
            ("repeat 4 [setxy :a ", Some("y")),
            ("repeat 4 [setxy 1 2] ", None),
            ("setxy ; why", None),
            ("setxy \"a ", None),
            ("steps ", Some("N")),
        ] {
            assert_eq!(hint(line, &Vocabulary::default()).as_deref(), expected, "{line}");
        }
    }

    #[test]
    fn a_line_goes_on_until_its_end() {
        assert!(goes_on("to f\nrepeat 2 [fd 1") && goes_on("print [the\nend"));
        let waits =
            ["repeat 4 [fd (1", "repeat 4 [fd (1)", "to f []"].map(|line| &awaited(line).unwrap()[..3]);
        assert_eq!(waits, ["a (", "a [", "fin"]);
        assert!(!goes_on("to f\nrepeat 2 [fd 1\nend") && !goes_on("to f end"));
    }
}
