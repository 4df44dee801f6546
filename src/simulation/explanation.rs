//! The question `why` and its answer, as plain data and as text.

use super::{Simulation, Subject};
use crate::diagnostic::{Error, Location, Span};
use crate::syntax::{Source, SourceMap, normal_name};
use crate::walk::{Event, Tracer};
use crate::world::Variable;
use std::fmt;

/// Characters of a command, and who numbers of those that it found, that a line shows.
const LONGEST_CODE: usize = 60;
const MOST_NAMED: usize = 8;

/// A longer command pushes only its own values to the right.
const WIDEST_COLUMN: usize = 44;

/// Lines are indented no deeper, however deep the calls go.
const DEEPEST: usize = 12;

#[derive(Clone)]
pub(crate) struct Question {
    pub subject: Subject,
    /// Without one, it asks about the last step.
    pub variable: Option<String>,
}

#[derive(Default)]
pub(crate) struct Explanation {
    pub title: String,
    /// The moment of the timeline that follows what it tells.
    pub moment: u64,
    pub lines: Vec<ExplainedLine>,
    pub remark: Option<String>,
    /// The turtles that queries found, and those that one picked out, by who number.
    pub found: Vec<f64>,
    pub chosen: Vec<f64>,
}

pub(crate) struct ExplainedLine {
    /// As `FILE:LINE`.
    pub place: String,
    pub location: Location,
    /// The text that ran, which may have been edited since.
    pub source: Source,
    pub depth: usize,
    pub code: String,
    pub detail: String,
}

/// A command on one line, without comments, and with the brackets closed that its inputs end in.
fn code(sources: &SourceMap, span: Span) -> String {
    let mut code = String::new();
    let mut open = Vec::new();
    let mut characters = sources.text(span).chars();
    while let Some(character) = characters.next() {
        match character {
            '"' if open.last() == Some(&'"') => drop(open.pop()),
            '\\' if open.last() == Some(&'"') => {
                code.push(character);
                code.extend(characters.next());
                continue;
            }
            _ if open.last() == Some(&'"') => {}
            ';' => {
                characters.find(|&each| each == '\n');
                code.push(' ');
                continue;
            }
            '"' => open.push('"'),
            '(' => open.push(')'),
            '[' => open.push(']'),
            ')' | ']' => drop(open.pop()),
            _ => {}
        }
        code.push(character);
    }
    code.extend(open.iter().rev());
    let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
    // Each pair of a `let` is a command, which begins at its name.
    let code = if code.starts_with(':') { format!("let [{code}]") } else { code };
    match code.char_indices().nth(LONGEST_CODE) {
        Some((cut, _)) => format!("{}…", &code[..cut]),
        None => code,
    }
}

fn distinct(whos: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut whos: Vec<f64> = whos.collect();
    whos.sort_by(f64::total_cmp);
    whos.dedup();
    whos
}

fn detail(Event { by, evaluation, changes, has_failed, .. }: &Event) -> String {
    let inputs = evaluation.inputs.as_ref().filter(|_| changes.is_empty());
    let mut parts: Vec<String> = evaluation.verdict.iter().chain(inputs).cloned().collect();
    parts.extend((!changes.is_empty()).then(|| changes.join(", ")));
    let found = distinct(evaluation.chosen.iter().chain(&evaluation.found).copied());
    if !found.is_empty() {
        let named: Vec<_> = found.iter().take(MOST_NAMED).map(f64::to_string).collect();
        let more = if found.len() > MOST_NAMED {
            format!(" and {} more", found.len() - MOST_NAMED)
        } else {
            String::new()
        };
        parts.push(format!(
            "found turtle{} {}{more}",
            if found.len() > 1 { "s" } else { "" },
            named.join(" ")
        ));
    }
    parts.extend(has_failed.then(|| "the error is here".to_owned()));
    parts.extend(by.iter().map(|by| format!("by {by}")));
    parts.join("; ")
}

impl Explanation {
    pub(super) fn new(title: String, moment: u64, tracer: &Tracer, sources: &SourceMap) -> Explanation {
        let line = |event: &Event| {
            let source = sources.get(event.span.source);
            ExplainedLine {
                place: format!("{}:{}", source.name(), source.line_of(event.span.start).0),
                location: sources.place(event.span),
                source: source.clone(),
                depth: event.depth.min(DEEPEST),
                code: code(sources, event.span),
                detail: detail(event),
            }
        };
        let evaluations = || tracer.events.iter().map(|event| &event.evaluation);
        Explanation {
            title,
            moment,
            lines: tracer.events.iter().map(line).collect(),
            remark: tracer.is_cut_short.then(|| "It ran more lines than these.".into()),
            found: distinct(evaluations().flat_map(|evaluation| evaluation.found.iter().copied())),
            chosen: distinct(evaluations().flat_map(|evaluation| evaluation.chosen.iter().copied())),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let code = |line: &ExplainedLine| format!("{}{}", "  ".repeat(line.depth), line.code);
        let places = self.lines.iter().map(|line| line.place.chars().count()).max().unwrap_or(0);
        let detailed = self.lines.iter().filter(|line| !line.detail.is_empty());
        let codes = detailed
            .map(|line| code(line).chars().count())
            .filter(|&width| width <= WIDEST_COLUMN)
            .max()
            .unwrap_or(0);
        writeln!(out, "{}", self.title)?;
        for line in &self.lines {
            writeln!(
                out,
                "{}",
                format!("{:places$}  {:codes$}  {}", line.place, code(line), line.detail).trim_end()
            )?;
        }
        self.remark.iter().try_for_each(|remark| writeln!(out, "{remark}"))
    }
}

impl Simulation {
    /// Reads `GLOBAL`, `WHO` or `WHO VARIABLE`, where any expression may name the turtle or the patch.
    pub(crate) fn question(&self, text: &str) -> Result<Question, Error> {
        let name = normal_name(text.trim());
        if let Some(Variable::Global(_)) = self.compiled.variable(&name) {
            return Ok(Question { subject: Subject::Observer, variable: Some(name) });
        }
        let whole = self.subject(text).map(|subject| Question { subject, variable: None });
        let of_variable = || {
            let (who, name) = text.trim().rsplit_once(char::is_whitespace)?;
            Some(Question { subject: self.subject(who).ok()?, variable: Some(normal_name(name)) })
        };
        let no_such_agent = || self.subject(text.trim().rsplit_once(char::is_whitespace)?.0).err();
        whole.or_else(|error| {
            let is_placeless = |error: &Error| error.diagnostics()[0].place.is_none();
            of_variable().ok_or_else(|| no_such_agent().filter(is_placeless).unwrap_or(error))
        })
    }
}
