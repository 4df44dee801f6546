//! Variables that only some breeds have. All turtles keep a cell for one, but only its owners may use that.

use super::Breed;

/// A set of breeds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Owners([u64; 4]);

impl Owners {
    pub fn add(&mut self, breed: Breed) {
        self.0[usize::from(breed / 64)] |= 1 << (breed % 64);
    }

    #[inline(always)]
    pub fn include(&self, breed: Breed) -> bool {
        self.0[usize::from(breed / 64)] >> (breed % 64) & 1 == 1
    }
}
