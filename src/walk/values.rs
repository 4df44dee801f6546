//! Working out an expression for one agent.

use super::{Flow, Frame, Walker};
use crate::diagnostic::Problem;
use crate::program::{AskerPart, Expr, ExprKind};
use crate::value::{Selection, Value};
use crate::words::families::Suffix;
use crate::words::{self, Reporter, Sight, Word};
use smallvec::SmallVec;

pub type Inputs = SmallVec<[Value; 4]>;

impl Walker<'_> {
    #[inline(always)]
    pub fn value(&mut self, expr: &Expr, frame: &Frame, row: u32) -> Flow<Value> {
        match &expr.kind {
            ExprKind::Constant(Value::Number(number)) => Ok(Value::Number(*number)),
            ExprKind::Local(slot) => Ok(frame.locals[usize::from(*slot)].get(row as usize)),
            _ => self.compound_value(expr, frame, row),
        }
    }

    fn compound_value(&mut self, expr: &Expr, frame: &Frame, row: u32) -> Flow<Value> {
        match &expr.kind {
            ExprKind::Report {
                word,
                reporter: reporter @ (Reporter::Binary { .. } | Reporter::Compare { .. }),
                inputs,
            } => {
                let (a, b) = (self.value(&inputs[0], frame, row)?, self.value(&inputs[1], frame, row)?);
                if let (&Value::Number(a), &Value::Number(b)) = (&a, &b) {
                    match reporter {
                        Reporter::Compare { one, .. } => return Ok(one(a, b).into()),
                        Reporter::Binary { one, .. }
                            if let result = one(a, b)
                                && result.is_finite() =>
                        {
                            return Ok(result.into());
                        }
                        _ => {}
                    }
                }
                self.report(expr, word, reporter, &[a, b], frame, row)
            }
            ExprKind::Get(access) if access.suffix == Suffix::Own => {
                Ok(self.own_value(access.variable, frame.agent(row)))
            }
            ExprKind::Call(call) => Ok(self.call_reporter(expr, call, frame, Selection::one(row))?.get(0)),
            _ => self.rare_value(expr, frame, row),
        }
    }

    #[inline(never)]
    fn rare_value(&mut self, expr: &Expr, frame: &Frame, row: u32) -> Flow<Value> {
        match &expr.kind {
            ExprKind::Constant(value) => Ok(value.clone()),
            ExprKind::Report { word, reporter, inputs } => {
                let inputs = self.values(inputs, frame, row)?;
                self.report(expr, word, reporter, &inputs, frame, row)
            }
            ExprKind::Get(access) => {
                let inputs = self.values(&access.inputs, frame, row)?;
                self.read_other(access, expr.span, &inputs, frame, row)
            }
            ExprKind::Logic { goes_on_if, sides } => {
                let word = if *goes_on_if { "and" } else { "or" };
                let left = self.truth(word, &sides[0], frame, row)?;
                Ok(if left == *goes_on_if { self.truth(word, &sides[1], frame, row)? } else { left }.into())
            }
            ExprKind::Asker(AskerPart::Who) => Ok(frame.asker_value(0, row)),
            ExprKind::Asker(part) => {
                let (world, from) = (
                    self.world(),
                    [1, 2].map(|part| frame.asker_value(part, row).as_number().unwrap_or_default()),
                );
                let to = world.point(frame.agent(row));
                Ok(if let AskerPart::Offset(axis) = part {
                    world.topology.offset(from, to)[*axis]
                } else {
                    world.topology.square(from, to).sqrt()
                }
                .into())
            }
            ExprKind::Query(query) => Ok(self.query(expr, query, frame, Selection::one(row))?.get(0)),
            ExprKind::Local(_) | ExprKind::Call(_) => self.value(expr, frame, row),
        }
    }

    #[inline(always)]
    pub fn values(&mut self, exprs: &[Expr], frame: &Frame, row: u32) -> Flow<Inputs> {
        let mut values = Inputs::new();
        for expr in exprs {
            values.push(self.value(expr, frame, row)?);
        }
        Ok(values)
    }

    /// `word` is the one that wants the value, for errors.
    #[inline(always)]
    pub fn truth(&mut self, word: &str, expr: &Expr, frame: &Frame, row: u32) -> Flow<bool> {
        match self.value(expr, frame, row)? {
            Value::Bool(truth) => Ok(truth),
            other => Err(self.fail(words::truth("").refusal(word, &other), expr.span, frame, row)),
        }
    }

    #[inline(always)]
    pub fn number(&mut self, word: &str, expr: &Expr, frame: &Frame, row: u32) -> Flow<f64> {
        match self.value(expr, frame, row)? {
            Value::Number(number) => Ok(number),
            other => Err(self.fail(words::number("").refusal(word, &other), expr.span, frame, row)),
        }
    }

    /// Applies a built-in reporter to one agent's inputs, with every check.
    pub fn report(
        &self,
        expr: &Expr,
        word: &Word,
        reporter: &Reporter,
        inputs: &[Value],
        frame: &Frame,
        row: u32,
    ) -> Flow<Value> {
        word.check(inputs)
            .map_err(|(place, problem)| self.fail(problem, expr.kind.inputs()[place].span, frame, row))?;
        let number = |place: usize| inputs[place].as_number().unwrap_or_default();
        let (world, stream) = (self.world(), || frame.stream(self.world(), row, expr.site));
        let result = match reporter {
            Reporter::Unary { one, .. } => Ok(one(number(0)).into()),
            Reporter::Binary { one, .. } => Ok(one(number(0), number(1)).into()),
            Reporter::Compare { when_equal: Some(result), .. } => {
                Ok(((inputs[0] == inputs[1]) == *result).into())
            }
            Reporter::Compare { one, .. } => Ok(one(number(0), number(1)).into()),
            Reporter::Random { one, .. } => Ok(one(stream(), number(0)).into()),
            Reporter::Pure { one, .. } => one(inputs),
            Reporter::Global(one) | Reporter::Personal { one, .. } => one(
                &Sight { world, host: self.context.host, agent: frame.agent(row), stream: stream() },
                inputs,
            ),
        };
        match result {
            Ok(Value::Number(number)) if !number.is_finite() => {
                Err(self.fail(not_finite(word, inputs), expr.span, frame, row))
            }
            result => result.map_err(|problem| self.fail(problem, expr.span, frame, row)),
        }
    }
}

#[cold]
fn not_finite(word: &Word, inputs: &[Value]) -> Problem {
    let name = word.name();
    Problem::new(match (name, inputs) {
        ("/" | "mod" | "div", [_, Value::Number(0.0)]) => {
            return Problem::new("this divides by zero").hint("test the divisor first, with `if`");
        }
        ("sqrt", [input]) => format!("`sqrt` needs a number that is 0 or more, not {input}"),
        ("ln", [input]) => format!("`ln` needs a number above 0, not {input}"),
        ("asin" | "acos", [input]) => format!("`{name}` needs a number from -1 to 1, not {input}"),
        ("tan", [input]) => format!("the tangent of {input} degrees is infinite"),
        ("^", [base, exponent]) => format!("{base} to the power {exponent} is not a finite number"),
        _ => format!("the result of `{name}` is too large to be a number"),
    })
}
