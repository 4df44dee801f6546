//! Infers what each variable, local, input and expression can hold. Programs declare no types.
//!
//! Each place that holds a value has one type: the union of all that the program ever stores there, whatever the
//! order of the commands and whoever calls. Types only grow and there are finitely many, so a procedure is simply
//! gone through again whenever a place that it reads has grown. Every expression keeps its type, for later passes.

mod expressions;
mod mends;
mod mistakes;
mod side;
#[cfg(test)]
mod tests;

pub use mends::list_of_values;
pub use mistakes::Code;

use super::{Compiled, Findings};
use crate::diagnostic::Span;
use crate::program::{
    Asked, Call, Command, CommandKind, Control, Counting, Expr, Kinds, LocalId, ProcedureId, ValueType,
};
use crate::syntax::SourceMap;
use crate::value::{NOBODY, Value};
use crate::words::{self, Tag, Type, Word};
use crate::world::{Kind, Schema, Variable};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

/// A place that holds values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Variable(Variable),
    Input(ProcedureId, u16),
    Output(ProcedureId),
    /// A local, by the word that makes it. Its number is used again in other blocks.
    Local(Span),
}

struct Inference<'a> {
    schema: &'a Schema,
    /// Whether the code is a typed line or the like, which may meet any value in the program's variables.
    is_from_outside: bool,
    types: HashMap<Holder, ValueType>,
    /// The pieces of code that read each holder, by their numbers.
    readers: HashMap<Holder, BTreeSet<usize>>,
    due: BTreeSet<usize>,
    /// The number of the piece at hand, its procedure, and the holder of each local in sight.
    piece: usize,
    procedure: Option<ProcedureId>,
    locals: Vec<Holder>,
}

/// The value that a variable starts with, given all that the program sets it to, and that value's type.
fn start_of(stored: Kinds) -> (Value, Kinds) {
    match stored.without(Kinds::UNSET) {
        kinds if kinds.is_only(Kinds::TURTLE | Kinds::PATCH | Kinds::NOBODY) => {
            (NOBODY.into(), Kinds::NOBODY)
        }
        Kinds::TRUTH => (false.into(), Kinds::TRUTH),
        _ => (Value::ZERO, Kinds::UNSET),
    }
}

impl<'a> Inference<'a> {
    fn new(schema: &'a Schema, is_from_outside: bool) -> Inference<'a> {
        let (types, readers, due, locals) = Default::default();
        Inference { schema, is_from_outside, types, readers, due, piece: 0, procedure: None, locals }
    }

    fn read(&mut self, holder: Holder) -> ValueType {
        if self.is_from_outside && !matches!(holder, Holder::Local(_)) {
            return ValueType::ANY;
        }
        self.readers.entry(holder).or_default().insert(self.piece);
        self.types.get(&holder).copied().unwrap_or_default()
    }

    fn store(&mut self, holder: Holder, stored: ValueType) {
        let held = self.types.entry(holder).or_default();
        if *held | stored != *held {
            *held = *held | stored;
            self.due.extend(self.readers.get(&holder).into_iter().flatten());
        }
    }

    fn bind(&mut self, local: LocalId, word: Span, stored: ValueType) {
        self.locals.resize(local.index() + 1, Holder::Local(word));
        self.locals[local.index()] = Holder::Local(word);
        self.store(Holder::Local(word), stored);
    }

    /// Goes through the pieces that are due, until no type grows.
    fn settle(&mut self, pieces: &mut [Code]) {
        while let Some(piece) = self.due.pop_first() {
            (self.piece, self.procedure) = (piece, None);
            self.locals.clear();
            match &mut pieces[piece] {
                Code::Procedure(id, body) => {
                    self.procedure = Some(*id);
                    self.locals.extend((0..body.given).map(|input| Holder::Input(*id, input)));
                    self.block(&mut body.commands);
                }
                Code::Line(body) => self.block(&mut body.commands),
                Code::Expression(expr) => _ = self.expr(expr),
            }
        }
    }

    /// Infers the types of a whole program, and gives the starting value of each variable that it sets.
    fn program(&mut self, pieces: &mut [Code]) -> BTreeMap<Variable, Value> {
        let schema = self.schema;
        for setting in &schema.settings {
            let values = setting.choices.iter().chain([&setting.first]).map(ValueType::of_value);
            self.store(Holder::Variable(Variable::Global(setting.global as u16)), ValueType::union(values));
        }
        self.due.extend(0..pieces.len());
        self.settle(pieces);

        // What the program never sets, or never calls, gets its values from outside.
        let declared = Kind::ALL.into_iter().flat_map(|kind| schema.declared_variables(kind));
        let (set, unset): (Vec<_>, Vec<_>) =
            declared.partition(|&variable| self.types.contains_key(&Holder::Variable(variable)));
        let mut from_outside: Vec<Holder> = unset.into_iter().map(Holder::Variable).collect();
        for piece in &*pieces {
            if let Code::Procedure(id, body) = piece {
                let inputs = (0..body.given).map(|input| Holder::Input(*id, input));
                from_outside.extend(
                    inputs.filter(|input| self.types.get(input).is_none_or(|held| held.kinds().is_empty())),
                );
            }
        }
        from_outside.into_iter().for_each(|holder| self.store(holder, ValueType::ANY));
        self.settle(pieces);

        let start = |variable| (variable, start_of(self.types[&Holder::Variable(variable)].kinds()));
        let starts: Vec<_> = set.into_iter().map(start).collect();
        for &(variable, (_, kinds)) in &starts {
            if !schema.settings.iter().any(|setting| Variable::Global(setting.global as u16) == variable) {
                self.store(Holder::Variable(variable), kinds.into());
            }
        }
        self.settle(pieces);
        starts.into_iter().map(|(variable, (value, _))| (variable, value)).collect()
    }

    fn block(&mut self, commands: &mut [Command]) {
        commands.iter_mut().for_each(|command| self.command(command));
    }

    fn command(&mut self, command: &mut Command) {
        let last = command.kind.inputs_mut().map(|input| self.expr(input)).last().unwrap_or_default();
        let new_local = command.new_local();
        match &mut command.kind {
            CommandKind::Set { access, .. } => self.store(Holder::Variable(access.variable), last),
            CommandKind::SetLocal { local, .. } if new_local.is_some() => {
                self.bind(*local, command.span, last)
            }
            CommandKind::SetLocal { local, .. } => self
                .locals
                .get(local.index())
                .copied()
                .into_iter()
                .for_each(|holder| self.store(holder, last)),
            CommandKind::Count { counting: Counting::Times(local), .. } => {
                self.bind(*local, command.span, Kinds::NUMBER.into())
            }
            CommandKind::Count { counting: Counting::Items(local), .. } => {
                self.bind(*local, command.span, last.any_item())
            }
            CommandKind::Call(call) => _ = self.call(call),
            CommandKind::TailCall(call) => {
                let output = self.call(call);
                self.output(output);
            }
            CommandKind::Output(_) => self.output(last),
            CommandKind::Act { word, inputs, .. } => self.act(word, inputs),
            CommandKind::Ask { asked, body } => {
                match asked {
                    Asked::Members(query) => _ = self.query(query),
                    Asked::Rows { table, .. } => self.fill_from(Kind::Turtle, table),
                    _ => {}
                }
                self.block(&mut Arc::make_mut(body).commands);
            }
            CommandKind::Birth(body) => self.block(&mut Arc::make_mut(body).commands),
            _ => {}
        }
        command.kind.blocks_mut().iter_mut().for_each(|block| self.block(block));
    }

    fn output(&mut self, output: ValueType) {
        self.procedure.into_iter().for_each(|id| self.store(Holder::Output(id), output));
    }

    /// The inputs have their types already.
    fn call(&mut self, call: &Call) -> ValueType {
        for (number, input) in (0..).zip(&call.inputs) {
            self.store(Holder::Input(call.procedure, number), input.value_type);
        }
        self.read(Holder::Output(call.procedure))
    }

    /// Some words set variables that are named in their inputs, or in the headings of a table.
    fn act(&mut self, word: &Word, inputs: &[Expr]) {
        let of_kind =
            |kind| word.inputs.iter().zip(inputs).filter(move |pair| pair.0.kind == kind).map(|pair| pair.1);
        let list = of_kind(Type::List).next();
        if let (Some(Tag::LinkFrom), Some(table)) = (word.tag, list) {
            self.fill_from(Kind::Link, table);
        }
        for number in of_kind(Type::PatchVariable).filter_map(|name| name.constant()?.as_number()) {
            let stored = if list.is_some() { ValueType::ANY } else { Kinds::NUMBER.into() };
            self.store(Holder::Variable(Variable::Patch(number as u16)), stored);
        }
    }

    fn fill_from(&mut self, kind: Kind, table: &Expr) {
        let rows = if let Some(Value::List(rows)) = table.constant() { Some(rows) } else { None };
        for variable in words::filled_by(self.schema, kind, rows) {
            self.store(Holder::Variable(variable), ValueType::ANY);
        }
    }
}

impl Compiled {
    /// Gives every expression of the program its type, and every variable its starting value.
    pub(super) fn infer_types(&mut self, sources: &SourceMap, findings: &mut Findings) {
        let procedures = self.program.procedures.iter_mut().enumerate();
        let mut pieces: Vec<Code> = procedures
            .map(|(number, procedure)| Code::Procedure(ProcedureId(number), &mut procedure.body))
            .collect();
        let mut lines: Vec<_> =
            self.commands.iter_mut().map(|(_, line)| line).chain(&mut self.opening).collect();
        let mut probes: Vec<_> = self.invariants.iter_mut().map(|invariant| &mut invariant.test).collect();
        for control in &mut self.controls {
            match control {
                Control::Button { line, .. } | Control::Key { line, .. } => lines.push(line),
                Control::Monitor { probe, .. } | Control::Histogram { probe, .. } => probes.push(probe),
                Control::Chart { series, .. } => probes.extend(series.iter_mut().map(|(_, probe)| probe)),
                Control::Slider { .. }
                | Control::Switch { .. }
                | Control::Chooser { .. }
                | Control::Input { .. } => {}
            }
        }
        pieces.extend(lines.into_iter().map(|line| Code::Line(Arc::make_mut(&mut line.body))));
        pieces.extend(probes.into_iter().map(|probe| Code::Expression(Arc::make_mut(&mut probe.0))));
        let starts = Inference::new(&self.schema, false).program(&mut pieces);
        if findings.is_read_whole() {
            pieces.iter().for_each(|piece| mistakes::find(piece, &self.scope, sources, findings));
        }
        Arc::make_mut(&mut self.schema).starts = starts;
    }

    /// The same for a typed line, or an expression that is no part of the program.
    pub(super) fn infer_outside_types(&self, code: Code, sources: &SourceMap, findings: &mut Findings) {
        let mut pieces = [code];
        let mut inference = Inference::new(&self.schema, true);
        inference.due.insert(0);
        inference.settle(&mut pieces);
        if findings.is_read_whole() {
            mistakes::find(&pieces[0], &self.scope, sources, findings);
        }
    }
}
