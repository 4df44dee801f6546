//! Strings.

use super::held::Held;
use crate::diagnostic::Message;
use crate::limits::{TEXT_BYTES, spelled};
use std::{ops::Deref, sync::Arc};

/// A string that is cheap to clone. It dereferences to `str`.
#[derive(Clone, Debug)]
pub struct Text(Arc<(String, Held)>);

impl Text {
    pub(crate) fn new(text: String) -> Result<Text, Message> {
        if text.len() > TEXT_BYTES {
            return Err(Message::new(format!("a string may hold at most {} bytes", spelled(TEXT_BYTES))));
        }
        Held::check()?;
        Ok(Text::unchecked(text))
    }

    pub(super) fn unchecked(text: String) -> Text {
        let held = Held::new(text.len());
        Text(Arc::new((text, held)))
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
