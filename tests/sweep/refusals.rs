//! Mistakes that are refused before the first run, and faults of the outputs.

use super::{COUNTER, Lab};

#[test]
fn a_wrong_design_leaves_nothing_behind() {
    let lab = Lab::new(COUNTER);
    for (options, status, cause) in [
        ("--steps 1 --vary rate=1:2:0", 2, "step is zero"),
        ("--steps 1 --vary rat=1,2", 2, "`rate`"),
        ("--steps 1 --vary total=1,2", 2, "`total`"),
        ("--steps 1 --vary rate=true,false", 2, "number"),
        ("--steps 1 --vary down?=0,1", 2, "true"),
        ("--steps 1 --vary rate=1,2 --vary Rate=3,4", 2, "two columns would be named `rate`"),
        ("--steps 1 --vary rate=1,2 --set rate=3", 2, "both --set and --vary"),
        ("--steps 1 --vary rate=0:1e9:1", 2, "more than 1,000,000,000 runs"),
        ("--steps 1 --vary rate=0:1e14:1 --vary start=0:1e14:1", 2, "more than 1,000,000,000 runs"),
        ("--steps 1 --repeats 0", 2, "--repeats"),
        ("--steps 1 --every 0", 2, "--every"),
        ("--vary rate=1,2", 2, "needs an end"),
        ("--until 'totl > 3'", 1, "totl"),
        ("--steps 1 --measure total", 2, "LABEL=CODE"),
        ("--steps 1 --measure 'count-turtles >= 1'", 2, "comparison with no label"),
        ("--steps 1 --measure 'total<=rate'", 2, "comparison with no label"),
        ("--steps 1 --measure 'total != rate'", 2, "comparison with no label"),
        ("--steps 1 --measure 'total not= rate'", 2, "comparison with no label"),
        ("--steps 1 --measure 'count-turtles = 0'", 2, "`test=count-turtles = 0`"),
        ("--steps 1 --vary turns=by-who,random", 2, "`by-who`, not `random`"),
        ("--steps 1 --vary turns=by-who --turns shuffled", 2, "not both"),
        ("--steps 1 --slurm --tasks 5%0", 2, "50%10"),
        ("--steps 1 --slurm -- --arr=1-5", 2, "--tasks"),
        ("--steps 1 --measure 'x=1 +'", 1, "measure x:1:"),
        ("--steps 1 --measure 'x=settotal 3'", 1, "measure x:1:"),
        ("--steps 1 --measure seed=1", 2, "two columns would be named `seed`"),
        ("--steps 1 --shard 0/2 --seed 1", 2, "I from 1 to N"),
        ("--steps 1 --shard 1/2", 2, "--shard needs --seed"),
        ("--steps 1 --slurm -- --array=1-5", 2, "--tasks"),
        ("--steps 1 -- --time=5", 2, "--slurm"),
        ("--steps 1 --plot a.svg", 2, "one or two varied names"),
        ("--steps 1 --vary rate=1,2 --plot a.png", 2, ".svg"),
        ("--steps 1 --vary rate=1,2 --plot a.svg --plot-only totl", 2, "total, luck"),
        ("--steps 1 --vary rate=0:10000:1 --plot a.svg", 2, "at most 10000 settings"),
        ("--steps 1 --vary rate=1,2 --vary start=0:12:1 --plot a.svg --lines", 2, "at most 12 lines"),
        ("--steps 1 --vary rate=1,2 --plot nowhere/a.svg", 1, "nowhere"),
    ] {
        lab.fails(&format!("sweep m.logo --out a.csv {options}"), status, cause);
        assert_eq!(std::fs::read_dir(lab.path("")).unwrap().count(), 1, "{options}");
    }
}

#[test]
fn the_largest_sweep_is_taken() {
    let lab = Lab::new(COUNTER);
    let ran = lab
        .ok("sweep m.logo --vary rate=1:1e9:1 --steps 1 --seed 1 --shard 1000000000/1000000000 --out a.csv");
    assert!(ran.err.contains("is done: 1 run"), "{}", ran.err);
}

#[test]
fn outputs_are_checked_before_an_endless_run() {
    let lab = Lab::new(COUNTER);
    lab.fails("sweep m.logo --until false --out nowhere/a.csv", 1, "nowhere");
    lab.fails("sweep m.logo --until false --out .", 1, "folder");
    lab.fails("sweep m.logo --until false --out ./m.logo", 1, "program");
    lab.ok("sweep m.logo --steps 1 --out a.csv");
    lab.fails("merge a.csv.sweep --out m.logo", 1, "program");
    assert_eq!(lab.read("m.logo"), COUNTER);
}

#[test]
fn a_missing_slurm_is_named() {
    let lab = Lab::new(COUNTER);
    let output = lab.command("sweep m.logo --steps 1 --out a.csv --slurm").env("PATH", "").output().unwrap();
    let ran = super::Ran::from(output);
    assert!(ran.status == Some(1) && ran.err.contains("is not on this machine"), "{}", ran.err);
    // With no run done, there is nothing to protect from another design.
    lab.ok("sweep m.logo --steps 2 --out a.csv");
}

#[test]
fn closed_pipes_cost_nothing() {
    let lab = Lab::new(COUNTER);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = lab.command("sweep m.logo --vary rate=1,2 --steps 1 --seed 1 --out a.csv --plot a.svg");
    assert!(command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success());
    assert_eq!(lab.columns("a.csv", &["total"]), ["1", "2"]);
    assert!(lab.path("a.svg").exists());
}
