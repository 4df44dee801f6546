//! Reading and setting variables: an agent's own, and those of others.

use super::{Frame, Group};
use crate::diagnostic::{Message, Span};
use crate::maths;
use crate::program::{Command, Expr, Guard, Reference};
use crate::value::{Column, Selection, Value};
use crate::walk::{Evaluator, Executor, Flow};
use crate::words::families::Suffix;
use crate::world::variables::ALIVE;
use crate::world::{Agent, EVERY_BREED, Kind, NONE, Variable, World};

/// Whose variable some inputs mean.
enum Owner {
    Turtle {
        who: f64,
    },
    /// A patch by its name, or `nobody`.
    Named(Option<[f64; 2]>),
    /// A patch by its slot, or the turtles on it.
    At(u32),
}

/// Checks the inputs of the agent at an index against the table, and reads them.
fn owner(
    world: &World,
    access: &Reference,
    sets: bool,
    inputs: &[Value],
    group: Group,
    index: usize,
) -> Flow<Owner> {
    for ((input, value), expr) in
        access.suffix.inputs(access.variable, sets).iter().zip(inputs).zip(&access.inputs)
    {
        if !input.kind.admits(value) {
            let word = format!("{}{}", world.schema.name(access.variable), access.suffix.affix().spelling);
            return Err(group.given(world, &word, expr).refuse(*input, index, value));
        }
    }
    let agent = group.agent(index);
    Ok(match (access.variable, inputs) {
        (Variable::Turtle(_), [Value::Number(who)]) => Owner::Turtle { who: *who },
        (_, [patch]) => Owner::Named(patch.as_pair()),
        (_, [Value::Number(first), Value::Number(second)]) => {
            Owner::At(access.suffix.patch(world, agent, [*first, *second]))
        }
        _ => Owner::At(world.patch_under(agent)),
    })
}

fn read(world: &World, variable: Variable, owner: Owner) -> Result<Value, Message> {
    let nobody_there = || {
        Message::new("there is no turtle on that patch")
            .hint("test with `count-turtles-at` or `count-turtles-towards` first")
    };
    Ok(match (variable, owner) {
        (Variable::Turtle(ALIVE), Owner::Turtle { who }) => world.turtles.slot_of(who).is_some().into(),
        (Variable::Turtle(ALIVE), Owner::At(patch)) => (world.count_on(patch, EVERY_BREED) > 0).into(),
        (_, Owner::Turtle { who }) => world.get(variable, world.having(variable, world.living(who)?)?),
        (_, Owner::Named(point)) => {
            world.get_own(variable, Agent { kind: crate::world::Kind::Patch, slot: world.existing(point)? })
        }
        (Variable::Turtle(_), Owner::At(patch)) => {
            world.get(variable, world.having(variable, world.first_on(patch).ok_or_else(nobody_there)?)?)
        }
        (_, Owner::At(patch)) => world.get(variable, patch),
    })
}

/// The patch that each of a group means by the inputs of a suffix. None where that may be an error.
fn patches_meant(world: &World, suffix: Suffix, inputs: &[Column], group: Group) -> Option<Vec<u32>> {
    match (suffix, inputs) {
        (Suffix::At, [dx, dy]) => {
            Some(world.patches_at(group.kind(), group.slots().all(), [dx.numbers()?, dy.numbers()?]))
        }
        (_, [angles, distances]) => {
            let (angles, distances) = (angles.numbers()?, distances.numbers()?);
            let patch =
                |index| world.patch_towards(group.agent(index), angles.get(index), distances.get(index));
            Some((0..group.len()).map(patch).collect())
        }
        (_, [Column::Pairs(names)]) => {
            Some(maths::map(names, |name| world.patch_named(name))).filter(|patches| !patches.contains(&NONE))
        }
        _ => None,
    }
}

impl Evaluator<'_, '_> {
    pub(super) fn require_owners(&self, guard: &Guard, group: Group) -> Flow {
        let world = self.world;
        let stranger = world.first_stranger(&guard.owners, group.slots().all());
        stranger.map_or(Ok(()), |index| {
            Err(group.fail(world, index, world.lack(guard.variable, group.agent(index).slot), guard.word))
        })
    }

    pub(super) fn get(
        &self,
        access: &Reference,
        span: Span,
        inputs: &[Column],
        group: Group,
    ) -> Flow<Column> {
        let world = self.world;
        let variable = access.as_run_by(group.kind());
        if let (Variable::Link(_), Kind::Turtle) = (variable, group.kind()) {
            return Ok(world.gather(variable, Selection::List(&group.links_followed(world, variable, span)?)));
        }
        let one = |inputs: &[Value], index| match access.suffix {
            Suffix::Own => Ok(world.get_own(variable, group.agent(index))),
            _ => read(world, variable, owner(world, access, false, inputs, group, index)?)
                .map_err(|message| group.fail(world, index, message, span)),
        };
        match (access.suffix, variable, inputs) {
            _ if !world.shortcuts.columns || group.len() == 1 => self.row_by_row(inputs, group.len(), one),
            (Suffix::Own, ..) => Ok(world.gather_own(variable, group.kind(), group.slots().all())),
            (Suffix::Of, _, [Column::One(_)]) => self.row_by_row(inputs, 1, one),
            (Suffix::Of, Variable::Turtle(_), [Column::Numbers(whos)])
                if let Some(slots) = world.turtles.slots_of(whos)
                    && access.owners.as_ref().is_none_or(|owners| {
                        world.first_stranger(owners, Selection::List(&slots)).is_none()
                    }) =>
            {
                Ok(world.gather(variable, Selection::List(&slots)))
            }
            (suffix, Variable::Patch(_), _)
                if let Some(patches) = patches_meant(world, suffix, inputs, group) =>
            {
                Ok(world.gather(variable, Selection::List(&patches)))
            }
            _ => self.row_by_row(inputs, group.len(), one),
        }
    }
}

impl Executor<'_, '_> {
    pub(super) fn set(
        &mut self,
        command: &Command,
        access: &Reference,
        expr: &Expr,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        let variable = access.variable;
        let group = frame.group(rows);
        let inputs = self.inputs(&access.inputs, group)?;
        let values = self.input(expr, group)?;
        let inputs: Vec<Value> = inputs.iter().map(|input| input.get(0)).collect();
        // Setting another's variable takes turns, so the group is then of one.
        let other = (access.suffix != Suffix::Own)
            .then(|| owner(self.world, access, true, &inputs, group, 0))
            .transpose()?;
        if let Some((index, message)) = self.world.first_refused(variable, &values, rows.len()) {
            return Err(group.fail(self.world, index, message, expr.span));
        }
        let variable = access.as_run_by(frame.kind);
        let followed = matches!((variable, frame.kind), (Variable::Link(_), Kind::Turtle))
            .then(|| group.links_followed(self.world, variable, command.span))
            .transpose()?;
        self.after_inputs(command, frame, rows);

        let group = frame.group(rows);
        let world = &mut *self.world;
        let missing = |world: &World, message| group.fail(world, 0, message, command.span);
        // Several turtles set a patch variable together only in a wave, where their patches all differ.
        let is_underfoot =
            matches!(variable, Variable::Patch(_)) && frame.kind == Kind::Turtle && rows.len() > 1;
        let patches = is_underfoot.then(|| world.patches_under(group.slots().all()));
        let slots = match other {
            None if let Some(links) = followed => links,
            None if world.shortcuts.columns
                && rows.len() > 1
                && !patches.as_ref().is_some_and(|patches| patches.contains(&NONE)) =>
            {
                world.scatter(
                    variable,
                    patches.as_deref().map_or(group.slots().all(), Selection::List),
                    values.narrowed(),
                );
                return Ok(());
            }
            None => {
                (0..rows.len()).for_each(|index| {
                    world.set(variable, world.own_slot(variable, group.agent(index)), values.get(index))
                });
                return Ok(());
            }
            Some(Owner::Turtle { who }) => {
                vec![world.living(who).map_err(|message| missing(world, message))?]
            }
            Some(Owner::Named(point)) => {
                vec![world.existing(point).map_err(|message| missing(world, message))?]
            }
            Some(Owner::At(patch)) if matches!(variable, Variable::Patch(_)) => vec![patch],
            Some(Owner::At(patch)) => world.turtles_on(patch, EVERY_BREED),
        };
        if let Some(&stranger) = slots.iter().find(|&&slot| !world.has(variable, slot)) {
            return Err(missing(world, world.lack(variable, stranger)));
        }
        slots.into_iter().for_each(|slot| world.set(variable, slot, values.get(0)));
        Ok(())
    }
}
