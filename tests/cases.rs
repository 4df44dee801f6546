//! Runs every program in `tests/cases`, and the last release's after `starling upgrade`, with and without the
//! index and with `--plain`. `STARLING_CASES` names another folder in place of both. A case holds what it expects
//! in comments:
//!
//! - `; run: ARGS` on the first line gives what follows `starling run FILE`; `; check: ARGS` runs `check`.
//! - The `;> text` lines are the whole of standard output, and the exit status is 0.
//! - `;! N` instead means exit status 1, with a first error on line N.
//! - Each `;? N` is a warning of `starling check` at line N, which has no others. `run` shows them too.
//!   Such a case need not give its output.
//! - Each `;~ text` is a part of standard error. With neither mark, nothing may stand there.

mod common;

use common::{Ran, starling};
use libtest_mimic::{Arguments, Trial};
use std::path::Path;

/// The released cases that expect the refusal of something that is now allowed.
const NO_LONGER_REFUSED: [&str; 1] = ["time-monitor-may-not-change-anything"];

/// The line of each error or warning.
fn lines_named(err: &str) -> impl Iterator<Item = &str> {
    err.lines().filter_map(|line| line.trim().strip_prefix("--> ")?.rsplit(':').nth(1))
}

fn check(path: &Path, extra: &[&str]) {
    let text = std::fs::read_to_string(path).unwrap();
    let marked = |mark: &'static str| {
        text.lines()
            .filter_map(move |line| line.strip_prefix(mark))
            .map(|rest| rest.strip_prefix(' ').unwrap_or(rest))
    };
    let (command, args) =
        text.lines().next().and_then(|line| line.strip_prefix("; ")?.split_once(':')).expect("a first line");
    let (name, mut args) = (path.file_name().unwrap().to_str().unwrap(), shlex::split(args).unwrap());
    if command == "run" {
        args.extend(extra.iter().map(|arg| arg.to_string()));
        if !args.contains(&"--seed".into()) {
            args.push("--seed=1".into());
        }
    }
    let ran: Ran = starling()
        .current_dir(path.parent().unwrap())
        .args([command, name])
        .args(args)
        .output()
        .unwrap()
        .into();
    if let Some(line) = marked(";!").next() {
        assert_eq!(ran.status, Some(1), "{}", ran.err);
        let place = ran.err.lines().find_map(|each| each.trim().strip_prefix("--> ")).unwrap_or_default();
        assert!(place.starts_with(&format!("{name}:{line}:")), "{}", ran.err);
    } else {
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        if marked(";>").next().is_some() || marked(";?").next().is_none() {
            assert_eq!(ran.out.lines().collect::<Vec<_>>(), marked(";>").collect::<Vec<_>>());
        }
        assert!(marked(";~").chain(marked(";?")).next().is_some() || ran.err.is_empty(), "{}", ran.err);
    }
    if marked(";?").next().is_some() {
        let checked: Ran =
            starling().current_dir(path.parent().unwrap()).args(["check", name]).output().unwrap().into();
        assert_eq!(checked.status, Some(0), "{}", checked.err);
        for err in [&checked.err, &ran.err] {
            assert_eq!(lines_named(err).collect::<Vec<_>>(), marked(";?").collect::<Vec<_>>(), "{err}");
        }
    }
    for part in marked(";~") {
        assert!(ran.err.contains(part), "no `{part}` in:\n{}", ran.err);
    }
}

fn check_every_way(path: &Path) {
    [&[][..], &["--no-index"], &["--plain"]].into_iter().for_each(|extra| check(path, extra));
}

/// A case that does not parse is refused, and fails in the same way as it stands.
fn check_upgraded(path: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join(path.file_name().unwrap());
    std::fs::copy(path, &copy).unwrap();
    starling().arg("upgrade").arg(&copy).output().unwrap();
    check_every_way(&copy);
}

fn trials(folder: &str, check: fn(&Path)) -> impl Iterator<Item = Trial> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "logo")).collect();
    paths.sort();
    paths.into_iter().map(move |path| {
        Trial::test(path.file_stem().unwrap().to_string_lossy().into_owned(), move || {
            check(&path);
            Ok(())
        })
    })
}

fn main() {
    let all = match std::env::var("STARLING_CASES") {
        Ok(folder) => trials(&folder, check_every_way).collect(),
        Err(_) => trials(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"), check_every_way)
            .chain(trials(
                concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/d3bc42f/cases"),
                check_upgraded,
            ))
            .filter(|trial| !NO_LONGER_REFUSED.contains(&trial.name()))
            .collect(),
    };
    libtest_mimic::run(&Arguments::from_args(), all).exit();
}
