//! The library in WebAssembly, where there is no thread, clock or file. `.ci/portable` runs this in Node.
//! It cannot print either, so its exit status is the number of the first check that fails.

#[path = "../common/printed.rs"]
mod printed;
#[path = "../released/runs.rs"]
mod runs;

use starling::{Error, Halt, Options, Simulation, Source, upgrade};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

fn load(text: &str, options: Options) -> Simulation {
    Simulation::load(&[Source::new("m.logo", text)], options).unwrap()
}

fn gives_its_checksum(run: &runs::Run) -> Result<bool, Error> {
    let printed = Arc::new(printed::Printed::default());
    let mut options = Options::default();
    options.host = printed.clone();
    options.seed = run.seed;
    let mut steps = 0;
    for pair in run.arguments.split(' ').collect::<Vec<_>>().chunks(2) {
        match (pair[0], pair[1].rsplit_once(if pair[0] == "--set" { '=' } else { 'x' })) {
            ("--set", Some((name, value))) => {
                options.settings.push((name.into(), value.parse::<f64>().unwrap().into()))
            }
            ("--world", Some((width, height))) => options.world = width.parse().ok().zip(height.parse().ok()),
            _ => steps = pair[1].parse().unwrap(),
        }
    }
    let mut simulation = Simulation::load(&upgrade(&[Source::new(run.name, run.text)]), options)?;
    simulation.start()?;
    for _ in 0..steps {
        simulation.step()?;
    }
    simulation.stop();
    simulation.run(runs::WORLD)?;
    Ok(runs::checksum(&printed.0.lock().unwrap()) == run.checksum)
}

fn released_programs_keep_their_bits() -> bool {
    runs::RUNS.iter().filter(|run| run.seed == 1).all(|run| gives_its_checksum(run).unwrap())
}

fn a_deadline_ends_any_loop() -> bool {
    ["loop []", "repeat 1e300 []", "ignore fib 99", "crt 9 ask-turtles [loop [fd 1]]"].iter().all(|endless| {
        let questions = AtomicU32::new(0);
        let mut options = Options::default();
        options.halt = Halt::with_deadline(move || questions.fetch_add(1, Ordering::Relaxed) == 10);
        let halt = options.halt.clone();
        let mut simulation =
            load("to fib :n if :n < 2 [output 1] output (fib :n - 1) + (fib :n - 2) end", options);
        let was_halted = simulation.run(endless).is_err_and(|error| error.is_halt());
        halt.lower();
        was_halted && simulation.run("fib 10").unwrap() == Some(89.0.into())
    })
}

fn endless_recursion_is_an_error_and_no_trap() -> bool {
    [
        "to f :n output 1 + f :n end ignore f 1",
        "to f :n if true [repeat 1 [output 1 + 2 * f :n]] end crt 3 ask-turtles [fd f who]",
        "turns together to f :n if true [repeat 1 [output 1 + 2 * f :n]] end crt 3 ask-turtles [fd f who]",
        "to f :n fd 1 if true [repeat 1 [output 1 + 2 * f :n]] end crt 3 ask-turtles [fd f who]",
        "to f output sum-of-turtles [f] end crt 1 ignore f",
        "to grow hatch [grow] end crt 1 grow",
    ]
    .iter()
    .all(|text| load(text, Options::default()).start().is_err_and(|error| error.summary().contains("deep")))
}

fn main() -> ExitCode {
    let checks = [
        released_programs_keep_their_bits,
        a_deadline_ends_any_loop,
        endless_recursion_is_an_error_and_no_trap,
    ];
    checks
        .iter()
        .position(|check| !check())
        .map_or(ExitCode::SUCCESS, |failed| ExitCode::from(failed as u8 + 1))
}
