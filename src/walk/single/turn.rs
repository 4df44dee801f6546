//! The state of the one agent that is running.

use super::datum::Datum;
use super::members::Pool;
use crate::program::{LocalId, ProcedureId};
use crate::walk::group::Asker;
use crate::world::{Agent, Stream, World};

/// Who is running, and for whom. A query's block or an asked one changes it for a while.
#[derive(Clone, Copy)]
pub struct Runner {
    pub agent: Agent,
    pub asker: Asker,
    /// In place of the agent's own, in reporters and query blocks, which cannot move that on.
    pub lent: Option<Stream>,
}

pub struct Turn {
    pub runner: Runner,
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
            runner: Runner { agent: Agent::OBSERVER, asker: Asker::OBSERVER, lent: None },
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
        self.runner.agent
    }

    #[inline(always)]
    pub fn slot(&self) -> u32 {
        self.runner.agent.slot
    }

    #[inline(always)]
    pub fn local(&self, local: LocalId) -> &Datum {
        &self.stack[self.base + local.index()]
    }

    #[inline(always)]
    pub fn local_mut(&mut self, local: LocalId) -> &mut Datum {
        self.at(local.index())
    }

    /// A place on the stack, counted from the present call's first local.
    #[inline(always)]
    pub fn at(&mut self, offset: usize) -> &mut Datum {
        &mut self.stack[self.base + offset]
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

    #[inline(always)]
    pub fn stream(&self, world: &World, site: u32) -> Stream {
        self.runner.lent.unwrap_or_else(|| world.stream(self.agent())).at_site(site)
    }
}
