//! A saved run and half a sweep from when stores held a file's own bytes. Commit d3bc42f wrote them, and they are
//! never written again. Today one of their tables would be refused, and the other would read differently.

use std::fs;
use std::path::Path;

use super::Lab;

/// The total is left out, the codes are one number, `85-` is negative, and the grid has lost its sea.
const OLD_VALUES: &str = r#"[["code" "class" "pay"] [412 "0-84" 3] [412 -85 "NA"]] [[5 6] [7 8]]"#;

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn lab() -> Lab {
    let lab = Lab::new("");
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved/old-tables"), &lab.path(""));
    lab
}

#[test]
fn an_older_run_has_the_values_that_it_had_also_when_saved_again() {
    let lab = lab();
    lab.fails("run tables.logo --steps 0", 1, "`Total` looks like the total");
    lab.ok("run run.starling --steps 1 --save again.starling");
    for run in ["run.starling", "again.starling"] {
        assert_eq!(lab.ok(&format!("run {run} -e '(list people land) = [{OLD_VALUES}]'")).out, "true\n");
    }
}

#[test]
fn an_older_sweep_goes_on_with_the_values_that_it_had() {
    for going_on in [
        "sweep-task tables.csv.sweep --shard 2/2 --threads 1",
        "sweep tables.logo --vary rate=1,2 --seed 1 --steps 1 --out tables.csv",
    ] {
        let lab = lab();
        lab.ok(going_on);
        lab.ok("merge --out tables.csv");
        assert_eq!(lab.columns("tables.csv", &["rows"])[1], format!("[2 {OLD_VALUES}]").replace('"', ""));
    }
}

#[test]
fn a_new_sweep_stores_the_values_that_were_read() {
    let lab = Lab::new(r#"data pay "pay.csv" to go end"#);
    lab.write("pay.csv", "Pay\n\nid;pay\nann;1,5\n");
    lab.ok("sweep m.logo --steps 0 --out a.csv");
    let mut files = fs::read_dir(lab.path("a.csv.sweep")).unwrap().map(|entry| entry.unwrap().path());
    let copy = files.find(|path| path.extension().is_some_and(|ending| ending == "copy")).unwrap();
    assert_eq!(fs::read_to_string(copy).unwrap(), "starling-rows 2\n3:\"id\" \"pay\" \n4:\"ann\" 1.5 \n");
}
