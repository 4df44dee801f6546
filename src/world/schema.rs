//! What a program declares about its world, and how a living world takes on a new declaration.

use super::variables::{ALIVE, BREED, LINK_VARIABLES, PATCH_VARIABLES, SHAPE, TURTLE_VARIABLES, check_cells};
use super::{Kind, Layer, Owners, RESIZED_STREAMS, Topology, Variable, World, shapes};
use crate::diagnostic::Message;
use crate::scene::Shape;
use crate::value::{Column, List, Value};
use std::{collections::BTreeMap, sync::Arc};

#[derive(Clone, Debug)]
pub struct Schema {
    pub topology: Topology,
    pub globals: Vec<String>,
    /// `ca` leaves these alone.
    pub settings: Vec<Setting>,
    /// The built-in variables first, and so for patches and links.
    pub turtle_variables: Vec<String>,
    pub patch_variables: Vec<String>,
    pub link_variables: Vec<String>,
    /// For the variables that only some breeds have.
    pub owners: BTreeMap<Variable, Owners>,
    /// Breeds, kinds of link and shapes are numbers that variables may hold, so a later schema only adds to these.
    pub breeds: Vec<String>,
    pub link_kinds: Vec<LinkDeclaration>,
    /// The first built-in ones, the declared ones, and the later built-in ones.
    pub shapes: Arc<[Shape]>,
    pub origins: Vec<Origin>,
}

/// The file that a list was read from, so that a message can name a row there.
#[derive(Clone, Debug)]
pub struct Origin {
    pub rows: List,
    pub file: String,
    pub row_numbers: Arc<[u32]>,
}

#[derive(Clone, Debug)]
pub struct LinkDeclaration {
    pub name: String,
    pub is_directed: bool,
}

/// A global that is a slider, a switch or a chooser.
#[derive(Clone, Debug)]
pub struct Setting {
    pub global: usize,
    pub first: Value,
    /// Only a chooser has any.
    pub choices: Vec<Value>,
}

impl Setting {
    fn admits(&self, value: &Value) -> bool {
        let is_of_its_kind = std::mem::discriminant(value) == std::mem::discriminant(&self.first);
        if self.choices.is_empty() { is_of_its_kind } else { self.choices.contains(value) }
    }
}

impl Schema {
    pub fn name(&self, variable: Variable) -> &str {
        match variable {
            Variable::Global(number) => &self.globals[usize::from(number)],
            Variable::Turtle(number) => &self.turtle_variables[usize::from(number)],
            Variable::Patch(number) => &self.patch_variables[usize::from(number)],
            Variable::Link(number) => &self.link_variables[usize::from(number)],
        }
    }

    /// The place in `shapes` of the one with a number, if there is one.
    #[inline]
    pub fn shape(&self, number: f64) -> Option<usize> {
        let whole = Some(number as u16).filter(|&whole| f64::from(whole) == number)?;
        let others = self.shapes.len() - shapes::LATER;
        match whole.checked_sub(shapes::FIRST_LATER).map(usize::from) {
            Some(later) => (later < shapes::LATER).then_some(others + later),
            None => Some(usize::from(whole)).filter(|&place| place < others),
        }
    }

    /// The number of a shape, whose name may lack its `-shape`.
    pub fn shape_named(&self, name: &str) -> Option<f64> {
        let find = |name: &str| self.shapes.iter().position(|shape| shape.name == name);
        let place = find(name).or_else(|| find(&format!("{name}-shape")))?;
        let later = place.checked_sub(self.shapes.len() - shapes::LATER);
        Some(later.map_or(place, |later| usize::from(shapes::FIRST_LATER) + later) as f64)
    }

    /// The name of a breed or a shape, as the value of the variable that holds one.
    pub fn name_of_value(&self, variable: Variable, value: &Value) -> Option<&str> {
        let number = value.as_number()?;
        match variable {
            Variable::Turtle(BREED) => Some(self.breeds.get((number as usize).checked_sub(1)?)?),
            Variable::Turtle(SHAPE) => Some(&self.shapes[self.shape(number)?].name),
            _ => None,
        }
    }

    pub fn setting(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| self.globals[setting.global] == name)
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
    /// its value too, unless its declared first value has changed or it is no longer a choice.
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
        rearrange(
            &mut self.links.columns,
            LINK_VARIABLES.len(),
            &old.link_variables,
            &schema.link_variables,
            Column::ZERO,
        );
        self.links.redeclare(&schema.link_kinds);
        for setting in &schema.settings {
            let value = &mut self.globals[setting.global];
            let before = old.setting(&schema.globals[setting.global]);
            if before.is_none_or(|before| before.first != setting.first) || !setting.admits(value) {
                *value = setting.first.clone();
            }
        }
        // A size from `resize-world` stays, unless the declared one has changed or the patches no longer fit.
        let topology = if old.topology == schema.topology && self.has_room_for(self.topology).is_ok() {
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
        let schema = &self.schema;
        let (names, variable): (_, fn(u16) -> Variable) = match kind {
            Kind::Observer => (&schema.globals, Variable::Global),
            Kind::Turtle => (&schema.turtle_variables, Variable::Turtle),
            Kind::Patch => (&schema.patch_variables, Variable::Patch),
            Kind::Link => (&schema.link_variables, Variable::Link),
        };
        (0..names.len() as u16).map(variable).filter(|&variable| variable != Variable::Turtle(ALIVE))
    }

    /// A declared one wins over a built-in one.
    pub fn variable_named(&self, kind: Kind, name: &str) -> Option<Variable> {
        self.variables_of(kind).rfind(|&variable| self.schema.name(variable) == name)
    }

    fn has_room_for(&self, topology: Topology) -> Result<(), Message> {
        check_cells(topology.patch_count(), self.schema.patch_variables.len(), "patches")
    }

    /// Does what `ca` does, and gives the world another size.
    pub fn resize(&mut self, width: f64, height: f64) -> Result<(), Message> {
        let topology = Topology::new(width, height, self.topology.edges())?;
        self.has_room_for(topology)?;
        self.clear_all();
        if std::mem::replace(&mut self.topology, topology) != topology {
            self.turtles.reshape(topology, self.schema.breeds.len());
            self.patches.replace_all(topology, self.seed.branch(RESIZED_STREAMS).branch(self.restarts));
        }
        Ok(())
    }
}
