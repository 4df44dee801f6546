//! Reading and setting sliders, switches and choosers from outside.

use super::{Control, Simulation};
use crate::data::literal;
use crate::diagnostic::Error;
use crate::resolve::nearest;
use crate::syntax::{normal_name, setting_value};
use crate::value::Value;
use crate::world::Setting;

/// A value as a command line spells it. `2.10` stays text, since only the control can tell whether it means the
/// number, and a string in quotes is just that string.
pub(crate) fn typed_setting(text: &str) -> Value {
    let (text, value) = (text.trim(), setting_value(text));
    match literal(text) {
        Some((quoted @ Value::Text(_), "")) => quoted,
        _ if matches!(value, Value::Text(_)) || value.to_string() == text => value,
        _ => text.into(),
    }
}

/// The number or truth value that a string spells, or else the value itself.
fn plain(value: &Value) -> Value {
    if let Value::Text(text) = value { setting_value(text) } else { value.clone() }
}

/// The choice that a value means: itself, one that is spelled the same, or the only one that is the same number.
fn choice(name: &str, choices: &[Value], value: &Value) -> Result<Value, Error> {
    let spelled = || choices.iter().find(|choice| choice.to_string() == value.to_string());
    let alike = || {
        let mut alike = choices.iter().filter(|choice| plain(choice) == plain(value));
        alike.next().filter(|_| alike.next().is_none())
    };
    let found = choices.iter().find(|choice| *choice == value).or_else(spelled).or_else(alike);
    found.cloned().ok_or_else(|| {
        let all: Vec<String> = choices.iter().map(|choice| choice.shortened(40)).collect();
        Error::plain(format!("{} is no choice of `{name}`", value.described()))
            .with_hint(format!("its choices are: {}", all.join(", ")))
    })
}

/// What a setting holds when it is given a value.
fn admitted(control: &str, name: &str, setting: &Setting, value: Value) -> Result<Value, Error> {
    if !setting.choices.is_empty() {
        return choice(name, &setting.choices, &value);
    } else if let Value::Text(_) = setting.first {
        return Ok(value.to_string().as_str().into());
    }
    let value = plain(&value);
    let refusal = |rule: String| Error::plain(format!("{rule}, not {}", value.described()));
    match (&setting.first, &value) {
        (Value::Bool(_), Value::Bool(_)) => Ok(value),
        (Value::Bool(_), _) => Err(refusal(format!("the switch `{name}` is true or false"))),
        (_, Value::Number(number)) if number.is_finite() => Ok(value),
        _ => {
            let error = refusal(format!("the {control} `{name}` needs a finite number"));
            let has_comma = matches!(&value, Value::Text(text) if text.contains(','));
            Err(if has_comma { error.with_hint("a fraction is written with a point") } else { error })
        }
    }
}

impl Simulation {
    pub(super) fn set_control(&mut self, name: &str, value: Value) -> Result<(), Error> {
        let name = normal_name(name);
        let setting = self.compiled.schema.setting(&name).ok_or_else(|| self.no_setting(&name))?;
        let is_typed = |control: &Control| matches!(control, Control::Input { name: own } if *own == name);
        let control = if self.controls().iter().any(is_typed) { "input box" } else { "slider" };
        self.world.globals[setting.global] = admitted(control, &name, setting, value)?;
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
