//! Looking at one turtle or patch, and changing it.

use super::Simulation;
use crate::diagnostic::Error;
use crate::value::Value;
use crate::words::families::Suffix;
use crate::world::variables::{ALIVE, BREED, SHAPE, SHOWN, SIZE};
use crate::world::{EVERY_BREED, Variable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    /// By who number.
    Turtle(f64),
    Patch(i32, i32),
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    /// As it would be typed, with breeds and shapes by name. A very long value is cut short, and not editable.
    pub text: String,
    pub editable: bool,
}

const LONGEST_TEXT: usize = 2000;

impl Simulation {
    /// The nearest shown turtle within `reach` of a point, or else the patch there.
    pub(crate) fn agent_near(&self, x: f64, y: f64, reach: Option<f64>) -> Option<Subject> {
        let world = &self.world;
        let point = world.topology.wrap([x, y]);
        let living = world.turtles.members(EVERY_BREED);
        let near =
            living.all().iter().map(|slot| (slot, world.topology.square(point, world.turtles.point(slot))));
        let shown = near.filter(|&(slot, square)| {
            reach.is_some_and(|reach| square <= reach * reach)
                && world.get(Variable::Turtle(SHOWN), slot) == Value::Bool(true)
        });
        let turtle = shown
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(slot, _)| Subject::Turtle(world.turtles.whos[slot as usize]));
        turtle.or_else(|| {
            world
                .topology
                .patch_at(point)
                .map(|patch| world.topology.centre(patch))
                .map(|[x, y]| Subject::Patch(x as i32, y as i32))
        })
    }

    fn slot(&self, subject: Subject) -> Option<u32> {
        match subject {
            Subject::Turtle(who) => self.world.turtles.slot_of(who),
            Subject::Patch(x, y) => self.world.topology.patch_at([x.into(), y.into()]),
        }
    }

    /// Where an agent is, and how large it is drawn.
    pub(crate) fn place_of(&self, subject: Subject) -> Option<([f64; 2], f64)> {
        let slot = self.slot(subject)?;
        Some(match subject {
            Subject::Turtle(_) => {
                (self.world.turtles.point(slot), self.world.number(Variable::Turtle(SIZE), slot)?)
            }
            Subject::Patch(x, y) => ([x.into(), y.into()], 1.0),
        })
    }

    /// None once the subject is dead or gone.
    pub(crate) fn inspect(&self, subject: Subject) -> Option<Vec<Field>> {
        let slot = self.slot(subject)?;
        let schema = &self.compiled.schema;
        let field = |variable: Variable| {
            let value = self.world.get(variable, slot);
            let is_short = value.shortened(LONGEST_TEXT).len() <= LONGEST_TEXT;
            let text = match (variable, value.as_number().map(|number| number as usize)) {
                (Variable::Turtle(BREED), Some(breed @ 1..)) => schema.breeds[breed - 1].clone(),
                (Variable::Turtle(SHAPE), Some(shape)) if let Some(place) = schema.shape(shape as f64) => {
                    schema.shapes[place].name.clone()
                }
                _ if is_short => value.literal(),
                _ => value.shortened(LONGEST_TEXT),
            };
            Field {
                name: schema.name(variable).to_owned(),
                text,
                editable: is_short && Suffix::Own.callers(variable, true).is_some(),
            }
        };
        // A built-in variable is out of reach once the program has taken its name.
        let is_in_reach = |&variable: &Variable| {
            self.world.has(variable, slot) && self.compiled.variable(schema.name(variable)) == Some(variable)
        };
        Some(match subject {
            Subject::Turtle(_) => (0..schema.turtle_variables.len() as u16)
                .filter(|&number| number != ALIVE)
                .map(Variable::Turtle)
                .filter(is_in_reach)
                .map(field)
                .collect(),
            Subject::Patch(x, y) => {
                let fixed = |(name, at): (&str, i32)| Field {
                    name: name.into(),
                    text: at.to_string(),
                    editable: false,
                };
                let own = (0..schema.patch_variables.len() as u16)
                    .map(Variable::Patch)
                    .filter(is_in_reach)
                    .map(field);
                [("xcor", x), ("ycor", y)].into_iter().map(fixed).chain(own).collect()
            }
        })
    }

    pub(super) fn edit(&mut self, subject: Subject, name: &str, code: &str) -> Result<(), Error> {
        let slot = self.slot(subject).ok_or_else(|| Error::plain("that agent is gone"))?;
        let value = self.evaluate(code)?;
        let is_its_own = |variable: &Variable| {
            matches!(
                (subject, variable),
                (Subject::Turtle(_), Variable::Turtle(_)) | (Subject::Patch(..), Variable::Patch(_))
            )
        };
        let variable = self
            .compiled
            .variable(name)
            .filter(is_its_own)
            .filter(|variable| Suffix::Own.callers(*variable, true).is_some());
        let variable = variable.ok_or_else(|| Error::plain(format!("`{name}` cannot be set")))?;
        self.world.having(variable, slot)?;
        self.world.admits(variable, &value)?;
        self.world.set(variable, slot, value);
        Ok(())
    }
}
