//! The values that the user has given to controls. What the program or the past makes of those is not kept with a model.

use crate::live::Request;
use crate::live::board::{Board, Widget};
use crate::value::Value;

/// The name of a slider, switch or chooser, and its value as `print` spells it.
pub(super) type Setting = (String, String);

#[derive(Default)]
pub(super) struct Settings {
    pub chosen: Vec<Setting>,
    /// Whether they wait for the model to start, which a mistake may put off.
    are_due: bool,
}

impl Settings {
    pub(super) fn due(chosen: Vec<Setting>) -> Settings {
        Settings { are_due: !chosen.is_empty(), chosen }
    }

    pub(super) fn choose(&mut self, name: &str, value: &Value) {
        match self.chosen.iter_mut().find(|(its, _)| its == name) {
            Some((_, text)) => *text = value.to_string(),
            None => self.chosen.push((name.to_owned(), value.to_string())),
        }
    }

    /// Those that are due, once the model has started. The rules may have changed since they were kept.
    pub(super) fn requests(&mut self, board: &Board) -> Option<Vec<Request>> {
        if !self.are_due || !board.rules.files.iter().all(|file| file.has_started) {
            return None;
        }
        self.are_due = false;
        let mut requests = Vec::new();
        self.chosen.retain(|(name, text)| {
            let value = control(board, name).and_then(|control| value_for(control, text));
            value.map(|value| requests.push(Request::Set(name.clone(), value))).is_some()
        });
        Some(requests)
    }

    /// Drops those whose control an edit has removed or given a new first value.
    pub(super) fn follow_edit(&mut self, before: &Board, after: &Board) {
        let shown = |board, name: &str| control(board, name).and_then(value_of);
        if !self.are_due {
            self.chosen
                .retain(|(name, _)| shown(after, name).is_some_and(|it| Some(it) == shown(before, name)));
        }
    }
}

fn control<'b>(board: &'b Board, wanted: &str) -> Option<&'b Widget> {
    board.widgets.iter().find(|widget| match widget {
        Widget::Slider { name, .. } | Widget::Switch { name, .. } | Widget::Chooser { name, .. } => {
            name == wanted
        }
        _ => false,
    })
}

fn value_of(control: &Widget) -> Option<Value> {
    match control {
        Widget::Slider { value, .. } => Some((*value).into()),
        Widget::Switch { on, .. } => Some((*on).into()),
        Widget::Chooser { value, .. } => Some(value.clone()),
        _ => None,
    }
}

/// None unless the control takes this value.
fn value_for(control: &Widget, text: &str) -> Option<Value> {
    match control {
        Widget::Slider { .. } => text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::from),
        Widget::Switch { .. } => text.parse::<bool>().ok().map(Value::from),
        Widget::Chooser { choices, .. } => choices.iter().find(|choice| choice.to_string() == text).cloned(),
        _ => None,
    }
}
