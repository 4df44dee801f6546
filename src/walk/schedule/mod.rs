//! Pausing, and going on in a later round.
//!
//! A group that pauses leaves its frame, and each construct round it adds the way taken to its position, going
//! out: a block the command's index, an `if` the branch, a call the procedure and its locals. Resuming walks
//! the same ways back in. Positions are plain data, so groups at equal positions can be merged, and a whole
//! simulation can be cloned.

mod jobs;
mod pauses;
mod position;
mod saved;
mod sleeper;

pub use jobs::{Job, Progress};
pub use pauses::{PauseState, Paused, UNTIL_DONE};
pub use position::Position;
pub use saved::Surroundings;
pub use sleeper::Role;
