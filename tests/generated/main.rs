//! Properties of generated programs and values. The seed is fixed, so every run tries the same cases.
//! `STARLING_PROGRAMS=20000` tries more of them.

#[path = "../common/mod.rs"]
mod common;
mod generator;
mod runner;
mod turns;
mod vectors;
mod wordings;

use common::Printed;
use generator::{Generator, Place, Who};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use runner::Ending;
use starling::{Options, Shortcuts, Simulation, Source, Value};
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
    prop::sample::select(vec!["wrap", "walls", "open", "wrap-x", "wrap-y"])
}

/// Holds programs equal to their plain walks, until so many have come to their end without an error. Those that
/// fail must fail alike, but they show too little to count.
fn judge(sound: usize, program: impl Fn(&mut Generator) -> String) {
    let check =
        |generator: &mut Generator| runner::check_agreement(&program(generator), Duration::from_secs(1));
    let endings = until_sound(sound, check);
    assert!(
        count(&endings, Ending::Failed) > count(&endings, Ending::Sound) / 20,
        "too few errors were compared"
    );
}

fn count(endings: &[Ending], wanted: Ending) -> usize {
    endings.iter().filter(|ending| **ending == wanted).count()
}

fn until_sound(sound: usize, mut check: impl FnMut(&mut Generator) -> Ending) -> Vec<Ending> {
    let sound = std::env::var("STARLING_PROGRAMS").map_or(sound, |count| count.parse().unwrap());
    let mut runner = TestRunner::new(config(0));
    let mut endings = Vec::new();
    while count(&endings, Ending::Sound) < sound {
        let bytes = prop::collection::vec(any::<u8>(), 20..400).new_tree(&mut runner).unwrap().current();
        endings.push(check(&mut Generator::new(&bytes)));
        assert!(endings.len() < 4 * sound, "too few programs come to their end: {endings:?}");
    }
    endings
}

fn any_program(generator: &mut Generator) -> String {
    [|generator: &mut Generator| generator.program(), wordings::program, vectors::program][generator.below(3)](
        generator,
    )
}

#[test]
fn each_short_cut_agrees_when_it_alone_is_on_or_off() {
    let flipped = |on, words| {
        Shortcuts::all(on)
            .each_flipped()
            .into_iter()
            .map(move |(name, shortcuts)| (format!("{words} `{name}`"), shortcuts))
    };
    let variants: Vec<_> = flipped(false, "only").chain(flipped(true, "all but")).collect();
    until_sound(10, |generator| {
        runner::check_variants(&any_program(generator), Duration::from_secs(1), &variants)
    });
}

/// Crowds and worlds beyond the sizes at which work is cut into pieces, shared among threads or done another way.
#[test]
fn a_large_program_runs_as_in_the_plain_walk() {
    let scales = [
        (300, "12 12|40 30|20 20 20"),
        (600, "23 19|40 30|30 30 9"),
        (1100, "40 30|30 30 9"),
        (60, "70 60|130 130"),
    ];
    let mut scales = scales.into_iter().cycle();
    until_sound(16, |generator| {
        generator.scale = scales.next();
        runner::check_agreement(&any_program(generator), Duration::from_secs(1))
    });
}

#[test]
fn a_program_runs_as_in_the_plain_walk() {
    judge(400, |generator| generator.program());
}

#[test]
fn a_planned_wording_runs_as_in_the_plain_walk() {
    judge(300, wordings::program);
}

#[test]
fn vectors_run_as_in_the_plain_walk() {
    judge(300, vectors::program);
}

#[test]
fn an_expression_is_worked_out_as_in_the_plain_walk() {
    // A `let` runs together, and a `print` takes turns.
    judge(400, |generator| {
        let (who, ask) = [(Who::Turtle, "ask-turtles"), (Who::Patch, "ask-patches")][generator.below(2)];
        let expression = generator.number(Place::new(who, 3));
        let code = [format!("let [:x {expression}] print :x"), format!("print {expression}")];
        format!("{}\nsetup {ask} [{}]", generator.world(30), code[generator.below(2)])
    });
}

proptest! {
    #![proptest_config(config(250))]

    #[test]
    fn diffusion_keeps_the_total(width in 1..12, height in 1..12, edges in edges(), share in 0.0..=1.0, word in "diffuse4?") {
        let mut simulation = started(&format!("world {width} {height} {edges} patches-own [v] ask-patches [setv random 1000]"));
        let before = number(&simulation, "sum-of-patches [v]");
        simulation.run(&format!("repeat 5 [{word} v {share}]")).unwrap();
        prop_assert!((number(&simulation, "sum-of-patches [v]") - before).abs() <= 1e-12 * before);
    }

    #[test]
    fn places_and_headings_stay_in_range(side in 1..30, edges in "wrap|walls|wrap-x|wrap-y", moves in prop::collection::vec((0..5usize, prop_oneof![prop::num::f64::NORMAL, -400.0..400.0, -1e-14..1e-14]), 1..8)) {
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
            "world {width} {height} {edges} turns by-who globals [g] turtles-own [a b] patches-own [p q] links-own [w] breeds [cats]
             crt {turtles}
             ask-turtles [setxy ({spot}) - 30 ({spot}) if who mod 4 = 1 [setbreed cats] if who mod 9 = 2 [die]]
             ask-{askers} [let [:all list-of-{members}] print :all if xcor > -3 [let [:again list-of-{members}] print :again]]"
        );
        prop_assert_eq!(runner::check_agreement(&program, Duration::from_secs(60)), Ending::Sound);
    }

    #[test]
    fn a_crowd_sums_over_its_neighbours_as_in_the_plain_walk(
        (width, height, edges, turtles) in (4..40, 4..40, edges(), 10..60),
        spot in prop::sample::select(vec!["random-float 60", "random 60", "random-gaussian 3"]),
        radii in prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), Just(5.0), 0.0..7.0], 2),
        askers in prop::sample::select(vec!["turtles", "turtles", "cats", "patches-with [xcor > ycor + 3]"]),
        query in prop::sample::select(vec![
            "count-turtles-within R", "count-cats-within-with R [a > 1]", "sum-of-turtles-within R [a]",
            "sum-of-turtles-within R [0.3 * offset-x - a * :own]", "sum-of-cats-within R [offset-y * :own + offset-x]",
            "sum-of-turtles-within-with R [a > 1] [dx * :all + p]", "sum-of-turtles-within R [offset-x + offset-x]",
            "average-of-turtles-within R [offset-y]", "sum-of-turtles-within R [myself * xcor]",
            "sum-of-turtles-within R [1 / (who - 4)]", "sum-of-turtles-within R [1e308 * offset-x]",
        ]),
    ) {
        let [first, second] = [0, 1].map(|each| query.replace('R', &radii[each].to_string()));
        let program = format!(
            "world {width} {height} {edges} turns by-who globals [g] turtles-own [a b] patches-own [p q] links-own [w] breeds [cats]
             crt {turtles}  ask-patches [setp random-float 1]
             ask-turtles [setxy ({spot}) - 30 ({spot}) seta random-float 3 if who mod 3 > 0 [setbreed cats] if who mod 9 = 2 [die]]
             ask-{askers} [let [:all 0.7 :own random-float 1 :first {first} :second {second}] print list :first :second]"
        );
        prop_assert_ne!(runner::check_agreement(&program, Duration::from_secs(60)), Ending::Unfinished);
    }

    #[test]
    fn a_crowd_in_the_air_finds_what_a_scan_finds(
        (width, height, air, edges, turtles) in (1..30, 1..30, 1..30, edges(), 8..200),
        spot in prop::sample::select(vec!["random-float 60", "random 9", "(random 3) * 2.5", "random-gaussian 2", "random-float 1e-3", "0", "1 / (random-float 1) ^ 9"]),
        radius in prop_oneof![Just(-1.0), Just(0.0), Just(1.0), Just(2.5), Just(3.0), 0.0..7.0],
        order in "together|one-by-one",
        moving in prop::sample::select(vec!["", "fd 0.4", "setz random-zcor", "home", "if who mod 7 = 0 [hatch [] die]"]),
        query in prop::sample::select(vec![
            "list-of-turtles-within R", "list-of-cats-in-cone R 100", "list-of-turtles-nearest 7", "list-of-cats-nearest 30",
            "who-min-of-turtles [offset-length]", "min-one-of-turtles [distance-to myself]", "who-min-of-turtles-with [a > 1] [offset-length]",
            "who-min-of-turtles [distance (xcor-of myself) (ycor-of myself)]", "list-of-turtles-with [(distance-to [0 0]) < R]",
            "count-turtles-within R", "sum-of-turtles-within R [offset]", "sum-of-cats-within R [0.3 * offset - a * direction]",
            "sum-of-turtles-within-with R [a > 1] [offset-z * 2 + offset-x]", "sum-of-patches-within R [offset]",
        ]),
    ) {
        let query = query.replace('R', &format!("({radius})"));
        let program = format!(
            "world {width} {height} {air} {edges} turns {order} globals [g] turtles-own [a b] patches-own [p q] links-own [w] breeds [cats]
             crt {turtles}
             ask-turtles [setxy ({spot}) ({spot}) setz {spot} setpitch (random 180) - 90 seta random-float 3 if who mod 4 > 0 [setbreed cats] if who mod 9 = 2 [die]]
             repeat 2 [ask-turtles [setb {query} print b {moving}]]"
        );
        prop_assert_eq!(runner::check_agreement(&program, Duration::from_secs(60)), Ending::Sound);
    }

    #[test]
    fn patches_within_are_those_that_a_scan_finds(width in 1..9, height in 1..9, edges in edges(), x in -12.0..12.0, y in -12..12, radius in prop_oneof![0.0..9.0, Just(1.0), Just(5.0)]) {
        let simulation = started(&format!("world {width} {height} {edges} create-and-do 1 [setxy {x} {y}]"));
        let listed = |place: String| simulation.evaluate(&format!("values-of-turtles [values-of-patches-{place} [list xcor ycor]]")).unwrap();
        prop_assert_eq!(listed(format!("within {radius}")), listed(format!("with [0 + offset-length <= {radius}]")));
    }
}
