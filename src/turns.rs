//! The orders in which agents can act.

use std::{fmt, str::FromStr};

/// What a program's `turns` declaration chooses. It parses and displays as the declaration spells it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turns {
    /// Agents act together, and take turns at shared things in who order.
    #[default]
    ByWho,
    /// The same, but those turns go in a fresh random order at each command.
    Shuffled,
    /// Each agent that is asked runs the whole block before the next begins, in a fresh random order.
    OneByOne,
}

impl Turns {
    pub(crate) const ALL: [Turns; 3] = [Turns::ByWho, Turns::Shuffled, Turns::OneByOne];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Turns::ByWho => "by-who",
            Turns::Shuffled => "shuffled",
            Turns::OneByOne => "one-by-one",
        }
    }
}

impl fmt::Display for Turns {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Turns {
    type Err = String;

    fn from_str(text: &str) -> Result<Turns, String> {
        let named = Turns::ALL.into_iter().find(|turns| turns.name().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| format!("turns go `by-who`, `shuffled` or `one-by-one`, not `{text}`"))
    }
}
