//! Distances, bearings and the size of the world.

use super::code::{binary, global, measure, personal};
use super::*;
use crate::maths::{self, bearing, turn_between};
use crate::value::{Numbers, Selection};
use crate::world::{Agent, Axis, Location, Point, World};

const POINT: &[Parameter] = &[number("x"), number("y")];

#[inline(always)]
fn offset<const WRAPS: bool>(world: &World, agent: Agent, to: Point) -> Point {
    let from = world.point(agent);
    if WRAPS {
        world.topology.offset(from, world.topology.wrap(to))
    } else {
        [to[0] - from[0], to[1] - from[1]]
    }
}

fn offsets<const WRAPS: bool>(
    world: &World,
    kind: Kind,
    slots: Selection,
    inputs: &[Numbers],
) -> [Vec<f64>; 2] {
    let along = |number: usize, axis: Axis| {
        let from = world.coordinates(kind, slots, number);
        let mut to = inputs[number].to_vec(slots.len());
        if WRAPS {
            axis.wrap_all(&mut to);
        }
        let offset = move |from, to| if WRAPS { axis.offset(from, to) } else { to - from };
        maths::zip(to.len(), Numbers::Each(&from), Numbers::Each(&to), offset)
    };
    [along(0, world.topology.x), along(1, world.topology.y)]
}

#[inline(always)]
fn length(x: f64, y: f64) -> f64 {
    (x * x + y * y).sqrt()
}

fn distance<const WRAPS: bool>(world: &World, agent: Agent, [x, y, _]: Location) -> f64 {
    let [x, y] = offset::<WRAPS>(world, agent, [x, y]);
    length(x, y)
}

pub fn distances<const WRAPS: bool>(
    world: &World,
    kind: Kind,
    slots: Selection,
    inputs: &[Numbers],
) -> Vec<f64> {
    let [xs, ys] = offsets::<WRAPS>(world, kind, slots, inputs);
    maths::zip(xs.len(), Numbers::Each(&xs), Numbers::Each(&ys), length)
}

fn towards<const WRAPS: bool>(world: &World, agent: Agent, [x, y, _]: Location) -> f64 {
    let [x, y] = offset::<WRAPS>(world, agent, [x, y]);
    if x == 0.0 && y == 0.0 { world.heading(agent) } else { bearing(x, y) }
}

fn bearings<const WRAPS: bool>(world: &World, kind: Kind, slots: Selection, inputs: &[Numbers]) -> Vec<f64> {
    let [xs, ys] = offsets::<WRAPS>(world, kind, slots, inputs);
    let mut bearings = maths::zip(
        xs.len(),
        Numbers::Each(&xs),
        Numbers::Each(&ys),
        #[inline(always)]
        |x, y| bearing(x, y),
    );
    for (row, bearing) in bearings.iter_mut().enumerate() {
        if *bearing == 0.0 && xs[row] == 0.0 && ys[row] == 0.0 {
            *bearing = world.heading(Agent { kind, slot: slots.get(row) });
        }
    }
    bearings
}

fn anywhere(caller: &Caller, axis: Axis) -> Value {
    (axis.low + caller.stream.fraction() * axis.length).into()
}

pub const WORDS: &[Word] = &[
    word(&["distance"], POINT, measure(distance::<true>, Some(distances::<true>)))
        .tag(Tag::Distance)
        .effects(&[READS_X, READS_Y])
        .help("The distance to a point, by the shortest way. The observer stands at the origin.")
        .example("crt 1\nask-turtles [print distance 3 4]", "5"),
    word(&["towards"], POINT, measure(towards::<true>, Some(bearings::<true>)))
        .effects(&[READS_X, READS_Y])
        .help("The heading that points at `x`, `y`, by the shortest way. If the caller is already there, it gives the caller's heading.")
        .example("crt 1\nask-turtles [print towards 5 0]", "90"),
    word(&["distance-nowrap"], POINT, measure(distance::<false>, Some(distances::<false>)))
        .effects(&[READS_X, READS_Y])
        .help("The distance to a point without crossing an edge.")
        .example("crt 1\nask-turtles [setx 25 print distance-nowrap -25 0]", "50"),
    word(&["towards-nowrap"], POINT, measure(towards::<false>, Some(bearings::<false>)))
        .effects(&[READS_X, READS_Y])
        .help("The heading that leads to a point without crossing an edge.")
        .example("crt 1\nask-turtles [setx 25 print towards-nowrap -25 0]", "270"),
    word(&["subtract-headings"], &[number("to"), number("from")], binary!(|to, from| turn_between(to, from)))
        .ours()
        .help("How many degrees to turn right to get from the second heading to the first. A negative answer means a left turn. It is above -180 and at most 180.")
        .example("print subtract-headings 10 350", "20"),
    word(&["magnitude"], POINT, binary!(|x, y| (x * x + y * y).sqrt()))
        .ours()
        .help("The length of an arrow that goes `x` to the right and `y` up, such as a velocity. `atan` gives its heading.")
        .example("print magnitude 3 -4", "5"),
    word(&["random-xcor"], &[], personal(|caller, _| Ok(anywhere(caller, caller.world.topology.x))))
        .ours()
        .effects(&[Effect::Draws])
        .gives(Reports::Number)
        .help("A random x coordinate inside the world, with any kind of edge.")
        .example("create-and-do 2000 [setx random-xcor]\nprint round max-of-turtles [xcor]", "25"),
    word(&["random-ycor"], &[], personal(|caller, _| Ok(anywhere(caller, caller.world.topology.y))))
        .ours()
        .effects(&[Effect::Draws])
        .gives(Reports::Number)
        .help("A random y coordinate inside the world, with any kind of edge.")
        .example("create-and-do 2000 [sety random-ycor]\nprint round min-of-turtles [ycor]", "-25"),
    word(&["screen-width"], &[], global(|caller, _| Ok(caller.world.topology.x.length.into())))
        .effects(DEPENDS_ON_WORLD)
        .gives(Reports::Number)
        .help("The number of patches across.")
        .example("world 21 11\nprint screen-width", "21"),
    word(&["screen-height"], &[], global(|caller, _| Ok(caller.world.topology.y.length.into())))
        .effects(DEPENDS_ON_WORLD)
        .gives(Reports::Number)
        .help("The number of patches from bottom to top.")
        .example("world 21 11\nprint screen-height", "11"),
    word(&["screen-half-width", "screen-edge-x", "max-pxcor"], &[], global(|caller, _| Ok(caller.world.topology.x.last_patch().into())))
        .effects(DEPENDS_ON_WORLD)
        .gives(Reports::Number)
        .help("The largest x of a patch.")
        .example("world 21 11\nprint screen-half-width", "10"),
    word(&["screen-half-height", "screen-edge-y", "max-pycor"], &[], global(|caller, _| Ok(caller.world.topology.y.last_patch().into())))
        .effects(DEPENDS_ON_WORLD)
        .gives(Reports::Number)
        .help("The largest y of a patch.")
        .example("world 21 11\nprint screen-half-height", "5"),
    word(&["min-pxcor"], &[], global(|caller, _| Ok(caller.world.topology.x.first_patch().into())))
        .ours()
        .effects(DEPENDS_ON_WORLD)
        .gives(Reports::Number)
        .help("The smallest x of a patch.")
        .example("world [0 49] [-5 5]\nprint min-pxcor", "0"),
    word(&["min-pycor"], &[], global(|caller, _| Ok(caller.world.topology.y.first_patch().into())))
        .ours()
        .effects(DEPENDS_ON_WORLD)
        .gives(Reports::Number)
        .help("The smallest y of a patch.")
        .example("world [0 49] [-5 5]\nprint min-pycor", "-5"),
];
