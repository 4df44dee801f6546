//! Random streams. A draw is a hash of where it happens, so draws need no order and no shared state.
//!
//! Each agent has a stream, which moves on once for every command that draws. Within a command, each
//! word that draws has a number of its own, its site.

use rand::{RngExt, TryRng};
use std::convert::Infallible;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stream(u64);

// Odd constants with no simple relation, so that steps of one kind never add up to steps of another.
const COMMAND_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
const SITE_STEP: u64 = 0xd1b5_4a32_d192_ed03;
const AGENT_STEP: u64 = 0x8cb9_2ba7_2f3d_8dd7;

/// The output function of SplitMix64.
#[inline(always)]
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Stream {
    pub fn from_seed(seed: u64) -> Stream {
        Stream(mix(seed.wrapping_add(COMMAND_STEP)))
    }

    pub(super) fn from_bits(bits: u64) -> Stream {
        Stream(bits)
    }

    pub(super) fn bits(self) -> u64 {
        self.0
    }

    /// An unrelated stream for each name.
    #[inline]
    pub fn branch(self, name: u64) -> Stream {
        Stream(mix(self.0.wrapping_add(name.wrapping_add(1).wrapping_mul(AGENT_STEP))))
    }

    #[inline]
    pub fn at_site(self, site: u32) -> Stream {
        Stream(self.0.wrapping_add(u64::from(site).wrapping_mul(SITE_STEP)))
    }

    #[inline]
    pub fn advance(&mut self) {
        *self = self.advanced(1);
    }

    /// The stream after so many commands that draw.
    #[inline(always)]
    pub fn advanced(self, commands: u32) -> Stream {
        Stream(self.0.wrapping_add(u64::from(commands).wrapping_mul(COMMAND_STEP)))
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub fn fraction(self) -> f64 {
        self.generator().random()
    }

    #[inline(always)]
    pub fn up_to(self, limit: f64) -> f64 {
        self.fraction() * limit
    }

    /// A whole number below `count`, which is below 2^32: that part of it which [`Stream::fraction`] gives.
    #[inline(always)]
    pub fn below(self, count: usize) -> usize {
        let product = u128::from(mix(self.0) & !0x7ff) * count as u128;
        // Integers are quicker, and differ only where a double's product rounds up to a whole number.
        if product as u64 >= u64::MAX << 43 {
            std::hint::cold_path();
            return (self.fraction() * f64::from(count as u32)) as u32 as usize;
        }
        (product >> 64) as usize
    }

    /// Puts items in a random order, by the method of Fisher and Yates. Each draw is a hash of its own, so the
    /// processor can make several at once.
    pub fn shuffle<T>(self, items: &mut [T]) {
        for last in 1..items.len() {
            let drawn = u128::from(self.branch(last as u64).0) * (last as u128 + 1);
            items.swap(last, (drawn >> 64) as usize);
        }
    }

    /// A generator for a word that needs several draws.
    #[inline]
    pub fn generator(self) -> Generator {
        Generator(self.0)
    }
}

pub struct Generator(u64);

impl TryRng for Generator {
    type Error = Infallible;

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        let drawn = mix(self.0);
        self.0 = drawn.wrapping_add(COMMAND_STEP);
        Ok(drawn)
    }

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.try_next_u64().map(|bits| (bits >> 32) as u32)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand::rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_splitmix64() {
        // The first output of SplitMix64 from the seed 0.
        assert_eq!(Stream::from_seed(0).0, 0xe220_a839_7b1d_cdaf);
    }

    /// The stream whose first draw has these bits.
    fn drawing(bits: u64) -> Stream {
        let unshift = |bits: u64, by: u32| bits ^ (bits >> by) ^ (bits >> (2 * by));
        let bits = unshift(bits, 31).wrapping_mul(0x3196_42b2_d24d_8ec3);
        Stream(unshift(unshift(bits, 27).wrapping_mul(0x96de_1b17_3f11_9089), 30))
    }

    proptest::proptest! {
        #[test]
        fn a_whole_number_is_a_rounded_fraction_also_at_the_border_of_two(count in 2..u32::MAX, part: u32, by in -3..3i64) {
            let border = (u128::from(1 + part % (count - 1)) << 53) / u128::from(count);
            let bits = (border as u64).wrapping_add_signed(by) << 11;
            assert_eq!(mix(drawing(bits).0), bits);
            assert_eq!(drawing(bits).below(count as usize), (drawing(bits).fraction() * f64::from(count)) as usize);
        }
    }

    #[test]
    fn a_fraction_is_the_top_53_bits() {
        assert_eq!(
            Stream(COMMAND_STEP).fraction(),
            (0xe220_a839_7b1d_cdafu64 >> 11) as f64 / (1u64 << 53) as f64
        );
    }
}
