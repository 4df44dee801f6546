//! The values of a table's cells of text, each made once: names come again and again, as the ends of links do.
//!
//! In a large table nearly every look-up misses the cache. So cells come in batches, and each step is a short loop
//! of its own, in which the processor waits for many at once.

use super::cell;
use crate::value::Value;
use foldhash::fast::RandomState;
use std::collections::HashMap;

/// A short text lies in its key, which saves a look at where it first stood.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Short([u8; 15]),
    Long(&'a str),
}

impl Key<'_> {
    fn of(cell: &str) -> Key<'_> {
        // No text holds this byte.
        let mut bytes = [0xff; 15];
        let Some(start) = bytes.get_mut(..cell.len()) else { return Key::Long(cell) };
        start.copy_from_slice(cell.as_bytes());
        Key::Short(bytes)
    }
}

#[derive(Default)]
pub struct Texts<'a>(HashMap<Key<'a>, Value, RandomState>);

impl<'a> Texts<'a> {
    /// Puts the value of each text at its place among `cells`.
    pub fn put(&mut self, texts: &[(usize, &'a str)], cells: &mut [Value]) {
        let keys: Vec<Key> = texts.iter().map(|(_, text)| Key::of(text)).collect();
        let known: Vec<Option<&Value>> = keys.iter().map(|key| self.0.get(key)).collect();
        // A clone waits for its string's count of owners, and lets nothing else go on meanwhile.
        let length = |value: &&Value| if let Value::Text(text) = value { text.len() } else { 0 };
        std::hint::black_box(known.iter().flatten().map(length).sum::<usize>());
        let mut new = Vec::new();
        for ((&(place, text), key), value) in texts.iter().zip(keys).zip(known) {
            match value {
                Some(value) => cells[place] = value.clone(),
                None => new.push((place, text, key)),
            }
        }
        for (place, text, key) in new {
            cells[place] = self.0.entry(key).or_insert_with(|| cell::text(text)).clone();
        }
    }
}
