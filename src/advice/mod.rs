//! What `check`, the prompt and editors ask about a program: warnings, explanations, help and completion.
//!
//! A [`Review`] needs a sound program. A [`Document`] is any text, and is all that an editor asks.

mod air;
mod cost;
pub mod document;
mod entries;
mod examples;
mod explain;
mod flow;
mod literals;
pub mod merging;
mod mouse;
mod panes;
mod plans;
mod review;
mod states;
mod structure;
mod ticks;
mod tour;
pub mod tree;
mod undeclared;
mod vocabulary;
#[cfg(test)]
mod vocabulary_tests;

pub use document::Document;
pub use review::Review;
pub use undeclared::compile;
pub use vocabulary::Vocabulary;
