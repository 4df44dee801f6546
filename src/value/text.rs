//! Strings.

use super::budget::{Budget, Charge};
use crate::diagnostic::Message;
use crate::limits::{TEXT_BYTES, spelled};
use std::{ops::Deref, sync::Arc};

/// A string that is cheap to clone. It dereferences to `str`.
#[derive(Clone, Debug)]
pub struct Text(Arc<(Box<str>, Charge)>);

/// What a string takes beside its letters: its own block, and the rounding of theirs.
const OVERHEAD: usize = 80;

impl Text {
    pub(crate) fn new(text: String) -> Result<Text, Message> {
        if text.len() > TEXT_BYTES {
            return Err(Message::new(format!("a string may hold at most {} bytes", spelled(TEXT_BYTES))));
        }
        Ok(Text::unchecked(text))
    }

    pub(super) fn unchecked(text: String) -> Text {
        Text(Arc::new((text.into(), Charge::default())))
    }

    /// The same for a string and its clones, and for no other while it lives.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn charge_to(&self, budget: &Budget) -> bool {
        budget.charge_block(&self.0.1, OVERHEAD + self.len())
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.0
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}
