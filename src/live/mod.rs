//! The engine behind the window and the prompt: [`Request`]s in, a [`board::Board`] out.
//!
//! It has no thread, clock or file of its own. Whoever drives an [`Engine`] lends it those in `platform.rs`,
//! hands it requests, and calls [`Engine::work`] when [`Engine::due`] says so. Each call does one small thing,
//! so that requests are taken in between.

pub(crate) mod about;
pub(crate) mod board;
pub(crate) mod camera;
pub(crate) mod chart;
pub(crate) mod document;
pub(crate) mod draft;
mod engine;
mod filing;
mod gauges;
mod lines;
mod opening;
mod outlet;
mod platform;
mod pointer;
mod prompt_words;
mod publisher;
mod request;
pub(crate) mod rings;
mod runner;
#[cfg(test)]
mod tests;
pub(crate) mod transcript;
pub(crate) mod typing;
pub(crate) mod view;
mod waiting;
pub(crate) mod wording;

pub(crate) use engine::Engine;
pub(crate) use opening::{Launch, MODEL_ENDINGS, Model, is_model};
pub(crate) use outlet::{Outlet, lock};
pub(crate) use platform::{Audience, Clock, Files, Listener, Saved};
pub(crate) use pointer::on_patches;
pub(crate) use prompt_words::explain_prompt_word;
pub(crate) use request::{Destination, Request, USUAL_PACE, Waiter};
