//! What only the observer does: clearing, creating, and working on all patches at once.

use super::code::alone;
use super::*;
use crate::value::Column;
use crate::world::World;
use crate::world::color;
use crate::world::layer::Layer;
use crate::world::neighbours::{self, Neighbours};

pub(super) const fn observer(
    names: &'static [&'static str],
    inputs: &'static [Parameter],
    code: Code,
) -> Word {
    word(names, inputs, code).by(Callers::OBSERVER).effects(ACTS_OUTSIDE)
}

/// An action that cannot fail.
macro_rules! always {
    (|$world:ident, $inputs:pat_param| $work:expr) => {
        alone(|Actor { world: $world, .. }, $inputs| {
            $work;
            Ok(())
        })
    };
}
pub(super) use always;

pub(super) const fn patch_variable(name: &'static str) -> Parameter {
    Parameter { name, kind: Type::PatchVariable }
}

const RANGES: &[Parameter] = &[number("min-x"), number("max-x"), number("min-y"), number("max-y")];
const SPREAD: &[Parameter] = &[patch_variable("variable"), number("share")];
const SUM: &[Parameter] = &[patch_variable("variable"), patch_variable("sum")];

/// Takes a patch variable out of the world as numbers. The caller puts it back.
fn take_numbers(world: &mut World, variable: usize) -> Result<Vec<f64>, Message> {
    let (count, column) = (world.topology.patch_count(), world.patches.layers[variable].widen());
    if let Column::Numbers(numbers) = column {
        return Ok(std::mem::take(numbers));
    }
    let name = &world.schema.patch_variables[variable];
    let refuse = |value: Value| {
        Message::new(format!("`{name}` must be a number on every patch, but one holds {}", value.described()))
    };
    (0..count)
        .map(|patch| column.get(patch))
        .map(|value| value.as_number().ok_or_else(|| refuse(value)))
        .collect()
}

fn put_back(
    world: &mut World,
    variable: usize,
    mut numbers: Vec<f64>,
    all_finite: bool,
) -> Result<(), Message> {
    if !all_finite {
        numbers.iter_mut().filter(|number| !number.is_finite()).for_each(|number| *number = f64::MAX);
    }
    if variable == usize::from(variables::PC) {
        color::wrap_all(&mut numbers);
    }
    world.patches.layers[variable] = Layer::Wide(Column::Numbers(numbers));
    if all_finite {
        Ok(())
    } else {
        Err(Message::new("the sum over a patch's neighbours is too large to be a number"))
    }
}

fn diffuse(world: &mut World, inputs: &[Value], neighbours: Neighbours) -> Result<(), Message> {
    let (variable, share) = (n(&inputs[0]) as usize, n(&inputs[1]));
    if !(0.0..=1.0).contains(&share) {
        return Err(Message::new(format!("the share to diffuse must be from 0 to 1, not {}", inputs[1]))
            .hint("for a percentage, divide by 100"));
    }
    let mut numbers = take_numbers(world, variable)?;
    let all_finite = neighbours::diffuse(&world.topology, neighbours, &mut numbers, share);
    put_back(world, variable, numbers, all_finite)
}

fn nsum(world: &mut World, inputs: &[Value], neighbours: Neighbours) -> Result<(), Message> {
    let (from, into) = (n(&inputs[0]) as usize, n(&inputs[1]) as usize);
    if into != usize::from(variables::PC)
        && world.patches.uses_bytes
        && let Some(bytes) = world.patches.layers[from].narrow(world.topology.patch_count())
        && let Some(sums) = neighbours::sum_of_bytes(&world.topology, neighbours, bytes)
    {
        world.patches.layers[into] = Layer::Bytes(sums);
        return Ok(());
    }
    let mut sums = take_numbers(world, from)?;
    let mut source = None;
    if from != into {
        let room = if let Layer::Wide(Column::Numbers(old)) = &mut world.patches.layers[into] {
            std::mem::take(old)
        } else {
            vec![0.0; sums.len()]
        };
        source = Some(std::mem::replace(&mut sums, room));
    }
    let all_finite = neighbours::sum(&world.topology, neighbours, source.as_deref(), &mut sums);
    if let Some(source) = source {
        world.patches.layers[from] = Layer::Wide(Column::Numbers(source));
    }
    put_back(world, into, sums, all_finite)
}

/// A whole number means the same as it does after `--seed`.
fn seed(number: f64) -> u64 {
    if number >= 0.0 && number.fract() == 0.0 && number < u64::MAX as f64 {
        number as u64
    } else {
        number.to_bits()
    }
}

pub const WORDS: &[Word] = &[
    observer(&["ca", "clear-all"], &[], always!(|world, _| world.clear_all()))
        .help("Clears everything. It removes all turtles, links, drawings and plots, gives patches and globals their starting values, and sets `ticks` to 0. Sliders, switches, choosers and input boxes keep their values.")
        .example("crt 5\nca\nprint count-turtles", "0"),
    observer(&["resize-world"], &[number("width"), number("height")], alone(|actor, inputs| actor.world.resize(n(&inputs[0]), n(&inputs[1]))))
        .ours()
        .tag(Tag::ResizeWorld)
        .help("Clears everything, as `ca` does, and changes the world's width and height. The kind of edge stays the same.")
        .example("resize-world 10 4\nprint count-patches", "40"),
    observer(&["setworld-ranges"], RANGES, alone(|actor, inputs| actor.world.rebound([[0, 1], [2, 3]].map(|range| range.map(|end| n(&inputs[end]))))))
        .ours()
        .help("Clears the turtles and patches, as `ct` and `cp` do, and sets the world's smallest and largest coordinates. Globals keep their values.")
        .example("setworld-ranges 0 9 -1 1\nprint count-patches", "30"),
    observer(&["ct", "clear-turtles"], &[], always!(|world, _| world.clear_turtles()))
        .help("Removes all turtles. Who numbers start again from 0.")
        .example("crt 5\nct\ncrt 1\nprint list-of-turtles", "[0]"),
    observer(&["cp", "clear-patches"], &[], always!(|world, _| world.clear_patches()))
        .help("Resets every patch variable to its starting value, and clears the picture as `cg` does.")
        .example("patches-own [food]\nask-patches [setfood 1]\ncp\nprint sum-of-patches [food]", "0"),
    observer(&["cg", "clear-graphics"], &[], always!(|world, _| world.clear_graphics()))
        .help("Gives every patch the background colour, and wipes all drawings.")
        .example("ask-patches [setpc red]\ncg\nprint pc-at 0 0", "0"),
    observer(&["crt", "create-turtles"], &[number("count")], Code::Form(Form::Create))
        .help("Makes turtles at the point 0, 0, in a range of colours. The first faces up, and the others are spread evenly around the circle. For a breed, write `create-BREED`.")
        .example("crt 4\nprint values-of-turtles [heading]", "[0 90 180 270]"),
    observer(&["create-and-do", "create-turtles-and-do"], &[number("count"), block("commands")], Code::Form(Form::CreateAndDo))
        .help("Makes turtles as `crt` does, and tells the new ones to run the commands. For a breed, write `create-BREED-and-do`.")
        .example("create-and-do 2 [fd 3]\nprint values-of-turtles [ycor]", "[3 -3]"),
    observer(&["diffuse"], SPREAD, alone(|actor, inputs| diffuse(actor.world, inputs, Neighbours::Eight)))
        .help("Spreads a patch variable out, like heat or a smell. All at once, every patch gives away a share of its value, from 0 to 1, split among its 8 neighbours. A patch at an edge keeps what would leave the world. To let the value fade or evaporate too, add `ask-patches [setheat heat * 0.9]`.")
        .example("patches-own [heat]\nsetheat-at 0 0 16\ndiffuse heat 0.5\nprint list heat-at 0 0 heat-at 1 1", "[8 1]"),
    observer(&["diffuse4"], SPREAD, alone(|actor, inputs| diffuse(actor.world, inputs, Neighbours::Four)))
        .help("Like `diffuse`, with the 4 neighbours that share a side.")
        .example("patches-own [heat]\nsetheat-at 0 0 16\ndiffuse4 heat 0.5\nprint list heat-at 1 0 heat-at 1 1", "[2 0]"),
    observer(&["nsum"], SUM, alone(|actor, inputs| nsum(actor.world, inputs, Neighbours::Eight)))
        .help("Makes every patch add up the first variable of its 8 neighbours, and store the total in its second variable.")
        .example("patches-own [live around]\nask-patches [setlive 1]\nnsum live around\nprint around-at 0 0", "8"),
    observer(&["nsum4"], SUM, alone(|actor, inputs| nsum(actor.world, inputs, Neighbours::Four)))
        .help("Like `nsum`, with the 4 neighbours that share a side.")
        .example("patches-own [live around]\nask-patches [setlive 1]\nnsum4 live around\nprint around-at 0 0", "4"),
    observer(&["setbg"], &[number("colour")], always!(|world, inputs| world.set_background(n(&inputs[0]))))
        .help("Sets the background colour, until `ca`. Patches that had the old background colour get the new one.")
        .example("setbg white\nprint pc-at 0 0", "9"),
    observer(&["display"], &[], always!(|world, _| world.displayed = true))
        .help("Starts updating the picture again after `no-display`.")
        .example("no-display\ncrt 100\ndisplay\nprint count-turtles", "100"),
    observer(&["no-display"], &[], always!(|world, _| world.displayed = false))
        .help("Freezes the picture in the window until `display`. The model keeps running.")
        .example("no-display\ncrt 100\nprint count-turtles", "100"),
    observer(&["set-random-seed"], &[number("seed")], always!(|world, inputs| world.reseed(seed(n(&inputs[0])))))
        .help("Restarts the random numbers of all agents. After the same seed, the same random numbers follow.")
        .example("set-random-seed 7\nlet [:a random 1000]\nset-random-seed 7\nprint :a = random 1000", "true"),
];
