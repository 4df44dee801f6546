//! Short cuts for working out an expression in columns.
//!
//! A word's code for columns only ever gives results. Where it declines, or a result is not finite, the
//! rows go through the code for one agent in order, which finds the first to fail and says why.

use super::Group;
use super::expressions::{Columns, logic_word};
use crate::maths::{self, all_finite};
use crate::program::{Expr, ExprKind, Reference};
use crate::value::{Column, Numbers, Selection, SmallVector, Value, Vectors};
use crate::walk::{Evaluator, Flow};
use crate::words::{Reporter, Word, families::Suffix};
use crate::world::{Agent, Kind, Variable, layer::as_byte};
use smallvec::SmallVec;

/// Rows worked out at a time, so that the columns between one node and the next stay in the fastest cache.
const CHUNK: usize = 1024;

/// Rows times nodes, below which waking other threads costs more than it saves.
const HEAVY: usize = 100_000;

/// The right side of an `and` that is no deeper than this is cheaper to work out for all than to select for.
const SHALLOW: u16 = 5;

fn finite(numbers: Vec<f64>) -> Option<Column> {
    all_finite(&numbers).then_some(Column::Numbers(numbers))
}

/// An `=` or `!=` of values that are not all numbers. It gives `wanted` where they are equal.
fn compare_others(sides: &[Option<Column>; 2], wanted: bool) -> Option<Column> {
    Some(Column::Bools(match (sides[0].as_ref()?, sides[1].as_ref()?) {
        (Column::Bools(a), Column::Bools(b)) => a.iter().zip(b).map(|(a, b)| (a == b) == wanted).collect(),
        (all, Column::One(one)) | (Column::One(one), all) => match (all, one.as_bool(), one.as_pair()) {
            (Column::Bools(all), one, _) => all.iter().map(|&each| (Some(each) == one) == wanted).collect(),
            (Column::Pairs(all), _, one) => all.iter().map(|&each| (Some(each) == one) == wanted).collect(),
            (Column::Values(all), ..) => all.iter().map(|each| (each == one) == wanted).collect(),
            _ => return None,
        },
        _ => return None,
    }))
}

impl<'w> Evaluator<'w, '_> {
    pub(super) fn vectorised(&mut self, expr: &Expr, group: Group) -> Flow<Column> {
        if let Some(truths) = self.compare_bytes(expr, group).or_else(|| self.compare_states(expr, group)) {
            return Ok(Column::Bools(truths));
        }
        let is_one_pass = || expr.kind.inputs().iter().all(|input| self.stored(input, group).is_some());
        if group.len() <= 2 * CHUNK || !expr.is_simple || is_one_pass() {
            return self.whole(expr, group);
        }
        let is_heavy =
            group.len() * usize::from(expr.height) > HEAVY || maths::is_shared(group.len(), maths::PIECE);
        let in_chunks = |evaluator: &mut Self, _: &mut ()| {
            let chunks = evaluator.in_pieces(group.len(), CHUNK, is_heavy, |evaluator, range| {
                Ok((range.len(), evaluator.whole(expr, group.part(range))?))
            });
            chunks.map(Column::joined)
        };
        self.quickly_or_again(&mut (), in_chunks, |evaluator, _| evaluator.whole(expr, group))
    }

    fn whole(&mut self, expr: &Expr, group: Group) -> Flow<Column> {
        match &expr.kind {
            ExprKind::Apply {
                reporter: reporter @ (Reporter::Binary { .. } | Reporter::Compare { .. }),
                inputs,
                ..
            } => self.on_two(expr, reporter, inputs, group),
            ExprKind::Logic { goes_on_if, sides } if sides[1].is_simple && sides[1].height <= SHALLOW => {
                let word = logic_word(*goes_on_if);
                let mut results = self.truths(word, &sides[0], group)?;
                let Some(right) = self.speculate(|evaluator| evaluator.truths(word, &sides[1], group))?
                else {
                    return self.finish_logic(*goes_on_if, results, &sides[1], group);
                };
                for (left, right) in results.iter_mut().zip(right) {
                    *left = (*left & right) | (!goes_on_if & (*left | right));
                }
                Ok(Column::Bools(results))
            }
            _ => self.node(expr, group),
        }
    }

    /// An operator, which reads an input that is stored as numbers where it lies.
    fn on_two(&mut self, expr: &Expr, reporter: &Reporter, inputs: &[Expr], group: Group) -> Flow<Column> {
        let stored = [0, 1].map(|side| self.stored(&inputs[side], group));
        let mut made = [None, None];
        for side in (0..2).filter(|&side| stored[side].is_none()) {
            made[side] = Some(self.column(&inputs[side], group)?);
        }
        let numbers = |side: usize| made[side].as_ref().map_or(stored[side], Column::numbers);
        let results = match (reporter, numbers(0), numbers(1)) {
            (_, Some(Numbers::Same(_)), Some(Numbers::Same(_))) => None,
            (Reporter::Compare { many, .. }, Some(a), Some(b)) => {
                Some(Column::Bools(many(group.len(), a, b)))
            }
            (Reporter::Binary { many, .. }, Some(a), Some(b)) => finite(many(group.len(), a, b)),
            (&Reporter::Compare { when_equal: Some(wanted), .. }, ..) => compare_others(&made, wanted),
            _ => None,
        };
        if let Some(results) = results {
            return Ok(results);
        }
        let columns = made
            .into_iter()
            .zip(inputs)
            .map(|(made, input)| made.map_or_else(|| self.node(input, group), Ok));
        let columns = columns.collect::<Flow<Columns>>()?;
        self.combine(expr, columns, group)
    }

    #[inline]
    fn stored<'f>(&self, expr: &Expr, group: Group<'f>) -> Option<Numbers<'f>>
    where
        'w: 'f,
    {
        match &expr.kind {
            ExprKind::Constant(value) => value.as_number().map(Numbers::Same),
            ExprKind::Local(local) => group.frame.locals[local.index()].numbers()?.part(group.rows),
            ExprKind::Get(Reference { variable, suffix: Suffix::Own, .. }) => {
                match (variable, group.kind(), group.rows) {
                    (Variable::Turtle(_), Kind::Turtle, Selection::Run(..))
                    | (Variable::Patch(_), Kind::Patch, Selection::Run(..)) => {
                        self.world.stored_numbers(*variable)?.part(group.slots().all())
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// A comparison of a patch variable that is kept as bytes with one byte, without making numbers of them.
    fn compare_bytes(&self, expr: &Expr, group: Group) -> Option<Vec<bool>> {
        let ExprKind::Apply { reporter: Reporter::Compare { one, .. }, inputs, .. } = &expr.kind else {
            return None;
        };
        let ExprKind::Get(Reference { variable, suffix: Suffix::Own, .. }) = inputs[0].kind else {
            return None;
        };
        let (Kind::Patch, Selection::Run(..)) = (group.kind(), group.rows) else { return None };
        let bytes = self.world.stored_bytes(variable, group.slots().all())?;
        let Numbers::Same(other) = self.stored(&inputs[1], group)? else { return None };
        let other = as_byte(other)?;
        // The bytes that do otherwise than the greater ones lie in one range, which takes one comparison.
        let [if_less, if_equal, if_more] = [0.0, 1.0, 2.0].map(|number| one(number, 1.0));
        let first = if if_less == if_more { other } else { 0 };
        let last = other.checked_sub(u8::from(if_equal == if_more)).filter(|&last| last >= first);
        let (first, span, outside) =
            last.map_or((0, u8::MAX, !if_more), |last| (first, last - first, if_more));
        Some(maths::map(bytes, move |byte| (byte.wrapping_sub(first) <= span) != outside))
    }

    /// An `=` or `!=` of a variable and one value, without a copy of what the variable holds.
    fn compare_states(&self, expr: &Expr, group: Group) -> Option<Vec<bool>> {
        let ExprKind::Apply { reporter: Reporter::Compare { when_equal, .. }, inputs, .. } = &expr.kind
        else {
            return None;
        };
        let (wanted, kind) = ((*when_equal)?, group.kind());
        let (variable, state) = [[0, 1], [1, 0]].into_iter().find_map(|[own, other]| {
            let ExprKind::Get(Reference { variable, suffix: Suffix::Own, .. }) = inputs[own].kind else {
                return None;
            };
            let state = match &inputs[other].kind {
                ExprKind::Local(local) if let Column::One(value) = &group.frame.locals[local.index()] => {
                    value
                }
                _ => inputs[other].constant()?,
            };
            let is_own = matches!(
                (variable, kind),
                (Variable::Turtle(_), Kind::Turtle) | (Variable::Patch(_), Kind::Turtle | Kind::Patch)
            );
            let holds_any = matches!(state, Value::Text(_))
                || matches!(self.world.column(variable), Some(Column::Values(_)));
            (is_own && holds_any).then_some((variable, state))
        })?;
        let slots = group.slots();
        if let (Variable::Patch(own), Kind::Patch) = (variable, kind)
            && let Some(marks) =
                self.world.patches.layers[usize::from(own)].holding(slots.all(), state, wanted)
        {
            return Some(marks);
        }
        let holds = |slot| self.world.with_own(variable, Agent { kind, slot }, |own| own == state) == wanted;
        Some(slots.all().iter().map(holds).collect())
    }

    pub(super) fn apply_to_columns(
        &self,
        word: &Word,
        reporter: &Reporter,
        site: u32,
        inputs: &[Column],
        group: Group,
    ) -> Option<Column> {
        let len = group.len();
        let numbers = || inputs.iter().map(Column::numbers).collect::<Option<SmallVec<[Numbers; 3]>>>();
        if let Some(code) = word.on_vectors
            && (matches!(reporter, Reporter::Pure { .. }) || numbers().is_none())
        {
            let second = inputs.get(1).map_or(Some(Vectors::Same(SmallVector::ZERO)), Column::vectors)?;
            return (code.many)(len, &inputs[0].vectors()?, &second);
        }
        match reporter {
            Reporter::Vector { many, .. } => {
                Some(Column::Vectors(many(self.world, group.kind(), group.slots().all())))
            }
            Reporter::Unary { many, .. } => finite(many(&inputs[0].numbers()?.spread(len))),
            Reporter::Random { many, .. } => {
                finite(many(&group.streams(self.world, site), inputs[0].numbers()?))
            }
            Reporter::Pure { many, .. } => (*many)?(len, inputs),
            Reporter::Measure { many: Some(many), .. } => {
                finite(many(self.world, group.kind(), group.slots().all(), &numbers()?))
            }
            Reporter::Patch(one) => {
                let numbers = numbers()?;
                let patch = |index| {
                    let agent: Agent = group.agent(index);
                    one(
                        self.world,
                        agent,
                        [0, 1].map(|input| numbers.get(input).map_or(0.0, |each| each.get(index))),
                    )
                };
                Some(self.world.names(Kind::Patch, &(0..len).map(patch).collect::<Vec<_>>()))
            }
            _ => None,
        }
    }
}
