//! A board, an answer to `why` and the transcript, in the words that the page shows.

use serde_json::{Value as Json, json};

use super::{css, drawing};
use crate::diagnostic::Location;
use crate::live::board::{Alert, Board, Inspection, Widget};
use crate::live::draft::Drafts;
use crate::live::transcript::{Entry, Transcript};
use crate::live::wording::{reading, short_number};
use crate::simulation::{Explanation, Field, Subject};
use crate::value::Value;

/// Characters of a monitor's value or of a choice.
const LONGEST_READING: usize = 80;
/// A variable with more is shown cut short, and cannot be edited.
const LONGEST_FIELD: usize = 300;

/// `pointer` is the place of a chart among the controls, and a share of its width.
pub(super) fn board(board: &Board, drafts: &Drafts, pointer: Option<(usize, f64)>) -> Json {
    let timeline = board.timeline;
    let captioned = |(place, each): (usize, &Widget)| {
        let mut widget = widget(each, pointer.filter(|pointer| pointer.0 == place).map(|pointer| pointer.1));
        widget["caption"] = board.captions.get(place).map_or("", String::as_str).into();
        widget
    };
    json!({
        "kind": "board",
        "seed": board.seed.to_string(),
        "ticks": board.ticks,
        "timeline": {"first": timeline.first, "present": timeline.present, "last": timeline.last},
        "isPaused": board.paused,
        "isApplied": drafts.all.iter().all(|draft| draft.is_applied()),
        "widgets": board.widgets.iter().enumerate().map(captioned).collect::<Json>(),
        "inspection": board.inspection.as_ref().map(inspection),
        "alert": board.alert.as_ref().map(|each| alert(each, drafts)),
    })
}

fn widget(widget: &Widget, pointer: Option<f64>) -> Json {
    match widget {
        Widget::Slider { name, value, least, most, step } => {
            json!({"kind": "slider", "label": name, "value": value, "range": [least, most, step]})
        }
        Widget::Switch { name, on } => json!({"kind": "switch", "label": name, "isOn": on}),
        Widget::Chooser { name, value, choices } => json!({
            "kind": "chooser",
            "label": name,
            "chosen": choices.iter().position(|choice| choice == value),
            "choices": choices.iter().map(|choice| choice.shortened(LONGEST_READING)).collect::<Json>(),
        }),
        Widget::Button { label, forever, running } => {
            json!({"kind": "button", "label": label, "isForever": forever, "isOn": running})
        }
        Widget::Key { key, action } => json!({"kind": "key", "label": key, "action": action}),
        Widget::Monitor { label, reading: value } => {
            let (text, detail) = match value {
                Ok(value @ Value::Number(number)) => (reading(*number), value.to_string()),
                Ok(value) => (value.shortened(LONGEST_READING), String::new()),
                Err(reason) => ("–".into(), reason.clone()),
            };
            json!({"kind": "monitor", "label": label, "text": text, "detail": detail})
        }
        Widget::Chart(chart) => {
            json!({"kind": "chart", "label": chart.title, "drawing": drawing::chart(chart, pointer), "remark": ""})
        }
        Widget::Histogram { label, bars } => json!({
            "kind": "chart",
            "label": label,
            "drawing": bars.as_ref().ok().map(|bars| drawing::histogram(bars, pointer)),
            "remark": bars.as_ref().err().map_or("", String::as_str),
        }),
    }
}

fn inspection(inspection: &Inspection) -> Json {
    let field = |field: &Field| {
        let text: String = field.text.chars().take(LONGEST_FIELD).collect();
        let number = text.parse().ok().filter(|number: &f64| number.is_finite()).map(short_number);
        json!({
            "name": field.name,
            "shown": field.meaning.clone().or(number).unwrap_or(text.clone()),
            "isEditable": field.editable && text == field.text,
            "text": text,
            "color": field.color.map(css),
        })
    };
    json!({
        "title": inspection.subject.to_string(),
        "canFollow": matches!(inspection.subject, Subject::Turtle(_)) && inspection.fields.is_some(),
        "fields": inspection.fields.iter().flatten().map(field).collect::<Json>(),
        "remark": if inspection.fields.is_none() { Some("It is no longer there.") } else { inspection.refusal.as_deref() },
    })
}

/// The file and line that a place of the running program now has in the editor.
fn place(location: &Location, drafts: &Drafts) -> Option<Json> {
    let (file, byte) = drafts.find(location)?;
    Some(json!({"file": file, "line": drafts.all[file].document.source().line_of(byte as u32).0}))
}

fn alert(alert: &Alert, drafts: &Drafts) -> Json {
    json!({
        "title": alert.headline(),
        "text": alert.error.to_string(),
        "place": alert.error.diagnostics()[0].place.as_ref().and_then(|at| place(at, drafts)),
    })
}

pub(super) fn explanation(explanation: &Explanation, drafts: &Drafts) -> Json {
    let lines = explanation.lines.iter().map(|line| {
        json!({"place": place(&line.location, drafts), "depth": line.depth, "code": line.code, "detail": line.detail})
    });
    json!({
        "title": explanation.title,
        "moment": explanation.moment,
        "lines": lines.collect::<Json>(),
        "remark": explanation.remark,
    })
}

pub(super) fn transcript(transcript: &Transcript) -> Json {
    let entry = |entry: &Entry| match entry {
        Entry::Line(kind, text) => json!({"tone": format!("{kind:?}").to_lowercase(), "text": text.as_str()}),
        Entry::Error(error) => json!({"tone": "error", "text": error.render(false)}),
    };
    json!({"kind": "transcript", "entries": transcript.entries.iter().map(entry).collect::<Json>()})
}
