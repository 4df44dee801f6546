//! A crowd's counts, sums and means within a radius, where the value is one or two terms, each something of the
//! asker's times an offset or something of the member's. Those parts are then worked out once for each agent, and
//! the rest goes four askers at a time. The terms may be numbers, or vectors with an item for each dimension of the world.

use super::blocks::Worked;
use super::crowd::{FEWEST_ASKERS, PIECE, Sight};
use super::{Asking, HEAVY, Region};
use crate::maths::{self, all_finite};
use crate::program::{AskerPart, Expr, ExprKind, Query};
use crate::value::{Column, Ids, NumberColumn, Numbers, SmallVector};
use crate::walk::{Evaluator, Flow, Unwind};
use crate::words::Tag;
use crate::words::families::{Place, Verb};
use crate::world::index::{Lineup, Members, NOBODY, Term};
use std::borrow::Cow;

/// Askers that are fewer than one in this many of the members should not pay for a pass over all of those.
const MINORITY: usize = 4;

/// A term as the program has it.
struct Product<'e> {
    sign: f64,
    /// It depends only on the asker.
    factor: Option<&'e Expr>,
    /// An offset, or what depends only on the member.
    rest: &'e Expr,
}

impl<'e> Product<'e> {
    fn of(sign: f64, term: &'e Expr, asking: &Asking) -> Option<Product<'e>> {
        let (factor, rest) = match (term.tag(), term.kind.inputs()) {
            (Some(Tag::Multiply), [factor, rest] | [rest, factor])
                if factor.is_fixed() && !factor.value_type.is_likely_vector() =>
            {
                (Some(factor), rest)
            }
            _ => (None, term),
        };
        let product = Product { sign, factor, rest };
        (product.axis().is_some() || is_members_own(rest, asking)).then_some(product)
    }

    /// The axis of the offset, or of its first item.
    fn axis(&self) -> Option<usize> {
        match self.rest.kind {
            ExprKind::Asker(AskerPart::Offset(axis)) => Some(axis),
            ExprKind::Asker(AskerPart::Vector) => Some(0),
            _ => None,
        }
    }
}

/// Whether a part of a block is the same whoever asks.
fn is_members_own(expr: &Expr, asking: &Asking) -> bool {
    let is_own = match &expr.kind {
        ExprKind::Asker(_) => false,
        ExprKind::Local(local) => matches!(asking.group.frame.locals[local.index()], Column::One(_)),
        _ => true,
    };
    is_own && expr.is_simple && expr.kind.inputs().iter().all(|input| is_members_own(input, asking))
}

pub(super) fn is_sum(query: &Query) -> bool {
    matches!(query.name.verb, Verb::Count | Verb::Sum | Verb::Average) && !query.draws
}

/// The terms of a query's value, of which a count has none.
fn products<'e>(asking: &Asking<'e>) -> Option<Vec<Product<'e>>> {
    let Some(value) = &asking.query.value else { return Some(Vec::new()) };
    Some(match (value.tag(), value.kind.inputs()) {
        (Some(tag @ (Tag::Add | Tag::Subtract)), [first, second]) if !is_members_own(value, asking) => {
            let sign = if tag == Tag::Add { 1.0 } else { -1.0 };
            vec![Product::of(1.0, first, asking)?, Product::of(sign, second, asking)?]
        }
        _ => vec![Product::of(1.0, value, asking)?],
    })
}

/// A vector of another length has items that are not finite.
fn items_by_entry<const ITEMS: usize>(members: Members, vectors: &[SmallVector]) -> Vec<f64> {
    let items = |vector: &SmallVector| maths::array_of::<_, ITEMS>(|axis| vector.item_if_len(ITEMS, axis));
    members.gather(vectors, items).into_flattened()
}

impl<'w> Evaluator<'w, '_> {
    /// A test that only bounds the distance is a circle itself, in which the members need no test.
    pub(super) fn in_inner_circle(&mut self, asking: &Asking, region: &Region) -> Flow<Option<Column>> {
        let query = asking.query;
        let (
            Region::Placed(Place::Within, [outer, _]),
            Some((Expr { kind: ExprKind::Asker(AskerPart::Distance), .. }, bound, includes_bound)),
        ) = (region, query.test.as_ref().and_then(Expr::as_order))
        else {
            return Ok(None);
        };
        if !(bound.is_fixed() && is_sum(query) && asking.len() >= FEWEST_ASKERS) {
            return Ok(None);
        }
        let frame = self.askers_frame(asking)?;
        let bounds = self.speculate(|evaluator| evaluator.numbers("", bound, frame.all()))?;
        let Some((outer, bound)) = outer.only_value().zip(bounds.and_then(|bounds| bounds.only_value()))
        else {
            return Ok(None);
        };
        let radius = outer.min(if includes_bound { bound } else { bound.next_down() });
        let region = Region::Placed(Place::Within, [NumberColumn::Same(radius), NumberColumn::Same(0.0)]);
        let query = Query { test: None, ..query.clone() };
        let asking = Asking { query: &query, ..*asking };
        self.sight(&asking, &region)?.map_or(Ok(None), |circle| self.by_sums(&asking, &region, &circle))
    }

    /// None where the query is of another form, or anything in it might fail.
    pub(super) fn by_sums(
        &mut self,
        asking: &Asking,
        region: &Region,
        circle: &Sight,
    ) -> Flow<Option<Column>> {
        let world = self.world;
        let query = asking.query;
        let is_fit = is_sum(query)
            && world.shortcuts.sums
            && asking.len() * MINORITY >= world.count(query.name.set)
            && query.test.as_ref().is_none_or(|test| is_members_own(test, asking));
        let Some(products) = products(asking).filter(|_| is_fit) else { return Ok(None) };
        // On the ground, the heights are not in the lineup.
        let (dimensions, known) = (world.topology.dimensions(), 2 + usize::from(circle.lineup.is_in_air()));
        let is_vector = query.value.as_ref().is_some_and(|value| value.value_type.is_likely_vector());
        let items = if is_vector { dimensions } else { 1 };
        let is_served = |product: &Product| {
            product.rest.value_type.is_likely_vector() == is_vector
                && product.axis().is_none_or(|axis| axis + items <= known)
        };
        if !products.iter().all(is_served) {
            return Ok(None);
        }
        let Some(sight) = self.sight_of_region(asking, region, circle)? else { return Ok(None) };
        Ok(self.speculate(|evaluator| evaluator.summaries(asking, &products, items, &sight))?.flatten())
    }

    /// `items` is the length of the vectors, or 1 for numbers.
    fn summaries(
        &mut self,
        asking: &Asking,
        products: &[Product],
        items: usize,
        sight: &Sight,
    ) -> Flow<Option<Column>> {
        let (lineup, members) = (&*sight.lineup, sight.lineup.members(self.world.turtles.coordinates()));
        let passes = asking.query.test.as_ref().map(|_| self.passes(asking)).transpose()?;
        let passes = passes.map(|passes| members.arrange(passes.into()));
        // The items of a member's vector lie side by side.
        let part = |product: &Product| {
            let numbers = match (product.axis(), items) {
                (Some(_), _) => Cow::default(),
                (None, 1) => members.arrange(self.by_slot(asking, product.rest)?),
                (None, 2) => {
                    items_by_entry::<2>(members, &self.vectors_by_slot(asking, product.rest)?).into()
                }
                (None, _) => {
                    items_by_entry::<3>(members, &self.vectors_by_slot(asking, product.rest)?).into()
                }
            };
            Ok((self.weights(asking, product, lineup)?, numbers))
        };
        let parts = products.iter().map(part).collect::<Flow<Vec<_>>>()?;
        let terms: Vec<Term> = (products.iter().zip(&parts))
            .map(|(product, (weights, numbers))| {
                let of_item = |item: usize| match product.axis() {
                    Some(first) => members.points.get(first + item).copied(),
                    None => numbers.get(item..),
                };
                Term {
                    weights: weights.view(),
                    numbers: [0, 1, 2].map(|item| of_item(item).unwrap_or_default()),
                    stride: if product.axis().is_some() { 1 } else { items },
                    axis: product.axis(),
                }
            })
            .collect();
        let passes = passes.as_deref();
        let is_sum = asking.query.name.verb != Verb::Average;
        // A sum of no vectors is the number 0.
        let vector = move |sums: SmallVector| sums.or_zero_if(is_sum & (sums.items[0].to_bits() == NOBODY));
        Ok(match items {
            1 => self.tallies(asking, sight, &terms, passes, |[sum]| sum)?.map(Column::Numbers),
            2 => self
                .tallies::<2, _>(asking, sight, &terms, passes, move |sums| vector(sums.into()))?
                .map(Column::of_vectors),
            _ => self
                .tallies::<3, _>(asking, sight, &terms, passes, move |sums| vector(sums.into()))?
                .map(Column::of_vectors),
        })
    }

    /// The `result` of each asker's sums or means, if all are finite.
    fn tallies<const ITEMS: usize, T: Send>(
        &mut self,
        asking: &Asking,
        sight: &Sight,
        terms: &[Term],
        passes: Option<&[bool]>,
        result: impl Fn([f64; ITEMS]) -> T + Copy + Sync,
    ) -> Flow<Option<Vec<T>>> {
        let tallies = self.in_pieces(sight.pieces.len(), 1, asking.len() >= HEAVY, |evaluator, piece| {
            let (piece, topology) = (&sight.pieces[piece.start], &evaluator.world.topology);
            let mut sums = piece.tally::<ITEMS>(topology, terms, passes);
            if asking.query.name.verb == Verb::Average {
                for (sums, [count]) in sums.iter_mut().zip(piece.tally(topology, &[], passes)) {
                    sums.iter_mut().for_each(|sum| *sum /= count);
                }
            }
            Ok(all_finite(sums.as_flattened()).then_some(sums))
        })?;
        let Some(tallies) = tallies.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        let tallies = &tallies[..];
        // Every piece but the last is full.
        Ok(Some(maths::map(
            &sight.lineup.places,
            #[inline(always)]
            move |entry| result(tallies[entry as usize / PIECE][entry as usize % PIECE]),
        )))
    }

    /// What a term takes from each asker, by entry.
    fn weights(
        &mut self,
        asking: &Asking,
        &Product { sign, factor, .. }: &Product,
        lineup: &Lineup,
    ) -> Flow<NumberColumn> {
        let factors = match factor {
            None => NumberColumn::Same(1.0),
            Some(Expr { kind: ExprKind::Constant(value), .. }) if let Some(number) = value.as_number() => {
                NumberColumn::Same(number)
            }
            Some(factor) => {
                let frame = self.askers_frame(asking)?;
                self.numbers("", factor, frame.all())?
            }
        };
        Ok(match factors {
            NumberColumn::Same(factor) => NumberColumn::Same(sign * factor),
            NumberColumn::Each(factors) => {
                NumberColumn::Each(maths::map(&lineup.order, |index| sign * factors[index as usize]))
            }
        })
    }

    /// The whole set's test, and some other value than the query's.
    pub(super) fn run_for_all(&mut self, asking: &Asking, value: Option<&Expr>) -> Flow<(Ids, Worked)> {
        let query = Query { value: value.cloned(), uses_asker: false, ..asking.query.clone() };
        self.run_blocks(&Asking { query: &query, ..*asking }, self.world.everyone(query.name.set))
    }

    /// By slot, whether each turtle is of the set and passes a test that is the same for every asker.
    fn passes(&mut self, asking: &Asking) -> Flow<Vec<bool>> {
        let mut passes = vec![false; self.world.turtles.slots()];
        self.run_for_all(asking, None)?.0.all().fill(true, &mut passes);
        Ok(passes)
    }

    /// What a term takes from each member.
    fn by_slot(&mut self, asking: &Asking, value: &Expr) -> Flow<Cow<'w, [f64]>> {
        let world = self.world;
        Ok(match &value.kind {
            ExprKind::Get(access)
                if access.is_turtles_own()
                    && let Some(Numbers::Each(numbers)) = world.stored_numbers(access.variable) =>
            {
                Cow::Borrowed(numbers)
            }
            _ => {
                let mut numbers = vec![0.0; world.turtles.slots()];
                let (passing, Worked::Numbers(values)) = self.run_for_all(asking, Some(value))? else {
                    return Err(Unwind::Declined.into());
                };
                passing.all().scatter(&values.view().spread(passing.len()), &mut numbers);
                Cow::Owned(numbers)
            }
        })
    }

    /// The same for a term that is a vector.
    fn vectors_by_slot(&mut self, asking: &Asking, value: &Expr) -> Flow<Cow<'w, [SmallVector]>> {
        let world = self.world;
        if let ExprKind::Get(access) = &value.kind
            && access.is_turtles_own()
            && let Some(Column::Vectors(vectors)) = world.column(access.variable)
        {
            return Ok(Cow::Borrowed(vectors));
        }
        let (passing, Worked::Values(values)) = self.run_for_all(asking, Some(value))? else {
            return Err(Unwind::Declined.into());
        };
        let (mut column, slots) = (Column::Unset, world.turtles.slots());
        column.scatter(slots, passing.all(), values);
        if !matches!(column, Column::Vectors(_)) {
            column.narrow_to_vectors(slots);
        }
        if let Column::Vectors(vectors) = column {
            Ok(Cow::Owned(vectors))
        } else {
            Err(Unwind::Declined.into())
        }
    }
}
