//! NetLogo models as files. `tests/netlogo/` has one model of ours in both formats.

use crate::folder::Folder;
use std::fs;

const MODELS: [&str; 2] = ["mold.nlogox", "mold.nlogo"];

fn folder() -> Folder {
    let folder = Folder(tempfile::tempdir().unwrap());
    for file in MODELS.into_iter().chain(["spores.nls"]) {
        fs::copy(format!("{}/tests/netlogo/{file}", env!("CARGO_MANIFEST_DIR")), folder.0.path().join(file))
            .unwrap();
    }
    folder
}

#[test]
fn both_formats_run_as_they_are_and_show_a_failing_monitor_as_netlogo_does() {
    let folder = folder();
    for model in MODELS {
        // Three molds double twice, and 9 are born in those 2 ticks.
        let ran = folder.run(&format!("run {model} --steps 2 --seed 1"));
        assert_eq!((ran.out.as_str(), ran.err.as_str()), ("a third: 4\nper birth: 0.2222222222222222\n", ""));
        let still =
            folder.run(&format!("run {model} --steps 2 --seed 1 --set spreading?=false --set founders=1"));
        assert_eq!(
            (still.status, still.out.as_str()),
            (Some(0), "a third: 0.3333333333333333\nper birth: N/A\n")
        );
        assert_eq!(folder.run(&format!("check {model}")).status, Some(0));
    }
}

#[test]
fn a_translation_has_the_widgets_the_info_and_the_used_shapes() {
    let folder = folder();
    let [new, old] = MODELS.map(|model| folder.run(&format!("translate {model} -")).out);
    assert_eq!(new.replace("mold.nlogox", "mold.nlogo"), old);
    let expected = [
        "; What is it?\n;\n; Mold that doubles. We wrote it to test the translator.\n\nworld [0 9 wrap] [-2 2 box]\n",
        "key \"s\" [setup]\nbutton \"go\" forever [go]  ; grow\nslider founders 3 [1 10 1]  ; cells\nswitch spreading? true\n",
        "chooser strain \"plain\" [\"plain\" \"hardy\"]\ninput dish \"A & B\"\n",
        "setplot-labels \"days\" \"molds\"",
        "pp \"all\"  setppc red  setppstyle \"bars\"",
        "; Each mold has a child in every step",
        "shape spore-shape upright [\n  circle [0 0 0.5]\n  white line [[0 0.5] [0 -0.5]]\n]",
    ];
    expected.into_iter().for_each(|part| assert!(new.contains(part), "{part}\n{new}"));
    assert!(!new.contains("unused"));
}

#[test]
fn the_written_translation_gives_the_same_run_and_replaces_no_file() {
    let folder = folder();
    assert_eq!(folder.run("translate mold.nlogox").status, Some(0));
    let [model, program] = ["mold.nlogox", "mold.logo"]
        .map(|file| folder.run(&format!("run {file} --steps 3 --seed 4 -e 'values-of-turtles [heading]'")));
    assert!(model.out.len() > 24 && model == program);
    fs::write(folder.0.path().join("mold.logo"), "mine").unwrap();
    assert!(folder.run("translate mold.nlogox").err.contains("mold.logo is already there"));
    assert_eq!(folder.read("mold.logo"), "mine");
}

#[test]
fn no_command_writes_to_a_model() {
    let folder = folder();
    let before = MODELS.map(|model| folder.read(model));
    fs::write(folder.0.path().join("typed"), "save mold.nlogox\nsave mold.nlogo\n").unwrap();
    let typed = fs::File::open(folder.0.path().join("typed")).unwrap();
    let prompt = folder.command("repl mold.nlogox").stdin(typed).output().unwrap();
    assert!(String::from_utf8_lossy(&prompt.stderr).contains("is a NetLogo file"));
    for line in [
        "upgrade mold.nlogo",
        "translate mold.nlogo mold.nlogox",
        "run mold.nlogo --steps 1 --csv mold.nlogox",
    ] {
        assert_ne!(folder.run(line).status, Some(0), "{line}");
    }
    assert_eq!(MODELS.map(|model| folder.read(model)), before);
}

#[test]
fn an_experiment_runs_with_its_own_commands_settings_and_end() {
    let folder = folder();
    for model in MODELS {
        let ran = folder.run(&format!("sweep {model} --experiment strains --seed 1 --out {model}.csv"));
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        let mut table = csv::Reader::from_path(folder.0.path().join(format!("{model}.csv"))).unwrap();
        let rows: Vec<std::collections::HashMap<String, String>> =
            table.deserialize().map(Result::unwrap).collect();
        let shown = |row: &std::collections::HashMap<_, String>| {
            ["founders", "strain", "step", "count molds"].map(|name| &*row[name]).join(" ")
        };
        // One more mold is made at first. They double or treble for 3 steps, or until there are over 20.
        let expected = ["1 plain 3 16", "1 hardy 3 54", "2 plain 3 24", "2 hardy 2 27"];
        assert_eq!(rows.iter().map(shown).collect::<Vec<_>>(), expected.map(|row| [row; 2]).concat());
    }
    let unknown = folder.run("sweep mold.nlogox --experiment other --out other.csv");
    assert!(
        unknown.err.contains("no experiment named \"other\"") && unknown.err.contains("it has \"strains\"")
    );
}

#[test]
fn a_model_reads_no_file_outside_its_folder() {
    let folder = folder();
    let inner = folder.0.path().join("inner");
    fs::create_dir(&inner).unwrap();
    fs::write(inner.join("m.nlogox"), folder.read("mold.nlogox").replace("spores.nls", "../spores.nls"))
        .unwrap();
    let ran = folder.run("check inner/m.nlogox");
    assert!(
        ran.err.contains("../spores.nls lies outside the program's folder\n --> inner/m.nlogox:3:"),
        "{}",
        ran.err
    );
}

#[test]
fn a_model_that_is_cut_off_is_an_error_with_a_line() {
    let folder = folder();
    for model in MODELS {
        fs::write(folder.0.path().join(model), &folder.read(model)[..700]).unwrap();
        let ran = folder.run(&format!("check {model}"));
        assert!(ran.status == Some(1) && ran.err.contains(&format!("--> {model}:")), "{}", ran.err);
    }
}

#[test]
fn an_empty_model_is_an_error() {
    let folder = folder();
    fs::write(folder.0.path().join("lost.nlogox"), "").unwrap();
    let ran = folder.run("run lost.nlogox --steps 1");
    assert!(ran.status == Some(1) && ran.err.contains("lost.nlogox is empty"), "{}", ran.err);
}
