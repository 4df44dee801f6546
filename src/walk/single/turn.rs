//! The state of the one agent that is running.

use super::datum::Datum;
use super::node::Exit;
use super::pool::Pool;
use crate::program::ProcedureId;
use crate::walk::group::Asker;
use crate::walk::{Machine, Unwind};
use crate::world::{Agent, Kind, NONE, Stream, World};

/// Who is running, and for whom. A query's block or an asked one changes it for a while.
#[derive(Clone, Copy)]
pub struct Running {
    agent: Agent,
    pub asker: Asker,
    /// What it draws from. The world's copy of its own is stale until [`Running::save`].
    pub stream: Stream,
    /// Whether that is not its own, as in reporters and query blocks, which cannot move that on.
    pub is_lent: bool,
    /// The patch under a turtle, with the layout of the turtles at which it was there.
    underfoot: (u64, u32),
}

const NOT_KNOWN: (u64, u32) = (u64::MAX, NONE);

impl Running {
    #[inline(always)]
    pub fn switch_to(&mut self, agent: Agent) {
        self.agent = agent;
        self.underfoot.0 = NOT_KNOWN.0;
    }

    #[inline(always)]
    pub fn lend(&mut self, stream: Stream) {
        self.stream = stream;
        self.is_lent = true;
    }

    /// Must come before anything but this walker could draw for the agent.
    #[inline(always)]
    pub fn save(&self, world: &mut World) {
        if !self.is_lent {
            world.set_stream(self.agent, self.stream);
        }
    }

    /// Must come after.
    #[inline(always)]
    pub fn load(&mut self, world: &World) {
        if !self.is_lent {
            self.stream = world.stream(self.agent);
        }
    }
}

/// A place on the stack, counted from the base.
#[derive(Clone, Copy)]
pub struct Register(pub usize);

pub struct TurnState {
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
    /// The reason for the last [`Exit::Unwind`].
    unwind: Option<Box<Unwind>>,
    pub pool: Pool,
}

impl Default for TurnState {
    fn default() -> TurnState {
        let running = Running {
            agent: Agent::OBSERVER,
            asker: Asker::OBSERVER,
            stream: Stream::from_seed(0),
            is_lent: false,
            underfoot: NOT_KNOWN,
        };
        TurnState {
            running,
            stack: Vec::new(),
            base: 0,
            floor: 0,
            result: Datum::default(),
            callee: ProcedureId(0),
            unwind: None,
            pool: Pool::default(),
        }
    }
}

impl TurnState {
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

    #[inline(always)]
    pub fn stream(&self, site: u32) -> Stream {
        self.running.stream.at_site(site)
    }

    /// Moves on the random stream of a command that has worked out its inputs, if they `draw`.
    #[inline(always)]
    pub fn after_inputs(&mut self, draws: bool) {
        if draws {
            self.running.stream.advance();
        }
    }

    /// The patch that the agent stands on or is, or [`NONE`].
    #[inline(always)]
    pub fn patch_under(&mut self, world: &World) -> u32 {
        let Running { agent, underfoot: (layout, patch), .. } = self.running;
        match agent.kind {
            _ if layout == world.turtles.layout => patch,
            Kind::Patch => agent.slot,
            Kind::Turtle => self.stands_on(world, world.turtles.patch_under(agent.slot)),
            Kind::Observer | Kind::Link => world.patch_under(Agent::OBSERVER),
        }
    }

    /// Notes where the running turtle is, until any turtle moves.
    #[inline(always)]
    pub fn stands_on(&mut self, world: &World, patch: u32) -> u32 {
        self.running.underfoot = (world.turtles.layout, patch);
        patch
    }

    #[cold]
    pub fn unwind(&mut self, why: Box<Unwind>) -> Exit {
        self.unwind = Some(why);
        Exit::Unwind
    }

    #[cold]
    pub fn take_unwind(&mut self) -> Box<Unwind> {
        self.unwind.take().expect("a step that unwinds leaves its reason")
    }
}

impl Machine<'_> {
    #[cold]
    pub(super) fn halted(&mut self) -> Exit {
        self.turn.unwind(Unwind::Halt(None).into())
    }

    /// Does work that draws from a stream of its own, which branches from the agent's at a site.
    #[inline(always)]
    pub(super) fn lending<T>(&mut self, site: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        let Running { stream, is_lent, .. } = self.turn.running;
        self.turn.running.lend(stream.at_site(site).branch(0));
        let result = work(self);
        self.turn.running.stream = stream;
        self.turn.running.is_lent = is_lent;
        result
    }
}
