//! What the page can ask of a session.

use serde::Deserialize;

use super::stage::Gesture;
use crate::live::document::Document;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(super) enum Order {
    /// Works for so many milliseconds at most, but finishes a round.
    Work {
        time: f64,
    },
    /// Asks for all that has changed.
    Show,
    /// The ticket comes back with the rules.
    Open {
        document: Document,
        ticket: String,
    },
    /// A program, a saved run or data, with its bytes. It waits for the others that came with it.
    File {
        name: String,
    },
    /// Takes the files that wait.
    Receive,
    /// Is answered once all earlier orders show in the board.
    Sync,
    /// Data of a model that is about to be opened, with the bytes.
    Data {
        name: String,
    },
    Forget,
    /// `typed` is how many typed definitions the page had heard of.
    Write {
        file: usize,
        typed: usize,
        text: String,
    },
    Apply,
    Line {
        line: String,
    },
    Press {
        label: String,
    },
    BreakOff {
        label: String,
    },
    Key {
        key: String,
    },
    Slide {
        name: String,
        value: f64,
    },
    Switch {
        name: String,
        on: bool,
    },
    Fill {
        name: String,
        text: String,
    },
    Choose {
        name: String,
        choice: usize,
    },
    Pause {
        on: bool,
    },
    Step,
    Back,
    GoTo {
        moment: u64,
    },
    /// Goes to the step at a share of a chart's width.
    GoToStep {
        place: usize,
        share: f64,
    },
    /// None for no limit.
    Pace {
        pace: Option<f64>,
    },
    /// Begins again, by the rules as they are written.
    Restart {
        seed: String,
    },
    Stop,
    Note {
        text: String,
    },
    View {
        gesture: Gesture,
    },
    Why {
        variable: Option<String>,
    },
    CloseWhy,
    Edit {
        variable: String,
        code: String,
    },
    CloseInspector,
    Dismiss,
    SavePicture {
        name: String,
    },
    /// The pointer is at a share of a chart's width, or has left it.
    PointAtChart {
        place: usize,
        share: Option<f64>,
    },
    SaveChart {
        place: usize,
    },
}
