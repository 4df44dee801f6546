//! The planner: decides how queries and lists of agents are worked out.
//!
//! A model can be worded in many ways, and all should cost about the same. So the planner turns each wording into the
//! same few parts: a source of members, filters, and a value for each member. A plan is plain data, which
//! `walk/single/` runs.
//!
//! A plan has one duty: if it gives a result, the plain walk gives the same bits. It need not give one. Where it meets
//! an error or anything unusual, the plain walk runs the command as it was written.

mod common;
mod fusion;
mod hoisting;
mod inlining;
mod kernel;
mod layout;
mod lowering;
mod pipeline;
mod query;
mod ranking;
mod reach;
mod substitution;
#[cfg(test)]
mod tests;
mod updates;
mod vectors;

pub use fusion::{Fused, Tally, Term, Weights};
pub use hoisting::as_asker;
pub use kernel::{Attribute, Draw, Formula, Function, Guard, Input, Kernel, Operator, Sort};
pub use layout::{prefers_turns, row_by_row};
pub use lowering::Planner;
pub use pipeline::{Pipeline, Source};
pub use query::{Reduction, unnested};
pub use ranking::{Item, Ranking};
pub use reach::Reach;
pub use substitution::{stored_list, substituted, substituted_for_group};
pub use updates::{Given, Sum, Total, Updates};
