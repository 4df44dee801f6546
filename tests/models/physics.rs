//! `traffic`, `ising` and `sandpile`, against exact results.

use crate::{Model, expect, near};

fn road(settings: &str) -> Model {
    Model::sized("traffic", (400, 6), 1, settings)
}

#[test]
fn with_a_top_speed_of_1_the_flow_is_the_exact_one() {
    for (density, dawdling) in [(0.5, 0.25), (0.2, 0.5)] {
        let exact = (1.0 - f64::sqrt(1.0 - 4.0 * (1.0 - dawdling) * density * (1.0 - density))) / 2.0;
        let mut model = road(&format!("top-speed=1 density={density} dawdling={dawdling}"));
        expect("traffic, flow", model.steps(300).mean_of("flow", 1500), near(exact, 0.004));
    }
}

#[test]
fn jams_come_from_dawdling_alone_and_no_cars_collide() {
    let standing = "count-turtles-with [speed = 0]";
    assert_eq!(road("density=0.15 dawdling=0").steps(400).mean_of(standing, 50), 0.0);
    let mut model = road("density=0.15");
    assert!(model.steps(400).mean_of(standing, 200) > 1.0);
    assert_eq!(model.mean_of("max-of-turtles [count-turtles-here]", 200), 1.0);
}

fn magnet(temperature: f64) -> Model {
    let mut model = Model::sized("ising", (40, 40), 1, &format!("temperature={temperature} start=all_up"));
    model.steps(100);
    model
}

#[test]
fn a_cold_magnet_has_onsagers_magnetisation_and_energy() {
    let mut model = magnet(2.0);
    expect("ising at 2, magnetisation", model.mean_of("average-of-patches [spin]", 600), near(0.911, 0.008));
    expect(
        "ising at 2, energy",
        model.mean_of("average-of-patches [- spin * field] / 2", 300),
        near(-1.746, 0.02),
    );
}

#[test]
fn a_warm_magnet_has_no_magnetisation() {
    expect(
        "ising at 2.6, magnetisation",
        magnet(2.6).mean_of("average-of-patches [spin]", 800),
        near(0.0, 0.08),
    );
}

#[test]
fn grains_are_conserved_and_the_middle_nears_its_known_height() {
    let mut model = Model::sized("sandpile", (25, 25), 1, "table=empty");
    for step in (100..=2000).step_by(100) {
        assert_eq!(model.steps(100).number("sum-of-patches [grains] + lost"), f64::from(step));
        assert!(model.number("max-of-patches [grains]") <= 3.0);
    }
    let middle = model.mean_of("average-of-patches-within 5 [grains]", 4000);
    expect("sandpile, height in the middle", middle, near(2.125, 0.025));
    let [least, most] = ["min", "max"].map(|verb| model.number(&format!("{verb}-of-list sizes")));
    assert!(least == 1.0 && most > 300.0, "avalanches of {least} to {most}");
}

#[test]
fn sixteen_grains_in_the_centre_topple_into_a_ring() {
    // The twelve on the 4 patches beside the centre stay at 3 each, until the sixteenth topples them all.
    let mut model = Model::new("sandpile", 1, "table=empty drop=centre");
    let row = |y: i32| format!("map [:x range -2 3] [grains-at :x {y}]");
    model.steps(16);
    assert_eq!(model.numbers(&row(0)), [1.0, 1.0, 0.0, 1.0, 1.0]);
    assert_eq!(model.numbers(&row(1)), [0.0, 2.0, 1.0, 2.0, 0.0]);
}
