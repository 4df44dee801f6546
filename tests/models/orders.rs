//! Models in every order: the short cuts hold there too, and a random order is fair.

use crate::common::run;
use crate::{names, programs};
use starling::{Options, Simulation, Source, Value};

const WORLD: &str =
    "print values-of-turtles [(list who xcor ycor heading color)]  print values-of-patches [pc]";

fn holds_to_plain(file: &str, arguments: &str) {
    let printed = |way: &str| {
        let mut all = vec!["run", file, "--seed", "3", "-e", WORLD, way];
        all.extend(arguments.split(' '));
        let ran = run(&all);
        assert_eq!(ran.status, Some(0), "{file} {arguments} {way}: {}", ran.err);
        ran.out
    };
    assert!(printed("--threads=2") == printed("--plain"), "{file} {arguments}");
}

#[test]
fn every_model_gives_its_plain_run_in_any_order() {
    for name in names() {
        let file = programs().join(format!("{name}.logo"));
        // The plain walk looks at everyone for each of these.
        let fewer =
            if matches!(name.as_str(), "murmuration" | "sugarscape") { " --set number=60" } else { "" };
        for turns in ["one-by-one", "together", "by-who"] {
            holds_to_plain(
                file.to_str().unwrap(),
                &format!("--steps 3 --world 31x25 --turns {turns}{fewer}"),
            );
        }
    }
}

#[test]
fn the_benchmarks_give_their_plain_runs() {
    for (name, arguments) in [
        ("field/wolfsheep", "--steps 60"),
        ("field/flocking", "--steps 20"),
        ("field/flocking", "--steps 5 --world 70x45 --set sight=15"),
        ("field/schelling", "--steps 2 --world 20x20 --set people=300 --set reach=2 --set wanted=8"),
        ("turns/cars", "--steps 2"),
        ("turns/foragers", "--steps 2"),
        ("turns/particles", "--steps 2"),
        ("turns/payments", "--steps 2"),
    ] {
        holds_to_plain(&format!("{}/benches/{name}.logo", env!("CARGO_MANIFEST_DIR")), arguments);
    }
}

/// The model of `docs/order.md`. In a step the rumour passes k people or more with a chance of 1 / k!, which has
/// the mean e - 1 and the variance 0.766.
#[test]
fn one_by_one_a_rumour_passes_e_minus_one_people_a_step() {
    const RUMOUR: &str = "world 101 1 walls  turns one-by-one  turtles-own [knows?]
        create-and-do 100 [setx who - 50  setknows? who = 0]
        repeat 10 [ask-turtles [setknows? knows? or count-turtles-beside-with [knows?] > 0]]";
    const RUNS: u64 = 400;
    let knowing = |seed| {
        let mut options = Options::default();
        options.seed = seed;
        let mut simulation = Simulation::load(&[Source::new("rumour", RUMOUR)], options).unwrap();
        simulation.start().unwrap();
        let Value::Number(count) = simulation.evaluate("count-turtles-with [knows?]").unwrap() else {
            panic!()
        };
        count
    };
    let mean = (0..RUNS).map(knowing).sum::<f64>() / RUNS as f64;
    let error = (10.0 * 0.766 / RUNS as f64).sqrt();
    assert!((mean - (1.0 + 10.0 * (std::f64::consts::E - 1.0))).abs() < 3.0 * error, "{mean}");
}
