//! What `check`, the prompt and editors ask about a sound program: warnings, explanations, help and completion.

mod cost;
mod entries;
mod examples;
mod explain;
mod flow;
mod literals;
mod reach;
mod review;
mod structure;
mod tour;
mod tree;
mod vocabulary;
#[cfg(test)]
mod vocabulary_tests;

pub use review::Review;
pub use vocabulary::Vocabulary;
