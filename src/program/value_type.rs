//! The inferred type of a value: the set of things that it may be.

use crate::value::Value;
use crate::world::{Breed, EVERY_BREED};
use std::ops::BitOr;

/// A set of kinds of value. They are finer than the four that a user sees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Kinds(u16);

impl Kinds {
    pub const NONE: Kinds = Kinds(0);
    pub const NUMBER: Kinds = Kinds(1);
    /// A sum, mean, least or greatest of amounts, which is never meant as a who number.
    pub const SUMMARY: Kinds = Kinds(1 << 1);
    /// The 0 of a variable that has not been set.
    pub const UNSET: Kinds = Kinds(1 << 2);
    pub const TURTLE: Kinds = Kinds(1 << 3);
    pub const NOBODY: Kinds = Kinds(1 << 4);
    pub const PATCH: Kinds = Kinds(1 << 5);
    pub const LINK: Kinds = Kinds(1 << 6);
    pub const TRUTH: Kinds = Kinds(1 << 7);
    pub const TEXT: Kinds = Kinds(1 << 8);
    /// The `[who value]` of `who-min-of` and `who-max-of`.
    pub const RANKED: Kinds = Kinds(1 << 9);
    pub const LIST: Kinds = Kinds(1 << 10);
    const ALL: Kinds = Kinds((1 << 11) - 1);
    /// A list of numbers that vector words or arithmetic have made. It tells the walker to expect one, so unknown values lack it.
    pub const VECTOR: Kinds = Kinds(1 << 11);
    /// Arithmetic on something that is only perhaps a list. It is expected to be a number, but may be a vector.
    pub const LIKELY_NUMBER: Kinds = Kinds(1 << 12);

    pub const AMOUNTS: Kinds = Kinds::NUMBER.and(Kinds::SUMMARY).and(Kinds::UNSET).and(Kinds::LIKELY_NUMBER);
    /// All that are numbers to the user.
    pub const NUMBERS: Kinds = Kinds::AMOUNTS.and(Kinds::TURTLE).and(Kinds::NOBODY);
    /// All that are lists to the user.
    pub const LISTS: Kinds =
        Kinds::PATCH.and(Kinds::LINK).and(Kinds::RANKED).and(Kinds::LIST).and(Kinds::VECTOR);

    /// The same as `|`, for constants.
    pub const fn and(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }

    pub fn is_empty(self) -> bool {
        self == Kinds::NONE
    }

    pub fn meets(self, other: Kinds) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Kinds) -> Kinds {
        Kinds(self.0 & !other.0)
    }

    /// Whether it has some of these kinds, and no others.
    pub fn is_only(self, other: Kinds) -> bool {
        !self.is_empty() && self.without(other).is_empty()
    }

    /// `other` if this set meets `wanted`, and else no kind.
    pub fn implies(self, wanted: Kinds, other: Kinds) -> Kinds {
        if self.meets(wanted) { other } else { Kinds::NONE }
    }
}

impl BitOr for Kinds {
    type Output = Kinds;

    fn bitor(self, other: Kinds) -> Kinds {
        self.and(other)
    }
}

/// A set of breeds, or of kinds of link. Breeds that lie 64 apart share a bit, so the set may be too large.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Breeds(u64);

impl Breeds {
    pub const ALL: Breeds = Breeds(u64::MAX);

    pub fn of(breed: Breed) -> Breeds {
        if breed == EVERY_BREED { Breeds::ALL } else { Breeds(1 << (breed % 64)) }
    }

    pub fn meets(self, other: Breeds) -> bool {
        self.0 & other.0 != 0
    }
}

/// The default is the type of no value at all, from which inference starts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ValueType {
    /// The kinds of the value, of its items, and of their items. Deeper items may be anything, which keeps the
    /// number of types finite. The item of a `[who value]` pair is its value.
    levels: [Kinds; 3],
    /// The breeds of the turtles at any level.
    breeds: Breeds,
}

impl From<Kinds> for ValueType {
    fn from(kinds: Kinds) -> ValueType {
        let breeds = if kinds.meets(Kinds::TURTLE) { Breeds::ALL } else { Breeds::default() };
        ValueType { levels: [kinds, Kinds::NONE, Kinds::NONE], breeds }
    }
}

impl BitOr for ValueType {
    type Output = ValueType;

    fn bitor(self, other: ValueType) -> ValueType {
        ValueType {
            levels: std::array::from_fn(|level| self.levels[level] | other.levels[level]),
            breeds: Breeds(self.breeds.0 | other.breeds.0),
        }
    }
}

impl ValueType {
    pub const ANY: ValueType = ValueType { levels: [Kinds::ALL; 3], breeds: Breeds::ALL };

    /// The type of a constant. A list as long as a large table is not gone through.
    pub fn of_value(value: &Value) -> ValueType {
        const MOST_ITEMS: usize = 1_000;
        match value {
            Value::Number(_) => Kinds::NUMBER.into(),
            Value::Bool(_) => Kinds::TRUTH.into(),
            Value::Text(_) => Kinds::TEXT.into(),
            Value::List(list) if list.len() > MOST_ITEMS => ValueType::ANY.listed(),
            Value::List(list) => ValueType::union(list.iter().map(ValueType::of_value)).listed(),
        }
    }

    pub fn turtle(breed: Breed) -> ValueType {
        ValueType { breeds: Breeds::of(breed), ..Kinds::TURTLE.into() }
    }

    pub fn union(types: impl IntoIterator<Item = ValueType>) -> ValueType {
        types.into_iter().fold(ValueType::default(), BitOr::bitor)
    }

    pub fn kinds(self) -> Kinds {
        self.levels[0]
    }

    /// Whether a value that is used in arithmetic is expected to be a vector there.
    pub fn is_likely_vector(self) -> bool {
        let kinds = self.kinds();
        kinds.meets(Kinds::VECTOR) || kinds.without(Kinds::UNSET | Kinds::NOBODY).is_only(Kinds::LISTS)
    }

    /// Whether it could be one.
    pub fn may_be_vector(self) -> bool {
        self.kinds().meets(Kinds::LISTS | Kinds::LIKELY_NUMBER)
    }

    /// The breeds that it may have when it is used as a turtle. Any number may be a who number.
    pub fn breeds(self) -> Breeds {
        if self.kinds().is_only(Kinds::TURTLE | Kinds::NOBODY) { self.breeds } else { Breeds::ALL }
    }

    /// The same without some kinds at its first level.
    pub fn without(mut self, kinds: Kinds) -> ValueType {
        self.levels[0] = self.levels[0].without(kinds);
        if !self.kinds().meets(Kinds::LIST | Kinds::RANKED) {
            self.levels[1..].fill(Kinds::NONE);
        }
        self
    }

    /// A list of such values.
    pub fn listed(self) -> ValueType {
        ValueType { levels: [Kinds::LIST, self.levels[0], self.levels[1]], ..self }
    }

    /// `[who value]` for a turtle of a breed, and such a value.
    pub fn ranked(self, breed: Breed) -> ValueType {
        ValueType {
            levels: [Kinds::RANKED, self.levels[0], Kinds::NONE],
            breeds: Breeds(self.breeds.0 | Breeds::of(breed).0),
        }
    }

    pub fn first_item(self) -> ValueType {
        let who = self.kinds().implies(Kinds::RANKED, Kinds::TURTLE | Kinds::NOBODY);
        self.without(Kinds::RANKED).last_item() | ValueType { breeds: self.breeds, ..who.into() }
    }

    pub fn last_item(self) -> ValueType {
        let [kinds, items, inner] = self.levels;
        let stored = ValueType {
            levels: [items, inner, inner.implies(Kinds::LIST | Kinds::RANKED, Kinds::ALL)],
            ..self
        };
        let implied = kinds.implies(Kinds::PATCH | Kinds::VECTOR | Kinds::LIKELY_NUMBER, Kinds::NUMBER)
            | kinds.implies(Kinds::LINK, Kinds::TURTLE)
            | kinds.implies(Kinds::TEXT, Kinds::TEXT);
        stored | implied.into()
    }

    pub fn any_item(self) -> ValueType {
        self.first_item() | self.last_item()
    }
}
