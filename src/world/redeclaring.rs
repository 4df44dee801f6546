//! How a living world takes on a new declaration.

use super::schema::Schema;
use super::variables::*;
use super::{Kind, Layer, RESIZED_STREAMS, Topology, Variable, World};
use crate::diagnostic::Message;
use crate::value::{Column, Value};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Puts what was stored for the declared variables of an old schema in the order of a new one's. `filled` gives
/// the storage of a variable that holds one value everywhere.
fn rearrange<T>(
    stored: &mut Vec<T>,
    kind: Kind,
    [old, new]: [&Schema; 2],
    filled: impl Fn(Value) -> T,
    is_zero: impl Fn(&T) -> bool,
) {
    let built_in = stored.len() - old.declared_variables(kind).count();
    let mut kept: BTreeMap<&str, T> = BTreeMap::new();
    for (variable, values) in old.declared_variables(kind).zip(stored.split_off(built_in)) {
        // A variable that nothing has set takes the starting value that its new use implies.
        if old.starts.contains_key(&variable) || !is_zero(&values) {
            kept.insert(old.name(variable), values);
        }
    }
    let take = |variable| kept.remove(new.name(variable)).unwrap_or_else(|| filled(new.start(variable)));
    stored.extend(new.declared_variables(kind).map(take));
}

fn is_all_zero(column: &Column) -> bool {
    match column {
        Column::One(only) => *only == Value::ZERO,
        Column::Numbers(numbers) => numbers.iter().all(|number| *number == 0.0),
        _ => false,
    }
}

impl World {
    /// Keeps every value by the name of its variable, and every patch by its coordinates. A setting keeps
    /// its value too, unless its declared first value has changed or it is no longer a choice.
    pub fn adopt(&mut self, schema: Arc<Schema>) {
        let old = std::mem::replace(&mut self.schema, schema.clone());
        let both = [&*old, &*schema];
        let is_zero_layer = |layer: &Layer| match layer {
            Layer::Bytes(bytes) => bytes.iter().all(|byte| *byte == 0),
            Layer::Coded(codes, dictionary) => {
                codes.iter().all(|&code| dictionary[usize::from(code)] == Value::ZERO)
            }
            Layer::Wide(column) => is_all_zero(column),
        };
        rearrange(&mut self.globals, Kind::Observer, both, |start| start, |value| *value == Value::ZERO);
        rearrange(&mut self.turtles.columns, Kind::Turtle, both, Column::One, is_all_zero);
        rearrange(&mut self.patches.layers, Kind::Patch, both, Layer::filled, is_zero_layer);
        rearrange(&mut self.links.columns, Kind::Link, both, Column::One, is_all_zero);
        self.turtles.starts = schema.starts_of(Kind::Turtle);
        self.patches.starts = schema.starts_of(Kind::Patch);
        self.links.starts = schema.starts_of(Kind::Link);
        self.links.redeclare(&schema.link_kinds);
        for setting in &schema.settings {
            let value = &mut self.globals[setting.global];
            let before = old.setting(&schema.globals[setting.global]);
            if before.is_none_or(|before| before.first != setting.first) || !setting.admits(value) {
                *value = setting.first.clone();
            }
        }
        // A size from `resize-world` stays, unless the declared one has changed or the patches no longer fit.
        let topology = if old.topology == schema.topology && self.schema.has_room_for(self.topology).is_ok() {
            self.topology
        } else {
            schema.topology
        };
        self.turtles.reshape(topology, schema.breeds.len());
        if std::mem::replace(&mut self.topology, topology) != topology {
            self.patches.reshape(topology, self.background, self.observer.0);
        }
    }

    /// All that agents of a kind keep. The observer's are the globals.
    pub fn variables_of(&self, kind: Kind) -> impl DoubleEndedIterator<Item = Variable> + use<> {
        let topology = self.topology;
        self.schema
            .variables_of(kind)
            .filter(move |&variable| variable != Variable::Turtle(ALIVE) && variable.exists_in(&topology))
    }

    /// A declared one wins over a built-in one.
    pub fn variable_named(&self, kind: Kind, name: &str) -> Option<Variable> {
        self.variables_of(kind).rfind(|&variable| self.schema.name(variable) == name)
    }

    /// Does what `ca` does, and gives the world another size.
    pub fn resize(&mut self, width: f64, height: f64) -> Result<(), Message> {
        let topology = self.schema.topology.resized(width, height)?;
        self.schema.has_room_for(topology)?;
        self.clear_all();
        self.take_topology(topology);
        Ok(())
    }

    /// Does what `ct` and `cp` do, and gives the patches other ranges of x and y.
    pub fn rebound(&mut self, ranges: [[f64; 2]; 2]) -> Result<(), Message> {
        let topology = Topology::between(ranges, self.topology.edges())?.with_height(self.height())?;
        self.schema.has_room_for(topology)?;
        self.clear_turtles();
        self.clear_patches();
        self.take_topology(topology);
        Ok(())
    }

    fn take_topology(&mut self, topology: Topology) {
        if std::mem::replace(&mut self.topology, topology) != topology {
            self.turtles.reshape(topology, self.schema.breeds.len());
            self.patches.replace_all(topology, self.seed.branch(RESIZED_STREAMS).branch(self.restarts));
        }
    }
}
