//! Checking, as a program runs, that a turtle's breed has the variable that it uses.

use super::reader::Reader;
use crate::diagnostic::Span;
use crate::program::{Expr, ExprKind, Guard, Reference};
use crate::words::families::Suffix;
use crate::world::Variable;

/// Whether working out an expression always checks the turtle's breed against a variable, and cannot change it.
fn checks(expr: &Expr, variable: Variable) -> bool {
    match &expr.kind {
        ExprKind::Guard(guard) => guard.variable == variable,
        ExprKind::Apply { inputs, .. } => {
            expr.is_simple && inputs.iter().any(|input| checks(input, variable))
        }
        _ => false,
    }
}

impl Reader<'_> {
    /// The value that a word reads from a variable or gives to it, with a guard where one is needed.
    pub fn guarded(&self, access: &Reference, word: Span, value: Expr) -> Expr {
        let variable = access.variable;
        match self.scope.owners.get(&variable) {
            Some(&owners)
                if access.suffix == Suffix::Own
                    && !owners.include(self.breed)
                    && !checks(&value, variable) =>
            {
                Expr::new(value.span, ExprKind::Guard(Box::new(Guard { variable, owners, word, value })))
            }
            _ => value,
        }
    }
}
