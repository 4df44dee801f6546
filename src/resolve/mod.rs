//! From tokens to a checked program: names, inputs, slots, callers, effects, types and query plans.

mod analysis;
mod arithmetic;
mod calls;
mod checks;
mod commands;
mod compiled;
mod controls;
mod counting;
mod declarations;
mod effects;
mod endless;
mod expressions;
mod fixed;
mod guards;
mod hints;
mod invariants;
mod lines;
mod listing;
mod order;
mod plan;
mod procedures;
mod reader;
mod scope;
mod two_readings;
mod types;

pub use checks::word_at;
pub use compiled::{Compiled, Findings};
pub use declarations::Overrides;
pub use hints::{UNKNOWN_WORD, nearest};
pub use listing::{Listing, Part};
pub use scope::{Meaning, Scope};
pub use types::list_of_values;

use crate::diagnostic::Diagnostic;
use crate::program::{Control, Line, Memo, Procedure, Program};
use crate::syntax::{DefinitionKind, Pane, SourceMap};
use crate::world::{Schema, Variable};
use lines::LineKind;
use reader::Reader;
use std::{collections::HashMap, sync::Arc};

impl Scope {
    /// The names that a program declares, whatever mistakes it has.
    pub fn declared_in(listing: &Listing, sources: &SourceMap) -> Scope {
        let current = listing.current(&mut Vec::new());
        declarations::declare(&current, sources, None, Overrides::default(), &mut Vec::new()).scope
    }
}

impl Compiled {
    /// `earlier` is the schema of the living world, if there is one.
    pub fn new(
        listing: &mut Listing,
        sources: &SourceMap,
        earlier: Option<&Schema>,
        overrides: Overrides,
    ) -> Result<Compiled, Vec<Diagnostic>> {
        let (compiled, findings) = Compiled::in_spite_of_errors(listing, sources, earlier, overrides);
        Ok(Compiled { warnings: findings.verdict(sources)?, ..compiled })
    }

    /// As much of a program as can be read. It must not be run if the findings hold an error.
    pub fn in_spite_of_errors(
        listing: &mut Listing,
        sources: &SourceMap,
        earlier: Option<&Schema>,
        overrides: Overrides,
    ) -> (Compiled, Findings) {
        let mut findings = Findings::default();
        let current = listing.current(&mut findings.errors);
        let mut declared = declarations::declare(&current, sources, earlier, overrides, &mut findings.errors);
        findings.warnings.append(&mut declared.warnings);

        let (mut procedures, mut callees) = (Vec::new(), Vec::new());
        for each in &current {
            if matches!(each.definition.kind, DefinitionKind::Procedure { .. }) {
                let mut reader = Reader::new(&declared.scope, sources, each.pane == Pane::Turtle);
                reader.earlier_errors = findings.errors.len();
                procedures.push(
                    reader.procedure(each.definition, declared.scope.signatures[procedures.len()].reports),
                );
                callees.push(std::mem::take(&mut reader.callees));
                findings.take_from(reader);
            }
        }
        let tail_calls = calls::TailCalls::find(&mut procedures);
        endless::mark_procedures(&mut procedures, &tail_calls.cycle_of);
        let summaries = calls::summarise(
            &mut procedures,
            &tail_calls,
            &callees,
            sources,
            &mut findings.errors,
            &mut findings.conflicts,
        );
        // Where both panes have a name, a later procedure outside them replaces the one that it can stand for.
        let is_misplaced = |(procedure, effects): (&Procedure, &effects::Effects)| {
            let [observers, turtles] = *declared.scope.procedures.get(&procedure.name)?;
            let is_later = observers != turtles
                && procedures[observers].span == procedure.span
                && procedure.span.source > procedures[turtles].span.source;
            (is_later && lines::only_turtles_can(effects.callers())).then_some(procedure.name_span)
        };
        let misplaced: Vec<_> = procedures.iter().zip(&summaries).filter_map(is_misplaced).collect();
        if !misplaced.is_empty() {
            listing.for_turtles.extend(misplaced);
            return Compiled::in_spite_of_errors(listing, sources, earlier, overrides);
        }
        tail_calls.mark(&mut procedures);

        let mut compiled = Compiled {
            program: Program {
                procedures,
                turns: declared.scope.turns.unwrap_or_default(),
                has_air: declared.schema.topology.has_air(),
                memo: Memo::default(),
            },
            schema: Arc::new(declared.schema),
            controls: Vec::new(),
            captions: Vec::new(),
            invariants: Vec::new(),
            run_button: None,
            commands: Vec::new(),
            opening: Vec::new(),
            scope: Arc::new(declared.scope),
            summaries,
            conflicts: HashMap::new(),
            warnings: Vec::new(),
            dependences: None,
        };
        compiled.add_controls(&current, sources, &mut findings);
        compiled.add_invariants(&current, sources, &mut findings);
        for Part { file, .. } in
            listing.parts.iter().filter(|part| !part.is_typed && !part.file.commands.is_empty())
        {
            let line = compiled.line(&file.commands, None, LineKind::File, sources, &mut findings);
            compiled.commands.push((file.source, line));
        }
        compiled.infer_types(sources, &mut findings);
        if compiled.scope.turns.is_none() && findings.is_read_whole() {
            let procedures = &compiled.program.procedures;
            compiled.dependences = Some(order::Dependences::of(procedures, &callees));
            let bodies = procedures.iter().map(|procedure| &procedure.body);
            findings.errors.extend(compiled.order_questions(bodies, compiled.lines(), sources));
        }
        compiled.conflicts = std::mem::take(&mut findings.conflicts);
        (compiled, findings)
    }

    /// All the program's code that starts a job.
    fn lines(&self) -> impl Iterator<Item = &Line> {
        let of_controls = self.controls.iter().filter_map(|control| match control {
            Control::Button { line, .. } | Control::Key { line, .. } => Some(line),
            _ => None,
        });
        self.commands.iter().map(|(_, line)| line).chain(&self.opening).chain(of_controls)
    }

    pub fn variable(&self, name: &str) -> Option<Variable> {
        self.scope.variables.get(name).copied()
    }
}
