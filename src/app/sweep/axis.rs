//! What one `--vary` names: a slider, a switch, a chooser or the order of turns, and its values.

use std::collections::HashSet;
use std::fmt;
use std::mem::discriminant;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::limits::CHOICES;
use crate::simulation::typed_setting;
use crate::syntax::{normal_name, setting_value};
use crate::{Error, Simulation, Turns, Value, data};

/// The name under which the order of turns is varied.
pub(crate) const TURNS: &str = "turns";

/// A value of a slider, a switch or a chooser, or an order of turns.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Level {
    Number(f64),
    Switch(bool),
    Turns(#[serde(serialize_with = "write_turns", deserialize_with = "read_turns")] Turns),
    /// A choice that is a string, or one of a list that is not all numbers or all truth values.
    Choice {
        choice: String,
        /// As a program would write it, if `choice` alone would be read as something else.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        literal: Option<String>,
        /// Its place in that list.
        #[serde(skip)]
        rank: usize,
    },
}

fn write_turns<S: serde::Serializer>(turns: &Turns, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(turns)
}

fn read_turns<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Turns, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
}

impl Level {
    pub fn of(value: &Value) -> Level {
        match value {
            // Adding zero turns -0 into 0.
            Value::Number(number) => Level::Number(number + 0.0),
            Value::Bool(on) => Level::Switch(*on),
            other => {
                let choice = other.to_string();
                let is_plain = setting_value(&choice) == *other
                    && !choice.is_empty()
                    && !choice.contains([',', ':', '"']);
                Level::Choice { choice, literal: (!is_plain).then(|| other.literal()), rank: 0 }
            }
        }
    }

    /// What a control of a program holds once it has been given a value.
    pub fn admitted(trial: &mut Simulation, name: &str, value: Value) -> Result<Level, Error> {
        trial.set(name, value)?;
        Ok(Level::of(&trial.setting(name).expect("the control has just been set")))
    }

    /// The value for a slider, a switch or a chooser.
    pub fn value(&self) -> Option<Value> {
        match self {
            Level::Number(number) => Some((*number).into()),
            Level::Switch(on) => Some((*on).into()),
            Level::Turns(_) => None,
            Level::Choice { choice, literal, .. } => {
                let exact = literal.as_deref().and_then(data::literal);
                Some(exact.map_or_else(|| setting_value(choice), |(value, _)| value))
            }
        }
    }

    pub fn turns(&self) -> Option<Turns> {
        if let Level::Turns(turns) = self { Some(*turns) } else { None }
    }

    pub fn is_choice(&self) -> bool {
        matches!(self, Level::Choice { .. })
    }
}

/// Two that a table shows alike are the same. Older sweeps stored the choice "7" as a number.
impl PartialEq for Level {
    fn eq(&self, other: &Level) -> bool {
        self.turns() == other.turns() && self.to_string() == other.to_string()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Level::Choice { choice, .. } => choice.fmt(f),
            Level::Number(number) => Value::from(*number).fmt(f),
            Level::Switch(on) => on.fmt(f),
            Level::Turns(turns) => turns.fmt(f),
        }
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> Result<Level, String> {
        if text.trim().is_empty() {
            return Err("a value is missing".to_owned());
        }
        Ok(Level::of(&typed_setting(text)))
    }
}

/// A varied name and its values, in order.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Axis {
    pub name: String,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    List(Vec<Level>),
    /// Whole multiples of a power of ten, so that no rounding builds up along the range.
    Range {
        from: i64,
        step: i64,
        count: u64,
        exponent: i32,
    },
}

impl Axis {
    pub fn count(&self) -> u64 {
        match &self.values {
            Values::List(levels) => levels.len() as u64,
            Values::Range { count, .. } => *count,
        }
    }

    pub fn level(&self, index: u64) -> Level {
        match self.values {
            Values::List(ref levels) => levels[index as usize].clone(),
            Values::Range { from, step, exponent, .. } => {
                Level::Number(Decimal { digits: from + step * index as i64, exponent }.nearest())
            }
        }
    }

    pub fn levels(&self) -> impl Iterator<Item = Level> {
        (0..self.count()).map(|index| self.level(index))
    }

    /// The same with the values that the program's control takes them for, which decides whether `2.10` is a number.
    pub fn admitted(&self, trial: &mut Simulation) -> Result<Axis, Error> {
        let admit =
            |level: Level| level.value().map_or(Ok(level), |value| Level::admitted(trial, &self.name, value));
        if let Values::Range { .. } = self.values {
            // A slider that takes so many numbers takes the rest of a range too.
            self.levels().take(CHOICES + 1).map(admit).try_for_each(|level| level.map(drop))?;
            return Ok(self.clone());
        }
        let levels = ranked(self.levels().map(admit).collect::<Result<_, _>>()?);
        let levels = levels.map_err(|cause| Error::plain(format!("--vary {}: {cause}", self.name)))?;
        Ok(Axis { name: self.name.clone(), values: Values::List(levels) })
    }

    /// Whether its values are names, with nothing between them.
    pub fn is_categorical(&self) -> bool {
        !matches!(self.level(0), Level::Number(_))
    }
}

/// Two ranges that agree in their first two values and their length agree in all.
impl PartialEq for Axis {
    fn eq(&self, other: &Axis) -> bool {
        let are_ranges = [self, other].iter().all(|axis| matches!(axis.values, Values::Range { .. }));
        let compared = if are_ranges { 2 } else { usize::MAX };
        (&self.name, self.count()) == (&other.name, other.count())
            && self.levels().take(compared).eq(other.levels().take(compared))
    }
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(text: &str) -> Result<Axis, String> {
        let Some((name, values)) = text.split_once('=').filter(|(name, _)| !name.trim().is_empty()) else {
            return Err("write NAME=a,b,c or NAME=FROM:TO:STEP".to_owned());
        };
        let name = normal_name(name.trim());
        let is_plain = |word: &str| !matches!(setting_value(word), Value::Text(_));
        // A slider or a switch may be named `turns` too.
        let is_control = values.split([',', ':']).all(is_plain);
        let values = if name == TURNS && !is_control {
            list(values, |word| typed_setting(word).to_string().parse().map(Level::Turns))?
        } else if values.split_once(':').is_some_and(|(from, _)| from.split(',').all(is_plain)) {
            range(values)?
        } else {
            list(values, str::parse)?
        };
        Ok(Axis { name, values })
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.values {
            Values::List(ref levels) => {
                let word = |level: &Level| match level {
                    Level::Choice { literal: Some(literal), .. } => literal.clone(),
                    _ => level.to_string(),
                };
                let levels: Vec<String> = levels.iter().map(word).collect();
                write!(f, "{}={}", self.name, levels.join(","))
            }
            Values::Range { step, count, exponent, .. } => {
                let step = Level::Number(Decimal { digits: step, exponent }.nearest());
                write!(f, "{}={}:{}:{step}", self.name, self.level(0), self.level(count - 1))
            }
        }
    }
}

impl TryFrom<String> for Axis {
    type Error = String;

    fn try_from(text: String) -> Result<Axis, String> {
        text.parse()
    }
}

impl From<Axis> for String {
    fn from(axis: Axis) -> String {
        axis.to_string()
    }
}

/// The parts between commas. A string in quotes may hold commas of its own.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut left = Some(text);
    std::iter::from_fn(move || {
        let text = left?.trim_start();
        let string = text.starts_with('"').then(|| data::literal(text)).flatten();
        let after = string.map_or(text, |(_, after)| after);
        let end = after.find(',').map(|comma| text.len() - after.len() + comma);
        left = end.map(|end| &text[end + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

fn list(text: &str, read: fn(&str) -> Result<Level, String>) -> Result<Values, String> {
    let levels = words(text).map(read).collect::<Result<_, _>>()?;
    ranked(levels).map(Values::List)
}

/// Levels of mixed kinds become choices, in their order.
fn ranked(levels: Vec<Level>) -> Result<Vec<Level>, String> {
    let mut seen = HashSet::new();
    if let Some(level) = levels.iter().find(|level| !seen.insert(level.to_string())) {
        return Err(format!("{level} is there twice; --repeats runs a setting more than once"));
    }
    if levels.iter().all(|level| !level.is_choice() && discriminant(level) == discriminant(&levels[0])) {
        return Ok(levels);
    }
    let choice = |(rank, level): (usize, Level)| match level {
        Level::Choice { choice, literal, .. } => Level::Choice { choice, literal, rank },
        other => Level::Choice { choice: other.to_string(), literal: None, rank },
    };
    Ok(levels.into_iter().enumerate().map(choice).collect())
}

fn range(text: &str) -> Result<Values, String> {
    if text.contains(',') {
        return Err("a range holds no comma: write decimals with a point, as in 0.2:0.3:0.025".to_owned());
    }
    let parts = text.split(':').map(Decimal::read).collect::<Result<Vec<_>, _>>()?;
    let [from, to, step] = parts[..] else {
        return Err("a range has three parts, FROM:TO:STEP".to_owned());
    };
    if step.digits == 0 {
        return Err("the step is zero, so the range would never end".to_owned());
    }
    let exponent = parts.iter().filter(|part| part.digits != 0).map(|part| part.exponent).min().unwrap_or(0);
    let (from, to, step) = (from.in_units(exponent)?, to.in_units(exponent)?, step.in_units(exponent)?);
    if (to - from).signum() == -step.signum() {
        return Err("the step leads away from the end: the order is FROM:TO:STEP".to_owned());
    }
    Ok(Values::Range { from, step, count: ((to - from) / step) as u64 + 1, exponent })
}

/// `digits` times ten to the power of `exponent`.
#[derive(Clone, Copy)]
struct Decimal {
    digits: i64,
    exponent: i32,
}

impl Decimal {
    fn read(text: &str) -> Result<Decimal, String> {
        let Value::Number(number) = setting_value(text) else {
            return Err(format!("a range is made of numbers, not of `{text}`"));
        };
        // The shortest digits that read back as this number are those that were typed.
        let scientific = format!("{number:e}");
        let (mantissa, exponent) = scientific.split_once('e').expect("`{:e}` writes an exponent");
        let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
        Ok(Decimal {
            digits: mantissa.replace('.', "").parse().expect("a number has at most 17 digits"),
            exponent: exponent.parse::<i32>().expect("an exponent is whole") - decimals,
        })
    }

    /// Counts in units of ten to the power of `exponent`, within the digits that a number tells apart.
    fn in_units(self, exponent: i32) -> Result<i64, String> {
        if self.digits == 0 {
            return Ok(0);
        }
        10_i64
            .checked_pow(self.exponent.abs_diff(exponent))
            .and_then(|scale| self.digits.checked_mul(scale))
            .filter(|units| units.unsigned_abs() < 10_u64.pow(f64::DIGITS))
            .ok_or_else(|| format!("the range needs more than {} digits", f64::DIGITS))
    }

    fn nearest(self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().expect("digits and an exponent are a number")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(axis: &Axis) -> String {
        axis.levels().map(|level| level.to_string()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn values_are_exact_and_survive_storing() {
        for (text, expected) in [
            ("a=0.2:0.3:0.025", "0.2 0.225 0.25 0.275 0.3"),
            ("a=0:0.3:0.1", "0 0.1 0.2 0.3"),
            ("a=-0.3:0.1:0.1", "-0.3 -0.2 -0.1 0 0.1"),
            ("a=1:0:-.5", "1 0.5 0"),
            ("a=0:10:4", "0 4 8"),
            ("a=100:300:1e2", "100 200 300"),
            ("a=5:5:1", "5"),
            ("a= 3, 0 ,1e2", "3 0 1e2"),
            ("a=true,false", "true false"),
            ("Turns=One-by-one, by-who", "one-by-one by-who"),
            ("turns=1:3:1", "1 2 3"),
            (r#"a="2.10", "2.1","1:2","b,\"c""#, r#"2.10 2.1 1:2 b,"c"#),
            ("a=Copy, 3.0,true,by-who,b:c", "Copy 3.0 true by-who b:c"),
        ] {
            let axis: Axis = text.parse().unwrap();
            assert_eq!(levels(&axis), expected);
            assert_eq!(levels(&axis.to_string().parse().unwrap()), expected);
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, cause) in [
            ("a", "NAME=a,b,c"),
            ("=1", "NAME=a,b,c"),
            ("a=", "missing"),
            ("a=1,,2", "missing"),
            ("a=1,1", "twice"),
            ("a=b,1,b", "twice"),
            ("turns=by-who,random", "`together` or `by-who`, not `random`"),
            ("a=1:2", "three parts"),
            ("a=1:2:0", "step is zero"),
            ("a=2:1:1", "leads away"),
            ("a=0:1:0,5", "with a point"),
            ("a=true:false:1", "made of numbers"),
            ("a=0:1:1e-20", "15 digits"),
            ("a=1e-300:1e300:1", "15 digits"),
        ] {
            let message = text.parse::<Axis>().unwrap_err();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
