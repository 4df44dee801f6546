//! What a program declares about its world.

use super::variables::*;
use super::{Kind, Owners, Topology, Variable, shapes};
use crate::diagnostic::Message;
use crate::scene::Shape;
use crate::value::{List, Value};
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
    pub(super) fn admits(&self, value: &Value) -> bool {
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
