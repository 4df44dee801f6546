//! Sweeps over the choices of a chooser.

use super::Lab;

const CHOOSING: &str = r#"chooser way "copy" ["copy" "shuffled" 3 "=1+<b>" "7"] slider rate 1 [0 9 1]
    monitor "letters" [rate * length to-string way] monitor "text" [word? way]"#;

#[test]
fn choices_are_varied_and_stay_text() {
    let lab = Lab::new(CHOOSING);
    lab.ok("sweep m.logo --vary way=shuffled,3,=1+<b>,7 --steps 0 --out a.csv --plot a.svg");
    let rows = ["shuffled,8,true", "3,1,false", "'=1+<b>,6,true", "7,1,true"];
    assert_eq!(lab.columns("a.csv", &["way", "letters", "text"]), rows);
    assert!(lab.read("a.svg").contains("=1+&lt;b&gt;"));
    lab.ok("sweep m.logo --vary way=copy,shuffled --vary rate=1,2 --steps 0 --out b.csv --plot b.svg");
    assert!(lab.read("b.svg").contains("way = shuffled"));
}

#[test]
fn a_set_choice_is_not_taken_for_an_order_of_turns_when_the_sweep_is_opened_again() {
    let lab = Lab::new(CHOOSING);
    for _ in 0..2 {
        lab.ok("sweep m.logo --set way=shuffled --seed 1 --steps 0 --out a.csv");
        assert_eq!(lab.columns("a.csv", &["letters"]), ["8"]);
    }
}

#[test]
fn every_value_is_checked_before_any_run() {
    let lab = Lab::new(CHOOSING);
    for (option, cause) in [
        ("--vary way=copy,cheat", "its choices are: copy, shuffled, 3"),
        ("--vary way=3:4:1", "the number 4 is no choice of `way`"),
        ("--set way=cheat", "the string \"cheat\" is no choice of `way`"),
        ("--vary rate=1,two", "`rate` needs a finite number, not the string \"two\""),
        ("--vary rate=1,true", "`rate` needs a finite number, not true"),
        ("--vary rate=1e999", "`rate` needs a finite number"),
        ("--set rate=0,5", "with a point"),
    ] {
        lab.fails(&format!("sweep m.logo {option} --steps 0 --out a.csv"), 2, cause);
    }
}

#[test]
fn choices_that_are_one_number_stay_two_choices() {
    let lab = Lab::new(
        r#"chooser release "2.9" ["2.9" "2.10" "2.1"] slider rate 1 [0 9 1] monitor "ran" [release]"#,
    );
    lab.write("plan.csv", "release\n2.10\n2.1\n");
    for (options, out) in [("--vary release=2.10,2.1", "a.csv"), ("--design plan.csv", "b.csv")] {
        lab.ok(&format!("sweep m.logo {options} --seed 1 --steps 0 --out {out} --shard 1/2"));
        lab.ok(&format!("sweep-task {out}.sweep --shard 2/2 --threads 1"));
        lab.ok(&format!("sweep m.logo {options} --seed 1 --steps 0 --out {out}"));
        assert_eq!(lab.columns(out, &["release", "ran"]), ["2.10,2.10", "2.1,2.1"]);
    }
    lab.ok("sweep m.logo --set release=2.10 --vary rate=0.50,1e0,-0 --steps 0 --out c.csv");
    assert_eq!(lab.columns("c.csv", &["rate", "ran"]), ["0.5,2.10", "1,2.10", "0,2.10"]);
    lab.fails("sweep m.logo --vary rate=1,1.0 --steps 0 --out d.csv", 2, "1 is there twice");
}
