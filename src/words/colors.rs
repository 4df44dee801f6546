//! Colour names, and shading by a value.

use super::code::{Outcome, global, pure, together};
use super::*;
use crate::value::{Column, Numbers, Selection};
use crate::world::variables::{COLOR, PC};
use crate::world::{Agent, EVERY_BREED, World, color};

const SCALE: &[Parameter] = &[number("colour"), number("value"), number("low"), number("high")];

macro_rules! color {
    ($name:literal $(or $other:literal)?, $number:literal) => {
        word(&[$name $(, $other)?], &[], Code::Number($number as f64))
            .help(concat!("The colour ", $number, "."))
            .example(concat!("print ", $name), concat!($number))
    };
}

fn shades(len: usize, inputs: &[Numbers]) -> Column {
    if let [Numbers::Same(color), Numbers::Each(values), Numbers::Same(low), Numbers::Same(high)] = *inputs {
        let darkest = color::darkest(color);
        return Column::Numbers(crate::maths::map(values, move |value| {
            darkest + color::level(value, low, high)
        }));
    }
    let shade =
        |row| color::scale(inputs[0].get(row), inputs[1].get(row), inputs[2].get(row), inputs[3].get(row));
    Column::Numbers((0..len).map(shade).collect())
}

fn shade(variable: Variable, world: &mut World, agent: Agent, &[color, value, low, high]: &[f64; 4]) {
    let variable = variable.as_run_by(agent.kind);
    world.set(variable, world.own_slot(variable, agent), color::scale(color, value, low, high).into());
}

/// Turtles take turns at patches, so a group here has the variable for its own.
macro_rules! shading {
    ($variable:expr) => {
        together(
            |world, agent, inputs| shade($variable, world, agent, inputs),
            Some(|world, kind, slots, inputs| {
                world.scatter($variable.as_run_by(kind), slots, shades(slots.len(), inputs))
            }),
        )
    };
}

fn count(world: &World, variable: Variable, slots: Selection, color: &Value) -> Outcome {
    let wanted = Some(color::wrap(n(color)));
    Ok((slots.iter().filter(|&slot| world.number(variable, slot) == wanted).count() as f64).into())
}

fn lights<const COUNT: usize>(word: &str, inputs: &[Value]) -> Result<[u8; COUNT], Message> {
    match inputs.iter().find(|part| !(0.0..=255.0).contains(&n(part))) {
        Some(part) => Err(Message::new(format!("`{word}` needs numbers from 0 to 255, not {part}"))),
        None => Ok(std::array::from_fn(|part| n(&inputs[part]).round() as u8)),
    }
}

pub const WORDS: &[Word] = &[
    word(&["scale-color"], SCALE, shading!(Variable::Turtle(COLOR)))
        .by(Callers::TURTLES_AND_LINKS)
        .effects(&[Effect::ChangesOwn(Variable::Turtle(COLOR))])
        .help("Gives the turtle or link a shade of the colour: dark where the value is at `low`, and light where it is at `high`.")
        .example("crt 1\nask-turtles [scale-color blue 16 10 20 print color]", "106"),
    word(&["scale-pc"], SCALE, shading!(Variable::Patch(PC)))
        .by(Callers::TURTLES_AND_PATCHES)
        .effects(&[Effect::ChangesOwn(Variable::Patch(PC))])
        .help("Gives the patch a shade of the colour: dark where the value is at `low`, and light where it is at `high`.")
        .example("ask-patches [scale-pc green xcor -25 25]\nprint pc-at 0 0", "55"),
    word(&["rgb"], &[number("red"), number("green"), number("blue")], pure(|inputs| Ok(color::nearest(lights("rgb", inputs)?).into())))
        .ours()
        .gives(Reports::Number)
        .help("The colour number, to one decimal place, that is closest to this mix of red, green and blue light. Each input is from 0 to 255.")
        .example("print rgb 255 255 255", "9"),
    word(&["rgba"], &[number("red"), number("green"), number("blue"), number("opacity")], pure(|inputs| Ok(color::exact(lights("rgba", inputs)?).into())))
        .ours()
        .gives(Reports::Number)
        .help("The exact colour of this mix of red, green and blue light. Each input is from 0 to 255. An opacity below 255 makes a turtle see-through. The answer is a number: a 1, followed by three digits for each input.")
        .example("print rgba 255 128 0 255", "1255128000255"),
    word(&["count-color"], &[number("colour")], global(|Caller { world, .. }, inputs| {
        count(world, Variable::Turtle(COLOR), world.turtles.members(EVERY_BREED).all(), &inputs[0])
    }))
    .effects(&[Effect::Queries, Effect::Reads(State::Population), Effect::Reads(turtle_state(COLOR))])
    .gives(Reports::Number)
    .help("The number of turtles of a colour.")
    .example("create-and-do 3 [setc red]\nprint count-color red", "3"),
    word(&["count-pc"], &[number("colour")], global(|Caller { world, .. }, inputs| {
        count(world, Variable::Patch(PC), Selection::first_n(world.topology.patch_count()), &inputs[0])
    }))
    .effects(&[Effect::Queries, Effect::Reads(State::Variable(Variable::Patch(PC)))])
    .gives(Reports::Number)
    .help("The number of patches of a colour.")
    .example("setpc-at 0 1 blue\nprint count-pc blue", "1"),
    word(&["patchcolor"], &[], Code::Form(Form::PatchColor))
        .by(Callers::TURTLES_AND_PATCHES)
        .help("The same as `pc`.")
        .example("create-and-do 1 [stamp red print patchcolor]", "15"),
    color!("black", 0),
    color!("gray" or "grey", 5),
    color!("white", 9),
    color!("red", 15),
    color!("orange", 25),
    color!("brown", 35),
    color!("yellow", 45),
    color!("green", 55),
    color!("lime", 65),
    color!("turquoise", 75),
    color!("cyan", 85),
    color!("sky", 95),
    color!("blue", 105),
    color!("violet", 115),
    color!("purple", 115),
    color!("magenta", 125),
    color!("pink", 135),
];
