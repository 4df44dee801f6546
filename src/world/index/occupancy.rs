//! Which turtles stand on each patch, for `here`, `at`, `around` and `leap`.

use super::NONE;
use super::crowd::Crowd;
use crate::value::Selection;
use crate::world::squares::Square;
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// With no more patches than this for each turtle, every patch can afford a chain of its own.
const SPARSE: usize = 32;

/// So many on one patch are too many to look through at every asking. New turtles all stand on one.
const CROWD: usize = 64;

/// The places that the turtles on a square are put in. A byte can count them, so no store needs a check.
pub const SQUARE_ROOM: usize = 256;

/// Chains of turtles, in no order and linked both ways, so that leaving or joining a crowd costs no more than
/// standing alone. In a sparse world patches share chains, so that building them takes time in proportion to
/// the turtles, until crowds make looking through them cost more than a chain for every patch would.
pub struct Occupancy {
    /// By chain: its first turtle, and how many it has.
    firsts: Vec<u32>,
    counts: Vec<u32>,
    /// By slot.
    links: Vec<Link>,
    /// Whether chains are shared. Their number is then a power of two.
    is_hashed: bool,
    patches: usize,
    /// Turtles in all chains, and those of them that are not the first of theirs.
    len: usize,
    followers: usize,
    /// By patch, the turtles of each crowd in order, once anyone has wanted one by its rank.
    crowds: OnceLock<BTreeMap<u32, Crowd>>,
}

#[derive(Clone, Copy)]
struct Link {
    patch: u32,
    before: u32,
    after: u32,
}

const UNLINKED: Link = Link { patch: NONE, before: NONE, after: NONE };

impl Occupancy {
    /// Takes some of `slots` slots, and the patch under each of them or [`NONE`].
    pub fn new(patches: usize, slots: usize, members: Selection, under: &[u32]) -> Occupancy {
        let hashed = (patches > SPARSE * (members.len() + 32))
            .then(|| Occupancy::build(true, patches, slots, members, under));
        let pays = |table: &Occupancy| table.are_cheap(&table.counts);
        hashed.filter(pays).unwrap_or_else(|| Occupancy::build(false, patches, slots, members, under))
    }

    /// Whether each turtle in chains of these lengths can look through its own for less than a look at every patch.
    fn are_cheap(&self, counts: &[u32]) -> bool {
        counts.iter().map(|&count| u64::from(count).pow(2)).sum::<u64>() <= self.patches as u64
    }

    fn build(is_hashed: bool, patches: usize, slots: usize, members: Selection, under: &[u32]) -> Occupancy {
        let chains = if is_hashed { (4 * members.len() + 16).next_power_of_two() } else { patches };
        let mut table = Occupancy {
            firsts: vec![NONE; chains],
            counts: vec![0; chains],
            links: vec![UNLINKED; slots],
            is_hashed,
            patches,
            len: 0,
            followers: 0,
            crowds: OnceLock::new(),
        };
        members.iter().zip(under).for_each(|(slot, &patch)| table.link(slot, patch));
        table
    }

    #[inline(always)]
    fn chain(&self, patch: u32) -> usize {
        if self.is_hashed {
            (patch.wrapping_mul(0x9e37_79b9) >> (32 - self.firsts.len().trailing_zeros())) as usize
        } else {
            patch as usize
        }
    }

    /// The slots on a patch, in no order.
    #[inline(always)]
    pub fn on(&self, patch: u32) -> impl Iterator<Item = u32> {
        self.from(self.firsts[self.chain(patch)], patch)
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
        if self.is_hashed { self.on(patch).count() } else { self.counts[patch as usize] as usize }
    }

    /// The slot on a patch that has `rank` lower ones there.
    pub fn nth(&self, patch: u32, rank: usize) -> u32 {
        match self.count(patch) {
            1 => self.on(patch).next().unwrap_or(NONE),
            CROWD.. if !self.is_hashed => {
                self.crowds.get_or_init(|| self.find_crowds())[&patch].nth(rank).unwrap_or(NONE)
            }
            _ => *self.on(patch).collect::<SmallVec<[u32; CROWD]>>().select_nth_unstable(rank).1,
        }
    }

    fn find_crowds(&self) -> BTreeMap<u32, Crowd> {
        let firsts = self.links.iter().filter(|link| link.patch != NONE && link.before == NONE);
        firsts.filter_map(|link| Some((link.patch, self.crowd_on(link.patch)?))).collect()
    }

    fn crowd_on(&self, patch: u32) -> Option<Crowd> {
        (self.count(patch) >= CROWD).then(|| {
            let mut slots: Vec<u32> = self.on(patch).collect();
            slots.sort_unstable();
            Crowd::new(&slots)
        })
    }

    /// For a turtle that has left one patch for another.
    #[inline(never)]
    fn update_crowds(&mut self, slot: u32, from: u32, to: u32) {
        let Some(mut crowds) = self.crowds.take() else { return };
        if let Some(crowd) = crowds.get_mut(&from) {
            crowd.remove(slot);
            // One that wavers about the size of a crowd is not listed again each time.
            if self.count(from) < CROWD / 2 {
                crowds.remove(&from);
            }
        }
        if let Some(crowd) = crowds.get_mut(&to) {
            crowd.insert(slot);
        } else if to != NONE {
            crowds.extend(self.crowd_on(to).map(|crowd| (to, crowd)));
        }
        self.crowds = crowds.into();
    }

    /// Puts the slots on a square's patches at the start of `found`, in no order, and tells how many they are.
    /// It declines if there are more patches or turtles than places.
    #[inline(always)]
    pub fn on_square(&self, square: Square, found: &mut [u32; SQUARE_ROOM]) -> Option<usize> {
        if self.is_hashed || square.len() >= SQUARE_ROOM {
            return None;
        }
        let mut count = 0u8;
        // Whether a patch is taken is a coin toss, so each is written and the count decides.
        self.firsts_on(
            square,
            #[inline(always)]
            |first| {
                found[usize::from(count)] = first;
                count += u8::from(first != NONE);
            },
        );
        if self.followers > 0 { self.with_followers(count.into(), found) } else { Some(count.into()) }
    }

    /// How many turtles are on a square's patches, and how many of them pass a test, which [`NONE`] must fail. It declines
    /// unless each has a patch to itself.
    #[inline(always)]
    pub fn tally_on_square(&self, square: Square, passes: impl Fn(u32) -> bool) -> Option<[u32; 2]> {
        if self.is_hashed || self.followers > 0 {
            return None;
        }
        let (mut all, mut passing) = (0, 0);
        self.firsts_on(
            square,
            #[inline(always)]
            |first| {
                all += u32::from(first != NONE);
                passing += u32::from(passes(first));
            },
        );
        Some([all, passing])
    }

    /// Visits the first turtle of each of a square's patches, or [`NONE`].
    #[inline(always)]
    fn firsts_on(&self, square: Square, visit: impl FnMut(u32)) {
        let corner = square.start_of(0);
        match (square.size(), square.centre) {
            ([3, 3], [1, 1]) => self.on_whole_square::<3>(corner, square.stride, visit),
            ([5, 5], [2, 2]) => self.on_whole_square::<5>(corner, square.stride, visit),
            _ => self.on_rows(square, visit),
        }
    }

    #[inline(always)]
    fn on_rows(&self, square: Square, mut visit: impl FnMut(u32)) {
        let [width, height] = square.size();
        for row in 0..height {
            let firsts = &self.firsts[square.start_of(row) as usize..][..width as usize];
            for (column, &first) in (0..).zip(firsts) {
                visit(if [column, row] == square.centre { NONE } else { first });
            }
        }
    }

    /// A square of a known size needs no loops, and a row of it is loaded before anything is stored.
    #[inline(always)]
    fn on_whole_square<const SIDE: usize>(&self, corner: u32, stride: u32, mut visit: impl FnMut(u32)) {
        let stride = stride as usize;
        for row in 0..SIDE {
            let start = corner as usize + row * stride;
            let firsts = &self.firsts[start..start + SIDE];
            let firsts: [u32; SIDE] = std::array::from_fn(|column| firsts[column]);
            for (column, &first) in firsts.iter().enumerate() {
                if (column, row) != (SIDE / 2, SIDE / 2) {
                    visit(first);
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
        let after = std::mem::replace(&mut self.firsts[chain], slot);
        self.counts[chain] += 1;
        self.followers += usize::from(after != NONE);
        self.len += 1;
        // With none after it, the link written here is its own, and is written over next.
        self.links[if after == NONE { slot } else { after } as usize].before = slot;
        self.links[slot as usize] = Link { patch, before: NONE, after };
    }

    #[inline(always)]
    fn unlink(&mut self, Link { patch, before, after }: Link) {
        let chain = self.chain(patch);
        self.counts[chain] -= 1;
        self.followers -= usize::from(before & after != NONE);
        self.len -= 1;
        match self.links.get_mut(before as usize) {
            Some(link) => link.after = after,
            None => self.firsts[chain] = after,
        }
        if let Some(link) = self.links.get_mut(after as usize) {
            link.before = before;
        }
    }

    #[cold]
    fn make_room(&mut self, slot: u32) {
        self.links.resize(slot as usize + 1 + self.links.len() / 4, UNLINKED);
    }

    /// Puts a turtle on a patch, or on [`NONE`]. Tells whether the table is still worth keeping.
    #[inline(never)]
    pub fn update(&mut self, slot: u32, patch: u32) -> bool {
        if self.links.len() <= slot as usize {
            self.make_room(slot);
        }
        let old = self.links[slot as usize];
        if old.patch != patch {
            if old.patch != NONE {
                self.unlink(old);
            }
            self.link(slot, patch);
            if self.crowds.get().is_some() {
                self.update_crowds(slot, old.patch, patch);
            }
        }
        let is_crowded = || patch != NONE && !self.are_cheap(&[self.counts[self.chain(patch)]]);
        !self.is_hashed || (self.len <= self.firsts.len() && !is_crowded())
    }
}
