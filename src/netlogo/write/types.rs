//! What a NetLogo value can be. Starling has a word for each kind of agent where NetLogo has one for all, so the
//! translation of `ask x` depends on the type of `x`.

use crate::diagnostic::Span;
use crate::netlogo::primitives::{self, Callers};
use std::collections::BTreeSet;

/// The first four have the values of [`Callers`], so that a type can also say who runs some code.
pub type Kinds = u32;

pub const OBSERVER: Kinds = primitives::OBSERVER as Kinds;
pub const TURTLE: Kinds = primitives::TURTLE as Kinds;
pub const PATCH: Kinds = primitives::PATCH as Kinds;
pub const LINK: Kinds = primitives::LINK as Kinds;
pub const AGENT: Kinds = TURTLE | PATCH | LINK;
/// A set of agents is its members' kind, shifted by this.
const SETS: u32 = 3;
pub const TURTLES: Kinds = TURTLE << SETS;
pub const PATCHES: Kinds = PATCH << SETS;
pub const LINKS: Kinds = LINK << SETS;
/// A breed of turtles as a value. It is a number in Starling, where any other set is a list.
pub const BREED: Kinds = 1 << 7;
pub const SET: Kinds = TURTLES | PATCHES | LINKS | BREED;
pub const NOBODY: Kinds = 1 << 8;
/// The number 0 as it is written out. Beside agents it stands for "not set".
pub const ZERO: Kinds = 1 << 9;
pub const WHOLE: Kinds = 1 << 10;
pub const FRACTION: Kinds = 1 << 11;
pub const NUMBER: Kinds = ZERO | WHOLE | FRACTION;
pub const TRUTH: Kinds = 1 << 12;
pub const TEXT: Kinds = 1 << 13;
pub const LIST: Kinds = 1 << 14;
/// A table or an array. NetLogo changes these in place, and Starling has only values.
pub const MUTABLE: Kinds = 1 << 15;
pub const LAMBDA: Kinds = 1 << 16;

/// Types of items are followed so many lists deep, which keeps the number of types finite.
const LIST_DEPTH: usize = 4;
/// A longer list is no record, and all its items have one type.
const MOST_FIELDS: usize = 6;
/// With more strings than this a type stands for any string.
const MOST_TEXTS: usize = 400;
/// A string that was joined more often than this is known only by its beginning.
const MOST_JOINS: u8 = 3;

#[derive(Clone, Default, PartialEq)]
pub struct Type {
    pub kinds: Kinds,
    /// A bit for each breed that its turtles or links may have.
    pub breeds: u64,
    pub texts: BTreeSet<Pattern>,
    /// Its anonymous procedures, by their places.
    pub lambdas: BTreeSet<Span>,
    pub items: Option<Box<Type>>,
    /// The type of the item at each place, while all its lists are short records that `list` has made. None once
    /// any other list may be among them.
    pub fields: Option<Vec<Type>>,
}

/// A string, or the beginning of one.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern {
    pub text: String,
    pub is_whole: bool,
    joins: u8,
}

impl Pattern {
    pub fn admits(&self, text: &str) -> bool {
        let own = self.text.to_lowercase();
        if self.is_whole { text == own } else { text.starts_with(&own) }
    }
}

impl From<Kinds> for Type {
    fn from(kinds: Kinds) -> Type {
        let texts = (kinds & TEXT != 0).then(Pattern::default).into_iter().collect();
        Type { kinds, texts, ..Type::default() }
    }
}

impl Type {
    pub fn agents(kinds: Kinds, breeds: u64) -> Type {
        Type { kinds, breeds, ..Type::default() }
    }

    pub fn set_of(kind: Kinds, breeds: u64) -> Type {
        Type::agents(kind << SETS, breeds)
    }

    pub fn text(text: &str) -> Type {
        Type { texts: [Pattern { text: text.into(), is_whole: true, joins: 0 }].into(), ..TEXT.into() }
    }

    pub fn number(number: f64) -> Type {
        Type::from(if number == 0.0 {
            ZERO
        } else if number.fract() == 0.0 {
            WHOLE
        } else {
            FRACTION
        })
    }

    pub fn may_be(&self, kinds: Kinds) -> bool {
        self.kinds & kinds != 0
    }

    /// Whether it is of these kinds whenever it has been set.
    pub fn is_only(&self, kinds: Kinds) -> bool {
        self.may_be(kinds) && !self.may_be(!(kinds | ZERO))
    }

    /// Whether two values are known, and can never be of one of Starling's types.
    pub fn never_equals(&self, other: &Type) -> bool {
        let are_agents = self.may_be(AGENT) && other.may_be(AGENT);
        let [own, theirs] = [self, other].map(|side| {
            let widened = |some: Kinds, all: Kinds| if side.may_be(some) { all } else { 0 };
            let kinds = side.kinds
                | widened(NUMBER | TURTLE | BREED, NUMBER)
                | widened(SET & !BREED | MUTABLE | LAMBDA, LIST);
            if are_agents { kinds & !NOBODY } else { kinds | widened(AGENT, NOBODY) }
        });
        own & theirs == 0 && own != 0 && theirs != 0
    }

    pub fn callers(&self) -> Callers {
        (self.kinds & (OBSERVER | AGENT)) as Callers
    }

    /// The kinds of agent in the sets that it may be.
    pub fn member_kinds(&self) -> Kinds {
        (self.kinds >> SETS) & AGENT | if self.may_be(BREED) { TURTLE } else { 0 }
    }

    /// Whether a 0 in it means that no agent has been stored yet.
    pub fn is_agent_or_unset(&self) -> bool {
        self.may_be(AGENT) && self.is_only(AGENT | NOBODY)
    }

    pub fn listed(self) -> Type {
        Type { kinds: LIST, items: Some(Box::new(self.cut(LIST_DEPTH - 1))), ..Type::default() }
    }

    /// The type of a list of just these items.
    pub fn record(fields: Vec<Type>) -> Type {
        let list = Type::union(&fields).listed();
        let fields = fields.into_iter().map(|field| field.cut(0)).collect::<Vec<_>>();
        Type { fields: Some(fields).filter(|fields| fields.len() <= MOST_FIELDS), ..list }
    }

    /// The type of the item at a place, counted from 0.
    pub fn item_at(&self, place: usize) -> Type {
        match self.fields.as_ref().filter(|_| self.is_only(LIST)).map(|fields| fields.get(place)) {
            // What a field holds further down is known only of all the items together.
            Some(Some(field)) if field.may_be(LIST | MUTABLE) => self.item().without(!field.kinds),
            Some(field) => field.cloned().unwrap_or_default(),
            None => self.item(),
        }
    }

    fn cut(mut self, depth: usize) -> Type {
        self.fields.take_if(|_| depth == 0);
        self.items = self.items.filter(|_| depth > 0).map(|items| Box::new(items.cut(depth - 1)));
        self
    }

    /// The type of its items, letters or members.
    pub fn item(&self) -> Type {
        let members = Type::agents(self.member_kinds(), if self.may_be(SET) { self.breeds } else { 0 });
        self.items.as_deref().cloned().unwrap_or_default().or(&members).or(&(self.kinds & TEXT).into())
    }

    /// The type of a part of it, or of the same items in another order.
    pub fn part(&self) -> Type {
        Type { fields: None, ..self.clone() }.or(&(self.kinds & TEXT).into())
    }

    pub fn without(mut self, kinds: Kinds) -> Type {
        self.kinds &= !kinds;
        self.items.take_if(|_| self.kinds & (LIST | MUTABLE) == 0);
        self.fields.take_if(|_| self.kinds & LIST == 0);
        self.texts.retain(|_| kinds & TEXT == 0);
        self
    }

    pub fn or(mut self, other: &Type) -> Type {
        self.fields = match (self.fields.take(), &other.fields) {
            (own, _) if !other.may_be(LIST) => own,
            (_, theirs) if !self.may_be(LIST) => theirs.clone(),
            (Some(mut own), Some(theirs)) => {
                own.resize(own.len().max(theirs.len()), Type::default());
                own.iter_mut().zip(theirs).for_each(|(own, theirs)| *own = std::mem::take(own).or(theirs));
                Some(own)
            }
            _ => None,
        };
        self.kinds |= other.kinds;
        self.breeds |= other.breeds;
        self.lambdas.extend(&other.lambdas);
        let is_any_text = |texts: &BTreeSet<Pattern>| {
            texts.len() == 1 && texts.contains(&Pattern { joins: u8::MAX, ..Pattern::default() })
        };
        if !is_any_text(&self.texts) {
            self.texts.extend(other.texts.iter().cloned());
            if self.texts.len() > MOST_TEXTS || is_any_text(&other.texts) {
                self.texts = [Pattern { joins: u8::MAX, ..Pattern::default() }].into();
            }
        }
        if let Some(items) = &other.items {
            self.items = Some(Box::new(self.items.take().map_or_else(Type::default, |own| *own).or(items)));
        }
        self
    }

    pub fn union<'a>(types: impl IntoIterator<Item = &'a Type>) -> Type {
        types.into_iter().fold(Type::default(), Type::or)
    }

    /// The type of `word` of this and another.
    pub fn joined(&self, next: &Type) -> Type {
        let printed = |of: &Type| {
            let others = of.may_be(!TEXT).then(Pattern::default);
            of.texts.iter().cloned().chain(others).collect::<Vec<_>>()
        };
        let (heads, tails) = (printed(self), printed(next));
        let mut texts = BTreeSet::new();
        for head in &heads {
            if head.is_whole && head.joins < MOST_JOINS && heads.len() * tails.len() <= MOST_TEXTS / 4 {
                texts.extend(tails.iter().map(|tail| match head.joins.max(tail.joins) {
                    joins @ ..MOST_JOINS => Pattern {
                        text: head.text.clone() + &tail.text,
                        is_whole: tail.is_whole,
                        joins: joins + 1,
                    },
                    _ => Pattern { is_whole: false, ..head.clone() },
                }));
            } else {
                texts.insert(Pattern { is_whole: false, ..head.clone() });
            }
        }
        Type { texts, ..TEXT.into() }
    }
}
