//! Crowds so large that every pass over them is shared among threads, even those over one branch's takers.

use crate::common::{Ran, run, starling};
use std::process::Stdio;
use std::time::{Duration, Instant};

const WORLD: &str = "print values-of-turtles [(list who xcor ycor heading a b)]  print values-of-patches [p]";

fn holds_to(other: &str, step: &str) {
    let setup = "world 301 301 wrap-x  turns by-who  breeds [cats]  turtles-own [a b]  patches-own [p]
        create-and-do 50000 [setxy random-xcor random-ycor  seta random 100]
        ask-turtles [if a < 2 [die]  if a > 30 [setbreed cats]]";
    let printed = |way: &str| {
        let steps = format!("repeat 2 [{step}]");
        let ran = run(&["run", "--seed=5", "-e", setup, "-e", &steps, "-e", WORLD, way]);
        assert_eq!(ran.status, Some(0), "{way}: {}", ran.err);
        ran.out
    };
    assert!(printed("--threads=3") == printed(other));
}

#[test]
fn branches_moves_and_draws_give_the_plain_run() {
    holds_to(
        "--plain",
        "ask-turtles [
           let [:pair list a xcor]
           ifelse (random 100) < 45 [rt a - 400  setb last :pair] [seth towards b a  fd 200 * random-float 1]
           if a > 20 and ycor > -99 [setxy xcor + 250 ycor - b  setp p + 1]
         ]
         ask-patches [if (random 2) = 0 [setp p + xcor / 8]]",
    );
}

/// The plain walk would look at every pair, so smaller crowds hold one thread to that.
#[test]
fn searches_give_the_run_of_one_thread() {
    holds_to(
        "--threads=1",
        "ask-cats [seta last who-min-of-cats [offset-length]  setb min-one-of-turtles-with [b = 0] [offset-length]]
         ask-turtles [
           setb (sum-of-cats-within 2 [offset-x + a]) + (count-turtles-within 1.5) + count-turtles-within 0.5
           fd (sum-of-turtles-within 1 [sqrt (offset-length * a)]) / 10
           if b > 3 [setb 0]
         ]",
    );
}

/// A run that hangs is killed, and has no status.
fn run_in_time(program: &str, threads: &str) -> Ran {
    let arguments = ["run", "--seed=1", threads, "-e", program];
    let mut child = starling().args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(300);
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(50));
    }
    child.kill().unwrap();
    child.wait_with_output().unwrap().into()
}

/// Only a piece of the dogs' query wants the cats' index, or their chains by patch, and building those has long passes.
#[test]
fn a_table_that_is_first_wanted_within_shared_work_is_built_without_a_deadlock() {
    for query in ["count-cats-within a", "sum-of-patches-around 1 [count-cats-here]"] {
        let program = format!(
            "world 400 400  turns together  breeds [cats dogs]  turtles-own [a]
             create-dogs-and-do 2000 [setxy random-xcor random-ycor  seta 1 + random-float 1]
             create-cats-and-do 30000 [setxy random-xcor random-ycor]
             repeat 100 [ask-cats [fd 1]  ask-dogs [seta 1 + ({query}) / 100]]
             print sum-of-dogs [a]"
        );
        let alone = run_in_time(&program, "--threads=1");
        assert_eq!(alone.status, Some(0), "{}", alone.err);
        assert_eq!(run_in_time(&program, "--threads=32"), alone);
    }
}

#[test]
fn an_error_ends_the_endless_loops_of_later_turtles() {
    let program = "to f :n  if :n = 0 [repeat 3000000 [set :n :n * 1]]
        let [:k 1 / :n]  while [:n > 1500] []  output :k  end
        turns together  turtles-own [v]  crt 2000  ask-turtles [setv sum-of-turtles-among (list who) [f myself]]";
    let ran = run_in_time(program, "--threads=8");
    assert_eq!(ran.status, Some(1));
    assert!(ran.err.contains("divides by zero"), "{}", ran.err);
}

#[test]
fn the_clock_goes_on_in_a_crowds_query() {
    let program = "to spin  let [:began timer]  while [timer = :began] []  output 1  end
        turns together  turtles-own [v]  crt 2000  ask-turtles [setv sum-of-turtles-among (list who) [spin + myself - who]]
        print sum-of-turtles [v]";
    assert_eq!(run_in_time(program, "--threads=8").out, "2000\n");
}
