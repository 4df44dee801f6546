//! Colour names, and shading by a value.

use super::code::together;
use super::*;
use crate::value::{Column, Numbers, Selection};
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

fn scale_patches(world: &mut World, kind: Kind, slots: Selection, inputs: &[Numbers]) {
    let shades = shades(slots.len(), inputs);
    if kind == Kind::Patch {
        return world.scatter(Variable::Patch(PC), slots, shades);
    }
    for (row, slot) in slots.iter().enumerate() {
        world.set(Variable::Patch(PC), world.patch_under(Agent { kind, slot }), shades.get(row));
    }
}

pub const WORDS: &[Word] = &[
    word(&["scale-color"], SCALE, together(|world, _, slots, inputs| world.scatter(Variable::Turtle(COLOR), slots, shades(slots.len(), inputs))))
        .by(Callers::TURTLES)
        .effects(&[Effect::ChangesOwn(Variable::Turtle(COLOR))])
        .help("Gives the turtle a shade of the colour: dark where the value is at `low`, and light where it is at `high`.")
        .example("crt 1\nask-turtles [scale-color blue 16 10 20 print color]", "106"),
    word(&["scale-pc"], SCALE, together(scale_patches))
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
