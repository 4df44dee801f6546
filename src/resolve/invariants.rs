//! `always` declarations: who makes each test, and what it reads.

use super::analysis::Analysis;
use super::effects::Effects;
use super::listing::Current;
use super::{Compiled, Findings};
use crate::program::{Command, CommandKind, Expr, ExprKind, Invariant, Probe, Program, tree};
use crate::syntax::{Definition, DefinitionKind, SourceMap};
use crate::words::families::Place;
use crate::words::{Effect, State, Tag};
use crate::world::variables::ALIVE;
use crate::world::{Kind, Variable};
use std::collections::HashSet;
use std::sync::Arc;

/// Whether an expression looks round from where its caller stands, itself or in a procedure that it calls. The
/// observer could run it, but would only test the origin.
fn looks_from_caller(program: &Program, test: &Expr) -> bool {
    let (mut exprs, mut commands) = (vec![test], Vec::<&Command>::new());
    let mut called = HashSet::new();
    loop {
        let call = if let Some(expr) = exprs.pop() {
            exprs.extend(expr.kind.inputs());
            match &expr.kind {
                ExprKind::Call(call) => call,
                ExprKind::Query(query) if is_round_caller(query.name.place) => return true,
                _ if matches!(expr.tag(), Some(Tag::Distance | Tag::DistanceTo | Tag::PatchHere)) => {
                    return true;
                }
                _ => continue,
            }
        } else if let Some(command) = commands.pop() {
            exprs.extend(command.kind.inputs());
            let (CommandKind::Call(call) | CommandKind::TailCall(call)) = &command.kind else { continue };
            call
        } else {
            return false;
        };
        if called.insert(call.procedure) {
            commands.extend(tree::own(&program[call.procedure].body.commands));
        }
    }
}

/// `at` is not, since it is how the observer names a point.
fn is_round_caller(place: Place) -> bool {
    use Place::*;
    matches!(place, Here | Towards | Within | Cone | Around | Beside | Nearest)
}

fn variables_read(effects: &Effects) -> Vec<Variable> {
    let read = |(effect, _)| match effect {
        Effect::Reads(State::Variable(variable)) => Some(variable),
        Effect::Reads(State::Population) => Some(Variable::Turtle(ALIVE)),
        _ => None,
    };
    effects.iter().filter_map(read).collect()
}

impl Compiled {
    pub(super) fn add_invariants(
        &mut self,
        current: &[Current],
        sources: &SourceMap,
        findings: &mut Findings,
    ) {
        let read = |each: &Current| self.invariant(each.definition, sources, findings);
        self.invariants = current.iter().filter_map(read).collect();
    }

    fn invariant(
        &self,
        definition: &Definition,
        sources: &SourceMap,
        findings: &mut Findings,
    ) -> Option<Invariant> {
        let DefinitionKind::Always(block) = &definition.kind else { return None };
        let (test, effects) = self.expression(block.block()?, block.span, sources, findings)?;
        let reads = variables_read(&effects);
        let reads_patches = reads.iter().any(|variable| matches!(variable, Variable::Patch(_)));
        let preferred = [
            (Kind::Observer, !looks_from_caller(&self.program, &test)),
            (Kind::Link, effects.has(Effect::UsesLink)),
            (Kind::Patch, reads_patches),
            (Kind::Turtle, true),
            (Kind::Patch, true),
            (Kind::Link, true),
        ];
        let chosen = preferred.into_iter().find(|&(kind, fits)| fits && effects.callers().allow(kind));
        let kind = chosen.map_or(Kind::Observer, |(kind, _)| kind);
        let mut analysis = Analysis::new(sources, &self.summaries);
        analysis.require_caller(kind, &effects);
        analysis.require_link(kind, &effects);
        findings.errors.append(&mut analysis.errors);
        Some(Invariant {
            label: definition.name.clone(),
            span: definition.span,
            kind,
            test: Probe(Arc::new(test), None),
            draws: effects.has(Effect::Draws),
            reads,
        })
    }
}
