//! Saved runs and `--why`.

use crate::folder::Folder;

const PAUSES: &str = include_str!("../saved/pauses.logo");

const STATE: &str =
    "-e '(list ticks total notes rate mood values-of-turtles [(list who xcor ycor heading trail label)]
    values-of-patches [heat] values-of-links [(list end1 end2 weight)] random 1e9)'";

const COUNTER: &str = "globals [n] slider rate 1 [0 9 1] monitor \"n\" [n] to setup crt 1 end\nto go setn n + rate  ask-turtles [rt random 360] end";

/// It was written by `starling run pauses.logo table.logo --seed 1 --steps 6 --save format-1.starling`, and is
/// never written again.
#[test]
fn a_file_of_format_1_goes_on_as_a_run_that_never_stopped() {
    let folder = Folder::with(PAUSES);
    std::fs::write(folder.0.path().join("old.starling"), include_bytes!("../saved/format-1.starling"))
        .unwrap();
    assert_eq!(folder.run("upgrade m.logo").status, Some(0));
    let before = folder.run("run m.logo --seed 1 --steps 6 -e ''");
    let unbroken = folder.run(&format!("run m.logo --seed 1 --steps 20 --png a.png {STATE}"));
    let resumed = folder.run(&format!("run old.starling --steps 14 --png b.png {STATE}"));
    assert_eq!((resumed.status, before.out + &resumed.out), (Some(0), unbroken.out));
    let [first, second] = ["a.png", "b.png"].map(|name| std::fs::read(folder.0.path().join(name)).unwrap());
    assert!(first == second);
    assert_eq!(folder.run("run old.starling -e sizes").out, "[[name size] [ant 0.5] [bee 2]]\n");
}

#[test]
fn a_saved_run_takes_later_files_settings_and_a_seed() {
    let folder = Folder::with(COUNTER);
    std::fs::write(folder.0.path().join("more.logo"), "to go setn n + 100 end").unwrap();
    folder.run("run m.logo --seed 1 --steps 3 --set rate=2 --save a.starling -e 'setn 999'");
    let out = |arguments: &str| folder.run(&format!("run a.starling {arguments}")).out;
    assert_eq!(out("--steps 2 --csv n.csv"), "n: 10\n");
    assert_eq!(folder.read("n.csv"), "step,n\n3,6\n4,8\n5,10\n");
    assert_eq!(out("--steps 2 --set rate=5"), "n: 16\n");
    assert_eq!(out("more.logo --steps 2"), "n: 206\n");
    let heading = |seed: &str| out(&format!("--steps 1 {seed} -e 'heading-of 0'"));
    assert_eq!(heading(""), folder.run("run m.logo --seed 1 --steps 4 -e 'heading-of 0'").out);
    assert!(heading("--seed 2") == heading("--seed 2") && heading("--seed 2") != heading("--seed 3"));
    assert_eq!(folder.run("run a.starling --steps 0 --set speed=1").status, Some(2));
}

#[test]
fn a_failure_leaves_the_last_whole_save_and_a_program_is_never_saved_over() {
    let folder = Folder::with("to go ignore 1 / (ticks - 7) end");
    assert_eq!(folder.run("run m.logo --steps 99 --save a.starling --save-every 3").status, Some(1));
    assert_eq!(folder.run("run a.starling -e ticks").out, "6\n");
    assert!(folder.run("run a.starling --steps 0 --save m.logo").err.contains("would be lost"));
    assert!(folder.run("run m.logo a.starling --steps 0").err.contains("a.starling is a saved run"));
    std::fs::write(folder.0.path().join("a.starling"), "").unwrap();
    assert!(folder.run("run a.starling --steps 1").err.contains("a.starling is cut short"));
    assert_eq!(folder.names(), ["a.starling", "m.logo"]);
}

#[test]
fn why_is_told_on_standard_output_and_disturbs_nothing() {
    let folder = Folder::with(COUNTER);
    let plain = folder.run("run m.logo --seed 1 --steps 3 -e 'list heading-of 0 random 1e9'").out;
    let asked = folder.run("run m.logo --seed 1 --steps 3 --why 0 -e 'list heading-of 0 random 1e9'").out;
    let lines: Vec<_> = asked.lines().collect();
    assert_eq!((lines.len(), lines[0], lines[3]), (4, "turtle 0, step 3", plain.trim()));
    assert!(lines[2].starts_with("m.logo:2    rt random 360  heading: "), "{asked}");
    assert!(folder.run("run m.logo --steps 1 --why 5").err.contains("there is no turtle 5"));
    assert!(folder.run("run m.logo --steps 1 --why '0 heding'").err.contains("did you mean `heading`?"));
}

#[test]
fn two_legs_save_the_very_file_that_one_does() {
    let folder = Folder::with(PAUSES);
    for leg in [
        "m.logo --seed 1 --steps 12 --save a.starling",
        "m.logo --seed 1 --steps 5 --save b.starling",
        "b.starling --steps 7 --save b.starling",
    ] {
        assert_eq!(folder.run(&format!("run {leg}")).status, Some(0));
    }
    let [first, second] =
        ["a.starling", "b.starling"].map(|name| std::fs::read(folder.0.path().join(name)).unwrap());
    assert!(first == second);
}
