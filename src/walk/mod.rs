//! The walker, which runs the resolved tree.
//!
//! [`group`] is the language's definition. It visits each node once for a whole group of agents and works on
//! columns, and with every short cut off it is the plain walk. [`single`] is a short cut for one agent at a
//! time, where columns would cost more than the work that they hold. [`query`] finds and sums up other
//! agents, and [`schedule`] keeps those who have paused until their round comes.
//!
//! What a walk may do to the world is in its type. An [`Evaluator`] has a shared reference, and works out
//! expressions, query blocks and monitors, on any thread. An [`Executor`] has the only reference, and runs
//! commands. Branches, loops and calls are written once for both.

mod access;
mod group;
mod machine;
mod probes;
mod query;
mod schedule;
mod single;
mod tracer;
mod unwind;

pub use machine::{Context, with_room};
pub use probes::{first_to_fail, read};
pub use schedule::{Job, Progress, Surroundings};
pub use tracer::{Event, Focus, Tracer, shown};
pub use unwind::{Flow, Unwind};

use crate::maths::Threads;
use crate::turns::Turns;
use access::{Access, Read, Write};
use machine::{CallStack, Caution};

/// All that a walk changes beside the world. It lasts for one round of one job.
struct Machine<'a> {
    context: Context<'a>,
    calls: CallStack,
    pauses: schedule::PauseState,
    /// The order in which the running agents were asked, or that of their parents.
    turns: Turns,
    caution: Caution,
    threads: Threads,
    /// Whether the turtles that are running all stand on different patches, and stay there.
    is_in_wave: bool,
    /// The most memory that lists and strings may take.
    ceiling: usize,
    sights: query::Sights,
    memory: query::Memory,
    turn: single::TurnState,
    routines: &'a single::Routines,
}

struct Walker<'w, 'a, A: Access> {
    world: A::World<'w>,
    machine: &'w mut Machine<'a>,
}

type Evaluator<'w, 'a> = Walker<'w, 'a, Read>;
type Executor<'w, 'a> = Walker<'w, 'a, Write>;

impl<'a, A: Access> Walker<'_, 'a, A> {
    #[inline(always)]
    fn evaluator(&mut self) -> Evaluator<'_, 'a> {
        Walker { world: &*self.world, machine: self.machine }
    }

    /// None for an evaluator.
    #[inline(always)]
    fn executor(&mut self) -> Option<Executor<'_, 'a>> {
        Some(Walker { world: A::writable(&mut self.world)?, machine: self.machine })
    }
}
