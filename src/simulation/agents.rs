//! All agents of a kind, as the columns of a table.

use super::Simulation;
use crate::value::{Column, Ids, Selection, Value};
use crate::world::variables::{ALIVE, BREED, SHAPE, WHO};
use crate::world::{EVERY_BREED, EVERY_KIND, Kind, Variable};

/// Agents in a batch: few enough for their columns to stay in the cache.
const BATCH: usize = 4096;

/// Some rows of the table.
pub(crate) struct Batch {
    pub len: usize,
    pub columns: Vec<Column>,
}

/// The columns that tell which agent a row is about.
pub(crate) fn key_columns(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Observer => &[],
        Kind::Turtle => &["who"],
        Kind::Patch => &["xcor", "ycor"],
        Kind::Link => &["kind", "end1", "end2"],
    }
}

impl Simulation {
    /// The names of the variables of a kind that a table holds beside its keys.
    pub(crate) fn variables_of(&self, kind: Kind) -> Vec<String> {
        let schema = &self.compiled.schema;
        let (names, variable): (_, fn(u16) -> Variable) = match kind {
            Kind::Observer => (&schema.globals, Variable::Global),
            Kind::Turtle => (&schema.turtle_variables, Variable::Turtle),
            Kind::Patch => (&schema.patch_variables, Variable::Patch),
            Kind::Link => (&schema.link_variables, Variable::Link),
        };
        // A built-in variable is out of reach once the program has taken its name.
        let is_wanted = |&(name, number): &(&String, u16)| {
            self.variable_of(kind, name) == Some(variable(number))
                && !matches!(variable(number), Variable::Turtle(WHO | ALIVE))
                && !variable(number).is_label_color()
                && variable(number).exists_in(&schema.topology)
        };
        names.iter().zip(0..).filter(is_wanted).map(|(name, _)| name.clone()).collect()
    }

    /// The keys and some variables of all living agents of a kind, in the order of their lists.
    pub(crate) fn agents(&self, kind: Kind, variables: &[String]) -> impl Iterator<Item = Batch> {
        let slots = self.slots(kind);
        // A definition after the steps may have taken one away.
        let known = self.variables_of(kind);
        let find = |name: &String| self.variable_of(kind, name).filter(|_| known.contains(name));
        let variables: Vec<_> = variables.iter().map(find).collect();
        (0..slots.len()).step_by(BATCH).map(move |start| {
            let slots = slots.all().part(start..slots.len().min(start + BATCH));
            let mut columns = self.keys(kind, slots);
            columns.extend(variables.iter().map(|variable| {
                variable.map_or_else(|| Column::One("".into()), |variable| self.column(variable, slots))
            }));
            Batch { len: slots.len(), columns }
        })
    }

    /// Those of all living agents of a kind, in the order of their lists.
    pub(super) fn slots(&self, kind: Kind) -> Ids {
        let world = &self.world;
        match kind {
            Kind::Observer => Ids::one(0),
            Kind::Turtle => world.turtles.members(EVERY_BREED),
            Kind::Patch => Selection::first_n(world.topology.patch_count()).to_ids(),
            Kind::Link => world.links.members(EVERY_KIND),
        }
    }

    pub(super) fn variable_of(&self, kind: Kind, name: &str) -> Option<Variable> {
        self.compiled.variable(name).map(|variable| variable.as_run_by(kind))
    }

    pub(super) fn keys(&self, kind: Kind, slots: Selection) -> Vec<Column> {
        let world = &self.world;
        match kind {
            Kind::Observer => Vec::new(),
            Kind::Turtle => vec![world.gather(Variable::Turtle(WHO), slots)],
            Kind::Link => {
                let kinds: Vec<Value> =
                    world.schema.link_kinds.iter().map(|kind| kind.name.as_str().into()).collect();
                let kind = |slot| kinds[usize::from(world.links.kind(slot)) - 1].clone();
                let end = |end: usize| {
                    Column::Numbers(slots.iter().map(|slot| world.whos_at_ends(slot)[end]).collect())
                };
                vec![Column::Values(slots.iter().map(kind).collect()), end(0), end(1)]
            }
            Kind::Patch => {
                [0, 1].map(|axis| Column::Numbers(world.coordinates(kind, slots, axis).into())).into()
            }
        }
    }

    /// Breeds and shapes go by name, and a variable that a turtle's breed lacks is empty.
    pub(super) fn column(&self, variable: Variable, slots: Selection) -> Column {
        let (world, schema) = (&self.world, &self.compiled.schema);
        let values = world.gather(variable, slots);
        let empty = Value::from("");
        let named = |name: &dyn Fn(f64) -> Option<String>| {
            let mut latest = (f64::NAN, empty.clone());
            let mut value = |row: usize| {
                let number = values.number(row).unwrap_or_default();
                if number != latest.0 {
                    latest = (number, name(number).map_or(empty.clone(), |name| name.as_str().into()));
                }
                latest.1.clone()
            };
            if (1..slots.len()).all(|row| values.number(row) == values.number(0)) {
                Column::One(value(0))
            } else {
                Column::Values((0..slots.len()).map(value).collect())
            }
        };
        match variable {
            Variable::Turtle(BREED) => {
                named(&|breed| schema.breeds.get((breed as usize).checked_sub(1)?).cloned())
            }
            Variable::Turtle(SHAPE) => named(&|shape| Some(schema.shapes[schema.shape(shape)?].name.clone())),
            _ if schema.owners.contains_key(&variable) => {
                let value =
                    |(row, slot)| if world.has(variable, slot) { values.get(row) } else { empty.clone() };
                Column::Values(slots.iter().enumerate().map(value).collect())
            }
            _ => values,
        }
    }
}
