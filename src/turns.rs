//! The orders in which agents can act.

use std::{fmt, str::FromStr};

/// What a program's `turns` declaration chooses. It parses and displays as the declaration spells it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turns {
    /// Agents act together, and take turns at shared things in who order.
    ByWho,
    /// Another spelling of [`Turns::Together`].
    Shuffled,
    /// Each agent that is asked runs the whole block before the next begins, in a fresh random order.
    #[default]
    OneByOne,
    /// Agents act together, and take turns at shared things in a fresh random order.
    Together,
}

impl Turns {
    pub(crate) const ALL: [Turns; 4] = [Turns::ByWho, Turns::Shuffled, Turns::OneByOne, Turns::Together];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Turns::ByWho => "by-who",
            Turns::Shuffled => "shuffled",
            Turns::OneByOne => "one-by-one",
            Turns::Together => "together",
        }
    }

    /// The order in its main spelling, which is the only one that a resolved program holds.
    pub(crate) fn canonical(self) -> Turns {
        if self == Turns::Shuffled { Turns::Together } else { self }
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
        named.ok_or_else(|| format!("turns go `one-by-one`, `together` or `by-who`, not `{text}`"))
    }
}
