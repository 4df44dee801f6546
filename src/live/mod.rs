//! The engine behind the window and the prompt: [`Request`]s in, a [`board::Board`] out.
//!
//! It has no thread, clock or file of its own. Whoever drives an [`Engine`] lends it those in `platform.rs`,
//! hands it requests, and calls [`Engine::work`] when [`Engine::due`] says so. Each call does one small thing,
//! so that requests are taken in between.

pub(crate) mod board;
pub(crate) mod chart;
mod engine;
mod gauges;
pub(crate) mod histogram;
mod lines;
mod outlet;
mod platform;
mod pointer;
mod prompt_words;
mod publisher;
mod request;
mod runner;
#[cfg(test)]
mod tests;
pub(crate) mod transcript;
pub(crate) mod typing;

pub(crate) use engine::Engine;
pub(crate) use outlet::{Outlet, lock};
pub(crate) use platform::{Audience, Clock, Files, Listener};
pub(crate) use prompt_words::explain_prompt_word;
pub(crate) use request::{Destination, Request, USUAL_PACE, Waiter};
