//! A board, an answer to `why` and the transcript, in the words that the page shows.

use serde_json::{Value as Json, json};

use crate::diagnostic::Location;
use crate::live::board::{Alert, Board};
use crate::live::document::Tuning;
use crate::live::draft::{Drafts, Place};
use crate::live::transcript::{Entry, Transcript};
use crate::simulation::Explanation;

/// `pointer` is the place of a chart among the controls, and a share of its width.
pub(super) fn board(board: &Board, tuning: &Tuning, drafts: &Drafts, pointer: Option<(usize, f64)>) -> Json {
    let timeline = board.timeline;
    let readout =
        pointer.and_then(|(place, share)| Some((place, board.controls.get(place)?.chart()?.readout(share)?)));
    json!({
        "kind": "board",
        "tuning": tuning,
        "ticks": board.ticks,
        "timeline": {"first": timeline.first, "present": timeline.present, "last": timeline.last},
        "isPaused": board.paused,
        "isApplied": drafts.are_applied(),
        "hasEnded": board.has_ended,
        "controls": board.controls,
        "readout": readout,
        "inspection": board.inspection,
        "alert": board.alert.as_ref().map(|each| alert(each, drafts)),
    })
}

/// The file and line that a place of the running program now has in the editor.
fn place(location: &Location, drafts: &Drafts) -> Option<Place> {
    let (file, byte) = drafts.find(location)?;
    Some(Place { file, line: drafts.all[file].document.source().line_of(byte as u32).0 })
}

fn alert(alert: &Alert, drafts: &Drafts) -> Json {
    json!({
        "title": alert.headline(),
        "text": alert.error.to_string(),
        "place": alert.error.diagnostics()[0].place.as_ref().and_then(|at| place(at, drafts)),
    })
}

pub(super) fn explanation(explanation: &Explanation, drafts: &Drafts) -> Json {
    let lines = explanation.lines.iter().zip(drafts.places(explanation)).map(|(line, place)| {
        json!({"place": place, "depth": line.depth, "code": line.code, "detail": line.detail})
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
        Entry::Error(error) => {
            json!({"tone": if error.is_warning { "warning" } else { "error" }, "text": error.render(false)})
        }
    };
    json!({"kind": "transcript", "entries": transcript.entries.iter().map(entry).collect::<Json>()})
}
