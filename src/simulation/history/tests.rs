use super::*;
use crate::{Halt, Host, Options, Source};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A clock on which every event takes long enough for a snapshot, and a halt at the word "halt".
#[derive(Default)]
struct Hurried(AtomicU32, Halt);

impl Host for Hurried {
    fn seconds(&self) -> f64 {
        self.0.fetch_add(1, Relaxed).into()
    }

    fn print(&self, text: &str) {
        if text == "halt\n" {
            self.1.raise();
        }
    }
}

fn started(program: &str, budget: usize) -> Simulation {
    let host = Arc::new(Hurried::default());
    let options = Options { halt: host.1.clone(), host, ..Options::default() };
    let mut simulation = Simulation::load(&[Source::new("m.logo", program)], options).unwrap();
    simulation.past = Past(Some(Box::new(History::new(&simulation, budget))));
    simulation.start().unwrap();
    simulation
}

fn shown(simulation: &Simulation, code: &str) -> String {
    simulation.evaluate(code).unwrap().to_string()
}

#[test]
fn history_keeps_to_its_budget_and_still_reaches_every_step() {
    const BUDGET: usize = 1_000_000;
    let program =
        "globals [l] world 5 5 crt 200 to go setl make-list 2000 ticks ask-turtles [rt random 9 fd 1] end";
    let state = "list (first l) sum-of-turtles [xcor]";
    let mut simulation = started(program, BUDGET);
    let mut states = Vec::new();
    for _ in 0..100 {
        simulation.step().unwrap();
        states.push(shown(&simulation, state));
        let lists = simulation.world.budget.used();
        assert!(simulation.history().unwrap().snapshots.bytes() + lists <= BUDGET);
    }
    assert!(simulation.history().unwrap().snapshots.bytes() + simulation.world.budget.used() > BUDGET / 2);
    for step in [1, 99, 37, 38, 100, 2, 64] {
        simulation.go_to(step).unwrap();
        assert_eq!(shown(&simulation, state), states[step as usize - 1]);
    }
}

#[test]
fn a_step_of_several_rounds_is_one_moment_and_the_pass_that_stops_is_none() {
    let mut simulation =
        started("globals [n] to go if n = 6 [stop] repeat 2 [wait 0.05 setn n + 1] end", 1 << 20);
    while simulation.step().unwrap() {}
    assert_eq!(simulation.timeline(), Timeline { first: 0, present: 3, last: 3, ticks: [0, 3] });
    simulation.go_to(2).unwrap();
    assert_eq!(shown(&simulation, "list ticks n"), "[2 4]");
}

#[test]
fn what_a_halt_or_a_busy_look_at_the_clock_left_is_found_again() {
    let mut simulation = started("globals [n t] to go setn n + 1 end", 1 << 20);
    simulation.step().unwrap();
    assert!(simulation.run("setn 10 print \"halt\" setn 1000").unwrap_err().is_halt());
    simulation.options.halt.lower();
    simulation.run("repeat 20000 [sett t + timer]").unwrap();
    simulation.step().unwrap();
    let sum = shown(&simulation, "t");
    simulation.go_to(0).unwrap();
    while simulation.has_future() {
        simulation.replay().unwrap();
    }
    assert_eq!((shown(&simulation, "n"), shown(&simulation, "t")), ("11".into(), sum));
}

#[test]
fn a_world_too_large_for_a_snapshot_is_replayed_from_its_start_until_a_halt() {
    let mut simulation = started("world 5 5 crt 5000 to go ask-turtles [fd 1] end", 100_000);
    (0..2).for_each(|_| _ = simulation.step().unwrap());
    simulation.go_to(1).unwrap();
    assert_eq!(shown(&simulation, "ycor-of 0"), "1");
    simulation.run("print \"halt\" fd 1").unwrap_err();
    simulation.options.halt.lower();
    simulation.step().unwrap();
    let timeline = simulation.timeline();
    assert_eq!(timeline.first, timeline.last);
}
