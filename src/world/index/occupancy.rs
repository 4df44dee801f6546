//! Which turtles stand on each patch, for `here`, `at` and `leap`.

use super::NONE;

/// Chains of turtles in slot order. Patches share chains, so that building them takes time in proportion
/// to the turtles, however large the world.
#[derive(Clone)]
pub struct Occupancy {
    /// The first slot of each chain. Their number is a power of two.
    heads: Vec<u32>,
    /// For each slot, its patch and the next slot of its chain.
    links: Vec<(u32, u32)>,
}

impl Occupancy {
    /// Takes the patch of each slot, if it has one.
    pub fn new(patches: impl Iterator<Item = Option<u32>>) -> Occupancy {
        let links: Vec<_> = patches.map(|patch| (patch.unwrap_or(NONE), NONE)).collect();
        let mut table = Occupancy { heads: vec![NONE; (4 * links.len() + 16).next_power_of_two()], links };
        for slot in (0..table.links.len()).rev() {
            if table.links[slot].0 != NONE {
                let chain = table.chain(table.links[slot].0);
                table.links[slot].1 = std::mem::replace(&mut table.heads[chain], slot as u32);
            }
        }
        table
    }

    #[inline]
    fn chain(&self, patch: u32) -> usize {
        (patch.wrapping_mul(0x9e37_79b9) >> (32 - self.heads.len().trailing_zeros())) as usize
    }

    /// The slots on a patch, in order.
    #[inline]
    pub fn on(&self, patch: u32) -> impl Iterator<Item = u32> {
        let mut next = self.heads[self.chain(patch)];
        std::iter::from_fn(move || {
            while next != NONE {
                let (slot, (its_patch, after)) = (next, self.links[next as usize]);
                next = after;
                if its_patch == patch {
                    return Some(slot);
                }
            }
            None
        })
    }

    /// The link of a patch's chain that points at `slot`, or at where it belongs.
    fn link_before(&mut self, patch: u32, slot: u32) -> &mut u32 {
        let chain = self.chain(patch);
        let (mut before, mut next) = (NONE, self.heads[chain]);
        while next < slot {
            (before, next) = (next, self.links[next as usize].1);
        }
        if before == NONE { &mut self.heads[chain] } else { &mut self.links[before as usize].1 }
    }

    /// Puts a turtle on a patch, or on none. Tells whether the table is still worth keeping.
    pub fn update(&mut self, slot: u32, patch: Option<u32>) -> bool {
        if self.links.len() <= slot as usize {
            self.links.resize(slot as usize + 1, (NONE, NONE));
        }
        let (old, after) = self.links[slot as usize];
        if old != patch.unwrap_or(NONE) {
            if old != NONE {
                *self.link_before(old, slot) = after;
            }
            self.links[slot as usize] = match patch {
                Some(patch) => (patch, std::mem::replace(self.link_before(patch, slot), slot)),
                None => (NONE, NONE),
            };
        }
        self.links.len() <= self.heads.len()
    }
}
