//! Lists of up to three small whole numbers, which lie in the value itself.
//!
//! Patches, links, steps on a grid and the empty list are such lists. Models make them by the million, and they need
//! no allocation in this form.

use crate::value::Value;
use std::sync::LazyLock;

pub const MOST_ITEMS: usize = 3;

/// An item is at least minus this, and below it.
const BOUND: i16 = 1 << 13;

/// Sixteen bits for each item, of which those beyond the length are 0, and then the length. It is one word, since
/// reading a word that was stored in parts holds the processor up.
#[derive(Clone, Copy, PartialEq)]
pub struct Inline(u64);

impl Inline {
    /// None unless the items fit. Minus zero does not, since it would not come back with the same bits.
    #[inline(always)]
    pub fn new(len: usize, item: impl Fn(usize) -> Option<f64>) -> Option<Inline> {
        let mut bits = (len <= MOST_ITEMS).then_some((len as u64) << (16 * MOST_ITEMS))?;
        for index in 0..len {
            let number = item(index)?;
            // The low bits are those of the number only if it is small and whole, which the test confirms.
            let small = crate::maths::low_bits(number) as i16;
            if f64::from(small).to_bits() != number.to_bits() || !(-BOUND..BOUND).contains(&small) {
                return None;
            }
            bits |= u64::from(small as u16) << (16 * index);
        }
        Some(Inline(bits))
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        (self.0 >> (16 * MOST_ITEMS)) as usize
    }

    #[inline(always)]
    fn item(self, index: usize) -> Option<i16> {
        (index < self.len()).then(|| (self.0 >> (16 * index)) as i16)
    }

    #[inline(always)]
    pub fn number(self, index: usize) -> Option<f64> {
        self.item(index).map(f64::from)
    }

    /// A list lends its items, so they have to lie somewhere. All inline lists share one table of them.
    #[inline]
    pub fn get(self, index: usize) -> Option<&'static Value> {
        static NUMBERS: LazyLock<Vec<Value>> =
            LazyLock::new(|| (-BOUND..BOUND).map(|number| Value::Number(number.into())).collect());
        NUMBERS.get((self.item(index)? + BOUND) as usize)
    }

    pub fn values(self) -> [Value; MOST_ITEMS] {
        std::array::from_fn(|index| Value::Number(self.number(index).unwrap_or(0.0)))
    }
}
