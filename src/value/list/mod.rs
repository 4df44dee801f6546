//! Lists. They are values, so a change makes a new one.
//!
//! A list of a few small whole numbers is [`Inline`]. Any other short list is one block of memory. A long one is a rope: an AVL tree whose leaves are short lists, so
//! that a changed list shares all but one path with the old. It is our own because the limit on memory has to
//! know which blocks are shared, and a library's vector does not tell.
//!
//! Programs mostly work at a list's ends. So the root alone may be out of balance, with a leaf as one of its
//! halves, and adding or removing an item there copies only that leaf.

mod dictionary;
mod inline;

pub(crate) use dictionary::Dictionary;

use super::Value;
use super::budget::{Budget, Charge};
use super::derived::Derived;
use crate::diagnostic::Message;
use crate::limits::{LIST_DEPTH, LIST_ITEMS, spelled};
use inline::Inline;
use once_cell::race::OnceBox;
use std::sync::atomic::AtomicBool;
use std::{fmt, ops::Range};
use triomphe::ThinArc;

/// Items in a leaf. Up to this length, copying a list is cheaper than sharing it.
const LEAF: usize = 32;

/// A list that is cheap to clone.
#[derive(Clone)]
pub struct List(Form);

#[derive(Clone)]
#[repr(u64)] // A whole word for the tag is quicker to test and to move.
enum Form {
    Block(ThinArc<Header, Value>),
    Inline(Inline),
}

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

/// Those of inline lists, by their length. They are never charged.
static INLINE_HEADERS: [Header; inline::MOST_ITEMS + 1] =
    [Header::new(0, 0, 1, 0), Header::new(1, 1, 1, 0), Header::new(2, 2, 1, 0), Header::new(3, 3, 1, 0)];

impl Header {
    #[inline(always)]
    const fn new(len: usize, weight: usize, depth: usize, height: u8) -> Header {
        Header {
            len: len as u32,
            weight: weight as u32,
            depth: depth as u8,
            height,
            is_dictionary: AtomicBool::new(false),
            charge: Charge::none(),
            derived: OnceBox::new(),
        }
    }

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
#[inline(always)]
fn measure(item: &Value) -> (usize, usize) {
    match item {
        Value::List(list) => (list.header().weight as usize + 1, usize::from(list.header().depth) + 1),
        _ => (1, 1),
    }
}

#[inline(always)]
fn measure_all<'a>(items: impl Iterator<Item = &'a Value>) -> (usize, usize) {
    items.map(measure).fold((0, 1), |all, one| (all.0 + one.0, all.1.max(one.1)))
}

#[inline(always)]
fn block(header: Header, values: impl ExactSizeIterator<Item = Value>) -> List {
    List(Form::Block(ThinArc::from_header_and_iter(header, values)))
}

/// The values for some indices. `Iterator::map` would not be inlined, and each value would then pass through memory.
struct Made<F>(Range<usize>, F);

impl<F: Fn(usize) -> Value> Iterator for Made<F> {
    type Item = Value;

    #[inline(always)]
    fn next(&mut self) -> Option<Value> {
        Some(self.1(self.0.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<F: Fn(usize) -> Value> ExactSizeIterator for Made<F> {}

#[inline(always)]
fn inline(len: usize, item: impl Fn(usize) -> Option<f64>) -> Option<List> {
    Inline::new(len, item).map(|inline| List(Form::Inline(inline)))
}

#[inline]
fn leaf<'a>(len: usize, item: impl Fn(usize) -> &'a Value) -> List {
    inline(len, |index| item(index).as_number()).unwrap_or_else(|| {
        let (weight, depth) = measure_all((0..len).map(&item));
        block(Header::new(len, weight, depth, 0), (0..len).map(|index| item(index).clone()))
    })
}

fn branch(front: List, back: List) -> List {
    let [a, b] = [front.header(), back.header()];
    let header = Header::new(
        (a.len + b.len) as usize,
        (a.weight + b.weight) as usize,
        a.depth.max(b.depth).into(),
        a.height.max(b.height) + 1,
    );
    let count = header.values();
    let [first, middle] =
        [&front, &back].map(|half| if count > 2 { half.first_key().clone() } else { Value::ZERO });
    block(header, [Value::List(front), Value::List(back), first, middle].into_iter().take(count))
}

/// A balanced tree over some indices, given the leaf for each stretch of them in turn.
fn tree_of(indices: Range<usize>, leaf: &mut dyn FnMut(Range<usize>) -> List) -> List {
    if indices.len() <= LEAF {
        return leaf(indices);
    }
    let middle = indices.start + indices.len().div_ceil(LEAF) / 2 * LEAF;
    branch(tree_of(indices.start..middle, leaf), tree_of(middle..indices.end, leaf))
}

fn tree(items: &[Value]) -> List {
    tree_of(0..items.len(), &mut |stretch| leaf(stretch.len(), |index| &items[stretch.start + index]))
}

/// One balanced tree from two.
fn join(front: &List, back: &List) -> List {
    match (front.halves(), back.halves()) {
        _ if front.is_empty() => back.clone(),
        _ if back.is_empty() => front.clone(),
        (None, None) if front.len() + back.len() <= LEAF => {
            front.with_items(|front| back.with_items(|back| merge(front, back)))
        }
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
    pub(crate) fn new(mut items: Vec<Value>) -> Result<List, Message> {
        List::taken_from(&mut items)
    }

    /// Moves the items out of a vector, since each copy of a string or a list would take two atomic operations.
    pub(crate) fn taken_from(items: &mut Vec<Value>) -> Result<List, Message> {
        let len = items.len();
        let mut rest = items.drain(..);
        if len > LEAF {
            let (weight, depth) = measure_all(rest.as_slice().iter());
            List::check(weight, depth)?;
        }
        let mut leaf = |stretch: Range<usize>| {
            let items = &rest.as_slice()[..stretch.len()];
            let (weight, depth) = measure_all(items.iter());
            // An inline leaf leaves its items behind, but only the last leaf is so short.
            inline(items.len(), |index| items[index].as_number()).unwrap_or_else(|| {
                block(Header::new(stretch.len(), weight, depth, 0), rest.by_ref().take(stretch.len()))
            })
        };
        tree_of(0..len, &mut leaf).checked()
    }

    pub(crate) fn of(items: &[Value]) -> Result<List, Message> {
        let (weight, depth) = measure_all(items.iter());
        List::check(weight, depth).map(|()| tree(items))
    }

    /// For items that are all numbers or all pairs of numbers, such as the names of agents.
    #[inline]
    pub(crate) fn of_alike(len: usize, item: impl Fn(usize) -> Value + Copy) -> Result<List, Message> {
        let (weight, depth) = if len == 0 { (0, 1) } else { measure(&item(0)) };
        List::check(weight * len, depth)?;
        Ok(tree_of(0..len, &mut |stretch| {
            let len = stretch.len();
            inline(len, |index| item(stretch.start + index).as_number())
                .unwrap_or_else(|| block(Header::new(len, weight * len, depth, 0), Made(stretch, item)))
        }))
    }

    #[inline(always)]
    pub(crate) fn pair(numbers: [f64; 2]) -> List {
        #[inline(never)]
        fn in_block(numbers: [f64; 2]) -> ThinArc<Header, Value> {
            ThinArc::from_header_and_iter(Header::new(2, 2, 1, 0), numbers.map(Value::Number).into_iter())
        }
        inline(2, |index| Some(numbers[index])).unwrap_or_else(|| List(Form::Block(in_block(numbers))))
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
        match &self.0 {
            Form::Block(block) => &block.header.header,
            Form::Inline(inline) => &INLINE_HEADERS[inline.len() % INLINE_HEADERS.len()],
        }
    }

    #[inline]
    fn height(&self) -> u8 {
        self.header().height
    }

    /// Those of its block, if it has one.
    #[inline]
    fn values(&self) -> &[Value] {
        if let Form::Block(block) = &self.0 { &block.slice } else { &[] }
    }

    /// Shows the items of a leaf.
    #[inline]
    fn with_items<T>(&self, look: impl FnOnce(&[Value]) -> T) -> T {
        let spelled;
        look(match &self.0 {
            Form::Block(block) => &block.slice,
            Form::Inline(inline) => {
                spelled = inline.values();
                &spelled[..inline.len()]
            }
        })
    }

    /// None for a leaf.
    #[inline]
    fn halves(&self) -> Option<[&List; 2]> {
        match self.values() {
            [Value::List(front), Value::List(back), ..] if self.height() > 0 => Some([front, back]),
            _ => None,
        }
    }

    /// Only for a list that is too long to be inline.
    pub(super) fn derived(&self) -> &Derived {
        self.header().derived.get_or_init(Box::default)
    }

    /// The same for clones, and for no other list that is alive. An inline list has none.
    #[inline]
    pub(crate) fn address(&self) -> Option<usize> {
        if let Form::Block(block) = &self.0 { Some(block.as_ptr().addr()) } else { None }
    }

    /// Whether it is a clone of another list, which is quicker told than whether they are equal.
    #[inline]
    pub(crate) fn is_clone_of(&self, other: &List) -> bool {
        match (&self.0, &other.0) {
            (Form::Inline(a), Form::Inline(b)) => a == b,
            (Form::Block(a), Form::Block(b)) => a.ptr() == b.ptr(),
            _ => false,
        }
    }

    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Form::Block(block) => block.header.header.len as usize,
            Form::Inline(inline) => inline.len(),
        }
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

    /// The same, if it is a number.
    #[inline(always)]
    pub(crate) fn number(&self, place: usize) -> Option<f64> {
        if let Form::Inline(inline) = self.0 { inline.number(place) } else { self.get(place)?.as_number() }
    }

    /// The items from an index to the end of its leaf.
    #[inline]
    fn run_from(&self, mut index: usize) -> &[Value] {
        let mut list = self;
        while let Some([front, back]) = list.halves() {
            (list, index) = if index < front.len() { (front, index) } else { (back, index - front.len()) };
        }
        match &list.0 {
            Form::Block(block) => block.slice.get(index..),
            Form::Inline(inline) => inline.get(index).map(std::slice::from_ref),
        }
        .unwrap_or_default()
    }

    /// The items in order.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Value> {
        Items { list: self, left: 0..self.len(), run: [].iter() }
    }

    /// The two numbers of a list that holds just those.
    #[inline]
    pub(crate) fn as_pair(&self) -> Option<[f64; 2]> {
        if self.len() == 2 { Some([self.number(0)?, self.number(1)?]) } else { None }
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
            None => self.with_items(|items| tree(&items[range])),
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
            leaf.with_items(|items| {
                let (front, back) = end.ordered(item, items);
                merge(front, back)
            })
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
            leaf.with_items(|items| {
                let split = if end == End::Front { items.split_first() } else { items.split_last() };
                merge(split.map_or(&[], |split| split.1), &[])
            })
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
            None => self.with_items(|items| {
                leaf(items.len(), |each| if each == index { item } else { &items[each] })
            }),
            Some([front, back]) if index < front.len() => branch(front.replaced(index, item)?, back.clone()),
            Some([front, back]) => branch(front.clone(), back.replaced(index - front.len(), item)?),
        }
        .checked()
    }

    /// The list without the item at an index that it has.
    pub(crate) fn removed(&self, index: usize) -> List {
        match self.halves() {
            None => self.with_items(|items| merge(&items[..index], &items[index + 1..])),
            Some([front, back]) if index < front.len() => join(&front.removed(index), back),
            Some([front, back]) => join(front, &back.removed(index - front.len())),
        }
    }

    pub(crate) fn joined(&self, other: &List) -> Result<List, Message> {
        join(&self.balanced(), &other.balanced()).checked()
    }

    /// A block is charged with all that it holds, so the search for new ones ends at the first that is old.
    #[inline(always)]
    pub(super) fn charge_to(&self, budget: &Budget) -> bool {
        matches!(self.0, Form::Block(_)) && self.charge_block_to(budget)
    }

    #[inline(never)]
    fn charge_block_to(&self, budget: &Budget) -> bool {
        let is_new = budget.charge_block(&self.header().charge, self.header().size());
        if is_new {
            for value in self.values() {
                budget.charge(value);
            }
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

    /// It goes leaf by leaf, with no test between two items.
    #[inline]
    fn fold<B, F: FnMut(B, &'a Value) -> B>(mut self, mut result: B, mut combine: F) -> B {
        while !self.left.is_empty() {
            let run = self.list.run_from(self.left.start);
            let run = &run[..run.len().min(self.left.len())];
            result = run.iter().fold(result, &mut combine);
            self.left.start += run.len();
        }
        result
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
        self.is_clone_of(other) || (self.len() == other.len() && self.iter().eq(other.iter()))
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
        fn numbers_come_back_with_their_bits_inline_or_not(
            numbers in prop::collection::vec(
                prop::sample::select(vec![0.0, -0.0, 1.0, -1.0, 0.5, 8191.0, 8192.0, -8192.0, -8193.0, 65537.0, 1e300]),
                0..5,
            ),
        ) {
            let values: Vec<Value> = numbers.iter().map(|&number| number.into()).collect();
            let alike = List::of_alike(values.len(), |index| values[index].clone());
            for list in [List::of(&values), alike, List::new(values.clone())].map(Result::unwrap) {
                let bits = list.iter().map(|item| item.as_number().unwrap().to_bits());
                prop_assert!(bits.eq(numbers.iter().map(|number| number.to_bits())));
                prop_assert_eq!(list.number(numbers.len()), None);
            }
        }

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
