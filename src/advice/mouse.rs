//! Whether some code looks at the mouse.

use super::tree::{exprs, reached};
use crate::program::Command;
use crate::resolve::Compiled;
use crate::words::Tag;

impl Compiled {
    /// Directly or through procedures.
    pub fn reads_mouse(&self, commands: &[Command]) -> bool {
        reached(self, commands).into_iter().flat_map(exprs).any(|expr| expr.tag() == Some(Tag::Mouse))
    }
}
