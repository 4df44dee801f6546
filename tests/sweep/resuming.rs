//! Going on after an interruption, and shards.

use std::fs;

use super::{COUNTER, Lab};

const SWEEP: &str = "sweep m.logo --vary rate=1:5:1 --repeats 8 --steps 4 --every 2 --seed 1";

fn whole(lab: &Lab, sweep: &str) -> String {
    lab.ok(&format!("{sweep} --out whole.csv"));
    lab.read("whole.csv")
}

#[cfg(unix)]
mod signals {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use super::super::Ran;
    use super::*;

    /// Signals a sweep once it has finished a run, and gives what it then did.
    fn interrupt(lab: &Lab, sweep: &str, signal: &str) -> Ran {
        let earlier = lab.journals("a.csv.sweep");
        let mut child = lab.command(sweep).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let is_news = |path: &std::path::PathBuf| {
            !earlier.contains(path) && fs::read_to_string(path).unwrap().contains(" ok ")
        };
        while !lab.journals("a.csv.sweep").iter().any(is_news) && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        child.wait_with_output().unwrap().into()
    }

    #[test]
    fn a_sweep_goes_on_after_ctrl_c_and_after_kill_under_its_drawn_seed() {
        let lab = Lab::new(COUNTER);
        let design = "sweep m.logo --vary rate=1:5:1 --repeats 40 --steps 12000 --every 4000";
        let sweep = format!("{design} --threads 2 --out a.csv");
        let ran = interrupt(&lab, &sweep, "INT");
        assert!(ran.status == Some(130) && ran.err.contains("the same command goes on"), "{}", ran.err);
        assert_eq!(interrupt(&lab, &sweep, "KILL").status, None);
        assert!(!lab.path("a.csv").exists());
        assert!(lab.ok(&sweep).err.contains("of 200 runs are already done"));

        let stored: serde_json::Value = serde_json::from_str(&lab.read("a.csv.sweep/design.json")).unwrap();
        assert_eq!(lab.read("a.csv"), whole(&lab, &format!("{design} --seed {}", stored["design"]["seed"])));
    }

    #[test]
    fn a_sweep_goes_on_after_a_write_fails() {
        let lab = Lab::new(COUNTER);
        let design = "sweep m.logo --repeats 300 --steps 4 --every 1 --seed 1 --threads 1";
        let expected = whole(&lab, design);
        // A limit on the size of files fails a write midway, as a full disk does. Each call gets further,
        // until only the CSV itself is too large.
        let limited = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {design} --out a.csv");
        let mut command = Command::new("sh");
        command.args(["-c", &limited, env!("CARGO_BIN_EXE_starling")]).current_dir(lab.path(""));
        let errors: Vec<Ran> = (0..8).map(|_| command.output().unwrap().into()).collect();
        assert!(errors.iter().all(|ran| ran.status == Some(1) && ran.err.contains("cannot write")));
        assert!(
            errors[0].err.contains(".runs: ") && errors[7].err.contains("cannot write a.csv: "),
            "{}",
            errors[7].err
        );
        assert!(!lab.path("a.csv").exists());
        lab.ok(&format!("{design} --out a.csv"));
        assert_eq!(lab.read("a.csv"), expected);
    }
}

#[test]
fn only_the_runs_after_a_torn_record_are_made_again() {
    let lab = Lab::new(COUNTER);
    let sweep = format!("{SWEEP} --threads 1 --out a.csv");
    lab.ok(&sweep);
    let expected = lab.read("a.csv");
    let torn = lab.journals("a.csv.sweep").remove(0);
    let bytes = fs::read(&torn).unwrap();
    fs::write(&torn, &bytes[..bytes.len() - 5]).unwrap();

    assert!(lab.ok(&sweep).err.contains("39 of 40 runs are already done"));
    assert_eq!(lab.read("a.csv"), expected);
    let fresh = lab.journals("a.csv.sweep").into_iter().find(|path| *path != torn).unwrap();
    assert_eq!(fs::read_to_string(fresh).unwrap().matches(" ok ").count(), 1);
}

#[test]
fn a_changed_program_or_design_is_refused() {
    let lab = Lab::new(COUNTER);
    let before = whole(&lab, SWEEP);
    for (old, new, difference) in [
        ("rate=1:5:1", "rate=1:6:1", "--vary"),
        ("--repeats 8", "--repeats 9", "--repeats"),
        ("--steps 4", "--steps 5", "--steps"),
        ("--every 2", "", "--every"),
        ("--seed 1", "--seed 2", "--seed"),
        ("m.logo", "m.logo --set start=1", "--set"),
        ("m.logo", "m.logo --turns shuffled", "--turns"),
        ("m.logo", "m.logo --world 9x9", "--world"),
        ("m.logo", "m.logo --until false", "--until"),
        ("m.logo", "m.logo --measure x=1", "--measure"),
    ] {
        lab.fails(
            &format!("{} --out whole.csv", SWEEP.replace(old, new)),
            1,
            &format!("differs from this one in {difference}\n"),
        );
    }
    lab.write("m.logo", &COUNTER.replace("total + rate", "total + 2 * rate"));
    lab.fails(&format!("{SWEEP} --out whole.csv"), 1, "differs from this one in the program");
    assert_eq!(lab.read("whole.csv"), before);

    lab.write("whole.csv.sweep/notes.txt", "mine");
    lab.ok(&format!("{SWEEP} --out whole.csv --restart"));
    assert_eq!(lab.columns("whole.csv", &["total"])[..3], ["0", "4", "8"]);
    assert_eq!(lab.read("whole.csv.sweep/notes.txt"), "mine");
}

#[test]
fn a_running_sweep_is_not_thrown_away() {
    let lab = Lab::new(COUNTER);
    // Its first run ends at once, and its second never.
    let endless = "sweep m.logo --vary start=1,0 --set rate=0 --until 'total = 1' --threads 1 --out a.csv";
    let mut running = lab.command(endless).stderr(std::process::Stdio::null()).spawn().unwrap();
    while lab.journals("a.csv.sweep").is_empty() {
        assert!(running.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let restart = format!("{SWEEP} --out a.csv --restart");
    let ran = lab.run(&restart);
    running.kill().unwrap();
    running.wait().unwrap();
    assert!(ran.status == Some(1) && ran.err.contains("still running"), "{}", ran.err);
    assert!(lab.read("a.csv.sweep/design.json").contains("total = 1"));
    lab.ok(&restart);
}

#[test]
fn a_store_of_another_format_is_named() {
    let lab = Lab::new(COUNTER);
    whole(&lab, SWEEP);
    let sweep = format!("{SWEEP} --out whole.csv");
    lab.write("whole.csv.sweep/design.json", r#"{"format": 6}"#);
    lab.fails(&sweep, 1, "has format 6, but this Starling reads formats 1 to 5");
    lab.write("whole.csv.sweep/design.json", "{");
    lab.fails(&sweep, 1, "is damaged");
    lab.ok(&format!("{sweep} --restart"));
}

#[test]
fn shards_in_one_folder_merge_to_the_same_bytes() {
    let lab = Lab::new(COUNTER);
    let shard =
        |number: u32| lab.command(&format!("{SWEEP} --shard {number}/3 --out a.csv")).output().unwrap();
    std::thread::scope(|scope| {
        for running in [1, 3].map(|number| scope.spawn(move || shard(number))) {
            assert!(running.join().unwrap().status.success());
        }
    });
    lab.fails("merge --out a.csv", 1, "13 of 40 runs are missing, the first being run 2");
    lab.ok("merge a.csv --partial --out part.csv");
    assert_eq!(lab.columns("part.csv", &["run"]).len(), 27 * 3);

    assert!(shard(2).status.success());
    lab.ok("merge --out a.csv");
    assert_eq!(lab.read("a.csv"), whole(&lab, SWEEP));
}

#[test]
fn overlapping_shards_from_elsewhere_merge_but_strangers_do_not() {
    let lab = Lab::new(COUNTER);
    for (shard, out) in [("1/2", "a"), ("2/2", "b"), ("1/3", "c")] {
        lab.ok(&format!("{SWEEP} --shard {shard} --out {out}.csv"));
    }
    lab.ok("merge a.csv.sweep b.csv.sweep c.csv.sweep --out all.csv");
    assert_eq!(lab.read("all.csv"), whole(&lab, SWEEP));

    lab.ok(&format!("{SWEEP} --set start=1 --shard 2/2 --out d.csv"));
    lab.fails("merge a.csv.sweep d.csv.sweep --out all.csv", 1, "they differ in --set");
    lab.fails("merge e.csv.sweep --out all.csv", 1, "there is no sweep at e.csv.sweep");
}
