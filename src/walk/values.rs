//! Working out an expression for one agent.

use super::{Flow, Frame, Unwind, Walker};
use crate::diagnostic::Message;
use crate::program::{AskerPart, Expr, ExprKind};
use crate::value::{Selection, Short, Value};
use crate::words::families::Suffix;
use crate::words::{self, Caller, Input, Reporter, Word};
use smallvec::SmallVec;

pub type Inputs = SmallVec<[Value; 4]>;

impl Walker<'_> {
    /// The value of an expression. For a string, a list or an error, [`Walker::lengthen`] must come next.
    #[inline(always)]
    pub fn short(&mut self, expr: &Expr, frame: &Frame, row: u32) -> Short {
        match &expr.kind {
            ExprKind::Constant(Value::Number(number)) => (*number).into(),
            ExprKind::Local(slot)
                if let Some(number) = frame.locals[usize::from(*slot)].number(row as usize) =>
            {
                number.into()
            }
            ExprKind::Apply { reporter: Reporter::Binary { one, .. }, inputs, .. } => {
                self.on_two(expr, *one, inputs, frame, row)
            }
            ExprKind::Apply { reporter: Reporter::Compare { one, .. }, inputs, .. } => {
                self.on_two(expr, *one, inputs, frame, row)
            }
            _ => self.other_short(expr, frame, row),
        }
    }

    #[inline(never)]
    fn on_two<T: Into<Short>>(
        &mut self,
        expr: &Expr,
        code: fn(f64, f64) -> T,
        inputs: &[Expr],
        frame: &Frame,
        row: u32,
    ) -> Short {
        let first = self.short(&inputs[0], frame, row);
        let Some(a) = first.number() else { return self.on_two_with_care(expr, first, None, frame, row) };
        let second = self.short(&inputs[1], frame, row);
        match second.number().map(|b| code(a, b).into()) {
            Some(result)
                if size_of::<T>() == size_of::<bool>() || result.number().is_some_and(f64::is_finite) =>
            {
                result
            }
            _ => self.on_two_with_care(expr, first, Some(second), frame, row),
        }
    }

    #[cold]
    fn on_two_with_care(
        &mut self,
        expr: &Expr,
        first: Short,
        second: Option<Short>,
        frame: &Frame,
        row: u32,
    ) -> Short {
        let ExprKind::Apply { word, reporter, inputs } = &expr.kind else { unreachable!() };
        let result = self.lengthen(first).and_then(|first| {
            let second = second.unwrap_or_else(|| self.short(&inputs[1], frame, row));
            let inputs = [first, self.lengthen(second)?];
            self.report(expr, word, reporter, &inputs, frame, row)
        });
        self.shorten(result)
    }

    #[inline(never)]
    fn other_short(&mut self, expr: &Expr, frame: &Frame, row: u32) -> Short {
        let short = match &expr.kind {
            ExprKind::Call(call) => return self.call_alone(expr, call, frame, row),
            ExprKind::Get(access) if access.suffix == Suffix::Own => {
                self.own_short(access.variable, frame.agent(row))
            }
            ExprKind::Constant(value) => value.into(),
            _ => Short::LONG,
        };
        if short.is_long() { self.rare_short(expr, frame, row) } else { short }
    }

    #[inline(never)]
    fn rare_short(&mut self, expr: &Expr, frame: &Frame, row: u32) -> Short {
        let result = self.rare_value(expr, frame, row);
        self.shorten(result)
    }

    #[inline(always)]
    pub fn shorten(&mut self, result: Flow<Value>) -> Short {
        let short = result.as_ref().map_or(Short::FAILED, Short::from);
        if short.value().is_none() {
            self.long = Some(result);
        }
        short
    }

    #[inline(always)]
    pub fn lengthen(&mut self, short: Short) -> Flow<Value> {
        short.value().map_or_else(|| self.long.take().expect("what is too long has been put aside"), Ok)
    }

    #[inline(always)]
    pub fn value(&mut self, expr: &Expr, frame: &Frame, row: u32) -> Flow<Value> {
        let short = self.short(expr, frame, row);
        self.lengthen(short)
    }

    #[inline(always)]
    fn rare_value(&mut self, expr: &Expr, frame: &Frame, row: u32) -> Flow<Value> {
        match &expr.kind {
            ExprKind::Constant(value) => Ok(value.clone()),
            ExprKind::Apply { word, reporter, inputs } => {
                let inputs = self.values(inputs, frame, row)?;
                self.report(expr, word, reporter, &inputs, frame, row)
            }
            ExprKind::Local(slot) => Ok(frame.locals[usize::from(*slot)].get(row as usize)),
            ExprKind::Get(access) if access.suffix == Suffix::Own => {
                Ok(self.own_value(access.variable, frame.agent(row)))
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
            ExprKind::Call(_) => self.value(expr, frame, row),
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
        let short = self.short(expr, frame, row);
        short.truth().ok_or_else(|| self.refuse(short, words::truth(""), word, expr, frame, row))
    }

    #[inline(always)]
    pub fn number(&mut self, word: &str, expr: &Expr, frame: &Frame, row: u32) -> Flow<f64> {
        let short = self.short(expr, frame, row);
        short.number().ok_or_else(|| self.refuse(short, words::number(""), word, expr, frame, row))
    }

    #[cold]
    fn refuse(
        &mut self,
        short: Short,
        input: Input,
        word: &str,
        expr: &Expr,
        frame: &Frame,
        row: u32,
    ) -> Box<Unwind> {
        self.lengthen(short)
            .map_or_else(|stop| stop, |value| self.fail(input.refusal(word, &value), expr.span, frame, row))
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
            .map_err(|(place, message)| self.fail(message, expr.kind.inputs()[place].span, frame, row))?;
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
                &Caller { world, host: self.context.host, agent: frame.agent(row), stream: stream() },
                inputs,
            ),
        };
        match result {
            Ok(Value::Number(number)) if !number.is_finite() => {
                Err(self.fail(not_finite(word, inputs), expr.span, frame, row))
            }
            result => result.map_err(|message| self.fail(message, expr.span, frame, row)),
        }
    }
}

#[cold]
fn not_finite(word: &Word, inputs: &[Value]) -> Message {
    let name = word.name();
    Message::new(match (name, inputs) {
        ("/" | "mod" | "div", [_, Value::Number(0.0)]) => {
            return Message::new("this divides by zero").hint("test the divisor first, with `if`");
        }
        ("sqrt", [input]) => format!("`sqrt` needs a number that is 0 or more, not {input}"),
        ("ln", [input]) => format!("`ln` needs a number above 0, not {input}"),
        ("asin" | "acos", [input]) => format!("`{name}` needs a number from -1 to 1, not {input}"),
        ("tan", [input]) => format!("the tangent of {input} degrees is infinite"),
        ("^", [base, exponent]) => format!("{base} to the power {exponent} is not a finite number"),
        _ => format!("the result of `{name}` is too large to be a number"),
    })
}
