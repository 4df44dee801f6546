//! `wolves` and `sugarscape`, where agents live on what they find, and `market` and `queue`.

use crate::{Model, expect, means, near};

#[test]
fn about_21_wolves_are_left_in_the_small_world() {
    // The expected figures are those of `benches/field/by_hand.rs`. Seeds differ by 9, so this is about three errors.
    let [wolves] = means(0..40, |seed| [Model::new("wolves", seed, "").steps(100).monitor("wolves")]);
    expect("wolves in the small world", wolves, near(21.0, 4.0));
}

#[test]
#[ignore = "a longer study"]
fn about_2400_wolves_are_left_in_the_large_world() {
    // Here they differ by 150.
    let settings = "first-sheep=1000 first-wolves=500 regrowth=10 sheep-fertility=0.4 wolf-fertility=0.2";
    let [wolves] = means(0..10, |seed| {
        [Model::sized("wolves", (100, 100), seed, settings).steps(100).monitor("wolves")]
    });
    expect("wolves in the large world", wolves, near(2400.0, 150.0));
}

#[test]
fn no_two_foragers_share_a_patch() {
    let mut model = Model::new("sugarscape", 1, "number=1000");
    assert_eq!(model.mean_of("max-of-turtles [count-turtles-here]", 30), 1.0);
    assert_eq!(model.monitor("foragers"), 1000.0);
}

#[test]
fn survivors_see_farther_and_burn_less() {
    let [vision, appetite] = means(0..3, |seed| {
        let mut model = Model::new("sugarscape", seed, "heirs?=false");
        let traits = |model: &Model| ["mean vision", "mean appetite"].map(|label| model.monitor(label));
        let first = traits(&model);
        let last = traits(model.steps(100));
        [last[0] - first[0], last[1] - first[1]]
    });
    // Deaths by chance alone would move these means by about 0.05 and 0.03.
    expect("sugarscape, change of vision", vision, 0.15..=2.5);
    expect("sugarscape, change of appetite", appetite, -1.5..=-0.1);
}

#[test]
fn a_few_foragers_grow_rich() {
    let skewness = |model: &Model| {
        let [mean, deviation] =
            ["average", "sdev"].map(|verb| model.number(&format!("{verb}-of-turtles [wealth]")));
        model.number(&format!("average-of-turtles [((wealth - {mean}) / {deviation}) ^ 3]"))
    };
    // Wealth starts evenly spread, and chance gives that a skewness of about 0.07.
    let mut model = Model::new("sugarscape", 1, "");
    expect("sugarscape, skewness at first", skewness(&model), near(0.0, 0.21));
    expect("sugarscape, skewness at step 200", skewness(model.steps(200)), 0.5..=f64::MAX);
}

#[test]
fn random_traders_with_budgets_reach_nearly_the_best_surplus() {
    // Every step of these runs also tests that bought equals sold.
    let [with, without] = means(0..20, |seed| {
        ["", "budgets?=false"].map(|settings| {
            let mut model = Model::new("market", seed, settings);
            (0..3000).take_while(|_| model.step()).count();
            let [values, costs] =
                ["buyers", "sellers"].map(|side| model.numbers(&format!("sort values-of-{side} [worth]")));
            let best: f64 = values.iter().rev().zip(costs).map(|(value, cost)| (value - cost).max(0.0)).sum();
            model.number("sum-of-buyers-with [traded?] [worth] - sum-of-sellers-with [traded?] [worth]")
                / best
        })
    });
    expect("market, efficiency", with, 0.95..=1.0);
    // Then everyone trades, and values and costs are alike on average.
    expect("market, efficiency without budgets", without, -1.0..=0.25);
}

#[test]
fn a_queue_at_four_fifths_of_its_capacity_holds_four() {
    // Over a time T the mean has a variance of 2 load (1 + load) / (1 - load)^4 / T, so 0.35 is about three errors.
    let mean = |settings| Model::new("queue", 1, settings).steps(150).monitor("mean customers");
    expect("queue, mean customers", mean("time-a-step=1000"), near(4.0, 0.35));
    // By the formula of Pollaczek and Khinchine, load + load^2 / (2 (1 - load)).
    expect("queue, with steady service", mean("time-a-step=500 steady?=true"), near(2.4, 0.25));
}
