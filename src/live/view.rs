//! The view model: controls and the inspector, in the words that are shown.
//!
//! The window paints these, and the page gets them as JSON, so neither formats a value. A test here writes
//! their types to `web/page/view.ts`. To add a control, add a [`Widget`], make it in `gauges.rs`, and paint it in
//! `app/window/controls.rs` and `web/page/controls.ts`.

use std::sync::Arc;

use serde::Serialize;

use super::chart::ChartView;
use super::wording::{reading, short_number};
use crate::scene::Rgb;
use crate::simulation::{Field, Subject};
use crate::value::Value;

/// The most characters of a monitor's value or of a choice.
const LONGEST_READING: usize = 120;
/// A variable with more characters is shown cut short, and cannot be edited.
const LONGEST_FIELD: usize = 300;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ControlView {
    /// Its name, label or key, by which requests know it.
    pub label: String,
    /// Most are empty.
    pub caption: String,
    #[serde(flatten)]
    pub widget: Widget,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Widget {
    Slider {
        value: f64,
        /// The least, the most and the step.
        range: [f64; 3],
        /// Says so if the value is outside the range.
        warning: Option<String>,
    },
    Switch {
        is_on: bool,
    },
    Chooser {
        chosen: Option<usize>,
        choices: Vec<String>,
    },
    Input {
        text: String,
    },
    Button {
        is_forever: bool,
        is_on: bool,
    },
    Key {
        /// The code that it runs.
        action: String,
    },
    Monitor {
        text: String,
        /// All digits, or why there is no value.
        detail: String,
    },
    Chart {
        #[serde(serialize_with = "shared")]
        #[cfg_attr(test, ts(as = "ChartView"))]
        chart: Arc<ChartView>,
    },
}

fn shared<S: serde::Serializer>(chart: &Arc<ChartView>, serializer: S) -> Result<S::Ok, S::Error> {
    ChartView::serialize(chart, serializer)
}

impl Widget {
    pub(super) fn slider(value: f64, range @ [least, most, _]: [f64; 3]) -> Widget {
        let [shown, from, to] = [value, least, most].map(Value::from);
        let warning = (value < least || value > most).then(|| format!("{shown} is outside {from} to {to}"));
        Widget::Slider { value, range, warning }
    }

    pub(super) fn chooser(value: Option<Value>, choices: &[Value]) -> Widget {
        Widget::Chooser {
            chosen: choices.iter().position(|choice| Some(choice) == value.as_ref()),
            choices: choices.iter().map(|choice| choice.shortened(LONGEST_READING)).collect(),
        }
    }

    pub(super) fn key(code: &str) -> Widget {
        let inside = code.strip_prefix('[').and_then(|code| code.strip_suffix(']'));
        Widget::Key { action: inside.unwrap_or(code).trim().to_owned() }
    }

    pub(super) fn monitor(value: Result<&Value, &str>) -> Widget {
        let (text, detail) = match value {
            Ok(value @ Value::Number(number)) => (reading(*number), value.to_string()),
            Ok(value) => (value.shortened(LONGEST_READING), String::new()),
            Err(reason) => ("–".into(), reason.into()),
        };
        Widget::Monitor { text, detail }
    }
}

impl ControlView {
    pub(crate) fn chart(&self) -> Option<&ChartView> {
        if let Widget::Chart { chart } = &self.widget { Some(chart) } else { None }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Inspection {
    #[serde(skip)]
    pub subject: Subject,
    pub title: String,
    pub can_follow: bool,
    pub fields: Vec<FieldView>,
    /// That the agent is gone, or why the last edit was not made.
    pub remark: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct FieldView {
    pub name: String,
    /// Short, or by name.
    pub shown: String,
    /// As it would be typed.
    pub text: String,
    pub is_editable: bool,
    pub color: Option<Rgb>,
}

impl Inspection {
    /// A dead agent has no `fields`.
    pub(super) fn new(subject: Subject, fields: Option<Vec<Field>>, refusal: Option<String>) -> Inspection {
        let view = |field: Field| {
            let text: String = field.text.chars().take(LONGEST_FIELD).collect();
            let number = text.parse().ok().filter(|number: &f64| number.is_finite()).map(short_number);
            FieldView {
                name: field.name,
                shown: field.meaning.or(number).unwrap_or_else(|| text.clone()),
                is_editable: field.editable && text == field.text,
                text,
                color: field.color,
            }
        };
        Inspection {
            subject,
            title: subject.to_string(),
            can_follow: matches!(subject, Subject::Turtle(_)) && fields.is_some(),
            remark: if fields.is_some() { refusal } else { Some("It is no longer there.".into()) },
            fields: fields.into_iter().flatten().map(view).collect(),
        }
    }
}

/// A failure writes the file anew, so the second run passes.
#[test]
fn the_page_has_these_types() {
    use super::chart::{AxisView, PenView, Readout, Style};
    use ts_rs::TS;

    let declarations = [
        ControlView::decl,
        ChartView::decl,
        AxisView::decl,
        PenView::decl,
        Style::decl,
        Readout::decl,
        Inspection::decl,
        FieldView::decl,
        super::draft::Place::decl,
        super::document::Tuning::decl,
    ];
    let head = "// Written by `cargo test --lib the_page_has_these_types` from src/live/view.rs.\n";
    let exports = declarations.map(|declare| format!("\nexport {}\n", declare(&ts_rs::Config::default())));
    let lines: String = exports.concat().lines().map(|line| format!("{}\n", line.trim_end())).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/web/page/view.ts");
    if std::fs::read_to_string(path).unwrap_or_default().replace('\r', "") != format!("{head}{lines}") {
        std::fs::write(path, format!("{head}{lines}")).unwrap();
        panic!("{path} was out of date");
    }
}
