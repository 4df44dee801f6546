//! The starlings and their falcon.

use crate::{Model, expect, means, near};

#[test]
fn the_flock_orders_itself() {
    let mut model = Model::new("murmuration", 1, "number=300 falcon?=false");
    expect("murmuration, order at first", model.monitor("order"), near(0.0, 0.1));
    expect("murmuration, order at step 100", model.steps(100).monitor("order"), 0.9..=1.0);
}

#[test]
#[ignore = "a longer study"]
fn those_who_mind_their_nearest_leave_fewer_strays() {
    let [nearest, within] = ["7_nearest", "within_3"].map(|minding| {
        means(0..2, |seed| {
            let mut model = Model::new("murmuration", seed, &format!("number=300 minding={minding}"));
            [model.steps(200).mean_of("strays", 200)]
        })[0]
    });
    println!("murmuration, strays: {nearest} and {within}");
    assert!(nearest < within / 2.0);
}

#[test]
fn no_bird_passes_a_wall_that_the_mouse_has_drawn() {
    let (mut model, hand) = Model::with_mouse("murmuration", "number=200");
    for y in [-100.0, 99.0] {
        hand.put(30.0, y, true);
        model.run("draw-walls");
    }
    model.run("ask-starlings [setxy (20 - random 20) (random 40)  seth 90]  repeat 100 [go]");
    assert_eq!(model.number("count-starlings-with [xcor > 29 or air = 0]"), 0.0);
}
