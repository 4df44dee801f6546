//! Newton's and Kepler's laws.

use crate::{Model, expect, near};

#[test]
fn momentum_and_energy_are_conserved() {
    let mut model = Model::new("solar", 1, "planet-mass=0.001 dt=0.002");
    // A kick, so that there is some momentum to conserve.
    model.run("setvelocity-of 3 (velocity-of 3) + [0.1 0]");
    let energy = model.monitor("energy");
    model.run("repeat 5000 [go]");
    expect("momentum", model.monitor("momentum"), near(0.1 * 0.001, 1e-15));
    expect("energy over its first value", model.monitor("energy") / energy, near(1.0, 0.001));
}

#[test]
fn mars_takes_1_881_years() {
    let year = |radius: f64| {
        let mut model = Model::new("solar", 1, "planets=0 planet-mass=1e-9 dt=0.002 trails?=false");
        model.run(&format!("add-planet {radius} red"));
        let bearing = |model: &Model| model.number("atan (xcor-of 1) (ycor-of 1)");
        let (mut turned, mut steps) = (0.0, 0.0);
        while turned < 360.0 {
            let before = bearing(&model);
            turned += (before - bearing(model.run("go"))).rem_euclid(360.0);
            steps += 1.0;
        }
        steps * 0.002 * 360.0 / turned
    };
    let earth = year(1.0);
    expect("the year at radius 1", earth, near(std::f64::consts::TAU, 0.001));
    expect("the ratio of the years", year(1.524) / earth, near(1.881, 0.001));
}

#[test]
fn the_figure_eight_closes_after_one_period() {
    let mut model = Model::new("solar", 1, "gravity=2 softening=0.1 dt=0.000632591398");
    model.run("figure-eight");
    expect("energy", model.monitor("energy"), near(-1.28714199, 1e-8));
    let places =
        |model: &Model| ["xcor", "ycor"].map(|axis| model.numbers(&format!("values-of-turtles [{axis}]")));
    let start = places(&model);
    let farthest = |[xs, ys]: [Vec<f64>; 2]| {
        (0..3)
            .map(|body| libm::hypot(xs[body] - start[0][body], ys[body] - start[1][body]))
            .fold(0.0, f64::max)
    };
    expect(
        "the farthest from its start, halfway",
        farthest(places(model.run("repeat 5000 [go]"))),
        0.3..=3.0,
    );
    expect("the farthest from its start", farthest(places(model.run("repeat 5000 [go]"))), 0.0..=0.002);
}

#[test]
fn softening_adds_to_the_distance_in_quadrature() {
    let mut model = Model::new("solar", 1, "gravity=2 softening=4 dt=1");
    model.run("ca add-body 1 [0 0] [0 0] red add-body 10 [3 0] [0 0] red");
    expect("energy", model.monitor("energy"), near(-2.0 * 10.0 / 5.0, 1e-12));
    expect(
        "speed gained",
        model.run("go").number("first velocity-of 0"),
        near(2.0 * 10.0 * 3.0 / 125.0, 1e-12),
    );
}
