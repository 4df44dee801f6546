//! Vectors of two or three numbers, in a form that needs no allocation.
//!
//! To the user a vector is a list. [`SmallVector`] is how columns and the single walker hold a short one. It can also
//! be one number, since a sum of no members is 0 and a variable starts as 0, and both stand among real vectors.

use super::{List, Value};
use crate::maths::{self, finite_carry};
use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

// The shape of a result is the bitwise or of its inputs' shapes, so a pair and a triple give `MISMATCHED`.
const NUMBER: u64 = 0;
const PAIR: u64 = 1;
const TRIPLE: u64 = 2;
const MISMATCHED: u64 = PAIR | TRIPLE;

/// A squared length below this has lost digits to underflow.
pub const LEAST_EXACT_SQUARE: f64 = 1e-280;

/// A number fills all three items, and a pair repeats its second. So arithmetic needs no branch on the shape, and a spare
/// item is finite whenever the real ones are.
///
/// An operation that fails gives a vector that is not [valid](SmallVector::is_valid), and leaves the error to the code for lists.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct SmallVector {
    pub items: [f64; 3],
    shape: u64,
}

impl From<f64> for SmallVector {
    #[inline(always)]
    fn from(number: f64) -> SmallVector {
        SmallVector { items: [number; 3], shape: NUMBER }
    }
}

impl From<[f64; 2]> for SmallVector {
    #[inline(always)]
    fn from([x, y]: [f64; 2]) -> SmallVector {
        SmallVector { items: [x, y, y], shape: PAIR }
    }
}

impl From<[f64; 3]> for SmallVector {
    #[inline(always)]
    fn from(items: [f64; 3]) -> SmallVector {
        SmallVector { items, shape: TRIPLE }
    }
}

impl SmallVector {
    pub const ZERO: SmallVector = SmallVector { items: [0.0; 3], shape: NUMBER };
    pub const INVALID: SmallVector = SmallVector { items: [f64::NAN; 3], shape: MISMATCHED };

    /// The first two items, or all three.
    #[inline(always)]
    pub fn with_len(len: usize, items @ [x, y, _]: [f64; 3]) -> SmallVector {
        if len == 2 { [x, y].into() } else { items.into() }
    }

    /// A number, or a list of two or three numbers.
    #[inline]
    pub fn of(value: &Value) -> Option<SmallVector> {
        match value {
            Value::Number(number) => Some((*number).into()),
            Value::List(list) => SmallVector::of_list(list),
            _ => None,
        }
    }

    #[inline]
    pub fn of_list(list: &List) -> Option<SmallVector> {
        let item = |index| list.number(index);
        match list.len() {
            2 => Some([item(0)?, item(1)?].into()),
            3 => Some([item(0)?, item(1)?, item(2)?].into()),
            _ => None,
        }
    }

    pub fn to_value(self) -> Value {
        match self.as_number() {
            Some(number) => Value::Number(number),
            None => Value::List(List::of_few(&self.items.map(Value::Number)[..self.len()])),
        }
    }

    /// The number of items, which is 1 for a number.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.shape as usize + 1
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.shape == NUMBER
    }

    #[inline(always)]
    pub fn as_number(self) -> Option<f64> {
        self.is_number().then_some(self.items[0])
    }

    #[inline(always)]
    pub fn as_pair(self) -> Option<[f64; 2]> {
        (self.shape == PAIR).then_some([self.items[0], self.items[1]])
    }

    /// Makes the number 0 of a vector of zeros, if a test holds.
    #[inline(always)]
    pub fn or_zero_if(self, test: bool) -> SmallVector {
        let (kept, [x, y, z]) = (u64::from(test).wrapping_sub(1), self.items);
        SmallVector { items: [f64::from_bits(x.to_bits() & kept), y, z], shape: self.shape & kept }
    }

    /// One item if the vector has a length, and otherwise NaN.
    #[inline(always)]
    pub fn item_if_len(&self, len: usize, axis: usize) -> f64 {
        if self.len() == len { self.items[axis] } else { f64::NAN }
    }

    /// A way through a world of so many dimensions, with a z of 0 in a flat one. The number 0 is no way at all.
    #[inline(always)]
    pub fn as_way(self, dimensions: usize) -> Option<[f64; 3]> {
        let [x, y, z] = self.items;
        (self.len() == dimensions || self.is_zero_number()).then_some([
            x,
            y,
            if dimensions == 3 { z } else { 0.0 },
        ])
    }

    #[inline(always)]
    fn is_zero_number(self) -> bool {
        self.is_number() & (self.items[0] == 0.0)
    }

    /// The number 0 may stand for a vector of zeros, but no other number is a vector.
    #[inline(always)]
    fn is_vector(self) -> bool {
        !self.is_number() | (self.items[0] == 0.0)
    }

    #[inline(always)]
    pub fn is_valid(self) -> bool {
        let [x, y, z] = self.items;
        // Only a mismatched shape reaches the top bit.
        (finite_carry(x) | finite_carry(y) | finite_carry(z) | (self.shape + 1) << 61) >> 63 == 0
    }

    #[inline(always)]
    pub fn valid(self) -> Option<SmallVector> {
        self.is_valid().then_some(self)
    }

    #[inline(always)]
    pub fn map(self, code: impl Fn(f64) -> f64) -> SmallVector {
        let [x, y, z] = self.items;
        SmallVector { items: [code(x), code(y), code(z)], ..self }
    }

    /// Item by item. A number goes with every item.
    #[inline(always)]
    pub fn zip(self, other: SmallVector, code: impl Fn(f64, f64) -> f64) -> SmallVector {
        let (a, b) = (self.items, other.items);
        SmallVector {
            items: [code(a[0], b[0]), code(a[1], b[1]), code(a[2], b[2])],
            shape: self.shape | other.shape,
        }
    }

    #[inline(always)]
    pub fn plus(self, other: SmallVector) -> SmallVector {
        self.zip(other, |a, b| a + b)
    }

    /// NaN where there is none.
    #[inline(always)]
    pub fn dot(self, other: SmallVector) -> f64 {
        let SmallVector { items: [x, y, z], shape } = self.zip(other, |a, b| a * b);
        let sum = if shape == TRIPLE { x + y + z } else { x + y };
        if self.is_vector() & other.is_vector() & (shape != MISMATCHED) { sum } else { f64::NAN }
    }

    /// NaN where there is none, or where its square is too large or too small to be worked out.
    #[inline(always)]
    pub fn norm(self) -> f64 {
        let square = self.dot(self);
        let is_exact = (LEAST_EXACT_SQUARE..f64::INFINITY).contains(&square)
            || (self.items[0] == 0.0 && self.items[1] == 0.0 && self.items[2] == 0.0);
        if is_exact { square.sqrt() } else { f64::NAN }
    }

    #[inline(always)]
    pub fn unit(self) -> SmallVector {
        let norm = self.norm();
        let divisor = if norm == 0.0 { 1.0 } else { norm };
        self.map(|item| item / divisor)
    }

    #[inline(always)]
    pub fn limit(self, most: SmallVector) -> SmallVector {
        let factor = most.as_number().map_or(f64::NAN, |most| shortening(self.norm(), most));
        self.map(|item| item * factor)
    }

    #[inline(always)]
    pub fn cross(self, other: SmallVector) -> SmallVector {
        let product = maths::cross(self.items, other.items);
        match self.shape | other.shape {
            _ if !(self.is_vector() && other.is_vector()) => SmallVector::INVALID,
            NUMBER | PAIR => product[2].into(),
            shape => SmallVector { items: product, shape },
        }
    }
}

/// What a vector of some length is multiplied by to be no longer than `most`, which counts as 0 if it is negative.
#[inline(always)]
pub fn shortening(norm: f64, most: f64) -> f64 {
    let most = if most < 0.0 { 0.0 } else { most };
    if norm <= most { 1.0 } else { most / norm }
}

/// A small vector for each of some rows.
pub enum Vectors<'a> {
    Same(SmallVector),
    Numbers(&'a [f64]),
    Each(Cow<'a, [SmallVector]>),
}

impl Vectors<'_> {
    #[inline(always)]
    pub fn get(&self, row: usize) -> SmallVector {
        match self {
            Vectors::Same(vector) => *vector,
            Vectors::Numbers(numbers) => numbers[row].into(),
            Vectors::Each(vectors) => vectors[row],
        }
    }

    /// The results of an operation on `len` rows of two columns, unless it fails for some row.
    #[inline(always)]
    pub fn results(
        &self,
        other: &Vectors,
        len: usize,
        code: impl Fn(SmallVector, SmallVector) -> SmallVector + Copy + Sync,
    ) -> Option<Vec<SmallVector>> {
        // A second pass to test them would cost as much as the operation.
        let has_failed = &AtomicBool::new(false);
        let results = self.zip(
            other,
            len,
            #[inline(always)]
            move |a, b| {
                let result = code(a, b);
                if !result.is_valid() {
                    has_failed.store(true, Relaxed);
                }
                result
            },
        );
        (!has_failed.load(Relaxed)).then_some(results)
    }

    /// Applies some code to `len` rows of two columns.
    #[inline(always)]
    pub fn zip<T: Send>(
        &self,
        other: &Vectors,
        len: usize,
        code: impl Fn(SmallVector, SmallVector) -> T + Copy + Sync,
    ) -> Vec<T> {
        use Vectors::{Each, Numbers, Same};
        match (self, other) {
            (Each(a), Each(b)) => maths::zip_columns(a, b, code),
            (Each(a), &Same(b)) => maths::map_refs(
                a,
                #[inline(always)]
                move |a| code(*a, b),
            ),
            (&Same(a), Each(b)) => maths::map_refs(
                b,
                #[inline(always)]
                move |b| code(a, *b),
            ),
            (Each(a), Numbers(b)) => maths::zip_columns(
                a,
                b,
                #[inline(always)]
                move |a, b: f64| code(a, b.into()),
            ),
            (Numbers(a), Each(b)) => maths::zip_columns(
                a,
                b,
                #[inline(always)]
                move |a: f64, b| code(a.into(), b),
            ),
            _ => (0..len).map(|row| code(self.get(row), other.get(row))).collect(),
        }
    }
}
