//! Lists. They are values, so a change makes a new one.
//!
//! A short list is one block of memory. A long one is a rope: an AVL tree whose leaves are short lists, so
//! that a changed list shares all but one path with the old. It is our own because the limit on memory has to
//! know which blocks are shared, and a library's vector does not tell.
//!
//! Programs mostly work at a list's ends. So the root alone may be out of balance, with a leaf as one of its
//! halves, and adding or removing an item there copies only that leaf.

mod dictionary;

pub(crate) use dictionary::Dictionary;

use super::Value;
use super::budget::{Budget, Charge};
use super::derived::Derived;
use crate::diagnostic::Message;
use crate::limits::{LIST_DEPTH, LIST_ITEMS, spelled};
use once_cell::race::OnceBox;
use std::sync::atomic::AtomicBool;
use std::{fmt, ops::Range};
use triomphe::ThinArc;

/// Items in a leaf. Up to this length, copying a list is cheaper than sharing it.
const LEAF: usize = 32;

/// A list that is cheap to clone.
#[derive(Clone)]
pub struct List(ThinArc<Header, Value>);

/// A leaf's values are its items. A branch's are its two halves. If the list holds lists, the first key of each half
/// follows, by which a dictionary is searched.
struct Header {
    len: u32,
    /// Items at every depth. Sharing lets this double at no cost, but printing would pay for it.
    weight: u32,
    /// Of lists inside lists.
    depth: u8,
    /// Of the tree: 0 for a leaf.
    height: u8,
    /// Whether the items are known to be pairs with rising keys. If so, that is known of both halves too.
    is_dictionary: AtomicBool,
    charge: Charge,
    derived: OnceBox<Derived>,
}

impl Header {
    fn values(&self) -> usize {
        match (self.height, self.depth) {
            (0, _) => self.len as usize,
            (_, 1) => 2,
            _ => 4,
        }
    }

    /// The bytes of its block.
    fn size(&self) -> usize {
        2 * size_of::<usize>() + size_of::<Header>() + self.values() * size_of::<Value>()
    }
}

impl Drop for Header {
    fn drop(&mut self) {
        self.charge.release(self.size());
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Front,
    Back,
}

/// The weight and depth that an item gives to the list it is in.
fn measure(item: &Value) -> (usize, usize) {
    match item {
        Value::List(list) => (list.header().weight as usize + 1, usize::from(list.header().depth) + 1),
        _ => (1, 1),
    }
}

fn measure_all<'a>(items: impl Iterator<Item = &'a Value>) -> (usize, usize) {
    items.map(measure).fold((0, 1), |all, one| (all.0 + one.0, all.1.max(one.1)))
}

fn leaf<'a>(len: usize, item: impl Fn(usize) -> &'a Value) -> List {
    let (weight, depth) = measure_all((0..len).map(&item));
    let header = Header {
        len: len as u32,
        weight: weight as u32,
        depth: depth as u8,
        height: 0,
        is_dictionary: AtomicBool::new(false),
        charge: Charge::default(),
        derived: OnceBox::new(),
    };
    List(ThinArc::from_header_and_iter(header, (0..len).map(|index| item(index).clone())))
}

fn branch(front: List, back: List) -> List {
    let [a, b] = [front.header(), back.header()];
    let header = Header {
        len: a.len + b.len,
        weight: a.weight + b.weight,
        depth: a.depth.max(b.depth),
        height: a.height.max(b.height) + 1,
        is_dictionary: AtomicBool::new(false),
        charge: Charge::default(),
        derived: OnceBox::new(),
    };
    let [first, middle] = [&front, &back].map(|half| half.first_key().clone());
    let values = [Value::List(front), Value::List(back), first, middle].into_iter().take(header.values());
    List(ThinArc::from_header_and_iter(header, values))
}

fn tree(items: &[Value]) -> List {
    if items.len() <= LEAF {
        return leaf(items.len(), |index| &items[index]);
    }
    let (front, back) = items.split_at(items.len().div_ceil(LEAF) / 2 * LEAF);
    branch(tree(front), tree(back))
}

/// One balanced tree from two.
fn join(front: &List, back: &List) -> List {
    match (front.halves(), back.halves()) {
        _ if front.is_empty() => back.clone(),
        _ if back.is_empty() => front.clone(),
        (None, None) if front.len() + back.len() <= LEAF => merge(front.values(), back.values()),
        // A leaf goes all the way down, so that small ones meet and merge.
        (Some([a, b]), halves) if halves.is_none() || front.height() > back.height() + 1 => {
            rotated(a.clone(), join(b, back))
        }
        (halves, Some([a, b])) if halves.is_none() || back.height() > front.height() + 1 => {
            rotated(join(front, a), b.clone())
        }
        _ => branch(front.clone(), back.clone()),
    }
}

fn merge(front: &[Value], back: &[Value]) -> List {
    leaf(front.len() + back.len(), |index| front.get(index).unwrap_or_else(|| &back[index - front.len()]))
}

/// A balanced branch of two trees whose heights differ by at most two.
fn rotated(front: List, back: List) -> List {
    let pair = |a: &List, b: &List| branch(a.clone(), b.clone());
    match (front.halves(), back.halves()) {
        (Some([outer, inner]), _) if front.height() > back.height() + 1 => match inner.halves() {
            Some([a, b]) if inner.height() > outer.height() => branch(pair(outer, a), pair(b, &back)),
            _ => branch(outer.clone(), pair(inner, &back)),
        },
        (_, Some([inner, outer])) if back.height() > front.height() + 1 => match inner.halves() {
            Some([a, b]) if inner.height() > outer.height() => branch(pair(&front, a), pair(b, outer)),
            _ => branch(pair(&front, inner), outer.clone()),
        },
        _ => branch(front, back),
    }
}

impl End {
    /// Two parts in the list's order.
    fn ordered<T>(self, at_end: T, rest: T) -> (T, T) {
        if self == End::Front { (at_end, rest) } else { (rest, at_end) }
    }
}

impl List {
    pub(crate) fn new(items: Vec<Value>) -> Result<List, Message> {
        List::of(&items)
    }

    pub(crate) fn of(items: &[Value]) -> Result<List, Message> {
        let (weight, depth) = measure_all(items.iter());
        List::check(weight, depth).map(|()| tree(items))
    }

    pub(crate) fn pair(numbers: [f64; 2]) -> List {
        tree(&numbers.map(Value::Number))
    }

    /// For items that are known to be within the limits.
    pub(super) fn of_few(items: &[Value]) -> List {
        tree(items)
    }

    /// Whether a list of this weight and depth may be made.
    pub(crate) fn check(weight: usize, depth: usize) -> Result<(), Message> {
        if weight > LIST_ITEMS {
            let most = spelled(LIST_ITEMS);
            return Err(Message::new(format!(
                "a list may hold at most {most} items, with those of its inner lists"
            )));
        }
        if depth > LIST_DEPTH {
            let hint = "`lput item list` adds to a list, and `se` joins two; `list` puts one inside another";
            return Err(
                Message::new(format!("lists can be at most {LIST_DEPTH} deep inside each other")).hint(hint)
            );
        }
        Ok(())
    }

    fn checked(self) -> Result<List, Message> {
        List::check(self.header().weight as usize, self.header().depth.into()).map(|()| self)
    }

    #[inline]
    fn header(&self) -> &Header {
        &self.0.header.header
    }

    #[inline]
    fn height(&self) -> u8 {
        self.header().height
    }

    #[inline]
    fn values(&self) -> &[Value] {
        &self.0.slice
    }

    /// None for a leaf.
    #[inline]
    fn halves(&self) -> Option<[&List; 2]> {
        match self.values() {
            [Value::List(front), Value::List(back), ..] if self.height() > 0 => Some([front, back]),
            _ => None,
        }
    }

    pub(super) fn derived(&self) -> &Derived {
        self.header().derived.get_or_init(Box::default)
    }

    /// The same for clones, and for no other list that is alive.
    pub(crate) fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }

    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.header().len as usize
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at a place, counted from 0.
    #[inline]
    pub fn get(&self, place: usize) -> Option<&Value> {
        self.run_from(place).first()
    }

    /// The items from an index to the end of its leaf.
    #[inline]
    fn run_from(&self, mut index: usize) -> &[Value] {
        let mut list = self;
        while let Some([front, back]) = list.halves() {
            (list, index) = if index < front.len() { (front, index) } else { (back, index - front.len()) };
        }
        list.values().get(index..).unwrap_or_default()
    }

    /// The items in order.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Value> {
        Items { list: self, left: 0..self.len(), run: [].iter() }
    }

    /// The two numbers of a list that holds just those.
    #[inline]
    pub(crate) fn as_pair(&self) -> Option<[f64; 2]> {
        if self.len() == 2 { Some([self.get(0)?.as_number()?, self.get(1)?.as_number()?]) } else { None }
    }

    /// The same list with its root in balance.
    fn balanced(&self) -> List {
        match self.halves() {
            Some([front, back]) if front.height().abs_diff(back.height()) > 1 => join(front, back),
            _ => self.clone(),
        }
    }

    /// A balanced tree of some of the items.
    pub(crate) fn slice(&self, range: Range<usize>) -> List {
        let Range { start, end } = range;
        match self.halves() {
            _ if range.len() == self.len() => self.balanced(),
            None => tree(&self.values()[range]),
            Some([front, _]) if end <= front.len() => front.slice(range),
            Some([front, back]) if start >= front.len() => back.slice(start - front.len()..end - front.len()),
            Some([front, back]) => join(&front.slice(start..front.len()), &back.slice(0..end - front.len())),
        }
    }

    /// The leaf at one end of a branch, and the rest as a balanced tree.
    fn split_leaf(&self, [front, back]: [&List; 2], end: End) -> (List, List) {
        let (mut last, rest) = end.ordered(front, back);
        if last.height() == 0 {
            return (last.clone(), rest.clone());
        }
        while let Some([front, back]) = last.halves() {
            last = end.ordered(front, back).0;
        }
        let rest = if end == End::Front { last.len()..self.len() } else { 0..self.len() - last.len() };
        (last.clone(), self.slice(rest))
    }

    pub(crate) fn with(&self, end: End, item: Value) -> Result<List, Message> {
        let item = std::slice::from_ref(&item);
        let lengthened = |leaf: &List| {
            let (front, back) = end.ordered(item, leaf.values());
            merge(front, back)
        };
        let (last, rest) = match self.halves().map(|halves| self.split_leaf(halves, end)) {
            None if self.len() < LEAF => return lengthened(self).checked(),
            None => (tree(item), self.clone()),
            Some((last, rest)) if last.len() < LEAF => (lengthened(&last), rest),
            Some(_) => (tree(item), self.balanced()),
        };
        let (front, back) = end.ordered(last, rest);
        branch(front, back).checked()
    }

    /// The list without its item at one end. An empty list stays empty.
    pub(crate) fn without(&self, end: End) -> List {
        let shortened = |leaf: &List| {
            let split =
                if end == End::Front { leaf.values().split_first() } else { leaf.values().split_last() };
            tree(split.map_or(&[], |split| split.1))
        };
        match self.halves().map(|halves| self.split_leaf(halves, end)) {
            None => shortened(self),
            Some((last, rest)) if last.len() == 1 => rest,
            Some((last, rest)) => {
                let (front, back) = end.ordered(shortened(&last), rest);
                branch(front, back)
            }
        }
    }

    /// The list with another item at an index that it has.
    pub(crate) fn replaced(&self, index: usize, item: &Value) -> Result<List, Message> {
        match self.halves() {
            None => leaf(self.len(), |each| if each == index { item } else { &self.values()[each] }),
            Some([front, back]) if index < front.len() => branch(front.replaced(index, item)?, back.clone()),
            Some([front, back]) => branch(front.clone(), back.replaced(index - front.len(), item)?),
        }
        .checked()
    }

    /// The list without the item at an index that it has.
    pub(crate) fn removed(&self, index: usize) -> List {
        match self.halves() {
            None => merge(&self.values()[..index], &self.values()[index + 1..]),
            Some([front, back]) if index < front.len() => join(&front.removed(index), back),
            Some([front, back]) => join(front, &back.removed(index - front.len())),
        }
    }

    pub(crate) fn joined(&self, other: &List) -> Result<List, Message> {
        join(&self.balanced(), &other.balanced()).checked()
    }

    /// A block is charged with all that it holds, so the search for new ones ends at the first that is old.
    pub(super) fn charge_to(&self, budget: &Budget) -> bool {
        let is_new = budget.charge_block(&self.header().charge, self.header().size());
        if is_new {
            self.values().iter().for_each(|value| _ = budget.charge(value));
        }
        is_new
    }
}

struct Items<'a> {
    list: &'a List,
    left: Range<usize>,
    /// The rest of the leaf that the front has come to.
    run: std::slice::Iter<'a, Value>,
}

impl<'a> Iterator for Items<'a> {
    type Item = &'a Value;

    #[inline]
    fn next(&mut self) -> Option<&'a Value> {
        let index = self.left.next()?;
        if self.run.len() == 0 {
            self.run = self.list.run_from(index).iter();
        }
        self.run.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl DoubleEndedIterator for Items<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.list.get(self.left.next_back()?)
    }
}

impl PartialEq for List {
    fn eq(&self, other: &List) -> bool {
        self.0.ptr() == other.0.ptr() || (self.len() == other.len() && self.iter().eq(other.iter()))
    }
}

impl fmt::Debug for List {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    pub(super) fn is_balanced(list: &List) -> bool {
        list.halves()
            .is_none_or(|[a, b]| a.height().abs_diff(b.height()) <= 1 && is_balanced(a) && is_balanced(b))
    }

    proptest! {
        #[test]
        fn a_list_reads_as_a_vector_would_and_stays_in_balance(
            len in 0..300usize,
            edits in prop::collection::vec((0..8u8, 1..70usize, any::<prop::sample::Index>()), 0..25),
        ) {
            let mut plain: Vec<Value> = (0..len).map(|n| Value::from(n as f64)).collect();
            let mut list = List::of(&plain).unwrap();
            let mut fresh = (1000..).map(|n| Value::from(f64::from(n)));
            for (edit, times, index) in edits {
                for item in fresh.by_ref().take(if edit > 5 { 1 } else { times }) {
                    let at = index.index(plain.len().max(1));
                    match edit {
                        0 => { list = list.with(End::Front, item.clone()).unwrap(); plain.insert(0, item) }
                        1 => { list = list.with(End::Back, item.clone()).unwrap(); plain.push(item) }
                        _ if plain.is_empty() => {}
                        2 => { list = list.without(End::Front); plain.remove(0); }
                        3 => { list = list.without(End::Back); plain.pop(); }
                        4 => { list = list.removed(at); plain.remove(at); }
                        5 => { list = list.replaced(at, &item).unwrap(); plain[at] = item }
                        6 => { list = list.joined(&List::of(&plain[at..]).unwrap()).unwrap(); plain.extend_from_within(at..) }
                        _ => { list = List::of(&plain[..at]).unwrap().joined(&list).unwrap(); plain = [&plain[..at], &plain].concat() }
                    }
                }
                prop_assert!(list.iter().eq(&plain) && list.iter().rev().eq(plain.iter().rev()));
                prop_assert_eq!((list.len(), list.header().weight as usize), (plain.len(), plain.len()));
                prop_assert!(list.halves().into_iter().flatten().all(is_balanced) && list.get(plain.len()).is_none());
            }
        }
    }
}
