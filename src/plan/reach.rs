//! How far a query of everyone has to look.
//!
//! A test such as `sick? and offset-length < 3` cannot hold beyond a circle, and the nearest who passes a test lies in the
//! first circle in which anyone does. But the plain walk puts the test to everyone, and might meet an error far away. So
//! the test may only compare stored values, and the walker makes sure that those are all of the right type.

use super::fusion::Fused;
use super::kernel::{Attribute, Formula, Input, Kernel, Operator};
use super::lowering::Planner;
use crate::program::{Expr, Plan, Query};
use crate::words::families::Place;
use crate::world::Kind;

pub enum Reach {
    /// The radius, and the number of filters that come before the circle's.
    Circle(Expr, usize),
    /// Wider and wider circles, until someone passes.
    Outward,
}

impl Reach {
    /// For a list of everyone that goes through some filters.
    pub fn of_filters(filters: &[Kernel]) -> Option<Reach> {
        let safe = filters.iter().take_while(|filter| filter.only_compares()).count();
        let circle =
            |(before, filter): (usize, &Kernel)| Some(Reach::Circle(filter.radius()?.clone(), before));
        filters[..safe].iter().enumerate().find_map(circle)
    }
}

impl Planner<'_> {
    /// None for a query that has a place or another plan.
    pub fn reach(self, query: &Query) -> Option<Reach> {
        let is_of_everyone = matches!((query.name.place, &query.plan), (Place::Anywhere, Plan::None));
        if !is_of_everyone || !query.uses_asker || query.member_kind() == Kind::Link || query.samples() {
            return None;
        }
        let filters = self.tests(query);
        Reach::of_filters(&filters).or_else(|| {
            let wants_nearest = query.name.verb.wants_least() && self.numbers_of(query).is_distance();
            (wants_nearest && filters.iter().all(Kernel::only_compares)).then_some(Reach::Outward)
        })
    }
}

impl Kernel {
    /// The radius, if it is a test of whether a member is within that.
    pub fn radius(&self) -> Option<&Expr> {
        match self.fused()? {
            Fused::Threshold { attribute: Attribute::Square, bound, passes: [.., false] }
                if let Input::SquareLimit(radius, _) = &self.inputs[bound] =>
            {
                Some(radius)
            }
            _ => None,
        }
    }

    fn is_distance(&self) -> bool {
        let [Formula::Input(input)] = self.outputs[..] else { return false };
        matches!(self.inputs[input], Input::Member(Attribute::Distance))
    }

    /// Whether it can fail only by an input that has the wrong type, or by one that all members share.
    pub fn only_compares(&self) -> bool {
        let is_stored = |input: &Input| match input {
            Input::Shared(expr, _) | Input::SquareLimit(expr, _) | Input::Equals(_, expr) => expr.is_simple,
            Input::Member(attribute) => !matches!(attribute, Attribute::OfLink(_)),
            Input::Scalar(..) | Input::Draw(..) | Input::Common(_) | Input::Bound => false,
        };
        self.inputs.iter().all(is_stored) && self.outputs.iter().all(|output| self.is_comparison(output))
    }

    fn is_comparison(&self, formula: &Formula) -> bool {
        let is_one_itself = match formula {
            // This is how `not` is lowered.
            Formula::Binary(Operator::Subtract, sides) => self.constant(&sides[0]) == Some(1.0),
            Formula::Binary(operator, _) => {
                matches!(
                    operator,
                    Operator::Less | Operator::AtMost | Operator::Equal | Operator::Unequal | Operator::Max
                )
            }
            _ => matches!(formula, Formula::Input(_) | Formula::Choice(_)),
        };
        is_one_itself && formula.parts().iter().all(|part| self.is_comparison(part))
    }
}
