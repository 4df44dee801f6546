//! The walk for a group of agents, which is the definition of the language.
//!
//! A command works out its inputs for the whole group, one operation after another, before anyone acts. That
//! is rule 1, and it is also what makes a crowd fast: the cost of a node is shared by all, and the inner loops
//! are over plain slices. A command under rule 2 takes the same way, for a group of one at a time.

mod asks;
mod calls;
mod commands;
mod expressions;
mod frame;
mod inputs;
mod items;
mod links;
mod loops;
mod masks;
mod turns;
mod variables;
mod vectorised;
mod waves;

pub use expressions::Columns;
pub use frame::{Asker, Askers, Frame, Group, Locals, unset};
pub use loops::{BETWEEN_PASSES, IN_A_PASS};
pub use turns::Task;
