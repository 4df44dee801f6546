//! Values, and columns of them.

mod budget;
mod column;
mod derived;
mod ids;
mod list;
pub(crate) mod summaries;
mod text;
pub(crate) mod vector;

pub(crate) use budget::Budget;
pub(crate) use column::{Column, NumberColumn, Numbers};
pub(crate) use ids::{Ids, Selection, indices_of_ones};
pub use list::List;
pub(crate) use list::{Dictionary, End};
pub use text::Text;
pub(crate) use vector::{SmallVector, Vectors};

use std::fmt::{self, Write};

/// Anything that a Logo expression can report. It displays as `print` writes it.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A finite number. Turtles, colours, breeds and shapes are numbers too.
    Number(f64),
    /// `true` or `false`.
    Bool(bool),
    /// A string.
    Text(Text),
    /// A list.
    List(List),
}

// A value shares its tag with the list's, so that it moves as two words.
const _: () = assert!(size_of::<Value>() == 16);

/// The who number of no turtle.
pub(crate) const NOBODY: f64 = -1.0;

impl Value {
    pub(crate) const ZERO: Value = Value::Number(0.0);

    /// The number, if this is one.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        if let Value::Number(number) = self { Some(*number) } else { None }
    }

    /// The truth value, if this is one.
    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(truth) = self { Some(*truth) } else { None }
    }

    /// The two numbers, if this is a list of just those.
    #[inline]
    pub(crate) fn as_pair(&self) -> Option<[f64; 2]> {
        if let Value::List(list) = self { list.as_pair() } else { None }
    }

    /// The value as it would be written in a program.
    pub(crate) fn literal(&self) -> String {
        match self {
            Value::Text(text) => {
                format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
            }
            Value::List(list) => {
                format!("[{}]", list.iter().map(Value::literal).collect::<Vec<_>>().join(" "))
            }
            other => other.to_string(),
        }
    }

    /// The value and its kind, short enough for a message.
    pub(crate) fn described(&self) -> String {
        match self {
            Value::Number(_) => format!("the number {self}"),
            Value::Bool(_) => self.to_string(),
            Value::Text(_) => format!("the string \"{}\"", self.shortened(40)),
            Value::List(_) => format!("the list {}", self.shortened(40)),
        }
    }

    /// As printed, but cut off after about `most` bytes, without ever making the whole.
    pub(crate) fn shortened(&self, most: usize) -> String {
        struct Bounded(String, usize);
        impl Write for Bounded {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                let fits = text.floor_char_boundary(self.1 - self.0.len());
                self.0.push_str(&text[..fits]);
                if fits < text.len() { Err(fmt::Error) } else { Ok(()) }
            }
        }
        let mut out = Bounded(String::new(), most);
        if write!(out, "{self}").is_err() {
            out.0.push('…');
        }
        out.0
    }
}

/// Numbers come before truth values, then strings, then lists, which compare item by item.
#[inline]
pub(crate) fn order(a: &Value, b: &Value) -> std::cmp::Ordering {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
        _ => order_of_others(a, b),
    }
}

fn order_of_others(a: &Value, b: &Value) -> std::cmp::Ordering {
    let rank = |value: &Value| match value {
        Value::Number(_) => 0,
        Value::Bool(truth) => 1 + u8::from(*truth),
        Value::Text(_) => 3,
        Value::List(_) => 4,
    };
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => str::cmp(a, b),
        (Value::List(a), Value::List(b)) => a
            .iter()
            .zip(b.iter())
            .map(|(a, b)| order(a, b))
            .find(|order| order.is_ne())
            .unwrap_or(a.len().cmp(&b.len())),
        _ => rank(a).cmp(&rank(b)),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Number(number) if *number == 0.0 => out.write_str("0"),
            Value::Number(number) if (1e-7..1e21).contains(&number.abs()) => write!(out, "{number}"),
            Value::Number(number) => write!(out, "{number:e}"),
            Value::Bool(truth) => write!(out, "{truth}"),
            Value::Text(text) => out.write_str(text),
            Value::List(list) => {
                out.write_str("[")?;
                for (place, item) in list.iter().enumerate() {
                    write!(out, "{}{item}", if place == 0 { "" } else { " " })?;
                }
                out.write_str("]")
            }
        }
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(number: f64) -> Value {
        Value::Number(number)
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Value {
        Value::Bool(truth)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(Text::unchecked(text.to_owned()))
    }
}
