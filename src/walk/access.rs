//! Reading and setting variables: an agent's own, and those of others.

use super::{Flow, Frame, Walker};
use crate::diagnostic::{Message, Span};
use crate::program::{Access, Command, Expr};
use crate::value::{Column, NOBODY, Selection, Short, Value};
use crate::words::{self, families::Suffix};
use crate::world::variables::{ALIVE, XCOR};
use crate::world::{Agent, EVERY_BREED, Kind, Variable};

impl Walker<'_> {
    #[inline(always)]
    pub fn own_value(&self, variable: Variable, agent: Agent) -> Value {
        let world = self.world();
        match (variable, agent.kind) {
            (Variable::Patch(_), _) => world.get(variable, world.patch_under(agent)),
            // The only turtle variables that a patch has are its coordinates.
            (Variable::Turtle(number), Kind::Patch) => world.point(agent)[usize::from(number != XCOR)].into(),
            _ => world.get(variable, agent.slot),
        }
    }

    /// The same, but [`Short::LONG`] for all that is not quick to read.
    #[inline(always)]
    pub fn own_short(&self, variable: Variable, agent: Agent) -> Short {
        let world = self.world();
        match (variable, agent.kind) {
            (Variable::Patch(_), _) => world.short(variable, world.patch_under(agent)),
            (Variable::Turtle(_), Kind::Patch) => Short::LONG,
            _ => world.short(variable, agent.slot),
        }
    }

    pub fn read_column(
        &mut self,
        access: &Access,
        span: Span,
        frame: &Frame,
        rows: Selection,
    ) -> Flow<Column> {
        let (inputs, variable) = (self.columns(&access.inputs, frame, rows)?, access.variable);
        let world = self.world();
        match (access.suffix, &inputs[..]) {
            (Suffix::Own, _) => {
                let slots = frame.slots(rows);
                return Ok(match (variable, frame.kind) {
                    (Variable::Patch(_), Kind::Turtle) => {
                        world.gather(variable, Selection::List(&world.patches_under(slots.all())))
                    }
                    (Variable::Turtle(number), Kind::Patch) => Column::Numbers(
                        world.coordinates(Kind::Patch, slots.all(), usize::from(number != XCOR)).into_owned(),
                    ),
                    _ => world.gather(variable, slots.all()),
                });
            }
            (Suffix::Of, [Column::One(who)]) => {
                return self
                    .read_other(access, span, std::slice::from_ref(who), frame, rows.get(0))
                    .map(Column::One);
            }
            (Suffix::Of, [Column::Numbers(whos)]) if let Some(slots) = world.turtles.slots_of(whos) => {
                return Ok(world.gather(variable, Selection::List(&slots)));
            }
            _ => {}
        }
        self.row_by_row(&inputs, rows, |inputs, row| self.read_other(access, span, inputs, frame, row))
    }

    /// The inputs that say whose variable is meant, as numbers.
    fn whose(&self, access: &Access, inputs: &[Value], frame: &Frame, row: u32) -> Flow<[f64; 2]> {
        let mut numbers = [0.0; 2];
        for ((number, value), expr) in numbers.iter_mut().zip(inputs).zip(&access.inputs) {
            *number = value.as_number().ok_or_else(|| {
                let word = format!(
                    "{}{}",
                    self.world().schema.name(access.variable),
                    access.suffix.affix().spelling
                );
                self.fail(words::number("").refusal(&word, value), expr.span, frame, row)
            })?;
        }
        Ok(numbers)
    }

    fn patch_meant(&self, suffix: Suffix, [first, second]: [f64; 2], agent: Agent) -> u32 {
        match suffix {
            Suffix::At => self.world().patch_at(agent, [first, second]),
            Suffix::Towards => self.world().patch_towards(agent, first, second),
            Suffix::Own | Suffix::Of => self.world().patch_under(agent),
        }
    }

    fn living(&self, who: f64) -> Result<u32, Message> {
        let turtles = &self.world().turtles;
        turtles.slot_of(who).ok_or_else(|| match who {
            NOBODY => Message::new("this is `nobody`, who has no variables")
                .hint("a query that finds no turtle gives `nobody`, as does `myself` when no turtle asks; test with `alive?-of`"),
            _ if turtles.was_born(who) => Message::new(format!("turtle {who} is dead, and has no variables"))
                .hint("test with `alive?-of` first"),
            _ => Message::new(format!("there is no turtle {}", Value::from(who)))
                .hint("turtles count from 0; and an input takes in arithmetic, so write `(xcor-of 1) + 5`"),
        })
    }

    pub fn read_other(
        &self,
        access: &Access,
        span: Span,
        inputs: &[Value],
        frame: &Frame,
        row: u32,
    ) -> Flow<Value> {
        let (world, numbers) = (self.world(), self.whose(access, inputs, frame, row)?);
        let patch = || self.patch_meant(access.suffix, numbers, frame.agent(row));
        let nobody_there = || {
            Message::new("there is no turtle on that patch")
                .hint("test with `count-turtles-at` or `count-turtles-towards` first")
        };
        let slot = match (access.variable, access.suffix) {
            (Variable::Turtle(ALIVE), Suffix::Of) => {
                return Ok(world.turtles.slot_of(numbers[0]).is_some().into());
            }
            (Variable::Turtle(ALIVE), _) => {
                return Ok(world.turtles_on(patch(), EVERY_BREED).next().is_some().into());
            }
            (Variable::Turtle(_), Suffix::Of) => self.living(numbers[0]),
            (Variable::Turtle(_), _) => {
                world.turtles_on(patch(), EVERY_BREED).next().ok_or_else(nobody_there)
            }
            _ => Ok(patch()),
        };
        Ok(world.get(access.variable, slot.map_err(|message| self.fail(message, span, frame, row))?))
    }

    #[inline(never)]
    pub fn set_own(
        &mut self,
        command: &Command,
        variable: Variable,
        expr: &Expr,
        frame: &mut Frame,
        row: u32,
    ) -> Flow {
        let value = self.value(expr, frame, row)?;
        self.world().admits(variable, &value).map_err(|message| self.fail(message, expr.span, frame, row))?;
        self.after_inputs(command, frame, Selection::one(row));
        let (world, agent) = (self.world_mut(), frame.agent(row));
        let slot = if matches!(variable, Variable::Patch(_)) { world.patch_under(agent) } else { agent.slot };
        world.set(variable, slot, value);
        Ok(())
    }

    pub fn set_other(
        &mut self,
        command: &Command,
        access: &Access,
        expr: &Expr,
        frame: &mut Frame,
        row: u32,
    ) -> Flow {
        let (inputs, value) = (self.values(&access.inputs, frame, row)?, self.value(expr, frame, row)?);
        let (variable, numbers) = (access.variable, self.whose(access, &inputs, frame, row)?);
        self.world().admits(variable, &value).map_err(|message| self.fail(message, expr.span, frame, row))?;
        self.after_inputs(command, frame, Selection::one(row));
        if access.suffix == Suffix::Of {
            let slot =
                self.living(numbers[0]).map_err(|message| self.fail(message, command.span, frame, row))?;
            self.world_mut().set(variable, slot, value);
            return Ok(());
        }
        let (patch, world) = (self.patch_meant(access.suffix, numbers, frame.agent(row)), self.world_mut());
        if matches!(variable, Variable::Patch(_)) {
            world.set(variable, patch, value);
        } else {
            let there: Vec<_> = world.turtles_on(patch, EVERY_BREED).collect();
            there.into_iter().for_each(|slot| world.set(variable, slot, value.clone()));
        }
        Ok(())
    }

    /// Sets a variable that each agent of the group has for itself, or that of patches under one turtle each.
    pub fn set_together(
        &mut self,
        command: &Command,
        variable: Variable,
        expr: &Expr,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let mut values = self.column(expr, frame, rows)?;
        if let Some((place, message)) = self.world().first_refused(variable, &values, rows.len()) {
            return Err(self.fail(message, expr.span, frame, rows.get(place)));
        }
        if let Column::Values(mixed) = values {
            values = Column::of(mixed);
        }
        self.after_inputs(command, frame, rows);
        let (world, slots) = (self.world_mut(), frame.slots(rows));
        if frame.kind == Kind::Turtle && matches!(variable, Variable::Patch(_)) {
            let patches = world.patches_under(slots.all());
            patches
                .iter()
                .enumerate()
                .for_each(|(place, &patch)| world.set(variable, patch, values.get(place)));
        } else {
            world.scatter(variable, slots.all(), values);
        }
        Ok(())
    }
}
