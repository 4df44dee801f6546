//! Applying a reporter to one agent's inputs. This is what the word means; every other way is held equal to it.

use super::{Caller, Reporter, Word, n, vectors};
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
