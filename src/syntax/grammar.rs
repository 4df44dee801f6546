//! The parser that pest makes of `grammar/logo.pest`.

use crate::diagnostic::Span;
use pest::iterators::Pair;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/logo.pest"]
pub struct Grammar;

pub fn span_of(source: u32, pair: &Pair<Rule>) -> Span {
    Span { source, start: pair.as_span().start() as u32, end: pair.as_span().end() as u32 }
}
