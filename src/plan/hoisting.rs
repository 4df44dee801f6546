//! The parts of a block that are the same for all members, which the asker can work out once.

use crate::program::{AskerPart, Expr, ExprKind, Query, Reference};
use crate::value::NOBODY;
use crate::words::families::{Place, Suffix};
use crate::world::variables::WHO;
use crate::world::{Kind, Variable};

/// Whether every member of one asker would get the same value. Unlike [`Expr::is_fixed`], it looks into queries.
pub fn is_same_for_all(expr: &Expr) -> bool {
    let is_same_itself = match &expr.kind {
        ExprKind::Query(query) => ignores_its_caller(query),
        _ => expr.is_fixed_itself(),
    };
    is_same_itself && expr.kind.inputs().iter().all(is_same_for_all)
}

fn ignores_its_caller(query: &Query) -> bool {
    matches!(query.name.place, Place::Anywhere | Place::Among)
        && !(query.draws || query.uses_asker || query.name.leaves_out_caller())
}

/// Rewrites a part of a block that is the same for all members, so that an asker of some kind can work it out.
pub fn as_asker(expr: &Expr, asker: Kind) -> Expr {
    let mut expr = expr.clone();
    replace_myself(&mut expr, asker);
    expr
}

/// A query's own blocks are left alone, since `myself` means another agent there.
fn replace_myself(expr: &mut Expr, asker: Kind) {
    let is_myself = |expr: &Expr| matches!(expr.kind, ExprKind::Asker(AskerPart::Who));
    let own = |variable| ExprKind::Get(Reference::new(variable, Suffix::Own, Vec::new()));
    match &mut expr.kind {
        ExprKind::Asker(AskerPart::Who) if asker == Kind::Turtle => expr.kind = own(Variable::Turtle(WHO)),
        ExprKind::Asker(AskerPart::Who) => expr.kind = ExprKind::Constant(NOBODY.into()),
        ExprKind::Get(Reference {
            variable: variable @ Variable::Turtle(_),
            suffix: Suffix::Of,
            inputs,
            owners: None,
        }) if asker == Kind::Turtle && is_myself(&inputs[0]) => expr.kind = own(*variable),
        kind => kind.inputs_mut().iter_mut().for_each(|input| replace_myself(input, asker)),
    }
}
