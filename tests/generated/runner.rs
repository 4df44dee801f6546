//! Holding a run with every short cut equal to the plain walk.

use super::Printed;
use starling::{Error, Halt, Options, Shortcuts, Simulation, Source, upgrade};
use std::sync::{Arc, mpsc};
use std::time::Duration;

const STATE: &str =
    "(list g ticks values-of-turtles [(list who xcor ycor zcor heading pitch a b color breed random-float 1)]
    values-of-patches [(list p q pc)] values-of-links [(list end1 end2 w color size shown? label random-float 1)])";

/// Shows where each agent's random stream has come to.
const NEXT_DRAWS: &str =
    "print random-float 1  ask-turtles [print random-float 1]  ask-patch [0 0] [print random-float 1]
    ask-links [print random-float 1]";

/// A run that takes this long, where the plain walk was brief, is taken to hang.
const HANG: Duration = Duration::from_secs(120);

/// How two runs that agree have ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Sound,
    /// With the same error, to the letter, and the same world.
    Failed,
    /// The plain walk ran out of time, so nothing was compared.
    Unfinished,
}

/// Does some work with a flag that is raised when the time is up.
fn within<T>(time: Duration, work: impl FnOnce(Halt) -> T) -> T {
    let halt = Halt::default();
    let (done, waiting) = mpsc::channel::<()>();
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

/// What a generated program prints, its error and its state at the end. The run with short cuts is also
/// cloned and looked at between steps, which must make no difference either.
fn transcript(program: &str, halt: &Halt, shortcuts: Shortcuts) -> (String, Ending) {
    let is_plain = shortcuts == Shortcuts::all(false);
    let printed = Arc::new(Printed::default());
    let mut options = Options::default();
    options.host = printed.clone();
    options.halt = halt.clone();
    options.shortcuts = shortcuts;
    // The generator knows no types. An upgraded source runs in spite of the mistakes that they show.
    let sources = [Source::new("generated", program)];
    let mut simulation = Simulation::load(&sources, options.clone())
        .or_else(|_| Simulation::load(&upgrade(&sources), options))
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
    let outcome = run();
    let monitors = simulation.monitors();
    let state = simulation.evaluate(STATE);
    let draws = simulation.run(NEXT_DRAWS);
    let ending = match outcome {
        _ if halt.is_raised() => Ending::Unfinished,
        Ok(()) => Ending::Sound,
        Err(_) => Ending::Failed,
    };
    assert!(
        ending == Ending::Unfinished || (state.is_ok() && draws.is_ok()),
        "{program}\n{state:?}\n{draws:?}"
    );
    let state = state.map(|state| state.to_string());
    let monitors = monitors.map(|all| all.iter().map(|(_, value)| value.to_string()).collect::<Vec<_>>());
    (format!("{outcome:?}\n{monitors:?}\n{state:?}\n{}", printed.0.lock().unwrap()), ending)
}

/// Panics if the run with every short cut differs from the plain walk.
pub fn check_agreement(program: &str, time: Duration) -> Ending {
    check_variants(program, time, &[("all short cuts".into(), Shortcuts::all(true))])
}

/// The same for several sets of short cuts, each with its name.
pub fn check_variants(program: &str, time: Duration, variants: &[(String, Shortcuts)]) -> Ending {
    let (plain, ending) = within(time, |halt| transcript(program, &halt, Shortcuts::all(false)));
    if ending == Ending::Unfinished {
        return ending;
    }
    for (name, shortcuts) in variants {
        let (fast, fast_ending) = within(HANG, |halt| transcript(program, &halt, *shortcuts));
        assert_ne!(
            fast_ending,
            Ending::Unfinished,
            "the plain walk ends, but not the run with {name}:\n{program}"
        );
        if let Some(at) =
            fast.bytes().zip(plain.bytes()).position(|(a, b)| a != b).or((fast != plain).then_some(0))
        {
            let near = |text: &str| {
                String::from_utf8_lossy(&text.as_bytes()[at.saturating_sub(300)..text.len().min(at + 500)])
                    .into_owned()
            };
            panic!("{program}\n--- with {name}:\n{}\n--- plain:\n{}", near(&fast), near(&plain));
        }
    }
    ending
}
