//! `--design` and `--same-seeds`.

use super::{COUNTER, Lab};

const SWEEP: &str = "sweep m.logo --design d.csv --steps 2 --seed 1 --out a.csv";

#[test]
fn each_row_is_a_setting_and_its_columns_are_copied() {
    let lab = Lab::new(COUNTER);
    lab.write(
        "d.csv",
        "Plan\n\nScenario;Rate;DOWN?;turns\n=low;0,5;FALSE;by-who\nhigh, falling;3;TRUE;shuffled\n",
    );
    let ran = lab.ok(&format!("{SWEEP} --vary start=0,10"));
    assert!(ran.err.contains("`Scenario` sets nothing"), "{}", ran.err);
    assert!(
        lab.read("a.csv").starts_with("run,seed,Scenario,Rate,DOWN?,turns,start,step,total,luck,error\n")
    );
    assert_eq!(
        lab.columns("a.csv", &["Scenario", "Rate", "turns", "start", "total"]),
        [
            "'=low,0.5,by-who,0,1",
            "'=low,0.5,by-who,10,11",
            "high, falling,3,shuffled,0,-6",
            "high, falling,3,shuffled,10,4"
        ]
    );

    lab.ok("merge a.csv.sweep --out b.csv");
    assert_eq!(lab.read("b.csv"), lab.read("a.csv"));
    assert!(lab.ok(&format!("{SWEEP} --vary start=0,10")).err.contains("4 of 4 runs are already done"));
    lab.write("d.csv", "rate\n1\n");
    lab.fails(&format!("{SWEEP} --vary start=0,10"), 1, "differs from this one in --design");
}

#[test]
fn every_cell_is_checked_before_any_run() {
    let lab = Lab::new(COUNTER);
    for (table, options, status, cause) in [
        ("rate\n1\n\nfast\n", "", 1, "d.csv, row 4: the slider `rate` needs a finite number"),
        ("rate,down?\n1,\n", "", 1, "d.csv, row 2: the switch `down?` is true or false"),
        ("turns\nrandom\n", "", 1, "d.csv, row 2: "),
        ("speed\n1\n", "", 1, "no column has the name of a slider"),
        ("0.5,2\n1,3\n", "", 1, "d.csv, row 1: the first row must name the columns"),
        ("rate\n", "", 1, "no settings follow"),
        ("rate,Rate\n1,2\n", "", 2, "`rate` has a column in --design, and is set a second time"),
        ("rate\n1\n", "--set rate=2", 2, "is set a second time"),
        ("rate,seed\n1,2\n", "", 2, "two columns would be named `seed`"),
        ("rate\n1\n2\n", "--plot a.svg --plot-against start", 2, "what varies is rate"),
        ("rate\n1\n", "--turtles d.csv", 1, "d.csv is data that this reads"),
    ] {
        lab.write("d.csv", table);
        lab.fails(&format!("{SWEEP} {options}"), status, cause);
        assert!(!lab.path("a.csv.sweep").exists());
    }
    lab.write("d.csv", "rate,strat\n1,2\n");
    assert!(lab.ok(SWEEP).err.contains("Did you mean `start`?"));
}

#[test]
fn with_the_same_seeds_settings_differ_only_by_what_they_set() {
    let lab = Lab::new(COUNTER);
    let sweep = "sweep m.logo --vary rate=1,2 --repeats 3 --steps 2 --seed 1 --out a.csv";
    lab.ok(&format!("{sweep} --same-seeds"));
    let mut luck = lab.columns("a.csv", &["seed", "luck"]);
    assert_eq!(luck[..3], luck[3..]);
    luck.sort();
    luck.dedup();
    assert_eq!(luck.len(), 3);
    lab.fails(sweep, 1, "differs from this one in --same-seeds");
}
