//! Running a program to a transcript, under a watchdog.

use super::Printed;
use starling::{Error, Halt, Options, Simulation, Source};
use std::sync::{Arc, mpsc};
use std::time::Duration;

const STATE: &str = "(list g ticks values-of-turtles [(list who xcor ycor heading a b color breed)] values-of-patches [(list p q pc)])";

/// Does some work with a flag that is raised when the time is up.
pub fn within<T>(time: Duration, work: impl FnOnce(Halt) -> T) -> T {
    let (halt, (done, waiting)) = (Halt::default(), mpsc::channel::<()>());
    let flag = halt.clone();
    let watchdog = std::thread::spawn(move || {
        let _ = waiting.recv_timeout(time);
        flag.raise();
    });
    let result = work(halt);
    drop(done);
    let _ = watchdog.join();
    result
}

/// What a generated program prints and its state at the end, or none if it was halted.
fn transcript(program: &str, halt: &Halt, is_plain: bool) -> Option<String> {
    let (printed, mut options) = (Arc::new(Printed::default()), Options::default());
    (options.host, options.halt, options.index, options.parallel) =
        (printed.clone(), halt.clone(), !is_plain, !is_plain);
    let mut simulation = Simulation::load(&[Source::new("generated", program)], options)
        .unwrap_or_else(|error| panic!("{program}\n{error}"));
    let mut run = || -> Result<(), Error> {
        simulation.start()?;
        for _ in 0..5 {
            if !is_plain {
                let _ = simulation.monitors();
                simulation = simulation.clone();
            }
            simulation.step()?;
        }
        Ok(())
    };
    let has_failed = run().is_err();
    let state = simulation.evaluate(STATE).ok()?;
    (!halt.is_raised()).then(|| format!("{}\n{state}\nfailed: {has_failed}", printed.0.lock().unwrap()))
}

/// Holds a run with the index, threads, monitors and cloning equal to one with none. Tells whether both
/// came to their end in time.
pub fn check_agreement(program: &str, time: Duration) -> bool {
    let both =
        within(time, |halt| Some((transcript(program, &halt, false)?, transcript(program, &halt, true)?)));
    both.inspect(|(fast, plain)| assert_eq!(fast, plain, "{program}")).is_some()
}
