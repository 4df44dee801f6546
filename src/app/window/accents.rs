//! Joining the accent of a dead key to the letter after it.

use unicode_normalization::char::compose;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Accent {
    combining: char,
    /// What it types before a space.
    pub alone: char,
}

/// X11 numbers its dead keys from here, in the order below.
const DEAD_GRAVE: u32 = 0xfe50;
const COMBINING: &str =
    "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}\u{328}";
const ALONE: &str = "`'^~¯˘˙\"°˝ˇ¸˛";

impl Accent {
    pub(super) fn of_keysym(keysym: u32) -> Option<Accent> {
        let (combining, alone) =
            COMBINING.chars().zip(ALONE.chars()).nth(keysym.checked_sub(DEAD_GRAVE)? as usize)?;
        Some(Accent { combining, alone })
    }

    pub(super) fn on(self, letter: char) -> String {
        match compose(letter, self.combining) {
            Some(joined) => joined.into(),
            None if letter == ' ' => self.alone.into(),
            None => format!("{}{letter}", self.alone),
        }
    }
}

#[test]
fn an_accent_joins_a_letter_or_stands_alone() {
    let circumflex = Accent::of_keysym(0xfe52).unwrap();
    assert_eq!(['e', ' ', '2'].map(|letter| circumflex.on(letter)), ["ê", "^", "^2"]);
}
