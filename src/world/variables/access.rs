//! Reading and writing the variables of turtles, patches and links, built-in and declared alike.

use super::*;
use crate::diagnostic::Message;
use crate::limits::WIDEST_PEN;
use crate::maths::{HEADINGS, fill_bytes_where, fill_where, owned};
use crate::value::{Column, Numbers, Selection, SmallVector, Value};
use crate::world::layer::{Layer, as_byte};
use crate::world::owners::Owners;
use crate::world::{Agent, Kind, NONE, World, color};

impl World {
    /// The variable of the agent in a slot. The slot [`NONE`] is no patch, and reads as 0.
    #[inline(always)]
    pub fn get(&self, variable: Variable, slot: u32) -> Value {
        let turtles = &self.turtles;
        let row = slot as usize;
        match variable {
            Variable::Global(number) => self.globals[usize::from(number)].clone(),
            Variable::Patch(_) if slot == NONE => Value::ZERO,
            Variable::Patch(number) => self.patches.layers[usize::from(number)].get(row),
            Variable::Link(number) => self.links.columns[usize::from(number)].get(row),
            Variable::Turtle(WHO) => turtles.whos[row].into(),
            Variable::Turtle(XCOR) => turtles.xs[row].into(),
            Variable::Turtle(YCOR) => turtles.ys[row].into(),
            Variable::Turtle(HEADING) => turtles.headings[row].into(),
            Variable::Turtle(ZCOR) => self.z(slot).into(),
            Variable::Turtle(PITCH) => self.pitch(slot).into(),
            Variable::Turtle(BREED) => f64::from(turtles.breeds[row]).into(),
            Variable::Turtle(ALIVE) => turtles.is_alive(slot).into(),
            Variable::Turtle(number) => turtles.columns[usize::from(number)].get(row),
        }
    }

    /// The same, if it is a number.
    #[inline(always)]
    pub fn number(&self, variable: Variable, slot: u32) -> Option<f64> {
        let turtles = &self.turtles;
        let row = slot as usize;
        match variable {
            Variable::Global(number) => self.globals[usize::from(number)].as_number(),
            Variable::Patch(_) if slot == NONE => Some(0.0),
            Variable::Patch(number) => self.patches.layers[usize::from(number)].number(row),
            Variable::Link(number) => self.links.columns[usize::from(number)].number(row),
            Variable::Turtle(WHO) => Some(turtles.whos[row]),
            Variable::Turtle(XCOR) => Some(turtles.xs[row]),
            Variable::Turtle(YCOR) => Some(turtles.ys[row]),
            Variable::Turtle(HEADING) => Some(turtles.headings[row]),
            Variable::Turtle(ZCOR) => Some(self.z(slot)),
            Variable::Turtle(PITCH) => Some(self.pitch(slot)),
            Variable::Turtle(BREED) => Some(turtles.breeds[row].into()),
            Variable::Turtle(ALIVE) => None,
            Variable::Turtle(number) => turtles.columns[usize::from(number)].number(row),
        }
    }

    /// The same, if it is a number or a list of two or three numbers.
    #[inline(always)]
    pub fn vector(&self, variable: Variable, slot: u32) -> Option<SmallVector> {
        match (variable, self.column(variable)) {
            (Variable::Global(number), _) => SmallVector::of(&self.globals[usize::from(number)]),
            (_, Some(column)) if slot != NONE => column.vector(slot as usize),
            _ => self.number(variable, slot).map(SmallVector::from),
        }
    }

    /// The column of a variable that can hold any value, if it is kept in one.
    #[inline(always)]
    pub fn column(&self, variable: Variable) -> Option<&Column> {
        match variable {
            Variable::Turtle(number @ DECLARED..) => Some(&self.turtles.columns[usize::from(number)]),
            Variable::Patch(number)
                if let Layer::Wide(column) = &self.patches.layers[usize::from(number)] =>
            {
                Some(column)
            }
            Variable::Link(number) => Some(&self.links.columns[usize::from(number)]),
            _ => None,
        }
    }

    /// Stores a small vector in a declared variable, and makes no list of it where the variable's form allows that.
    #[inline(always)]
    pub fn set_vector(&mut self, variable: Variable, slot: u32, vector: SmallVector) {
        match variable {
            Variable::Turtle(number) => self.turtles.set_vector(number, slot, vector, &self.budget),
            _ => self.set_others_vector(variable, slot, vector),
        }
    }

    #[inline(never)]
    fn set_others_vector(&mut self, variable: Variable, slot: u32, vector: SmallVector) {
        let len = self.topology.patch_count();
        if let Variable::Patch(number) = variable
            && slot != NONE
            && !vector.is_number()
            && let column = self.patches.layers[usize::from(number)].widen()
            && !matches!(column, Column::Values(_))
        {
            return column.set_vector(len, slot, vector);
        }
        let value = vector.to_value();
        self.budget.charge(&value);
        self.set(variable, slot, value);
    }

    /// The slot in which an agent finds a variable by its bare name: its own, or that of the patch under it.
    #[inline(always)]
    pub fn own_slot(&self, variable: Variable, agent: Agent) -> u32 {
        if matches!(variable, Variable::Patch(_)) { self.patch_under(agent) } else { agent.slot }
    }

    /// A variable as an agent reads it by its bare name.
    #[inline]
    pub fn get_own(&self, variable: Variable, agent: Agent) -> Value {
        match variable.axis() {
            // Patches have these too.
            Some(axis) => self.point(agent)[axis].into(),
            None => self.get(variable, self.own_slot(variable, agent)),
        }
    }

    /// Shows the same value to a function, without a copy of a string or a list.
    #[inline(always)]
    pub fn with_own<T>(&self, variable: Variable, agent: Agent, look: impl FnOnce(&Value) -> T) -> T {
        let stored = match variable {
            Variable::Turtle(own @ DECLARED..) => self.turtles.columns[usize::from(own)].stored(agent.slot),
            Variable::Patch(own) => self.patches.layers[usize::from(own)].stored(self.patch_under(agent)),
            Variable::Global(own) => self.globals.get(usize::from(own)),
            _ => None,
        };
        match stored {
            Some(value) => look(value),
            None => look(&self.get_own(variable, agent)),
        }
    }

    /// The same for some agents of a kind.
    pub fn gather_own(&self, variable: Variable, kind: Kind, slots: Selection) -> Column {
        match (variable, variable.axis()) {
            (_, Some(axis)) => Column::Numbers(owned(self.coordinates(kind, slots, axis))),
            (Variable::Patch(_), _) if kind == Kind::Turtle => {
                self.gather(variable, Selection::List(&self.patches_under(slots)))
            }
            _ => self.gather(variable, slots),
        }
    }

    /// A variable of all agents of its kind where it lies, if it is kept as numbers.
    #[inline(always)]
    pub fn stored_numbers(&self, variable: Variable) -> Option<Numbers<'_>> {
        let turtles = &self.turtles;
        match variable {
            Variable::Global(number) => self.globals[usize::from(number)].as_number().map(Numbers::Same),
            Variable::Patch(number) => self.patches.layers[usize::from(number)].numbers(),
            Variable::Link(number) => self.links.columns[usize::from(number)].numbers(),
            Variable::Turtle(WHO) => Some(Numbers::Each(&turtles.whos)),
            Variable::Turtle(XCOR) => Some(Numbers::Each(&turtles.xs)),
            Variable::Turtle(YCOR) => Some(Numbers::Each(&turtles.ys)),
            Variable::Turtle(HEADING) => Some(Numbers::Each(&turtles.headings)),
            Variable::Turtle(ZCOR) if self.topology.has_air() => Some(Numbers::Each(&turtles.zs)),
            Variable::Turtle(PITCH) if self.topology.has_air() => Some(Numbers::Each(&turtles.pitches)),
            Variable::Turtle(BREED | ALIVE) => None,
            Variable::Turtle(number) => turtles.columns[usize::from(number)].numbers(),
        }
    }

    /// A variable of a run of patches where it lies, if it is kept as bytes.
    #[inline]
    pub fn stored_bytes(&self, variable: Variable, slots: Selection) -> Option<&[u8]> {
        let (Variable::Patch(number), Selection::Run(start, end)) = (variable, slots) else { return None };
        let Layer::Bytes(bytes) = &self.patches.layers[usize::from(number)] else { return None };
        Some(&bytes[start as usize..end as usize])
    }

    /// A variable of all agents of its kind where it lies, if it is kept as small whole numbers.
    #[inline(always)]
    pub fn all_bytes(&self, variable: Variable) -> Option<&[u8]> {
        match variable {
            Variable::Turtle(BREED) => Some(&self.turtles.breeds),
            _ => self.stored_bytes(variable, Selection::first_n(self.topology.patch_count())),
        }
    }

    /// Whether a variable is kept in a byte for each patch, as a number or as a code.
    pub fn is_kept_in_bytes(&self, variable: Variable) -> bool {
        matches!(variable, Variable::Patch(own) if !matches!(self.patches.layers[usize::from(own)], Layer::Wide(_)))
    }

    /// Stores a value for the marked among a run of agents, or declines where that needs more than a copy.
    pub fn fill_marked(
        &mut self,
        variable: Variable,
        slots: Selection,
        marks: &[bool],
        value: &Value,
    ) -> bool {
        let Selection::Run(start, end) = slots else { return false };
        let run = start as usize..end as usize;
        if let Variable::Patch(own) = variable
            && let layer @ Layer::Coded(..) = &mut self.patches.layers[usize::from(own)]
        {
            return layer
                .coded(0, value)
                .map(|(codes, code)| fill_bytes_where(&mut codes[run], marks, code))
                .is_some();
        }
        let &Value::Number(number) = value else { return false };
        match variable {
            Variable::Turtle(own @ DECLARED..)
                if let Column::Numbers(numbers) = &mut self.turtles.columns[usize::from(own)] =>
            {
                fill_where(&mut numbers[run], marks, number);
            }
            Variable::Patch(own) => {
                let number = if own == PC { color::wrap(number) } else { number };
                match (&mut self.patches.layers[usize::from(own)], as_byte(number)) {
                    (Layer::Bytes(bytes), Some(byte)) => fill_bytes_where(&mut bytes[run], marks, byte),
                    (Layer::Wide(Column::Numbers(numbers)), _) => {
                        fill_where(&mut numbers[run], marks, number)
                    }
                    _ => return false,
                }
            }
            _ => return false,
        }
        true
    }

    pub fn gather(&self, variable: Variable, slots: Selection) -> Column {
        let turtles = &self.turtles;
        let one_by_one = || Column::of(slots.iter().map(|slot| self.get(variable, slot)).collect());
        match variable {
            Variable::Global(number) => Column::One(self.globals[usize::from(number)].clone()),
            Variable::Patch(_) if matches!(slots, Selection::List(slots) if slots.contains(&NONE)) => {
                one_by_one()
            }
            Variable::Patch(number) => self.patches.layers[usize::from(number)].gather(slots),
            Variable::Link(number) => self.links.columns[usize::from(number)].gather(slots),
            Variable::Turtle(_) if let Some(Numbers::Each(numbers)) = self.stored_numbers(variable) => {
                Column::Numbers(slots.gather(numbers))
            }
            Variable::Turtle(BREED) => {
                Column::Numbers(slots.iter().map(|slot| turtles.breeds[slot as usize].into()).collect())
            }
            Variable::Turtle(ALIVE) => one_by_one(),
            Variable::Turtle(number) => turtles.columns[usize::from(number)].gather(slots),
        }
    }

    /// Whether a variable can hold a value. Only built-in ones are particular.
    #[inline]
    pub fn admits(&self, variable: Variable, value: &Value) -> Result<(), Message> {
        if !variable.is_built_in() {
            return Ok(());
        }
        let counts = |number: f64, count: usize| {
            (0.0..count as f64).contains(&number) && number == f64::from(number as u32)
        };
        let wanted = match (variable, value) {
            (Variable::Turtle(SHOWN | PEN_DOWN), Value::Bool(_)) => return Ok(()),
            (Variable::Turtle(SHOWN | PEN_DOWN), _) => "true or false",
            (Variable::Turtle(BREED), Value::Number(number))
                if counts(*number, self.schema.breeds.len() + 1) =>
            {
                return Ok(());
            }
            (Variable::Turtle(BREED), _) => "a name declared in `breeds`",
            (Variable::Turtle(SHAPE), Value::Number(number)) if self.schema.shape(*number).is_some() => {
                return Ok(());
            }
            (Variable::Turtle(SHAPE), _) => "a shape, such as `arrow-shape`",
            (Variable::Turtle(PEN_SIZE), Value::Number(size)) if !(0.0..=WIDEST_PEN).contains(size) => {
                &format!("from 0 to {WIDEST_PEN}")
            }
            (_, Value::Number(_)) => return Ok(()),
            _ => "a number",
        };
        let message = Message::new(format!(
            "`{}` must be {wanted}, not {}",
            self.schema.name(variable),
            value.described()
        ));
        let hint = "words inside `[ … ]` are only strings; `(list red blue)` makes a list of their values";
        Err(if matches!(value, Value::Text(_)) { message.hint(hint) } else { message })
    }

    /// The first of `len` rows whose value a variable cannot hold.
    pub fn first_refused(&self, variable: Variable, values: &Column, len: usize) -> Option<(usize, Message)> {
        let any_number = matches!(variable, Variable::Patch(_) | Variable::Turtle(XCOR..=COLOR));
        let len = match values {
            _ if !variable.is_built_in() => 0,
            Column::Numbers(_) if any_number => 0,
            Column::One(_) => 1,
            _ => len,
        };
        (0..len).find_map(|row| Some((row, self.admits(variable, &values.get(row)).err()?)))
    }

    /// Stores an admitted value. The slot [`NONE`] is no patch, and takes nothing.
    #[inline(always)]
    pub fn set(&mut self, variable: Variable, slot: u32, value: Value) {
        match (variable, value) {
            (Variable::Global(number), value) => self.globals[usize::from(number)] = value,
            (Variable::Patch(_), _) if slot == NONE => {}
            (Variable::Patch(PC), Value::Number(color)) => {
                self.patches.set(PC, slot, color::wrap(color).into());
            }
            (Variable::Patch(number), value) => self.patches.set(number, slot, value),
            (Variable::Link(LINK_COLOR), Value::Number(color)) => {
                self.links.set(LINK_COLOR, slot, color::wrap(color).into())
            }
            (Variable::Link(number), value) => self.links.set(number, slot, value),
            (Variable::Turtle(XCOR), Value::Number(x)) => {
                self.place(slot, [x, self.turtles.ys[slot as usize]])
            }
            (Variable::Turtle(YCOR), Value::Number(y)) => {
                self.place(slot, [self.turtles.xs[slot as usize], y])
            }
            (Variable::Turtle(HEADING), Value::Number(heading)) => self.face(slot, heading),
            (Variable::Turtle(ZCOR), Value::Number(z)) => self.set_z(slot, z),
            (Variable::Turtle(PITCH), Value::Number(pitch)) => self.set_pitch(slot, pitch),
            (Variable::Turtle(BREED), Value::Number(breed)) => self.turtles.set_breed(slot, breed as u8),
            (Variable::Turtle(COLOR), Value::Number(color)) => {
                self.turtles.set(COLOR, slot, color::wrap(color).into())
            }
            (Variable::Turtle(number), value) => self.turtles.set(number, slot, value),
        }
    }

    /// The same for a number. Where it replaces another, it does not pass through memory as a [`Value`] would.
    #[inline(always)]
    pub fn set_number(&mut self, variable: Variable, slot: u32, number: f64) {
        #[inline(never)]
        fn set_as_value(world: &mut World, variable: Variable, slot: u32, number: f64) {
            world.set(variable, slot, number.into());
        }
        let replaced = match variable {
            Variable::Turtle(own @ DECLARED..) => self.turtles.number_mut(own, slot).map(|old| *old = number),
            Variable::Patch(own) => {
                let number = if own == PC { color::wrap(number) } else { number };
                self.patches.layers[usize::from(own)].replace_number(slot, number)
            }
            _ => None,
        };
        replaced.unwrap_or_else(|| set_as_value(self, variable, slot, number))
    }

    /// Stores admitted values in slots that are all different.
    pub fn scatter(&mut self, variable: Variable, slots: Selection, mut values: Column) {
        let is_color =
            matches!(variable, Variable::Patch(PC) | Variable::Turtle(COLOR) | Variable::Link(LINK_COLOR));
        let is_heading = variable == Variable::Turtle(HEADING);
        match &mut values {
            Column::One(Value::Number(number)) if is_color => *number = color::wrap(*number),
            Column::One(Value::Number(number)) if is_heading => *number = HEADINGS.wrap(*number),
            Column::Numbers(numbers) if is_color => color::wrap_all(numbers),
            Column::Numbers(numbers) if is_heading => HEADINGS.wrap_all(numbers),
            _ => {}
        }
        let turtles = &mut self.turtles;
        match (variable, values.numbers()) {
            (Variable::Global(number), _) => self.globals[usize::from(number)] = values.get(slots.len() - 1),
            (Variable::Patch(number), _) => self.patches.scatter(number, slots, values),
            (Variable::Link(number), _) => {
                let len = self.links.slots();
                self.links.columns[usize::from(number)].scatter(len, slots, values);
            }
            (Variable::Turtle(XCOR), Some(xs)) => {
                let ys = slots.gather(&turtles.ys);
                self.place_all(slots, xs.to_vec(slots.len()), ys);
            }
            (Variable::Turtle(YCOR), Some(ys)) => {
                let xs = slots.gather(&turtles.xs);
                self.place_all(slots, xs, ys.to_vec(slots.len()));
            }
            (Variable::Turtle(HEADING), Some(headings)) => {
                slots.scatter(&headings.spread(slots.len()), &mut turtles.headings);
                turtles.turned(slots);
            }
            (Variable::Turtle(ZCOR), Some(zs)) => self.set_all_z(slots, zs),
            (Variable::Turtle(PITCH), Some(pitches)) => self.set_all_pitch(slots, pitches),
            (Variable::Turtle(BREED), Some(breeds)) => {
                slots
                    .iter()
                    .enumerate()
                    .for_each(|(row, slot)| turtles.set_breed(slot, breeds.get(row) as u8));
            }
            (Variable::Turtle(number), _) => {
                let len = turtles.slots();
                turtles.columns[usize::from(number)].scatter(len, slots, values);
            }
        }
    }
}

impl World {
    #[inline(always)]
    pub fn is_among(&self, owners: &Owners, slot: u32) -> bool {
        owners.include(self.turtles.breeds[slot as usize])
    }

    /// The index of the first of some turtles that is not among the owners.
    pub fn first_stranger(&self, owners: &Owners, slots: Selection) -> Option<usize> {
        let breeds = slots.gather(&self.turtles.breeds);
        // Most groups are of one breed, which a loop without a branch finds out quickly.
        let first = *breeds.first()?;
        let is_mixed = breeds.iter().fold(0, |unlike, breed| unlike | (breed ^ first)) != 0;
        breeds[..if is_mixed { breeds.len() } else { 1 }].iter().position(|&breed| !owners.include(breed))
    }

    /// Whether the turtle or patch in a slot has a variable of its kind.
    #[inline]
    pub fn has(&self, variable: Variable, slot: u32) -> bool {
        self.schema.owners.get(&variable).is_none_or(|owners| self.is_among(owners, slot))
    }

    /// The same slot, or why the turtle in it lacks a variable.
    #[inline]
    pub fn having(&self, variable: Variable, slot: u32) -> Result<u32, Message> {
        if self.has(variable, slot) { Ok(slot) } else { Err(self.lack(variable, slot)) }
    }

    #[cold]
    pub fn lack(&self, variable: Variable, slot: u32) -> Message {
        let schema = &self.schema;
        let owners: Vec<&str> = (schema.breeds.iter().zip(1..))
            .filter(|&(_, breed)| schema.owners[&variable].include(breed))
            .map(|(name, _)| name.as_str())
            .collect();
        let what = match usize::from(self.turtles.breeds[slot as usize]).checked_sub(1) {
            Some(breed) if let Some(name) = schema.breeds.get(breed) => format!("is one of the {name}"),
            _ => "has no breed".into(),
        };
        let (name, who) = (schema.name(variable), self.turtles.whos[slot as usize]);
        Message::new(format!("only {} have `{name}`, and turtle {who} {what}", owners.join(" and ")))
            .hint(format!("test its breed first, or give all turtles one with `turtles-own [{name}]`"))
    }
}
