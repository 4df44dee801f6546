//! A crowd's counts, sums and means within a radius, where the value is one or two terms, each something of the
//! asker's times an offset or something of the member's. Those parts are then worked out once for each agent, and
//! the rest needs no frame of pairs.

use super::blocks::Worked;
use super::neighbourhood::{KEPT, Key, MOST_PAIRS, key, tiles_for};
use super::{Asking, Batch, HEAVY, Region};
use crate::maths::{self, all_finite};
use crate::program::{AskerPart, Expr, ExprKind, Query};
use crate::value::{Column, Ids, NumberColumn, Numbers, Selection};
use crate::walk::{Evaluator, Flow};
use crate::words::Tag;
use crate::words::families::Verb;
use crate::world::index::{Lineup, Sightings, Term};
use crate::world::{Kind, square_limit};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

/// Askers in one piece of work.
const PIECE: usize = 500;

/// Askers that are fewer than one in this many of the members should not pay for a pass over all of those.
const MINORITY: usize = 4;

/// Whom some askers have seen.
#[derive(Clone)]
struct Sight {
    pieces: Arc<Vec<Sightings>>,
    lineup: Arc<Lineup>,
}

/// The newest is last.
#[derive(Default)]
pub struct Sights(Vec<(Key, Ids, Sight)>);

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
            (Some(Tag::Multiply), [factor, rest] | [rest, factor]) if factor.is_fixed() => {
                (Some(factor), rest)
            }
            _ => (None, term),
        };
        let product = Product { sign, factor, rest };
        (product.axis().is_some() || is_members_own(rest, asking)).then_some(product)
    }

    fn axis(&self) -> Option<usize> {
        if let ExprKind::Asker(AskerPart::Offset(axis)) = self.rest.kind { Some(axis) } else { None }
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

impl<'w> Evaluator<'w, '_> {
    /// None where the query is of another form, or anything in it might fail.
    pub(super) fn by_sums(&mut self, asking: &Asking, region: &Region) -> Flow<Option<Column>> {
        let world = self.world;
        let query = asking.query;
        let is_fit = matches!(query.name.verb, Verb::Count | Verb::Sum | Verb::Average)
            && world.shortcuts.index
            && world.shortcuts.sums
            && !query.draws
            && query.member_kind() == Kind::Turtle
            && asking.len() * MINORITY >= world.count(query.name.set)
            && query.test.as_ref().is_none_or(|test| is_members_own(test, asking));
        let Some(key) = key(world, asking, region).filter(|key| is_fit && key.cone.is_none()) else {
            return Ok(None);
        };
        let Some(products) = products(asking) else { return Ok(None) };
        let Some(sight) = self.sight(asking, key)? else { return Ok(None) };
        let answers = self.speculate(|evaluator| evaluator.summaries(asking, &products, &sight))?;
        Ok(answers.filter(|answers| all_finite(answers)).map(Column::Numbers))
    }

    fn summaries(&mut self, asking: &Asking, products: &[Product], sight: &Sight) -> Flow<Vec<f64>> {
        let (lineup, members) = (&*sight.lineup, sight.lineup.members(&self.world.turtles));
        let passes = asking.query.test.as_ref().map(|_| self.passes(asking)).transpose()?;
        let passes = passes.map(|passes| members.arrange(passes.into()));
        let part = |product: &Product| {
            let numbers = match product.axis() {
                Some(axis) => Cow::Borrowed(members.points[axis]),
                None => members.arrange(self.by_slot(asking, product.rest)?),
            };
            Ok((self.weights(asking, product, lineup)?, numbers))
        };
        let parts = products.iter().map(part).collect::<Flow<Vec<_>>>()?;
        let terms: Vec<Term> = (products.iter().zip(&parts))
            .map(|(product, (weights, numbers))| Term {
                weights: weights.view(),
                numbers,
                axis: product.axis(),
            })
            .collect();
        let tallies = self.in_pieces(sight.pieces.len(), 1, asking.len() >= HEAVY, |evaluator, piece| {
            let tally =
                |terms| sight.pieces[piece.start].tally(&evaluator.world.topology, terms, passes.as_deref());
            let mut sums = tally(&terms);
            if asking.query.name.verb == Verb::Average {
                sums.iter_mut().zip(tally(&[])).for_each(|(sum, count)| *sum /= count);
            }
            Ok(sums)
        })?;
        let tallies = maths::concat(&tallies);
        Ok(Selection::List(&lineup.places).gather(&tallies))
    }

    fn sight(&mut self, asking: &Asking, key: Key) -> Flow<Option<Sight>> {
        let world = self.world;
        let kept = &mut self.machine.sights.0;
        kept.retain(|(kept, ..)| kept.layout == key.layout);
        let wider = kept.iter().filter(|(kept, askers, _)| {
            kept.radius >= key.radius
                && Key { radius: key.radius, ..*kept } == key
                && askers.all() == asking.slots
        });
        let nearest = wider
            .min_by(|a, b| a.0.radius.total_cmp(&b.0.radius))
            .map(|kept| (kept.0.radius, kept.2.clone()));
        let is_heavy = asking.len() >= HEAVY;
        let found = match nearest {
            Some((radius, sight)) if radius == key.radius => return Ok(Some(sight)),
            Some((_, Sight { pieces, lineup })) => {
                let limit = square_limit(key.radius);
                let narrowed =
                    |_: &mut Evaluator, piece: Range<usize>| Ok(pieces[piece.start].narrowed(world, limit));
                Sight { pieces: self.in_pieces(pieces.len(), 1, is_heavy, narrowed)?.into(), lineup }
            }
            None => {
                let tiles =
                    tiles_for(world, asking, key.radius).filter(|tiles| tiles.tests <= 8 * MOST_PAIRS);
                let Some(tiles) = tiles else { return Ok(None) };
                let sight = |_: &mut Evaluator, stretch| Ok(tiles.sight(world, stretch, asking.skips()));
                let pieces = self.in_pieces(asking.len(), PIECE, is_heavy, sight)?;
                Sight { pieces: pieces.into(), lineup: tiles.lineup }
            }
        };
        let kept = &mut self.machine.sights.0;
        if kept.len() == KEPT {
            kept.remove(0);
        }
        kept.push((key, asking.slots.to_ids(), found.clone()));
        Ok(Some(found))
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
    fn run_for_all(&mut self, asking: &Asking, value: Option<&Expr>) -> Flow<(Ids, Worked)> {
        let query = Query { value: value.cloned(), uses_asker: false, ..asking.query.clone() };
        let everyone = Batch::of_one(0, self.world.everyone(query.name.set));
        let (passing, values) = self.run_blocks(&Asking { query: &query, ..*asking }, everyone)?;
        Ok((passing.members, values))
    }

    /// By slot, whether each turtle is of the set and passes a test that is the same for every asker.
    pub(super) fn passes(&mut self, asking: &Asking) -> Flow<Vec<bool>> {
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
                if let (passing, Worked::Numbers(values)) = self.run_for_all(asking, Some(value))? {
                    passing.all().scatter(&values.view().spread(passing.len()), &mut numbers);
                }
                Cow::Owned(numbers)
            }
        })
    }
}
