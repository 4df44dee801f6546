//! What a program declares about its world, and how a living world takes on a new declaration.

use super::variables::*;
use super::{Kind, Layer, Owners, RESIZED_STREAMS, Topology, Variable, World, shapes};
use crate::diagnostic::Message;
use crate::scene::Shape;
use crate::value::{Column, List, Value};
use std::{collections::BTreeMap, sync::Arc};

const GRAY: f64 = 5.0;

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
    /// For each declared variable that the program sets. Any other starts as 0.
    pub starts: BTreeMap<Variable, Value>,
    /// For the variables that only some breeds have.
    pub owners: BTreeMap<Variable, Owners>,
    /// Breeds, kinds of link and shapes are numbers that variables may hold, so a later schema only adds to these.
    pub breeds: Vec<String>,
    pub link_kinds: Vec<LinkDeclaration>,
    /// In the order of their numbers: see [`shapes`].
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

    /// What a variable holds until it is set. A new turtle's place, heading and colour are decided at its birth.
    pub fn start(&self, variable: Variable) -> Value {
        match variable {
            Variable::Turtle(SIZE | PEN_SIZE) | Variable::Link(LINK_SIZE) => 1.0.into(),
            Variable::Turtle(SHOWN) | Variable::Link(LINK_SHOWN) => true.into(),
            Variable::Turtle(PEN_DOWN) => false.into(),
            Variable::Turtle(LABEL | LABEL_COLOR)
            | Variable::Patch(PLABEL | PLABEL_COLOR)
            | Variable::Link(LINK_LABEL | LINK_LABEL_COLOR) => no_label(),
            Variable::Link(LINK_COLOR) => GRAY.into(),
            _ => self.starts.get(&variable).cloned().unwrap_or(Value::ZERO),
        }
    }

    /// The starting value of each variable that agents of a kind keep.
    pub fn starts_of(&self, kind: Kind) -> Arc<[Value]> {
        self.variables_of(kind).map(|variable| self.start(variable)).collect()
    }

    /// The built-in variables come first. The observer's variables are the globals.
    pub fn variables_of(&self, kind: Kind) -> impl DoubleEndedIterator<Item = Variable> + use<> {
        let (names, variable): (_, fn(u16) -> Variable) = match kind {
            Kind::Observer => (&self.globals, Variable::Global),
            Kind::Turtle => (&self.turtle_variables, Variable::Turtle),
            Kind::Patch => (&self.patch_variables, Variable::Patch),
            Kind::Link => (&self.link_variables, Variable::Link),
        };
        (0..names.len() as u16).map(variable)
    }

    pub fn declared_variables(&self, kind: Kind) -> impl Iterator<Item = Variable> + use<> {
        let built_in = match kind {
            Kind::Observer => 0,
            Kind::Turtle => TURTLE_VARIABLES.len(),
            Kind::Patch => PATCH_VARIABLES.len(),
            Kind::Link => LINK_VARIABLES.len(),
        };
        self.variables_of(kind).skip(built_in)
    }

    /// Whether the declared variables of so many patches stay within the limit.
    pub fn has_room_for(&self, topology: Topology) -> Result<(), Message> {
        check_cells(topology.patch_count(), self.declared_variables(Kind::Patch).count(), "patches")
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
