//! The walker's side: telling the tracer of a command, and reading its inputs as one agent sees them.
//!
//! A draw is a hash of where it happens, so working out an input once more, just before its command, gives the very
//! value that the command will get and disturbs nothing.

use super::wording::{brief, change, distinctly};
use super::{Tracer, Unfinished};
use crate::diagnostic::Span;
use crate::program::{Asked, Command, CommandKind, Expr, ExprKind, Query};
use crate::value::{Ids, Selection, Value};
use crate::walk::group::{Frame, Group};
use crate::walk::query::ASK_SITE;
use crate::walk::{Access, Evaluator, Flow, Unwind, Walker};
use crate::words::Tag;
use crate::words::families::{Place, Suffix, Verb};
use crate::world::{Agent, Kind, Variable};
use std::sync::{Mutex, PoisonError};

/// What a command's inputs were.
#[derive(Default)]
pub struct Evaluation {
    /// A test with its values and its outcome, or the inputs of a call.
    pub verdict: Option<String>,
    /// For when there is no verdict and nothing changes.
    pub inputs: Option<String>,
    /// The who numbers that its queries found, and those among them that one picked out.
    pub found: Vec<f64>,
    pub chosen: Vec<f64>,
}

fn extent(command: &Command) -> Span {
    let test = match &command.kind {
        CommandKind::Ask { asked: Asked::Members(query), .. } => query.test.as_ref(),
        _ => None,
    };
    let parts = command.kind.inputs().chain(test).map(|input| input.span);
    parts.fold(command.span, |whole, part| Span {
        start: whole.start.min(part.start),
        end: whole.end.max(part.end),
        ..whole
    })
}

fn row_of(group: Group, agent: Agent) -> Option<u32> {
    let index =
        group.slots().all().iter().position(|slot| slot == agent.slot && group.kind() == agent.kind)?;
    Some(group.rows.get(index))
}

/// A global, or a variable of the patch underfoot, that a command sets.
fn shared_variable(command: &Command, kind: Kind) -> Option<Variable> {
    let CommandKind::Set { access, .. } = &command.kind else { return None };
    let is_shared =
        matches!((access.variable, kind), (Variable::Global(_), _) | (Variable::Patch(_), Kind::Turtle));
    (is_shared && access.suffix == Suffix::Own).then_some(access.variable)
}

impl<A: Access> Walker<'_, '_, A> {
    #[cold]
    #[inline(never)]
    pub fn execute_traced(
        &mut self,
        tracer: &Mutex<Tracer>,
        command: &Command,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let lock = || tracer.lock().unwrap_or_else(PoisonError::into_inner);
        let runner = self.begin_traced(&mut lock(), command, frame.group(rows));
        let shared = runner.zip(shared_variable(command, frame.kind));
        let before = shared.map(|(agent, variable)| self.world.get_own(variable, agent));

        let result = self.carry_out(command, frame, rows);

        let mut tracer = lock();
        tracer.compare(&self.world);
        let ended = tracer.unfinished.pop().and_then(|command| command.event);
        let is_first_failure =
            matches!(result.as_ref().map_err(|unwind| &**unwind), Err(Unwind::Error { .. }))
                && !std::mem::replace(&mut tracer.has_seen_failure, true);
        if let Some(event) = ended.map(|event| &mut tracer.events[event]) {
            event.has_failed = is_first_failure;
            if let Some(((agent, variable), before)) = shared.zip(before).filter(|_| event.changes.is_empty())
            {
                let after = self.world.get_own(variable, agent);
                event
                    .changes
                    .extend((after != before).then(|| change(&self.world, variable, &before, &after)));
            }
        }
        result
    }

    /// Reports the agent whose part in the command is being noted.
    fn begin_traced(&mut self, tracer: &mut Tracer, command: &Command, group: Group) -> Option<Agent> {
        tracer.compare(&self.world);
        tracer.begun += 1;
        let asks = matches!(command.kind, CommandKind::Ask { .. } | CommandKind::Birth(_));
        tracer.unfinished.push(Unfinished {
            number: tracer.begun,
            span: extent(command),
            kind: group.kind(),
            slots: if asks || group.len() == 1 { group.slots().all().to_ids() } else { Ids::NONE },
            asks: asks.then(|| self.world.turtles.slots() as u32),
            has_subject: tracer.subject.is_some_and(|subject| row_of(group, subject).is_some()),
            is_call: matches!(command.kind, CommandKind::Call(_)),
            event: None,
        });
        let agent = tracer.wanted()?;
        let alone = group.frame.group(Selection::one(row_of(group, agent)?));
        let evaluation = self.evaluator().unseen(|evaluator| evaluator.evaluation(command, alone));
        tracer.add_event(&self.world, tracer.unfinished.len() - 1, Some(agent), evaluation);
        Some(agent)
    }

    /// For work that is no act of the agents that do it, such as the block of a query.
    #[inline(always)]
    pub fn unseen<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let tracer = self.machine.context.tracer.take();
        let result = work(self);
        self.machine.context.tracer = tracer;
        result
    }
}

impl Evaluator<'_, '_> {
    /// None if it fails, or would change something.
    fn peek(&mut self, expr: &Expr, agent: Group) -> Option<Value> {
        (!expr.changes).then(|| self.column(expr, agent).ok()).flatten().map(|column| column.get(0))
    }

    fn evaluation(&mut self, command: &Command, agent: Group) -> Evaluation {
        let mut evaluation = Evaluation::default();
        command.kind.inputs().for_each(|input| self.note_queries(input, agent, &mut evaluation));
        let mut outcome = |test: &Expr, outcomes: [&str; 2]| {
            let holds = self.peek(test, agent)?.as_bool()?;
            let values = self.with_values(test, agent)?;
            let subject = if values == holds.to_string() { "the test" } else { &values };
            Some(format!("{subject} is {holds}, so {}", outcomes[usize::from(!holds)]))
        };
        evaluation.verdict = match &command.kind {
            CommandKind::If { test, blocks: [_, second], .. } if second.is_empty() => {
                outcome(test, ["the block runs", "the block is skipped"])
            }
            CommandKind::If { test, .. } => outcome(test, ["the first block runs", "the second block runs"]),
            CommandKind::Loop { test: Some(test), .. } => {
                outcome(test, ["the loop goes on", "the loop ends"])
            }
            CommandKind::WaitUntil(test) => outcome(test, ["it goes on", "it waits"]),
            CommandKind::Call(call) | CommandKind::TailCall(call) if !call.inputs.is_empty() => {
                let names = &self.machine.context.program[call.procedure].inputs;
                let named = |(name, input)| Some(format!("{name} {}", brief(&self.peek(input, agent)?)));
                Some(names.iter().zip(&call.inputs).filter_map(named).collect::<Vec<_>>().join(", "))
            }
            CommandKind::Ask { asked: Asked::Members(query), .. } => {
                evaluation.found.extend(self.turtles_found(command.span, ASK_SITE, query, agent));
                None
            }
            _ => None,
        };
        let is_fixed = |input: &Expr| matches!(input.unguarded().kind, ExprKind::Constant(_));
        if evaluation.verdict.is_none() && !command.kind.inputs().all(is_fixed) {
            let values: Option<Vec<_>> =
                command.kind.inputs().map(|input| Some(brief(&self.peek(input, agent)?))).collect();
            evaluation.inputs = values.map(|values| values.join(", "));
        }
        evaluation
    }

    /// A test with the values that it compares in place of their expressions.
    fn with_values(&mut self, test: &Expr, agent: Group) -> Option<String> {
        use Tag::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, Not, Unequal};
        Some(match (&test.kind, test.tag()) {
            (ExprKind::Logic { goes_on_if, sides }, _) => {
                let goes_on = self.peek(&sides[0], agent)?.as_bool()? == *goes_on_if;
                let mut side = |side: &Expr| {
                    let text = self.with_values(side, agent)?;
                    let is_looser =
                        matches!(side.kind, ExprKind::Logic { goes_on_if: false, .. }) && *goes_on_if;
                    Some(if is_looser { format!("({text})") } else { text })
                };
                let word = if *goes_on_if { "and" } else { "or" };
                format!("{} {word} {}", side(&sides[0])?, if goes_on { side(&sides[1])? } else { "…".into() })
            }
            (
                ExprKind::Apply { word, inputs, .. },
                Some(Equal | Unequal | Less | LessOrEqual | Greater | GreaterOrEqual),
            ) => {
                let [left, right] =
                    distinctly(&self.peek(&inputs[0], agent)?, &self.peek(&inputs[1], agent)?);
                format!("{left} {} {right}", word.name())
            }
            (ExprKind::Apply { inputs, .. }, Some(Not)) => {
                format!("not ({})", self.with_values(&inputs[0], agent)?)
            }
            _ => brief(&self.peek(test, agent)?),
        })
    }

    /// Notes whom the queries of an expression find, leaving out the parts of it that are not worked out.
    fn note_queries(&mut self, expr: &Expr, agent: Group, evaluation: &mut Evaluation) {
        let mut holds = |test: &Expr| self.peek(test, agent).and_then(|value| value.as_bool());
        let parts: Vec<&Expr> = match &expr.kind {
            _ if expr.is_simple => return,
            ExprKind::Logic { goes_on_if, sides } if holds(&sides[0]) != Some(*goes_on_if) => vec![&sides[0]],
            ExprKind::Choice(parts) => {
                vec![&parts[0], &parts[if holds(&parts[0]) == Some(true) { 1 } else { 2 }]]
            }
            ExprKind::Each(each) => vec![&each.parts[0]],
            kind => kind.inputs().iter().collect(),
        };
        parts.into_iter().for_each(|part| self.note_queries(part, agent, evaluation));
        let ExprKind::Query(query) = &expr.kind else { return };
        if !matches!(query.name.verb, Verb::OneOf | Verb::MinOne | Verb::MaxOne | Verb::WhoMin | Verb::WhoMax)
        {
            return evaluation.found.extend(self.turtles_found(expr.span, expr.site, query, agent));
        }
        let value = self.peek(expr, agent).filter(|_| query.member_kind() == Kind::Turtle);
        let who = value.and_then(|value| value.as_number().or(value.as_pair().map(|pair| pair[0])));
        evaluation.chosen.extend(who.filter(|&who| who >= 0.0));
    }

    /// Nobody, for a query of everyone.
    fn turtles_found(&mut self, span: Span, site: u32, query: &Query, agent: Group) -> Vec<f64> {
        let is_of_everyone = query.name.place == Place::Anywhere && query.test.is_none();
        if is_of_everyone
            || query.member_kind() != Kind::Turtle
            || query.place_inputs.iter().any(|input| input.changes)
        {
            return Vec::new();
        }
        let members = self
            .inputs(&query.place_inputs, agent)
            .and_then(|inputs| self.members(span, site, query, inputs, agent));
        members.map(|members| members.all().gather(&self.world.turtles.whos)).unwrap_or_default()
    }
}
