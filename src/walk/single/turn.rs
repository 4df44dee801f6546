//! The state of the one agent that is running.

use super::datum::Datum;
use super::members::Pool;
use crate::program::ProcedureId;
use crate::walk::Machine;
use crate::walk::group::Asker;
use crate::world::{Agent, Population, Stream, World};

/// Who is running, and for whom. A query's block or an asked one changes it for a while.
#[derive(Clone, Copy)]
pub struct Running {
    pub agent: Agent,
    pub asker: Asker,
    /// In place of the agent's own, in reporters and query blocks, which cannot move that on.
    pub lent: Option<Stream>,
}

/// A place on the stack, counted from the base.
#[derive(Clone, Copy)]
pub struct Register(pub usize);

pub struct Turn {
    pub running: Running,
    /// The locals of all unfinished calls.
    pub stack: Vec<Datum>,
    /// Where those of the present call begin.
    pub base: usize,
    /// Where the stack is free while the group walker runs.
    pub floor: usize,
    /// What the last `output` gave.
    pub result: Datum,
    /// Where the last tail call leads.
    pub callee: ProcedureId,
    pub pool: Pool,
}

impl Default for Turn {
    fn default() -> Turn {
        Turn {
            running: Running { agent: Agent::OBSERVER, asker: Asker::OBSERVER, lent: None },
            stack: Vec::new(),
            base: 0,
            floor: 0,
            result: Datum::default(),
            callee: ProcedureId(0),
            pool: Pool::default(),
        }
    }
}

impl Turn {
    #[inline(always)]
    pub fn agent(&self) -> Agent {
        self.running.agent
    }

    #[inline(always)]
    pub fn slot(&self) -> u32 {
        self.running.agent.slot
    }

    #[inline(always)]
    pub fn local(&self, register: Register) -> &Datum {
        &self.stack[self.base + register.0]
    }

    #[inline(always)]
    pub fn local_mut(&mut self, register: Register) -> &mut Datum {
        &mut self.stack[self.base + register.0]
    }

    /// Makes room for so many places from the base on.
    #[inline(always)]
    pub fn reserve(&mut self, size: usize) {
        if self.stack.len() < self.base + size {
            self.grow(size);
        }
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        self.stack.resize(self.base + size + 8, Datum::default());
    }

    /// The same as [`Turn::stream`], where a turtle is known to be running.
    #[inline(always)]
    pub fn turtle_stream(&self, world: &World, site: u32) -> Stream {
        self.running.lent.unwrap_or_else(|| world.turtles.stream(self.slot())).at_site(site)
    }

    #[inline(always)]
    pub fn stream(&self, world: &World, site: u32) -> Stream {
        self.running.lent.unwrap_or_else(|| world.stream(self.agent())).at_site(site)
    }
}

impl Machine<'_> {
    /// Does work that draws from a stream of its own.
    #[inline(always)]
    pub(super) fn lending<T>(&mut self, stream: Stream, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.turn.running.lent.replace(stream);
        let result = work(self);
        self.turn.running.lent = outer;
        result
    }
}
