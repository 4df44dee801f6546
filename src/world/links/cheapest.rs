//! The cheapest ways through a network, by Dijkstra's method.
//!
//! A search goes backward from the goal, and only as far as the turtle that asks. It is kept while the links and
//! their weights stay the same, and the next turtle with that goal takes it up again. So a crowd that heads for one
//! place shares one search.

use super::Network;
use super::searches::{Cost, GOALS, Search, Searches};
use crate::value::Column;
use std::cmp::Reverse;
use std::sync::PoisonError;

fn are_same(a: &Column, b: &Column) -> bool {
    match (a, b) {
        (Column::One(a), Column::One(b)) => a == b,
        (Column::Numbers(a), Column::Numbers(b)) => {
            bytemuck::cast_slice::<_, u8>(a) == bytemuck::cast_slice::<_, u8>(b)
        }
        (Column::Values(a), Column::Values(b)) => a == b,
        _ => false,
    }
}

pub(super) fn weight(weights: &Column, link: u32) -> f64 {
    weights.number(link as usize).unwrap_or(-1.0)
}

impl Search {
    fn new(goal: u32, slots: usize) -> Search {
        let mut costs = vec![Cost::NO_WAY; slots];
        costs[goal as usize] = Cost::NOTHING;
        Search { goal, costs, due: [Reverse((Cost::NOTHING, goal))].into() }
    }

    fn cost(&self, slot: u32) -> Cost {
        // A turtle that was born since the search began has no links.
        self.costs.get(slot as usize).copied().unwrap_or(Cost::NO_WAY)
    }

    /// Goes on until a turtle's cost is final.
    fn settle(&mut self, turtle: u32, network: &Network, weights: &Column) {
        while let Some(&Reverse((cost, slot))) = self.due.peek().filter(|next| next.0.0 < self.cost(turtle)) {
            self.due.pop();
            if cost > self.cost(slot) {
                continue;
            }
            for each in network.linked(slot, true).iter() {
                let through = cost.plus(weight(weights, each.link));
                if through < self.cost(each.turtle) {
                    self.costs[each.turtle as usize] = through;
                    self.due.push(Reverse((through, each.turtle)));
                }
            }
        }
    }

    /// Each step goes to the first turtle through which the cost is met.
    fn descend(&self, from: u32, network: &Network, weights: &Column) -> Vec<u32> {
        let next = |&slot: &u32| {
            let links = network.linked(slot, false);
            let mut others = links.iter().filter(|each| self.cost(each.turtle) != Cost::NO_WAY);
            let best = others
                .find(|each| self.cost(each.turtle).plus(weight(weights, each.link)) == self.cost(slot));
            best.map(|each| each.turtle)
        };
        std::iter::successors((self.cost(from) != Cost::NO_WAY).then_some(from), next).collect()
    }
}

impl Network {
    /// The way with the least sum of weights and then the fewest links, with both its ends. It is empty if there is
    /// none. The error is the first link whose weight is negative or no number, since any such link could matter.
    pub fn cheapest_path(
        &self,
        [from, to]: [u32; 2],
        weights: &Column,
        slots: usize,
    ) -> Result<Vec<u32>, u32> {
        let mut kept = self.routes.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|searches| !are_same(&searches.weights, weights));
        if kept.is_none() {
            let mut links = Vec::new();
            self.list(&mut links);
            if let Some(&bad) = links.iter().find(|&&link| weight(weights, link) < 0.0) {
                return Err(bad);
            }
        }
        let searches = &mut kept
            .get_or_insert_with(|| Searches { weights: weights.clone(), by_goal: Vec::new() })
            .by_goal;
        let known = searches.iter().position(|search| search.goal == to);
        let mut search = known.map_or_else(|| Search::new(to, slots), |place| searches.remove(place));
        search.settle(from, self, weights);
        let path = search.descend(from, self, weights);
        if searches.len() == GOALS {
            searches.remove(0);
        }
        searches.push(search);
        Ok(path)
    }
}
