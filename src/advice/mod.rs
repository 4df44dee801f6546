//! What `check`, the prompt and editors ask about a sound program: warnings, explanations, help and completion.

mod review;
mod vocabulary;
#[cfg(test)]
mod vocabulary_tests;

pub use review::Review;
pub use vocabulary::Vocabulary;
