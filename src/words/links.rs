//! Links: making them, what they know, ways along them, and layouts. Their queries are in `families`.

use super::code::{Outcome, alone, measure, personal};
use super::*;
use crate::value::List;
use crate::world::{Agent, World};

const TO: &[Parameter] = &[LINK_KIND, number("who")];
const CHANGES_LINKS: &[Effect] = &[Effect::ChangesShared(State::Links)];
const READS_LINKS: &[Effect] =
    &[Effect::Reads(State::Links), Effect::Reads(State::Population), Effect::LooksAround];

const fn turtle(names: &'static [&'static str], inputs: &'static [Parameter], code: Code) -> Word {
    word(names, inputs, code).by(Callers::TURTLES).ours()
}

const fn of_link(names: &'static [&'static str], code: Code) -> Word {
    word(names, &[], code).by(Callers::LINKS).ours()
}

const fn layout(names: &'static [&'static str], inputs: &'static [Parameter], code: Code) -> Word {
    word(names, inputs, code).by(Callers::OBSERVER).effects(ACTS_OUTSIDE).ours()
}

macro_rules! end {
    ($end:literal) => {
        measure(
            |world, link, _| world.whos_at_ends(link.slot)[$end],
            Some(|world, _, slots, _| slots.iter().map(|slot| world.whos_at_ends(slot)[$end]).collect()),
        )
    };
}

fn link_length(world: &World, slot: u32) -> f64 {
    let [_, way] = world.link_in_air(slot);
    crate::maths::dot(way, way).sqrt()
}

/// The link that leads from a turtle to the one that the inputs name.
fn named(world: &World, agent: Agent, inputs: &[Value]) -> Result<Option<u32>, Message> {
    let network = world.links.network(world.link_kind(n(&inputs[0]))?);
    Ok(world.turtles.slot_of(n(&inputs[1])).and_then(|to| network.find([agent.slot, to], false)))
}

fn unlink(actor: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    if let Some(slot) = named(actor.world, actor.agent, inputs)? {
        actor.world.links.remove(slot);
    }
    Ok(())
}

fn whos(world: &World, slots: Vec<u32>) -> Outcome {
    Ok(Value::List(List::new(slots.into_iter().map(|slot| world.name(Kind::Turtle, slot)).collect())?))
}

fn path_to(&Caller { world, agent, .. }: &Caller, inputs: &[Value]) -> Outcome {
    let network = world.links.network(world.link_kind(n(&inputs[0]))?);
    let goal = world.turtles.slot_of(n(&inputs[1]));
    whos(world, goal.and_then(|to| network.path([agent.slot, to], world.turtles.slots())).unwrap_or_default())
}

fn path_by(&Caller { world, agent, .. }: &Caller, inputs: &[Value]) -> Outcome {
    let (kind, variable) = (world.link_kind(n(&inputs[0]))?, n(&inputs[1]) as u16);
    let Some(goal) = world.turtles.slot_of(n(&inputs[2])) else { return whos(world, Vec::new()) };
    let weights = &world.links.columns[usize::from(variable)];
    let path = world.links.network(kind).cheapest_path([agent.slot, goal], weights, world.turtles.slots());
    let refusal = |slot| {
        let (name, link) = (world.schema.name(Variable::Link(variable)), world.name(Kind::Link, slot));
        let weight = weights.get(slot as usize).described();
        Message::new(format!(
            "`path-by` needs numbers of 0 or more, but `{name}` of the link {link} is {weight}"
        ))
    };
    whos(world, path.map_err(refusal)?)
}

fn reachable(&Caller { world, agent, .. }: &Caller, inputs: &[Value]) -> Outcome {
    let network = world.links.network(world.link_kind(n(&inputs[0]))?);
    whos(world, network.reachable(agent.slot, n(&inputs[1]) as usize, world.turtles.slots()))
}

pub const WORDS: &[Word] = &[
    turtle(&["link"], TO, alone(|Actor { world, agent, .. }, inputs| {
        world.link_to(n(&inputs[0]), agent.slot, n(&inputs[1])).map(drop)
    }))
        .effects(CHANGES_LINKS)
        .help("Makes a link from this turtle to another. It does nothing if the link already exists, or if `who` is this turtle, a dead one or `nobody`.")
        .example("links [friends]\ncrt 3\nask-turtles [link friends 0]\nprint list-of-friends", "[[0 1] [0 2]]"),
    turtle(&["link-and-do"], &[LINK_KIND, number("who"), block("commands")], Code::Form(Form::LinkAndDo))
        .help("Makes a link, as `link` does. If the link is new, it runs the commands.")
        .example("links [roads] links-own [toll]\ncrt 2\nask-turtle 0 [link-and-do roads 1 [settoll 5]]\nprint sum-of-roads [toll]", "5"),
    turtle(&["unlink"], TO, alone(unlink))
        .effects(CHANGES_LINKS)
        .help("Removes the link that leads from the turtle to another, if there is one.")
        .example("links [friends]\ncrt 3\nask-turtles [link friends 0]\nask-turtle 0 [unlink friends 1]\nprint list-of-friends", "[[0 2]]"),
    turtle(&["linked?"], TO, personal(|caller, inputs| Ok(named(caller.world, caller.agent, inputs)?.is_some().into())))
        .effects(READS_LINKS)
        .gives(Reports::Truth)
        .help("Whether a link leads from the turtle to another.")
        .example("directed-links [follows]\ncrt 2\nask-turtle 0 [link follows 1]\nprint values-of-turtles [linked? follows 1 - who]", "[true false]"),
    turtle(&["path-to"], TO, personal(path_to))
        .effects(READS_LINKS)
        .gives(Reports::Turtles)
        .help("The shortest path along links to another turtle, as a list of who numbers that includes both ends. It is `[]` if there is no path. If paths tie, the one with the lower who numbers first wins.")
        .example("links [roads]\ncrt 4\nask-turtles [link roads who + 1]\nask-turtle 3 [print path-to roads 1]", "[3 2 1]"),
    turtle(&["path-by"], &[LINK_KIND, Parameter { name: "variable", kind: Type::LinkVariable }, number("who")], personal(path_by))
        .effects(READS_LINKS)
        .gives(Reports::Turtles)
        .help("Like `path-to`, but finds the cheapest path, where a link variable gives each link's cost. No link of this kind may have a negative cost. If paths cost the same, it chooses between them as `path-to` does.")
        .example("links [roads] links-own [toll]\ncrt 3\nask-turtles [link roads (who + 1) mod 3]\nask-roads-among [[0 2]] [settoll 5]\nask-turtle 0 [print path-by roads toll 2]", "[0 1 2]"),
    turtle(&["reachable"], &[LINK_KIND, number("hops")], personal(reachable))
        .effects(READS_LINKS)
        .gives(Reports::Turtles)
        .help("A list of the other turtles that are at most `hops` links away, in who order.")
        .example("links [roads]\ncrt 5\nask-turtles [link roads who + 1]\nask-turtle 1 [print reachable roads 2]", "[0 2 3]"),
    of_link(&["end1"], end!(0))
        .effects(&[Effect::ReadsIndirectly(State::Links)])
        .gives(Reports::Turtle)
        .help("The turtle that the link leads from. If the link leads both ways, this is the end with the lower who number.")
        .example("directed-links [follows]\ncrt 2\nask-turtle 1 [link-and-do follows 0 [print end1]]", "1"),
    of_link(&["end2"], end!(1))
        .effects(&[Effect::ReadsIndirectly(State::Links)])
        .gives(Reports::Turtle)
        .help("The turtle at the link's other end.")
        .example("links [friends]\ncrt 2\nask-turtle 1 [link-and-do friends 0 [print end2]]", "1"),
    of_link(&["link-length"], measure(
        |world, link, _| link_length(world, link.slot),
        Some(|world, _, slots, _| slots.iter().map(|slot| link_length(world, slot)).collect()),
    ))
        .effects(&[READS_X, READS_Y, READS_Z, Effect::LooksAround])
        .help("The distance between the link's ends, by the shortest way.")
        .example("links [roads]\ncrt 2\nask-turtle 1 [setxy 3 4 link roads 0]\nprint sum-of-roads [link-length]", "5"),
    layout(&["layout-circle"], &[number("radius")], alone(|actor, inputs| {
        actor.world.lay_out_circle(n(&inputs[0]));
        Ok(())
    }))
        .help("Puts all turtles on a circle around the origin, in who order and clockwise from the top.")
        .example("crt 4\nlayout-circle 10\nprint values-of-turtles [xcor]", "[0 10 0 -10]"),
    layout(&["layout-spring"], &[LINK_KIND], alone(|Actor { world, .. }, inputs| {
        world.link_kind(n(&inputs[0])).map(|kind| world.lay_out_springs(kind))
    }))
        .help("Moves all turtles a little toward a tidy picture of the network: links pull like springs, and turtles push each other away. Repeat it until the picture settles and fills the world.")
        .example("world 41 41 walls links [roads]\ncrt 2\nask-turtle 0 [link roads 1]\nrepeat 100 [layout-spring roads]\nprint round sum-of-roads [link-length]", "38"),
];
