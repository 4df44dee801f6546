//! What follows from which procedures call which: their effects, and recursive tail calls.

use super::analysis::{Analysis, Conflict, is_pause};
use super::effects::{Effects, is_of_local};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Call, Command, CommandKind, Expr, ExprKind, Procedure};
use crate::syntax::SourceMap;
use crate::words::{Effect, OpenLoop};
use crate::world::Kind;
use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use std::collections::{HashMap, VecDeque};

/// The sets of procedures that all lead to each other. A set comes after those that it leads to.
fn cycles(callees: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = callees.iter().map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(
        nodes
            .iter()
            .zip(callees)
            .flat_map(|(caller, callees)| callees.iter().map(|callee| (*caller, nodes[*callee]))),
    );
    kosaraju_scc(&graph)
        .into_iter()
        .map(|cycle| cycle.into_iter().map(|node| node.index()).collect())
        .collect()
}

/// Visits each procedure after those that it calls, and again whenever a visit to one of those tells of something new.
/// Only a cycle needs that. Going round a whole cycle each time would take time by the square of its length.
pub fn until_settled(callees: &[Vec<usize>], mut visit: impl FnMut(usize) -> bool) {
    let mut callers = vec![Vec::new(); callees.len()];
    for (caller, callees) in callees.iter().enumerate() {
        callees.iter().for_each(|&callee| callers[callee].push(caller));
    }
    let mut is_due = vec![true; callees.len()];
    for mut due in cycles(callees).into_iter().map(VecDeque::from) {
        while let Some(number) = due.pop_front() {
            is_due[number] = false;
            if visit(number) {
                due.extend(
                    callers[number].iter().filter(|&&caller| !std::mem::replace(&mut is_due[caller], true)),
                );
            }
        }
    }
}

/// Works out each procedure's effects and marks its tree. `callees` lists those that each names.
pub fn summarise(
    procedures: &mut [Procedure],
    tail_calls: &TailCalls,
    callees: &[Vec<usize>],
    sources: &SourceMap,
    errors: &mut Vec<Diagnostic>,
    conflicts: &mut HashMap<(Span, Kind), Conflict>,
) -> Vec<Effects> {
    let mut summaries = vec![Effects::default(); procedures.len()];
    let mut is_blamed = vec![false; procedures.len()];
    until_settled(callees, |number| {
        let (procedure, mut analysis) = (&mut procedures[number], Analysis::new(sources, &summaries));
        let mut effects = analysis.block(&mut procedure.body.commands);
        if tail_calls.is_recursive(number) {
            let open_loop = if procedure.is_endless { OpenLoop::Endless } else { OpenLoop::Conditional };
            effects.add(Effect::Pauses(open_loop), procedure.name_span);
        }
        analysis.check_procedure(procedure.reports, &effects);
        (procedure.draws, procedure.uses_asker) =
            (effects.has(Effect::Draws), effects.has(Effect::UsesAsker) || effects.has(Effect::UsesLink));
        if !is_blamed[number] {
            is_blamed[number] = !analysis.errors.is_empty();
            errors.append(&mut analysis.errors);
        }
        conflicts.extend(analysis.conflicts);

        let before = summaries[number].len();
        let is_refused = |effect| procedure.reports && is_pause(effect);
        summaries[number]
            .absorb_as(&effects, |effect| (!is_of_local(effect) && !is_refused(effect)).then_some(effect));
        summaries[number].len() > before
    });
    summaries
}

/// Visits the commands that are a procedure's last act, or its last before `stop`.
fn visit_tails(block: &mut [Command], ends_procedure: bool, visit: &mut impl FnMut(&mut Command)) {
    for place in 0..block.len() {
        let is_last =
            block.get(place + 1).map_or(ends_procedure, |next| matches!(next.kind, CommandKind::Stop));
        let command = &mut block[place];
        let is_branch = matches!(command.kind, CommandKind::If { .. } | CommandKind::Case { .. });
        match command.kind {
            CommandKind::Output(_) => visit(command),
            CommandKind::Call(_) if is_last => visit(command),
            // A partner has to be let go after the block.
            CommandKind::Grab { .. } => {}
            _ => command
                .kind
                .blocks_mut()
                .iter_mut()
                .for_each(|inner| visit_tails(inner, is_last && is_branch, visit)),
        }
    }
}

fn call_in(command: &Command) -> Option<&Call> {
    match &command.kind {
        CommandKind::Call(call) | CommandKind::Output(Expr { kind: ExprKind::Call(call), .. }) => Some(call),
        _ => None,
    }
}

/// Which tail calls lead, through tail calls, back to their own procedure.
pub struct TailCalls {
    /// By procedure: those that it ends by calling, and the number of its cycle.
    callees: Vec<Vec<usize>>,
    pub cycle_of: Vec<usize>,
}

impl TailCalls {
    pub fn find(procedures: &mut [Procedure]) -> TailCalls {
        let mut callees = vec![Vec::new(); procedures.len()];
        for (procedure, callees) in procedures.iter_mut().zip(&mut callees) {
            visit_tails(&mut procedure.body.commands, true, &mut |command| {
                callees.extend(call_in(command).map(|call| call.procedure.0))
            });
        }
        let mut cycle_of = vec![0; procedures.len()];
        for (number, cycle) in cycles(&callees).into_iter().enumerate() {
            cycle.into_iter().for_each(|procedure| cycle_of[procedure] = number);
        }
        TailCalls { callees, cycle_of }
    }

    fn leads_back(&self, caller: usize, callee: usize) -> bool {
        self.cycle_of[caller] == self.cycle_of[callee]
    }

    fn is_recursive(&self, procedure: usize) -> bool {
        self.callees[procedure].iter().any(|&callee| self.leads_back(procedure, callee))
    }

    /// This follows the analysis, which has to see `output f …` as a command with `f` among its inputs.
    pub fn mark(&self, procedures: &mut [Procedure]) {
        for (number, procedure) in procedures.iter_mut().enumerate() {
            visit_tails(&mut procedure.body.commands, true, &mut |command| {
                if let Some(call) = call_in(command).filter(|call| self.leads_back(number, call.procedure.0))
                {
                    command.kind = CommandKind::TailCall(call.clone());
                }
            });
        }
    }
}

#[test]
fn news_goes_round_a_ring_of_procedures_in_two_visits_to_each() {
    const COUNT: usize = 1000;
    let callees: Vec<_> = (0..COUNT).map(|number| vec![(number + 1) % COUNT]).collect();
    for source in [0, COUNT / 2, COUNT - 1] {
        let (mut knows, mut visits) = (vec![false; COUNT], 0);
        until_settled(&callees, |number| {
            visits += 1;
            let learns = !knows[number] && (number == source || knows[callees[number][0]]);
            knows[number] |= learns;
            learns
        });
        assert!(knows.iter().all(|&knows| knows) && visits <= 2 * COUNT, "{visits} visits");
    }
}
