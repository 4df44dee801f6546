//! The world: turtles, patches, links and globals, with their geometry and random streams. It knows no language.

mod area;
mod backup;
pub mod color;
pub mod drawing;
mod flight;
mod grabs;
pub mod index;
pub mod layer;
mod layout;
mod links;
mod lookups;
mod motion;
mod names;
pub mod neighbours;
mod owners;
mod patches;
mod pen;
pub mod plot;
mod population;
mod random;
mod ranks;
mod redeclaring;
mod saved;
mod schema;
mod set;
pub mod shapes;
mod size;
mod snapshot;
pub mod squares;
pub mod stencil;
mod topology;
mod turtles;
pub mod variables;
mod volume;

pub use area::Area;
pub use backup::{Backup, Footprint};
pub use index::NONE;
pub use links::{EVERY_KIND, LinkKind};
pub use owners::Owners;
pub use population::{Agent, Census, Kind, PerKind, Population};
pub use random::Stream;
pub use schema::{LinkDeclaration, Origin, Schema, Setting};
pub use set::Set;
pub use topology::{Axis, Edges, Location, Point, Radius, Topology, ahead, square_limit};
pub use turtles::{Breed, EVERY_BREED, TURNS_AHEAD, TurtleVariables, Turtles};
pub use variables::Variable;
pub use volume::{ON_GROUND, Volume};

use crate::diagnostic::Message;
use crate::maths::{self, Numbers, PIECE};
use crate::scene::Orbit;
use crate::shortcuts::Shortcuts;
use crate::value::{Budget, Column, Ids, NOBODY, Selection, Value};
use layer::Layer;
use links::Links;
use patches::Patches;
use population::Observer;
use std::{borrow::Cow, sync::Arc};
use variables::PC;

// The names under which streams branch from the seed.
const OBSERVER_STREAM: u64 = 0;
const PATCH_STREAMS: u64 = 1;
const MONITOR_STREAMS: u64 = 2;
const TURTLE_STREAMS: u64 = 3;
const ORDER_STREAM: u64 = 4;
const RESIZED_STREAMS: u64 = 5;
const LINK_STREAMS: u64 = 6;

#[derive(Clone)]
pub struct World {
    pub schema: Arc<Schema>,
    pub topology: Topology,
    pub shortcuts: Shortcuts,
    pub budget: Budget,
    pub globals: Vec<Value>,
    observer: Observer,
    pub turtles: Turtles,
    pub patches: Patches,
    pub links: Links,
    pub background: f64,
    pub drawing: drawing::Drawing,
    pub plots: plot::Plots,
    pub grabs: grabs::Grabs,
    pub displayed: bool,
    /// The who number of the turtle that the view keeps in its middle, or `nobody`.
    pub followed: f64,
    /// Where `setview` has put the camera.
    pub orbit: Orbit,
    pub ticks: u64,
    pub timer_start: f64,
    /// Grows at every `ca`.
    pub clearings: u64,
    seed: Stream,
    /// Who numbers have started again this often since the seed was set. A second `setup` is a new run.
    restarts: u64,
    /// For the order of turns, which so disturbs no agent's draws.
    order: Stream,
}

/// Works on the population of a kind. Unlike a `dyn Population`, it lets hot code be inlined.
macro_rules! with_population {
    ($world:expr, $kind:expr, $($method:tt)+) => {
        match $kind {
            Kind::Turtle => $world.turtles.$($method)+,
            Kind::Patch => $world.patches.$($method)+,
            Kind::Link => $world.links.$($method)+,
            Kind::Observer => $world.observer.$($method)+,
        }
    };
}

impl World {
    pub fn new(schema: Arc<Schema>, seed: u64, shortcuts: Shortcuts) -> World {
        let mut globals = schema.starts_of(Kind::Observer).to_vec();
        schema.settings.iter().for_each(|setting| globals[setting.global] = setting.first.clone());
        let topology = schema.topology;
        let unseeded = Stream::from_seed(0);
        let mut world = World {
            topology,
            shortcuts,
            budget: Budget::default(),
            globals,
            observer: Observer(unseeded),
            turtles: Turtles::new(topology, schema.starts_of(Kind::Turtle), schema.breeds.len(), unseeded),
            patches: Patches::new(topology, schema.starts_of(Kind::Patch), shortcuts.byte_layers, unseeded),
            links: Links::new(&schema.link_kinds, schema.starts_of(Kind::Link), unseeded),
            background: 0.0,
            drawing: Default::default(),
            plots: Default::default(),
            grabs: Default::default(),
            displayed: true,
            followed: NOBODY,
            orbit: Orbit::USUAL,
            ticks: 0,
            timer_start: 0.0,
            clearings: 0,
            seed: unseeded,
            restarts: 0,
            order: unseeded,
            schema,
        };
        world.reseed(seed);
        world
    }

    pub fn reseed(&mut self, seed: u64) {
        self.seed = Stream::from_seed(seed);
        self.restarts = 0;
        self.order = self.seed.branch(ORDER_STREAM);
        self.observer = Observer(self.seed.branch(OBSERVER_STREAM));
        self.patches.restart_streams(self.seed.branch(PATCH_STREAMS));
        self.turtles.restart_streams(self.turtle_source());
        self.links.restart_streams(self.link_source());
    }

    fn link_source(&self) -> Stream {
        self.seed.branch(LINK_STREAMS).branch(self.restarts)
    }

    fn turtle_source(&self) -> Stream {
        self.seed.branch(TURTLE_STREAMS).branch(self.restarts)
    }

    /// A stream for code that only looks on, which changes from step to step and disturbs no other.
    pub fn monitor_stream(&self) -> Stream {
        self.seed.branch(MONITOR_STREAMS).branch(self.ticks)
    }

    /// A fresh stream for putting two or more agents in a random order.
    pub fn next_order(&mut self) -> Stream {
        let next = self.coming_order();
        self.order.advance();
        next
    }

    /// What [`World::next_order`] will give.
    pub fn coming_order(&self) -> Stream {
        let mut order = self.order;
        order.advance();
        order.branch(0)
    }

    pub fn population(&self, kind: Kind) -> &dyn Population {
        match kind {
            Kind::Observer => &self.observer,
            Kind::Turtle => &self.turtles,
            Kind::Patch => &self.patches,
            Kind::Link => &self.links,
        }
    }

    /// The slots of all living agents of a kind, in their order.
    pub fn agents_of(&self, kind: Kind) -> Ids {
        match kind {
            Kind::Observer => Ids::one(0),
            Kind::Turtle => self.everyone(Set::Turtles(EVERY_BREED)),
            Kind::Patch => self.everyone(Set::Patches),
            Kind::Link => self.everyone(Set::Links(EVERY_KIND)),
        }
    }

    #[inline(always)]
    pub fn stream(&self, agent: Agent) -> Stream {
        with_population!(self, agent.kind, stream(agent.slot))
    }

    #[inline(always)]
    pub fn streams_mut(&mut self, kind: Kind) -> &mut [Stream] {
        with_population!(self, kind, streams_mut())
    }

    /// Patches that never draw get no streams of their own.
    #[inline(always)]
    pub fn set_stream(&mut self, agent: Agent, stream: Stream) {
        if agent.kind != Kind::Patch || self.stream(agent) != stream {
            self.streams_mut(agent.kind)[agent.slot as usize] = stream;
        }
    }

    #[inline(always)]
    pub fn point(&self, agent: Agent) -> Point {
        with_population!(self, agent.kind, point(agent.slot))
    }

    #[inline(always)]
    pub fn heading(&self, agent: Agent) -> f64 {
        with_population!(self, agent.kind, heading(agent.slot))
    }

    #[inline(always)]
    pub fn is_alive(&self, agent: Agent) -> bool {
        with_population!(self, agent.kind, is_alive(agent.slot))
    }

    #[inline(always)]
    pub fn id(&self, agent: Agent) -> u64 {
        match agent.kind {
            Kind::Link => self.link_id(agent.slot),
            kind => with_population!(self, kind, id(agent.slot)),
        }
    }

    /// Grows whenever an agent dies, so that a group can tell when to look for its dead.
    #[inline(always)]
    pub fn deaths(&self) -> u64 {
        self.turtles.census.deaths + self.links.deaths
    }

    /// Whether a pass over all of one kind would be long enough to share. Those over patches are the quicker.
    pub fn is_worth_threads(&self) -> bool {
        self.shortcuts.threads && self.turtles.slots().max(self.topology.patch_count() / 4) >= 4 * PIECE
    }

    /// The x (0) or y (1) of each of some agents.
    pub fn coordinates(&self, kind: Kind, slots: Selection, axis: usize) -> Cow<'_, [f64]> {
        let (stored, topology) = (if axis == 0 { &self.turtles.xs } else { &self.turtles.ys }, self.topology);
        match kind {
            Kind::Turtle => slots.view(stored),
            Kind::Patch if axis == 0 => slots.iter().map(|slot| topology.centre(slot)[0]).collect(),
            Kind::Patch => slots.iter().map(|slot| topology.centre(slot)[1]).collect(),
            _ => slots.iter().map(|slot| self.point(Agent { kind, slot })[axis]).collect(),
        }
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
        self.turtles.patches_under(slots)
    }

    /// The patch at an offset from an agent, or [`NONE`].
    #[inline(always)]
    pub fn patch_at(&self, agent: Agent, [dx, dy]: Point) -> u32 {
        let [x, y] = self.point(agent);
        self.patch_named([x + dx, y + dy])
    }

    /// The same for each of some agents.
    pub fn patches_at(&self, kind: Kind, slots: Selection, offsets: [Numbers; 2]) -> Vec<u32> {
        let topology = self.topology;
        let [xs, ys] = [0, 1].map(|axis| {
            let own = self.coordinates(kind, slots, axis);
            let mut moved =
                maths::zip(slots.len(), Numbers::Each(&own), offsets[axis], |own, offset| own + offset);
            topology.axes()[axis].wrap_all(&mut moved);
            moved
        });
        topology.patches_or_none(&xs, &ys)
    }

    /// The patch at an angle from an agent's heading and a distance, or [`NONE`].
    #[inline]
    pub fn patch_towards(&self, agent: Agent, angle: f64, distance: f64) -> u32 {
        let heading = maths::HEADINGS.wrap(self.heading(agent) + angle);
        self.patch_at(agent, ahead([0.0; 2], heading, distance))
    }

    #[inline]
    pub fn kill(&mut self, slot: u32) {
        if !self.grabs.is_empty() {
            self.grabs.release_turtle(self.turtles.whos[slot as usize]);
        }
        if self.links.slots() > 0 {
            self.links.remove_all_at(slot);
        }
        self.turtles.kill(slot);
    }

    /// Clears away the dead, the turtles once they are many. Slots change, so no group may be running.
    #[inline]
    pub fn compact(&mut self) {
        self.links.release();
        if self.turtles.has_many_dead() {
            self.compact_turtles();
        }
    }

    #[inline(never)]
    fn compact_turtles(&mut self) {
        let living = self.turtles.members(EVERY_BREED);
        if self.links.slots() > 0 {
            self.links.renumber(living.all(), self.turtles.slots());
        }
        self.turtles.keep_only(living.all());
    }

    /// Makes a whole number of turtles at the origin, with their headings spread evenly.
    pub fn create_evenly(&mut self, breed: Breed, count: f64) -> Result<Ids, Message> {
        self.turtles.check_room(count)?;
        Ok(self
            .turtles
            .create(breed, (0..count as u32).map(|index| ([0.0; 2], 360.0 * f64::from(index) / count))))
    }

    /// Makes a turtle on each patch, with a heading from its draw.
    pub fn sprout(&mut self, parents: impl ExactSizeIterator<Item = (u32, Stream)>) -> Ids {
        let starts = parents.map(|(patch, stream)| (self.topology.centre(patch), 360.0 * stream.fraction()));
        self.turtles.create(EVERY_BREED, starts)
    }

    /// Has a turtle take hold of another, if that one is alive and free.
    pub fn grab(&mut self, slot: u32, partner: f64, job: u64) -> bool {
        self.turtles.slot_of(partner).is_some()
            && self.grabs.grab(self.turtles.whos[slot as usize], partner, job)
    }

    pub fn let_go(&mut self, slot: u32, job: u64) {
        self.grabs.release(self.turtles.whos[slot as usize], job);
    }

    pub fn clear_turtles(&mut self) {
        self.restarts += 1;
        self.followed = NOBODY;
        self.turtles.clear(self.turtle_source());
        self.links.clear(&self.schema.link_kinds, self.link_source());
        self.grabs = Default::default();
    }

    pub fn clear_graphics(&mut self) {
        self.patches.layers[usize::from(PC)] = Layer::same(self.background);
        self.drawing = Default::default();
    }

    pub fn clear_patches(&mut self) {
        self.patches.clear();
        self.clear_graphics();
    }

    pub fn clear_all(&mut self) {
        self.background = 0.0;
        self.orbit = Orbit::USUAL;
        self.clear_turtles();
        self.clear_patches();
        let old = std::mem::replace(&mut self.globals, self.schema.starts_of(Kind::Observer).to_vec());
        for setting in &self.schema.settings {
            self.globals[setting.global] = old[setting.global].clone();
        }
        self.plots = Default::default();
        self.ticks = 0;
        self.clearings += 1;
    }

    /// Repaints the patches that show the old background.
    pub fn set_background(&mut self, color: f64) {
        let new = color::wrap(color);
        let old = std::mem::replace(&mut self.background, new);
        let colors = match self.patches.layers[usize::from(PC)].widen() {
            Column::One(Value::Number(only)) => std::slice::from_mut(only),
            Column::Numbers(colors) => colors,
            _ => &mut [],
        };
        colors.iter_mut().filter(|color| **color == old).for_each(|color| *color = new);
    }
}
