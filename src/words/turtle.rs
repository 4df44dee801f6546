//! What a turtle does by itself.

use super::code::{alone, personal, together};
use super::families::Suffix;
use super::*;
use crate::maths::{self, sin_cos};
use crate::value::{Column, Numbers, Selection};
use crate::world::variables::{HEADING, PC, PEN_DOWN, SHOWN};
use crate::world::{EVERY_BREED, World, ahead};

const MOVES: &[Effect] = &[MOVES_X, MOVES_Y];
const TURNS: &[Effect] = &[Effect::ChangesOwn(Variable::Turtle(HEADING))];
const PEN: &[Effect] = &[Effect::ChangesOwn(Variable::Turtle(PEN_DOWN))];
const SHOWING: &[Effect] = &[Effect::ChangesOwn(Variable::Turtle(SHOWN))];

const fn turtle(names: &'static [&'static str], inputs: &'static [Input], code: Code) -> Word {
    word(names, inputs, code).by(Callers::TURTLES)
}

macro_rules! moving {
    ($sign:expr) => {
        Code::Action(Action::Together {
            one: Some(|world, slot, inputs| world.forward(slot, f64::from($sign) * inputs[0])),
            many: |world, _, slots, inputs| world.forward_all(slots, inputs[0], f64::from($sign)),
        })
    };
}

macro_rules! turning {
    ($sign:expr) => {
        Code::Action(Action::Together {
            one: Some(|world, slot, inputs| {
                world.face(slot, world.turtles.headings[slot as usize] + f64::from($sign) * inputs[0])
            }),
            many: |world, _, slots, inputs| world.turn_all(slots, inputs[0], f64::from($sign)),
        })
    };
}

/// One part of the unit step along the heading.
macro_rules! stride {
    ($part:tt) => {
        personal(
            |caller, _| Ok(sin_cos(caller.world.heading(caller.agent)).$part.into()),
            Some(|world, _, slots, _| {
                let headings = slots.gather(&world.turtles.headings);
                Some(Column::Numbers(maths::map(
                    &headings,
                    #[inline(always)]
                    |heading| sin_cos(heading).$part,
                )))
            }),
        )
    };
}

fn switch(world: &mut World, slots: Selection, variable: u16, on: bool) {
    world.scatter(Variable::Turtle(variable), slots, Column::One(on.into()));
}

fn place_all(world: &mut World, slots: Selection, xs: Numbers, ys: Numbers) {
    world.place_all(slots, xs.spread(slots.len()).into_owned(), ys.spread(slots.len()).into_owned());
}

fn turn_to(world: &mut World, slot: u32, goal: f64, most: f64) {
    let (heading, most) = (world.turtles.headings[slot as usize], most.max(0.0));
    let turn = maths::turn_between(goal, heading);
    world.face(slot, if turn.abs() <= most { goal } else { heading + most.copysign(turn) });
}

fn leap(actor: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    let (world, slot, distance) = (&mut *actor.world, actor.agent.slot, n(&inputs[0]));
    let landing =
        world.topology.confine(ahead(world.point(actor.agent), world.heading(actor.agent), distance));
    if world
        .topology
        .patch_at(landing)
        .is_none_or(|patch| world.turtles_on(patch, EVERY_BREED).all(|other| other == slot))
    {
        world.forward(slot, distance);
    }
    Ok(())
}

pub const WORDS: &[Word] = &[
    turtle(&["fd", "forward", "jump"], &[number("distance")], moving!(1))
        .effects(MOVES)
        .help("Moves forward, all the way at once.")
        .example("crt 1\nask-turtles [fd 3 print ycor]", "3"),
    turtle(&["bk", "back"], &[number("distance")], moving!(-1))
        .effects(MOVES)
        .help("Moves backward without turning.")
        .example("crt 1\nask-turtles [bk 3 print ycor]", "-3"),
    turtle(&["step"], &[], together(|world, _, slots, _| world.forward_all(slots, Numbers::Same(1.0), 1.0)))
        .effects(MOVES)
        .help("Moves forward by 1.")
        .example("crt 1\nask-turtles [step print ycor]", "1"),
    turtle(&["leap"], &[number("distance")], alone(leap))
        .effects(&[MOVES_X, MOVES_Y, Effect::ChangesShared(State::Other)])
        .help("Moves forward only if no other turtle is on the patch where it would land. Turtles leap one at a time.")
        .example("crt 2\nask-turtles [seth 0 leap 2]\nprint values-of-turtles [ycor]", "[2 0]"),
    turtle(&["rt", "right"], &[number("degrees")], turning!(1))
        .effects(TURNS)
        .help("Turns right.")
        .example("crt 1\nask-turtles [rt 90 print heading]", "90"),
    turtle(&["lt", "left"], &[number("degrees")], turning!(-1))
        .effects(TURNS)
        .help("Turns left.")
        .example("crt 1\nask-turtles [lt 90 print heading]", "270"),
    turtle(&["turn-to"], &[number("heading"), number("most")], Code::Action(Action::Together {
        one: Some(|world, slot, inputs| turn_to(world, slot, inputs[0], inputs[1])),
        many: |world, _, slots, inputs| {
            slots.iter().enumerate().for_each(|(row, slot)| turn_to(world, slot, inputs[0].get(row), inputs[1].get(row)));
        },
    }))
        .ours()
        .effects(TURNS)
        .help("Turns the shorter way toward a heading, but by no more than `most` degrees. A negative `most` counts as 0.")
        .example("crt 1\nask-turtles [turn-to 270 20 print heading turn-to 350 20 print heading]", "340\n350"),
    turtle(&["home"], &[], together(|world, _, slots, _| place_all(world, slots, Numbers::Same(0.0), Numbers::Same(0.0))))
        .effects(MOVES)
        .help("Moves to the origin, keeping its heading.")
        .example("crt 1\nask-turtles [fd 3 home print ycor]", "0"),
    turtle(&["setxy"], &[number("x"), number("y")], Code::Action(Action::Together {
        one: Some(|world, slot, inputs| world.place(slot, [inputs[0], inputs[1]])),
        many: |world, _, slots, inputs| place_all(world, slots, inputs[0], inputs[1]),
    }))
    .effects(MOVES)
    .help("Moves to a point. A pen that is down draws the shortest way there.")
    .example("crt 1\nask-turtles [setxy 3 -8 print list xcor ycor]", "[3 -8]"),
    turtle(&["pd", "pendown"], &[], together(|world, _, slots, _| switch(world, slots, PEN_DOWN, true)))
        .effects(PEN)
        .help("Puts the pen down, so that moves draw lines in the turtle's colour.")
        .example("crt 1\nask-turtles [pd repeat 4 [fd 10 rt 90] print pendown?]", "true"),
    turtle(&["pu", "penup"], &[], together(|world, _, slots, _| switch(world, slots, PEN_DOWN, false)))
        .effects(PEN)
        .help("Lifts the pen.")
        .example("crt 1\nask-turtles [pd pu print pendown?]", "false"),
    turtle(&["ht", "hideturtle"], &[], together(|world, _, slots, _| switch(world, slots, SHOWN, false)))
        .effects(SHOWING)
        .help("Hides the turtle. Queries still find it.")
        .example("crt 1\nask-turtles [ht print shown?]", "false"),
    turtle(&["st", "showturtle"], &[], together(|world, _, slots, _| switch(world, slots, SHOWN, true)))
        .effects(SHOWING)
        .help("Shows the turtle.")
        .example("crt 1\nask-turtles [ht st print shown?]", "true"),
    turtle(&["stamp"], &[number("colour")], Code::Form(Form::Stamp(Suffix::Own)))
        .help("Colours the patch under the turtle.")
        .example("crt 1\nask-turtles [stamp red print pc]", "15"),
    turtle(&["stamp-at"], &[number("dx"), number("dy"), number("colour")], Code::Form(Form::Stamp(Suffix::At)))
        .help("Colours the patch at an offset from the turtle.")
        .example("crt 1\nask-turtles [stamp-at 2 0 red]\nprint pc-at 2 0", "15"),
    turtle(&["stamp-towards"], &[number("angle"), number("distance"), number("colour")], Code::Form(Form::Stamp(Suffix::Towards)))
        .help("Colours the patch at an angle from the turtle's heading and a distance.")
        .example("crt 1\nask-turtles [stamp-towards 90 2 red]\nprint pc-at 2 0", "15"),
    turtle(&["hatch"], &[block("commands")], Code::Form(Form::Hatch))
        .help("Makes a copy of the turtle, which runs the commands with a copy of the locals. There `myself` is the parent, which does not wait if the child pauses.")
        .example("crt 1\nask-turtles [hatch [fd 2]]\nprint values-of-turtles [ycor]", "[0 2]"),
    turtle(&["die"], &[], together(|world, _, slots, _| world.kill(slots)))
        .tag(Tag::Die)
        .effects(&[Effect::BirthOrDeath])
        .help("Removes the turtle, and ends all that it was doing.")
        .example("crt 3\nask-turtles [if who = 1 [die]]\nprint list-of-turtles", "[0 2]"),
    turtle(&["dx"], &[], stride!(0))
        .effects(&[READS_HEADING])
        .help("How far to the right one step would lead: the sine of the heading.")
        .example("crt 1\nask-turtles [seth 90 print dx]", "1"),
    turtle(&["dy"], &[], stride!(1))
        .effects(&[READS_HEADING])
        .help("How far up one step would lead: the cosine of the heading.")
        .example("crt 1\nask-turtles [seth 180 print dy]", "-1"),
    turtle(&["pc-ahead"], &[], personal(|caller, _| Ok(caller.world.get(Variable::Patch(PC), caller.world.patch_towards(caller.agent, 0.0, 1.0))), None))
        .effects(&[Effect::Reads(State::Variable(Variable::Patch(PC))), Effect::LooksAround])
        .help("The colour of the patch one step ahead.")
        .example("crt 1\nsetpc-at 0 1 red\nask-turtles [print pc-ahead]", "15"),
];
