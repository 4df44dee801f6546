//! Sweeps over the order of turns.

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
    assert!(lab.read("c.csv.sweep/design.json").contains("\"format\": 2"));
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
