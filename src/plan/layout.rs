//! Whether a group is better off in columns, or row by row.
//!
//! Columns serve arithmetic well. A list of agents for each row is another matter: columns have to make every such list,
//! where the plans for one agent mostly make none.

use super::pipeline::agents_in;
use crate::program::{Command, CommandKind, Counting, Expr, ExprKind, ProcedureId, Program, tree};
use crate::words::blocks::Over;
use crate::words::families::{Place, Verb};

/// Code with more calls than this, as every recursion has, stays in columns.
const MOST_CALLS: usize = 16;

/// A look through some code and all that it calls.
struct Survey<'p> {
    program: &'p Program,
    calls: usize,
    /// The locals of all those calls.
    cells: usize,
    uses_agent_lists: bool,
}

fn is_agent_list(list: &Expr) -> bool {
    match &list.kind {
        ExprKind::Query(query) => matches!(query.name.verb, Verb::ListOf | Verb::Values) && query.is_local(),
        ExprKind::Each(each) => {
            each.over != Over::PickBy
                && (is_agent_list(&each.parts[0]) || agents_in(&each.parts[0]).is_some())
        }
        ExprKind::Apply { inputs, .. } => inputs.last().is_some_and(is_agent_list),
        _ => false,
    }
}

impl Survey<'_> {
    fn of(program: &Program) -> Survey<'_> {
        Survey { program, calls: 0, cells: 0, uses_agent_lists: false }
    }

    fn call(&mut self, id: ProcedureId) -> Option<()> {
        let body = &self.program[id].body;
        self.calls += 1;
        self.cells += usize::from(body.locals) + 1;
        if self.calls > MOST_CALLS { None } else { self.commands(&body.commands) }
    }

    fn commands(&mut self, commands: &[Command]) -> Option<()> {
        for command in tree::nested(commands) {
            match &command.kind {
                CommandKind::Call(call) | CommandKind::TailCall(call) => self.call(call.procedure)?,
                CommandKind::Count { counting: Counting::Items(_), input, .. } => {
                    self.uses_agent_lists |= agents_in(input).is_some()
                }
                _ => {}
            }
            tree::exprs(command).try_for_each(|part| self.part(part))?;
        }
        Some(())
    }

    fn part(&mut self, part: &Expr) -> Option<()> {
        self.uses_agent_lists |= is_agent_list(part);
        if let ExprKind::Call(call) = &part.kind { self.call(call.procedure) } else { Some(()) }
    }
}

/// If an expression is better worked out row by row, the most locals that its calls can have for one row.
pub fn row_by_row(program: &Program, expr: &Expr) -> Option<usize> {
    let is_candidate = match expr.kind {
        ExprKind::Call(_) => true,
        // Any other query has a choice of its own.
        ExprKind::Query(ref query) => query.name.place == Place::Among && !query.place_inputs[0].is_simple,
        _ => is_agent_list(expr),
    };
    let mut survey = Survey::of(program);
    is_candidate.then(|| tree::parts(expr).try_for_each(|part| survey.part(part)))??;
    survey.uses_agent_lists.then_some(survey.cells)
}

/// Whether agents that could run a block as a group are better off taking turns.
pub fn prefers_turns(program: &Program, commands: &[Command]) -> bool {
    let mut survey = Survey::of(program);
    survey.commands(commands);
    survey.uses_agent_lists
}
