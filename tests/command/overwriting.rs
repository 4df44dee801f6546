//! What no output may replace, and who may read a copy of the data.

use crate::folder::Folder;
use std::fs;

const PEOPLE: &str = "pay\n3\n4\n";

fn town() -> Folder {
    let folder = Folder::with("");
    let path = |name: &str| folder.0.path().join(name);
    fs::create_dir(path("model")).unwrap();
    fs::create_dir(path("out")).unwrap();
    let program =
        r#"data people "people.csv" turtles-own [pay] to setup create-from people [] end to go end"#;
    fs::write(path("model/town.logo"), program).unwrap();
    fs::write(path("model/people.csv"), PEOPLE).unwrap();
    fs::write(path("other.csv"), "pay\n5\n").unwrap();
    folder
}

#[track_caller]
fn succeeds(folder: &Folder, line: &str) {
    let ran = folder.run(line);
    assert_eq!(ran.status, Some(0), "{line}\n{}", ran.err);
}

#[track_caller]
fn is_refused(folder: &Folder, line: &str, cause: &str) {
    let ran = folder.run(line);
    assert!(ran.status != Some(0) && ran.err.contains(cause), "{line}\n{ran:?}");
}

#[test]
fn declared_data_are_spared_when_another_file_or_a_copy_is_read() {
    let folder = town();
    succeeds(&folder, "run model/town.logo --steps 1 --save own.starling");
    succeeds(&folder, "run model/town.logo --data people=other.csv --steps 1 --save given.starling");
    succeeds(&folder, "sweep model/town.logo --steps 1 --out a.csv");
    for line in [
        "run model/town.logo --data people=other.csv --steps 0 --turtles model/people.csv",
        "run own.starling --steps 0 --turtles model/people.csv",
        "run given.starling --steps 0 --turtles model/people.csv",
        "run given.starling --steps 0 --csv other.csv",
        "sweep model/town.logo --data people=other.csv --steps 0 --out model/people.csv",
        "sweep own.starling --steps 0 --out model/people.csv",
        "merge a.csv.sweep --out model/people.csv",
    ] {
        is_refused(&folder, line, "is data that this reads");
    }
    assert_eq!(folder.read("model/people.csv"), PEOPLE);
    for _ in 0..2 {
        succeeds(&folder, "run own.starling --steps 0 --turtles out/people.csv");
    }
}

#[test]
fn the_prompt_saves_no_program_over_data() {
    let folder = town();
    fs::write(folder.0.path().join("typed"), "save \"model/people.csv\"").unwrap();
    let typed = fs::File::open(folder.0.path().join("typed")).unwrap();
    let said = folder.command("repl model/town.logo").stdin(typed).output().unwrap().stderr;
    assert!(String::from_utf8(said).unwrap().contains("is data that this reads"));
    assert_eq!(folder.read("model/people.csv"), PEOPLE);
}

#[test]
fn no_table_or_picture_replaces_a_saved_run() {
    let folder = Folder::with("to go end");
    succeeds(&folder, "run m.logo --steps 7 --save warm");
    for output in ["run m.logo --csv", "run m.logo --png", "run m.logo --turtles", "sweep m.logo --out"] {
        is_refused(&folder, &format!("{output} warm --steps 1"), "warm is a saved run, and would be lost");
    }
    assert_eq!(folder.run("run warm -e ticks").out, "7\n");
}

#[test]
fn a_fresh_start_keeps_a_later_checkpoint() {
    let folder = Folder::with("to go end");
    let saving = "--save a.starling --save-every 10";
    succeeds(&folder, &format!("run m.logo --steps 50 {saving}"));
    is_refused(&folder, &format!("run m.logo --steps 10 {saving}"), "a.starling holds step 50");
    succeeds(&folder, &format!("run a.starling --steps 10 {saving}"));
    assert_eq!(folder.run("run a.starling -e ticks").out, "60\n");
}

#[test]
fn a_name_may_not_promise_another_format() {
    let folder = Folder::with("to go end");
    for (output, cause) in [
        ("run m.logo --gif film.mp4", "--gif writes GIF, so film.mp4 should not end in .mp4"),
        ("run m.logo --png view.SVG", "--png writes PNG"),
        ("run m.logo --turtles all.xlsx", "--turtles writes CSV"),
        ("sweep m.logo --out runs.parquet", "--out writes CSV"),
    ] {
        is_refused(&folder, &format!("{output} --steps 1"), cause);
    }
    assert_eq!(folder.names(), ["m.logo"]);
    succeeds(&folder, "run m.logo --steps 1 --png view.001 --csv table.txt");
}

#[test]
fn a_saved_run_holds_names_and_no_paths() {
    let folder = town();
    let whole = folder.0.path().display();
    succeeds(
        &folder,
        &format!(
            "run '{whole}/model/town.logo' --data 'people={whole}/other.csv' --seed 1 --steps 1 --save a.starling"
        ),
    );
    succeeds(&folder, "run model/town.logo --data people=other.csv --seed 1 --steps 1 --save b.starling");
    let [first, second] =
        ["a.starling", "b.starling"].map(|name| fs::read(folder.0.path().join(name)).unwrap());
    assert!(first == second);
    // The file of the same name is replaced whole, so what it no longer defines is gone.
    fs::write(folder.0.path().join("model/town.logo"), "to go end").unwrap();
    is_refused(&folder, "run a.starling model/town.logo -e people", "people");
}

#[cfg(unix)]
#[test]
fn a_copy_of_a_private_table_is_as_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = town();
    let path = |name: &str| folder.0.path().join(name);
    succeeds(&folder, "run model/town.logo --steps 1 --save a.starling");
    fs::set_permissions(path("model/people.csv"), fs::Permissions::from_mode(0o600)).unwrap();
    succeeds(&folder, "run model/town.logo --steps 1 --save a.starling");
    succeeds(&folder, "run a.starling --steps 1 --save b.starling");
    succeeds(&folder, "sweep model/town.logo --steps 1 --out a.csv");
    let stored = fs::read_dir(path("a.csv.sweep")).unwrap().map(|entry| entry.unwrap().path());
    for copy in stored.chain(["a.starling", "b.starling"].map(path)) {
        assert_eq!(copy.metadata().unwrap().permissions().mode() & 0o077, 0, "{}", copy.display());
    }
}
