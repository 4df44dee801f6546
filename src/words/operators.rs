//! The words that stand between their inputs, with `not` and the truth values.

use super::code::{Precedence, binary, compare, on_vectors, quick, unary};
use super::{
    Code, Form, OnVectors, Parameter, Reporter, Reports, Tag, Word, amount, any, number, truth, word,
};
use crate::diagnostic::Message;
use crate::maths::{self, EXACT};
use crate::value::{Column, Numbers, SmallVector, Value};

const NUMBERS: &[Parameter] = &[number("a"), number("b")];
const AMOUNTS: &[Parameter] = &[amount("a"), amount("b")];
const VALUES: &[Parameter] = &[any("a"), any("b")];
const TRUTHS: &[Parameter] = &[truth("a"), truth("b")];

const fn infix(
    names: &'static [&'static str],
    precedence: Precedence,
    inputs: &'static [Parameter],
    code: Code,
) -> Word {
    Word { infix: Some(precedence), ..word(names, inputs, code) }
}

/// An operator that also works on vectors, item by item.
const fn arithmetic(names: &'static [&'static str], precedence: Precedence, code: (Code, OnVectors)) -> Word {
    infix(names, precedence, AMOUNTS, code.0).on_vectors(code.1).gives(Reports::Arithmetic)
}

macro_rules! item_by_item {
    ($code:ident) => {
        (binary!(|a, b| $code(a, b)), on_vectors!(|a: SmallVector, b| a.zip(b, $code)))
    };
}

/// A `-` where a value is due.
pub static NEGATE: Word = word(&["-"], &[amount("a")], unary!(|a| -a))
    .tag(Tag::Negate)
    .on_vectors(on_vectors!(|a: SmallVector, _| a.map(|item| -item)))
    .gives(Reports::Arithmetic);

// The commonest have names, so that the single walker's nodes can have them inlined.
macro_rules! named {
    ($($name:ident: $operator:tt -> $result:ty),*) => {$(
        #[inline(always)]
        pub fn $name(a: f64, b: f64) -> $result {
            a $operator b
        }
    )*};
}
named!(add: + -> f64, subtract: - -> f64, multiply: * -> f64, divide: / -> f64);
named!(equal: == -> bool, less: < -> bool, at_most: <= -> bool);

fn by_zero(_: &str, inputs: &[Value]) -> Option<Message> {
    (inputs[1] == Value::ZERO).then(|| {
        Message::new("this divides by zero")
            .hint("use `if` to check that the number after the operator is not 0")
    })
}

fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 { base * base } else { libm::pow(base, exponent) }
}

fn remainders(len: usize, values: Numbers, divisors: Numbers) -> Vec<f64> {
    match (values, divisors) {
        (Numbers::Each(values), Numbers::Same(divisor))
            if maths::is_small_whole(divisor)
                && values.iter().fold(true, |all, value| all & (value.abs() < EXACT)) =>
        {
            maths::map(values, move |value| maths::modulo_by_whole(value, divisor))
        }
        _ => maths::zip(len, values, divisors, maths::modulo),
    }
}

fn negations(_: usize, inputs: &[Column]) -> Option<Column> {
    let Column::Bools(truths) = &inputs[0] else { return None };
    Some(Column::Bools(maths::map(truths, |truth| !truth)))
}

pub const WORDS: &[Word] = &[
    arithmetic(&["+"], Precedence::Sum, item_by_item!(add))
        .tag(Tag::Add)
        .help("Adds numbers, or vectors item by item. Like every operator, it needs a space on both sides.")
        .example("print 1 + 2", "3"),
    arithmetic(&["-"], Precedence::Sum, item_by_item!(subtract))
        .tag(Tag::Subtract)
        .help("Subtracts numbers or vectors. With nothing on its left, it changes the sign of what follows. With no space after it, as in `-3`, it is part of the number.")
        .example("print 5 - 2\nprint - pi", "3\n-3.141592653589793"),
    arithmetic(&["*"], Precedence::Product, item_by_item!(multiply))
        .tag(Tag::Multiply)
        .help("Multiplies numbers. A vector times a number has each item multiplied.")
        .example("print 1 + 2 * 3", "7"),
    arithmetic(&["/"], Precedence::Product, item_by_item!(divide))
        .tag(Tag::Divide)
        .domain(by_zero)
        .help("Divides a number, or each item of a vector. Dividing by 0 is an error.")
        .example("print 7 / 2", "3.5"),
    infix(
        &["mod"],
        Precedence::Product,
        NUMBERS,
        Code::Reporter(Reporter::Binary { one: maths::modulo, many: remainders }),
    )
    .domain(by_zero)
    .help("The remainder of a divided by b, with the sign of b.")
    .example("print -8 mod 3", "1"),
    infix(&["div"], Precedence::Product, NUMBERS, binary!(|a, b| (a / b).floor()))
        .domain(by_zero)
        .help("Divides and rounds down.")
        .example("print -7 div 2", "-4"),
    infix(&["^"], Precedence::Power, NUMBERS, binary!(|a, b| power(a, b)))
        .tag(Tag::Power)
        .domain(|_, inputs| {
            Some(Message::new(format!("{} to the power {} is not a finite number", inputs[0], inputs[1])))
        })
        .help("Raises a to the power b. Powers are calculated before other operators, and from right to left.")
        .example("print 2 ^ 3 ^ 2", "512"),
    infix(&["="], Precedence::Comparison, VALUES, compare!(|a, b| equal(a, b), Some(true)))
        .tag(Tag::Equal)
        .help(
            "Whether two values are the same. Lists are compared item by item, and strings letter by letter.",
        )
        .example("print [1 2] = list 1 2", "true"),
    infix(&["!=", "not="], Precedence::Comparison, VALUES, compare!(|a, b| !equal(a, b), Some(false)))
        .tag(Tag::Unequal)
        .help("Whether two values differ.")
        .example("print 1 != 2", "true"),
    infix(&["<"], Precedence::Comparison, NUMBERS, compare!(|a, b| less(a, b), None))
        .tag(Tag::Less)
        .help("Whether a is less than b.")
        .example("print 1 < 1", "false"),
    infix(&[">"], Precedence::Comparison, NUMBERS, compare!(|a, b| less(b, a), None))
        .tag(Tag::Greater)
        .help("Whether a is greater than b.")
        .example("print 2 > 1", "true"),
    infix(&["<="], Precedence::Comparison, NUMBERS, compare!(|a, b| at_most(a, b), None))
        .tag(Tag::LessOrEqual)
        .help("Whether a is at most b.")
        .example("print 1 <= 1", "true"),
    infix(&[">="], Precedence::Comparison, NUMBERS, compare!(|a, b| at_most(b, a), None))
        .tag(Tag::GreaterOrEqual)
        .help("Whether a is at least b.")
        .example("print 1 >= 2", "false"),
    word(&["not"], &[truth("test")], quick(|inputs| Ok((inputs[0] == Value::Bool(false)).into()), negations))
        .tag(Tag::Not)
        .gives(Reports::Truth)
        .help("Turns true into false, and false into true. `not a = b` means `not (a = b)`, but `not a and b` means `(not a) and b`.")
        .example("print not 1 = 2", "true"),
    infix(&["and"], Precedence::And, TRUTHS, Code::Form(Form::And))
        .help("Whether both are true. If a is false, b is skipped.")
        .example("print 1 > 2 and 1 / 0 = 1", "false"),
    infix(&["or"], Precedence::Or, TRUTHS, Code::Form(Form::Or))
        .help("Whether either is true. If a is true, b is skipped.")
        .example("print 1 > 2 or 2 > 1", "true"),
    infix(
        &["xor"],
        Precedence::Or,
        TRUTHS,
        quick(
            |inputs| Ok((inputs[0] != inputs[1]).into()),
            |_, inputs| {
                let [Column::Bools(a), Column::Bools(b)] = inputs else { return None };
                Some(Column::Bools(a.iter().zip(b).map(|(a, b)| a != b).collect()))
            },
        ),
    )
    .gives(Reports::Truth)
    .help("Whether exactly one of the two is true.")
    .example("print true xor true", "false"),
    word(&["true"], &[], Code::Truth(true))
        .help("The answer of a test that passes.")
        .example("print (1 < 2) = true", "true"),
    word(&["false"], &[], Code::Truth(false))
        .help("The answer of a test that fails.")
        .example("print not false", "true"),
];
