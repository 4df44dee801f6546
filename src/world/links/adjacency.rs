//! One turtle's links of one kind and direction, in the who order of their other ends.
//!
//! A hub may have a million, and one sorted vector would move half of them at every change. So they lie in
//! pieces of a bounded length. Most turtles have one piece, which takes no allocation beside its own.

use smallvec::SmallVec;

const LONGEST_PIECE: usize = 256;

/// The slots of the turtle at the other end, and of the link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Adjacent {
    pub turtle: u32,
    pub link: u32,
}

/// No piece is empty.
#[derive(Clone, Default)]
pub struct Adjacency(SmallVec<[Vec<Adjacent>; 1]>);

impl Adjacency {
    pub const NONE: &[Vec<Adjacent>] = &[];

    #[inline(always)]
    pub fn pieces(&self) -> &[Vec<Adjacent>] {
        &self.0
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Adjacent> {
        self.0.iter_mut().flatten()
    }

    /// The piece that a turtle belongs in, and its place there or the place that it would have.
    #[inline]
    fn locate(&self, turtle: u32) -> Option<(usize, Result<usize, usize>)> {
        let (_, earlier) = self.0.split_last()?;
        let piece = earlier.partition_point(|piece| piece[piece.len() - 1].turtle < turtle);
        Some((piece, self.0[piece].binary_search_by_key(&turtle, |each| each.turtle)))
    }

    #[inline]
    pub fn link_to(&self, turtle: u32) -> Option<u32> {
        let (piece, place) = self.locate(turtle)?;
        Some(self.0[piece][place.ok()?].link)
    }

    /// The turtle must be new here.
    pub fn insert(&mut self, new: Adjacent) {
        let Some((number, Ok(place) | Err(place))) = self.locate(new.turtle) else {
            return self.0.push(vec![new]);
        };
        let piece = &mut self.0[number];
        if piece.len() == piece.capacity() {
            // Doubling would leave a third of a network's memory unused.
            piece.reserve_exact(2 + piece.len() / 4);
        }
        piece.insert(place, new);
        if piece.len() > LONGEST_PIECE {
            let upper = piece.split_off(LONGEST_PIECE / 2);
            piece.shrink_to_fit();
            self.0.insert(number + 1, upper);
        }
    }

    pub fn remove(&mut self, turtle: u32) {
        let Some((number, Ok(place))) = self.locate(turtle) else { return };
        let piece = &mut self.0[number];
        piece.remove(place);
        if piece.is_empty() {
            self.0.remove(number);
        } else if piece.capacity() > 2 * piece.len() + 4 {
            piece.shrink_to_fit();
        }
    }
}

/// An [`Adjacency`] to be read, or that of a turtle which has never had a link.
#[derive(Clone, Copy)]
pub struct Linked<'a>(pub &'a [Vec<Adjacent>]);

impl<'a> Linked<'a> {
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Adjacent> + use<'a> {
        self.0.iter().flatten().copied()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// How many come before a turtle.
    pub fn count_below(self, turtle: u32) -> usize {
        let whole = self.0.partition_point(|piece| piece[piece.len() - 1].turtle < turtle);
        let part = self.0.get(whole).map_or(0, |piece| piece.partition_point(|each| each.turtle < turtle));
        Linked(&self.0[..whole]).len() + part
    }

    #[inline]
    pub fn nth(self, mut rank: usize) -> Adjacent {
        for piece in self.0 {
            match piece.get(rank) {
                Some(&found) => return found,
                None => rank -= piece.len(),
            }
        }
        unreachable!("a rank is below the length")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::collections::BTreeSet;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]
        #[test]
        fn pieces_read_as_one_sorted_set(flips in prop::collection::vec(0..1500u32, 0..3000), emptied in 0..1500u32) {
            let mut adjacency = Adjacency::default();
            let mut plain = BTreeSet::new();
            for turtle in flips {
                if plain.insert(turtle) {
                    adjacency.insert(Adjacent { turtle, link: 2 * turtle });
                } else {
                    plain.remove(&turtle);
                    adjacency.remove(turtle);
                }
            }
            (emptied / 2..emptied).for_each(|turtle| adjacency.remove(turtle));
            plain.retain(|turtle| !(emptied / 2..emptied).contains(turtle));
            let linked = Linked(adjacency.pieces());
            prop_assert!(linked.iter().map(|each| each.turtle).eq(plain.iter().copied()));
            for (rank, &turtle) in plain.iter().enumerate() {
                prop_assert_eq!((linked.nth(rank).turtle, linked.count_below(turtle)), (turtle, rank));
            }
            for turtle in 0..1500 {
                prop_assert_eq!(adjacency.link_to(turtle), plain.contains(&turtle).then_some(2 * turtle));
            }
        }
    }
}
