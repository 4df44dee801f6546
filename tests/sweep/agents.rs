//! Rows of agents in a sweep.

use std::fs;

use super::Lab;

const WALKERS: &str = r#"
world 2 1 walls
slider number 2 [0 9 1]
slider fail-at 99 [0 99 1]
turtles-own [age luck]
patches-own [age-here]
to setup crt number end
to go
  if ticks = fail-at [error "failed"]
  ask-turtles [setage age + 1  setluck random-float 1]
  if ticks = 4 [stop]
end
"#;

#[test]
fn rows_come_by_run_step_and_agent_and_end_with_the_stopped_model() {
    let lab = Lab::new(WALKERS);
    let rows = "--every 2 --turtles t.csv --patches p.csv --columns AGE,pc";
    lab.ok(&format!("sweep m.logo --vary number=1,0,2 --steps 9 --out a.csv {rows}"));
    let turtles = "1,0,0,0 1,2,0,2 1,4,0,5 3,0,0,0 3,0,1,0 3,2,0,2 3,2,1,2 3,4,0,5 3,4,1,5 ";
    assert_eq!(lab.read("t.csv"), format!("run,step,who,age {turtles}").replace(' ', "\n"));
    assert!(lab.read("p.csv").starts_with("run,step,xcor,ycor,pc\n1,0,-1,0,0\n1,0,0,0,0\n1,2,-1,0,0\n"));
    assert_eq!(lab.read("p.csv").lines().count(), 1 + 3 * 3 * 2);

    lab.ok("merge a.csv.sweep --out b.csv --patches q.csv");
    assert_eq!(lab.read("q.csv"), lab.read("p.csv"));
    let other = "sweep m.logo --vary number=1,0,2 --steps 9 --out a.csv --every 2 --turtles t.csv";
    lab.fails(other, 1, "differs from this one in the rows of agents");
}

#[test]
fn a_failed_run_keeps_its_rows_so_far() {
    let lab = Lab::new(WALKERS);
    let sweep = "sweep m.logo --set number=1 --vary fail-at=1,99 --steps 2 --every 1 --out a.csv";
    lab.fails(&format!("{sweep} --turtles t.csv --columns age"), 1, "1 of 2 runs failed");
    assert_eq!(lab.columns("t.csv", &["run", "step"]), ["1,0", "1,1", "2,0", "2,1", "2,2"]);
    lab.fails("merge --out a.csv --patches p.csv", 2, "made without --patches");
}

/// The first and last run have more rows than stay in memory.
#[test]
fn the_bytes_are_those_of_run_on_any_threads_in_shards_and_after_damage() {
    let lab = Lab::new(WALKERS);
    let sweep = "sweep m.logo --vary number=20000,3,20001 --steps 1 --seed 1";
    lab.ok(&format!("{sweep} --threads 1 --out a.csv --turtles a-rows.csv"));
    let expected = lab.read("a-rows.csv");
    let seed = lab.columns("a.csv", &["seed"]).remove(0);
    lab.ok(&format!("run m.logo --set number=20000 --steps 1 --seed {seed} --turtles one.csv"));
    let first: String = lab.read("one.csv").lines().skip(1).map(|line| format!("1,{line}\n")).collect();
    assert!(first.len() > 1 << 20 && expected.split_once('\n').unwrap().1.starts_with(&first));

    for shard in ["2/2", "1/2"] {
        lab.ok(&format!("{sweep} --threads 2 --out b.csv --turtles b-rows.csv --shard {shard}"));
    }
    lab.ok("merge --out b.csv --turtles b-rows.csv");
    assert!(lab.read("b-rows.csv") == expected);

    let journal = lab.journals("a.csv.sweep").remove(0);
    let mut bytes = fs::read(&journal).unwrap();
    *bytes.iter_mut().nth_back(1000).unwrap() ^= 1;
    fs::write(journal, bytes).unwrap();
    assert!(
        lab.ok(&format!("{sweep} --out a.csv --turtles a-rows.csv")).err.contains("2 of 3 runs are already")
    );
    assert!(lab.read("a-rows.csv") == expected);
}
