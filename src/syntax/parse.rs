//! From pest's pairs to tokens and definitions.

use super::grammar::{Grammar, Rule, span_of};
use super::names::normal_name;
use super::{Definition, DefinitionKind, Family, File, Pane, Token, TokenKind, brackets};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{FILE_BYTES, spelled};
use crate::value::{Budget, Value};
use crate::world::Edges;
use pest::{Parser, iterators::Pair};
use unicode_normalization::UnicodeNormalization;

fn may_be_in_name(letter: char) -> bool {
    letter.is_alphanumeric()
        || "-_?!.".contains(letter)
        || unicode_normalization::char::is_combining_mark(letter)
}

/// Whether a program could define this word.
pub fn is_name(word: &str) -> bool {
    word != "-" && word.chars().all(may_be_in_name)
}

/// Whether a bracket or a `to` is still open, so that a prompt should ask for more.
pub fn is_unfinished(text: &str) -> bool {
    if let Err(unbalanced) = brackets::check(0, text) {
        return unbalanced.is_open;
    }
    let last = items(text).filter(|item| item.as_rule() != Rule::EOI).last();
    last.is_some_and(|last| {
        last.as_rule() == Rule::procedure && last.into_inner().all(|part| part.as_rule() != Rule::end)
    })
}

fn items(text: &str) -> impl Iterator<Item = Pair<'_, Rule>> {
    Grammar::parse(Rule::file, text).expect("every balanced text is a file").flat_map(Pair::into_inner)
}

pub fn parse(source: u32, text: &str) -> Result<File, Vec<Diagnostic>> {
    let (file, errors) = parse_leniently(source, text);
    if errors.is_empty() { Ok(file) } else { Err(errors) }
}

/// What could be read in spite of the errors. That is nothing unless the brackets pair up.
pub fn parse_leniently(source: u32, text: &str) -> (File, Vec<Diagnostic>) {
    let file = File { source, ..File::default() };
    if text.len() > FILE_BYTES {
        let message = format!("a program may have at most {} bytes in one file", spelled(FILE_BYTES));
        return (file, vec![Diagnostic::new(Span { source, start: 0, end: 0 }, message)]);
    }
    if let Err(unbalanced) = brackets::check(source, text) {
        return (file, vec![unbalanced.error]);
    }
    let mut reader = Reader { file, errors: Vec::new() };
    items(text).for_each(|item| reader.item(item));
    (reader.file, reader.errors)
}

/// The tokens of each declaration. There are none unless the brackets pair up.
pub fn declarations(source: u32, text: &str) -> Vec<Vec<Token>> {
    if text.len() > FILE_BYTES || brackets::check(source, text).is_err() {
        return Vec::new();
    }
    let mut reader = Reader { file: File { source, ..File::default() }, errors: Vec::new() };
    let compound =
        items(text).filter(|item| !matches!(item.as_rule(), Rule::procedure | Rule::block | Rule::group));
    let parts = compound.map(|item| item.into_inner().map(|part| reader.token(part)).collect::<Vec<_>>());
    parts.filter(|parts| !parts.is_empty()).collect()
}

struct Reader {
    file: File,
    errors: Vec<Diagnostic>,
}

/// The value of a string or a number.
fn constant(token: &Token) -> Value {
    let value = match &token.kind {
        TokenKind::Text(text) => text.as_str().into(),
        _ => token.number().unwrap_or_default().into(),
    };
    // Simulations share it, so none of them should come to pay for it.
    Budget::default().charge(&value);
    value
}

fn unescape(quoted: &str) -> String {
    let mut inside = quoted.chars();
    inside.next();
    inside.next_back();
    let mut inside = inside.nfc().peekable();
    let mut text = String::new();
    while let Some(each) = inside.next() {
        let escaped = inside.next_if(|next| each == '\\' && "\\n\"“”„＂".contains(*next));
        text.push(if escaped == Some('n') { '\n' } else { escaped.unwrap_or(each) });
    }
    text
}

impl Reader {
    fn token(&mut self, pair: Pair<Rule>) -> Token {
        let span = span_of(self.file.source, &pair);
        let kind = match pair.as_rule() {
            Rule::block => TokenKind::Block(self.inside(pair)),
            Rule::group => TokenKind::Group(self.inside(pair)),
            Rule::string => TokenKind::Text(unescape(pair.as_str())),
            Rule::number => {
                let number =
                    normal_name(pair.as_str()).parse().ok().filter(|number: &f64| number.is_finite());
                if number.is_none() {
                    self.errors.push(
                        Diagnostic::new(span, "this number is too large").hint("`maxnum` is about 1.8e308"),
                    );
                }
                TokenKind::Number(number.unwrap_or_default())
            }
            _ => TokenKind::Word(normal_name(pair.as_str())),
        };
        Token { span, kind }
    }

    fn inside(&mut self, brackets: Pair<Rule>) -> Vec<Token> {
        let mut inner = brackets.into_inner();
        inner.next();
        inner.next_back();
        inner.map(|pair| self.token(pair)).collect()
    }

    fn item(&mut self, item: Pair<Rule>) {
        match item.as_rule() {
            Rule::EOI => {}
            Rule::pane if normal_name(item.as_str()).starts_with("turtle") => {
                self.file.last_pane = Pane::Turtle
            }
            Rule::pane => self.file.last_pane = Pane::Observer,
            Rule::block | Rule::group | Rule::string | Rule::number | Rule::word => {
                let token = self.token(item);
                self.file.commands.push(token);
            }
            rule => {
                let span = span_of(self.file.source, &item);
                let parts: Vec<_> = item.into_inner().map(|part| self.token(part)).collect();
                match rule {
                    Rule::procedure => self.procedure(span, parts),
                    Rule::names => self.names(parts),
                    Rule::turns => self.turns(&parts),
                    _ => self.declaration(rule, span, parts),
                }
            }
        }
    }

    fn turns(&mut self, words: &[Token]) {
        let span = words[0].span.to(words[1].span);
        let turns = words[1].word().and_then(|mode| mode.parse().ok()).unwrap_or_default();
        let kind = DefinitionKind::Turns(turns);
        self.file.definitions.push(Definition { name: "turns".into(), name_span: span, span, kind });
    }

    /// The name that a token gives to something new.
    fn new_name(&mut self, token: &Token) -> Option<String> {
        let error = match token.word().map(|word| (word, word.chars().find(|&each| !may_be_in_name(each)))) {
            Some((word, None)) if word != "-" => return Some(word.to_owned()),
            Some((_, Some(','))) => Diagnostic::new(token.span, "a name cannot hold a comma")
                .hint("put only spaces between names"),
            Some((_, Some(':'))) => Diagnostic::new(token.span, "this name cannot hold a colon")
                .hint("only inputs and locals start with a colon"),
            Some((_, Some(odd))) => Diagnostic::new(token.span, format!("a name cannot hold {odd:?}"))
                .hint("names are made of letters, digits and - _ ? ! ."),
            _ => Diagnostic::new(token.span, "a name is needed here"),
        };
        self.errors.push(error);
        None
    }

    fn procedure(&mut self, span: Span, mut parts: Vec<Token>) {
        if parts.pop_if(|last| last.word() == Some("end")).is_none() {
            let opening = parts[0].span.to(parts.get(1).unwrap_or(&parts[0]).span);
            let error = Diagnostic::new(opening, "this procedure has no `end`");
            self.errors.push(error.hint("write `end` after its last command"));
        } else if parts.len() == 1 {
            let error = Diagnostic::new(span, "this procedure has no name");
            self.errors.push(error.hint("write `to NAME … end`"));
        }
        if parts.len() == 1 {
            return;
        }
        let mut inputs = parts.split_off(2);
        let count =
            inputs.iter().take_while(|token| token.word().is_some_and(|word| word.starts_with(':'))).count();
        let body = inputs.split_off(count);
        if let Some(name) = self.new_name(&parts[1]) {
            let kind = DefinitionKind::Procedure { inputs, body, pane: self.file.last_pane };
            self.file.definitions.push(Definition { name, name_span: parts[1].span, span, kind });
        }
    }

    fn names(&mut self, parts: Vec<Token>) {
        let family = match parts[0].word().unwrap_or_default() {
            "globals" => Family::Globals,
            "turtles-own" => Family::TurtlesOwn,
            "patches-own" => Family::PatchesOwn,
            "breeds" => Family::Breeds,
            "links" => Family::Links { is_directed: false },
            "directed-links" => Family::Links { is_directed: true },
            "links-own" => Family::LinksOwn,
            other => Family::BreedOwn(other.strip_suffix("-own").unwrap_or(other).to_owned(), parts[0].span),
        };
        for token in parts[1].block().unwrap_or_default() {
            if let Some(name) = self.new_name(token) {
                let kind = DefinitionKind::Listed(family.clone());
                self.file.definitions.push(Definition {
                    name,
                    name_span: token.span,
                    span: token.span,
                    kind,
                });
            }
        }
    }

    /// The grammar has made sure of the parts and their order.
    fn declaration(&mut self, rule: Rule, span: Span, parts: Vec<Token>) {
        let number = |place: usize| parts[place].number().unwrap_or_default();
        let has = |word: &str| parts[2..].iter().any(|part| part.word() == Some(word));
        let last = parts[parts.len() - 1].clone();
        let air = parts.get(3).and_then(Token::number);
        let kind = match rule {
            Rule::world if parts[1].block().is_some() => {
                DefinitionKind::WorldRanges([parts[1].clone(), parts[2].clone()], air)
            }
            Rule::world => {
                let edges = match last.word() {
                    Some("walls") => [Edges::Walls; 2],
                    Some("open") => [Edges::Open; 2],
                    Some("wrap-x") => [Edges::Wrap, Edges::Walls],
                    Some("wrap-y") => [Edges::Walls, Edges::Wrap],
                    _ => [Edges::Wrap; 2],
                };
                DefinitionKind::World { width: number(1), height: number(2), edges, air }
            }
            Rule::slider => DefinitionKind::Slider { first: number(2), range: last },
            Rule::switch => DefinitionKind::Switch { first: has("true") },
            Rule::button => {
                DefinitionKind::Button { forever: has("forever"), turtles: has("turtles"), block: last }
            }
            Rule::chooser => DefinitionKind::Chooser { first: parts[2].clone(), choices: last },
            Rule::histogram => DefinitionKind::Histogram { bars: parts[2].clone(), block: last },
            Rule::data if let TokenKind::Text(file) = &parts[2].kind => {
                DefinitionKind::Data { file: file.clone(), gray: parts.len() > 3 }
            }
            Rule::key => DefinitionKind::Key(last),
            Rule::input => DefinitionKind::Input(constant(&last)),
            Rule::monitor => DefinitionKind::Monitor(parts[2].clone(), parts.get(4).map(constant)),
            Rule::always => DefinitionKind::Always(last),
            Rule::chart => DefinitionKind::Chart(last),
            _ => DefinitionKind::Shape { is_upright: has("upright"), parts: last },
        };
        let (name, name_span) = match &parts[1].kind {
            TokenKind::Text(label) => (Some(label.clone()), parts[1].span),
            TokenKind::Number(_) | TokenKind::Block(_) => (Some("world".to_owned()), span),
            _ => (self.new_name(&parts[1]), parts[1].span),
        };
        self.file.definitions.extend(name.map(|name| Definition { name, name_span, span, kind }));
    }
}
