//! Patches as things to name, ask and go to.

use super::code::{alone, measure, personal, together};
use super::space::distances;
use super::*;
use crate::value::{Numbers, Selection};
use crate::world::{Agent, Location, NONE, Point, World};

const TARGET: &[Parameter] = &[Parameter { name: "target", kind: Type::Target }];

const fn naming(
    names: &'static [&'static str],
    inputs: &'static [Parameter],
    find: fn(&World, Agent, Point) -> u32,
) -> Word {
    word(names, inputs, Code::Reporter(Reporter::Patch(find))).ours()
}

fn leap_to(actor: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    let patch = inputs[0].as_pair().map_or(NONE, |point| actor.world.patch_named(point));
    actor.world.leap_to(actor.agent.slot, patch);
    Ok(())
}

fn face(world: &mut World, agent: Agent, &[x, y, z, _]: &[f64; 4]) {
    let way @ [right, ahead, _] = world.way(world.viewpoint(agent), [x, y, z]);
    if !z.is_nan() {
        world.aim(agent.slot, way);
    } else if right != 0.0 || ahead != 0.0 {
        world.face(agent.slot, crate::maths::bearing(right, ahead));
    }
}

fn move_to(world: &mut World, agent: Agent, &[x, y, z, _]: &[f64; 4]) {
    if z.is_nan() { world.place(agent.slot, [x, y]) } else { world.place_in_air(agent.slot, [x, y, z]) }
}

fn move_all_to(world: &mut World, kind: Kind, slots: Selection, target: &[Numbers]) {
    if !world.topology.has_air() {
        return turtle::place_all(world, kind, slots, target);
    }
    for (row, slot) in slots.iter().enumerate() {
        move_to(
            world,
            Agent { kind, slot },
            &[target[0].get(row), target[1].get(row), target[2].get(row), 0.0],
        );
    }
}

fn distance_to(world: &World, agent: Agent, target: Location) -> f64 {
    world.distance(world.viewpoint(agent), target)
}

fn distances_to(world: &World, kind: Kind, slots: Selection, target: &[Numbers]) -> Vec<f64> {
    if !world.topology.has_air() {
        return distances::<true>(world, kind, slots, target);
    }
    let distance =
        |(row, slot)| distance_to(world, Agent { kind, slot }, [0, 1, 2].map(|axis| target[axis].get(row)));
    slots.iter().enumerate().map(distance).collect()
}

fn can_move(caller: &Caller, inputs: &[Value]) -> code::Outcome {
    Ok((caller.world.patch_towards(caller.agent, 0.0, n(&inputs[0])) != NONE).into())
}

pub const WORDS: &[Word] = &[
    naming(&["patch"], &[number("x"), number("y")], |world, _, point| world.patch_named(point))
        .effects(DEPENDS_ON_WORLD)
        .help("The patch that contains a point, as the list `[x y]`, or `nobody` where there is none.")
        .example("print patch 2.6 -1", "[3 -1]"),
    naming(&["patch-here"], &[], |world, agent, _| world.patch_under(agent))
        .effects(&[READS_X, READS_Y])
        .tag(Tag::PatchHere)
        .help("The patch under the caller, or `nobody` where there is none.")
        .example("create-and-do 1 [fd 2.4 print patch-here]", "[0 2]"),
    naming(&["patch-at"], &[number("dx"), number("dy")], |world, agent, offset| world.patch_at(agent, offset))
        .effects(&[READS_X, READS_Y])
        .help("The patch that is `dx` to the right of the caller and `dy` up, or `nobody` where there is none.")
        .example("create-and-do 1 [fd 2 print patch-at 1 0]", "[1 2]"),
    naming(&["patch-towards"], &[number("angle"), number("distance")], |world, agent, [angle, distance]| {
        world.patch_towards(agent, angle, distance)
    })
    .effects(&[READS_X, READS_Y, READS_HEADING])
    .help("The patch that is `distance` away, at `angle` to the right of the caller's heading. It is `nobody` where there is none.")
    .example("create-and-do 1 [print patch-towards 90 3]", "[3 0]"),
    word(&["ask-patch"], &[patch("patch"), block("commands")], Code::Form(Form::AskPatch))
        .ours()
        .help("Tells one patch to run the commands. Nothing happens for `nobody`.")
        .example("ask-patch [2 3] [print xcor]", "2"),
    word(&["move-to"], TARGET, together(move_to, Some(move_all_to)))
        .ours()
        .tag(Tag::MoveTo)
        .by(Callers::TURTLES)
        .effects(&[MOVES_X, MOVES_Y, MOVES_Z, READS_X, READS_Y, READS_Z, Effect::LooksAround])
        .help("Moves to a turtle, or to the centre of a patch, and keeps its heading.")
        .example("create-and-do 1 [move-to [3 4] print ycor]", "4"),
    word(&["leap-to"], &[patch("patch")], alone(leap_to))
        .ours()
        .tag(Tag::LeapTo)
        .by(Callers::TURTLES)
        .effects(&[MOVES_X, MOVES_Y, SEEKS_ROOM, Effect::ChangesShared(State::Other)])
        .help("Moves to a patch only if no other turtle is on it, and does nothing for `nobody`. Turtles choose and leap one at a time.")
        .example("crt 2\nask-turtles [leap-to [3 0]]\nprint sort values-of-turtles [xcor]", "[0 3]"),
    word(&["face"], TARGET, together(face, None))
        .ours()
        .by(Callers::TURTLES)
        .effects(&[TURNS_HEADING, TURNS_PITCH, READS_X, READS_Y, READS_Z, Effect::LooksAround])
        .help("Turns toward a turtle or the centre of a patch, by the shortest way. If the target is exactly where the turtle is, the heading does not change. Facing `nobody` is an error, so test for that first.")
        .example("create-and-do 1 [face [5 0] print heading]", "90"),
    word(&["distance-to"], TARGET, measure(distance_to, Some(distances_to)))
        .ours()
        .tag(Tag::DistanceTo)
        .effects(&[READS_X, READS_Y, READS_Z, Effect::LooksAround])
        .help("The distance to a turtle or the centre of a patch, by the shortest way.")
        .example("create-and-do 1 [print distance-to [3 4]]", "5"),
    word(&["can-move?"], &[number("distance")], personal(can_move))
        .ours()
        .by(Callers::TURTLES)
        .effects(&[READS_X, READS_Y, READS_HEADING])
        .gives(Reports::Truth)
        .help("Whether there is a patch this far ahead. Use it to look out for the edge of the world.")
        .example("world 5 5 walls\ncreate-and-do 1 [print list can-move? 2 can-move? 3]", "[true false]"),
];
