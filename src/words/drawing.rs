//! Marks that last until the next step, stamps, and where the view looks.

use super::code::alone;
use super::*;
use crate::limits::LABEL_BYTES;
use crate::scene::{Figure, Mark, Orbit};
use crate::value::NOBODY;
use crate::world::{color, drawing::narrow};

const fn drawing(names: &'static [&'static str], inputs: &'static [Parameter], code: Code) -> Word {
    word(names, inputs, code).effects(&[WRITES_OUTPUT]).ours()
}

fn mark(actor: &mut Actor, figure: Figure) -> Result<(), Message> {
    let (world, agent) = (&mut *actor.world, actor.agent);
    let color = match agent.kind {
        Kind::Turtle => world.color_of(agent.slot),
        Kind::Patch => color::rgb(n(&world.get(Variable::Patch(variables::PC), agent.slot))),
        Kind::Observer | Kind::Link => color::rgb(color::WHITE),
    };
    world.drawing.mark(Mark { at: narrow(world.drawn_at(agent)), color, figure })
}

fn radius(value: &Value) -> f32 {
    n(value).clamp(0.0, 1e12) as f32
}

fn cone(actor: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    let (angle, heading) = (n(&inputs[1]).clamp(0.0, 360.0) as f32, actor.world.heading(actor.agent) as f32);
    mark(actor, Figure::Cone { radius: radius(&inputs[0]), angle, heading })
}

fn line(actor: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    let (topology, from) = (actor.world.topology, actor.world.point(actor.agent));
    let [dx, dy] = topology.offset(from, topology.wrap([n(&inputs[0]), n(&inputs[1])]));
    mark(actor, Figure::Line { to: narrow([from[0] + dx, from[1] + dy, 0.0]) })
}

pub const WORDS: &[Word] = &[
    drawing(&["draw-circle"], &[number("radius")], alone(|actor, inputs| mark(actor, Figure::Circle { radius: radius(&inputs[0]) })))
        .help("Draws a circle around the agent, in its colour, until the next step. The observer draws in white at the origin.")
        .example("create-and-do 1 [draw-circle 10]", ""),
    drawing(&["draw-cone"], &[number("radius"), number("angle")], alone(cone))
        .help("Draws the area that an `-in-cone` query with the same inputs would search, until the next step.")
        .example("create-and-do 1 [draw-cone 10 90]", ""),
    drawing(&["draw-line"], &[number("x"), number("y")], alone(line))
        .help("Draws a line from the agent to a point, by the shortest way, until the next step.")
        .example("create-and-do 1 [draw-line 10 5]", ""),
    drawing(&["draw-text"], &[any("value")], alone(|actor, inputs| mark(actor, Figure::Text(inputs[0].shortened(LABEL_BYTES)))))
        .help("Writes a value beside the agent, until the next step.")
        .example("create-and-do 3 [fd 10 draw-text who]", ""),
    drawing(&["follow"], &[number("who")], alone(|actor, inputs| {
        actor.world.followed = if actor.world.turtles.slot_of(n(&inputs[0])).is_some() { n(&inputs[0]) } else { NOBODY };
        Ok(())
    }))
        .help("Keeps a turtle in the middle of the view, until it dies or you run `follow nobody`.")
        .example("crt 3 follow 2", ""),
    drawing(&["setview"], &[number("heading"), number("tilt"), number("zoom")], alone(|actor, inputs| {
        actor.world.orbit = Orbit::checked(n(&inputs[0]), n(&inputs[1]), n(&inputs[2])).map_err(Message::new)?;
        Ok(())
    }))
        .help("Places the camera in a world with a height. It looks along the heading, and down by `tilt` degrees. A zoom of 1 shows the whole world, and 2 is twice as near.")
        .example("world 41 41 20\nsetview 90 10 1.5", ""),
    drawing(&["stamp-shape"], &[], alone(|Actor { world, agent, .. }, _| {
        let likeness = world.likeness(agent.slot);
        world.drawing.stamp(likeness);
        Ok(())
    }))
        .by(Callers::TURTLES)
        .help("Leaves a picture of the turtle where it stands. It stays as long as a pen's lines do.")
        .example("create-and-do 1 [repeat 6 [stamp-shape fd 3 rt 60]]", ""),
];
