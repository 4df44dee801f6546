//! The words that could finish the one at the cursor.
//!
//! There are thousands of query words, so they come a part at a time: `count-t` offers `count-turtles`, and only
//! that offers `count-turtles-here` and the other places. A variable brings its whole family at once.

use super::scanner::{role_of, stem};
use super::{Document, Role};
use crate::resolve::Meaning;
use crate::syntax::{PieceKind, normal_name};
use std::collections::HashSet;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Completion {
    pub word: String,
    pub role: Role,
    /// The names of its inputs, with spaces between.
    pub inputs: String,
}

impl Document {
    /// What a choice would replace, and the choices, the likeliest first.
    pub fn completions(&self, at: usize) -> (Range<usize>, Vec<Completion>) {
        let typed = self.pieces.iter().position(|piece| piece.range.start < at && at <= piece.range.end);
        let range = match typed.map(|typed| (&self.pieces[typed], self.roles[typed])) {
            Some((_, Role::Comment | Role::Text | Role::Number)) => return (at..at, Vec::new()),
            Some((piece, _)) if piece.kind == PieceKind::Word => piece.range.clone(),
            _ => at..at,
        };
        let prefix = normal_name(&self.text()[range.start..at]);
        let mut scanner = self.read_up_to(range.start);
        // The last local of a `let` comes into sight only when the next begins.
        if let Some(typed) = typed.filter(|_| !range.is_empty()) {
            scanner.take(&self.pieces[typed]);
        }
        let mut locals: Vec<&str> = scanner.locals().filter(|local| local.starts_with(&prefix)).collect();
        locals.sort_unstable();
        locals.dedup();
        let locals = locals.into_iter().map(|word| Completion {
            word: word.into(),
            role: Role::Local,
            inputs: String::new(),
        });
        (range, locals.chain(self.words_after(&prefix)).collect())
    }

    fn words_after(&self, prefix: &str) -> Vec<Completion> {
        let scope = &*self.vocabulary.0;
        let current = self.program.listing.current(&mut Vec::new());
        let own: HashSet<&str> = current.iter().map(|each| each.definition.name.as_str()).collect();
        let own_stem = |word: &str| {
            let stem = stem(scope, word, scope.meaning(word, false)?)?.0;
            own.get(stem).copied()
        };
        let mut words = self.vocabulary.completions("");
        words.retain(|word| {
            word.starts_with(prefix) || own_stem(word).is_some_and(|stem| stem.starts_with(prefix))
        });
        let is_query = |word: &str| matches!(scope.meaning(word, false), Some(Meaning::Query(_)));
        let is_folded = |word: &str| {
            let reach = if word.starts_with(prefix) { prefix.len() } else { 0 };
            is_query(word) && word.match_indices('-').any(|(end, _)| end > reach && is_query(&word[..end]))
        };
        words.retain(|word| !is_folded(word));
        words.sort_by_cached_key(|word| {
            (
                word != prefix,
                !word.starts_with(prefix),
                !own.contains(word.as_str()),
                word.matches('-').count(),
                own_stem(word).is_none(),
            )
        });
        let completion = |word: String| match scope.meaning(&word, false) {
            Some(meaning) => {
                Completion { word, role: role_of(meaning), inputs: scope.inputs(meaning).join(" ") }
            }
            None => Completion { word, role: Role::Keyword, inputs: String::new() },
        };
        words.into_iter().map(completion).collect()
    }
}
