//! Typed definitions that use a word which is not there yet. They wait for it, so that a program can be typed from
//! the top down.

use crate::diagnostic::{Error, LocatedDiagnostic};
use crate::resolve::UNKNOWN_WORD;
use crate::syntax::{is_name, normal_name};

#[derive(Default)]
pub(super) struct Waiting(Vec<Typed>);

struct Typed {
    names: Vec<String>,
    text: String,
    /// Why it could not be defined. None until it has been tried.
    error: Option<Error>,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub defined: Vec<String>,
    /// Of the definitions that no other could mend, which are dropped.
    pub errors: Vec<Error>,
}

fn missing_word(diagnostic: &LocatedDiagnostic) -> Option<String> {
    let place = diagnostic.place.as_ref().filter(|_| diagnostic.message.starts_with(UNKNOWN_WORD))?;
    Some(normal_name(&place.line_text[place.marked.clone()])).filter(|word| is_name(word))
}

fn missing_words(error: &Error) -> impl Iterator<Item = String> {
    error.diagnostics().iter().filter_map(missing_word)
}

impl Waiting {
    /// It replaces those that define any of the same names.
    pub fn add(&mut self, names: Vec<String>, text: &str) {
        self.0.retain(|old| !old.names.iter().any(|name| names.contains(name)));
        self.0.push(Typed { names, text: text.to_owned(), error: None });
    }

    /// Gives `define` all that waits as one text, so that they may call each other. The one with the first error is
    /// put aside, and the rest are tried again.
    pub fn define(&mut self, mut define: impl FnMut(&str) -> Result<Vec<String>, Error>) -> Outcome {
        let mut outcome = Outcome::default();
        let mut hopeful = std::mem::take(&mut self.0);
        while !hopeful.is_empty() {
            let text = hopeful.iter().map(|typed| typed.text.as_str()).collect::<Vec<_>>().join("\n\n");
            let error = match define(&text) {
                Ok(defined) => return Outcome { defined, ..outcome },
                Err(error) => error,
            };
            // An error elsewhere in the program is the newest one's doing.
            let culprit = |diagnostic: &LocatedDiagnostic| {
                let place = diagnostic
                    .place
                    .as_ref()
                    .filter(|place| text.lines().nth(place.line - 1) == Some(&place.line_text));
                let mut lines = 0;
                let holds = |typed: &Typed| {
                    lines += typed.text.split('\n').count() + 1;
                    place.is_some_and(|place| place.line < lines)
                };
                hopeful.iter().position(holds).unwrap_or(hopeful.len() - 1)
            };
            let first = culprit(&error.diagnostics()[0]);
            let own = error.diagnostics().iter().filter(|each| culprit(each) == first);
            let error = Error::new(own.cloned().collect(), None);
            let typed = hopeful.remove(first);
            if missing_words(&error).count() == error.diagnostics().len() {
                self.0.push(Typed { error: Some(error), ..typed });
            } else {
                outcome.errors.push(error);
            }
        }
        outcome
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|typed| typed.names.clone())
    }

    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.0.iter().filter_map(|typed| typed.error.as_ref())
    }

    /// The words that nobody has typed yet.
    fn missing(&self) -> Vec<String> {
        let mut words: Vec<_> = self.errors().flat_map(missing_words).collect();
        words.retain(|word| self.names().all(|name| name != *word));
        words.sort();
        words.dedup();
        words
    }

    /// A missing word may as well be a slip of the finger.
    pub fn summary(&self) -> Option<String> {
        let names: Vec<_> = self.names().collect();
        let with_doubt = |word: &String| {
            let mut all = self.errors().flat_map(Error::diagnostics);
            let hint = all.find(|it| missing_word(it).as_ref() == Some(word)).and_then(|it| it.hint.as_ref());
            // To be told to define it is no news.
            match hint.filter(|hint| !hint.contains(&format!("`to {word} "))) {
                Some(hint) => format!("`{word}` (or {hint})"),
                None => format!("`{word}`"),
            }
        };
        let missing: Vec<_> = self.missing().iter().map(with_doubt).collect();
        let verb = if names.len() == 1 { "waits" } else { "wait" };
        (!names.is_empty())
            .then(|| format!("{} {verb} for you to define {}", names.join(", "), missing.join(", ")))
    }

    /// Adds to the error of a line that uses a waiting name.
    pub fn explain(&self, error: Error) -> Error {
        match missing_word(&error.diagnostics()[0]).filter(|word| self.names().any(|name| name == *word)) {
            Some(word) => error.with_hint(format!(
                "`{word}` still waits for you to define `{}`",
                self.missing().join("`, `")
            )),
            None => error,
        }
    }
}
