//! The text in a Rules pane. It follows the program and its file while the user has changed nothing, and is never
//! written over once they have. A typed definition always joins it.

use std::sync::Arc;

use serde::Serialize;

use super::board::{Rules, RulesFile};
use super::document::{Recovered, Text};
use super::request::{Request, Rewriting};
use crate::advice::Document;
use crate::advice::merging::{home_of, joined, moved_lines, with_definitions};
use crate::bundled::NEW_MODEL;
use crate::diagnostic::Location;
use crate::simulation::Explanation;
use crate::syntax::Source;

/// Gives a source the files of its `data` declarations.
pub(crate) type WithData = fn(Source) -> Source;

pub(crate) struct Draft {
    pub document: Document,
    /// The number of the model that it belongs to.
    pub model: u64,
    /// As it was last followed.
    pub file: RulesFile,
    /// Whether another editor has saved the file while this had changes of its own.
    pub has_conflict: bool,
    /// The typed lines that the text holds.
    typed_before: u32,
    /// The file's text that the user knows of, which saving may replace.
    known: String,
    /// The text that was last sent to be saved.
    sent: Option<String>,
    with_data: WithData,
}

/// A line in the pane: the place of its file among the drafts, and its number from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Place {
    pub file: usize,
    pub line: usize,
}

/// One for each file of the program.
pub(crate) struct Drafts {
    pub all: Vec<Draft>,
    /// As they were last followed.
    pub rules: Arc<Rules>,
    /// The definitions that have been typed for this model, in order.
    pub typed: Vec<String>,
    with_data: WithData,
}

impl Drafts {
    pub(crate) fn new(with_data: WithData) -> Drafts {
        Drafts { all: Vec::new(), rules: Arc::default(), typed: Vec::new(), with_data }
    }

    /// `typed` is the line that has changed the rules, if one has.
    pub(super) fn follow(&mut self, rules: &Arc<Rules>, typed: Option<String>) {
        let old = std::mem::replace(&mut self.rules, rules.clone());
        if old.model != rules.model {
            self.all.clear();
            self.typed.clear();
        }
        let home = typed.as_ref().map(|line| self.all.get(home_of(line, &self.texts())).map(Draft::name));
        let home = home.flatten().map(String::from);
        let mut left = std::mem::take(&mut self.all);
        // The only file may have been saved under another name.
        let is_only = left.len() == 1 && rules.files.len() == 1;
        for file in &rules.files {
            let place = left.iter().position(|draft| is_only || draft.name() == file.in_force.name());
            self.all.push(match place.map(|place| left.remove(place)) {
                Some(draft) => {
                    let typed = typed.as_deref().filter(|_| home.as_deref() == Some(draft.name()));
                    draft.following(file, old.changes != rules.changes, typed)
                }
                None => Draft::new(file, rules.model, self.with_data),
            });
        }
        self.all.extend(left.into_iter().filter(|draft| draft.is_unsaved() && !draft.is_applied()));
        self.typed.extend(typed);
    }

    fn texts(&self) -> Vec<&str> {
        self.all.iter().map(Draft::text).collect()
    }

    /// All files as one.
    pub(super) fn whole_text(&self) -> String {
        joined(&self.texts())
    }

    pub(crate) fn are_applied(&self) -> bool {
        self.all.iter().all(Draft::is_applied)
    }

    pub(super) fn unapplied(&self) -> Vec<Rewriting> {
        self.all.iter().filter(|draft| !draft.is_applied()).map(Draft::rewriting).collect()
    }

    /// Takes a text from an editor that had seen only the first so many typed definitions. The others join it again.
    pub(crate) fn write(&mut self, file: usize, text: &str, typed_seen: usize) {
        let unseen = self.typed.iter().skip(typed_seen).filter(|line| home_of(line, &self.texts()) == file);
        let text = unseen.fold(text.to_owned(), |text, line| with_definitions(&text, line));
        self.all.get_mut(file).into_iter().for_each(|draft| draft.edit(&text));
    }

    /// Where each line of an answer to `why` now stands. One that has been changed or removed stands nowhere.
    pub(crate) fn places(&self, explanation: &Explanation) -> Vec<Option<Place>> {
        let follow = |source: &Source| -> Vec<_> {
            let has_namesake = self.all.iter().any(|draft| draft.name() == source.name());
            let files =
                self.all.iter().enumerate().filter(|(_, it)| !has_namesake || it.name() == source.name());
            files.map(|(file, draft)| (file, moved_lines(source.text(), draft.text()))).collect()
        };
        let mut followed: Vec<(&Source, Vec<_>)> = Vec::new();
        let places = explanation.lines.iter().map(|line| {
            let known =
                followed.iter().position(|(source, _)| std::ptr::eq(source.text(), line.source.text()));
            let known = known.unwrap_or_else(|| {
                followed.push((&line.source, follow(&line.source)));
                followed.len() - 1
            });
            let mut files = followed[known].1.iter();
            files.find_map(|(file, moved)| {
                Some(Place { file: *file, line: moved[line.location.line - 1]? + 1 })
            })
        });
        places.collect()
    }

    /// The draft that holds a place of the running program, and the byte in it.
    pub(crate) fn find(&self, place: &Location) -> Option<(usize, usize)> {
        let holds = |(_, draft): &(usize, &Draft)| self.all.len() == 1 || draft.name() == place.file;
        self.all
            .iter()
            .enumerate()
            .filter(holds)
            .find_map(|(number, draft)| Some((number, draft.find(place)?)))
    }

    /// The files and typed definitions that closing would lose.
    pub(crate) fn unsaved(&self) -> Vec<&str> {
        let files: Vec<_> = self.all.iter().filter(|draft| draft.is_unsaved()).map(Draft::name).collect();
        if files.is_empty() { self.rules.unsaved.iter().map(String::as_str).collect() } else { files }
    }
}

impl Draft {
    fn new(file: &RulesFile, model: u64, with_data: WithData) -> Draft {
        Draft {
            document: Document::new(file.in_force.clone(), file.surroundings.clone(), &with_data),
            model,
            file: file.clone(),
            has_conflict: false,
            typed_before: file.typed_before,
            known: file.stored.text().to_owned(),
            sent: None,
            with_data,
        }
    }

    /// `has_changed` tells that the user changed the program, and did not just go back in time.
    fn following(mut self, new: &RulesFile, has_changed: bool, typed: Option<&str>) -> Draft {
        let old = std::mem::replace(&mut self.file, new.clone());
        let [stored, old_stored] = [new.stored.text(), old.stored.text()];
        let mut text = self.document.text();
        if stored != old_stored {
            let is_untouched =
                text == old_stored || (text == old.in_force.text() && old.given.text() == old_stored);
            let is_ours =
                [Some(text), self.sent.as_deref(), Some(old.in_force.text())].contains(&Some(stored));
            self.has_conflict = !is_untouched && !is_ours;
            if is_untouched && text != stored {
                text = stored;
                self.typed_before = 0;
            }
            if !self.has_conflict {
                stored.clone_into(&mut self.known);
            }
        }
        let is_own = text != old.in_force.text() || self.has_conflict || !new.has_started;
        let merged = typed.filter(|_| is_own).map(|line| with_definitions(text, line));
        if let Some(merged) = &merged {
            text = merged;
            // A text that came from the file lacks the earlier typed lines, and must not take their place.
            self.typed_before = if self.typed_before == 0 { 0 } else { new.typed_before };
        } else if has_changed && !self.has_conflict && [old.in_force.text(), new.given.text()].contains(&text)
        {
            text = new.in_force.text();
            self.typed_before = new.typed_before;
        }
        let source = new.in_force.rewritten(text, |_, _| true);
        self.document = Document::new(source, new.surroundings.clone(), &self.with_data);
        self
    }

    pub(crate) fn name(&self) -> &str {
        self.file.in_force.name()
    }

    pub(crate) fn text(&self) -> &str {
        self.document.text()
    }

    pub(crate) fn edit(&mut self, text: &str) {
        self.document = self.document.revised(text, &self.with_data);
    }

    pub(crate) fn to_recover(&self) -> Recovered {
        Recovered { name: self.name().into(), text: self.text().into(), known: self.known.clone() }
    }

    pub(super) fn recover(&mut self, copy: &Recovered) {
        self.edit(&copy.text);
        self.known.clone_from(&copy.known);
    }

    /// The byte at which the code of a line begins.
    pub(crate) fn start_of(&self, line: usize) -> usize {
        let start: usize = self.text().split_inclusive('\n').take(line - 1).map(str::len).sum();
        self.text().len() - self.text()[start..].trim_start_matches([' ', '\t']).len()
    }

    pub(crate) fn is_new(&self) -> bool {
        !self.file.is_on_disk && self.text() == NEW_MODEL
    }

    pub(crate) fn is_applied(&self) -> bool {
        self.file.has_started && self.text() == self.file.in_force.text()
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.file.is_lost || self.text() != self.file.stored.text()
    }

    /// Ends a conflict in favour of the other editor.
    pub(crate) fn take_stored(&mut self) {
        self.known = self.file.stored.text().to_owned();
        self.document = self.document.revised(&self.known, &self.with_data);
        self.typed_before = 0;
        self.has_conflict = false;
    }

    fn rewriting(&self) -> Rewriting {
        Rewriting { source: self.document.source().clone(), typed_before: self.typed_before }
    }

    pub(crate) fn apply(&self) -> Request {
        Request::Apply(self.rewriting())
    }

    pub(crate) fn save(&mut self, to: &str) -> Request {
        self.sent = Some(self.text().to_owned());
        Request::Save { rules: self.rewriting(), to: to.to_owned(), replaces: self.known.clone() }
    }

    /// The byte at which a place of the running program now is. Lines may have come or gone since, so it is in the
    /// nearest line that reads the same.
    pub(crate) fn find(&self, place: &Location) -> Option<usize> {
        let lines = self.text().split('\n').zip(1..).scan(0, |next, (line, number): (&str, usize)| {
            Some((line, number, std::mem::replace(next, *next + line.len() + 1)))
        });
        let same = lines.filter(|(line, ..)| *line == place.line_text);
        same.min_by_key(|(_, number, _)| number.abs_diff(place.line))
            .map(|(.., start)| start + place.marked.start)
    }
}

impl Text {
    pub(crate) fn of(draft: &Draft) -> Text {
        let source = draft.document.source();
        Text { name: source.name().into(), text: source.text().into(), is_migrated: source.is_migrated() }
    }
}
