//! What the page in `web/` needs of the library, as JSON in and out. It is for that alone, with no promise.
//!
//! A [`Session`] runs a model in a worker. An [`Editor`] answers about its text on the page's own thread, and so
//! also while the model is stuck. `web/page/protocol.ts` has the types of the other side.

mod board;
mod drawing;
mod editor;
mod order;
mod run;
mod session;
mod settings;
mod shelf;
mod stage;
#[cfg(test)]
mod tests;

pub use editor::Editor;
pub use session::Session;

use crate::syntax::Source;

/// Something for the page.
pub struct Event {
    /// An object with a `kind`, or an editor's answer.
    pub json: String,
    /// The pixels or the file that it speaks of, if any.
    pub bytes: Vec<u8>,
}

impl Event {
    fn new(json: serde_json::Value) -> Event {
        Event::carrying(json, Vec::new())
    }

    fn carrying(json: serde_json::Value, bytes: Vec<u8>) -> Event {
        Event { json: json.to_string(), bytes }
    }
}

/// A file of a program.
#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Text {
    name: String,
    text: String,
    #[serde(default)]
    is_migrated: bool,
}

impl Text {
    fn source(&self) -> Source {
        shelf::with_data(Source::new(&self.name, &self.text).migrated(self.is_migrated))
    }
}

fn parsed<T: serde::de::DeserializeOwned>(json: &[u8]) -> T {
    serde_json::from_slice(json).expect("the page keeps to the protocol")
}

fn css([red, green, blue]: crate::scene::Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
