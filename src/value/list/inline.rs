//! Lists of up to three small whole numbers, which lie in the value itself.
//!
//! Patches, links, steps on a grid and the empty list are such lists. Models make them by the million, and they need
//! no allocation in this form.

use crate::value::Value;
use std::sync::LazyLock;

pub const MOST_ITEMS: usize = 3;

/// An item is at least minus this, and below it.
const BOUND: i16 = 1 << 13;

#[derive(Clone, Copy, PartialEq)]
#[repr(C, align(8))]
pub struct Inline {
    /// Those beyond the length are 0.
    items: [i16; MOST_ITEMS],
    len: u16,
}

impl Inline {
    /// None unless the items fit. Minus zero does not, since it would not come back with the same bits.
    #[inline(always)]
    pub fn new(len: usize, item: impl Fn(usize) -> Option<f64>) -> Option<Inline> {
        let mut items = [0; MOST_ITEMS];
        for (index, place) in items.get_mut(..len)?.iter_mut().enumerate() {
            let number = item(index)?;
            // The low bits are those of the number only if it is small and whole, which the test confirms.
            *place = crate::maths::low_bits(number) as i16;
            if f64::from(*place).to_bits() != number.to_bits() || !(-BOUND..BOUND).contains(place) {
                return None;
            }
        }
        Some(Inline { items, len: len as u16 })
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.len.into()
    }

    #[inline(always)]
    pub fn number(self, index: usize) -> Option<f64> {
        self.items.get(index).filter(|_| index < self.len()).map(|&item| item.into())
    }

    /// A list lends its items, so they have to lie somewhere. All inline lists share one table of them.
    #[inline]
    pub fn get(self, index: usize) -> Option<&'static Value> {
        static NUMBERS: LazyLock<Vec<Value>> =
            LazyLock::new(|| (-BOUND..BOUND).map(|number| Value::Number(number.into())).collect());
        NUMBERS.get((self.items[..self.len()].get(index)? + BOUND) as usize)
    }

    pub fn values(self) -> [Value; MOST_ITEMS] {
        self.items.map(|item| Value::Number(item.into()))
    }
}
