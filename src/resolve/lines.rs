//! Code outside procedures: buttons, typed lines, a file's own commands, and monitors.

use super::analysis::Analysis;
use super::effects::Effects;
use super::order::misplaced_together;
use super::reader::Reader;
use super::{Compiled, Findings, endless, types};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Asked, Body, Command, CommandKind, Expr, Line, Plan, Probe, Query, Repetition};
use crate::syntax::{SourceMap, Token};
use crate::turns::Turns;
use crate::words::families::{Place, QueryName, Set, Verb};
use crate::words::{self, Callers, Code, Effect, Tag};
use crate::world::{EVERY_BREED, Kind};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum LineKind {
    /// A file's own commands, which are not one piece of code, so each goes to whoever can run it.
    File,
    Button {
        forever: bool,
        turtles: bool,
    },
    /// Commands, or one expression whose value becomes the job's result.
    Typed,
}

pub const PLAIN_BUTTON: LineKind = LineKind::Button { forever: false, turtles: false };

/// `ask-turtles` round some commands.
fn for_all_turtles(span: Span, body: Body) -> Command {
    let name = QueryName {
        verb: Verb::Ask,
        set: Set::Turtles(EVERY_BREED),
        place: Place::Anywhere,
        has_test: false,
    };
    let query = Query {
        name,
        place_inputs: Vec::new(),
        test: None,
        value: None,
        captures: Vec::new(),
        draws: false,
        uses_asker: false,
        reads: Default::default(),
        plan: Plan::None,
    };
    Command::new(
        span,
        body.given,
        CommandKind::Ask { asked: Asked::Members(Box::new(query)), body: Arc::new(body) },
    )
}

pub fn only_turtles_can(callers: Callers) -> bool {
    !callers.allow(Kind::Observer) && callers.allow(Kind::Turtle)
}

/// Hands each stretch of commands that the observer cannot run to all turtles.
fn hand_over(body: &mut Body, callers: &[Callers]) {
    let mut in_sight = 0;
    let mut has_turtles_local = false;
    let mut stretch: Option<Body> = None;
    let close =
        |stretch: &mut Option<Body>| stretch.take().map(|body| for_all_turtles(body.commands[0].span, body));
    for (command, callers) in std::mem::take(&mut body.commands).into_iter().zip(callers) {
        let is_let = command.new_local().is_some();
        // A local that turtles make is theirs alone, so all that can see it must be theirs too.
        if has_turtles_local || only_turtles_can(*callers) {
            has_turtles_local |= is_let;
            stretch
                .get_or_insert(Body {
                    given: in_sight,
                    locals: body.locals,
                    turns: body.turns,
                    ..Body::default()
                })
                .commands
                .push(command);
        } else {
            body.commands.extend(close(&mut stretch).into_iter().chain([command]));
        }
        in_sight += u16::from(is_let);
    }
    body.commands.extend(close(&mut stretch));
}

impl Compiled {
    /// Reads a typed line.
    pub fn typed_line(&self, tokens: &[Token], sources: &SourceMap) -> Result<Line, Vec<Diagnostic>> {
        let mut findings = Findings::default();
        let mut line = self.line(tokens, None, LineKind::Typed, sources, &mut findings);
        self.infer_outside_types(types::Code::Line(Arc::make_mut(&mut line.body)), sources, &mut findings);
        if findings.is_read_whole() {
            findings.errors.extend(self.order_questions([], [&line], sources));
        }
        findings.verdict(sources).map(|_| line)
    }

    /// Reads an expression that is no part of the program, and is only looked at.
    pub fn outside_probe(
        &self,
        tokens: &[Token],
        span: Span,
        sources: &SourceMap,
    ) -> (Option<Probe>, Findings) {
        let mut findings = Findings::default();
        let mut probe = self.probe(tokens, span, sources, &mut findings);
        if let Some(Probe(expr, _)) = &mut probe {
            self.infer_outside_types(types::Code::Expression(Arc::make_mut(expr)), sources, &mut findings);
        }
        (probe, findings)
    }

    /// `brackets` are those of a button's block.
    pub(super) fn line(
        &self,
        tokens: &[Token],
        brackets: Option<Span>,
        line_kind: LineKind,
        sources: &SourceMap,
        findings: &mut Findings,
    ) -> Line {
        let (forever, turtles) = if let LineKind::Button { forever, turtles } = line_kind {
            (forever, turtles)
        } else {
            (false, false)
        };
        let mut reader = Reader::new(&self.scope, sources, turtles);
        reader.earlier_errors = findings.errors.len();
        let together = reader.whole_together(tokens).filter(|_| line_kind != LineKind::File);
        let mut body = match tokens {
            _ if let Some((_, inner)) = together => Body { turns: Turns::Together, ..reader.body(inner) },
            [_, ..]
                if line_kind == LineKind::Typed && !tokens.iter().any(|token| reader.is_command(token)) =>
            {
                self.reporting(tokens, &mut reader)
            }
            _ => reader.body(tokens),
        };
        findings.take_from(reader);
        body.brackets = brackets;
        endless::mark_loops(&mut body.commands, &|procedure| self.program.procedures[procedure].may_die);

        let mut trial = Analysis::new(sources, &self.summaries);
        let callers: Vec<_> = body
            .commands
            .iter_mut()
            .map(|command| trial.block(std::slice::from_mut(command)).callers())
            .collect();
        let is_turtles = turtles
            || (line_kind != LineKind::File
                && only_turtles_can(callers.iter().fold(Callers::ANY, |all, one| all.shared_with(*one))));
        let repetition = match (forever, is_turtles) {
            (false, _) => Repetition::Once,
            (true, false) => Repetition::ObserverForever,
            (true, true) => Repetition::TurtlesForever,
        };
        if !is_turtles {
            findings
                .errors
                .extend(together.map(|(word, _)| misplaced_together(sources, word, &body.commands, None)));
            hand_over(&mut body, &callers);
        } else if let (false, Some(first)) = (forever, tokens.first()) {
            body = Body { commands: vec![for_all_turtles(first.span, body)], ..Body::default() };
        }

        let mut analysis = Analysis::new(sources, &self.summaries);
        let kind = if repetition == Repetition::TurtlesForever { Kind::Turtle } else { Kind::Observer };
        let effects = analysis.body_run_by(kind, &mut body, 0);
        analysis.require_link(kind, &effects);
        findings.errors.append(&mut analysis.errors);
        findings.conflicts.extend(analysis.conflicts);
        Line { body: Arc::new(body), repetition, has_births: effects.has(Effect::BirthOrDeath) }
    }

    /// A typed expression. If it is the turtles', each prints its own value, in who order.
    fn reporting(&self, tokens: &[Token], reader: &mut Reader) -> Body {
        let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
        let mut expr = match reader.whole_expression(tokens, span) {
            Ok(expr) => expr,
            Err(error) => {
                reader.errors.push(*error);
                return Body::default();
            }
        };
        let mut effects = Effects::default();
        Analysis::new(reader.sources, &self.summaries).expr(&mut expr, &mut effects);
        let kind = match words::tagged(Tag::Print).map(|word| (word, word.code)) {
            Some((word, Code::Action(action))) if only_turtles_can(effects.callers()) => {
                CommandKind::Act { word, action, inputs: vec![expr] }
            }
            _ => CommandKind::Output(expr),
        };
        let commands = vec![Command::new(span, 0, kind)];
        Body { commands, locals: reader.most_locals, turns: Turns::ByWho, ..Body::default() }
    }

    /// Reads one whole expression, and finds its effects.
    pub(super) fn expression(
        &self,
        tokens: &[Token],
        span: Span,
        sources: &SourceMap,
        findings: &mut Findings,
    ) -> Option<(Expr, Effects)> {
        let mut reader = Reader::new(&self.scope, sources, false);
        reader.earlier_errors = findings.errors.len();
        let read = reader.whole_expression(tokens, span);
        findings.take_from(reader);
        let mut expr = read.map_err(|error| findings.errors.push(*error)).ok()?;
        let (mut analysis, mut effects) = (Analysis::new(sources, &self.summaries), Effects::default());
        analysis.expr(&mut expr, &mut effects);
        findings.errors.append(&mut analysis.errors);
        Some((expr, effects))
    }

    /// Reads an expression of the observer's, such as a monitor's.
    pub(super) fn probe(
        &self,
        tokens: &[Token],
        span: Span,
        sources: &SourceMap,
        findings: &mut Findings,
    ) -> Option<Probe> {
        let (expr, effects) = self.expression(tokens, span, sources, findings)?;
        let mut analysis = Analysis::new(sources, &self.summaries);
        analysis.require_caller(Kind::Observer, &effects);
        if let Some(error) = analysis.errors.first_mut().filter(|_| !effects.callers().are_none()) {
            error.hint = Some(
                "ask about one turtle, as in `xcor-of 0`, or about all, as in `average-of-turtles [xcor]`"
                    .into(),
            );
        }
        findings.errors.append(&mut analysis.errors);
        Some(Probe(Arc::new(expr), None))
    }
}
