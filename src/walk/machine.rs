//! What both walkers share: the limits on calls, halting, threads, and what to do when a short cut fails.
//!
//! A short cut may meet errors in another order than the plain walk, or where that would meet none. So it
//! never reports one. If it fails it has changed nothing, or puts that back, and the work is done again more
//! plainly. [`Walker::quickly_or_again`] and [`Walker::speculate`] are the only places that drop an error.

use super::{Access, Evaluator, Flow, Machine, Tracer, Unwind, Walker, single};
use crate::diagnostic::{Message, Span};
use crate::host::{Halt, Host, Mouse};
use crate::limits::{CALL_CELLS, CALL_DEPTH, HELD_BYTES, spelled};
use crate::maths::{Threads, as_piece};
use crate::program::Program;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What a walker needs beside the world.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub program: &'a Program,
    pub host: &'a dyn Host,
    pub halt: &'a Halt,
    /// Where to keep the place of the running command, for a profiler to sample.
    pub cursor: Option<&'a AtomicU64>,
    /// Who is told of every command, for `why`.
    pub tracer: Option<&'a Mutex<Tracer>>,
}

impl Context<'_> {
    /// Shows a profiler that a command is running, and gives what it showed before.
    #[inline(always)]
    pub(super) fn point_at(&self, span: Span) -> u64 {
        self.cursor.map_or(0, |cursor| {
            let outer = cursor.load(Relaxed);
            cursor.store(u64::from(span.source) << 32 | u64::from(span.start), Relaxed);
            outer
        })
    }

    #[inline(always)]
    pub(super) fn point_back(&self, outer: u64) {
        self.cursor.inspect(|cursor| cursor.store(outer, Relaxed));
    }
}

/// The host of work on threads, which is given up if it reads the clock. A replay could not tell whose reading was whose.
struct ClocklessHost<'a> {
    host: &'a dyn Host,
    halt: &'a Halt,
}

impl Host for ClocklessHost<'_> {
    fn seconds(&self) -> f64 {
        self.halt.raise();
        0.0
    }

    fn mouse(&self) -> Mouse {
        self.host.mouse()
    }
}

/// The stack that the deepest nesting within a few procedures can need, and how much to add when it runs short.
const STACK_MARGIN: usize = 1 << 20;
const STACK_STEP: usize = 16 << 20;

#[inline]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_MARGIN, STACK_STEP, work)
}

/// The calls and blocks that have begun and not ended.
#[derive(Clone, Copy, Default)]
pub struct CallStack {
    pub depth: usize,
    /// Their locals, counted for each agent.
    pub cells: usize,
}

impl CallStack {
    #[inline(always)]
    pub fn plus(self, more: CallStack) -> CallStack {
        CallStack { depth: self.depth + more.depth, cells: self.cells + more.cells }
    }

    /// The stack with one more call, if the limits allow it.
    #[inline(always)]
    pub fn deeper(self, cells: usize) -> Option<CallStack> {
        let cells = self.cells + cells;
        (self.depth < CALL_DEPTH && cells <= CALL_CELLS).then_some(CallStack { depth: self.depth + 1, cells })
    }

    #[inline(always)]
    pub fn with_call(self, cells: usize) -> Result<CallStack, Message> {
        self.deeper(cells).ok_or_else(|| self.overflow())
    }

    /// The same for a block that others run, which is no call.
    #[inline(always)]
    pub fn with_block(self, cells: usize) -> Result<CallStack, Message> {
        let cells = self.cells + cells;
        if cells > CALL_CELLS { Err(self.overflow()) } else { Ok(CallStack { cells, ..self }) }
    }

    #[cold]
    pub fn overflow(self) -> Message {
        let text = match self.depth {
            CALL_DEPTH => format!("calls can be at most {} deep inside each other", spelled(CALL_DEPTH)),
            _ => format!(
                "the locals of unfinished calls may hold at most {} values, counted for each agent",
                spelled(CALL_CELLS)
            ),
        };
        Message::new(text).hint("does this procedure call itself with no test that stops it?")
    }
}

/// Each level of a failing recursion could try its short cuts again, which would take quadratic time.
const MOST_RERUNS: u8 = 16;

#[derive(Clone, Copy, Default)]
pub struct Caution {
    /// Whether an error here will be dropped further out, so that finding the right one is not worth it.
    pub is_tentative: bool,
    /// How many pieces of work round this one are being done again.
    reruns: u8,
}

impl<'a> Machine<'a> {
    pub fn new(context: Context<'a>) -> Machine<'a> {
        Machine {
            context,
            calls: CallStack::default(),
            pauses: Default::default(),
            turns: context.program.turns,
            caution: Caution::default(),
            threads: Threads::Unused,
            is_in_wave: false,
            ceiling: HELD_BYTES,
            sights: Default::default(),
            memory: Default::default(),
            turn: Default::default(),
            routines: single::Routines::of(context.program),
        }
    }

    #[inline(always)]
    pub fn check_halt(&self) -> Flow {
        if self.context.halt.is_raised() { Err(Unwind::Halt(None).into()) } else { Ok(()) }
    }

    /// Whether so many nested short cuts have failed that no more are tried.
    #[inline(always)]
    pub fn has_given_up_short_cuts(&self) -> bool {
        !self.caution.is_tentative && self.caution.reruns == MOST_RERUNS
    }
}

impl<A: Access> Walker<'_, '_, A> {
    /// Does some work by a short cut that changes nothing if it fails, and in that case again by a plainer way.
    #[inline(always)]
    pub fn quickly_or_again<C, T>(
        &mut self,
        work: &mut C,
        quickly: impl FnOnce(&mut Self, &mut C) -> Flow<T>,
        again: impl FnOnce(&mut Self, &mut C) -> Flow<T>,
    ) -> Flow<T> {
        let caution = self.machine.caution;
        if caution.is_tentative {
            return quickly(self, work);
        } else if caution.reruns == MOST_RERUNS {
            return again(self, work);
        } else if let Some(result) = self.speculate(|walker| quickly(walker, work))? {
            return Ok(result);
        }
        self.machine.caution.reruns += 1;
        let result = again(self, work);
        self.machine.caution = caution;
        result
    }

    /// Tries work that may fail where the program would not. It is none if it does.
    #[inline(always)]
    pub fn speculate<T>(&mut self, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        let was_tentative = std::mem::replace(&mut self.machine.caution.is_tentative, true);
        let result = work(self);
        self.machine.caution.is_tentative = was_tentative;
        match result {
            Err(unwind) if matches!(*unwind, Unwind::Halt(_)) => Err(unwind),
            result => Ok(result.ok()),
        }
    }
}

impl Evaluator<'_, '_> {
    /// Does a short cut's work in pieces of `size` rows, on all cores if `is_heavy`. The pieces and their order
    /// are the same either way.
    pub fn in_pieces<T: Send>(
        &mut self,
        len: usize,
        size: usize,
        is_heavy: bool,
        work: impl Fn(&mut Evaluator, Range<usize>) -> Flow<T> + Sync,
    ) -> Flow<Vec<T>> {
        let piece = |evaluator: &mut Evaluator, number: usize| {
            evaluator.machine.check_halt()?;
            work(evaluator, number * size..len.min((number + 1) * size))
        };
        let numbers = 0..len.div_ceil(size);
        let in_order =
            |evaluator: &mut Self| numbers.clone().map(|number| piece(evaluator, number)).collect();
        if !(is_heavy && numbers.len() > 1 && self.may_use_threads()) {
            return in_order(self);
        }
        self.machine.threads = Threads::Barred;
        let results = match self.speculate(|evaluator| evaluator.on_threads(numbers.clone(), piece)) {
            Ok(None) => in_order(self),
            results => results.map(Option::unwrap_or_default),
        };
        self.machine.threads = Threads::Used;
        results
    }

    pub fn may_use_threads(&self) -> bool {
        self.world.shortcuts.threads && self.machine.threads != Threads::Barred
    }

    fn on_threads<T: Send>(
        &mut self,
        numbers: Range<usize>,
        piece: impl Fn(&mut Evaluator, usize) -> Flow<T> + Sync,
    ) -> Flow<Vec<T>> {
        let world = self.world;
        let Machine { context, calls, caution, ceiling, .. } = *self.machine;
        // Threads may fill only half of the memory that is left. Then all results and any one piece's passing
        // needs fit together, so one thread would have succeeded too, and the limit is the same for both.
        let ceiling = ceiling.midpoint(world.budget.used());
        // They divide the room for locals, or an endless recursion would fill it once for each.
        let room = CALL_CELLS.saturating_sub(calls.cells) / rayon::current_num_threads();
        let calls = CallStack { cells: CALL_CELLS - room, ..calls };
        // When one piece fails the others are of no use, and one of them may have no end.
        let halt = &context.halt.inner();
        let host = &ClocklessHost { host: context.host, halt };
        let context = Context { cursor: None, host, halt, ..context };
        let machine =
            || Machine { calls, caution, ceiling, threads: Threads::Barred, ..Machine::new(context) };
        let run = |machine: &mut Machine, number| {
            let work = || with_room(|| piece(&mut Evaluator { world, machine }, number));
            as_piece(world.shortcuts.vectors, work).inspect_err(|_| halt.raise())
        };
        match numbers.into_par_iter().map_init(machine, run).collect() {
            Err(unwind) if self.machine.context.halt.is_raised() => Err(unwind),
            _ if halt.is_raised() => Err(Unwind::Declined.into()),
            results => results,
        }
    }
}
