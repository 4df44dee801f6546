//! Sweeps over the order of turns.

use std::collections::BTreeSet;

use super::{COUNTER, Lab};

const ALL: &str = "--vary turns=by-who,shuffled,one-by-one";

#[test]
fn the_order_is_a_column_a_row_of_the_summary_and_a_part_of_the_plot() {
    let lab = Lab::new(COUNTER);
    let ran = lab.ok(&format!("sweep m.logo {ALL} --steps 2 --out a.csv --plot a.svg"));
    assert_eq!(lab.columns("a.csv", &["turns", "total"]), ["by-who,2", "shuffled,2", "one-by-one,2"]);
    lab.ok(&format!("sweep m.logo {ALL} --vary rate=1,2 --steps 2 --out b.csv --plot b.svg"));
    for order in ["by-who", "shuffled", "one-by-one"] {
        assert!(ran.out.contains(order) && lab.read("a.svg").contains(order), "{order}");
        assert!(lab.read("b.svg").contains(&format!("turns = {order}")), "{order}");
    }
    lab.ok("sweep m.logo --turns shuffled --vary rate=1,2 --steps 2 --out c.csv --plot c.svg");
    assert!(lab.read("c.svg").contains("turns = shuffled"));
}

#[test]
fn the_command_that_repeats_a_run_names_its_order() {
    let lab = Lab::new("to go ignore 1 / 0 end");
    for option in ["--turns shuffled", "--vary turns=shuffled,by-who"] {
        let ran = lab.fails(
            &format!("sweep m.logo {option} --steps 1 --out a.csv --restart"),
            1,
            "--turns shuffled",
        );
        lab.fails(ran.err.split_once("To repeat it:\n  starling ").unwrap().1, 1, "divides by zero");
    }
}

#[test]
fn a_programs_own_control_keeps_the_name() {
    let lab = Lab::new("slider turns 1 [0 9 1] monitor \"twice\" [2 * turns]");
    lab.ok("sweep m.logo --vary turns=1,2 --turns shuffled --steps 0 --out a.csv");
    assert_eq!(lab.columns("a.csv", &["turns", "twice"]), ["1,2", "2,4"]);
    lab.ok("sweep m.logo --set turns=3 --turns shuffled --steps 0 --out b.csv");
    assert_eq!(lab.columns("b.csv", &["twice"]), ["6"]);
    lab.fails(&format!("sweep m.logo {ALL} --steps 0 --out c.csv"), 2, "this program's own `turns`");
}

#[test]
fn each_run_has_its_order_in_a_whole_sweep_in_shards_and_in_a_task() {
    // Of three on one patch, all get the meal if they act together, and one does otherwise.
    // In who order the last to write is always turtle 2.
    let lab = Lab::new(
        r#"turns shuffled  patches-own [sugar]  turtles-own [got]  globals [last-who]
        monitor "meals" [sum-of-turtles [got]]  monitor "last" [last-who]
        to setup crt 3 setsugar-at 0 0 1 end
        to go ask-turtles [setgot sugar  setsugar 0  setlast-who who] end"#,
    );
    let sweep = format!("sweep m.logo {ALL} --repeats 30 --steps 1 --seed 1");
    lab.ok(&format!("{sweep} --out a.csv"));
    let rows: BTreeSet<String> = lab.columns("a.csv", &["turns", "meals", "last"]).into_iter().collect();
    let random = ["one-by-one,1", "shuffled,3"]
        .into_iter()
        .flat_map(|row| (0..3).map(move |who| format!("{row},{who}")));
    assert_eq!(rows, random.chain(["by-who,3,2".into()]).collect());

    lab.ok(&format!("{sweep} --shard 1/2 --out b.csv"));
    lab.ok("sweep-task b.csv.sweep --shard 2/2 --threads 1 --plain");
    lab.ok("merge --out b.csv");
    assert_eq!(lab.read("b.csv"), lab.read("a.csv"));

    lab.ok("sweep m.logo --turns one-by-one --steps 1 --out c.csv");
    assert_eq!(lab.columns("c.csv", &["meals"]), ["1"]);
}
