//! Lists. They are values, so a change makes a new one; long ones share structure to make that cheap.

use super::{Value, held::Held};
use crate::diagnostic::Message;
use crate::limits::{LIST_DEPTH, LIST_ITEMS, spelled};
use imbl::Vector;
use std::sync::Arc;

/// Up to this length, copying a list is cheaper than sharing it.
const SHORT: usize = 32;

/// A list that is cheap to clone.
#[derive(Clone, Debug)]
pub struct List(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    items: Items,
    /// Items at every depth. Sharing lets this double at no cost, but printing would pay for it.
    weight: usize,
    /// At least the depth of nesting.
    depth: usize,
    _held: Held,
}

#[derive(Debug)]
enum Items {
    Short(Vec<Value>),
    Long(Box<Vector<Value>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Front,
    Back,
}

/// The weight and depth that an item gives to the list it is in.
fn measure(item: &Value) -> (usize, usize) {
    match item {
        Value::List(list) => (list.0.weight + 1, list.0.depth + 1),
        _ => (1, 1),
    }
}

impl List {
    pub(crate) const FRONT: End = End::Front;
    pub(crate) const BACK: End = End::Back;

    pub(crate) fn new(items: Vec<Value>) -> Result<List, Message> {
        let (weight, depth) =
            items.iter().map(measure).fold((0, 1), |all, one| (all.0 + one.0, all.1.max(one.1)));
        List::check(weight, depth)?;
        let items =
            if items.len() <= SHORT { Items::Short(items) } else { Items::Long(Box::new(items.into())) };
        Ok(List::unchecked(items, weight, depth))
    }

    pub(crate) fn pair([first, second]: [f64; 2]) -> List {
        List::unchecked(Items::Short(vec![first.into(), second.into()]), 2, 1)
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
            return Err(Message::new(format!("lists may lie at most {LIST_DEPTH} deep inside each other"))
                .hint(
                    "`lput item list` adds to a list, and `se` joins two; `list` puts one inside another",
                ));
        }
        Held::check()
    }

    fn unchecked(items: Items, weight: usize, depth: usize) -> List {
        let length = match &items {
            Items::Short(items) => items.len(),
            Items::Long(items) => items.len(),
        };
        List(Arc::new(Contents { items, weight, depth, _held: Held::new(length * size_of::<Value>()) }))
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        match &self.0.items {
            Items::Short(items) => items.len(),
            Items::Long(items) => items.len(),
        }
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at a place, counted from 0.
    pub fn get(&self, place: usize) -> Option<&Value> {
        match &self.0.items {
            Items::Short(items) => items.get(place),
            Items::Long(items) => items.get(place),
        }
    }

    /// The items in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Value> {
        let (short, long) = match &self.0.items {
            Items::Short(items) => (&items[..], None),
            Items::Long(items) => (&[][..], Some(items.iter())),
        };
        short.iter().chain(long.into_iter().flatten())
    }

    pub(crate) fn with(&self, end: End, item: Value) -> Result<List, Message> {
        let Items::Long(items) = &self.0.items else {
            let mut items = Vec::with_capacity(self.len() + 1);
            items.extend(self.iter().cloned());
            items.insert(if end == End::Front { 0 } else { items.len() }, item);
            return List::new(items);
        };
        let (weight, depth) = measure(&item);
        let (weight, depth) = (self.0.weight + weight, self.0.depth.max(depth));
        List::check(weight, depth)?;
        let mut items = items.clone();
        if end == End::Front {
            items.push_front(item)
        } else {
            items.push_back(item)
        }
        Ok(List::unchecked(Items::Long(items), weight, depth))
    }

    /// The list without its item at one end. An empty list stays empty.
    pub(crate) fn without(&self, end: End) -> Result<List, Message> {
        match &self.0.items {
            Items::Long(items) if items.len() > SHORT => {
                Held::check()?;
                let mut items = items.clone();
                let gone = if end == End::Front { items.pop_front() } else { items.pop_back() };
                let weight = self.0.weight - gone.map_or(0, |gone| measure(&gone).0);
                Ok(List::unchecked(Items::Long(items), weight, self.0.depth))
            }
            _ => {
                let kept =
                    self.iter().skip(usize::from(end == End::Front)).take(self.len().saturating_sub(1));
                List::new(kept.cloned().collect())
            }
        }
    }

    /// The list with another item, or none, at a place that it has.
    pub(crate) fn spliced(&self, place: usize, new: Option<&Value>) -> Result<List, Message> {
        let Items::Long(items) = &self.0.items else {
            return List::new(
                self.iter().take(place).chain(new).chain(self.iter().skip(place + 1)).cloned().collect(),
            );
        };
        let (weight, depth) = new.map_or((0, 0), measure);
        let (weight, depth) = (self.0.weight + weight - measure(&items[place]).0, self.0.depth.max(depth));
        List::check(weight, depth)?;
        let mut items = items.clone();
        match new {
            Some(new) => items.set(place, new.clone()),
            None => items.remove(place),
        };
        Ok(List::unchecked(Items::Long(items), weight, depth))
    }

    pub(crate) fn joined(&self, other: &List) -> Result<List, Message> {
        let (weight, depth) = (self.0.weight + other.0.weight, self.0.depth.max(other.0.depth));
        List::check(weight, depth)?;
        if self.len() + other.len() <= SHORT {
            return List::new(self.iter().chain(other.iter()).cloned().collect());
        }
        let long = |list: &List| match &list.0.items {
            Items::Short(items) => Vector::from(items),
            Items::Long(items) => (**items).clone(),
        };
        Ok(List::unchecked(Items::Long(Box::new(long(self) + long(other))), weight, depth))
    }
}

impl PartialEq for List {
    fn eq(&self, other: &List) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.len() == other.len() && self.iter().eq(other.iter()))
    }
}
