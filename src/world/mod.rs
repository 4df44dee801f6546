//! The world: turtles, patches and globals, with their geometry and random streams. It knows no language.

pub mod color;
pub mod drawing;
mod grabs;
pub mod index;
pub mod layer;
mod motion;
pub mod neighbours;
pub mod plot;
mod random;
mod ranks;
mod schema;
pub mod shapes;
mod snapshot;
mod topology;
mod turtles;
pub mod variables;

pub use index::NONE;
pub use motion::ahead;
pub use random::Stream;
pub use schema::Schema;
pub use topology::{Axis, Edges, Point, Topology, square_limit};
pub use turtles::{Breed, EVERY_BREED, Turtles};
pub use variables::Variable;

use crate::value::{Column, Numbers, Selection, Value};
use layer::Layer;
use std::{borrow::Cow, sync::Arc};
use variables::PC;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Observer,
    Turtle,
    Patch,
}

impl Kind {
    pub const ALL: [Kind; 3] = [Kind::Observer, Kind::Turtle, Kind::Patch];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    pub kind: Kind,
    pub slot: u32,
}

// The names under which streams branch from the seed.
const OBSERVER_STREAM: u64 = 0;
const PATCH_STREAMS: u64 = 1;
const MONITOR_STREAMS: u64 = 2;
const TURTLE_STREAMS: u64 = 3;

#[derive(Clone)]
pub struct World {
    pub schema: Arc<Schema>,
    pub topology: Topology,
    pub globals: Vec<Value>,
    pub turtles: Turtles,
    /// By variable. One that is the same everywhere takes no memory.
    pub patches: Vec<Layer>,
    pub background: f64,
    pub drawing: drawing::Drawing,
    pub plot: plot::Plot,
    pub grabs: grabs::Grabs,
    /// Whether queries use the spatial index, or scan everyone.
    pub indexed: bool,
    /// Whether work on many agents may use all threads.
    pub parallel: bool,
    pub displayed: bool,
    pub ticks: u64,
    pub timer_start: f64,
    /// Grows whenever a turtle dies, so that a group can tell when to look for its dead.
    pub deaths: u64,
    /// Grows whenever who numbers start again.
    pub generation: u64,
    /// Grows at every `ca`.
    pub clearings: u64,
    seed: Stream,
    /// Who numbers have started again this often since the seed was set. A second `setup` is a new run.
    restarts: u64,
    observer_stream: Stream,
    /// Empty until a patch has drawn.
    patch_streams: Vec<Stream>,
}

impl World {
    pub fn new(schema: Arc<Schema>, seed: u64, indexed: bool) -> World {
        let mut globals = vec![Value::ZERO; schema.globals.len()];
        schema.settings.iter().for_each(|(number, first)| globals[usize::from(*number)] = first.clone());
        let unseeded = Stream::from_seed(0);
        let mut world = World {
            topology: schema.topology,
            globals,
            turtles: Turtles::new(
                schema.topology,
                schema.turtle_variables.len(),
                schema.breeds.len(),
                unseeded,
            ),
            patches: vec![Layer::ZERO; schema.patch_variables.len()],
            background: 0.0,
            drawing: Default::default(),
            plot: Default::default(),
            grabs: Default::default(),
            indexed,
            parallel: false,
            displayed: true,
            ticks: 0,
            timer_start: 0.0,
            deaths: 0,
            generation: 0,
            clearings: 0,
            seed: unseeded,
            restarts: 0,
            observer_stream: unseeded,
            patch_streams: Vec::new(),
            schema,
        };
        world.reseed(seed);
        world
    }

    pub fn reseed(&mut self, seed: u64) {
        self.seed = Stream::from_seed(seed);
        self.restarts = 0;
        self.observer_stream = self.seed.branch(OBSERVER_STREAM);
        self.patch_streams = Vec::new();
        self.turtles.restart_streams(self.turtle_source());
    }

    fn turtle_source(&self) -> Stream {
        self.seed.branch(TURTLE_STREAMS).branch(self.restarts)
    }

    /// A stream for code that only looks on, which changes from step to step and disturbs no other.
    pub fn monitor_stream(&self) -> Stream {
        self.seed.branch(MONITOR_STREAMS).branch(self.ticks)
    }

    #[inline]
    pub fn stream(&self, Agent { kind, slot }: Agent) -> Stream {
        match kind {
            Kind::Observer => self.observer_stream,
            Kind::Turtle => self.turtles.streams[slot as usize],
            Kind::Patch => match self.patch_streams.get(slot as usize) {
                Some(stream) => *stream,
                None => self.seed.branch(PATCH_STREAMS).branch(slot.into()),
            },
        }
    }

    pub fn streams(&self, kind: Kind, slots: Selection) -> Vec<Stream> {
        match kind {
            Kind::Turtle => slots.gather(&self.turtles.streams),
            Kind::Patch if !self.patch_streams.is_empty() => slots.gather(&self.patch_streams),
            _ => slots.iter().map(|slot| self.stream(Agent { kind, slot })).collect(),
        }
    }

    #[inline]
    pub fn streams_mut(&mut self, kind: Kind) -> &mut [Stream] {
        match kind {
            Kind::Observer => std::slice::from_mut(&mut self.observer_stream),
            Kind::Turtle => &mut self.turtles.streams,
            Kind::Patch => {
                if self.patch_streams.is_empty() {
                    let all = 0..self.topology.patch_count() as u32;
                    self.patch_streams = all.map(|slot| self.stream(Agent { kind, slot })).collect();
                }
                &mut self.patch_streams
            }
        }
    }

    /// Where an agent stands. The observer stands at the origin.
    #[inline]
    pub fn point(&self, Agent { kind, slot }: Agent) -> Point {
        match kind {
            Kind::Observer => [0.0; 2],
            Kind::Turtle => self.turtles.point(slot),
            Kind::Patch => self.topology.centre(slot),
        }
    }

    /// The x (0) or y (1) of each of some agents.
    pub fn coordinates(&self, kind: Kind, slots: Selection, axis: usize) -> Cow<'_, [f64]> {
        let stored = if axis == 0 { &self.turtles.xs } else { &self.turtles.ys };
        match (kind, slots) {
            (Kind::Turtle, Selection::Run(start, end)) => {
                Cow::Borrowed(&stored[start as usize..end as usize])
            }
            (Kind::Turtle, _) => Cow::Owned(slots.gather(stored)),
            _ => slots.iter().map(|slot| self.point(Agent { kind, slot })[axis]).collect(),
        }
    }

    /// Patches and the observer face up.
    #[inline]
    pub fn heading(&self, Agent { kind, slot }: Agent) -> f64 {
        if kind == Kind::Turtle { self.turtles.headings[slot as usize] } else { 0.0 }
    }

    /// The patch that an agent stands on or is, or [`NONE`].
    #[inline(always)]
    pub fn patch_under(&self, agent: Agent) -> u32 {
        if agent.kind == Kind::Patch {
            agent.slot
        } else {
            self.topology.patch_at(self.point(agent)).unwrap_or(NONE)
        }
    }

    /// The patch under each of some turtles, or [`NONE`].
    pub fn patches_under(&self, slots: Selection) -> Vec<u32> {
        let ([xs, ys], topology) =
            ([0, 1].map(|axis| self.coordinates(Kind::Turtle, slots, axis)), self.topology);
        crate::maths::zip(
            slots.len(),
            Numbers::Each(&xs),
            Numbers::Each(&ys),
            #[inline(always)]
            move |x, y| topology.patch_or_none([x, y]),
        )
    }

    /// The patch at an offset from an agent, or [`NONE`].
    #[inline]
    pub fn patch_at(&self, agent: Agent, [dx, dy]: Point) -> u32 {
        let [x, y] = self.point(agent);
        self.topology.patch_at(self.topology.wrap([x + dx, y + dy])).unwrap_or(NONE)
    }

    /// The patch at an angle from an agent's heading and a distance, or [`NONE`].
    #[inline]
    pub fn patch_towards(&self, agent: Agent, angle: f64, distance: f64) -> u32 {
        let heading = crate::maths::HEADINGS.wrap(self.heading(agent) + angle);
        self.patch_at(agent, ahead([0.0; 2], heading, distance))
    }

    /// The turtles of a breed on a patch, in who order.
    #[inline]
    pub fn turtles_on(&self, patch: u32, breed: Breed) -> impl Iterator<Item = u32> {
        let listed = (self.indexed && patch != NONE).then(|| self.turtles.occupancy().on(patch));
        let scanned = 0..if self.indexed { 0 } else { self.turtles.slots() as u32 };
        let scanned =
            scanned.filter(move |&slot| self.topology.patch_at(self.turtles.point(slot)) == Some(patch));
        listed.into_iter().flatten().chain(scanned).filter(move |&slot| self.turtles.is_of(slot, breed))
    }

    pub fn kill(&mut self, slots: Selection) {
        if !self.grabs.is_empty() {
            slots.iter().for_each(|slot| self.grabs.release_turtle(self.turtles.whos[slot as usize]));
        }
        self.turtles.kill(slots);
        self.deaths += 1;
    }

    pub fn clear_turtles(&mut self) {
        self.restarts += 1;
        let (variables, breeds) = (self.schema.turtle_variables.len(), self.schema.breeds.len());
        let layout = self.turtles.layout + 1;
        self.turtles = Turtles::new(self.topology, variables, breeds, self.turtle_source());
        self.turtles.layout = layout;
        self.grabs = Default::default();
        self.generation += 1;
        self.deaths += 1;
    }

    pub fn clear_graphics(&mut self) {
        self.patches[usize::from(PC)] = Layer::same(self.background);
        self.drawing = Default::default();
    }

    pub fn clear_patches(&mut self) {
        self.patches.fill(Layer::ZERO);
        self.clear_graphics();
    }

    pub fn clear_all(&mut self) {
        self.background = 0.0;
        self.clear_turtles();
        self.clear_patches();
        let old = std::mem::replace(&mut self.globals, vec![Value::ZERO; self.schema.globals.len()]);
        for &(number, _) in &self.schema.settings {
            self.globals[usize::from(number)] = old[usize::from(number)].clone();
        }
        self.plot = Default::default();
        self.ticks = 0;
        self.clearings += 1;
    }

    /// Repaints the patches that show the old background.
    pub fn set_background(&mut self, color: f64) {
        let new = color::COLORS.wrap(color);
        let old = std::mem::replace(&mut self.background, new);
        let colors = match self.patches[usize::from(PC)].widen() {
            Column::One(Value::Number(only)) => std::slice::from_mut(only),
            Column::Numbers(colors) => colors,
            _ => &mut [],
        };
        colors.iter_mut().filter(|color| **color == old).for_each(|color| *color = new);
    }
}
