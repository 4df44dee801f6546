//! Folders of every format, as the releases left them. Nothing in `tests/released` may ever be edited.
//!
//! The first release's unfinished one has shard 1/3, shard 2/3 with its last record torn, and nothing of shard 3/3.

use std::fs;
use std::path::Path;

use super::Lab;

const SWEEP: &str = "sweep walkers.logo --vary walkers=5:15:5 --vary breed?=false,true --set stride=1.5 \
    --world 15x15 --repeats 3 --steps 12 --every 5 --until 'eaten >= 40' --measure 'crowded=count-turtles > 20'";
const CSV: &str = include_str!("../released/sweeps/finished.csv");
const SUMMARY: &str = include_str!("../released/sweeps/finished.txt");

fn lab() -> Lab {
    let lab = Lab::new("");
    copy_all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/sweeps"), &lab.path(""));
    lab.ok("upgrade walkers.logo");
    lab
}

fn copy_all(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_all(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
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
    fs::remove_file(lab.path("finished.csv")).unwrap();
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
fn a_new_sweep_of_the_upgraded_program_gives_the_same_bytes_in_the_newest_format() {
    let lab = lab();
    lab.ok(&format!("{SWEEP} --seed 7 --out a.csv"));
    assert_eq!(lab.read("a.csv"), CSV);
    let design = lab.read("a.csv.sweep/design.json");
    assert!(design.contains("\"format\": 5") && design.contains("\"language\": 2"), "{design}");
}

#[test]
fn a_program_that_has_not_been_upgraded_is_not_mixed_in() {
    let lab = lab();
    lab.write("walkers.logo", include_str!("../released/sweeps/walkers.logo"));
    lab.fails(&format!("{SWEEP} --out unfinished.csv"), 1, "run `starling upgrade`");
    assert_eq!(lab.journals("unfinished.csv.sweep").len(), 2);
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

/// Each folder has the first of two shards, and the CSV beside it is that of the whole sweep.
#[test]
fn a_sweep_of_each_format_goes_on_when_its_command_is_repeated() {
    const REST: &str = "--repeats 3 --steps 6 --every 3 --until 'max 0 ticks - 1 > 99'
        --measure 'spread=sqrt sum-of-turtles [meals] + 1'";
    let lab = Lab::new("");
    copy_all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/d3bc42f/sweeps"), &lab.path(""));
    lab.ok("upgrade grazers.logo");
    let commands = lab.read("commands.txt");
    let own = (1..)
        .zip(commands.lines())
        .map(|(format, design)| (format!("format-{format}"), format!("{design} {REST}")));
    let bundled = ("bundled".into(), "termites --repeats 4 --steps 3 --world 15x15 --set number=20".into());
    for (name, arguments) in own.chain([bundled]) {
        let (csv, design) = (format!("{name}.csv"), format!("{name}.csv.sweep/design.json"));
        let (released, stored) = (lab.read(&csv), lab.read(&design));
        copy_all(&lab.path(&format!("{csv}.sweep")), &lab.path(&format!("{name}-task.sweep")));
        fs::remove_file(lab.path(&csv)).unwrap();
        let ran = lab.ok(&format!("sweep {arguments} --out {csv}"));
        assert!(ran.err.contains("runs are already done"), "{}", ran.err);
        assert_eq!((lab.read(&csv), lab.read(&design)), (released.clone(), stored), "{name}");

        lab.ok(&format!("sweep-task {name}-task.sweep --shard 2/2 --threads 1"));
        lab.ok(&format!("merge {name}-task.sweep --out merged.csv"));
        assert_eq!(lab.read("merged.csv"), released, "{name}");
    }
}
