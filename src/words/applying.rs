//! Applying a reporter to one agent's inputs. This is what the word means; every other way is held equal to it.

use super::{Caller, Reporter, Word, n};
use crate::diagnostic::Message;
use crate::value::Value;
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
        let result = match reporter {
            Reporter::Unary { one, .. } => Ok(one(n(&inputs[0])).into()),
            Reporter::Binary { one, .. } => Ok(one(n(&inputs[0]), n(&inputs[1])).into()),
            Reporter::Compare { when_equal: Some(result), .. } => {
                Ok(((inputs[0] == inputs[1]) == *result).into())
            }
            Reporter::Compare { one, .. } => Ok(one(n(&inputs[0]), n(&inputs[1])).into()),
            Reporter::Random { one, .. } => Ok(one(stream, n(&inputs[0])).into()),
            Reporter::Measure { one, .. } => Ok(one(world, agent, numbers()).into()),
            Reporter::Patch(one) => Ok(world.name(Kind::Patch, one(world, agent, numbers()))),
            Reporter::Pure { one, .. } => one(inputs),
            Reporter::Global(one) | Reporter::Personal(one) => one(caller, inputs),
        };
        match result {
            Ok(Value::Number(number)) if !number.is_finite() => Err(self.not_finite(inputs)),
            result => result,
        }
        .map_err(|message| Refusal { input: None, message })
    }

    #[cold]
    fn not_finite(&self, inputs: &[Value]) -> Message {
        let name = self.name();
        self.domain
            .and_then(|explain| explain(name, inputs))
            .unwrap_or_else(|| Message::new(format!("the result of `{name}` is too large to be a number")))
    }
}
