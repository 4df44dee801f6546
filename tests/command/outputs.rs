//! What goes into output files, and where they go.

use crate::folder::Folder;
use std::fs::{self, File};
use std::time::{Duration, SystemTime};

fn table_of(program: &str) -> String {
    let folder = Folder::with(program);
    assert_eq!(folder.run("run m.logo --steps 1 --csv t.csv").status, Some(0));
    folder.read("t.csv")
}

#[test]
fn no_two_columns_have_one_name() {
    assert_eq!(table_of("monitor \"step\" [7] to go end"), "step,step (2)\n0,7\n1,7\n");
    let both = "monitor \"step\" [7] monitor \"step (2)\" [8] to go end";
    assert_eq!(table_of(both), "step,step (3),step (2)\n0,7,8\n1,7,8\n");
}

#[test]
fn charts_are_recorded_where_there_is_no_monitor() {
    let chart = "chart \"c\" [\"a\" [ticks + 5] \"b\" [2]] to go end";
    assert_eq!(table_of(chart), "step,c: a,c: b\n0,5,2\n1,6,2\n");
    assert_eq!(table_of(&format!("{chart} monitor \"m\" [9]")), "step,m\n0,9\n1,9\n");
    assert!(Folder::with("to go end").run("run m.logo --steps 1 --csv t.csv").err.contains("only steps"));
}

#[cfg(unix)]
#[test]
fn an_output_has_standard_output_to_itself() {
    let folder = Folder::with("monitor \"t\" [ticks] to go print \"hello\" end");
    let ran = folder.run("run m.logo --steps 1 --seed 1 --csv /dev/stdout");
    assert_eq!((ran.out.as_str(), ran.err.as_str()), ("step,t\n0,0\n1,1\n", "hello\nt: 1\n"));
    for kind in ["png", "gif"] {
        let line = format!("run m.logo --steps 1 --seed 1 --size 50 --{kind}");
        assert_eq!(folder.run(&format!("{line} file")).out, "hello\nt: 1\n");
        let piped = folder.command(&format!("{line} /dev/stdout")).output().unwrap().stdout;
        assert!(piped == fs::read(folder.0.path().join("file")).unwrap(), "{kind}");
    }
    let mut silenced = folder.command("run m.logo --steps 1 --seed 1 --csv /dev/null");
    assert_eq!(silenced.stdout(std::process::Stdio::null()).output().unwrap().stderr, b"");
}

#[cfg(unix)]
#[test]
fn a_link_to_no_file_yet_is_followed() {
    let folder = Folder::with("monitor \"t\" [ticks]");
    let path = |name: &str| folder.0.path().join(name);
    fs::create_dir(path("in")).unwrap();
    for (link, target) in
        [("t.csv", "in/next"), ("in/next", "real.csv"), ("lost", "no/t.csv"), ("ring", "ring")]
    {
        std::os::unix::fs::symlink(target, path(link)).unwrap();
    }
    for (flags, cause) in [
        ("--csv t.csv --png in/real.csv", "two outputs"),
        ("--csv lost", "there is no folder"),
        ("--csv ring", "in a circle"),
    ] {
        let ran = folder.run(&format!("run m.logo --steps 0 {flags}"));
        assert!(ran.status != Some(0) && ran.err.contains(cause), "{ran:?}");
    }
    folder.run("run m.logo --steps 0 --csv t.csv");
    assert_eq!(folder.read("in/real.csv"), "step,t\n0,0\n");
    assert!(["t.csv", "in/next", "lost", "ring"].iter().all(|link| path(link).is_symlink()));
}

#[test]
fn old_drafts_are_cleared_unless_they_are_in_use() {
    let folder = Folder::with("monitor \"t\" [ticks]");
    let leave = |name: &str, days: u64| {
        let file = File::create(folder.0.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
        file
    };
    leave(".starling-old.part", 8);
    leave(".starling-young.part", 6);
    leave("mine.part", 8);
    let in_use = leave(".starling-busy.part", 8);
    in_use.lock().unwrap();
    folder.run("run m.logo --steps 0 --csv t.csv");
    assert_eq!(
        folder.names(),
        [".starling-busy.part", ".starling-young.part", "m.logo", "mine.part", "t.csv"]
    );
}
