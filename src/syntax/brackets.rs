//! Checking that brackets and quotes pair up, and finding the one to blame when they do not.

use super::grammar::{Grammar, Rule, span_of};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::NESTING;
use pest::Parser;

pub struct Unbalanced {
    pub error: Diagnostic,
    /// Whether more text could mend it.
    pub is_open: bool,
}

struct Opener {
    span: Span,
    is_block: bool,
    indent: usize,
    /// A bracket inside this one whose closer stands too far left to be its own.
    suspect: Option<Span>,
}

impl Opener {
    fn unclosed(&self, is_open: bool) -> Unbalanced {
        let (opener, closer) = if self.is_block { ("[", "]") } else { ("(", ")") };
        let error =
            Diagnostic::new(self.suspect.unwrap_or(self.span), format!("this `{opener}` is never closed"))
                .hint(format!("add a `{closer}` after the last thing that belongs inside it"));
        Unbalanced { error, is_open }
    }
}

pub fn check(source: u32, text: &str) -> Result<(), Box<Unbalanced>> {
    let closed = |error| Err(Box::new(Unbalanced { error, is_open: false }));
    let lexemes = Grammar::parse(Rule::lexemes, text).expect("every text is a row of lexemes");
    let mut open: Vec<Opener> = Vec::new();
    let (mut indent, mut last_end) = (0, 0);
    for lexeme in lexemes.flat_map(|all| all.into_inner()) {
        let (rule, span) = (lexeme.as_rule(), span_of(source, &lexeme));
        let margin =
            text[last_end..span.start as usize].rsplit_once('\n').map(|(_, margin)| margin.chars().count());
        (indent, last_end) = (margin.unwrap_or(indent), span.end as usize);
        let is_block = matches!(rule, Rule::open_block | Rule::close_block);
        match rule {
            Rule::open_string => {
                let hint = if text[..span.start as usize].trim_end().ends_with("make") {
                    let rest = text[span.end as usize..].split(char::is_whitespace).next();
                    let name = rest.filter(|name| !name.is_empty()).unwrap_or("side");
                    format!(
                        "declare a variable with `globals [{name}]`, set it with `set {name} 5`, and write `{name}` for its value"
                    )
                } else {
                    "a string has a `\"` at both ends, on one line: \"hello\"".into()
                };
                return closed(Diagnostic::new(span, "this string is never closed").hint(hint));
            }
            Rule::word if lexeme.as_str().contains('\u{1b}') => {
                let error = Diagnostic::new(span, "this is a terminal's colour code, not part of a program");
                return closed(error.hint("copy the text again, as plain text"));
            }
            Rule::open_block | Rule::open_group if open.len() == NESTING => {
                let error = Diagnostic::new(
                    span,
                    format!("brackets can be at most {NESTING} deep inside each other"),
                );
                return closed(error.hint("move the inner part into a procedure"));
            }
            Rule::open_block | Rule::open_group => {
                open.push(Opener { span, is_block, indent, suspect: None })
            }
            Rule::close_block | Rule::close_group => match open.pop() {
                Some(opener) if opener.is_block == is_block => {
                    let misplaced = (margin.is_some() && indent < opener.indent).then_some(opener.span);
                    if let Some(outer) = open.last_mut().filter(|outer| outer.is_block == is_block) {
                        outer.suspect = outer.suspect.or(opener.suspect).or(misplaced);
                    }
                }
                Some(opener) if open.iter().any(|outer| outer.is_block == is_block) => {
                    return Err(Box::new(opener.unclosed(false)));
                }
                _ => {
                    let (opener, closer) = if is_block { ("[", "]") } else { ("(", ")") };
                    let error = Diagnostic::new(span, format!("this `{closer}` closes nothing"));
                    return closed(
                        error.hint(format!("remove it, or add the `{opener}` that it belongs to")),
                    );
                }
            },
            _ => {}
        }
    }
    open.last().map_or(Ok(()), |opener| Err(Box::new(opener.unclosed(true))))
}
