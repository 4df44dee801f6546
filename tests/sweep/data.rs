//! A sweep's folder carries the program's data, and the saved run that it starts from.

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

#[test]
fn every_run_goes_on_from_a_saved_one_as_run_would() {
    let lab = Lab::new(super::COUNTER);
    lab.ok("run m.logo --steps 10 --seed 5 --turns shuffled --save warm.starling");
    lab.write("later.logo", "monitor \"twice\" [2 * total]");
    let sweep = "sweep warm.starling later.logo --vary rate=2,3 --steps 3 --every 4 --seed 1 --out a.csv";
    lab.ok(&format!("{sweep} --shard 1/2"));
    fs::rename(lab.path("warm.starling"), lab.path("moved.starling")).unwrap();
    lab.ok("sweep-task a.csv.sweep --shard 2/2 --threads 1");
    lab.ok("merge --out a.csv");
    assert_eq!(
        lab.columns("a.csv", &["step", "total", "twice"]),
        ["12,14,28", "13,16,32", "12,16,32", "13,19,38"]
    );
    let seed = lab.columns("a.csv", &["seed"]).remove(3);
    let again = lab.ok(&format!("run moved.starling --seed {seed} --set rate=3 --steps 3 -e luck"));
    let luck = lab.columns("a.csv", &["luck"]);
    assert!(again.out.trim() == luck[3] && luck[1] != luck[3], "{} {luck:?}", again.out);

    lab.ok("run m.logo --steps 11 --seed 5 --save warm.starling");
    lab.fails(sweep, 1, "differs from this one in the saved run\n");
    let failing = "sweep warm.starling --until 'ticks = 13' --measure 'x=1 / (ticks - 13)' --out b.csv";
    let ran = lab.fails(failing, 1, "starling run warm.starling --seed");
    assert!(ran.err.contains("--steps 2 "), "{}", ran.err);
}
