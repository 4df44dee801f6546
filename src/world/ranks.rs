//! Finding the nth member of a set of slots that keeps changing.

/// A Fenwick tree: each place holds the number of members in a stretch of slots that ends there.
#[derive(Clone)]
pub struct Ranks(Vec<u32>);

impl Ranks {
    /// Takes how many members each slot has.
    pub fn new(members: impl ExactSizeIterator<Item = u32>) -> Ranks {
        let mut counts = vec![0; (members.len() + 1).next_power_of_two() + 1];
        counts[1..].iter_mut().zip(members).for_each(|(count, members)| *count = members);
        for place in 1..counts.len() - 1 {
            counts[place + (1 << place.trailing_zeros())] += counts[place];
        }
        Ranks(counts)
    }

    /// Counts a slot in (1) or out (-1). Tells whether there was room for it.
    pub fn change(&mut self, slot: u32, by: i32) -> bool {
        let mut place = slot as usize + 1;
        let fits = place < self.0.len();
        while let Some(count) = self.0.get_mut(place) {
            *count = count.wrapping_add_signed(by);
            place += 1 << place.trailing_zeros();
        }
        fits
    }

    /// The slot of the member that has `rank` members before it, and how many of those are in that slot too.
    pub fn locate(&self, mut rank: u32) -> (u32, u32) {
        let mut before = 0;
        for stretch in (0..self.0.len().ilog2()).rev().map(|power| 1 << power) {
            if self.0[before + stretch] <= rank {
                before += stretch;
                rank -= self.0[before];
            }
        }
        (before as u32, rank)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn ranks_equal_a_plain_count(mut members: Vec<bool>, flips: Vec<prop::sample::Index>) {
            let mut ranks = Ranks::new(members.iter().map(|&is_member| u32::from(is_member)));
            members.push(false);
            for slot in flips.iter().map(|flip| flip.index(members.len())).collect::<Vec<_>>() {
                members[slot] ^= true;
                prop_assert!(ranks.change(slot as u32, 2 * i32::from(members[slot]) - 1));
            }
            let slots: Vec<u32> = (0..).zip(&members).filter(|each| *each.1).map(|each| each.0).collect();
            prop_assert_eq!((0..slots.len() as u32).map(|rank| ranks.locate(rank).0).collect::<Vec<_>>(), slots);
        }
    }
}
