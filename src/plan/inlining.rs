//! Reporters that only give a name to a query, such as `to neighbours output list-of-turtles-around 1 end`.

use crate::program::{Call, Command, CommandKind, Expr, ExprKind, Program, tree};

/// The query that a call stands for, or else the expression itself.
pub fn inlined<'e>(program: &Program, expr: &'e Expr) -> &'e Expr {
    let ExprKind::Call(call) = &expr.kind else { return expr };
    call.inlined.get_or_init(|| query_of(program, call)).as_ref().unwrap_or(expr)
}

/// The query may use the reporter's inputs only to say where it looks. It then needs no locals, and no call of its own.
fn query_of(program: &Program, call: &Call) -> Option<Expr> {
    let procedure = &program[call.procedure];
    let [Command { kind: CommandKind::Output(output), .. }] = &procedure.body.commands[..] else {
        return None;
    };
    let ExprKind::Query(query) = &output.kind else { return None };
    let stands_alone = !procedure.draws
        && query.captures.is_empty()
        && query.place_inputs.iter().all(|input| input.is_simple)
        && call.inputs.iter().all(Expr::is_leaf)
        && !tree::parts(output).any(|part| matches!(part.kind, ExprKind::Call(_) | ExprKind::Each(_)));
    stands_alone.then(|| {
        let mut query = output.clone();
        pass_inputs(&mut query, &call.inputs);
        query
    })
}

fn pass_inputs(expr: &mut Expr, inputs: &[Expr]) {
    match expr.kind {
        ExprKind::Local(local) => *expr = inputs[local.index()].clone(),
        _ => expr.kind.inputs_mut().iter_mut().for_each(|part| pass_inputs(part, inputs)),
    }
}
