//! The school and its shark.

use crate::{Model, expect, means, near};
use std::ops::Range;

/// The shares of attacks that are abandoned and that succeed, and the number of attacks.
fn hunt(settings: &str, seeds: Range<u64>, steps: u32) -> [f64; 3] {
    let figures = means(seeds, |seed| {
        let mut model = Model::new("fish", seed, settings);
        let attacks = model.steps(steps).number("attacks");
        [model.number("abandoned") / attacks, model.monitor("success"), attacks]
    });
    println!("fish {settings}: abandoned, success, attacks {figures:?}");
    figures
}

#[test]
fn a_shark_that_turns_slowly_gives_up_most_chases() {
    expect("abandoned, agile", hunt("school?=false", 0..1, 10_000)[0], 0.0..=0.05);
    expect("abandoned, clumsy", hunt("school?=false acceleration=0.05", 0..1, 10_000)[0], 0.6..=1.0);
}

#[test]
fn the_school_protects() {
    // One seed, so three deviations.
    expect("success in the school", hunt("", 0..1, 20_000)[1], near(0.24, 0.15));
    expect("success without it", hunt("school?=false", 0..1, 20_000)[1], near(0.49, 0.18));
}

#[test]
#[ignore = "a longer study"]
fn the_hunt_has_its_known_rates() {
    let study = |settings: &str| hunt(settings, 0..8, 20_000);
    let [abandoned, success, _] = study("acceleration=0.05");
    expect("abandoned at 0.05", abandoned, 0.7..=0.9);
    expect("success at 0.05", success, near(0.04, 0.03));
    expect("without the school", study("acceleration=0.05 school?=false")[1], near(0.13, 0.05));
    let [abandoned, success, _] = study("acceleration=0.1");
    expect("abandoned at 0.1", abandoned, near(0.2, 0.08));
    expect("success at 0.1", success, near(0.2, 0.08));
    expect("without the school", study("acceleration=0.1 school?=false")[1], near(0.37, 0.08));
    let [abandoned, success, attacks] = study("");
    expect("abandoned at 0.2", abandoned, 0.0..=0.05);
    expect("success at 0.2", success, 0.17..=0.31);
    expect("attacks", attacks, 40.0..=60.0);
    expect("without the school", study("school?=false")[1], 0.41..=0.57);
}

#[test]
#[ignore = "a longer study"]
fn nine_in_ten_attacks_on_a_lone_fish_succeed() {
    let [caught, attacks] = means(0..10, |seed| {
        let mut model = Model::new("fish", seed, "number=5 school?=false");
        [model.steps(20_000).number("lone-caught"), model.number("lone-attacks")]
    });
    expect("success on lone fish", caught / attacks, near(0.9, 0.05));
}

#[test]
fn fish_keep_their_speed_and_stay_off_the_walls() {
    let mut model = Model::new("fish", 1, "number=90 restock?=false");
    let mut closest = f64::MAX;
    for _ in 0..3000 {
        closest = closest.min(model.steps(1).number("min-of-fish [min 450 - (abs xcor) 300 - (abs ycor)]"));
        assert_eq!(model.number("count-fish-with [(abs (magnitude vx vy) - 1.6) > 0.600001]"), 0.0);
    }
    expect("the closest to a wall", closest, 40.0..=90.0);
    assert!(model.number("caught") > 0.0);
    assert_eq!(model.monitor("alive") + model.monitor("catches"), 90.0);
}

#[test]
fn the_alarm_runs_along_a_line_of_fish_and_dies_out() {
    // Only the first of the fish, which stand 50 apart, is within 130 of the shark.
    let line = "ask-sharks [setxy -400 0] ask-fish [setxy (50 * who - 330) 0]";
    let alerts = |model: &Model| model.numbers("values-of-fish [alert]");
    let mut model = Model::new("fish", 1, "number=5");
    model.run(line).run("repeat 3 [ask-fish [look-out]]");
    assert_eq!(alerts(&model), [30.0, 29.0, 28.0, 0.0, 0.0]);
    assert_eq!(model.numbers("values-of-fish-with [color = white] [escape mod 360]"), [90.0; 3]);
    model.run("ask-sharks [setxy 400 0] repeat 30 [ask-fish [look-out]]");
    assert_eq!(alerts(&model), [0.0; 5]);

    let mut model = Model::new("fish", 1, "number=5 school?=false");
    model.run(line).run("repeat 3 [ask-fish [look-out]]");
    assert_eq!(alerts(&model), [30.0, 0.0, 0.0, 0.0, 0.0]);
}
