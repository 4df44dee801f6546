//! What a turtle does by itself.

use super::code::{alone, measure, together};
use super::families::Suffix;
use super::*;
use crate::maths::{self, sin_cos};
use crate::value::{Column, Numbers, Selection};
use crate::world::variables::{PC, PEN_DOWN, SHOWN};
use crate::world::{Agent, Location, World};

const MOVES: &[Effect] = &[MOVES_X, MOVES_Y, MOVES_Z];
const TURNS: &[Effect] = &[TURNS_HEADING];
const PEN: &[Effect] = &[Effect::ChangesOwn(Variable::Turtle(PEN_DOWN))];
const SHOWING: &[Effect] = &[Effect::ChangesOwn(Variable::Turtle(SHOWN))];

const fn turtle(names: &'static [&'static str], inputs: &'static [Parameter], code: Code) -> Word {
    word(names, inputs, code).by(Callers::TURTLES)
}

macro_rules! moving {
    ($sign:expr) => {{
        const SIGN: f64 = $sign;
        together(
            |world, agent, inputs| world.forward(agent.slot, SIGN * inputs[0]),
            Some(|world, _, slots, inputs| world.forward_all(slots, inputs[0], SIGN)),
        )
    }};
}

macro_rules! turning {
    ($sign:expr) => {{
        const SIGN: f64 = $sign;
        together(
            |world, agent, inputs| world.face(agent.slot, world.heading(agent) + SIGN * inputs[0]),
            Some(|world, _, slots, inputs| world.turn_all(slots, inputs[0], SIGN)),
        )
    }};
}

/// One part of the unit step along the heading.
macro_rules! stride {
    ($part:tt) => {
        measure(
            |world, agent, _| world.turtles.direction(agent.slot)[$part],
            Some(|world, _, slots, _| {
                maths::map(
                    &slots.gather(&world.turtles.headings),
                    #[inline(always)]
                    |heading| sin_cos(heading).$part,
                )
            }),
        )
    };
}

macro_rules! switching {
    ($variable:expr, $on:expr) => {
        together(
            |world, agent, _| world.set(Variable::Turtle($variable), agent.slot, $on.into()),
            Some(|world, _, slots, _| {
                world.scatter(Variable::Turtle($variable), slots, Column::One($on.into()))
            }),
        )
    };
}

fn place(world: &mut World, agent: Agent, &[x, y, ..]: &[f64; 4]) {
    world.place(agent.slot, [x, y]);
}

pub fn place_all(world: &mut World, _: Kind, slots: Selection, inputs: &[Numbers]) {
    let [xs, ys] = [0, 1].map(|axis| inputs[axis].to_vec(slots.len()));
    world.place_all(slots, xs, ys);
}

fn all_home(world: &mut World, kind: Kind, slots: Selection, _: &[Numbers]) {
    if world.topology.has_air() {
        slots.iter().for_each(|slot| world.place_in_air(slot, [0.0; 3]));
    } else {
        place_all(world, kind, slots, &[Numbers::Same(0.0); 2]);
    }
}

fn turn_to(world: &mut World, agent: Agent, &[goal, most, ..]: &[f64; 4]) {
    world.turn_to(agent.slot, goal, most);
}

fn leap(Actor { world, agent, .. }: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    let [x, y, _] = world.direction(agent.slot);
    let distance = world.topology.free_distance(world.point(*agent), [x, y], n(&inputs[0]));
    let from = world.point(*agent);
    let landing = world.topology.confine([from[0] + distance * x, from[1] + distance * y]);
    if world.topology.patch_at(landing).is_none_or(|patch| world.is_free_for(agent.slot, patch)) {
        world.forward(agent.slot, distance);
    }
    Ok(())
}

fn die(world: &mut World, agent: Agent, _: &[f64; 4]) {
    if agent.kind == Kind::Link { world.links.remove(agent.slot) } else { world.kill(agent.slot) }
}

fn color_ahead(world: &World, agent: Agent, _: Location) -> f64 {
    n(&world.get(Variable::Patch(PC), world.patch_towards(agent, 0.0, 1.0)))
}

const PC_AHEAD: Word = turtle(&["pc-ahead"], &[], measure(color_ahead, None))
    .effects(&[
        Effect::Reads(State::Variable(Variable::Patch(PC))),
        Effect::LooksAround,
        DEPENDS_ON_X,
        DEPENDS_ON_Y,
        DEPENDS_ON_HEADING,
    ])
    .help("The colour of the patch one step ahead.")
    .example("crt 1\nsetpc-at 0 1 red\nask-turtles [print pc-ahead]", "15");

pub const WORDS: &[Word] = &[
    turtle(&["fd", "forward", "jump"], &[number("distance")], moving!(1.0))
        .effects(MOVES)
        .tag(Tag::Forward)
        .help("Moves forward by this many patches, in one jump.")
        .example("crt 1\nask-turtles [fd 3 print ycor]", "3"),
    turtle(&["bk", "back"], &[number("distance")], moving!(-1.0))
        .effects(MOVES)
        .tag(Tag::Forward)
        .help("Moves backward without turning.")
        .example("crt 1\nask-turtles [bk 3 print ycor]", "-3"),
    turtle(&["step"], &[], together(
        |world, agent, _| world.forward(agent.slot, 1.0),
        Some(|world, _, slots, _| world.forward_all(slots, Numbers::Same(1.0), 1.0)),
    ))
        .effects(MOVES)
        .tag(Tag::Forward)
        .help("Moves forward by 1.")
        .example("crt 1\nask-turtles [step print ycor]", "1"),
    turtle(&["leap"], &[number("distance")], alone(leap))
        .effects(&[MOVES_X, MOVES_Y, MOVES_Z, SEEKS_ROOM, Effect::ChangesShared(State::Other)])
        .help("Moves forward only if no other turtle is on the patch where it would land. Turtles leap one at a time.")
        .example("crt 2\nask-turtles [seth 0 leap 2]\nprint sort values-of-turtles [ycor]", "[0 2]"),
    turtle(&["rt", "right"], &[number("degrees")], turning!(1.0))
        .effects(TURNS)
        .help("Turns right.")
        .example("crt 1\nask-turtles [rt 90 print heading]", "90"),
    turtle(&["lt", "left"], &[number("degrees")], turning!(-1.0))
        .effects(TURNS)
        .help("Turns left.")
        .example("crt 1\nask-turtles [lt 90 print heading]", "270"),
    turtle(&["turn-to"], &[number("heading"), number("most")], together(turn_to, None))
        .ours()
        .effects(TURNS)
        .help("Turns toward a heading, left or right, whichever is shorter. It turns by at most `most` degrees. A negative `most` counts as 0.")
        .example("crt 1\nask-turtles [turn-to 270 20 print heading turn-to 350 20 print heading]", "340\n350"),
    turtle(&["home"], &[], together(|world, agent, _| world.place_in_air(agent.slot, [0.0; 3]), Some(all_home)))
        .effects(MOVES)
        .help("Moves to the point 0, 0 without changing its heading.")
        .example("crt 1\nask-turtles [fd 3 home print ycor]", "0"),
    turtle(&["setxy"], &[number("x"), number("y")], together(place, Some(place_all)))
    .effects(&[MOVES_X, MOVES_Y])
    .help("Moves to a point. If the pen is down, it draws a line along the shortest way there.")
    .example("crt 1\nask-turtles [setxy 3 -8 print list xcor ycor]", "[3 -8]"),
    turtle(&["pd", "pendown"], &[], switching!(PEN_DOWN, true))
        .effects(PEN)
        .help("Puts the pen down, so that moves draw lines in the turtle's colour.")
        .example("crt 1\nask-turtles [pd repeat 4 [fd 10 rt 90] print pendown?]", "true"),
    turtle(&["pu", "penup"], &[], switching!(PEN_DOWN, false))
        .effects(PEN)
        .help("Lifts the pen.")
        .example("crt 1\nask-turtles [pd pu print pendown?]", "false"),
    turtle(&["ht", "hideturtle"], &[], switching!(SHOWN, false))
        .effects(SHOWING)
        .help("Hides the turtle. Queries still find it.")
        .example("crt 1\nask-turtles [ht print shown?]", "false"),
    turtle(&["st", "showturtle"], &[], switching!(SHOWN, true))
        .effects(SHOWING)
        .help("Shows the turtle.")
        .example("crt 1\nask-turtles [ht st print shown?]", "true"),
    turtle(&["stamp"], &[number("colour")], Code::Form(Form::Stamp(Suffix::Own)))
        .help("Colours the patch under the turtle.")
        .example("crt 1\nask-turtles [stamp red print pc]", "15"),
    turtle(&["stamp-at"], &[number("dx"), number("dy"), number("colour")], Code::Form(Form::Stamp(Suffix::At)))
        .help("Colours the patch that is `dx` to the right of the turtle and `dy` up.")
        .example("crt 1\nask-turtles [stamp-at 2 0 red]\nprint pc-at 2 0", "15"),
    turtle(&["stamp-towards"], &[number("angle"), number("distance"), number("colour")], Code::Form(Form::Stamp(Suffix::Towards)))
        .help("Colours the patch that is `distance` away, at `angle` to the right of the turtle's heading.")
        .example("crt 1\nask-turtles [stamp-towards 90 2 red]\nprint pc-at 2 0", "15"),
    turtle(&["hatch"], &[block("commands")], Code::Form(Form::Hatch))
        .help("Makes a copy of the turtle, and the copy runs the commands. It gets its own copy of the locals, and `myself` is its parent. The parent does not wait if the child pauses.")
        .example("crt 1\nask-turtles [hatch [fd 2]]\nprint values-of-turtles [ycor]", "[0 2]"),
    turtle(&["die"], &[], together(die, None))
        .by(Callers::TURTLES_AND_LINKS)
        .tag(Tag::Die)
        .effects(&[Effect::BirthOrDeath])
        .help("Removes the turtle or link, and ends all that it was doing. A turtle's links go with it.")
        .example("crt 3\nask-turtles [if who = 1 [die]]\nprint list-of-turtles", "[0 2]"),
    turtle(&["dx"], &[], stride!(0))
        .tag(Tag::Stride(0))
        .effects(&[READS_HEADING])
        .help("How far to the right one step would lead: the sine of the heading.")
        .example("crt 1\nask-turtles [seth 90 print dx]", "1"),
    turtle(&["dy"], &[], stride!(1))
        .tag(Tag::Stride(1))
        .effects(&[READS_HEADING])
        .help("How far up one step would lead: the cosine of the heading.")
        .example("crt 1\nask-turtles [seth 180 print dy]", "-1"),
    PC_AHEAD,
    Word { names: &["pc-ahead-one-step"], ..PC_AHEAD }
        .help("The same as `pc-ahead`.")
        .example("crt 1\nsetpc-at 0 1 red\nask-turtles [print pc-ahead-one-step]", "15"),
];
