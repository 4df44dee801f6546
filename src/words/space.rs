//! Distances, bearings and the size of the world.

use super::code::{binary, global, personal};
use super::*;
use crate::maths::{self, bearing, turn_between};
use crate::value::{Column, Numbers, Selection};
use crate::world::{Point, World};

const POINT: &[Input] = &[number("x"), number("y")];

fn offset(caller: &Caller, inputs: &[Value], wraps: bool) -> Point {
    let (topology, from, to) =
        (&caller.world.topology, caller.world.point(caller.agent), [n(&inputs[0]), n(&inputs[1])]);
    if wraps { topology.offset(from, topology.wrap(to)) } else { [to[0] - from[0], to[1] - from[1]] }
}

fn offsets(
    world: &World,
    kind: Kind,
    slots: Selection,
    inputs: &[Column],
    wraps: bool,
) -> Option<[Vec<f64>; 2]> {
    let along = |number: usize, axis: crate::world::Axis| {
        let from = world.coordinates(kind, slots, number);
        let mut to = inputs[number].numbers()?.spread(slots.len()).into_owned();
        if !wraps {
            return Some(maths::zip(to.len(), Numbers::Each(&from), Numbers::Each(&to), |from, to| {
                to - from
            }));
        }
        axis.wrap_all(&mut to);
        Some(maths::zip(to.len(), Numbers::Each(&from), Numbers::Each(&to), move |from, to| {
            axis.offset(from, to)
        }))
    };
    Some([along(0, world.topology.x)?, along(1, world.topology.y)?])
}

#[inline(always)]
fn length(x: f64, y: f64) -> f64 {
    (x * x + y * y).sqrt()
}

fn distances([xs, ys]: [Vec<f64>; 2]) -> Option<Column> {
    let lengths = maths::zip(xs.len(), Numbers::Each(&xs), Numbers::Each(&ys), length);
    maths::all_finite(&lengths).then_some(Column::Numbers(lengths))
}

fn towards(caller: &Caller, [x, y]: Point) -> Value {
    if x == 0.0 && y == 0.0 { caller.world.heading(caller.agent) } else { bearing(x, y) }.into()
}

fn bearings(world: &World, kind: Kind, slots: Selection, [xs, ys]: [Vec<f64>; 2]) -> Option<Column> {
    let mut bearings = maths::zip(
        xs.len(),
        Numbers::Each(&xs),
        Numbers::Each(&ys),
        #[inline(always)]
        |x, y| bearing(x, y),
    );
    for (row, bearing) in bearings.iter_mut().enumerate() {
        if *bearing == 0.0 && xs[row] == 0.0 && ys[row] == 0.0 {
            *bearing = world.heading(crate::world::Agent { kind, slot: slots.get(row) });
        }
    }
    maths::all_finite(&bearings).then_some(Column::Numbers(bearings))
}

fn anywhere(caller: &Caller, axis: crate::world::Axis) -> Value {
    (axis.low + caller.stream.fraction() * axis.length).into()
}

macro_rules! distance {
    ($wraps:expr) => {
        personal(
            |caller, inputs| {
                let [x, y] = offset(caller, inputs, $wraps);
                Ok(length(x, y).into())
            },
            Some(|world, kind, slots, inputs| distances(offsets(world, kind, slots, inputs, $wraps)?)),
        )
    };
}

macro_rules! towards {
    ($wraps:expr) => {
        personal(
            |caller, inputs| Ok(towards(caller, offset(caller, inputs, $wraps))),
            Some(|world, kind, slots, inputs| {
                bearings(world, kind, slots, offsets(world, kind, slots, inputs, $wraps)?)
            }),
        )
    };
}

pub const WORDS: &[Word] = &[
    word(&["distance"], POINT, distance!(true))
        .effects(&[READS_X, READS_Y])
        .help("The distance to a point, by the shortest way. The observer stands at the origin.")
        .example("crt 1\nask-turtles [print distance 3 4]", "5"),
    word(&["towards"], POINT, towards!(true))
        .effects(&[READS_X, READS_Y])
        .help("The heading that leads to a point by the shortest way. For the caller's own point it is the caller's heading.")
        .example("crt 1\nask-turtles [print towards 5 0]", "90"),
    word(&["distance-nowrap"], POINT, distance!(false))
        .effects(&[READS_X, READS_Y])
        .help("The distance to a point without crossing an edge.")
        .example("crt 1\nask-turtles [setx 25 print distance-nowrap -25 0]", "50"),
    word(&["towards-nowrap"], POINT, towards!(false))
        .effects(&[READS_X, READS_Y])
        .help("The heading that leads to a point without crossing an edge.")
        .example("crt 1\nask-turtles [setx 25 print towards-nowrap -25 0]", "270"),
    word(&["subtract-headings"], &[number("to"), number("from")], binary!(|to, from| turn_between(to, from)))
        .ours()
        .help("The smaller right turn that leads from the second heading to the first: above -180, and at most 180.")
        .example("print subtract-headings 10 350", "20"),
    word(&["magnitude"], POINT, binary!(|x, y| (x * x + y * y).sqrt()))
        .ours()
        .help("The length of an arrow that leads x to the right and y up, such as a velocity. `atan` gives its heading.")
        .example("print magnitude 3 -4", "5"),
    word(&["random-xcor"], &[], personal(|caller, _| Ok(anywhere(caller, caller.world.topology.x)), None))
        .ours()
        .effects(&[Effect::Draws])
        .help("Any x in the world, at random, whatever its edges.")
        .example("create-and-do 2000 [setx random-xcor]\nprint round max-of-turtles [xcor]", "25"),
    word(&["random-ycor"], &[], personal(|caller, _| Ok(anywhere(caller, caller.world.topology.y)), None))
        .ours()
        .effects(&[Effect::Draws])
        .help("Any y in the world, at random, whatever its edges.")
        .example("create-and-do 2000 [sety random-ycor]\nprint round min-of-turtles [ycor]", "-25"),
    word(&["screen-width"], &[], global(|caller, _| Ok(caller.world.topology.x.length.into())))
        .help("The number of patches across.")
        .example("world 21 11\nprint screen-width", "21"),
    word(&["screen-height"], &[], global(|caller, _| Ok(caller.world.topology.y.length.into())))
        .help("The number of patches from bottom to top.")
        .example("world 21 11\nprint screen-height", "11"),
    word(&["screen-half-width", "screen-edge-x"], &[], global(|caller, _| Ok(caller.world.topology.x.last_patch().into())))
        .help("The largest x of a patch.")
        .example("world 21 11\nprint screen-half-width", "10"),
    word(&["screen-half-height", "screen-edge-y"], &[], global(|caller, _| Ok(caller.world.topology.y.last_patch().into())))
        .help("The largest y of a patch.")
        .example("world 21 11\nprint screen-half-height", "5"),
];
