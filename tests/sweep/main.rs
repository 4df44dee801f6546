//! `starling sweep` and `starling merge`, run as a user would. `.ci/slurm` checks `--slurm` on a real cluster.

mod agents;
mod choosers;
#[path = "../common/mod.rs"]
mod common;
mod data;
mod designs;
mod old_tables;
mod plots;
mod refusals;
mod released;
mod resuming;
mod rows;
#[cfg(unix)]
mod slurm;
mod turns;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use common::Ran;

/// Its count is `rate` times the steps, or minus that; its luck is drawn anew in each step.
const COUNTER: &str = r#"
globals [total luck]
slider rate 1 [0 10 1]
slider start 0 [0 10 1]
switch down? false
monitor "total" [total]
monitor "luck" [luck]
to setup  settotal start  end
to go
  ifelse down? [settotal total - rate] [settotal total + rate]
  setluck random 1000000
end
"#;

/// A folder to work in, with `m.logo`.
struct Lab(tempfile::TempDir);

impl Lab {
    fn new(program: &str) -> Lab {
        let lab = Lab(tempfile::tempdir().unwrap());
        lab.write("m.logo", program);
        lab
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = common::starling();
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "{line}\n{}", ran.err);
        ran
    }

    #[track_caller]
    fn fails(&self, line: &str, status: i32, cause: &str) -> Ran {
        let ran = self.run(line);
        assert!(
            ran.status == Some(status) && ran.err.contains(cause),
            "{line}\n{:?}: {}",
            ran.status,
            ran.err
        );
        ran
    }

    /// The cells of some columns of a CSV file, joined by commas.
    fn columns(&self, name: &str, wanted: &[&str]) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let header = reader.headers().unwrap().clone();
        let places: Vec<usize> =
            wanted.iter().map(|name| header.iter().position(|cell| cell == *name).unwrap()).collect();
        let pick =
            |row: csv::StringRecord| places.iter().map(|&place| &row[place]).collect::<Vec<_>>().join(",");
        reader.records().map(Result::unwrap).map(pick).collect()
    }

    fn journals(&self, folder: &str) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.path(folder)).into_iter().flatten().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "runs")).collect()
    }
}
