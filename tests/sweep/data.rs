//! A sweep's folder carries the program's data.

use std::fs;

use super::Lab;

const PAYING: &str = r#"data people "people.csv" turtles-own [pay] slider rate 1 [0 9 1]
    monitor "paid" [rate * sum-of-turtles [pay]] to setup create-from people [] end"#;

const SWEEP: &str = "sweep m.logo --vary rate=1,2 --steps 0 --seed 1 --out a.csv";

#[test]
fn a_task_reads_the_data_as_they_were_when_the_sweep_began() {
    let lab = Lab::new(PAYING);
    lab.write("people.csv", "pay\n3\n4\n");
    lab.ok(&format!("{SWEEP} --shard 1/2"));
    lab.write("people.csv", "pay\n100\n");
    lab.ok("sweep-task a.csv.sweep --shard 2/2 --threads 1");
    lab.ok("merge --out a.csv");
    assert_eq!(lab.columns("a.csv", &["paid"]), ["7", "14"]);
    assert!(lab.read("a.csv.sweep/design.json").contains("\"format\": 4"));

    lab.fails(SWEEP, 1, "differs from this one in the data\n");
    lab.ok(&format!("{SWEEP} --restart"));
    assert_eq!(lab.columns("a.csv", &["paid"]), ["100", "200"]);
    let files = fs::read_dir(lab.path("a.csv.sweep")).unwrap().map(|entry| entry.unwrap().path());
    let copies: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|ending| ending == "copy")).collect();
    assert_eq!(copies.len(), 1);
    fs::write(&copies[0], "pay\n101\n").unwrap();
    lab.fails("merge --out a.csv", 1, "the copy of people.csv, is damaged");
}

#[test]
fn rows_do_not_depend_on_where_given_data_lay() {
    let lab = Lab::new(PAYING);
    lab.write("other.csv", "xcor\nleft\n");
    lab.fails(
        &format!("{SWEEP} --data people=./other.csv"),
        1,
        "run m.logo --data people=./other.csv --seed",
    );
    assert!(lab.columns("a.csv", &["error"])[0].contains(": other.csv, row 2: `xcor` must be a number"));
    lab.fails(&format!("{SWEEP} --data people=other.csv"), 1, "2 of 2 runs are already done");
}
