//! Lowers vector words to arithmetic on single items, as if the program had spelled out x, y and z.
//!
//! The formulas take the same steps as the code for small vectors, so they give the same bits.

use super::kernel::{Attribute, Formula, Input, Operator, Sort};
use super::lowering::Lowering;
use crate::program::{AskerPart, Expr, ExprKind};
use crate::words::Tag;
use crate::world::variables::{XCOR, YCOR, ZCOR};
use crate::world::{Kind, Variable};

impl Lowering<'_> {
    pub fn dimensions(&self) -> usize {
        self.planner.program.dimensions()
    }

    /// One item of `offset`, `location` or `direction`.
    pub fn vector_attribute(&self, expr: &Expr, axis: usize) -> Option<Attribute> {
        let is_turtle = self.members == Kind::Turtle;
        match (&expr.kind, expr.tag()) {
            _ if !self.is_run_by_members => None,
            (ExprKind::Asker(AskerPart::Vector), _) => Some(Attribute::Offset(axis)),
            (_, Some(Tag::Location)) if is_turtle || axis < 2 => {
                Some(Attribute::Variable(Variable::Turtle([XCOR, YCOR, ZCOR][axis]), Sort::Number))
            }
            (_, Some(Tag::Direction)) if self.planner.program.has_air => Some(Attribute::AirDirection(axis)),
            (_, Some(Tag::Direction)) => Some(Attribute::Stride(axis)),
            _ => None,
        }
    }

    fn item(&mut self, vector: &Expr, axis: usize) -> Option<Formula> {
        self.formula(vector, Sort::Item(axis))
    }

    fn norm(&mut self, vector: &Expr) -> Option<Formula> {
        (0..self.dimensions()).map(|axis| self.item(vector, axis)).collect::<Option<_>>().map(Formula::Norm)
    }

    fn product(&mut self, [a, b]: [&Expr; 2], [first, second]: [usize; 2]) -> Option<Formula> {
        Some(Formula::binary(Operator::Multiply, self.item(a, first)?, self.item(b, second)?))
    }

    fn cross(&mut self, sides: [&Expr; 2], axis: usize) -> Option<Formula> {
        let [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
        Some(Formula::binary(
            Operator::Subtract,
            self.product(sides, [next, last])?,
            self.product(sides, [last, next])?,
        ))
    }

    /// A word that makes a number of vectors.
    pub fn number_of_vectors(&mut self, tag: Tag, inputs: &[Expr]) -> Option<Formula> {
        match (tag, inputs) {
            (Tag::Norm, [vector]) => self.norm(vector),
            (Tag::Cross, [a, b]) if self.dimensions() == 2 => self.cross([a, b], 2),
            (Tag::Dot, [a, b]) => (1..self.dimensions())
                .try_fold(self.product([a, b], [0, 0])?, |sum, axis| {
                    Some(Formula::binary(Operator::Add, sum, self.product([a, b], [axis, axis])?))
                }),
            _ => None,
        }
    }

    /// One item of a word's result.
    pub fn item_of_result(&mut self, tag: Tag, inputs: &[Expr], axis: usize) -> Option<Formula> {
        let operator = match (tag, inputs) {
            (Tag::Add, _) => Operator::Add,
            (Tag::Subtract, _) => Operator::Subtract,
            (Tag::Multiply, _) => Operator::Multiply,
            (Tag::Divide, _) => Operator::Divide,
            (Tag::Negate, [vector]) => {
                return Some(Formula::binary(
                    Operator::Multiply,
                    self.constant(-1.0),
                    self.item(vector, axis)?,
                ));
            }
            (Tag::Unit, [vector]) => {
                return Some(Formula::binary(
                    Operator::DivideUnlessZero,
                    self.item(vector, axis)?,
                    self.norm(vector)?,
                ));
            }
            (Tag::Limit, [vector, most]) => {
                let factor = Formula::binary(
                    Operator::Shortening,
                    self.norm(vector)?,
                    self.formula(most, Sort::Number)?,
                );
                return Some(Formula::binary(Operator::Multiply, self.item(vector, axis)?, factor));
            }
            (Tag::Cross, [a, b]) if self.dimensions() == 3 => return self.cross([a, b], axis),
            (Tag::List, _) if inputs.len() == self.dimensions() => {
                return self.formula(&inputs[axis], Sort::Number);
            }
            _ => return None,
        };
        let sort =
            |side: &Expr| if side.value_type.is_likely_vector() { Sort::Item(axis) } else { Sort::Number };
        let [a, b] = inputs else { return None };
        if sort(a) == Sort::Number && sort(b) == Sort::Number {
            return None;
        }
        Some(Formula::binary(operator, self.formula(a, sort(a))?, self.formula(b, sort(b))?))
    }

    /// The input that a formula only reads, if that can never hold an error.
    pub fn safe_input(&self, formula: &Formula) -> Option<usize> {
        let &Formula::Input(input) = formula else { return None };
        let Input::Member(attribute) = self.inputs[input] else { return None };
        (!matches!(attribute, Attribute::Variable(..))).then_some(input)
    }
}
