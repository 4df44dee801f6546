//! What each verb makes of one asker's members and their values, for both walkers.

use crate::diagnostic::Message;
use crate::value::NOBODY;
use crate::value::summaries::{median, sum, variance};
use crate::words::families::Verb;
use crate::world::{Agent, Breed, Kind, NONE, Set, Stream, World};

/// Not finite where there are too few values, or they are too large.
#[inline(always)]
pub fn summary(verb: Verb, values: &[f64]) -> f64 {
    match verb {
        Verb::Sum => sum(values),
        Verb::Average => sum(values) / values.len() as f64,
        _ if values.is_empty() => f64::NAN,
        Verb::Min => values.iter().fold(f64::MAX, |least, &value| if value < least { value } else { least }),
        Verb::Max => values.iter().fold(f64::MIN, |most, &value| if value > most { value } else { most }),
        Verb::Median => median(values),
        Verb::Variance => variance(values),
        _ => variance(values).sqrt(),
    }
}

#[cold]
pub fn no_summary(verb: Verb, count: usize) -> Message {
    let word = verb.word();
    let needed = match verb {
        Verb::Variance | Verb::Deviation if count < 2 => "two members",
        _ if count == 0 && verb != Verb::Sum => "one member",
        _ => return Message::new(format!("the result of `{word}` is too large to be a number")),
    };
    let found = if count == 0 { "none" } else { "only one" };
    Message::new(format!("`{word}` needs at least {needed}, but found {found}"))
        .hint("count them first, with the `count-` form of this query")
}

/// The index, among some, of the least or greatest value. The first wins a tie.
#[inline]
pub fn best(verb: Verb, values: &[f64], indices: impl Iterator<Item = usize>) -> Option<usize> {
    let sign = if verb.wants_least() { 1.0 } else { -1.0 };
    indices.reduce(|best, index| if sign * values[index] < sign * values[best] { index } else { best })
}

/// The same among all, where a tie is drawn.
#[inline]
pub fn best_drawn(verb: Verb, values: &[f64], stream: Stream) -> Option<usize> {
    // Which value is the best is a coin toss, so nothing here branches on one.
    let wanted = summary(if verb == Verb::MinOne { Verb::Min } else { Verb::Max }, values);
    let ties = values.iter().filter(|&&value| value == wanted).count();
    let (drawn, mut seen) = ((ties > 0).then(|| stream.below(ties))?, 0);
    let comes_before = |&&value: &&f64| {
        seen += usize::from(value == wanted);
        seen <= drawn
    };
    Some(values.iter().filter(comes_before).count())
}

/// What `who-min-of` or `who-max-of` reports for the best slot and its value, if there is one.
#[inline]
pub fn who_and_value(world: &World, verb: Verb, best: Option<(u32, f64)>) -> [f64; 2] {
    let none = [NOBODY, if verb == Verb::WhoMin { f64::MAX } else { f64::MIN }];
    best.map_or(none, |(slot, value)| [world.turtles.whos[slot as usize], value])
}

/// A random one of `count` slots, which `member` gives in order, or [`NONE`]. `own` is one of them that is
/// left out, or [`NONE`].
#[inline(always)]
pub fn one_other(count: usize, own: u32, stream: Stream, member: impl Fn(usize) -> u32) -> u32 {
    let others = count - usize::from(own != NONE);
    if others == 0 {
        return NONE;
    }
    let drawn = stream.below(others);
    let slot = member(drawn);
    if slot >= own { member(drawn + 1) } else { slot }
}

/// The same among a whole set, which `own` need not be in.
#[inline]
pub fn one_of_all(world: &World, set: Set, own: u32, stream: Stream) -> u32 {
    match set {
        Set::Patches => one_other(world.count(set), own, stream, |rank| rank as u32),
        Set::Turtles(breed) => {
            let own = if own != NONE && world.turtles.is_of(own, breed) { own } else { NONE };
            one_other(world.count(set), own, stream, |rank| world.turtles.nth_member(breed, rank))
        }
        // A link that asks is left out the plain way.
        Set::Links(kind) => {
            one_other(world.count(set), NONE, stream, |rank| world.links.nth_member(kind, rank))
        }
    }
}

/// A random one of those that a route leads to from a turtle, or [`NONE`].
#[inline]
pub fn one_linked(world: &World, slot: u32, route: f64, stream: Stream) -> u32 {
    let linked = world.linked(slot, route);
    one_other(linked.len(), NONE, stream, |rank| linked.nth(rank).turtle)
}

/// The patches that `one-of-patches-with` tries before it looks at all, which costs about as much as these
/// tries. The first that passes is as fair a choice as one drawn from all that do.
#[inline(always)]
pub fn tries(patches: usize, own: u32, stream: Stream) -> impl Iterator<Item = u32> {
    // Members' draws branch by their slots, and this name is no slot.
    let source = stream.branch(NONE.into());
    let drawn = (0..8 + patches as u64 / 16).map(move |number| source.branch(number).below(patches) as u32);
    drawn.filter(move |&patch| patch != own)
}

/// A random one of the turtles of a breed on a patch but the asker, or [`NONE`]. It needs the index.
#[inline(always)]
pub fn one_on_patch(
    world: &World,
    breed: Breed,
    patch: u32,
    asker: Agent,
    stream: impl FnOnce() -> Stream,
) -> u32 {
    let count = world.count_on(patch, breed);
    // Most hunters find nobody.
    if count == 0 { NONE } else { one_of_so_many(world, breed, patch, count, asker, stream()) }
}

#[inline(never)]
fn one_of_so_many(
    world: &World,
    breed: Breed,
    patch: u32,
    count: usize,
    asker: Agent,
    stream: Stream,
) -> u32 {
    let turtles = &world.turtles;
    let is_there = asker.kind == Kind::Turtle
        && turtles.is_of(asker.slot, breed)
        && turtles.patch_under(asker.slot) == patch;
    let own = if is_there { asker.slot } else { NONE };
    one_other(count, own, stream, |rank| turtles.occupancy(breed).nth(patch, rank))
}
