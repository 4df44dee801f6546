//! The weights of a `pick-by`, from which any number of agents can draw.

use super::lists::empty;
use crate::diagnostic::Message;
use crate::value::{List, Value};
use crate::world::Stream;
use std::sync::OnceLock;

/// So many weights are as quick to work out again as to keep.
pub const FEW_WEIGHTS: usize = 32;

pub struct Weights {
    items: List,
    weights: Vec<f64>,
    total: f64,
    /// The sum up to and including each weight. It is made when first wanted, so a single draw does not pay for it.
    sums: OnceLock<Vec<f64>>,
}

impl Weights {
    pub fn new(items: &List, weights: Vec<f64>) -> Result<Weights, Message> {
        let total: f64 = weights.iter().sum();
        if items.is_empty() {
            Err(empty("pick-by"))
        } else if let Some(&negative) = weights.iter().find(|&&weight| weight < 0.0) {
            Err(Message::new(format!(
                "a weight of `pick-by` must be 0 or more, not {}",
                Value::from(negative)
            )))
        } else if !total.is_finite() {
            Err(Message::new("the sum of the weights of `pick-by` is too large to be a number"))
        } else if total == 0.0 {
            Err(Message::new("`pick-by` needs a weight above 0, but all are 0"))
        } else {
            Ok(Weights { items: items.clone(), weights, total, sums: OnceLock::new() })
        }
    }

    /// This is the definition. If rounding leaves something over, the last item that has any weight takes it.
    pub fn pick(&self, stream: Stream) -> Value {
        self.item(self.by_subtraction(stream.fraction() * self.total))
    }

    /// The same item by a binary search, for when many draw from these weights.
    pub fn pick_again(&self, stream: Stream) -> Value {
        self.item(self.by_search(stream.fraction() * self.total))
    }

    fn item(&self, place: usize) -> Value {
        self.items.get(place).expect("each weight has an item").clone()
    }

    fn by_subtraction(&self, mut left: f64) -> usize {
        let mut chosen = 0;
        for (place, weight) in self.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            chosen = place;
            left -= weight;
            if left < 0.0 {
                break;
            }
        }
        chosen
    }

    fn by_search(&self, drawn: f64) -> usize {
        let add = |sum: &mut f64, weight: &f64| {
            *sum += weight;
            Some(*sum)
        };
        let sums = self.sums.get_or_init(|| self.weights.iter().scan(0.0, add).collect());
        // Sums and differences round differently, by less than this. So near the border of two items the definition decides.
        let margin = 2.0 * sums.len() as f64 * f64::EPSILON * self.total;
        let place = sums.partition_point(|&sum| sum < drawn - margin);
        if sums.get(place).is_some_and(|&sum| sum > drawn + margin) {
            place
        } else {
            self.by_subtraction(drawn)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_search_picks_what_subtraction_does_also_at_the_border_of_two(
            mut weights in prop::collection::vec(prop_oneof![Just(0.0), Just(0.1), 0.0..9.0, Just(1e-17)], 0..60),
            border: prop::sample::Index,
            by in -3..3,
        ) {
            weights.push(0.3);
            let items = List::new(vec![Value::ZERO; weights.len()]).unwrap();
            let border: f64 = weights[..border.index(weights.len())].iter().sum();
            let weights = Weights::new(&items, weights).unwrap();
            for drawn in [border * (1.0 + f64::from(by) * f64::EPSILON), border + 0.05] {
                prop_assert_eq!(weights.by_search(drawn), weights.by_subtraction(drawn));
            }
        }
    }
}
