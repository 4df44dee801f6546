//! What a program declares about its world, and how a living world takes on a new declaration.

use super::variables::{PATCH_VARIABLES, PC, TURTLE_VARIABLES};
use super::{Layer, Owners, Topology, Variable, World};
use crate::scene::Shape;
use crate::value::{Column, Value};
use std::{collections::BTreeMap, sync::Arc};

#[derive(Clone, Debug)]
pub struct Schema {
    pub topology: Topology,
    pub globals: Vec<String>,
    /// The globals that are sliders and switches, with their first values. `ca` leaves them alone.
    pub settings: Vec<(u16, Value)>,
    /// The built-in variables first, and so for patches.
    pub turtle_variables: Vec<String>,
    pub patch_variables: Vec<String>,
    /// For the variables that only some breeds have.
    pub owners: BTreeMap<Variable, Owners>,
    /// Breeds and shapes are numbers that variables may hold, so a later schema only adds to these two.
    pub breeds: Vec<String>,
    pub shapes: Arc<[Shape]>,
}

impl Schema {
    pub fn name(&self, variable: Variable) -> &str {
        match variable {
            Variable::Global(number) => &self.globals[usize::from(number)],
            Variable::Turtle(number) => &self.turtle_variables[usize::from(number)],
            Variable::Patch(number) => &self.patch_variables[usize::from(number)],
        }
    }

    /// The global that a slider or switch of this name is, and its first value.
    pub fn setting(&self, name: &str) -> Option<&(u16, Value)> {
        self.settings.iter().find(|(number, _)| self.globals[usize::from(*number)] == name)
    }
}

/// Puts what was stored under the old names in the order of the new, with `blank` for each new name. The
/// first few are built in and stay where they are, since a declared variable may have the name of one.
fn rearrange<T: Clone>(stored: &mut Vec<T>, built_in: usize, old: &[String], new: &[String], blank: T) {
    let mut declared = stored.split_off(built_in);
    let take = |name| {
        (old[built_in..].iter().position(|old| old == name))
            .map_or(blank.clone(), |at| std::mem::replace(&mut declared[at], blank.clone()))
    };
    stored.extend(new[built_in..].iter().map(take));
}

impl World {
    /// Keeps every value by the name of its variable, and every patch by its coordinates. A setting keeps
    /// its value too, unless its declared first value has changed.
    pub fn adopt(&mut self, schema: Arc<Schema>) {
        let old = std::mem::replace(&mut self.schema, schema.clone());
        rearrange(&mut self.globals, 0, &old.globals, &schema.globals, Value::ZERO);
        rearrange(
            &mut self.turtles.columns,
            TURTLE_VARIABLES.len(),
            &old.turtle_variables,
            &schema.turtle_variables,
            Column::ZERO,
        );
        rearrange(
            &mut self.patches.layers,
            PATCH_VARIABLES.len(),
            &old.patch_variables,
            &schema.patch_variables,
            Layer::ZERO,
        );
        for (number, first) in &schema.settings {
            if old.setting(&schema.globals[usize::from(*number)]).is_none_or(|before| before.1 != *first) {
                self.globals[usize::from(*number)] = first.clone();
            }
        }
        self.topology = schema.topology;
        self.turtles.reshape(schema.topology, schema.breeds.len());
        if old.topology != schema.topology {
            let background = self.background;
            let blank = |variable| if variable == PC { background } else { 0.0 };
            self.patches.reshape(schema.topology, blank, self.observer.0);
        }
    }
}
