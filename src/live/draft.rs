//! The text in a Rules pane. It follows the program and its file while the user has changed nothing, and is never
//! written over once they have.

use std::sync::Arc;

use super::board::{Rules, RulesFile};
use super::request::{Request, Rewriting};
use crate::advice::Document;
use crate::bundled::NEW_MODEL;
use crate::diagnostic::Location;
use crate::syntax::Source;

/// Gives a source the files of its `data` declarations.
pub(crate) type WithData = fn(Source) -> Source;

pub(crate) struct Draft {
    pub document: Document,
    /// As the board last showed it.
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

/// One for each file of the program.
pub(crate) struct Drafts {
    pub all: Vec<Draft>,
    rules: Arc<Rules>,
    with_data: WithData,
}

impl Drafts {
    pub(crate) fn new(with_data: WithData) -> Drafts {
        Drafts { all: Vec::new(), rules: Arc::default(), with_data }
    }

    pub(crate) fn has_followed(&self, rules: &Arc<Rules>) -> bool {
        Arc::ptr_eq(&self.rules, rules)
    }

    pub(crate) fn follow(&mut self, rules: &Arc<Rules>) {
        if self.has_followed(rules) {
            return;
        }
        let old = std::mem::replace(&mut self.rules, rules.clone());
        let mut left = std::mem::take(&mut self.all);
        left.retain(|_| old.model == rules.model);
        // The only file may have been saved under another name.
        let is_only = left.len() == 1 && rules.files.len() == 1;
        for file in &rules.files {
            let place = left.iter().position(|draft| is_only || draft.name() == file.in_force.name());
            self.all.push(match place.map(|place| left.remove(place)) {
                Some(draft) => draft.following(file, old.changes != rules.changes),
                None => Draft::new(file, self.with_data),
            });
        }
        self.all.extend(left.into_iter().filter(|draft| draft.is_unsaved() && !draft.is_applied()));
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
    fn new(file: &RulesFile, with_data: WithData) -> Draft {
        Draft {
            document: Document::new(file.in_force.clone(), file.surroundings.clone(), &with_data),
            file: file.clone(),
            has_conflict: false,
            typed_before: file.typed_before,
            known: file.stored.text().to_owned(),
            sent: None,
            with_data,
        }
    }

    /// `has_changed` tells that the user changed the program, and did not just go back in time.
    fn following(mut self, new: &RulesFile, has_changed: bool) -> Draft {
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
        if has_changed && !self.has_conflict && [old.in_force.text(), new.given.text()].contains(&text) {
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
