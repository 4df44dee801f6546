//! The school and its shark. The expected rates are those of the same rules written in C, over 20 seeds.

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
    expect("abandoned, agile", hunt("school?=false", 0..1, 10_000)[0], 0.0..=0.06);
    expect("abandoned, clumsy", hunt("school?=false acceleration=0.05", 0..1, 10_000)[0], near(0.61, 0.35));
}

#[test]
fn the_school_protects() {
    // One seed, so three deviations.
    let [with, without] = ["", "school?=false"].map(|settings| hunt(settings, 0..1, 20_000)[1]);
    expect("success in the school", with, near(0.21, 0.25));
    expect("success without it", without, near(0.57, 0.21));
    assert!(with < without);
}

#[test]
#[ignore = "a longer study"]
fn the_hunt_has_its_known_rates() {
    let study = |settings: &str| hunt(settings, 0..8, 20_000);
    let [abandoned, success, _] = study("acceleration=0.05");
    expect("abandoned at 0.05", abandoned, near(0.79, 0.1));
    expect("success at 0.05", success, near(0.04, 0.04));
    expect("without the school", study("acceleration=0.05 school?=false")[1], near(0.21, 0.07));
    let [abandoned, success, _] = study("acceleration=0.1");
    expect("abandoned at 0.1", abandoned, near(0.35, 0.1));
    expect("success at 0.1", success, near(0.13, 0.06));
    expect("without the school", study("acceleration=0.1 school?=false")[1], near(0.44, 0.09));
    let [abandoned, success, attacks] = study("");
    expect("abandoned at 0.2", abandoned, 0.0..=0.05);
    expect("success at 0.2", success, near(0.21, 0.1));
    expect("attacks", attacks, near(52.0, 3.0));
    expect("without the school", study("school?=false")[1], near(0.57, 0.09));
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

/// The share of the fish that are within 10 of a line so far from the walls.
fn share_near(line: u32) -> String {
    format!("count-fish-with [(abs ((min (450 - abs xcor) (300 - abs ycor)) - {line})) < 10] / count-fish")
}

#[test]
fn fish_do_not_swim_in_file_along_the_margin() {
    // That band is 8 % of the tank, and fish linger where they turn.
    for settings in ["school?=true", "school?=false"] {
        let mut model = Model::new("fish", 1, settings);
        model.steps(500);
        let shares = (0..100).map(|_| model.steps(30).number(&share_near(90)));
        expect("the share on the margin's line", shares.sum::<f64>() / 100.0, 0.0..=0.25);
    }
}

#[test]
fn the_rates_with_and_without_the_school_are_kept_apart() {
    let rates = |model: &Model| {
        let monitors = model.0.monitors().unwrap().into_iter();
        monitors
            .filter(|(label, _)| label.starts_with('%'))
            .map(|(_, rate)| rate.to_string())
            .collect::<Vec<_>>()
    };
    let percent = |part: f64, whole: f64| (100.0 * part / whole).round().to_string();
    let mut model = Model::new("fish", 1, "number=20");
    assert_eq!(rates(&model), ["–", "–"]);

    model.steps(3000);
    while model.number(r#"count-sharks-with [state = "rest"]"#) == 0.0 {
        model.steps(1);
    }
    let [caught, attacks] = ["caught", "attacks"].map(|name| model.number(name));
    assert_eq!(rates(&model), [percent(caught, attacks), "–".into()]);

    model.0.set("school?", false.into()).unwrap();
    model.steps(3000);
    let without = percent(model.number("caught") - caught, model.number("attacks") - attacks);
    assert_eq!(rates(&model), [percent(caught, attacks), without]);
}

#[test]
fn fish_keep_their_speed_and_seldom_reach_a_wall() {
    let mut model = Model::new("fish", 1, "number=90 restock?=false");
    let mut at_wall = 0.0;
    for _ in 0..3000 {
        at_wall += model.steps(1).number(&share_near(0)) / 3000.0;
        assert_eq!(model.number("count-fish-with [(abs ((norm velocity) - 1.6)) > 0.600001]"), 0.0);
    }
    // A school that flees can overrun the margin: 0.009 of the time, in C.
    expect("the share within 10 of a wall", at_wall, 0.0..=0.03);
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
    assert_eq!(
        model.numbers("values-of-fish-with [color = white] [atan first escape last escape]"),
        [90.0; 3]
    );
    model.run("ask-sharks [setxy 400 0] repeat 30 [ask-fish [look-out]]");
    assert_eq!(alerts(&model), [0.0; 5]);

    let mut model = Model::new("fish", 1, "number=5 school?=false");
    model.run(line).run("repeat 3 [ask-fish [look-out]]");
    assert_eq!(alerts(&model), [30.0, 0.0, 0.0, 0.0, 0.0]);
}
