//! Working out an expression for a group. No expression that a group works out changes anything.
//!
//! A word's code for columns only ever gives results. Where it declines, or a result is not finite, the
//! rows go through the code for one agent in order, which finds the first to fail and says why.

use super::values::Inputs;
use super::{Flow, Frame, Walker};
use crate::maths::{self, all_finite};
use crate::program::{Access, AskerPart, Expr, ExprKind};
use crate::value::{Column, Numbers, Selection, Value};
use crate::words::{self, Input, Reporter, Word};
use crate::{
    words::families::Suffix,
    world::{Kind, Variable, layer::as_byte},
};
use smallvec::SmallVec;

/// Rows worked out at a time, so that the columns between one node and the next stay in the fastest cache.
const CHUNK: usize = 1024;

/// Rows times nodes, below which waking other threads costs more than it saves.
const HEAVY: usize = 100_000;

/// The right side of an `and` that is no deeper than this is cheaper to work out for all than to select for.
const SHALLOW: u16 = 5;

pub type Columns = SmallVec<[Column; 2]>;

fn finite(numbers: Vec<f64>) -> Option<Column> {
    all_finite(&numbers).then_some(Column::Numbers(numbers))
}

impl Walker<'_> {
    pub fn column(&mut self, expr: &Expr, frame: &Frame, rows: Selection) -> Flow<Column> {
        if rows.len() == 1 {
            return self.value(expr, frame, rows.get(0)).map(Column::One);
        }
        if let Some(truths) = self.compare_bytes(expr, frame, rows) {
            return Ok(Column::Bools(truths));
        }
        let is_one_pass = |walker: &Self| {
            expr.kind.inputs().iter().all(|input| walker.stored(input, frame, rows).is_some())
        };
        if rows.len() > 2 * CHUNK && expr.is_plain && !is_one_pass(self) {
            let is_heavy = rows.len() * usize::from(expr.height) > HEAVY;
            // After an error the whole group goes again, so that the first operation to fail is the one named.
            let pieces = self.in_pieces(rows.len(), CHUNK, is_heavy, |walker, range| {
                Ok((range.len(), walker.node(expr, frame, rows.part(range))?))
            });
            if let Ok(pieces) = pieces {
                return Ok(Column::joined(pieces));
            }
            self.check_halt()?;
        }
        self.node(expr, frame, rows)
    }

    pub fn columns(&mut self, exprs: &[Expr], frame: &Frame, rows: Selection) -> Flow<Columns> {
        let mut columns = Columns::new();
        for expr in exprs {
            columns.push(self.column(expr, frame, rows)?);
        }
        Ok(columns)
    }

    fn node(&mut self, expr: &Expr, frame: &Frame, rows: Selection) -> Flow<Column> {
        match &expr.kind {
            ExprKind::Constant(value) => Ok(Column::One(value.clone())),
            ExprKind::Local(slot) => Ok(frame.locals[usize::from(*slot)].gather(rows)),
            ExprKind::Get(access) => self.read_column(access, expr.span, frame, rows),
            ExprKind::Apply {
                word,
                reporter: reporter @ (Reporter::Binary { .. } | Reporter::Compare { .. }),
                inputs,
            } => {
                // An input that is stored as numbers is read where it lies.
                let mut made = [None, None];
                for (made, input) in made.iter_mut().zip(inputs) {
                    if self.stored(input, frame, rows).is_none() {
                        *made = Some(self.column(input, frame, rows)?);
                    }
                }
                let numbers = |side: usize| {
                    made[side]
                        .as_ref()
                        .map_or_else(|| self.stored(&inputs[side], frame, rows), Column::numbers)
                };
                match (reporter, numbers(0), numbers(1)) {
                    (_, Some(Numbers::Same(_)), Some(Numbers::Same(_))) => {}
                    (Reporter::Compare { many, .. }, Some(a), Some(b)) => {
                        return Ok(Column::Bools(many(rows.len(), a, b)));
                    }
                    (Reporter::Binary { many, .. }, Some(a), Some(b))
                        if let Some(results) = finite(many(rows.len(), a, b)) =>
                    {
                        return Ok(results);
                    }
                    _ => {}
                }
                let inputs = made
                    .into_iter()
                    .zip(inputs)
                    .map(|(made, input)| made.map_or_else(|| self.node(input, frame, rows), Ok));
                let inputs = inputs.collect::<Flow<Columns>>()?;
                self.report_column(expr, word, reporter, &inputs, frame, rows)
            }
            ExprKind::Apply { word, reporter, inputs } => {
                let inputs = self.columns(inputs, frame, rows)?;
                self.report_column(expr, word, reporter, &inputs, frame, rows)
            }
            ExprKind::Logic { goes_on_if, sides } => self.logic(*goes_on_if, sides, frame, rows),
            ExprKind::Asker(AskerPart::Who) => Ok(frame.asker_column(0, rows)),
            ExprKind::Asker(AskerPart::Offset(axis)) => Ok(Column::Numbers(self.offsets(*axis, frame, rows))),
            ExprKind::Asker(AskerPart::Distance) => {
                let [xs, ys] = [0, 1].map(|axis| self.offsets(axis, frame, rows));
                Ok(Column::Numbers(maths::zip(rows.len(), Numbers::Each(&xs), Numbers::Each(&ys), |x, y| {
                    (x * x + y * y).sqrt()
                })))
            }
            ExprKind::Call(call) => self.call_reporter(expr, call, frame, rows),
            ExprKind::Query(query) => self.query(expr, query, frame, rows),
        }
    }

    #[inline]
    fn stored<'a>(&'a self, expr: &Expr, frame: &'a Frame, rows: Selection) -> Option<Numbers<'a>> {
        match &expr.kind {
            ExprKind::Constant(value) => value.as_number().map(Numbers::Same),
            ExprKind::Local(slot) => frame.locals[usize::from(*slot)].numbers()?.part(rows),
            ExprKind::Get(Access { variable, suffix: Suffix::Own, .. }) => match (variable, frame.kind, rows)
            {
                (Variable::Turtle(_), Kind::Turtle, Selection::Run(..))
                | (Variable::Patch(_), Kind::Patch, Selection::Run(..)) => {
                    self.world().stored_numbers(*variable)?.part(frame.slots(rows).all())
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// A comparison of a patch variable that is kept as bytes with one byte, without making numbers of them.
    fn compare_bytes(&self, expr: &Expr, frame: &Frame, rows: Selection) -> Option<Vec<bool>> {
        let (
            ExprKind::Apply { reporter: Reporter::Compare { one, .. }, inputs, .. },
            Kind::Patch,
            Selection::Run(..),
        ) = (&expr.kind, frame.kind, rows)
        else {
            return None;
        };
        let ExprKind::Get(Access { variable, suffix: Suffix::Own, .. }) = inputs[0].kind else { return None };
        let bytes = self.world().stored_bytes(variable, frame.slots(rows).all())?;
        let Numbers::Same(other) = self.stored(&inputs[1], frame, rows)? else { return None };
        let (other, [if_less, if_equal, if_more]) =
            (as_byte(other)?, [0.0, 1.0, 2.0].map(|number| one(number, 1.0)));
        Some(maths::map(bytes, move |byte| {
            (if_less & (byte < other)) | (if_equal & (byte == other)) | (if_more & (byte > other))
        }))
    }

    fn offsets(&self, axis: usize, frame: &Frame, rows: Selection) -> Vec<f64> {
        let (world, from, slots) = (self.world(), frame.asker_column(1 + axis, rows), frame.slots(rows));
        let (to, axis) =
            (world.coordinates(frame.kind, slots.all(), axis), [world.topology.x, world.topology.y][axis]);
        maths::zip(
            rows.len(),
            from.numbers().unwrap_or(Numbers::Same(0.0)),
            Numbers::Each(&to),
            move |from, to| axis.offset(from, to),
        )
    }

    fn report_column(
        &self,
        expr: &Expr,
        word: &Word,
        reporter: &Reporter,
        inputs: &[Column],
        frame: &Frame,
        rows: Selection,
    ) -> Flow<Column> {
        let one = |inputs: &[Value], row| self.report(expr, word, reporter, inputs, frame, row);
        let is_personal = matches!(reporter, Reporter::Random { .. } | Reporter::Personal { .. });
        if !is_personal && inputs.iter().all(|input| matches!(input, Column::One(_))) {
            return one(&inputs.iter().map(|input| input.get(0)).collect::<Inputs>(), rows.get(0))
                .map(Column::One);
        }
        self.shortcut(reporter, expr.site, inputs, frame, rows)
            .map_or_else(|| self.row_by_row(inputs, rows, one), Ok)
    }

    fn shortcut(
        &self,
        reporter: &Reporter,
        site: u32,
        inputs: &[Column],
        frame: &Frame,
        rows: Selection,
    ) -> Option<Column> {
        let (len, numbers) = (rows.len(), |place: usize| inputs[place].numbers());
        let results = match reporter {
            Reporter::Unary { many, .. } => many(&numbers(0)?.spread(len)),
            Reporter::Random { many, .. } => many(&frame.streams_of(self.world(), rows, site), numbers(0)?),
            Reporter::Pure { many, .. } => return (*many)?(len, inputs),
            Reporter::Personal { many, .. } => {
                return (*many)?(self.world(), frame.kind, frame.slots(rows).all(), inputs);
            }
            Reporter::Binary { .. } | Reporter::Compare { .. } | Reporter::Global(_) => return None,
        };
        finite(results)
    }

    pub fn row_by_row(
        &self,
        inputs: &[Column],
        rows: Selection,
        work: impl Fn(&[Value], u32) -> Flow<Value>,
    ) -> Flow<Column> {
        let (mut results, mut values) = (Vec::with_capacity(rows.len()), Inputs::new());
        for (place, row) in rows.iter().enumerate() {
            self.check_halt()?;
            values.clear();
            values.extend(inputs.iter().map(|input| input.get(place)));
            results.push(work(&values, row)?);
        }
        Ok(Column::of(results))
    }

    fn logic(&mut self, goes_on_if: bool, sides: &[Expr], frame: &Frame, rows: Selection) -> Flow<Column> {
        let word = if goes_on_if { "and" } else { "or" };
        let mut results = self.truths(word, &sides[0], frame, rows)?;
        if sides[1].is_plain
            && sides[1].height <= SHALLOW
            && let Ok(right) = self.truths(word, &sides[1], frame, rows)
        {
            for (left, right) in results.iter_mut().zip(right) {
                *left = (*left & right) | (!goes_on_if & (*left | right));
            }
            return Ok(Column::Bools(results));
        }
        let open = Selection::first_n(rows.len()).where_is(&results, goes_on_if);
        if !open.is_empty() {
            let right = self.truths(word, &sides[1], frame, rows.at(open.all()).all())?;
            open.all().scatter(&right, &mut results);
        }
        Ok(Column::Bools(results))
    }

    /// `word` is the one that wants the values, for errors.
    pub fn truths(&mut self, word: &str, expr: &Expr, frame: &Frame, rows: Selection) -> Flow<Vec<bool>> {
        match self.column(expr, frame, rows)? {
            Column::Bools(truths) => Ok(truths),
            Column::One(Value::Bool(truth)) => Ok(vec![truth; rows.len()]),
            other => {
                self.require(word, words::truth(""), expr, &other, frame, rows)?;
                Ok((0..rows.len()).map(|place| other.get(place) == Value::Bool(true)).collect())
            }
        }
    }

    /// A column that [`Column::numbers`] will accept.
    pub fn numbers(&mut self, word: &str, expr: &Expr, frame: &Frame, rows: Selection) -> Flow<Column> {
        let column = self.column(expr, frame, rows)?;
        self.as_numbers(word, expr, column, frame, rows)
    }

    pub fn as_numbers(
        &self,
        word: &str,
        expr: &Expr,
        column: Column,
        frame: &Frame,
        rows: Selection,
    ) -> Flow<Column> {
        if column.numbers().is_some() {
            return Ok(column);
        }
        self.require(word, words::number(""), expr, &column, frame, rows)?;
        Ok(Column::of((0..rows.len()).map(|place| column.get(place)).collect()))
    }

    /// Fails at the first row whose value an input does not admit.
    pub fn require(
        &self,
        word: &str,
        input: Input,
        expr: &Expr,
        column: &Column,
        frame: &Frame,
        rows: Selection,
    ) -> Flow {
        match (0..rows.len()).find(|&place| !input.kind.admits(&column.get(place))) {
            Some(place) => {
                Err(self.fail(input.refusal(word, &column.get(place)), expr.span, frame, rows.get(place)))
            }
            None => Ok(()),
        }
    }
}
