//! Ways through a network, found breadth first.

use super::Network;

/// A search from one turtle. It follows links in who order, so the first way that it finds to a turtle is the
/// first in who order of the shortest.
struct Frontier<'a> {
    network: &'a Network,
    /// A bit for each slot.
    is_reached: Vec<u64>,
    /// Each turtle that it has reached, and the index here of the one that led to it.
    reached: Vec<(u32, u32)>,
    /// How many of those it has gone on from.
    done: usize,
}

impl<'a> Frontier<'a> {
    fn new(network: &'a Network, start: u32, slots: usize) -> Frontier<'a> {
        let mut frontier =
            Frontier { network, is_reached: vec![0; slots.div_ceil(64)], reached: Vec::new(), done: 0 };
        frontier.reach(start);
        frontier
    }

    #[inline(always)]
    fn has_reached(&self, slot: u32) -> bool {
        self.is_reached[slot as usize / 64] >> (slot % 64) & 1 == 1
    }

    #[inline(always)]
    fn reach(&mut self, slot: u32) {
        if !self.has_reached(slot) {
            self.is_reached[slot as usize / 64] |= 1 << (slot % 64);
            self.reached.push((slot, self.done as u32));
        }
    }

    /// Goes on from the next turtle, if there is one.
    fn advance(&mut self) -> Option<()> {
        let (from, _) = *self.reached.get(self.done)?;
        let network = self.network;
        network.visit_linked(from, false, |other| self.reach(other));
        self.done += 1;
        Some(())
    }
}

impl Network {
    /// A shortest way with both its ends, among turtles that have so many slots.
    pub fn path(&self, [from, to]: [u32; 2], slots: usize) -> Option<Vec<u32>> {
        let mut frontier = Frontier::new(self, from, slots);
        while !frontier.has_reached(to) {
            frontier.advance()?;
        }
        let reached = frontier.reached;
        let last = reached.iter().rposition(|each| each.0 == to);
        let indices = std::iter::successors(last, |&index| (index > 0).then(|| reached[index].1 as usize));
        let mut path: Vec<u32> = indices.map(|index| reached[index].0).collect();
        path.reverse();
        Some(path)
    }

    /// The others within so many links of a turtle, in order.
    pub fn reachable(&self, from: u32, hops: usize, slots: usize) -> Vec<u32> {
        let mut frontier = Frontier::new(self, from, slots);
        for _ in 0..hops {
            let ring = frontier.done..frontier.reached.len();
            if ring.is_empty() {
                break;
            }
            ring.for_each(|_| _ = frontier.advance());
        }
        let mut others: Vec<u32> = frontier.reached[1..].iter().map(|each| each.0).collect();
        others.sort_unstable();
        others
    }
}
