//! A program's own names: where they are defined and used, giving one another, and the outline.

use super::scanner::{Mention, Symbol};
use super::{Document, Role};
use crate::syntax::{Definition, DefinitionKind, Family, PieceKind, Token, normal_name, pieces};
use std::collections::HashMap;
use std::ops::Range;

const CALLED_BY_NAME: [&str; 3] = ["startup", "setup", "go"];

/// A line of the outline.
#[derive(Clone, Debug)]
pub struct Topic {
    pub name: String,
    /// The word that declares it, and a procedure's inputs.
    pub detail: String,
    /// That of its name. A control with only a label is a `Keyword`.
    pub role: Role,
    pub range: Range<usize>,
    pub name_range: Range<usize>,
}

impl Document {
    pub fn outline(&self) -> Vec<Topic> {
        let topic = |definition: &Definition| {
            let first_word =
                || self.text()[definition.span.range()].split_whitespace().next().unwrap_or_default();
            let (role, detail) = match &definition.kind {
                DefinitionKind::Procedure { inputs, .. } => {
                    let words =
                        ["to", &definition.name].into_iter().chain(inputs.iter().filter_map(Token::word));
                    (Role::Procedure, words.collect::<Vec<_>>().join(" "))
                }
                DefinitionKind::Listed(family) => listed(family),
                DefinitionKind::Shape { .. } | DefinitionKind::Data { .. } => {
                    (Role::Constant, normal_name(first_word()))
                }
                kind if kind.names_a_word() => (Role::Variable, normal_name(first_word())),
                _ => (Role::Keyword, normal_name(first_word())),
            };
            let name = if definition.name.trim().is_empty() {
                format!("{:?}", definition.name)
            } else {
                definition.name.clone()
            };
            Topic {
                name,
                detail,
                role,
                range: definition.span.range(),
                name_range: definition.name_span.range(),
            }
        };
        // Mending may have closed a bracket beyond the end.
        let is_whole = |definition: &&Definition| self.text().get(definition.span.range()).is_some();
        self.file.definitions.iter().filter(is_whole).map(topic).collect()
    }

    pub(super) fn mention_at(&self, at: usize) -> Option<&Mention> {
        self.mentions.iter().find(|mention| mention.word.start <= at && at <= mention.word.end)
    }

    /// Where this file defines the name at a place. The two sections, or two breeds, may each do so.
    pub fn definitions(&self, at: usize) -> Vec<Range<usize>> {
        match self.mention_at(at).map(|mention| &mention.symbol) {
            Some(&Symbol::Local(start)) => {
                self.mention_at(start).map(|made| made.word.clone()).into_iter().collect()
            }
            Some(Symbol::Name(name)) => {
                let named = self
                    .file
                    .definitions
                    .iter()
                    .filter(|each| each.kind.names_a_word() && each.name == *name);
                named.map(|definition| definition.name_span.range()).collect()
            }
            None => Vec::new(),
        }
    }

    /// Every place of the name at a place, also within the words of its family.
    pub fn uses(&self, at: usize) -> Vec<Range<usize>> {
        let symbol = self.mention_at(at).map(|mention| &mention.symbol);
        let uses = self.mentions.iter().filter(|mention| Some(&mention.symbol) == symbol);
        uses.map(|mention| mention.name.clone()).collect()
    }

    /// The name at a place, if it is this file's to change.
    pub fn renamable(&self, at: usize) -> Result<Range<usize>, String> {
        let mention = self.mention_at(at).filter(|_| !self.definitions(at).is_empty());
        mention
            .map(|mention| mention.name.clone())
            .ok_or_else(|| "only a name that this file defines can be changed".into())
    }

    /// What to write in each of [`Document::uses`], or why the program would then mean something else.
    pub fn rename(&self, at: usize, new: &str) -> Result<(Vec<Range<usize>>, String), String> {
        self.renamable(at)?;
        let is_local = matches!(self.mention_at(at), Some(Mention { symbol: Symbol::Local(_), .. }));
        let new = if is_local { new.trim().trim_start_matches(':') } else { new.trim() };
        if !matches!(&pieces(new)[..], [only] if only.kind == PieceKind::Word) {
            return Err(format!(
                "`{new}` is not a valid name: write one word, of letters, digits and - _ ? ! ."
            ));
        }
        if !self.is_whole {
            // An open bracket or string may hide some of the uses.
            let line =
                self.problems.first().map_or(1, |first| self.source.line_of(first.range.start as u32).0);
            return Err(format!("not every use can be found until the mistake on line {line} is fixed"));
        }
        let uses = self.uses(at);
        let mut text = self.text().to_owned();
        uses.iter().rev().for_each(|range| text.replace_range(range.clone(), new));
        let renamed = self.revised(&text, &|source| source);
        let errors = |document: &Document| document.problems.iter().filter(|each| !each.is_warning).count();
        // A renamed table would have to be read again, under its new name.
        let is_table = |topic: &Topic| topic.detail == "data" && uses.contains(&topic.name_range);
        let tables = self.outline().iter().filter(|topic| is_table(topic)).count();
        if errors(&renamed) > errors(self) + tables {
            let is_new = |new: &&super::Problem| self.problems.iter().all(|old| old.message != new.message);
            return Err(renamed.problems.iter().find(is_new).unwrap_or(&renamed.problems[0]).message.clone());
        }
        if renamed.roles != self.roles || renamed.kinship() != self.kinship() {
            return Err(format!("`{new}` would be taken for another word that the program uses"));
        }
        if let Some(name) = CALLED_BY_NAME.iter().find(|name| self.is_called(name) != renamed.is_called(name))
        {
            return Err(format!("Starling itself runs the procedure that is called `{name}`"));
        }
        Ok((uses, new.to_owned()))
    }

    /// Whether there is a procedure that is run for having this name. A run button takes the place of `go`.
    fn is_called(&self, name: &str) -> bool {
        let has = |wanted: &dyn Fn(&Definition) -> bool| self.file.definitions.iter().any(wanted);
        let is_run_button = |each: &Definition| {
            matches!(each.kind, DefinitionKind::Button { .. })
                && ["go", "start"].iter().any(|label| each.name.eq_ignore_ascii_case(label))
        };
        let is_it = |each: &Definition| {
            each.name == name
                && matches!(&each.kind, DefinitionKind::Procedure { inputs, .. } if inputs.is_empty())
        };
        has(&is_it) && !(name == "go" && has(&is_run_button))
    }

    /// For each mention, the number of the first that means the same.
    fn kinship(&self) -> Vec<usize> {
        let mut firsts = HashMap::new();
        self.mentions
            .iter()
            .enumerate()
            .map(|(number, each)| *firsts.entry(&each.symbol).or_insert(number))
            .collect()
    }
}

fn listed(family: &Family) -> (Role, String) {
    let (role, word) = match family {
        Family::Globals => (Role::Variable, "globals"),
        Family::TurtlesOwn => (Role::Variable, "turtles-own"),
        Family::PatchesOwn => (Role::Variable, "patches-own"),
        Family::LinksOwn => (Role::Variable, "links-own"),
        Family::BreedOwn(breed, _) => return (Role::Variable, format!("{breed}-own")),
        Family::Breeds => (Role::Constant, "breeds"),
        Family::Links { is_directed: false } => (Role::Constant, "links"),
        Family::Links { is_directed: true } => (Role::Constant, "directed-links"),
    };
    (role, word.into())
}
