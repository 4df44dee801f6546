//! The errors about the order of turns: an ask whose order the program must state, and a misplaced `together`.
//!
//! In Life all cells update at once, and in the voter model one at a time. The code looks alike: each agent sets its
//! own variable from the same variable of others. No default is right for both, so such an ask is an error until the
//! program says which it means.

mod dependence;
#[cfg(test)]
mod tests;

pub use dependence::Dependences;

use super::Compiled;
use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::program::{Body, Breeds, Command, CommandKind, Line, Repetition, tree};
use crate::syntax::SourceMap;
use crate::world::Kind;
use dependence::Copying;

/// Puts all that is in a block inside `together [ … ]`.
fn together_inside(brackets: Span, sources: &SourceMap) -> [Edit; 2] {
    let text = sources.text(brackets);
    let width = |bracket: Option<char>| bracket.map_or(0, char::len_utf8) as u32;
    let start = brackets.start + width(text.chars().next());
    Edit::around(
        Span { start, end: brackets.end - width(text.chars().next_back()), ..brackets },
        "together [",
        "]",
    )
}

/// `inner` are the commands in its block, and `asked_block` is the block of the ask that it stands in.
pub fn misplaced_together(
    sources: &SourceMap,
    [word, brackets]: [Span; 2],
    inner: &[Command],
    asked_block: Option<Span>,
) -> Diagnostic {
    let error =
        Diagnostic::new(word, "`together` must be the whole block of an ask, or of a turtles' button");
    let [opening, closing] = together_inside(brackets, sources).map(|edit| edit.span);
    let removal = [Edit::replace(word.to(opening), ""), Edit::replace(closing.to(brackets), "")];
    let block_of = |command: &Command| {
        if let CommandKind::Ask { body, .. } = &command.kind { body.brackets } else { None }
    };
    let asks: Vec<Span> = inner.iter().filter_map(block_of).collect();
    match asked_block {
        Some(block) => {
            let [opening, closing] = together_inside(block, sources);
            error
                .hint("put all of the ask's block inside `together [ … ]`, or give this part an ask of its own")
                .mend("Run the whole ask together", [opening].into_iter().chain(removal).chain([closing]))
        }
        None if asks.is_empty() => error
            .hint("write it in the ask that leads here, as in `ask-patches [together [update]]`, or declare `turns together`")
            .mend("Declare turns together", removal.into_iter().chain([declaring("together", word, sources)])),
        None => {
            let insides = asks.into_iter().flat_map(|block| together_inside(block, sources));
            error
                .hint("put it inside the ask: `ask-patches [together [ … ]]`")
                .mend("Move it inside the ask", removal.into_iter().chain(insides))
        }
    }
}

/// Declares an order in the file of a span.
fn declaring(order: &str, span: Span, sources: &SourceMap) -> Edit {
    let declarations = crate::syntax::declarations(span.source, sources.get(span.source).text());
    match declarations.iter().find(|parts| parts[0].word() == Some("turns")) {
        Some(parts) => Edit::replace(parts[1].span, order),
        None => Edit::before(sources.after_head(span.source), format!("turns {order}\n\n")),
    }
}

struct Questions<'a> {
    compiled: &'a Compiled,
    dependences: &'a Dependences,
    sources: &'a SourceMap,
    errors: Vec<Diagnostic>,
}

impl Compiled {
    /// An error for each ask in some code whose order has to be stated.
    pub(super) fn order_questions<'a>(
        &self,
        bodies: impl IntoIterator<Item = &'a Body>,
        lines: impl IntoIterator<Item = &'a Line>,
        sources: &SourceMap,
    ) -> Vec<Diagnostic> {
        let Some(dependences) = &self.dependences else { return Vec::new() };
        let mut questions = Questions { compiled: self, dependences, sources, errors: Vec::new() };
        bodies.into_iter().for_each(|body| questions.block(&body.commands));
        for Line { body, repetition, .. } in lines {
            match body.commands.first() {
                Some(first) if *repetition == Repetition::TurtlesForever => {
                    questions.ask(first.span, body, Kind::Turtle, Breeds::ALL)
                }
                _ => questions.block(&body.commands),
            }
        }
        questions.errors
    }
}

impl Questions<'_> {
    fn block(&mut self, commands: &[Command]) {
        for command in commands {
            match &command.kind {
                CommandKind::OneByOne(..) => {}
                CommandKind::Ask { asked, body } if !tree::is_one(asked) => {
                    self.ask(command.span, body, asked.kind(), asked.breeds())
                }
                CommandKind::Ask { body, .. } | CommandKind::Birth(body) => self.block(&body.commands),
                other => other.blocks().iter().for_each(|block| self.block(block)),
            }
        }
    }

    fn ask(&mut self, word: Span, body: &Body, kind: Kind, breeds: Breeds) {
        if body.is_one_by_one() {
            let copying = self.dependences.copying(body, kind, breeds);
            self.errors.extend(copying.map(|copying| self.question(word, body, kind, copying)));
            self.block(&body.commands);
        }
    }

    fn question(
        &self,
        word: Span,
        body: &Body,
        kind: Kind,
        Copying { variable, set, read }: Copying,
    ) -> Diagnostic {
        let (name, agent) = (self.compiled.schema.name(variable), kind.described().trim_start_matches("a "));
        let message =
            format!("which order is meant? Each {agent} sets its `{name}` from the `{name}` of others");
        let hint = "for all to change at once, as the cells of Life do, put the block inside `together [ … ]`, or declare `turns together`;\n\
                    for each to see the changes of those before it, as in the voter model, declare `turns one-by-one`";
        let error = Diagnostic::new(word, message)
            .note(format!("it reads the others' `{name}`"), read)
            .note("it sets its own", set)
            .hint(hint);
        let together = match body.brackets {
            Some(brackets) => together_inside(brackets, self.sources).to_vec(),
            None => vec![declaring("together", word, self.sources)],
        };
        error
            .mend("All at once: together", together)
            .mend("One at a time: one-by-one", [declaring("one-by-one", word, self.sources)])
    }
}
