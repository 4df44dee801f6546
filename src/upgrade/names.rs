//! Code whose meaning rested on which built-in words were newer than the program's own names.

use super::insertions::Change;
use crate::diagnostic::{Edit, Span};
use crate::resolve::{Listing, Meaning, Scope};
use crate::syntax::{self, PieceKind, SourceMap, Token, TokenKind, normal_name};
use crate::words::families::{SHORT_SETTERS, Suffix};
use crate::world::{
    Variable,
    variables::{TURTLE_VARIABLES, ZCOR},
};
use std::collections::HashSet;

const NOTHING: &str = "ignore 0 ";

pub fn changes(listing: &Listing, sources: &SourceMap) -> Vec<Change> {
    let scope = Scope::declared_in(listing, sources);
    let mut names = HashSet::new();
    let mut changes = Vec::new();
    let mut parts: Vec<_> = listing.parts.iter().collect();
    parts.sort_by_key(|part| part.file.source);
    for file in parts.into_iter().map(|part| &part.file) {
        let named = file.definitions.iter().filter(|each| each.kind.names_a_word());
        names.extend(named.map(|each| each.name.as_str()));
        let text = sources.get(file.source).text();
        let is_made = |word: &str| word.ends_with("-own") && scope.meaning(word, false).is_some();
        let is_own = |token: &Token| token.word().is_some_and(|word| names.contains(word) || is_made(word));
        changes.extend(short_setters(file.source, text, &scope));
        for tokens in syntax::declarations(file.source, text) {
            let reason = format!("kept `{}` from being read as a declaration", sources.text(tokens[0].span));
            let word_before =
                text[..tokens[0].span.start as usize].split_whitespace().next_back().unwrap_or_default();
            changes.extend(
                broken_up(&tokens, word_before, &scope, is_own).map(|edits| Change { reason, edits }),
            );
        }
    }
    changes
}

/// Beside a patch variable `h`, the word `seth-of` set a turtle's heading. Now it is that variable's, so it is spelled out.
fn short_setters(source: u32, text: &str, scope: &Scope) -> Vec<Change> {
    let words = syntax::pieces(text).into_iter().filter(|piece| piece.kind == PieceKind::Word);
    let spelled_out = words.filter_map(|piece| {
        let word = normal_name(&text[piece.range.clone()]);
        let (short, variable) = SHORT_SETTERS
            .into_iter()
            .find(|&(short, long)| long != ZCOR && word == format!("set{short}-of"))?;
        let Meaning::Variable { variable: Variable::Patch(_), suffix: Suffix::Of, .. } =
            scope.meaning(&word, false)?
        else {
            return None;
        };
        let (start, long) = (piece.range.start as u32, TURTLE_VARIABLES[usize::from(variable)]);
        let head = Span {
            source,
            start,
            end: start + text[piece.range].char_indices().nth("set".len() + short.len())?.0 as u32,
        };
        Some(Change {
            reason: format!("spelled `{word}` out as `set{long}-of`"),
            edits: vec![Edit::after(head, &long[short.len()..])],
        })
    });
    spelled_out.collect()
}

/// A declaration was none if the program had taken its keyword for its own. With `globals [data]`, the commands
/// `print data  print "done"` now hold the declaration `data print "done"`. Parentheses, or a command that does
/// nothing, break the form and keep the meaning.
fn broken_up(
    tokens: &[Token],
    word_before: &str,
    scope: &Scope,
    is_own: impl Fn(&Token) -> bool,
) -> Option<Vec<Edit>> {
    let (keyword, last) = (&tokens[0], &tokens[tokens.len() - 1]);
    let enclosed = |token: &Token| Edit::around(token.span, "(", ")").to_vec();
    let meaning = keyword.word().and_then(|word| scope.meaning(word, false));
    let has_inputs = meaning.is_some_and(|meaning| !scope.inputs(meaning).is_empty());
    let is_named = ["set", "fill"].iter().any(|word| word_before.eq_ignore_ascii_case(word));
    let is_command = matches!(meaning, Some(Meaning::Procedure(_)))
        && !meaning.is_some_and(|meaning| scope.reports(meaning));
    Some(match keyword.word()? {
        "world" if is_own(last) && last.word()?.starts_with("wrap-") => {
            vec![Edit::before(last.span, "wrap ")]
        }
        "data" if !is_own(keyword) && tokens.len() > 3 && is_own(last) => {
            vec![Edit::before(last.span, NOTHING)]
        }
        _ if !is_own(keyword) => return None,
        "data" | "chooser" | "histogram" | "always" => {
            let is_value = |token: &&Token| !matches!(&token.kind, TokenKind::Word(word) if word != "true" && word != "false");
            enclosed(tokens.iter().find(is_value)?)
        }
        "turns" if !is_own(last) => return None,
        "globals" | "turtles-own" | "patches-own" | "breeds" => return None,
        word if !(word == "turns" || word.ends_with("links") || word.ends_with("-own")) => return None,
        _ if has_inputs || is_named => enclosed(last),
        _ if is_command => vec![Edit::before(last.span, NOTHING)],
        _ => enclosed(keyword),
    })
}
