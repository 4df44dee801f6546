//! The walk for one agent at a time: the observer, rule 2, and all that goes one by one.
//!
//! It is still a tree, built from the resolved one when that first runs. Each node is a closure that is typed by
//! its result and calls its children, so a number stays in a register from one node to the next. Locals lie on
//! one stack, and lists of members are reused, so a turn allocates nothing but the lists that it makes.
//!
//! An expression words no errors. It changes nothing, so where one cannot give its result it gives
//! none, and its command declines before it has acted. The group walker then runs that command, meets the
//! error and words it ([`handover`]). Reporters that do change things are first moved out into commands of
//! their own ([`hoist`]). Nor does it pause: code that could is left to the group walker, down to the commands
//! in it that cannot.

mod asks;
mod blocks;
mod calls;
mod datum;
mod entry;
mod forms;
mod fused;
mod handover;
mod hoist;
mod inline;
mod kernel;
mod links;
mod lists;
mod members;
mod node;
mod numbers;
mod pool;
mod predicates;
mod queries;
mod ranking;
mod routine;
mod rows;
mod scope;
mod search;
mod steps;
mod stores;
mod truths;
mod turn;
mod updates;
mod values;
mod vectors;

pub use members::Sought;
pub use pool::Pool;
pub use routine::Routines;
pub use turn::TurnState;
