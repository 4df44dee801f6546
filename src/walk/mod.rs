//! The walker. It visits each node of the tree once for a whole group of agents, and works on columns.
//!
//! A command works out its inputs for the whole group before it acts, which is rule 1. A group of one, which
//! is the observer's case and rule 2's, takes the same way through commands, but works out expressions
//! as single values, since a column of one costs more than the work it holds.

mod access;
mod agents;
mod calls;
mod columns;
mod commands;
mod frame;
mod jobs;
mod loops;
mod masks;
mod pauses;
mod query;
mod turns;
mod values;

pub use jobs::{Job, Progress};

use crate::diagnostic::{Diagnostic, Message, Span};
use crate::host::{Halt, Host};
use crate::program::{Probe, Program};
use crate::value::Value;
use crate::world::{Kind, World};
use frame::Frame;
use rayon::prelude::*;
use std::{ops::Range, sync::atomic::AtomicU64};

/// Why code did not run to its end.
#[derive(Debug)]
pub enum Unwind {
    Error {
        error: Diagnostic,
        turtle: Option<f64>,
    },
    Halt,
    StopAll,
    /// The turtle died in a reporter, so the command that wanted its value is dropped.
    Died,
}

pub type Flow<T = ()> = Result<T, Box<Unwind>>;

/// What a walker needs beside the world.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub program: &'a Program,
    pub host: &'a dyn Host,
    pub halt: &'a Halt,
    pub parallel: bool,
    /// Where to keep the place of the running command, for a profiler to sample.
    pub cursor: Option<&'a AtomicU64>,
}

/// Monitors and other threads only read the world. The analysis keeps them from every word that changes it.
enum Hold<'a> {
    Read(&'a World),
    Write(&'a mut World),
}

struct Walker<'a> {
    context: Context<'a>,
    hold: Hold<'a>,
    job: u64,
    /// The answer that the last [`Short`](crate::value::Short) could not hold.
    long: Option<Flow<Value>>,
    /// Calls on the stack, and the cells of their frames.
    depth: usize,
    cells: usize,
    has_used_threads: bool,
    may_pause: bool,
    /// Whether nothing could tell if the observer paused, so that it need not.
    observer_is_alone: bool,
    /// The least depth at which the observer has run `stop`.
    stopped_at: Option<usize>,
    /// Whether anyone has paused between the passes of a `while`.
    paused_in_while: bool,
    /// Groups that have paused, while the constructs round them are still adding to their positions.
    paused: Vec<pauses::Paused>,
    sleepers: Vec<pauses::Sleeper>,
    neighbourhoods: query::Neighbourhoods,
    #[expect(clippy::vec_box, reason = "a frame is too large to move at every call")]
    spare_frames: Vec<Box<Frame>>,
}

/// The stack that the deepest nesting within one procedure can need, and how much to add when it runs short.
const STACK_MARGIN: usize = 1 << 20;
const STACK_STEP: usize = 16 << 20;

#[inline(always)]
fn has_room() -> bool {
    stacker::remaining_stack().is_some_and(|room| room >= STACK_MARGIN)
}

#[inline]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_MARGIN, STACK_STEP, work)
}

/// Works out an expression of the observer's without disturbing the world or its random streams.
pub fn read(context: Context, world: &World, probe: &Probe) -> Flow<Value> {
    let mut frame = Frame::observer(0);
    frame.streams = Some(vec![world.monitor_stream()]);
    with_room(|| Walker::new(context, Hold::Read(world)).value(&probe.0, &frame, 0))
}

impl<'a> Walker<'a> {
    fn new(context: Context<'a>, hold: Hold<'a>) -> Walker<'a> {
        Walker {
            context,
            hold,
            job: 0,
            long: None,
            depth: 0,
            cells: 0,
            has_used_threads: false,
            may_pause: false,
            observer_is_alone: false,
            stopped_at: None,
            paused_in_while: false,
            paused: Vec::new(),
            sleepers: Vec::new(),
            neighbourhoods: Default::default(),
            spare_frames: Vec::new(),
        }
    }

    #[inline(always)]
    fn world(&self) -> &World {
        match &self.hold {
            Hold::Read(world) => world,
            Hold::Write(world) => world,
        }
    }

    #[inline(always)]
    fn world_mut(&mut self) -> &mut World {
        match &mut self.hold {
            Hold::Write(world) => world,
            Hold::Read(_) => unreachable!("code that may change nothing has been checked on loading"),
        }
    }

    #[inline(always)]
    fn check_halt(&self) -> Flow {
        if self.context.halt.is_raised() { Err(Unwind::Halt.into()) } else { Ok(()) }
    }

    /// A message that the agent in a row has met.
    #[cold]
    fn fail(&self, message: Message, span: Span, frame: &Frame, row: u32) -> Box<Unwind> {
        let (mut error, agent, world) = (message.at(span), frame.agent(row), self.world());
        let turtle = (agent.kind == Kind::Turtle).then(|| world.turtles.whos[agent.slot as usize]);
        let name = match (turtle, agent.kind, world.point(agent).map(Value::from)) {
            (Some(who), ..) => format!("turtle {who}"),
            (_, Kind::Patch, [x, y]) => format!("the patch at {x} {y}"),
            _ => "the observer".to_owned(),
        };
        error.notes.push((format!("{name} was running this"), None));
        Unwind::Error { error, turtle }.into()
    }

    /// Does work that changes nothing in pieces of `size` rows, on all cores if `is_heavy`. The pieces and
    /// their order are the same either way.
    fn in_pieces<T: Send>(
        &mut self,
        len: usize,
        size: usize,
        is_heavy: bool,
        work: impl Fn(&mut Walker, Range<usize>) -> Flow<T> + Sync,
    ) -> Flow<Vec<T>> {
        let piece = |walker: &mut Walker, number: usize| {
            walker.check_halt()?;
            work(walker, number * size..len.min((number + 1) * size))
        };
        let numbers = 0..len.div_ceil(size);
        if !(is_heavy && self.context.parallel && numbers.len() > 1) {
            return numbers.map(|number| piece(self, number)).collect();
        }
        self.has_used_threads = true;
        let (context, world, depth, cells) =
            (Context { parallel: false, cursor: None, ..self.context }, self.world(), self.depth, self.cells);
        let reader = || Walker { depth, cells, ..Walker::new(context, Hold::Read(world)) };
        let results: Vec<_> = numbers
            .into_par_iter()
            .map_init(reader, |walker, number| with_room(|| piece(walker, number)))
            .collect();
        results.into_iter().collect()
    }
}
