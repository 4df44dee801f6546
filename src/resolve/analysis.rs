//! One pass over a tree's effects. It marks what takes turns under rule 2, and finds wrong callers, blocks
//! that change what they may not, and pauses where none can be.

use super::effects::{Effects, Occurrence, is_of_local, shared_change};
use super::plan;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{
    Asked, AskerPart, Body, Call, Command, CommandKind, Expr, ExprKind, Pace, Query, Reference, tree,
};
use crate::syntax::SourceMap;
use crate::words::families::Suffix;
use crate::words::{
    Callers, DEPENDS_ON_HEADING, DEPENDS_ON_X, DEPENDS_ON_Y, Effect, MOVES_X, MOVES_Y, OpenLoop, READS_X,
    READS_Y, READS_Z, State, Type,
};
use crate::world::variables::{ALIVE, BREED};
use crate::world::{Kind, Variable};
use std::{collections::HashMap, sync::Arc};

const READS_BREED: Effect = Effect::Reads(State::Variable(Variable::Turtle(BREED)));

/// Why an `if` or a `case` runs whole, one agent at a time.
#[derive(Clone, Copy)]
pub struct Conflict {
    pub read: Occurrence,
    pub write: Occurrence,
    /// A move, query or loop inside, which taking turns may give another meaning.
    pub bystander: Option<Occurrence>,
}

pub struct Analysis<'a> {
    pub sources: &'a SourceMap,
    /// The effects of each procedure, as far as they are known.
    pub summaries: &'a [Effects],
    pub errors: Vec<Diagnostic>,
    pub conflicts: HashMap<(Span, Kind), Conflict>,
    /// The locals below this are the asker's.
    pub shared: u16,
}

/// What is left of an effect outside the frame that it happens in, when other agents run that frame.
fn beyond_agents(effect: Effect) -> Option<Effect> {
    match effect {
        Effect::ChangesOwn(variable) => Some(Effect::ChangesShared(State::Variable(variable))),
        Effect::OnlyFor(_) | Effect::Draws | Effect::UsesAsker | Effect::UsesLink | Effect::UsesPatch => None,
        _ if is_pause(effect) => None,
        other => Some(other),
    }
}

fn is_plain_setting(command: &Command, kind: Kind) -> bool {
    let is_setting = match &command.kind {
        CommandKind::Set { .. } => true,
        CommandKind::If { test, only_sets, .. } => test.is_simple && only_sets[kind],
        _ => false,
    };
    is_setting && !command.draws && command.pace[kind] == Pace::Together
}

pub fn is_pause(effect: Effect) -> bool {
    matches!(effect, Effect::Waits | Effect::AsksToWait | Effect::Pauses(_) | Effect::AsksToPause)
}

impl<'a> Analysis<'a> {
    pub fn new(sources: &'a SourceMap, summaries: &'a [Effects]) -> Analysis<'a> {
        Analysis { sources, summaries, errors: Vec::new(), conflicts: HashMap::new(), shared: 0 }
    }

    pub fn block(&mut self, commands: &mut [Command]) -> Effects {
        let mut effects = Effects::default();
        commands.iter_mut().for_each(|command| self.command(command, &mut effects));
        effects
    }

    pub fn command(&mut self, command: &mut Command, all: &mut Effects) {
        let span = command.span;
        // The effects of its inputs, of the command itself, and of the code that it leads to.
        let [mut inputs, mut own, mut inner] = std::array::from_fn(|_| Effects::default());
        own.add(Effect::OnlyFor(command.callers), span);
        match &mut command.kind {
            CommandKind::Act { word, inputs: exprs, .. } => {
                self.exprs(exprs, &mut inputs);
                word.effects.iter().for_each(|effect| own.add(*effect, span));
            }
            CommandKind::Set { access, value } => {
                self.access(access, true, span, &mut inputs);
                self.expr(value, &mut inputs);
                let is_own = access.suffix == Suffix::Own && !matches!(access.variable, Variable::Global(_));
                own.add(
                    if is_own {
                        Effect::ChangesOwn(access.variable)
                    } else {
                        Effect::ChangesShared(State::Variable(access.variable))
                    },
                    span,
                );
            }
            CommandKind::SetLocal { local, value } => {
                self.expr(value, &mut inputs);
                if local.0 < self.shared {
                    own.add(Effect::ChangesShared(State::Local(local.0)), span);
                }
            }
            CommandKind::Call(Call { procedure, inputs: exprs, .. })
            | CommandKind::TailCall(Call { procedure, inputs: exprs, .. }) => {
                self.exprs(exprs, &mut inputs);
                inner.absorb_call(&self.summaries[procedure.0], span);
            }
            CommandKind::If { test: input, .. }
            | CommandKind::Case { value: input, .. }
            | CommandKind::Output(input)
            | CommandKind::Ignore(input) => {
                self.expr(input, &mut inputs);
            }
            CommandKind::Count { input, .. } => {
                self.expr(input, &mut inputs);
                own.add(Effect::Loops, span);
            }
            CommandKind::Loop { test, .. } => {
                self.exprs(test.as_mut_slice(), &mut inputs);
                own.add(Effect::Loops, span);
                own.add(
                    Effect::Pauses(if test.is_some() { OpenLoop::Conditional } else { OpenLoop::Endless }),
                    span,
                );
            }
            CommandKind::Wait(input) | CommandKind::WaitUntil(input) => {
                self.expr(input, &mut inputs);
                own.add(Effect::Waits, span);
            }
            CommandKind::OneByOne(..) => inputs.add(Effect::Draws, span),
            CommandKind::Grab { partner, .. } => {
                self.expr(partner, &mut inputs);
                own.add(Effect::ChangesShared(State::Grabs), span);
            }
            CommandKind::Stop => {}
            CommandKind::StopAll => own.add(Effect::ChangesShared(State::Other), span),
            CommandKind::Ask { asked, body } => {
                self.asked(asked, span, &mut inputs);
                own.add(Effect::ChangesShared(State::Other), span);
                if matches!(asked, Asked::Link(_)) {
                    own.add(Effect::ChangesShared(State::Links), span);
                }
                self.ask_body(asked, Arc::make_mut(body), &mut inner);
            }
            CommandKind::Birth(body) => {
                own.add(Effect::BirthOrDeath, span);
                if command.callers == Callers::PATCHES {
                    // A sprout's heading is drawn.
                    inputs.add(Effect::Draws, span);
                }
                let child = self.body_run_by(Kind::Turtle, Arc::make_mut(body), 0);
                self.require_link(Kind::Turtle, &child);
                let is_childs_own =
                    |effect| matches!(effect, Effect::ChangesOwn(Variable::Turtle(_))) || is_of_local(effect);
                inner.absorb_as(&child, |effect| beyond_agents(effect).filter(|_| !is_childs_own(effect)));
            }
        }
        for block in command.kind.blocks_mut() {
            inner.absorb(&self.block(block));
        }
        command.draws = inputs.has(Effect::Draws);
        for kind in [Kind::Turtle, Kind::Patch, Kind::Link] {
            let is_branch = matches!(command.kind, CommandKind::If { .. } | CommandKind::Case { .. });
            let takes_turns = inputs.first_change().is_some()
                || own.iter().any(|(effect, _)| shared_change(effect, kind).is_some())
                || (is_branch && self.has_conflict(span, kind, &inputs, &inner));
            command.pace[kind] = if takes_turns { Pace::InTurns } else { Pace::Together };
            if let CommandKind::If { blocks, only_sets, .. } = &mut command.kind {
                // A mask needs a run of slots, which links seldom are.
                only_sets[kind] =
                    kind != Kind::Link && blocks.iter().flatten().all(|inner| is_plain_setting(inner, kind));
            }
        }
        own.absorb(&inputs);
        own.absorb(&inner);
        command.pauses = own.pauses();
        command.uses = own.turtle_variables();
        let may_go_in_waves = command.pace[Kind::Turtle] == Pace::InTurns && inputs.first_change().is_none();
        command.on_own_patch = may_go_in_waves.then(|| own.on_own_patch()).flatten();
        all.absorb(&own);
    }

    fn has_conflict(&mut self, span: Span, kind: Kind, test: &Effects, blocks: &Effects) -> bool {
        let Some([read, write]) = blocks.conflict_with(test, kind) else { return false };
        let bystander =
            blocks.first(|effect| matches!(effect, MOVES_X | MOVES_Y | Effect::Queries | Effect::Loops));
        self.conflicts
            .insert((span, kind), Conflict { read, write, bystander: bystander.map(|first| first.1) });
        true
    }

    fn asked(&mut self, asked: &mut Asked, span: Span, effects: &mut Effects) {
        match asked {
            Asked::Members(query) => self.query(query, span, effects),
            Asked::Turtle(input) | Asked::List(input) => self.expr(input, effects),
            Asked::Link(inputs) => self.exprs(inputs, effects),
            Asked::New { count: input, .. } | Asked::Rows { table: input, .. } => {
                self.expr(input, effects);
                effects.add(Effect::OnlyFor(Callers::OBSERVER), span);
            }
        }
    }

    fn ask_body(&mut self, asked: &Asked, body: &mut Body, effects: &mut Effects) {
        let kind = asked.kind();
        let inner = self.body_run_by(kind, body, body.given);
        if asked.along_links().is_none() {
            self.require_link(kind, &inner);
        }
        let shared = self.shared;
        effects.absorb_as(&inner, |effect| match effect {
            _ if kind == Kind::Link && is_pause(effect) => None,
            Effect::Waits => Some(Effect::AsksToWait),
            Effect::Pauses(OpenLoop::Conditional) if body.is_one_by_one() => None,
            Effect::Pauses(_) => Some(Effect::AsksToPause),
            Effect::Reads(State::Local(local)) | Effect::ChangesShared(State::Local(local))
                if local >= shared =>
            {
                None
            }
            other => beyond_agents(other),
        });
    }

    pub fn body_run_by(&mut self, kind: Kind, body: &mut Body, shared: u16) -> Effects {
        let outer = std::mem::replace(&mut self.shared, shared);
        let effects = self.block(&mut body.commands);
        self.shared = outer;
        self.require_caller(kind, &effects);
        body.pauses = effects.pauses();
        body.unseen_order = effects.unseen_order(kind);
        body.moves_unseen = effects.moves_unseen();
        effects
    }

    fn exprs(&mut self, exprs: &mut [Expr], effects: &mut Effects) {
        exprs.iter_mut().for_each(|expr| self.expr(expr, effects));
    }

    pub fn expr(&mut self, expr: &mut Expr, effects: &mut Effects) {
        let span = expr.span;
        match &mut expr.kind {
            ExprKind::Constant(_) => {}
            ExprKind::Local(local) => effects.add(Effect::Reads(State::Local(local.0)), span),
            ExprKind::Get(access) => self.access(access, false, span, effects),
            ExprKind::Guard(guard) => {
                effects.add(READS_BREED, span);
                self.expr(&mut guard.value, effects);
            }
            ExprKind::Apply { word, inputs, .. } => {
                word.effects
                    .iter()
                    .chain([&Effect::OnlyFor(word.callers)])
                    .for_each(|effect| effects.add(*effect, span));
                let named = word.inputs.iter().zip(&*inputs).filter(|pair| pair.0.kind == Type::LinkVariable);
                for number in named.filter_map(|pair| tree::number(pair.1)) {
                    effects.add(Effect::Reads(State::Variable(Variable::Link(number as u16))), span);
                }
                self.exprs(inputs, effects);
            }
            ExprKind::Logic { sides, .. } => self.exprs(sides, effects),
            ExprKind::Choice(parts) => self.exprs(&mut parts[..], effects),
            ExprKind::Each(each) => {
                let mut block = Effects::default();
                self.expr(&mut each.parts[0], effects);
                self.expr(&mut each.parts[1], &mut block);
                self.require_no_change(&format!("the block of `{}`", each.word.name()), &block);
                (each.draws, each.reads) = (block.has(Effect::Draws), block.reads());
                let item = Effect::Reads(State::Local(each.item.0));
                effects.absorb_as(&block, |effect| (effect != item).then_some(effect));
                each.word.effects.iter().for_each(|effect| effects.add(*effect, span));
            }
            ExprKind::Asker(AskerPart::Who) => effects.add(Effect::UsesAsker, span),
            ExprKind::Asker(_) => {
                [Effect::UsesAsker, READS_X, READS_Y, READS_Z, Effect::OnlyFor(Callers::TURTLES_AND_PATCHES)]
                    .into_iter()
                    .for_each(|effect| effects.add(effect, span));
            }
            ExprKind::Call(call) => {
                effects.absorb_call(&self.summaries[call.procedure.0], span);
                self.exprs(&mut call.inputs, effects);
            }
            ExprKind::Query(query) => self.query(query, span, effects),
        }
        expr.changes = expr.kind.inputs().iter().any(|input| input.changes)
            || matches!(&expr.kind, ExprKind::Call(call) if self.summaries[call.procedure.0].first_change().is_some());
    }

    fn access(&mut self, access: &mut Reference, sets: bool, span: Span, effects: &mut Effects) {
        effects
            .add(Effect::OnlyFor(access.suffix.callers(access.variable, sets).unwrap_or(Callers::ANY)), span);
        if !sets {
            let state = if access.variable == Variable::Turtle(ALIVE) {
                State::Population
            } else {
                State::Variable(access.variable)
            };
            effects.add(Effect::Reads(state), span);
        }
        let of_owner: &[Effect] = match (access.variable, access.suffix) {
            (Variable::Link(_), _) => &[Effect::UsesLink],
            (Variable::Patch(_), Suffix::Own) => &[Effect::UsesPatch],
            (Variable::Patch(_), Suffix::At | Suffix::Towards) => &[DEPENDS_ON_X, DEPENDS_ON_Y],
            (Variable::Turtle(_), Suffix::At | Suffix::Towards) => {
                &[Effect::Reads(State::Population), READS_X, READS_Y]
            }
            _ => &[],
        };
        of_owner.iter().for_each(|effect| effects.add(*effect, span));
        if access.suffix == Suffix::Towards {
            effects.add(DEPENDS_ON_HEADING, span);
        }
        if access.owners.is_some() {
            effects.add(READS_BREED, span);
        }
        if access.suffix != Suffix::Own {
            effects.add(Effect::LooksAround, span);
        }
        self.exprs(&mut access.inputs, effects);
    }

    fn query(&mut self, query: &mut Query, span: Span, effects: &mut Effects) {
        self.exprs(&mut query.place_inputs, effects);
        let members = query.member_kind();
        let [test, value] = [&mut query.test, &mut query.value].map(|block| {
            let mut found = Effects::default();
            self.exprs(block.as_mut_slice(), &mut found);
            if members == Kind::Turtle && found.has(Effect::UsesPatch) {
                found.add(DEPENDS_ON_X, span);
                found.add(DEPENDS_ON_Y, span);
            }
            found
        });
        let follows_links = query.name.place.direction().is_some();
        for block in [&test, &value] {
            if !follows_links {
                self.require_link(members, block);
            }
            self.require_caller(members, block);
            self.require_no_change("a query's block", block);
            effects.absorb_as(block, |effect| {
                (effect.read().is_some() || effect == Effect::Draws).then_some(effect)
            });
        }
        let has = |effect| test.has(effect) || value.has(effect);
        query.draws = has(Effect::Draws);
        query.uses_asker = has(Effect::UsesAsker) || (follows_links && has(Effect::UsesLink));
        query.reads = [test.reads(), value.reads()];
        query.plan = plan::plan(query, &test);

        effects.add(Effect::Queries, span);
        if query.name.verb.chooses() {
            effects.add(Effect::Draws, span);
        }
        query.name.effects().for_each(|effect| effects.add(effect, span));
    }
}
