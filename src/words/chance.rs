//! Numbers drawn from distributions.
//!
//! `rand_distr` would take its logarithms from the platform, since other crates here turn on the `std` feature
//! of `num-traits`. These use libm, so that a seed gives the same bits everywhere.

use super::code::{Outcome, personal};
use super::*;
use crate::maths::sin_cos;
use rand::{Rng, RngExt};

/// Up to this mean or number of tries, events are counted one by one.
const FEW: f64 = 16.0;

/// The method of Box and Muller.
#[inline]
pub fn gaussian(source: &mut impl Rng, deviation: f64) -> f64 {
    let (length, turn): (f64, f64) = source.random();
    deviation * (-2.0 * libm::log(1.0 - length)).sqrt() * sin_cos(360.0 * turn).1
}

/// With a mean of 1.
fn exponential(source: &mut impl Rng) -> f64 {
    -libm::log(1.0 - source.random::<f64>())
}

/// With a rate of 1, by the method of Marsaglia and Tsang.
fn gamma(source: &mut impl Rng, shape: f64) -> f64 {
    if shape < 1.0 {
        return gamma(source, shape + 1.0) * libm::exp(-exponential(source) / shape);
    }
    let centre = shape - 1.0 / 3.0;
    loop {
        let normal = gaussian(source, 1.0);
        let root = 1.0 + normal / (3.0 * centre.sqrt());
        let cube = root * root * root;
        if cube > 0.0
            && -exponential(source) < normal * normal / 2.0 + centre * (1.0 - cube + libm::log(cube))
        {
            return centre * cube;
        }
    }
}

/// Of so many fractions, counts those below `chance`. The middle one is drawn first, which settles half of them.
fn binomial(source: &mut impl Rng, mut tries: f64, mut chance: f64) -> f64 {
    let mut count = 0.0;
    while tries > FEW {
        let rank = (tries / 2.0).floor() + 1.0;
        let middle = 1.0 / (1.0 + gamma(source, tries + 1.0 - rank) / gamma(source, rank));
        if middle < chance {
            count += rank;
            (tries, chance) = (tries - rank, (chance - middle) / (1.0 - middle));
        } else {
            (tries, chance) = (rank - 1.0, chance / middle);
        }
    }
    count + (0..tries as u32).filter(|_| source.random::<f64>() < chance).count() as f64
}

/// Counts the events within a time, at a rate of 1. A gamma draw leaps over most of them at once.
fn poisson(source: &mut impl Rng, mut time: f64) -> f64 {
    let mut count = 0.0;
    while time > FEW {
        let events = (time * 0.875).floor();
        let taken = gamma(source, events);
        if taken >= time {
            return count + binomial(source, events - 1.0, time / taken);
        }
        count += events;
        time -= taken;
    }
    loop {
        time -= exponential(source);
        if time <= 0.0 {
            return count;
        }
        count += 1.0;
    }
}

/// The number of an input, if it is one that a distribution can have.
fn parameter(input: &Value, name: &str, wanted: &str, admits: fn(f64) -> bool) -> Result<f64, Message> {
    if admits(n(input)) {
        Ok(n(input))
    } else {
        Err(Message::new(format!("the {name} must be {wanted}, not {input}")))
    }
}

fn mean(input: &Value) -> Result<f64, Message> {
    parameter(input, "mean", "0 or more", |mean| mean >= 0.0)
}

fn random_gamma(caller: &Caller, inputs: &[Value]) -> Outcome {
    let shape = parameter(&inputs[0], "shape", "above 0", |shape| shape > 0.0)?;
    let rate = parameter(&inputs[1], "rate", "above 0", |rate| rate > 0.0)?;
    Ok((gamma(&mut caller.stream.generator(), shape) / rate).into())
}

fn random_binomial(caller: &Caller, inputs: &[Value]) -> Outcome {
    let tries = parameter(&inputs[0], "number of tries", "0 or more", |tries| tries >= 0.0)?;
    let chance = parameter(&inputs[1], "chance", "from 0 to 1", |chance| (0.0..=1.0).contains(&chance))?;
    Ok(binomial(&mut caller.stream.generator(), tries.trunc(), chance).into())
}

const fn drawn(
    names: &'static [&'static str],
    inputs: &'static [Parameter],
    draw: fn(&Caller, &[Value]) -> Outcome,
) -> Word {
    word(names, inputs, personal(draw)).ours().gives(Reports::Number).effects(&[Effect::Draws])
}

pub const WORDS: &[Word] = &[
    drawn(&["random-exponential"], &[number("mean")], |caller, inputs| {
        Ok((mean(&inputs[0])? * exponential(&mut caller.stream.generator())).into())
    })
    .help("A random waiting time until an event that can happen at any moment, such as the next customer. The input is the average wait.")
    .example("crt 10000\nprint round average-of-turtles [random-exponential 3]", "3"),
    drawn(&["random-poisson"], &[number("mean")], |caller, inputs| {
        Ok(poisson(&mut caller.stream.generator(), mean(&inputs[0])?).into())
    })
    .help("A random count of events that can happen at any moment, such as customers in an hour. The input is the average count.")
    .example("crt 10000\nprint round variance-of-turtles [random-poisson 3]", "3"),
    drawn(&["random-gamma"], &[number("shape"), number("rate")], random_gamma)
        .help("A random number from the gamma distribution. Its mean is `shape` divided by `rate`.")
        .example("crt 10000\nprint round average-of-turtles [random-gamma 6 2]", "3"),
    drawn(&["random-binomial"], &[number("tries"), number("chance")], random_binomial)
        .help(
            "A random count of successes in this many tries, where each try has the same chance, from 0 to 1. Any fraction in `tries` is ignored.",
        )
        .example("crt 10000\nprint round average-of-turtles [random-binomial 10 0.3]", "3"),
];
