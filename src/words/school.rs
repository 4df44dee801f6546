//! Words that a first Logo lesson expects, as school Logos have them.

use super::code::{Outcome, alone, personal, pure};
use super::*;
use crate::limits::LIST_ITEMS;
use crate::value::{List, SmallVector};
use crate::world::variables::{HEADING, PEN_DOWN, PITCH, XCOR, YCOR, ZCOR};
use crate::world::{EVERY_BREED, Point, World, ahead};

/// The most degrees in one straight piece of an arc.
const ARC_STEP: f64 = 3.0;

const MOVES_OTHERS: &[Effect] = &[
    Effect::ChangesShared(turtle_state(XCOR)),
    Effect::ChangesShared(turtle_state(YCOR)),
    Effect::ChangesShared(turtle_state(ZCOR)),
    Effect::ChangesShared(turtle_state(HEADING)),
    Effect::ChangesShared(turtle_state(PITCH)),
    WRITES_OUTPUT,
];

/// The values that `for` goes through.
pub static COUNTED: Word =
    word(&["for"], &[number("from"), number("to"), number("step")], pure(counted)).gives(Reports::Numbers);

fn counted(inputs: &[Value]) -> Outcome {
    let [from, to] = [n(&inputs[0]), n(&inputs[1])];
    let step = inputs.get(2).map_or(if to < from { -1.0 } else { 1.0 }, n);
    if step == 0.0 {
        return Err(Message::new("`for` needs a step that is not 0"));
    }
    // The slack lets steps of 0.1 reach 0.3, though three of them come to a little more.
    let count = (((to - from) / step + 1e-9).floor() + 1.0) as usize;
    List::check(count.min(LIST_ITEMS + 1), 1)?;
    lists::listed((0..count).map(|pass| Value::Number(from + pass as f64 * step)))
}

/// Runs some moves of a turtle with its pen up.
fn without_pen(world: &mut World, slot: u32, moves: impl FnOnce(&mut World)) {
    let pen = Variable::Turtle(PEN_DOWN);
    let was = world.get(pen, slot);
    world.set(pen, slot, false.into());
    moves(world);
    world.set(pen, slot, was);
}

fn clear_screen(Actor { world, agent, .. }: &mut Actor, _: &[Value]) -> Result<(), Message> {
    let slots: Vec<u32> = match agent.kind {
        Kind::Turtle => vec![agent.slot],
        Kind::Observer => world.turtles.members(EVERY_BREED).all().iter().collect(),
        Kind::Patch | Kind::Link => Vec::new(),
    };
    for slot in slots {
        world.place_in_air(slot, [0.0; 3]);
        world.face(slot, 0.0);
        world.set_pitch(slot, 0.0);
    }
    world.drawing = Default::default();
    Ok(())
}

fn clean(actor: &mut Actor, _: &[Value]) -> Result<(), Message> {
    actor.world.drawing = Default::default();
    Ok(())
}

fn set_position(Actor { world, agent, .. }: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    if let Some(vector) =
        SmallVector::of(&inputs[0]).filter(|vector| vector.len() == 3 && world.topology.has_air())
    {
        world.place_in_air(agent.slot, vector.items);
        return Ok(());
    }
    let point = inputs[0].as_pair().ok_or_else(|| {
        Message::new(format!("`setpos` needs a list of two numbers, not {}", inputs[0].described()))
            .hint("write `setpos [10 20]`, or `setxy :x :y` to use variables or calculations")
    })?;
    world.place(agent.slot, point);
    Ok(())
}

fn arc(Actor { world, agent, .. }: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    let (angle, radius) = (n(&inputs[0]).clamp(-360.0, 360.0), n(&inputs[1]));
    let (slot, centre, heading) = (agent.slot, world.point(*agent), world.heading(*agent));
    let pieces = (angle.abs() / ARC_STEP).ceil().max(1.0);
    let point = |piece: u32| -> Point { ahead(centre, heading + angle * f64::from(piece) / pieces, radius) };
    without_pen(world, slot, |world| world.place(slot, point(0)));
    (1..=pieces as u32).for_each(|piece| world.place(slot, point(piece)));
    without_pen(world, slot, |world| world.place(slot, centre));
    Ok(())
}

fn folded(word: &str, inputs: &[Value], first: f64, combine: fn(f64, f64) -> f64) -> Outcome {
    let result = inputs.iter().map(n).fold(first, combine);
    let refusal = || Message::new(format!("the result of `{word}` is too large to be a number"));
    result.is_finite().then_some(result.into()).ok_or_else(refusal)
}

pub const WORDS: &[Word] = &[
    word(&["cs", "clearscreen"], &[], alone(clear_screen))
        .ours()
        .effects(MOVES_OTHERS)
        .help("Wipes all drawings, and puts the turtle at the origin, facing up. If the observer runs it, it does that to every turtle.")
        .example("create-and-do 1 [pd rt 30 fd 9]\ncs\nprint list xcor-of 0 heading-of 0", "[0 0]"),
    word(&["clean"], &[], alone(clean))
        .ours()
        .effects(&[WRITES_OUTPUT])
        .help("Wipes all drawings, and leaves the turtles and the patches as they are.")
        .example("create-and-do 1 [pd fd 9 clean print ycor]", "9"),
    word(&["setpos"], &[list("point")], alone(set_position))
        .ours()
        .by(Callers::TURTLES)
        .effects(&[MOVES_X, MOVES_Y, MOVES_Z, Effect::ChangesShared(State::Other)])
        .help("Moves to a point that is given as the list `[x y]`, or `[x y z]` in a world with a height.")
        .example("create-and-do 1 [setpos [3.5 -8] print pos]", "[3.5 -8]"),
    word(&["pos"], &[], personal(|caller, _| lists::listed(caller.world.point(caller.agent).into_iter().map(Value::Number))))
        .ours()
        .by(Callers::TURTLES_AND_PATCHES)
        .effects(&[READS_X, READS_Y])
        .gives(Reports::Numbers)
        .help("The list of `xcor` and `ycor`.")
        .example("create-and-do 1 [fd 2 print pos]", "[0 2]"),
    word(&["arc"], &[number("angle"), number("radius")], alone(arc))
        .ours()
        .by(Callers::TURTLES)
        .effects(&[READS_X, READS_Y, READS_HEADING, MOVES_X, MOVES_Y, WRITES_OUTPUT])
        .help("Draws part of a circle around the turtle, if its pen is down. The arc starts straight ahead, and goes clockwise through the angle. The turtle stays where it is.")
        .example("create-and-do 1 [pd arc 270 10 print pos]", "[0 0]"),
    word(&["repcount"], &[], Code::Form(Form::RepCount))
        .ours()
        .help("Inside a `repeat`, it is 1 the first time, 2 the second time, and so on. If repeats are inside each other, it counts the innermost one.")
        .example("repeat 2 [print repcount]", "1\n2"),
    word(&["for"], &[block(":name from to"), block("commands")], Code::Form(Form::For))
        .ours()
        .help("Counts `:name` from the first number to the second, and runs the commands each time. It counts up or down in ones, unless you give a third number as the step.")
        .example("for [:i 1 5 2] [print :i]", "1\n3\n5"),
    lists::variadic(word(&["sum"], &[number("a"), number("b")], pure(|inputs| folded("sum", inputs, 0.0, |a, b| a + b))))
        .ours()
        .gives(Reports::Number)
        .help("Adds two numbers. To add more, put the whole call in parentheses.")
        .example("print sum 2 3\nprint (sum 1 2 3)", "5\n6"),
    lists::variadic(word(&["product"], &[number("a"), number("b")], pure(|inputs| folded("product", inputs, 1.0, |a, b| a * b))))
        .ours()
        .gives(Reports::Number)
        .help("Multiplies two numbers. To multiply more, put the whole call in parentheses.")
        .example("print product 2 3\nprint (product 2 3 4)", "6\n24"),
];
