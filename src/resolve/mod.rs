//! From tokens to a checked program: names, inputs, slots, callers, effects and query plans.

mod analysis;
mod calls;
mod checks;
mod commands;
mod controls;
mod declarations;
mod effects;
mod expressions;
mod fixed;
mod guards;
mod hints;
mod lines;
mod listing;
mod plan;
mod procedures;
mod reader;
mod scope;

pub use checks::word_at;
pub use declarations::Overrides;
pub use hints::{UNKNOWN_WORD, nearest};
pub use lines::Setting;
pub use listing::{Listing, Part};
pub use scope::{Meaning, Scope};

use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Control, Line, Memo, Procedure, Program};
use crate::syntax::{DefinitionKind, Pane, SourceMap};
use crate::world::{Kind, Schema, Variable};
use analysis::Conflict;
use reader::Reader;
use std::{collections::HashMap, sync::Arc};

/// A program with no errors, and what is needed to read more lines against it.
pub struct Compiled {
    pub program: Program,
    pub schema: Arc<Schema>,
    pub controls: Vec<Control>,
    /// For each control, the comment at the end of its line.
    pub captions: Vec<String>,
    pub run_button: Option<usize>,
    /// The commands outside procedures, by source.
    pub commands: Vec<(u32, Line)>,
    /// `startup` and `setup`, where they exist.
    pub opening: Vec<Line>,
    pub scope: Arc<Scope>,
    /// The effects of each procedure.
    pub summaries: Vec<effects::Effects>,
    pub conflicts: HashMap<(Span, Kind), Conflict>,
    pub warnings: Vec<Diagnostic>,
}

/// What reading and analysing code turns up beside the code itself.
#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    conflicts: HashMap<(Span, Kind), Conflict>,
}

impl Findings {
    fn take_from(&mut self, mut reader: Reader) {
        self.errors.append(&mut reader.errors);
        self.warnings.append(&mut reader.warnings);
    }
}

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
            return Compiled::new(listing, sources, earlier, overrides);
        }
        tail_calls.mark(&mut procedures);

        let mut compiled = Compiled {
            program: Program { procedures, turns: declared.scope.turns, memo: Memo::default() },
            schema: Arc::new(declared.schema),
            controls: Vec::new(),
            captions: Vec::new(),
            run_button: None,
            commands: Vec::new(),
            opening: Vec::new(),
            scope: Arc::new(declared.scope),
            summaries,
            conflicts: HashMap::new(),
            warnings: Vec::new(),
        };
        compiled.add_controls(&current, sources, &mut findings);
        for Part { file, .. } in
            listing.parts.iter().filter(|part| !part.is_typed && !part.file.commands.is_empty())
        {
            let line = compiled.line(&file.commands, Setting::File, sources, &mut findings);
            compiled.commands.push((file.source, line));
        }
        if !findings.errors.is_empty() {
            return Err(findings.errors);
        }
        Ok(Compiled { conflicts: findings.conflicts, warnings: findings.warnings, ..compiled })
    }

    pub fn variable(&self, name: &str) -> Option<Variable> {
        self.scope.variables.get(name).copied()
    }
}
