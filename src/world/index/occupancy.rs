//! Which turtles stand on each patch, for `here`, `at`, `around` and `leap`.

use super::NONE;
use crate::world::squares::Square;

/// With no more patches than this for each turtle, every patch can afford a chain of its own.
const SPARSE: usize = 32;

/// Chains of turtles, in no order and linked both ways, so that leaving or joining a crowd costs no more than
/// standing alone. In a sparse world patches share chains, so that building them takes time in proportion to
/// the turtles.
pub struct Occupancy {
    chains: Vec<Chain>,
    /// By slot.
    links: Vec<Link>,
    /// Whether chains are shared. Their number is then a power of two.
    is_hashed: bool,
    /// Turtles in all chains.
    len: usize,
}

#[derive(Clone, Copy)]
struct Chain {
    first: u32,
    len: u32,
}

#[derive(Clone, Copy)]
struct Link {
    patch: u32,
    before: u32,
    after: u32,
}

const UNLINKED: Link = Link { patch: NONE, before: NONE, after: NONE };

impl Occupancy {
    /// Takes some of `slots` slots, each with its patch or [`NONE`].
    pub fn new(
        patches: usize,
        slots: usize,
        standing: impl ExactSizeIterator<Item = (u32, u32)>,
    ) -> Occupancy {
        let is_hashed = patches > SPARSE * (standing.len() + 32);
        let chains = if is_hashed { (4 * standing.len() + 16).next_power_of_two() } else { patches };
        let chains = vec![Chain { first: NONE, len: 0 }; chains];
        let mut table = Occupancy { chains, links: vec![UNLINKED; slots], is_hashed, len: 0 };
        standing.for_each(|(slot, patch)| table.link(slot, patch));
        table
    }

    #[inline(always)]
    fn chain(&self, patch: u32) -> usize {
        if self.is_hashed {
            (patch.wrapping_mul(0x9e37_79b9) >> (32 - self.chains.len().trailing_zeros())) as usize
        } else {
            patch as usize
        }
    }

    /// The slots on a patch, in no order.
    #[inline(always)]
    pub fn on(&self, patch: u32) -> impl Iterator<Item = u32> {
        self.from(self.chains[self.chain(patch)].first, patch)
    }

    #[inline(always)]
    fn from(&self, mut next: u32, patch: u32) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            loop {
                let link = self.links.get(next as usize)?;
                let slot = std::mem::replace(&mut next, link.after);
                if link.patch == patch {
                    return Some(slot);
                }
            }
        })
    }

    #[inline(always)]
    pub fn count(&self, patch: u32) -> usize {
        if self.is_hashed { self.on(patch).count() } else { self.chains[patch as usize].len as usize }
    }

    /// Puts the slots on a square's patches at the start of `found`, in no order, and tells how many they are.
    /// It needs a place for each patch, and declines if there are more turtles than places.
    #[inline(always)]
    pub fn on_square(&self, square: Square, found: &mut [u32]) -> Option<usize> {
        if self.is_hashed {
            return None;
        }
        let mut count = 0;
        let mut lengths = 0;
        // Whether a patch is taken is a coin toss, so each is written and the count decides.
        let mut gather = |chain: Chain| {
            found[count] = chain.first;
            count += usize::from(chain.len > 0);
            lengths |= chain.len;
        };
        match (square.size(), square.centre) {
            ([3, 3], [1, 1]) => self.on_whole_square::<3>(square, gather),
            ([5, 5], [2, 2]) => self.on_whole_square::<5>(square, gather),
            ([width, height], centre) => {
                for row in 0..height {
                    let chains = &self.chains[square.start_of(row) as usize..][..width as usize];
                    for (column, &chain) in (0..).zip(chains) {
                        if (column, row) != (centre[0], centre[1]) {
                            gather(chain);
                        }
                    }
                }
            }
        }
        if lengths > 1 { self.with_followers(count, found) } else { Some(count) }
    }

    /// A square of a known size needs no loops, and a row of it is loaded before anything is stored.
    #[inline(always)]
    fn on_whole_square<const SIDE: usize>(&self, square: Square, mut visit: impl FnMut(Chain)) {
        for row in 0..SIDE {
            let Some(&chains) = self.chains[square.start_of(row as u32) as usize..].first_chunk::<SIDE>()
            else {
                return;
            };
            for (column, &chain) in chains.iter().enumerate() {
                if (column, row) != (SIDE / 2, SIDE / 2) {
                    visit(chain);
                }
            }
        }
    }

    /// Adds the rest of the chains whose first slots begin `found`.
    #[inline(never)]
    fn with_followers(&self, firsts: usize, found: &mut [u32]) -> Option<usize> {
        let mut count = firsts;
        for first in 0..firsts {
            let link = self.links[found[first] as usize];
            for slot in self.from(link.after, link.patch) {
                *found.get_mut(count)? = slot;
                count += 1;
            }
        }
        Some(count)
    }

    #[inline(always)]
    fn link(&mut self, slot: u32, patch: u32) {
        if patch == NONE {
            return self.links[slot as usize] = UNLINKED;
        }
        let chain = self.chain(patch);
        let chain = &mut self.chains[chain];
        let after = std::mem::replace(&mut chain.first, slot);
        chain.len += 1;
        self.len += 1;
        // With none after it, the link written here is its own, and is written over next.
        self.links[if after == NONE { slot } else { after } as usize].before = slot;
        self.links[slot as usize] = Link { patch, before: NONE, after };
    }

    #[inline(always)]
    fn unlink(&mut self, Link { patch, before, after }: Link) {
        let chain = self.chain(patch);
        self.chains[chain].len -= 1;
        self.len -= 1;
        match self.links.get_mut(before as usize) {
            Some(link) => link.after = after,
            None => self.chains[chain].first = after,
        }
        if let Some(link) = self.links.get_mut(after as usize) {
            link.before = before;
        }
    }

    /// Puts a turtle on a patch, or on [`NONE`]. Tells whether the table is still worth keeping.
    #[inline]
    pub fn update(&mut self, slot: u32, patch: u32) -> bool {
        if self.links.len() <= slot as usize {
            self.links.resize(slot as usize + 1, UNLINKED);
        }
        let old = self.links[slot as usize];
        if old.patch != patch {
            if old.patch != NONE {
                self.unlink(old);
            }
            self.link(slot, patch);
        }
        !self.is_hashed || self.len <= self.chains.len()
    }
}
