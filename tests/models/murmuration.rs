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
fn the_flock_stays_in_the_air_above_the_roost() {
    let mut model = Model::new("murmuration", 1, "number=200");
    for _ in 0..10 {
        let strayed = "count-starlings-with [zcor < 5 or zcor > 85 or (max abs xcor abs ycor) > 89]";
        expect("birds at the edges of the air", model.steps(50).number(strayed), 0.0..=4.0);
    }
}
