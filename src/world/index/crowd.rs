//! The slots of a crowd on one patch, in order, as they come and go.

/// A stretch that grows to twice this is split. Moving so many takes about as long as finding them.
const STRETCH: usize = 512;

/// Stretches of slots, none empty, so that a change moves only the slots of one.
pub struct Crowd(Vec<Vec<u32>>);

impl Crowd {
    /// Takes slots in order.
    pub fn new(slots: &[u32]) -> Crowd {
        Crowd(slots.chunks(STRETCH).map(<[u32]>::to_vec).collect())
    }

    /// The slot that has `rank` lower ones.
    pub fn nth(&self, rank: usize) -> Option<u32> {
        // This steps over whole stretches.
        self.0.iter().flatten().nth(rank).copied()
    }

    /// The stretch that a slot belongs in, and its place there.
    fn find(&self, slot: u32) -> (usize, usize) {
        let stretch = self.0.partition_point(|stretch| stretch[0] <= slot).saturating_sub(1);
        (stretch, self.0[stretch].partition_point(|&other| other < slot))
    }

    /// It must not be empty.
    pub fn insert(&mut self, slot: u32) {
        let (stretch, place) = self.find(slot);
        self.0[stretch].insert(place, slot);
        if self.0[stretch].len() == 2 * STRETCH {
            let rest = self.0[stretch].split_off(STRETCH);
            self.0.insert(stretch + 1, rest);
        }
    }

    /// It must have the slot.
    pub fn remove(&mut self, slot: u32) {
        let (stretch, place) = self.find(slot);
        self.0[stretch].remove(place);
        if self.0[stretch].is_empty() {
            self.0.remove(stretch);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn ranks_hold_as_stretches_split_and_empty() {
        let mut plain = BTreeSet::from([2500]);
        let mut crowd = Crowd::new(&[2500]);
        // Each slot below 5,000 comes and then goes, in a scattered order.
        for slot in (1..10_000).map(|step| (2500 + step * 1237) % 5000).filter(|&slot| slot != 2500) {
            if plain.insert(slot) {
                crowd.insert(slot);
            } else {
                plain.remove(&slot);
                crowd.remove(slot);
            }
            assert_eq!(crowd.nth(plain.range(..slot).count()), plain.range(slot..).next().copied());
        }
        assert_eq!([crowd.nth(0), crowd.nth(1)], [Some(2500), None]);
    }
}
