//! Folders of format 1, as Starling 0.1.0 left them. Nothing in `tests/released/sweeps` may ever be edited.
//!
//! The unfinished one has shard 1/3, shard 2/3 with its last record torn, and nothing of shard 3/3.

use std::fs;
use std::path::Path;

use super::Lab;

const SWEEP: &str = "sweep walkers.logo --vary walkers=5:15:5 --vary breed?=false,true --set stride=1.5 \
    --world 15x15 --repeats 3 --steps 12 --every 5 --until 'eaten >= 40' --measure 'crowded=count-turtles > 20'";
const CSV: &str = include_str!("../released/sweeps/finished.csv");
const SUMMARY: &str = include_str!("../released/sweeps/finished.txt");

fn lab() -> Lab {
    let lab = Lab::new("");
    lab.write("walkers.logo", include_str!("../released/sweeps/walkers.logo"));
    for folder in ["finished.csv.sweep", "unfinished.csv.sweep"] {
        fs::create_dir(lab.path(folder)).unwrap();
        let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/sweeps").join(folder);
        for file in fs::read_dir(released).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), lab.path(folder).join(file.file_name())).unwrap();
        }
    }
    lab
}

/// Edits the copy of the unfinished sweep's design, and stamps its journals to match.
fn forge(lab: &Lab, old: &str, new: &str) {
    let design = lab.read("unfinished.csv.sweep/design.json");
    assert!(design.contains(old));
    let design = design.replace(old, new);
    lab.write("unfinished.csv.sweep/design.json", &design);
    for path in lab.journals("unfinished.csv.sweep") {
        let journal = fs::read_to_string(&path).unwrap();
        let (_, records) = journal.split_once('\n').unwrap();
        fs::write(path, format!("starling-sweep 1 {:08x}\n{records}", crc32fast::hash(design.as_bytes())))
            .unwrap();
    }
}

#[test]
fn a_finished_sweep_merges_to_the_same_bytes() {
    let lab = lab();
    assert_eq!(lab.ok("merge unfinished.csv.sweep finished.csv.sweep --out a.csv").out, SUMMARY);
    assert_eq!(lab.read("a.csv"), CSV);
    assert!(lab.ok(&format!("{SWEEP} --out finished.csv")).err.contains("18 of 18 runs are already done"));
    assert_eq!(lab.read("finished.csv"), CSV);
}

#[test]
fn an_unfinished_sweep_goes_on_to_the_same_bytes() {
    let lab = lab();
    lab.fails("merge --out unfinished.csv", 1, "7 of 18 runs are missing");
    let ran = lab.ok(&format!("{SWEEP} --out unfinished.csv"));
    assert!(ran.err.contains("11 of 18 runs are already done"), "{}", ran.err);
    assert_eq!(ran.out, SUMMARY);
    assert_eq!(lab.read("unfinished.csv"), CSV);
}

#[test]
fn a_new_sweep_gives_the_same_bytes_in_the_same_format() {
    let lab = lab();
    lab.ok(&format!("{SWEEP} --seed 7 --out a.csv"));
    assert_eq!(lab.read("a.csv"), CSV);
    let design = lab.read("a.csv.sweep/design.json").replace(env!("CARGO_PKG_VERSION"), "0.1.0");
    assert_eq!(design, lab.read("finished.csv.sweep/design.json"));
}

#[test]
fn a_sweep_of_another_version_goes_on_as_a_task_in_a_merge_and_by_itself() {
    let lab = lab();
    forge(&lab, "0.1.0", "0.0.1");
    lab.ok("sweep-task unfinished.csv.sweep --shard 3/3 --threads 1");
    lab.ok(&format!("{SWEEP} --seed 7 --shard 2/3 --out new.csv"));
    lab.ok("merge unfinished.csv.sweep new.csv.sweep --out a.csv");
    assert_eq!(lab.read("a.csv"), CSV);
    assert!(lab.ok(&format!("{SWEEP} --out unfinished.csv")).err.contains("17 of 18 runs are already done"));
    assert_eq!(lab.read("unfinished.csv"), CSV);
}

#[test]
fn a_version_that_gave_other_runs_is_not_mixed_in() {
    let lab = lab();
    forge(&lab, "0.1.0", "0.0.1");
    // As if that version had moved a turtle twice as far as this one does.
    forge(&lab, "fd stride", "fd stride / 2");
    lab.write("walkers.logo", &lab.read("walkers.logo").replace("fd stride", "fd stride / 2"));
    lab.fails(&format!("{SWEEP} --out unfinished.csv"), 1, "gives other rows for its run 1");
    assert_eq!(lab.journals("unfinished.csv.sweep").len(), 2);
}
