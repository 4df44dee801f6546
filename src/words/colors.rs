//! Colour names, and shading by a value.

use super::code::together;
use super::*;
use crate::value::{Column, Numbers};
use crate::world::variables::{COLOR, PC};
use crate::world::{Agent, World, color};

const SCALE: &[Input] = &[number("colour"), number("value"), number("low"), number("high")];

macro_rules! color {
    ($name:literal $(or $other:literal)?, $number:literal) => {
        word(&[$name $(, $other)?], &[], Code::Number($number as f64))
            .help(concat!("The colour ", $number, "."))
            .example(concat!("print ", $name), concat!($number))
    };
}

fn shades(len: usize, inputs: &[Numbers]) -> Column {
    let shade =
        |row| color::scale(inputs[0].get(row), inputs[1].get(row), inputs[2].get(row), inputs[3].get(row));
    Column::Numbers((0..len).map(shade).collect())
}

fn shade(variable: Variable, world: &mut World, agent: Agent, &[color, value, low, high]: &[f64; 4]) {
    world.set(variable, world.own_slot(variable, agent), color::scale(color, value, low, high).into());
}

/// Turtles take turns at patches, so a group here has the variable for its own.
macro_rules! shading {
    ($variable:expr) => {
        together(
            |world, agent, inputs| shade($variable, world, agent, inputs),
            Some(|world, _, slots, inputs| world.scatter($variable, slots, shades(slots.len(), inputs))),
        )
    };
}

pub const WORDS: &[Word] = &[
    word(&["scale-color"], SCALE, shading!(Variable::Turtle(COLOR)))
        .by(Callers::TURTLES)
        .effects(&[Effect::ChangesOwn(Variable::Turtle(COLOR))])
        .help("Gives the turtle a shade of the colour: dark where the value is at `low`, and light where it is at `high`.")
        .example("crt 1\nask-turtles [scale-color blue 16 10 20 print color]", "106"),
    word(&["scale-pc"], SCALE, shading!(Variable::Patch(PC)))
        .by(Callers::TURTLES_AND_PATCHES)
        .effects(&[Effect::ChangesOwn(Variable::Patch(PC))])
        .help("Gives the patch a shade of the colour: dark where the value is at `low`, and light where it is at `high`.")
        .example("ask-patches [scale-pc green xcor -25 25]\nprint pc-at 0 0", "55"),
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
    color!("magenta", 125),
    color!("pink", 135),
];
