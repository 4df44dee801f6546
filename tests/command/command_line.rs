//! Exit statuses, outputs, and what happens when the surroundings fail.

use crate::common::{Ran, run};
use crate::folder::Folder;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const COUNTER: &str = "globals [n] monitor \"n\" [n] monitor \"=label\" [\"=1+1\"] to go setn n - 1 end";

#[test]
fn a_wrong_call_exits_with_2() {
    for line in [
        "run",
        "run boid --steps many",
        "run boid --set numbirds",
        "run boid --set birds=3 --steps 1",
        "run boid --set numbirds=true --steps 1",
        "run boid --world 0x5",
        "run boid --threads 0",
        "fly",
    ] {
        assert_eq!(Folder::with("").run(line).status, Some(2), "{line}");
    }
}

#[test]
fn the_seed_that_is_shown_repeats_the_run() {
    let first = run(&["run", "boid", "--steps", "5"]);
    let seed = first.err.trim().strip_prefix("seed: ").unwrap();
    assert_eq!(run(&["run", "boid", "--steps", "5", "--seed", seed]).out, first.out);
    assert_ne!(run(&["run", "boid", "--steps", "5", "--seed", &format!("1{seed}")]).out, first.out);
}

#[test]
fn a_typed_value_before_a_command_is_named() {
    let ran = run(&["run", "-e", "count-turtles print 2"]);
    assert!(ran.err.contains("you don't say what to do with `count-turtles`"), "{ran:?}");
}

#[test]
fn with_no_display_a_thousand_steps_are_run() {
    let ran = Folder::with(COUNTER).run("run m.logo --seed 1");
    assert!(ran.out.starts_with("n: -1000\n") && ran.err.contains("1000 steps"), "{ran:?}");
}

#[test]
fn a_later_file_replaces_its_namesakes() {
    let folder = Folder::with(COUNTER);
    fs::write(folder.0.path().join("later.logo"), "to go setn n + 5 end monitor \"=label\" [0]").unwrap();
    assert_eq!(folder.run("run m.logo later.logo --steps 2").out, "n: 10\n=label: 0\n");
}

#[test]
fn a_table_has_every_step_and_no_formulas() {
    let folder = Folder::with(COUNTER);
    folder.run("run m.logo --steps 2 --csv t.csv");
    assert_eq!(folder.read("t.csv"), "step,n,'=label\n0,0,'=1+1\n1,-1,'=1+1\n2,-2,'=1+1\n");
}

#[test]
fn a_monitor_that_fails_does_not_end_the_run() {
    let folder = Folder::with("monitor \"a\" [2 / (1 - ticks)] monitor \"b\" [ticks] to go end");
    let ran = folder.run("run m.logo --steps 2 --csv t.csv");
    assert!(ran.status == Some(0) && ran.err.contains("\"a\" has empty cells, from step 1"), "{ran:?}");
    assert_eq!(folder.read("t.csv"), "step,a,b\n0,2,0\n1,,1\n2,-2,2\n");
    let ran = folder.run("run m.logo --steps 1");
    assert_eq!((ran.status, ran.out.as_str()), (Some(1), "b: 1\n"));
}

#[test]
fn outputs_are_checked_before_the_run() {
    let folder = Folder::with("print 1");
    for (flags, cause) in [
        ("--png ./m.logo", "is the program itself"),
        ("--csv no/t.csv", "there is no folder no"),
        ("--png .", "it is a folder"),
        ("--png a --csv ./a", "two outputs"),
    ] {
        let ran = folder.run(&format!("run m.logo --steps 1 {flags}"));
        assert!(ran.out.is_empty() && ran.status != Some(0) && ran.err.contains(cause), "{ran:?}");
    }
    assert_eq!(
        (folder.read("m.logo").as_str(), fs::read_dir(folder.0.path()).unwrap().count()),
        ("print 1", 1)
    );
}

#[test]
fn a_failed_setup_leaves_old_outputs_whole() {
    let folder = Folder::with("to setup print 1 / 0 end");
    fs::write(folder.0.path().join("t.csv"), "old").unwrap();
    assert_eq!(
        (folder.run("run m.logo --steps 1 --csv t.csv").status, folder.read("t.csv").as_str()),
        (Some(1), "old")
    );
}

#[test]
fn a_model_is_written_out_but_never_over_a_file() {
    let folder = Folder::with("mine");
    assert!(folder.run("models").out.starts_with("boid "));
    assert_eq!(
        (folder.run("models boid").status, folder.read("boid.logo").as_str()),
        (Some(0), include_str!("../../programs/boid.logo"))
    );
    assert_eq!((folder.run("models boid m.logo").status, folder.read("m.logo").as_str()), (Some(1), "mine"));
}

#[test]
fn a_bundled_model_is_not_confused_with_the_users_copy() {
    let folder = Folder::with("");
    fs::write(folder.0.path().join("boid.logo"), "mine").unwrap();
    assert!(folder.run("run boid --steps 0").err.contains("for your own, write boid.logo"));
    let ran = folder.run("run boid --steps 0 --csv boid.logo");
    assert_eq!((ran.status, folder.read("boid.logo").as_str()), (Some(1), "mine"));
    assert!(folder.run("boid").err.contains("'starling run boid'"));
}

#[cfg(unix)]
#[test]
fn a_table_on_standard_output_joins_the_file_that_it_goes_to() {
    let folder = Folder::with("monitor \"t\" [ticks] to go end");
    fs::write(folder.0.path().join("log"), "old\n").unwrap();
    let log = fs::File::options().append(true).open(folder.0.path().join("log")).unwrap();
    folder.command("run m.logo --steps 1 --seed 1 --csv /dev/stdout").stdout(log).output().unwrap();
    assert_eq!(folder.read("log"), "old\nstep,t\n0,0\n1,1\n");
}

#[test]
fn doc_answers_for_members_of_families() {
    assert!(run(&["doc", "setxcor-of"]).out.starts_with("setxcor-of who value\n"));
    assert!(run(&["doc", "Count-Turtles-Within"]).out.starts_with("count-turtles-within radius\n"));
    assert!(run(&["doc", "steps"]).out.starts_with("At the prompt only: steps N"));
    assert!(run(&["doc", "setshape"]).out.contains("fish-shape"));
    assert!(["setc", "setpc"].iter().all(|word| run(&["doc", word]).out.contains("turquoise")));
    assert!(run(&["doc", "forwad"]).err.contains("did you mean `forward`?"));
    assert!(run(&["completions", "bash"]).out.contains("--no-index"));
}

#[test]
fn a_profile_marks_scans_and_turns() {
    let program = "globals [n] turns together\nto setup crt 50 end\nto go\nfd count-turtles-with [who < myself]\nsetn n + 1\nend";
    let report = Folder::with(program).run("run m.logo --steps 5 --profile").err;
    assert!(report.contains("m.logo:4  fd count-turtles-with [who < myself]  <- scans everyone"), "{report}");
    assert!(report.contains("m.logo:5  setn n + 1  <- takes turns"), "{report}");
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    let folder = Folder::with("loop [print 1]");
    let mut child = folder
        .command("run m.logo --headless --seed 1")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(
        Ran::from(child.wait_with_output().unwrap()),
        Ran { status: Some(0), out: String::new(), err: String::new() }
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let folder = Folder::with(COUNTER);
    let to_full_disk = folder
        .command("run m.logo --steps 1")
        .stdout(fs::File::create("/dev/full").unwrap())
        .output()
        .unwrap()
        .into();
    for ran in [
        to_full_disk,
        folder.run("run m.logo --headless --csv /dev/full"),
        folder.run("run m.logo --steps 1 --png /dev/full"),
    ] {
        assert!(ran.status == Some(1) && ran.err.contains("no space left"), "{ran:?}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_or_kill_stops_any_loop_and_keeps_the_table() {
    let endless = [
        "loop []",
        "repeat 1e300 []",
        "wait-until [false]",
        "ignore spin 0",
        "crt 1e5 ignore sum-of-turtles [sum-of-turtles [who * myself]]",
        "ignore fib 99",
        "crt 9 ask-turtles [loop [fd 1]]",
    ];
    for (code, signal) in endless.into_iter().zip(["INT", "TERM"].iter().cycle()) {
        let helpers = "to spin :n output spin :n end to fib :n if :n < 2 [output 1] output (fib :n - 1) + (fib :n - 2) end";
        let folder = Folder::with(&format!(
            "{helpers} monitor \"t\" [ticks] to go if ticks = 2 [print make-list 20000 0 {code}] end"
        ));
        let mut child = folder
            .command("run m.logo --headless --seed 1 --csv t.csv")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut printed = BufReader::new(child.stdout.take().unwrap());
        printed.read_line(&mut String::new()).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(30));
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        assert_eq!(
            (child.wait().unwrap().code(), folder.read("t.csv").as_str()),
            (Some(130), "step,t\n0,0\n1,1\n2,2\n"),
            "{code}"
        );
    }
}
