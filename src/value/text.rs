//! Strings.
//!
//! Adding to a long string again and again, or walking along it, must not cost by its length each time. So a
//! long one is edited as a rope, which shares what is unchanged, and is laid out flat only when someone reads it
//! whole.

use super::budget::{Budget, Charge};
use crate::diagnostic::Message;
use crate::limits::{TEXT_BYTES, spelled};
use ropey::{Rope, str_utils::char_to_byte_idx};
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

/// A string that is cheap to clone. It dereferences to `str`.
#[derive(Clone)]
pub struct Text(Arc<Block>);

struct Block {
    form: Form,
    charge: Charge,
    key: Key,
}

impl Block {
    /// The length of the string in bytes.
    fn len(&self) -> usize {
        match &self.form {
            Form::Short(text) => text.len(),
            Form::Long(long) => long.bytes,
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.charge.release(OVERHEAD + self.len());
    }
}

/// A string's first bytes and its length. Names of states are short, so their keys alone tell whether they are equal.
type Key = [u8; KEY_BYTES + 1];

const KEY_BYTES: usize = 15;

enum Form {
    Short(Box<str>),
    Long(Box<Long>),
}

/// It has at least one of its two forms, and makes the other when that is first wanted.
struct Long {
    bytes: usize,
    flat: OnceLock<Box<str>>,
    rope: OnceLock<Rope>,
}

/// Up to so many bytes, a copy is quicker than a rope's edit.
const SHORT: usize = 4096;

/// What a string takes beside its letters: its own block, and the rounding of theirs.
const OVERHEAD: usize = 88;

fn check(bytes: usize) -> Result<(), Message> {
    if bytes > TEXT_BYTES {
        return Err(Message::new(format!("a string may hold at most {} bytes", spelled(TEXT_BYTES))));
    }
    Ok(())
}

/// The bytes of some letters.
fn bytes_of(text: &str, letters: Range<usize>) -> Range<usize> {
    char_to_byte_idx(text, letters.start)..char_to_byte_idx(text, letters.end)
}

impl Text {
    pub(crate) fn new(text: String) -> Result<Text, Message> {
        check(text.len()).map(|()| Text::unchecked(text))
    }

    pub(super) fn unchecked(text: String) -> Text {
        Text::of(match text.len() {
            ..=SHORT => Form::Short(text.into()),
            bytes => Form::Long(Box::new(Long {
                bytes,
                flat: text.into_boxed_str().into(),
                rope: OnceLock::new(),
            })),
        })
    }

    fn of(form: Form) -> Text {
        let mut key = [0; KEY_BYTES + 1];
        key[KEY_BYTES] = u8::MAX;
        if let Form::Short(text) = &form {
            let len = text.len().min(KEY_BYTES);
            key[..len].copy_from_slice(&text.as_bytes()[..len]);
            key[KEY_BYTES] = text.len().min(u8::MAX.into()) as u8;
        }
        Text(Arc::new(Block { form, charge: Charge::none(), key }))
    }

    fn of_rope(rope: Rope) -> Text {
        match rope.len_bytes() {
            ..=SHORT => Text::unchecked(rope.into()),
            bytes => Text::of(Form::Long(Box::new(Long { bytes, flat: OnceLock::new(), rope: rope.into() }))),
        }
    }

    /// None for a short string.
    fn rope(&self) -> Option<&Rope> {
        let Form::Long(long) = &self.0.form else { return None };
        Some(long.rope.get_or_init(|| Rope::from_str(self)))
    }

    /// A number that no other string has as its [`Text::key`], if the string is short.
    #[inline(always)]
    pub(crate) fn unique_key(&self) -> Option<u128> {
        (usize::from(self.0.key[KEY_BYTES]) <= KEY_BYTES).then(|| self.key())
    }

    #[inline(always)]
    pub(crate) fn key(&self) -> u128 {
        u128::from_ne_bytes(self.0.key)
    }

    #[inline(never)]
    fn has_letters_of(&self, other: &Text) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.size() == other.size() && **self == **other)
    }

    /// The length in bytes, without laying it out.
    pub(crate) fn size(&self) -> usize {
        self.0.len()
    }

    /// The number of letters. The methods below take their indices.
    pub(crate) fn letters(&self) -> usize {
        self.rope().map_or_else(|| self.chars().count(), Rope::len_chars)
    }

    pub(crate) fn letter(&self, index: usize) -> Option<char> {
        self.rope().map_or_else(|| self.chars().nth(index), |rope| rope.get_char(index))
    }

    pub(crate) fn slice(&self, letters: Range<usize>) -> Text {
        match self.rope() {
            Some(rope) => Text::of_rope(rope.slice(letters).into()),
            None => Text::unchecked(self[bytes_of(self, letters)].to_owned()),
        }
    }

    /// The string with `new` in place of some letters.
    pub(crate) fn spliced(&self, letters: Range<usize>, new: &str) -> Result<Text, Message> {
        let Some(mut rope) = self.rope().cloned() else {
            let bytes = bytes_of(self, letters);
            return Text::new([&self[..bytes.start], new, &self[bytes.end..]].concat());
        };
        rope.remove(letters.clone());
        check(rope.len_bytes() + new.len())?;
        rope.insert(letters.start, new);
        Ok(Text::of_rope(rope))
    }

    /// The string between two others.
    pub(crate) fn between(&self, before: &str, after: &str) -> Result<Text, Message> {
        check(before.len() + self.size() + after.len())?;
        let Some(mut rope) = self.rope().cloned() else { return Text::new([before, self, after].concat()) };
        rope.insert(0, before);
        rope.insert(rope.len_chars(), after);
        Ok(Text::of_rope(rope))
    }

    /// The same for a string and its clones, and for no other while it lives.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    #[inline(never)]
    pub(super) fn charge_to(&self, budget: &Budget) -> bool {
        budget.charge_block(&self.0.charge, OVERHEAD + self.size())
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match &self.0.form {
            Form::Short(text) => text,
            Form::Long(long) => {
                long.flat.get_or_init(|| long.rope.get().map(String::from).unwrap_or_default().into())
            }
        }
    }
}

impl PartialEq for Text {
    #[inline(always)]
    fn eq(&self, other: &Text) -> bool {
        let has_same_key = self.key() == other.key();
        if self.unique_key().is_some() { has_same_key } else { has_same_key && self.has_letters_of(other) }
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Text").field(&&**self).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]
        #[test]
        fn edits_give_what_they_give_a_vector_of_letters(
            edits in prop::collection::vec((0..3, 0.0..=1.0f64, 0..900usize, "[aé鳥\r\n]{1,4}", 0..900usize), 1..20),
        ) {
            let mut text = Text::unchecked(String::new());
            let mut plain: Vec<char> = Vec::new();
            for (way, place, len, piece, times) in edits {
                let start = (place * plain.len() as f64) as usize;
                let range = start..plain.len().min(start + len);
                let new = piece.repeat(times);
                (text, plain) = match way {
                    0 => (text.between(&piece, &new).unwrap(), piece.chars().chain(plain).chain(new.chars()).collect()),
                    1 => (text.slice(start / 8..plain.len()), plain.split_off(start / 8)),
                    _ => {
                        plain.splice(range.clone(), new.chars());
                        (text.spliced(range, &new).unwrap(), plain)
                    }
                };
                prop_assert_eq!((text.letters(), text.letter(start)), (plain.len(), plain.get(start).copied()));
            }
            prop_assert_eq!(&*text, plain.iter().collect::<String>());
        }
    }
}
