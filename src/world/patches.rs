//! The patches, as layers. A patch's slot is its number in rows from the top.

use super::layer::Layer;
use super::variables::PC;
use super::{Census, Point, Population, Stream, Topology};
use crate::value::{Column, Selection, Value};
use std::sync::Arc;

#[derive(Clone)]
pub struct Patches {
    topology: Topology,
    /// By variable. One that is the same everywhere takes no memory.
    pub layers: Vec<Layer>,
    /// What each variable starts as.
    pub(super) starts: Arc<[Value]>,
    /// Whether a layer may take the form of bytes.
    pub uses_bytes: bool,
    /// What the streams branch from.
    pub(super) source: Stream,
    /// Empty until a patch has drawn.
    pub(super) streams: Vec<Stream>,
    /// Grows whenever all patches are replaced.
    generation: u64,
}

impl Patches {
    pub fn new(topology: Topology, starts: Arc<[Value]>, uses_bytes: bool, source: Stream) -> Patches {
        let layers = starts.iter().cloned().map(Layer::filled).collect();
        Patches { topology, layers, starts, uses_bytes, source, streams: Vec::new(), generation: 0 }
    }

    /// The layers must be clear.
    pub(super) fn replace_all(&mut self, topology: Topology, source: Stream) {
        self.topology = topology;
        self.generation += 1;
        self.restart_streams(source);
    }

    pub(super) fn clear(&mut self) {
        self.layers = self.starts.iter().cloned().map(Layer::filled).collect();
    }

    #[inline(always)]
    pub(super) fn set(&mut self, variable: u16, patch: u32, value: Value) {
        let len = self.topology.patch_count();
        let layer = &mut self.layers[usize::from(variable)];
        if self.uses_bytes { layer.set(len, patch, value) } else { layer.widen().set(len, patch, value) }
    }

    pub(super) fn scatter(&mut self, variable: u16, patches: Selection, values: Column) {
        let len = self.topology.patch_count();
        let layer = &mut self.layers[usize::from(variable)];
        if self.uses_bytes {
            layer.scatter(len, patches, values)
        } else {
            layer.widen().scatter(len, patches, values)
        }
    }

    pub(super) fn restart_streams(&mut self, source: Stream) {
        self.source = source;
        self.streams = Vec::new();
    }

    /// Keeps every patch by its coordinates. The new ones have the background colour, and streams that
    /// have been used start again from `source`.
    pub(super) fn reshape(&mut self, topology: Topology, background: f64, source: Stream) {
        let old = std::mem::replace(&mut self.topology, topology);
        let both = (0..old.patch_count() as u32)
            .filter_map(|from| Some((from, topology.patch_at(old.centre(from))?)));
        let (from, to): (Vec<u32>, Vec<u32>) = both.unzip();
        for variable in 0..self.layers.len() as u16 {
            let start =
                if variable == PC { background.into() } else { self.starts[usize::from(variable)].clone() };
            let new = Layer::filled(start);
            let layer = std::mem::replace(&mut self.layers[usize::from(variable)], new);
            self.scatter(variable, Selection::List(&to), layer.gather(Selection::List(&from)));
        }
        if !self.streams.is_empty() {
            self.streams = self.branched(source);
        }
    }

    #[cold]
    fn branched(&self, source: Stream) -> Vec<Stream> {
        (0..self.topology.patch_count() as u64).map(|patch| source.branch(patch)).collect()
    }

    /// What a saved run needs beside the patches' variables: their streams, and the source of those.
    /// It names every field, so that a new one does not compile until someone has decided whether to save it.
    pub(super) fn saved_state(&self) -> (&[Stream], Stream) {
        let Patches { streams, source, layers: _, topology: _, starts: _, uses_bytes: _, generation: _ } =
            self;
        (streams, *source)
    }
}

impl Population for Patches {
    #[inline]
    fn point(&self, slot: u32) -> Point {
        self.topology.centre(slot)
    }

    #[inline]
    fn stream(&self, slot: u32) -> Stream {
        self.streams.get(slot as usize).copied().unwrap_or_else(|| self.source.branch(slot.into()))
    }

    fn streams(&self, slots: Selection) -> Vec<Stream> {
        if self.streams.is_empty() {
            return slots.iter().map(|slot| self.stream(slot)).collect();
        }
        slots.gather(&self.streams)
    }

    #[inline]
    fn streams_mut(&mut self) -> &mut [Stream] {
        if self.streams.is_empty() {
            self.streams = self.branched(self.source);
        }
        &mut self.streams
    }

    fn census(&self) -> Census {
        Census { generation: self.generation, ..Census::default() }
    }
}
