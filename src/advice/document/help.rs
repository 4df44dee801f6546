//! Help on one word: what the reference says, and for the program's own, how it is written there.

use super::scanner::{Symbol, stem};
use super::{Document, Role, Surroundings};
use crate::advice::Vocabulary;
use crate::syntax::normal_name;
use crate::words::declarations::DECLARATIONS;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct WordHelp {
    /// The word with its inputs.
    pub form: String,
    /// Sentences, with code between backticks.
    pub explanation: String,
    /// The program's own lines, or else an example. It may be empty.
    pub code: String,
}

impl Document {
    /// The word at a place, and the help on it.
    pub fn hover(&self, at: usize) -> Option<(Range<usize>, WordHelp)> {
        let word = self.word_at(at)?;
        let range = self.pieces[word].range.clone();
        let name = normal_name(&self.text()[range.clone()]);
        let help = match (self.roles[word], self.mention_at(at).map(|mention| &mention.symbol)) {
            (Role::Text, _) => None,
            (_, Some(&Symbol::Local(made))) => {
                let (line, start) = self.source.line_of(made as u32);
                let code = self.text()[start..].lines().next().unwrap_or_default().trim().to_owned();
                Some(WordHelp {
                    form: name,
                    explanation: format!("An input or local, from line {line}."),
                    code,
                })
            }
            (Role::Keyword, _) => declaration_help(&name).or_else(|| self.help(&name)),
            _ => self.help(&name),
        };
        Some((range, help?))
    }

    pub fn help(&self, name: &str) -> Option<WordHelp> {
        let vocabulary = &self.vocabulary;
        let Some(meaning) = vocabulary.0.meaning(name, false) else { return declaration_help(name) };
        let example = || vocabulary.example(name, meaning).map(|(program, _)| program);
        Some(WordHelp {
            form: vocabulary.0.form(name, meaning),
            explanation: vocabulary.explanation(meaning),
            code: self.program.own_lines(vocabulary, name).or_else(example).unwrap_or_default(),
        })
    }
}

impl Surroundings {
    /// The lines that define a word, or the name that it is made from, with their comments.
    pub fn own_lines(&self, vocabulary: &Vocabulary, word: &str) -> Option<String> {
        let word = normal_name(word);
        let meaning = vocabulary.0.meaning(&word, false)?;
        let (name, _) = stem(&vocabulary.0, &word, meaning)?;
        let current = self.listing.current(&mut Vec::new());
        let named = current
            .iter()
            .map(|each| each.definition)
            .filter(|each| each.kind.names_a_word() && each.name == name);
        let mut texts: Vec<&str> =
            named.map(|definition| self.sources.with_comments(definition.span)).collect();
        texts.dedup();
        (!texts.is_empty()).then(|| texts.join("\n\n"))
    }
}

fn declaration_help(name: &str) -> Option<WordHelp> {
    let found = DECLARATIONS.iter().find(|each| each.name == name || (name == "end" && each.name == "to"))?;
    Some(WordHelp { form: found.name.into(), explanation: found.help.into(), code: found.example.into() })
}
