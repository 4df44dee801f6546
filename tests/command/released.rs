//! What worked with the release still works. The fixtures in `tests/released/` are never edited.

#[path = "../released/client.rs"]
mod client;
#[path = "../released/runs.rs"]
mod runs;

use crate::common::run;
use crate::folder::Folder;
use runs::{RUNS, Run, WORLD, checksum};
use std::fs;

const SECOND: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/d3bc42f");

fn fixture(name: &str) -> String {
    fs::read_to_string(format!("{SECOND}/{name}")).unwrap()
}

/// Upgrades a program, and gives the checksum of what it prints with seed 1.
fn upgraded_checksum(text: &str, arguments: &str, code: &str) -> String {
    let folder = Folder::with(text);
    fs::write(folder.0.path().join("town.csv"), fixture("programs/town.csv")).unwrap();
    let upgraded = folder.run("upgrade m.logo");
    assert_eq!((upgraded.status, upgraded.err.as_str()), (Some(0), ""), "{text}");
    let ran = folder.run(&format!("run m.logo --seed 1 {arguments} -e '{code}'"));
    assert_eq!(ran.status, Some(0), "{text}\n{}", ran.err);
    format!("{:016x}", checksum(&ran.out))
}

#[test]
fn released_programs_give_their_released_runs() {
    let folder = tempfile::tempdir().unwrap();
    for Run { name, text, seed, arguments, checksum: released } in RUNS {
        let file = folder.path().join(format!("{name}.logo"));
        std::fs::write(&file, text).unwrap();
        assert_eq!(run(&["upgrade", file.to_str().unwrap()]).status, Some(0));
        let seed = seed.to_string();
        let mut all = vec!["run", file.to_str().unwrap(), "--seed", &seed, "-e", WORLD];
        all.extend(arguments.split(' '));
        let ran = run(&all);
        assert_eq!(ran.status, Some(0), "{name}: {}", ran.err);
        assert_eq!(checksum(&ran.out), *released, "{name} --seed {seed} {arguments}");
    }
}

#[test]
fn the_second_releases_programs_give_their_released_runs() {
    for line in fixture("runs.txt").lines() {
        let [released, name, arguments] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        assert_eq!(
            upgraded_checksum(&fixture(&format!("programs/{name}.logo")), arguments, WORLD),
            released,
            "{line}"
        );
    }
}

#[test]
fn generated_programs_in_the_old_language_give_their_old_bytes() {
    const STATE: &str =
        "print (list g ticks values-of-turtles [(list who xcor ycor heading a b color breed random-float 1)]
        values-of-patches [(list p q pc)] values-of-links [(list end1 end2 w color random-float 1)])";
    let all = fixture("generated.txt");
    let programs: Vec<_> = all.split("=== ").filter_map(|entry| entry.split_once('\n')).collect();
    assert_eq!(programs.len(), 30);
    for (released, text) in programs {
        assert_eq!(upgraded_checksum(text, "--steps 4", STATE), released, "{text}");
    }
}

#[test]
fn saved_runs_with_paused_agents_and_a_mistake_go_on_to_their_old_bytes() {
    const STATE: &str =
        "-e 'print list total values-of-turtles [(list who xcor ycor heading tired? random 1000)]'";
    for order in ["by-who", "one-by-one"] {
        let (folder, old) = (Folder::with(""), format!("'{SECOND}/saved/{order}.starling'"));
        let ran = folder.run(&format!("run {old} --steps 20 {STATE}"));
        assert_eq!(ran.out, fixture(&format!("saved/{order}.txt")), "{}", ran.err);
        assert!(ran.err.contains("warning: `member?` never finds anything"), "{}", ran.err);
        // The mistake is still forgiven when the run has been saved in today's format.
        folder.run(&format!("run {old} --steps 7 --save new.starling"));
        assert_eq!(folder.run(&format!("run new.starling --steps 13 {STATE}")).out, ran.out);
    }
}
