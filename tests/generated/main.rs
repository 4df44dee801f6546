//! Properties of generated programs and values. The seed is fixed, so every run tries the same cases.

#[path = "../common/mod.rs"]
mod common;
mod generator;
mod runner;

use common::Printed;
use generator::{Generator, Place, Who};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use starling::{Options, Simulation, Source, Value};
use std::time::Duration;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..ProptestConfig::default()
    }
}

fn started(program: &str) -> Simulation {
    let mut simulation = Simulation::load(&[Source::new("test", program)], Options::default()).unwrap();
    simulation.start().unwrap();
    simulation
}

fn number(simulation: &Simulation, code: &str) -> f64 {
    simulation.evaluate(code).unwrap().as_number().unwrap()
}

fn edges() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec!["wrap", "walls", "open"])
}

proptest! {
    #![proptest_config(config(250))]

    #[test]
    fn a_run_does_not_depend_on_the_index_threads_or_monitors(bytes in prop::collection::vec(any::<u8>(), 0..300)) {
        prop_assume!(runner::check_agreement(&Generator::new(&bytes).program(), Duration::from_millis(500)));
    }

    #[test]
    fn a_group_works_out_what_each_agent_would_alone(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        for (who, ask) in [(Who::Turtle, "ask-turtles"), (Who::Patch, "ask-patches")] {
            let mut generator = Generator::new(&bytes);
            generator.draws = false;
            let expression = generator.number(Place::new(who, 3));
            let world = generator.world(20);
            let together = common::output_of(&format!("{world}\nsetup {ask} [let [:x {expression}] print :x]"));
            let alone = common::output_of(&format!("{world}\nsetup {ask} [print {expression}]"));
            prop_assert_eq!(together.ok(), alone.ok(), "{}\n{}", world, expression);
        }
    }

    #[test]
    fn diffusion_keeps_the_total(width in 1..12, height in 1..12, edges in edges(), share in 0.0..=1.0, word in "diffuse4?") {
        let mut simulation = started(&format!("world {width} {height} {edges} patches-own [v] ask-patches [setv random 1000]"));
        let before = number(&simulation, "sum-of-patches [v]");
        simulation.run(&format!("repeat 5 [{word} v {share}]")).unwrap();
        prop_assert!((number(&simulation, "sum-of-patches [v]") - before).abs() <= 1e-12 * before);
    }

    #[test]
    fn places_and_headings_stay_in_range(side in 1..30, edges in "wrap|walls", moves in prop::collection::vec((0..5usize, prop_oneof![prop::num::f64::NORMAL, -400.0..400.0, -1e-14..1e-14]), 1..8)) {
        let mut simulation = started(&format!("world {side} {side} {edges} crt 8"));
        let (low, high) = (-f64::from(side / 2) - 0.5, f64::from(side - side / 2) - 0.5);
        for (word, amount) in moves {
            simulation.run(&format!("{0} {amount:e} ask-turtle 0 [{0} {amount:e}]", ["fd", "rt", "lt", "setx", "seth"][word])).unwrap();
            let sound = format!("count-turtles-with [(min xcor ycor) >= {low} and (max xcor ycor) < {high} and heading >= 0 and heading < 360]");
            prop_assert_eq!(number(&simulation, &sound), 8.0);
        }
    }

    #[test]
    fn printed_numbers_read_back(number in prop_oneof![prop::num::f64::NORMAL, prop::num::f64::SUBNORMAL, -1e6..1e6]) {
        prop_assert_eq!(started("").evaluate(&Value::Number(number).to_string()).unwrap(), Value::Number(number));
    }

    #[test]
    fn a_crowd_finds_the_neighbours_that_a_scan_finds(
        (width, height, edges, turtles) in (1..50, 1..50, edges(), 8..150),
        spot in prop::sample::select(vec!["random-float 60", "random 60", "(random 12) * 2.5", "random-gaussian 2", "random-float 1e-3"]),
        radius in prop_oneof![Just(-1.0), Just(0.0), Just(1.0), Just(2.5), Just(5.0), 0.0..15.0],
        askers in prop::sample::select(vec!["turtles", "cats", "turtles-with [who mod 3 > 0]", "patches-with [xcor > ycor]"]),
        members in prop::sample::select(vec!["turtles-within R", "cats-within R", "turtles-in-cone R 100", "turtles-with [offset-length < R]"]),
    ) {
        let members = members.replace('R', &format!("({radius})"));
        // The second group is a part of the first, and so reuses what the first has found.
        let program = format!(
            "world {width} {height} {edges} globals [g] turtles-own [a b] patches-own [p q] breeds [cats]
             crt {turtles}
             ask-turtles [setxy ({spot}) - 30 ({spot}) if who mod 4 = 1 [setbreed cats] if who mod 9 = 2 [die]]
             ask-{askers} [let [:all list-of-{members}] print :all if xcor > -3 [let [:again list-of-{members}] print :again]]"
        );
        prop_assert!(runner::check_agreement(&program, Duration::from_secs(60)));
    }

    #[test]
    fn patches_within_are_those_that_a_scan_finds(width in 1..9, height in 1..9, edges in edges(), x in -12.0..12.0, y in -12..12, radius in prop_oneof![0.0..9.0, Just(1.0), Just(5.0)]) {
        let simulation = started(&format!("world {width} {height} {edges} create-and-do 1 [setxy {x} {y}]"));
        let listed = |place: String| simulation.evaluate(&format!("values-of-turtles [values-of-patches-{place} [list xcor ycor]]")).unwrap();
        prop_assert_eq!(listed(format!("within {radius}")), listed(format!("with [0 + offset-length <= {radius}]")));
    }
}
