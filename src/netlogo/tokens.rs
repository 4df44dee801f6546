//! NetLogo's text as a tree of tokens, with its comments apart. Words are put in lower case.

use crate::diagnostic::{Diagnostic, Span};
use crate::limits::NESTING;
use crate::syntax::{Token, TokenKind};
use pest::Parser;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/netlogo.pest"]
struct Grammar;

#[derive(Default)]
pub struct Tokens {
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
}

/// Reads the escapes of a string, whose quotes have been taken off.
pub fn unescape(escaped: &str) -> String {
    let mut letters = escaped.chars();
    let mut text = String::new();
    while let Some(letter) = letters.next() {
        text.push(match (letter == '\\').then(|| letters.next()).flatten() {
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            other => other.unwrap_or(letter),
        });
    }
    text
}

pub fn tokenize(source: u32, text: &str) -> Result<Tokens, Box<Diagnostic>> {
    let lexemes = Grammar::parse(Rule::lexemes, text).expect("every text is a run of lexemes");
    let mut read = Tokens::default();
    // For each open bracket: its rule, its place, and the tokens before it.
    let mut open: Vec<(Rule, Span, Vec<Token>)> = Vec::new();
    for lexeme in lexemes.flat_map(|all| all.into_inner()) {
        let (rule, text) = (lexeme.as_rule(), lexeme.as_str());
        let mut span =
            Span { source, start: lexeme.as_span().start() as u32, end: lexeme.as_span().end() as u32 };
        let refuse = |message: &str| Err(Diagnostic::new(span, message).into());
        let kind = match rule {
            Rule::comment => {
                read.comments.push(span);
                continue;
            }
            Rule::open_block | Rule::open_group if open.len() == NESTING / 2 => {
                return refuse(&format!("brackets may be nested at most {} deep", NESTING / 2));
            }
            Rule::open_block | Rule::open_group => {
                open.push((rule, span, std::mem::take(&mut read.tokens)));
                continue;
            }
            Rule::close_block | Rule::close_group => {
                let is_block = rule == Rule::close_block;
                let Some((_, opening, before)) = open.pop_if(|last| (last.0 == Rule::open_block) == is_block)
                else {
                    return refuse(&format!("this `{text}` closes nothing"));
                };
                span = opening.to(span);
                let inside = std::mem::replace(&mut read.tokens, before);
                if is_block { TokenKind::Block(inside) } else { TokenKind::Group(inside) }
            }
            Rule::string => TokenKind::Text(unescape(&text[1..text.len() - 1])),
            Rule::open_string => return refuse("this string has no closing quote on its line"),
            Rule::number => match text.parse::<f64>() {
                Ok(number) if number.is_finite() => TokenKind::Number(number),
                _ => return refuse("this number is too large"),
            },
            Rule::word => TokenKind::Word(text.to_lowercase()),
            _ => continue,
        };
        read.tokens.push(Token { span, kind });
    }
    match open.pop() {
        Some((_, opening, _)) => Err(Diagnostic::new(opening, "this bracket is never closed").into()),
        None => Ok(read),
    }
}
