//! Arithmetic that gives the same bits on every machine, with or without vector instructions.

mod angles;
pub mod axis;
mod instructions;
mod threads;
mod vector;

pub use angles::{bearing, sin_cos, turn_between};
pub use instructions::{has_vector_instructions, wide, with_vector_instructions};
#[cfg(test)]
pub use threads::on_three_threads;
pub use threads::{
    PIECE, Threads, as_piece, in_pieces, in_pool, is_shared, of_each, of_pieces, share_count, side_by_side,
    with_threads,
};
pub use vector::{
    Numbers, all_finite, array_of, concat, copy, count_true, fill_bytes_where, fill_where, finite_carry, map,
    map_refs, owned, update, zip, zip_columns,
};

/// The remainder with the divisor's sign. Not a number for a divisor of 0.
#[inline]
pub fn modulo(value: f64, divisor: f64) -> f64 {
    if is_small_whole(divisor) && value.abs() < EXACT {
        return modulo_by_whole(value, divisor);
    }
    let rest = value % divisor;
    let rest = if rest != 0.0 && (rest < 0.0) != (divisor < 0.0) { rest + divisor } else { rest };
    if rest == divisor { 0.0 } else { rest }
}

/// Below this, sums and products of whole numbers are exact with room to spare.
pub const EXACT: f64 = 1e15;

#[inline]
pub fn is_small_whole(number: f64) -> bool {
    (1.0..EXACT).contains(&number) && number == number as i64 as f64
}

/// [`modulo`] without a branch, for a value below [`EXACT`] and a positive whole divisor.
#[inline(always)]
pub fn modulo_by_whole(value: f64, divisor: f64) -> f64 {
    Cycle { low: 0.0, period: divisor }.fold(value - divisor * (value / divisor).floor())
}

/// Adding this rounds to a whole number, and leaves that number in the low bits.
pub const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// A small whole number as an integer, for a fraction of the cost of a cast.
#[inline(always)]
pub fn low_bits(whole: f64) -> u32 {
    (whole + ROUNDER).to_bits() as u32
}

/// The number if it is whole and from 0 below `limit`, and else `u32::MAX`. A cast would not become vector code.
#[inline(always)]
pub fn whole_below(number: f64, limit: f64) -> u32 {
    let rounded = number + ROUNDER;
    if (rounded - ROUNDER == number) & (number >= 0.0) & (number < limit) {
        rounded.to_bits() as u32
    } else {
        u32::MAX
    }
}

#[inline(always)]
pub fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// Takes halves up, as `f64::round` does not below zero.
#[inline(always)]
pub fn round(number: f64) -> f64 {
    let below = number.floor();
    if number - below >= 0.5 { below + 1.0 } else { below }
}

/// A range that wraps round: `low` is in it, and `low + period` is not.
#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    pub low: f64,
    pub period: f64,
}

pub const HEADINGS: Cycle = Cycle { low: 0.0, period: 360.0 };

impl Cycle {
    /// Brings back a value less than one period out. The sum can round up to the top, hence the order.
    #[inline(always)]
    fn fold(self, value: f64) -> f64 {
        let value = if value < self.low { value + self.period } else { value };
        if value >= self.low + self.period { value - self.period } else { value }
    }

    #[inline(always)]
    pub fn holds(self, value: f64) -> bool {
        (value >= self.low) & (value < self.low + self.period)
    }

    #[inline]
    pub fn wrap(self, value: f64) -> f64 {
        self.finish(self.fold(value))
    }

    /// The same for a value that is mostly inside, so that what follows need not wait for the test.
    #[inline(always)]
    pub fn wrap_seldom(self, value: f64) -> f64 {
        if self.holds(value) {
            return value;
        }
        std::hint::cold_path();
        self.wrap(value)
    }

    #[inline]
    fn finish(self, folded: f64) -> f64 {
        if self.holds(folded) { folded } else { self.fold(folded % self.period) }
    }

    pub fn wrap_all(self, values: &mut [f64]) {
        in_pieces(values, PIECE, |_, values| self.wrap_piece(values));
    }

    fn wrap_piece(self, values: &mut [f64]) {
        let all_in = wide(
            #[inline(always)]
            || {
                let mut outside = 0u64;
                for value in values.iter_mut() {
                    *value = self.fold(*value);
                    outside |= u64::from(!self.holds(*value));
                }
                outside == 0
            },
        );
        if !all_in {
            values.iter_mut().for_each(|value| *value = self.finish(*value));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_quick_remainder_is_the_exact_one(value in -1e14..1e14, scale in 0..40, divisor in 1..100_000) {
            let (value, divisor) = (value / 3f64.powi(scale), f64::from(divisor));
            let exact = f64::rem_euclid(value, divisor);
            prop_assert_eq!(modulo(value, divisor), if exact == divisor { 0.0 } else { exact });
        }

        #[test]
        fn wrapping_ends_in_range(value in proptest::num::f64::NORMAL, width in 1..1000u32) {
            let cycle = Cycle { low: -f64::from(width / 2) - 0.5, period: width.into() };
            let mut column = [value];
            cycle.wrap_all(&mut column);
            prop_assert!(cycle.holds(column[0]) && HEADINGS.holds(HEADINGS.wrap(value)));
            prop_assert_eq!(column[0], cycle.wrap(value));
        }
    }
}
