//! What the CSV and the summary hold.

use std::collections::HashSet;

use super::{COUNTER, Lab};

#[test]
fn boid_gives_the_same_six_rows_on_any_threads_and_without_the_index() {
    let lab = Lab::new(include_str!("../../programs/boid.logo"));
    let sweep = "sweep m.logo --vary numbirds=20,40 --repeats 3 --steps 50 --seed 1";
    lab.ok(&format!("{sweep} --threads 1 --out a.csv"));
    assert_eq!(
        lab.columns("a.csv", &["run", "numbirds", "step", "error"]),
        ["1,20,50,", "2,20,50,", "3,20,50,", "4,40,50,", "5,40,50,", "6,40,50,"]
    );
    for options in ["--threads 2", "--threads 7", "--no-index", "--no-simd", "--plain"] {
        lab.ok(&format!("{sweep} {options} --out b.csv --restart"));
        assert_eq!(lab.read("a.csv"), lab.read("b.csv"), "{options}");
    }
}

#[test]
fn names_are_crossed_with_the_last_changing_fastest() {
    let lab = Lab::new(COUNTER);
    lab.ok("sweep m.logo --vary RATE=0.5:1.5:0.5 --vary down?=false,true --set start=100 --steps 4 --measure 'twice=2 * total' --out a.csv");
    assert!(lab.read("a.csv").starts_with("run,seed,rate,down?,step,total,luck,twice,error\n"));
    assert_eq!(
        lab.columns("a.csv", &["rate", "down?", "total", "twice"]),
        [
            "0.5,false,102,204",
            "0.5,true,98,196",
            "1,false,104,208",
            "1,true,96,192",
            "1.5,false,106,212",
            "1.5,true,94,188"
        ]
    );
}

#[test]
fn every_row_is_repeated_by_its_seed() {
    let lab = Lab::new(COUNTER);
    lab.ok("sweep m.logo --vary rate=2,3 --repeats 2 --steps 5 --every 3 --out a.csv");
    for row in lab.columns("a.csv", &["seed", "rate", "step", "total", "luck"]) {
        let [seed, rate, step, total, luck] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let again = lab.ok(&format!("run m.logo --seed {seed} --set rate={rate} --steps {step}"));
        assert_eq!(again.out, format!("total: {total}\nluck: {luck}\n"));
    }
}

#[test]
fn seeds_differ_within_a_sweep_and_between_sweeps() {
    let lab = Lab::new("world 1 1");
    let mut seeds = HashSet::new();
    for seed in 0..3 {
        lab.ok(&format!("sweep m.logo --repeats 2000 --steps 0 --seed {seed} --out a.csv --restart"));
        seeds.extend(lab.columns("a.csv", &["seed"]).iter().map(|seed| seed.parse::<i32>().unwrap()));
    }
    assert_eq!(seeds.len(), 6000);
}

#[test]
fn rows_include_the_first_step_and_the_last_once() {
    let lab = Lab::new(COUNTER);
    for (options, steps) in [
        ("--steps 7 --every 3", &["0", "3", "6", "7"][..]),
        ("--steps 6 --every 3", &["0", "3", "6"]),
        ("--steps 0 --every 3", &["0"]),
        ("--until 'total >= 5' --every 4", &["0", "4", "5"]),
        ("--until 'total >= 5' --steps 3", &["3"]),
        ("--until 'total = 0'", &["0"]),
    ] {
        lab.ok(&format!("sweep m.logo {options} --out a.csv --restart"));
        assert_eq!(lab.columns("a.csv", &["step"]), steps, "{options}");
        assert_eq!(lab.columns("a.csv", &["total"]), steps, "{options}");
    }
}

#[test]
fn the_last_row_shows_what_the_stopping_pass_did() {
    let lab = Lab::new("globals [n] monitor \"n\" [n] to go if n = 2 [setn 99 stop] setn n + 1 end");
    lab.ok("sweep m.logo --steps 50 --every 1 --out a.csv");
    assert_eq!(lab.columns("a.csv", &["step", "n"]), ["0,0", "1,1", "2,99"]);
    lab.ok("run m.logo --steps 50 --csv b.csv");
    assert_eq!(lab.read("b.csv"), "step,n\n0,0\n1,1\n2,99\n");
}

#[test]
fn the_command_that_is_shown_repeats_a_failure() {
    let lab = Lab::new("globals [n] to go if n = 2 [setn 99 stop] setn n + 1 end");
    for (model, measure) in [("m.logo", "1 / (n - 99)"), ("boid", "1 / 0")] {
        let sweep = format!("sweep {model} --steps 5 --measure 'z={measure}' --out a.csv --restart");
        let ran = lab.fails(&sweep, 1, "1 of 1 run failed");
        lab.fails(ran.err.split_once("To repeat it:\n  starling ").unwrap().1, 1, "divides by zero");
    }
}

#[test]
fn a_program_that_cannot_step_is_pointed_out() {
    let ran = Lab::new("monitor \"n\" [1]").ok("sweep m.logo --steps 5 --out a.csv");
    assert!(ran.err.contains("No steps are made"), "{}", ran.err);
}

#[test]
fn a_failed_run_is_a_row_and_the_rest_go_on() {
    let lab =
        Lab::new("slider d 1 [0 9 1] globals [n] monitor \"n\" [n]\nto go setn n + 1 ignore 1 / (n - d) end");
    let sweep = "sweep ./m.logo --vary d=0,2,9 --steps 3 --seed 1 --out a.csv";
    let ran = lab.fails(sweep, 1, "1 of 3 runs failed");
    assert_eq!(lab.columns("a.csv", &["d", "step", "n"]), ["0,3,3", "2,2,", "9,3,3"]);
    let errors = lab.columns("a.csv", &["error"]);
    assert!(errors[0].is_empty() && errors[1].starts_with("m.logo:2:") && errors[2].is_empty(), "{errors:?}");

    let (_, again) = ran.err.split_once("To repeat it:\n  starling ").unwrap();
    lab.fails(again, 1, "m.logo:2:");
    lab.fails(sweep, 1, "1 of 3 runs failed");
}

#[test]
fn a_failed_measure_costs_only_its_cell() {
    let lab = Lab::new(COUNTER);
    lab.fails(
        "sweep m.logo --steps 2 --every 1 --measure 'inverse=1 / total' --out a.csv",
        1,
        "--steps 0 -e '1 / total'\n",
    );
    assert_eq!(lab.columns("a.csv", &["total", "inverse"]), ["0,", "1,1", "2,0.5"]);
    lab.fails("sweep m.logo --until total --out b.csv", 1, "must be true or false, not the number 0");
}

#[test]
fn a_programs_text_stays_text() {
    let lab = Lab::new(
        r#"monitor "=label" ["=1+1"] monitor "step" [-3] monitor "a,b" [[1 two]] to go print "noise" end"#,
    );
    let ran = lab.ok("sweep m.logo --steps 1 --out a.csv");
    assert_eq!(
        lab.columns("a.csv", &["'=label", "step", "step (monitor)", "a,b"]),
        ["'=1+1,1,-3,[1 \"two\"]"]
    );
    assert!(!ran.out.contains("noise"));
}

#[test]
fn the_summary_is_of_each_runs_last_row() {
    let lab = Lab::new(COUNTER);
    let ran = lab.ok("sweep m.logo --vary rate=1,20 --repeats 5 --steps 4 --every 1 --seed 3 --out a.csv");
    let total = "\ntotal\n  rate  runs  mean  95 % interval\n     1     5     4         4 to 4\n    20     5    80       80 to 80\n";
    assert!(ran.out.starts_with(total), "{}", ran.out);

    let rows = lab.columns("a.csv", &["rate", "step", "luck"]);
    let luck: Vec<f64> = rows.iter().filter_map(|row| row.strip_prefix("20,4,")?.parse().ok()).collect();
    let mean = luck.iter().sum::<f64>() / 5.0;
    let half =
        2.776445 * (luck.iter().map(|one| (one - mean) * (one - mean)).sum::<f64>() / 4.0 / 5.0).sqrt();
    let last_line = ran.out.lines().last().unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(last_line, format!("20 5 {mean:.0} {:.0} to {:.0}", mean - half, mean + half));
}

#[test]
fn a_run_may_not_fill_the_memory_with_rows() {
    // Each row holds four cells of 256 KiB, so the limit of 64 MiB is met in the 64th.
    let monitors = ["a", "b", "c", "d"].map(|label| format!("monitor \"{label}\" [text]")).join(" ");
    let lab = Lab::new(&format!(
        "globals [text] {monitors} to setup settext \"x\" repeat 18 [settext word text text] end to go end"
    ));
    lab.ok("sweep m.logo --steps 62 --every 1 --out a.csv");
    lab.fails("sweep m.logo --steps 63 --every 1 --out a.csv --restart", 1, "exceed 64 MiB");
}

#[test]
fn text_that_looks_like_a_number_or_a_truth_is_not_averaged() {
    let lab = Lab::new(
        r#"monitor "tricky" ["a,\"\n,7"] monitor "five" ["5"] monitor "yes" ["true"] monitor "real" [5] to go end"#,
    );
    let ran = lab.ok("sweep m.logo --steps 2 --every 1 --repeats 2 --out a.csv");
    assert_eq!(ran.out, "\nreal\n  runs  mean  95 % interval\n     2     5         5 to 5\n");
    assert_eq!(lab.columns("a.csv", &["tricky", "five", "yes", "real"]), ["a,\"\n,7,5,true,5"; 6]);
}

#[test]
fn a_summary_of_very_many_settings_is_cut_short() {
    let lab = Lab::new(COUNTER);
    // Each of the two tables has an empty line, a title and a head.
    let ran = lab.ok("sweep m.logo --vary rate=1:500:1 --steps 1 --out a.csv");
    assert_eq!(ran.out.lines().count(), 2 * (3 + 500));
    let ran = lab.ok("sweep m.logo --vary rate=1:501:1 --steps 1 --out b.csv");
    assert_eq!(ran.out.lines().count(), 2 * (3 + 20));
    assert!(ran.err.contains("first 20 of 501 settings"), "{}", ran.err);
    assert_eq!(lab.columns("b.csv", &["run"]).len(), 501);
}

#[test]
fn a_measure_that_may_be_a_comparison_is_pointed_out() {
    let lab = Lab::new(COUNTER);
    let ran = lab.ok("sweep m.logo --steps 3 --measure 'ticks = start' --measure 'x=total = 3' --out a.csv");
    assert_eq!(ran.err.matches("to compare the two").count(), 1, "{}", ran.err);
    assert_eq!(lab.columns("a.csv", &["ticks", "x"]), ["0,true"]);
}

#[test]
fn warnings_reach_a_log_once() {
    let lab = Lab::new("globals [n] to go ask-turtles [let [:old n]  setn :old + 1] end");
    let ran = lab.ok("sweep m.logo --steps 1 --repeats 3 --vary turns=one-by-one,by-who --out a.csv");
    assert_eq!(ran.err.matches("warning: ").count(), 1, "{}", ran.err);
}

#[test]
fn a_broken_rule_fails_its_own_run_and_a_measure_leaves_no_trace() {
    let rule = r#"always "small" [total < 5]  to doubled settotal 2 * total  output total end"#;
    let lab = Lab::new(&format!("{COUNTER} {rule}"));
    let ran = lab
        .run("sweep m.logo --vary rate=2,1 --measure twice=doubled --steps 4 --every 2 --seed 1 --out a.csv");
    let csv = lab.read("a.csv");
    let rows: Vec<Vec<&str>> = csv.lines().map(|row| row.split(',').collect()).collect();
    assert!(rows[3][3] == "3" && rows[3][7].contains("small\"\" does not hold after step 3"), "{csv}");
    assert_eq!([rows[6][3], rows[6][4], rows[6][6], rows[6][7]], ["4", "4", "8", ""]);
    assert!(
        ran.status == Some(1) && ran.err.contains(&format!("--seed {} --set rate=2", rows[3][1])),
        "{}",
        ran.err
    );
}
