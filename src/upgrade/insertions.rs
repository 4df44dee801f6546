//! Text that is inserted in a file, and where the file's bytes are afterwards.

use crate::diagnostic::Edit;

/// A change that the upgrade makes, in words for the user.
pub(super) struct Change {
    pub reason: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug)]
pub struct Insertion {
    /// The byte of the old text before which it goes.
    pub at: usize,
    pub text: String,
    /// Why it is made. Of the insertions of one change, only the first has a reason.
    pub reason: Option<String>,
}

/// In the order of the new text.
#[derive(Clone, Default)]
pub struct Insertions(pub Vec<Insertion>);

impl Insertions {
    /// Those that some changes make in one source.
    pub(super) fn of(changes: &[Change], source: u32, text: &str) -> Insertions {
        let mut all = Vec::new();
        for Change { reason, edits } in changes {
            let mut reason = Some(reason.clone());
            for edit in edits.iter().filter(|edit| edit.span.source == source) {
                all.push(Insertion {
                    at: text.len().min(edit.span.start as usize),
                    text: edit.text.clone(),
                    reason: reason.take(),
                });
            }
        }
        all.sort_by_key(|insertion| insertion.at);
        Insertions(all)
    }

    pub fn applied(&self, old: &str) -> String {
        let (mut new, mut copied) = (String::new(), 0);
        for Insertion { at, text, .. } in &self.0 {
            new.extend([&old[std::mem::replace(&mut copied, *at)..*at], text]);
        }
        new + &old[copied..]
    }

    /// Where a byte of the old text is in the new.
    pub fn moved(&self, byte: usize) -> usize {
        byte + self
            .0
            .iter()
            .take_while(|insertion| insertion.at <= byte)
            .map(|insertion| insertion.text.len())
            .sum::<usize>()
    }

    /// Adds insertions that were made in the result of these.
    pub(super) fn follow_with(&mut self, later: Insertions) {
        let mut earlier = std::mem::take(&mut self.0).into_iter().peekable();
        let mut added = 0;
        for insertion in later.0 {
            while let Some(passed) = earlier.next_if(|next| next.at + added + next.text.len() <= insertion.at)
            {
                added += passed.text.len();
                self.0.push(passed);
            }
            let at = earlier.peek().map_or(usize::MAX, |next| next.at).min(insertion.at - added);
            self.0.push(Insertion { at, ..insertion });
        }
        self.0.extend(earlier);
    }
}
