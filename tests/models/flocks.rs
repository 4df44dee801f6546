//! `boid`, `vision-boids` and `vicsek`.

use crate::{Model, expect, means, near};
use std::ops::Range;

/// The mean distance to the nearest, the mean cosine between their headings, the share at 3 to 5, and the
/// mean number of others within 10: by a plain scan, so that the models' own monitors can be checked.
fn scan(model: &Model) -> [f64; 4] {
    let [xs, ys, headings] =
        ["xcor", "ycor", "heading"].map(|name| model.numbers(&format!("values-of-turtles [{name}]")));
    let side = model.number("screen-width");
    let apart = |a: f64, b: f64| (a - b).abs().min(side - (a - b).abs());
    means(0..xs.len() as u64, |me| {
        let me = me as usize;
        let others = (0..xs.len())
            .filter(|&other| other != me)
            .map(|other| (libm::hypot(apart(xs[me], xs[other]), apart(ys[me], ys[other])), other));
        let (gap, nearest) = others.clone().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let cosine = libm::cos((headings[me] - headings[nearest]).to_radians());
        [
            gap,
            cosine,
            (3.0..=5.0).contains(&gap).into(),
            others.filter(|(gap, _)| *gap <= 10.0).count() as f64,
        ]
    })
}

fn boids_after(steps: u32) -> [f64; 4] {
    means(0..10, |seed| scan(Model::new("boid", seed, "").steps(steps)))
}

#[test]
fn boids_start_in_disorder_and_come_to_fly_alike() {
    // Three standard errors or more. Of 50 patches drawn at random, the nearest is 3.62 away on average.
    let [gap, cosine, share, _] = means(0..100, |seed| scan(&Model::new("boid", seed, "")));
    expect("boid, step 0, distance", gap, near(3.62, 0.08));
    expect("boid, step 0, cosine", cosine, near(-0.03, 0.13));
    expect("boid, step 0, share", share, near(0.41, 0.1));
    let [gap, cosine, share, _] = boids_after(300);
    expect("boid, step 300, distance", gap, near(3.22, 0.19));
    expect("boid, step 300, cosine", cosine, near(0.81, 0.11));
    expect("boid, step 300, share", share, near(0.78, 0.12));
    let [gap, cosine, share, _] = boids_after(1000);
    expect("boid, step 1000, distance", gap, 3.05..=3.35);
    expect("boid, step 1000, cosine", cosine, 0.9..=1.0);
    expect("boid, step 1000, share", share, 0.83..=1.0);
}

#[test]
fn the_monitors_agree_with_a_scan() {
    let monitors = [
        ("boid", [("distance to nearest", 0), ("alignment", 1), ("share at 3 to 5", 2)]),
        ("vision-boids", [("distance to nearest", 0), ("agreement", 1), ("others within 10", 3)]),
    ];
    for (name, labels) in monitors {
        let mut model = Model::new(name, 1, "");
        let scanned = scan(model.steps(50));
        for (label, place) in labels {
            expect(label, model.monitor(label), near(scanned[place], 1e-9));
        }
    }
}

fn each_rule_has_its_effect(seeds: Range<u64>) {
    let flock = |settings: &str| {
        let [gap, cosine, _, crowd] =
            means(seeds.clone(), |seed| scan(Model::new("vision-boids", seed, settings).steps(1000)));
        println!("vision-boids {settings}: distance {gap}, cosine {cosine}, within 10 {crowd}");
        [gap, cosine, crowd]
    };
    let [gap, cosine, crowd] = flock("");
    expect("distance", gap, 3.3..=4.2);
    expect("cosine", cosine, 0.9..=1.0);
    expect("within 10", crowd, 10.0..=18.0);
    let [gap, cosine, _] = flock("alignment=0");
    expect("distance with no alignment", gap, near(4.9, 0.4));
    expect("cosine with no alignment", cosine, near(0.0, 0.2));
    expect("distance with no repulsion", flock("repulsion=0")[0], 0.0..=1.0);
    expect("distance with no attraction", flock("attraction=0")[0], 6.0..=9.0);
}

#[test]
fn vision_boids_need_all_three_rules() {
    each_rule_has_its_effect(0..3);
}

#[test]
#[ignore = "a longer study"]
fn vision_boids_need_all_three_rules_over_many_seeds() {
    each_rule_has_its_effect(0..20);
}

#[test]
fn a_vision_boid_is_blind_behind() {
    let mut model = Model::new("vision-boids", 1, "number=2");
    model.run("ask-turtles [setxy 0 (5 * who) seth 0 setvelocity [0 0.4]] go");
    // The one behind gains 0.02 / 5 by attraction and loses 0.05 / 25 by repulsion.
    expect("the follower's speed", model.number("last velocity-of 0"), near(0.402, 1e-12));
    assert_eq!(model.number("last velocity-of 1"), 0.4);
    assert_eq!(model.numbers("values-of-turtles [color]"), model.numbers("list yellow orange"));
}

/// The order, averaged over the second half of a run.
fn order(noise: f64, seed: u64, steps: u32) -> f64 {
    let mut model = Model::new("vicsek", seed, &format!("noise={noise}"));
    model.steps(steps / 2);
    (0..steps / 2).map(|_| model.steps(1).monitor("order")).sum::<f64>() / f64::from(steps / 2)
}

#[test]
fn noise_melts_vicseks_flock() {
    expect("order at noise 2", order(2.0, 1, 600), near(0.8, 0.08));
    expect("order at noise 5", order(5.0, 1, 200), near(0.06, 0.04));
}

#[test]
#[ignore = "a longer study"]
fn vicseks_order_follows_the_known_curve() {
    for (noise, known) in [(1.0, 0.95), (2.0, 0.8), (3.0, 0.55), (4.0, 0.21), (5.0, 0.06)] {
        let [order] = means(0..3, |seed| [order(noise, seed, 2000)]);
        expect(&format!("vicsek, order at noise {noise}"), order, near(known, 0.04));
    }
}

#[test]
fn boids_show_their_rules_and_fly_as_before() {
    let [mut plain, mut shown] = ["", "show-rules?=true"].map(|settings| Model::new("boid", 1, settings));
    let [one, other] =
        [&mut plain, &mut shown].map(|model| model.steps(20).numbers("values-of-turtles [heading]"));
    assert_eq!(one, other);
    for (rule, color) in [
        ("closest-dist < 3", "red"),
        ("closest-dist > 5", "yellow"),
        ("is-comfortable? closest-dist", "lime"),
    ] {
        let followers = shown.numbers(&format!("list-of-turtles-with [{rule}]"));
        assert!(!followers.is_empty());
        assert_eq!(shown.numbers(&format!("list-of-turtles-with [color = {color} + 1]")), followers);
    }
    shown.0.set("too-near", 99.0.into()).unwrap();
    assert_eq!(shown.steps(1).number("count-color (red + 1)"), 50.0);
    shown.0.set("show-rules?", false.into()).unwrap();
    assert_eq!(shown.steps(1).number("count-color white"), 50.0);
}
