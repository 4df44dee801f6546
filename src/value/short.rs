//! A value that fits in a register.

use super::Value;

/// A number, a truth value, or a sign that the real answer is elsewhere.
///
/// A [`Value`] is returned through memory, which made single agents four times slower. Logo's numbers are
/// all finite, so the rest can hide among the bit patterns of NaN.
#[derive(Clone, Copy)]
pub struct Short(f64);

const NOT_A_NUMBER: u64 = 0x7ff8_0000_0000_0010;

impl Short {
    /// A string or a list.
    pub const LONG: Short = Short(f64::from_bits(NOT_A_NUMBER + 2));
    pub const FAILED: Short = Short(f64::from_bits(NOT_A_NUMBER + 3));

    #[inline(always)]
    pub fn number(self) -> Option<f64> {
        (!self.0.is_nan()).then_some(self.0)
    }

    #[inline(always)]
    pub fn truth(self) -> Option<bool> {
        let place = self.0.to_bits().wrapping_sub(NOT_A_NUMBER);
        (place < 2).then_some(place == 1)
    }

    #[inline(always)]
    pub fn value(self) -> Option<Value> {
        self.number().map(Value::Number).or_else(|| self.truth().map(Value::Bool))
    }

    #[inline(always)]
    pub fn is_long(self) -> bool {
        self.0.to_bits() == Short::LONG.0.to_bits()
    }
}

impl From<f64> for Short {
    #[inline(always)]
    fn from(number: f64) -> Short {
        Short(number)
    }
}

impl From<bool> for Short {
    #[inline(always)]
    fn from(truth: bool) -> Short {
        Short(f64::from_bits(NOT_A_NUMBER + u64::from(truth)))
    }
}

impl From<&Value> for Short {
    #[inline(always)]
    fn from(value: &Value) -> Short {
        match *value {
            Value::Number(number) => number.into(),
            Value::Bool(truth) => truth.into(),
            _ => Short::LONG,
        }
    }
}
