//! `epidemic`, `attachment` and `small-world`, and the layout that shows them.

use crate::{Model, expect, means, near};

#[test]
fn an_outbreak_in_which_each_infects_two_reaches_four_in_five() {
    // 0.797 solves z = 1 - exp(-2 z). Runs of 3,000 differ by about 0.015.
    let settings = "people=3000 mean-contacts=8 chance=0.25 days-sick=1 first-cases=10 arrange?=false";
    let [reached] =
        means(0..4, |seed| [Model::new("epidemic", seed, settings).finish(200).monitor("share reached")]);
    expect("epidemic, share reached", reached, near(0.797, 0.02));
}

#[test]
fn an_outbreak_in_which_each_infects_less_than_one_dies_out() {
    let mut model = Model::new("epidemic", 1, "people=2000 vaccinated=0.75 arrange?=false");
    expect("epidemic, R0", model.monitor("R0"), near(0.5, 0.01));
    // Each of the three first cases leads to two in all, on average.
    expect("epidemic, share reached when vaccinated", model.finish(200).monitor("share reached"), 0.0..=0.02);
}

#[test]
fn the_rich_get_richer() {
    let shares = |settings| {
        let mut model = Model::new("attachment", 1, &format!("number=10000 arrange?=false {settings}"));
        model.steps(10_000);
        assert_eq!(model.number("count-ties"), 9999.0);
        [1.0, 2.0, 3.0, 4.0]
            .map(|k| (k, model.number(&format!("count-turtles-with [degree = {k}] / count-turtles"))))
    };
    for (k, share) in shares("") {
        expect(&format!("attachment, degree {k}"), share, near(4.0 / (k * (k + 1.0) * (k + 2.0)), 0.012));
    }
    for (k, share) in shares("rich-get-richer?=false") {
        expect(&format!("even choice, degree {k}"), share, near(libm::exp2(-k), 0.012));
    }
}

#[test]
fn a_plain_ring_has_the_clustering_and_paths_of_its_formulas() {
    // With k neighbours the clustering is 3 (k - 2) / 4 (k - 1). Two of 101 are at each of 1 to 50 places away.
    let model = Model::new("small-world", 1, "number=101 each-side=5");
    expect("ring, clustering", model.monitor("clustering"), near(2.0 / 3.0, 1e-12));
    expect("ring, mean path", model.monitor("mean path"), near(5.5, 1e-12));
}

#[test]
#[ignore = "a longer study"]
fn one_link_in_a_hundred_makes_a_small_world() {
    let mut model = Model::new("small-world", 1, "number=1000 each-side=5");
    expect("ring of 1,000, clustering", model.monitor("clustering"), near(0.667, 0.0005));
    expect("ring of 1,000, mean path", model.monitor("mean path"), near(50.45, 0.005));
    model.run("repeat 50 [rewire] measure");
    assert_eq!((model.monitor("rewired"), model.number("count-friends")), (50.0, 5000.0));
    expect("rewired, clustering", model.monitor("clustering"), 0.63..=0.667);
    expect("rewired, mean path", model.monitor("mean path"), 1.0..=12.0);
}

#[test]
fn springs_shorten_links_fill_the_world_and_come_to_rest() {
    let mut model = Model::new("attachment", 2, "number=120 arrange?=false");
    model.steps(120).run("repeat 500 [layout-spring ties]");
    // Two random points of the world's disc are 43 apart.
    expect("mean length of a link", model.number("average-of-ties [link-length]"), 1.0..=10.0);
    expect("farthest turtle", model.number("max-of-turtles [distance 0 0]"), 42.0..=50.0);
    expect(
        "nearest pair",
        model.number("min-of-turtles [last who-min-of-turtles [offset-length]]"),
        0.5..=50.0,
    );
    let before = model.numbers("values-of-turtles [xcor]");
    let after = model.run("layout-spring ties").numbers("values-of-turtles [xcor]");
    let moved = before.iter().zip(after).map(|(before, after)| (before - after).abs()).sum::<f64>() / 120.0;
    expect("mean move in a step", moved, 0.0..=0.05);
}
