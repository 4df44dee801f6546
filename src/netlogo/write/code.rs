//! Starling text in the making. An expression knows how tightly it binds, so that it gets just the parentheses that
//! it needs.
//!
//! Until [`super::finish`] has run, the text holds marks: round each of the author's names, and before
//! each piece of code to say where in the NetLogo model it comes from.

use super::types::*;
use crate::diagnostic::Span;
use crate::value::Value;

pub const NAME_START: char = '\u{1}';
pub const NAME_END: char = '\u{2}';
pub const ORIGIN_START: char = '\u{3}';
pub const ORIGIN_END: char = '\u{4}';

/// Begins a line that belongs at the end of the one before.
pub const BESIDE: char = '\u{6}';

/// Begins a comment that goes on from the one at the end of the line before.
pub const BELOW: char = '\u{7}';

/// A block of commands that is at most so long may stand on one line.
const SHORT_BLOCK: usize = 70;

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Power,
    /// A word with its inputs.
    Call,
    Atom,
}

#[derive(Clone)]
pub struct Code {
    pub text: String,
    pub binding: Binding,
    /// Whether it ends in a word's input, which would take in any arithmetic that follows.
    pub is_open: bool,
    /// Its value, if it is a number that is written out.
    pub number: Option<f64>,
    pub value_type: Type,
}

pub fn authors(name: &str) -> String {
    format!("{NAME_START}{name}{NAME_END}")
}

pub fn from(span: Span, text: &str) -> String {
    format!("{ORIGIN_START}{},{},{}{ORIGIN_END}{text}", span.source, span.start, span.end)
}

/// The text without its marks of origin.
pub fn visible(text: &str) -> String {
    text.split(ORIGIN_START)
        .map(|part| part.split_once(ORIGIN_END).map_or(part, |(_, after)| after))
        .collect()
}

/// Whether some code holds a word.
pub fn mentions(text: &str, word: &str) -> bool {
    visible(text).split([' ', '\n', '[', ']', '(', ')']).any(|part| part == word)
}

/// A user's text with nothing in it that could be taken for a mark, or move a terminal's cursor.
pub fn printable(text: &str) -> String {
    text.replace(
        |letter: char| (letter.is_control() && letter != '\t') || matches!(letter, '\u{2028}' | '\u{2029}'),
        " ",
    )
}

pub fn quoted(text: &str) -> String {
    let lines: Vec<_> =
        text.split('\n').map(|line| printable(line).replace('\\', "\\\\").replace('"', "\\\"")).collect();
    format!("\"{}\"", lines.join("\\n"))
}

pub fn spelled(number: f64) -> String {
    Value::from(number).to_string()
}

/// Some commands in brackets.
pub fn block(commands: &str) -> String {
    let shown = visible(commands);
    if shown.len() <= SHORT_BLOCK && !shown.contains(['\n', ';']) {
        format!("[{commands}]")
    } else {
        format!("[\n{commands}\n]")
    }
}

/// Some commands, of which those that are empty leave no line.
pub fn lines<T: AsRef<str>>(commands: impl IntoIterator<Item = T>) -> String {
    let commands: Vec<T> = commands.into_iter().collect();
    commands.iter().map(AsRef::as_ref).filter(|command| !command.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A command with its inputs.
pub fn command(word: &str, inputs: &[Code]) -> String {
    match inputs {
        [only] => format!("{word} {}", only.text),
        _ => Code::call(word, inputs, 0).text,
    }
}

impl Code {
    pub fn atom(text: impl Into<String>, value_type: impl Into<Type>) -> Code {
        Code {
            text: text.into(),
            binding: Binding::Atom,
            is_open: false,
            number: None,
            value_type: value_type.into(),
        }
    }

    pub fn number(number: f64) -> Code {
        Code { number: Some(number), ..Code::atom(spelled(number), Type::number(number)) }
    }

    pub fn string(text: &str) -> Code {
        Code::atom(quoted(text), Type::text(text))
    }

    /// Stands for a value whose translation is not known, or not yet.
    pub fn unknown() -> Code {
        Code::atom("0", 0)
    }

    /// A word with its inputs, in a text that has them all.
    pub fn phrase(text: impl Into<String>, value_type: impl Into<Type>) -> Code {
        let code = Code::atom(text, value_type);
        let is_atom = !code.text.contains(' ') || (code.text.starts_with('(') && code.text.ends_with(')'));
        if is_atom { code } else { Code { binding: Binding::Call, is_open: true, ..code } }
    }

    pub fn call(word: &str, inputs: &[Code], value_type: impl Into<Type>) -> Code {
        match inputs {
            [only] if only.binding == Binding::Call => {
                Code::phrase(format!("{word} {}", only.text), value_type)
            }
            _ => Code::phrase(
                inputs.iter().fold(word.to_owned(), |text, input| text + " " + &input.closed()),
                value_type,
            ),
        }
    }

    /// A word that takes any number of inputs inside parentheses.
    pub fn variadic(word: &str, inputs: &[Code], value_type: impl Into<Type>) -> Code {
        Code::atom(
            inputs.iter().fold(format!("({word}"), |text, input| text + " " + &input.closed()) + ")",
            value_type,
        )
    }

    pub fn list(items: &[Code]) -> Code {
        let value_type = Type::record(items.iter().map(|item| item.value_type.clone()).collect());
        if items.is_empty() {
            Code::atom("[]", value_type)
        } else {
            Code::variadic("list", items, value_type)
        }
    }

    /// The same with one more input, which is a block.
    pub fn with_block(self, block: &str, value_type: impl Into<Type>) -> Code {
        Code { binding: Binding::Call, ..Code::atom(format!("{} [{block}]", self.text), value_type) }
    }

    /// `map` or one of its like.
    pub fn each(word: &str, local: &str, list: &Code, value: &Code, value_type: impl Into<Type>) -> Code {
        Code::atom(format!("{word} [{local} {}]", list.text), 0).with_block(&value.text, value_type)
    }

    pub fn choice(test: &Code, yes: &Code, no: &Code) -> Code {
        let value_type = yes.value_type.clone().or(&no.value_type);
        Code::atom(format!("ifelse-report {} [{}]", test.text, yes.text), 0).with_block(&no.text, value_type)
    }

    /// The text as one input, whatever follows it.
    pub fn closed(&self) -> String {
        if self.binding == Binding::Atom { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn typed(self, value_type: impl Into<Type>) -> Code {
        Code { value_type: value_type.into(), ..self }
    }

    pub fn infix(&self, operator: &str, right: &Code) -> Code {
        let binding = match operator {
            "or" | "xor" => Binding::Or,
            "and" => Binding::And,
            "+" | "-" => Binding::Sum,
            "*" | "/" | "mod" => Binding::Product,
            "^" => Binding::Power,
            _ => Binding::Comparison,
        };
        // Parentheses round an `and` inside an `or` are for the reader.
        let is_loose =
            |side: &Code| side.binding < binding || (side.binding == Binding::And && binding == Binding::Or);
        let is_negative = self.number.is_some_and(f64::is_sign_negative);
        let left = match binding {
            Binding::Power if is_negative => format!("({})", self.text),
            Binding::Power | Binding::Comparison if self.binding == binding => self.closed(),
            _ if is_loose(self) || (self.is_open && binding >= Binding::Sum) => self.closed(),
            _ => self.text.clone(),
        };
        let closes_right = is_loose(right) || right.binding == binding;
        let is_whole = |side: &Code| !side.value_type.may_be(FRACTION);
        let kinds = match operator {
            _ if binding < Binding::Sum => TRUTH,
            "+" | "-" | "*" | "mod" if is_whole(self) && is_whole(right) => WHOLE,
            _ => FRACTION,
        };
        let text =
            format!("{left} {operator} {}", if closes_right { right.closed() } else { right.text.clone() });
        Code { binding, is_open: right.is_open && !closes_right, ..Code::atom(text, kinds) }
    }

    pub fn plus(&self, more: f64) -> Code {
        match self.number {
            Some(number) => Code::number(number + more),
            None => self.infix(if more < 0.0 { "-" } else { "+" }, &Code::number(more.abs())),
        }
    }

    pub fn not(&self) -> Code {
        if self.binding == Binding::Not
            && let Some(test) = self.text.strip_prefix("not ")
        {
            return Code::phrase(test, TRUTH);
        }
        let test = if self.binding >= Binding::Call { self.text.clone() } else { self.closed() };
        Code { binding: Binding::Not, ..Code::atom(format!("not {test}"), TRUTH) }
    }

    /// Some tests joined by `and` or by `or`.
    pub fn joined(operator: &str, tests: impl IntoIterator<Item = Code>) -> Option<Code> {
        tests.into_iter().reduce(|all, test| all.infix(operator, &test))
    }
}
