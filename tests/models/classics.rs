//! The smaller models.

use crate::{Model, expect, means, near};
use starling::Options;
use std::collections::HashSet;

/// The groups of chips that touch at a side or a corner.
fn piles(model: &Model) -> f64 {
    let side = model.number("screen-width") as usize;
    let mut chips: Vec<_> =
        model.numbers("values-of-patches [pc]").iter().map(|&color| color != 0.0).collect();
    let mut piles = 0.0;
    while let Some(first) = chips.iter().position(|&chip| chip) {
        piles += 1.0;
        let mut open = vec![first];
        while let Some(patch) = open.pop() {
            if std::mem::take(&mut chips[patch]) {
                let around = |at: usize| [at + side - 1, at, at + 1].map(|at| at % side);
                for row in around(patch / side) {
                    open.extend(around(patch % side).map(|column| row * side + column));
                }
            }
        }
    }
    piles
}

#[test]
fn termites_lose_no_chip_and_make_fewer_piles() {
    let mut model = Model::new("termites", 1, "");
    let chips =
        |model: &Model| model.number("count-patches-with [pc = yellow] + count-turtles-with [color = red]");
    let (at_first, scattered) = (chips(&model), piles(&model));
    for _ in 0..600 {
        assert_eq!(chips(model.steps(1)), at_first);
    }
    assert_eq!(model.monitor("chips on the ground") + model.monitor("chips carried"), at_first);
    println!("termites, piles at first: {scattered}");
    expect("termites, piles at step 600", piles(&model), 1.0..=scattered / 5.0);
}

#[test]
fn slime_gathers_only_by_sniffing() {
    let gap = |settings| Model::new("slime", 1, settings).steps(300).monitor("distance to nearest");
    // Points at random lie 1 / (2 √density) from their nearest.
    let at_random = 0.5 / (500.0_f64 / (81.0 * 81.0)).sqrt();
    expect("slime, distance without sniffing", gap("sniff?=false"), near(at_random, 0.15));
    expect("slime, distance with sniffing", gap(""), 0.0..=at_random / 2.0);
}

#[test]
fn ants_lose_no_food_and_empty_the_nearest_pile_first() {
    let [share] = means(0..5, |seed| {
        let mut model = Model::new("ants", seed, "");
        let food =
            |model: &Model| model.number("sum-of-patches [food] + count-turtles-with [carrying?] + stored");
        let at_first = food(&model);
        while model.number("min (food-in 1) min (food-in 2) (food-in 3)") > 0.0 {
            assert_eq!(food(model.steps(5)), at_first);
            assert!(model.0.ticks() < 3000, "no pile runs out");
        }
        [(model.monitor("near pile") == 0.0).into()]
    });
    expect("ants, runs in which the near pile goes first", share, 0.8..=1.0);
}

#[test]
fn ants_forage_faster_with_trails() {
    let stored = |settings| Model::new("ants", 1, settings).steps(300).monitor("stored");
    expect("ants, food stored with trails over that without", stored("") / stored("fading=1"), 1.3..=10.0);
}

#[test]
fn rabbits_are_accounted_for_and_swing_against_the_grass() {
    let mut model = Model::new("rabbits", 1, "");
    let (mut rabbits, mut grass) = (Vec::new(), Vec::new());
    for _ in 0..600 {
        rabbits.push(model.steps(1).monitor("rabbits"));
        grass.push(model.monitor("grass"));
        assert_eq!(model.number("count-rabbits - (births - deaths)"), 100.0);
    }
    // A swing is a rise from a tenth below the mean to a tenth above it.
    let swings = |counts: &[f64]| {
        let mean = counts.iter().sum::<f64>() / counts.len() as f64;
        let sides: Vec<_> =
            counts.iter().map(|count| count / mean - 1.0).filter(|gap| gap.abs() > 0.1).collect();
        sides.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] > 0.0).count() as f64
    };
    expect("swings of the rabbits", swings(&rabbits), 2.0..=10.0);
    expect("swings of the grass", swings(&grass), 2.0..=10.0);
}

#[test]
fn rabbits_die_out_with_no_grass() {
    assert_eq!(Model::new("rabbits", 1, "growth=0").finish(1000).monitor("rabbits"), 0.0);
}

fn crossings(density: f64, runs: u64) -> f64 {
    let settings = format!("density={density}");
    means(0..runs, |seed| [Model::new("fire", seed, &settings).finish(10_000).monitor("crossed")])[0]
}

#[test]
fn fire_crosses_only_a_dense_forest() {
    expect("crossings at 0.55", crossings(0.55, 10), 0.0..=0.1);
    expect("crossings at 0.63", crossings(0.63, 10), 0.9..=1.0);
    assert_eq!(Model::new("fire", 1, "density=1").finish(200).monitor("share burnt"), 1.0);
}

#[test]
#[ignore = "a longer study"]
fn fire_crosses_half_of_the_time_at_the_percolation_threshold() {
    // Three standard errors of 400 runs.
    expect("fire, crossings at 0.55", crossings(0.55, 400), near(0.01, 0.015));
    expect("fire, crossings at 0.5927", crossings(0.5927, 400), near(0.49, 0.075));
    expect("fire, crossings at 0.63", crossings(0.63, 400), near(0.99, 0.015));
}

#[test]
fn the_r_pentomino_has_its_known_counts() {
    let mut model = Model::new("life", 1, "");
    assert_eq!(model.run("r-pentomino").monitor("cells"), 5.0);
    assert_eq!(model.run("repeat 100 [go]").monitor("cells"), 121.0);
    assert_eq!(model.run("repeat 100 [go]").monitor("cells"), 120.0);
}

#[test]
#[ignore = "a longer study"]
fn the_r_pentomino_settles_at_116_cells() {
    let mut options = Options::default();
    options.world = Some((601, 601));
    assert_eq!(
        Model::with("life", 1, "", options).run("r-pentomino repeat 1103 [go]").monitor("cells"),
        116.0
    );
}

#[test]
fn the_mouse_draws_and_erases_cells() {
    let (mut model, hand) = Model::with_mouse("life", "density=0");
    hand.put(3.2, -6.7, true);
    assert_eq!(model.run("draw").numbers("list (live-at 3 -7) sum-of-patches [live]"), [1.0, 1.0]);
    assert_eq!(model.run("seterase? true draw").monitor("cells"), 0.0);
}

#[test]
fn a_fast_mouse_draws_a_whole_line_but_none_while_it_is_up() {
    let (mut model, hand) = Model::with_mouse("life", "density=0");
    for (x, y, down) in [(-10.0, 5.0, true), (10.0, 5.0, true), (10.0, 20.0, false), (10.0, 30.0, true)] {
        hand.put(x, y, down);
        model.run("draw");
    }
    assert_eq!(
        model.numbers("list sum-of-patches-with [ycor = 5] [live] sum-of-patches [live]"),
        [21.0, 22.0]
    );
}

#[test]
fn a_stroke_that_passes_the_edge_goes_on_at_the_far_side() {
    let (mut model, hand) = Model::with_mouse("life", "density=0");
    for x in [49.0, -50.0] {
        hand.put(x, 5.0, true);
        model.run("draw");
    }
    assert_eq!(model.monitor("cells"), 3.0);
}

#[test]
fn a_settled_town_moves_again_when_more_is_wanted() {
    let mut model = Model::new("schelling", 1, "wanted=0");
    let before = model.monitor("share alike");
    assert!(model.run("setwanted 0.5 repeat 10 [go]").monitor("share alike") > before + 0.05);
}

#[test]
fn langtons_ant_builds_its_highway() {
    let mut model = Model::new("langton", 1, "");
    assert_eq!(model.steps(10_000).monitor("marked"), 720.0);
    assert_eq!(model.steps(1_000).monitor("marked"), 834.0);
    let [x, y] = ["xcor-of 0", "ycor-of 0"].map(|code| model.number(code));
    assert_eq!(model.steps(104).monitor("marked"), 846.0);
    assert_eq!([(model.number("xcor-of 0") - x).abs(), (model.number("ycor-of 0") - y).abs()], [2.0, 2.0]);
}

#[test]
fn a_mild_wish_segregates_schellings_town() {
    let [before, after] = means(0..3, |seed| {
        let mut model = Model::new("schelling", seed, "");
        let (before, people) = (model.monitor("share alike"), model.number("count-turtles") as usize);
        while model.step() {
            let homes = model.numbers("values-of-turtles [(round xcor) + 1000 * round ycor]");
            assert_eq!(homes.iter().map(|&home| home as i64).collect::<HashSet<_>>().len(), people);
            assert!(model.0.ticks() < 2000, "the town never settles");
        }
        assert_eq!(model.monitor("share content"), 1.0);
        [before, model.monitor("share alike")]
    });
    expect("schelling, share alike at first", before, near(0.5, 0.02));
    expect("schelling, share alike at the end", after, 0.7..=0.85);
}

#[test]
fn a_polygon_brings_each_turtle_back() {
    let mut model = Model::new("spirals", 1, "");
    model.finish(100);
    let poses = |model: &Model| {
        ["xcor", "ycor", "dx", "dy"]
            .map(|name| model.numbers(&format!("values-of-turtles [{name}]")))
            .concat()
    };
    let before = poses(&model);
    for sides in 3..=12 {
        let after = poses(model.run(&format!("ask-turtles [polygon {sides} 7]")));
        assert!(before.iter().zip(&after).all(|(a, b)| (a - b).abs() < 1e-9), "{sides} sides");
    }
    // Half of the way round a square is its diagonal away.
    model.run("ask-turtles [home repeat 2 [fd 7 rt 90]]");
    expect("diagonal", model.number("min-of-turtles [distance 0 0]"), near(7.0 * 2.0_f64.sqrt(), 1e-9));
}
