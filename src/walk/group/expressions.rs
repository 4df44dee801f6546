//! Working out an expression for a group: its inputs from left to right, each for all, and then the node.
//! So the error is that of the first operation to fail, in the first agent for which it does.

use super::Group;
use crate::maths;
use crate::program::{AskerPart, Expr, ExprKind};
use crate::value::{Column, NumberColumn, Numbers, Selection, Value};
use crate::walk::{Access, Evaluator, Executor, Flow, Walker};
use crate::words::{Caller, Refusal, Reporter, Word};
use smallvec::SmallVec;

pub type Columns = SmallVec<[Column; 2]>;

pub type Values = SmallVec<[Value; 4]>;

pub fn logic_word(goes_on_if: bool) -> &'static str {
    if goes_on_if { "and" } else { "or" }
}

impl<A: Access> Walker<'_, '_, A> {
    /// Works out an input of a command or a call.
    #[inline]
    pub fn input(&mut self, expr: &Expr, group: Group) -> Flow<Column> {
        match self.executor() {
            Some(mut executor) if expr.changes => executor.changing(expr, group),
            _ => self.evaluator().column(expr, group),
        }
    }

    pub fn inputs(&mut self, exprs: &[Expr], group: Group) -> Flow<Columns> {
        let mut columns = Columns::new();
        for expr in exprs {
            columns.push(self.input(expr, group)?);
        }
        Ok(columns)
    }

    /// `word` is the one that wants the values, for errors.
    pub fn truths(&mut self, word: &str, expr: &Expr, group: Group) -> Flow<Vec<bool>> {
        let column = self.input(expr, group)?;
        group.given(&self.world, word, expr).truths(column)
    }

    pub fn numbers(&mut self, word: &str, expr: &Expr, group: Group) -> Flow<NumberColumn> {
        let column = self.input(expr, group)?;
        group.given(&self.world, word, expr).numbers(column)
    }

    /// Works out the right side of `and` or `or` for those whose left side has not settled it.
    pub fn finish_logic(
        &mut self,
        goes_on_if: bool,
        mut results: Vec<bool>,
        right: &Expr,
        group: Group,
    ) -> Flow<Column> {
        let open = Selection::first_n(group.len()).where_is(&results, goes_on_if);
        if !open.is_empty() {
            let rows = group.rows.at(open.all());
            let truths = self.truths(logic_word(goes_on_if), right, group.frame.group(rows.all()))?;
            open.all().scatter(&truths, &mut results);
        }
        Ok(Column::Bools(results))
    }

    /// `ifelse-report`. Those for whom the test is true work out their value first.
    fn choose(&mut self, [test, values @ ..]: &[Expr; 3], group: Group) -> Flow<Column> {
        let marks = self.truths("ifelse-report", test, group)?;
        let mut results = Column::Unset;
        for (value, wanted) in values.iter().zip([true, false]) {
            let takers = Selection::first_n(group.len()).where_is(&marks, wanted);
            if !takers.is_empty() {
                let rows = group.rows.at(takers.all());
                results.scatter(group.len(), takers.all(), self.input(value, group.frame.group(rows.all()))?);
            }
        }
        Ok(results)
    }
}

impl Executor<'_, '_> {
    /// Works out an expression that calls a reporter which changes something. The group is of one.
    fn changing(&mut self, expr: &Expr, group: Group) -> Flow<Column> {
        match &expr.kind {
            ExprKind::Call(call) => self.call_reporter(expr, call, group),
            ExprKind::Logic { goes_on_if, sides } => {
                let left = self.truths(logic_word(*goes_on_if), &sides[0], group)?;
                self.finish_logic(*goes_on_if, left, &sides[1], group)
            }
            ExprKind::Choice(parts) => self.choose(parts, group),
            ExprKind::Each(each) => {
                let lists = self.input(&each.parts[0], group)?;
                self.evaluator().each(expr, each, &lists, group)
            }
            kind => {
                let inputs = self.inputs(kind.inputs(), group)?;
                self.evaluator().combine(expr, inputs, group)
            }
        }
    }
}

impl Evaluator<'_, '_> {
    /// Works out an expression that changes nothing.
    pub fn column(&mut self, expr: &Expr, group: Group) -> Flow<Column> {
        if !self.world.shortcuts.columns || group.len() == 1 {
            self.node(expr, group)
        } else if !expr.is_simple && self.is_better_by_rows(expr, group) {
            let by_rows = |evaluator: &mut Self, _: &mut ()| evaluator.by_rows(expr, group);
            self.quickly_or_again(&mut (), by_rows, |evaluator, _| evaluator.vectorised(expr, group))
        } else {
            self.vectorised(expr, group)
        }
    }

    pub(super) fn node(&mut self, expr: &Expr, group: Group) -> Flow<Column> {
        let is_lazy = expr.kind.is_lazy() || matches!(expr.kind, ExprKind::Call(_));
        let inputs = if is_lazy { Columns::new() } else { self.inputs(expr.kind.inputs(), group)? };
        self.combine(expr, inputs, group)
    }

    /// The value of a node from those of its inputs.
    pub(super) fn combine(&mut self, expr: &Expr, inputs: Columns, group: Group) -> Flow<Column> {
        match &expr.kind {
            ExprKind::Constant(value) => Ok(Column::One(value.clone())),
            ExprKind::Local(local) => Ok(group.frame.locals[local.index()].pick(group.rows)),
            ExprKind::Get(access) => self.get(access, expr.span, &inputs, group),
            ExprKind::Guard(guard) => {
                self.require_owners(guard, group)?;
                Ok(inputs.into_iter().next().unwrap_or_default())
            }
            ExprKind::Apply { word, reporter, inputs: exprs } if word.takes_target() => {
                let point = group.given(self.world, word.name(), &exprs[0]).targets(&inputs[0])?;
                self.apply(expr, word, reporter, &point.map(Column::from), group)
            }
            ExprKind::Apply { word, reporter, .. } => self.apply(expr, word, reporter, &inputs, group),
            ExprKind::Logic { goes_on_if, sides } => {
                let left = self.truths(logic_word(*goes_on_if), &sides[0], group)?;
                self.finish_logic(*goes_on_if, left, &sides[1], group)
            }
            ExprKind::Choice(parts) => self.choose(parts, group),
            ExprKind::Each(each) => {
                let lists = self.column(&each.parts[0], group)?;
                self.each(expr, each, &lists, group)
            }
            ExprKind::Asker(AskerPart::Who) => Ok(group.asker_whos().into()),
            ExprKind::Asker(AskerPart::Offset(axis)) => Ok(Column::Numbers(self.offsets(*axis, group))),
            ExprKind::Asker(AskerPart::Distance) => {
                let [xs, ys] = [0, 1].map(|axis| self.offsets(axis, group));
                Ok(Column::Numbers(if self.world.topology.has_air() {
                    let squares = maths::zip_columns(&xs, &ys, |x, y| x * x + y * y);
                    maths::zip_columns(&squares, &self.offsets(2, group), |square: f64, z: f64| {
                        (square + z * z).sqrt()
                    })
                } else {
                    maths::zip_columns(&xs, &ys, |x: f64, y: f64| (x * x + y * y).sqrt())
                }))
            }
            ExprKind::Asker(AskerPart::Vector) => {
                let [xs, ys] = [0, 1].map(|axis| self.offsets(axis, group));
                Ok(Column::Vectors(if self.world.topology.has_air() {
                    let zs = self.offsets(2, group);
                    (0..zs.len()).map(|row| [xs[row], ys[row], zs[row]].into()).collect()
                } else {
                    maths::zip_columns(&xs, &ys, |x, y| [x, y].into())
                }))
            }
            ExprKind::Call(call) => self.call_reporter(expr, call, group),
            ExprKind::Query(query) => self.unseen(|evaluator| evaluator.query(expr, query, inputs, group)),
        }
    }

    fn offsets(&self, axis: usize, group: Group) -> Vec<f64> {
        let from = group.asker_coordinates(axis);
        let slots = group.slots();
        if axis == 2 {
            let (world, to) = (self.world, self.world.altitudes(group.kind(), slots.all()));
            return maths::zip(group.len(), from.view(), to.view(), |from, to| world.rise(from, to));
        }
        let to = self.world.coordinates(group.kind(), slots.all(), axis);
        let axis = [self.world.topology.x, self.world.topology.y][axis];
        maths::zip(group.len(), from.view(), Numbers::Each(&to), move |from, to| axis.offset(from, to))
    }

    fn apply(
        &self,
        expr: &Expr,
        word: &Word,
        reporter: &Reporter,
        inputs: &[Column],
        group: Group,
    ) -> Flow<Column> {
        let world = self.world;
        let one = |inputs: &[Value], index| {
            let stream = group.stream(world, index, expr.site);
            let caller = Caller { world, host: self.machine.context.host, agent: group.agent(index), stream };
            let refuse = |Refusal { input, message }| {
                group.fail(
                    world,
                    index,
                    message,
                    input.map_or(expr.span, |input| expr.kind.inputs()[input].span),
                )
            };
            let value = word.apply(reporter, &caller, inputs).map_err(refuse)?;
            world
                .budget
                .admit(&value, self.machine.ceiling)
                .map_err(|message| refuse(Refusal { input: None, message }))?;
            Ok(value)
        };
        if world.shortcuts.columns && group.len() > 1 {
            if !reporter.depends_on_caller() && inputs.iter().all(|input| matches!(input, Column::One(_))) {
                return self.row_by_row(inputs, 1, one);
            } else if let Some(results) = self.apply_to_columns(word, reporter, expr.site, inputs, group) {
                return Ok(results);
            }
        }
        self.row_by_row(inputs, group.len(), one)
    }

    /// `work` is given the inputs of a row, and its index.
    pub fn row_by_row(
        &self,
        inputs: &[Column],
        len: usize,
        work: impl Fn(&[Value], usize) -> Flow<Value>,
    ) -> Flow<Column> {
        let (mut row, mut results) = (Values::new(), Vec::new());
        for index in 0..len {
            self.machine.check_halt()?;
            row.clear();
            inputs.iter().for_each(|input| row.push(input.get(index)));
            match work(&row, index)? {
                only if len == 1 => return Ok(Column::One(only)),
                result => results.push(result),
            }
        }
        Ok(Column::of(results))
    }
}
