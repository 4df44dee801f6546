//! What the page in `web/` needs of the library, as JSON in and out. It is for that alone, with no promise.
//!
//! A [`Session`] runs a model in a worker. An [`Editor`] answers about its text on the page's own thread, and so
//! also while the model is stuck. `web/page/protocol.ts` has the types of the other side.

mod board;
mod editor;
mod manual;
mod order;
#[cfg(test)]
mod random_tests;
mod run;
mod session;
mod shelf;
mod stage;
#[cfg(test)]
mod tests;

pub use editor::Editor;
pub use session::Session;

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

fn parsed<T: serde::de::DeserializeOwned>(json: &[u8]) -> T {
    serde_json::from_slice(json).expect("the page keeps to the protocol")
}
