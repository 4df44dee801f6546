//! Dictionaries: lists of `[key value]` pairs in the order of their keys.
//!
//! A list's rope is already a balanced tree, so it serves as the search tree. Each node remembers that it is in
//! order, and an edited list shares all but one path with the old one. So no list is checked twice.

use super::{List, branch, join, leaf, tree};
use crate::diagnostic::Message;
use crate::value::derived::SHORT;
use crate::value::{Value, order};
use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;

/// A list that is known to hold pairs with rising keys.
pub struct Dictionary<'a>(Cow<'a, List>);

#[inline]
fn key_of(item: &Value) -> Option<&Value> {
    match item {
        Value::List(pair) if pair.len() == 2 => pair.get(0),
        _ => None,
    }
}

/// The key of an item, or 0 if it is no pair.
#[inline]
fn key(item: &Value) -> &Value {
    key_of(item).unwrap_or(&Value::ZERO)
}

#[inline]
fn is_before(a: &Value, b: &Value) -> bool {
    if let (Value::Number(a), Value::Number(b)) = (a, b) { a < b } else { order(a, b).is_lt() }
}

/// The index of a key among a leaf's entries, or else the index at which it belongs.
///
/// Each pair lies somewhere on the heap. A scan lets the processor fetch many at once, where a binary search would
/// wait for one after another.
#[inline]
fn search(entries: &[Value], sought: &Value) -> Result<usize, usize> {
    let index = entries.iter().take_while(|entry| is_before(key(entry), sought)).count();
    if entries.get(index).is_some_and(|entry| key(entry) == sought) { Ok(index) } else { Err(index) }
}

/// A leaf's entries, with `new` in place of the one that has a key.
fn spliced(entries: &[Value], sought: &Value, new: Option<&Value>) -> List {
    let (start, end) = search(entries, sought).map_or_else(|at| (at, at), |at| (at, at + 1));
    let (before, new, after) =
        (&entries[..start], new.map_or(&[][..], std::slice::from_ref), &entries[end..]);
    let item = |index: usize| {
        let later = || new.get(index - start).unwrap_or_else(|| &after[index - start - new.len()]);
        before.get(index).unwrap_or_else(later)
    };
    match before.len() + new.len() + after.len() {
        len @ ..=super::LEAF => leaf(len, item),
        len => branch(leaf(len / 2, item), leaf(len - len / 2, |index| item(len / 2 + index))),
    }
}

impl List {
    #[inline]
    pub(super) fn first_key(&self) -> &Value {
        match self.values() {
            [_, _, first, _] if self.height() > 0 => first,
            items => items.first().map_or(&Value::ZERO, key),
        }
    }

    /// Whether a key belongs in the front half of a branch.
    #[inline]
    fn is_in_front(&self, sought: &Value) -> bool {
        is_before(sought, &self.values()[3])
    }

    fn is_dictionary(&self) -> bool {
        let known = &self.header().is_dictionary;
        if known.load(Relaxed) {
            return true;
        }
        let is_in_order = match self.halves() {
            Some([front, back]) => {
                front.is_dictionary()
                    && back.is_dictionary()
                    && front.iter().next_back().is_some_and(|last| self.is_in_front(key(last)))
            }
            None => {
                self.iter().all(|item| key_of(item).is_some())
                    && self.iter().is_sorted_by(|a, b| is_before(key(a), key(b)))
            }
        };
        if is_in_order {
            known.store(true, Relaxed);
        }
        is_in_order
    }

    /// Marks the new nodes of a list that was made in order.
    fn mark_as_dictionary(&self) {
        if !self.header().is_dictionary.load(Relaxed) {
            self.halves().into_iter().flatten().for_each(List::mark_as_dictionary);
            self.header().is_dictionary.store(true, Relaxed);
        }
    }

    /// The pairs in the order of their keys, with only the last of each key. The error is an item that is no pair.
    fn sorted_by_key(&self) -> Result<List, &Value> {
        if let Some(item) = self.iter().find(|item| key_of(item).is_none()) {
            return Err(item);
        }
        let mut entries: Vec<Value> = self.iter().cloned().collect();
        entries.reverse();
        entries.sort_by(|a, b| order(key(a), key(b)));
        entries.dedup_by(|a, b| key(a) == key(b));
        let sorted = tree(&entries);
        sorted.mark_as_dictionary();
        Ok(sorted)
    }

    /// The two halves of a branch, after the edit of the one that a key belongs in.
    fn edited_halves(&self, [front, back]: [&List; 2], sought: &Value, new: Option<&Value>) -> [List; 2] {
        let edited = |half: &List| match half.halves() {
            None => spliced(half.values(), sought, new),
            Some(halves) => {
                let [front, back] = half.edited_halves(halves, sought, new);
                let is_level = front.height().abs_diff(back.height()) <= 1;
                // Small leaves go through `join`, which merges them.
                let is_small = front.len().min(back.len()) < super::LEAF / 4;
                if is_level && !is_small { branch(front, back) } else { join(&front, &back) }
            }
        };
        // The new branch will need these. Read now, they arrive from memory while the search goes on.
        std::hint::black_box([front, back].map(|half| half.first_key().as_number()));
        if self.is_in_front(sought) { [edited(front), back.clone()] } else { [front.clone(), edited(back)] }
    }
}

impl<'a> Dictionary<'a> {
    /// Any list of pairs will do. The error is an item that is no pair.
    #[inline]
    pub fn new(list: &'a List) -> Result<Dictionary<'a>, &'a Value> {
        if list.is_dictionary() {
            return Ok(Dictionary(Cow::Borrowed(list)));
        } else if list.len() <= SHORT {
            return Ok(Dictionary(Cow::Owned(list.sorted_by_key()?)));
        }
        let kept = &list.derived().dictionary;
        let sorted = match kept.get() {
            Some(sorted) => sorted,
            None => list.sorted_by_key().map(|sorted| kept.get_or_init(|| sorted))?,
        };
        Ok(Dictionary(Cow::Borrowed(sorted)))
    }

    pub fn get(&self, sought: &Value) -> Option<&Value> {
        let mut list = &*self.0;
        while let Some([front, back]) = list.halves() {
            list = if list.is_in_front(sought) { front } else { back };
        }
        let Value::List(entry) = &list.values()[search(list.values(), sought).ok()?] else { return None };
        entry.get(1)
    }

    pub fn with(&self, key: &Value, value: &Value) -> Result<List, Message> {
        let entry = Value::List(List::of(&[key.clone(), value.clone()])?);
        self.edited(key, Some(&entry)).checked()
    }

    pub fn without(&self, key: &Value) -> List {
        self.edited(key, None)
    }

    fn edited(&self, sought: &Value, new: Option<&Value>) -> List {
        let list = &*self.0;
        let edited = match list.halves().map(|halves| list.edited_halves(halves, sought, new)) {
            None => spliced(list.values(), sought, new),
            // A leaf at the root stays there, where the next `bf` of a priority queue finds it at once.
            Some([front, back]) if front.height() == 0 && !front.is_empty() && back.height() > 0 => {
                branch(front, back)
            }
            Some([front, back]) => join(&front, &back),
        };
        edited.mark_as_dictionary();
        edited
    }
}

#[cfg(test)]
mod tests {
    use super::super::{End, tests::is_balanced};
    use super::*;
    use proptest::prelude::*;
    use std::collections::BTreeMap;

    fn entry(key: i32, value: i32) -> Value {
        Value::List(List::pair([key.into(), value.into()]))
    }

    proptest! {
        #[test]
        fn a_dictionary_reads_as_a_map_would_and_stays_in_balance(
            first in prop::collection::vec(0..600, 0..400),
            edits in prop::collection::vec((0..7u8, 1..80, 0..600, 1..9), 0..20),
        ) {
            let mut map: BTreeMap<i32, i32> = first.iter().copied().zip(0..).collect();
            let unsorted = List::new(first.iter().zip(0..).map(|(&key, value)| entry(key, value)).collect());
            let mut list = Dictionary::new(&unsorted.unwrap()).unwrap().without(&"absent".into());
            for (edit, times, start, stride) in edits {
                for time in 0..times {
                    let key = (start + time * stride) % 600;
                    let (dictionary, sought) = (Dictionary::new(&list).unwrap(), Value::from(f64::from(key)));
                    let found = dictionary.get(&sought).and_then(Value::as_number);
                    prop_assert_eq!(found, map.get(&key).map(|&value| value.into()));
                    list = match edit {
                        0..=2 => { map.insert(key, time); dictionary.with(&sought, &f64::from(time).into()).unwrap() }
                        3 => { map.remove(&key); dictionary.without(&sought) }
                        4 => { map.pop_first(); list.without(End::Front) }
                        5 => { map.pop_last(); list.without(End::Back) }
                        _ => {
                            // A pair that is added at the end is out of order, or repeats a key.
                            map.insert(key, time);
                            let longer = list.with(End::Back, entry(key, time)).unwrap();
                            Dictionary::new(&longer).unwrap().without(&"absent".into())
                        }
                    };
                }
                prop_assert!(list.iter().cloned().eq(map.iter().map(|(&key, &value)| entry(key, value))));
                prop_assert!(list.halves().into_iter().flatten().all(is_balanced));
            }
        }
    }
}
