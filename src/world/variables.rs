//! Reading and writing the variables of turtles and patches, built-in and declared alike.

use super::color::COLORS;
use super::layer::{Layer, as_byte};
use super::{NONE, World};
use crate::diagnostic::Message;
use crate::limits::{VARIABLE_CELLS, spelled};
use crate::maths::{HEADINGS, fill_bytes_where, fill_where};
use crate::value::{Column, Numbers, Selection, Short, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    Global(u16),
    Turtle(u16),
    Patch(u16),
}

pub const WHO: u16 = 0;
pub const XCOR: u16 = 1;
pub const YCOR: u16 = 2;
pub const HEADING: u16 = 3;
pub const COLOR: u16 = 4;
pub const BREED: u16 = 5;
pub const SHAPE: u16 = 6;
pub const SIZE: u16 = 7;
pub const SHOWN: u16 = 8;
pub const PEN_DOWN: u16 = 9;
pub const ALIVE: u16 = 10;
const DECLARED: u16 = ALIVE + 1;
/// The names of the variables above, in their order. Declared variables are numbered after them.
pub const TURTLE_VARIABLES: [&str; DECLARED as usize] =
    ["who", "xcor", "ycor", "heading", "color", "breed", "shape", "size", "shown?", "pendown?", "alive?"];

pub const PC: u16 = 0;
pub const PATCH_VARIABLES: [&str; 1] = ["pc"];

/// Whether so many agents can each have so many variables.
pub fn check_cells(agents: usize, variables: usize, kind: &str) -> Result<(), Message> {
    if agents.saturating_mul(variables) <= VARIABLE_CELLS {
        return Ok(());
    }
    Err(Message::new(format!(
        "the variables of all {kind} may hold at most {} values",
        spelled(VARIABLE_CELLS)
    ))
    .hint(format!(
        "that would be {} {kind} with {variables} variables each, the built-in ones included",
        spelled(agents)
    )))
}

impl Variable {
    pub fn holds_truth(self) -> bool {
        matches!(self, Variable::Turtle(SHOWN | PEN_DOWN | ALIVE))
    }

    #[inline]
    pub fn is_built_in(self) -> bool {
        match self {
            Variable::Global(_) => false,
            Variable::Turtle(number) => usize::from(number) < TURTLE_VARIABLES.len(),
            Variable::Patch(number) => usize::from(number) < PATCH_VARIABLES.len(),
        }
    }
}

impl World {
    /// The variable of the turtle or patch in a slot. The slot [`NONE`] is no patch, and reads as 0.
    #[inline(always)]
    pub fn get(&self, variable: Variable, slot: u32) -> Value {
        let (turtles, row) = (&self.turtles, slot as usize);
        match variable {
            Variable::Global(number) => self.globals[usize::from(number)].clone(),
            Variable::Patch(_) if slot == NONE => Value::ZERO,
            Variable::Patch(number) => self.patches[usize::from(number)].get(row),
            Variable::Turtle(WHO) => turtles.whos[row].into(),
            Variable::Turtle(XCOR) => turtles.xs[row].into(),
            Variable::Turtle(YCOR) => turtles.ys[row].into(),
            Variable::Turtle(HEADING) => turtles.headings[row].into(),
            Variable::Turtle(BREED) => f64::from(turtles.breeds[row]).into(),
            Variable::Turtle(ALIVE) => turtles.is_alive(slot).into(),
            Variable::Turtle(number) => turtles.columns[usize::from(number)].get(row),
        }
    }

    /// Like [`World::get`], but [`Short::LONG`] for all that is not quick to read.
    #[inline(always)]
    pub fn short(&self, variable: Variable, slot: u32) -> Short {
        let (turtles, row) = (&self.turtles, slot as usize);
        match variable {
            Variable::Global(number) => (&self.globals[usize::from(number)]).into(),
            Variable::Patch(number) if slot != NONE => self.patches[usize::from(number)].short(row),
            Variable::Turtle(number @ (COLOR | SHAPE..=PEN_DOWN | DECLARED..)) => {
                turtles.columns[usize::from(number)].short(row)
            }
            _ => (&self.get(variable, slot)).into(),
        }
    }

    /// A variable of all turtles or patches where it lies, if it is kept as numbers.
    #[inline]
    pub fn stored_numbers(&self, variable: Variable) -> Option<Numbers<'_>> {
        let turtles = &self.turtles;
        match variable {
            Variable::Global(number) => self.globals[usize::from(number)].as_number().map(Numbers::Same),
            Variable::Patch(number) => self.patches[usize::from(number)].numbers(),
            Variable::Turtle(WHO) => Some(Numbers::Each(&turtles.whos)),
            Variable::Turtle(XCOR) => Some(Numbers::Each(&turtles.xs)),
            Variable::Turtle(YCOR) => Some(Numbers::Each(&turtles.ys)),
            Variable::Turtle(HEADING) => Some(Numbers::Each(&turtles.headings)),
            Variable::Turtle(BREED | ALIVE) => None,
            Variable::Turtle(number) => turtles.columns[usize::from(number)].numbers(),
        }
    }

    /// A variable of a run of patches where it lies, if it is kept as bytes.
    #[inline]
    pub fn stored_bytes(&self, variable: Variable, slots: Selection) -> Option<&[u8]> {
        let (Variable::Patch(number), Selection::Run(start, end)) = (variable, slots) else { return None };
        let Layer::Bytes(bytes) = &self.patches[usize::from(number)] else { return None };
        Some(&bytes[start as usize..end as usize])
    }

    /// Stores a number for the marked among a run of agents, or declines where that needs more than a copy.
    pub fn fill_marked(&mut self, variable: Variable, slots: Selection, marks: &[bool], number: f64) -> bool {
        let Selection::Run(start, end) = slots else { return false };
        let run = start as usize..end as usize;
        match variable {
            Variable::Turtle(own @ DECLARED..)
                if let Column::Numbers(numbers) = &mut self.turtles.columns[usize::from(own)] =>
            {
                fill_where(&mut numbers[run], marks, number);
            }
            Variable::Patch(own) => {
                let number = if own == PC { COLORS.wrap(number) } else { number };
                match (&mut self.patches[usize::from(own)], as_byte(number)) {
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
            Variable::Patch(number) => self.patches[usize::from(number)].gather(slots),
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
            (Variable::Turtle(SHAPE), Value::Number(number)) if counts(*number, self.schema.shapes.len()) => {
                return Ok(());
            }
            (Variable::Turtle(SHAPE), _) => "a shape, such as `arrow-shape`",
            (Variable::Turtle(SIZE), Value::Number(size)) if *size < 0.0 => "0 or more",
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
        let any_number =
            matches!(variable, Variable::Patch(_) | Variable::Turtle(XCOR | YCOR | HEADING | COLOR));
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
                self.patches[usize::from(PC)].set(
                    self.topology.patch_count(),
                    slot,
                    COLORS.wrap(color).into(),
                );
            }
            (Variable::Patch(number), value) => {
                self.patches[usize::from(number)].set(self.topology.patch_count(), slot, value)
            }
            (Variable::Turtle(XCOR), Value::Number(x)) => {
                self.place(slot, [x, self.turtles.ys[slot as usize]])
            }
            (Variable::Turtle(YCOR), Value::Number(y)) => {
                self.place(slot, [self.turtles.xs[slot as usize], y])
            }
            (Variable::Turtle(HEADING), Value::Number(heading)) => self.face(slot, heading),
            (Variable::Turtle(COLOR | BREED), value) => {
                self.scatter(variable, Selection::one(slot), Column::One(value))
            }
            (Variable::Turtle(number), value) => {
                let len = self.turtles.slots();
                self.turtles.columns[usize::from(number)].set(len, slot, value);
            }
        }
    }

    /// Stores admitted values in slots that are all different.
    pub fn scatter(&mut self, variable: Variable, slots: Selection, mut values: Column) {
        let cycle = match variable {
            Variable::Patch(PC) | Variable::Turtle(COLOR) => Some(COLORS),
            Variable::Turtle(HEADING) => Some(HEADINGS),
            _ => None,
        };
        match (cycle, &mut values) {
            (Some(cycle), Column::One(Value::Number(number))) => *number = cycle.wrap(*number),
            (Some(cycle), Column::Numbers(numbers)) => cycle.wrap_all(numbers),
            _ => {}
        }
        let turtles = &mut self.turtles;
        match (variable, values.numbers()) {
            (Variable::Global(number), _) => self.globals[usize::from(number)] = values.get(slots.len() - 1),
            (Variable::Patch(number), _) => {
                self.patches[usize::from(number)].scatter(self.topology.patch_count(), slots, values)
            }
            (Variable::Turtle(XCOR), Some(xs)) => {
                let ys = slots.gather(&turtles.ys);
                self.place_all(slots, xs.spread(slots.len()).into_owned(), ys);
            }
            (Variable::Turtle(YCOR), Some(ys)) => {
                let xs = slots.gather(&turtles.xs);
                self.place_all(slots, xs, ys.spread(slots.len()).into_owned());
            }
            (Variable::Turtle(HEADING), Some(headings)) => {
                slots.scatter(&headings.spread(slots.len()), &mut turtles.headings);
                turtles.turns += 1;
            }
            (Variable::Turtle(BREED), Some(breeds)) => {
                slots
                    .iter()
                    .enumerate()
                    .for_each(|(row, slot)| turtles.set_breed(slot, breeds.get(row) as u8));
                turtles.changed(slots);
            }
            (Variable::Turtle(number), _) => {
                let len = turtles.slots();
                turtles.columns[usize::from(number)].scatter(len, slots, values);
            }
        }
    }
}
