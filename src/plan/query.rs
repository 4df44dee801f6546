//! The plan of a query's blocks. The single walker runs it, and `check --explain` prints it.

use super::fusion::{Fused, Tally};
use super::kernel::{Kernel, Sort};
use super::lowering::Planner;
use crate::program::{Expr, ExprKind, Query};
use crate::words::families::{Place, QueryName, Set, Verb};

/// How the values of the members are worked out.
pub enum Reduction {
    Tally(Tally),
    Numbers(Kernel),
    /// A kernel with an output for each item, and one for each item by itself if those are all weighted sums.
    Vectors(Kernel, Vec<Kernel>),
    /// Each member works out the whole block by itself.
    Alone,
}

impl Planner<'_> {
    pub fn tests(self, query: &Query) -> Vec<Kernel> {
        let filters = |test| filters(test, |part| self.kernel(query, part, &[Sort::Truth]));
        query.test.as_ref().map_or(Some(Vec::new()), filters).expect("a member can work out a test by itself")
    }

    /// For a query that has a value, and whose result is or is not expected to be a vector.
    pub fn reduction(self, query: &Query, is_vector: bool) -> Reduction {
        let value = query.value.as_ref().expect("the verb takes a value");
        if is_vector {
            let items: Vec<Sort> = (0..self.program.dimensions()).map(Sort::Item).collect();
            let Some(whole) = self.kernel(query, value, &items).filter(|kernel| !kernel.has_scalars()) else {
                return Reduction::Alone;
            };
            let is_weighted_sum = |kernel: &Kernel| matches!(kernel.fused(), Some(Fused::Terms(_)));
            let each = items.iter().map(|&item| self.kernel(query, value, &[item]).filter(is_weighted_sum));
            return Reduction::Vectors(whole, each.collect::<Option<_>>().unwrap_or_default());
        }
        let kernel = self.numbers_of(query);
        kernel.tally().filter(|_| query.name.verb.adds()).map_or(Reduction::Numbers(kernel), Reduction::Tally)
    }

    /// For a query whose value has to be a number.
    pub fn numbers_of(self, query: &Query) -> Kernel {
        let kernel = query.value.as_ref().and_then(|value| self.kernel(query, value, &[Sort::Number]));
        kernel.expect("a member can work out a value by itself")
    }

    fn kernel(self, query: &Query, block: &Expr, outputs: &[Sort]) -> Option<Kernel> {
        let mut lowering = self.lowering(query.member_kind());
        let outputs = outputs.iter().map(|&sort| lowering.formula(block, sort)).collect::<Option<_>>()?;
        Some(lowering.finish(outputs))
    }
}

/// The filters that a test comes to. `a and b` gives two if each is one comparison, since those are quickest, or if
/// one is a circle.
pub(super) fn filters(test: &Expr, kernel: impl Fn(&Expr) -> Option<Kernel>) -> Option<Vec<Kernel>> {
    let parts: Option<Vec<Kernel>> = test.conjuncts().into_iter().map(&kernel).collect();
    let serve_as_they_are = |parts: &Vec<Kernel>| {
        parts.len() == 1
            || parts.iter().all(|part| part.fused().is_some())
            || parts.iter().any(|part| part.radius().is_some())
    };
    parts.filter(serve_as_they_are).or_else(|| Some(vec![kernel(test)?]))
}

/// A sum over some patches of the count on each, as one count of the turtles on them all.
pub fn unnested(query: &Query) -> Option<Query> {
    let QueryName {
        verb: Verb::Sum,
        set: Set::Patches,
        place: place @ (Place::Around | Place::Beside),
        has_test: false,
    } = query.name
    else {
        return None;
    };
    let ExprKind::Query(inner) = &query.value.as_ref()?.kind else { return None };
    let counts_turtles =
        matches!(inner.name, QueryName { verb: Verb::Count, set: Set::Turtles(_), place: Place::Here, .. });
    // The inner block's asker is a patch, and its draws depend on that patch.
    (counts_turtles && !inner.uses_asker && !inner.draws).then(|| Query {
        name: QueryName { place, ..inner.name },
        place_inputs: query.place_inputs.clone(),
        ..(**inner).clone()
    })
}
