//! Applying a reporter to one agent's inputs. This is what the word means; every other way is held equal to it.

use super::table::find;
use super::{Caller, Parameter, Reporter, Type, Word, n, vectors};
use crate::diagnostic::Message;
use crate::value::{SmallVector, Value};
use crate::world::Kind;

/// Why a word has no result.
pub struct Refusal {
    /// The input to blame, if it is one and not the word.
    pub input: Option<usize>,
    pub message: Message,
}

impl Word {
    /// Checks inputs against the table.
    #[inline]
    pub fn check(&self, inputs: &[Value]) -> Result<(), Refusal> {
        let Some(index) = self.inputs.iter().zip(inputs).position(|(input, value)| !input.kind.admits(value))
        else {
            return Ok(());
        };
        Err(Refusal { input: Some(index), message: self.inputs[index].refusal(self.name(), &inputs[index]) })
    }

    /// `reporter` is the word's code.
    #[inline]
    pub fn apply(&self, reporter: &Reporter, caller: &Caller, inputs: &[Value]) -> Result<Value, Refusal> {
        self.check(inputs)?;
        let Caller { world, agent, stream, .. } = *caller;
        let numbers = || [0, 1].map(|index| inputs.get(index).map_or(0.0, n));
        let is_on_lists =
            || self.on_vectors.is_some() && inputs.iter().any(|input| input.as_number().is_none());
        let result = match reporter {
            Reporter::Unary { one, .. } if is_on_lists() => self.on_lists(inputs, |a, _| one(a)),
            Reporter::Binary { one, .. } if is_on_lists() => self.on_lists(inputs, one),
            Reporter::Unary { one, .. } => Ok(one(n(&inputs[0])).into()),
            Reporter::Binary { one, .. } => Ok(one(n(&inputs[0]), n(&inputs[1])).into()),
            Reporter::Compare { when_equal: Some(result), .. } => {
                Ok(((inputs[0] == inputs[1]) == *result).into())
            }
            Reporter::Compare { one, .. } => Ok(one(n(&inputs[0]), n(&inputs[1])).into()),
            Reporter::Random { one, .. } => Ok(one(stream, n(&inputs[0])).into()),
            Reporter::Measure { one, .. } => {
                Ok(one(world, agent, [0, 1, 2].map(|index| inputs.get(index).map_or(0.0, n))).into())
            }
            Reporter::Vector { one, .. } => Ok(one(world, agent).to_value()),
            Reporter::Patch(one) => Ok(world.name(Kind::Patch, one(world, agent, numbers()))),
            Reporter::Pure { one, .. } => self.on_small_vectors(inputs).map_or_else(|| one(inputs), Ok),
            Reporter::Global(one) | Reporter::Personal(one) => one(caller, inputs),
        };
        match result {
            Ok(Value::Number(number)) if !number.is_finite() => Err(self.not_finite(inputs)),
            result => result,
        }
        .map_err(|message| Refusal { input: None, message })
    }

    #[inline]
    fn on_small_vectors(&self, inputs: &[Value]) -> Option<Value> {
        let result =
            (self.on_vectors?.one)(SmallVector::of(inputs.first()?)?, SmallVector::of(inputs.last()?)?);
        result.valid().map(SmallVector::to_value)
    }

    /// An operator's result where an input is a list.
    #[inline(never)]
    fn on_lists(&self, inputs: &[Value], code: impl Fn(f64, f64) -> f64) -> Result<Value, Message> {
        let explain = |a: f64, b: f64| self.not_finite(&[a.into(), b.into()]);
        let sides = [&inputs[0], &inputs[inputs.len() - 1]];
        self.on_small_vectors(inputs)
            .map_or_else(|| vectors::item_by_item(self.name(), sides, code, explain), Ok)
    }

    #[cold]
    fn not_finite(&self, inputs: &[Value]) -> Message {
        let name = self.name();
        self.domain.and_then(|explain| explain(name, inputs)).unwrap_or_else(|| vectors::too_large(name))
    }
}

impl Parameter {
    /// The message with giving a word a value that this input does not admit.
    #[cold]
    pub fn refusal(self, word: &str, value: &Value) -> Message {
        let wanted = match self.kind {
            Type::Truth => "true or false",
            Type::List => "a list",
            Type::Amount if matches!(value, Value::List(_)) => "a number or a vector",
            Type::Vector | Type::Way => "a vector",
            Type::Sequence => "a list or a string",
            Type::Patch => "a patch",
            Type::Target => "a who number or a patch",
            Type::LinkKind => "a kind of link",
            Type::Link => "a link, `[end1 end2]`,",
            _ => "a number",
        };
        let message = Message::new(format!("`{word}` needs {wanted} here, not {}", value.described()));
        let takes_who = find(word).is_some_and(|word| word.inputs.iter().any(|input| input.takes_turtle()));
        match (self.kind, value) {
            (Type::Patch | Type::Target, _) => {
                message.hint("a patch is the list `[x y]` of two numbers, such as `patch x y` and `patch-here` report")
            }
            (Type::Truth, Value::Number(0.0)) => {
                message.hint("a variable starts as `false` only if the program sets it to nothing but true and false; set this one first")
            }
            (Type::Truth, Value::Number(_)) => {
                message.hint("compare the number with something, as in `energy > 0`")
            }
            (Type::List | Type::Sequence, Value::Number(0.0)) => {
                message.hint("a list variable starts at 0, so set this one to `[]` first")
            }
            (Type::Number | Type::Amount, Value::Text(text)) if find(text).is_some() => message.hint(
                "words inside `[ … ]` are only strings; `(list red blue)` makes a list of their values",
            ),
            (Type::Number, Value::List(_)) if find(word).is_some_and(|word| word.infix.is_some()) => {
                message.hint("only `+`, `-`, `*` and `/` take vectors; take its `norm`, or one item with `first`, or use `map`")
            }
            (Type::Amount | Type::Vector | Type::Way, Value::List(_)) => {
                message.hint("a vector holds only numbers, and words inside `[ … ]` are only strings; `(list dx dy)` makes a list of their values")
            }
            (Type::Vector | Type::Way, _) => message.hint("a vector is a list of numbers, such as `[3 4]`, `list dx dy` or `direction`"),
            (Type::Truth, Value::List(_)) => message.hint("this test takes no brackets: `if xcor < 3 [ … ]`"),
            (Type::Number, Value::List(_)) if find(&format!("{word}-of-list")).is_some() => {
                message.hint(format!("for a list, write `{word}-of-list`"))
            }
            (Type::Number, Value::List(list)) if list.len() == 2 && takes_who => message.hint(
                "a patch is asked with `ask-patch`, and `one-of-turtles-on` finds a turtle there; of `[who value]`, take the `first`",
            ),
            (Type::Number, Value::List(list)) if list.len() == 2 => {
                message.hint("take one of the two with `first` or `last`")
            }
            _ => message,
        }
    }
}
