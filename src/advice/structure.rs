//! Warnings that follow from where a command stands, and from who comes to it.

use super::tour::{Arrival, Stops};
use super::tree;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Asked, Command, CommandKind, ExprKind, Query};
use crate::resolve::{Compiled, word_at};
use crate::syntax::SourceMap;
use crate::turns::Turns;
use crate::words::Tag;
use crate::words::families::{Place, Verb};
use std::collections::HashSet;

struct Checks<'a> {
    compiled: &'a Compiled,
    sources: &'a SourceMap,
    /// The queries that mean the same in a turn, or whose whole point is to see what is left on a patch.
    glances: HashSet<Span>,
}

pub fn warnings(compiled: &Compiled, sources: &SourceMap, stops: &Stops) -> Vec<Diagnostic> {
    let is_glance = |query: &Query| match query.name.verb {
        Verb::Ask => false,
        Verb::OneOf if query.name.place == Place::Anywhere => query.test.is_none(),
        _ => query.name.place.is_one_patch(),
    };
    let glances = stops.queries.iter().filter(|(query, ..)| is_glance(query));
    let checks = Checks { compiled, sources, glances: glances.map(|(_, span, _)| *span).collect() };
    let mut warnings = Vec::new();
    for &(procedure, arrival) in &stops.procedures {
        let commands = &compiled.program.procedures[procedure].body.commands;
        if let Some(Command { span, kind: CommandKind::TailCall(call), .. }) = commands.last()
            && call.procedure.0 == procedure
        {
            warnings.extend(checks.endless(*span, commands, arrival));
        }
    }
    for &(command, arrival) in &stops.commands {
        warnings.extend(checks.crossed_asks(command, arrival));
        warnings.extend(checks.whole_life(command, arrival));
        if let CommandKind::Loop { test: None, block } = &command.kind {
            warnings.extend(checks.endless(command.span, block, arrival));
        }
        if arrival.turns != Turns::OneByOne {
            warnings.extend(checks.bystander(command, arrival));
            warnings.extend(checks.shared_prey(command, arrival));
            warnings.extend(checks.broken_turn(command, arrival));
        }
    }
    warnings
}

/// What makes agents go one by one, who now act in some other order.
pub fn going_one_by_one(compiled: &Compiled, turns: Turns) -> &'static str {
    match compiled.program.turns {
        Turns::OneByOne => "take away the `together`",
        declared if declared == turns => "declare `turns one-by-one`",
        _ => "take away the `together` and declare `turns one-by-one`",
    }
}

impl Checks<'_> {
    fn word(&self, span: Span) -> &str {
        word_at(self.sources, span)
    }

    /// One turtle word outside the `ask` of a `go` makes every turtle run all of it.
    fn crossed_asks(&self, command: &Command, arrival: Arrival) -> Option<Diagnostic> {
        let CommandKind::Ask { asked: Asked::Members(query), .. } = &command.kind else { return None };
        let asks_all = query.name.place == Place::Anywhere && !query.name.has_test;
        if !asks_all || arrival.is_alone || arrival.is_tested || arrival.is_sifted {
            return None;
        }
        let asker = arrival.kind.described().trim_start_matches("a ");
        let word = self.word(command.span);
        let message = format!("every {asker} runs this `{word}`, so its block runs once for each of them");
        let hint =
            "if the observer should run it, look for a turtle's word beside it that belongs inside an `ask`";
        Some(Diagnostic::new(command.span, message).hint(hint))
    }

    fn endless(&self, span: Span, block: &[Command], arrival: Arrival) -> Option<Diagnostic> {
        let message = "this goes on for ever, so the `setup` or the step that it is in never ends";
        let hint = "Starling already repeats `go`; to write your own loop, use `button \"start\" [ … ]`, without `forever`";
        (arrival.is_awaited && !self.may_be_left(block)).then(|| Diagnostic::new(span, message).hint(hint))
    }

    /// A StarLogo habit: each turtle recurs until it dies, and all are meant to live side by side.
    fn whole_life(&self, command: &Command, arrival: Arrival) -> Option<Diagnostic> {
        let CommandKind::TailCall(call) = &command.kind else { return None };
        let procedure = &self.compiled.program[call.procedure];
        let is_last = procedure.body.commands.last().is_some_and(|last| last.span == command.span);
        let only_dies = procedure.may_die
            && !self.compiled.summaries[call.procedure.0].pauses().waits
            && !tree::own(&procedure.body.commands).any(|inner| matches!(inner.kind, CommandKind::Stop));
        let is_unstated = self.compiled.scope.turns.is_none() && arrival.turns == Turns::OneByOne;
        let message =
            "only `die` ends this recursion, so each turtle lives its whole life before the next begins";
        let hint =
            "for all to live side by side, repeat the commands with `loop [ … ]` in place of this call";
        (is_last && only_dies && is_unstated && arrival.can_pause && !arrival.is_alone && !arrival.is_awaited)
            .then(|| Diagnostic::new(command.span, message).hint(hint))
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

    /// A move, query or loop in an `if` that takes turns, which then means something else than in a group.
    fn bystander(&self, command: &Command, arrival: Arrival) -> Option<Diagnostic> {
        let span = command.span;
        let conflict = self.compiled.conflicts.get(&(span, arrival.kind))?;
        // Whoever tests that its prey still lives means to take turns.
        let is_meant = arrival.is_alone || self.word(conflict.read.origin).eq_ignore_ascii_case("alive?-of");
        let bystander =
            conflict.bystander.filter(|site| !is_meant && !self.glances.contains(&site.origin))?;
        let [word, other, read, write] =
            [span, bystander.origin, conflict.read.origin, conflict.write.origin].map(|span| self.word(span));
        let hint = format!(
            "if that is meant, put the `{word}` inside `one-by-one [ … ]`; if not, move the `{other}` out of it"
        );
        let warning = Diagnostic::new(
            span,
            format!("this `{word}` runs one agent at a time, and so does the `{other}` in it"),
        )
        .note(format!("its test reads `{read}`"), conflict.read.origin)
        .note(format!("`{write}` changes that"), conflict.write.origin);
        Some(warning.hint(hint))
    }

    fn shared_prey(&self, command: &Command, arrival: Arrival) -> Option<Diagnostic> {
        let prey = match &command.kind {
            CommandKind::Act { word, inputs, .. } if word.tag == Some(Tag::Kill) => &inputs[0],
            CommandKind::Ask { asked: Asked::Turtle(prey), body } if body.commands.iter().any(is_death) => {
                prey
            }
            _ => return None,
        };
        let is_tested = match prey.kind {
            ExprKind::Constant(_) => false,
            ExprKind::Local(_) | ExprKind::Get(_) => arrival.is_tested || arrival.is_sifted,
            _ => arrival.is_tested,
        };
        let message = "all pass the test before any of them kills, so several hunters may get one prey";
        let hint = format!(
            "{}, or write `if alive?-of :prey [kill :prey …]`, which takes turns",
            going_one_by_one(self.compiled, arrival.turns)
        );
        (is_tested && !arrival.is_alone).then(|| Diagnostic::new(command.span, message).hint(hint))
    }

    /// A pause that the program does not spell out, in the turn of a `one-by-one`.
    fn broken_turn(&self, command: &Command, arrival: Arrival) -> Option<Diagnostic> {
        let turn = arrival.turn.filter(|_| arrival.can_pause)?;
        let word = self.word(command.span);
        let pause = match command.kind {
            CommandKind::Loop { test: Some(_), .. } => format!("this `{word}` pauses after its first pass"),
            CommandKind::TailCall(_) => format!("this recursive call of `{word}` pauses"),
            _ => return None,
        };
        let message = format!("{pause}, which ends the agent's turn: from there on all act together again");
        let hint = format!(
            "for it to run to its end within the turn, {}; or loop with `repeat`, which never pauses",
            going_one_by_one(self.compiled, arrival.turns)
        );
        Some(Diagnostic::new(command.span, message).note("the turn begins", turn).hint(hint))
    }
}

fn is_death(command: &Command) -> bool {
    matches!(&command.kind, CommandKind::Act { word, .. } if word.tag == Some(Tag::Die))
}
