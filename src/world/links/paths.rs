//! Ways through a network, found breadth first.

use super::Network;
use super::searches::{GOALS, Goal};

/// A search from one turtle. It follows links in who order, so the first way that it finds to a turtle is the
/// first in who order of the shortest.
struct Frontier<'a> {
    network: &'a Network,
    /// Whether it goes against the links' direction.
    is_inward: bool,
    /// A bit for each slot.
    is_reached: Vec<u64>,
    /// Each turtle that it has reached, and the index here of the one that led to it.
    reached: Vec<(u32, u32)>,
    /// How many of those it has gone on from.
    done: usize,
}

impl<'a> Frontier<'a> {
    fn new(network: &'a Network, start: u32, is_inward: bool, slots: usize) -> Frontier<'a> {
        let mut frontier = Frontier {
            network,
            is_inward,
            is_reached: vec![0; slots.div_ceil(64)],
            reached: Vec::new(),
            done: 0,
        };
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
        network.visit_linked(from, self.is_inward, |other| self.reach(other));
        self.done += 1;
        Some(())
    }
}

impl Network {
    /// A shortest way with both its ends, among turtles that have so many slots.
    pub fn path(&self, [from, to]: [u32; 2], slots: usize) -> Option<Vec<u32>> {
        let hops = self.goals.lock().iter().find(|goal| goal.slot == to).and_then(|goal| goal.hops.clone());
        if let Some(hops) = hops {
            return self.descend(from, &hops);
        }
        let mut frontier = Frontier::new(self, from, false, slots);
        while !frontier.has_reached(to) && frontier.advance().is_some() {}
        let reached = frontier.reached;
        self.note_search(to, reached.len(), slots);
        let last = reached.iter().rposition(|each| each.0 == to)?;
        let indices =
            std::iter::successors(Some(last), |&index| (index > 0).then(|| reached[index].1 as usize));
        let mut path: Vec<u32> = indices.map(|index| reached[index].0).collect();
        path.reverse();
        Some(path)
    }

    /// Each step goes to the first turtle that is one link nearer to the goal, which gives the way that a search finds.
    fn descend(&self, from: u32, hops: &[u32]) -> Option<Vec<u32>> {
        let mut path = vec![from];
        for left in (0..hops.get(from as usize).copied().filter(|&hops| hops != u32::MAX)?).rev() {
            let others = self.linked(path[path.len() - 1], false);
            path.push(others.iter().map(|each| each.turtle).find(|&other| hops[other as usize] == left)?);
        }
        Some(path)
    }

    fn note_search(&self, to: u32, reached: usize, slots: usize) {
        let mut goals = self.goals.lock();
        let known = goals.iter().position(|goal| goal.slot == to);
        let mut goal = known.map_or(Goal { slot: to, searched: 0, hops: None }, |place| goals.remove(place));
        goal.searched += reached;
        if goal.searched > 2 * slots && goal.hops.is_none() {
            let mut frontier = Frontier::new(self, to, true, slots);
            while frontier.advance().is_some() {}
            let mut hops = vec![u32::MAX; slots];
            for &(slot, before) in &frontier.reached {
                hops[slot as usize] = hops[frontier.reached[before as usize].0 as usize].wrapping_add(1);
            }
            goal.hops = Some(hops.into());
        }
        if goals.len() == GOALS {
            goals.remove(0);
        }
        goals.push(goal);
    }

    /// The others within so many links of a turtle, in order.
    pub fn reachable(&self, from: u32, hops: usize, slots: usize) -> Vec<u32> {
        let mut frontier = Frontier::new(self, from, false, slots);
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
