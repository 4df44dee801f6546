//! What `check` says of a sound program: where taking turns may surprise, and how each part will run.
//!
//! Both depend on who really runs a procedure, so this follows the calls from every way into the program.

use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Asked, Command, CommandKind, Control, Expr, ExprKind, Pace, Plan, Query, Repetition};
use crate::resolve::{Compiled, word_at};
use crate::syntax::SourceMap;
use crate::words::Tag;
use crate::words::families::{Place, Verb};
use crate::world::Kind;
use std::collections::{BTreeMap, HashSet};

#[derive(Default)]
pub struct Review {
    pub warnings: Vec<Diagnostic>,
    pub remarks: BTreeMap<Span, Remark>,
}

#[derive(Clone)]
pub struct Remark {
    /// A word or two, for a profile. Empty if there is nothing to worry about.
    pub mark: &'static str,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Runner {
    kind: Kind,
    /// Whether agents come here one at a time.
    is_alone: bool,
    /// Whether a whole group has passed a test to come here.
    is_tested: bool,
    /// Whether `setup`, or a step, ends only when this does.
    is_awaited: bool,
}

impl Runner {
    fn new(kind: Kind) -> Runner {
        Runner { kind, is_alone: kind == Kind::Observer, is_tested: false, is_awaited: false }
    }
}

struct Tour<'a> {
    compiled: &'a Compiled,
    sources: &'a SourceMap,
    review: Review,
    seen: HashSet<(usize, Runner)>,
    due: Vec<(usize, Runner)>,
    reached: Vec<bool>,
}

impl Compiled {
    pub fn review(&self, sources: &SourceMap) -> Review {
        let review = Review { warnings: self.warnings.clone(), ..Review::default() };
        let reached = vec![false; self.program.procedures.len()];
        let mut tour =
            Tour { compiled: self, sources, review, seen: HashSet::new(), due: Vec::new(), reached };
        let mut lines: Vec<_> = self.opening.iter().map(|line| (line, true)).collect();
        lines.extend(self.commands.iter().map(|commands| (&commands.1, false)));
        for (place, control) in self.controls.iter().enumerate() {
            match control {
                Control::Button { line, .. } | Control::Key { line, .. } => {
                    lines.push((
                        line,
                        Some(place) == self.run_button && line.repetition == Repetition::ObserverForever,
                    ));
                }
                Control::Monitor { probe, .. } => tour.expr(&probe.0, Runner::new(Kind::Observer)),
                Control::Chart { series, .. } => {
                    series.iter().for_each(|(_, probe)| tour.expr(&probe.0, Runner::new(Kind::Observer)))
                }
                Control::Slider { .. } | Control::Switch { .. } => {}
            }
        }
        for (line, is_awaited) in lines {
            let kind =
                if line.repetition == Repetition::TurtlesForever { Kind::Turtle } else { Kind::Observer };
            tour.block(&line.body.commands, Runner { is_awaited, ..Runner::new(kind) });
        }
        tour.follow_calls();
        // What nothing calls may still be typed at the prompt.
        for (procedure, summary) in self.summaries.iter().enumerate() {
            if let Some(kind) =
                Kind::ALL.into_iter().find(|kind| summary.callers().allow(*kind) && !tour.reached[procedure])
            {
                tour.call(procedure, Runner::new(kind));
                tour.follow_calls();
            }
        }
        tour.review.warnings.sort_by_key(|warning| warning.span);
        tour.review.warnings.dedup_by_key(|warning| warning.span);
        tour.review
    }
}

impl Tour<'_> {
    fn call(&mut self, procedure: usize, runner: Runner) {
        self.reached[procedure] = true;
        if self.seen.insert((procedure, runner)) {
            self.due.push((procedure, runner));
        }
    }

    fn follow_calls(&mut self) {
        while let Some((procedure, runner)) = self.due.pop() {
            let commands = &self.compiled.program.procedures[procedure].body.commands;
            if let Some(Command { span, kind: CommandKind::TailCall(call), .. }) = commands.last()
                && call.procedure.0 == procedure
            {
                self.warn_of_no_end(*span, commands, runner);
            }
            self.block(commands, runner);
        }
    }

    fn remark(&mut self, span: Span, mark: &'static str, text: String) {
        self.review
            .remarks
            .insert(span, Remark { mark, text: format!("`{}` {text}", word_at(self.sources, span)) });
    }

    fn block(&mut self, commands: &[Command], runner: Runner) {
        commands.iter().for_each(|command| self.command(command, runner));
    }

    fn command(&mut self, command: &Command, mut runner: Runner) {
        self.warn_of_crossed_asks(command, runner);
        if let CommandKind::Loop { test: None, block } = &command.kind {
            self.warn_of_no_end(command.span, block, runner);
        }
        if !runner.is_alone
            && (command.pace[runner.kind] != Pace::Together
                || matches!(command.kind, CommandKind::OneByOne(..)))
        {
            self.turns(command, runner);
            runner.is_alone = true;
        }
        let inputs: Vec<&Expr> = match &command.kind {
            CommandKind::Act { inputs, .. } => inputs.iter().collect(),
            CommandKind::Set { access, value } => access.inputs.iter().chain([value]).collect(),
            CommandKind::Call(call) | CommandKind::TailCall(call) => {
                self.call(call.procedure.0, runner);
                call.inputs.iter().collect()
            }
            CommandKind::SetLocal { value: input, .. }
            | CommandKind::If { test: input, .. }
            | CommandKind::Case { value: input, .. }
            | CommandKind::Count { input, .. }
            | CommandKind::Grab { partner: input, .. }
            | CommandKind::Wait(input)
            | CommandKind::WaitUntil(input)
            | CommandKind::Output(input)
            | CommandKind::Ignore(input) => vec![input],
            CommandKind::Loop { test, .. } => test.iter().collect(),
            CommandKind::Ask { asked, body } => {
                self.block(
                    &body.commands,
                    Runner {
                        is_alone: matches!(asked, Asked::Turtle(_)),
                        is_awaited: runner.is_awaited,
                        ..Runner::new(asked.kind())
                    },
                );
                match asked {
                    Asked::Members(query) => return self.query(query, command.span, runner),
                    Asked::Turtle(input) | Asked::List(input) | Asked::New { count: input, .. } => {
                        vec![input]
                    }
                }
            }
            CommandKind::Birth(body) => {
                return self.block(
                    &body.commands,
                    Runner { is_alone: runner.is_alone, ..Runner::new(Kind::Turtle) },
                );
            }
            CommandKind::OneByOne(..) | CommandKind::Stop | CommandKind::StopAll => Vec::new(),
        };
        inputs.into_iter().for_each(|input| self.expr(input, runner));
        runner.is_tested |= matches!(command.kind, CommandKind::If { .. } | CommandKind::Case { .. });
        command.kind.blocks().iter().for_each(|block| self.block(block, runner));
    }

    /// One turtle word outside the `ask` of a `go` makes every turtle run all of it.
    fn warn_of_crossed_asks(&mut self, command: &Command, runner: Runner) {
        if let CommandKind::Ask { asked: Asked::Members(query), .. } = &command.kind
            && (query.name.place, query.name.has_test) == (Place::Anywhere, false)
            && !(runner.is_alone || runner.is_tested)
        {
            let (word, asker) = (
                word_at(self.sources, command.span),
                if runner.kind == Kind::Turtle { "turtle" } else { "patch" },
            );
            let warning = Diagnostic::new(
                command.span,
                format!("every {asker} runs this `{word}`, so its block runs once for each of them"),
            );
            self.review.warnings.push(warning.hint("if the observer should run it, look for a turtle's word beside it that belongs inside an `ask`"));
        }
    }

    fn warn_of_no_end(&mut self, span: Span, block: &[Command], runner: Runner) {
        if runner.is_awaited && !self.may_be_left(block) {
            let warning = Diagnostic::new(
                span,
                "this goes on for ever, so the `setup` or the step that it is in never ends",
            );
            self.review.warnings.push(warning.hint("`go` is repeated by itself; to loop by hand, use `button \"start\" [ … ]`, without `forever`"));
        }
    }

    fn may_be_left(&self, block: &[Command]) -> bool {
        block.iter().any(|command| match &command.kind {
            CommandKind::Stop | CommandKind::StopAll | CommandKind::Output(_) => true,
            CommandKind::Act { word, .. } => matches!(word.tag, Some(Tag::Die | Tag::Kill)),
            CommandKind::Ask { body, .. } => self.may_be_left(&body.commands),
            CommandKind::Call(call) => self.compiled.summaries[call.procedure.0].may_end_agents(),
            other => other.blocks().iter().any(|inner| self.may_be_left(inner)),
        })
    }

    fn turns(&mut self, command: &Command, runner: Runner) {
        let (span, word) = (command.span, |span| word_at(self.sources, span));
        let text = match (self.compiled.conflicts.get(&(span, runner.kind)), &command.kind) {
            (Some(conflict), _) => {
                let (read, write) = (word(conflict.read.origin), word(conflict.write.origin));
                if let Some(bystander) = conflict.bystander {
                    let warning = Diagnostic::new(span, format!("this `{}` runs one agent at a time, and so does the `{}` in it", word(span), word(bystander.origin)))
                        .note(format!("its test reads `{read}`"), conflict.read.origin)
                        .note(format!("`{write}` changes that"), conflict.write.origin)
                        .hint("if that is meant, put it inside `one-by-one [ … ]`; if not, take the test first, with `let`");
                    self.review.warnings.push(warning);
                }
                format!("takes turns as a whole: its test reads `{read}`, which `{write}` changes")
            }
            (_, CommandKind::OneByOne(..)) => "takes turns, in a random order".into(),
            (_, CommandKind::Act { word, .. }) if word.tag == Some(Tag::Kill) && runner.is_tested => {
                let warning = Diagnostic::new(
                    span,
                    "all pass the test before any of them kills, so several hunters may get one prey",
                );
                self.review
                    .warnings
                    .push(warning.hint("write `if alive?-of :prey [kill :prey …]`, which takes turns"));
                "takes turns".into()
            }
            _ => "takes turns: it changes something shared".into(),
        };
        self.remark(span, "takes turns", text);
    }

    fn expr(&mut self, expr: &Expr, runner: Runner) {
        match &expr.kind {
            ExprKind::Query(query) => return self.query(query, expr.span, runner),
            ExprKind::Call(call) => self.call(call.procedure.0, runner),
            _ => {}
        }
        expr.kind.inputs().iter().for_each(|input| self.expr(input, runner));
    }

    fn query(&mut self, query: &Query, span: Span, runner: Runner) {
        let is_direct =
            query.test.is_none() && matches!(query.name.verb, Verb::Count | Verb::OneOf | Verb::Ask);
        let differs_by_asker = query.uses_asker || query.draws || !query.captures.is_empty();
        match query.plan {
            Plan::Nearest { .. } => self.remark(span, "", "uses the index to find the nearest".into()),
            Plan::Near { .. } => self.remark(span, "", "uses the index to find those near enough".into()),
            Plan::None if query.name.place != Place::Anywhere => {
                self.remark(span, "", "uses the index".into())
            }
            Plan::None if is_direct => {}
            Plan::None if runner.kind == Kind::Observer => {
                self.remark(span, "", "looks at every member once".into())
            }
            Plan::None if differs_by_asker || runner.is_alone => {
                self.remark(span, "scans everyone", "scans every member for each asker".into())
            }
            Plan::None => self.remark(span, "", "looks at every member once for the whole group".into()),
        }
        query.place_inputs.iter().for_each(|input| self.expr(input, runner));
        query
            .test
            .iter()
            .chain(&query.value)
            .for_each(|block| self.expr(block, Runner::new(query.member_kind())));
    }
}
