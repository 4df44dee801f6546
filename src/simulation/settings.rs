//! Reading and setting sliders, switches and choosers from outside.

use super::Simulation;
use crate::diagnostic::Error;
use crate::resolve::nearest;
use crate::syntax::{normal_name, setting_value};
use crate::value::Value;
use crate::world::Setting;

/// The choice that a value means. On a command line, the string "3" cannot be told from the number.
fn choice(name: &str, choices: &[Value], value: &Value) -> Result<Value, Error> {
    let is_spelled = |choice: &&Value| matches!(choice, Value::Text(text) if setting_value(text) == *value);
    let found = choices.iter().find(|choice| *choice == value).or(choices.iter().find(is_spelled));
    found.cloned().ok_or_else(|| {
        let all: Vec<String> = choices.iter().map(|choice| choice.shortened(40)).collect();
        Error::plain(format!("{} is no choice of `{name}`", value.described()))
            .with_hint(format!("its choices are: {}", all.join(", ")))
    })
}

/// What a setting holds when it is given a value.
fn admitted(name: &str, setting: &Setting, value: Value) -> Result<Value, Error> {
    let refusal = |rule: String| Error::plain(format!("{rule}, not {}", value.described()));
    match (&setting.first, &value) {
        _ if !setting.choices.is_empty() => choice(name, &setting.choices, &value),
        (Value::Bool(_), Value::Bool(_)) => Ok(value),
        (Value::Bool(_), _) => Err(refusal(format!("the switch `{name}` is true or false"))),
        (_, Value::Number(number)) if number.is_finite() => Ok(value),
        _ => {
            let error = refusal(format!("the slider `{name}` needs a finite number"));
            let has_comma = matches!(&value, Value::Text(text) if text.contains(','));
            Err(if has_comma { error.with_hint("a fraction is written with a point") } else { error })
        }
    }
}

impl Simulation {
    pub(super) fn set_control(&mut self, name: &str, value: Value) -> Result<(), Error> {
        let name = normal_name(name);
        let setting = self.compiled.schema.setting(&name).ok_or_else(|| self.no_setting(&name))?;
        self.world.globals[setting.global] = admitted(&name, setting, value)?;
        Ok(())
    }

    fn no_setting(&self, name: &str) -> Error {
        let names: Vec<_> = self.controls().iter().filter_map(|control| control.setting()).collect();
        let hint = match nearest(name, names.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if names.is_empty() => "this program declares none".into(),
            None => format!("this program has: {}", names.join(", ")),
        };
        Error::plain(format!("there is no slider, switch or chooser `{name}`")).with_hint(hint)
    }

    pub(crate) fn setting(&self, name: &str) -> Option<Value> {
        let setting = self.compiled.schema.setting(&normal_name(name))?;
        Some(self.world.globals[setting.global].clone())
    }
}
