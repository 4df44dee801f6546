//! Help with a line that is still being typed, and so cannot be parsed: its pieces, the words that could
//! finish it, and the inputs that are due.

use super::prompt_words::PROMPT_WORDS;
use crate::simulation::Vocabulary;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Piece {
    Space,
    Comment,
    Text,
    Number,
    Local,
    Open,
    Close,
    Operator,
    Word,
}

const OPERATORS: [&str; 17] =
    ["+", "-", "*", "/", "^", "=", "!=", "not=", "<", ">", "<=", ">=", "mod", "div", "and", "or", "xor"];

fn ends_word(character: char) -> bool {
    character.is_whitespace() || "[]();\"".contains(character)
}

/// Cuts a line into pieces that add up to it.
pub(crate) fn pieces(mut rest: &str) -> impl Iterator<Item = (Piece, &str)> {
    std::iter::from_fn(move || {
        let (piece, length) = match rest.chars().next()? {
            ';' => (Piece::Comment, rest.find('\n').unwrap_or(rest.len())),
            '"' => (Piece::Text, rest[1..].find('"').map_or(rest.len(), |end| end + 2)),
            '[' | '(' => (Piece::Open, 1),
            ']' | ')' => (Piece::Close, 1),
            first if first.is_whitespace() => (Piece::Space, rest.len() - rest.trim_start().len()),
            first => {
                let word = &rest[..rest.find(ends_word).unwrap_or(rest.len())];
                let piece = match first {
                    ':' => Piece::Local,
                    _ if OPERATORS.iter().any(|operator| operator.eq_ignore_ascii_case(word)) => {
                        Piece::Operator
                    }
                    _ if word.parse().is_ok_and(f64::is_finite) => Piece::Number,
                    _ => Piece::Word,
                };
                (piece, word.len())
            }
        };
        let text;
        (text, rest) = rest.split_at(length);
        Some((piece, text))
    })
}

/// Where the word at the end of `line` begins, and the words that it could become.
pub(crate) fn completions(line: &str, vocabulary: &Vocabulary) -> (usize, Vec<String>) {
    let Some((Piece::Word | Piece::Operator, prefix)) = pieces(line).last() else {
        return (line.len(), Vec::new());
    };
    let start = line.len() - prefix.len();
    let mut words = vocabulary.completions(prefix);
    if line[..start].trim().is_empty() {
        let own = PROMPT_WORDS.iter().map(|word| word.name.to_owned());
        words.extend(own.filter(|name| name.starts_with(&prefix.to_lowercase())));
    }
    words.sort();
    words.dedup();
    (start, words)
}

/// The inputs that the innermost unfinished call still lacks, to be shown after the line.
pub(crate) fn hint(line: &str, vocabulary: &Vocabulary) -> Option<String> {
    hint_with(line, |word| {
        let of_prompt = || {
            let own = PROMPT_WORDS.iter().find(|own| own.name == word && line.trim() == word)?;
            Some(own.input.iter().map(|&input| input.to_owned()).collect())
        };
        vocabulary.describe(word).map(|help| help.inputs).or_else(of_prompt).unwrap_or_default()
    })
}

fn hint_with(line: &str, inputs_of: impl Fn(&str) -> Vec<String>) -> Option<String> {
    // For each open bracket, its unfinished calls; for each call, the inputs that it lacks.
    let mut brackets: Vec<Vec<Vec<String>>> = vec![Vec::new()];
    // A value is handed over only when it is clear that no operator takes it first.
    let mut has_value = false;
    let hand_over = |calls: &mut Vec<Vec<String>>| {
        while calls.pop_if(|lacks| lacks.len() == 1).is_some() {}
        if let Some(lacks) = calls.last_mut() {
            lacks.remove(0);
        }
    };
    for (piece, text) in pieces(line).filter(|(piece, _)| !matches!(piece, Piece::Space | Piece::Comment)) {
        if std::mem::take(&mut has_value) && piece != Piece::Operator {
            hand_over(brackets.last_mut()?);
        }
        match piece {
            Piece::Operator => {}
            Piece::Open => brackets.push(Vec::new()),
            Piece::Close => has_value = brackets.pop().is_some(),
            Piece::Word => match inputs_of(text) {
                inputs if inputs.is_empty() => has_value = true,
                inputs => brackets.last_mut()?.push(inputs),
            },
            _ => has_value = true,
        }
    }
    let calls = brackets.last_mut()?;
    if has_value {
        hand_over(calls);
    }
    let lacks = calls.last()?.join(" ");
    match pieces(line).last()? {
        (Piece::Space, _) => Some(lacks),
        (Piece::Comment, _) => None,
        (Piece::Text, text) if text.len() < 2 || !text.ends_with('"') => None,
        _ => Some(format!(" {lacks}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hint_names_the_inputs_still_due() {
        let inputs_of = |word: &str| {
            let inputs: &[&str] = match word {
                "setxy" => &["x", "y"],
                "random" => &["limit"],
                "repeat" => &["count", "[commands]"],
                _ => &[],
            };
            inputs.iter().map(|&input| input.to_owned()).collect()
        };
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
            ("] ] setxy ", None),
        ] {
            assert_eq!(hint_with(line, inputs_of).as_deref(), expected, "{line}");
        }
    }

    #[test]
    fn pieces_add_up_to_the_line() {
        let line = "if :鳥 >= -1.5\u{3000}[print \"a ; [b\"];é\ninf";
        assert_eq!(pieces(line).map(|(_, text)| text).collect::<String>(), line);
        let kinds: Vec<_> =
            pieces(line).map(|(piece, _)| piece).filter(|&piece| piece != Piece::Space).collect();
        use Piece::*;
        assert_eq!(kinds, [Word, Local, Operator, Number, Open, Word, Text, Close, Comment, Word]);
    }
}
